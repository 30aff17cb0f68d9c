tessel_add_library(TesselSelect
  SOURCES
    BuiltInSelections.cpp
    InstructionSelect.cpp
    Target.cpp
  LINK TesselMatchTable)

tessel_add_library(TesselSelect
  SOURCES
    BuiltInSelections.cpp
    CleanUp.cpp
    DefaultSteps.cpp
    InstructionSelect.cpp
    Target.cpp
  LINK TesselMatchTable)

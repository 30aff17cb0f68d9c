tessel_add_library(TesselEmbed
  SOURCES
    Edges.cpp
    Function.cpp
    Instrs.cpp
    Operands.cpp
    PrintMIR.cpp
    Processor.cpp
    Views.cpp
  LINK TesselSelect)

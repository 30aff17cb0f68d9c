tessel_add_library(TesselAnalysis
  SOURCES
    GISelKnownBits.cpp
  LINK TesselMIR)

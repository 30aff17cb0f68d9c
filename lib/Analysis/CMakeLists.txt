tessel_add_library(TesselAnalysis
  SOURCES
    CycleSolver.cpp
    FactCache.cpp
    FactsAtSight.cpp
    FloatFacts.cpp
    GISelKnownBits.cpp
    InstrFacts.cpp
    KnownBitsPrinter.cpp
    LayoutFacts.cpp
    Shortcuts.cpp
    SourceFacts.cpp
    TransferArithmetic.cpp
    TransferBits.cpp
    ValueFacts.cpp
  LINK TesselMIR)

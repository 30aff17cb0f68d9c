tessel_add_library(TesselCombine
  SOURCES
    Combiner.cpp
    FactKeeper.cpp
    Legality.cpp
    Localizer.cpp
    LoopExits.cpp
    OffsetSharer.cpp
    Replacement.cpp
    RuleTraits.cpp
    Surroundings.cpp
  LINK TesselSelect)

tessel_add_library(TesselCombine
  SOURCES
    Combiner.cpp
    FactKeeper.cpp
    Legality.cpp
    LoopExits.cpp
    Localizer.cpp
    Replacement.cpp
    RuleTraits.cpp
    Surroundings.cpp
  LINK TesselSelect)

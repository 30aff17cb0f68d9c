# Apart, so that the pattern compiler can spell rules without the selector.
tessel_add_library(TesselRulePrinter COLD SOURCES RulePrinter.cpp LINK TesselMIR)

tessel_add_library(TesselExplain COLD
  SOURCES
    Coverage.cpp
    CoverageReport.cpp
    Explanation.cpp
    ExplanationPrinter.cpp
    MissDescriber.cpp
    NaiveMatcher.cpp
  LINK TesselRulePrinter TesselSelect)

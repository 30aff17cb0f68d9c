# Without Z3 there is no prover, and nothing else changes.
find_path(TESSEL_Z3_INCLUDE_DIR z3++.h)
find_library(TESSEL_Z3_LIBRARY z3)
if(NOT TESSEL_Z3_INCLUDE_DIR OR NOT TESSEL_Z3_LIBRARY)
  message(STATUS "Z3 was not found, so tessel-prove will not be built")
  return()
endif()

tessel_add_library(TesselProve COLD
  SOURCES
    Abstraction.cpp
    Counterexample.cpp
    EncodeCombine.cpp
    EncodeGuards.cpp
    EncodeInput.cpp
    EncodeOutput.cpp
    FloatBits.cpp
    InputTypes.cpp
    Lowering.cpp
    Machine.cpp
    Match.cpp
    Prover.cpp
    Refinement.cpp
    RuleKind.cpp
    Solver.cpp
    Subtargets.cpp
    TermRewriting.cpp
    Witnesses.cpp
    Z3Session.cpp
  LINK TesselMatchTable TesselRulePrinter TesselSemantics ${TESSEL_Z3_LIBRARY})
target_include_directories(TesselProve SYSTEM PRIVATE ${TESSEL_Z3_INCLUDE_DIR})

# The pattern compiler needs the parser alone.
tessel_add_library(TesselSemanticsSyntax SOURCES Parser.cpp LINK TesselMIR)

tessel_add_library(TesselSemantics
  SOURCES
    Builtins.cpp
    Definitions.cpp
    Effect.cpp
    Evaluator.cpp
    Executor.cpp
    Interpreter.cpp
    Operations.cpp
    Term.cpp
  LINK TesselSemanticsSyntax)

tessel_add_library(TesselValidate
  SOURCES
    Validate/Checks.cpp
    Validate/Counterparts.cpp
    Validate/Demand.cpp
    Validate/PlainLoads.cpp
    Validate/Sampler.cpp
    Validate/Search.cpp
    Validate/Trace.cpp
    Validate/Unknowns.cpp
    Validate/Validator.cpp
  LINK TesselSemantics TesselAnalysis)

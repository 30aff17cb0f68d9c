tessel_add_library(TesselMatchTable
  SOURCES
    Actions.cpp
    Building.cpp
    BytecodeVerifier.cpp
    CreateSubtarget.cpp
    Decoder.cpp
    Disassembler.cpp
    GIMatchTableExecutor.cpp
    Queries.cpp
    Rewriter.cpp
    RootCache.cpp
    RuleFormVerifier.cpp
    TableLoader.cpp
    TableVerifier.cpp
  LINK TesselAnalysis)

# Each library depends only on those above it, and none knows a target.

# A second copy of LLVM's Support cannot live beside libLLVM. The property is that of what is linked.
tessel_add_library(TesselSupport FOLDERS Support
  LINK "$<IF:$<BOOL:$<TARGET_PROPERTY:TESSEL_SHARED_LLVM>>,LLVM,LLVMSupport>")
tessel_add_library(TesselTable FOLDERS Table Table/Encode Table/Load LINK TesselSupport)
tessel_add_library(TesselMIR FOLDERS MIR MIR/Text LINK TesselTable)
tessel_add_library(TesselAnalysis FOLDERS Analysis LINK TesselMIR)
tessel_add_library(TesselMatchTable FOLDERS MatchTable LINK TesselAnalysis)
tessel_compile_description(Standard Select/Standard.td)
tessel_add_library(TesselSelect FOLDERS Select SOURCES StandardGenTable.inc LINK TesselMatchTable)
target_include_directories(TesselSelect SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
tessel_add_library(TesselCombine FOLDERS Combine LINK TesselSelect)
tessel_add_library(TesselLegalize FOLDERS Legalize Legalize/Calls Legalize/Vectors
  LINK TesselSelect)
# Its files make one loop, which is a tenth quicker when they are compiled as one.
set_target_properties(TesselLegalize PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
tessel_add_library(TesselBanks FOLDERS Banks Banks/Lanes LINK TesselLegalize)
tessel_add_library(TesselEmbed FOLDERS Embed LINK TesselBanks)
tessel_add_library(TesselDAG COLD FOLDERS DAG LINK TesselSelect)
# These two are apart because the pattern compiler needs them, and nothing else of their folders.
tessel_add_library(TesselRulePrinter COLD SOURCES Explain/RulePrinter.cpp LINK TesselMIR)
tessel_add_library(TesselSemanticsSyntax SOURCES Semantics/Parser.cpp LINK TesselSupport)
tessel_add_library(TesselExplain COLD FOLDERS Explain EXCEPT Explain/RulePrinter.cpp
  LINK TesselRulePrinter TesselSelect)
tessel_add_library(TesselSemantics FOLDERS Semantics EXCEPT Semantics/Parser.cpp
  LINK TesselSemanticsSyntax TesselMIR)
tessel_add_library(TesselRun FOLDERS Run LINK TesselSemantics TesselAnalysis)
tessel_add_library(TesselValidate FOLDERS Validate LINK TesselRun)

# Without Z3 there is no prover, and nothing else changes.
find_path(TESSEL_Z3_INCLUDE_DIR z3++.h)
find_library(TESSEL_Z3_LIBRARY z3)
if(TESSEL_Z3_INCLUDE_DIR AND TESSEL_Z3_LIBRARY)
  tessel_add_library(TesselProve COLD FOLDERS Prove
    LINK TesselExplain TesselSemantics ${TESSEL_Z3_LIBRARY})
  target_include_directories(TesselProve SYSTEM PRIVATE ${TESSEL_Z3_INCLUDE_DIR})
else()
  message(STATUS "Z3 was not found, so tessel-prove will not be built")
endif()

# Only the plugin holds this one, and the stock clang and llc cannot load code that needs a
# sanitizer's runtime.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  tessel_add_library(TesselHost INTERNAL FOLDERS Host Host/Translate
                     LINK TesselCombine TesselBanks)
  target_include_directories(TesselHost INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
  # The headers of LLVM's code generator take longer to compile than all of these files.
  set_target_properties(TesselHost PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

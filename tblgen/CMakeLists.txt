find_package(range-v3 REQUIRED)

# A folder for each stage, in the order that they run.
tessel_add_library(TesselTableGen INTERNAL
  FOLDERS Model Pattern Guard Rule Combine Semantics Encode
  LINK TesselMIR TesselRulePrinter TesselSemanticsSyntax LLVMTableGen)
target_link_libraries(TesselTableGen PRIVATE range-v3::range-v3)
target_include_directories(TesselTableGen PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${Tessel_SOURCE_DIR}/lib)
list(GET LLVM_INCLUDE_DIRS 0 llvm_include_dir)
set_property(SOURCE Model/Parse.cpp PROPERTY COMPILE_DEFINITIONS
  TESSEL_LLVM_INCLUDE_DIR="${llvm_include_dir}")

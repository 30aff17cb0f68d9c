find_package(range-v3 REQUIRED)

tessel_add_library(TesselTableGen INTERNAL
  SOURCES
    Compile.cpp
    CppEmitter.cpp
    DecisionTree.cpp
    Diagnostics.cpp
    Expr.cpp
    FragmentPredicates.cpp
    GuardParser.cpp
    GuardValue.cpp
    ImportSummary.cpp
    InlinePattern.cpp
    InputInstrs.cpp
    InputLowering.cpp
    InstrModel.cpp
    OutputInstrs.cpp
    OutputLowering.cpp
    OutputPseudos.cpp
    PatternTree.cpp
    Records.cpp
    RegisterModel.cpp
    RuleChecks.cpp
    RuleFacts.cpp
    RuleImporter.cpp
    RuleWriter.cpp
    TableWriter.cpp
    TargetModel.cpp
    TestList.cpp
    TreeView.cpp
    TypeConstraints.cpp
    TypeInference.cpp
    ValueTypes.cpp
  LINK TesselMIR TesselRulePrinter LLVMTableGen)
add_subdirectory(Combine)
add_subdirectory(Encode)
add_subdirectory(Semantics)
target_link_libraries(TesselTableGen PRIVATE range-v3::range-v3)
target_include_directories(TesselTableGen PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
list(GET LLVM_INCLUDE_DIRS 0 llvm_include_dir)
set_property(SOURCE Records.cpp PROPERTY COMPILE_DEFINITIONS
  TESSEL_LLVM_INCLUDE_DIR="${llvm_include_dir}")

tessel_add_library(TesselDriver
  SOURCES CommandLine.cpp InputFile.cpp LoadedTarget.cpp TargetOptions.cpp ToolSupport.cpp
  LINK TesselSelect)
target_include_directories(TesselDriver PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_definitions(TesselDriver PRIVATE TESSEL_VERSION="${PROJECT_VERSION}")

# Apart, so that the tables need not be compiled again when it changes.
tessel_add_library(TesselLlcDriver
  SOURCES FunctionPipeline.cpp HugePages.cpp LlcDriver.cpp LlcOptions.cpp SelectionReports.cpp
  LINK TesselCombine TesselDAG TesselDriver TesselExplain TesselValidate)
tessel_export_headers(TesselLlcDriver Driver LlcDriver.h)

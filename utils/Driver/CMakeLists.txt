tessel_add_library(TesselDriver
  SOURCES InputFile.cpp LoadedTarget.cpp TargetOptions.cpp ToolSupport.cpp
  LINK TesselSelect)
target_include_directories(TesselDriver PUBLIC .)
target_compile_definitions(TesselDriver PRIVATE TESSEL_VERSION="${PROJECT_VERSION}")

# Apart, so that the tables need not be compiled again when it changes.
tessel_add_library(TesselLlcDriver
  SOURCES FunctionPipeline.cpp LlcDriver.cpp LlcOptions.cpp SelectionReports.cpp
  LINK TesselDriver TesselExplain TesselValidate)

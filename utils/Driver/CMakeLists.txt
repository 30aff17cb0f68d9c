tessel_add_library(TesselDriver
  SOURCES InputFile.cpp LlcDriver.cpp LlcOptions.cpp LoadedTarget.cpp TargetOptions.cpp ToolSupport.cpp
  LINK TesselSelect)
target_include_directories(TesselDriver PUBLIC .)
target_compile_definitions(TesselDriver PRIVATE TESSEL_VERSION="${PROJECT_VERSION}")

tessel_add_library(TesselDriver
  SOURCES Driver/LlcDriver.cpp Driver/LlcOptions.cpp Driver/ToolSupport.cpp
  LINK TesselSelect)
target_include_directories(TesselDriver PUBLIC Driver)
target_compile_definitions(TesselDriver PRIVATE TESSEL_VERSION="${PROJECT_VERSION}")

tessel_add_tool(tessel-tblgen SOURCES tessel-tblgen/main.cpp LINK TesselTableGen TesselDriver)
tessel_add_tool(tessel-llc SOURCES tessel-llc/main.cpp LINK TesselDriver TesselAMDGPU TesselRISCV)

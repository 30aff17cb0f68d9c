tessel_add_library(TesselDriver FOLDERS Driver LINK TesselSelect)
target_include_directories(TesselDriver PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/Driver>)
target_compile_definitions(TesselDriver PRIVATE TESSEL_VERSION="${PROJECT_VERSION}")

# All of tessel-llc but its targets, for tessel_add_llc too.
tessel_add_library(TesselLlcDriver FOLDERS LlcDriver
  LINK TesselCombine TesselDAG TesselDriver TesselExplain TesselValidate)
target_include_directories(TesselLlcDriver PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/LlcDriver>)
tessel_export_headers(TesselLlcDriver Driver LlcDriver/LlcDriver.h)

set(targets TesselAMDGPU TesselRISCV)
tessel_add_tool(tessel-tblgen SOURCES tessel-tblgen/CrashGuard.cpp tessel-tblgen/main.cpp
  LINK TesselTableGen TesselDriver)
tessel_add_tool(tessel-llc SOURCES tessel-llc/main.cpp LINK TesselLlcDriver ${targets})
tessel_add_tool(tessel-coverage SOURCES tessel-coverage/main.cpp
  LINK TesselDriver TesselExplain ${targets})
tessel_add_tool(tessel-validate SOURCES tessel-validate/main.cpp
  LINK TesselDriver TesselValidate ${targets})
if(TARGET TesselProve)
  tessel_add_tool(tessel-prove SHARED_RUNTIME
    SOURCES tessel-prove/ProofReport.cpp tessel-prove/main.cpp
    LINK TesselProve TesselDriver ${targets})
endif()

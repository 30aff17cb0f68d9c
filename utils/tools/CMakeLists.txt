# Apart, since the pattern compiler is built ahead of selection.
tessel_add_library(TesselCommandLine SOURCES Driver/CommandLine.cpp Driver/Outputs.cpp LINK TesselTable)
target_include_directories(TesselCommandLine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/Driver>)
target_compile_definitions(TesselCommandLine PRIVATE TESSEL_VERSION="${PROJECT_VERSION}")
tessel_add_library(TesselDriver SOURCES Driver/InputFile.cpp Driver/TargetOptions.cpp
  LINK TesselCommandLine TesselSelect)

# All of tessel-llc but its targets, for tessel_add_llc too.
tessel_add_library(TesselLlcDriver FOLDERS LlcDriver
  LINK TesselBanks TesselCombine TesselDAG TesselDriver TesselExplain TesselValidate)
target_include_directories(TesselLlcDriver PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/LlcDriver>)
tessel_export_headers(TesselLlcDriver Driver LlcDriver/LlcDriver.h)

set(targets TesselAArch64 TesselAMDGPU TesselRISCV)
tessel_add_tool(tessel-tblgen SOURCES tessel-tblgen/CrashGuard.cpp tessel-tblgen/main.cpp
  LINK TesselTableGen TesselCommandLine)
tessel_add_tool(tessel-llc SOURCES tessel-llc/main.cpp LINK TesselLlcDriver ${targets})
tessel_add_tool(tessel-coverage SOURCES tessel-coverage/main.cpp
  LINK TesselDriver TesselExplain ${targets})
tessel_add_tool(tessel-validate SOURCES tessel-validate/main.cpp
  LINK TesselDriver TesselValidate ${targets})
tessel_add_tool(tessel-describe SHARED_RUNTIME
  SOURCES tessel-describe/BackEnd.cpp tessel-describe/Comparison.cpp
          tessel-describe/DescriptionWriter.cpp tessel-describe/main.cpp
  LINK TesselCommandLine TesselSelect ${targets} LLVM)
tessel_add_tool(tessel-run SHARED_RUNTIME
  SOURCES tessel-run/Arguments.cpp tessel-run/Device.cpp tessel-run/Launch.cpp tessel-run/Memory.cpp
          tessel-run/Module.cpp tessel-run/main.cpp
  LINK TesselDriver TesselRun TesselAMDGPU LLVM)
set_target_properties(tessel-describe tessel-run PROPERTIES TESSEL_SHARED_LLVM ON UNITY_BUILD ON)
if(TARGET TesselProve)
  tessel_add_tool(tessel-prove SHARED_RUNTIME
    SOURCES tessel-prove/ProofReport.cpp tessel-prove/main.cpp
    LINK TesselProve TesselDriver ${targets})
endif()

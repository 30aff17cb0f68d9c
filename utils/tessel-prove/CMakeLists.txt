if(TARGET TesselProve)
  tessel_add_tool(tessel-prove SHARED_RUNTIME
    SOURCES ProofReport.cpp main.cpp
    LINK TesselProve TesselDriver TesselAMDGPU TesselRISCV)
endif()

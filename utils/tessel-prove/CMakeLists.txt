if(TARGET TesselProve)
  tessel_add_tool(tessel-prove
    SOURCES ProofReport.cpp main.cpp
    LINK TesselProve TesselDriver TesselAMDGPU TesselRISCV)
endif()

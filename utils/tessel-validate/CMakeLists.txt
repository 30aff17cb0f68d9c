tessel_add_tool(tessel-validate SOURCES main.cpp
  LINK TesselDriver TesselValidate TesselAMDGPU TesselRISCV)

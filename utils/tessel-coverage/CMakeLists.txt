tessel_add_tool(tessel-coverage
  SOURCES main.cpp
  LINK TesselDriver TesselExplain TesselAMDGPU TesselRISCV)

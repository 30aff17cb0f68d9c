tessel_add_tool(tessel-llc SOURCES main.cpp LINK TesselLlcDriver TesselAMDGPU TesselRISCV)

tessel_add_tool(tessel-embed-samples INTERNAL
  SOURCES Inputs/Samples.cpp
  LINK TesselEmbed TesselAMDGPU TesselRISCV)

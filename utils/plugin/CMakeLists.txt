tessel_add_plugin(TesselPlugin SOURCES Plugin.cpp LINK TesselHost TesselAArch64 TesselAMDGPU TesselRISCV)
target_compile_definitions(TesselPlugin PRIVATE TESSEL_VERSION="${PROJECT_VERSION}")
# Finding all of LLVM's symbols at once is cheaper than finding each on its first call.
target_link_options(TesselPlugin PRIVATE LINKER:-z,now)

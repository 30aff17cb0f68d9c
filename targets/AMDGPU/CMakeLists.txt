tessel_add_target(AMDGPU DESCRIPTION AMDGPU.td SOURCES AMDGPUKnownBits.cpp AMDGPUTarget.cpp)

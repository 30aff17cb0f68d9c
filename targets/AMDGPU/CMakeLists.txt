tessel_add_target(AMDGPU
  DESCRIPTION AMDGPU.td
  SOURCES AMDGPUHooks.cpp AMDGPUKnownBits.cpp AMDGPUTarget.cpp)

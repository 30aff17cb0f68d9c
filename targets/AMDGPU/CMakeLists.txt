tessel_add_target(AMDGPU
  DESCRIPTION AMDGPU.td
  SOURCES AMDGPUHooks.cpp AMDGPUImages.cpp AMDGPUKernelInputs.cpp AMDGPUKnownBits.cpp
          AMDGPUTarget.cpp)

add_subdirectory(AMDGPU)
add_subdirectory(RISCV)

# A program of its own, since only it links LLVM's own descriptions, as an oracle.
add_executable(tessel-description-tests DescriptionTest.cpp)
target_link_libraries(tessel-description-tests PRIVATE
  TesselAMDGPU LLVMAMDGPUDesc LLVMAMDGPUInfo TesselRISCV LLVMRISCVDesc LLVMRISCVInfo
  LLVMMC GTest::gtest_main)
tessel_set_cold(tessel-description-tests)
tessel_set_warnings(tessel-description-tests)
tessel_precompile_headers(tessel-description-tests)
add_test(NAME descriptions COMMAND tessel-description-tests --gtest_brief=1)

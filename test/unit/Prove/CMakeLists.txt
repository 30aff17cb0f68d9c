# A program of its own, so that the other tests do not need Z3.
if(TARGET TesselProve)
  add_executable(tessel-prove-tests EncodingTest.cpp MutationTest.cpp)
  target_include_directories(tessel-prove-tests PRIVATE ${Tessel_SOURCE_DIR}/lib/Prove)
  target_link_libraries(tessel-prove-tests PRIVATE TesselProve TesselAMDGPU TesselRISCV
                                                   GTest::gtest_main)
  tessel_set_cold(tessel-prove-tests)
  tessel_set_warnings(tessel-prove-tests)
  tessel_precompile_headers(tessel-prove-tests)
  add_test(NAME prove COMMAND tessel-prove-tests --gtest_brief=1)
endif()

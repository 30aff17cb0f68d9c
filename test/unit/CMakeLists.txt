add_executable(tessel-unit-tests
  Support/TestFunction.cpp)
add_subdirectory(MIR)
target_include_directories(tessel-unit-tests PRIVATE Support)
target_link_libraries(tessel-unit-tests PRIVATE TesselAMDGPU TesselTableGen GTest::gtest_main)
tessel_set_warnings(tessel-unit-tests)
add_test(NAME unit COMMAND tessel-unit-tests --gtest_brief=1)
add_subdirectory(Analysis)

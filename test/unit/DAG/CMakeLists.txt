add_executable(tessel-dag-tests
  ../Support/TestFunction.cpp LoweringTest.cpp RandomEditTest.cpp SelectionDAGTest.cpp)
target_include_directories(tessel-dag-tests PRIVATE ../Support)
target_link_libraries(tessel-dag-tests PRIVATE TesselDAG TesselAMDGPU GTest::gmock_main)
tessel_set_cold(tessel-dag-tests)
tessel_set_warnings(tessel-dag-tests)
add_test(NAME dag COMMAND tessel-dag-tests --gtest_brief=1)

find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(tessel-benchmark EXCLUDE_FROM_ALL Stages.cpp)
  target_link_libraries(tessel-benchmark
    PRIVATE TesselDriver TesselAMDGPU TesselRISCV benchmark::benchmark)
  tessel_set_warnings(tessel-benchmark)
endif()

add_executable(tessel-dag-benchmark EXCLUDE_FROM_ALL LargeDAG.cpp)
target_link_libraries(tessel-dag-benchmark PRIVATE TesselDAG TesselAMDGPU)
tessel_set_warnings(tessel-dag-benchmark)

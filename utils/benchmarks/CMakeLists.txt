find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(tessel-benchmark EXCLUDE_FROM_ALL Stages.cpp)
  target_link_libraries(tessel-benchmark
    PRIVATE TesselDriver TesselAMDGPU TesselRISCV benchmark::benchmark)
  tessel_set_warnings(tessel-benchmark)
endif()

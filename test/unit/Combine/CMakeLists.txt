target_sources(tessel-unit-tests PRIVATE CombinerTest.cpp)
target_link_libraries(tessel-unit-tests PRIVATE TesselCombine)

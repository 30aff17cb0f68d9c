target_sources(tessel-unit-tests PRIVATE ExplanationTest.cpp TableLoaderTest.cpp)
target_link_libraries(tessel-unit-tests PRIVATE TesselExplain)

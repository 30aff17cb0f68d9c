target_sources(tessel-unit-tests PRIVATE LoweringTest.cpp RandomEditTest.cpp SelectionDAGTest.cpp)
target_link_libraries(tessel-unit-tests PRIVATE TesselDAG)

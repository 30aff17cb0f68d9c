target_sources(tessel-unit-tests PRIVATE DefinitionsTest.cpp)
target_link_libraries(tessel-unit-tests PRIVATE TesselSemantics TesselRISCV)

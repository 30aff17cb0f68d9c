target_sources(tessel-unit-tests PRIVATE EmbedTest.cpp)
target_link_libraries(tessel-unit-tests PRIVATE TesselEmbed)

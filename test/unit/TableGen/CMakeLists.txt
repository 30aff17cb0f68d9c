target_sources(tessel-unit-tests PRIVATE HookTest.cpp)

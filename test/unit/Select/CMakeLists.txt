target_sources(tessel-unit-tests PRIVATE DecisionTreeTest.cpp ExecutorTest.cpp SelectionTest.cpp)

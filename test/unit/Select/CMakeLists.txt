target_sources(tessel-unit-tests PRIVATE DecisionTreeTest.cpp SelectionTest.cpp)

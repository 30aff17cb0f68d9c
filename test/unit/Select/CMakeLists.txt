target_sources(tessel-unit-tests PRIVATE DecisionTreeTest.cpp NaiveMatcher.cpp SelectionTest.cpp)

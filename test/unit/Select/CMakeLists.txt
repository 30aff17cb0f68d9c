target_sources(tessel-unit-tests PRIVATE BindingTest.cpp DecisionTreeTest.cpp ExecutorTest.cpp SelectionTest.cpp)

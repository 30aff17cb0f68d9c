target_sources(tessel-unit-tests PRIVATE
  ControlFlowTest.cpp
  EditTest.cpp
  LLTTest.cpp
  MachineIRBuilderTest.cpp
  ReaderTest.cpp)

target_sources(tessel-unit-tests PRIVATE
  ConcreteEvaluator.cpp
  KnownBitsCacheTest.cpp
  KnownBitsPropertyTest.cpp
  RandomFunction.cpp)

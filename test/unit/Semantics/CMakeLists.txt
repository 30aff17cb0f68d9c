target_sources(tessel-unit-tests PRIVATE
  AArch64HardwareTest.cpp DefinitionsTest.cpp GenericOpcodesTest.cpp HardwareTrials.cpp
  RISCVHardwareTest.cpp TermTest.cpp ValidatorTest.cpp)
target_link_libraries(tessel-unit-tests PRIVATE TesselValidate TesselAArch64 TesselRISCV)

target_sources(tessel-unit-tests PRIVATE
  DefinitionsTest.cpp GenericOpcodesTest.cpp RISCVHardwareTest.cpp TermTest.cpp ValidatorTest.cpp)
target_link_libraries(tessel-unit-tests PRIVATE TesselValidate TesselRISCV)

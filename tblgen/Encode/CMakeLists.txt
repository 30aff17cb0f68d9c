target_sources(TesselTableGen PRIVATE BytecodeEmitter.cpp CodeLayout.cpp InstrEncoder.cpp)

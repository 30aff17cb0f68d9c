target_sources(TesselTableGen PRIVATE
  ApplyLowering.cpp CombineImporter.cpp MIRPattern.cpp MatchLowering.cpp)

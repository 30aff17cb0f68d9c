target_sources(TesselTableGen PRIVATE SemanticsWriter.h)

// The processors, with those of their features on which rules depend.

multiclass Family<list<string> names, list<SubtargetFeature> features> {
  foreach name = names in
    def : ProcessorModel<name, NoSchedModel, features>;
}
defm : Family<["generic"],
              [FeatureNEON]>;
defm : Family<["apple-a7"],
              [FeatureAES, FeatureSHA2]>;
defm : Family<["cortex-a34", "cortex-a35", "cortex-a53", "cortex-a57", "cortex-a72", "cortex-a73",
               "exynos-m3", "kryo", "thunderx", "thunderxt81", "thunderxt83", "thunderxt88"],
              [FeatureCRC, FeatureAES, FeatureSHA2]>;
defm : Family<["apple-a10", "falkor"],
              [FeatureCRC, FeatureRDM, FeatureAES, FeatureSHA2]>;
defm : Family<["thunderx2t99"],
              [FeatureCRC, FeatureLSE, FeatureRDM, FeatureAES, FeatureSHA2]>;
defm : Family<["apple-a11", "carmel"],
              [FeatureFP16, FeatureCRC, FeatureLSE, FeatureRDM, FeatureAES, FeatureSHA2]>;
defm : Family<["cortex-r82", "cortex-r82ae"],
              [FeatureCRC, FeatureLSE, FeatureRDM, FeatureDot, FeatureComplex, FeatureLongHalves]>;
defm : Family<["a64fx", "apple-a12"],
              [FeatureFP16, FeatureCRC, FeatureLSE, FeatureRDM, FeatureAES, FeatureSHA2,
               FeatureComplex]>;
defm : Family<["cortex-a55", "cortex-a65", "cortex-a65ae", "cortex-a75", "cortex-a76",
               "cortex-a76ae", "cortex-a77", "cortex-a78", "cortex-a78ae", "cortex-a78c",
               "cortex-x1", "exynos-m4", "exynos-m5", "neoverse-e1", "neoverse-n1"],
              [FeatureFP16, FeatureCRC, FeatureLSE, FeatureRDM, FeatureDot, FeatureAES,
               FeatureSHA2]>;
defm : Family<["thunderx3t110"],
              [FeatureCRC, FeatureLSE, FeatureRDM, FeatureAES, FeatureSHA2, FeatureComplex,
               FeatureStrictAlign]>;
defm : Family<["cortex-x1c"],
              [FeatureFP16, FeatureCRC, FeatureLSE, FeatureLSE2, FeatureRDM, FeatureDot, FeatureAES,
               FeatureSHA2]>;
defm : Family<["saphira"],
              [FeatureCRC, FeatureLSE, FeatureLSE2, FeatureRDM, FeatureDot, FeatureAES, FeatureSHA2,
               FeatureComplex]>;
defm : Family<["tsv110"],
              [FeatureCRC, FeatureLSE, FeatureRDM, FeatureDot, FeatureAES, FeatureSHA2,
               FeatureComplex, FeatureLongHalves]>;
defm : Family<["apple-a13"],
              [FeatureCRC, FeatureLSE, FeatureLSE2, FeatureRDM, FeatureDot, FeatureAES, FeatureSHA3,
               FeatureComplex, FeatureLongHalves]>;
defm : Family<["apple-a14"],
              [FeatureCRC, FeatureLSE, FeatureLSE2, FeatureRDM, FeatureDot, FeatureAES, FeatureSHA3,
               FeatureComplex, FeatureLongHalves, FeatureBoundedRounding]>;
defm : Family<["c1-nano", "c1-premium", "c1-pro", "c1-ultra", "cortex-a320", "cortex-a510",
               "cortex-a520", "cortex-a520ae", "cortex-a710", "cortex-a715", "cortex-a720",
               "cortex-a720ae", "cortex-a725", "cortex-x2", "cortex-x3", "cortex-x4", "cortex-x925",
               "neoverse-n2", "neoverse-n3", "neoverse-v2", "neoverse-v3", "neoverse-v3ae"],
              [FeatureCRC, FeatureLSE, FeatureLSE2, FeatureRDM, FeatureDot, FeatureComplex,
               FeatureLongHalves, FeatureBoundedRounding, FeatureBFloat, FeatureByteMatrices]>;
defm : Family<["ampere1"],
              [FeatureFP16, FeatureCRC, FeatureLSE, FeatureLSE2, FeatureRDM, FeatureDot, FeatureAES,
               FeatureSHA3, FeatureComplex, FeatureBoundedRounding, FeatureBFloat,
               FeatureByteMatrices]>;
defm : Family<["apple-a15", "apple-a16", "apple-a17", "apple-m4"],
              [FeatureCRC, FeatureLSE, FeatureLSE2, FeatureRDM, FeatureDot, FeatureAES, FeatureSHA3,
               FeatureComplex, FeatureLongHalves, FeatureBoundedRounding, FeatureBFloat,
               FeatureByteMatrices]>;
defm : Family<["neoverse-512tvb", "neoverse-v1"],
              [FeatureCRC, FeatureLSE, FeatureLSE2, FeatureRDM, FeatureDot, FeatureAES, FeatureSHA3,
               FeatureSM4, FeatureComplex, FeatureLongHalves, FeatureBFloat, FeatureByteMatrices]>;
defm : Family<["ampere1a"],
              [FeatureFP16, FeatureCRC, FeatureLSE, FeatureLSE2, FeatureRDM, FeatureDot, FeatureAES,
               FeatureSHA3, FeatureSM4, FeatureComplex, FeatureBoundedRounding, FeatureBFloat,
               FeatureByteMatrices]>;
defm : Family<["apple-m5"],
              [FeatureCRC, FeatureLSE, FeatureLSE2, FeatureCSSC, FeatureRDM, FeatureDot, FeatureAES,
               FeatureSHA3, FeatureComplex, FeatureLongHalves, FeatureBoundedRounding,
               FeatureBFloat, FeatureByteMatrices]>;
defm : Family<["fujitsu-monaka", "gb10", "grace", "olympus", "oryon-1"],
              [FeatureCRC, FeatureLSE, FeatureLSE2, FeatureRDM, FeatureDot, FeatureAES, FeatureSHA3,
               FeatureSM4, FeatureComplex, FeatureLongHalves, FeatureBoundedRounding, FeatureBFloat,
               FeatureByteMatrices]>;
defm : Family<["ampere1b"],
              [FeatureFP16, FeatureCRC, FeatureLSE, FeatureLSE2, FeatureCSSC, FeatureRDM,
               FeatureDot, FeatureAES, FeatureSHA3, FeatureSM4, FeatureComplex,
               FeatureBoundedRounding, FeatureBFloat, FeatureByteMatrices]>;
defm : Family<["ampere1c"],
              [FeatureCRC, FeatureLSE, FeatureLSE2, FeatureCSSC, FeatureRDM, FeatureDot, FeatureAES,
               FeatureSHA3, FeatureSM4, FeatureComplex, FeatureLongHalves, FeatureBoundedRounding,
               FeatureBFloat, FeatureByteMatrices]>;

foreach arch = ["aarch64", "arm64"] in
  def : SupportedTriple<arch, [64], "generic">;

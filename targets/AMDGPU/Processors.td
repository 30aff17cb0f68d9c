// Each processor is a list of features.

multiclass Family<list<string> names, list<SubtargetFeature> features> {
  foreach name = names in
    def : ProcessorModel<name, NoSchedModel, features>;
}
class Dots<list<int> numbers> {
  list<SubtargetFeature> List = !foreach(n, numbers, !cast<SubtargetFeature>("FeatureDot" # n));
}

defvar Graphics = [FeatureImages, FeatureExtendedImages, FeatureGDS];
defvar MinMax32 = [FeatureMinMaxGlobal32, FeatureMinMaxFlat32];
defvar MinMax64 = [FeatureMinMaxGlobal64, FeatureMinMaxFlat64];

// With no processor named, LLVM makes code for the oldest.
defvar Oldest = Graphics # [FeatureGWS, FeatureMovrel, FeatureMinMaxGlobal32, FeatureMinMaxGlobal64];
defm : Family<["generic", "generic-hsa"], Oldest>;
defm : Family<["tahiti", "gfx600", "pitcairn", "verde", "gfx601", "hainan", "oland", "gfx602"],
              Oldest # [FeatureMadMac]>;

defvar GCN = [FeatureCIInsts, FeatureGWS];
defvar GFX7 = GCN # Graphics # MinMax32 # MinMax64 # [FeatureMadMac, FeatureMovrel];
defm : Family<["kaveri", "gfx700", "hawaii", "gfx701", "bonaire", "gfx704"], GFX7>;
defm : Family<["gfx702", "kabini", "mullins", "gfx703", "gfx705"], GFX7 # [FeatureFewBanks]>;

defvar GFX8 = GCN # Graphics # [FeatureGFX8Insts, FeatureMadMac, FeatureMovrel];
defm : Family<["iceland", "tonga", "gfx802", "fiji", "polaris10", "polaris11", "gfx803", "tongapro",
               "gfx805"], GFX8 # [FeatureUnpackedD16]>;
defm : Family<["carrizo", "gfx801"], GFX8 # [FeatureUnpackedD16, FeatureXNACK]>;
defm : Family<["stoney", "gfx810"], GFX8 # [FeatureXNACK, FeatureFewBanks]>;

defvar GFX9 = GCN # [FeatureGFX8Insts, FeatureGFX9Insts, FeatureLoadToLocal, FeatureXNACK,
                     FeatureNegativeScratchBug];
defvar Vega = GFX9 # Graphics # [FeatureMadMac];
defm : Family<["gfx900", "gfx902", "gfx909", "gfx90c"], Vega # [FeatureMadMix]>;
defm : Family<["gfx904"], Vega # [FeatureFmaMix]>;
defm : Family<["gfx9-generic"], Vega>;
defvar Vega20 = [FeatureFmaMix, FeatureDL, FeatureSRAMECC] # Dots<[1, 2, 7, 10]>.List;
defm : Family<["gfx906"], Vega # Vega20>;

defvar CDNA = Vega20 # Dots<[3, 4, 5, 6]>.List # [FeatureMatrix, FeatureFAddUnused];
defm : Family<["gfx908"], Vega # CDNA # [FeaturePairAddUnused]>;
defvar CDNA2 = GFX9 # CDNA # MinMax64 # [FeatureGFX90AInsts, FeatureAlignedTuples, FeaturePackedF32,
                                         FeatureFmacF64, FeatureFAdd, FeatureFAdd64, FeaturePairAdd];
defm : Family<["gfx90a"], CDNA2 # [FeatureImages, FeatureMadMac]>;
defvar CDNA3 = CDNA2 # [FeatureGFX940Insts, FeatureArchitectedFlatScratch, FeatureLshlAddU64,
                        FeatureFAddFlat, FeaturePairAddFlat, FeaturePairAddLocal];
defm : Family<["gfx9-4-generic"], CDNA3>;
defm : Family<["gfx942"], CDNA3 # [FeatureFP8, FeatureFP8Conversions, FeatureXF32]>;
defm : Family<["gfx950"],
              CDNA3 # Dots<[12, 13]>.List # [FeatureFP8, FeatureFP8Conversions, FeatureGFX950Insts]>;

defvar RDNA = MinMax32 # [FeatureCIInsts, FeatureGFX8Insts, FeatureGFX9Insts, FeatureGFX10Insts,
                          FeatureImages, FeatureExtendedImages, FeatureMovrel, FeatureFmaMix,
                          FeatureDL];
defvar GFX10 = RDNA # MinMax64 # [FeatureGDS, FeatureGWS, FeatureLoadToLocal,
                                  FeatureUnalignedScratchBug];
defvar GFX10_1 = GFX10 # [FeatureMadMac, FeatureXNACK, FeatureFlatOffsetBug];
defvar GFX10Dots = Dots<[1, 2, 5, 6, 7, 10]>.List;
defm : Family<["gfx1010", "gfx1013", "gfx10-1-generic"], GFX10_1>;
defm : Family<["gfx1011", "gfx1012"], GFX10_1 # GFX10Dots>;
defm : Family<["gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036",
               "gfx10-3-generic"], GFX10 # GFX10Dots # [FeatureGFX10_3Insts]>;

defvar RDNA3 = RDNA # Dots<[7, 8, 9, 10, 12]>.List #
               [FeatureGFX10_3Insts, FeatureGFX11Insts, FeatureArchitectedFlatScratch,
                FeatureFAddUnused, FeatureFAdd, FeatureFAddFlat];
defvar GFX11 = RDNA3 # [FeatureGDS, FeatureGWS, FeatureDot5, FeatureRealTrue16];
defm : Family<["gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx11-generic"],
              GFX11 # [FeatureMadForwardingBug]>;
defm : Family<["gfx1150", "gfx1151", "gfx1152", "gfx1153"], GFX11 # [FeatureScalarFloat]>;
defm : Family<["gfx1200", "gfx1201", "gfx12-generic"],
              RDNA3 # [FeatureGFX12Insts, FeatureScalarFloat, FeatureMinimum, FeatureDot11,
                       FeatureFP8Conversions, FeaturePairAdd, FeaturePairAddFlat,
                       FeaturePairAddLocal]>;

// Flat, global, region, local, constant, private, 32-bit constant, and three kinds of buffer.
defvar PointerSizes = [64, 64, 32, 32, 64, 32, 32, 160, 128, 192];
def : SupportedTriple<"amdgcn", PointerSizes, "generic">;
def : SupportedTriple<"amdgcn", PointerSizes, "generic",
                      [FeatureUnalignedAccessMode, FeatureFlatForGlobal, FeatureHSA], "amdhsa">;

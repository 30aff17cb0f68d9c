// Processors, and the features that rules depend on.

class Feature<string name, list<SubtargetFeature> implies = []>
    : SubtargetFeature<name, NAME, "true", "", implies>;

def FeatureWave32 : Feature<"wavefrontsize32">;
def FeatureWave64 : Feature<"wavefrontsize64">;
def FeatureEnableFlatScratch : Feature<"enable-flat-scratch">;
def FeatureArchitectedFlatScratch : Feature<"architected-flat-scratch">;
def FeatureUnsafeDSOffsetFolding : Feature<"unsafe-ds-offset-folding">;
def FeatureUnalignedAccessMode : Feature<"unaligned-access-mode">;
def FeatureRealTrue16 : Feature<"real-true16">;
def FeatureMadMac : Feature<"mad-mac-f32-insts">;
def FeatureMadMix : Feature<"mad-mix-insts">;
def FeatureFmaMix : Feature<"fma-mix-insts">;
def FeatureDL : Feature<"dl-insts">;
def FeatureXNACK : Feature<"xnack">;
def FeatureSRAMECC : Feature<"sramecc">;
def FeatureHSA : Feature<"amdhsa">;

def FeatureFlatOffsetBug : Feature<"flat-segment-offset-bug">;
def FeatureNegativeScratchBug : Feature<"negative-scratch-offset-bug">;
def FeatureUnalignedScratchBug : Feature<"negative-unaligned-scratch-offset-bug">;

def FeatureSI : Feature<"southern-islands">;
def FeatureGFX9 : Feature<"gfx9">;
def FeatureGFX10 : Feature<"gfx10">;
def FeatureGFX11 : Feature<"gfx11">;

multiclass Family<list<string> names, list<SubtargetFeature> features> {
  foreach name = names in
    def : ProcessorModel<name, NoSchedModel, features>;
}

// With no processor named, LLVM makes code for the oldest.
defm : Family<["generic", "generic-hsa"], [FeatureSI]>;
defm : Family<["tahiti", "gfx600", "pitcairn", "verde", "gfx601", "hainan", "oland", "gfx602"],
              [FeatureSI, FeatureMadMac]>;
defvar GFX9 = [FeatureGFX9, FeatureXNACK, FeatureNegativeScratchBug];
defm : Family<["gfx900", "gfx902", "gfx909", "gfx90c"],
              GFX9 # [FeatureMadMac, FeatureMadMix]>;
defm : Family<["gfx904"], GFX9 # [FeatureMadMac, FeatureFmaMix]>;
defm : Family<["gfx906"], GFX9 # [FeatureMadMac, FeatureFmaMix, FeatureDL, FeatureSRAMECC]>;
defm : Family<["gfx9-generic"], GFX9 # [FeatureMadMac]>;
defm : Family<["gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036",
               "gfx10-3-generic"], [FeatureGFX10, FeatureFmaMix, FeatureDL,
                                    FeatureUnalignedScratchBug]>;
defm : Family<["gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx11-generic"],
              [FeatureGFX11, FeatureFmaMix, FeatureDL, FeatureArchitectedFlatScratch,
               FeatureRealTrue16]>;

// Flat, global, region, local, constant, private, 32-bit constant, and three kinds of buffer.
defvar PointerSizes = [64, 64, 32, 32, 64, 32, 32, 160, 128, 192];
def : SupportedTriple<"amdgcn", PointerSizes, "generic">;
def : SupportedTriple<"amdgcn", PointerSizes, "generic",
                      [FeatureUnalignedAccessMode, FeatureHSA], "amdhsa">;

def IsSI : Predicate<"FeatureSI">;
def IsGFX9 : Predicate<"FeatureGFX9">;
def IsGFX10 : Predicate<"FeatureGFX10">;
def IsGFX11 : Predicate<"FeatureGFX11">;
def IsGFX9Plus : Predicate<"!FeatureSI">;
def IsGFX10Plus : Predicate<"FeatureGFX10 || FeatureGFX11">;
def IsBeforeGFX10 : Predicate<"!IsGFX10Plus">;
def IsBeforeGFX11 : Predicate<"!FeatureGFX11">;
def IsGFX9Or10 : Predicate<"FeatureGFX9 || FeatureGFX10">;

def IsWave32 : Predicate<"IsGFX10Plus && !FeatureWave64">;
def IsWave64 : Predicate<"!IsWave32">;

def : RefuseWhen<Predicate<"FeatureWave32 && (FeatureWave64 || IsBeforeGFX10)">,
                 "wavefrontsize32 needs gfx10 or later, and excludes wavefrontsize64">;

// Whether 16-bit values live in halves of registers, or in whole ones.
def HasTrue16 : Predicate<"FeatureGFX11 && FeatureRealTrue16">;
def HasFake16 : Predicate<"FeatureGFX11 && !FeatureRealTrue16">;
def LacksTrue16 : Predicate<"!HasTrue16">;

def Wave32True16Mode : HwMode<[IsWave32, HasTrue16]>;
def Wave64True16Mode : HwMode<[HasTrue16]>;
def Wave32Mode : HwMode<[IsWave32]>;

def HasMadMac : Predicate<"FeatureMadMac">;
def HasMadMix : Predicate<"FeatureMadMix">;
def HasFmaMix : Predicate<"FeatureFmaMix">;
def HasDL : Predicate<"FeatureDL">;
def HasFlatScratch
    : Predicate<"FeatureArchitectedFlatScratch || (FeatureEnableFlatScratch && !FeatureSI)">;
def LacksFlatScratch : Predicate<"!HasFlatScratch">;
def HasUnalignedDS : Predicate<"FeatureUnalignedAccessMode && !FeatureSI">;
// With error correction, a load into one half of a register clears the other.
def KeepsOtherHalf : Predicate<"IsGFX9Plus && !FeatureSRAMECC && LacksTrue16">;
// A faulting load may be replayed, so it must not overwrite its own address.
def HasXNACK : Predicate<"FeatureXNACK && FeatureGFX9">;

// How many scalar registers and literals one vector instruction can read.
def constantBusLimit : GuardFunction<[], "IsGFX10Plus ? 2 : 1">;

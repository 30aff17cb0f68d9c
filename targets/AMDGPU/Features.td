// The features of LLVM's target that rules depend on.

class Feature<string name> : SubtargetFeature<name, NAME, "true", "">;

// Choices of the user, and of the system.
def FeatureWave32 : Feature<"wavefrontsize32">;
def FeatureWave64 : Feature<"wavefrontsize64">;
def FeatureEnableFlatScratch : Feature<"enable-flat-scratch">;
def FeatureUnsafeDSOffsetFolding : Feature<"unsafe-ds-offset-folding">;
def FeatureUnalignedAccessMode : Feature<"unaligned-access-mode">;
def FeatureFlatForGlobal : Feature<"flat-for-global">;
def FeatureRealTrue16 : Feature<"real-true16">;
def FeatureXNACK : Feature<"xnack">;
def FeatureSRAMECC : Feature<"sramecc">;
def FeatureHSA : Feature<"amdhsa">;

// What each generation has added to the instruction set.
def FeatureCIInsts : Feature<"ci-insts">;
def FeatureGFX8Insts : Feature<"gfx8-insts">;
def FeatureGFX9Insts : Feature<"gfx9-insts">;
def FeatureGFX90AInsts : Feature<"gfx90a-insts">;
def FeatureGFX940Insts : Feature<"gfx940-insts">;
def FeatureGFX950Insts : Feature<"gfx950-insts">;
def FeatureGFX10Insts : Feature<"gfx10-insts">;
def FeatureGFX10_3Insts : Feature<"gfx10-3-insts">;
def FeatureGFX11Insts : Feature<"gfx11-insts">;
def FeatureGFX12Insts : Feature<"gfx12-insts">;

// Arithmetic.
def FeatureMadMac : Feature<"mad-mac-f32-insts">;
def FeatureMadMix : Feature<"mad-mix-insts">;
def FeatureFmaMix : Feature<"fma-mix-insts">;
def FeatureDL : Feature<"dl-insts">;
def FeatureScalarFloat : Feature<"salu-float">;
def FeaturePackedF32 : Feature<"packed-fp32-ops">;
def FeatureFmacF64 : Feature<"fmacf64-inst">;
def FeatureLshlAddU64 : Feature<"lshl-add-u64-inst">;
def FeatureMinimum : Feature<"ieee-minimum-maximum-insts">;
def FeatureMatrix : Feature<"mai-insts">;
def FeatureFP8 : Feature<"fp8-insts">;
def FeatureFP8Conversions : Feature<"fp8-conversion-insts">;
def FeatureXF32 : Feature<"xf32-insts">;
foreach n = 1...13 in
  def FeatureDot#n : Feature<"dot" # n # "-insts">;

// Memory.
def FeatureArchitectedFlatScratch : Feature<"architected-flat-scratch">;
def FeatureImages : Feature<"image-insts">;
def FeatureExtendedImages : Feature<"extended-image-insts">;
def FeatureUnpackedD16 : Feature<"unpacked-d16-vmem">;
def FeatureFewBanks : Feature<"ldsbankcount16">;
def FeatureGDS : Feature<"gds">;
def FeatureGWS : Feature<"gws">;
def FeatureLoadToLocal : Feature<"vmem-to-lds-load-insts">;
def FeatureMinMaxGlobal32 : Feature<"atomic-fmin-fmax-global-f32">;
def FeatureMinMaxGlobal64 : Feature<"atomic-fmin-fmax-global-f64">;
def FeatureMinMaxFlat32 : Feature<"atomic-fmin-fmax-flat-f32">;
def FeatureMinMaxFlat64 : Feature<"atomic-fmin-fmax-flat-f64">;
def FeatureFAddUnused : Feature<"atomic-fadd-no-rtn-insts">;
def FeatureFAdd : Feature<"atomic-fadd-rtn-insts">;
def FeatureFAddFlat : Feature<"flat-atomic-fadd-f32-inst">;
def FeatureFAdd64 : Feature<"flat-buffer-global-fadd-f64-inst">;
def FeaturePairAddUnused : Feature<"atomic-buffer-global-pk-add-f16-no-rtn-insts">;
def FeaturePairAdd : Feature<"atomic-buffer-global-pk-add-f16-insts">;
def FeaturePairAddFlat : Feature<"atomic-flat-pk-add-16-insts">;
def FeaturePairAddLocal : Feature<"atomic-ds-pk-add-16-insts">;

// Registers.
def FeatureAlignedTuples : Feature<"vgpr-align2">;
def FeatureMovrel : Feature<"movrel">;

// Faults of the hardware.
def FeatureFlatOffsetBug : Feature<"flat-segment-offset-bug">;
def FeatureNegativeScratchBug : Feature<"negative-scratch-offset-bug">;
def FeatureUnalignedScratchBug : Feature<"negative-unaligned-scratch-offset-bug">;
def FeatureMadForwardingBug : Feature<"mad-intra-fwd-bug">;

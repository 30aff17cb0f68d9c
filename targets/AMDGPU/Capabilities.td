// What a processor can do. Rules and meanings ask for these, and never for a generation.

//===-- Waves and registers -----------------------------------------------===//

def IsWave32 : Predicate<"FeatureGFX10Insts && !FeatureWave64">;
def IsWave64 : Predicate<"!IsWave32">;
def HasWideBus : Predicate<"FeatureGFX10Insts">;
def HasAlignedTuples : Predicate<"FeatureAlignedTuples">;
// Whether 16-bit values live in halves of registers, or in whole ones.
def HasTrue16 : Predicate<"FeatureGFX11Insts && FeatureRealTrue16">;
def HasFake16 : Predicate<"FeatureGFX11Insts && !FeatureRealTrue16">;
def LacksTrue16 : Predicate<"!HasTrue16">;
def LacksHalfEncodings : Predicate<"!FeatureGFX11Insts">;

def Wave32True16Mode : HwMode<[IsWave32, HasTrue16]>;
def Wave64True16Mode : HwMode<[HasTrue16]>;
def Wave32Mode : HwMode<[IsWave32]>;
def : RefuseWhen<Predicate<"FeatureWave32 && (FeatureWave64 || !FeatureGFX10Insts)">,
                 "wavefrontsize32 needs gfx10 or later, and excludes wavefrontsize64">;

// How many scalar registers and literals one vector instruction can read.
def constantBusLimit : GuardFunction<[], "HasWideBus ? 2 : 1">;

//===-- Integers ----------------------------------------------------------===//

def Has16BitInsts : Predicate<"FeatureGFX8Insts">;
def HasPlain16 : Predicate<"Has16BitInsts && LacksHalfEncodings">;
// The first 16-bit instructions cannot pick a half, and clear the high one.
def HasFirst16 : Predicate<"Has16BitInsts && !FeatureGFX10Insts">;
def HasOpSel : Predicate<"FeatureGFX9Insts">;
def LacksOpSel : Predicate<"!HasOpSel">;
def HasPlainOpSel : Predicate<"HasOpSel && LacksHalfEncodings">;
def HasOpSelOnAll16 : Predicate<"FeatureGFX10Insts && LacksHalfEncodings">;
def HasPacked16 : Predicate<"FeatureGFX9Insts">;
def HasAddNoCarry : Predicate<"FeatureGFX9Insts">;
def LacksAddNoCarry : Predicate<"!HasAddNoCarry">;
def HasIntClamp : Predicate<"FeatureGFX8Insts">;
def LacksIntClamp : Predicate<"!HasIntClamp">;
def HasThreeOperandOps : Predicate<"FeatureGFX9Insts">;
def LacksThreeOperandOps : Predicate<"!HasThreeOperandOps">;
def HasXor3 : Predicate<"FeatureGFX10Insts">;
def HasMinMaxPairs : Predicate<"FeatureGFX11Insts">;
def HasPerm : Predicate<"FeatureGFX8Insts">;
def LacksPerm : Predicate<"!HasPerm">;
def HasReversedShift64 : Predicate<"FeatureGFX8Insts">;
def LacksReversedShift64 : Predicate<"!HasReversedShift64">;
def HasWideMad : Predicate<"FeatureCIInsts">;
def HasQuadSums : Predicate<"FeatureCIInsts">;
def HasLshlAddU64 : Predicate<"FeatureLshlAddU64">;
def HasScalarMulHi : Predicate<"FeatureGFX9Insts">;
def HasScalarPack : Predicate<"FeatureGFX9Insts">;
def HasScalarCompare64 : Predicate<"FeatureGFX8Insts">;
def HasScalarArithmetic64 : Predicate<"FeatureGFX12Insts">;

//===-- Floats ------------------------------------------------------------===//

def HasMadMac : Predicate<"FeatureMadMac">;
def HasMadMix : Predicate<"FeatureMadMix">;
def HasFmaMix : Predicate<"FeatureFmaMix">;
def HasDL : Predicate<"FeatureDL">;
def HasFmacF64 : Predicate<"FeatureFmacF64">;
def HasPackedF32 : Predicate<"FeaturePackedF32">;
def HasScalarFloat : Predicate<"FeatureScalarFloat">;
def HasScalarApproximations : Predicate<"FeatureGFX12Insts">;
def HasMinimum : Predicate<"FeatureMinimum">;
def HasRoundingF64 : Predicate<"FeatureCIInsts">;
def HasLegacyOps : Predicate<"!FeatureGFX8Insts">;
def HasFmaLegacy : Predicate<"FeatureGFX10_3Insts">;
def MinMaxFlushes : Predicate<"FeatureGFX9Insts">;
def HasIEEEMode : Predicate<"!FeatureGFX12Insts">;
// Some instructions on 64 bits have a short encoding too, and so another name.
def HasShort64 : Predicate<"FeatureGFX12Insts">;
def LacksShort64 : Predicate<"!HasShort64">;

//===-- Across lanes ------------------------------------------------------===//

def HasDPP : Predicate<"FeatureGFX8Insts">;
def HasPermute : Predicate<"FeatureGFX8Insts">;
def HasPermlane16 : Predicate<"FeatureGFX10Insts">;
def HasPermlane64 : Predicate<"FeatureGFX11Insts">;
def HasVariablePermlane : Predicate<"FeatureGFX12Insts">;
def HasPermlaneSwap : Predicate<"FeatureGFX950Insts">;
def IndexesByMode : Predicate<"FeatureGFX9Insts && !FeatureMovrel">;
def HasMatrix : Predicate<"FeatureMatrix">;
def HasVectorAccumulators : Predicate<"FeatureGFX90AInsts">;
// The first WMMA instructions want each factor in both halves of a wave.
def HasRepeatedWMMA : Predicate<"FeatureGFX11Insts && !FeatureGFX12Insts">;
def HasSpreadWMMA : Predicate<"FeatureGFX12Insts">;

//===-- Memory ------------------------------------------------------------===//

def HasDwordx3 : Predicate<"FeatureCIInsts">;
def HasHalfAccesses : Predicate<"FeatureGFX9Insts">;
// With error correction, a load into one half of a register clears the other.
def KeepsOtherHalf : Predicate<"HasHalfAccesses && !FeatureSRAMECC && LacksTrue16">;
def HasFlat : Predicate<"FeatureCIInsts">;
def HasFlatOffsets : Predicate<"FeatureGFX9Insts">;
def HasGlobalInsts : Predicate<"FeatureGFX9Insts">;
def HasShortFlatOffsets : Predicate<"FeatureGFX10Insts && !FeatureGFX11Insts">;
def HasWideOffsets : Predicate<"FeatureGFX12Insts">;
def HasScopePolicy : Predicate<"FeatureGFX12Insts">;
def GlobalIsBuffer : Predicate<"!FeatureGFX8Insts && !(HasFlat && FeatureFlatForGlobal)">;
def GlobalIsFlat : Predicate<"!GlobalIsBuffer && !HasGlobalInsts">;
def HasFlatScratch
    : Predicate<"FeatureArchitectedFlatScratch || (FeatureEnableFlatScratch && FeatureGFX9Insts)">;
def LacksFlatScratch : Predicate<"!HasFlatScratch">;
def HasScratchSVS : Predicate<"FeatureGFX940Insts || FeatureGFX11Insts">;
def HasSwizzleBug : Predicate<"FeatureGFX11Insts && !FeatureGFX12Insts">;
def HasSignedScratch : Predicate<"FeatureGFX12Insts">;
def ChecksPrivateBase : Predicate<"!FeatureGFX9Insts">;
def HasVBuffer : Predicate<"FeatureGFX12Insts">;
def LacksVBuffer : Predicate<"!HasVBuffer">;
def HasFormatD16 : Predicate<"FeatureGFX8Insts">;
def HasUnpackedD16 : Predicate<"FeatureUnpackedD16">;
def HasPackedD16 : Predicate<"HasFormatD16 && !HasUnpackedD16">;
def HasImageDimension : Predicate<"FeatureGFX10Insts">;
def ChecksDSBase : Predicate<"!FeatureCIInsts && !FeatureUnsafeDSOffsetFolding">;
def BoundsLocalByM0 : Predicate<"!FeatureGFX9Insts">;
def LeavesLocalUnbounded : Predicate<"!BoundsLocalByM0">;
def HasUnalignedDS : Predicate<"FeatureUnalignedAccessMode && FeatureGFX9Insts">;
def HasCompareStore : Predicate<"FeatureGFX11Insts">;
def LacksCompareStore : Predicate<"!HasCompareStore">;
def HasGDS : Predicate<"FeatureGDS">;
def HasGWS : Predicate<"FeatureGWS">;
def CountsScalarDwords : Predicate<"!FeatureGFX8Insts">;
def HasScalarLiteral : Predicate<"FeatureCIInsts && CountsScalarDwords">;
def HasScalarBothOffsets : Predicate<"FeatureGFX9Insts">;
def LacksScalarBothOffsets : Predicate<"!HasScalarBothOffsets">;
def HasSmallScalarLoads : Predicate<"FeatureGFX12Insts">;
// A faulting load may be replayed, so it must not overwrite its own address.
def HasXNACK : Predicate<"FeatureXNACK && FeatureGFX8Insts && !FeatureGFX10_3Insts">;

//===-- Control -----------------------------------------------------------===//

def HasSplitBarriers : Predicate<"FeatureGFX12Insts">;
def HasSeparateCounters : Predicate<"FeatureGFX12Insts">;
def HasMemTime : Predicate<"!FeatureGFX11Insts">;
def HasRealTime : Predicate<"FeatureGFX8Insts && !FeatureGFX11Insts">;
def HasReturningMessages : Predicate<"FeatureGFX11Insts">;
def HasCycleRegister : Predicate<"FeatureGFX11Insts && !FeatureGFX12Insts">;
def HasWideCycleRegister : Predicate<"FeatureGFX12Insts">;
def HasParameterLoads : Predicate<"FeatureGFX11Insts">;
def HasInterpolation : Predicate<"!FeatureGFX11Insts && !FeatureGFX90AInsts">;
def HasExports : Predicate<"!FeatureGFX90AInsts">;

// A capability that is one feature.
class Has<SubtargetFeature feature> : Predicate<!cast<string>(feature)>;

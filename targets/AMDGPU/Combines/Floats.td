// Drops needless canonicalization, and bounds a float on both sides with one instruction.

def AnyFloat : ValueOn<[f16, f32, f64]>;

// The fields of a float as wide as $x.
def fractionBits : GuardFunction<["x"], "sizeInBits($x) == 16 ? 10 : sizeInBits($x) == 32 ? 23 : 52">;
def magnitudeMask : GuardFunction<["x"], "~(int64_t(-1) << sizeInBits($x) - 1)">;
def exponentMask : GuardFunction<["x"], "magnitudeMask($x) & int64_t(-1) << fractionBits($x)">;

def keepsInputs : GuardFunction<["x"],
    "sizeInBits($x) == 32 ? KeepsInputDenormals32 != 0 : KeepsInputDenormals64 != 0">;
def keepsOutputs : GuardFunction<["x"],
    "sizeInBits($x) == 32 ? KeepsOutputDenormals32 != 0 : KeepsOutputDenormals64 != 0">;
def isNeverDenormal : GuardFunction<["x"], [{
  (knownOnes($x) & exponentMask($x)) != 0 || maskedValueIsZero($x, magnitudeMask($x))
}]>;

// Their results follow the mode for denormals.
def arithmetic : GICombinePatFrag<(outs root:$x), (ins), [
  (pattern (G_FADD $x, $a, $b)), (pattern (G_FSUB $x, $a, $b)), (pattern (G_FMUL $x, $a, $b)),
  (pattern (G_FMA $x, $a, $b, $c)), (pattern (G_FMAD $x, $a, $b, $c)),
  (pattern (G_FCANONICALIZE $x, $a))]>;

def drop_canonicalize : GICombineGroup<[
  Rewrite<(match (G_FCANONICALIZE AnyFloat:$d, $x),
                 "isNeverSNaN($x) && (keepsInputs($x) && keepsOutputs($x) || isNeverDenormal($x))"),
          (apply (GIReplaceReg $d, $x))>,
  Rewrite<(match (arithmetic $x), (G_FCANONICALIZE AnyFloat:$d, $x), "!keepsOutputs($x)"),
          (apply (GIReplaceReg $d, $x))>]>;

// Integers in the order of the floats that they spell.
def isFloatConstant : GuardFunction<["x"], [{
  ((knownOnes($x) | knownZeros($x)) & (magnitudeMask($x) << 1 | 1)) == (magnitudeMask($x) << 1 | 1) &&
  isNeverNaN($x) && isNeverDenormal($x)
}]>;
def floatRank : GuardFunction<["x"], [{
  int64_t(knownOnes($x) & magnitudeMask($x)) ^ -int64_t(knownOnes($x) >> sizeInBits($x) - 1 & 1)
}]>;
def areUnitBounds : GuardFunction<["low", "high"], [{
  isFloatConstant($low) && isFloatConstant($high) && floatRank($low) == 0 &&
  floatRank($high) == (exponentMask($high) >> 1 & exponentMask($high))
}]>;

def bounded : GICombinePatFrag<(outs root:$d), (ins $x, $low, $high), [
  (pattern (G_FMAXNUM_IEEE $above, $x, $low), (G_FMINNUM_IEEE $d, $above, $high),
           "hasOneUse($above)")]>;
def median : GICombinePatFrag<(outs root:$d), (ins $x, $low, $high), [
  (pattern (bounded $d, $x, $low, $high)),
  (pattern (int_amdgcn_fmed3 $d, $x, $low, $high)),
  (pattern (G_AMDGPU_FMED3 $d, $x, $low, $high))]>;

// Bounds turn a quiet NaN into the lower one, and a signalling NaN into the upper one.
let Predicates = [IsIEEE] in {
  def clamp_quieted : GICombineRule<(defs root:$d),
    (match (G_FCANONICALIZE $x, $raw), (median AnyFloat:$d, $x, $low, $high),
           "ClampZeroesNaN && MinMaxFlushes && areUnitBounds($low, $high)"),
    (apply (G_AMDGPU_CLAMP $d, $raw))>;
  def clamp_quiet : GICombineRule<(defs root:$d),
    (match (median AnyFloat:$d, $x, $low, $high),
           "ClampZeroesNaN && isNeverSNaN($x) && areUnitBounds($low, $high)"),
    (apply (G_AMDGPU_CLAMP $d, $x))>;
  def float_median : GICombineRule<(defs root:$d),
    (match (bounded ValueOn<[f16, f32]>:$d, $x, $low, $high),
           "isFloatConstant($low) && isFloatConstant($high) && floatRank($low) <= floatRank($high)"),
    (apply (G_AMDGPU_FMED3 $d, $x, $low, $high))>;
}
def bound_floats : GICombineGroup<[clamp_quieted, clamp_quiet, float_median]>;

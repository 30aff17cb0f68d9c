// Dot products within a lane, and the small floats that they and the matrix instructions take.

def : SemanticFunctions<[{
  // The kinds of element. An integer's is its width, plus 64 if it is signed.
  halves = 128;
  brain_halves = 129;
  singles = 130;
  doubles = 131;
  small_floats = 132;
  small_brain_floats = 133;
  element_bits(kind) = kind < 128 ? kind & 63 : kind <= brain_halves ? 16 : kind == singles ? 32 :
                       kind == doubles ? 64 : 8;

  integer_dot(a, b, n, signs) =
      width(a) == n ? (signs[0] ? sext(a, 40) : zext(a, 40)) * (signs[1] ? sext(b, 40) : zext(b, 40)) :
      integer_dot(high_half(a), high_half(b), n, signs) +
      integer_dot(low_half(a), low_half(b), n, signs);
  add_dot(sum, c, is_signed, saturates) {
    let all = sum + (is_signed ? sext(c, 40) : zext(c, 40));
    !saturates ? trunc(all, 32) : is_signed ? saturate_signed(all, 32) : saturate_unsigned(all, 32)
  }

  // Only some processors' small floats have a negative zero. Without one, the bias is one more.
  small_to_float(x, fraction) {
    let has_zero_sign = !FeatureGFX940Insts || FeatureGFX950Insts;
    let exponent = zext(x[6:0] >> fraction, 32);
    let digits = zext(x, 32) & (1 << fraction) - 1;
    let bias = (64 >> fraction) - (has_zero_sign ? 1 : 0);
    let size = fmul(uitofp(exponent == 0 ? digits : digits | 1 << fraction, 32),
                    (umax(exponent, 1) + 127 - bias - fraction) << 23);
    (has_zero_sign ? (fraction == 3 ? x[6:0] == 127 : x[6:0] > 124) : x == 128) ? some_nan(32) :
    zext(x[7], 32) << 31 | (has_zero_sign && fraction == 2 && x[6:0] == 124 ? infinity(32) : size)
  }
  element_to_float(x, kind) = kind == halves ? fconvert(x, 32) :
                              kind == brain_halves ? zext(x, 32) << 16 :
                              kind == small_floats ? small_to_float(x, 3) :
                              kind == small_brain_floats ? small_to_float(x, 2) : x;

  // How the products of floats are rounded is not specified.
  float_dot(a, b, c, left, right) = unknown("dot", width(c), a, b, c, zext(left, 8), zext(right, 8));
  concrete_float_dot(a, b, c, left, right) =
      width(a) == element_bits(left) ?
          fma(element_to_float(a, left), element_to_float(b, right), c) :
          concrete_float_dot(high_half(a), high_half(b),
                             concrete_float_dot(low_half(a), low_half(b), c, left, right), left, right);
}]>;

class IntegerDot<string name, int width, string intrinsic, int feature, bit isSigned> {
  string Name = name;
  int Bits = width;
  string Intrinsic = intrinsic;
  SubtargetFeature Feature = !cast<SubtargetFeature>("FeatureDot" # feature);
  bit IsSigned = isSigned;
}
defvar IntegerDots = [
  IntegerDot<"V_DOT2_I32_I16", 16, "sdot2", 2, true>, IntegerDot<"V_DOT2_U32_U16", 16, "udot2", 2, false>,
  IntegerDot<"V_DOT4_I32_I8", 8, "sdot4", 1, true>, IntegerDot<"V_DOT4_U32_U8", 8, "udot4", 7, false>,
  IntegerDot<"V_DOT8_I32_I4", 4, "sdot8", 1, true>, IntegerDot<"V_DOT8_U32_U4", 4, "udot8", 7, false>];
foreach dot = IntegerDots in {
  defvar rest = dot.Bits # ", zext(" # !if(dot.IsSigned, 3, 0) # ", 2)), ";
  defvar signed = !cast<int>(dot.IsSigned);
  def "" # dot.Name
      : VALU<VGPR_32, Sources<VSrc32, 3>.List, [PackedAsIs],
             !if(!eq(dot.Bits, 16), PackedFields, [Clamp, Zero, Zero])>,
        Means<"add_dot(integer_dot($src0, $src1, " # rest # "$src2, " # signed # ", clamps)">;
  def : IntrinsicMeans<dot.Intrinsic,
                       "add_dot(integer_dot($1, $2, " # rest # "$3, " # signed # ", $4[0])">;
}
// The bit that would negate a factor says that it is signed.
foreach count = [4, 8] in {
  defvar width = !div(32, count);
  def V_DOT#count#_I32_IU#width
      : VALU<VGPR_32, Sources<VSrc32, 3>.List, [i32imm], [Clamp, Zero, Zero]>,
        Means<"add_dot(integer_dot($src0, $src1, " # width #
              ", concat($modifiers1[0], $modifiers0[0])), $src2, 1, clamps)">;
  def : IntrinsicMeans<"sudot" # count, "add_dot(integer_dot($2, $4, " # width #
                                        ", concat($3[0], $1[0])), $5, 1, $6[0])">;
}

def : SemanticFunctions<[{
  pair_dot(a, b, c, saturates) {
    let r = float_dot(a, b, c, halves, halves);
    saturates ? clamp_unit(r) : r
  }
}]>;
let Uses = [MODE, EXEC], mayRaiseFPException = true in {
  def V_DOT2_F32_F16 : VALU<VGPR_32, Sources<VSrc32, 3>.List, [PackedAsIs], PackedFields>,
                       Means<"pair_dot($src0, $src1, $src2, clamps)">;
  foreach form = [Fake16, True16] in
    def V_DOT2_F16_F16#form.Suffix
        : VALU<form.Class, [VSrc32, VSrc32, form.Source], [Zero], [HalfSelect]>,
          Means<"place_result(half_dot($src0, $src1, trunc($src2, 16)))">;
}
def : SemanticFunctions<[{
  half_dot(a, b, c) = fconvert(float_dot(a, b, fconvert(c, 32), halves, halves), 16);
}]>;
def : IntrinsicMeans<"fdot2", "pair_dot($1, $2, $3, $4[0])">;
def : IntrinsicMeans<"fdot2.f16.f16", "half_dot($1, $2, $3)">;

// A small float's name, its kind, and the bits of its fraction.
defvar SmallFloats = [["FP8", "small_floats", "3"], ["BF8", "small_brain_floats", "2"]];
class ModeVALU<RegisterClass dst, list<DAGOperand> sources, list<DAGOperand> modifiers,
               list<DAGOperand> fields> : VALU<dst, sources, modifiers, fields> {
  let Uses = [MODE, EXEC];
}
foreach type = SmallFloats in {
  defvar name = !tolower(type[0]);
  foreach other = SmallFloats in {
    defvar kinds = ", " # type[1] # ", " # other[1] # ")";
    let mayRaiseFPException = true in
    def V_DOT4_F32_#type[0]#_#other[0]
        : ModeVALU<VGPR_32, [VSrc32, VSrc32], [], [Zero, VSrc32, Zero, Zero]>,
          Means<"float_dot($src0, $src1, $field1" # kinds>;
    def : IntrinsicMeans<"dot4.f32." # name # "." # !tolower(other[0]), "float_dot($1, $2, $3" # kinds>;
  }

  defvar toFloat = "small_to_float(trunc(x, 8), " # type[2] # ")";
  defvar toPair = "concat({ let x = x >> 8; " # toFloat # " }, " # toFloat # ")";
  def V_CVT_F32_#type[0]#_e64 : ModeVALU<VGPR_32, [VSrc32], [], [Clamp, OutputScale]>,
                                Means<"let x = $src0; " # toFloat>;
  // Its field has the two bits of the byte's number.
  def V_CVT_F32_#type[0]#_OP_SEL_e64 : ModeVALU<VGPR_32, [VSrc32], [], [i32imm]>,
                                       Means<"let x = $src0 >> 8 * $field0[7:0]; " # toFloat>;
  def V_CVT_PK_F32_#type[0]#_e64 : ModeVALU<VReg_64, [VSrc32], [], [Clamp, OutputScale]>,
                                   Means<"let x = $src0; " # toPair>;
  def V_CVT_PK_F32_#type[0]#_fake16_e64 : ModeVALU<VReg_64, [VSrc32], [Zero], [HalfSelect]>,
                                          Means<"let x = $src0; " # toPair>;
  def : IntrinsicMeans<"cvt.f32." # name, "assume($2 < 4); let x = $1 >> 8 * $2[7:0]; " # toFloat>;
  def : IntrinsicMeans<"cvt.pk.f32." # name, "let x = $2[0] ? $1 >> 16 : $1; " # toPair>;

  // These keep the other bits of their last register.
  defvar packed = "unknown(\"to two " # name # "\", 16, ";
  defvar dithered = "unknown(\"to dithered " # name # "\", 8, ";
  let Constraints = "$field0 = $dst" in {
    foreach suffix = ["", "_fake16"] in
      def V_CVT_PK_#type[0]#_F32#suffix#_e64
          : ModeVALU<VGPR_32, [VSrc32, VSrc32], [i32imm], [VGPR_32, Zero]>,
            Means<"with_part($field0, " # packed # "$src0, $src1), $modifiers0[3])">;
    def V_CVT_SR_#type[0]#_F32_gfx12_e64
        : ModeVALU<VGPR_32, [VSrc32, VSrc32], [Zero], [VGPR_32, i32imm]>,
          Means<"with_part($field0, " # dithered # "$src0, $src1), $field1)">;
  }
  let Constraints = "$src2 = $dst" in
  def V_CVT_SR_#type[0]#_F32_e64
      : ModeVALU<VGPR_32, [VSrc32, VSrc32, VGPR_32], [i32imm], [Zero]>,
        Means<"with_part($src2, " # dithered # "$src0, $src1), concat($modifiers0[3], $modifiers2[2]))">;
  def : IntrinsicMeans<"cvt.pk." # name # ".f32", "with_part($3, " # packed # "$1, $2), $4[0])">;
  def : IntrinsicMeans<"cvt.sr." # name # ".f32",
                       "assume($4 < 4); with_part($3, " # dithered # "$1, $2), $4)">;
}
def : SemanticFunctions<[{
  with_part(all, x, place) {
    let first = zext(place, 8) * width(x);
    all & ~(zext(ones(width(x)), 32) << first) | zext(x, 32) << first
  }
}]>;

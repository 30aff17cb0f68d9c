// Floating-point instructions of the vector ALU, and the intrinsics that name them. Their meanings
// follow the function's mode, and round to nearest.

def : OverridingFunctions<[{
  float_input(x) = (width(x) == 32 ? KeepsInputDenormals32 : KeepsInputDenormals64) ? x : flush(x);
  float_output(x) =
      (width(x) == 32 ? KeepsOutputDenormals32 : KeepsOutputDenormals64) ? x : flush(x);
}]>;

def : SemanticFunctions<[{
  clamp_unit(x) = is_nan(x) && !ClampZeroesNaN ? some_nan(width(x)) :
                  flt(float(0, width(x)), x) ? umin(x, float(1, width(x))) : float(0, width(x));
  // The output modifier doubles, quadruples or halves.
  scale_output(x, k) = k == 0 ? x : flush(k == 3 ? fdiv(x, float(2, width(x))) :
                                                   fmul(x, float(1 << k, width(x))));
  modify_output(x) { let r = scale_output(x, optional($scale)); clamps ? clamp_unit(r) : r }

  // These follow the mode for denormals.
  add_floats(a, b) = float_output(fadd(float_input(a), float_input(b)));
  multiply(a, b) = float_output(fmul(float_input(a), float_input(b)));
  fused(a, b, c) = float_output(fma(float_input(a), float_input(b), float_input(c)));
  to_whole(a, mode) = fround(float_input(a), mode);
  convert(a, n, mode) = float_output(fconvert(float_input(a), n, mode));
  pack_truncated(a, b) = concat(modify_output(convert(b, 16, toward_zero)),
                                modify_output(convert(a, 16, toward_zero)));
  below(a, b) = flt(float_input(a), float_input(b));
  equal(a, b) = feq(float_input(a), float_input(b));

  // This one always flushes them.
  unfused(a, b, c) = flush(fadd(flush(fmul(flush(a), flush(b))), flush(c)));

  candidate(x) = MinMaxFlushes ? float_output(float_input(x)) : x;
  // Without an IEEE mode, the legalizer uses these two only on quiet operands.
  in_ieee_mode(a, b, r) = HasIEEEMode ? ieee_extreme(a, b, r) : r;
  ieee_min(a, b) = in_ieee_mode(a, b, fmin(candidate(a), candidate(b)));
  ieee_max(a, b) = in_ieee_mode(a, b, fmax(candidate(a), candidate(b)));
  // Outside the IEEE mode, a signalling NaN counts as a quiet one and may come out as it is.
  in_mode(a, b, r) = !HasIEEEMode ? r : IsIEEE ? ieee_extreme(a, b, r) :
                     is_nan(a) && is_snan(b) ? b : r;
  mode_min(a, b) = in_mode(a, b, fmin(candidate(a), candidate(b)));
  mode_max(a, b) = in_mode(a, b, fmax(candidate(a), candidate(b)));
  mode_median(a, b, c) = is_nan(a) || is_nan(b) || is_nan(c) ? mode_min(mode_min(a, b), c) :
                         mode_max(mode_min(a, b), mode_min(mode_max(a, b), c));
  legacy_multiply(a, b) =
      is_zero(float_input(a)) || is_zero(float_input(b)) ? zext(0) : multiply(a, b);
  legacy_min(a, b) = below(a, b) ? a : b;
  legacy_max(a, b) = below(b, a) ? a : b;

  // The result of an approximation, which is neither a signalling NaN nor an unwanted denormal.
  settled(x) = float_output(canonical(x));
  approximate(name, a) = settled(unknown(name, width(a), float_input(a)));
  reciprocal(a) = approximate("rcp", a);
  exponent_of(a) = unknown("frexp_exp", width(a) == 16 ? 16 : 32, float_input(a));
  scale_by(a, k) = float_output(unknown("ldexp", width(a), float_input(a), sext(k, 64)));
  segment_of_2_over_pi(a, k) = settled(unknown("trig_preop", 64, a, k[4:0]));
  division_scaled(x, d, n) = settled(unknown("div_scale", width(x), x, d, n));
  division_is_scaled(x, d, n) = unknown("div_scale flag", 1, x, d, n);
  division_step(a, b, c, scales) = settled(unknown("div_fmas", width(a), a, b, c, scales));

  // If the fourth bit of its modifiers is set, the source is a half.
  mixed(x, m) = m[3] ? convert(bits16(x, m), 32, nearest_even) : bits(x, m);
}]>;

class FloatVALU<RegisterClassLike dst, list<DAGOperand> sources,
                list<DAGOperand> fields = [Clamp, OutputScale]>
    : VALU<dst, sources, [i32imm], fields> {
  let Uses = [MODE, EXEC];
  let mayRaiseFPException = true;
}
class ComputesFloat<string reader, int count, code text>
    : Computes<reader, count, "modify_output(" # text # ")">;

//===-- Arithmetic ---------------------------------------------------------===//

class Single<int count, code text>
    : FloatVALU<VGPR_32, Sources<VSrc32, count>.List>, ComputesFloat<"bits", count, text>;
class Double<int count, code text>
    : FloatVALU<VReg_64, Sources<VSrc64, count>.List>, ComputesFloat<"bits", count, text>;
class HalfVALU<Form16 form, int count>
    : FloatVALU<form.Class, Sources<form.Source, count>.List,
                !listconcat([Clamp, OutputScale], !if(!eq(count, 3), [HalfSelect], form.OpSel))>;

class FloatIntrinsic<string name, code text>
    : IntrinsicMeans<name, "let a = promised($1); let b = promised(optional($2, $1)); " #
                           "let c = promised(optional($3, $1)); fast_math(" # text # ")">;

// One operation, at each of the sizes. `variant` follows the type in the names of the 16-bit forms.
multiclass FloatOp<list<int> sizes, int count, code text, string intrinsic = "",
                   string variant = ""> {
  foreach size = sizes in {
    if !eq(size, 16) then
      foreach form = Forms16 in
        def NAME#_F16#variant#form.Suffix
            : HalfVALU<form, count>, ComputesFloat<"bits16", count, text>;
    if !eq(size, 32) then
      def _F32_e64 : Single<count, text>;
    if !eq(size, 64) then
      def _F64_e64 : Double<count, text>;
  }
  if !not(!empty(intrinsic)) then
    def : FloatIntrinsic<intrinsic, text>;
}
defvar AllSizes = [16, 32, 64];

defm V_ADD : FloatOp<AllSizes, 2, "add_floats(a, b)">;
defm V_SUB : FloatOp<[16, 32], 2, "float_output(fsub(float_input(a), float_input(b)))">;
defm V_MUL : FloatOp<AllSizes, 2, "multiply(a, b)">;
defm V_FMA : FloatOp<AllSizes, 3, "fused(a, b, c)", "", "_gfx9">;
defm V_MUL_LEGACY : FloatOp<[32], 2, "legacy_multiply(a, b)", "fmul.legacy">;
let mayRaiseFPException = false in
def V_MAD_F32_e64 : Single<3, "unfused(a, b, c)">;
def : FloatIntrinsic<"fmad.ftz", "unfused(a, b, c)">;
def V_MAD_F16_gfx9_e64 : HalfVALU<Plain16, 3>, ComputesFloat<"bits16", 3, "unfused(a, b, c)">;

class FirstHalf<code text> : FloatVALU<VGPR_32, [VSrc32, VSrc32, VSrc32]>,
                             ComputesFloat<"bits16", 3, text>;
def V_MAD_F16_e64 : FirstHalf<"unfused(a, b, c)">;
def V_FMA_F16_e64 : FirstHalf<"fused(a, b, c)">;
def V_ADD_F64_pseudo_e64 : Double<2, "add_floats(a, b)">;
def V_MUL_F64_pseudo_e64 : Double<2, "multiply(a, b)">;

let Constraints = "$src2 = $dst" in {
  def V_FMAC_F32_e64 : FloatVALU<VGPR_32, [VSrc32, VSrc32, VGPR_32]>,
                       ComputesFloat<"bits", 3, "fused(a, b, c)">;
  def V_FMAC_F64_e64 : FloatVALU<VReg_64, [VSrc64, VSrc64, VReg_64]>,
                       ComputesFloat<"bits", 3, "fused(a, b, c)">;
  let mayRaiseFPException = false in
  def V_MAC_F32_e64 : FloatVALU<VGPR_32, [VSrc32, VSrc32, VGPR_32]>,
                      ComputesFloat<"bits", 3, "unfused(a, b, c)">;
  foreach form = Forms16 in
    def V_FMAC_F16#form.Suffix : FloatVALU<form.Class, [form.Source, form.Source, form.Class],
                                           !listconcat([Clamp, OutputScale], form.OpSel)>,
                                 ComputesFloat<"bits16", 3, "fused(a, b, c)">;
  def V_MAC_F16_e64 : FloatVALU<VGPR_32, [VSrc32, VSrc32, VGPR_32]>,
                      ComputesFloat<"bits16", 3, "unfused(a, b, c)">;
}

// The LO and HI forms write a half, and keep the other half of the operand after `clamp`.
multiclass Mix<code text> {
  defvar sources = [VSrc32, VSrc32, VSrc32];
  defvar half = "modify_output(convert(" # text # ", 16, nearest_even))";
  def _F32 : FloatVALU<VGPR_32, sources, [Clamp, Zero, Zero]>, ComputesFloat<"mixed", 3, text>;
  let Constraints = "$field1 = $dst" in
  foreach part = [["LO", "0"], ["HI", "16"]] in
    def NAME#part[0]#_F16 : FloatVALU<VGPR_32, sources, [Clamp, VGPR_32, Zero, Zero]>,
                            Computes<"mixed", 3, "insert($field1, " # half # ", " # part[1] # ")">;
}
defm V_FMA_MIX : Mix<"fused(a, b, c)">;
def V_FMA_MIX_F16_t16 : FloatVALU<VGPR_16, [VSrc32, VSrc32, VSrc32], [Clamp, Zero, Zero]>,
                        ComputesFloat<"mixed", 3, "convert(fused(a, b, c), 16, nearest_even)">;
let mayRaiseFPException = false in
defm V_MAD_MIX : Mix<"unfused(a, b, c)">;

class FloatPair<int count, code text, int size = 16>
    : FloatVALU<!if(!eq(size, 16), VGPR_32, VReg_64),
                Sources<!if(!eq(size, 16), VSrc32, VSrc64), count>.List, PackedFields>,
      ComputesPair<"bits" # size # "_low", "bits" # size # "_high", count,
                   "modify_output(" # text # ")", size>;
foreach size = [16, 32] in {
  def V_PK_ADD_F#size : FloatPair<2, "add_floats(a, b)", size>;
  def V_PK_MUL_F#size : FloatPair<2, "multiply(a, b)", size>;
  def V_PK_FMA_F#size : FloatPair<3, "fused(a, b, c)", size>;
}

foreach op = ExtremesOfTwo in {
  defvar text = !subst("%", "mode_", op[1]);
  defm V_#op[0] : FloatOp<AllSizes, 2, text>;
  def V_PK_#op[0]#_F16 : FloatPair<2, text>;
  def V_#op[0]#_NUM_F64_e64 : Double<2, text>;
  defvar strict = "strict_extreme(a, b, " # !subst("%", "f", !subst("(a, b)", "", op[1])) #
                  "(candidate(a), candidate(b)))";
  let Uses = [EXEC], mayRaiseFPException = false in {
    defm V_#op[0]#IMUM : FloatOp<[32, 64], 2, strict>;
    foreach form = [Fake16, True16] in
      def V_#op[0]#IMUM_F16#form.Suffix
          : VALU<form.Class, [form.Source, form.Source], [i32imm], [Clamp, OutputScale, HalfSelect]>,
            ComputesFloat<"bits16", 2, strict>;
    def V_PK_#op[0]#IMUM_F16 : FloatPair<2, strict>;
  }
  defm V_#op[0]#_LEGACY : FloatOp<[32], 2, !subst("%", "legacy_", op[1])>;
}
foreach op = MixedExtremes in
  defm V_#op[0] : FloatOp<[16, 32], 3, !subst("%", "mode_", op[1])>;
foreach op = ExtremesOfThree in {
  defvar text = !subst("%", "mode_", op[1]);
  defm V_#op[0] : FloatOp<[16], 3, text, !if(!eq(op[0], "MED3"), "fmed3", "")>;
  let mayRaiseFPException = false in
  defm V_#op[0] : FloatOp<[32], 3, text>;
}

defm V_TRUNC : FloatOp<AllSizes, 1, "to_whole(a, toward_zero)">;
defm V_CEIL : FloatOp<AllSizes, 1, "to_whole(a, toward_positive)">;
defm V_FLOOR : FloatOp<AllSizes, 1, "to_whole(a, toward_negative)">;
defm V_RNDNE : FloatOp<AllSizes, 1, "to_whole(a, nearest_even)">;

//===-- Approximations, and the parts of a float ---------------------------===//

defm V_RCP : FloatOp<AllSizes, 1, "reciprocal(a)", "rcp">;
defm V_RCP_IFLAG : FloatOp<[32], 1, "reciprocal(a)">;
defm V_RSQ : FloatOp<AllSizes, 1, [{ approximate("rsq", a) }], "rsq">;
defm V_RSQ_CLAMP : FloatOp<[32, 64], 1, [{ approximate("rsq_clamp", a) }], "rsq.clamp">;
defm V_RCP_LEGACY : FloatOp<[32], 1, [{ approximate("legacy rcp", a) }], "rcp.legacy">;
defm V_RSQ_LEGACY : FloatOp<[32], 1, [{ approximate("legacy rsq", a) }], "rsq.legacy">;
defm V_LOG_CLAMP : FloatOp<[32], 1, [{ approximate("clamped log2", a) }], "log.clamp">;
defm V_FRACT : FloatOp<AllSizes, 1, [{ approximate("fract", a) }], "fract">;
defm V_FREXP_MANT : FloatOp<AllSizes, 1, [{ approximate("frexp_mant", a) }], "frexp.mant">;
defm V_SIN : FloatOp<[16, 32], 1, [{ approximate("sin of turns", a) }], "sin">;
defm V_COS : FloatOp<[16, 32], 1, [{ approximate("cos of turns", a) }], "cos">;

// For halves these are as accurate as the generic operations.
def : SemanticFunctions<[{
  square_root(a) = width(a) == 16 ? float_output(fsqrt(float_input(a))) : approximate("sqrt", a);
  transcendental(exact, rough, a) =
      width(a) == 16 ? float_output(unknown(exact, 16, float_input(a))) : approximate(rough, a);
}]>;
defm V_SQRT : FloatOp<AllSizes, 1, "square_root(a)", "sqrt">;
defm V_EXP : FloatOp<[16, 32], 1, [{ transcendental("exp2", "rough exp2", a) }], "exp2">;
defm V_LOG : FloatOp<[16, 32], 1, [{ transcendental("log2", "rough log2", a) }], "log">;

class FloatAndInteger<string suffix, string function>
    : Means<"place_result(" # WithSources<["bits" # suffix, "integer" # suffix],
                                          "modify_output(" # function # "(a, b))">.Text # ")">;
foreach form = Forms16 in
  def V_LDEXP_F16#form.Suffix : HalfVALU<form, 2>, FloatAndInteger<"16", "scale_by">;
def V_LDEXP_F32_e64 : FloatVALU<VGPR_32, [VSrc32, VSrc32]>, FloatAndInteger<"", "scale_by">;
def V_LDEXP_F64_e64 : FloatVALU<VReg_64, [VSrc64, VSrc32]>, FloatAndInteger<"", "scale_by">;
def V_TRIG_PREOP_F64_e64 : FloatVALU<VReg_64, [VSrc64, VSrc32]>,
                           FloatAndInteger<"", "segment_of_2_over_pi">;
def : IntrinsicMeans<"trig.preop", "segment_of_2_over_pi($1, $2)">;

foreach form = Forms16 in
  def V_FREXP_EXP_I16_F16#form.Suffix : HalfVALU<form, 1>, Computes<"bits16", 1, "exponent_of(a)">;
def V_FREXP_EXP_I32_F32_e64 : FloatVALU<VGPR_32, [VSrc32], [Clamp]>,
                              Computes<"bits", 1, "exponent_of(a)">;
def V_FREXP_EXP_I32_F64_e64 : FloatVALU<VGPR_32, [VSrc64]>, Computes<"bits", 1, "exponent_of(a)">;
def : IntrinsicMeans<"frexp.exp", "sext(exponent_of($1))">;

//===-- The steps of a division --------------------------------------------===//

defm V_DIV_FIXUP : FloatOp<AllSizes, 3, [{ settled(unknown("div_fixup", width(a), a, b, c)) }],
                           "div.fixup", "_gfx9">;
def V_DIV_FIXUP_F16_e64 : FirstHalf<[{ settled(unknown("div_fixup", 16, a, b, c)) }]>;
let Uses = [MODE, VCC, EXEC] in
defm V_DIV_FMAS : FloatOp<[32, 64], 3, "division_step(a, b, c, VCC[lane])">;
def : IntrinsicMeans<"div.fmas", "fast_math(division_step($1, $2, $3, $4))">;

// The sources are the value to scale, the denominator and the numerator.
class DivisionScale<RegisterClass dst, RegisterOperand source>
    : FloatVALU<dst, [source, source, source]>, Computes<"bits", 3, [{
        require(!($modifiers0 | $modifiers1 | $modifiers2)[1], "this has no absolute value");
        $scaled = to_mask(division_is_scaled(a, b, c));
        modify_output(division_scaled(a, b, c))
      }]> {
  let OutOperandList = (outs dst:$dst, LaneMask:$scaled);
  let mayRaiseFPException = false;
}
def V_DIV_SCALE_F32_e64 : DivisionScale<VGPR_32, VSrc32>;
def V_DIV_SCALE_F64_e64 : DivisionScale<VReg_64, VSrc64>;
def : IntrinsicMeans<"div.scale", [{
  let x = $4[0] ? $2 : $3;
  $1 = division_is_scaled(x, $3, $2);
  fast_math(division_scaled(x, $3, $2))
}]>;

//===-- Conversions --------------------------------------------------------===//

class Converts<string reader, int size>
    : ComputesFloat<reader, 1, "convert(a, " # size # ", nearest_even)">;
def V_CVT_F32_F64_e64 : FloatVALU<VGPR_32, [VSrc64]>, Converts<"bits", 32>;
def V_CVT_F64_F32_e64 : FloatVALU<VReg_64, [VSrc32]>, Converts<"bits", 64>;
foreach form = Forms16 in {
  defvar fields = !listconcat([Clamp, OutputScale], form.OpSel);
  def V_CVT_F16_F32#form.Suffix : FloatVALU<form.Class, [VSrc32], fields>, Converts<"bits", 16>;
  def V_CVT_F32_F16#form.Suffix : FloatVALU<VGPR_32, [form.Source], fields>, Converts<"bits16", 32>;
}
foreach form = Forms16 in
  def V_PACK_B32_F16#form.Suffix
      : FloatVALU<VGPR_32, [form.Source, form.Source], [Clamp, HalfSelect]>,
        Computes<"bits16", 2, "concat(modify_output(candidate(b)), modify_output(candidate(a)))">;
def V_CVT_PKRTZ_F16_F32_e64 : FloatVALU<VGPR_32, [VSrc32, VSrc32]>,
                              Computes<"bits", 2, "pack_truncated(a, b)">;
// The last operand is the rounding: to nearest, up, down or toward zero. A later pass sets the mode.
def : SemanticFunctions<[{
  rounded(a, n, mode) = mode == 0 ? convert(a, n, nearest_even) :
                        mode == 1 ? convert(a, n, toward_positive) :
                        mode == 2 ? convert(a, n, toward_negative) : convert(a, n, toward_zero);
}]>;
def : Semantics<[G_INTRINSIC_FPTRUNC_ROUND],
                "assume($2 < 4); fast_math(rounded(promised($1), width($0), $2 - 1 & 3))">;
let Uses = [MODE, EXEC] in {
  foreach suffix = ["", "_fake16_e32"] in
    def FPTRUNC_ROUND_F16_F32_PSEUDO#suffix
        : VALU<VGPR_32, [VGPR_32], [], [i32imm]>, Means<"anyext(rounded($src0, 16, $field0))">;
  def FPTRUNC_ROUND_F16_F32_PSEUDO_t16_e64
      : VALU<VGPR_16, [VSrc32], [Zero], [Clamp, OutputScale, HalfSelect, i32imm]>,
        Computes<"bits", 1, "rounded(a, 16, $field3)">;
  def FPTRUNC_ROUND_F32_F64_PSEUDO
      : VALU<VGPR_32, [VReg_64], [], [i32imm]>, Means<"rounded($src0, 32, $field0)">;
}
def : IntrinsicMeans<"cvt.pkrtz", "pack_truncated($1, $2)">;

foreach type = Signs in {
  defvar toInteger = "fpto" # type[1] # "i(a, ";
  defvar toFloat = type[1] # "itofp(a, ";
  def V_CVT#type[0]#"32_F32_e64" : FloatVALU<VGPR_32, [VSrc32]>,
                                   Computes<"bits", 1, toInteger # "32, toward_zero)">;
  def V_CVT#type[0]#"32_F64_e64" : FloatVALU<VGPR_32, [VSrc64]>,
                                   Computes<"bits", 1, toInteger # "32, toward_zero)">;
  let Uses = [MODE, EXEC] in {
    let mayRaiseFPException = true in
    def V_CVT#type[0]#"32_F32_e32" : VALU<VGPR_32, [VSrc32]>,
                                     Computes<"bits", 1, toInteger # "32, toward_zero)">;
    def V_CVT_F32#type[0]#"32_e32" : VALU<VGPR_32, [VSrc32]>,
                                     Computes<"integer", 1, toFloat # "32)">;
    def V_CVT_F32#type[0]#"32_e64" : VALU<VGPR_32, [VSrc32], [], [Clamp, OutputScale]>,
                                     ComputesFloat<"integer", 1, toFloat # "32)">;
    def V_CVT_F64#type[0]#"32_e64" : VALU<VReg_64, [VSrc32], [], [Clamp, OutputScale]>,
                                     ComputesFloat<"integer", 1, toFloat # "64)">;
  }
  foreach form = Forms16 in {
    def V_CVT#type[0]#"16_F16"#form.Suffix : HalfVALU<form, 1>,
                                             Computes<"bits16", 1, toInteger # "16, toward_zero)">;
    let Uses = [MODE, EXEC], mayRaiseFPException = true in
    def V_CVT_F16#type[0]#"16"#form.Suffix
        : VALU<form.Class, [form.Source], form.OpSel,
               !listconcat([Clamp, OutputScale], form.OpSel)>,
          ComputesFloat<"integer16", 1, toFloat # "16)">;
  }
}
foreach byte = 0...3 in
  defm V_CVT_F32_UBYTE#byte : Int32<1, "modify_output(uitofp(trunc(a >> 8 * " # byte # ", 8), 32))",
                                    [Clamp, OutputScale]>;

//===-- Compares -----------------------------------------------------------===//

multiclass FloatTest<code test> {
  def _F32_e64 : FloatVALU<LaneMask, [VSrc32, VSrc32], [Clamp]>, Tests<"bits", test>;
  def _F64_e64 : FloatVALU<LaneMask, [VSrc64, VSrc64], [Clamp]>, Tests<"bits", test>;
  foreach form = Forms16 in
    def NAME#_F16#form.Suffix
        : FloatVALU<LaneMask, [form.Source, form.Source], !listconcat([Clamp], form.OpSel)>,
          Tests<"bits16", test>;
}
// A test, the name of its negation, and its meaning.
defvar FloatTests = [["EQ", "NEQ", "equal(a, b)"], ["LG", "NLG", "below(a, b) || below(b, a)"],
                     ["LT", "NLT", "below(a, b)"], ["LE", "NLE", "below(a, b) || equal(a, b)"],
                     ["GT", "NGT", "below(b, a)"], ["GE", "NGE", "below(b, a) || equal(a, b)"],
                     ["U", "O", "is_nan(a) || is_nan(b)"]];
foreach test = FloatTests in {
  defm V_CMP_#test[0] : FloatTest<test[2]>;
  defm V_CMP_#test[1] : FloatTest<"!(" # test[2] # ")">;
}

class ClassTest<RegisterOperand source, list<DAGOperand> fields, string reader, code classes>
    : VALU<LaneMask, [source], [i32imm], fields>,
      Means<"to_mask(fclass(" # reader # "($src0, $modifiers0)) & " # classes # "[9:0])">;
def V_CMP_CLASS_F32_e64 : ClassTest<VSrc32, [VSrc32], "bits", "$field0">;
def V_CMP_CLASS_F64_e64 : ClassTest<VSrc64, [VSrc32], "bits", "$field0">;
def V_CMP_CLASS_F16_e64 : ClassTest<VSrc32, [VSrc32], "bits16", "$field0">;
def V_CMP_CLASS_F16_fake16_e64 : ClassTest<VSrc32, [Zero, VSrc32], "bits16", "$field1">;
def V_CMP_CLASS_F16_t16_e64 : ClassTest<VSrc16, [Zero, VSrc16, HalfSelect], "bits16", "$field1">;
def : IntrinsicMeans<"class", "(fclass($1) & $2[9:0]) != 0">;

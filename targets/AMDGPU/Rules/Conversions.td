// Conversions between floats, and between floats and integers.

def : Pat<(f64 (fpextend F32.A)), (V_CVT_F64_F32_e64 $amods, $a)>;
def : Pat<(f32 (fpround F64.A)), (V_CVT_F32_F64_e64 $amods, $a)>;
def : Pat<(int_amdgcn_cvt_pkrtz F32.A, F32.B), (V_CVT_PKRTZ_F16_F32_e64 $amods, $a, $bmods, $b)>;
foreach byte = 0...3 in
  def : Pat<(V32 (Named<"G_AMDGPU_CVT_F32_UBYTE" # byte>.I $a)),
            (Named<"V_CVT_F32_UBYTE" # byte # "_e64">.I $a)>;
foreach convert = [sint_to_fp, uint_to_fp] in {
  def : Pat<(f32 (convert (and V32:$a, 255))), (V_CVT_F32_UBYTE0_e64 $a)>;
  def : Pat<(f32 (convert (and (srl V32:$a, (i32 8)), 255))), (V_CVT_F32_UBYTE1_e64 $a)>;
  def : Pat<(f32 (convert (and (srl V32:$a, (i32 16)), 255))), (V_CVT_F32_UBYTE2_e64 $a)>;
  def : Pat<(f32 (convert (srl V32:$a, (i32 24)))), (V_CVT_F32_UBYTE3_e64 $a)>;
}

// Processors with no arithmetic on halves do convert them.
defvar HalfConversions = [Form16<LacksHalfEncodings, "">, Fake16, True16];
defvar Half = (f16 (Mods16 $a, $amods));

foreach form = HalfConversions in
  let Predicates = form.Predicates in {
    def : Pat<(f32 (fpextend Half)), (Named<"V_CVT_F32_F16" # form.Suffix>.I $amods, $a)>;
    def : Pat<(f16 (fpround F32.A)), (Named<"V_CVT_F16_F32" # form.Suffix>.I $amods, $a)>;
  }

// LLVM counts the roundings from toward zero, and the hardware from to nearest.
class Rounded<ValueOn result, ValueType source, Instruction inst>
    : Pat<(result (G_INTRINSIC_FPTRUNC_ROUND source:$a, timm:$mode)), (inst $a, "$mode - 1 & 3")>,
      GuardedBy<"isUInt<2>($mode)">;
def : Rounded<V16, f32, FPTRUNC_ROUND_F16_F32_PSEUDO>, Requires<[LacksHalfEncodings]>;
def : Rounded<V16, f32, FPTRUNC_ROUND_F16_F32_PSEUDO_fake16_e32>, Requires<[HasFake16]>;
def : Rounded<V16, f32, FPTRUNC_ROUND_F16_F32_PSEUDO_t16_e64>, Requires<[HasTrue16]>;
def : Rounded<V32, f64, FPTRUNC_ROUND_F32_F64_PSEUDO>;

multiclass IntegerConversions<SDNode toInt, SDNode toFloat, string sign> {
  defvar fromF32 = Named<"V_CVT_" # sign # "32_F32_e64">.I;
  defvar toF32 = Named<"V_CVT_F32_" # sign # "32_e64">.I;
  def : Pat<(i32 (toInt F32.A)), (fromF32 $amods, $a)>;
  def : Pat<(i32 (toInt F64.A)), (Named<"V_CVT_" # sign # "32_F64_e64">.I $amods, $a)>;
  def : Pat<(f32 (toFloat i32:$a)), (toF32 $a)>;
  def : Pat<(f64 (toFloat i32:$a)), (Named<"V_CVT_F64_" # sign # "32_e64">.I $a)>;
  // Every integer that a half can hold is exact as a float, so this rounds only once.
  foreach form = HalfConversions in
    let Predicates = form.Predicates in {
      def : Pat<(i32 (toInt Half)),
                (fromF32 0, (Named<"V_CVT_F32_F16" # form.Suffix>.I $amods, $a))>;
      def : Pat<(f16 (toFloat i32:$a)), (Named<"V_CVT_F16_F32" # form.Suffix>.I 0, (toF32 $a))>;
    }
  foreach form = Forms16 in
    let Predicates = form.Predicates in {
      def : Pat<(i16 (toInt Half)),
                (Named<"V_CVT_" # sign # "16_F16" # form.Suffix>.I $amods, $a)>;
      def : Pat<(f16 (toFloat i16:$a)), (Named<"V_CVT_F16_" # sign # "16" # form.Suffix>.I $a)>;
    }
}
defm : IntegerConversions<fp_to_sint, sint_to_fp, "I">;
defm : IntegerConversions<fp_to_uint, uint_to_fp, "U">;

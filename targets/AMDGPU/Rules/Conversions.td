// Conversions between floats, and between floats and integers.

def : Pat<(f64 (fpextend F32.A)), (V_CVT_F64_F32_e64 $amods, $a)>;
def : Pat<(f32 (fpround F64.A)), (V_CVT_F32_F64_e64 $amods, $a)>;
def : Pat<(int_amdgcn_cvt_pkrtz F32.A, F32.B), (V_CVT_PKRTZ_F16_F32_e64 $amods, $a, $bmods, $b)>;
foreach byte = 0...3 in
  def : Pat<(V32 (Named<"G_AMDGPU_CVT_F32_UBYTE" # byte>.I $a)),
            (Named<"V_CVT_F32_UBYTE" # byte # "_e64">.I $a)>;

// Southern Islands has no arithmetic on halves, but does convert them.
defvar HalfConversions = [Form16<IsBeforeGFX11, "">, Fake16, True16];
defvar Half = (f16 (Mods16 $a, $amods));

foreach form = HalfConversions in
  let Predicates = form.Predicates in {
    def : Pat<(f32 (fpextend Half)), (Named<"V_CVT_F32_F16" # form.Suffix>.I $amods, $a)>;
    def : Pat<(f16 (fpround F32.A)), (Named<"V_CVT_F16_F32" # form.Suffix>.I $amods, $a)>;
  }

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

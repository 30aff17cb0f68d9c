// Dot products, and conversions of 8-bit floats.

foreach dot = IntegerDots in
  def : Pat<(VGPR (Amdgcn<dot.Intrinsic>.I $a, $b, $c, timm:$clamp)),
            (Named<dot.Name>.I $a, $b, $c, "$clamp & 1")>, Requires<[Has<dot.Feature>]>;

let Predicates = [Has<FeatureDot8>] in
foreach count = [4, 8] in {
  defvar inst = Named<"V_DOT" # count # "_I32_IU" # !div(32, count)>.I;
  def : Pat<(VGPR (Amdgcn<"sudot" # count>.I timm:$signedA, $a, timm:$signedB, $b, $c, timm:$clamp)),
            (inst "8 | $signedA & 1", $a, "8 | $signedB & 1", $b, HighFromHigh, $c, "$clamp & 1")>;
  def : Pat<(VGPR (Amdgcn<"sdot" # count>.I $a, $b, $c, timm:$clamp)),
            (inst 9, $a, 9, $b, HighFromHigh, $c, "$clamp & 1")>;
}

def : Pat<(VGPR (int_amdgcn_fdot2 $a, $b, $c, timm:$clamp)), (V_DOT2_F32_F16 $a, $b, $c, "$clamp & 1")>,
      Requires<[Has<FeatureDot10>]>;
foreach form = [Fake16, True16] in
  def : Pat<(VGPR (int_amdgcn_fdot2_f16_f16 $a, $b, $c)),
            (Named<"V_DOT2_F16_F16" # form.Suffix>.I $a, $b, $c)>,
        Requires<!listconcat(form.Predicates, [Has<FeatureDot9>])>;

def HasFirstFP8Conversions : Predicate<"FeatureFP8Conversions && LacksHalfEncodings">;
def HasLaterFP8Conversions : Predicate<"FeatureFP8Conversions && HasFake16">;
foreach type = SmallFloats in {
  defvar name = !tolower(type[0]);
  foreach other = SmallFloats in
    def : Pat<(VGPR (Amdgcn<"dot4.f32." # name # "." # !tolower(other[0])>.I $a, $b, $c)),
              (Named<"V_DOT4_F32_" # type[0] # "_" # other[0]>.I $a, $b, $c)>,
          Requires<[Has<FeatureDot11>]>;

  defvar one = (VGPR (Amdgcn<"cvt.f32." # name>.I $x, timm:$byte));
  defvar oneInst = Named<"V_CVT_F32_" # type[0] # "_e64">.I;
  def : Pat<one, (oneInst (V_LSHRREV_B32_e64 "8 * $byte", $x))>, Requires<[HasFirstFP8Conversions]>;
  def : Pat<one, (Named<"V_CVT_F32_" # type[0] # "_OP_SEL_e64">.I $x, $byte)>,
        Requires<[HasLaterFP8Conversions]>;

  foreach form = [Form16<HasFirstFP8Conversions, "">, Form16<HasLaterFP8Conversions, "_fake16">] in
    let Predicates = form.Predicates in {
      defvar two = Amdgcn<"cvt.pk.f32." # name>.I;
      defvar twoInst = Named<"V_CVT_PK_F32_" # type[0] # form.Suffix>.I;
      def : Pat<(VGPR (two $x, 0)), (twoInst $x)>;
      def : Pat<(VGPR (two $x, -1)), (twoInst (V_LSHRREV_B32_e64 16, $x))>;
      def : Pat<(VGPR (Amdgcn<"cvt.pk." # name # ".f32">.I $a, $b, $old, timm:$high)),
                (Named<"V_CVT_PK_" # type[0] # "_F32" # form.Suffix>.I "$high & 8", $a, 0, $b, $old)>,
            GuardedBy<"$high == 0 || $high == -1">;
    }

  defvar dithers = (VGPR (Amdgcn<"cvt.sr." # name # ".f32">.I $a, $b, $old, timm:$byte));
  def : Pat<dithers, (Named<"V_CVT_SR_" # type[0] # "_F32_e64">.I "($byte & 2) << 2", $a, 0, $b,
                                                                  "($byte & 1) << 2", $old)>,
        Requires<[HasFirstFP8Conversions]>;
  def : Pat<dithers, (Named<"V_CVT_SR_" # type[0] # "_F32_gfx12_e64">.I $a, $b, $old, $byte)>,
        Requires<[HasLaterFP8Conversions]>;
}

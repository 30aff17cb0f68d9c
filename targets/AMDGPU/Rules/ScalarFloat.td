// Uniform floating-point arithmetic.

let Predicates = [HasScalarFloat] in {
  foreach type = [f16, f32] in {
    defvar value = ValueOn<[type], [SGPR]>;
    defvar size = "_F" # type.Size;
    foreach op = [NamedOp<any_fadd, "ADD">, NamedOp<any_fsub, "SUB">, NamedOp<any_fmul, "MUL">,
                  NamedOp<fminnum, "MIN">, NamedOp<fmaxnum, "MAX">,
                  NamedOp<fminnum_ieee, "MIN", [IsIEEE]>, NamedOp<fmaxnum_ieee, "MAX", [IsIEEE]>,
                  NamedOp<fminimum, "MINIMUM", [HasMinimum]>,
                  NamedOp<fmaximum, "MAXIMUM", [HasMinimum]>] in {
      defvar node = op.Op;
      let Predicates = !listconcat([HasScalarFloat], op.Predicates) in
      def : Pat<(value (node value:$a, value:$b)), (Named<"S_" # op.Name # size>.I $a, $b)>;
    }
    foreach op = Roundings in {
      defvar node = op.Op;
      def : Pat<(value (node value:$a)), (Named<"S_" # op.Name # size>.I $a)>;
    }
    def : Pat<(value (any_fma value:$a, value:$b, value:$c)), (Named<"S_FMAC" # size>.I $a, $b, $c)>;
    def : Pat<(value (fcanonicalize value:$a)), (Named<"S_MAX" # size>.I $a, $a)>,
          GuardedBy<"IsIEEE">;
    foreach test = FloatConditions in
      def : Pat<(S32 (setcc value:$a, value:$b, test.Condition)),
                (Named<"S_CMP_" # test.Name # size>.I $a, $b)>;
  }
  def : Pat<(S32 (G_FPEXT S16:$a)), (S_CVT_F32_F16 $a)>;
  def : Pat<(S32 (G_FPEXT (S16 (G_TRUNC (srl S32:$a, 16))))), (S_CVT_HI_F32_F16 $a)>;
  def : Pat<(SGPR (int_amdgcn_cvt_pkrtz SGPR:$a, SGPR:$b)), (S_CVT_PK_RTZ_F16_F32 $a, $b)>;
  def : Pat<(S16 (G_FPTRUNC S32:$a)), (S_CVT_F16_F32 $a)>;
  def : Pat<(S32 (G_FPTOSI S32:$a)), (S_CVT_I32_F32 $a)>;
  def : Pat<(S32 (G_FPTOUI S32:$a)), (S_CVT_U32_F32 $a)>;
  def : Pat<(S32 (G_SITOFP S32:$a)), (S_CVT_F32_I32 $a)>;
  def : Pat<(S32 (G_UITOFP S32:$a)), (S_CVT_F32_U32 $a)>;
}

multiclass ScalarApproximation<SDPatternOperator op, string name, list<ValueType> types = [f16, f32]> {
  foreach type = types in
    def : Pat<(ValueOn<[type], [SGPR]> (op SGPR:$a)), (Named<"V_S_" # name # "_F" # type.Size # "_e64">.I $a)>,
          Requires<[HasScalarApproximations]>;
}
defm : ScalarApproximation<int_amdgcn_rcp, "RCP">;
defm : ScalarApproximation<int_amdgcn_rsq, "RSQ">;
defm : ScalarApproximation<int_amdgcn_sqrt, "SQRT">;
defm : ScalarApproximation<int_amdgcn_exp2, "EXP">;
defm : ScalarApproximation<int_amdgcn_log, "LOG">;
defm : ScalarApproximation<fsqrt, "SQRT", [f16]>;
defm : ScalarApproximation<fexp2, "EXP", [f16]>;
defm : ScalarApproximation<flog2, "LOG", [f16]>;

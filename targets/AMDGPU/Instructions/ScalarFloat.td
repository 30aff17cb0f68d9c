// Floating-point instructions of the scalar ALU. They have no modifiers, and a half is the low one.

class FloatSALU<int size, list<DAGOperand> sources, code text>
    : SALU<SReg_32, sources, "{ let a = trunc(a, " # size # "); let b = trunc(b, " # size # "); " #
                             "anyext(" # text # ") }"> {
  let Uses = [MODE];
  let mayRaiseFPException = true;
}

foreach size = [16, 32] in {
  foreach op = [["ADD", "add_floats(a, b)"], ["MUL", "multiply(a, b)"], ["MIN", "mode_min(a, b)"],
                ["MAX", "mode_max(a, b)"],
                ["SUB", "float_output(fsub(float_input(a), float_input(b)))"]] in
    def S_#op[0]#_F#size : FloatSALU<size, ScalarTwo, op[1]>;
  let Uses = []<Register> in
  foreach op = [["MIN", "fmin"], ["MAX", "fmax"]] in
    def S_#op[0]#IMUM_F#size
        : FloatSALU<size, ScalarTwo,
                    "strict_extreme(a, b, " # op[1] # "(candidate(a), candidate(b)))">;
  foreach op = [["TRUNC", "toward_zero"], ["CEIL", "toward_positive"], ["FLOOR", "toward_negative"],
                ["RNDNE", "nearest_even"]] in
    def S_#op[0]#_F#size : FloatSALU<size, [SSrc32], "to_whole(a, " # op[1] # ")">;
  let Constraints = "$src2 = $dst" in
  def S_FMAC_F#size : FloatSALU<size, [SSrc32, SSrc32, SReg_32],
                                "fused(a, b, trunc($src2, " # size # "))">;
  let Uses = [MODE], mayRaiseFPException = true in
  foreach test = FloatTests in
    foreach negated = [0, 1] in
      def S_CMP_#test[negated]#_F#size
          : ScalarCompare<SSrc32, "{ let a = trunc(a, " # size # "); let b = trunc(b, " # size #
                                  "); " # !if(negated, "!", "") # "(" # test[2] # ") }">;
}

def S_CVT_F16_F32 : FloatSALU<32, [SSrc32], "convert(a, 16, nearest_even)">;
def S_CVT_F32_F16 : FloatSALU<16, [SSrc32], "convert(a, 32, nearest_even)">;
foreach type = Signs in {
  def S_CVT#type[0]#"32_F32" : FloatSALU<32, [SSrc32], "fpto" # type[1] # "i(a, 32, toward_zero)">;
  let mayRaiseFPException = false in
  def S_CVT_F32#type[0]#"32" : FloatSALU<32, [SSrc32], type[1] # "itofp(a, 32)">;
}
def S_CVT_HI_F32_F16 : FloatSALU<32, [SSrc32], "convert(high_half(a), 32, nearest_even)">;
def S_CVT_PK_RTZ_F16_F32 : FloatSALU<32, ScalarTwo, "pack_truncated(a, b)">;

// The vector unit works these out, but from and to a scalar register.
foreach op = [["RCP", "reciprocal(a)"], ["RSQ", [{ approximate("rsq", a) }]], ["SQRT", "square_root(a)"],
              ["EXP", [{ transcendental("exp2", "rough exp2", a) }]],
              ["LOG", [{ transcendental("log2", "rough log2", a) }]]] in
  foreach size = [16, 32] in
    def V_S_#op[0]#_F#size#_e64
        : Inst<(outs SReg_32_XEXEC:$dst), (ins Zero:$modifiers, SSrc32:$src, Clamp:$clamp, OutputScale:$scale)>,
          Means<"let a = trunc($src, " # size # "); anyext(" # op[1] # ")"> {
      let Uses = [MODE, EXEC];
      let mayRaiseFPException = true;
    }

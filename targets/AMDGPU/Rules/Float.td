// Floating-point arithmetic, with negation and absolute value folded into source modifiers.

// A folded source that is uniform goes to a vector register, to stay within the constant bus.
class ModifierCases<dag input, int modifiers, RegisterClassLike class_> {
  list<MatchCase> List = [
    MatchCase<input, (ops $x, modifiers), "bankOf($x) == VGPR">,
    MatchCase<input, (ops (COPY_TO_REGCLASS $x, class_), modifiers)>];
}
class SourceModifiers<RegisterClassLike class_> : OperandMatcher<2, !listconcat(
  ModifierCases<(through_copies (fneg (through_copies (fabs $x)))), !or(Neg, Abs), class_>.List,
  ModifierCases<(through_copies (fneg $x)), Neg, class_>.List,
  ModifierCases<(through_copies (fabs $x)), Abs, class_>.List,
  [MatchCase<(ops node:$x), (ops $x, 0)>]), 0>;
def Mods16 : SourceModifiers<VGPR_For16>;
def Mods32 : SourceModifiers<VGPR_32>;
def Mods64 : SourceModifiers<VReg_64>;
def PackedMods : OperandMatcher<2, [
  MatchCase<(fneg VGPR:$x), (ops $x, !or(HighFromHigh, Neg, NegHigh))>,
  MatchCase<(ops node:$x), (ops $x, HighFromHigh)>], 0>;
// Both elements may come from the first register.
def PairMods : OperandMatcher<2, [
  MatchCase<(through_copies (G_BUILD_VECTOR S32:$x, $x)), (ops (ScalarPair $x, (IMPLICIT_DEF)), 0)>,
  MatchCase<(G_BUILD_VECTOR V32:$x, $x), (ops (VectorPair $x, (IMPLICIT_DEF)), 0)>,
  MatchCase<(PackedMods $x, $mods), (ops $x, $mods)>], 0>;

// A floating-point type, with the matcher of its sources and the suffix of its instructions.
class FloatKind<ValueType type, OperandMatcher mods, string infix, string suffix,
                list<Predicate> predicates = [], string prefix = "V_"> {
  ValueType Type = type;
  OperandMatcher Mods = mods;
  string Prefix = prefix;
  string Infix = infix;
  string Suffix = suffix;
  list<Predicate> Predicates = predicates;
  dag A = (type (mods $a, $amods));
  dag B = (type (mods $b, $bmods));
  dag C = (type (mods $c, $cmods));
}
def F32 : FloatKind<f32, Mods32, "_F32", "_e64">;
def F64 : FloatKind<f64, Mods64, "_F64", "_e64">;
def PackedF16 : FloatKind<v2f16, PackedMods, "_F16", "", [HasPacked16], "V_PK_">;
def PackedF32 : FloatKind<v2f32, PairMods, "_F32", "", [HasPackedF32], "V_PK_">;
def LongF64 : FloatKind<f64, Mods64, "_F64", "_e64", [LacksShort64]>;
def ShortF64 : FloatKind<f64, Mods64, "_F64", "_pseudo_e64", [HasShort64]>;
def NumberF64 : FloatKind<f64, Mods64, "_NUM_F64", "_e64", [HasShort64]>;
defvar F16s = !foreach(form, Forms16, FloatKind<f16, Mods16, "_F16", form.Suffix, form.Predicates>);
defvar Floats = F16s # [F32, F64];
defvar OpSelF16s = !foreach(form, OpSelForms16,
                            FloatKind<f16, Mods16, "_F16", form.Suffix, form.Predicates>);
def FirstF16 : FloatKind<f16, Mods16, "_F16", "_e64", [Has16BitInsts, LacksOpSel]>;

// `variant` follows the type in the names of some 16-bit instructions.
class FloatInst<FloatKind kind, string name, string variant = ""> {
  Instruction I = !cast<Instruction>(kind.Prefix # name # kind.Infix #
                                     !if(!eq(kind.Type, f16), variant, "") # kind.Suffix);
}

multiclass FloatUnary<SDPatternOperator op, string name, list<FloatKind> kinds,
                      list<Predicate> predicates = []> {
  foreach kind = kinds in
    def : Pat<!dag(kind.Type, [(op kind.A)], ?), (FloatInst<kind, name>.I $amods, $a)>,
          Requires<kind.Predicates # predicates>;
}
multiclass FloatBinary<SDPatternOperator op, string name, list<FloatKind> kinds,
                       list<Predicate> predicates = []> {
  foreach kind = kinds in
    def : Pat<!dag(kind.Type, [(op kind.A, kind.B)], ?),
              (FloatInst<kind, name>.I $amods, $a, $bmods, $b)>,
          Requires<kind.Predicates # predicates>;
}
multiclass FloatTernary<SDPatternOperator op, string name, list<FloatKind> kinds,
                        list<Predicate> predicates = [], string variant = ""> {
  foreach kind = kinds in
    def : Pat<!dag(kind.Type, [(op kind.A, kind.B, kind.C)], ?),
              (FloatInst<kind, name, variant>.I $amods, $a, $bmods, $b, $cmods, $c)>,
          Requires<kind.Predicates # predicates>;
}

defvar UpTo32 = F16s # [F32];
defvar Addable = UpTo32 # [LongF64, ShortF64, PackedF16, PackedF32];
defvar Extremes = UpTo32 # [LongF64, NumberF64, PackedF16];

defm : FloatBinary<any_fadd, "ADD", Addable>;
defm : FloatBinary<any_fmul, "MUL", Addable>;
defm : FloatBinary<any_fsub, "SUB", UpTo32>;
defm : FloatTernary<any_fma, "FMA", OpSelF16s # [F32, F64, PackedF16, PackedF32], [], "_gfx9">;
defm : FloatTernary<any_fma, "FMA", [FirstF16]>;

// The unfused instructions always flush denormals, which G_FMAD does only if the mode says so.
def Flushes32 : Predicate<"!KeepsInputDenormals32 && !KeepsOutputDenormals32">;
def Flushes16 : Predicate<"!KeepsInputDenormals64 && !KeepsOutputDenormals64">;
defm : FloatTernary<fmad, "MAD", [F32], [HasMadMac, Flushes32]>;
defm : FloatTernary<int_amdgcn_fmad_ftz, "MAD", [F32], [HasMadMac]>;
defm : FloatTernary<fmad, "MAD", [OpSelF16s[0]], [HasFirst16, Flushes16], "_gfx9">;
defm : FloatTernary<fmad, "MAD", [FirstF16], [Flushes16]>;

// Without modifiers, the form that accumulates in place has a shorter encoding.
class Accumulate<SDPatternOperator op, Instruction inst, list<Predicate> predicates,
                 FloatKind kind = F32, OperandMatcher mods = kind.Mods>
    : Pat<!dag(kind.Type, [(op (mods $a, 0), (mods $b, 0), (mods $c, 0))], ?),
          (inst 0, $a, 0, $b, 0, $c)>,
      Requires<predicates> {
  let AddedComplexity = 1;
}
def : Accumulate<fmad, V_MAC_F32_e64, [HasMadMac, Flushes32]>;
def : Accumulate<int_amdgcn_fmad_ftz, V_MAC_F32_e64, [HasMadMac]>;
def : Accumulate<fma, V_FMAC_F32_e64, [HasDL]>;
def : Accumulate<fma, V_FMAC_F64_e64, [HasFmacF64], F64>;

// A mixed source is a float, or a half that the instruction extends.
defvar Extends = !cast<string>(HighFromHigh);
defvar FromHigh = !or(HighFromHigh, 4);
def MixedSource : OperandMatcher<2, [
  MatchCase<(fpextend (f16 (fneg (G_TRUNC (srl V32:$x, 16))))), (ops $x, !or(Neg, FromHigh))>,
  MatchCase<(fpextend (f16 (G_TRUNC (srl V32:$x, 16)))), (ops $x, FromHigh)>,
  MatchCase<(fpextend (f16 (G_TRUNC V32:$x))), (ops $x, HighFromHigh), "HasTrue16">,
  MatchCase<(fpextend (f16 (Mods16 $x, $mods))),
            (ops (HalfToWhole $x), !strconcat("$mods | ", Extends)), "HasTrue16">,
  MatchCase<(fpextend (f16 (Mods16 $x, $mods))), (ops $x, !strconcat("$mods | ", Extends)),
            "LacksTrue16">,
  MatchCase<(Mods32 $x, $mods), (ops $x, $mods)>], 1>;
class Mixed<SDNode op, Instruction inst, Predicate predicate>
    : Pat<(f32 (op (MixedSource $a, $amods), (MixedSource $b, $bmods), (MixedSource $c, $cmods))),
          (inst $amods, $a, $bmods, $b, $cmods, $c)>,
      Requires<[predicate]>,
      GuardedBy<!strconcat("($amods | $bmods | $cmods) & ", Extends)>;
def : Mixed<fma, V_FMA_MIX_F32, HasFmaMix>;
def : Mixed<fmad, V_MAD_MIX_F32, Predicate<"HasMadMix && Flushes32">>;

// Only the IEEE mode gives a NaN for a signalling one. The other two opcodes leave that open.
defm : FloatBinary<fminnum, "MIN", Extremes>;
defm : FloatBinary<fminnum_ieee, "MIN", Extremes, [IsIEEE]>;
defm : FloatBinary<fmaxnum, "MAX", Extremes>;
defm : FloatBinary<fmaxnum_ieee, "MAX", Extremes, [IsIEEE]>;
defvar Strict = [F16s[1], F16s[2], F32, F64, PackedF16];
defm : FloatBinary<fminimum, "MINIMUM", Strict, [HasMinimum]>;
defm : FloatBinary<fmaximum, "MAXIMUM", Strict, [HasMinimum]>;
class MinMax<SDNode inner, SDNode outer, Instruction inst>
    : Pat<(outer (OneUse<inner> F32.A, F32.B), F32.C), (inst $amods, $a, $bmods, $b, $cmods, $c)>,
      Requires<[HasMinMaxPairs, IsIEEE]>, FitsBus;
def : MinMax<fminnum_ieee, fmaxnum_ieee, V_MINMAX_F32_e64>;
def : MinMax<fmaxnum_ieee, fminnum_ieee, V_MAXMIN_F32_e64>;

def fmin_legacy : PatFrag<(ops node:$a, node:$b), (G_AMDGPU_FMIN_LEGACY $a, $b)>;
def fmax_legacy : PatFrag<(ops node:$a, node:$b), (G_AMDGPU_FMAX_LEGACY $a, $b)>;
def fmed3 : PatFrags<(ops node:$a, node:$b, node:$c),
                     [(G_AMDGPU_FMED3 $a, $b, $c), (int_amdgcn_fmed3 $a, $b, $c)]>;
defm : FloatBinary<fmin_legacy, "MIN_LEGACY", [F32], [HasLegacyOps]>;
defm : FloatBinary<fmax_legacy, "MAX_LEGACY", [F32], [HasLegacyOps]>;
defm : FloatBinary<int_amdgcn_fmul_legacy, "MUL_LEGACY", [F32]>;
defm : FloatTernary<fmed3, "MED3", OpSelF16s # [F32]>;

// The maximum of a value and itself quiets it only in the IEEE mode, and flushes it only on later
// processors. A product always does both.
def MaxCanonicalizes : Predicate<"MinMaxFlushes && IsIEEE">;
def ProductCanonicalizes : Predicate<"!MaxCanonicalizes">;
foreach kind = Extremes in {
  defvar max = FloatInst<kind, "MAX">.I;
  defvar one = !cond(!eq(kind, F32) : 0x3f800000, !eq(kind.Type, f64) : 0x3ff0000000000000,
                     true : 0x3c00);
  defvar product = FloatInst<!if(!eq(kind, NumberF64), ShortF64, kind), "MUL">.I;
  def : Pat<(G_AMDGPU_CLAMP kind.A), (max $amods, $a, $amods, $a, 1)>, Requires<kind.Predicates>;
  def : Pat<(fcanonicalize kind.A), (max $amods, $a, $amods, $a)>,
        Requires<!listconcat(kind.Predicates, [MaxCanonicalizes])>;
  def : Pat<(fcanonicalize kind.A), (product 0, one, $amods, $a)>,
        Requires<!listconcat(kind.Predicates, [ProductCanonicalizes])>;
}
// An integer converts to neither a NaN nor a denormal.
foreach convert = [sint_to_fp, uint_to_fp] in
  def : Pat<(VGPR (fcanonicalize (f32 (convert:$x (i32 srcvalue))))), (COPY $x)>;

defvar Roundings = [NamedOp<ftrunc, "TRUNC">, NamedOp<fceil, "CEIL">, NamedOp<ffloor, "FLOOR">,
                    NamedOp<froundeven, "RNDNE">];
foreach op = Roundings in {
  defm : FloatUnary<op.Op, op.Name, UpTo32>;
  defm : FloatUnary<op.Op, op.Name, [F64], [HasRoundingF64]>;
}

// For halves the hardware is accurate enough to stand for the generic operation.
defm : FloatUnary<fsqrt, "SQRT", F16s>;
defm : FloatUnary<fexp2, "EXP", F16s>;
defm : FloatUnary<flog2, "LOG", F16s>;

def rcp_iflag : PatFrag<(ops node:$a), (G_AMDGPU_RCP_IFLAG $a)>;
defm : FloatUnary<rcp_iflag, "RCP_IFLAG", [F32]>;
defm : FloatUnary<int_amdgcn_rcp, "RCP", Floats>;
defm : FloatUnary<int_amdgcn_rsq, "RSQ", Floats>;
defm : FloatUnary<int_amdgcn_rsq_clamp, "RSQ_CLAMP", [F32, F64], [HasLegacyOps]>;
defm : FloatUnary<int_amdgcn_rcp_legacy, "RCP_LEGACY", [F32], [HasLegacyOps]>;
defm : FloatUnary<int_amdgcn_rsq_legacy, "RSQ_LEGACY", [F32], [HasLegacyOps]>;
defm : FloatUnary<int_amdgcn_log_clamp, "LOG_CLAMP", [F32], [HasLegacyOps]>;
defm : FloatUnary<int_amdgcn_sqrt, "SQRT", Floats>;
defm : FloatUnary<int_amdgcn_fract, "FRACT", Floats>;
defm : FloatUnary<int_amdgcn_frexp_mant, "FREXP_MANT", Floats>;
defm : FloatUnary<int_amdgcn_exp2, "EXP", UpTo32>;
defm : FloatUnary<int_amdgcn_log, "LOG", UpTo32>;
defm : FloatUnary<int_amdgcn_sin, "SIN", UpTo32>;
defm : FloatUnary<int_amdgcn_cos, "COS", UpTo32>;
defm : FloatTernary<int_amdgcn_div_fixup, "DIV_FIXUP", OpSelF16s # [F32, F64], [], "_gfx9">;
defm : FloatTernary<int_amdgcn_div_fixup, "DIV_FIXUP", [FirstF16]>;
def : Pat<(int_amdgcn_trig_preop F64.A, $b), (V_TRIG_PREOP_F64_e64 $amods, $a, 0, $b)>;

foreach kind = Floats in {
  defvar exponent = !if(!eq(kind.Type, f16), i16, i32);
  let Predicates = kind.Predicates in {
    def : Pat<(any_fldexp kind.A, exponent:$b), (FloatInst<kind, "LDEXP">.I $amods, $a, 0, $b)>;
    def : Pat<(exponent (int_amdgcn_frexp_exp kind.A)),
              (FloatInst<kind, "FREXP_EXP_I" # exponent.Size>.I $amods, $a)>;
  }
}

foreach kind = [F32, F64] in {
  defvar type = kind.Type;
  defvar scale = FloatInst<kind, "DIV_SCALE">.I;
  // The last operand says whether it is the numerator that is scaled. One register stands twice, so
  // neither may have to be copied for the constant bus.
  def : Pat<(set type:$scaled, Bool:$flag, (int_amdgcn_div_scale VGPR:$n, VGPR:$d, 0)),
            (scale 0, $d, 0, $d, 0, $n)>;
  def : Pat<(set type:$scaled, Bool:$flag, (int_amdgcn_div_scale VGPR:$n, VGPR:$d, -1)),
            (scale 0, $n, 0, $d, 0, $n)>;
  foreach wave = Waves in
    def : Pattern<(int_amdgcn_div_fmas kind.A, kind.B, kind.C, Bool:$flag),
                  [(set wave.VCC, $flag),
                   (FloatInst<kind, "DIV_FMAS">.I $amods, $a, $bmods, $b, $cmods, $c)]>,
          Requires<wave.Predicates>;
}

//===-- Signs that no user folds -------------------------------------------===//

// The logic flips or sets the sign bit of each element, or clears it by keeping all the others.
multiclass SignBit<dag input, string logic, bit clears = false> {
  defvar scalar = Named<"S_" # logic # "_B32">.I;
  defvar vector = Named<"V_" # logic # "_B32_e64">.I;
  defvar half = !if(clears, 0x7fff, 0x8000);
  defvar pair = !if(clears, 0x7fff7fff, 0x80008000);
  defvar single = !if(clears, 0x7fffffff, 0x80000000);
  def : Pat<(SGPR (f16 input)), (scalar $x, (S_MOV_B32 half))>;
  def : Pat<(SGPR (v2f16 input)), (scalar $x, (S_MOV_B32 pair))>;
  def : Pat<(SGPR (f32 input)), (scalar $x, (S_MOV_B32 single))>;
  def : Pat<(SGPR (f64 input)), (ScalarPair (Low $x), (scalar (High $x), (S_MOV_B32 single)))>;
  def : Pat<(VGPR (f16 input)), (vector (S_MOV_B32 half), $x)>, Requires<[LacksTrue16]>;
  def : Pat<(VGPR (f16 input)), (Named<"V_" # logic # "_B16_t16_e64">.I half, $x)>,
        Requires<[HasTrue16]>;
  def : Pat<(VGPR (v2f16 input)), (vector (S_MOV_B32 pair), $x)>;
  def : Pat<(VGPR (f32 input)), (vector (S_MOV_B32 single), $x)>;
  def : Pat<(VGPR (f64 input)), (VectorPair (Low $x), (vector (S_MOV_B32 single), (High $x)))>;
}
defm : SignBit<(fneg $x), "XOR">;
defm : SignBit<(fabs $x), "AND", true>;
defm : SignBit<(fneg (fabs $x)), "OR">;

def : Pat<(VGPR (v2f32 (fcanonicalize $x))),
          (VectorPair (V_MUL_F32_e64 0, 0x3f800000, 0, (Low $x)),
                      (V_MUL_F32_e64 0, 0x3f800000, 0, (High $x)))>, Requires<[HasPackedF32]>;

// Floating-point arithmetic, comparisons and conversions.

class Op<string name, Precision p> : Named<name # "_" # p.Suffix # p.Tail>;
class FromInteger<Precision p, string integer> : Named<"FCVT_" # p.Suffix # "_" # integer # p.Tail>;

multiclass FloatArithmetic<Precision p, ValueOn F> {
  foreach op = [fadd, fsub, fmul, fdiv] in {
    defvar inst = Op<!toupper(!cast<string>(op)), p>.I;
    def : Pat<(F (op $a, $b)), (inst $a, $b)>;
  }
  def : Pat<(F (fsqrt $a)), (Op<"FSQRT", p>.I $a)>;

  def : Pat<(F (fma $a, $b, $c)), (Op<"FMADD", p>.I $a, $b, $c)>;
  def : Pat<(F (fma $a, $b, (fneg $c))), (Op<"FMSUB", p>.I $a, $b, $c)>;
  def : Pat<(F (fma (fneg $a), $b, $c)), (Op<"FNMSUB", p>.I $a, $b, $c)>;
  def : Pat<(F (fma (fneg $a), $b, (fneg $c))), (Op<"FNMADD", p>.I $a, $b, $c)>;

  foreach op = [G_FMINNUM, G_FMINIMUMNUM] in
    def : Pat<(F (op $a, $b)), (Op<"FMIN", p>.I $a, $b)>;
  foreach op = [G_FMAXNUM, G_FMAXIMUMNUM] in
    def : Pat<(F (op $a, $b)), (Op<"FMAX", p>.I $a, $b)>;
  def : Pat<(F (fcanonicalize $a)), (Op<"FMIN", p>.I $a, $a)>;

  def : Pat<(F (fneg $a)), (Op<"FSGNJN", p>.I $a, $a)>;
  def : Pat<(F (fabs $a)), (Op<"FSGNJX", p>.I $a, $a)>;
  def : Pat<(F (fcopysign $a, F:$b)), (Op<"FSGNJ", p>.I $a, $b)>;
  def : Pat<(F (fcopysign $a, (F (fneg $b)))), (Op<"FSGNJN", p>.I $a, $b)>;
  def : Pat<(X (G_FCLASS F:$a)), (Op<"FCLASS", p>.I $a)>;
}

// Each comparison that is true of a NaN is the opposite of one that is not.
multiclass FloatCompare<ValueOn F, CondCode ordered, CondCode opposite, dag test> {
  def : Pat<(X (setcc F:$a, $b, ordered)), test>;
  def : Pat<(X (setcc F:$a, $b, opposite)), (Not test)>;
}
multiclass FloatCompares<ValueOn F, Instruction eq, Instruction lt, Instruction le> {
  defm : FloatCompare<F, SETOEQ, SETUNE, (eq $a, $b)>;
  defm : FloatCompare<F, SETOLT, SETUGE, (lt $a, $b)>;
  defm : FloatCompare<F, SETOLE, SETUGT, (le $a, $b)>;
  defm : FloatCompare<F, SETOGT, SETULE, (lt $b, $a)>;
  defm : FloatCompare<F, SETOGE, SETULT, (le $b, $a)>;
  defm : FloatCompare<F, SETONE, SETUEQ, (OR (lt $a, $b), (lt $b, $a))>;
  let AddedComplexity = 1 in {
    def : Pat<(X (setcc F:$a, $a, SETO)), (eq $a, $a)>;
    def : Pat<(X (setcc F:$a, $a, SETUO)), (Not (eq $a, $a))>;
  }
  defm : FloatCompare<F, SETO, SETUO, (AND (eq $a, $a), (eq $b, $b))>;
}

// Conversions to and from the integers that fill a register, which `integer` names.
multiclass WholeConversions<Precision p, ValueOn F, ValueType type, string integer> {
  defvar toSigned = Op<"FCVT_" # integer, p>.I;
  def : Pat<(type (fp_to_sint F:$a)), (toSigned $a, TowardZero)>;
  def : Pat<(type (fp_to_uint F:$a)), (Op<"FCVT_" # integer # "U", p>.I $a, TowardZero)>;
  // A conversion saturates by itself, but gives the largest integer for a NaN.
  defvar unlessNaN = (SUB X0, (Op<"FEQ", p>.I $a, $a));
  def : Pat<(type (G_FPTOSI_SAT F:$a)), (AND (toSigned $a, TowardZero), unlessNaN)>;
  def : Pat<(type (G_FPTOUI_SAT F:$a)),
            (AND (Op<"FCVT_" # integer # "U", p>.I $a, TowardZero), unlessNaN)>;
  def : Pat<(type (G_INTRINSIC_LRINT F:$a)), (toSigned $a)>;
  def : Pat<(type (G_LROUND F:$a)), (toSigned $a, ToNearestAway)>;
  def : Pat<(F (sint_to_fp type:$a)), (FromInteger<p, integer>.I $a)>;
  def : Pat<(F (uint_to_fp type:$a)), (FromInteger<p, integer # "U">.I $a)>;
}

multiclass WordConversions<Precision p, ValueOn F> {
  def : Pat<(i64 (G_FCVT_W_RV64 F:$a, timm:$mode)), (Op<"FCVT_W", p>.I $a, $mode)>;
  def : Pat<(i64 (G_FCVT_WU_RV64 F:$a, timm:$mode)), (Op<"FCVT_WU", p>.I $a, $mode)>;
  def : Pat<(F (sint_to_fp (i64 (SignedWord $a)))), (FromInteger<p, "W">.I $a)>;
  def : Pat<(F (uint_to_fp (i64 (UnsignedWord $a)))), (FromInteger<p, "WU">.I $a)>;
}

// What Zfa adds. Of the roundings, only `rint` may report that it is inexact.
multiclass AdditionalFloat<Precision p, ValueOn F> {
  defvar round = Op<"FROUND", p>.I;
  def : Pat<(F (G_INTRINSIC_ROUNDEVEN $a)), (round $a, ToNearestEven)>;
  def : Pat<(F (G_INTRINSIC_TRUNC $a)), (round $a, TowardZero)>;
  def : Pat<(F (G_FFLOOR $a)), (round $a, Downward)>;
  def : Pat<(F (G_FCEIL $a)), (round $a, Upward)>;
  def : Pat<(F (G_INTRINSIC_ROUND $a)), (round $a, ToNearestAway)>;
  def : Pat<(F (G_FNEARBYINT $a)), (round $a)>;
  def : Pat<(F (G_FRINT $a)), (Op<"FROUNDNX", p>.I $a)>;
  def : Pat<(F (G_FMINIMUM $a, $b)), (Op<"FMINM", p>.I $a, $b)>;
  def : Pat<(F (G_FMAXIMUM $a, $b)), (Op<"FMAXM", p>.I $a, $b)>;
}

// From $limit on every float is whole. The library's call is shorter, and raises no `inexact`.
def RoundsInline : Predicate<"!HasZfa && !IsStrictFP && !AsksForSize">;
class RoundPat<ValueOn F, Precision p, Instruction op, dag limit, int mode>
  : Pattern<(F (op $a)), [(set $whole, (Op<"PseudoFROUND", p>.I $a, limit, mode)),
                          // That leaves a NaN as it is, and this makes it quiet.
                          (Op<"FMIN", p>.I $whole, $whole)]>;
multiclass RoundThroughInteger<ValueOn F, Precision p, dag limit> {
  def : RoundPat<F, p, G_INTRINSIC_ROUNDEVEN, limit, ToNearestEven>;
  def : RoundPat<F, p, G_INTRINSIC_TRUNC, limit, TowardZero>;
  def : RoundPat<F, p, G_FFLOOR, limit, Downward>;
  def : RoundPat<F, p, G_FCEIL, limit, Upward>;
  def : RoundPat<F, p, G_INTRINSIC_ROUND, limit, ToNearestAway>;
  def : RoundPat<F, p, G_FRINT, limit, DynamicRounding>;
}
let Predicates = [HasF, RoundsInline] in
defm : RoundThroughInteger<F32, Single, (FMV_W_X (LUI 0x4b000))>;
let Predicates = [HasD, IsRV64, RoundsInline] in
defm : RoundThroughInteger<F64, Double, (FMV_D_X (SLLI (ADDI X0, 0x433), 52))>;

multiclass FloatOperations<Precision p, ValueOn F, bit isOnRV32 = true> {
  let Predicates = [p.Available] in {
    defm : FloatArithmetic<p, F>;
    defm : FloatCompares<F, Op<"FEQ", p>.I, Op<"FLT", p>.I, Op<"FLE", p>.I>;
  }
  if isOnRV32 then
    let Predicates = [p.Available, IsRV32] in
    defm : WholeConversions<p, F, i32, "W">;
  let Predicates = [p.Available, IsRV64] in {
    defm : WholeConversions<p, F, i64, "L">;
    defm : WordConversions<p, F>;
  }
}
foreach p = [Half, Single, Double] in {
  defvar F = !cast<ValueOn>("F" # p.Type.Size);
  let Predicates = [p.Available, HasZfa] in
  defm : AdditionalFloat<p, F>;
  defm : FloatOperations<p, F>;
}

let Predicates = [HasD] in {
  def : Pat<(F64 (fpextend F32:$a)), (FCVT_D_S $a)>;
  def : Pat<(F32 (fpround F64:$a)), (FCVT_S_D $a)>;
}

// A conversion would lose the sign of a NaN, so a sign of the other precision moves as bits.
def AsInteger : OutPatFrag<(ops node:$x), (COPY_TO_REGCLASS $x, GPR)>;
let Predicates = [HasD, IsRV64] in {
  def : Pat<(F64 (fcopysign $a, F32:$b)), (FSGNJ_D $a, (FMV_D_X (SLLI (AsInteger $b), 32)))>;
  def : Pat<(F32 (fcopysign $a, F64:$b)), (FSGNJ_S $a, (FMV_W_X (SRLI (AsInteger $b), 32)))>;
}
let Predicates = [HasD, IsRV32] in {
  def : Pat<(F64 (fcopysign $a, F32:$b)), (FSGNJ_D $a, (BuildPairF64Pseudo X0, (AsInteger $b)))>;
  def : Pattern<(F32 (fcopysign $a, F64:$b)),
                [(set $low, $high, (SplitF64Pseudo $b)), (FSGNJ_S $a, (FMV_W_X $high))]>;

  def : Pat<(F64 (G_MERGE_VALUES i32:$low, i32:$high)), (BuildPairF64Pseudo $low, $high)>;
  def : Pat<(Int (G_TRUNC (through_copies F64:$a))), (SplitF64Pseudo $a)>;
  def : Pat<(set i32:$low, i32:$high, (G_UNMERGE_VALUES F64:$a)), (SplitF64Pseudo $a)>;
}

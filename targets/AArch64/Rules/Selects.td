// What reads a condition to give a value.

// An instruction can give the register that it does not select changed in one of these ways.
class Incremented<Width w> : OperandMatcher<1, [
  MatchCase<(ops 1), (ops w.Zero)>, MatchCase<(w.Value (OneUse<add> $x, 1)), (ops $x)>]>;
class Inverted<Width w> : OperandMatcher<1, [
  MatchCase<(ops -1), (ops w.Zero)>, MatchCase<(w.Value (OneUse<xor> $x, -1)), (ops $x)>]>;
class Negated<Width w> : OperandMatcher<1, [MatchCase<(w.Value (OneUse<sub> 0, $x)), (ops $x)>]>;

defvar Tested = (W (Condition $code));
multiclass SelectChanged<Width w, OperandMatcher changed, string name> {
  defvar inst = Op<name, w, "r">.I;
  def : Pat<(w.Value (select Tested, (OrZero<w> $t), (changed $f))), (inst $t, $f, $code)>;
  def : Pat<(w.Value (select Tested, (changed $t), (OrZero<w> $f))), (inst $f, $t, "$code ^ 1")>;
}

foreach w = Widths in {
  defvar V = w.Value;
  def : Pat<(w.UpTo (select Tested, (OrZero<w> $t), (OrZero<w> $f))),
            (Op<"CSEL", w, "r">.I $t, $f, $code)>;
  defm : SelectChanged<w, Incremented<w>, "CSINC">;
  defm : SelectChanged<w, Inverted<w>, "CSINV">;
  defm : SelectChanged<w, Negated<w>, "CSNEG">;

  def : Pattern<(V (abs $a)), [(set ?, (Op<"SUBS", w, "ri">.I $a, 0, 0)),
                               (Op<"CSNEG", w, "r">.I $a, $a, NotNegative)]>, Requires<[LacksCSSC]>;

  // A truth value as a number.
  defvar truth = (W (PlainCompare:$truth $code));
  defvar number = !if(!eq(w.Bits, 32), truth, (X (zext truth)));
  defvar isAtHand = "hasOneUse($truth) && isInRootBlock($truth)";
  defvar mask = (Op<"CSINV", w, "r">.I w.Zero, w.Zero, "$code ^ 1");
  let AddedComplexity = 15 in {
    def : Pat<(V (add $a, number)), (Op<"CSINC", w, "r">.I $a, $a, "$code ^ 1")>,
        GuardedBy<isAtHand>;
    def : Pat<(V (sub 0, number)), mask>, GuardedBy<isAtHand>;
  }
  defvar spread = (W (G_SEXT_INREG truth, 1));
  def : Pat<!if(!eq(w.Bits, 32), spread, (X (sext spread))), mask>, GuardedBy<isAtHand>;
}
def : Pat<(X (zext (W (PlainCompare:$truth $code)))), (CSINCXr XZR, XZR, "$code ^ 1")>,
      GuardedBy<"hasOneUse($truth)">;

def : Pat<(F16 (select Tested, $t, $f)), (FCSELHrrr $t, $f, $code)>, Requires<[HasFP16]>;
def : Pat<(F16 (select Tested, $t, $f)),
          (EXTRACT_SUBREG (FCSELSrrr (AsSingle $t), (AsSingle $f), $code), hsub)>,
      Requires<[HasNEON, LacksFP16]>;
let Predicates = [HasNEON] in {
  def : Pat<(F32 (select Tested, $t, $f)), (FCSELSrrr $t, $f, $code)>;
  def : Pat<(Half64 (G_SELECT Tested, $t, $f)), (FCSELDrrr $t, $f, $code)>;
}

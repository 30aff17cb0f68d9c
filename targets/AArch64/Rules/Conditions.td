// Comparisons. Each sets the flags just ahead of the instruction that reads them.

// The codes for LLVM's predicates, in their order and a digit each.
def integerCode : GuardFunction<["p"], "0xdbac932810 >> 4 * ($p - 32) & 15">;
def floatCode : GuardFunction<["p"], "0x01db58067094ac00 >> 4 * $p & 15">;
// Likewise, flags under which each code holds.
def flagsFor : GuardFunction<["code"], "0x40800201080204 >> 4 * $code & 15">;

// Two of the predicates take two codes. Strict floats want a test for order to complain of a NaN.
def hasFloatCode : GuardFunction<["p"], "$p > 0 && $p < 15 && $p != 6 && $p != 9">;
def complains : GuardFunction<["p"], "IsStrictFP && ($p & 6) % 6 != 0">;

// A way to compare: the input, the instruction, and the code that then says whether it holds.
class Compare<dag input, dag inst, string holds, code guard, int bonus> {
  dag Input = input;
  dag Inst = inst;
  string Code = holds;
  code Guard = guard;
  int Bonus = bonus;
}
class IntegerCompare<dag operands, dag inst, int bonus, code guard = "true", string p = "$p">
    : Compare<!setdagop(!con((ops $p), operands), G_ICMP), inst, "integerCode(" # p # ")",
              "$p >= 32 && $p <= 41 && " # guard, bonus>;
defvar Swapped = "swappedPredicate($p)";
defvar SaysNoCarry = "(isEquality($p) || isSignedPredicate($p))";

class IntegerCompares<Width w, ValueOn V = w.Value> {
  list<Compare> Plain = [
    IntegerCompare<(ops V:$a, (Added $k, $shift)), (Op<"SUBS", w, "ri">.I $a, $k, $shift), 50>,
    IntegerCompare<(ops V:$a, (Subtracted $k, $shift)), (Op<"ADDS", w, "ri">.I $a, $k, $shift), 50>,
    IntegerCompare<(ops V:$a, $b), (Op<"SUBS", w, "rr">.I $a, $b), 0>];
  list<Compare> All = [
    IntegerCompare<(ops (V (OneUse<and> $a, (Runs<w> $k))), 0), (Op<"ANDS", w, "ri">.I $a, $k), 100,
                   SaysNoCarry>,
    IntegerCompare<(ops (V (OneUse<and> $a, $b)), 0), (Op<"ANDS", w, "rr">.I $a, $b), 100,
                   SaysNoCarry>,
    Plain[0], Plain[1],
    IntegerCompare<(ops V:$a, (Extended<w> $b, $how)), (Op<"SUBS", w, "rx">.I $a, $b, $how), 0>,
    IntegerCompare<(ops V:$a, (Shifted<w> $b, $how)), (Op<"SUBS", w, "rs">.I $a, $b, $how), 0>,
    IntegerCompare<(ops V:$a, (sub 0, $b)), (Op<"ADDS", w, "rr">.I $a, $b), 0, "isEquality($p)">,
    IntegerCompare<(ops (V (Extended<w> $b, $how)), $a), (Op<"SUBS", w, "rx">.I $a, $b, $how), -1,
                   p = Swapped>,
    IntegerCompare<(ops (V (Shifted<w> $b, $how)), $a), (Op<"SUBS", w, "rs">.I $a, $b, $how), -1,
                   p = Swapped>,
    Plain[2]];
}
class FloatCompare<Precision p, dag other, dag inst, code guard = "true">
    : Compare<!setdagop(!con((ops $p, p.Value:$a), other), G_FCMP), inst, "floatCode($p)",
              !cast<string>(p.Available) # " && hasFloatCode($p) && !complains($p) && " # guard, 0>;
class FloatCompares<Precision p> {
  list<Compare> All = [
    FloatCompare<p, (ops fpimm:$zero), (FloatOp<"FCMP", p, "ri">.I $a), "$zero == 0">,
    FloatCompare<p, (ops $b), (FloatOp<"FCMP", p, "rr">.I $a, $b)>];
}
defvar FloatForms = !listflatten(!foreach(p, Precisions, FloatCompares<p>.All));
defvar CompareForms = !listflatten(!foreach(w, Widths, IntegerCompares<w>.All)) # FloatForms;
defvar PlainForms = !listflatten(!foreach(w, Widths, IntegerCompares<w>.Plain)) # FloatForms;

class SetsFlags<dag inst> {
  dag D = !if(!getdagop<Instruction>(inst).mayRaiseFPException, inst, (set ?, inst));
}

foreach form = CompareForms in
  let AddedComplexity = form.Bonus in
  def : Pattern<(W form.Input),
                [SetsFlags<form.Inst>.D, (CSINCWr WZR, WZR, !strconcat(form.Code, " ^ 1"))]>,
        GuardedBy<form.Guard>;

foreach p = Precisions in
let Predicates = [p.Available] in {
  defvar input = (W (G_FCMP $p, p.Value:$a, $b));
  foreach each = [["FCMP", "!IsStrictFP"], ["FCMPE", "IsStrictFP"]] in
    def : Pattern<input, [(FloatOp<each[0], p, "rr">.I $a, $b),
                          (set $less, (CSINCWr WZR, WZR, NotNegative)),
                          (CSINCWr $less, WZR, NotGreater)]>, GuardedBy<"$p == 6 && " # each[1]>;
  def : Pattern<input,
                [(FloatOp<"FCMP", p, "rr">.I $a, $b), (set $same, (CSINCWr WZR, WZR, NotEqual)),
                        (CSINCWr $same, WZR, NoOverflow)]>, GuardedBy<"$p == 9">;
  def : Pattern<input,
                [(FloatOp<"FCMPE", p, "rr">.I $a, $b), (CSINCWr WZR, WZR, "floatCode($p) ^ 1")]>,
        GuardedBy<"hasFloatCode($p) && complains($p)">;
}

//===-- As the operand of a branch or a select ----------------------------===//

// Each of these matchers sets the flags, and gives the code to test.
class FlagsCase<Compare form>
    : MatchCase<form.Input, (ops (emit form.Inst), form.Code), form.Guard>;
class FlagsOf<list<Compare> forms> : OperandMatcher<1, !foreach(form, forms, FlagsCase<form>)>;
def AnyCompare : FlagsOf<CompareForms>;
def PlainCompare : FlagsOf<PlainForms>;

// A further comparison is made only if those before have not decided. Otherwise it sets the flags
// to their answer.
def frozen : PatFrags<(ops node:$x), [(W $x), (W (G_FREEZE $x))]>;
class Further<dag input, string name, dag operands, string holds, code guard> {
  dag Input = input;
  Instruction Inst = Named<name>.I;
  dag Operands = operands;
  string Code = holds;
  code Guard = guard;
}
class FurtherInteger<Width w, dag other, string name, dag operand, code guard>
    : Further<!setdagop(!con((ops $p, w.Value:$a), other), G_ICMP), name, !con((ops $a), operand),
              "integerCode($p)", "$p >= 32 && $p <= 41 && " # guard>;
// Those with an immediate come first, since the first comparison of a chain has more room for one.
defvar FurtherForms = !listflatten(!foreach(w, Widths, [
  FurtherInteger<w, (ops imm:$k), "CCMP" # w.Letter # "i", (ops $k), "isUInt<5>($k)">,
  FurtherInteger<w, (ops imm:$k), "CCMN" # w.Letter # "i", (ops "-$k"), "$k < 0 && $k > -32">
]<Further>)) #
  !foreach(w, Widths,
           !cast<Further>(FurtherInteger<w, (ops $b), "CCMP" # w.Letter # "r", (ops $b), "true">)) #
  !foreach(p, [Single, Double],
           Further<(G_FCMP $p, p.Value:$a, $b), "FCCMP" # p.Letter # "rr", (ops $a, $b),
                   "floatCode($p)", "hasFloatCode($p) && !IsStrictFP">);

class ChainedCompare<Further next, bit isOr, string flip = !if(isOr, " ^ 1", ""),
                     string unflip = !if(isOr, "", " ^ 1")> {
  dag Inst = !setdagop(!con(next.Operands, (ops !strconcat("flagsFor(", next.Code, unflip, ")"),
                                                !strconcat("$first", flip))), next.Inst);
}
class ChainCase<OperandMatcher before, Further next, bit isOr>
    : MatchCase<(W (OneUse<!if(isOr, or, and)> (before $first), (frozen next.Input))),
                (ops (emit ChainedCompare<next, isOr>.Inst), next.Code), next.Guard>;
class Chains<OperandMatcher before> {
  list<MatchCase> Cases = !listflatten(!foreach(next, FurtherForms,
      [ChainCase<before, next, false>, ChainCase<before, next, true>]));
}
def OneCompare : OperandMatcher<1, [MatchCase<(frozen (PlainCompare $code)), (ops $code)>]>;
def OneOrTwo : OperandMatcher<1, Chains<PlainCompare>.Cases # OneCompare.Cases>;

foreach next = FurtherForms in
  foreach isOr = [false, true] in {
    defvar chain = ChainedCompare<next, isOr>;
    defvar join = !if(isOr, or, and);
    def : Pattern<(W (join (OneCompare:$one $first), (frozen:$other next.Input))),
                  [chain.Inst, (CSINCWr WZR, WZR, !strconcat(next.Code, " ^ 1"))]>,
          GuardedBy<next.Guard # " && hasOneUse($one) && hasOneUse($other)">;
  }

def Comparison : OperandMatcher<1, [
  // A branch on floats is inverted by a second comparison.
  MatchCase<(G_ICMP SETEQ, (W (FlagsOf<FloatForms> $code)), 0), (ops "$code ^ 1")>,
  MatchCase<(frozen (AnyCompare:$truth $code)), (ops $code), "isInRootBlock($truth)">,
  MatchCase<(W (xor (frozen (PlainCompare $code)), 1)), (ops "$code ^ 1")>] #
  Chains<OneOrTwo>.Cases, 10>;

def Condition : OperandMatcher<1, [
  MatchCase<(Comparison $code), (ops $code)>,
  MatchCase<(W (OneUse<and> $x, 1)), (ops (emit (ANDSWri $x, 0)), NotEqual)>,
  MatchCase<(ops W:$x), (ops (emit (SUBSWri $x, 0, 0)), NotEqual)>], 0>;

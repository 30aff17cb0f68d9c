// Comparisons, and what takes their results. A condition ends up as a LeastType that is zero or one.

def isSignedPredicate : GuardFunction<["p"], "$p >= CmpInst::ICMP_SGT">;
def isEquality : GuardFunction<["p"], "$p == CmpInst::ICMP_EQ || $p == CmpInst::ICMP_NE">;

class WidenCondition<Instruction compare>
  : Rewrite<(match (compare $d, $p, $a, $b), "sizeInBits($d) < leastBits()"),
            (apply (compare LeastType:$r, $p, $a, $b), (G_TRUNC $d, $r))>;

class WidenCompared<Instruction extension, code guard>
  : Rewrite<(match (G_ICMP $d, $p, $a, $b), "needsWidening($a)", guard),
            (apply (extension GIScalar<"wholeBits($a)">:$x, $a), (extension $y, $b),
                   (G_ICMP $d, $p, $x, $y))>;

class SplitCompared<code guard, dag output>
  : Rewrite<(match (G_ICMP $d, $p, $a, $b), "needsSplitting($a)", guard),
            !con((apply (G_UNMERGE_VALUES GIScalar<"sizeInBits($a) / 2">:$a0, $a1, $a),
                        (G_UNMERGE_VALUES GIScalar<"sizeInBits($a) / 2">:$b0, $b1, $b)), output)>;

def legalize_conditions : GICombineGroup<[
  GICombineRule<(defs root:$branch),
    (match (G_BRCOND $c, $target):$branch, "sizeInBits($c) == 1"),
    (apply (G_ZEXT LeastType:$w, $c), (G_BRCOND $w, $target))>,
  Rewrite<(match (G_SELECT $d, $c, $t, $f), "sizeInBits($c) == 1"),
          (apply (G_ZEXT LeastType:$w, $c), (G_SELECT $d, $w, $t, $f))>,
  WidenCondition<G_ICMP>,
  WidenCondition<G_FCMP>,
  WidenCompared<G_SEXT, "isSignedPredicate($p)">,
  WidenCompared<G_ZEXT, "!isSignedPredicate($p)">,
  SplitCompared<"isEquality($p)",
    (apply (G_XOR $low, $a0, $b0), (G_XOR $high, $a1, $b1), (G_OR $any, $low, $high),
           (G_ICMP $d, $p, $any, 0))>,
  // Predicates go UGT, UGE, ULT, ULE, and then the signed ones likewise.
  SplitCompared<"!isEquality($p)",
    (apply (G_ICMP $beyond, "$p & ~1", $a1, $b1), (G_ICMP $level, SETEQ, $a1, $b1),
           (G_ICMP $low, "isSignedPredicate($p) ? $p - 4 : $p", $a0, $b0),
           (G_AND $decided, $level, $low), (G_OR $d, $beyond, $decided))>,
  Rewrite<(match (G_ATOMIC_CMPXCHG_WITH_SUCCESS $d, $done, $p, $expected, $new)),
          (apply (G_ATOMIC_CMPXCHG $d, $p, $expected, $new),
                 (G_ICMP $done, SETEQ, $d, $expected))>]>;

// Two or more operations in one vector instruction.

// Small constants are part of the instruction, and other scalars come over the constant bus.
def needsBus : GuardFunction<["x"], [{
  bankOf($x) == SGPR && !(opcodeOf($x) == G_CONSTANT && isInlineInteger(int32_t(knownOnes($x))))
}]>;
class FitsBus : GuardedBy<"needsBus($a) + needsBus($b) + needsBus($c) <= constantBusLimit()">;

class Fused<SDPatternOperator inner, SDPatternOperator outer, Instruction inst>
    : Pat<(V32 (outer (OneUse<inner> i32:$a, i32:$b), i32:$c)), (inst $a, $b, $c)>, FitsBus;

// These cost no more than the add alone, so the product may have other uses.
def : Pat<(V32 (add (int_amdgcn_mul_u24 $a, $b), $c)), (V_MAD_U32_U24_e64 $a, $b, $c)>, FitsBus;
def : Pat<(V32 (add (int_amdgcn_mul_i24 $a, $b), $c)), (V_MAD_I32_I24_e64 $a, $b, $c)>, FitsBus;

def : Fused<smin, smin, V_MIN3_I32_e64>;
def : Fused<smax, smax, V_MAX3_I32_e64>;
def : Fused<umin, umin, V_MIN3_U32_e64>;
def : Fused<umax, umax, V_MAX3_U32_e64>;
// Where two operands have only their names to tell them apart, one order is enough.
foreach name = ["smin", "smax", "umin", "umax"] in {
  def "" # name # "_as_written" : SDNode<"ISD::" # !toupper(name), SDTIntBinOp>;
  def : GINodeEquiv<Named<"G_" # !toupper(name)>.I, !cast<SDNode>(name # "_as_written")>;
}
// One instruction is no more than the last alone, so the parts may have other uses.
multiclass Median<ValueOn value, SDNode min, SDNode max, Instruction inst, list<Predicate> predicates = []> {
  foreach order = [[min, max], [max, min]] in {
    defvar inner = order[0];
    defvar outer = order[1];
    defvar first = !cast<SDNode>(!cast<string>(inner) # "_as_written");
    def : Pat<(value (outer (first $a, $b), (inner (outer $a, $b), $c))), (inst $a, $b, $c)>, FitsBus,
          Requires<predicates>;
  }
}
defm : Median<V32, smin, smax, V_MED3_I32_e64>;
defm : Median<V32, umin, umax, V_MED3_U32_e64>;
def : Pat<(V32 (add (ctpop i32:$a), $b)), (V_BCNT_U32_B32_e64 $a, $b)>;

let Predicates = [HasThreeOperandOps] in {
  def : Fused<shl, add, V_LSHL_ADD_U32_e64>;
  def : Fused<add, add, V_ADD3_U32_e64>;
  def : Fused<ptradd, ptradd, V_ADD3_U32_e64>;
  def : Fused<add, shl, V_ADD_LSHL_U32_e64>;
  def : Fused<shl, or, V_LSHL_OR_B32_e64>;
  def : Fused<or, or, V_OR3_B32_e64>;
  def : Fused<and, or, V_AND_OR_B32_e64>;
  def : Fused<xor, add, V_XAD_U32_e64>;
}
def : Fused<xor, xor, V_XOR3_B32_e64>, Requires<[HasXor3]>;
def : Pat<(V32 (not (OneUse<xor> $a, $b))), (V_XNOR_B32_e64 $a, $b)>, Requires<[HasDL]>;

let Predicates = [HasMinMaxPairs] in {
  def : Fused<smin, smax, V_MINMAX_I32_e64>;
  def : Fused<smax, smin, V_MAXMIN_I32_e64>;
  def : Fused<umin, umax, V_MINMAX_U32_e64>;
  def : Fused<umax, umin, V_MAXMIN_U32_e64>;
}

// The low half of a wide multiply-add does not depend on the high half of the addend.
foreach mad = WideMads in
  def : Pat<(V32 (add (OneUse<mul> $a, $b), V32:$c)),
            (Low (Named<"V_MAD_U64_U32" # mad.Suffix>.I $a, $b, (VectorPair $c, (IMPLICIT_DEF))))>,
        Requires<mad.Predicates>, FitsBus;

// A bit-field insert takes $b where $a has ones, and $c elsewhere.
def : Pat<(V32 (or (and $b, $a), (and $c, (not $a)))), (V_BFI_B32_e64 $a, $b, $c)>, FitsBus;
def : Pat<(V32 (or (and $b, (through_copies S32:$a)), (and $c, (through_copies (not $a))))),
          (V_BFI_B32_e64 $a, $b, $c)>, FitsBus;
def : Pat<(V32 (or (and V32:$b, imm:$a), (and V32:$c, imm:$rest))),
          (V_BFI_B32_e64 (S_MOV_B32 $a), $b, $c)>, GuardedBy<"$a == ~$rest">;
def : Pat<(V32 (xor $c, (and $a, (xor $b, $c)))), (V_BFI_B32_e64 $a, $b, $c)>, FitsBus;
def : Pat<(V32 (and V32:$c, (not_once $a))), (V_BFI_B32_e64 $a, 0, $c)>;
def : Pat<(V32 (or V32:$b, (not_once $a))), (V_BFI_B32_e64 $a, $b, -1)>;
// The majority of three.
def : Pat<(V32 (or (and $a, $c), (and $b, (or $a, $c)))),
          (V_BFI_B32_e64 (V_XOR_B32_e64 $a, $b), $c, $b)>, FitsBus;

//===-- A base plus a scaled index -----------------------------------------===//

def sum : PatFrags<(ops node:$a, node:$b), [(add $a, $b), (ptradd $a, $b)]>;
// Scales up to 64 are inline constants, which leave the constant bus to the base.
def isSmallScale : GuardFunction<["k"], "$k >= 0 && $k <= 6">;

def : Pat<(V32 (ptradd $c, (OneUse<shl> i32:$a, i32:$b))), (V_LSHL_ADD_U32_e64 $a, $b, $c)>,
      Requires<[HasThreeOperandOps]>, FitsBus;
// Without that instruction, a 24-bit product is as fast as a shift.
def : Pat<(V32 (sum $base, (OneUse<shl> V32:$index, (i32 imm:$k)))),
          (V_MAD_U32_U24_e64 $index, "1 << $k", $base)>,
      Requires<[LacksThreeOperandOps]>, GuardedBy<"isSmallScale($k) && maskedValueIsZero($index, 0xff000000)">;

// LLVM's bank selection spells out the extensions of divergent values.
def with_zeros : PatFrags<(ops node:$x), [(zext i32:$x), (G_MERGE_VALUES i32:$x, 0)]>;
def with_sign : PatFrags<(ops node:$x),
                         [(sext i32:$x), (G_MERGE_VALUES i32:$x, (sra $x, (i32 31)))]>;

// One wide multiply-add does the work of an extension, a wide shift and two adds.
def WideBase : OperandMatcher<1, [
  MatchCase<(through_copies S64:$base), (ops $base)>,
  MatchCase<(ops node:$base), (ops $base)>], 0>;
class WideIndex<PatFrags extend, string name, WideMad mad>
    : Pat<(V64 (sum (i64 (WideBase $base)), (i64 (shl (through_copies (extend V32:$index)), (i32 imm:$k))))),
          (Named<name # mad.Suffix>.I $index, "1 << $k", $base)>,
      Requires<mad.Predicates>, GuardedBy<"isSmallScale($k)">;
foreach mad = WideMads in {
  def : WideIndex<with_zeros, "V_MAD_U64_U32", mad>;
  def : WideIndex<with_sign, "V_MAD_I64_I32", mad>;
}

let Predicates = [HasLshlAddU64] in {
  def : Pat<(V64 (sum i64:$a, i64:$b)), (V_LSHL_ADD_U64_e64 $a, 0, $b)> { let AddedComplexity = 8; }
  def : Pat<(V64 (sum i64:$b, (i64 (OneUse<shl> V64:$a, (i32 imm:$k))))),
            (V_LSHL_ADD_U64_e64 $a, $k, $b)>, GuardedBy<"$k >= 0 && $k <= 4">;
}

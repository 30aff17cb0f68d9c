// Cheaper forms of what LLVM's optimizer leaves in its canonical form. Include TesselLegalizer.td
// and Division.td first.

def isSmall : GuardFunction<["k"], "isInt<12>($k)">;
// To compute $x in another way moves no work into a loop, and repeats none.
def isAtHand : GuardFunction<["x"], "hasOneUse($x) && isInRootBlock($x)">;

class MultiplyBy<code guard, dag output>
  : Rewrite<(match (G_MUL $d, $x, imm:$k), "sizeInBits($d) > 1 && $k > 0", guard), output>;

def multiply_by_constants : GICombineGroup<[
  Rewrite<(match (G_MUL $d, $x, imm:$k), "sizeInBits($d) > 1 && $k < 0 && isMask_64(~$k << 1 | 1)"),
          (apply (G_SHL $moved, $x, (RootType "countr_zero($k)")), (G_SUB $d, 0, $moved))>,
  MultiplyBy<"$k == 1", (apply (GIReplaceReg $d, $x))>,
  MultiplyBy<"isPowerOf2_64($k)", (apply (G_SHL $d, $x, (RootType "countr_zero($k)")))>,
  MultiplyBy<"isPowerOf2_64($k - 1) && sizeInBits($d) <= wordBits()",
             (apply (G_SHL $moved, $x, (RootType "countr_zero($k - 1)")), (G_ADD $d, $moved, $x))>,
  MultiplyBy<"isMask_64($k) && sizeInBits($d) <= wordBits()",
             (apply (G_SHL $moved, $x, (RootType "countr_one($k)")), (G_SUB $d, $moved, $x))>]>;

// $index is $x plus the constant $k.
def PlusConstant : GICombinePatFrag<(outs root:$index), (ins $x, $k), [
  (pattern (G_ADD $index, $x, imm:$k)),
  (pattern (G_OR $index, $x, imm:$k, (MIFlags Disjoint)))]>;

// An access adds a constant for nothing, if that comes last.
def add_offsets_last : GICombineGroup<[
  Rewrite<(match (G_PTR_ADD $inner, $p, imm:$j), (G_PTR_ADD $d, $inner, imm:$k),
                 "isInRootBlock($inner) && isSmall($j) && isSmall($k) && isSmall($j + $k)"),
          (apply (G_PTR_ADD $d, $p, (GITypeOf<"$k"> "$j + $k")))>,
  Rewrite<(match (G_PTR_ADD $inner, $p, imm:$k), (G_PTR_ADD $d, $inner, $x),
                 "isAtHand($inner) && isSmall($k) && opcodeOf($x) != G_CONSTANT",
                 "opcodeOf($p) != G_FRAME_INDEX && opcodeOf($p) != G_GLOBAL_VALUE"),
          (apply (G_PTR_ADD $sum, $p, $x), (G_PTR_ADD $d, $sum, $k))>,
  Rewrite<(match (PlusConstant $index, $x, $k), (G_PTR_ADD $d, $p, $index),
                 "isAtHand($index) && isSmall($k)"),
          (apply (G_PTR_ADD $sum, $p, $x), (G_PTR_ADD $d, $sum, $k))>,
  Rewrite<(match (PlusConstant $index, $x, $k), (G_SHL $scaled, $index, imm:$n),
                 (G_PTR_ADD $d, $p, $scaled), "isAtHand($index) && isAtHand($scaled)",
                 "isWord($n)", "isUInt<4>($n)", "isSmall($k) && isSmall($k << $n)"),
          (apply (G_SHL $moved, $x, $n), (G_PTR_ADD $sum, $p, $moved),
                 (G_PTR_ADD $d, $sum, (GITypeOf<"$k"> "$k << $n")))>,
  Rewrite<(match (G_PTRTOINT $start, $p), (G_SUB $length, $end, $start),
                 (G_ADD $more, $length, imm:$k), (G_PTR_ADD $d, $p, $more)),
          (apply (G_INTTOPTR $last, $end), (G_PTR_ADD $d, $last, $k))>]>;

// A select takes a branch, and these need none.
class SelectBySign<int bound, CondCode order, dag select>
  : Rewrite<!con((match (G_ICMP $c, order, $a, bound)), select,
                 (match "sizeInBits($a) <= wordBits() && sizeInBits($a) > 1",
                        "sizeInBits($d) == sizeInBits($a) && addressSpace($d) < 0 && addressSpace($a) < 0")),
            (apply (G_ASHR $mask, $a, SignPlace), (G_FREEZE $frozen, $x),
                   (G_AND $d, $frozen, $mask))>;

class SelectConstants<code guard, dag output>
  : Rewrite<(match (G_SELECT $d, $c, imm:$t, imm:$f),
                   "isPlainInteger($d) && addressSpace($d) < 0 && sizeInBits($c) == 1", guard),
            output>;

defvar OnConditions = "sizeInBits($d) == 1 && sizeInBits($c) == 1";

def select_without_branches : GICombineGroup<[
  Rewrite<(match (G_SELECT $d, $c, $x, 0), OnConditions),
          (apply (G_FREEZE $frozen, $x), (G_AND $d, $c, $frozen))>,
  Rewrite<(match (G_SELECT $d, $c, -1, $x), OnConditions),
          (apply (G_FREEZE $frozen, $x), (G_OR $d, $c, $frozen))>,
  // Processors compare floats for order.
  Rewrite<(match (G_FCMP $c, $p, $a, $b), (G_SELECT $d, $c, $t, $f),
                 "hasOneUse($c) && $p >= CmpInst::FCMP_UNO && $p <= CmpInst::FCMP_UNE"),
          (apply (G_FCMP GITypeOf<"$c">:$ordered, "inversePredicate($p)", $a, $b),
                 (G_SELECT $d, $ordered, $f, $t))>,
  SelectBySign<0, SETLT, (match (G_SELECT $d, $c, $x, 0))>,
  SelectBySign<-1, SETGT, (match (G_SELECT $d, $c, 0, $x))>,
  Rewrite<(match (G_ICMP $c, SETGT, $a, -1), (G_SELECT $d, $c, imm:$t, imm:$f), "hasOneUse($c)"),
          (apply (G_ICMP GITypeOf<"$c">:$negative, SETLT, $a, 0),
                 (G_SELECT $d, $negative, $f, $t))>,
  SelectConstants<"$t == $f + 1 && isSmall($f)", (apply (G_ZEXT $one, $c), (G_ADD $d, $one, $f))>,
  SelectConstants<"$t == $f - 1 && isSmall($f)", (apply (G_ZEXT $one, $c), (G_SUB $d, $f, $one))>,
  SelectConstants<"$f == 0 && $t > 0 && isPowerOf2_64($t)",
                  (apply (G_ZEXT $one, $c), (G_SHL $d, $one, (RootType "countr_zero($t)")))>]>;

def simplify_bits : GICombineGroup<[
  Rewrite<(match (G_AND $field, $x, imm:$mask), (G_ICMP $d, $p, $field, imm:$k),
                 "isEquality($p) && hasOneUse($field) && isPlainInteger($x)",
                 "sizeInBits($d) == 1 || isWord($d)", "!isSmall($mask) || !isSmall($k)",
                 "isMask_64(~$mask)", "$k != 0 && !($k & ~$mask)"),
          (apply (G_LSHR $moved, $x, (WordType "countr_zero($mask)")),
                 (G_ICMP $d, $p, $moved, "unsignedIn($k, $x) >> countr_zero($mask)"))>,
  Rewrite<(match (G_ICMP $c, SETGT, $a, -1), (G_SEXT $d, $c),
                 "hasOneUse($c) && sizeInBits($c) == 1"),
          (apply (G_ICMP GITypeOf<"$c">:$negative, SETLT, $a, 0),
                 (G_ZEXT RootType:$one, $negative), (G_ADD $d, $one, -1))>,
  Rewrite<(match (G_SHL $bit, 1, $n), (G_AND $masked, $x, $bit), (G_ICMP $d, $p, $masked, 0),
                 "isEquality($p) && hasOneUse($bit) && hasOneUse($masked)"),
          (apply (G_LSHR $moved, $x, $n), (G_AND $lowest, $moved, 1), (G_ICMP $d, $p, $lowest, 0))>,
  Rewrite<(match (G_SHL $bit, 1, $n), (G_AND $masked, $bit, $x), (G_ICMP $d, $p, $masked, 0),
                 "isEquality($p) && hasOneUse($bit) && hasOneUse($masked)"),
          (apply (G_LSHR $moved, $x, $n), (G_AND $lowest, $moved, 1), (G_ICMP $d, $p, $lowest, 0))>,
  // A difference of pointers is divided by the element's size, and then used as an index.
  Rewrite<(match (G_ASHR $count, $x, imm:$j, (MIFlags IsExact)), (G_SHL $d, $count, imm:$k),
                 "isWord($d) && isWord($j) && isWord($k)", "isUInt<4>($j)", "isUInt<4>($k)",
                 "$k >= $j"),
          (apply (G_SHL $d, $x, (WordType "$k - $j")))>,
  // An index that counts backwards is subtracted.
  Rewrite<(match (G_SUB $back, 0, $x), (G_SHL $d, $back, imm:$k), "hasOneUse($back)"),
          (apply (G_SHL RootType:$scaled, $x, $k), (G_SUB $d, 0, $scaled))>,
  Rewrite<(match (G_SHL $inner, $x, imm:$j), (G_SHL $d, $inner, imm:$k),
                 "isWord($d) && isWord($j) && isWord($k)", "isUInt<4>($j)", "isUInt<4>($k)",
                 "$j + $k < sizeInBits($d)"),
          (apply (G_SHL $d, $x, (WordType "$j + $k")))>]>;

def simplify_integers : GICombineGroup<[multiply_by_constants, add_offsets_last,
                                        select_without_branches, simplify_bits]>;

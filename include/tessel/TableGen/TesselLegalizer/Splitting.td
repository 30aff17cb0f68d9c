// An operation on several words is done on their halves: $a0 is the low half of $a, and $a1 the
// high one. The halves may be split in turn.

class Split<dag input, dag output, code guard = "true">
  : Rewrite<!con(input, (match "needsSplitting($d)", guard)),
            !con((apply (G_UNMERGE_VALUES HalfType:$a0, $a1, $a)), output,
                 (apply (G_MERGE_VALUES $d, HalfType:$d0, $d1)))>;

class SplitBinary<Instruction op, dag output, code guard = "true">
  : Split<(match (op $d, $a, $b)), !con((apply (G_UNMERGE_VALUES HalfType:$b0, $b1, $b)), output),
          guard>;

class SplitLogic<Instruction op> : SplitBinary<op, (apply (op $d0, $a0, $b0), (op $d1, $a1, $b1))>;

def halfBits : GuardFunction<["x"], "sizeInBits($x) / 2">;

class SplitShiftBy<Instruction op, code guard, dag output>
  : Split<(match (op $d, $a, imm:$k), "isWord($k) && $k >= 0 && $k < sizeInBits($d)"), output,
          guard>;

// $near is the amount within a half, and $far says whether a whole half goes too. The bits that
// cross over move in two steps, since $near may be zero.
class SplitShift<Instruction op, dag output>
  : Split<(match (op $d, $a, $n), "isWord($n)"),
          !con((apply (G_AND $near, $n, "halfBits($d) - 1"),
                      (G_XOR $rest, $near, "halfBits($d) - 1"),
                      (G_AND $halves, $n, "halfBits($d)"),
                      (G_ICMP BitType:$far, SETNE, $halves, 0)), output)>;

class SplitRightShift<Instruction op, dag fill> : GICombineGroup<[
  SplitShiftBy<op, "$k >= halfBits($d)",
    !con((apply (op $d0, $a1, (WordType "$k - halfBits($d)")), (COPY $d1, HalfType:$fill)), fill)>,
  SplitShiftBy<op, "$k > 0 && $k < halfBits($d)",
    (apply (G_LSHR $kept, $a0, $k), (G_SHL $crossed, $a1, (WordType "halfBits($d) - $k")),
           (G_OR $d0, $kept, $crossed), (op $d1, $a1, $k))>,
  SplitShift<op,
    !con((apply (op $high, $a1, $near), (G_LSHR $kept, $a0, $near),
                (G_SHL $step, $a1, (WordType 1)),
                (G_SHL $crossed, $step, $rest), (G_OR $low, $kept, $crossed),
                (G_SELECT $d0, $far, $high, $low), (G_SELECT $d1, $far, $fill, $high)), fill)>]>;

class SplitCount<Instruction op, dag output>
  : Split<(match (op $d, $a), "sizeInBits($d) == sizeInBits($a)"),
          !con(output, (apply (G_CONSTANT $d1, 0)))>;

class SplitReversal<Instruction op> : Split<(match (op $d, $a)),
                                            (apply (op $d0, $a1), (op $d1, $a0))>;

def split_integers : GICombineGroup<[
  SplitLogic<G_AND>, SplitLogic<G_OR>, SplitLogic<G_XOR>,
  SplitBinary<G_ADD, (apply (G_ADD $d0, $a0, $b0), (G_ICMP BitType:$wraps, SETULT, $d0, $a0),
                            (G_ZEXT $carry, $wraps), (G_ADD $high, $a1, $b1),
                            (G_ADD $d1, $high, $carry))>,
  SplitBinary<G_SUB, (apply (G_SUB $d0, $a0, $b0), (G_ICMP BitType:$wraps, SETULT, $a0, $b0),
                            (G_ZEXT $borrow, $wraps), (G_SUB $high, $a1, $b1),
                            (G_SUB $d1, $high, $borrow))>,
  // Without a multiplier, one call does better than three.
  SplitBinary<G_MUL, (apply (G_MUL $d0, $a0, $b0), (G_UMULH $carry, $a0, $b0),
                            (G_MUL $left, $a1, $b0), (G_MUL $right, $a0, $b1),
                            (G_ADD $cross, $left, $right), (G_ADD $d1, $carry, $cross)),
              "hasMultiplier() || halfBits($d) > wordBits()">,

  SplitShiftBy<G_SHL, "$k >= halfBits($d)",
    (apply (G_CONSTANT $d0, 0), (G_SHL $d1, $a0, (WordType "$k - halfBits($d)")))>,
  SplitShiftBy<G_SHL, "$k > 0 && $k < halfBits($d)",
    (apply (G_SHL $d0, $a0, $k), (G_SHL $kept, $a1, $k),
           (G_LSHR $crossed, $a0, (WordType "halfBits($d) - $k")), (G_OR $d1, $kept, $crossed))>,
  SplitShift<G_SHL,
    (apply (G_SHL $low, $a0, $near), (G_SHL $kept, $a1, $near), (G_LSHR $step, $a0, (WordType 1)),
           (G_LSHR $crossed, $step, $rest), (G_OR $high, $kept, $crossed),
           (G_SELECT $d0, $far, 0, $low), (G_SELECT $d1, $far, $low, $high))>,
  SplitRightShift<G_LSHR, (apply (G_CONSTANT $fill, 0))>,
  SplitRightShift<G_ASHR, (apply (G_ASHR $fill, $a1, (WordType "halfBits($d) - 1")))>,

  SplitCount<G_CTPOP, (apply (G_CTPOP $low, $a0), (G_CTPOP $high, $a1), (G_ADD $d0, $low, $high))>,
  SplitCount<G_CTLZ,
             (apply (G_ICMP BitType:$empty, SETEQ, $a1, 0), (G_SELECT $part, $empty, $a0, $a1),
                            (G_SELECT $skipped, $empty, "halfBits($d)", 0), (G_CTLZ $count, $part),
                            (G_ADD $d0, $count, $skipped))>,
  SplitCount<G_CTTZ,
             (apply (G_ICMP BitType:$empty, SETEQ, $a0, 0), (G_SELECT $part, $empty, $a1, $a0),
                            (G_SELECT $skipped, $empty, "halfBits($d)", 0), (G_CTTZ $count, $part),
                            (G_ADD $d0, $count, $skipped))>,
  SplitReversal<G_BSWAP>, SplitReversal<G_BITREVERSE>]>;

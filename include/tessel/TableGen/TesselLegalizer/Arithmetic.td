// Arithmetic that few processors have, in terms of what most do. These rules suit any width.

defvar SignPlace = (WordType "sizeInBits($d) - 1");

class ExpandExtreme<Instruction op, CondCode keeps>
  : Rewrite<(match (op $d, $a, $b)),
            (apply (G_ICMP BitType:$first, keeps, $a, $b), (G_SELECT $d, $first, $a, $b))>;

class ExpandThreeWay<Instruction op, CondCode less>
  : Rewrite<(match (op $d, $a, $b), "sizeInBits($d) > 1"),
            (apply (G_ICMP BitType:$below, less, $a, $b), (G_ICMP BitType:$above, less, $b, $a),
                   (G_ZEXT $down, $below), (G_ZEXT $up, $above), (G_SUB $d, $up, $down))>;

class Checked<Instruction op, dag output, code guard = "true">
  : Rewrite<(match (op $d, $overflows, $a, $b), guard), output>;

// The exact result fits a word, and is compared with what is kept of it.
class CheckInWord<Instruction op, Instruction plain, Instruction extension, code guard>
  : Checked<op, (apply (extension WordType:$x, $a), (extension $y, $b), (plain $exact, $x, $y),
                       (G_TRUNC $d, $exact), (extension $kept, $d),
                       (G_ICMP $overflows, SETNE, $kept, $exact)), guard>;

// The result moves away from $a in the direction that the sign of $b says, unless it wraps.
class CheckSigned<Instruction op, Instruction plain, CondCode lowers>
  : Checked<op, (apply (plain $d, $a, $b), (G_ICMP $falls, SETLT, $d, $a),
                       (G_ICMP $should, lowers, $b, 0), (G_XOR $overflows, $falls, $should))>;

// If both steps overflow, the second undoes the first.
class ExpandCarry<Instruction op, Instruction step>
  : Rewrite<(match (op $d, $out, $a, $b, $in), "sizeInBits($in) == 1 && sizeInBits($d) > 1"),
            (apply (step $part, $first, $a, $b), (G_ZEXT $carry, $in),
                   (step $d, $second, $part, $carry), (G_XOR $out, $first, $second))>;

// A sum that wraps has the wrong sign.
class SaturateSigned<Instruction op, Instruction checked>
  : Rewrite<(match (op $d, $a, $b)),
            (apply (checked $wrapped, BitType:$overflows, $a, $b),
                   (G_ASHR $sign, $wrapped, SignPlace),
                   (G_SHL $least, 1, SignPlace), (G_XOR $limit, $sign, $least),
                   (G_SELECT $d, $overflows, $limit, $wrapped))>;

class SaturateShift<Instruction op, Instruction back, dag limit>
  : Rewrite<(match (op $d, $a, $n)),
            !con((apply (G_SHL $moved, $a, $n), (back $again, $moved, $n),
                        (G_ICMP BitType:$fits, SETEQ, $again, $a),
                        (G_SELECT $d, $fits, $moved, $limit)), limit)>;

class ExpandDivisionWithRemainder<Instruction op, Instruction divide>
  : Rewrite<(match (op $d, $left, $a, $b)),
            (apply (divide $d, $a, $b), (G_MUL $taken, $d, $b), (G_SUB $left, $a, $taken))>;

defvar HalfPlace = (WordType "halfBits($d)");

def expand_arithmetic : GICombineGroup<[
  Rewrite<(match (G_SMIN $d, $a, 0)), (apply (G_ASHR $sign, $a, SignPlace), (G_AND $d, $a, $sign))>,
  ExpandExtreme<G_SMIN, SETLT>, ExpandExtreme<G_SMAX, SETGT>,
  ExpandExtreme<G_UMIN, SETULT>, ExpandExtreme<G_UMAX, SETUGT>,
  Rewrite<(match (G_ABS $d, $a)),
          (apply (G_ASHR $sign, $a, SignPlace), (G_XOR $flipped, $a, $sign),
                 (G_SUB $d, $flipped, $sign))>,
  ExpandThreeWay<G_SCMP, SETLT>, ExpandThreeWay<G_UCMP, SETULT>,

  Rewrite<(match (G_UADDO $d, $overflows, $a, 1)),
          (apply (G_ADD $d, $a, 1), (G_ICMP $overflows, SETEQ, $d, 0))>,
  Checked<G_UADDO, (apply (G_ADD $d, $a, $b), (G_ICMP $overflows, SETULT, $d, $a))>,
  Checked<G_USUBO, (apply (G_SUB $d, $a, $b), (G_ICMP $overflows, SETULT, $a, $b))>,
  CheckInWord<G_SADDO, G_ADD, G_SEXT, "isNarrow($d)">,
  CheckInWord<G_SSUBO, G_SUB, G_SEXT, "isNarrow($d)">,
  CheckSigned<G_SADDO, G_ADD, SETLT>, CheckSigned<G_SSUBO, G_SUB, SETGT>,
  CheckInWord<G_UMULO, G_MUL, G_ZEXT, "isHalfWord($d)">,
  CheckInWord<G_SMULO, G_MUL, G_SEXT, "isHalfWord($d)">,
  Checked<G_UMULO, (apply (G_MUL $d, $a, $b), (G_UMULH $high, $a, $b),
                          (G_ICMP $overflows, SETNE, $high, 0))>,
  Checked<G_SMULO,
          (apply (G_MUL $d, $a, $b), (G_SMULH $high, $a, $b), (G_ASHR $sign, $d, SignPlace),
                          (G_ICMP $overflows, SETNE, $high, $sign))>,
  ExpandCarry<G_UADDE, G_UADDO>, ExpandCarry<G_USUBE, G_USUBO>,
  ExpandCarry<G_SADDE, G_SADDO>, ExpandCarry<G_SSUBE, G_SSUBO>,

  Rewrite<(match (G_UADDSAT $d, $a, $b)),
          (apply (G_UADDO $sum, BitType:$wraps, $a, $b), (G_SELECT $d, $wraps, -1, $sum))>,
  Rewrite<(match (G_USUBSAT $d, $a, $b)),
          (apply (G_USUBO $difference, BitType:$wraps, $a, $b),
                 (G_SELECT $d, $wraps, 0, $difference))>,
  SaturateSigned<G_SADDSAT, G_SADDO>, SaturateSigned<G_SSUBSAT, G_SSUBO>,
  SaturateShift<G_USHLSAT, G_LSHR, (apply (G_CONSTANT $limit, -1))>,
  SaturateShift<G_SSHLSAT, G_ASHR,
                (apply (G_ASHR $sign, $a, SignPlace), (G_LSHR $most, -1, (WordType 1)),
                       (G_XOR $limit, $sign, $most))>,

  ExpandDivisionWithRemainder<G_UDIVREM, G_UDIV>, ExpandDivisionWithRemainder<G_SDIVREM, G_SDIV>,
  // A negative factor counts as unsigned for 2^n more than it is.
  Rewrite<(match (G_SMULH $d, $a, $b)),
          (apply (G_UMULH $high, $a, $b), (G_ASHR $signA, $a, SignPlace),
                 (G_ASHR $signB, $b, SignPlace),
                 (G_AND $excessA, $signA, $b), (G_AND $excessB, $signB, $a),
                 (G_SUB $less, $high, $excessA), (G_SUB $d, $less, $excessB))>,
  // Long multiplication with two digits. No step can overflow.
  Rewrite<(match (G_UMULH $d, $a, $b), "!needsWidening($d)"),
          (apply (G_LSHR $digit, -1, HalfPlace),
                 (G_AND $a0, $a, $digit), (G_LSHR $a1, $a, HalfPlace),
                 (G_AND $b0, $b, $digit), (G_LSHR $b1, $b, HalfPlace),
                 (G_MUL $p00, $a0, $b0), (G_MUL $p10, $a1, $b0),
                 (G_MUL $p01, $a0, $b1), (G_MUL $p11, $a1, $b1),
                 (G_LSHR $carry0, $p00, HalfPlace), (G_ADD $first, $p10, $carry0),
                 (G_AND $middle, $first, $digit), (G_ADD $second, $p01, $middle),
                 (G_LSHR $carry1, $first, HalfPlace), (G_LSHR $carry2, $second, HalfPlace),
                 (G_ADD $carries, $carry1, $carry2), (G_ADD $d, $p11, $carries))>]>;

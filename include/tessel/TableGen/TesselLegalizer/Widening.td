// An operation on a narrow or odd integer is done on a wider one, and then cut back.

class Widen<dag input, dag output, code guard = "true">
  : Rewrite<!con(input, (match "needsWidening($d)", guard)),
            !con(output, (apply (G_TRUNC $d, WholeType:$r)))>;

class WidenBinary<Instruction op, Instruction extension, code guard = "true",
                  Instruction wide = op>
  : Widen<(match (op $d, $a, $b)),
          (apply (extension $x, $a), (extension $y, $b), (wide $r, $x, $y)), guard>;

multiclass WidenShift<Instruction op, Instruction extension> {
  def _both : Widen<(match (op $d, $a, $n), "isNarrow($n) && needsWidening($n)"),
                    (apply (extension $x, $a), (G_ZEXT GIScalar<"wholeBits($n)">:$m, $n),
                           (op $r, $x, $m))>;
  def _value : Widen<(match (op $d, $a, $n), "isWord($n) || sizeInBits($n) == leastBits()"),
                     (apply (extension $x, $a), (op $r, $x, $n))>;
  def _narrow_amount : Rewrite<(match (op $d, $a, $n), "isNarrow($n)"),
                               (apply (G_ZEXT WordType:$m, $n), (op $d, $a, $m))>;
  def _wide_amount : Rewrite<(match (op $d, $a, $n), "sizeInBits($n) > wordBits()"),
                             (apply (G_TRUNC WordType:$m, $n), (op $d, $a, $m))>;
  def "" : GICombineGroup<!foreach(each, ["_both", "_value", "_narrow_amount", "_wide_amount"],
                                   !cast<GICombine>(NAME # each))>;
}
defm widen_shl : WidenShift<G_SHL, G_ANYEXT>;
defm widen_lshr : WidenShift<G_LSHR, G_ZEXT>;
defm widen_ashr : WidenShift<G_ASHR, G_SEXT>;

// With one factor moved to the top, the high half of the wide product is that of the narrow one.
class WidenHighProduct<Instruction op, Instruction extension> : GICombineGroup<[
  Widen<(match (op $d, $a, $b), "2 * sizeInBits($d) <= wholeBits($d)"),
        (apply (extension $x, $a), (extension $y, $b), (G_MUL $whole, $x, $y),
               (G_LSHR $r, $whole, (WordType "sizeInBits($d)")))>,
  Widen<(match (op $d, $a, $b)),
        (apply (extension $x, $a), (G_ANYEXT $y, $b), (G_SHL $top, $y, (WordType "spareBits($d)")),
               (op $r, $x, $top))>]>;

class WidenUnary<Instruction op, dag output>
  : Widen<(match (op $d, $a), "sizeInBits($d) == sizeInBits($a)"), output>;

class WidenReversal<Instruction op>
  : WidenUnary<op, (apply (G_ANYEXT $x, $a), (op $all, $x),
                          (G_LSHR $r, $all, (WordType "spareBits($d)")))>;

def widen_integers : GICombineGroup<
  !foreach(op, [G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR], WidenBinary<op, G_ANYEXT>) # [
  WidenBinary<G_SDIV, G_SEXT>, WidenBinary<G_SREM, G_SEXT>,
  WidenBinary<G_UDIV, G_ZEXT>, WidenBinary<G_UREM, G_ZEXT>,
  widen_shl, widen_lshr, widen_ashr,
  WidenHighProduct<G_UMULH, G_ZEXT>, WidenHighProduct<G_SMULH, G_SEXT>,
  WidenUnary<G_ABS, (apply (G_SEXT $x, $a), (G_ABS $r, $x))>,
  WidenUnary<G_CTPOP, (apply (G_ZEXT WholeType:$x, $a), (G_CTPOP $r, $x))>,
  WidenUnary<G_CTLZ, (apply (G_ZEXT WholeType:$x, $a), (G_CTLZ $all, $x),
                            (G_ADD $r, $all, "-spareBits($d)"))>,
  WidenUnary<G_CTLZ_ZERO_UNDEF,
             (apply (G_ZEXT WholeType:$x, $a), (G_CTLZ_ZERO_UNDEF $all, $x),
                    (G_ADD $r, $all, "-spareBits($d)"))>,
  // A one just above the value stops the count.
  WidenUnary<G_CTTZ,
             (apply (G_ANYEXT WholeType:$x, $a), (G_SHL $stop, 1, (WordType "sizeInBits($d)")),
                            (G_OR $stopped, $x, $stop), (G_CTTZ_ZERO_UNDEF $r, $stopped))>,
  WidenUnary<G_CTTZ_ZERO_UNDEF, (apply (G_ANYEXT WholeType:$x, $a), (G_CTTZ_ZERO_UNDEF $r, $x))>,
  WidenReversal<G_BSWAP>, WidenReversal<G_BITREVERSE>]>;

// Division by a constant, as a multiplication by its reciprocal. Include TesselLegalizer.td first.
//
// With m = 2^s / k rounded up, x * m >> s is x / k as long as x times the error m * k - 2^s stays
// below 2^s. Each rule picks an s for which that holds for every x.

// Constants are held sign-extended. This is $k as the unsigned value of $d's type.
def unsignedIn : GuardFunction<["k", "d"], "uint64_t($k) & ~uint64_t(0) >> (64 - sizeInBits($d))">;
def ceilLog : GuardFunction<["k"], "bit_width(uint64_t($k - 1))">;
// 2^(n + $s) / $k rounded up, where $d has n bits, and its error.
def reciprocal : GuardFunction<["k", "s", "d"],
  "(fraction(uint64_t(1) << $s, $k) >> (64 - sizeInBits($d))) + 1">;
def reciprocalError : GuardFunction<["k", "s", "d"], "unsignedIn(reciprocal($k, $s, $d) * $k, $d)">;

def isPlainInteger : GuardFunction<["d"], "sizeInBits($d) > 1 && sizeInBits($d) <= 64">;
// The division is one instruction, and so shorter.
def isWorthMultiplying : GuardFunction<["d"],
  "sizeInBits($d) <= wordBits() && sizeInBits($d) >= 8 && hasMultiplier() && !optimizesForSize($d)">;

class ByPowerOfTwo<Instruction op, dag output, code guard = "true">
  : Rewrite<(match (op $d, $x, imm:$k), "isPlainInteger($d) && isPowerOf2_64(unsignedIn($k, $d))",
                   guard), output>;

class DivideUnsigned<code guard, dag output>
  : Rewrite<(match (G_UDIV $d, $x, imm:$k),
                   "isWorthMultiplying($d) && $k > 2 && !isPowerOf2_64($k)", guard), output>;
class DivideSigned<code guard, dag output>
  : Rewrite<(match (G_SDIV $d, $x, imm:$k),
                   "isWorthMultiplying($d) && $k > 2 && !isPowerOf2_64($k)", guard), output>;
class RemainderByQuotient<Instruction op, Instruction divide, code guard>
  : Rewrite<(match (op $d, $x, imm:$k), "$k > 1", guard),
            (apply (divide $quotient, $x, $k), (G_MUL $taken, $quotient, $k),
                   (G_SUB $d, $x, $taken))>;

def oddPart : GuardFunction<["k"], "$k >> countr_zero($k)">;
// Each step doubles the number of low bits in which $y is the inverse of $k.
def refineInverse : GuardFunction<["y", "k"], "$y * (2 - $y * $k)">;
def inverse : GuardFunction<["k"],
  "refineInverse(refineInverse(refineInverse(refineInverse(3 * $k ^ 2, $k), $k), $k), $k)">;

// A signed dividend has a bit less, so the smaller reciprocal is mostly good enough.
def hasSmallReciprocal : GuardFunction<["k", "d"],
  "reciprocalError($k, ceilLog($k) - 2, $d) <= uint64_t(1) << (ceilLog($k) - 1)">;
def signedShift : GuardFunction<["k", "d"], "ceilLog($k) - 1 - hasSmallReciprocal($k, $d)">;

def divide_by_constants : GICombineGroup<[
  ByPowerOfTwo<G_UDIV, (apply (G_LSHR $d, $x, (RootType "countr_zero($k)")))>,
  ByPowerOfTwo<G_UREM, (apply (G_AND $d, $x, "$k - 1"))>,
  Rewrite<(match (G_SDIV $d, $x, imm:$k, (MIFlags IsExact)),
                 "isPlainInteger($d) && $k > 0 && isPowerOf2_64($k)"),
          (apply (G_ASHR $d, $x, (RootType "countr_zero($k)")))>,
  Rewrite<(match (G_SDIV $d, $x, imm:$k, (MIFlags IsExact)), "isWorthMultiplying($d) && $k > 0"),
          (apply (G_ASHR $odd, $x, (RootType "countr_zero($k)")),
                 (G_MUL $d, $odd, "inverse(oddPart($k))"))>,
  ByPowerOfTwo<G_SDIV, (apply (G_LSHR $bias, $x, (RootType "sizeInBits($d) - 1")),
                              (G_ADD $biased, $x, $bias), (G_ASHR $d, $biased, (RootType 1))),
               "$k == 2">,
  // A shift rounds down, so a negative dividend first gets one less than the divisor.
  ByPowerOfTwo<G_SDIV, (apply (G_ASHR $sign, $x, (RootType "sizeInBits($d) - 1")),
                              (G_LSHR $bias, $sign, (RootType "sizeInBits($d) - countr_zero($k)")),
                              (G_ADD $biased, $x, $bias),
                              (G_ASHR $d, $biased, (RootType "countr_zero($k)"))), "$k > 1">,
  ByPowerOfTwo<G_SREM, (apply (G_ASHR $sign, $x, (RootType "sizeInBits($d) - 1")),
                              (G_LSHR $bias, $sign, (RootType "sizeInBits($d) - countr_zero($k)")),
                              (G_ADD $biased, $x, $bias), (G_AND $taken, $biased, "-$k"),
                              (G_SUB $d, $x, $taken)), "$k > 1">,
  Rewrite<(match (G_SDIV $d, $x, imm:$k),
                 "isWorthMultiplying($d) && $k < -1 && isIntN(sizeInBits($d), -$k) && -$k > 0"),
          (apply (G_SDIV $quotient, $x, "-$k"), (G_SUB $d, 0, $quotient))>,
  RemainderByQuotient<G_UREM, G_UDIV, "isWorthMultiplying($d)">,
  RemainderByQuotient<G_SREM, G_SDIV, "isWorthMultiplying($d)">,

  // A reciprocal of twice the width needs no shift.
  DivideUnsigned<"isHalfWord($d) && leastBits() == wordBits()",
    (apply (G_ZEXT WordType:$wide, $x),
           (G_UMULH $quotient, $wide, "(fraction(1, $k) >> (64 - wordBits())) + 1"),
           (G_TRUNC $d, $quotient))>,
  DivideUnsigned<"reciprocalError($k, ceilLog($k) - 1, $d) <= uint64_t(1) << (ceilLog($k) - 1)",
    (apply (G_UMULH $high, $x, "reciprocal($k, ceilLog($k) - 1, $d)"),
           (G_LSHR $d, $high, (RootType "ceilLog($k) - 1")))>,
  DivideUnsigned<"!($k & 1)",
    (apply (G_LSHR $odd, $x, (RootType "countr_zero($k)")),
           (G_UMULH $high, $odd, "reciprocal(oddPart($k), ceilLog(oddPart($k)) - 1, $d)"),
           (G_LSHR $d, $high, (RootType "ceilLog(oddPart($k)) - 1")))>,
  // The reciprocal has a bit more than fits. Halving keeps the sum with $x from wrapping.
  DivideUnsigned<"$k & 1",
    (apply (G_UMULH $high, $x,
                    "(fraction((uint64_t(1) << ceilLog($k)) - $k, $k) >> (64 - sizeInBits($d))) + 1"),
           (G_SUB $rest, $x, $high), (G_LSHR $half, $rest, (RootType 1)),
     (G_ADD $sum, $half, $high),
           (G_LSHR $d, $sum, (RootType "ceilLog($k) - 1")))>,

  // The product rounds down, so a negative quotient gets one more.
  DivideSigned<"isHalfWord($d)",
    (apply (G_SEXT WordType:$wide, $x),
           (G_MUL $product, $wide, "reciprocal($k, signedShift($k, $d), $d)"),
           (G_ASHR $floor, $product, (WordType "sizeInBits($d) + signedShift($k, $d)")),
           (G_LSHR $negative, $wide, (WordType "wordBits() - 1")), (G_ADD $sum, $floor, $negative),
           (G_TRUNC $d, $sum))>,
  DivideSigned<"hasSmallReciprocal($k, $d)",
    (apply (G_SMULH $high, $x, "reciprocal($k, ceilLog($k) - 2, $d)"),
           (G_ASHR $floor, $high, (RootType "ceilLog($k) - 2")),
           (G_LSHR $negative, $x, (RootType "sizeInBits($d) - 1")), (G_ADD $d, $floor, $negative))>,
  DivideSigned<"!hasSmallReciprocal($k, $d)",
    (apply (G_SMULH $less, $x, "reciprocal($k, ceilLog($k) - 1, $d)"), (G_ADD $high, $less, $x),
           (G_ASHR $floor, $high, (RootType "ceilLog($k) - 1")),
           (G_LSHR $negative, $x, (RootType "sizeInBits($d) - 1")),
           (G_ADD $d, $floor, $negative))>]>;

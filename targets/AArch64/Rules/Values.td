// The fragments and matchers that several topics share.

// An operation whose result has no other use, so that folding it saves an instruction.
class OneUse<SDPatternOperator op> : PatFrag<(ops node:$a, node:$b), (op $a, $b)> {
  let HasOneUse = true;
}
// A sum of integers, or of a pointer and an integer.
def plus : PatFrags<(ops node:$a, node:$b), [(add $a, $b), (ptradd $a, $b)]>;

def Amount : ValueOn<[i32, i64]>;
def Half64 : ValueOn<[f64, v8i8, v4i16, v2i32], [FPRB]>;
def Full128 : ValueOn<[f128, v16i8, v8i16, v4i32, v2i64], [FPRB]>;

def LowHalf : OutPatFrag<(ops node:$x), (EXTRACT_SUBREG $x, sub_32)>;
def AnyWord : OutPatFrag<(ops node:$x), (GPR64 (INSERT_SUBREG (IMPLICIT_DEF), $x, sub_32))>;
// Only for what an instruction of the same rule has written.
def Zeroed : OutPatFrag<(ops node:$x), (GPR64 (SUBREG_TO_REG 0, $x, sub_32))>;

// Constants are held sign-extended. This is one as a register of that many bits has it.
def asUnsigned
    : GuardFunction<["k", "bits"], "$bits == 32 ? uint64_t(uint32_t($k)) : uint64_t($k)">;

// Zero needs no instruction, for it has a register.
class OrZero<Width w> : OperandMatcher<1, [
  MatchCase<(ops 0), (ops w.Zero)>,
  MatchCase<(ops node:$x), (ops $x)>], 0>;

// Twelve bits, which may be shifted up by as many.
class Addend<string k> : OperandMatcher<2, [
  MatchCase<(ops imm:$k), (ops k, 0), "isUInt<12>(" # k # ") && ($k != 0 || " # !eq(k, "$k") # ")">,
  MatchCase<(ops imm:$k), (ops !strconcat(k, " >> 12"), 12),
            "isShiftedUInt<12, 12>(" # k # ") && $k != 0">], 30>;
def Added : Addend<"$k">;
def Subtracted : Addend<"-$k">;

// A register and how it is shifted. One from another block stays, since it may be outside a loop.
class ShiftedBy<Width w, Instruction op, string how>
    : MatchCase<(w.Value (op:$moved $x, (Amount imm:$k))), (ops $x, how),
                "$k > 0 && $k < " # w.Bits # " && isInRootBlock($moved)">;
class Shifted<Width w, bit rotates = false> : OperandMatcher<2,
  [ShiftedBy<w, G_SHL, "$k">, ShiftedBy<w, G_LSHR, "64 | $k">, ShiftedBy<w, G_ASHR, "128 | $k">] #
  !if(rotates,
      [ShiftedBy<w, G_ROTR, "192 | $k">, ShiftedBy<w, G_ROTL, "192 | " # w.Bits # " - $k">],
      []<MatchCase>), 6>;

// Half a register, and how some of its low bits are extended.
def ExtendedInHalf : OperandMatcher<2, [
  MatchCase<(W (and $x, 0xff)), (ops $x, 0)>,
  MatchCase<(W (and $x, 0xffff)), (ops $x, 8)>,
  MatchCase<(W (sext_inreg $x, i8)), (ops $x, 32)>,
  MatchCase<(W (sext_inreg $x, i16)), (ops $x, 40)>]>;
def ExtendedHalf : OperandMatcher<2, [
  MatchCase<(zext W:$x), (ops $x, 16)>,
  MatchCase<(sext W:$x), (ops $x, 48)>,
  MatchCase<(X (and $x, 0xffffffff)), (ops (LowHalf $x), 16)>,
  MatchCase<(X (sext_inreg $x, i32)), (ops (LowHalf $x), 48)>]>;
def ExtendedInFull : OperandMatcher<2, [
  MatchCase<(zext (W (ExtendedInHalf $x, $how))), (ops $x, $how), "$how < 32">,
  MatchCase<(sext (W (ExtendedInHalf $x, $how))), (ops $x, $how)>,
  MatchCase<(ExtendedHalf $x, $how), (ops $x, $how)>,
  MatchCase<(X (and $x, 0xff)), (ops (LowHalf $x), 0)>,
  MatchCase<(X (and $x, 0xffff)), (ops (LowHalf $x), 8)>,
  MatchCase<(X (sext_inreg $x, i8)), (ops (LowHalf $x), 32)>,
  MatchCase<(X (sext_inreg $x, i16)), (ops (LowHalf $x), 40)>]>;
// The same, shifted up by at most four places.
class Extended<Width w, OperandMatcher inner = !if(!eq(w.Bits, 32), ExtendedInHalf, ExtendedInFull)>
    : OperandMatcher<2, [
  MatchCase<(w.Value (G_SHL:$moved (inner $x, $how), (Amount imm:$k))),
            (ops $x, "$how | $k"), "$k >= 0 && $k <= 4 && isInRootBlock($moved)">,
  MatchCase<(inner $x, $how), (ops $x, $how)>], 7>;

// The encoding of a run of ones that is rotated within an element which repeats, or -1. The value
// is first rotated so that a run starts at its lowest bit.
def rotated : GuardFunction<["v", "n"], "uint64_t($v) >> ($n & 63) | uint64_t($v) << (-$n & 63)">;
def encodeRuns : GuardFunction<["v"], [{
  int64_t start = countr_zero(uint64_t($v & ($v + 1))) & 63;
  uint64_t level = rotated($v, start);
  int64_t ones = countr_one(level);
  int64_t size = ones + countl_zero(level);
  if ($v == 0 || $v == -1 || rotated($v, size) != uint64_t($v))
    return -1;
  return size >> 6 << 12 | (-start & (size - 1)) << 6 | (-2 * size | ones - 1) & 63;
}]>;
class Runs<Width w, string k = "$k",
           string encoding = "encodeRuns(int64_t(" #
                             !if(!eq(w.Bits, 32), "uint32_t(" # k # ") * 0x100000001", k) # "))">
    : OperandMatcher<1, [MatchCase<(ops imm:$k), (ops encoding), encoding # " >= 0">], 30>;

// Rotations, reversals and counts of bits, for processors that lack them.

def hasPowerOfTwoBits : GuardFunction<["x"], "sizeInBits($x) > 1 && isPowerOf2_64(sizeInBits($x))">;
def hasSameSize : GuardFunction<["x", "y"], "sizeInBits($x) == sizeInBits($y)">;

// `toward` moves the operand that gives the result its place, and `away` the other.
class ExpandRotation<Instruction op, Instruction toward, Instruction away>
  : Rewrite<(match (op $d, $a, $n), "hasPowerOfTwoBits($d) && hasSameSize($d, $n)"),
            (apply (G_AND $m, $n, "sizeInBits($d) - 1"), (G_SUB $negated, 0, $n),
                   (G_AND $rest, $negated, "sizeInBits($d) - 1"), (toward $kept, $a, $m),
                   (away $crossed, $a, $rest), (G_OR $d, $kept, $crossed))>;

class RotateByFunnel<Instruction op, Instruction funnel>
  : Rewrite<(match (op $d, $a, $n)), (apply (funnel $d, $a, $a, $n))>;

// The other operand moves in two steps, since the amount may be zero.
class ExpandFunnel<dag input, Instruction toward, Instruction away> : GICombineGroup<[
  Rewrite<!con(input, (match "sizeInBits($d) == 1")), (apply (GIReplaceReg $d, $main))>,
  Rewrite<!con(input, (match (G_CONSTANT $n, $k), "isWord($n) || hasSameSize($d, $n)",
                              "$k > 0 && $k < sizeInBits($d)")),
          (apply (toward $kept, $main, (WordType $k)),
                 (away $crossed, $other, (WordType "sizeInBits($d) - $k")),
                 (G_OR $d, $kept, $crossed))>,
  Rewrite<!con(input, (match "hasPowerOfTwoBits($d) && hasSameSize($d, $n)")),
          (apply (G_AND $m, $n, "sizeInBits($d) - 1"), (G_XOR $rest, $m, "sizeInBits($d) - 1"),
                 (toward $kept, $main, $m), (away $step, $other, (WordType 1)),
                 (away $crossed, $step, $rest), (G_OR $d, $kept, $crossed))>,
  Rewrite<!con(input, (match "sizeInBits($d) > 1 && hasSameSize($d, $n)")),
          (apply (G_UREM $m, $n, "sizeInBits($d)"), (G_SUB $rest, "sizeInBits($d) - 1", $m),
                 (toward $kept, $main, $m), (away $step, $other, (WordType 1)),
                 (away $crossed, $step, $rest), (G_OR $d, $kept, $crossed))>]>;

// The instruction on those names. With an amount, that is its last operand.
class Step<Instruction op, list<string> names, string last = ""> {
  dag Names = !dag(op, ?, names);
  dag D = !if(!empty(last), Names, !con(Names, (op (RootType last))));
}
// Makes $to from $from: the bits of the mask change places with those `distance` above them.
class Exchange<string to, string from, string distance, string mask> {
  dag D = (apply Step<G_AND, [to # "Low", from], mask>.D,
                 Step<G_SHL, [to # "Up", to # "Low"], distance>.D,
                 Step<G_LSHR, [to # "High", from], distance>.D,
                 Step<G_AND, [to # "Down", to # "High"], mask>.D,
                 Step<G_OR, [to, to # "Up", to # "Down"]>.D);
}
defvar EachOtherByte = "0x00ff00ff00ff00ff";

class SwapBytes<int size, dag output>
  : Rewrite<(match (G_BSWAP $d, $a), !strconcat("sizeInBits($d) == ", !cast<string>(size),
                                                " && sizeInBits($d) <= wordBits()")), output>;

class ReverseBits<code guard, string swapped, dag swap>
  : Rewrite<(match (G_BITREVERSE $d, $a), guard),
            !con(swap, Exchange<"nibbles", swapped, "4", "0x0f0f0f0f0f0f0f0f">.D,
                 Exchange<"pairs", "nibbles", "2", "0x3333333333333333">.D,
                 Exchange<"d", "pairs", "1", "0x5555555555555555">.D)>;

// These come ahead of widening, which would reverse a whole word.
def expand_reversals : GICombineGroup<[
  SwapBytes<16, (apply (G_ROTL $d, $a, (RootType 8)))>,
  SwapBytes<32, !con(Exchange<"bytes", "a", "8", EachOtherByte>.D,
                     (apply (G_ROTL $d, $bytes, (RootType 16))))>,
  SwapBytes<64, !con(Exchange<"bytes", "a", "8", EachOtherByte>.D,
                     Exchange<"pairs", "bytes", "16", "0x0000ffff0000ffff">.D,
                     (apply (G_ROTL $d, $pairs, (RootType 32))))>,
  ReverseBits<"sizeInBits($d) == 8", "a", (apply)>,
  ReverseBits<"hasPowerOfTwoBits($d) && sizeInBits($d) > 8 && sizeInBits($d) <= wordBits()",
              "bytes",
              (apply (G_BSWAP $bytes, $a))>]>;

class OnWord<Instruction op, dag output>
  : Rewrite<(match (op $d, $a), "isWord($d) && isWord($a)"), output>;

// Makes $to from $from, with each one copied `distance` places down.
class Smear<string to, string from, string distance> {
  dag D = (apply Step<G_LSHR, [to # "Moved", from], distance>.D,
                 Step<G_OR, [to, from, to # "Moved"]>.D);
}

// Adds to each field of $from the one that is `distance` places above it.
class Gather<string to, string from, string distance> {
  dag D = (apply Step<G_LSHR, [to # "Moved", from], distance>.D,
                 Step<G_ADD, [to, from, to # "Moved"]>.D);
}

// Each pair of bits gets its own count, then each nibble, then each of the $bytes.
class CountOnes<code guard, dag last>
  : Rewrite<(match (G_CTPOP $d, $a), "isWord($d) && isWord($a)", guard),
    !con((apply (G_LSHR $down, $a, (WordType 1)), (G_AND $odd, $down, 0x5555555555555555),
                (G_SUB $pairs, $a, $odd), (G_AND $lowPairs, $pairs, 0x3333333333333333),
                (G_LSHR $moved, $pairs, (WordType 2)),
          (G_AND $highPairs, $moved, 0x3333333333333333),
                (G_ADD $nibbles, $lowPairs, $highPairs), (G_AND $bytes, $sums, 0x0f0f0f0f0f0f0f0f)),
         Gather<"sums", "nibbles", "4">.D, last)>;
defvar CountOfFourBytes = !con(Gather<"two", "bytes", "8">.D, Gather<"four", "two", "16">.D);

def expand_bits : GICombineGroup<[
  ExpandRotation<G_ROTL, G_SHL, G_LSHR>, ExpandRotation<G_ROTR, G_LSHR, G_SHL>,
  RotateByFunnel<G_ROTL, G_FSHL>, RotateByFunnel<G_ROTR, G_FSHR>,
  ExpandFunnel<(match (G_FSHL $d, $main, $other, $n)), G_SHL, G_LSHR>,
  ExpandFunnel<(match (G_FSHR $d, $other, $main, $n)), G_LSHR, G_SHL>,

  // The product adds up the bytes in its top one.
  CountOnes<"hasMultiplier()", (apply (G_MUL $total, $bytes, 0x0101010101010101),
                                      (G_LSHR $d, $total, (WordType "wordBits() - 8")))>,
  CountOnes<"wordBits() == 32", !con(CountOfFourBytes, (apply (G_AND $d, $four, 63)))>,
  CountOnes<"wordBits() == 64", !con(CountOfFourBytes, Gather<"all", "four", "32">.D,
                                     (apply (G_AND $d, $all, 127)))>,
  OnWord<G_CTTZ, (apply (G_ADD $less, $a, -1), (G_XOR $inverse, $a, -1),
                        (G_AND $zeros, $inverse, $less), (G_CTPOP $d, $zeros))>,
  OnWord<G_CTLZ, !con(Smear<"s1", "a", "1">.D, Smear<"s2", "s1", "2">.D, Smear<"s4", "s2", "4">.D,
                      Smear<"s8", "s4", "8">.D, Smear<"s16", "s8", "16">.D,
                      Smear<"all", "s16", "wordBits() / 2">.D,
                      (apply (G_XOR $zeros, $all, -1), (G_CTPOP $d, $zeros)))>,
  Rewrite<(match (G_CTTZ_ZERO_UNDEF $d, $a)), (apply (G_CTTZ $d, $a))>,
  Rewrite<(match (G_CTLZ_ZERO_UNDEF $d, $a)), (apply (G_CTLZ $d, $a))>]>;

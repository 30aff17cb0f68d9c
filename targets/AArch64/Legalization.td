// Where AArch64 does better than the common rules at what it cannot select.

#define TESSEL_HALF_WORDS
include "TesselLegalizer.td"

def wordBits : GuardFunction<[], "64">;
def hasMultiplier : GuardFunction<[], "true">;

def isNative : GuardFunction<["x"], "sizeInBits($x) == 32 || sizeInBits($x) == 64">;
def isPair : GuardFunction<["x"], "sizeInBits($x) == 128">;

class Remainder<Instruction op, Instruction divide>
  : Rewrite<(match (op $d, $a, $b), "isNative($d)"),
            (apply (divide $quotient, $a, $b), (G_MUL $taken, $quotient, $b),
                   (G_SUB $d, $a, $taken))>;
class HighProduct<Instruction op, Instruction extension>
  : Rewrite<(match (op i32:$d, $a, $b)),
            (apply (extension WordType:$x, $a), (extension $y, $b), (G_MUL $whole, $x, $y),
                   (G_LSHR $high, $whole, (WordType 32)), (G_TRUNC $d, $high))>;

def use_half_words : GICombineGroup<[
  Remainder<G_UREM, G_UDIV>, Remainder<G_SREM, G_SDIV>,
  HighProduct<G_UMULH, G_ZEXT>, HighProduct<G_SMULH, G_SEXT>,
  Rewrite<(match (G_BSWAP i16:$d, $a)),
          (apply (G_ANYEXT i32:$x, $a), (G_BSWAP $all, $x), (G_LSHR $r, $all, (i32 16)),
                 (G_TRUNC $d, $r))>,
  WidenReversal<G_BITREVERSE>,
  Rewrite<(match (G_SMAX $d, $a, 0), "isNative($d)"),
          (apply (G_ASHR $sign, $a, SignPlace), (G_XOR $kept, $sign, -1), (G_AND $d, $a, $kept))>,
  // Without NEON.
  Rewrite<(match (G_CTPOP i32:$d, i32:$a)),
          (apply (G_ZEXT WordType:$x, $a), (G_CTPOP WordType:$r, $x), (G_TRUNC $d, $r))>]>;

// Each of these becomes two instructions that pass a carry.
class OrderOfPairs<code guard, dag output>
  : Rewrite<(match (G_ICMP i32:$d, $p, $a, $b), "isPair($a) && !isEquality($p)", guard),
            !con((apply (G_UNMERGE_VALUES i64:$a0, $a1, $a), (G_UNMERGE_VALUES i64:$b0, $b1, $b)),
                 output)>;
defvar Signs = "isSignedPredicate($p)";
// Predicates go UGT, UGE, ULT, ULE, and then the signed ones likewise.
def use_carries : GICombineGroup<[
  SplitBinary<G_ADD, (apply (G_WIDE_ADD $d0, $d1, $a0, $a1, $b0, $b1)), "isPair($d)">,
  SplitBinary<G_SUB, (apply (G_WIDE_SUB $d0, $d1, $a0, $a1, $b0, $b1)), "isPair($d)">,
  OrderOfPairs<"$p % 4 == 2", (apply (G_WIDE_LESS $d, Signs, $b0, $b1, $a0, $a1))>,
  OrderOfPairs<"$p % 4 == 3",
               (apply (G_WIDE_LESS i32:$less, Signs, $a0, $a1, $b0, $b1), (G_XOR $d, $less, 1))>,
  OrderOfPairs<"$p % 4 == 0", (apply (G_WIDE_LESS $d, Signs, $a0, $a1, $b0, $b1))>,
  OrderOfPairs<"$p % 4 == 1",
               (apply (G_WIDE_LESS i32:$more, Signs, $b0, $b1, $a0, $a1), (G_XOR $d, $more, 1))>]>;

// With LSE2 an aligned pair is read or written at once, and an earlier pass has added the fences.
defvar IsAtomicPair =
    "FeatureLSE2 && memorySize(MI) == 128 && memoryAlign(MI) >= 16 && memoryOrdering(MI) != 0 && "
    "memoryOrdering(MI) <= 2";
def access_pairs : GICombineGroup<[
  Rewrite<(match (G_ATOMIC_CMPXCHG i128:$d, $p, $e, $v), "memorySize(MI) == 128"),
          (apply (G_UNMERGE_VALUES i64:$e0, $e1, $e), (G_UNMERGE_VALUES i64:$v0, $v1, $v),
                 (G_WIDE_CMPXCHG i64:$d0, $d1, $p, $e0, $e1, $v0, $v1),
                 (G_MERGE_VALUES $d, $d0, $d1))>,
  Rewrite<(match (G_LOAD i128:$d, $p), IsAtomicPair),
          (apply (G_WIDE_LOAD i64:$d0, $d1, $p), (G_MERGE_VALUES $d, $d0, $d1))>,
  Rewrite<(match (G_STORE i128:$v, $p):$d, IsAtomicPair),
          (apply (G_UNMERGE_VALUES i64:$v0, $v1, $v), (G_WIDE_STORE $v0, $v1, $p))>]>;

def : GILegalizer<[use_half_words, use_carries, access_pairs, common_legalizations]>;

def : TargetFact<"allowsMisaligned", (ops 1), Predicate<"!FeatureStrictAlign">>;
def : TargetFact<"vectorBits", (ops 128), HasNEON>;
def : TargetFact<"blockBits", (ops 128),
                 Predicate<"FeatureNEON && !FeatureStrictAlign && !NoImplicitFloat">>;
def : TargetFact<"indexedOffsetBits", (ops 9)>;
def : TargetFact<"symbolOffsetBits", (ops 20)>;
def : TargetFact<"roundsBFloatInline", (ops 1)>;
// One move gives 16 bits of a float, and a load takes as many instructions as that and the copy.
def : TargetFact<"cheapFloatSpan", (ops 16)>;

foreach size = AtomicSizes in
  foreach ordering =
      [["2", "relax"], ["4", "acq"], ["5", "rel"], ["6", "acq_rel"], ["7", "acq_rel"]] in
    foreach each =
        [LibraryName<G_ATOMIC_CMPXCHG, "cas", "">, LibraryName<G_ATOMICRMW_XCHG, "swp", "">,
                    LibraryName<G_ATOMICRMW_ADD, "ldadd", "">,
         LibraryName<G_ATOMICRMW_SUB, "ldadd", "-">,
                    LibraryName<G_ATOMICRMW_OR, "ldset", "">,
         LibraryName<G_ATOMICRMW_AND, "ldclr", "~">,
                    LibraryName<G_ATOMICRMW_XOR, "ldeor", "">] in
      def : AtomicHelper<each.Op, size.Bits, !find("01234567", ordering[0]),
                         "__aarch64_" # each.Name # !div(size.Bits, 8) # "_" # ordering[1],
                         each.Signature, OutlinesAtomics>;

// Rules and facts for lowering, which suit any target. See docs/lowering.md.
//
// A target that includes this defines two guard functions: `wordBits()`, the width of its integer
// registers, and `hasMultiplier()`. It lists `common_legalizations` last in its GILegalizer. If it
// also has arithmetic on half words, it defines TESSEL_HALF_WORDS first.
#ifndef TESSEL_LEGALIZER_TD
#define TESSEL_LEGALIZER_TD

include "llvm/Target/GlobalISel/Combine.td"

include "TesselLegalizer/Facts.td"

// The narrowest integer that has arithmetic, and the type of a condition.
#ifdef TESSEL_HALF_WORDS
def leastBits : GuardFunction<[], "wordBits() / 2">;
def : TargetFact<"hasHalfWords", (ops 1)>;
#else
def leastBits : GuardFunction<[], "wordBits()">;
#endif

// The least power of two from there on that has room for $x.
def wholeBits : GuardFunction<["x"],
  "sizeInBits($x) <= leastBits() ? leastBits() : 1 << bit_width(uint64_t(sizeInBits($x) - 1))">;
// The bits that widening adds.
def spareBits : GuardFunction<["x"], "wholeBits($x) - sizeInBits($x)">;
def needsWidening : GuardFunction<["x"], "sizeInBits($x) != wholeBits($x)">;
def needsSplitting : GuardFunction<["x"], "sizeInBits($x) > wordBits() && !needsWidening($x)">;
def isWord : GuardFunction<["x"], "sizeInBits($x) == wordBits()">;
def isNarrow : GuardFunction<["x"], "sizeInBits($x) < wordBits()">;
// A product of two such values fits a word.
def isHalfWord : GuardFunction<["x"], "2 * sizeInBits($x) <= wordBits()">;

def BitType : GIScalar<"1">;
def LeastType : GIScalar<"leastBits()">;
def WordType : GIScalar<"wordBits()">;
// These are those of the root's result, which every rule here calls $d.
def RootType : GITypeOf<"$d">;
def WholeType : GIScalar<"wholeBits($d)">;
def HalfType : GIScalar<"sizeInBits($d) / 2">;

class Rewrite<dag input, dag output> : GICombineRule<(defs root:$d), input, output>;

include "TesselLegalizer/Conditions.td"
include "TesselLegalizer/Widening.td"
include "TesselLegalizer/Splitting.td"
include "TesselLegalizer/Arithmetic.td"
include "TesselLegalizer/Bits.td"
include "TesselLegalizer/Floats.td"
include "TesselLegalizer/Library.td"

def common_legalizations : GICombineGroup<[
  legalize_conditions, expand_reversals, widen_integers, split_integers, expand_arithmetic,
  expand_bits, legalize_floats]>;

#endif // TESSEL_LEGALIZER_TD

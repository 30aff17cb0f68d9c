// Where RISC-V does better than the common rules at what it cannot select.
include "TesselLegalizer.td"

def wordBits : GuardFunction<[], "xlen()">;
def hasMultiplier : GuardFunction<[], "HasZmmul">;

class Under<list<Predicate> predicates, dag input, dag output> : Rewrite<input, output> {
  let Predicates = predicates;
}

// RV64 has instructions for 32 bits, which ignore the bits above those.
def isWordOnRV64 : GuardFunction<["x"], "IsRV64 && sizeInBits($x) == 32">;
class OnWords<Instruction op, Instruction narrow, code guard>
  : WidenBinary<op, G_ANYEXT, "isWordOnRV64($d) && isWordOnRV64($b) && " # guard, narrow>;
class CountInWord<Instruction op, Instruction narrow>
  : Widen<(match (op $d, $a)), (apply (G_ANYEXT $x, $a), (narrow $r, $x)),
          "isWordOnRV64($d) && isWordOnRV64($a) && HasZbb">;
// Selection has more to fold with a shift by a constant if that is an ordinary one.
defvar ByRegister = "opcodeOf($b) != G_CONSTANT";

def use_word_instructions : GICombineGroup<[
  OnWords<G_SHL, G_SLLW, ByRegister>, OnWords<G_LSHR, G_SRLW, ByRegister>,
  OnWords<G_ASHR, G_SRAW, ByRegister>,
  OnWords<G_ROTL, G_ROLW, "HasZbbOrZbkb">, OnWords<G_ROTR, G_RORW, "HasZbbOrZbkb">,
  OnWords<G_SDIV, G_DIVW, "HasM">, OnWords<G_UDIV, G_DIVUW, "HasM">,
                                            OnWords<G_UREM, G_REMUW, "HasM">,
  CountInWord<G_CTLZ, G_CLZW>, CountInWord<G_CTLZ_ZERO_UNDEF, G_CLZW>,
  CountInWord<G_CTTZ, G_CTZW>, CountInWord<G_CTTZ_ZERO_UNDEF, G_CTZW>,
  // They leave a word with its sign extended, which keeps its order even if it is unsigned.
  Rewrite<(match (G_ICMP $d, $p, $a, $b), "isWordOnRV64($a) && isNarrow($d)"),
          (apply (G_SEXT WordType:$x, $a), (G_SEXT $y, $b), (G_ICMP WordType:$r, $p, $x, $y),
                 (G_TRUNC $d, $r))>,
  Rewrite<(match (G_ICMP $d, $p, $a, $b), "isWordOnRV64($a) && isWord($d)"),
          (apply (G_SEXT WordType:$x, $a), (G_SEXT $y, $b), (G_ICMP $d, $p, $x, $y))>]>;

def : NarrowOperations<32, [G_SLLW, G_SRLW, G_SRAW, G_ROLW, G_RORW, G_DIVW, G_DIVUW, G_REMUW,
                            G_CLZW, G_CTZW, G_FCVT_W_RV64, G_FCVT_WU_RV64]>;
def : TargetFact<"freeSignExtension", (ops 32), IsRV64>;

defvar NarrowWithZbb = "HasZbb && isNarrow($d)";
def use_bit_manipulation : GICombineGroup<[
  WidenBinary<G_SMIN, G_SEXT, NarrowWithZbb>, WidenBinary<G_SMAX, G_SEXT, NarrowWithZbb>,
  WidenBinary<G_UMIN, G_SEXT, NarrowWithZbb # " && isWordOnRV64($d)">,
  WidenBinary<G_UMAX, G_SEXT, NarrowWithZbb # " && isWordOnRV64($d)">,
  WidenBinary<G_UMIN, G_ZEXT, NarrowWithZbb>, WidenBinary<G_UMAX, G_ZEXT, NarrowWithZbb>,
  Under<[HasZbb], (match (G_ABS $d, $a), "isWord($d)"),
        (apply (G_SUB $negated, 0, $a), (G_SMAX $d, $a, $negated))>,
  Under<[HasZbb], (match (G_USUBSAT $d, $a, $b), "sizeInBits($d) <= xlen()"),
        (apply (G_UMAX $larger, $a, $b), (G_SUB $d, $larger, $b))>,
  Widen<(match (G_BSWAP $d, $a), "HasZbbOrZbkb"),
        (apply (G_ANYEXT $x, $a), (G_BSWAP $all, $x),
               (G_LSHR $r, $all, (WordType "spareBits($d)")))>]>;

def hasFloatsOf : GuardFunction<["x"],
  [{sizeInBits($x) == 64 ? HasD || HasZdinx
    : sizeInBits($x) == 32 ? HasF || HasZfinx : sizeInBits($x) == 16 && HasZfh}]>;

class ConvertToWord<Instruction op, Instruction narrow>
  : Widen<(match (op $d, $a), "isWordOnRV64($d) && hasFloatsOf($a)"),
          (apply (narrow $r, $a, TowardZero))>;

def use_float_instructions : GICombineGroup<[
  ConvertToWord<G_FPTOSI, G_FCVT_W_RV64>, ConvertToWord<G_FPTOUI, G_FCVT_WU_RV64>,
  // FCLASS has the NaNs last.
  Rewrite<(match (G_IS_FPCLASS $d, $a, $classes), "hasFloatsOf($a)"),
          (apply (G_FCLASS WordType:$class, $a),
                 (G_AND $wanted, $class, "$classes >> 2 & 255 | ($classes & 3) << 8"),
                 (G_ICMP $d, SETNE, $wanted, 0))>]>;

// A double holds 32 bits exactly, and its exponent says where the highest of them is.
def NoImplicitFloat : FunctionSetting<"attribute.noimplicitfloat">;
def CountsByExponent : Predicate<"IsRV64 && HasD && !HasZbb && !NoImplicitFloat">;
defvar ExponentOfValue = (apply (G_UITOFP WordType:$float, $value),
                                (G_LSHR $exponent, $float, (WordType 52)));
def count_by_exponent : GICombineGroup<[
  Under<[CountsByExponent], (match (G_CTTZ_ZERO_UNDEF $d, $a), "isWord($d) && isWord($a)"),
        !con((apply (G_SUB $negated, 0, $a), (G_AND $value, $a, $negated),
                    (G_ADD $d, $exponent, -1023)), ExponentOfValue)>,
  Under<[CountsByExponent], (match (G_CTTZ $d, $a), "isWord($d) && isWord($a)"),
        (apply (G_CTTZ_ZERO_UNDEF $count, $a), (G_ICMP BitType:$zero, SETEQ, $a, 0),
               (G_SELECT $d, $zero, 64, $count))>,
  // A one below the value keeps it from being zero.
  Under<[CountsByExponent],
        (match (G_CTLZ $d, $a), "isHalfWord($d) && sizeInBits($d) > 1 && hasSameSize($d, $a)"),
        !con((apply (G_ZEXT WordType:$wide, $a), (G_SHL $twice, $wide, (WordType 1)),
                    (G_OR $value, $twice, 1), (G_SUB $count, "1023 + sizeInBits($d)", $exponent),
                    (G_TRUNC $d, $count)), ExponentOfValue)>,
  Under<[CountsByExponent],
        (match (G_CTLZ_ZERO_UNDEF $d, $a), "isHalfWord($d) && hasSameSize($d, $a)"),
        !con((apply (G_ZEXT WordType:$value, $a),
                    (G_SUB $count, "1022 + sizeInBits($d)", $exponent),
                    (G_TRUNC $d, $count)), ExponentOfValue)>,
  Under<[CountsByExponent], (match (G_CTLZ_ZERO_UNDEF $d, $a), "isWord($d) && isWord($a)"),
        !con((apply (G_LSHR $high, $a, (WordType 32)), (G_ICMP BitType:$large, SETNE, $high, 0),
                    (G_ZEXT WordType:$halves, $large), (G_SHL $dropped, $halves, (WordType 5)),
                    (G_LSHR $value, $a, $dropped), (G_ADD $place, $exponent, $dropped),
                    (G_SUB $d, 1086, $place)), ExponentOfValue)>,
  Under<[CountsByExponent], (match (G_CTLZ $d, $a), "isWord($d) && isWord($a)"),
        (apply (G_CTLZ_ZERO_UNDEF $count, $a), (G_ICMP BitType:$zero, SETEQ, $a, 0),
               (G_SELECT $d, $zero, 64, $count))>]>;

def : GILegalizer<[use_word_instructions, use_bit_manipulation, use_float_instructions,
                   count_by_exponent, common_legalizations]>;

def : TargetFact<"allowsMisaligned", (ops 1), Predicate<"FeatureUnalignedScalarMem">>;
def : TargetFact<"hasVectors", (ops 1), Predicate<"FeatureZve32x">>;
// Two instructions give 20 bits of a float anywhere, and five give 44 of an integer.
def : TargetFact<"cheapFloatSpan", (ops 20)>;
def : TargetFact<"cheapIntegerSpan", (ops 44)>;

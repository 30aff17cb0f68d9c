// Floats that the processor lacks, or lacks an operation on. A register has only a size, so integer
// operations work on a float's bits as they are. Library.td has what is left after these.

def isHalf : GuardFunction<["x"], "sizeInBits($x) == 16">;
def SingleType : GIScalar<"32">;
def DoubleType : GIScalar<"64">;

// A single has more than twice the digits of a half, so rounding twice does no harm.
class PromoteBinary<Instruction op>
  : Rewrite<(match (op $d, $a, $b), "isHalf($d)"),
            (apply (G_FPEXT SingleType:$x, $a), (G_FPEXT $y, $b), (op $r, $x, $y),
                   (G_FPTRUNC $d, $r))>;
class PromoteSource<Instruction op, code guard = "true">
  : Rewrite<(match (op $d, $a), "isHalf($a)", guard),
            (apply (G_FPEXT SingleType:$x, $a), (op $d, $x))>;
// An integer that a single cannot hold is infinite as a half.
class PromoteResult<Instruction op>
  : Rewrite<(match (op $d, $a), "isHalf($d)"), (apply (op SingleType:$r, $a), (G_FPTRUNC $d, $r))>;

def promote_halves : GICombineGroup<
  !foreach(op, [G_FADD, G_FSUB, G_FMUL, G_FDIV], PromoteBinary<op>) #
  !foreach(op, [G_FPTOSI, G_FPTOUI, G_FPTOSI_SAT, G_FPTOUI_SAT], PromoteSource<op>) # [
  PromoteSource<G_FPEXT, "sizeInBits($d) > 32">, PromoteResult<G_SITOFP>, PromoteResult<G_UITOFP>,
  Rewrite<(match (G_FCMP $d, $p, $a, $b), "isHalf($a)"),
          (apply (G_FPEXT SingleType:$x, $a), (G_FPEXT $y, $b), (G_FCMP $d, $p, $x, $y))>,
  Rewrite<(match (G_FMA $d, $a, $b, $c), "isHalf($d)"),
          (apply (G_FPEXT DoubleType:$x, $a), (G_FPEXT $y, $b), (G_FPEXT $z, $c),
                 (G_FMA $r, $x, $y, $z), (G_FPTRUNC $d, $r))>]>;

class WidenConverted<Instruction op, Instruction extension>
  : Rewrite<(match (op $d, $a), "needsWidening($a)"),
            (apply (extension GIScalar<"wholeBits($a)">:$x, $a), (op $d, $x))>;
class WidenConversion<Instruction op> : Widen<(match (op $d, $a)), (apply (op $r, $a))>;

def SourceType : GITypeOf<"$a">;

// The bounds are powers of two, which convert exactly.
def saturate_conversions : GICombineGroup<[
  Rewrite<(match (G_FPTOSI_SAT $d, $a)),
    (apply (G_SHL $least, 1, SignPlace), (G_XOR $most, $least, -1),
           (G_SITOFP SourceType:$low, $least), (G_FNEG $high, $low), (G_FPTOSI $plain, $a),
           (G_FCMP BitType:$within, SETOGT, $a, $low), (G_SELECT $floored, $within, $plain, $least),
           (G_FCMP BitType:$above, SETOGE, $a, $high), (G_SELECT $capped, $above, $most, $floored),
           (G_FCMP BitType:$nan, SETUO, $a, $a), (G_SELECT $d, $nan, 0, $capped))>,
  Rewrite<(match (G_FPTOUI_SAT $d, $a)),
    (apply (G_SHL RootType:$top, 1, SignPlace), (G_UITOFP SourceType:$middle, $top),
           (G_FADD $high, $middle, $middle), (G_FPTOUI $plain, $a),
           (G_FCMP BitType:$within, SETOGT, $a, 0), (G_SELECT $floored, $within, $plain, 0),
           (G_FCMP BitType:$above, SETOGE, $a, $high), (G_SELECT $d, $above, -1, $floored))>]>;

class EitherCompare<CondCode meant, CondCode first, CondCode second>
  : Rewrite<(match (G_FCMP $d, meant, $a, $b)),
            (apply (G_FCMP $one, first, $a, $b), (G_FCMP $other, second, $a, $b),
                   (G_OR $d, $one, $other))>;

class PropagateNaN<Instruction op, Instruction ofNumbers>
  : Rewrite<(match (op $d, $a, $b)),
            (apply (G_FCMP BitType:$nan, SETUO, $a, $b), (G_FADD $quiet, $a, $b),
                   (ofNumbers $number, $a, $b), (G_SELECT $d, $nan, $quiet, $number))>;

def exponentBits : GuardFunction<["x"],
  "sizeInBits($x) == 16 ? 5 : sizeInBits($x) == 32 ? 8 : sizeInBits($x) == 64 ? 11 : 15">;
def fractionBits : GuardFunction<["x"], "sizeInBits($x) - exponentBits($x) - 1">;

// From zero up, the magnitudes are subnormal, normal, infinite, signaling and quiet. These are the
// classes of each sign, with a bit for each in that order.
def positiveClasses : GuardFunction<["c"], "$c >> 6 & 15 | ($c & 3) << 4">;
def negativeClasses : GuardFunction<["c"],
  "$c >> 5 & 1 | $c >> 3 & 2 | $c >> 1 & 4 | $c << 1 & 8 | ($c & 3) << 4">;
// Where the class of that place starts, once the sign has been shifted out.
def classStart : GuardFunction<["place", "x"], [{
  int64_t normal = int64_t(2) << fractionBits($x);
  return $place == 1 ? 2 : $place == 2 ? normal : $place == 3 ? -normal :
         $place == 4 ? 2 - normal : $place == 5 ? -normal / 2 : 0;
}]>;

// Neighbouring classes of either sign are one range. `run` has their bits, or those of the rest.
class ClassifyRange<string run, code guard, dag output>
  : Rewrite<(match (G_IS_FPCLASS $d, $a, $classes),
                   "sizeInBits($a) == 16 || sizeInBits($a) == 32 || sizeInBits($a) == 64",
                   "positiveClasses($classes) == negativeClasses($classes)", !subst("$run", run, guard)),
            !con((apply (G_SHL SourceType:$size, $a, (WordType 1))), output)>;
class ClassifyRanges<string run, CondCode same, CondCode within,
                     string start = "classStart(countr_zero(" # run # "), $a)",
                     string end = "classStart(bit_width(uint64_t(" # run # ")), $a)">
  : GICombineGroup<[
  ClassifyRange<run, "$run == 1 || $run == 8", (apply (G_ICMP $d, same, $size, start))>,
  ClassifyRange<run, "$run < 32 && isMask_64($run)", (apply (G_ICMP $d, within, $size, end))>,
  ClassifyRange<run, "$run < 32 && isShiftedMask_64($run) && !($run & 1)",
                (apply (G_SUB $past, $size, start),
                       (G_ICMP $d, within, $past, !strconcat(end, " - ", start)))>]>;

// Each bound that a magnitude passes moves its class on by a place.
def classify_by_bits : Rewrite<
  (match (G_IS_FPCLASS $d, $a, $classes), "isPowerOf2_64(sizeInBits($a)) && sizeInBits($a) >= 16"),
  (apply (G_LSHR SourceType:$all, -1, (WordType 1)), (G_AND $size, $a, $all),
         (G_SHL $normal, 1, (WordType "fractionBits($a)")), (G_SUB $negated, 0, $normal),
         (G_AND $infinite, $negated, $all), (G_LSHR $quietBit, $normal, (WordType 1)),
         (G_OR $quiet, $infinite, $quietBit),
         (G_ICMP BitType:$c1, SETNE, $size, 0), (G_ICMP BitType:$c2, SETUGE, $size, $normal),
         (G_ICMP BitType:$c3, SETUGE, $size, $infinite),
         (G_ICMP BitType:$c4, SETUGT, $size, $infinite),
         (G_ICMP BitType:$c5, SETUGE, $size, $quiet), (G_ICMP BitType:$negative, SETLT, $a, 0),
         (G_ZEXT WordType:$n1, $c1), (G_ZEXT $n2, $c2), (G_ZEXT $n3, $c3), (G_ZEXT $n4, $c4),
         (G_ZEXT $n5, $c5), (G_ADD $n12, $n1, $n2), (G_ADD $n34, $n3, $n4),
         (G_ADD $n1234, $n12, $n34), (G_ADD $place, $n1234, $n5),
         (G_SELECT WordType:$answers, $negative, "negativeClasses($classes)",
                   "positiveClasses($classes)"),
         (G_LSHR $moved, $answers, $place), (G_AND $answer, $moved, 1),
         (G_ICMP $d, SETNE, $answer, 0))>;

def legalize_floats : GICombineGroup<[
  Rewrite<(match (G_FNEG $d, $a)), (apply (G_SHL $sign, 1, SignPlace), (G_XOR $d, $a, $sign))>,
  Rewrite<(match (G_FABS $d, $a)), (apply (G_LSHR $rest, -1, (WordType 1)), (G_AND $d, $a, $rest))>,
  Rewrite<(match (G_FCOPYSIGN $d, $a, $b)),
          (apply (G_FABS $size, $a), (G_ICMP BitType:$negative, SETLT, $b, 0),
                 (G_ZEXT $bit, $negative), (G_SHL $sign, $bit, SignPlace),
           (G_OR $d, $size, $sign))>,
  ClassifyRanges<"positiveClasses($classes)", SETEQ, SETULT>,
  ClassifyRanges<"(positiveClasses($classes) ^ 63)", SETNE, SETUGE>,
  classify_by_bits, promote_halves,
  WidenConverted<G_SITOFP, G_SEXT>, WidenConverted<G_UITOFP, G_ZEXT>,
  WidenConversion<G_FPTOSI>, WidenConversion<G_FPTOUI>,
  WidenConversion<G_LROUND>, WidenConversion<G_INTRINSIC_LRINT>,
  saturate_conversions,
  EitherCompare<SETONE, SETOLT, SETOGT>, EitherCompare<SETUEQ, SETOEQ, SETUO>,
  PropagateNaN<G_FMINIMUM, G_FMINIMUMNUM>, PropagateNaN<G_FMAXIMUM, G_FMAXIMUMNUM>,
  Rewrite<(match (G_FCANONICALIZE $d, $a)),
          (apply (G_SITOFP $one, (WordType 1)), (G_FMUL $d, $a, $one))>]>;

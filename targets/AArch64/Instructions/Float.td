// Floating-point instructions on one value.

def F16 : ValueOn<[f16], [FPRB]>;
def F32 : ValueOn<[f32], [FPRB]>;
def F64 : ValueOn<[f64], [FPRB]>;

class Precision<string letter, int size, Predicate available> {
  string Letter = letter;
  int Bits = size;
  ValueOn Value = !cast<ValueOn>("F" # size);
  RegisterClass Class = !cast<RegisterClass>("FPR" # size);
  SubRegIndex Index = !cast<SubRegIndex>(!tolower(letter) # "sub");
  Predicate Available = available;
}
def Half : Precision<"H", 16, HasFP16>;
def Single : Precision<"S", 32, HasNEON>;
def Double : Precision<"D", 64, HasNEON>;
defvar Precisions = [Half, Single, Double];
class FloatOp<string name, Precision p, string form> : Named<name # p.Letter # form>;

def : SemanticFunctions<[{
  order_flags(a, b) = is_nan(a) || is_nan(b) ? zext(3, 4) : feq(a, b) ? 6 : flt(a, b) ? 8 : 2;
  // A sign, three bits of exponent and four of fraction.
  small_float(k, n) {
    let run = n - fraction_bits(n) - 4;
    concat(uimm(k, 8)[7], ~k[6], sext(k[6], run), k[5:0], zext(0, fraction_bits(n) - 4))
  }
  float_min(a, b) = strict_extreme(a, b, fmin(a, b));
  float_max(a, b) = strict_extreme(a, b, fmax(a, b));
  number_min(a, b) = ieee_extreme(a, b, fmin(a, b));
  number_max(a, b) = ieee_extreme(a, b, fmax(a, b));
}]>;

class Rounds<dag outs, dag ins, code meaning> : Inst<outs, ins>, Means<meaning> {
  let mayRaiseFPException = true;
  let Uses = [FPCR];
}

// A way to round, with its letter in the names of instructions.
class Rounding<string letter, string mode, Instruction op> {
  string Letter = letter;
  string Mode = mode;
  Instruction Op = op;
}
defvar Roundings = [
  Rounding<"N", "nearest_even", G_INTRINSIC_ROUNDEVEN>,
                    Rounding<"Z", "toward_zero", G_INTRINSIC_TRUNC>,
  Rounding<"M", "toward_negative", G_FFLOOR>, Rounding<"P", "toward_positive", G_FCEIL>,
  Rounding<"A", "nearest_away", G_INTRINSIC_ROUND>];
// These go by the mode, which is taken to be the default one. Only the first reports inexactness.
defvar DynamicRoundings = [Rounding<"X", "nearest_even", G_FRINT>,
                           Rounding<"I", "nearest_even", G_FNEARBYINT>];

// What scalars and vectors share: an instruction's name, and its meaning.
class FloatFunction<string name, string meaning, Instruction op> {
  string Name = name;
  string Meaning = meaning;
  Instruction Op = op;
}
defvar FloatFunctions = [
  FloatFunction<"FADD", "fadd", G_FADD>, FloatFunction<"FSUB", "fsub", G_FSUB>,
  FloatFunction<"FMUL", "fmul", G_FMUL>, FloatFunction<"FDIV", "fdiv", G_FDIV>,
  FloatFunction<"FMIN", "float_min", G_FMINIMUM>, FloatFunction<"FMAX", "float_max", G_FMAXIMUM>,
  FloatFunction<"FMINNM", "number_min", G_FMINNUM>,
                         FloatFunction<"FMAXNM", "number_max", G_FMAXNUM>];

foreach p = Precisions in {
  defvar L = p.Letter;
  defvar result = (outs p.Class:$d);
  defvar one = (ins p.Class:$n);
  defvar two = (ins p.Class:$n, p.Class:$m);
  def FMOV#L#"0" : Inst<result, (ins)>, Means<"0">;
  def FMOV#L#i : Inst<result, (ins Immediate:$imm)>, Means<"small_float($imm, width($d))">;
  def FABS#L#r : Inst<result, one>, Means<"fabs($n)">;
  def FNEG#L#r : Inst<result, one>, Means<"fneg($n)">;
  def FSQRT#L#r : Rounds<result, one, "fsqrt($n)">;
  foreach each = FloatFunctions in
    def each.Name#L#rr : Rounds<result, two, each.Meaning # "($n, $m)">;
  foreach each = [["FMADD", "$n", "$a"], ["FMSUB", "fneg($n)", "$a"], ["FNMSUB", "$n", "fneg($a)"],
                  ["FNMADD", "fneg($n)", "fneg($a)"]] in
    def each[0]#L#rrr : Rounds<result, !con(two, (ins p.Class:$a)),
                               "fma(" # each[1] # ", $m, " # each[2] # ")">;
  foreach each = Roundings # DynamicRoundings in
    def FRINT#each.Letter#L#r : Rounds<result, one, "fround($n, " # each.Mode # ")">;

  foreach w = Widths in
    foreach kind = [["S", "si"], ["U", "ui"]] in {
      def kind[0]#CVTFU#w.Letter#L#ri
          : Rounds<result, (ins w.Class:$n), kind[1] # "tofp($n, width($d))">;
      foreach each = Roundings in
        def FCVT#each.Letter#kind[0]#U#w.Letter#L#r
            : Rounds<(outs w.Class:$d), one,
                     "fpto" # kind[1] # "($n, width($d), " # each.Mode # ")">;
    }
  foreach other = Precisions in
    if !ne(other, p) then
      def FCVT#L#other.Letter#r : Rounds<result, (ins other.Class:$n), "fconvert($n, width($d))">;

  let Uses = [NZCV] in
  def FCSEL#L#rrr : Inst<result, !con(two, (ins Immediate:$code))>,
      Means<"passes($code) ? $n : $m">;
  let Defs = [NZCV] in {
    // The second kind also complains of a quiet NaN.
    foreach name = ["FCMP", "FCMPE"] in
      def name#L#rr : Rounds<(outs), two, "NZCV = order_flags($n, $m)">;
    def FCMP#L#ri : Rounds<(outs), one, "NZCV = order_flags($n, zext(0, width($n)))">;
    let Uses = [NZCV], mayRaiseFPException = true in
    def FCCMP#L#rr : Inst<(outs), !con(two, (ins Immediate:$flags, Immediate:$code))>,
                     Means<"NZCV = passes($code) ? order_flags($n, $m) : uimm($flags, 4)[3:0]">;
  }
}

def FMOVWSr : Inst<(outs FPR32:$d), (ins GPR32:$n)>, Means<"$n">;
def FMOVSWr : Inst<(outs GPR32:$d), (ins FPR32:$n)>, Means<"$n">;
def FMOVXDr : Inst<(outs FPR64:$d), (ins GPR64:$n)>, Means<"$n">;
def FMOVDXr : Inst<(outs GPR64:$d), (ins FPR64:$n)>, Means<"$n">;

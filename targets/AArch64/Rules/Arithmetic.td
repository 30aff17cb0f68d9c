// Addition, multiplication and division.

multiclass Sum<Width w, SDPatternOperator op, string name, string opposite> {
  defvar V = w.Value;
  def : Pat<(V (op $a, V:$b)), (Op<name, w, "rr">.I $a, $b)>;
  def : Pat<(V (op $a, (V (Added $k, $shift)))), (Op<name, w, "ri">.I $a, $k, $shift)>;
  def : Pat<(V (op $a, (V (Subtracted $k, $shift)))), (Op<opposite, w, "ri">.I $a, $k, $shift)>;
  def : Pat<(V (op $a, (V (Shifted<w> $b, $how)))), (Op<name, w, "rs">.I $a, $b, $how)>;
  def : Pat<(V (op $a, (V (Extended<w> $b, $how)))), (Op<name, w, "rx">.I $a, $b, $how)>;
}

// A product in another block may be outside a loop.
def product : PatFrag<(ops node:$a, node:$b), (mul $a, $b)> {
  let HasOneUse = true;
  let GISelPredicateCode = "return isInRootBlock(MI.getOperand(0));";
}

foreach w = Widths in {
  defvar V = w.Value;
  defvar sum = !if(!eq(w.Bits, 64), plus, add);
  defm : Sum<w, sum, "ADD", "SUB">;
  defm : Sum<w, sub, "SUB", "ADD">;
  let AddedComplexity = 10 in {
    def : Pat<(V (sub 0, $b)), (Op<"SUB", w, "rr">.I w.Zero, $b)>;
    def : Pat<(V (sub 0, (Shifted<w> $b, $how))), (Op<"SUB", w, "rs">.I w.Zero, $b, $how)>;
  }
  def : Pat<(V (sum $a, (V (sub 0, $b)))), (Op<"SUB", w, "rr">.I $a, $b)>;
  def : Pat<(V (sum $a, (V (sub 0, (Shifted<w> $b, $how))))), (Op<"SUB", w, "rs">.I $a, $b, $how)>;
  def : Pat<(V (sum $a, (V (sub 0, (Extended<w> $b, $how))))), (Op<"SUB", w, "rx">.I $a, $b, $how)>;

  // Two additions take less than building the constant.
  foreach each = [["ADD", "$k"], ["SUB", "-$k"]] in {
    defvar inst = Op<each[0], w, "ri">.I;
    def : Pat<(V (sum $a, (V imm:$k))),
              (inst (inst $a, !strconcat(each[1], " >> 12"), 12), !strconcat(each[1], " & 0xfff"),
                    0)>,
          GuardedBy<"isUInt<24>(" # each[1] # ") && " # each[1] # " > 0xffff && hasOneUse($k)">;
  }

  def : Pat<(V (mul $a, $b)), (Op<"MADD", w, "rrr">.I $a, $b, w.Zero)>;
  def : Pat<(V (sum $c, (V (product $a, $b)))), (Op<"MADD", w, "rrr">.I $a, $b, $c)>;
  def : Pat<(V (sub (OrZero<w> $c), (product $a, $b))), (Op<"MSUB", w, "rrr">.I $a, $b, $c)>;
  def : Pat<(V (udiv $a, $b)), (Op<"UDIV", w, "r">.I $a, $b)>;
  def : Pat<(V (sdiv $a, $b)), (Op<"SDIV", w, "r">.I $a, $b)>;

  let Predicates = [HasCSSC] in {
    def : Pat<(V (abs $a)), (Op<"ABS", w, "r">.I $a)>;
    foreach op = [smin, smax, umin, umax] in {
      defvar name = !toupper(!cast<string>(op));
      def : Pat<(V (op $a, $b)), (Op<name, w, "rr">.I $a, $b)>;
      def : Pat<(V (op $a, imm:$k)), (Op<name, w, "ri">.I $a, $k)>,
            GuardedBy<!if(!eq(!substr(name, 0, 1), "S"), "isInt<8>($k)", "isUInt<8>($k)")>;
    }
  }
}
def : Pat<(X (mulhs $a, $b)), (SMULHrr $a, $b)>;
def : Pat<(X (mulhu $a, $b)), (UMULHrr $a, $b)>;

// Half a register, which gives the operand if it is extended.
def SignedFactor : OperandMatcher<1, [
  MatchCase<(sext W:$x), (ops $x)>,
  MatchCase<(X (sext_inreg $x, i32)), (ops (LowHalf $x))>,
  MatchCase<(ops X:$x), (ops (LowHalf $x)), "numSignBits($x) > 32">], 4>;
def UnsignedFactor : OperandMatcher<1, [
  MatchCase<(zext W:$x), (ops $x)>,
  MatchCase<(X (and $x, 0xffffffff)), (ops (LowHalf $x))>,
  MatchCase<(ops X:$x), (ops (LowHalf $x)), "knownZeros($x) >> 32 == -1">], 4>;
multiclass LongProduct<OperandMatcher factor, Instruction adds, Instruction subtracts> {
  def : Pat<(X (mul (factor $a), (factor $b))), (adds $a, $b, XZR)>;
  def : Pat<(X (plus $c, (X (product (factor $a), (factor $b))))), (adds $a, $b, $c)>;
  def : Pat<(X (sub (OrZero<FullWidth> $c), (product (factor $a), (factor $b)))),
            (subtracts $a, $b, $c)>;
}
defm : LongProduct<UnsignedFactor, UMADDLrrr, UMSUBLrrr>;
defm : LongProduct<SignedFactor, SMADDLrrr, SMSUBLrrr>;

//===-- Carries ------------------------------------------------------------===//

defvar Words = (ops X:$a0, X:$a1, (X (OrZero<FullWidth> $b0)), (X (OrZero<FullWidth> $b1)));
class WideSum<Instruction op, Instruction first, Instruction next>
    : Pattern<(set X:$low, X:$high, !setdagop(Words, op)), [(first $a0, $b0), (next $a1, $b1)]>;
def : WideSum<G_WIDE_ADD, ADDSXrr, ADCXr>;
def : WideSum<G_WIDE_SUB, SUBSXrr, SBCXr>;
def : Pattern<(W !setdagop(!con((ops timm:$signs), Words), G_WIDE_LESS)),
              [(set ?, (SUBSXrr $a0, $b0)), (set ?, (SBCSXr $a1, $b1)),
               (CSINCWr WZR, WZR, "$signs ? 10 : 2")]>;

// `otherwise` is the condition under which nothing has overflowed.
multiclass CheckedSum<Instruction op, string name, int otherwise> {
  foreach w = Widths in {
    def : Pattern<(set w.Value:$sum, Narrow:$overflows, (op $a, $b)),
                  [(Op<name, w, "rr">.I $a, $b), (CSINCWr WZR, WZR, otherwise)]>;
    def : Pattern<(set w.Value:$sum, Narrow:$overflows, (op $a, (Added $k, $shift))),
                  [(Op<name, w, "ri">.I $a, $k, $shift), (CSINCWr WZR, WZR, otherwise)]>;
  }
}
defm : CheckedSum<G_UADDO, "ADDS", Below>;
defm : CheckedSum<G_USUBO, "SUBS", NotBelow>;
defm : CheckedSum<G_SADDO, "ADDS", NoOverflow>;
defm : CheckedSum<G_SSUBO, "SUBS", NoOverflow>;

let Predicates = [HasCRC] in
foreach kind = ["", "C"] in
  foreach letter = SizeLetters in
    def : Pat<(W (!cast<Intrinsic>("int_aarch64_crc32" # !tolower(kind # letter)) W:$sum,
                  !if(!eq(letter, "X"), X, W):$data)),
              (Named<"CRC32" # kind # letter # "rr">.I $sum, $data)>;

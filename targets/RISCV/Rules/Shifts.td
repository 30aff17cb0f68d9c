// Shifts and rotations.

// An instruction reads only the low bits of an amount, so what leaves those alone is not needed.
class ShiftAmount<string width> : OperandMatcher<1, [
  MatchCase<(and $n, imm:$mask), (ops $n),
            "(~$mask & (" # width # " - 1)) == 0 || " #
            "(~($mask | knownZeros($n)) & (" # width # " - 1)) == 0">,
  MatchCase<(add $n, imm:$k), (ops $n), "($k & (" # width # " - 1)) == 0">,
  MatchCase<(OneUse<sub> imm:$k, X:$n), (ops (SUB X0, $n)),
            "$k != 0 && ($k & (" # width # " - 1)) == 0">,
  MatchCase<(zext ValueOn<[i16, i32]>:$n), (ops $n)>,
  MatchCase<(ops node:$n), (ops $n)>], 0>;
def Amount : ShiftAmount<"xlen()">;
def WordAmount : ShiftAmount<"32">;

// An amount of one bit would leave some of those bits undefined.
def WideEnough : ValueOn<[i8, i16, i32, XLenVT], [GPRB]>;

multiclass Shift<SDNode op, Instruction registers, Instruction immediate, string amount = "$k"> {
  def : Pat<(X (op $a, (WideEnough (Amount $n)))), (registers $a, $n)>;
  foreach type = [i32, i64] in
    def : Pat<(X (op type:$a, (WideEnough imm:$k))),
              (immediate $a, amount # " & " # !sub(type.Size, 1))>;
}
multiclass WordShift<Instruction op, Instruction registers, Instruction immediate,
                     string amount = "$k"> {
  def : Pat<(i64 (op $a, (WordAmount $n))), (registers $a, $n)>;
  def : Pat<(i64 (op $a, imm:$k)), (immediate $a, !strconcat(amount, " & 31"))>;
}

defm : Shift<shl, SLL, SLLI>;
defm : Shift<srl, SRL, SRLI>;
defm : Shift<sra, SRA, SRAI>;
let Predicates = [HasZbbOrZbkb] in {
  defm : Shift<rotr, ROR, RORI>;
  defm : Shift<rotl, ROL, RORI, "-$k">;
}
let Predicates = [IsRV64, HasZbbOrZbkb] in {
  defm : WordShift<G_RORW, RORW, RORIW>;
  defm : WordShift<G_ROLW, ROLW, RORIW, "-$k">;
}

let Predicates = [IsRV64] in {
  defm : WordShift<G_SLLW, SLLW, SLLIW>;
  defm : WordShift<G_SRLW, SRLW, SRLIW>;
  defm : WordShift<G_SRAW, SRAW, SRAIW>;

  def : Pat<(i64 (sext_inreg (OneUse<shl> $a, (i64 imm:$k)), i32)), (SLLIW $a, $k)>,
        GuardedBy<"isUInt<5>($k)">;
  def : Pat<(i64 (sra (sext32 $a), (i64 imm:$k))), (SRAIW $a, $k)>, GuardedBy<"isUInt<5>($k)">;
  // A shift by at least one clears the sign bit, which the instruction then extends.
  let AddedComplexity = 10 in
  def : Pat<(i64 (srl (zext32 $a), (i64 imm:$k))), (SRLIW $a, $k)>, GuardedBy<"$k > 0 && $k < 32">;

  // A word that is shifted up to the top of the register and back.
  def : Pat<(i64 (sra (OneUse<shl> $a, (i64 32)), (i64 imm:$k))), (SRAIW $a, "$k - 32")>,
        GuardedBy<"$k >= 32 && $k < 64">;
  def : Pat<(i64 (srl (OneUse<shl> $a, (i64 32)), (i64 imm:$k))), (SRLIW $a, "$k - 32")>,
        GuardedBy<"$k > 32 && $k < 64">;
}

// Without an instruction for the extension, its second shift merges with the one that follows.
foreach type = [i8, i16] in
  def : Pat<(X (sra (OneUse<sext_inreg> $a, type), (X imm:$k))),
            (SRAI (SLLI $a, !strconcat("xlen() - ", !cast<string>(type.Size))),
                  !strconcat("xlen() + $k - ", !cast<string>(type.Size)))>,
        GuardedBy<"!FeatureZbb && $k >= 0 && $k < " # type.Size>;

// Branches and traps. The legalizer makes every condition zero or one.

def : Pat<(brcond (W (Comparison $code)), bb:$target), (Bcc $code, $target)>;
def : Pat<(brcond W:$c, bb:$target), (CBNZW $c, $target)>;

// A bit of a value, which is tested where it lies before any shift.
class Bit<Width w> : OperandMatcher<2, [
  MatchCase<(w.Value (and (srl $x, (Amount imm:$k)), 1)), (ops $x, $k),
            "isPlace($k, " # w.Bits # ")">,
  MatchCase<(w.Value (and $x, imm:$mask)), (ops $x, "countr_zero($mask)"),
            "isPowerOf2_64(asUnsigned($mask, " # w.Bits # "))">]>;
class SignBit<Width w> : OperandMatcher<2, [
  MatchCase<(w.Value (G_SEXT_INREG $x, timm:$size)), (ops $x, "$size - 1")>,
  MatchCase<(ops w.Value:$x), (ops $x, !sub(w.Bits, 1))>]>;

// `test` has $x and $place where the operand is.
multiclass BranchOnBit<Width w, dag test, string name> {
  defvar input = (brcond (W test), bb:$target);
  if !eq(w.Bits, 32) then {
    def : Pat<input, (Named<name # "W">.I $x, $place, $target)>;
  } else {
    def : Pat<input, (Named<name # "W">.I (LowHalf $x), $place, $target)>, GuardedBy<"$place < 32">;
    def : Pat<input, (Named<name # "X">.I $x, $place, $target)>, GuardedBy<"$place >= 32">;
  }
}

let AddedComplexity = 20 in
foreach w = Widths in {
  defvar V = w.Value;
  defvar oneBit = (V (Bit<w> $x, $place));
  defvar sign = (V (SignBit<w> $x, $place));
  defm : BranchOnBit<w, (setcc oneBit, 0, SETEQ), "TBZ">;
  defm : BranchOnBit<w, (setcc oneBit, 0, SETNE), "TBNZ">;
  defm : BranchOnBit<w, (setcc sign, 0, SETLT), "TBNZ">;
  defm : BranchOnBit<w, (setcc sign, -1, SETLE), "TBNZ">;
  defm : BranchOnBit<w, (setcc sign, 0, SETGE), "TBZ">;
  defm : BranchOnBit<w, (setcc sign, -1, SETGT), "TBZ">;
  // The inverse of a comparison of floats is better tested in the flags.
  defvar isPlain = "opcodeOf($x) != G_FCMP";
  def : Pat<(brcond (W (setcc V:$x, 0, SETEQ)), bb:$target), (Op<"CBZ", w, "">.I $x, $target)>,
        GuardedBy<isPlain>;
  def : Pat<(brcond (W (setcc V:$x, 0, SETNE)), bb:$target), (Op<"CBNZ", w, "">.I $x, $target)>;
}
let AddedComplexity = 20 in {
  defm : BranchOnBit<HalfWidth, (Bit<HalfWidth> $x, $place), "TBNZ">;
  def : Pat<(brcond (W (and (xor $x, 1), 1)), bb:$target), (TBZW $x, 0, $target)>;
}

def : Pat<(br bb:$target), (B $target)>;
def : Pat<(brind X:$target), (BR $target)>;
def : Pattern<(G_BRJT X:$table, $symbol, X:$entry),
              [(set $target, ?, (JumpTableDest32 $table, $entry, $symbol)), (BR $target)]>;

def : Pat<(G_TRAP), (BRK 1)>;
def : Pat<(G_DEBUGTRAP), (BRK 0xf000)>;
def : Pat<(G_UBSANTRAP timm:$kind), (BRK "0x5500 | $kind & 0xff")>;
def : Pat<(X (G_READCYCLECOUNTER)), (MRS 0xdf02)>;
def : Pattern<(X (G_STRIP_SIGNATURE $signed)), [(set LR, $signed), (XPACLRI), (COPY LR)]>;

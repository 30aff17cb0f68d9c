// Shifts, rotations and fields of bits.

// The instruction reads only the low bits of an amount, so what leaves those alone is not needed.
class ShiftAmount<Width w> : OperandMatcher<1, [
  MatchCase<(w.Value (and $n, imm:$mask)), (ops $n), "(~$mask & " # !sub(w.Bits, 1) # ") == 0">,
  MatchCase<(w.Value (OneUse<sub> imm:$k, $n)), (ops (Op<"SUB", w, "rr">.I w.Zero, $n)),
            "$k != 0 && ($k & " # !sub(w.Bits, 1) # ") == 0">] #
  !if(!eq(w.Bits, 32),
      [MatchCase<(ops X:$n), (ops (LowHalf $n))>],
      [MatchCase<(X (zext (W (and $n, imm:$mask)))), (ops (AnyWord $n)), "(~$mask & 63) == 0">,
       MatchCase<(X (zext W:$n)), (ops (AnyWord $n))>, MatchCase<(ops W:$n), (ops (AnyWord $n))>]) #
  [MatchCase<(ops w.Value:$n), (ops $n)>], 0>;

// A case of a field: the bits of $x from `top` down, moved up by `up` places.
class FieldCase<Width w, dag input, string top, string up, code guard>
    : MatchCase<(w.Value input),
                (ops $x, !strconcat("-(", up, ") & ", !cast<string>(!sub(w.Bits, 1))), top),
                guard>;

def widthOfMask : GuardFunction<["mask"], "countr_one(uint64_t($mask))">;
def isPlace : GuardFunction<["k", "bits"], "$k >= 0 && $k < $bits">;
def lesser : GuardFunction<["a", "b"], "int64_t($a) < int64_t($b) ? int64_t($a) : int64_t($b)">;

// These match a whole operand, so that a field can also be put into another value.
class UnsignedFields<Width w, string width = !cast<string>(w.Bits),
                     string isAmount = "isPlace($k, " # width # ")",
                     string mask = "asUnsigned($mask, " # width # ")"> {
  list<MatchCase> Cases = [
    FieldCase<w, (and (srl $x, (Amount imm:$k)), imm:$mask),
              "lesser($k + widthOfMask($mask), " # width # ") - 1", "-$k",
              isAmount # " && isMask_64($mask)">,
    FieldCase<w, (and (sra $x, (Amount imm:$k)), imm:$mask), "$k + widthOfMask($mask) - 1", "-$k",
              isAmount # " && isMask_64($mask) && $k + widthOfMask($mask) <= " # width>,
    FieldCase<w, (srl (and $x, imm:$mask), (Amount imm:$k)), "bit_width(" # mask # ") - 1", "-$k",
              isAmount # " && isMask_64(" # mask # " >> $k)">,
    FieldCase<w, (shl (and $x, imm:$mask), (Amount imm:$k)),
              "lesser(widthOfMask($mask), " # width # " - $k) - 1", "$k",
              isAmount # " && isMask_64($mask)">,
    FieldCase<w, (and (shl $x, (Amount imm:$k)), imm:$mask), "bit_width(" # mask # ") - 1 - $k",
              "$k",
              isAmount # " && isMask_64(" # mask # " >> $k)">,
    FieldCase<w, (srl (OneUse<shl> $x, (Amount imm:$j)), (Amount imm:$k)), width # " - 1 - $j",
              "$j - $k",
              isAmount # " && isPlace($j, " # width # ")">];
  list<MatchCase> Shifts = [
    FieldCase<w, (shl $x, (Amount imm:$k)), width # " - 1 - $k", "$k", isAmount>,
    FieldCase<w, (srl $x, (Amount imm:$k)), width # " - 1", "-$k", isAmount>];
}
class SignedFields<Width w, string width = !cast<string>(w.Bits),
                   string isAmount = "isPlace($k, " # width # ")"> {
  list<MatchCase> Cases = [
    FieldCase<w, (sra $x, (Amount imm:$k)), width # " - 1", "-$k", isAmount>,
    FieldCase<w, (G_SEXT_INREG $x, timm:$size), "$size - 1", "0", "true">,
    FieldCase<w, (sra (OneUse<shl> $x, (Amount imm:$j)), (Amount imm:$k)), width # " - 1 - $j",
              "$j - $k",
              isAmount # " && isPlace($j, " # width # ")">,
    FieldCase<w, (sra (G_SEXT_INREG $x, timm:$size), (Amount imm:$k)), "$size - 1", "-$k",
              "isPlace($k, $size)">,
    FieldCase<w, (shl (G_SEXT_INREG $x, timm:$size), (Amount imm:$k)),
              "lesser($size, " # width # " - $k) - 1", "$k", isAmount>,
    FieldCase<w, (G_SEXT_INREG (srl $x, (Amount imm:$k)), timm:$size), "$k + $size - 1", "-$k",
              isAmount # " && $k + $size <= " # width>];
}
class FieldPat<MatchCase each, Instruction inst, int bonus = 0>
    : Pat<each.Input, !setdagop(each.Results, inst)>, GuardedBy<each.Guard> {
  let AddedComplexity = bonus;
}

// The bits that a field fills.
def fieldMask : GuardFunction<["rotation", "top", "bits"], [{
  uint64_t low = ~uint64_t(0) >> (63 - $top);
  return $top >= $rotation ? low >> $rotation : low << ($bits - $rotation);
}]>;

foreach w = Widths in {
  defvar V = w.Value;
  defvar width = !cast<string>(w.Bits);
  defvar amount = (Amount (ShiftAmount<w> $n));
  def : Pat<(V (shl $a, amount)), (Op<"LSLV", w, "r">.I $a, $n)>;
  def : Pat<(V (srl $a, amount)), (Op<"LSRV", w, "r">.I $a, $n)>;
  def : Pat<(V (sra $a, amount)), (Op<"ASRV", w, "r">.I $a, $n)>;
  def : Pat<(V (rotr $a, amount)), (Op<"RORV", w, "r">.I $a, $n)>;
  def : Pat<(V (rotl $a, amount)), (Op<"RORV", w, "r">.I $a, (Op<"SUB", w, "rr">.I w.Zero, $n))>;

  defvar extract = Op<"EXTR", w, "rri">.I;
  def : Pat<(V (rotr $a, (Amount imm:$k))), (extract $a, $a, !strconcat("$k & ", width, " - 1"))>;
  def : Pat<(V (rotl $a, (Amount imm:$k))), (extract $a, $a, !strconcat("-$k & ", width, " - 1"))>;
  def : Pat<(V (or (shl $a, (Amount imm:$j)), (srl $b, (Amount imm:$k)))), (extract $a, $b, $k)>,
        GuardedBy<"$k > 0 && $k < " # width # " && $j + $k == " # width>;

  // They go ahead of an AND with an immediate.
  foreach each = UnsignedFields<w>.Cases in
    def : FieldPat<each, Op<"UBFM", w, "ri">.I, 30>;
  foreach each = UnsignedFields<w>.Shifts in
    def : FieldPat<each, Op<"UBFM", w, "ri">.I>;
  foreach each = SignedFields<w>.Cases in
    def : FieldPat<each, Op<"SBFM", w, "ri">.I>;

  // A field goes into a value that has zeros there, or in place of a mask that makes them.
  defvar masked = UnsignedFields<w>.Cases #
      [FieldCase<w, (and $x, imm:$mask), "widthOfMask($mask) - 1", "0",
                 "$mask > 0 && isMask_64($mask)">];
  defvar filled = "fieldMask($rotation, $top, " # width # ")";
  defvar insertion = (Op<"BFM", w, "ri">.I $old, $x, $rotation, $top);
  def : Pat<(V (or (OneUse<and> $old, imm:$kept),
                   (OperandMatcher<3, masked # UnsignedFields<w>.Shifts> $x, $rotation, $top))),
            insertion>, GuardedBy<"asUnsigned(~$kept, " # width # ") == " # filled>;
  def : Pat<(V (or $old, (OperandMatcher<3, masked>:$field $x, $rotation, $top))), insertion>,
        GuardedBy<"hasOneUse($field) && hasOneUse($old) && (~knownZeros($old) & " # filled #
                  ") == 0">;
}

// An extension of half a word is a field too.
class ShiftedExtension<SDNode extension, Instruction inst>
    : Pat<(X (shl (extension W:$x), (Amount imm:$k))),
          (inst (AnyWord $x), "-$k & 63", "lesser(32, 64 - $k) - 1")>, GuardedBy<"isPlace($k, 64)">;
def : ShiftedExtension<zext, UBFMXri>;
def : ShiftedExtension<sext, SBFMXri>;
def : Pat<(X (sra (sext W:$x), (Amount imm:$k))), (SBFMXri (AnyWord $x), $k, 31)>,
      GuardedBy<"isPlace($k, 32)">;
def : Pat<(X (sext (W (sra $x, (Amount imm:$k))))), (SBFMXri (AnyWord $x), $k, 31)>,
      GuardedBy<"isPlace($k, 32)">;
def : Pat<(X (shl (zext (W (and $x, imm:$mask))), (Amount imm:$k))),
          (UBFMXri (AnyWord $x), "-$k & 63", "lesser(widthOfMask($mask), 64 - $k) - 1")>,
      GuardedBy<"isPlace($k, 64) && $mask > 0 && isMask_64($mask)">;
foreach extension = [zext, anyext] in
  let AddedComplexity = 30 in
  def : Pat<(X (and (extension (W (srl $x, (Amount imm:$k)))), imm:$mask)),
            (Zeroed (UBFMWri $x, $k, "$k + widthOfMask($mask) - 1"))>,
        GuardedBy<"isPlace($k, 32) && isMask_64($mask) && $k + widthOfMask($mask) <= 32">;

// An index that has been taken from a field and scaled.
def : Pat<(X (plus $a, (X (OneUse<and> (OneUse<srl> $x, (Amount imm:$k)), imm:$mask)))),
          (ADDXrs $a, (UBFMXri $x, "$k + countr_zero($mask)",
                               "$k + bit_width(uint64_t($mask)) - 1"),
                  "countr_zero($mask)")>,
      GuardedBy<"isPlace($k, 64) && isShiftedMask_64($mask) && "
                "$k + bit_width(uint64_t($mask)) <= 64">;

// What is left of a division by a constant.
defvar OfHighHalf = (W (srl (trunc (X (srl $x, (Amount 32)))), (Amount imm:$k)));
def : Pat<OfHighHalf, (LowHalf (UBFMXri $x, "32 + $k", 63))>, GuardedBy<"isPlace($k, 32)">;
def : Pat<(X (zext OfHighHalf)), (UBFMXri $x, "32 + $k", 63)>, GuardedBy<"isPlace($k, 32)">;

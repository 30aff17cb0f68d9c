// Elements of a vector that a scalar register picks. A divergent index has become a loop by now.

// A constant part of the index picks the register to count from, if the vector has that element and
// the rest, which the hardware takes as unsigned, is not negative.
// The last result says whether vector registers are indexed through a mode, rather than M0.
def SplitIndex : OperandMatcher<3, [
  MatchCase<(BasePlusConstant SGPR:$index, $first, $exact), (ops $index, $first, "IndexesByMode"),
            "$exact || signBitIsZero($index)">]>;
def WholeIndex : OperandMatcher<3, [MatchCase<(ops SGPR:$index), (ops $index, 0, "IndexesByMode")>], 0>;

// The instruction depends on the vector's length, and one operand is a subregister of it.
class IndexedPat<dag input, string hook>
    : HookPat<input, hook, ["index", "first", "hasMode"]>,
      GuardedBy<"$first >= 0 && $first < numElements($vector)">;

multiclass Indexed<RegisterBank bank, list<ValueType> elements> {
  defvar element = ValueOn<elements, [bank]>;
  foreach matcher = [SplitIndex, WholeIndex] in {
    defvar index = (matcher $index, $first, $hasMode);
    def : IndexedPat<(element (G_EXTRACT_VECTOR_ELT bank:$vector, index)), "selectExtractElement">;
    def : IndexedPat<(bank (G_INSERT_VECTOR_ELT $vector, ValueOn<elements>:$x, index)), "selectInsertElement">;
  }
}
defm : Indexed<SGPR, [i32, i64]>;
defm : Indexed<VGPR, [i32]>;

// What the hooks emit, by the bank, whether it uses the mode, the element's width and the length.
multiclass IndexedBy<RegisterBank bank, bit usesMode, int size, int length, string read, string write> {
  defvar key = (ops bank, usesMode, size, length);
  def : LookupRows<"indexedReads", [!con(key, (ops !cast<Instruction>(read)))]>;
  defvar writer = write # "_B" # size # "_V" # length;
  if !exists<Instruction>(writer) then
    def : LookupRows<"indexedWrites", [!con(key, (ops !cast<Instruction>(writer)))]>;
}
foreach length = 2...32 in {
  foreach size = [32, 64] in
    if !le(!mul(size, length), 1024) then
      defm : IndexedBy<SGPR, false, size, length, "S_MOVRELS_B" # size, "S_INDIRECT_REG_WRITE_MOVREL">;
  defm : IndexedBy<VGPR, false, 32, length, "V_MOVRELS_B32_e32", "V_INDIRECT_REG_WRITE_MOVREL">;
}
foreach length = IndexedLengths in
  defm : IndexedBy<VGPR, true, 32, length, "V_INDIRECT_REG_READ_GPR_IDX_B32_V" # length,
                   "V_INDIRECT_REG_WRITE_GPR_IDX">;
def : LookupRows<"indexRegister", [(ops M0)]>;

// Elements of a vector that a scalar register picks. A divergent index has become a loop by now.

// A constant part of the index picks the register to count from, if the vector has that element and
// the rest, which the hardware takes as unsigned, is not negative.
// The last result says whether vector registers are indexed through a mode, rather than M0.
def SplitIndex : OperandMatcher<3, [
  MatchCase<(BasePlusConstant SGPR:$index, $first, $exact), (ops $index, $first, "IsGFX9"),
            "$exact || signBitIsZero($index)">]>;
def WholeIndex : OperandMatcher<3, [MatchCase<(ops SGPR:$index), (ops $index, 0, "IsGFX9")>], 0>;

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

// Private memory through SCRATCH instructions.

// On some processors a negative offset faults, or misreads unless it is a multiple of four.
def isScratchOffset : GuardFunction<["k"], [{
  isGlobalOffset($k) &&
  ($k >= 0 || (!FeatureNegativeScratchBug && (!FeatureUnalignedScratchBug || $k % 4 == 0)))
}]>;

def cannotWrap : GuardFunction<["sum"], "HasSignedScratch || flagsOf($sum) & MachineInstr::NoUWrap">;

// Most hardware takes each register of an address as unsigned, so none may be negative. With a
// negative offset, a negative base would give an address that is out of range anyway.
def ScratchAddress : OperandMatcher<2, [
  MatchCase<(plus:$sum $base, imm:$offset), (ops $base, $offset),
            "isScratchOffset($offset) && (cannotWrap($sum) || $offset < 0 || signBitIsZero($base))">,
  MatchCase<(ops node:$p), (ops $p, 0)>]>;

def ScalarScratchBase : OperandMatcher<1, [
  MatchCase<(through_copies frameindex:$slot), (ops $slot)>,
  MatchCase<(through_copies SGPR:$base), (ops $base)>]>;

def ScratchScalarAddress : OperandMatcher<2, [
  MatchCase<(ScratchAddress (plus (through_copies frameindex:$slot), (through_copies SGPR:$index)),
                            $offset), (ops (S_ADD_I32 $slot, $index), $offset)>,
  MatchCase<(ScratchAddress (ScalarScratchBase $base), $offset), (ops $base, $offset)>], 7>;

// Each of the low two bits that $x + $k may have.
def mayBe : GuardFunction<["x", "v"], "!(knownZeros($x) & $v) && !(knownOnes($x) & ~$v & 3)">;
def possibleLowBits : GuardFunction<["x", "k"], [{
  (mayBe($x, 0) ? $k & 3 : 0) | (mayBe($x, 1) ? $k + 1 & 3 : 0) |
  (mayBe($x, 2) ? $k + 2 & 3 : 0) | (mayBe($x, 3) ? $k + 3 & 3 : 0)
}]>;

// With that fault, the hardware swizzles wrongly if adding the vector part to the rest carries out of the low two bits.
def swizzlesRightly : GuardFunction<["vector", "scalar", "k"], [{
  !HasSwizzleBug || (~knownZeros($vector) & 3) + possibleLowBits($scalar, $k) < 4
}]>;

defvar ScalarAndVector = (plus (through_copies SGPR:$scalar), VGPR:$vector);
def ScratchBothAddress : OperandMatcher<3, [
  MatchCase<(plus:$sum ScalarAndVector:$base, imm:$offset), (ops $vector, $scalar, $offset), [{
    isScratchOffset($offset) &&
    ((cannotWrap($base) && (cannotWrap($sum) || $offset < 0)) ||
     (signBitIsZero($scalar) && signBitIsZero($vector))) &&
    swizzlesRightly($vector, $scalar, $offset)
  }]>,
  MatchCase<(ops ScalarAndVector:$sum), (ops $vector, $scalar, 0), [{
    (cannotWrap($sum) || (signBitIsZero($scalar) && signBitIsZero($vector))) &&
    opcodeOf($vector) != G_CONSTANT && swizzlesRightly($vector, $scalar, 0)
  }]>]>;

multiclass ScratchAccesses<dag address, dag operands, string suffix, list<Predicate> predicates = []> {
  foreach access = Loads in
    def : LoadPat<LoadRule<access, (PrivatePointer address),
                           "SCRATCH_LOAD_" # access.W.Name # suffix # access.W.Tail, operands>>,
          Requires<!listconcat(access.Predicates, [HasFlatScratch], predicates)>;
  foreach access = Stores in {
    defvar store = access.Fragment;
    def : Pat<(store $x, (PrivatePointer address)),
              !setdagop(!con((ops $x), operands),
                        Named<"SCRATCH_STORE_" # access.W.Name # suffix # access.W.Tail>.I)>,
          Requires<!listconcat(access.Predicates, [HasFlatScratch], predicates)>;
  }
}
defm : ScratchAccesses<(ScratchAddress $base, $offset), (ops $base, $offset), "">;
defm : ScratchAccesses<(ScratchScalarAddress $base, $offset), (ops $base, $offset), "_SADDR">;
defm : ScratchAccesses<(ScratchBothAddress $vector, (ScalarScratchBase $base), $offset),
                       (ops $vector, $base, $offset), "_SVS", [HasScratchSVS]>;

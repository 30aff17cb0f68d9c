// The kinds of value that rules speak of, and the matchers that several topics share.

// S is uniform, V has a value for each lane, and Bool is a lane mask.
foreach type = [i1, i16, i32, i64] in {
  def S#type.Size : ValueOn<[type], [SGPR]>;
  def V#type.Size : ValueOn<[type], [VGPR]>;
}
def AnyType : ValueOn<[]>;
def Bool : ValueOn<[i1], [Mask]>;
// A boolean in the low bit of a register, and so not a mask.
def Bit : ValueOn<[i1], [SGPR, VGPR]>;

// For operations that only move or combine bits.
defvar Bits32 = [i32, v2i16];
defvar Bits64 = [i64, v2i32, v4i16];
def SBits32 : ValueOn<!listconcat(Bits32, [i16]), [SGPR]>;
def SBits64 : ValueOn<Bits64, [SGPR]>;
def VBits32 : ValueOn<Bits32, [VGPR]>;
def VBits64 : ValueOn<Bits64, [VGPR]>;

// An operation whose result has no other use, so that folding it saves an instruction.
class OneUse<SDPatternOperator op> : PatFrag<(ops node:$a, node:$b), (op $a, $b)> {
  let HasOneUse = true;
}
let HasOneUse = true in
def not_once : PatFrag<(ops node:$a), (not $a)>;

// An operation, with the name that its instructions go by.
class NamedOp<SDPatternOperator op, string name, list<Predicate> predicates = []> {
  SDPatternOperator Op = op;
  string Name = name;
  list<Predicate> Predicates = predicates;
}

def Low : OutPatFrag<(ops node:$x), (EXTRACT_SUBREG $x, sub0)>;
def High : OutPatFrag<(ops node:$x), (EXTRACT_SUBREG $x, sub1)>;
def ScalarPair : OutPatFrag<(ops node:$low, node:$high),
                            (REG_SEQUENCE SReg_64, $low, sub0, $high, sub1)>;
def VectorPair : OutPatFrag<(ops node:$low, node:$high),
                            (REG_SEQUENCE VReg_64, $low, sub0, $high, sub1)>;

// Between a 16-bit value and the whole register that a 32-bit instruction works on.
def AsIs : OutPatFrag<(ops node:$x), (untyped $x)>;
def HalfToWhole : OutPatFrag<(ops node:$x),
                             (REG_SEQUENCE VGPR_32, $x, lo16, (IMPLICIT_DEF), hi16)>;
def WholeToHalf : OutPatFrag<(ops node:$x), (EXTRACT_SUBREG $x, lo16)>;
class Holder16<Predicate predicate, OutPatFrag widen, OutPatFrag narrow> {
  list<Predicate> Predicates = [predicate];
  OutPatFrag Widen = widen;
  OutPatFrag Narrow = narrow;
}
defvar Holders16 = [Holder16<LacksTrue16, AsIs, AsIs>,
                    Holder16<HasTrue16, HalfToWhole, WholeToHalf>];

def isInlineInteger : GuardFunction<["k"], "$k >= -16 && $k <= 64">;

// A shift reads only the low bits of its amount, so a mask that keeps them all is not needed.
class ShiftAmount<int width> : OperandMatcher<1, [
  MatchCase<(and $amount, imm:$mask), (ops $amount),
            "countr_one($mask) >= " # width # " || countr_one($mask | knownZeros($amount)) >= " # width>,
  MatchCase<(ops node:$amount), (ops $amount)>], 0>;
def Amount16 : ShiftAmount<4>;
def Amount32 : ShiftAmount<5>;
def Amount64 : ShiftAmount<6>;

// A 32-bit integer as a base and a constant, where an OR of disjoint bits adds too. The last result
// says whether the sum is sure not to wrap.
def BasePlusConstant : OperandMatcher<3, [
  MatchCase<(through_copies:$sum (add $base, imm:$k)),
            (ops $base, $k, "(flagsOf($sum) & MachineInstr::NoUWrap) != 0")>,
  MatchCase<(through_copies:$sum (or $base, imm:$k)), (ops $base, $k, 1),
            "(flagsOf($sum) & MachineInstr::Disjoint) || maskedValueIsZero($base, $k)">]>;

// LLVM's verifier rejects the stack pointer's placeholder as an operand, but not in a copy.
def StackOperand : OperandMatcher<1, [
  MatchCase<(ops node:$sp), (ops (COPY_TO_REGCLASS $sp, SReg_32)), "physicalRegister($sp) == SP_REG">,
  MatchCase<(ops node:$sp), (ops $sp)>], 0>;

// A pointer as a base and a constant.
def plus : PatFrag<(ops node:$base, node:$k), (through_copies (ptradd $base, $k))>;

// A 64-bit value whose high half is zero; the legalizer may have spelled the extension out.
def zext32 : PatFrags<(ops node:$x), [(through_copies (zext i32:$x)),
                                      (through_copies (G_MERGE_VALUES i32:$x, 0))]>;

// What LLVM's own AArch64 description needs for Tessel to select most of a C program.
// See docs/importing.md.
include "AArch64.td"

//===-- Predicates ---------------------------------------------------------===//

def : SubtargetMethod<"isLittleEndian", "true">;
def IsStreaming : FunctionSettingIs<"attribute.aarch64_pstate_sm_enabled", "">;
def MayBeStreaming : FunctionSettingIs<"attribute.aarch64_pstate_sm_compatible", "">;
def StreamsInside : FunctionSettingIs<"attribute.aarch64_pstate_sm_body", "">;
def : SubtargetMethod<"isNeonAvailable",
                      "FeatureNEON && !IsStreaming && !MayBeStreaming && !StreamsInside">;

//===-- Complex patterns ---------------------------------------------------===//

// A base register or a stack object, and an offset in units of the access.
foreach size = [8, 16, 32, 64, 128] in {
  defvar bytes = !div(size, 8);
  defvar scaled = "$k / " # bytes;
  defvar fits = "$k % " # bytes # " == 0 && isUInt<12>(" # scaled # ")";
  def : ComplexMatcher<!cast<ComplexPattern>("am_indexed" # size), OperandMatcher<2, [
    MatchCase<(G_FRAME_INDEX $object), (ops $object, 0)>,
    MatchCase<(ptradd (G_FRAME_INDEX $object), imm:$k), (ops $object, scaled), fits>,
    MatchCase<(ptradd $base, imm:$k), (ops $base, scaled), fits>,
    MatchCase<(ops node:$base), (ops $base, 0)>]>>;
}

// Twelve bits, shifted left by 0 or 12.
def Immediate12 : OperandMatcher<2, [
  MatchCase<(ops imm:$k), (ops $k, 0), "isUInt<12>($k)">,
  MatchCase<(ops imm:$k), (ops "$k >> 12", 12), "isShiftedUInt<12, 12>($k)">]>;
def NegatedImmediate12 : OperandMatcher<2, [
  MatchCase<(ops imm:$k), (ops "-$k", 0), "$k != 0 && isUInt<12>(-$k)">]>;
foreach size = [32, 64] in {
  def : ComplexMatcher<!cast<ComplexPattern>("addsub_shifted_imm" # size), Immediate12>;
  def : ComplexMatcher<!cast<ComplexPattern>("neg_addsub_shifted_imm" # size), NegatedImmediate12>;
}

//===-- What LLVM selects in C++ -------------------------------------------===//

def : Pat<(i64 (G_FRAME_INDEX $object)), (ADDXri $object, 0, 0)>;
def : Pat<(ptradd GPR64:$base, GPR64:$index), (ADDXrr $base, $index)>;
def : Pat<(ptradd GPR64:$base, (i64 (Immediate12 $k, $shift))), (ADDXri $base, $k, $shift)>;

def conditionCode : GuardFunction<["p"], [{
  return $p == CmpInst::ICMP_EQ ? 0 : $p == CmpInst::ICMP_NE ? 1
       : $p == CmpInst::ICMP_UGE ? 2 : $p == CmpInst::ICMP_ULT ? 3
       : $p == CmpInst::ICMP_UGT ? 8 : $p == CmpInst::ICMP_ULE ? 9
       : $p == CmpInst::ICMP_SGE ? 10 : $p == CmpInst::ICMP_SLT ? 11
       : $p == CmpInst::ICMP_SGT ? 12 : 13;
}]>;

multiclass Compared<dag comparison, dag subtraction> {
  defvar flags = (set ?, subtraction);
  def : Pattern<(G_BRCOND (i32 comparison), $to), [flags, (Bcc "conditionCode($p)", $to)]>;
  def : Pattern<(i32 comparison), [flags, (CSINCWr WZR, WZR, "conditionCode($p) ^ 1")]>;
}
multiclass Compares<ValueType type, Instruction ofRegisters, Instruction ofImmediate> {
  defvar value = ValueOn<[type], [GPRRegBank]>;
  defm : Compared<(G_ICMP $p, value:$a, value:$b), (ofRegisters $a, $b)>;
  defm : Compared<(G_ICMP $p, value:$a, (Immediate12 $k, $shift)), (ofImmediate $a, $k, $shift)>;
}
defm : Compares<i32, SUBSWrr, SUBSWri>;
defm : Compares<i64, SUBSXrr, SUBSXri>;

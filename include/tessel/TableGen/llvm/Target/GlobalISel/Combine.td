// LLVM's vocabulary for combine rules, and what Tessel adds to it. See docs/combining.md.
#ifndef TESSEL_COMBINE_TD
#define TESSEL_COMBINE_TD

include "Target/GlobalISel/Combine.td"

// Mixed into a GICombineRule: commutative instructions match in either order, except that a
// constant stays on the right.
class Commuted;

// Mixed into a GICombineRule: `(MIFlags $instr)` also copies `nuw`, `exact` and the like. It is
// for rules that tessel-prove has proved with it.
class KeepsPoisonFlags;

// Mixed into a GICombineRule: it is meant for where an earlier rule matches too, but has an output
// that is not legal. So it gets no warning for being hidden.
class IfDeclined;

// In `apply`, a scalar type of as many bits as the expression says.
class GIScalar<code width> : GISpecialType {
  code Bits = width;
}

// The rules and groups that rewrite what cannot be selected, in the order tried.
class GILegalizer<list<GICombine> rules> {
  list<GICombine> Rules = rules;
}

// (with_offset $symbol, "expression") outputs the symbol with that much added to its offset.
def with_offset;

// A new generic instruction with a result in one bank reads only registers of these banks. Any
// other is copied to the first that can take it.
class OperandBanks<RegisterBank result, list<RegisterBank> sources> {
  RegisterBank Result = result;
  list<RegisterBank> Sources = sources;
}

// The lanes of a wave share a register of these banks, so after a loop it may no longer hold what
// an early leaver saw. No rule moves a read of one out of a loop.
class SharedByLanes<list<RegisterBank> banks> {
  list<RegisterBank> Banks = banks;
}

foreach flag = ["Disjoint", "NoUSWrap", "SameSign", "NoFPExcept"] in
  def "" # flag : MIFlagEnum<flag>;

// The predicate that gives the opposite answer, and the one that suits exchanged operands.
def inversePredicate : GuardFunction<["p"], [{
  if ($p <= CmpInst::FCMP_TRUE) return $p ^ CmpInst::FCMP_TRUE;
  if ($p <= CmpInst::ICMP_NE) return $p ^ 1;
  return ($p - CmpInst::ICMP_UGT ^ 3) + CmpInst::ICMP_UGT;
}]>;
def swappedPredicate : GuardFunction<["p"], [{
  if ($p <= CmpInst::FCMP_TRUE)
    return $p & CmpInst::FCMP_UEQ | ($p & CmpInst::FCMP_OGT) << 1 | ($p & CmpInst::FCMP_OLT) >> 1;
  if ($p <= CmpInst::ICMP_NE) return $p;
  return ($p - CmpInst::ICMP_UGT ^ 2) + CmpInst::ICMP_UGT;
}]>;

#endif // TESSEL_COMBINE_TD

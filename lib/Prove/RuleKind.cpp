#include "tessel/Prove/RuleKind.h"

using namespace llvm;

namespace tessel::prove {

using namespace TargetOpcode;

Opcode getRootOpcode(form::Rule Rule) {
  for (const form::Test Test : Rule.tests())
    if (Test.Subject.isAsk(bytecode::Query::Opcode) &&
        Test.Subject.arg(0).is(form::ExprKind::Subject) && !Test.Values.empty() &&
        static_cast<uint64_t>(Test.Values.front()) < Rule.target().Instrs.size())
      return Test.Values.front();
  return UndescribedGeneric;
}

bool isRefusal(form::Rule Rule) {
  return any_of(Rule.actions(),
                [](form::Action Each) { return Each.kind() == bytecode::Op::Refuse; });
}

static bool buildsFloatArithmetic(form::Rule Rule) {
  return any_of(Rule.actions(), [&](form::Action Each) {
    return Each.kind() == bytecode::Op::Build &&
           Rule.target().Instrs[Each.number(0)].is(table::MayRaiseFPException);
  });
}

RuleKind classify(form::Rule Rule) {
  const Opcode Opc = getRootOpcode(Rule);
  const table::Instr &Desc = Rule.target().Instrs[Opc];
  const auto Within = [&](Opcode First, Opcode Last) { return Opc >= First && Opc <= Last; };
  const auto Among = [&](std::initializer_list<Opcode> List) { return is_contained(List, Opc); };
  if (Within(G_ICMP, G_SELECT) || Among({G_BRCOND, G_IS_FPCLASS}))
    return RuleKind::Compare;
  if (Within(G_EXTRACT, G_BITCAST) || Within(G_ANYEXT, G_TRUNC_USAT_U) || Within(G_SEXT, G_ZEXT) ||
      Within(G_FPEXT, G_FPTOUI_SAT) ||
      Among({COPY, G_ADDRSPACE_CAST, G_INTRINSIC_LRINT, G_INTRINSIC_LLRINT, G_LROUND, G_LLROUND}))
    return RuleKind::Conversion;
  if (Within(G_FADD, G_FMAXIMUMNUM) || Within(G_FCEIL, G_FNEARBYINT) ||
      Within(G_STRICT_FADD, G_STRICT_FLDEXP) ||
      Within(G_INTRINSIC_FPTRUNC_ROUND, G_INTRINSIC_ROUNDEVEN) || Opc == G_FCONSTANT)
    return RuleKind::Float;
  if (Desc.is(table::HasSideEffects | table::IsTerminator | table::IsCall | table::IsConvergent) ||
      Within(G_VSCALE, G_VECTOR_COMPRESS) || Opc == G_PHI)
    return RuleKind::Other;
  if (Desc.is(table::MayLoad | table::MayStore) || Within(G_FRAME_INDEX, G_CONSTANT_POOL) ||
      Among({G_PTR_ADD, G_PTRMASK, G_BLOCK_ADDR, G_JUMP_TABLE}))
    return RuleKind::Addressing;
  if (buildsFloatArithmetic(Rule))
    return RuleKind::Float;
  return Opc == G_INTRINSIC ? RuleKind::Other : RuleKind::Integer;
}

} // namespace tessel::prove

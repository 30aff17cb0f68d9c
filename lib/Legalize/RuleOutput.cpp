// Builds what a legalization rule says. Unlike the combiner, the legalizer never declines a rule:
// what is not legal in the output is visited next.
#include "Driver.h"

#include "tessel/MIR/Verifier.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

static bool isExtension(Opcode Opc) { return Opc == G_ANYEXT || Opc == G_SEXT || Opc == G_ZEXT; }

MO Driver::takeLocal(const MachineInstr &Root, form::Expr Local) {
  MO &Operand = Locals[Local.value()];
  if (LLT &Type = LocalTypes[Local.value()]; Type.isValid())
    Operand = MO::use(MF->createGenericVReg(std::exchange(Type, {})));
  if (Operand.isPhysicalReg())
    fail(Root, "its rule needs a virtual register");
  return Operand.isVirtualReg() ? MO::use(Operand.getReg()) : Operand;
}

void Driver::buildGeneric(const MachineInstr &Root, form::Action Build) {
  const auto Opc = static_cast<Opcode>(Build.number(0));
  const auto Items = Build.items();
  if (isExtension(Opc) && range_size(Items) == 2) {
    const int64_t Result = (*Items.begin()).expr(0).value();
    const MO &Source = Locals[(*std::next(Items.begin())).expr(0).value()];
    // This is the commonest output, and mostly comes to nothing.
    if (const LLT Type = LocalTypes[Result];
        Type.isScalar() && Source.isVirtualReg() && Source.Id < FirstNew &&
        MF->getVRegDef(Source.getReg()) && MF->getVRegDef(Source.getReg()) != &Root &&
        none_of(
            Root.defs(), [&](const MO &Each) { return Each.Id == Source.Id; }) &&
        MF->getType(Source.getReg()).isScalar() &&
        getBits(Source.getReg()) < Type.getSizeInBits()) {
      Locals[Result] = MO::use(extend(Opc, Source.getReg(), Type.getSizeInBits()));
      LocalTypes[Result] = {};
      return;
    }
  }

  SmallVector<MO, 8> Operands;
  for (const form::Item Each : Items) {
    if (Each.kind() == bytecode::Item::Intrinsic) {
      const StringRef Name = Description.getName(table::NameKind::Intrinsic, Each.number(0));
      Operands.push_back(MO::make(OperandKind::Intrinsic, MF->internText(Name), Each.number(0)));
    } else if (Each.kind() == bytecode::Item::RestOf) {
      fail(Root, "its rule passes on any number of operands");
    } else {
      Operands.push_back(takeLocal(Root, Each.expr(0)));
      if (Each.kind() == bytecode::Item::Def)
        Operands.back().Flags = RegState::Define;
    }
  }
  if (Operands.size() > 1 && Operands[0].isVirtualReg() && Operands[1].isImm()) {
    const unsigned Bits = getBits(Operands[0].getReg());
    if (Opc == G_CONSTANT && Bits != 0)
      Operands[1] = MO::cimm(Bits, SignExtend64(Operands[1].Value, std::min(Bits, 64U)));
    else if (Opc == G_ICMP || Opc == G_FCMP)
      Operands[1] = MO::predicate(static_cast<CmpPredicate>(Operands[1].Value));
  }
  const MachineInstr &Built =
      B.addList(Opc, Operands, Locals[Build.expr(1).value()].Value & MachineInstr::SpelledFlags,
                Build.number(2) ? Root.Memory : MachineInstr::MemRefs());
  if (!Options.VerifiesOutputs)
    return;
  if (const std::string Found = checkGenericInstr(*MF, Built); !Found.empty())
    fail(Root, "the " + MF->getOpcodeName(Built) + " of its rule would be invalid: " + Found);
}

bool Driver::applyRule(MachineInstr &MI) {
  const GIMatchTableExecutor::Match Found = Executor.match(MI);
  if (!Found)
    return false;
  const form::Rule Rule(Description, Found.getRule());
  if (Listener)
    Listener->offered(MI, Rule.index());
  const ArrayRef<MO> Inputs = Executor.getInputs(Found);
  Locals.assign(Inputs.begin(), Inputs.end());
  Locals.resize(Rule.numLocals(), MO::physical(0));
  LocalTypes.assign(Rule.numLocals(), {});
  FirstNew = MF->getNumVRegs();

  for (const form::Action Each : Rule.actions()) {
    switch (Each.kind()) {
    case bytecode::Op::SetOperand:
    case bytecode::Op::SetImm:
      break;
    case bytecode::Op::NewValue: {
      const MO &Model = Locals[Each.expr(1).value()];
      LLT Type = Each.number(3)         ? Description.Shapes[Each.number(3)]
                 : Model.isVirtualReg() ? MF->getType(Model.getReg())
                 : Model.isImm() && Model.Value > 0 && Model.Value <= LLT::MaxScalarBits
                     ? LLT::scalar(Model.Value)
                     : LLT();
      if (!Type.isValid())
        return fail(MI, "its rule needs a type that there cannot be");
      if (Each.number(5) != 0)
        Type = LLT::pointer(Each.number(5) - 1, Type.getScalarSizeInBits());
      LocalTypes[Each.number(0)] = Type;
      break;
    }
    case bytecode::Op::BuildGeneric:
      buildGeneric(MI, Each);
      break;
    case bytecode::Op::ReplaceReg: {
      const MO Old = takeLocal(MI, Each.expr(0));
      const MO New = takeLocal(MI, Each.expr(1));
      if (!Old.isVirtualReg() || !New.isVirtualReg() || Old.Id == New.Id ||
          MF->getInfo(Old.getReg()).Type != MF->getInfo(New.getReg()).Type)
        return fail(MI, "its rule replaces a register by one of another type");
      replace(Old.getReg(), New.getReg());
      break;
    }
    default:
      return fail(MI, "its rule does what only a combine rule may");
    }
    if (Fault)
      return false;
  }
  return true;
}

} // namespace tessel::legalize

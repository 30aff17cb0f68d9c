// Builds what a legalization rule says. Unlike the combiner, the legalizer never declines a rule:
// what is not legal in the output is visited next.
#include "Driver.h"

#include "tessel/MIR/Verifier.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

static bool isExtension(Opcode Opc) { return Opc == G_ANYEXT || Opc == G_SEXT || Opc == G_ZEXT; }

[[gnu::always_inline]] inline MO Driver::takeLocal(const MachineInstr &Root, uint32_t Local) {
  MO &Operand = Locals[Local];
  if (LLT &Type = LocalTypes[Local]; Type.isValid())
    return Operand = MO::use(MF->createGenericVReg(std::exchange(Type, {})));
  if (Operand.isPhysicalReg()) [[unlikely]]
    fail(Root, "its rule needs a virtual register");
  return Operand.isVirtualReg() ? MO::use(Operand.getReg()) : Operand;
}

/// To extend an input is the commonest output, and mostly comes to nothing.
bool Driver::extendInput(const MachineInstr &Root, const Recipe::Step &Build) {
  const uint32_t Result = Build.Operands[0].Number;
  const MO &Source = Locals[Build.Operands[1].Number];
  const LLT Type = LocalTypes[Result];
  if (!Type.isScalar() || !Source.isVirtualReg() || Source.Id >= FirstNew)
    return false;
  const MachineInstr *Def = MF->getVRegDef(Source.getReg());
  const LLT Narrow = MF->getType(Source.getReg());
  const bool IsResult = any_of(Root.defs(), [&](const MO &Each) { return Each.Id == Source.Id; });
  if (!Def || IsResult || !Narrow.isScalar() || Narrow.getSizeInBits() >= Type.getSizeInBits())
    return false;
  Locals[Result] = MO::use(extend(Build.Opc, Source.getReg(), Type.getSizeInBits()));
  LocalTypes[Result] = {};
  return true;
}

void Driver::buildGeneric(const MachineInstr &Root, const Recipe::Step &Build) {
  const Opcode Opc = Build.Opc;
  SmallVector<MO, 8> Operands;
  for (const auto [Kind, Number] : Build.Operands) {
    if (Kind == Recipe::Operand::Intrinsic) [[unlikely]] {
      const StringRef Name = Description.getName(table::NameKind::Intrinsic, Number);
      Operands.push_back(MO::make(OperandKind::Intrinsic, MF->internText(Name), Number));
      continue;
    }
    Operands.push_back(takeLocal(Root, Number));
    if (Kind == Recipe::Operand::Def)
      Operands.back().Flags = RegState::Define;
  }
  if (Operands.size() > 1 && Operands[1].isImm() && Operands[0].isVirtualReg()) {
    const unsigned Bits = getBits(Operands[0].getReg());
    if (Opc == G_CONSTANT && Bits != 0)
      Operands[1] = MO::cimm(Bits, SignExtend64(Operands[1].Value, std::min(Bits, 64U)));
    else if (Opc == G_ICMP || Opc == G_FCMP)
      Operands[1] = MO::predicate(static_cast<CmpPredicate>(Operands[1].Value));
  }
  const MachineInstr &Built =
      B.addList(Opc, Operands, Locals[Build.Flags].Value & MachineInstr::SpelledFlags,
                Build.AccessesMemory ? Root.Memory : MachineInstr::MemRefs());
  if (!Options.VerifiesOutputs)
    return;
  if (const std::string Found = checkGenericInstr(*MF, Built); !Found.empty())
    fail(Root, "the " + MF->getOpcodeName(Built) + " of its rule would be invalid: " + Found);
}

void Driver::replaceLocal(const MachineInstr &Root, const Recipe::Step &Replace) {
  const MO Old = takeLocal(Root, Replace.Operands[0].Number);
  const MO New = takeLocal(Root, Replace.Operands[1].Number);
  if (!Old.isVirtualReg() || !New.isVirtualReg() || Old.Id == New.Id ||
      MF->getInfo(Old.getReg()).Type != MF->getInfo(New.getReg()).Type)
    fail(Root, "its rule replaces a register by one of another type");
  else
    replace(Old.getReg(), New.getReg());
}

/// Invalid if there can be no such type.
[[gnu::always_inline]] inline LLT Driver::findType(const Recipe::NewValue &Value) const {
  const MO &Model = Locals[Value.Model];
  const LLT Type = Value.Type.isValid()                ? Value.Type
                   : LocalTypes[Value.Model].isValid() ? LocalTypes[Value.Model]
                   : Model.isVirtualReg()              ? MF->getType(Model.getReg())
                   : Model.isImm() && Model.Value > 0 && Model.Value <= LLT::MaxScalarBits
                       ? LLT::scalar(Model.Value)
                       : LLT();
  return Value.AddressSpace && Type.isValid()
             ? LLT::pointer(*Value.AddressSpace, Type.getScalarSizeInBits())
             : Type;
}

bool Driver::applyRule(MachineInstr &MI) {
  const GIMatchTableExecutor::Match Found = Executor.match(MI);
  if (!Found)
    return false;
  if (Listener)
    Listener->offered(MI, Found.getRule());
  std::unique_ptr<Recipe> &Known = Recipes[Found.getRule()];
  if (!Known) [[unlikely]] {
    Known = std::make_unique<Recipe>(Description, Found.getRule());
    Locals.resize(std::max<size_t>(Locals.size(), Known->NumLocals));
    LocalTypes.resize(Locals.size());
  }
  if (Known->Fault)
    return fail(MI, Known->Fault);
  const ArrayRef<MO> Inputs = Executor.getInputs(Found).take_front(Known->NumLocals);
  std::fill(copy(Inputs, Locals.begin()), Locals.begin() + Known->NumLocals, MO::physical(0));
  std::fill_n(LocalTypes.begin(), Known->NumLocals, LLT());
  FirstNew = MF->getNumVRegs();

  for (const Recipe::NewValue &Each : Known->NewValues) {
    LocalTypes[Each.Local] = findType(Each);
    if (!LocalTypes[Each.Local].isValid())
      return fail(MI, "its rule needs a type that there cannot be");
  }
  for (const Recipe::Step &Each : Known->Steps) {
    if (Each.Kind == Recipe::Step::Replace)
      replaceLocal(MI, Each);
    else if (!isExtension(Each.Opc) || Each.Operands.size() != 2 || !extendInput(MI, Each))
      buildGeneric(MI, Each);
  }
  return !Fault;
}

} // namespace tessel::legalize

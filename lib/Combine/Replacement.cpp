#include "Replacement.h"

#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MIR/Verifier.h"
#include "tessel/Table/GenericOperands.h"

using namespace llvm;

namespace tessel::combine {

using MO = MachineOperand;

static const char *needsRegister() { return "it needs a virtual register that has a type"; }

void Replacement::startFunction(MachineFunction &Function, ArrayRef<BlockId> PostOrder) {
  Loops.startFunction(Function, PostOrder);
  MF = &Function;
  Legal.startFunction(Function);
  Spare.clear();
}

bool Replacement::isGenericReg(const MO &Operand) const {
  return isWholeReg(Operand) && !(Operand.Flags & RegState::Undef) &&
         MF->getInfo(Operand.getReg()).Type;
}

bool Replacement::canRead(const MO &Used) {
  if (!isGenericReg(Used))
    return decline(needsRegister);
  return Loops.canRead(Used.getReg(), *Root, Block) || decline([&] {
           return "lanes share " + describeReg(*MF, Used.getReg()) + ", which a loop may overwrite";
         });
}

std::optional<VReg> Replacement::createReg(LLT Type, BankId Bank) {
  const VReg Reg = Created.emplace_back(Spare.empty() ? MF->createVReg() : Spare.pop_back_val());
  MF->setRegBank(Reg, Bank);
  if (MF->setType(Reg, Type))
    return Reg;
  decline([] { return "the function has too many types"; });
  return std::nullopt;
}

bool Replacement::insert(Opcode Opc, ArrayRef<MO> List, uint32_t Flags,
                         MachineInstr::MemRefs Memory) {
  constexpr uint32_t Inherited = MachineInstr::FrameSetup | MachineInstr::FrameDestroy;
  MachineInstr &MI = MF->createInstr(
      Opc, List, Flags | (Root->getFlags() & Inherited) | MachineInstr::SharesExtras);
  MI.Memory = Memory;
  MI.Extras = Root->Extras;
  MI.SourceOffset = Root->SourceOffset;
  MF->insert(MI, Block, Before);
  Made.push_back(&MI);
  const std::string Fault = checkGenericInstr(*MF, MI);
  return Fault.empty() || decline([&] {
           return ("its " + MF->getOpcodeName(MI) + " would be invalid: " + Fault).str();
         });
}

bool Replacement::newValue(form::Action Action) {
  const MO &TypeModel = getLocal(Action.expr(1));
  const MO &BankModel = getLocal(Action.expr(2));
  const auto Shape = static_cast<ShapeId>(Action.number(3));
  const auto Bank = static_cast<BankId>(Action.number(4));
  const unsigned Space = Action.number(5);
  const bool IsComputed =
      TypeModel.isImm() && TypeModel.Value > 0 && TypeModel.Value <= LLT::MaxScalarBits;
  if ((!Shape && !IsComputed && !isGenericReg(TypeModel)) || (!Bank && !BankModel.isVirtualReg()))
    return decline(needsRegister);
  LLT Type = Shape        ? MF->getTarget().Shapes[Shape]
             : IsComputed ? LLT::scalar(TypeModel.Value)
                          : MF->getType(TypeModel.getReg());
  if (Space != 0)
    Type = LLT::pointer(Space - 1, Type.getScalarSizeInBits());
  const std::optional<VReg> Reg = createReg(Type, Bank ? Bank : getBank(*MF, BankModel.getReg()));
  if (Reg)
    Locals[Action.number(0)] = MO::use(*Reg);
  return Reg.has_value();
}

/// A vector has the value in each element.
bool Replacement::buildConstant(VReg Result, int64_t Value) {
  const LLT Type = MF->getType(Result);
  const unsigned Bits = Type.getScalarSizeInBits();
  const std::optional<VReg> Element =
      Type.isVector() ? createReg(Type.getScalarType(), getBank(*MF, Result)) : Result;
  const MO Constant =
      MO::cimm(Bits, bytecode::applyOperator(bytecode::ExprOp::SignExtend, Value, Bits));
  if (!Element || !insert(TargetOpcode::G_CONSTANT, {MO::def(*Element), Constant}))
    return false;
  if (!Type.isVector())
    return true;
  Operands List = {MO::def(Result)};
  List.append(Type.isScalable() ? 1 : Type.getNumElements(), MO::use(*Element));
  return insert(Type.isScalable() ? TargetOpcode::G_SPLAT_VECTOR : TargetOpcode::G_BUILD_VECTOR,
                List);
}

/// Zero if none of the banks can take a copy of the register.
static BankId findBankFor(const MachineFunction &MF, VReg Reg, uint32_t Banks) {
  for (; Banks != 0; Banks &= Banks - 1)
    if (canCopyTo(MF, Reg, countr_zero(Banks)))
      return countr_zero(Banks);
  return 0;
}

/// Puts the operands that have one type in one bank, and each in a bank that the result allows.
bool Replacement::settleBanks(Opcode Opc, Operands &List) {
  const TargetDescription &Target = MF->getTarget();
  const unsigned NumDefs = count_if(List, std::mem_fn(&MO::isDef));
  const uint32_t Readable =
      List.front().isDef()
          ? Target.Banks[getBank(*MF, List.front().getReg())].OperandBanks & ~SharedByLanes
          : 0;
  std::array<BankId, 8> BankOfType = {};
  for (unsigned Index = 0; Index != List.size(); ++Index) {
    if (!List[Index].isVirtualReg())
      continue;
    const VReg Reg = List[Index].getReg();
    const unsigned Type = getOperandDesc(Target, Opc, NumDefs, Index).TypeIndex;
    const BankId Tied = Type < BankOfType.size() ? BankOfType[Type] : 0;
    const uint32_t Allowed = Tied ? 1U << Tied : Readable;
    BankId Bank = getBank(*MF, Reg);
    if (!List[Index].isDef() && Allowed != 0 && !(Allowed >> Bank & 1)) {
      Bank = findBankFor(*MF, Reg, Allowed);
      if (!Bank)
        return decline([&] {
          return describeReg(*MF, Reg) + " cannot be copied to a bank that its " +
                 Target.getName(table::NameKind::Instr, Opc).str() + " can read";
        });
      const std::optional<VReg> Copy = createReg(MF->getType(Reg), Bank);
      if (!Copy || !insert(TargetOpcode::COPY, {MO::def(*Copy), MO::use(Reg)}))
        return false;
      // A later use of the register by this instruction can share the copy.
      for (unsigned Later = List.size(); Later-- != Index;)
        if (List[Later].isVirtualUse() && List[Later].getReg() == Reg &&
            getOperandDesc(Target, Opc, NumDefs, Later).TypeIndex == Type)
          List[Later] = MO::use(*Copy);
    }
    if (Type < BankOfType.size() && !Tied)
      BankOfType[Type] = Bank;
  }
  return true;
}

bool Replacement::addOperand(form::Item Item, Operands &List) {
  const auto AddUse = [&](const MO &Used) {
    List.push_back(Used.isReg() ? MO::use(Used.getReg()) : Used);
    return !Used.isReg() || canRead(Used);
  };
  if (Item.kind() == bytecode::Item::Intrinsic) {
    const StringRef Name = MF->getTarget().getName(table::NameKind::Intrinsic, Item.number(0));
    List.push_back(MO::make(OperandKind::Intrinsic, MF->internText(Name), Item.number(0)));
    return true;
  }
  const MO &Operand = getLocal(Item.expr(0));
  if (Item.kind() == bytecode::Item::Use)
    return AddUse(Operand);
  if (Item.kind() == bytecode::Item::Def) {
    List.push_back(MO::def(Operand.getReg()));
    return (isGenericReg(Operand) && !MF->getVRegDef(Operand.getReg())) || decline(needsRegister);
  }
  // The operands belong to the instruction whose first operand this is.
  const bool IsOfRoot = Root->getNumOperands() != 0 && Operand.isIdenticalTo(Root->getOperand(0));
  const MachineInstr *Owner = IsOfRoot                 ? Root
                              : Operand.isVirtualReg() ? MF->getVRegDef(Operand.getReg())
                                                       : nullptr;
  if (!Owner)
    return decline(needsRegister);
  const ArrayRef<MO> Explicit = Owner->operands().take_front(Owner->getNumExplicitOperands());
  return all_of(Explicit.drop_front(std::min<size_t>(Item.number(1), Explicit.size())), AddUse);
}

bool Replacement::buildGeneric(form::Action Action) {
  const auto Opc = static_cast<Opcode>(Action.number(0));
  Operands List;
  for (const form::Item Each : Action.items())
    if (!addOperand(Each, List))
      return false;
  const bool EndsInImm = List.size() > 1 && List[0].isDef() && List[1].isImm();
  if (Opc == TargetOpcode::G_CONSTANT && EndsInImm)
    return buildConstant(List[0].getReg(), List[1].Value);
  if ((Opc == TargetOpcode::G_ICMP || Opc == TargetOpcode::G_FCMP) && EndsInImm) {
    const auto Predicate = static_cast<CmpPredicate>(List[1].Value);
    if (!isUInt<8>(List[1].Value) ||
        Predicate > (isIntPredicate(Predicate) ? CmpPredicate::ICMP_SLE : CmpPredicate::FCMP_TRUE))
      return decline([&] { return std::to_string(List[1].Value) + " is no predicate"; });
    List[1] = MO::predicate(Predicate);
  }
  if (Opc != TargetOpcode::COPY && !List.empty() && !settleBanks(Opc, List))
    return false;
  const MachineInstr &Access = Absorbed.empty() ? *Root : *Absorbed.front();
  return insert(Opc, List, getLocal(Action.expr(1)).Value & MachineInstr::SpelledFlags,
                Action.number(2) ? Access.Memory : MachineInstr::MemRefs());
}

bool Replacement::replaceReg(const MO &Old, const MO &New) {
  if (!canRead(New))
    return false;
  if (!isGenericReg(Old) || MF->getVRegDef(Old.getReg()) || !MF->getVRegDef(New.getReg()))
    return decline(needsRegister);
  const VRegInfo &From = MF->getInfo(Old.getReg());
  const VRegInfo &To = MF->getInfo(New.getReg());
  const auto Differ = [&](const char *What) {
    return decline([&] {
      return describeReg(*MF, Old.getReg()) + " and " + describeReg(*MF, New.getReg()) +
             " differ in their " + What;
    });
  };
  if (From.Type != To.Type)
    return Differ("types");
  if (From.Bank == To.Bank && (!From.Class || From.Class == To.Class)) {
    Renamed.emplace_back(Old.getReg(), New.getReg());
    return true;
  }
  // One copy in the place of another would gain nothing, and would match again.
  if (Root->getOpcode() == TargetOpcode::COPY ||
      !canCopyTo(*MF, New.getReg(), getBank(*MF, Old.getReg())))
    return Differ("banks or classes");
  return insert(TargetOpcode::COPY, {MO::def(Old.getReg()), MO::use(New.getReg())});
}

bool Replacement::perform(form::Action Action) {
  switch (Action.kind()) {
  case bytecode::Op::NewValue:
    return newValue(Action);
  case bytecode::Op::BuildGeneric:
    return buildGeneric(Action);
  case bytecode::Op::ReplaceReg:
    return replaceReg(getLocal(Action.expr(0)), getLocal(Action.expr(1)));
  case bytecode::Op::AddOffset: {
    MO Symbol = getLocal(Action.expr(1));
    if (Symbol.Kind < OperandKind::Global || Symbol.Kind > OperandKind::BlockAddress ||
        AddOverflow(Symbol.Value, getLocal(Action.expr(2)).Value, Symbol.Value))
      return decline([] { return "its operand cannot take the offset"; });
    Locals[Action.number(0)] = Symbol;
    return true;
  }
  case bytecode::Op::AbsorbDef: {
    const MO &Result = getLocal(Action.expr(0));
    MachineInstr *Def = isGenericReg(Result) ? MF->getVRegDef(Result.getReg()) : nullptr;
    Absorbed.push_back(Def);
    return Def || decline(needsRegister);
  }
  default:
    return true;
  }
}

bool Replacement::finish() {
  for (const MO &Result : Root->defs())
    if (!Result.isVirtualReg() || (!MF->getVRegDef(Result.getReg()) &&
                                   !is_contained(make_first_range(Renamed), Result.getReg())))
      return decline(needsRegister);
  for (MachineInstr *MI : Made) {
    // Before banks are chosen, nothing can be selected yet.
    const bool HasBanks = any_of(MI->operands(), [&](const MO &Each) {
      return Each.isVirtualReg() && getBank(*MF, Each.getReg());
    });
    if (ChecksLegality && HasBanks && !Legal.isSelectable(*MI))
      return decline([&] { return "`" + describeInstr(*MF, *MI) + "` could not be selected"; });
  }
  // The last instruction inherits the symbols and markers that only one may have.
  if (!Made.empty() && Root->Extras && !Root->getFlag(MachineInstr::SharesExtras))
    MF->setFlags(*Made.back(), Made.back()->getFlags() & ~MachineInstr::SharesExtras);
  return true;
}

void Replacement::undo() {
  for (MachineInstr *MI : reverse(Made))
    MF->destroy(*MI);
  MF->insert(*Root, Block, Before);
  for (const VReg Reg : reverse(Created)) {
    KB.forget(Reg);
    Spare.push_back(Reg);
  }
}

bool Replacement::tryRule(MachineInstr &Replaced, form::Rule Rule, ArrayRef<MO> Inputs) {
  if (Replaced.getNumExplicitOperands() != Replaced.getNumOperands() ||
      Replaced.getFlag(MachineInstr::BundledWithNext) ||
      (Replaced.getPrev() && Replaced.getPrev()->getFlag(MachineInstr::BundledWithNext)))
    return decline([] { return "the instruction has implicit operands, or is in a bundle"; });
  Root = &Replaced;
  Block = Root->getBlock();
  Before = Root->getNext();
  Made.clear();
  Renamed.clear();
  Absorbed.clear();
  Created.clear();
  Locals.assign(Inputs.begin(), Inputs.end());
  Locals.resize(Rule.numLocals(), MO::physical(0));
  MF->erase(*Root);
  if (all_of(Rule.actions(), [&](form::Action Each) { return perform(Each); }) && finish())
    return true;
  undo();
  return false;
}

} // namespace tessel::combine

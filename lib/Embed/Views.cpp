#include "FunctionState.h"

#include "tessel/MIR/MIRPrinter.h"

using namespace llvm;

namespace tessel::embed {

using table::NameKind;

uint32_t Function::getNumBlocks() const {
  return State->Now == FunctionState::Stage::Failed ? 0 : State->MF.blocks().size();
}

uint32_t Function::getNumRegs() const { return getNumBlocks() ? State->MF.getNumVRegs() : 0; }

std::vector<InstrView> Function::instrs(uint32_t Block) const {
  std::vector<InstrView> Views;
  if (Block < getNumBlocks())
    for (const MachineInstr &MI : State->MF.getBlock(Block))
      Views.push_back({*State, MI});
  return Views;
}

ArrayRef<MachineBasicBlock::Successor> Function::successors(uint32_t Block) const {
  if (Block >= getNumBlocks())
    return {};
  return State->MF.getBlock(Block).Successors;
}

StringRef InstrView::getOpcodeName() const { return State->MF.getOpcodeName(*MI); }
bool InstrView::is(unsigned AnyOfFlags) const { return State->MF.getDesc(*MI).is(AnyOfFlags); }
std::string InstrView::str() const { return describeInstr(State->MF, *MI); }

SmallVector<OperandView, 8> InstrView::operands() const {
  SmallVector<OperandView, 8> Views;
  for (const MachineOperand &Each : MI->operands())
    Views.push_back({*State, *MI, Each});
  return Views;
}

SmallVector<Access, 1> InstrView::accesses() const {
  SmallVector<Access, 1> Accesses;
  for (const MachineMemOperand &Each : State->MF.getMemOperands(*MI))
    Accesses.push_back({.Type = Each.MemoryType,
                        .Alignment = uint64_t{1} << Each.LogAlign,
                        .Flags = Each.Flags,
                        .Ordering = Each.Ordering,
                        .SyncScope = Each.Text.split('"').second.split('"').first,
                        .AddressSpace = Each.AddressSpace,
                        .Ranges = Each.Ranges});
  return Accesses;
}

table::Operand OperandView::getDescription() const {
  const ArrayRef<table::Operand> Described =
      State->MF.getTarget().getOperands(State->MF.getDesc(*MI));
  const size_t Index = Viewed - MI->operands().data();
  return Index < Described.size() && Viewed->isReg() && !isImplicit() ? Described[Index]
                                                                      : table::Operand();
}

bool OperandView::isEarlyClobber() const { return getDescription().IsEarlyClobber != 0; }

std::optional<unsigned> OperandView::getTiedDef() const {
  const uint8_t Def = getDescription().TiedTo;
  return Def == table::Operand::None || isDef() ? std::nullopt : std::optional<unsigned>(Def);
}

uint32_t OperandView::getNumber() const {
  if (Viewed->isReg() || getKind() == OperandKind::Block)
    return Viewed->Id;
  return getKind() >= OperandKind::FrameIndex ? State->Around.Symbols.lookup(Viewed->Id).Number : 0;
}

StringRef OperandView::getName() const {
  const TargetDescription &Target = State->MF.getTarget();
  switch (getKind()) {
  case OperandKind::PhysicalReg:
    return Target.getName(NameKind::Register, Viewed->Id);
  case OperandKind::Predicate:
    return getPredicateName(Viewed->getPredicate());
  case OperandKind::Intrinsic:
    return Target.getName(NameKind::Intrinsic, Viewed->Value);
  case OperandKind::SubRegIndex:
    return Target.getName(NameKind::SubRegIndex, Viewed->Value);
  case OperandKind::Global:
  case OperandKind::ExternalSymbol:
  case OperandKind::RegMask:
    // One that selection made up is spelled plainly.
    return State->Around.Symbols
        .lookup_or(Viewed->Id, Surroundings::Symbol{State->MF.getText(Viewed->Id).ltrim("@&")})
        .Name;
  default:
    return {};
  }
}

int64_t OperandView::getValue() const {
  using enum OperandKind;
  return is_contained({Imm, CImm, FPImm, Global, ExternalSymbol, ConstantPool}, getKind())
             ? Viewed->Value
             : 0;
}

StringRef OperandView::getRegClass() const {
  const RegClassId Class = Viewed->isVirtualReg() ? State->MF.getInfo(Viewed->getReg()).Class : 0;
  return Class ? State->MF.getTarget().getName(NameKind::Class, Class) : "";
}

StringRef OperandView::getSubReg() const {
  const SubRegId Index = Viewed->isVirtualReg() ? Viewed->getSubReg() : 0;
  return Index ? State->MF.getTarget().getName(NameKind::SubRegIndex, Index) : "";
}

StringRef OperandView::getTargetFlags() const {
  return !Viewed->isReg() && Viewed->Tag ? State->MF.getTargetFlags(Viewed->Tag) : "";
}

} // namespace tessel::embed

#include "ExtensionTrimmer.h"

#include "Builder.h"
#include "Widths.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

/// Most processors take such a constant within an instruction.
constexpr unsigned SmallBits = 12;

void ExtensionTrimmer::addNewValues() {
  while (Values.size() != MF->getNumVRegs())
    Values.push_back({.Replacement = VReg(Values.size())});
}

VReg ExtensionTrimmer::resolve(VReg Reg) {
  while (get(Reg).Replacement != Reg)
    Reg = get(Reg).Replacement;
  return Reg;
}

std::optional<ExtensionTrimmer::Extension>
ExtensionTrimmer::asExtension(const MachineInstr &MI) const {
  if (MI.getOpcode() == G_SEXT_INREG)
    return Extension{G_SEXT, static_cast<unsigned>(MI.getOperand(2).Value)};
  const MO *Mask = MI.getOpcode() == G_AND ? findConstant(*MF, MI.getReg(2)) : nullptr;
  if (!Mask || !(Mask->Value & 1) || Mask->Value == -1)
    return std::nullopt;
  return Extension{G_ZEXT, static_cast<unsigned>(countr_one<uint64_t>(Mask->Value))};
}

[[gnu::always_inline]] inline void ExtensionTrimmer::demand(VReg Reg, unsigned Bits) {
  Value &Read = get(Reg);
  if (Bits <= Read.Demanded)
    return;
  Read.Demanded = Bits;
  if (std::exchange(Read.IsPassedOn, false))
    Raised.push_back(Reg);
}

/// One operand of an AND that has zeros above masks the other.
bool ExtensionTrimmer::passOnToMasked(const MachineInstr &And, unsigned Bits) {
  for (const unsigned Index : {1, 2}) {
    const VReg Other = And.getReg(3 - Index);
    if (!findDef(*MF, And.getReg(Index), G_AND) || Other == And.getReg(Index))
      continue;
    if (const unsigned Width = measureWidths(*MF, *Facts, Other, 1).Unsigned; Width < Bits) {
      demand(And.getReg(Index), Width);
      demand(Other, Bits);
      return true;
    }
  }
  return false;
}

void ExtensionTrimmer::passOn(const MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  unsigned Bits = WordBits;
  if (MI.getNumDefs() == 1 && MI.getOperand(0).isVirtualReg()) {
    Value &Result = get(MI.getReg(0));
    Result.IsPassedOn = true;
    if (Result.Replacement != MI.getReg(0))
      return demand(Result.Replacement, Result.Demanded);
    // All of a vector counts as read.
    Bits = MF->getType(MI.getReg(0)).isVector() ? WordBits : Result.Demanded;
  }
  // The operands from First to End are read only so far.
  unsigned First = 1;
  unsigned End = MI.getNumOperands();
  const auto GetAmount = [&]() -> std::optional<unsigned> {
    End = 2;
    const MO *Amount = findConstant(*MF, MI.getReg(2));
    return Amount ? std::optional(std::min<uint64_t>(Amount->Value, WordBits)) : std::nullopt;
  };
  switch (Opc) {
  case G_ADD:
  case G_SUB:
  case G_MUL:
  case G_OR:
  case G_XOR:
  case G_PHI:
    break;
  case G_SELECT:
    First = 2;
    break;
  case G_AND:
    if (const MO *Mask = findConstant(*MF, MI.getReg(2)))
      Bits = std::min<unsigned>(Bits, bit_width<uint64_t>(Mask->Value));
    else if (passOnToMasked(MI, Bits))
      return;
    break;
  case G_SHL:
    Bits -= std::min(Bits, GetAmount().value_or(0));
    break;
  case G_LSHR:
  case G_ASHR:
    Bits = std::min(WordBits, Bits + GetAmount().value_or(WordBits));
    break;
  case G_SEXT_INREG:
    Bits = std::min<unsigned>(Bits, MI.getOperand(2).Value);
    break;
  case G_TRUNC:
    Bits = std::min(Bits, MF->getType(MI.getReg(0)).getSizeInBits());
    break;
  case G_STORE:
    First = 0;
    End = 1;
    Bits = std::min(WordBits, MF->getMemOperands(MI).front().MemoryType.getSizeInBits());
    break;
  default:
    if (MF->getDesc(MI).is(table::IsDebug))
      return;
    const unsigned Narrow = Opc >= FirstTargetOpcode ? Facts->getNarrowWidth(Opc) : 0;
    Bits = Narrow ? Narrow : WordBits;
  }
  for (unsigned Index = MI.getNumDefs(); Index != MI.getNumOperands(); ++Index)
    if (MI.getOperand(Index).isVirtualReg())
      demand(MI.getReg(Index), Index >= First && Index < End ? Bits : WordBits);
}

void ExtensionTrimmer::settleDemands() {
  while (!Raised.empty())
    if (const MachineInstr *Def = MF->getVRegDef(Raised.pop_back_val()))
      passOn(*Def);
}

/// Whether that operand of a phi comes from outside a loop that the phi is at the head of.
bool ExtensionTrimmer::entersLoop(const MachineInstr &Phi, unsigned Index) const {
  const auto GoesBack = [&](const MO &Each) {
    return Each.Kind == OperandKind::Block && Places[Each.Id] <= Places[Phi.getBlock()];
  };
  constexpr unsigned FewEdges = 16;
  return !GoesBack(Phi.getOperand(Index + 1)) &&
         any_of(Phi.operands().take_front(2 * FewEdges), GoesBack);
}

bool ExtensionTrimmer::canExtendOperand(MachineInstr &User, unsigned Index, Extension Wanted) {
  const VReg Operand = resolve(User.getReg(Index));
  const bool MayChange = get(User.getReg(0)).Demanded <= Wanted.From;
  const bool IsConstant = findConstant(*MF, Operand) || findDef(*MF, Operand, G_IMPLICIT_DEF);
  const size_t NumEdits = Edits.size();
  const size_t NumReached = Reached.size();
  if (canExtend(Operand, Wanted))
    return true;
  if (!MayChange || !(IsConstant || (User.isPhi() && entersLoop(User, Index) && NumAdded++ < 2)))
    return false;
  Edits.truncate(NumEdits);
  while (Reached.size() != NumReached)
    get(Reached.pop_back_val()).Search = 0;
  Edits.push_back({&User, Index});
  return true;
}

/// A value that the search has reached already is taken to be extended: it will be, if all is.
bool ExtensionTrimmer::canExtend(VReg Reg, Extension Wanted) {
  const Value Known = get(Reg);
  const unsigned Made = Wanted.Kind == G_SEXT ? Known.SignedFrom : Known.UnsignedFrom;
  if (Known.Search == Search || (Made != 0 && Made <= Wanted.From))
    return true;
  MachineInstr *Def = MF->getVRegDef(Reg);
  // The bound keeps the pass linear.
  constexpr size_t MaxReached = 64;
  if (!Def || Reached.size() + Edits.size() > MaxReached ||
      (MF->getType(Reg) != LLT::scalar(WordBits) &&
       MF->getType(Reg) != LLT::scalar(WordBits >> Facts->HasHalfWords)))
    return false;
  if (measureWidths(*MF, *Facts, Reg, 2).fits(Wanted.Kind, Wanted.From))
    return true;
  get(Reg).Search = Search;
  Reached.push_back(Reg);

  const auto CanEdit = [&](bool Suits) {
    if (Suits && Known.Demanded <= Wanted.From)
      Edits.push_back({Def, 0});
    return Suits && Known.Demanded <= Wanted.From;
  };
  const auto CanExtendFrom = [&](unsigned First, unsigned Step) {
    for (unsigned Index = First; Index < Def->getNumOperands(); Index += Step)
      if (!canExtendOperand(*Def, Index, Wanted))
        return false;
    return true;
  };
  switch (Def->getOpcode()) {
  case G_LOAD:
  case G_SEXTLOAD:
  case G_ZEXTLOAD: {
    const MachineMemOperand &Access = MF->getMemOperands(*Def).front();
    return CanEdit(Access.MemoryType.getSizeInBits() == Wanted.From && !Access.isAtomic());
  }
  case G_SHL:
    if (!findConstant(*MF, Def->getReg(2)))
      return false;
    [[fallthrough]];
  case G_ADD:
  case G_SUB:
  case G_MUL:
    return CanEdit(Wanted.Kind == G_SEXT && Wanted.From == Facts->FreeSignExtension);
  case G_AND:
    if (Wanted.Kind == G_ZEXT && findConstant(*MF, Def->getReg(2)))
      return canExtendOperand(*Def, 2, Wanted);
    return CanExtendFrom(1, 1);
  case G_OR:
  case G_XOR:
    return CanExtendFrom(1, 1);
  case G_SELECT:
    return CanExtendFrom(2, 1);
  case G_PHI:
    return CanExtendFrom(1, 2);
  default:
    return false;
  }
}

void ExtensionTrimmer::apply(Edit Each, Extension Wanted) {
  MachineInstr &MI = *Each.MI;
  const LLT Type = MF->getType(MI.getReg(0));
  const bool IsSigned = Wanted.Kind == G_SEXT;
  const auto Mask = maskTrailingOnes<uint64_t>(Wanted.From);
  if (Each.Operand == 0 && MI.Memory.Count != 0)
    return MF->setOpcode(MI, IsSigned ? G_SEXTLOAD : G_ZEXTLOAD);
  if (Each.Operand == 0) {
    const VReg Result = MI.getReg(0);
    Builder B = Builder::after(*MF, MI);
    MF->setOperand(MI, 0, MO::def(B.create(Type)));
    B.value(G_SEXT_INREG, Result, MI.getReg(0), MO::imm(Wanted.From));
    return;
  }
  Builder B = MI.isPhi() ? Builder::onEdge(*MF, MI.getOperand(Each.Operand + 1).Id, MI.getBlock())
                         : Builder::ahead(*MF, MI);
  const VReg Old = resolve(MI.getReg(Each.Operand));
  const MO *Constant = findConstant(*MF, Old);
  VReg New = {};
  if (Constant || findDef(*MF, Old, G_IMPLICIT_DEF)) {
    const int64_t Bits = Constant ? Constant->Value : 0;
    New = B.constant(Type, IsSigned ? SignExtend64(Bits, Wanted.From) : Bits & Mask);
  } else {
    New = IsSigned ? B.binary(G_SEXT_INREG, Old, MO::imm(Wanted.From))
                   : B.withConstant(G_AND, Old, static_cast<int64_t>(Mask));
  }
  MF->setOperand(MI, Each.Operand, MO::use(New));
}

bool ExtensionTrimmer::extendSources(VReg Reg, Extension Wanted) {
  ++Search;
  Edits.clear();
  Reached.clear();
  NumAdded = 0;
  if (!canExtend(Reg, Wanted))
    return false;
  for (const Edit &Each : Edits) {
    apply(Each, Wanted);
    addNewValues();
  }
  for (const VReg Each : Reached)
    (Wanted.Kind == G_SEXT ? get(Each).SignedFrom : get(Each).UnsignedFrom) = Wanted.From;
  // No later search may change the bits that this one relies on.
  demand(Reg, WordBits);
  settleDemands();
  return true;
}

/// The bits of a constant that no user sees may as well be those that make it small.
bool ExtensionTrimmer::shrinkConstant(MachineInstr &MI) {
  const unsigned Demanded = get(MI.getReg(0)).Demanded;
  const MO *Constant = MI.getOpcode() == G_FREEZE ? nullptr : findConstant(*MF, MI.getReg(2));
  const LLT Type = MF->getType(MI.getReg(0));
  if (!Constant || Demanded == 0 || Demanded >= Type.getSizeInBits())
    return false;
  const int64_t Shrunk = SignExtend64(Constant->Value, Demanded);
  if (!isInt<SmallBits>(Shrunk) && (isInt<32>(Constant->Value) || !isInt<32>(Shrunk)))
    return false;
  MF->setOperand(MI, 2, MO::use(Builder::ahead(*MF, MI).constant(Type, Shrunk)));
  return true;
}

void ExtensionTrimmer::renameUses() {
  const Value *Known = Values.data();
  for (const MachineBasicBlock &Block : MF->blocks()) {
    for (MachineInstr &MI : Block) {
      // The bits that nothing reads may have changed, and such a promise is about all of them.
      if (MI.getFlag(MachineInstr::PoisonFlags))
        MF->setFlags(MI, MI.getFlags() & ~MachineInstr::PoisonFlags);
      for (const MO &Each : MI.operands().drop_front(MI.getNumDefs())) {
        if (!Each.isVirtualReg() || Known[Each.Id].Replacement == Each.getReg()) [[likely]]
          continue;
        MO Renamed = Each;
        Renamed.Id = indexOf(resolve(Each.getReg()));
        MF->setOperand(MI, &Each - MI.operands().data(), Renamed);
      }
    }
  }
  for (MachineInstr *MI : Extensions)
    if (get(MI->getReg(0)).Replacement != MI->getReg(0))
      MF->destroy(*MI);
}

void ExtensionTrimmer::startFunction(MachineFunction &Function, const TargetFacts &Known,
                                     ArrayRef<BlockId> PostOrder) {
  MF = &Function;
  Facts = &Known;
  WordBits = Function.getSubtarget().getPointerSize(0);
  Values.resize(Function.getNumVRegs());
  for (uint32_t Index = 0; Value &Each : Values)
    Each = {.Replacement = VReg(Index++)};
  Places.resize(PostOrder.size());
  for (const auto [Place, Block] : enumerate(PostOrder))
    Places[Block] = Place;
  Extensions.clear();
  WithLargeConstants.clear();
  Search = 0;
}

void ExtensionTrimmer::survey(MachineInstr &MI) {
  switch (MI.getOpcode()) {
  case G_ADD:
  case G_MUL:
  case G_AND:
  case G_OR:
  case G_XOR:
    if (const MO *Constant = findConstant(*MF, MI.getReg(2));
        Constant && !isInt<SmallBits>(Constant->Value))
      WithLargeConstants.push_back(&MI);
    [[fallthrough]];
  case G_SEXT_INREG:
    if (asExtension(MI) && !MF->getInfo(MI.getReg(0)).Class)
      Extensions.push_back(&MI);
    [[fallthrough]];
  case G_SUB:
  case G_PHI:
  case G_SELECT:
  case G_SHL:
  case G_LSHR:
  case G_ASHR:
  case G_TRUNC:
  case G_STORE:
    return passOn(MI);
  default:
    break;
  }
  if (MI.getOpcode() >= FirstTargetOpcode || MF->getDesc(MI).is(table::IsDebug))
    return passOn(MI);
  // The others read all bits, whatever is asked of their results.
  for (const MO &Each : MI.operands().drop_front(MI.getNumDefs()))
    if (Each.isVirtualReg())
      demand(Each.getReg(), WordBits);
}

void ExtensionTrimmer::trim() {
  settleDemands();

  bool HasChanged = false;
  const auto Drop = [&](MachineInstr &MI) {
    const VReg Source = resolve(MI.getReg(1));
    if (Source == MI.getReg(0))
      return;
    get(MI.getReg(0)).Replacement = Source;
    // A search that measures widths must not find what is no longer done.
    MF->setOpcode(MI, G_FREEZE);
    HasChanged = true;
  };
  for (MachineInstr *MI : Extensions)
    if (get(MI->getReg(0)).Demanded <= asExtension(*MI)->From)
      Drop(*MI);
  for (MachineInstr *MI : reverse(Extensions)) {
    const std::optional<Extension> Wanted = asExtension(*MI);
    if (!Wanted || (Wanted->Kind == G_ZEXT && !isMask_64(findConstant(*MF, MI->getReg(2))->Value)))
      continue;
    if (extendSources(resolve(MI->getReg(1)), *Wanted))
      Drop(*MI);
  }
  for (MachineInstr *MI : WithLargeConstants)
    HasChanged |= shrinkConstant(*MI);
  addNewValues();
  if (HasChanged)
    renameUses();
}

} // namespace tessel::legalize

#include "tessel/MIR/MachineFunction.h"

#include "MIR/Text/Spellings.h"

#include "tessel/MIR/MIRFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace tessel {

void MachineFunction::reset(const Subtarget &NewSubtarget) {
  // Types outlast a function, since the next one will have much the same.
  constexpr size_t TypesWorthKeeping = 256;
  if (Target != NewSubtarget.Target || Types.size() > TypesWorthKeeping) {
    Types.assign(1, {});
    TypeIds.clear();
    RecentTypes = {};
    KnowsVectorType = false;
    WidestType = 0;
  }
  STI = &NewSubtarget;
  Target = NewSubtarget.Target;
  VRegs.clear();
  // Growing to this size would copy them several times.
  constexpr size_t UsualMostVRegs = size_t{1} << 13;
  VRegs.reserve(UsualMostVRegs);
  Blocks.clear();
  Storage.reset();
  Spare = {};
  dropUseIndex();
  Texts.assign(1, {});
  TextIds.clear();
  MemOperands.clear();
  Extras.assign(1, {});
  Details.assign(1, {});
  TargetFlags.clear();
  for (const table::String &Spelling : Target->TargetFlags)
    TargetFlags.push_back(Target->str(Spelling));
  Settings.clear();
  for (const table::Setting &Setting : Target->Settings)
    Settings.push_back(Setting.Default);
  Name = JumpTableKind = {};
  Source = nullptr;
  FinalPostOrder.clear();
  HasOnlyIntegers = HasNoDebugUses = false;
  LiveIns.clear();
  StackObjects.clear();
  JumpTables.clear();
  InfoChanges.clear();
  PooledConstants.clear();
  HasTrueFlags = WasLegalized = WasGivenBanks = false;
  NeedsItsIR = IsSelected = HasCalls = MayHaveKills = false;
}

StringRef MachineFunction::getOpcodeName(const MachineInstr &MI) const {
  if (MI.Opc == TargetOpcode::Undescribed || MI.Opc == TargetOpcode::UndescribedGeneric)
    return getText(getExtras(MI).UndescribedName);
  return Target->str(getDesc(MI).Name);
}

BlockId MachineFunction::createBlock() {
  Blocks.emplace_back();
  return Blocks.size() - 1;
}

bool MachineFunction::setType(VReg Reg, LLT Type) {
  TypeId &Id = TypeIds[Type.getRaw()];
  if (!Id) {
    if (Types.size() > std::numeric_limits<TypeId>::max())
      return false;
    Id = Types.size();
    Types.push_back({Type, Target->findShape(Type)});
    KnowsVectorType |= Type.isVector();
    WidestType = std::max<uint64_t>(WidestType, Type.getSizeInBits());
  }
  RecentTypes[getRecentPlace(Type)] = Id;
  VRegs[indexOf(Reg)].Type = Id;
  VRegs[indexOf(Reg)].Shape = Types[Id].Shape;
  return true;
}

VRegDetails &MachineFunction::editDetails(VReg Reg) {
  uint32_t &Index = VRegs[indexOf(Reg)].Details;
  if (!Index) {
    Index = Details.size();
    Details.emplace_back();
  }
  return Details[Index];
}

void MachineFunction::indexUse(MachineInstr &MI, MachineOperand &Operand) {
  if (!HasUseIndex || !Operand.isVirtualUse())
    return;
  const auto Index = static_cast<uint32_t>(&Operand - MI.operands().data());
  const int64_t Handle = Uses.add(Operand.getReg(), isDebug(MI), {&MI, Index});
  Operand.Value = Handle << 32 | Operand.getSubReg();
}

void MachineFunction::unindexUse(const MachineInstr &MI, const MachineOperand &Operand) {
  if (HasUseIndex && Operand.isVirtualUse())
    Uses.remove(Operand.getReg(), isDebug(MI), Operand.Value >> 32);
}

void MachineFunction::announceCreated(MachineInstr &MI) {
  for (MachineOperand &Operand : MI.mutableOperands())
    indexUse(MI, Operand);
  for (GISelChangeObserver *Observer : Observers)
    Observer->createdInstr(MI);
}

void MachineFunction::announceErasing(MachineInstr &MI) {
  for (GISelChangeObserver *Observer : Observers)
    Observer->erasingInstr(MI);
  for (const MachineOperand &Operand : MI.operands())
    unindexUse(MI, Operand);
}

UseIndex &MachineFunction::getUseIndex() {
  if (std::exchange(HasUseIndex, true))
    return Uses;
  IsWatched = true;
  Uses.clear();
  for (const MachineBasicBlock &MBB : Blocks)
    for (MachineInstr &MI : MBB)
      for (MachineOperand &Operand : MI.mutableOperands())
        indexUse(MI, Operand);
  return Uses;
}

void MachineFunction::setOperand(MachineInstr &MI, unsigned Index, MachineOperand Operand) {
  for (GISelChangeObserver *Observer : Observers)
    Observer->changingInstr(MI);
  MachineOperand &Slot = MI.mutableOperands()[Index];
  unindexUse(MI, Slot);
  unlink(MI, Slot, VRegs.data(), isDebug(MI));
  Slot = Operand;
  link(MI, Slot, isDebug(MI));
  indexUse(MI, Slot);
  for (GISelChangeObserver *Observer : Observers)
    Observer->changedInstr(MI);
}

void MachineFunction::setFlags(MachineInstr &MI, uint32_t Flags) {
  for (GISelChangeObserver *Observer : Observers)
    Observer->changingInstr(MI);
  MI.Flags = Flags;
  for (GISelChangeObserver *Observer : Observers)
    Observer->changedInstr(MI);
}

void MachineFunction::setOpcode(MachineInstr &MI, Opcode Opc) {
  for (GISelChangeObserver *Observer : Observers)
    Observer->changingInstr(MI);
  MI.Opc = Opc;
  for (GISelChangeObserver *Observer : Observers)
    Observer->changedInstr(MI);
}

void MachineFunction::replaceUses(VReg From, VReg To, bool AreDebug) {
  while (From != To && !getUseIndex().uses(From, AreDebug).empty()) {
    const Use Next = *Uses.uses(From, AreDebug).begin();
    MachineOperand Operand = Next.User->getOperand(Next.OperandIndex);
    Operand.Id = indexOf(To);
    setOperand(*Next.User, Next.OperandIndex, Operand);
  }
}

void MachineFunction::replaceAllUses(VReg From, VReg To) {
  replaceUses(From, To, false);
  replaceUses(From, To, true);
}

void MachineFunction::renameUses(ArrayRef<VReg> NewNames, ArrayRef<VReg> Renamed,
                                 ArrayRef<const MachineOperand *> AllUses) {
  if (IsWatched) {
    for (const VReg Old : Renamed)
      replaceUses(Old, NewNames[indexOf(Old)], false);
    return;
  }
  for (const VReg Old : Renamed)
    VRegs[indexOf(NewNames[indexOf(Old)])].NumUses += std::exchange(VRegs[indexOf(Old)].NumUses, 0);
  // The function owns its operands; only its clients see them as constant.
  for (const MachineOperand *Operand : AllUses)
    const_cast<MachineOperand *>(Operand)->Id = indexOf(NewNames[Operand->Id]);
}

void MachineFunction::addObserver(GISelChangeObserver &Observer) {
  Observers.push_back(&Observer);
  IsWatched = true;
}

void MachineFunction::removeObserver(GISelChangeObserver &Observer) {
  llvm::erase(Observers, &Observer);
  IsWatched = HasUseIndex || !Observers.empty();
}

TextId MachineFunction::addText(StringRef Text) {
  Texts.push_back(Text);
  return Texts.size() - 1;
}

TextId MachineFunction::internText(StringRef Text) {
  TextId &Id = TextIds[Text];
  if (!Id)
    Id = addText(Text);
  return Id;
}

StringRef MachineFunction::saveText(StringRef Text) {
  // The null byte lets the reader scan saved text as it scans a file.
  auto *Copy =
      static_cast<char *>(Storage.allocate(alignTo(Text.size() + 1, alignof(MachineInstr))));
  *llvm::copy(Text, Copy) = '\0';
  return {Copy, Text.size()};
}

std::optional<uint8_t> MachineFunction::internTargetFlags(StringRef Spelling) {
  const size_t Index = find(TargetFlags, Spelling) - TargetFlags.begin();
  if (Index > std::numeric_limits<uint8_t>::max())
    return std::nullopt;
  if (Index == TargetFlags.size())
    TargetFlags.push_back(Spelling);
  return Index;
}

MachineInstr::MemRefs MachineFunction::addMemOperands(ArrayRef<MachineMemOperand> Added) {
  MachineInstr::MemRefs Refs;
  Refs.First = MemOperands.size();
  Refs.Count = Added.size();
  append_range(MemOperands, Added);
  return Refs;
}

InstrExtras &MachineFunction::editExtras(MachineInstr &MI) {
  if (!MI.Extras) {
    MI.Extras = Extras.size();
    Extras.emplace_back();
  }
  return Extras[MI.Extras];
}

static std::optional<int64_t> parseSetting(const TargetDescription &Target,
                                           const table::Setting &Setting, StringRef Text) {
  switch (Setting.Kind) {
  case table::SettingKind::Equals:
    return Text == Target.str(Setting.Text);
  case table::SettingKind::Register:
    return Text.consume_front("$") ? Target.find(table::NameKind::Register, Text) : std::nullopt;
  case table::SettingKind::Integer:
    break;
  }
  if (int64_t Number = 0; !Text.getAsInteger(0, Number))
    return Number;
  return yaml::parseBool(Text);
}

bool MachineFunction::setSetting(StringRef Key, StringRef Text) {
  for (const auto &[Setting, Value] : zip(Target->Settings, Settings)) {
    if (Target->str(Setting.Key) != Key)
      continue;
    const std::optional<int64_t> Parsed = parseSetting(*Target, Setting, Text);
    if (!Parsed)
      return false;
    Value = *Parsed;
  }
  return true;
}

const char *MachineFunction::getLocation(const MachineInstr &MI) const {
  return Source ? Source->Text.data() + MI.SourceOffset : nullptr;
}

APInt toAPInt(const MachineOperand &Constant) {
  return APInt(64, Constant.Value)
      .sextOrTrunc(Constant.Kind == OperandKind::CImm ? Constant.Id : 64);
}

APFloat toAPFloat(const MachineFunction &MF, const MachineOperand &Constant) {
  const fltSemantics &Semantics = *findFloatType(MF.getText(Constant.Id).take_while(isAlpha));
  return {Semantics, APInt(APFloat::getSizeInBits(Semantics), Constant.Value)};
}

} // namespace tessel

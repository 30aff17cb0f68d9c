#include "NameMap.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace tessel::host {

using table::NameKind;

NameMap::NameMap(const TargetDescription &Target, const TargetSubtargetInfo &STI)
    : TII(*STI.getInstrInfo()), TRI(*STI.getRegisterInfo()), Target(Target),
      OurClasses(TRI.getNumRegClasses()), InstrPlaces(Target.Instrs.size()),
      TheirClasses(Target.Classes.size()), TheirSubRegs(Target.SubRegIndices.size()) {
  const auto Own = seq<unsigned>(TargetOpcode::Undescribed, TII.getNumOpcodes());
  FirstReal =
      TargetOpcode::Undescribed +
      (partition_point(Own, [&](unsigned Opc) { return TII.get(Opc).isPseudo(); }) - Own.begin());
  const RegisterBankInfo &Banks = *STI.getRegBankInfo();
  for (unsigned Bank = 0; Bank != Banks.getNumRegBanks(); ++Bank)
    OurBanks.push_back(findInLowerCase(NameKind::Bank, Banks.getRegBank(Bank).getName()));
}

unsigned NameMap::findInLowerCase(NameKind Kind, StringRef Name) const {
  SmallString<128> Lower(Name);
  transform(Lower, Lower.begin(), toLower);
  return Target.find(Kind, Lower).value_or(0);
}

Opcode NameMap::importTargetOpcode(unsigned Opc) {
  Opcode &Known = OurOpcodes[Opc];
  if (!Known)
    Known = Target.find(NameKind::Instr, TII.getName(Opc))
                .value_or(TII.get(Opc).isPreISelOpcode() ? TargetOpcode::UndescribedGeneric
                                                         : TargetOpcode::Undescribed);
  return Known;
}

PhysReg NameMap::pairRegister(MCRegister Reg) {
  const PhysReg Ours = findInLowerCase(NameKind::Register, TRI.getName(Reg));
  if (Ours)
    TheirRegisters[Ours] = Reg;
  return Ours;
}

SubRegId NameMap::importSubReg(unsigned Index) {
  return Target.find(NameKind::SubRegIndex, TRI.getSubRegIndexName(Index)).value_or(0);
}

StringRef NameMap::spellTargetFlags(unsigned Flags) {
  const auto [Known, IsNew] = FlagSpellings.try_emplace(Flags);
  if (!IsNew)
    return Known->second;
  const auto [Direct, Bits] = TII.decomposeMachineOperandsTargetFlags(Flags);
  SmallVector<StringRef, 2> Names;
  for (const auto &[Value, Name] : TII.getSerializableDirectMachineOperandTargetFlags())
    if (Direct && Value == Direct)
      Names.push_back(Name);
  for (const auto &[Mask, Name] : TII.getSerializableBitmaskMachineOperandTargetFlags())
    if ((Bits & Mask) == Mask)
      Names.push_back(Name);
  if (std::string Spelling = join(Names, ", "); parseTargetFlags(Spelling) == Flags)
    Known->second = std::move(Spelling);
  return Known->second;
}

const uint32_t *NameMap::findMask(StringRef Name) {
  if (LastMask.first == Name)
    return LastMask.second;
  for (const auto &[Spelled, Mask] : zip(TRI.getRegMaskNames(), TRI.getRegMasks()))
    if (Name.equals_insensitive(Spelled))
      return (LastMask = {Name.str(), Mask}).second;
  return nullptr;
}

unsigned NameMap::parseTargetFlags(StringRef Spelling) const {
  const auto Named = concat<const std::pair<unsigned, const char *>>(
      TII.getSerializableDirectMachineOperandTargetFlags(),
      TII.getSerializableBitmaskMachineOperandTargetFlags());
  unsigned Flags = 0;
  for (const StringRef Name : split(Spelling, ',')) {
    const auto Found = find_if(Named, [&](const auto &Each) { return Name.trim() == Each.second; });
    if (Found == Named.end())
      return 0;
    Flags |= (*Found).first;
  }
  return Flags;
}

/// After the shared opcodes come the pseudo-instructions and then the others, each sorted by name.
const MCInstrDesc *NameMap::findInstr(StringRef Name) const {
  const std::string Wanted = Name.str();
  // LLVM's names lie far apart, so each is read no further than it must be.
  const auto Compare = [&](unsigned Opc) {
    return std::strcmp(TII.getName(Opc).data(), Wanted.c_str());
  };
  for (const auto Sorted : {seq<unsigned>(TargetOpcode::Undescribed, FirstReal),
                            seq<unsigned>(FirstReal, TII.getNumOpcodes())}) {
    const auto Found = partition_point(Sorted, [&](unsigned Opc) { return Compare(Opc) < 0; });
    if (Found != Sorted.end() && Compare(*Found) == 0)
      return &TII.get(*Found);
  }
  return nullptr;
}

const MCInstrDesc *NameMap::findAgreeingInstr(Opcode Opc) {
  if (Opc < TargetOpcode::Undescribed)
    return &TII.get(Opc);
  const table::Instr &Ours = Target.Instrs[Opc];
  const MCInstrDesc *Theirs = findInstr(Target.str(Ours.Name));
  const auto Covers = [&](ArrayRef<PhysReg> Listed, ArrayRef<MCPhysReg> Needed) {
    return all_of(Needed, [&](MCPhysReg Reg) { return is_contained(Listed, importRegister(Reg)); });
  };
  const bool Agrees = Theirs && Theirs->getNumOperands() == Ours.NumOperands &&
                      Theirs->getNumDefs() == Ours.NumDefs &&
                      Covers(Target.getImplicitDefs(Ours), Theirs->implicit_defs()) &&
                      Covers(Target.getImplicitUses(Ours), Theirs->implicit_uses());
  return Agrees ? Theirs : nullptr;
}

void NameMap::pairInstr(Opcode Opc) {
  TheirInstrs.push_back(findAgreeingInstr(Opc));
  InstrPlaces[Opc] = TheirInstrs.size();
}

std::string NameMap::describeMismatch(Opcode Opc) {
  const std::string Name = Target.getName(NameKind::Instr, Opc).str();
  const MCInstrDesc *Theirs = findInstr(Name);
  if (!Theirs)
    return "LLVM has no instruction " + Name;
  std::string Message = "the table does not describe " + Name + " as LLVM does, with " +
                        utostr(Theirs->getNumDefs()) + " out and " +
                        utostr(Theirs->getNumOperands() - Theirs->getNumDefs()) + " in";
  for (const MCPhysReg Reg : Theirs->implicit_defs())
    Message.append(", defining ").append(TRI.getName(Reg));
  for (const MCPhysReg Reg : Theirs->implicit_uses())
    Message.append(", using ").append(TRI.getName(Reg));
  return Message;
}

/// Stops at the first difference, where a StringRef would first measure Spelled.
static bool isSpelled(StringRef Name, const char *Spelled) {
  for (const char Letter : Name) {
    if (!*Spelled || toLower(Letter) != toLower(*Spelled))
      return false;
    ++Spelled;
  }
  return *Spelled == '\0';
}

MCRegister NameMap::findRegister(PhysReg Reg) const {
  const StringRef Name = Target.getName(NameKind::Register, Reg);
  for (unsigned Each = 1; Each != TRI.getNumRegs(); ++Each)
    if (isSpelled(Name, TRI.getName(Each)))
      return Each;
  return {};
}

const TargetRegisterClass *NameMap::findClass(RegClassId Class) const {
  const StringRef Name = Target.getName(NameKind::Class, Class);
  const MCRegisterInfo &Compact = TRI;
  for (const MCRegisterClass &Each : Compact.regclasses())
    if (isSpelled(Name, Compact.getRegClassName(&Each)))
      return TRI.getRegClass(Each.getID());
  return nullptr;
}

unsigned NameMap::findSubReg(SubRegId Index) const {
  const StringRef Name = Target.getName(NameKind::SubRegIndex, Index);
  for (unsigned Each = 1; Each != TRI.getNumSubRegIndices(); ++Each)
    if (isSpelled(Name, TRI.getSubRegIndexName(Each)))
      return Each;
  return 0;
}

} // namespace tessel::host

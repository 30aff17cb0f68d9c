#include "Counterparts.h"

#include "tessel/MIR/MIRFile.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel::semantics {

/// By register, what follows the `%` where it is defined.
static std::vector<StringRef> readSpellings(const MachineFunction &MF) {
  std::vector<StringRef> Spellings(MF.getNumVRegs());
  const StringRef Document = MF.Source->Text;
  for (const MachineBasicBlock &Block : MF.blocks())
    for (const MachineInstr &MI : Block) {
      const char *Start = MF.getLocation(MI);
      if (Start < Document.begin() || Start >= Document.end())
        continue;
      StringRef Rest = Document.substr(Start - Document.begin());
      for (const MachineOperand &Def : MI.defs())
        if (Def.isVirtualReg()) {
          Rest = Rest.split('%').second;
          Spellings[Def.Id] = Rest.take_while([](char C) { return isAlnum(C) || C == '_'; });
        }
    }
  for (auto [Index, Spelling] : enumerate(Spellings))
    if (const StringRef Name = MF.getDetails(VReg(Index)).Name; !Name.empty())
      Spelling = Name;
  return Spellings;
}

Counterparts::Counterparts(const MachineFunction &Generic, const MachineFunction &Selected)
    : Originals(Selected.getNumVRegs()) {
  if (!Generic.Source || !Selected.Source || Generic.Source->Text == Selected.Source->Text) {
    for (uint32_t Index = 0; Index != std::min(Generic.getNumVRegs(), Selected.getNumVRegs());
         ++Index)
      Originals[Index] = VReg{Index};
    return;
  }
  // A printer lists the registers, under the numbers that the generic file's reader gave them.
  const FunctionDocument::Entry *Listed = Selected.Source->find("registers");
  const bool WasPrinted = Listed && Listed->Value.contains("id");
  const std::vector<StringRef> Before = readSpellings(Generic);
  DenseMap<StringRef, VReg> BySpelling;
  for (const auto &[Index, Spelling] : enumerate(Before))
    if (!Spelling.empty())
      BySpelling[Spelling] = VReg(Index);
  const std::vector<StringRef> After = readSpellings(Selected);
  for (const auto &[Original, Spelling] : zip(Originals, After)) {
    if (uint32_t Number = 0; WasPrinted && !Spelling.getAsInteger(10, Number)) {
      if (Number < Generic.getNumVRegs())
        Original = VReg{Number};
    } else if (const auto Found = BySpelling.find(Spelling); Found != BySpelling.end()) {
      Original = Found->second;
    }
  }
}

} // namespace tessel::semantics

#include "RuleProbe.h"

#include "tessel/MIR/Verifier.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel {

RuleProbe::RuleProbe(const Target &TheTarget, const MachineFunction &Model)
    : Model(Model), Scratch(Model.getSubtarget()), Selector(TheTarget) {}

void RuleProbe::startFunction() {
  const TargetDescription &Target = Model.getTarget();
  Scratch.reset(Model.getSubtarget());
  Scratch.Name = Model.Name;
  Scratch.createBlock();
  // Settings that compare one key with several texts are all set by the one that holds.
  for (const bool Holds : {false, true}) {
    for (const auto &[Index, Setting] : enumerate(Target.Settings)) {
      const int64_t Value = Model.getSetting(Index);
      if (Value == Scratch.getSetting(Index) || Holds != (Value != 0))
        continue;
      Scratch.setSetting(Target.str(Setting.Key),
                         Setting.Kind == table::SettingKind::Integer ? itostr(Value)
                         : Setting.Kind == table::SettingKind::Register
                             ? "$" + Target.getName(table::NameKind::Register, Value).str()
                             : (Holds ? Target.str(Setting.Text) : "").str());
    }
  }
}

Error RuleProbe::selectNothing() {
  startFunction();
  return Selector.run(Scratch);
}

bool RuleProbe::trySelecting(SpelledInstr Instr, ArrayRef<EVT> Types,
                             ArrayRef<MachineMemOperand> Accesses) {
  startFunction();
  const auto Add = [&](Opcode Opc, ArrayRef<MachineOperand> Operands) -> MachineInstr & {
    MachineInstr &MI = Scratch.createInstr(Opc, Operands);
    Scratch.insert(MI, 0, nullptr);
    return MI;
  };
  for (const EVT VT : Types)
    Scratch.createGenericVReg(VT.getLLT(), VT.getBank());
  for (MachineOperand &Operand : Instr.Operands) {
    if (Operand.isVirtualUse()) {
      Add(TargetOpcode::IMPLICIT_DEF, MachineOperand::def(Operand.getReg()));
    } else if (Operand.Kind == OperandKind::Block) {
      Operand.Id = 0;
    } else if (!Operand.isReg() && Operand.Kind != OperandKind::CImm && Operand.Id) {
      Operand.Id = Scratch.addText(Model.getText(Operand.Id));
      Operand.Tag = 0;
    }
  }
  Add(Instr.Opc, Instr.Operands).Memory = Scratch.addMemOperands(Accesses);
  for (const MachineOperand &Operand : Instr.Operands)
    if (Operand.isDef() && Operand.isVirtualReg())
      Add(TargetOpcode::FAKE_USE, MachineOperand::use(Operand.getReg()));
  return !errorToBool(verifyGenericInstrs(Scratch)) && !errorToBool(Selector.run(Scratch));
}

bool RuleProbe::canSelect(const SpelledInstr &Instr, ArrayRef<EVT> Types,
                          ArrayRef<MachineMemOperand> Accesses) {
  SmallVector<uint64_t, 32> Key = {Instr.Opc, Types.size()};
  for (const EVT VT : Types)
    Key.append({VT.getLLT().getRaw(), VT.getBank()});
  for (const MachineOperand &Operand : Instr.Operands)
    Key.append({static_cast<uint64_t>(Operand.Kind) << 16 | Operand.Flags,
                static_cast<uint64_t>(Operand.Value)});
  for (const MachineMemOperand &Access : Accesses)
    Key.append({Access.MemoryType.getRaw(), Access.LogAlign, Access.Flags,
                static_cast<uint64_t>(Access.Ordering)});
  const auto [Place, IsNew] = Answers.try_emplace(
      StringRef(reinterpret_cast<const char *>(Key.data()), Key.size_in_bytes()));
  if (IsNew)
    Place->second = trySelecting(Instr, Types, Accesses);
  return Place->second;
}

} // namespace tessel

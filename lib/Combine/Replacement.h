// Builds the output of a combine rule in the place of its root, or leaves all as it was.
#pragma once

#include "Legality.h"
#include "LoopExits.h"

#include "tessel/Table/RuleForm.h"

namespace tessel::combine {

class Replacement {
public:
  /// Without any selection rule, a table does not say what is legal.
  Replacement(const Target &TheTarget, GISelKnownBits &KB, bool ChecksLegality)
      : KB(KB), Legal(TheTarget, KB), ChecksLegality(ChecksLegality) {}

  void startFunction(MachineFunction &Function, llvm::ArrayRef<BlockId> PostOrder);

  /// Erases the root and inserts the output. If that would be invalid, in the wrong banks or not
  /// selectable, it gives false, and the root is back in its place.
  bool tryRule(MachineInstr &Replaced, form::Rule Rule, llvm::ArrayRef<MachineOperand> Inputs);

  // After a success.
  llvm::SmallVector<MachineInstr *, 8> Made;
  /// Results of the root whose users are yet to read other registers.
  llvm::SmallVector<std::pair<VReg, VReg>, 2> Renamed;
  /// Whose effects now happen in the output.
  llvm::SmallVector<MachineInstr *, 1> Absorbed;

  /// After a failure, if it is wanted: why.
  std::string Reason;
  bool WantsReason = false;

private:
  using Operands = llvm::SmallVector<MachineOperand, 8>;

  bool perform(form::Action Action);
  bool newValue(form::Action Action);
  bool buildGeneric(form::Action Action);
  bool addOperand(form::Item Item, Operands &List);
  bool replaceReg(const MachineOperand &Old, const MachineOperand &New);
  bool buildConstant(VReg Result, int64_t Value);
  bool settleBanks(Opcode Opc, Operands &List);
  bool insert(Opcode Opc, llvm::ArrayRef<MachineOperand> List, uint32_t Flags = 0,
              MachineInstr::MemRefs Memory = {});
  bool finish();
  void undo();

  std::optional<VReg> createReg(LLT Type, BankId Bank);
  bool canRead(const MachineOperand &Used);
  bool isGenericReg(const MachineOperand &Operand) const;
  const MachineOperand &getLocal(form::Expr Local) const { return Locals[Local.value()]; }
  template <typename Describer> bool decline(Describer Describe) {
    if (WantsReason)
      Reason = Describe();
    return false;
  }

  GISelKnownBits &KB;
  Legality Legal;
  LoopExits Loops;
  const bool ChecksLegality;
  MachineFunction *MF = nullptr;

  MachineInstr *Root = nullptr;
  BlockId Block = 0;
  MachineInstr *Before = nullptr;
  llvm::SmallVector<MachineOperand, 16> Locals;
  /// The registers of this output, and those of outputs that were undone.
  llvm::SmallVector<VReg, 8> Created, Spare;
};

} // namespace tessel::combine

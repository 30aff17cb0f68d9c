// Moves constants and the addresses of symbols from the entry block to where they are used.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel::combine {

/// The empty group by which a target's GICombiner asks for this step.
constexpr llvm::StringLiteral LocalizerName = "localize_constants";

/// LLVM's translator defines every constant at the top of the function, where each holds a register
/// or a stack slot from then on. This moves each costly one that has one use to just ahead of that
/// use. Later passes hoist it out of a loop again if there are registers to spare.
class Localizer {
public:
  /// False if the function has no such constant, and so needs no visits.
  bool startFunction(MachineFunction &Function);

  /// Fetches the constants that User reads.
  [[gnu::always_inline]] void visit(MachineInstr &User) {
    const unsigned Count = User.getNumOperands();
    if (Count == 0)
      return;
    // One test for the usual few operands, since their number and kinds cannot be predicted.
    const MachineOperand *Operands = User.operands().data();
    const auto FromEnd = [&](unsigned Place) { return Operands[Count - std::min(Place, Count)]; };
    if (getMark(FromEnd(1)) + getMark(FromEnd(2)) + getMark(FromEnd(3)) +
        (Count - User.getNumDefs() > 3))
      fetchOperands(User);
  }

private:
  unsigned getMark(const MachineOperand &Use) const {
    return Marks[std::min<size_t>(Use.Id, Marks.size() - 1)] & Use.isVirtualReg();
  }
  bool isMovable(const MachineOperand &Use) const;
  void fetchOperands(MachineInstr &User);
  void moveAhead(VReg Reg, BlockId Block, MachineInstr *Before);

  MachineFunction *MF = nullptr;
  /// By register: one if it was movable at the start. A last zero stands for all newer ones.
  std::vector<uint8_t> Marks;
};

} // namespace tessel::combine

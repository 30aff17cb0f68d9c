// How an analysis or a worklist hears of edits to a function.
#pragma once

namespace tessel {

class MachineInstr;

class GISelChangeObserver {
public:
  virtual ~GISelChangeObserver() = default;

  /// MI is now in a block, with all its operands.
  virtual void createdInstr(MachineInstr &MI) = 0;
  /// MI is about to leave its block.
  virtual void erasingInstr(MachineInstr &MI) = 0;
  /// An operand or the flags of MI are about to change.
  virtual void changingInstr(MachineInstr &MI) = 0;
  virtual void changedInstr(MachineInstr &MI) = 0;
};

} // namespace tessel

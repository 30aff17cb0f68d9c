// One function as terms: its registers, and for each block what can be observed.
#pragma once

#include "Unknowns.h"

#include "llvm/ADT/MapVector.h"

namespace tessel::semantics {

struct Event {
  const MachineInstr *MI;
  Effect Observed;
  Term Assumed;
  llvm::SmallVector<Outcome::Requirement, 1> Required;
  /// Why its instruction has no semantics, or empty if it has.
  std::string Gap;
};

struct BlockTrace {
  std::vector<Event> Events;
  /// The number of the block that comes next, and whether that is well defined.
  Term Next = Term::None;
  Term NextAssumed = Term::None;
  const MachineInstr *FirstBranch = nullptr;
  PhysicalState Exit;
  /// The physical registers that it sets for later blocks, with the instruction that does.
  llvm::SmallMapVector<PhysReg, const MachineInstr *, 2> LeftSet;
};

/// A register that has a type holds a value of that type, and any other all the bits of its class.
class Trace {
public:
  /// What an instruction without an event needs.
  struct Condition {
    const MachineInstr *MI;
    Outcome::Requirement Required;
  };
  /// A result of an instruction that has no semantics and no effect: a function of its operands.
  struct Gap {
    const MachineInstr *MI;
    Term Result;
    std::string Reason;
  };

  Trace(const MachineFunction &MF, Unknowns &Shared, bool IsGeneric, uint32_t IgnoredFlags);

  /// Executes the blocks, each after those that dominate it. Each phi must have its value by then.
  void run(llvm::ArrayRef<BlockId> Order);

  Term &valueOf(VReg Reg) { return Values[indexOf(Reg)]; }
  Term valueOf(VReg Reg) const { return Values[indexOf(Reg)]; }
  unsigned getWidth(VReg Reg, const MachineInstr &User) const;
  /// What a virtual register operand reads.
  Term read(const MachineOperand &Use, const MachineInstr &User);
  /// Value, which is of Reg's type, as it lies in a register of Width bits.
  Term hold(Term Value, VReg Reg, unsigned Width, const MachineInstr &User);
  [[noreturn]] void giveUp(const MachineInstr &MI, const llvm::Twine &Reason) const;

  const MachineFunction &MF;
  std::vector<BlockTrace> Blocks;
  std::vector<Condition> Conditions;
  std::vector<Gap> Gaps;

private:
  template <typename T> T check(llvm::Expected<T> Result, const MachineInstr &MI) const {
    if (!Result)
      giveUp(MI, llvm::toString(Result.takeError()));
    return *Result;
  }
  void runBlock(BlockId Block);
  void runInstr(const MachineInstr &MI, BlockTrace &Into);
  void shareRepeatedLoad(const MachineInstr &MI, const Instance &Instr, Outcome &Done);
  void runOpaque(const MachineInstr &MI, const Instance &Instr, std::string Reason,
                 BlockTrace &Into);
  void observeRegisters(const MachineInstr &MI, Effect &Observed, BlockTrace &Into);
  void notePhysicalOperands(const MachineInstr &MI, BlockTrace &Into);
  void forgetSetting(PhysReg Reg, BlockTrace &Into) const;
  void notePromises(const MachineInstr &MI, const Instance &Instr, const Outcome &Done);
  Instance makeInstance(const MachineInstr &MI);
  Operand makeOperand(const MachineOperand &Given, const MachineInstr &MI);
  Term getConstant(const MachineOperand &Given, const MachineInstr &MI);
  /// The width at which MI reads or writes the register.
  unsigned getWidthIn(VReg Reg, const MachineInstr &MI) const;
  unsigned getWidthOfDef(const MachineOperand &Def, const MachineInstr &MI) const;
  void defineByEvent(llvm::ArrayRef<MachineOperand> Operands, const MachineInstr &MI,
                     Effect &Observed, BlockTrace &Into);
  BankId getBank(VReg Reg) const;
  void define(const MachineOperand &Def, Term Value, const MachineInstr &MI, BlockTrace &Into);

  Unknowns &Shared;
  Executor &Machine;
  TermPool &Terms;
  bool IsGeneric;
  uint32_t IgnoredFlags;
  std::vector<Term> Values;
  /// The branches of the block at hand: a condition and a target.
  llvm::SmallVector<std::pair<Term, Term>, 2> Branches;
  /// The plain loads since its last other event: by opcode, type, access and address.
  std::map<std::array<uint64_t, 6>, Outcome> RecentLoads;
};

/// The instruction in backquotes, on one line of a message.
std::string quote(const MachineFunction &MF, const MachineInstr &MI);

} // namespace tessel::semantics

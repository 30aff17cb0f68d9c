// Runs a match table over generic instructions.
#pragma once

#include "tessel/MatchTable/Hook.h"

namespace tessel {

/// Holds the state of one match, so each thread needs its own. It allocates only when it is made.
class GIMatchTableExecutor {
public:
  /// A rule that has matched whole. It is good until the next match or edit.
  struct Match {
    const uint8_t *Commit = nullptr;

    explicit operator bool() const { return Commit != nullptr; }
    unsigned getRule() const { return bytecode::readAddress(Commit + 1); }
  };

  /// A combine rule that has matched whole, and that its caller may still decline.
  struct Offer {
    const uint8_t *At = nullptr;

    explicit operator bool() const { return At != nullptr; }
    unsigned getRule() const { return bytecode::readAddress(At + 3); }
  };

  enum class Rules : uint8_t { Selection, Combining };

  /// Hooks has a function for each of the table's hooks, in its order.
  GIMatchTableExecutor(const TargetDescription &Target, llvm::ArrayRef<HookFunction> Hooks,
                       GISelKnownBits &KB, Rewriter &Out, Rules Tried = Rules::Selection);
  GIMatchTableExecutor(const GIMatchTableExecutor &) = delete;
  GIMatchTableExecutor &operator=(const GIMatchTableExecutor &) = delete;

  void startFunction(MachineFunction &Function);
  bool holds(unsigned Predicate) const { return Predicates[Predicate] != 0; }
  llvm::ArrayRef<uint8_t> getPredicates() const { return Predicates; }

  /// Replaces MI by the first rule that matches, and destroys it; false if none does. If the
  /// rewriter refuses, MI stays.
  bool select(MachineInstr &MI) { return select(MI, findFirstInfo(MI)); }
  /// For a caller that has findFirstInfo(MI) at hand.
  [[gnu::always_inline]] bool select(MachineInstr &MI, const VRegInfo *First) {
    return start(MI, First) != nullptr;
  }
  /// Of MI's first operand, if that is a whole virtual register.
  const VRegInfo *findFirstInfo(const MachineInstr &MI) const {
    const MachineOperand *First = MI.operands().data();
    return MI.getNumOperands() != 0 && First->isVirtualReg() && !First->getSubReg()
               ? &MF->getInfo(First->getReg())
               : nullptr;
  }

  // The same in two steps, of which the first changes nothing.
  Match match(MachineInstr &MI);
  void apply(Match Matched) { run(Matched.Commit); }

  // With Rules::Combining, these stand in for the calls above. They change nothing.
  Offer findOffer(MachineInstr &MI, const VRegInfo *First) { return {start(MI, First)}; }
  /// All that the declined rule matched must be as it was, though there may be more registers.
  Offer findNextOffer(Offer Declined) {
    return {run(Declined.At + bytecode::read<uint16_t>(Declined.At + 1))};
  }
  /// The rule's first locals, which hold all that its output takes from the match.
  llvm::ArrayRef<MachineOperand> getInputs(Offer Found) const {
    return {Locals.data(), size_t{Found.At[3 + bytecode::AddressSize]}};
  }

  /// How many rules of this function have left their output to C++.
  uint64_t getNumHookSelections() const { return NumHookSelections; }

private:
  struct Slot {
    const MachineOperand *Operands = nullptr;
    MachineInstr *MI = nullptr;
    /// Of a frame that starts here: where its locals are, and the code that builds its results.
    MachineOperand *Locals = nullptr;
    const uint8_t *Deferred = nullptr;
  };
  /// The code for each instruction of the bytecode; see Handlers.h.
  struct Handlers;
  /// Runs the instruction at PC and those after it. Gives null if the code rejects.
  using Handler = const uint8_t *(*)(GIMatchTableExecutor &, const uint8_t *PC, Slot *Frame,
                                     const VRegInfo *Regs);
  /// Where matching starts for an opcode whose first operand has a shape and a bank.
  struct CachedStart {
    uint32_t Key = ~0U;
    uint32_t Address = 0;
  };

  const uint8_t *run(const uint8_t *PC) {
    return Dispatch[*PC](*this, PC, Slots.data(), MF->getInfos().data());
  }
  /// Zero if no rule can match.
  uint32_t findStart(Opcode Opc, unsigned Kind) const;
  [[gnu::always_inline]] const uint8_t *start(MachineInstr &MI, const VRegInfo *First) {
    const unsigned Kind = First ? Subtarget::getKind(First->Shape, First->Bank) : 0;
    const uint32_t Key = Kind << 16 | MI.getOpcode();
    constexpr uint32_t GoldenRatio = 0x9e3779b1;
    CachedStart &Cached = Starts[Key * GoldenRatio >> (32 - StartBits)];
    if (Cached.Key != Key) [[unlikely]]
      Cached = {Key, findStart(MI.getOpcode(), Kind)};
    if (!Cached.Address)
      return nullptr;
    Out.begin(MI);
    Slot &Subject = Slots[bytecode::SubjectSlot];
    Subject.MI = &MI;
    Subject.Operands = MI.operands().data();
    return run(Bytes + Cached.Address);
  }

  std::array<Handler, 256> Dispatch;
  const TargetDescription &Target;
  const uint8_t *Bytes;
  const uint32_t *Roots;
  llvm::ArrayRef<HookFunction> Hooks;
  GISelKnownBits &KB;
  Rewriter &Out;
  MachineFunction *MF = nullptr;
  uint64_t NumHookSelections = 0;
  std::vector<Slot> Slots;
  std::vector<MachineOperand> Locals;
  std::vector<uint8_t> Predicates, LastPredicates;
  static constexpr unsigned StartBits = 10;
  std::array<CachedStart, 1U << StartBits> Starts;
  /// Stands where a slot must hold an instruction and has none.
  MachineInstr Nothing;
};

} // namespace tessel

// What a processor can do, read off its selection rules. There is no second list to keep in step.
//
// An instruction is tried in a function of its own, with operands of which nothing is known, and
// with each choice of banks. What a rule takes there, it takes anywhere. The answer is remembered.
#pragma once

#include "TargetFacts.h"

#include "tessel/MatchTable/GIMatchTableExecutor.h"
#include "tessel/Select/Target.h"

#include <list>

namespace tessel::legalize {

/// A bit for each bank.
using BankSet = uint32_t;

class Capabilities {
public:
  static constexpr unsigned MaxRegisters = 4;
  /// For each register among an instruction's operands, the banks that it may be in. The last
  /// entry serves for any more.
  using Banks = std::array<BankSet, MaxRegisters>;

  explicit Capabilities(const Target &TheTarget);

  void startFunction(const MachineFunction &Function);

  /// Null if no rule takes MI. The pointer lasts until the next question.
  [[gnu::always_inline]] const Banks *findBanks(const MachineInstr &MI) {
    const uint64_t Key = getKey(MI);
    Answer &Recent = Now->Recent[Key * 0x9e3779b97f4a7c15 >> 56];
    if (Recent.Key != Key) [[unlikely]]
      Recent = ask(MI, Key);
    return Recent.IsSelectable ? &Recent.Allowed : nullptr;
  }
  bool isSelectable(const MachineInstr &MI) { return findBanks(MI) != nullptr; }
  /// For an operation whose result and operands all have the type.
  bool isSelectable(Opcode Opc, LLT Type);

  /// The banks that a value of this shape can be loaded to, and so can be in.
  BankSet getHolders(ShapeId Shape) {
    std::optional<BankSet> &Known = Now->Holders[Shape];
    return Known ? *Known : *(Known = findHolders(Shape));
  }
  /// The width of an address, and of the integers that others are widened to or split into.
  unsigned getWordBits() const { return MF->getSubtarget().getPointerSize(0); }
  /// The narrowest integer that has arithmetic, and the type of a condition.
  unsigned getLeastBits() const { return getWordBits() >> Now->Facts.HasHalfWords; }
  BankId getIntegerBank() const { return Now->IntegerBank; }
  TargetFacts &getFacts() { return Now->Facts; }

private:
  struct Answer {
    uint64_t Key = 0;
    Banks Allowed = {};
    bool IsSelectable = false;
  };

  /// All that holds for one subtarget with one set of settings.
  struct Situation {
    std::vector<uint8_t> Features;
    std::vector<int64_t> Settings;
    TargetFacts Facts;
    BankId IntegerBank = 0;
    llvm::DenseMap<uint64_t, Answer> Answers = llvm::DenseMap<uint64_t, Answer>();
    std::array<Answer, 256> Recent = {};
    std::array<std::optional<BankSet>, 256> Holders = {};
  };

  /// All of MI that decides whether some rule takes it.
  [[gnu::always_inline]] uint64_t getKey(const MachineInstr &MI) const {
    uint32_t Shapes = 0;
    uint16_t Detail = 0;
    for (const MachineOperand &Each : MI.operands().take_front(MaxRegisters)) {
      Shapes <<= 8;
      if (Each.isVirtualReg())
        Shapes |= MF->getInfo(Each.getReg()).Shape;
      else if (Each.Kind == OperandKind::Intrinsic)
        Detail = Each.Value;
      else if (Each.Kind == OperandKind::Global)
        Detail = Each.Flags & (GlobalTrait::ThreadLocal | GlobalTrait::StaticTLS);
    }
    if (MI.getNumDefs() >= MaxRegisters && !MI.explicitUses().empty() &&
        MI.explicitUses().front().Kind == OperandKind::Intrinsic) [[unlikely]]
      Detail = MI.explicitUses().front().Value;
    if (MI.Memory.Count != 0) {
      const MachineMemOperand &Access = MF->getMemOperands(MI).front();
      Detail ^= std::min(Access.MemoryType.getSizeInBits(), 0xfffU) << 4 |
                static_cast<unsigned>(Access.Ordering);
    }
    return uint64_t{Shapes} << 32 | uint64_t{Detail} << 16 | MI.getOpcode();
  }

  Answer ask(const MachineInstr &MI, uint64_t Key);
  BankSet findHolders(ShapeId Shape);
  void startProbe();
  VReg createUnknown(LLT Type);
  bool matches(MachineInstr &Probe);
  Answer tryBanks(MachineInstr &Probe, llvm::ArrayRef<BankSet> Candidates);

  const TargetDescription &Target;
  GISelKnownBits KB;
  Rewriter Unused;
  GIMatchTableExecutor Selector;
  std::optional<MachineFunction> Scratch;
  const MachineFunction *MF = nullptr;
  std::list<Situation> Situations;
  Situation *Now = nullptr;
};

} // namespace tessel::legalize

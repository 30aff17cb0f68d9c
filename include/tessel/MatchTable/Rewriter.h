// Emits the selected instructions that replace one generic instruction.
#pragma once

#include "tessel/MIR/MachineFunction.h"
#include "tessel/Table/Bytecode.h"

#include "llvm/ADT/Twine.h"

#include <any>

namespace tessel {

/// Serves the executor and C++ hooks alike. It gives registers the classes that their
/// instructions demand, and carries over the root's flags, memory operands and extras.
class Rewriter {
public:
  static constexpr unsigned MainInstr =
      bytecode::TakesFlags | bytecode::TakesMemory | bytecode::TakesExtras;
  class Output;

  void startFunction(MachineFunction &Function);
  /// What is emitted from now on goes ahead of NewRoot.
  void begin(MachineInstr &NewRoot) { Root = &NewRoot; }
  MachineInstr &getRoot() const { return *Root; }
  /// Destroys the root, unless a step was refused.
  [[gnu::always_inline]] void finish() {
    if (!hasRefused())
      MF->destroy(*Root);
  }

  MachineFunction &getFunction() const { return *MF; }

  /// Adds the implicit operands that the description lists. Flags are bytecode::BuildFlag, and
  /// DeadImplicitDefs has a bit for each implicit definition that nothing reads.
  void emit(Opcode Opc, llvm::ArrayRef<MachineOperand> Operands, unsigned Flags = 0,
            unsigned DeadImplicitDefs = 0);

  void emitCopy(VReg To, VReg From, SubRegId Part = 0, unsigned Flags = 0);

  /// Emits the root's own operands under an opcode that has no classes or implicit operands and is
  /// no copy or call, and finishes.
  void finishAs(Opcode Opc);

  /// Emits a copy of the root's second operand to its first, which are virtual, and finishes.
  void finishAsCopy();

  /// What a target's hooks have worked out about its description. It starts as a T().
  template <typename T> T &getHookState() {
    if (T *State = std::any_cast<T>(&HookState))
      return *State;
    return HookState.emplace<T>();
  }

  /// The effects of MI, which the rule matched below its root, now happen in what is emitted.
  void absorb(MachineInstr &MI);

  /// The class itself, or the one that it stands for in this mode.
  RegClassId resolveClass(RegClassId Class) const { return ResolvedClasses[Class]; }
  VReg createReg(RegClassId Class) { return MF->createVReg(resolveClass(Class)); }
  /// A register in the bank of Model, of Model's type if SizeInBits is zero.
  VReg createRegLike(VReg Model, unsigned SizeInBits = 0);

  /// Reg's class, or else the default for its bank and size, or else zero.
  RegClassId getClassOrDefault(VReg Reg) const {
    const VRegInfo &Info = MF->getInfo(Reg);
    return Info.Class ? Info.Class
           : Info.Shape
               ? DefaultClasses[Info.getKind()]
               : MF->getSubtarget().findDefaultClass(Info.Bank, MF->getType(Reg).getSizeInBits());
  }
  /// Narrows Reg's class to lie within Class. False, with nothing changed, if it cannot.
  bool tryConstrain(VReg Reg, RegClassId Class);
  /// Narrows Reg's class to one whose registers have the subregister, or refuses.
  void constrainToSubReg(VReg Reg, SubRegId Index);
  /// TargetDescription::findSubRegIndex, remembered.
  SubRegId findSubRegIndex(unsigned Offset, unsigned Size) {
    KnownSubReg &Known = SubRegIndices[(Offset / 16 + Size / 16 * 33) % SubRegIndices.size()];
    if (Known.Offset != Offset || Known.Size != Size) [[unlikely]]
      Known = {Offset, Size, Target->findSubRegIndex(Offset, Size)};
    return Known.Index;
  }

  /// Gives up on the function, which is then fit only to be discarded. The first reason is kept.
  void refuse(const llvm::Twine &Reason);
  bool hasRefused() const { return !Refusal.empty(); }
  llvm::StringRef getRefusal() const { return Refusal; }

  // What the clean-up after selection needs to know of the output. What is emitted is noted.

  [[gnu::always_inline]] void noteIfCopy(MachineInstr &MI) {
    if (MI.getOpcode() == TargetOpcode::COPY && MI.getOperand(0).isVirtualReg() &&
        isWholeReg(MI.getOperand(1)))
      Copies.push_back(&MI);
  }
  /// Notes the uses among MI's operands, and says whether any operand is killed.
  [[gnu::always_inline]] bool noteUses(const MachineInstr &MI) {
    unsigned Flags = 0;
#pragma GCC unroll 1
    for (const MachineOperand &Operand : MI.operands()) {
      if (!Operand.isVirtualReg())
        continue;
      if (!(Operand.Flags & RegState::Define))
        Uses.push_back(&Operand);
      Flags |= Operand.Flags;
    }
    return Flags & RegState::Kill;
  }
  /// Those between virtual registers.
  llvm::ArrayRef<MachineInstr *> getCopies() const { return Copies; }
  /// The operands that read virtual registers.
  llvm::ArrayRef<const MachineOperand *> getUses() const { return Uses; }

private:
  /// Constrains the operands of MI that the quick way could not, with copies where need be.
  void fitOperands(MachineInstr &MI);
  void limitReads(MachineInstr &MI);
  VReg createStandIn(const MachineOperand &Operand, RegClassId Class);
  /// Makes an operand of MI the register, with a copy ahead of Before.
  MachineInstr &reroute(MachineInstr &MI, unsigned Index, VReg StandIn, MachineInstr *Before);

  MachineFunction *MF = nullptr;
  const TargetDescription *Target = nullptr;
  // Of the target and the subtarget, one load nearer.
  const RegClassId *ResolvedClasses = nullptr;
  const RegClassId *DefaultClasses = nullptr;
  const RegClassId *CommonSubClasses = nullptr;
  size_t NumClasses = 0;
  const uint8_t *HasReadLimit = nullptr;

  MachineInstr *Root = nullptr;
  std::string Refusal;
  std::vector<MachineInstr *> Copies;
  std::vector<const MachineOperand *> Uses;
  struct KnownSubReg {
    unsigned Offset = ~0U;
    unsigned Size = 0;
    SubRegId Index = 0;
  };
  std::array<KnownSubReg, 128> SubRegIndices;
  std::any HookState;
};

} // namespace tessel

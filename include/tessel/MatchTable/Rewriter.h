// Emits the selected instructions that replace one generic instruction.
#pragma once

#include "tessel/MIR/Branchless.h"
#include "tessel/MIR/MachineFunction.h"
#include "tessel/MatchTable/Bytecode.h"

#include "llvm/ADT/Twine.h"

#include <any>

namespace tessel {

/// Serves the executor and C++ hooks alike. It gives registers the classes that their
/// instructions demand, and carries over the root's flags, memory operands and extras.
class Rewriter {
public:
  static constexpr unsigned MainInstr =
      bytecode::TakesFlags | bytecode::TakesMemory | bytecode::TakesExtras;
  /// Of an instruction that a trace writes by itself.
  static constexpr unsigned MostQuickUses = 4;
  class Output;

  void startFunction(MachineFunction &Function);
  /// To be called after code that may have given the function an observer or a use index.
  void checkWatchers();
  /// What is emitted from now on goes ahead of NewRoot.
  void begin(MachineInstr &NewRoot) { Root = &NewRoot; }
  const MachineInstr &getRoot() const { return *Root; }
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

  /// Emits the root's own operands under an opcode that has no classes or implicit operands, and
  /// finishes.
  void finishAs(Opcode Opc);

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
    return Info.Class || Info.Shape
               ? getClassByShape(Info)
               : MF->getSubtarget().findDefaultClass(Info.Bank, MF->getType(Reg).getSizeInBits());
  }
  /// Narrows Reg's class to lie within Class. False, with nothing changed, if it cannot.
  bool tryConstrain(VReg Reg, RegClassId Class);
  /// Narrows Reg's class to one whose registers have the subregister, or refuses.
  void constrainToSubReg(VReg Reg, SubRegId Index);
  /// TargetDescription::findSubRegIndex, remembered.
  SubRegId findSubRegIndex(unsigned Offset, unsigned Size);

  /// Gives up on the function, which is then fit only to be discarded. The first reason is kept.
  void refuse(const llvm::Twine &Reason);
  bool hasRefused() const { return !Refusal.empty(); }
  llvm::StringRef getRefusal() const { return Refusal; }

  // What the clean-up after selection needs to know of the output. What is emitted is noted.

  [[gnu::always_inline]] void note(MachineInstr &MI, const table::Instr &Desc) {
    if (MI.getOpcode() == TargetOpcode::COPY)
      Copies.push_back(&MI);
    else if (Desc.is(table::IsCall)) [[unlikely]]
      MF->HasCalls |= !Desc.is(table::IsReturn);
  }
  /// Notes the uses among MI's operands, and says whether any is killed.
  [[gnu::always_inline]] bool noteUses(const MachineInstr &MI) {
    reserveUses(MI.getNumOperands());
    const MachineOperand **Next = NextUse;
    unsigned Flags = 0;
    // Without a branch, since the kinds of operands cannot be predicted.
#pragma GCC unroll 1
    for (const MachineOperand &Operand : MI.operands()) {
      const bool IsVirtual = Operand.isVirtualReg();
      *Next = &Operand;
      Next += IsVirtual & ~Operand.Flags & RegState::Define;
      Flags |= Operand.Flags & -static_cast<unsigned>(IsVirtual);
    }
    NextUse = Next;
    return Flags & RegState::Kill;
  }
  llvm::ArrayRef<MachineInstr *> getCopies() const { return Copies; }
  /// The operands that read virtual registers.
  llvm::ArrayRef<const MachineOperand *> getUses() const { return {Uses.data(), NextUse}; }

private:
  RegClassId getClassByShape(const VRegInfo &Info) const {
    return chooseWithoutBranch(Info.Class != 0, Info.Class,
                               DefaultClasses[Subtarget::getKind(Info.Shape, Info.Bank)]);
  }
  bool hasRoomForUses(size_t Count) const {
    return reinterpret_cast<uintptr_t>(NextUse) + Count * sizeof(void *) <=
           reinterpret_cast<uintptr_t>(UsesEnd);
  }
  void reserveUses(size_t Count) {
    if (!hasRoomForUses(Count)) [[unlikely]]
      growUses(Count);
  }
  MachineInstr &open(Opcode Opc, unsigned Flags, size_t NumOperands, unsigned NumDefs);
  void growUses(size_t Count);
  /// Constrains the operands of MI that the fast way could not, with copies where need be.
  void fitOperands(MachineInstr &MI);
  VReg createStandIn(const MachineOperand &Operand, RegClassId Class);

  MachineFunction *MF = nullptr;
  const TargetDescription *Target = nullptr;
  // Of the target and the subtarget, one load nearer.
  const table::Instr *Instrs = nullptr;
  const RegClassId *ResolvedClasses = nullptr;
  const RegClassId *DefaultClasses = nullptr;

  MachineInstr *Root = nullptr;
  /// What a trace has written and left to be settled.
  MachineInstr *Last = nullptr;

  std::string Refusal;
  llvm::SmallVector<MachineInstr *, 0> Copies;
  /// Only those ahead of NextUse are set.
  llvm::SmallVector<const MachineOperand *, 1> Uses;
  const MachineOperand **NextUse = nullptr;
  const MachineOperand **UsesEnd = nullptr;
  /// A trace writes by itself only while NextUse is ahead of this.
  const MachineOperand **QuickUsesEnd = nullptr;
  /// By offset and size in units of 16 bits: one more than the index, once known.
  std::array<std::array<uint32_t, 16>, 16> SubRegIndices = {};
  std::any HookState;
};

} // namespace tessel

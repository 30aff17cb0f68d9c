// Emits the selected instructions that replace one generic instruction.
#pragma once

#include "tessel/MIR/MachineFunction.h"
#include "tessel/MIR/ProcessorHints.h"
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
  /// Of an instruction that a trace writes by itself.
  static constexpr unsigned MostQuickUses = 4;
  class Output;

  void startFunction(MachineFunction &Function);
  /// To be called after code that may have given the function an observer or a use index.
  void checkWatchers();
  /// To be called after code that may have changed anything at all.
  void noteDisturbance() {
    CalmRegs = nullptr;
    checkWatchers();
  }
  /// Whether since calmDown there has been none of that, no refusal, and no move of the registers.
  bool isCalm() const { return CalmRegs == MF->getInfos().data(); }
  void calmDown() { CalmRegs = MF->getInfos().data(); }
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
    return Info.Class || Info.Shape
               ? getClassByShape(Info)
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

  [[gnu::always_inline]] void note(MachineInstr &MI, const table::Instr &Desc) {
    if (MI.getOpcode() == TargetOpcode::COPY) {
      if (MI.getOperand(0).isVirtualReg() && MI.getOperand(1).isVirtualReg())
        Copies.push_back(&MI);
    } else if (Desc.is(table::IsCall)) [[unlikely]] {
      MF->HasCalls |= !Desc.is(table::IsReturn);
    }
  }
  /// Notes the uses among MI's operands, and says whether any is killed.
  [[gnu::always_inline]] bool noteUses(const MachineInstr &MI) {
    reserveUses(MI.getNumOperands());
    const MachineOperand **Next = NextUse;
    unsigned Flags = 0;
#pragma GCC unroll 1
    for (const MachineOperand &Operand : MI.operands()) {
      if (!Operand.isVirtualReg())
        continue;
      *Next = &Operand;
      Next += ~Operand.Flags & RegState::Define;
      Flags |= Operand.Flags;
    }
    NextUse = Next;
    return Flags & RegState::Kill;
  }
  /// Notes a copy of two operands with a virtual source. False, with nothing noted, if room is
  /// short.
  [[gnu::always_inline]] bool tryNoteCopy(MachineInstr &Copy) {
    if (NextUse == UsesEnd || Copies.size() >= Copies.capacity())
      return false;
    *NextUse++ = &Copy.getOperand(1);
    if (Copy.getOperand(0).isVirtualReg())
      Copies.push_back(&Copy);
    return true;
  }
  /// Those between virtual registers.
  llvm::ArrayRef<MachineInstr *> getCopies() const { return Copies; }
  /// The operands that read virtual registers.
  llvm::ArrayRef<const MachineOperand *> getUses() const { return {Uses.data(), NextUse}; }

private:
  RegClassId getClassByShape(const VRegInfo &Info) const {
    return chooseWithoutBranch(Info.Class != 0, Info.Class, DefaultClasses[Info.getKind()]);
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

  const VRegInfo *CalmRegs = nullptr;
  std::string Refusal;
  llvm::SmallVector<MachineInstr *, 0> Copies;
  /// Only those ahead of NextUse are set.
  llvm::SmallVector<const MachineOperand *, 1> Uses;
  const MachineOperand **NextUse = nullptr;
  const MachineOperand **UsesEnd = nullptr;
  /// A trace writes by itself only while NextUse is ahead of this.
  const MachineOperand **QuickUsesEnd = nullptr;
  struct KnownSubReg {
    unsigned Offset = ~0U;
    unsigned Size = 0;
    SubRegId Index = 0;
  };
  std::array<KnownSubReg, 128> SubRegIndices;
  std::any HookState;
};

} // namespace tessel

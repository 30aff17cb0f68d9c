// Emits the selected instructions that replace one generic instruction.
#pragma once

#include "tessel/MIR/MachineFunction.h"
#include "tessel/MatchTable/Bytecode.h"

#include "llvm/ADT/Twine.h"

namespace tessel {

/// Serves the executor and C++ hooks alike. It gives registers the classes that their
/// instructions demand, and carries over the root's flags, memory operands and extras.
class Rewriter {
public:
  static constexpr unsigned MainInstr =
      bytecode::TakesFlags | bytecode::TakesMemory | bytecode::TakesExtras;

  void startFunction(MachineFunction &Function);
  /// What is emitted from now on goes ahead of NewRoot.
  void begin(MachineInstr &NewRoot) {
    Root = &NewRoot;
    Memory = Root->Memory;
  }
  /// Erases the root. False if a step was refused; the function is then fit only to be discarded.
  bool finish() {
    if (!Refusal.empty())
      return false;
    MF->erase(*Root);
    return true;
  }

  MachineFunction &getFunction() const { return *MF; }

  /// Adds the implicit operands that the description lists. Flags are bytecode::BuildFlag, and
  /// DeadDefs has a bit for each implicit definition that nothing reads.
  void emit(Opcode Opc, llvm::ArrayRef<MachineOperand> Operands, unsigned Flags = 0,
            unsigned DeadDefs = 0) {
    emitInstr(Opc, Operands, Flags, DeadDefs);
    if (!PendingCopies.empty())
      emitPendingCopies();
  }

  /// Takes note of an instruction that is part of the output. Those that are emitted are noted.
  void note(MachineInstr &MI) {
    if (MI.getOpcode() == TargetOpcode::COPY)
      Copies.push_back(&MI);
    MF->HasCalls |= (MF->getDesc(MI).Flags & (table::IsCall | table::IsReturn)) == table::IsCall;
  }
  llvm::ArrayRef<MachineInstr *> getCopies() const { return Copies; }

  /// The effects of MI, which the rule matched below its root, now happen in what is emitted.
  void absorb(MachineInstr &MI);

  VReg createReg(RegClassId Class) { return MF->createVReg(STI->ResolvedClasses[Class]); }
  /// A register in the bank of Model, of Model's type if SizeInBits is zero.
  VReg createRegLike(VReg Model, unsigned SizeInBits = 0);

  /// Reg's class, or else the default for its bank and size, or else zero.
  RegClassId getClassOrDefault(VReg Reg) const {
    const VRegInfo &Info = MF->getInfo(Reg);
    if (Info.Class)
      return Info.Class;
    return Info.Shape ? STI->DefaultClasses[Info.Bank * Target->Shapes.size() + Info.Shape]
                      : STI->findDefaultClass(Info.Bank, MF->getType(Reg).getSizeInBits());
  }
  /// Narrows Reg's class to lie within Class. False, with nothing changed, if it cannot.
  bool tryConstrain(VReg Reg, RegClassId Class) {
    Class = STI->ResolvedClasses[Class];
    const RegClassId Narrowed = Target->getCommonSubClass(getClassOrDefault(Reg), Class);
    if (!Narrowed)
      return tryConstrainBeyondDefault(Reg, Class);
    MF->setRegClass(Reg, Narrowed);
    return true;
  }
  /// Narrows Reg's class to one whose registers have the subregister, or refuses.
  void constrainToSubReg(VReg Reg, SubRegId Index);

  /// Gives up on the function. Only the first reason is kept.
  void refuse(const llvm::Twine &Reason);
  llvm::StringRef getRefusal() const { return Refusal; }

private:
  void emitInstr(Opcode Opc, llvm::ArrayRef<MachineOperand> Operands, unsigned Flags,
                 unsigned DeadDefs);
  void emitPendingCopies();
  uint32_t getInstrFlags(const table::Instr &Desc, unsigned Flags) const;
  [[gnu::noinline]] bool tryConstrainBeyondDefault(VReg Reg, RegClassId Class);
  [[gnu::noinline]] VReg createStandIn(const MachineOperand &Operand, RegClassId Class);

  MachineFunction *MF = nullptr;
  const TargetDescription *Target = nullptr;
  const Subtarget *STI = nullptr;
  MachineInstr *Root = nullptr;
  MachineInstr::MemRefs Memory;
  std::string Refusal;
  /// Each result that awaits a copy, and the register that stands in for it.
  llvm::SmallVector<std::pair<VReg, VReg>, 2> PendingCopies;
  std::vector<MachineInstr *> Copies;
};

} // namespace tessel

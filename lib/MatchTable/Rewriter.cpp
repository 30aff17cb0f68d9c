#include "tessel/MatchTable/Rewriter.h"

#include "tessel/MIR/MIRPrinter.h"

using namespace llvm;

namespace tessel {

using MO = MachineOperand;
using table::NameKind;

void Rewriter::startFunction(MachineFunction &Function) {
  MF = &Function;
  Target = &Function.getTarget();
  STI = &Function.getSubtarget();
  Refusal.clear();
}

void Rewriter::refuse(const Twine &Reason) {
  if (Refusal.empty())
    Refusal = Reason.str();
}

void Rewriter::absorb(MachineInstr &MI) {
  MF->setFlags(MI, MI.getFlags() | MachineInstr::Folded);
  if (Memory.Count == 0) {
    Memory = MI.Memory;
    return;
  }
  SmallVector<MachineMemOperand, 4> Merged(MF->getMemOperands(Memory));
  append_range(Merged, MF->getMemOperands(MI));
  // An instruction without memory operands may do anything, which is safe.
  Memory = Merged.size() <= MachineInstr::MaxMemOperands ? MF->addMemOperands(Merged)
                                                         : MachineInstr::MemRefs();
}

VReg Rewriter::createRegLike(VReg Model, unsigned SizeInBits) {
  return MF->createGenericVReg(SizeInBits ? LLT::scalar(SizeInBits) : MF->getType(Model),
                               MF->getInfo(Model).Bank);
}

bool Rewriter::tryConstrain(VReg Reg, RegClassId Class) {
  Class = STI->ResolvedClasses[Class];
  RegClassId Narrowed = Target->getCommonSubClass(getClassOrDefault(Reg), Class);
  if (const VRegInfo &Info = MF->getInfo(Reg);
      !Narrowed && !Info.Class && (!Info.Bank || Target->Classes[Class].Banks >> Info.Bank & 1))
    Narrowed = Target->Classes[Class].Allocatable;
  if (Narrowed)
    MF->setRegClass(Reg, Narrowed);
  return Narrowed != 0;
}

void Rewriter::constrainToSubReg(VReg Reg, SubRegId Index) {
  if (const RegClassId Class = Target->getSubClassWithSubReg(getClassOrDefault(Reg), Index))
    MF->setRegClass(Reg, Class);
  else
    refuse(describeReg(*MF, Reg) + " is in no class with the subregister " +
           Target->getName(NameKind::SubRegIndex, Index));
}

/// A register of Class to stand in for Operand's, which cannot be in it.
VReg Rewriter::createCopyReg(const MachineOperand &Operand, RegClassId Class) {
  Class = STI->ResolvedClasses[Class];
  const VRegInfo &Info = MF->getInfo(Operand.getReg());
  const unsigned Size = MF->getType(Operand.getReg()).getSizeInBits();
  const BankId Own = Info.Bank ? Info.Bank : Target->getBankOfClass(Info.Class, Size);
  const BankId Other = Target->getBankOfClass(Class, Size);
  const auto [From, To] = Operand.isDef() ? std::pair(Other, Own) : std::pair(Own, Other);
  const RegClassId Allocatable = Target->Classes[Class].Allocatable;
  if (!Allocatable || Target->Banks[To].CannotCopyFrom >> From & 1)
    refuse(describeReg(*MF, Operand.getReg()) + " cannot be moved to or from the class " +
           Target->getName(NameKind::Class, Class));
  return MF->createVReg(Allocatable);
}

void Rewriter::emit(Opcode Opc, ArrayRef<MO> Operands, unsigned Flags, unsigned DeadDefs) {
  SmallVector<MO, 16> Copy(Operands);
  emitInPlace(Opc, Copy, Flags, DeadDefs);
}

void Rewriter::emitInPlace(Opcode Opc, SmallVectorImpl<MO> &Operands, unsigned Flags,
                           unsigned DeadDefs) {
  const table::Instr &Desc = Target->Instrs[Opc];
  SmallVector<std::pair<VReg, VReg>, 0> CopiesAfter;
  for (const auto &[Operand, Wanted] : zip(Operands, Target->getOperands(Desc))) {
    if (!Wanted.Class || !Operand.isVirtualReg())
      continue;
    if (Wanted.IsEarlyClobber)
      Operand.Flags |= RegState::EarlyClobber;
    if (Operand.getSubReg() || tryConstrain(Operand.getReg(), Wanted.Class))
      continue;
    const VReg StandIn = createCopyReg(Operand, Wanted.Class);
    if (Operand.isDef())
      CopiesAfter.emplace_back(Operand.getReg(), StandIn);
    else
      insert(TargetOpcode::COPY, {MO::def(StandIn), Operand}, 0);
    Operand.Id = indexOf(StandIn);
  }
  // Those of the description go ahead of any other implicit operands.
  const size_t Given = Operands.size();
  for (const PhysReg Reg : Target->getImplicitDefs(Desc)) {
    Operands.push_back(MO::physical(Reg, RegState::Implicit | RegState::Define |
                                             (DeadDefs & 1 ? RegState::Dead : 0)));
    DeadDefs >>= 1;
  }
  for (const PhysReg Reg : Target->getImplicitUses(Desc))
    Operands.push_back(MO::physical(Reg, RegState::Implicit));
  if (Given != 0 && Operands[Given - 1].isImplicit())
    std::rotate(find_if(Operands, std::mem_fn(&MO::isImplicit)), Operands.begin() + Given,
                Operands.end());
  insert(Opc, Operands, Flags);
  for (const auto &[Result, StandIn] : CopiesAfter)
    insert(TargetOpcode::COPY, {MO::def(Result), MO::use(StandIn)}, 0);
}

void Rewriter::insert(Opcode Opc, ArrayRef<MO> Operands, unsigned Flags) {
  uint32_t Taken = 0;
  if (Flags & bytecode::TakesFlags)
    Taken = MachineInstr::SpelledFlags &
            ~(Flags & bytecode::TakesPoisonFlags ? 0U : MachineInstr::PoisonFlags);
  uint32_t InstrFlags = Root->getFlags() & Taken;
  if (Target->Instrs[Opc].is(table::MayRaiseFPException) &&
      !MF->getDesc(*Root).is(table::MayRaiseFPException))
    InstrFlags |= MachineInstr::NoFPExcept;
  if (!(Flags & bytecode::TakesExtras))
    InstrFlags |= MachineInstr::SharesExtras;
  MachineInstr &MI = MF->createInstr(Opc, Operands, InstrFlags);
  MI.Extras = Root->Extras;
  MI.SourceOffset = Root->SourceOffset;
  if (Flags & bytecode::TakesMemory)
    MI.Memory = Memory;
  MF->insert(MI, Root->getBlock(), Root);
}

} // namespace tessel

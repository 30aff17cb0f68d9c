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
  Copies.clear();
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

bool Rewriter::tryConstrainBeyondDefault(VReg Reg, RegClassId Class) {
  const VRegInfo &Info = MF->getInfo(Reg);
  const table::RegClass &Wanted = Target->Classes[Class];
  if (Info.Class || !Wanted.Allocatable || (Info.Bank && !(Wanted.Banks >> Info.Bank & 1)))
    return false;
  MF->setRegClass(Reg, Wanted.Allocatable);
  return true;
}

void Rewriter::constrainToSubReg(VReg Reg, SubRegId Index) {
  if (const RegClassId Class = Target->getSubClassWithSubReg(getClassOrDefault(Reg), Index))
    MF->setRegClass(Reg, Class);
  else
    refuse(describeReg(*MF, Reg) + " is in no class with the subregister " +
           Target->getName(NameKind::SubRegIndex, Index));
}

/// A register of Class to stand in for Operand's, which cannot be in it. A use is copied into it
/// now, and a definition out of it once the instruction is there.
VReg Rewriter::createStandIn(const MachineOperand &Operand, RegClassId Class) {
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
  const VReg StandIn = MF->createVReg(Allocatable);
  if (Operand.isDef())
    PendingCopies.emplace_back(Operand.getReg(), StandIn);
  else
    emitInstr(TargetOpcode::COPY, {MO::def(StandIn), Operand}, 0, 0);
  return StandIn;
}

uint32_t Rewriter::getInstrFlags(const table::Instr &Desc, unsigned Flags) const {
  uint32_t Taken = Flags & bytecode::TakesFlags ? MachineInstr::SpelledFlags : 0U;
  if (!(Flags & bytecode::TakesPoisonFlags))
    Taken &= ~MachineInstr::PoisonFlags;
  uint32_t InstrFlags = Root->getFlags() & Taken;
  if (Desc.Flags & ~MF->getDesc(*Root).Flags & table::MayRaiseFPException)
    InstrFlags |= MachineInstr::NoFPExcept;
  return InstrFlags | (Flags & bytecode::TakesExtras ? 0U : MachineInstr::SharesExtras);
}

void Rewriter::emitInstr(Opcode Opc, ArrayRef<MO> Operands, unsigned Flags, unsigned DeadDefs) {
  const table::Instr &Desc = Target->Instrs[Opc];
  const size_t Count = Operands.size() + Desc.NumImplicitDefs + Desc.NumImplicitUses;
  MachineInstr &Made = MF->emplaceBefore(
      *Root, Opc, getInstrFlags(Desc, Flags), Count, [&](MachineInstr &MI, auto Add) {
        MI.Extras = Root->Extras;
        MI.SourceOffset = Root->SourceOffset;
        MI.Memory = Flags & bytecode::TakesMemory ? Memory : MachineInstr::MemRefs();
        const size_t NumDescribed = std::min<size_t>(Operands.size(), Desc.NumOperands);
        const table::Operand *Wanted = Target->getOperands(Desc).data();
        for (MO Operand : Operands.take_front(NumDescribed)) {
          if (Operand.isVirtualReg() && Wanted->Class) {
            Operand.Flags |= Wanted->IsEarlyClobber ? RegState::EarlyClobber : 0;
            if (!Operand.getSubReg() && !tryConstrain(Operand.getReg(), Wanted->Class))
              Operand.Id = indexOf(createStandIn(Operand, Wanted->Class));
          }
          Add(Operand);
          ++Wanted;
        }
        // The implicit operands of the description go between the explicit ones and any others.
        ArrayRef<MO> Rest = Operands.drop_front(NumDescribed);
        while (!Rest.empty() && !Rest.front().isImplicit())
          Add(Rest.consume_front());
        for (const PhysReg Reg : Target->getImplicitDefs(Desc)) {
          Add(MO::physical(Reg, RegState::Implicit | RegState::Define |
                                    (DeadDefs & 1 ? RegState::Dead : 0)));
          DeadDefs >>= 1;
        }
        for (const PhysReg Reg : Target->getImplicitUses(Desc))
          Add(MO::physical(Reg, RegState::Implicit));
        for (const MO &Operand : Rest)
          Add(Operand);
      });
  note(Made);
}

void Rewriter::emitPendingCopies() {
  for (const auto &[Result, StandIn] : PendingCopies)
    emitInstr(TargetOpcode::COPY, {MO::def(Result), MO::use(StandIn)}, 0, 0);
  PendingCopies.clear();
}

} // namespace tessel

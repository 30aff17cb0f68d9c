#include "tessel/MatchTable/Rewriter.h"

#include "Output.h"

#include "tessel/MIR/MIRPrinter.h"

using namespace llvm;

namespace tessel {

using MO = MachineOperand;
using table::NameKind;

void Rewriter::startFunction(MachineFunction &Function) {
  MF = &Function;
  if (std::exchange(Target, &Function.getTarget()) != &Function.getTarget()) {
    SubRegIndices = {};
    HookState.reset();
  }
  Instrs = Target->Instrs.data();
  DescribedOperands = Target->Operands.data();
  CommonSubClasses = Target->CommonSubClasses.data();
  NumClasses = Target->Classes.size();
  ResolvedClasses = Function.getSubtarget().ResolvedClasses.data();
  DefaultClasses = Function.getSubtarget().DefaultClasses.data();
  Refusal.clear();
  Copies.clear();
  NextUse = Uses.begin();
  // Pages that are never touched cost nothing, and growing would touch all of them twice.
  Copies.reserve(Function.getNumVRegs());
  growUses(size_t{2} * Function.getNumVRegs());
}

void Rewriter::growUses(size_t Count) {
  const size_t Used = NextUse - Uses.begin();
  Uses.truncate(Used);
  Uses.reserve(Used + Count);
  Uses.resize_for_overwrite(Uses.capacity());
  NextUse = Uses.begin() + Used;
  UsesEnd = Uses.end();
}

void Rewriter::refuse(const Twine &Reason) {
  if (Refusal.empty())
    Refusal = Reason.str();
}

void Rewriter::absorb(MachineInstr &MI) {
  MF->setFlags(MI, MI.getFlags() | MachineInstr::Folded);
  MachineInstr::MemRefs &Memory = Root->Memory;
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
  Class = ResolvedClasses[Class];
  RegClassId Narrowed = Target->getCommonSubClass(getClassOrDefault(Reg), Class);
  // A register without a class may also take one beyond its bank's default.
  if (const VRegInfo &Info = MF->getInfo(Reg);
      !Narrowed && !Info.Class && (!Info.Bank || Target->Classes[Class].Banks >> Info.Bank & 1))
    Narrowed = Target->Classes[Class].Allocatable;
  if (Narrowed)
    MF->setRegClass(Reg, Narrowed);
  return Narrowed != 0;
}

SubRegId Rewriter::findSubRegIndex(unsigned Offset, unsigned Size) {
  constexpr unsigned Unit = 16;
  if ((Offset | Size) % Unit != 0 || (Offset | Size) / Unit >= SubRegIndices.size())
    return Target->findSubRegIndex(Offset, Size);
  uint32_t &Known = SubRegIndices[Offset / Unit][Size / Unit];
  if (!Known)
    Known = Target->findSubRegIndex(Offset, Size) + 1;
  return Known - 1;
}

void Rewriter::constrainToSubReg(VReg Reg, SubRegId Index) {
  if (const RegClassId Class = Target->getSubClassWithSubReg(getClassOrDefault(Reg), Index))
    MF->setRegClass(Reg, Class);
  else
    refuse(describeReg(*MF, Reg) + " is in no class with the subregister " +
           Target->getName(NameKind::SubRegIndex, Index));
}

/// A register of Class to stand in for Operand's, which cannot be in it.
VReg Rewriter::createStandIn(const MachineOperand &Operand, RegClassId Class) {
  Class = ResolvedClasses[Class];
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

void Rewriter::fitOperands(MachineInstr &MI) {
  HasMisfit = false;
  const MachineInstr *Last = &MI;
  const ArrayRef<table::Operand> Described = Target->getOperands(MF->getDesc(MI));
  for (const auto &[Index, Wanted] : enumerate(Described.take_front(MI.getNumExplicitOperands()))) {
    const MO Operand = MI.getOperand(Index);
    if (!Wanted.Class || !Operand.isVirtualReg() || Operand.getSubReg() ||
        tryConstrain(Operand.getReg(), Wanted.Class))
      continue;
    MO StandIn = Operand;
    StandIn.Id = indexOf(createStandIn(Operand, Wanted.Class));
    MF->setOperand(MI, Index, StandIn);
    MachineInstr &Copy =
        Operand.isDef() ? MF->createInstr(TargetOpcode::COPY,
                                          {MO::def(Operand.getReg()), MO::use(StandIn.getReg())},
                                          MachineInstr::SharesExtras)
                        : MF->createInstr(TargetOpcode::COPY, {MO::def(StandIn.getReg()), Operand},
                                          MachineInstr::SharesExtras);
    Copy.Extras = MI.Extras;
    Copy.SourceOffset = MI.SourceOffset;
    MF->insert(Copy, MI.getBlock(), Operand.isDef() ? Last->getNext() : &MI);
    Last = Operand.isDef() ? &Copy : Last;
    Copies.push_back(&Copy);
    noteUse(Copy.getOperand(1));
  }
}

void Rewriter::Output::settle(Rewriter &Out, MachineInstr &MI) {
  Out.note(MI, Out.Instrs[MI.getOpcode()]);
  if (Out.HasMisfit)
    Out.fitOperands(MI);
}

[[gnu::always_inline]] inline void Rewriter::Output::put(Rewriter &Out, const MO &Operand, MO *At,
                                                         const table::Operand *Wanted) {
  *At = Operand;
  if (!Operand.isVirtualReg())
    return;
  VRegInfo &Info = InstrWriter::getInfos(*Out.MF)[Operand.Id];
  if (Operand.Flags & RegState::Define) {
    Info.Def = Out.Made;
    At->Flags |= Wanted && Wanted->IsEarlyClobber ? RegState::EarlyClobber : 0;
  } else {
    ++Info.NumUses;
    noteUse(Out, At);
    // Folding may have moved a use past the one that was last.
    At->Flags &= ~RegState::Kill;
  }
  if (Wanted && Wanted->Class)
    constrain(Out, Info, Operand, Wanted->Class);
}

void Rewriter::Output::close(Rewriter &Out, MO *At, ArrayRef<MO> Rest) {
  MachineInstr &MI = *Out.Made;
  const table::Instr &Desc = Out.Instrs[MI.getOpcode()];
  const table::Operand *Described = getDescribedOperands(Out, MI.getOpcode());
  // The implicit operands of the description go between the explicit ones and any others.
  for (size_t Index = At - MI.operands().data(); !Rest.empty() && !Rest.front().isImplicit();
       ++Index)
    put(Out, Rest.consume_front(), At++, Index < Desc.NumOperands ? Described + Index : nullptr);
  At = putImplicit(Out, Desc, At);
  for (const MO &Operand : Rest)
    put(Out, Operand, At++, nullptr);
  InstrWriter::countOperands(MI);
  InstrWriter::insert(*Out.MF, MI, *Out.Root);
  settle(Out, MI);
}

void Rewriter::emit(Opcode Opc, ArrayRef<MO> Operands, unsigned Flags, unsigned DeadImplicitDefs) {
  Output::close(*this, Output::open(*this, Opc, Flags, Operands.size(), DeadImplicitDefs),
                Operands);
}

void Rewriter::finishAs(Opcode Opc) {
  if (!Output::canOverwrite(*this, Root->getNumOperands(), Root->getNumDefs())) {
    emit(Opc, Root->operands(), bytecode::TakesExtras);
    return finish();
  }
  InstrWriter::setOpcodeAndFlags(*Root, Opc, 0);
  Root->Memory = {};
  for (MO &Operand : MutableArrayRef(InstrWriter::getOperands(*Root), Root->getNumOperands())) {
    if (Operand.isVirtualUse()) {
      Operand.Flags &= ~RegState::Kill;
      Output::noteUse(*this, &Operand);
    }
  }
  note(*Root, Instrs[Opc]);
}

} // namespace tessel

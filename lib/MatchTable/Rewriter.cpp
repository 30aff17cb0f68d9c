#include "tessel/MatchTable/Rewriter.h"

#include "Output.h"

#include "MIR/ReadLimits.h"

#include "tessel/MIR/MIRPrinter.h"

using namespace llvm;

namespace tessel {

using MO = MachineOperand;
using table::NameKind;

void Rewriter::startFunction(MachineFunction &Function) {
  MF = &Function;
  if (std::exchange(Target, &Function.getTarget()) != &Function.getTarget()) {
    SubRegIndices.fill({});
    HookState.reset();
  }
  ResolvedClasses = Function.getSubtarget().ResolvedClasses.data();
  DefaultClasses = Function.getSubtarget().DefaultClasses.data();
  CommonSubClasses = Target->CommonSubClasses.data();
  NumClasses = Target->Classes.size();
  HasReadLimit = Function.getSubtarget().HasReadLimit.data();
  Refusal.clear();
  Copies.clear();
  Uses.clear();
  // Enough for most functions.
  Copies.reserve(Function.getNumVRegs() / 2);
  Uses.reserve(size_t{3} * Function.getNumVRegs() / 2);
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
  return SizeInBits ? MF->createGenericVReg(LLT::scalar(SizeInBits), MF->getInfo(Model).Bank)
                    : MF->createVRegLike(Model);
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

[[gnu::cold, gnu::noinline]] static void refuseSubReg(Rewriter &Out, VReg Reg, SubRegId Index) {
  Out.refuse(describeReg(Out.getFunction(), Reg) + " is in no class with the subregister " +
             Out.getFunction().getTarget().getName(NameKind::SubRegIndex, Index));
}

void Rewriter::constrainToSubReg(VReg Reg, SubRegId Index) {
  if (const RegClassId Class = Target->getSubClassWithSubReg(getClassOrDefault(Reg), Index))
    MF->setRegClass(Reg, Class);
  else
    refuseSubReg(*this, Reg, Index);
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

MachineInstr &Rewriter::reroute(MachineInstr &MI, unsigned Index, VReg StandIn,
                                MachineInstr *Before) {
  const MO Old = MI.getOperand(Index);
  MO New = Old;
  New.Id = indexOf(StandIn);
  New.Value = 0;
  New.Kind = OperandKind::VirtualReg;
  MF->setOperand(MI, Index, New);
  if (Old.isPhysicalReg())
    Uses.push_back(&MI.getOperand(Index));
  MachineInstr &Copy = MF->createInstr(
      TargetOpcode::COPY,
      {MO::def(Old.isDef() ? Old.getReg() : StandIn), Old.isDef() ? MO::use(StandIn) : Old},
      MachineInstr::SharesExtras);
  Copy.Extras = MI.Extras;
  Copy.SourceOffset = MI.SourceOffset;
  MF->insert(Copy, MI.getBlock(), Before);
  noteIfCopy(Copy);
  noteUses(Copy);
  return Copy;
}

void Rewriter::fitOperands(MachineInstr &MI) {
  const MachineInstr *Latest = &MI;
  const ArrayRef<table::Operand> Described = Target->getOperands(MF->getDesc(MI));
  for (const auto &[Index, Wanted] : enumerate(Described.take_front(MI.getNumExplicitOperands()))) {
    const MO &Operand = MI.getOperand(Index);
    if (!Wanted.Class || !isWholeReg(Operand) || tryConstrain(Operand.getReg(), Wanted.Class))
      continue;
    if (const VReg StandIn = createStandIn(Operand, Wanted.Class); Operand.isDef())
      Latest = &reroute(MI, Index, StandIn, Latest->getNext());
    else
      reroute(MI, Index, StandIn, &MI);
  }
  limitReads(MI);
}

void Rewriter::limitReads(MachineInstr &MI) {
  while (const std::optional<ExcessRead> Excess = findExcessRead(*MF, MI)) {
    if (!Excess->Instead)
      return refuse(describeReadLimit(*MF, MI));
    reroute(MI, Excess->Operand, MF->createVReg(Excess->Instead), &MI);
  }
}

void Rewriter::emit(Opcode Opc, ArrayRef<MO> Operands, unsigned Flags, unsigned DeadImplicitDefs) {
  const table::Instr &Desc = Target->Instrs[Opc];
  if (Desc.is(table::MayRaiseFPException) && !MF->getDesc(*Root).is(table::MayRaiseFPException))
    Flags |= bytecode::IsQuiet;
  MF->HasCalls |= Desc.is(table::IsCall) && !Desc.is(table::IsReturn);
  const uint32_t Total = Operands.size() + Desc.NumImplicitDefs + Desc.NumImplicitUses;
  Output Made(*this, InstrWriter::getInfos(*MF),
              Target->findReadLimit(Opc) ? -1 : std::numeric_limits<int>::max());
  Made.insert(Total);
  MO *At = Made.describe(Opc, Flags, {Total, 0, 0});
  const auto Put = [&](const table::Operand &Wanted) __attribute__((always_inline)) {
    MO Operand = Operands.consume_front();
    if (Operand.isVirtualUse()) {
      // Folding may have moved a use past the one that was last.
      Operand.Flags &= ~RegState::Kill;
      return Made.putUse(*At++, Operand, resolveClass(Wanted.Class));
    }
    Operand.Flags |= Operand.isVirtualReg() && Wanted.IsEarlyClobber ? RegState::EarlyClobber : 0;
    Made.putDef(*At++, Operand, resolveClass(Wanted.Class));
  };
  // The implicit operands of the description go between the explicit ones and any others.
  ArrayRef<table::Operand> Described = Target->getOperands(Desc);
  while (!Operands.empty() && !Operands.front().isImplicit())
    Put(Described.empty() ? table::Operand() : Described.consume_front());
  for (const PhysReg Reg : Target->getImplicitDefs(Desc)) {
    *At++ = MO::physical(Reg, RegState::Implicit | RegState::Define |
                                  (DeadImplicitDefs & 1) * RegState::Dead);
    DeadImplicitDefs >>= 1;
  }
#pragma GCC unroll 1
  for (const PhysReg Reg : Target->getImplicitUses(Desc))
    *At++ = MO::physical(Reg, RegState::Implicit);
  while (!Operands.empty())
    Put({});
  InstrWriter::countOperands(*Made.MI);
  InstrWriter::announce(*MF, *Made.MI);
  Made.close();
}

void Rewriter::emitCopy(VReg To, VReg From, SubRegId Part, unsigned Flags) {
  Output Made(*this, InstrWriter::getInfos(*MF), 1);
  Made.insert(2);
  MO *Operands = Made.describe(TargetOpcode::COPY, Flags, {2, 1, 0});
  Made.putDef(Operands[0], MO::def(To), 0);
  Made.putUse(Operands[1], MO::use(From, Part), 0);
  InstrWriter::announce(*MF, *Made.MI);
  Made.close();
}

void Rewriter::finishAs(Opcode Opc) {
  const InstrWriter::Counts Operands = InstrWriter::getCounts(*Root);
  if (Operands.Implicit != 0 || InstrWriter::isWatched(*MF)) {
    emit(Opc, Root->operands(), bytecode::TakesExtras);
    return finish();
  }
  InstrWriter::setHeader(*Root, {.Operands = Operands, .Opc = Opc});
  if (noteUses(*Root))
    for (MO &Operand : MutableArrayRef(InstrWriter::getOperands(*Root), Operands.Total))
      if (Operand.isVirtualUse())
        Operand.Flags &= ~RegState::Kill;
}

void Rewriter::finishAsCopy() {
  const VReg To = Root->getReg(0);
  const VReg From = Root->getReg(1);
  const InstrWriter::Counts Old = InstrWriter::getCounts(*Root);
  if (InstrWriter::isWatched(*MF) || Old.Defs != 1 || Old.Total > 3 ||
      (Old.Total == 3 && Root->getOperand(2).isReg())) {
    emitCopy(To, From, 0, bytecode::TakesExtras);
    return finish();
  }
  InstrWriter::setHeader(*Root, {.Operands = {2, 1, 0}, .Opc = TargetOpcode::COPY});
  MO *Operands = InstrWriter::getOperands(*Root);
  Operands[0] = MO::def(To);
  Operands[1] = MO::use(From);
  Uses.push_back(&Operands[1]);
  Copies.push_back(Root);
}

} // namespace tessel

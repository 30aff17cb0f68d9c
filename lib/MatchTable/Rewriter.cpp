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
    SubRegIndices.fill({});
    HookState.reset();
  }
  Instrs = Target->Instrs.data();
  ResolvedClasses = Function.getSubtarget().ResolvedClasses.data();
  DefaultClasses = Function.getSubtarget().DefaultClasses.data();
  Refusal.clear();
  Copies.clear();
  NextUse = Uses.begin();
  // Enough for most functions.
  Copies.reserve(Function.getNumVRegs() / 2);
  growUses(size_t{3} * Function.getNumVRegs() / 2);
}

void Rewriter::growUses(size_t Count) {
  const size_t Used = NextUse - Uses.begin();
  Uses.truncate(Used);
  Uses.reserve(Used + Count + MostQuickUses);
  Uses.resize_for_overwrite(Uses.capacity());
  NextUse = Uses.begin() + Used;
  UsesEnd = Uses.end();
  checkWatchers();
}

void Rewriter::checkWatchers() {
  QuickUsesEnd =
      hasRefused() || InstrWriter::isWatched(*MF) ? Uses.begin() : UsesEnd - MostQuickUses;
}

void Rewriter::refuse(const Twine &Reason) {
  if (Refusal.empty())
    Refusal = Reason.str();
  noteDisturbance();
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

void Rewriter::fitOperands(MachineInstr &MI) {
  const MachineInstr *Latest = &MI;
  const ArrayRef<table::Operand> Described = Target->getOperands(MF->getDesc(MI));
  for (const auto &[Index, Wanted] : enumerate(Described.take_front(MI.getNumExplicitOperands()))) {
    const MO Operand = MI.getOperand(Index);
    if (!Wanted.Class || !isWholeReg(Operand) || tryConstrain(Operand.getReg(), Wanted.Class))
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
    MF->insert(Copy, MI.getBlock(), Operand.isDef() ? Latest->getNext() : &MI);
    Latest = Operand.isDef() ? &Copy : Latest;
    Copies.push_back(&Copy);
    noteUses(Copy);
  }
}

[[gnu::always_inline]] inline MachineInstr &Rewriter::open(Opcode Opc, unsigned Flags,
                                                           size_t NumOperands, unsigned NumDefs) {
  const InstrWriter::Header Header =
      Output::makeHeader(*Target, Root->getOpcode(), Opc, Flags, NumOperands, NumDefs);
  while (true) {
    if (MachineInstr *Made = Output::tryOpen(*this, Header)) [[likely]]
      return *Made;
    Output::makeRoom(*this, Header.Operands.Total);
  }
}

void Rewriter::emit(Opcode Opc, ArrayRef<MO> Operands, unsigned Flags, unsigned DeadImplicitDefs) {
  MachineInstr &MI = open(Opc, Flags, Operands.size(), 0);
  MO *At = InstrWriter::getOperands(MI);
  VRegInfo *Regs = InstrWriter::getInfos(*MF);
  bool Fits = true;
  const auto Put = [&](const table::Operand &Wanted) __attribute__((always_inline)) {
    MO &Operand = *At++ = Operands.consume_front();
    if (!Operand.isVirtualReg())
      return;
    if (Operand.Flags & RegState::Define) {
      Regs[Operand.Id].Def = &MI;
      Operand.Flags |= Wanted.IsEarlyClobber ? RegState::EarlyClobber : 0;
    } else {
      ++Regs[Operand.Id].NumUses;
      Output::noteUse(*this, &Operand);
      // Folding may have moved a use past the one that was last.
      Operand.Flags &= ~RegState::Kill;
    }
    if (!Wanted.Class || Operand.getSubReg())
      return;
    VRegInfo &Info = Regs[Operand.Id];
    if (const RegClassId Narrowed = Output::findNarrowed(*this, Info, resolveClass(Wanted.Class)))
      Info.Class = Narrowed;
    else
      Fits = false;
  };
  // The implicit operands of the description go between the explicit ones and any others.
  ArrayRef<table::Operand> Described = Target->getOperands(Instrs[Opc]);
  while (!Operands.empty() && !Operands.front().isImplicit())
    Put(Described.empty() ? table::Operand() : Described.consume_front());
  At = Output::putImplicit(*Target, Instrs[Opc], DeadImplicitDefs, At);
  while (!Operands.empty())
    Put({});
  InstrWriter::countOperands(MI);
  InstrWriter::insert(*MF, MI, *Root);
  Output::settle(*this, MI, Fits);
}

void Rewriter::emitCopy(VReg To, VReg From, SubRegId Part, unsigned Flags) {
  MachineInstr &MI = open(TargetOpcode::COPY, Flags, 2, 1);
  MO *Operands = InstrWriter::getOperands(MI);
  Operands[0] = MO::def(To);
  Operands[1] = MO::use(From, Part);
  InstrWriter::getInfos(*MF)[indexOf(To)].Def = &MI;
  ++InstrWriter::getInfos(*MF)[indexOf(From)].NumUses;
  Output::noteUse(*this, &Operands[1]);
  InstrWriter::insert(*MF, MI, *Root);
  // A copy of a part is never redundant.
  if (!Part)
    Copies.push_back(&MI);
}

void Rewriter::finishAs(Opcode Opc) {
  const InstrWriter::Counts Operands = InstrWriter::getCounts(*Root);
  if (Operands.Implicit != 0 || !Output::canReplace(*this, Operands)) {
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
  if (!Output::canWriteQuickly(*this) || Old.Defs != 1 || Old.Total > 3 ||
      (Old.Total == 3 && Root->getOperand(2).isReg())) {
    emitCopy(To, From, 0, bytecode::TakesExtras);
    return finish();
  }
  InstrWriter::setHeader(*Root, {.Operands = {2, 1, 0}, .Opc = TargetOpcode::COPY});
  MO *Operands = InstrWriter::getOperands(*Root);
  Operands[0] = MO::def(To);
  Operands[1] = MO::use(From);
  Output::noteUse(*this, &Operands[1]);
  Copies.push_back(Root);
}

} // namespace tessel

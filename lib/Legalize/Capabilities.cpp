#include "Capabilities.h"

#include "Builder.h"

#include "MIR/InstrWriter.h"

#include "tessel/Table/GenericOperands.h"
#include "tessel/Table/RuleForm.h"

using namespace llvm;

namespace tessel::legalize {

Capabilities::Capabilities(const class Target &TheTarget)
    : Target(TheTarget.getDescription()), KB(TheTarget.getKnownBits()),
      Selector(Target, TheTarget.getHooks(), KB, Unused) {}

void Capabilities::startFunction(const MachineFunction &Function) {
  MF = &Function;
  const auto Fits = [&](const Situation &Each) {
    return Each.Features == Function.getSubtarget().Features &&
           ArrayRef(Each.Settings) == Function.getSettings();
  };
  if (Now && Fits(*Now))
    return;
  if (const auto Found = find_if(Situations, Fits); Found != Situations.end()) {
    Now = &*Found;
    return;
  }
  constexpr size_t WorthKeeping = 16;
  if (Situations.size() == WorthKeeping)
    Situations.pop_front();
  startProbe();
  Now = &Situations.emplace_back(Situation{Function.getSubtarget().Features, Function.getSettings(),
                                           TargetFacts(Target, Selector.getPredicates())});
  const BankSet Holders = getHolders(Target.findShape(LLT::scalar(getWordBits())));
  Now->IntegerBank = Holders ? countr_zero(Holders) : 0;
}

void Capabilities::startProbe() {
  if (Scratch)
    Scratch->reset(MF->getSubtarget());
  else
    Scratch.emplace(MF->getSubtarget());
  Scratch->setSettings(MF->getSettings());
  Scratch->createBlock();
  KB.startFunction(*Scratch);
  Selector.startFunction(*Scratch);
}

VReg Capabilities::createUnknown(LLT Type) {
  const VReg Reg = Scratch->createGenericVReg(Type);
  // A rule for a value with few users must not count.
  InstrWriter::getInfos(*Scratch)[indexOf(Reg)].NumUses = 2;
  return Reg;
}

bool Capabilities::matches(MachineInstr &Probe) {
  const GIMatchTableExecutor::Match Found = Selector.match(Probe);
  return Found && none_of(form::Rule(Target, Found.getRule()).actions(),
                          [](form::Action Each) { return Each.kind() == bytecode::Op::Refuse; });
}

/// Candidates has an entry for each register of Probe.
Capabilities::Answer Capabilities::tryBanks(MachineInstr &Probe, ArrayRef<BankSet> Candidates) {
  SmallVector<uint8_t> TypeIndices;
  for (const auto &[Index, Each] : enumerate(Probe.operands()))
    if (Each.isVirtualReg())
      TypeIndices.push_back(
          getOperandDesc(Target, Probe.getOpcode(), Probe.getNumDefs(), Index).TypeIndex);
  Answer Found;
  const auto Choose = [&](const auto &Self, size_t Next) -> void {
    if (Next != Candidates.size()) {
      // A rule may test the bank of only one of the operands that have one type.
      const size_t Leader = TypeIndices[Next] == table::Operand::None
                                ? Next
                                : find(TypeIndices, TypeIndices[Next]) - TypeIndices.begin();
      const BankSet Tied = Leader == Next ? ~0U : 1U << Scratch->getInfo(VReg(Leader)).Bank;
      for (BankSet Left = Candidates[Next] & Tied; Left != 0; Left &= Left - 1) {
        Scratch->setRegBank(VReg(Next), countr_zero(Left));
        Self(Self, Next + 1);
      }
    } else if (matches(Probe)) {
      Found.IsSelectable = true;
      for (size_t Index = 0; Index != Candidates.size(); ++Index)
        Found.Allowed[std::min<size_t>(Index, MaxRegisters - 1)] |=
            1U << Scratch->getInfo(VReg(Index)).Bank;
    }
  };
  Choose(Choose, 0);
  return Found;
}

BankSet Capabilities::findHolders(ShapeId Shape) {
  if (Shape == 0)
    return 0;
  const LLT Type = Target.Shapes[Shape];
  startProbe();
  const VReg Value = createUnknown(Type);
  Builder(*Scratch, 0)
      .load(Value, createUnknown(LLT::pointer(0, getWordBits())),
            describeAccess(Type, PowerOf2Ceil(Type.getSizeInBits()), MachineMemOperand::Load));
  const BankSet All = maskTrailingOnes<BankSet>(Target.Banks.size()) & ~1U;
  return tryBanks(*Scratch->getVRegDef(Value), {All, All}).Allowed.front();
}

bool Capabilities::isSelectable(Opcode Opc, LLT Type) {
  const ShapeId Shape = Target.findShape(Type);
  const auto [Entry, IsNew] = Now->Answers.try_emplace(uint64_t{Shape} << 32 | 0xffff0000 | Opc);
  if (!IsNew)
    return Entry->second.IsSelectable;
  const SmallVector<BankSet> Candidates(Target.Instrs[Opc].NumOperands, getHolders(Shape));
  startProbe();
  SmallVector<VReg> Registers;
  while (Registers.size() != Candidates.size())
    Registers.push_back(createUnknown(Type));
  Builder(*Scratch, 0).valueOfList(Opc, Registers.front(), ArrayRef(Registers).drop_front());
  Entry->second = tryBanks(*Scratch->getBlock(0).First, Candidates);
  return Entry->second.IsSelectable;
}

Capabilities::Answer Capabilities::ask(const MachineInstr &MI, uint64_t Key) {
  if (const auto Known = Now->Answers.find(Key); Known != Now->Answers.end())
    return Known->second;
  SmallVector<BankSet> Candidates;
  for (const MachineOperand &Each : MI.operands())
    if (Each.isVirtualReg())
      Candidates.push_back(getHolders(MF->getInfo(Each.getReg()).Shape));

  Answer Found;
  // The choices of banks grow as a power of this.
  constexpr size_t MaxProbed = 12;
  if (Candidates.size() <= MaxProbed) {
    startProbe();
    SmallVector<MachineOperand> Operands(MI.operands());
    for (MachineOperand &Each : Operands)
      if (Each.isVirtualReg())
        Each = MachineOperand::make(Each.Kind, indexOf(createUnknown(MF->getType(Each.getReg()))),
                                    0, Each.Flags & RegState::Define);
    // An intrinsic may want a constant that it does not mark as one.
    const bool IsIntrinsic = any_of(MI.operands(), [](const MachineOperand &Each) {
      return Each.Kind == OperandKind::Intrinsic;
    });
    for (const auto &[Own, Probed] : zip(MI.operands(), Operands))
      if (const MachineOperand *Constant =
              IsIntrinsic && Own.isVirtualUse() ? findConstant(*MF, Own.getReg()) : nullptr)
        Builder(*Scratch, 0).value(TargetOpcode::G_CONSTANT, Probed.getReg(), *Constant);
    Found = tryBanks(
        Builder(*Scratch, 0)
            .addList(MI.getOpcode(), Operands, 0, Scratch->addMemOperands(MF->getMemOperands(MI))),
        Candidates);
  }
  Found.Key = Key;
  return Now->Answers[Key] = Found;
}

} // namespace tessel::legalize

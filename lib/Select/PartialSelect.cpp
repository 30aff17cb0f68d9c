#include "tessel/Select/PartialSelect.h"

#include "LoopFences.h"

#include "tessel/MIR/ControlFlow.h"
#include "tessel/Table/RuleForm.h"

using namespace llvm;

namespace tessel {

PartialSelect::PartialSelect(const Target &TheTarget)
    : Description(TheTarget.getDescription()), KB(TheTarget.getKnownBits()),
      Executor(Description, TheTarget.getHooks(), KB, Out) {}

/// Whether it is computed from nothing but literals and symbols, in a few steps.
static bool isConstant(const MachineFunction &MF, const MachineInstr &MI, unsigned StepsLeft = 3) {
  return !MF.getDesc(MI).is(table::MayLoad | table::HasSideEffects) &&
         all_of(MI.explicitUses(), [&](const MachineOperand &Each) {
           const MachineInstr *Def = Each.isVirtualReg() ? MF.getVRegDef(Each.getReg()) : nullptr;
           return !Each.isReg() || (Def && StepsLeft != 0 && isConstant(MF, *Def, StepsLeft - 1));
         });
}

static void dropDebugUsesOfErased(MachineFunction &MF) {
  for (const MachineBasicBlock &Block : MF.blocks())
    for (MachineInstr &MI : Block)
      for (unsigned Index = 0; MF.getDesc(MI).is(table::IsDebug) && Index != MI.getNumOperands();
           ++Index)
        if (MI.getOperand(Index).isVirtualUse() && !MF.getVRegDef(MI.getReg(Index)))
          MF.setOperand(MI, Index, MachineOperand::physical(0));
}

bool PartialSelect::isSeenByOther(const MachineInstr &MI) const {
  return any_of(MI.defs(), [&](const MachineOperand &Def) {
    return Def.isVirtualReg() && IsReadByOther[Def.Id];
  });
}

/// The other selector gives classes only to what it selects, and to copies.
void PartialSelect::classifyResults(MachineInstr *First, const MachineInstr *End) {
  for (const MachineInstr *MI = First; MI != End; MI = MI->getNext())
    for (const MachineOperand &Def : MI->defs())
      if (Def.isVirtualReg())
        MF->setRegClass(Def.getReg(), Out.getClassOrDefault(Def.getReg()));
}

bool PartialSelect::trySelect(MachineInstr &MI, function_ref<bool(Opcode)> CanBuild) {
  const bool IsSeen = isSeenByOther(MI);
  const GIMatchTableExecutor::Match Found =
      IsSeen && isConstant(*MF, MI) ? GIMatchTableExecutor::Match() : Executor.match(MI);
  if (!Found)
    return false;
  bool EndsInPseudo = false;
  for (const form::Action Each : form::Rule(Description, Found.getRule()).actions()) {
    if (Each.kind() != bytecode::Op::Build)
      continue;
    if (!CanBuild(Each.number(0)))
      return false;
    EndsInPseudo = Each.number(0) < TargetOpcode::FirstTargetOpcode;
  }
  if (IsSeen && EndsInPseudo)
    return false;
  const MachineInstr *Before = MI.getPrev();
  const MachineInstr *After = MI.getNext();
  const BlockId Block = MI.getBlock();
  Executor.apply(Found);
  classifyResults(Before ? Before->getNext() : MF->getBlock(Block).First, After);
  return true;
}

Expected<unsigned> PartialSelect::run(MachineFunction &Function,
                                      function_ref<bool(Opcode)> CanBuild) {
  MF = &Function;
  std::vector<BlockId> PostOrder = getPostOrder(Function);
  fenceLoopExits(Function, PostOrder);
  KB.startFunction(Function);
  Executor.startFunction(Function);
  for (const table::Refusal &Refusal : Description.Refusals)
    if (Executor.getPredicates()[Refusal.Predicate])
      return createStringError(Description.str(Refusal.Message));
  IsReadByOther.clear();
  IsReadByOther.resize(Function.getNumVRegs());
  unsigned NumSelected = 0;
  for (const BlockId Block : addUnreachable(Function, std::move(PostOrder))) {
    for (MachineInstr *Next = Function.getBlock(Block).Last; Next;) {
      MachineInstr &MI = *std::exchange(Next, Next->getPrev());
      const bool IsGeneric = Function.getDesc(MI).is(table::IsGeneric);
      if (isTriviallyDead(Function, MI))
        Function.destroy(MI);
      else if (IsGeneric && trySelect(MI, CanBuild))
        ++NumSelected;
      else if (IsGeneric || (MI.getOpcode() == TargetOpcode::COPY && isSeenByOther(MI)))
        for (const MachineOperand &Use : MI.explicitUses())
          if (Use.isVirtualReg())
            IsReadByOther.set(Use.Id);
      if (Out.hasRefused())
        return createStringError(Out.getRefusal());
    }
  }
  dropDebugUsesOfErased(Function);
  return NumSelected;
}

} // namespace tessel

// Says why a value is divergent, as a chain back to its source.
#include "tessel/Analysis/Uniformity.h"
#include "tessel/Explain/Explanation.h"
#include "tessel/MIR/MIRPrinter.h"

using namespace llvm;

namespace tessel {

/// What a branch goes by. That of an `else` or a loop reaches it as the bits of a mask.
static std::optional<VReg> findCondition(const MachineFunction &MF, const MachineInstr &Branch) {
  constexpr unsigned MaxSteps = 8;
  const MachineInstr *MI = &Branch;
  for (unsigned Step = 0; MI && Step != MaxSteps; ++Step) {
    const auto *Read = find_if(MI->explicitUses(), std::mem_fn(&MachineOperand::isVirtualReg));
    if (Read == MI->explicitUses().end())
      break;
    if (MF.getType(Read->getReg()) == LLT::scalar(1))
      return Read->getReg();
    MI = MF.getVRegDef(Read->getReg());
  }
  return std::nullopt;
}

static std::string describeSource(const MachineFunction &MF, const MachineInstr &MI) {
  if (MI.getOpcode() == TargetOpcode::COPY)
    return "each lane has its own part of that register";
  if (MF.getDesc(MI).is(table::MayStore) && MI.Memory.Count != 0)
    return "lanes take turns at an atomic update";
  if (MI.Memory.Count != 0 && !findIntrinsic(MI))
    return "each lane may have its own memory at that address";
  return describeOperation(MF, MI) + " may give each lane another result";
}

static std::vector<Explanation::Link> findChain(const MachineFunction &MF,
                                                const DivergentFlow &Flow, const Uniformity &Values,
                                                VReg Reg) {
  // It keeps the time linear, and ends a chain that leads round a loop.
  constexpr size_t MaxLinks = 32;
  std::vector<Explanation::Link> Chain;
  while (Chain.size() < MaxLinks) {
    const MachineInstr &Def = *MF.getVRegDef(Reg);
    const Uniformity::Cause Cause = Values.getCause(Reg);
    if (Cause.Why == Uniformity::Cause::Source) {
      Chain.push_back({describeSource(MF, Def)});
      return Chain;
    }
    if (Cause.Why == Uniformity::Cause::Input) {
      Reg = Cause.From;
      Chain.push_back({"it reads", describeInstr(MF, *MF.getVRegDef(Reg))});
      continue;
    }
    const bool IsJoin = Cause.Why == Uniformity::Cause::Join;
    const DivergentFlow::Branch *Branch = Flow.getBranchTo(Def.getBlock());
    for (unsigned Index = Def.getNumDefs(); !IsJoin && Index != Def.getNumOperands(); ++Index)
      if (const MachineOperand &Each = Def.getOperand(Index);
          Each.isVirtualUse() && Each.getReg() == Cause.From)
        if (const auto *Loop = Flow.findLoopLeft(MF.getVRegDef(Cause.From)->getBlock(),
                                                 getBlockOfUse(Flow, Def, Index)))
          Branch = Loop;
    Chain.push_back({IsJoin ? "it joins lanes that have parted at"
                            : "it reads " + describeReg(MF, Cause.From) +
                                  " after a loop that lanes leave at different times, at",
                     describeInstr(MF, *Branch->MI)});
    const std::optional<VReg> Condition = findCondition(MF, *Branch->MI);
    if (!Condition || !Values.isDivergent(*Condition))
      return Chain;
    Reg = *Condition;
    Chain.push_back({"that goes by", describeInstr(MF, *MF.getVRegDef(Reg))});
  }
  Chain.push_back({"and so on; -explain-register=" + describeReg(MF, Reg) + " goes on from there"});
  return Chain;
}

void Explainer::explainDivergence(MachineFunction &MF) {
  startCombining(MF);
  const LaneFacts Facts(MF.getTarget());
  const DivergentFlow Flow(Facts, MF, getPostOrder(MF));
  if (!Matcher || !Filter.Rules.empty() || Flow.getUnstructured())
    return;
  const BitVector WaveMasks = findWaveMasks(Facts, MF);
  Uniformity Values(Facts);
  Values.run(MF, Flow, WaveMasks);
  const auto IsWanted = [&](const MachineOperand &Each) {
    return Each.isVirtualReg() &&
           (Filter.Registers.empty() ||
            is_contained(Filter.Registers, describeReg(MF, Each.getReg()).substr(1)));
  };
  for (const MachineBasicBlock &Block : MF.blocks()) {
    for (const MachineInstr &MI : Block) {
      const auto *Result = find_if(MI.defs(), IsWanted);
      if (Result == MI.defs().end())
        continue;
      if (Values.isDivergent(Result->getReg()))
        add(Explanation::Divergent, MI).Chain = findChain(MF, Flow, Values, Result->getReg());
      else
        add(Explanation::Uniform, MI);
    }
  }
}

} // namespace tessel

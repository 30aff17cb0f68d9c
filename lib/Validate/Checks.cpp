#include "Checks.h"

#include "Demand.h"
#include "PlainLoads.h"

#include "tessel/MIR/ControlFlow.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace tessel::semantics {
namespace {

class CheckLister {
public:
  CheckLister(Trace &Generic, Trace &Selected, Unknowns &Shared)
      : Generic(Generic), Selected(Selected), Shared(Shared), Terms(Shared.Terms),
        Originals(Generic.MF, Selected.MF) {}

  Checks run();

private:
  [[noreturn]] void refute(const Event *Wanted, const Event *Found, const Twine &Reason) const;
  void compareLayout() const;
  const MachineInstr *findOriginal(const MachineInstr &Phi) const;
  void startPhis(BlockId Block);
  void pairPhis(BlockId Block);
  void addPhiInputs(const MachineInstr &Wanted, const MachineInstr &Found);
  const Event *findPoolLoad(const Event &Found) const;
  void pairEvents(BlockId Block);
  void addEvent(const Event &Wanted, const Event &Found);
  void addExit(BlockId Block);
  void addGaps(const Trace &Own, const Trace &Other);
  void addRegisters();
  void applyDemand(size_t FirstPhiCheck);

  Trace &Generic, &Selected;
  Unknowns &Shared;
  TermPool &Terms;
  const Counterparts Originals;
  DenseMap<uint32_t, const Event *> PoolLoads;
  std::vector<BlockId> Order;
  std::vector<bool> IsReached;
  std::vector<std::pair<const MachineInstr *, const MachineInstr *>> Phis;
  Checks Result;
};

} // namespace

/// An event without semantics may well be right, unless it stands for itself.
void CheckLister::refute(const Event *Wanted, const Event *Found, const Twine &Reason) const {
  if (!Wanted || !Found || Wanted->Observed.Name != Found->Observed.Name) {
    if (Wanted && !Wanted->Gap.empty())
      Generic.giveUp(*Wanted->MI, Wanted->Gap);
    if (Found && !Found->Gap.empty())
      Selected.giveUp(*Found->MI, Found->Gap);
  }
  std::string Message = Reason.str();
  if (Wanted)
    Message += "\n  generic:  " + quote(Generic.MF, *Wanted->MI);
  if (Found)
    Message += "\n  selected: " + quote(Selected.MF, *Found->MI);
  throw EarlyVerdict{
      {Verdict::Refuted, Message, Wanted ? Wanted->MI : nullptr, Found ? Found->MI : nullptr}};
}

void CheckLister::compareLayout() const {
  if (Generic.Blocks.size() != Selected.Blocks.size())
    throw EarlyVerdict{{Verdict::Unmodelled, "the two forms have different numbers of blocks"}};
  const auto Tables = [](const MachineFunction &MF) {
    return to_vector(map_range(MF.JumpTables, [](const auto &Each) { return Each.Blocks; }));
  };
  if (Tables(Generic.MF) != Tables(Selected.MF))
    throw EarlyVerdict{{Verdict::Refuted, "the jump tables differ"}};
}

const MachineInstr *CheckLister::findOriginal(const MachineInstr &Phi) const {
  const std::optional<VReg> Reg = Originals.find(Phi.getReg(0));
  const MachineInstr *Def = Reg ? Generic.MF.getVRegDef(*Reg) : nullptr;
  return Def && Def->isPhi() && Def->getBlock() == Phi.getBlock() ? Def : nullptr;
}

static SmallVector<const MachineInstr *> getPhis(const Trace &Side, BlockId Block) {
  SmallVector<const MachineInstr *> Found;
  for (const MachineInstr &MI : Side.MF.getBlock(Block)) {
    if (!MI.isPhi())
      continue;
    if (!getResult(MI) || MI.getNumOperands() % 2 == 0)
      Side.giveUp(MI, "a phi is malformed");
    for (unsigned Index = 1; Index != MI.getNumOperands(); Index += 2)
      if (!MI.getOperand(Index).isVirtualUse() ||
          MI.getOperand(Index + 1).Kind != OperandKind::Block)
        Side.giveUp(MI, "a phi is malformed");
    Found.push_back(&MI);
  }
  return Found;
}

void CheckLister::startPhis(BlockId Block) {
  for (const MachineInstr *Phi : getPhis(Generic, Block)) {
    const VReg Reg = Phi->getReg(0);
    const Term Free = Terms.variable(Generic.getWidth(Reg, *Phi), "phi");
    Generic.valueOf(Reg) = Shared.imposeFacts(Free, Reg);
  }
}

void CheckLister::pairPhis(BlockId Block) {
  SmallVector<const MachineInstr *> Before = getPhis(Generic, Block);
  const SmallVector<const MachineInstr *> After = getPhis(Selected, Block);
  if (Before.size() != After.size())
    erase_if(Before, [&](const MachineInstr *Phi) { return isUnused(Generic.MF, *Phi); });
  const bool ByPlace = Before.size() == After.size() &&
                       !all_of(After, [&](const MachineInstr *Phi) { return findOriginal(*Phi); });
  SmallPtrSet<const MachineInstr *, 8> Paired;
  for (const auto &[Place, Phi] : enumerate(After)) {
    const VReg Reg = Phi->getReg(0);
    const MachineInstr *Original = ByPlace ? Before[Place] : findOriginal(*Phi);
    if (!Original)
      Selected.giveUp(*Phi, "a phi has no counterpart");
    const unsigned Width = Selected.getWidth(Reg, *Phi);
    const VReg Old = Original->getReg(0);
    const Term Held = Generic.hold(Generic.valueOf(Old), Old, Width, *Original);
    const Term Own = Selected.valueOf(Reg) = Terms.variable(Width, "phi");
    Shared.Links[Own] = {Held, Own};
    Phis.emplace_back(Original, Phi);
    Paired.insert(Original);
  }
  for (const MachineInstr *Phi : Before)
    if (const Term Value = Generic.valueOf(Phi->getReg(0));
        !Paired.contains(Phi) && !Terms.getConstant(Value))
      Result.Unmatched[Value] = {Verdict::Unmodelled,
                                 "a phi has no counterpart: " + quote(Generic.MF, *Phi), Phi};
}

void CheckLister::addPhiInputs(const MachineInstr &Wanted, const MachineInstr &Found) {
  SmallDenseMap<BlockId, const MachineOperand *> Inputs;
  for (unsigned Index = 1; Index != Found.getNumOperands(); Index += 2)
    Inputs[Found.getOperand(Index + 1).Id] = &Found.getOperand(Index);
  const VReg Reg = Wanted.getReg(0);
  const unsigned Width = Selected.getWidth(Found.getReg(0), Found);
  for (unsigned Index = 1; Index != Wanted.getNumOperands(); Index += 2) {
    const BlockId From = Wanted.getOperand(Index + 1).Id;
    if (!IsReached[From])
      continue;
    if (!Inputs.contains(From))
      Selected.giveUp(Found, "a phi has no input from bb." + Twine(From));
    const Term Before =
        Terms.anyext(Generic.read(Wanted.getOperand(Index), Wanted), Generic.getWidth(Reg, Wanted));
    const Term After = Terms.anyext(Selected.read(*Inputs[From], Found), Width);
    Result.Observed.push_back(
        {{"phi input", Generic.hold(Before, Reg, Width, Wanted), After}, &Wanted, &Found});
    if (const Term Imposed = Shared.imposeFacts(Before, Reg); Imposed != Before) {
      const Term Holds = Terms.binary(TermOp::Equal, Imposed, Before);
      Result.Observed.push_back(
          {{"what is known of a phi must hold of its inputs", Terms.boolean(true), Holds},
           &Wanted,
           nullptr,
           Terms.binary(TermOp::Equal, Before, Before),
           {},
           Check::Assumption});
    }
  }
}

void CheckLister::addEvent(const Event &Wanted, const Event &Found) {
  Expected<Correspondence> Match = matchEffects(Terms, Wanted.Observed, Found.Observed);
  if (!Match)
    refute(&Wanted, &Found, toString(Match.takeError()));
  const MachineMemOperand *Before = getAccess(Generic.MF, Wanted);
  const MachineMemOperand *After = getAccess(Selected.MF, Found);
  if (Before && After && Before->is(MachineMemOperand::Volatile) &&
      !After->is(MachineMemOperand::Volatile))
    refute(&Wanted, &Found, "an access is no longer volatile");
  for (const SharedInput &Input : Match->Inputs)
    Shared.Links[Input.Actual] = Input;
  Term Premise = Wanted.Assumed;
  for (const Outcome::Requirement &Each : Wanted.Required)
    Premise = Terms.binary(TermOp::And, Premise, Each.Holds);
  // A value equals itself for certain only if it is defined.
  for (const Comparison &Place : Match->Places)
    Premise = Terms.binary(TermOp::And, Premise,
                           Terms.binary(TermOp::Equal, Place.Expected, Place.Expected));
  for (const Comparison &Place : Match->Places)
    Result.Observed.push_back({Place, Wanted.MI, Found.MI, Premise});
  const bool Returns = Generic.MF.getDesc(*Wanted.MI).is(table::IsReturn) &&
                       !Generic.MF.getDesc(*Wanted.MI).is(table::IsCall);
  for (const Comparison &Value : Match->Values)
    Result.Observed.push_back(
        {{Returns ? "returned value" : Value.What, Value.Expected, Value.Actual},
         Wanted.MI,
         Found.MI});
  for (const Outcome::Requirement &Each : Found.Required)
    Result.Observed.push_back({{Each.Text, Terms.boolean(true), Each.Holds},
                               Wanted.MI,
                               Found.MI,
                               Premise,
                               {},
                               Check::Requirement});
}

/// The constant pool never changes, so a load from it may have moved to any block.
const Event *CheckLister::findPoolLoad(const Event &Found) const {
  std::optional<VReg> Reg = isPlainLoad(Selected.MF, Found) ? getResult(*Found.MI) : std::nullopt;
  Reg = Reg ? Originals.find(*Reg) : std::nullopt;
  return Reg ? PoolLoads.lookup(indexOf(*Reg)) : nullptr;
}

void CheckLister::pairEvents(BlockId Block) {
  PlainLoads Loads;
  SmallVector<const Event *> Ordered;
  for (const Event &Each : Generic.Blocks[Block].Events) {
    if (isPlainLoad(Generic.MF, Each))
      Loads.add(Generic.MF, Each, Ordered.size());
    else
      Ordered.push_back(&Each);
  }
  size_t Epoch = 0;
  for (const Event &Each : Selected.Blocks[Block].Events) {
    if (const Event *FromPool = findPoolLoad(Each)) {
      addEvent(*FromPool, Each);
      continue;
    }
    const Event *Next = Epoch != Ordered.size() ? Ordered[Epoch] : nullptr;
    const bool MayBePlain =
        isPlainLoad(Selected.MF, Each) || (Each.Observed.isLoad() && !getAccess(Selected.MF, Each));
    if (const auto *Plain = MayBePlain ? Loads.take(Selected.MF, Each, Originals) : nullptr) {
      if (Plain->Epoch != Epoch &&
          !getAccess(Generic.MF, *Plain->Load)->is(MachineMemOperand::Invariant))
        refute(Plain->Epoch > Epoch && !Next->Gap.empty() ? Next : Plain->Load, &Each,
               "a load has moved past a store, a call or another ordered event");
      addEvent(*Plain->Load, Each);
      continue;
    }
    if (!Next)
      refute(nullptr, &Each, "an access or event has no counterpart in the generic function");
    addEvent(*Next, Each);
    ++Epoch;
  }
  if (Epoch != Ordered.size())
    refute(Ordered[Epoch], nullptr, "an access or event is missing from the selected function");
}

void CheckLister::addExit(BlockId Block) {
  const BlockTrace &Before = Generic.Blocks[Block];
  const BlockTrace &After = Selected.Blocks[Block];
  Result.Observed.push_back(
      {{"next block", Before.Next, After.Next},
       Before.FirstBranch,
       After.FirstBranch ? After.FirstBranch : Selected.MF.getBlock(Block).Last,
       Before.NextAssumed});
  SmallVector<PhysReg> Live;
  for (const BlockTrace *Side : {&Before, &After})
    append_range(Live, make_first_range(Side->LeftSet));
  for (const Trace *Side : {&Generic, &Selected})
    for (const MachineBasicBlock::Successor &Next : Side->MF.getBlock(Block).Successors)
      for (const MachineBasicBlock::LiveIn &Each : Side->MF.getBlock(Next.Block).LiveIns)
        Live.push_back(Each.Reg);
  for (const PhysReg Reg : Live) {
    if (Shared.Machine.isFixed(Reg))
      continue;
    Result.Observed.push_back({{"physical register that is left set",
                                cantFail(Shared.Machine.readRegister(Reg, Before.Exit)),
                                cantFail(Shared.Machine.readRegister(Reg, After.Exit))},
                               Before.LeftSet.lookup(Reg),
                               After.LeftSet.lookup(Reg)});
  }
}

void CheckLister::addGaps(const Trace &Own, const Trace &Other) {
  StringSet<> Names;
  for (const Trace::Gap &Each : Other.Gaps)
    Names.insert(Terms.getName(Each.Result));
  const bool IsGeneric = &Own == &Generic;
  for (const Trace::Gap &Each : Own.Gaps)
    if (!Names.contains(Terms.getName(Each.Result)))
      Result.Unmatched[Each.Result] = {
          Verdict::Unmodelled, Each.Reason + ": " + quote(Own.MF, *Each.MI),
          IsGeneric ? Each.MI : nullptr, IsGeneric ? nullptr : Each.MI};
}

void CheckLister::addRegisters() {
  for (const BlockId Block : Order)
    for (const MachineInstr &MI : Selected.MF.getBlock(Block))
      for (const MachineOperand &Def : MI.defs()) {
        const std::optional<VReg> Found =
            Def.isVirtualReg() ? Originals.find(Def.getReg()) : std::nullopt;
        if (!Found || MI.isPhi())
          continue;
        const VReg Reg = *Found;
        const Term After = Selected.valueOf(Def.getReg());
        if (Generic.valueOf(Reg) == Term::None || After == Term::None)
          continue;
        const MachineInstr &Original = *Generic.MF.getVRegDef(Reg);
        const Term Before =
            Generic.hold(Generic.valueOf(Reg), Reg, Terms.getWidth(After), Original);
        Result.Registers.push_back({{"result", Before, After}, &Original, &MI});
      }
}

/// A phi may differ in the bits on which nothing in the selected function depends.
void CheckLister::applyDemand(size_t FirstPhiCheck) {
  Demand Bits(Terms);
  const auto PhiOf = [&](const Check &Input) {
    return Selected.valueOf(Input.Selected->getReg(0));
  };
  const auto PhiInputs =
      make_filter_range(drop_begin(Result.Observed, FirstPhiCheck),
                        [](const Check &Each) { return Each.Kind == Check::Observable; });
  for (const Check &Each : ArrayRef(Result.Observed).take_front(FirstPhiCheck))
    Bits.add(Each.Actual, getMeaningfulBits(Terms, Each.Expected));
  for (const Check &Each : PhiInputs)
    Bits.addFlow(PhiOf(Each), Each.Actual);
  Bits.solve();
  for (Check &Each : PhiInputs)
    Each.Demanded = Bits.get(PhiOf(Each));
  for (Check &Each : Result.Registers)
    Each.Demanded = Bits.get(Each.Actual);
}

Checks CheckLister::run() {
  Order = getPostOrder(Generic.MF);
  std::ranges::reverse(Order);
  IsReached.resize(Generic.Blocks.size());
  for (const BlockId Block : Order)
    IsReached[Block] = true;
  compareLayout();
  for (const BlockId Block : Order)
    startPhis(Block);
  Generic.run(Order);
  PoolLoads = listPoolLoads(Generic);
  for (const BlockId Block : Order)
    pairPhis(Block);
  Selected.run(Order);

  for (const auto &[MI, Required] : Selected.Conditions)
    Result.Observed.push_back({{Required.Text, Terms.boolean(true), Required.Holds},
                               nullptr,
                               MI,
                               Term::None,
                               {},
                               Check::Requirement});
  for (const BlockId Block : Order) {
    pairEvents(Block);
    addExit(Block);
  }
  const size_t FirstPhiCheck = Result.Observed.size();
  for (const auto &[Wanted, Found] : Phis)
    addPhiInputs(*Wanted, *Found);
  addGaps(Generic, Selected);
  addGaps(Selected, Generic);
  addRegisters();
  applyDemand(FirstPhiCheck);
  for (std::vector<Check> *List : {&Result.Observed, &Result.Registers})
    erase_if(*List, [](const Check &Each) {
      return Each.Expected == Each.Actual || (Each.Demanded && Each.Demanded->isZero());
    });
  return std::move(Result);
}

Checks listChecks(Trace &Generic, Trace &Selected, Unknowns &Shared) {
  return CheckLister(Generic, Selected, Shared).run();
}

} // namespace tessel::semantics

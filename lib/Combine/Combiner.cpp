// One sweep visits definitions before their uses, and what a rule builds at once. A rule so finds
// its operands combined already, and most functions need no more. What is left for later rounds is
// the surroundings of values that have lost uses, or whose known bits have changed in a loop.
#include "tessel/Combine/Combiner.h"

#include "FactKeeper.h"
#include "Localizer.h"
#include "OffsetSharer.h"
#include "Replacement.h"

#include "tessel/MIR/ControlFlow.h"
#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MatchTable/Queries.h"
#include "tessel/Support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel {

using namespace combine;
using Offer = GIMatchTableExecutor::Match;

static bool isListed(const TargetDescription &Target, StringRef Group) {
  return any_of(Target.CombineNames,
                [&](const table::CombineName &Each) { return Target.str(Each.Name) == Group; });
}

class Combiner::Driver {
public:
  Driver(const Target &TheTarget, GISelKnownBits &KB)
      : Description(TheTarget.getDescription()), Traits(Description), KB(KB),
        Executor(Description, TheTarget.getHooks(), KB, Unused, table::Stage::Combine),
        Output(TheTarget, KB, Traits.HasSelectionRules), Changes(Traits), Facts(KB, Changes),
        DistrustsWrapFlags(TheTarget.getKnownBits() &&
                           !TheTarget.getKnownBits()->trustsWrapFlags()) {
    Stats.ByRule.resize(Description.Rules.size());
  }

  Error run(MachineFunction &Function);

  const TargetDescription &Description;
  RuleTraits Traits;
  CombineListener *Listener = nullptr;
  CombineStats Stats;
  bool SweepsOnce = false;
  bool Localizes = isListed(Description, LocalizerName);
  bool SharesOffsets = isListed(Description, OffsetSharerName);

private:
  bool visit(MachineInstr &MI);
  void visitFresh();
  bool shareOffset(MachineInstr &Add);
  bool combine(MachineInstr &MI, Offer Found);
  const char *findObjection(unsigned Rule) const;
  bool tryOffer(MachineInstr &MI, Offer Found);
  void commit(const MachineInstr &Root);
  bool eraseIfDead(MachineInstr &MI);
  void release(const MachineInstr &Erased);
  void noteUseCount(VReg Reg);
  void countRewrite(const MachineInstr &Root, unsigned Rule);

  GISelKnownBits &KB;
  /// Hooks are given one, though those that match do not use it.
  Rewriter Unused;
  GIMatchTableExecutor Executor;
  Replacement Output;
  Surroundings Changes;
  FactKeeper Facts;
  Localizer Constants;
  OffsetSharer Offsets;
  const bool DistrustsWrapFlags;

  MachineFunction *MF = nullptr;
  /// The instruction that the sweep visits next.
  MachineInstr *Next = nullptr;
  bool IsSweeping = false;
  /// Just built, and to be visited from last to first.
  SmallVector<MachineInstr *, 16> Fresh;
  /// Erased, with operands that may have died with them.
  SmallVector<const MachineInstr *, 16> Released;
  /// The registers that the latest output reads.
  SmallVector<VReg, 8> Reused;

  /// Rewrites in this function, and in a row from one visit.
  size_t NumRewrites = 0;
  size_t NumInBurst = 0;
  size_t InitialSize = 0;
  std::array<unsigned, 256> LatestRules = {};
  /// A value was taken apart. Its parts lose their uses backwards, so one sweep is not enough.
  bool HasSplit = false;
  /// Set once the rules are taken to loop.
  const MachineInstr *Looping = nullptr;
};

/// Comes ahead of the first edit, which could move a use past the one that is marked as the last.
static void dropKills(MachineFunction &MF) {
  if (!std::exchange(MF.MayHaveKills, false))
    return;
  for (const MachineBasicBlock &Block : MF.blocks())
    for (MachineInstr &MI : Block)
      for (auto [Index, Operand] : enumerate(MI.operands()))
        if (MachineOperand Live = Operand; Live.isVirtualUse() && Live.Flags & RegState::Kill) {
          Live.Flags &= ~RegState::Kill;
          MF.setOperand(MI, Index, Live);
        }
}

void Combiner::Driver::noteUseCount(VReg Reg) {
  // Beyond this, no guard is taken to tell one count from the next.
  constexpr unsigned FewUses = 8;
  const unsigned Count = MF->getInfo(Reg).NumUses;
  // If the one use is in the output, that has yet to be visited.
  if (Traits.Uses == RuleTraits::Counting::OneUse
          ? Count == 1 && !is_contained(Reused, Reg)
          : Traits.Uses == RuleTraits::Counting::Any && Count <= FewUses)
    Changes.touch(Reg);
}

/// Erases what has died with an instruction, at any depth, and drops the debug uses of all that.
void Combiner::Driver::release(const MachineInstr &Erased) {
  for (Released.push_back(&Erased); !Released.empty();) {
    for (const MachineOperand &Operand : Released.pop_back_val()->operands()) {
      if (!Operand.isVirtualReg())
        continue;
      const VRegInfo &Info = MF->getInfo(Operand.getReg());
      if (Operand.isDef()) {
        while (!Info.Def && !MF->HasNoDebugUses && !MF->debugUses(Operand.getReg()).empty()) {
          const Use Stale = *MF->debugUses(Operand.getReg()).begin();
          MF->setOperand(*Stale.User, Stale.OperandIndex, MachineOperand::physical(0));
        }
      } else if (Info.NumUses != 0) {
        noteUseCount(Operand.getReg());
      } else if (MachineInstr *Def = Info.Def; Def && isTriviallyDead(*MF, *Def)) {
        Next = Next == Def ? Def->getNext() : Next;
        MF->erase(*Def);
        Released.push_back(Def);
        ++Stats.Erased;
      }
    }
  }
}

[[gnu::noinline]] bool Combiner::Driver::eraseIfDead(MachineInstr &MI) {
  if (!isTriviallyDead(*MF, MI))
    return false;
  dropKills(*MF);
  Reused.clear();
  MF->erase(MI);
  ++Stats.Erased;
  release(MI);
  return true;
}

void Combiner::Driver::commit(const MachineInstr &Root) {
  Reused.clear();
  for (MachineInstr *MI : reverse(Output.Made)) {
    Fresh.push_back(MI);
    for (const MachineOperand &Operand : MI->explicitUses())
      if (Operand.isVirtualReg())
        Reused.push_back(Operand.getReg());
  }
  for (const MachineOperand &Result : Root.defs()) {
    const VReg Old = Result.getReg();
    VReg New = Old;
    for (const auto &[From, To] : Output.Renamed)
      New = From == Old ? To : New;
    Facts.update(Old, New);
    if (New != Old) {
      Reused.push_back(New);
      // Only the old users see a change, and the new register may have many others.
      if (!IsSweeping)
        for (const Use &Each : MF->uses(Old))
          Changes.touchUser(*Each.User);
      MF->replaceAllUses(Old, New);
    } else if (!IsSweeping) {
      Changes.touch(Old);
    }
  }
  for (MachineInstr *MI : Output.Absorbed)
    MF->setFlags(*MI, MI->getFlags() | MachineInstr::Folded);
  release(Root);
  if (Traits.Uses == RuleTraits::Counting::Any)
    for (const VReg Reg : Reused)
      noteUseCount(Reg);
}

/// Rules that end need a few rewrites for each instruction; these limits leave them ample room.
void Combiner::Driver::countRewrite(const MachineInstr &Root, unsigned Rule) {
  constexpr size_t Allowance = 1000;
  constexpr size_t PerUse = 16;
  if (NumRewrites == 0)
    InitialSize = std::max<size_t>(
        sum_of(map_range(MF->getInfos(), std::mem_fn(&VRegInfo::NumUses))), MF->getNumVRegs());
  HasSplit |= Root.getOpcode() == TargetOpcode::G_UNMERGE_VALUES;
  ++Stats.ByRule[Rule];
  LatestRules[NumRewrites++ % LatestRules.size()] = Rule;
  if (++NumInBurst > Allowance + InitialSize || NumRewrites > Allowance + PerUse * InitialSize)
    Looping = &Root;
}

/// Null if nothing speaks against the rule, whatever it has matched.
const char *Combiner::Driver::findObjection(unsigned Rule) const {
  const RuleTraits::OfRule &Own = Traits.Rules[Rule];
  if (!Own.IsEnabled)
    return "it is switched off";
  if (Own.ReadsWrapFlags && DistrustsWrapFlags && !MF->HasTrueFlags)
    return "it relies on nuw, nsw, exact or nneg, which the target does not trust";
  if (Own.AsksKnownBits && !Facts.isReliable())
    return "it relies on known bits, which have changed too often in this function";
  return nullptr;
}

bool Combiner::Driver::tryOffer(MachineInstr &MI, Offer Found) {
  const unsigned Rule = Found.getRule();
  if (Listener)
    Listener->offered(MI, Rule);
  const char *Objection = findObjection(Rule);
  if (!Objection) {
    dropKills(*MF);
    // A selection rule may ask about a result, and the answer would be of the output.
    SmallVector<VReg, 2> Unknown;
    for (const MachineOperand &Result : MI.defs())
      if (Result.isVirtualReg() &&
          (!KB.findFacts(Result.getReg()) || MF->getType(Result.getReg()).isVector()))
        Unknown.push_back(Result.getReg());
    Output.WantsReason = Listener != nullptr;
    if (Output.tryRule(MI, {Description, Rule}, Executor.getInputs(Found))) {
      countRewrite(MI, Rule);
      commit(MI);
      return true;
    }
    ++Stats.Declined;
    for (const VReg Reg : Unknown)
      Facts.restore(Reg);
  }
  if (Listener)
    Listener->declined(MI, Rule, Objection ? StringRef(Objection) : Output.Reason);
  return false;
}

[[gnu::noinline]] bool Combiner::Driver::combine(MachineInstr &MI, Offer Found) {
  for (; Found; Found = Executor.matchNext(Found))
    if (tryOffer(MI, Found))
      return true;
  if (Listener)
    Listener->leftAlone(MI);
  return false;
}

/// Whether a rule was applied.
[[gnu::always_inline]] inline bool Combiner::Driver::visit(MachineInstr &MI) {
  if ((hasUnusedResult(*MF, MI) && eraseIfDead(MI)) || !Executor.hasRulesFor(MI.getOpcode()))
    return false;
  const Offer Found = Executor.match(MI);
  return (Found || Listener) && combine(MI, Found);
}

void Combiner::Driver::visitFresh() {
  while (!Fresh.empty() && !Looping)
    if (MachineInstr &MI = *Fresh.pop_back_val(); MI.getBlock() != MachineInstr::NoBlock)
      visit(MI);
  NumInBurst = 0;
}

/// Makes Add a copy if its value is there already. That needs no list of its users.
bool Combiner::Driver::shareOffset(MachineInstr &Add) {
  const std::optional<VReg> Earlier =
      MF->getInfo(Add.getReg(0)).NumUses ? Offsets.findEarlier(*MF, Add) : std::nullopt;
  if (!Earlier)
    return false;
  MachineInstr &Copy =
      MF->createInstr(TargetOpcode::COPY, {Add.getOperand(0), MachineOperand::use(*Earlier)},
                      Add.getFlags() & ~MachineInstr::PoisonFlags);
  Copy.Extras = Add.Extras;
  Copy.SourceOffset = Add.SourceOffset;
  const BlockId Block = Add.getBlock();
  MF->erase(Add);
  MF->insert(Copy, Block, Next);
  return true;
}

static std::string nameLoopingRules(const TargetDescription &Target, ArrayRef<unsigned> Latest) {
  SmallVector<unsigned> Rules(Latest);
  sort(Rules);
  SmallVector<std::string> Names;
  for (const unsigned Index : Rules) {
    const form::Rule Rule(Target, Index);
    const StringRef Name = Rule.recordName().empty() ? Rule.summary() : Rule.recordName();
    Names.push_back(
        (Name + " (" + Rule.location().File + ":" + Twine(Rule.location().Line) + ")").str());
  }
  Names.erase(unique(Names), Names.end());
  return join(Names, ", ");
}

Error Combiner::Driver::run(MachineFunction &Function) {
  MF = &Function;
  Facts.startFunction(Function);
  Executor.startFunction(Function);
  const std::vector<BlockId> PostOrder = getPostOrder(Function);
  Output.startFunction(Function, PostOrder);
  Changes.startFunction(Function, PostOrder);
  Fresh.clear();
  NumRewrites = NumInBurst = 0;
  HasSplit = false;
  Looping = nullptr;
  if (Listener)
    Listener->startCombining(Function);

  if (Localizes || SharesOffsets)
    dropKills(Function);
  const bool MovesConstants = Localizes && Constants.startFunction(Function);
  IsSweeping = true;
  for (const BlockId Block : reverse(PostOrder)) {
    Offsets.startBlock();
    for (Next = Looping ? nullptr : Function.getBlock(Block).First; Next;) {
      MachineInstr &MI = *std::exchange(Next, Next->getNext());
      if (MovesConstants)
        Constants.visit(MI);
      if (SharesOffsets && MI.getOpcode() == TargetOpcode::G_PTR_ADD && shareOffset(MI))
        continue;
      if (visit(MI)) {
        visitFresh();
        Next = Looping ? nullptr : Next;
      }
    }
  }
  IsSweeping = false;
  while (!Looping && (!SweepsOnce || HasSplit)) {
    Facts.finishRound();
    const ArrayRef<MachineInstr *> Affected = Changes.takeAffected();
    if (Affected.empty())
      break;
    Stats.Revisited += Affected.size();
    for (MachineInstr *MI : Affected) {
      Fresh.push_back(MI);
      visitFresh();
    }
  }
  Facts.finishFunction();
  Function.dropUseIndex();
  if (!Looping)
    return Error::success();
  return makeError(Function.getLocation(*Looping),
                   "combining does not end at: " + describeInstr(Function, *Looping) +
                       " (in function: " + Function.Name + "): these rules keep applying: " +
                       nameLoopingRules(Description, LatestRules));
}

CombineStats &CombineStats::operator+=(const CombineStats &Other) {
  ByRule.resize(std::max(ByRule.size(), Other.ByRule.size()));
  for (const auto &[Own, Added] : zip(ByRule, Other.ByRule))
    Own += Added;
  Declined += Other.Declined;
  Erased += Other.Erased;
  Revisited += Other.Revisited;
  return *this;
}

Combiner::Combiner(const Target &TheTarget, GISelKnownBits &KB)
    : Impl(std::make_unique<Driver>(TheTarget, KB)) {}

Combiner::~Combiner() = default;

Error Combiner::setEnabled(StringRef Name, bool IsEnabled) {
  const TargetDescription &Target = Impl->Description;
  for (const auto &[Step, IsOn] :
       {std::pair(LocalizerName, &Impl->Localizes), {OffsetSharerName, &Impl->SharesOffsets}})
    if (Name == "*" || Name == Step)
      *IsOn = IsEnabled && isListed(Target, Step);
  if (Name == "*") {
    for (RuleTraits::OfRule &Each : Impl->Traits.Rules)
      Each.IsEnabled = IsEnabled;
    return Error::success();
  }
  for (const table::CombineName &Each : Target.CombineNames) {
    if (Target.str(Each.Name) != Name)
      continue;
    for (const int64_t Rule : Target.FormValues.slice(Each.Rules.Begin, Each.Rules.Size))
      Impl->Traits.Rules[Rule].IsEnabled = IsEnabled;
    return Error::success();
  }
  return createStringError(Target.getName() + " has no combine rule or group named '" + Name + "'");
}

void Combiner::sweepOnce() { Impl->SweepsOnce = true; }
void Combiner::setListener(CombineListener *Listener) { Impl->Listener = Listener; }
Error Combiner::run(MachineFunction &MF) { return Impl->run(MF); }
const CombineStats &Combiner::getStats() const { return Impl->Stats; }

} // namespace tessel

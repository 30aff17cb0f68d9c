#include "tessel/Explain/Explanation.h"

#include "MissDescriber.h"

#include "tessel/MIR/MIRPrinter.h"

using namespace llvm;

namespace tessel {

using form::ExprKind;

static bool reads(form::Expr Value, form::Expr Slot) {
  return Value == Slot || any_of(Value.args(), [&](form::Expr Arg) { return reads(Arg, Slot); });
}

static RuleVerdict toVerdict(NaiveMatcher &Matcher, const Attempt &Tried) {
  const MachineFunction &MF = Matcher.getFunction();
  const RulePrinter Printer(Tried.Tried);
  const auto Spell = [&](form::Expr Operand) -> std::string {
    const MachineOperand *Found = Operand ? Tried.findOperand(Operand) : nullptr;
    if (Found && Found->isPhysicalReg() && !Found->Id && Operand.arg(0).is(ExprKind::Matcher))
      return "(built)";
    return Found ? describeOperand(MF, *Found) : "";
  };
  RuleVerdict Made = {Tried.Tried};
  form::Expr Blamed;
  if (Tried.Failed) {
    const form::Test Failed = Tried.Tried.test(*Tried.Failed);
    Blamed = Failed.Subject;
    Made.Test = Printer.print(Failed);
    Made.Reason = MissDescriber(Matcher, Tried).describe(Failed);
  } else {
    for (const form::NamedValue Each : Tried.Tried.names())
      if (std::string Value = Spell(Each.Payload ? Each.Payload : Each.Operand);
          !Value.empty() && !Each.Name.contains('#'))
        Made.Bindings.emplace_back("$" + Each.Name.str(), std::move(Value));
  }
  for (const Attempt::Slot &Call : Tried.Slots) {
    if (Call.Cases.empty() || (Blamed && !reads(Blamed, Call.Binding)))
      continue;
    Made.Calls.push_back({Printer.getCallee(Call.Binding), Spell(Call.Binding.arg(0)), {}});
    for (const Attempt &Case : Call.Cases)
      Made.Calls.back().Cases.push_back(toVerdict(Matcher, Case));
  }
  return Made;
}

RuleVerdict judge(NaiveMatcher &Matcher, form::Rule Rule, const MachineInstr &MI) {
  return toVerdict(Matcher, Matcher.tryRule(Rule, MI));
}

std::vector<RuleVerdict> findNearestMisses(NaiveMatcher &Matcher, const MachineInstr &MI,
                                           size_t Count) {
  std::vector<std::pair<unsigned, form::Rule>> Ranked;
  for (const form::Rule Rule : form::getRules(Matcher.getFunction().getTarget()))
    if (NaiveMatcher::isCandidate(Rule, MI))
      Ranked.emplace_back(Matcher.measureDistance(Rule, MI), Rule);
  stable_sort(Ranked, less_first());
  std::vector<RuleVerdict> Misses;
  for (const form::Rule Rule : make_second_range(Ranked)) {
    if (Misses.size() == Count)
      break;
    RuleVerdict Miss = judge(Matcher, Rule, MI);
    // The commuted forms of one pattern would say the same thing twice.
    if (!Miss.matches() && none_of(Misses, [&](const RuleVerdict &Earlier) {
          return Earlier.Rule.recordNumber() == Rule.recordNumber();
        }))
      Misses.push_back(std::move(Miss));
  }
  return Misses;
}

std::string describeOperation(const MachineFunction &MF, const MachineInstr &MI) {
  const ArrayRef<MachineOperand> Inputs = MI.explicitUses();
  return !Inputs.empty() && Inputs.front().Kind == OperandKind::Intrinsic
             ? describeOperand(MF, Inputs.front())
             : MF.getOpcodeName(MI).str();
}

static bool isNamedBy(form::Rule Rule, StringRef Wanted) {
  return Rule.recordName() == Wanted || any_of(Rule.locations(), [&](const form::Location &Each) {
           return StringRef("/" + toString(Each)).ends_with(("/" + Wanted.ltrim('/')).str());
         });
}

Explainer::Explainer(const Target &TheTarget, ExplainFilter Chosen)
    : TheTarget(TheTarget), Filter(std::move(Chosen)), OwnKB(TheTarget.getKnownBits()) {
  for (const form::Rule Rule : form::getRules(TheTarget.getDescription()))
    if (Filter.Rules.empty() ||
        any_of(Filter.Rules, [&](StringRef Wanted) { return isNamedBy(Rule, Wanted); }))
      WantedRules.push_back(Rule);
}

void Explainer::startFunction(MachineFunction &MF, GISelKnownBits &, ArrayRef<uint8_t>) {
  Running = table::Stage::Select;
  Combining = nullptr;
  start(MF);
}

void Explainer::start(MachineFunction &MF) {
  Made.clear();
  FoldedBy.clear();
  Matcher.reset();
  if (!Filter.Functions.empty() && !is_contained(Filter.Functions, MF.Name))
    return;
  OwnKB.startFunction(MF);
  Matcher.emplace(TheTarget, MF, OwnKB);
}

bool Explainer::isWanted(const MachineInstr &MI) const {
  if (!Matcher)
    return false;
  const MachineFunction &MF = Matcher->getFunction();
  const auto HasRule = [&] {
    return any_of(WantedRules,
                  [&](form::Rule Each) { return NaiveMatcher::isCandidate(Each, MI, Running); });
  };
  if ((Combining || !Filter.Rules.empty()) && !HasRule())
    return false;
  const bool IsGeneric = MF.getDesc(MI).is(table::IsGeneric);
  if (Filter.Registers.empty())
    return IsGeneric || Combining;
  return any_of(IsGeneric && !MI.getNumDefs() ? MI.operands() : MI.defs(),
                [&](const MachineOperand &Each) {
                  return Each.isVirtualReg() &&
                         is_contained(Filter.Registers, describeReg(MF, Each.getReg()).substr(1));
                });
}

Explanation &Explainer::add(Explanation::Kind Outcome, const MachineInstr &MI) {
  const MachineFunction &MF = Matcher->getFunction();
  Made.push_back({Outcome, describeInstr(MF, MI), MF.getLocation(MI)});
  return Made.back();
}

void Explainer::erasing(const MachineInstr &MI) {
  if (!isWanted(MI))
    return;
  if (const auto Found = FoldedBy.find(MI.getOperand(0).Id); Found != FoldedBy.end())
    add(Explanation::Folded, MI).Winner = {form::Rule(TheTarget.getDescription(), Found->second)};
  else
    add(Explanation::Dead, MI);
}

static void noteFolded(const Attempt &Matched, unsigned Rule,
                       DenseMap<uint32_t, unsigned> &FoldedBy) {
  for (const Attempt::Slot &Each : Matched.Slots) {
    if (Each.MI && Each.MI->getNumDefs() != 0)
      FoldedBy[Each.MI->getOperand(0).Id] = Rule;
    if (!Each.Cases.empty())
      noteFolded(Each.Cases.back(), Rule, FoldedBy);
  }
}

void Explainer::matched(const MachineInstr &MI, std::optional<unsigned> Rule) {
  if (!Matcher)
    return;
  const TargetDescription &Target = TheTarget.getDescription();
  if (Rule)
    noteFolded(Matcher->tryRule({Target, *Rule}, MI), *Rule, FoldedBy);
  // A rule may also replace an instruction that is not generic, such as a copy.
  if (!isWanted(MI) && !(Rule && Filter.Registers.empty() && Filter.Rules.empty()))
    return;
  Explanation &Added = add(Target.Instrs[MI.getOpcode()].is(table::IsGeneric) ? Explanation::BuiltIn
                                                                              : Explanation::Kept,
                           MI);
  if (Rule) {
    const form::Rule Winner(Target, *Rule);
    const bool Refuses = any_of(
        Winner.actions(), [](form::Action Each) { return Each.kind() == bytecode::Op::Refuse; });
    Added.Outcome = Refuses ? Explanation::Refused : Explanation::Selected;
    Added.Winner = judge(*Matcher, Winner, MI);
  }
  addCandidates(Added, MI, Rule);
}

void Explainer::addCandidates(Explanation &Added, const MachineInstr &MI,
                              std::optional<unsigned> Rule) {
  for (const form::Rule Each : WantedRules) {
    const bool IsAhead = !Rule || Each.index() < *Rule;
    if (Each.index() == Rule || (!IsAhead && Filter.Rules.empty()) ||
        !NaiveMatcher::isCandidate(Each, MI, Running))
      continue;
    RuleVerdict &Judged = Added.Candidates.emplace_back(judge(*Matcher, Each, MI));
    if (!IsAhead || !Judged.matches())
      continue;
    const std::string Reason = Declined.lookup({&MI, Each.index()});
    Judged = {Each, "",
              !Combining       ? "it needs known bits of an instruction that was already selected"
              : Reason.empty() ? "it needs known bits that the combiner has yet to bring up to date"
                               : "it matches, but " + Reason};
  }
}

void Explainer::startCombining(MachineFunction &MF) {
  Running = table::Stage::Combine;
  Combining = &MF;
  Declined.clear();
  Places.clear();
  start(MF);
}

void Explainer::startLegalizing(MachineFunction &MF) {
  startCombining(MF);
  Running = table::Stage::Legalize;
}

void Explainer::explainCombine(const MachineInstr &MI, std::optional<unsigned> Rule) {
  if (!isWanted(MI))
    return;
  OwnKB.startFunction(*Combining);
  const bool Legalizes = Running == table::Stage::Legalize;
  Explanation &Added = add(Legalizes ? Explanation::Legalized
                           : Rule    ? Explanation::Combined
                                     : Explanation::Uncombined,
                           MI);
  if (Rule)
    Added.Winner = judge(*Matcher, {TheTarget.getDescription(), *Rule}, MI);
  addCandidates(Added, MI, Rule);
  // The legalizer visits each instruction once, and lets a later one have its storage.
  if (Legalizes)
    return;
  if (const auto [Entry, IsNew] = Places.try_emplace(&MI, Made.size() - 1); !IsNew) {
    Made[Entry->second] = std::move(Added);
    Made.pop_back();
  }
}

void Explainer::offered(const MachineInstr &MI, unsigned Rule) { explainCombine(MI, Rule); }
void Explainer::leftAlone(const MachineInstr &MI) { explainCombine(MI, std::nullopt); }

void Explainer::declined(const MachineInstr &MI, unsigned Rule, StringRef Reason) {
  Declined[{&MI, Rule}] = Reason;
}

std::vector<Explanation> Explainer::takeExplanations(const MachineInstr *Unmatched) {
  // Selection stops there, so it came last.
  if (Unmatched && isWanted(*Unmatched))
    Made.back().Outcome = Explanation::Failed;
  // Selection goes backwards, which is all that orders code that was built rather than read.
  if (!Combining)
    std::ranges::reverse(Made);
  std::ranges::stable_sort(Made, std::less(), &Explanation::Location);
  return std::exchange(Made, {});
}

} // namespace tessel

#include "RuleImporter.h"

#include "Combine/CombineImporter.h"
#include "Lacks.h"
#include "ModeFeasibility.h"
#include "OutputLowering.h"
#include "Pattern/InlinePattern.h"

#include "llvm/Support/SaveAndRestore.h"

#include <range/v3/action/stable_sort.hpp>

#include <variant>

using namespace llvm;

namespace tessel::tblgen {
namespace {

using bytecode::Op;

/// The executor's limit on what one rule has in view: instructions, and the frames of matchers.
using bytecode::MaxSlots;
constexpr unsigned MaxMatcherDepth = 32;

/// The rules of one pattern or case, no two of which have the same tests.
class RuleFamily {
public:
  void add(Rule Added);

  std::vector<Rule> Rules;
  size_t NumForms = 0;
  TypesByName NameTypes;

private:
  std::set<std::vector<std::pair<unsigned, SmallVector<int64_t, 2>>>> Seen;
};

class RuleImporter {
public:
  RuleImporter(TargetModel &Target, Reporter &Report) : Target(Target), Report(Report) {}

  RuleSet run();

private:
  using Lowering = function_ref<Rule(const PatternNode &Form, ModeChoice &)>;
  /// Gives the outputs for one alternative of an input, which it may adjust.
  using OutputMaker = function_ref<std::vector<PatternNode>(PatternNode &Input)>;

  void importPattern(const Record &Def);
  void importInline(const Record &Def);
  void importAlternatives(const Record &Def, const Init *Input, OutputMaker MakeOutputs);
  void addForms(const PatternNode &Input, Lowering Lower, RuleFamily &Family);
  std::vector<Rule> lowerForEachMode(const PatternNode &Form, Lowering Lower);
  Rule lowerRule(const Record &Def, const PatternNode &Input, ArrayRef<PatternNode> Outputs,
                 ModeChoice &Mode, TypesByName &NameTypes);
  Rule lowerCase(const Record &Def, const PatternNode &Input, Matcher &Owner, ModeChoice &Mode);
  void finish(Rule &Built, InputLowering &Input) const;
  unsigned countSlots(const Rule &Built) const;
  Matcher compileMatcher(const Record &Def);
  unsigned findMatcher(const Record &Def);

  TargetModel &Target;
  Reporter &Report;
  RuleSet Result;
  /// A matcher's number, or why it has none.
  DenseMap<const Record *, std::variant<unsigned, Fault>> KnownMatchers;
  std::vector<unsigned> MatcherSlots;
  unsigned MatcherDepth = 0;
};

} // namespace

void RuleFamily::add(Rule Added) {
  decltype(Seen)::key_type Key;
  for (const Test &Each : Added.Tests)
    Key.emplace_back(Each.Subject->Id, Each.Values);
  sort(Key);
  // A commuted form that tests the same as an earlier one would never be reached.
  if (Seen.insert(std::move(Key)).second)
    Rules.push_back(std::move(Added));
}

/// Lowers once, or if the mode turns out to matter, once for each mode that the pattern suits.
std::vector<Rule> RuleImporter::lowerForEachMode(const PatternNode &Form, Lowering Lower) {
  std::vector<Rule> Lowered;
  SmallVector<size_t> Modes;
  std::optional<Fault> FirstFault;
  for (const auto &[Index, Def] : enumerate(Target.Modes)) {
    ModeChoice Mode = {Def};
    try {
      Lowered.push_back(Lower(Form, Mode));
      Modes.push_back(Index);
    } catch (const Fault &Found) {
      if (!Found.rulesOutOneForm() || !Mode.Mattered)
        throw;
      if (!FirstFault)
        FirstFault = Found;
    }
    if (!Mode.Mattered)
      break;
  }
  if (FirstFault && Lowered.empty())
    throw Fault(*FirstFault);
  if (!FirstFault && all_of(Lowered, [&First = Lowered.front()](const Rule &Each) {
        return Each.Tests == First.Tests && Each.Actions == First.Actions &&
               Each.Deferred == First.Deferred;
      })) {
    Lowered.front().NumModes = Lowered.size();
    Lowered.resize(1);
    return Lowered;
  }
  std::vector<Rule> Possible;
  for (const auto &[Each, Mode] : zip(Lowered, Modes)) {
    const unsigned Predicate = Target.getModePredicate(Mode);
    if (!canHoldInMode(Target, Each, Predicate))
      continue;
    if (const Test InMode = {Target.Exprs.get(Expr::Predicate, Predicate), {}};
        !is_contained(Each.Tests, InMode))
      Each.Tests.insert(Each.Tests.begin(), InMode);
    Possible.push_back(std::move(Each));
  }
  if (Possible.empty())
    throw Fault(Fault::Impossible,
                "its predicates rule out each hardware mode that its types suit");
  return Possible;
}

/// Adds a rule for each order of the operands and each mode, or throws and adds none.
void RuleImporter::addForms(const PatternNode &Input, Lowering Lower, RuleFamily &Family) {
  // Counted first, so that many large alternatives are refused without the work.
  if (Family.NumForms <= MaxForms)
    Family.NumForms += countCommutedForms(Input);
  if (Family.NumForms > MaxForms)
    unusable(Cause::OverLimit, "it stands for more than " + Twine(MaxForms) + " patterns");
  std::vector<Rule> Made;
  for (const PatternNode &Form : getCommutedForms(Input))
    std::ranges::move(lowerForEachMode(Form, Lower), std::back_inserter(Made));
  for (Rule &Each : Made)
    Family.add(std::move(Each));
}

static void requirePredicates(const Record &Def, TargetModel &Target, InputLowering &Input) {
  for (const Record *Predicate : getDefList(Def, "Predicates"))
    Input.require(Target.Exprs.get(Expr::Predicate, Target.getPredicate(*Predicate)));
}

unsigned RuleImporter::countSlots(const Rule &Built) const {
  unsigned Count = bytecode::FirstFreeSlot;
  for (const Test &Each : Built.Tests)
    Count += Each.Subject->K == Expr::Matcher       ? MatcherSlots[Each.Subject->Value]
             : Each.Subject->K == Expr::MatcherHook ? bytecode::FirstFreeSlot
                                                    : Each.Subject->isBinding();
  return Count;
}

void RuleImporter::finish(Rule &Built, InputLowering &Input) const {
  Built.Presumed = Input.getPresumedBanks();
  Built.Tests = Input.takeTests();
  for (const auto &[Name, Bound] : Input.Bindings)
    Built.Names.push_back({Name, Bound.Operand, Bound.Payload});
  if (countSlots(Built) > MaxSlots)
    unusable(Cause::OverLimit,
             "it needs more than " + Twine(MaxSlots) + " slots for its instructions and matchers");
}

Rule RuleImporter::lowerRule(const Record &Def, const PatternNode &Written,
                             ArrayRef<PatternNode> Outputs, ModeChoice &Mode,
                             TypesByName &NameTypes) {
  const bool NamesResults = Written.isNamed("set");
  const PatternNode &Root = NamesResults ? Written.Children.back() : Written;
  const auto ResultNames =
      NamesResults ? ArrayRef(Written.Children).drop_back() : ArrayRef<PatternNode>();
  TypeInference Types(Target, Mode);
  Types.addInput(Root, ResultNames);
  unsigned NextResult = 0;
  for (const PatternNode &Output : Outputs)
    NextResult += Types.addOutput(Output, NextResult);
  Types.solve(/*IsRule=*/true, &NameTypes);

  const auto FindMatcher = [&](const Record &Called) { return findMatcher(Called); };
  InputLowering Input(Target, Types, Result, FindMatcher);
  Input.lowerRoot(Root, ResultNames);
  requirePredicates(Def, Target, Input);
  Input.addGuard(getText(Def, "Guard"));

  Rule Built;
  Built.Source = &Def;
  Built.Summary = (Input.RootInstr->Name + " -> ").str();
  if (Def.isSubClassOf("RefusePat")) {
    Built.Actions = {{Op::Refuse, {Target.Messages.add(getText(Def, "Message").str())}}};
    Built.Summary += "(refused)";
  } else if (Def.isSubClassOf("HookPat")) {
    if (!Input.Absorbed.empty())
      unusable("a HookPat cannot fold an access to memory or a side effect");
    SmallVector<const Expr *> Args = {Target.Exprs.get(Expr::Subject)};
    for (const StringRef Name : getTextList(Def, "HookOperands")) {
      const Binding *Bound = Input.use(Name);
      if (!Bound || !Bound->getValue())
        fail("the hook takes $" + Name + ", which the input does not bind");
      Args.push_back(Bound->getValue());
    }
    for (const Expr *Call : Input.BuildingMatchers)
      Built.Actions.push_back({Op::Render, {Call}});
    const unsigned Id = Target.addHook({.Name = getText(Def, "Hook").str(), .Def = &Def});
    Built.Actions.push_back({Op::CallSelectHook, {Target.Exprs.get(Expr::Hook, Id, Args)}});
    Built.Summary += ("(hook " + getText(Def, "Hook") + ")").str();
    Built.UsesHook = true;
  } else {
    OutputLowering(Target, Mode, Input, Built).lowerRule(Outputs);
    for (const auto &[Name, Bound] : Input.Bindings)
      if (!Bound.IsUsed && !StringRef(Name).contains('#') && (!Bound.Instr || Bound.Payload) &&
          (Bound.Parts.empty() || Bound.Node->Children.empty()))
        fail("the input binds $" + Name + ", which is never used");
  }
  finish(Built, Input);
  Built.TypesKey = Types.hashTypes();
  if (AddOverflow(Input.Complexity, getInt(Def, "AddedComplexity"), Built.Rank.Complexity))
    fail("its complexity does not fit in 64 bits");
  Built.Rank.Specificity = std::ssize(Built.Tests);
  return Built;
}

Rule RuleImporter::lowerCase(const Record &Def, const PatternNode &Written, Matcher &Owner,
                             ModeChoice &Mode) {
  TypeInference Types(Target, Mode);
  Types.addInput(Written, {});
  Types.solve(/*IsRule=*/false);
  const auto FindMatcher = [&](const Record &Called) { return findMatcher(Called); };
  InputLowering Input(Target, Types, Result, FindMatcher);
  Input.lowerCase(Written);
  requirePredicates(Def, Target, Input);
  Input.addGuard(getText(Def, "Guard"));

  Rule Built;
  Built.Source = &Def;
  const std::vector<ValueKind> Kinds =
      OutputLowering(Target, Mode, Input, Built).lowerCase(readOutput(Def.getValueInit("Results")));
  if (std::ssize(Kinds) != getInt(*Owner.Source, "NumOperands"))
    fail("the case gives " + Twine(Kinds.size()) + " results, but " + Owner.Source->getName() +
         " has " + Twine(getInt(*Owner.Source, "NumOperands")));
  if (Owner.Results.empty())
    Owner.Results = Kinds;
  for (const auto &[Known, Kind] : zip(Owner.Results, Kinds))
    Known = Known == Kind ? Kind : ValueKind::Unknown;
  Owner.Builds |= !Built.Deferred.empty();
  finish(Built, Input);
  return Built;
}

Matcher RuleImporter::compileMatcher(const Record &Def) {
  Matcher Made = {&Def, {}, {}};
  for (const Record *Case : getDefList(Def, "Cases")) {
    RuleFamily Family;
    try {
      for (const PatternNode &Input : readInput(Case->getValueInit("Input")))
        addForms(
            Input.isNamed("ops") && Input.Children.size() == 1 ? Input.Children.front() : Input,
            [&](const PatternNode &Form, ModeChoice &Mode) {
              return lowerCase(*Case, Form, Made, Mode);
            },
            Family);
    } catch (const Fault &Found) {
      // Without one case a later one would match in its place, so the whole matcher fails.
      if (Found.Where && MatcherDepth > 1)
        throw;
      fail("in a case of " + Def.getName() + ": " + Found.what(), Found.Where ? Found.Where : Case);
    }
    std::ranges::move(Family.Rules, std::back_inserter(Made.Cases));
  }
  if (Made.Cases.empty())
    fail("the matcher " + Def.getName() + " has no case", &Def);
  return Made;
}

unsigned RuleImporter::findMatcher(const Record &Def) {
  if (const auto Found = KnownMatchers.find(&Def); Found != KnownMatchers.end()) {
    if (const Fault *Flaw = std::get_if<Fault>(&Found->second))
      throw Fault(*Flaw);
    return std::get<unsigned>(Found->second);
  }
  if (MatcherDepth == MaxMatcherDepth)
    fail("matchers are nested more than " + Twine(MaxMatcherDepth) + " deep", &Def);
  const SaveAndRestore Nested(MatcherDepth, MatcherDepth + 1);
  KnownMatchers[&Def] =
      Fault(Fault::Mistake, "the matcher " + Def.getName() + " calls itself", &Def);
  try {
    Result.Matchers.push_back(compileMatcher(Def));
  } catch (const Fault &Found) {
    KnownMatchers[&Def] = Found;
    throw;
  }
  unsigned Slots = 0;
  for (const Rule &Case : Result.Matchers.back().Cases)
    Slots = std::max(Slots, countSlots(Case));
  MatcherSlots.push_back(Slots);
  const unsigned Number = Result.Matchers.size() - 1;
  KnownMatchers[&Def] = Number;
  return Number;
}

/// An alternative that is unusable, such as the strict half of `any_fsqrt`, is reported and does
/// not take the others with it. One that no well-typed input has is no loss if another is sound.
void RuleImporter::importAlternatives(const Record &Def, const Init *Input,
                                      OutputMaker MakeOutputs) {
  const std::vector<PatternNode> Alternatives = readInput(Input, isSet(Def, "GIIgnoreCopies"));
  if (Alternatives.empty())
    return Report.Summary.addLoss(Def, Cause::NullFrag);
  RuleFamily Family;
  const auto Import = [&](PatternNode Alternative) -> std::optional<Fault> {
    std::vector<PatternNode> Outputs;
    try {
      if (Alternative.isNamed("set") && Alternative.Children.size() < 2)
        fail("'set' takes the names to define, then a value");
      Outputs = MakeOutputs(Alternative);
      addForms(
          Alternative,
          [&](const PatternNode &Form, ModeChoice &Mode) {
            return lowerRule(Def, Form, Outputs, Mode, Family.NameTypes);
          },
          Family);
      return std::nullopt;
    } catch (Fault &Found) {
      const auto LacksMore = [&](const PatternNode &Part) {
        return hasOtherLack(Target, Part, *Found.Culprit);
      };
      Found.IsOnlyLack = Found.Culprit && Found.Why < Cause::NoSuchType &&
                         !LacksMore(Alternative) && none_of(Outputs, LacksMore);
      return Found;
    }
  };
  std::vector<std::optional<Fault>> Outcomes;
  Outcomes.reserve(Alternatives.size());
  for (const PatternNode &Alternative : Alternatives)
    Outcomes.push_back(Import(Alternative));
  if (Family.NumForms > MaxForms)
    unusable(Cause::OverLimit, "it stands for more than " + Twine(MaxForms) + " patterns");
  // A later alternative may have shown the types that an earlier one lacked.
  Family.NumForms = 0;
  for (const auto &[Alternative, Outcome] : drop_end(zip(Alternatives, Outcomes)))
    if (Outcome && Outcome->Severity == Fault::Mistake)
      Outcome = Import(Alternative);
  const bool AnyIsSound = any_of(Outcomes, [](const std::optional<Fault> &Outcome) {
    return !Outcome || Outcome->Severity == Fault::Unusable;
  });
  for (const std::optional<Fault> &Outcome : Outcomes) {
    if (!Outcome || (AnyIsSound && Outcome->rulesOutOneForm()))
      continue;
    Report.report(&Def, *Outcome, /*IsPartial=*/!Family.Rules.empty());
    Report.Summary.addLoss(Def, Outcome->Why, Outcome->Culprit);
  }
  if (!Family.Rules.empty() && !Family.Rules.front().Doubt.empty())
    Report.warn(&Def, Family.Rules.front().Doubt);
  std::ranges::move(Family.Rules, std::back_inserter(Result.Rules));
}

static void exposeNamesOf(const PatternNode &Output, PatternNode &Input) {
  exposeName(Input, Output.getName());
  for (const PatternNode &Child : Output.Children)
    exposeNamesOf(Child, Input);
}

void RuleImporter::importPattern(const Record &Def) {
  if (isSet(Def, "GISelShouldIgnore"))
    return Report.Summary.addLoss(Def, Cause::Ignored);
  const auto *Written = getField<ListInit>(Def, "ResultInstrs");
  if (!Written || !getField<DagInit>(Def, "PatternToMatch"))
    fail("the pattern has no input or no output");
  importAlternatives(Def, Def.getValueInit("PatternToMatch"), [&](PatternNode &Input) {
    std::vector<PatternNode> Outputs;
    for (const Init *Output : *Written)
      exposeNamesOf(Outputs.emplace_back(readOutput(Output)), Input);
    return Outputs;
  });
}

static bool hasInlinePattern(const Record &Def) {
  const auto *Patterns = getField<ListInit>(Def, "Pattern");
  return Def.isSubClassOf("Instruction") && Patterns && !Patterns->empty();
}

void RuleImporter::importInline(const Record &Def) {
  if (isSet(Def, "GISelShouldIgnore"))
    return Report.Summary.addLoss(Def, Cause::Ignored);
  const Instruction &Instr = Target.Instrs.get(Def);
  if (Instr.Flaw)
    throw Fault(*Instr.Flaw);
  // Up to LLVM 21, `(implicit REG)` repeats what Defs says.
  const SmallVector<const Init *> Patterns(
      make_filter_range(*getField<ListInit>(Def, "Pattern"), [](const Init *Each) {
        const auto *Dag = dyn_cast<DagInit>(Each);
        return !Dag || Dag->getOperator()->getAsString() != "implicit";
      }));
  if (Patterns.size() != 1) {
    if (Patterns.empty() ||
        any_of(Patterns, [](const Init *Each) { return readInput(Each).empty(); }))
      return Report.Summary.addLoss(Def, Cause::NullFrag);
    unusable("its Pattern lists " + Twine(Patterns.size()) +
             " patterns, and only one can be matched");
  }
  importAlternatives(Def, Patterns.front(),
                     [&](PatternNode &Input) { return makeInlineOutputs(Target, Instr, Input); });
}

RuleSet RuleImporter::run() {
  for (const Instruction &Instr : Target.Instrs.Instrs)
    if (Instr.Flaw)
      Report.report(Instr.Def, *Instr.Flaw);
  std::vector<const Record *> Defs = getDefs(Target.Records, "Pattern");
  copy_if(getDefs(Target.Records, "Instruction"), std::back_inserter(Defs),
          [](const Record *Def) { return hasInlinePattern(*Def); });
  Defs |= ranges::actions::stable_sort(std::less(), &Record::getID);
  Defs.erase(unique(Defs), Defs.end());
  for (const Record *Def : Defs) {
    const size_t Before = Result.Rules.size();
    try {
      if (Def->isSubClassOf("Pattern"))
        importPattern(*Def);
      if (hasInlinePattern(*Def))
        importInline(*Def);
    } catch (const Fault &Found) {
      Report.report(Def, Found);
      Report.Summary.addLoss(*Def, Found.Why, Found.Culprit);
    }
    Report.Summary.addPattern(Result.Rules.size() - Before);
  }
  stable_sort(Result.Rules, [](const Rule &A, const Rule &B) { return A.Rank > B.Rank; });
  importCombineRules(Target, Report, Result);
  return std::move(Result);
}

RuleSet importRules(TargetModel &Target, Reporter &Report) {
  return RuleImporter(Target, Report).run();
}

} // namespace tessel::tblgen

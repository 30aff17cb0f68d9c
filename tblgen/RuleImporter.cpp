#include "RuleImporter.h"

#include "InlinePattern.h"
#include "OutputLowering.h"

#include <range/v3/action/stable_sort.hpp>

using namespace llvm;

namespace tessel::tblgen {
namespace {

using bytecode::Op;

class RuleImporter {
public:
  RuleImporter(TargetModel &Target, Reporter &Report) : Target(Target), Report(Report) {}

  RuleSet run();

private:
  using Lowering = function_ref<Rule(ModeChoice &)>;

  void importPattern(const Record &Def);
  void importInline(const Record &Def);
  void importForms(const Record &Def, const PatternNode &Input, ArrayRef<PatternNode> Outputs,
                   std::vector<Rule> &Made);
  void addForEachMode(Lowering Lower, std::vector<Rule> &Made);
  Rule lowerRule(const Record &Def, const PatternNode &Input, ArrayRef<PatternNode> Outputs,
                 ModeChoice &Mode);
  Rule lowerCase(const Record &Def, const PatternNode &Input, Matcher &Owner, ModeChoice &Mode);
  unsigned findMatcher(const Record &Def);

  TargetModel &Target;
  Reporter &Report;
  RuleSet Result;
  /// None while the matcher is being compiled.
  DenseMap<const Record *, std::optional<unsigned>> MatcherNumbers;
};

} // namespace

static bool haveSameTests(const Rule &A, const Rule &B) {
  return std::ranges::is_permutation(A.Tests, B.Tests);
}

/// Lowers once, or if the mode turns out to matter, once for each mode that the pattern suits.
void RuleImporter::addForEachMode(Lowering Lower, std::vector<Rule> &Made) {
  std::vector<std::pair<size_t, Rule>> ByMode;
  std::exception_ptr FirstFault;
  for (const auto &[Index, Def] : enumerate(Target.Modes)) {
    ModeChoice Mode = {Def};
    try {
      ByMode.emplace_back(Index, Lower(Mode));
    } catch (const Fault &Found) {
      if (Found.Severity != Fault::Contradiction || !Mode.Mattered)
        throw;
      FirstFault = FirstFault ? FirstFault : std::current_exception();
    }
    if (!Mode.Mattered && !FirstFault && Index == 0)
      break;
  }
  if (ByMode.empty())
    std::rethrow_exception(FirstFault);
  const Rule &First = ByMode.front().second;
  const bool IsUniform = !FirstFault && all_of(ByMode, [&](const auto &Each) {
    return Each.second.Tests == First.Tests && Each.second.Actions == First.Actions &&
           Each.second.Deferred == First.Deferred;
  });
  ByMode.resize(IsUniform ? 1 : ByMode.size());
  for (auto &Each : ByMode) {
    Rule &Lowered = Each.second;
    if (!IsUniform)
      if (const Test InMode = {Target.Exprs.get(Expr::Predicate,
                                                Target.getModePredicate(Each.first)),
                               {}};
          !is_contained(Lowered.Tests, InMode))
        Lowered.Tests.insert(Lowered.Tests.begin(), InMode);
    // A commuted form that tests the same as an earlier one would never be reached.
    if (none_of(Made, [&](const Rule &Earlier) {
          return Earlier.Source == Lowered.Source && haveSameTests(Earlier, Lowered);
        }))
      Made.push_back(std::move(Lowered));
  }
}

static void requirePredicates(const Record &Def, TargetModel &Target, InputLowering &Input) {
  for (const Record *Predicate : getDefList(Def, "Predicates"))
    Input.require(Target.Exprs.get(Expr::Predicate, Target.getPredicate(*Predicate)));
}

static std::vector<NamedValue> getNames(const InputLowering &Input) {
  std::vector<NamedValue> Names;
  for (const auto &[Name, Bound] : Input.Bindings)
    Names.push_back({Name, Bound.Operand, Bound.Payload});
  return Names;
}

Rule RuleImporter::lowerRule(const Record &Def, const PatternNode &Written,
                             ArrayRef<PatternNode> Outputs, ModeChoice &Mode) {
  const bool NamesResults = Written.isNamed("set");
  const PatternNode &Root = NamesResults ? Written.Children.back() : Written;
  const auto ResultNames =
      NamesResults ? ArrayRef(Written.Children).drop_back() : ArrayRef<PatternNode>();
  TypeInference Types(Target, Mode);
  Types.addInput(Root, ResultNames);
  unsigned NextResult = 0;
  for (const PatternNode &Output : Outputs)
    NextResult += Types.addOutput(Output, NextResult);
  Types.solve(/*IsRule=*/true);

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
    for (const StringRef Name : Def.getValueAsListOfStrings("HookOperands")) {
      const Binding *Bound = Input.use(Name);
      if (!Bound || !Bound->getValue())
        fail("the hook takes $" + Name + ", which the input does not bind");
      Args.push_back(Bound->getValue());
    }
    for (const Expr *Call : Input.BuildingMatchers)
      Built.Actions.push_back({Op::Render, {Call}});
    const unsigned Id = Target.addHook({getText(Def, "Hook").str()});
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
  Built.Tests = Input.takeTests();
  Built.Names = getNames(Input);
  Built.Rank.Complexity = Input.Complexity + Def.getValueAsInt("AddedComplexity");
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
  if (std::ssize(Kinds) != Owner.Source->getValueAsInt("NumOperands"))
    fail("the case gives " + Twine(Kinds.size()) + " results, but " + Owner.Source->getName() +
         " has " + Twine(Owner.Source->getValueAsInt("NumOperands")));
  if (Owner.Results.empty())
    Owner.Results = Kinds;
  for (const auto &[Known, Kind] : zip(Owner.Results, Kinds))
    Known = Known == Kind ? Kind : ValueKind::Unknown;
  Owner.Builds |= !Built.Deferred.empty();
  Built.Tests = Input.takeTests();
  Built.Names = getNames(Input);
  return Built;
}

unsigned RuleImporter::findMatcher(const Record &Def) {
  if (const auto [Entry, IsNew] = MatcherNumbers.try_emplace(&Def); !IsNew) {
    if (const std::optional<unsigned> Number = Entry->second)
      return *Number;
    fail("the matcher " + Def.getName() + " calls itself, or has a fault", &Def);
  }
  Matcher Made = {&Def, {}, {}};
  for (const Record *Case : getDefList(Def, "Cases")) {
    try {
      for (const PatternNode &Input : readInput(Case->getValueInit("Input")))
        for (const PatternNode &Form : getCommutedForms(
                 Input.isNamed("ops") && Input.Children.size() == 1 ? Input.Children.front()
                                                                    : Input))
          addForEachMode([&](ModeChoice &Mode) { return lowerCase(*Case, Form, Made, Mode); },
                         Made.Cases);
    } catch (const Fault &Found) {
      // Without one case a later one would match in its place, so the whole matcher fails.
      MatcherNumbers.erase(&Def);
      fail("in a case of " + Def.getName() + ": " + Found.what(), Found.Where ? Found.Where : Case);
    }
  }
  if (Made.Cases.empty())
    fail("the matcher " + Def.getName() + " has no case", &Def);
  Result.Matchers.push_back(std::move(Made));
  MatcherNumbers[&Def] = Result.Matchers.size() - 1;
  return Result.Matchers.size() - 1;
}

void RuleImporter::importForms(const Record &Def, const PatternNode &Input,
                               ArrayRef<PatternNode> Outputs, std::vector<Rule> &Made) {
  for (const PatternNode &Form : getCommutedForms(Input))
    addForEachMode([&](ModeChoice &Mode) { return lowerRule(Def, Form, Outputs, Mode); }, Made);
}

/// Calls Import on each pattern that an input stands for. One that is unusable, such as the
/// strict half of `any_fsqrt`, is reported and does not take the others with it.
static void forEachAlternative(const Record &Def, const Init *Input, Reporter &Report,
                               function_ref<void(PatternNode &)> Import) {
  for (PatternNode &Alternative : readInput(Input)) {
    try {
      if (Alternative.isNamed("set") && Alternative.Children.size() < 2)
        fail("'set' takes the names to define, then a value");
      Import(Alternative);
    } catch (const Fault &Found) {
      Report.report(&Def, Found);
    }
  }
}

void RuleImporter::importPattern(const Record &Def) {
  const auto *Written = getField<ListInit>(Def, "ResultInstrs");
  if (!Written || !getField<DagInit>(Def, "PatternToMatch"))
    fail("the pattern has no input or no output");
  std::vector<PatternNode> Outputs;
  std::vector<Rule> Made;
  forEachAlternative(Def, Def.getValueInit("PatternToMatch"), Report,
                     [&](const PatternNode &Input) {
                       for (const Init *Output : Written->getElements().drop_front(Outputs.size()))
                         Outputs.push_back(readOutput(Output));
                       importForms(Def, Input, Outputs, Made);
                     });
  std::ranges::move(Made, std::back_inserter(Result.Rules));
}

void RuleImporter::importInline(const Record &Def) {
  const auto *Patterns = getField<ListInit>(Def, "Pattern");
  if (!Patterns || Patterns->empty())
    return;
  if (Patterns->size() > 1 && !readInput(Patterns->getElement(0)).empty())
    unusable("it lists " + Twine(Patterns->size()) + " patterns, and only one can be matched");
  std::vector<Rule> Made;
  forEachAlternative(Def, Patterns->getElement(0), Report, [&](PatternNode &Input) {
    const std::vector<PatternNode> Outputs =
        makeInlineOutputs(Target, Target.Instrs.get(Def), Input);
    importForms(Def, Input, Outputs, Made);
  });
  std::ranges::move(Made, std::back_inserter(Result.Rules));
}

RuleSet RuleImporter::run() {
  std::vector<const Record *> Defs = getDefs(Target.Records, "Pattern");
  append_range(Defs, getDefs(Target.Records, "Instruction"));
  Defs |= ranges::actions::stable_sort(std::less(), &Record::getID);
  Defs.erase(unique(Defs), Defs.end());
  for (const Record *Def : Defs) {
    try {
      if (Def->isSubClassOf("Pattern") && !isSet(*Def, "GISelShouldIgnore"))
        importPattern(*Def);
      if (Def->isSubClassOf("Instruction"))
        importInline(*Def);
    } catch (const Fault &Found) {
      Report.report(Def, Found);
    }
  }
  stable_sort(Result.Rules, [](const Rule &A, const Rule &B) { return A.Rank > B.Rank; });
  return std::move(Result);
}

RuleSet importRules(TargetModel &Target, Reporter &Report) {
  return RuleImporter(Target, Report).run();
}

} // namespace tessel::tblgen

#include "CombineImporter.h"

#include "ApplyLowering.h"
#include "Rule/ModeFeasibility.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace tessel::tblgen {
namespace {

/// The rules of one GICombineRule.
class CombineImporter {
public:
  CombineImporter(TargetModel &Target, const Record &Def, table::Stage Of)
      : Target(Target), Def(Def), Of(Of) {}

  std::vector<Rule> run();

private:
  const DagInit &getAction(StringRef Field, StringRef Operator) const;
  void readDefs();
  void readApply();
  Rule lower(const MIRPattern &Pattern, ModeChoice &Mode);
  void addForEachMode(const MIRPattern &Pattern);
  void add(Rule Added);

  TargetModel &Target;
  const Record &Def;
  table::Stage Of;
  StringRef RootName;
  MIRPattern Apply;
  std::vector<Rule> Made;
  /// Why a form that was left out cannot match.
  std::optional<Fault> FirstFault;
};

} // namespace

const DagInit &CombineImporter::getAction(StringRef Field, StringRef Operator) const {
  // Up to LLVM 20 the fields are named for what they hold.
  const auto *List = getField<DagInit>(
      Def, Def.getValue(Field) ? Field : StringRef(Operator == "match" ? "Match" : "Apply"));
  const Record *Found = List ? asDef(List->getOperator()) : nullptr;
  if (Found && Found->getName() == "combine")
    unusable("'combine' leaves the rewriting to C++, which Tessel cannot check or undo");
  if (!Found || Found->getName() != Operator)
    fail("a combine rule takes 'defs', 'match' and 'apply', and lacks its '" + Operator + "'");
  return *List;
}

void CombineImporter::readDefs() {
  const DagInit &Defs = getAction("Defs", "defs");
  for (const auto &[Index, Value] : enumerate(Defs.getArgs())) {
    const Record *Kind = asDef(Value);
    if (Kind && Kind->isSubClassOf("GIDefMatchData"))
      unusable("its match data $" + Defs.getArgNameStr(Index) +
               " serves C++ that rewrites; compute the output with strings in 'apply'");
    if (!Kind || Kind->getName() != "root" || !RootName.empty())
      fail("'defs' must hold one 'root:$name'");
    RootName = Defs.getArgNameStr(Index);
  }
  if (RootName.empty())
    fail("'defs' must hold one 'root:$name'");
}

void CombineImporter::readApply() {
  const DagInit &List = getAction("Action1", "apply");
  for (const Init *Entry : List.getArgs()) {
    if (isa<StringInit>(Entry))
      unusable("its 'apply' is C++, which Tessel cannot check or undo");
    const auto *Nested = dyn_cast<DagInit>(Entry);
    if (const Record *Operator = Nested ? asDef(Nested->getOperator()) : nullptr;
        Operator &&
        (Operator->isSubClassOf("GICombinePatFrag") || Operator->getName() == "wip_match_opcode"))
      fail(Operator->getName() + " may stand only in 'match'");
  }
  Apply = readMIRPatterns(Target, List).front();
  if (Apply.Instrs.empty())
    fail("'apply' is empty; GIEraseRoot erases a root");
}

Rule CombineImporter::lower(const MIRPattern &Pattern, ModeChoice &Mode) {
  unsigned OutputFlags = 0;
  for (const MIRInstr &Each : Apply.Instrs)
    OutputFlags |= Each.Instr ? Each.Instr->Flags : 0;
  MatchLowering Match(Target, Mode, Pattern, OutputFlags);
  for (const Record *Predicate : getDefList(Def, "Predicates"))
    Match.require(Target.Exprs.get(Expr::Predicate, Target.getPredicate(*Predicate)));
  Match.lower(RootName, getHookName("combine", Def));
  Rule Built = {.Source = &Def, .Summary = (Match.Root->Instr->Name + " -> ").str(), .Of = Of};
  lowerApply(Target, Mode, Match, Apply, Built);
  Built.Summary +=
      (" (" + getName(Of) + (Def.isAnonymous() ? "" : " " + Def.getName()) + ")").str();
  Built.Tests = Match.takeTests();
  for (const auto &[Name, Bound] : Match.Names)
    if (!Bound.IsVariadic)
      Built.Names.push_back({Name, Bound.Operand, Bound.Payload});
  constexpr int MaxBindings = 250;
  if (count_if(Built.Tests, [](const Test &Each) { return Each.Subject->isBinding(); }) >
      MaxBindings)
    unusable(Cause::OverLimit, "it matches more than " + Twine(MaxBindings) + " instructions");
  return Built;
}

void CombineImporter::add(Rule Added) {
  if (Made.size() == MaxMIRPatterns)
    unusable(Cause::OverLimit, "it stands for more than " + Twine(MaxMIRPatterns) + " patterns");
  // A commuted form that tests the same as an earlier one would never be reached.
  if (none_of(Made, [&](const Rule &Each) {
        return std::ranges::is_permutation(Each.Tests, Added.Tests);
      }))
    Made.push_back(std::move(Added));
}

void CombineImporter::addForEachMode(const MIRPattern &Pattern) {
  for (const auto &[Index, ModeDef] : enumerate(Target.Modes)) {
    ModeChoice Mode = {ModeDef};
    try {
      Rule Built = lower(Pattern, Mode);
      if (!Mode.Mattered)
        return add(std::move(Built));
      const unsigned Predicate = Target.getModePredicate(Index);
      if (!canHoldInMode(Target, Built, Predicate))
        throw Fault(Fault::Impossible,
                    "its predicates rule out each hardware mode that its types suit");
      if (const Test InMode = {Target.Exprs.get(Expr::Predicate, Predicate), {}};
          !is_contained(Built.Tests, InMode))
        Built.Tests.insert(Built.Tests.begin(), InMode);
      add(std::move(Built));
    } catch (const Fault &Found) {
      if (!Found.rulesOutOneForm())
        throw;
      FirstFault = FirstFault ? FirstFault : Found;
    }
  }
}

std::vector<Rule> CombineImporter::run() {
  readDefs();
  const DagInit &Match = getAction("Action0", "match");
  readApply();
  const std::vector<MIRPattern> Patterns = readMIRPatterns(Target, Match);
  const bool ListsOpcodes =
      any_of(Patterns.front().Instrs, [](const MIRInstr &Each) { return Each.Operands.empty(); });
  if (const int64_t Most = getInt(Def, "MaxPermutations");
      Most > 0 && std::ssize(Patterns) > Most && !ListsOpcodes)
    fail("its fragments give " + Twine(Patterns.size()) + " patterns, and MaxPermutations is " +
         Twine(Most));
  for (const MIRPattern &Pattern : Patterns)
    for (const MIRPattern &Form :
         Def.isSubClassOf("Commuted") ? getCommutedPatterns(Pattern) : std::vector{Pattern})
      addForEachMode(Form);
  if (Made.empty() && FirstFault && !isCommonRule(Def))
    throw Fault(*FirstFault);
  return std::move(Made);
}

using CombineMembers = MapVector<const Record *, SetVector<const Record *>>;

/// Notes the rules that Listed stands for, and likewise for each group within it.
static void listCombines(const Record &Listed, CombineMembers &Members) {
  if (Members.contains(&Listed))
    return;
  SetVector<const Record *> Own;
  Members[&Listed];
  if (Listed.isSubClassOf("GICombineRule"))
    Own.insert(&Listed);
  for (const Record *Each : getDefList(Listed, "Rules")) {
    listCombines(*Each, Members);
    Own.insert_range(Members[Each]);
  }
  Members[&Listed] = std::move(Own);
}

static bool isStockCombine(const Record &Def) {
  return getSourceLine(Def).File.ends_with("Target/GlobalISel/Combine.td");
}

static SetVector<const Record *> listAll(ArrayRef<const Record *> Lists, CombineMembers &Members) {
  SetVector<const Record *> Listed;
  for (const Record *Each : Lists) {
    listCombines(*Each, Members);
    Listed.insert_range(Members[Each]);
  }
  return Listed;
}

static void importStage(TargetModel &Target, table::Stage Of, ArrayRef<const Record *> Listed,
                        Reporter &Report, RuleSet &Rules) {
  for (const Record *Def : Listed) {
    const size_t Before = Rules.Rules.size();
    try {
      std::ranges::move(CombineImporter(Target, *Def, Of).run(), std::back_inserter(Rules.Rules));
    } catch (const Fault &Found) {
      Report.report(Def, Found);
      Report.Summary.addLoss(*Def, Found.Why, Found.Culprit);
    }
    Report.Summary.addPattern(Rules.Rules.size() - Before);
  }
}

void importCombineRules(TargetModel &Target, Reporter &Report, RuleSet &Rules) {
  CombineMembers Legalizing;
  const SetVector<const Record *> Legalizes =
      listAll(getDefs(Target.Records, "GILegalizer"), Legalizing);
  std::vector<const Record *> Own = getDefs(Target.Records, "GICombine");
  erase_if(Own,
           [&](const Record *Each) { return isStockCombine(*Each) || Legalizing.contains(Each); });

  const std::vector<const Record *> Combiners = getDefs(Target.Records, "GICombiner");
  CombineMembers Members;
  const SetVector<const Record *> Combines = listAll(Combiners.empty() ? Own : Combiners, Members);
  for (const Record *Each : Own)
    if (Each->isSubClassOf("GICombineRule") && !Combines.contains(Each))
      Report.warn(Each, "no GICombiner lists this rule");
  for (const auto &[Named, Group] : Members)
    if (!Named->isAnonymous())
      Rules.CombineNames.emplace_back(Named, Group.getArrayRef());

  importStage(Target, table::Stage::Combine, Combines.getArrayRef(), Report, Rules);
  importStage(Target, table::Stage::Legalize, Legalizes.getArrayRef(), Report, Rules);
}

} // namespace tessel::tblgen

#include "Search.h"

#include "WholeWaves.h"
#include "tessel/MIR/MIRPrinter.h"

#include "tessel/Analysis/LaneFacts.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel {

using namespace semantics;

namespace {

/// Reaches the verdict on one function, once its checks are listed.
class Judge {
public:
  Judge(const Trace &Generic, const Trace &Selected, const Unknowns &Shared, Checks List,
        const ValidationOptions &Options)
      : Generic(Generic), Selected(Selected), Shared(Shared), Terms(Shared.Terms),
        List(std::move(List)), Options(Options) {}

  Verdict run();

private:
  /// By term, one of the sources that it depends on, or None.
  std::vector<Term> findDependents(ArrayRef<Term> Sources) const;
  std::optional<Verdict> refute(Search &Tries, unsigned Rounds, ArrayRef<const Check *> Watched);
  Verdict explain(const Search &Tries, const Check &Failed, ArrayRef<const Check *> Watched) const;
  std::string describe(const Check &Failed, const Evaluator &Values) const;
  std::string showInstrs(const Check &Shown) const;

  const Trace &Generic, &Selected;
  const Unknowns &Shared;
  const TermPool &Terms;
  Checks List;
  const ValidationOptions &Options;
  std::vector<Term> Unmatched;
  /// Set once something has turned out not to be modelled.
  Verdict Doubt;
};

} // namespace

static std::vector<const Check *> pointTo(ArrayRef<Check> All) {
  return {pointer_iterator(All.begin()), pointer_iterator(All.end())};
}

static std::string toHex(const APInt &Bits) {
  return toString(Bits, 16, /*Signed=*/false, /*formatAsCLiteral=*/true, /*UpperCase=*/false);
}

std::vector<Term> Judge::findDependents(ArrayRef<Term> Sources) const {
  std::vector<Term> Found(Terms.size());
  for (const Term Each : Sources)
    Found[indexOf(Each)] = Each;
  for (uint32_t Index = 1; Index != Found.size(); ++Index)
    for (const Term Each : Terms[Term{Index}].Operands)
      Found[Index] = std::max(Found[Index], Found[indexOf(Each)]);
  return Found;
}

std::string Judge::showInstrs(const Check &Shown) const {
  return (Shown.Generic ? "\n  generic:  " + quote(Generic.MF, *Shown.Generic) : "") +
         (Shown.Selected ? "\n  selected: " + quote(Selected.MF, *Shown.Selected) : "");
}

std::string Judge::describe(const Check &Failed, const Evaluator &Values) const {
  std::string Text = Failed.What.str();
  if (Failed.Kind == Check::Observable) {
    const ConcreteValue &Expected = Values[Failed.Expected];
    const ConcreteValue &Actual = Values[Failed.Actual];
    APInt Compared = ~(Expected.Undefined | Expected.Poison);
    if (Failed.Demanded)
      Compared &= *Failed.Demanded;
    Text = "the " + Text + " is " +
           (Actual.Poison.intersects(Compared) ? "poison" : toHex(Actual.Bits & Compared)) +
           " but should be " + toHex(Expected.Bits & Compared) +
           (Compared.isAllOnes() ? "" : " in the bits " + toHex(Compared));
  }
  Text += showInstrs(Failed);
  if (!Failed.Selected)
    return Text;
  ListSeparator Comma;
  std::string Inputs;
  for (const MachineOperand &Use : Failed.Selected->operands())
    if (Use.isVirtualUse() && Values.covers(Selected.valueOf(Use.getReg())))
      Inputs += StringRef(Comma).str() + describeReg(Selected.MF, Use.getReg()) + " = " +
                toHex(Values[Selected.valueOf(Use.getReg())].Bits);
  return Inputs.empty() ? Text : Text + "\n  with " + Inputs;
}

Verdict Judge::explain(const Search &Tries, const Check &Failed,
                       ArrayRef<const Check *> Watched) const {
  const Evaluator Cone(Terms, Failed.Actual);
  const auto *First = find_if(
      Watched, [&](const Check *Each) { return Cone.covers(Each->Actual) && Tries.fails(*Each); });
  const std::string Observed = describe(Failed, Tries.getValues());
  if (First == Watched.end() || *First == &Failed)
    return {Verdict::Refuted, Observed, Failed.Generic, Failed.Selected};
  return {Verdict::Refuted, describe(**First, Tries.getValues()) + "\nand so " + Observed,
          (*First)->Generic, (*First)->Selected};
}

std::optional<Verdict> Judge::refute(Search &Tries, unsigned Rounds,
                                     ArrayRef<const Check *> Watched) {
  const Check *Failed = Tries.run(Rounds, [&](const Check &Each) {
    const Term Cause = std::max(Unmatched[indexOf(Each.Expected)], Unmatched[indexOf(Each.Actual)]);
    if (Cause == Term::None && Each.Kind != Check::Assumption)
      return false;
    if (Doubt.Kind == Verdict::Validated)
      Doubt = Cause != Term::None
                  ? List.Unmatched.lookup(Cause)
                  : Verdict{Verdict::Unmodelled, describe(Each, Tries.getValues()), Each.Generic};
    return true;
  });
  return Failed ? std::optional(explain(Tries, *Failed, Watched)) : std::nullopt;
}

Verdict Judge::run() {
  Unmatched = findDependents(to_vector(make_first_range(List.Unmatched)));
  const std::vector<const Check *> Registers = pointTo(List.Registers);
  Search Wide(Shared, pointTo(List.Observed), Registers, Options.Seed);
  if (std::optional<Verdict> Found = refute(Wide, Options.Rounds, Registers))
    return *Found;
  if (Doubt.Kind != Verdict::Validated)
    return Doubt;

  // A register that differs shows only if the conditions after it let it through. So what depends
  // on one gets a longer search, as does what was never defined.
  const std::vector<const Check *> Suspects = Wide.getSuspects();
  const std::vector<Term> Dependents = findDependents(
      to_vector(map_range(Suspects, [](const Check *Each) { return Each->Actual; })));
  const std::vector<const Check *> Untested = Wide.getUntested();
  std::vector<const Check *> Open = Untested;
  for (const Check &Each : List.Observed)
    if (Dependents[indexOf(Each.Actual)] != Term::None)
      Open.push_back(&Each);
  if (Open.empty())
    return {};
  constexpr unsigned LongerBy = 20;
  Search Deep(Shared, Open, Suspects, ~Options.Seed);
  if (std::optional<Verdict> Found =
          refute(Deep, SaturatingMultiply(Options.Rounds, LongerBy), Suspects))
    return *Found;
  if (const Check *Compared = Deep.findSuspectBehindComparison()) {
    Search Again(Shared, {Compared}, Suspects, Options.Seed);
    if (std::optional<Verdict> Found = refute(Again, Options.Rounds, Suspects)) {
      Found->Message += "\nand that is compared, though no values were found to tip the comparison";
      return *Found;
    }
  }
  for (const Check *Each : Deep.getUntested())
    if (binary_search(Untested, Each))
      return {Verdict::Unmodelled,
              "no values were found for which this is defined: " + Each->What.str() +
                  showInstrs(*Each),
              Each->Generic, Each->Selected};
  return Doubt;
}

static void copySettings(const MachineFunction &Generic, const MachineFunction &Selected,
                         Executor &Machine) {
  for (const auto &[Index, Setting] : enumerate(Generic.getTarget().Settings)) {
    const int64_t Before = Generic.getSetting(Index);
    const int64_t After = Selected.getSetting(Index);
    Machine.Settings[Index] = Machine.Terms.constant(64, Before);
    // A selector may put a real register in the place of a placeholder.
    if (Setting.Kind == table::SettingKind::Register && Before != After)
      if (const std::optional<Term> Value = expectedToOptional(Machine.readRegister(After, {})))
        Machine.setInitialValue(Before, *Value);
  }
}

static bool lacksBanks(const MachineFunction &MF) {
  return any_of(MF.getInfos(), [&](const VRegInfo &Each) {
    return Each.Def && Each.Type && !Each.Bank && !Each.Class;
  });
}

/// Choosing banks may split a load, add blocks and turn a phi into others, which only a whole wave
/// can follow.
static Verdict addWholeWaves(Verdict ByBlocks, Definitions &Defs, const MachineFunction &Generic,
                             const MachineFunction &Selected, const ValidationOptions &Options) {
  const bool MayBeReshaped = LaneFacts::areDescribed(Generic.getTarget()) && lacksBanks(Generic);
  const bool IsOpen = MayBeReshaped && ByBlocks.Kind != Verdict::Validated;
  if (!IsOpen && (ByBlocks.Kind == Verdict::Refuted || !needsWholeWaves(Generic)))
    return ByBlocks;
  Verdict ByWaves = compareWholeWaves(Defs, Generic, Selected, Options);
  if (ByWaves.Kind == Verdict::Refuted || (IsOpen && ByWaves.Kind == Verdict::Validated))
    return ByWaves;
  if (IsOpen)
    return {Verdict::Unmodelled, ByWaves.Message + ", and by blocks " + ByBlocks.Message,
            ByBlocks.Generic, ByBlocks.Selected};
  return ByBlocks;
}

void ValidationCounts::print(raw_ostream &OS) const {
  OS << ByKind[Verdict::Validated] << " validated, " << ByKind[Verdict::Refuted] << " refuted, "
     << ByKind[Verdict::Unmodelled] << " unmodelled\n";
}

Validator::Validator(const TargetDescription &Target, const TargetKnownBits *KnownBits,
                     ValidationOptions Options)
    : Defs(std::make_unique<Definitions>(Target)), KnownBits(KnownBits), Options(Options) {}

Validator::~Validator() = default;

Verdict Validator::validate(MachineFunction &Generic, const MachineFunction &Selected) {
  TermPool Terms;
  Executor Machine(*Defs, Generic.getSubtarget(), Terms);
  copySettings(Generic, Selected, Machine);
  Unknowns Shared(Machine, Generic, KnownBits);
  const uint32_t Ignored = Options.IgnoreWrapFlags ? MachineInstr::StaleProneFlags : 0U;
  Trace Before(Generic, Shared, /*IsGeneric=*/true, Ignored);
  Trace After(Selected, Shared, /*IsGeneric=*/false, Ignored);
  Verdict Found;
  try {
    Found = Judge(Before, After, Shared, listChecks(Before, After, Shared), Options).run();
  } catch (EarlyVerdict &Early) {
    Found = std::move(Early.Found);
  }
  Found = addWholeWaves(std::move(Found), *Defs, Generic, Selected, Options);
  if (Found.Kind != Verdict::Validated)
    Found.Message =
        ("'" + Generic.Name + "' is " +
         (Found.Kind == Verdict::Refuted ? "refuted: " : "unmodelled: ") + Found.Message)
            .str();
  return Found;
}

} // namespace tessel

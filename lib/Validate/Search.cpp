#include "Search.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace tessel::semantics {

using enum TermOp;

/// How far the first operand of a comparison is steered from the second.
static constexpr std::array<int, 3> Distances = {0, 1, -1};

static std::vector<Term> getRoots(const Unknowns &Shared, ArrayRef<const Check *> Observed,
                                  ArrayRef<const Check *> Registers) {
  std::vector<Term> Roots;
  for (const Check *Each : concat<const Check *const>(Observed, Registers))
    Roots.insert(Roots.end(), {Each->Expected, Each->Actual, Each->Premise});
  // A linked Variable brings in its source, which holds no links itself.
  const Evaluator Direct(Shared.Terms, Roots);
  for (const Term T : Direct.terms())
    if (const auto Link = Shared.Links.find(T); Link != Shared.Links.end())
      Roots.push_back(Link->second.Expected);
  return Roots;
}

Search::Search(const Unknowns &Shared, std::vector<const Check *> AllObserved,
               std::vector<const Check *> AllRegisters, uint64_t Seed)
    : Terms(Shared.Terms), Observed(std::move(AllObserved)), Registers(std::move(AllRegisters)),
      Histories(Observed.size()), IsSuspect(Registers.size()),
      Values(Terms, getRoots(Shared, Observed, Registers)), Inputs(Shared, Values, Seed) {
  findGoals();
}

/// Leaves out the comparisons that only decide what is poison.
void Search::findGoals() {
  std::vector<bool> Matters(Terms.size());
  for (const Check *Each : Observed)
    Matters[indexOf(Each->Expected)] = Matters[indexOf(Each->Actual)] = true;
  for (const Term T : reverse(Values.terms())) {
    const TermNode &Node = Terms[T];
    if (!Matters[indexOf(T)])
      continue;
    for (const Term Each : Node.Operands.take_front(Node.Op == PoisonIf ? 1 : Node.Operands.size()))
      Matters[indexOf(Each)] = true;
    if (is_contained({Equal, ULess, SLess, FEqual, FLess}, Node.Op) &&
        Node.Operands[0] != Node.Operands[1])
      Goals.push_back({T});
  }
}

void Search::noteGoals() {
  for (Goal &Each : Goals) {
    const ArrayRef<Term> Operands = Terms[Each.Compared].Operands;
    const ConcreteValue &A = Values[Operands[0]];
    const ConcreteValue &B = Values[Operands[1]];
    if (!A.Poison.isZero() || !B.Poison.isZero())
      continue;
    (Values[Each.Compared].Bits.isOne() ? Each.WasTrue : Each.WasFalse) = true;
    const APInt Distance = A.Bits - B.Bits;
    Each.Seen |=
        (Distance.isZero() ? 1 : 0) | (Distance.isOne() ? 2 : 0) | (Distance.isAllOnes() ? 4 : 0);
  }
}

/// Follows the poison back to one of its sources, and tries to make that condition false.
void Search::steerIntoDefined(const Check &Untested) {
  const bool HasPremise = Untested.Premise != Term::None;
  if (HasPremise && Values[Untested.Premise].Bits.isZero())
    Inputs.steer(Untested.Premise, APInt(1, 1));
  const auto IsPoison = [&](Term T) { return !Values[T].Poison.isZero(); };
  constexpr unsigned MaxSteps = 100;
  Term At = HasPremise && IsPoison(Untested.Premise) ? Untested.Premise : Untested.Expected;
  for (unsigned Step = 0; Step != MaxSteps && IsPoison(At); ++Step) {
    const ArrayRef<Term> Operands = Terms[At].Operands;
    const auto *Source = find_if(Operands, IsPoison);
    if (Source == Operands.end()) {
      Inputs.steer(Operands.back(), APInt(1, 0));
      return;
    }
    At = *Source;
  }
}

void Search::steer(bool TowardsNew) {
  for (const auto &[Each, Past] : zip(Observed, Histories)) {
    if (!Past.WasTested)
      steerIntoDefined(*Each);
    else if (Each->Kind == Check::Requirement && Inputs.below(3) == 0)
      Inputs.steer(Each->Actual, APInt(1, 0));
  }
  // The goals compete for the unknowns, so they take turns at going first.
  for (size_t Index = Goals.size(); Index > 1; --Index)
    std::swap(Goals[Index - 1], Goals[Inputs.below(Index)]);
  for (const Goal &Each : Goals) {
    const size_t Way = TowardsNew && (Each.Seen & 1) == 0 ? 0 : Inputs.below(Distances.size());
    if (TowardsNew ? (Each.Seen >> Way & 1) != 0 : Inputs.below(3) != 0)
      continue;
    const ArrayRef<Term> Operands = Terms[Each.Compared].Operands;
    const APInt Distance(Terms.getWidth(Operands[0]), Distances[Way], true, true);
    const bool SecondFirst = Inputs.below(2) != 0;
    for (const bool Second : {SecondFirst, !SecondFirst})
      if (Second ? Inputs.steer(Operands[1], Values[Operands[0]].Bits - Distance)
                 : Inputs.steer(Operands[0], Values[Operands[1]].Bits + Distance))
        break;
  }
}

static APInt findDifferences(const Check &Tried, const Evaluator &Values) {
  const ConcreteValue &Expected = Values[Tried.Expected];
  const ConcreteValue &Actual = Values[Tried.Actual];
  const APInt Different = ((Expected.Bits ^ Actual.Bits) | Actual.Poison) & ~Expected.Undefined;
  return Tried.Demanded ? Different & *Tried.Demanded : Different;
}

static bool premiseHolds(const Check &Tried, const Evaluator &Values) {
  return Tried.Premise == Term::None ||
         (Values[Tried.Premise].isDefined() && Values[Tried.Premise].Bits.isOne());
}

bool Search::fails(const Check &Tried) const {
  return !findDifferences(Tried, Values).isSubsetOf(Values[Tried.Expected].Poison) &&
         premiseHolds(Tried, Values);
}

bool Search::isTested(const Check &Tried) const {
  return premiseHolds(Tried, Values) && !Values[Tried.Expected].Poison.isAllOnes();
}

const Check *Search::run(unsigned Rounds, function_ref<bool(const Check &)> IsExcused) {
  for (unsigned Round = 0; Round != Rounds; ++Round) {
    if (Round % 3 == 0 || (Goals.empty() && Round % 3 == 1)) {
      Inputs.runFresh();
    } else {
      steer(/*TowardsNew=*/Round % 6 != 5 && Round < 96);
      Inputs.runSteered();
    }
    noteGoals();
    for (const auto &[Each, Past] : zip(Observed, Histories)) {
      if (fails(*Each) && !IsExcused(*Each))
        return Each;
      if (Past.WasTested)
        continue;
      Past.WasTested = isTested(*Each);
      const ConcreteValue &Expected = Values[Each->Expected];
      Past.Differed |= !(Expected.Bits ^ Values[Each->Actual].Bits).isSubsetOf(Expected.Undefined);
    }
    for (const auto &[Index, Each] : enumerate(Registers))
      IsSuspect[Index] = IsSuspect[Index] || fails(*Each);
  }
  return nullptr;
}

std::vector<const Check *> Search::getSuspects() const {
  std::vector<const Check *> Found;
  for (const auto &[Index, Each] : enumerate(Registers))
    if (IsSuspect[Index])
      Found.push_back(Each);
  return Found;
}

const Check *Search::findSuspectBehindComparison() const {
  DenseSet<Term> Compared;
  for (const Goal &Each : Goals) {
    if (Each.WasTrue == Each.WasFalse)
      continue;
    for (const Term Operand : Terms[Each.Compared].Operands) {
      Compared.insert(Operand);
      // A test for equality may be spelled as a difference and a test for zero.
      if (is_contained({Xor, Sub, Add}, Terms[Operand].Op))
        Compared.insert_range(Terms[Operand].Operands);
    }
  }
  // Registers may share a term, so one side alone does not show that this register is compared.
  const auto IsCompared = [&](Term T) { return Compared.contains(T) && !Terms.getConstant(T); };
  for (const Check *Each : getSuspects())
    if (IsCompared(Each->Expected) && IsCompared(Each->Actual))
      return Each;
  return nullptr;
}

std::vector<const Check *> Search::getUntested() const {
  std::vector<const Check *> Found;
  for (const auto &[Each, Past] : zip(Observed, Histories))
    if (!Past.WasTested && Past.Differed && Each->Kind != Check::Assumption)
      Found.push_back(Each);
  return Found;
}

} // namespace tessel::semantics

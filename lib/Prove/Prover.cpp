#include "tessel/Prove/Prover.h"

#include "Encoder.h"
#include "Refinement.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel::prove {

/// What one thread keeps from rule to rule.
struct Workspace {
  explicit Workspace(const TargetDescription &Target) : Defs(Target) {}

  semantics::Definitions Defs;
  Z3Session Session;
};

namespace {

/// Goes through every match of one rule.
class RuleProof {
public:
  RuleProof(form::Rule Rule, Workspace &Tools, AnswerCache &Answers, Budget Limits)
      : Rule(Rule), Tools(Tools), Answers(Answers), Limits(Limits) {}

  Finding run(ArrayRef<NamedSubtarget> Subtargets);

private:
  void proveOn(const NamedSubtarget &Processor, Dependencies &Asked);
  void proveMatch(Machine &On, Choices &Path, StringRef Flags);
  void refute(Encoder &Encoded, Refinement &Check, StringRef Flags);
  void note(Verdict Outcome, const Twine &Reason = "") {
    if (Outcome > Worst.Outcome)
      Worst = {Outcome, Reason.str()};
  }
  void noteTimeout() {
    note(Verdict::TimedOut, Limits.isSpent() ? "the time limit ran out" : "the solver gave up");
    if (Rule.rewrites() && !Types.empty())
      Worst.Reason += " at the types " + Types;
  }
  bool isSettled() const { return Worst.Outcome >= Verdict::TimedOut; }

  form::Rule Rule;
  Workspace &Tools;
  AnswerCache &Answers;
  Budget Limits;
  Finding Worst;
  /// Of the match at hand.
  std::string Types;
  /// Why the input has no meaning at some type that the rule does not ask for.
  std::string MeaninglessGuess;
};

} // namespace

Finding RuleProof::run(ArrayRef<NamedSubtarget> Subtargets) {
  std::vector<Dependencies> Covered;
  for (const NamedSubtarget &Each : Subtargets) {
    if (isSettled() ||
        any_of(Covered, [&](const Dependencies &Done) { return Done.areMetBy(Each.STI); }) ||
        !admits(Each.STI, Rule))
      continue;
    Covered.push_back({&Each.STI, BitVector(Each.STI.Features.size())});
    proveOn(Each, Covered.back());
  }
  if (Worst.Outcome == Verdict::NeverApplicable && !MeaninglessGuess.empty())
    note(Verdict::Unmodelled, MeaninglessGuess);
  if (Worst.Outcome == Verdict::NeverApplicable)
    Worst.Reason = Covered.empty() ? "none of the processors has its features"
                                   : "no valid input passes its tests";
  return std::move(Worst);
}

void RuleProof::proveOn(const NamedSubtarget &Processor, Dependencies &Asked) {
  Choices Path;
  do {
    if (Limits.isSpent())
      return noteTimeout();
    try {
      Machine On(Tools.Defs, Asked);
      proveMatch(On, Path, Processor.Flags);
    } catch (const Impossible &) {
      continue;
    } catch (const Unmodelled &Failure) {
      if (!Failure.IsOfGuessedType)
        note(Verdict::Unmodelled, Failure.Reason);
      else if (MeaninglessGuess.empty())
        MeaninglessGuess = Failure.Reason;
    }
  } while (!isSettled() && Path.advance());
}

static std::string listTypes(const MatchedInstr &Root) {
  SmallVector<std::string> Names;
  for (MatchedOperand *Each : Root.Operands)
    if (Each->Form == MatchedOperand::Register)
      Names.push_back(Each->shape().str());
  return join(Names, ", ");
}

void RuleProof::proveMatch(Machine &On, Choices &Path, StringRef Flags) {
  Match Input(Rule, On, Path);
  Types = listTypes(*Input.getScope().Top->Instr);
  Encoder Encoded(Input, On);
  Encoded.encodeInput();
  Encoded.encodeOutput();
  Solver Decider(On.Terms, Answers, Tools.Session, Limits);
  Refinement Check(Encoded.Result, On.Terms, Decider);
  // One match that can happen shows that the proof is not vacuous.
  if (Worst.Outcome == Verdict::NeverApplicable) {
    const Answer Applies = Check.checkApplicable();
    if (Applies == Answer::Unknown)
      return noteTimeout();
    if (Applies == Answer::Unsatisfiable)
      return;
  }
  const Answer Fails = Check.checkGoals();
  if (Fails == Answer::Satisfiable)
    refute(Encoded, Check, Flags);
  else if (Fails == Answer::Unknown)
    noteTimeout();
  else
    note(Verdict::Proved);
}

void RuleProof::refute(Encoder &Encoded, Refinement &Check, StringRef Flags) {
  SmallVector<Term> Narrowed;
  for (const Doubt &Each : Encoded.Result.Doubts) {
    Narrowed.push_back(Each.Avoided);
    if (Check.findCounterexample(Narrowed) != Answer::Satisfiable)
      return note(Verdict::Unmodelled, Each.Reason);
  }
  Check.simplifyCounterexample(Narrowed);
  const Goal &Failed = Check.getFailedGoal();
  note(Verdict::Refuted, Failed.Fault);
  if (!Flags.empty())
    Worst.Details.push_back(("with " + Flags).str());
  append_range(Worst.Details, Encoded.describe([&](Term T) { return Check.getValue(T); }));
  const APInt Expected = Check.getExpected(Failed);
  if (const APInt Actual = Check.getValue(Failed.Actual); !Failed.IsCondition)
    Worst.Details.push_back("the input gives " + toHex(Expected) + ", and the output " +
                            (Actual == Expected ? "poison" : toHex(Actual)));
}

/// Each thread borrows one of its own.
class Prover::Workspaces {
public:
  std::unique_ptr<Workspace> take(const TargetDescription &Target) {
    const std::scoped_lock Held(Lock);
    return Free.empty() ? std::make_unique<Workspace>(Target) : Free.pop_back_val();
  }
  void giveBack(std::unique_ptr<Workspace> Tools) {
    const std::scoped_lock Held(Lock);
    Free.push_back(std::move(Tools));
  }

private:
  std::mutex Lock;
  SmallVector<std::unique_ptr<Workspace>> Free;
};

Prover::Prover(ArrayRef<NamedSubtarget> Subtargets, ProofLimits Limits)
    : Subtargets(Subtargets), Limits(Limits), Answers(std::make_unique<AnswerCache>()),
      Idle(std::make_unique<Workspaces>()) {}

Prover::~Prover() = default;

Finding Prover::prove(form::Rule Rule) const {
  std::unique_ptr<Workspace> Tools = Idle->take(Rule.target());
  const Budget Allowed = {Limits.Effort,
                          Clock::now() + std::chrono::duration_cast<Clock::duration>(Limits.Time)};
  Finding Found = RuleProof(Rule, *Tools, *Answers, Allowed).run(Subtargets);
  Idle->giveBack(std::move(Tools));
  return Found;
}

} // namespace tessel::prove

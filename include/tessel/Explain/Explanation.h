// Why an instruction was selected as it was, or could not be.
#pragma once

#include "tessel/Combine/CombineListener.h"
#include "tessel/Explain/NaiveMatcher.h"
#include "tessel/Select/SelectionListener.h"

namespace tessel {

/// How a rule, or a case of a matcher, fared. It holds text, so it outlasts edits to the function.
struct RuleVerdict {
  struct MatcherCall {
    llvm::StringRef Matcher;
    std::string Operand;
    /// Those that it tried, in order.
    std::vector<RuleVerdict> Cases;
  };

  bool matches() const { return Reason.empty(); }

  form::Rule Rule;
  /// The first test that failed, and why. Both are empty if it matched.
  std::string Test = {};
  std::string Reason = {};
  /// If it matched: each name of its input, with its value.
  std::vector<std::pair<std::string, std::string>> Bindings = {};
  /// All that it called if it matched, or else those that the failed test depends on.
  std::vector<MatcherCall> Calls = {};
};

RuleVerdict judge(NaiveMatcher &Matcher, form::Rule Rule, const MachineInstr &MI);

/// Of the rules for MI, up to Count that come closest to matching, each with a reason of its own.
std::vector<RuleVerdict> findNearestMisses(NaiveMatcher &Matcher, const MachineInstr &MI,
                                           size_t Count);

/// What rules are chosen by: MI's opcode, or the intrinsic that it calls.
std::string describeOperation(const MachineFunction &MF, const MachineInstr &MI);

struct Explanation {
  enum Kind : uint8_t {
    Selected, ///< By Winner.
    Refused,  ///< By Winner, which is a RefusePat.
    BuiltIn,  ///< No rule matched, so it went to the selections that every target has.
    Kept,     ///< No rule matched, and it needs none.
    Failed,
    Folded, ///< Into a user, by Winner.
    Dead,
    Combined,   ///< By Winner, ahead of selection.
    Uncombined, ///< There are combine rules for it, and none applies.
    Legalized,  ///< By Winner, since it could not be selected.
    Uniform,
    Divergent, ///< For the reasons in Chain.
  };
  /// One link between a divergent value and its source.
  struct Link {
    std::string Reason;
    /// What the reason leads to. It is empty for the last.
    std::string Instr = {};
  };

  Kind Outcome;
  std::string Instr;
  /// In the text that the function was read from, or null.
  const char *Location;
  std::optional<RuleVerdict> Winner = {};
  /// The rules for its opcode that come ahead of the winner, in order.
  std::vector<RuleVerdict> Candidates = {};
  std::vector<Link> Chain = {};
};

/// An empty list allows all.
struct ExplainFilter {
  std::vector<std::string> Functions;
  /// Without their `%`. An instruction goes by its results, or if it has none, by its inputs.
  std::vector<std::string> Registers;
  /// Each is a record's name, or `file:line` with as much of the path as tells the file. With any,
  /// the candidates are just those rules, even if they come after the winner.
  std::vector<std::string> Rules;
};

/// Explains the instructions of each function that it hears of.
class Explainer final : public SelectionListener, public CombineListener {
public:
  Explainer(const Target &TheTarget, ExplainFilter Filter);

  void startFunction(MachineFunction &MF, GISelKnownBits &KB,
                     llvm::ArrayRef<uint8_t> Predicates) override;
  void erasing(const MachineInstr &MI) override;
  void matched(const MachineInstr &MI, std::optional<unsigned> Rule) override;

  void startCombining(MachineFunction &MF) override;
  void startLegalizing(MachineFunction &MF) override;
  void offered(const MachineInstr &MI, unsigned Rule) override;
  void declined(const MachineInstr &MI, unsigned Rule, llvm::StringRef Reason) override;
  void leftAlone(const MachineInstr &MI) override;

  /// For a target with lanes. It counts as a pass.
  void explainDivergence(MachineFunction &MF);

  /// Those of the last pass, in the order of its text. Unmatched is as InstructionSelect says.
  std::vector<Explanation> takeExplanations(const MachineInstr *Unmatched);

private:
  void start(MachineFunction &MF);
  void addCandidates(Explanation &Added, const MachineInstr &MI, std::optional<unsigned> Rule);
  void explainCombine(const MachineInstr &MI, std::optional<unsigned> Rule);
  bool isWanted(const MachineInstr &MI) const;
  Explanation &add(Explanation::Kind Outcome, const MachineInstr &MI);

  const Target &TheTarget;
  ExplainFilter Filter;
  std::vector<form::Rule> WantedRules;
  /// Its own, since to fill the selector's cache earlier could change what is selected.
  GISelKnownBits OwnKB;
  /// None in a function that is not wanted.
  std::optional<NaiveMatcher> Matcher;
  /// From a register to a rule that matched its definition.
  llvm::DenseMap<uint32_t, unsigned> FoldedBy;
  std::vector<Explanation> Made;
  table::Stage Running = table::Stage::Select;
  /// The function, while the combiner or the legalizer has it.
  MachineFunction *Combining = nullptr;
  /// Why the combiner has passed over rules that match.
  llvm::DenseMap<std::pair<const MachineInstr *, unsigned>, std::string> Declined;
  /// Where in Made an instruction is; a later visit has the last word.
  llvm::DenseMap<const MachineInstr *, size_t> Places;
};

} // namespace tessel

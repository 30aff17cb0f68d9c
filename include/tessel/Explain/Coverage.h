// Which rules and matcher cases selection has used. docs/debugging.md describes the file format.
#pragma once

#include "tessel/Combine/CombineListener.h"
#include "tessel/Explain/NaiveMatcher.h"
#include "tessel/Select/SelectionListener.h"

#include <map>

namespace tessel {

/// Names a rule or a case by what it tests and builds, so that neither its line nor the rules
/// around it matter.
std::string getCoverageKey(form::Rule Form);

/// Counts from any number of runs, apart from any table.
class CoverageData {
public:
  static constexpr unsigned FormatVersion = 1;
  /// Each line of a file has this near its start.
  static constexpr llvm::StringLiteral FormatName = "tessel-coverage";
  using Counts = std::map<std::string, uint64_t>;

  /// Whether a file of coverage, even one that was cut short, could begin with this text.
  static bool mayStartWith(llvm::StringRef Text);

  /// Adds a file's counts. An error starts with the number of the line. A run that was cut short is
  /// left out, and its line is added to CutLines.
  llvm::Error read(llvm::StringRef Text, std::vector<unsigned> &CutLines);
  /// A line for each target. Files may be concatenated.
  void write(llvm::raw_ostream &OS) const;

  /// By the target's name, then by key.
  std::map<std::string, Counts> Targets;
};

/// Counts each rule that wins, and the cases that its match went through.
class CoverageRecorder final : public SelectionListener, public CombineListener {
public:
  explicit CoverageRecorder(const Target &TheTarget);

  void startFunction(MachineFunction &MF, GISelKnownBits &KB,
                     llvm::ArrayRef<uint8_t> Predicates) override;
  void matched(const MachineInstr &MI, std::optional<unsigned> Rule) override;

  void startCombining(MachineFunction &) override {}
  void offered(const MachineInstr &, unsigned Rule) override { ++Hits[Rule]; }
  void declined(const MachineInstr &, unsigned Rule, llvm::StringRef) override { --Hits[Rule]; }

  CoverageData getData() const;

private:
  void count(const Attempt &Matched);

  const Target &TheTarget;
  /// Its own, since to fill the selector's cache earlier could change what is selected.
  GISelKnownBits OwnKB;
  std::optional<NaiveMatcher> Matcher;
  /// By the index of the rule or case.
  std::vector<uint64_t> Hits;
};

/// A target's counts, laid on its table.
class CoverageReport {
public:
  struct Tally {
    bool reaches(double Percent) const {
      return 100.0 * static_cast<double>(Hit) >= Percent * static_cast<double>(Total);
    }

    size_t Hit = 0;
    size_t Total = 0;
  };

  CoverageReport(const TargetDescription &Target, const CoverageData::Counts &Counts);

  Tally tallyRules() const { return tally(llvm::ArrayRef(Hits).take_front(Target.Rules.size())); }
  Tally tallyCases() const { return tally(llvm::ArrayRef(Hits).drop_front(Target.Rules.size())); }
  /// How many keys fit nothing in the table, since their rules have changed or gone.
  size_t countStaleKeys() const { return NumStaleKeys; }

  void printSummary(llvm::raw_ostream &OS) const;
  /// A line for each rule or case that was never used, in the order of the source.
  void printMissed(llvm::raw_ostream &OS) const;
  /// A line counts for all that is written or instantiated on it, and each of those is a branch.
  void printLCOV(llvm::raw_ostream &OS) const;

private:
  static Tally tally(llvm::ArrayRef<uint64_t> Counts);

  const TargetDescription &Target;
  std::vector<uint64_t> Hits;
  size_t NumStaleKeys = 0;
};

} // namespace tessel

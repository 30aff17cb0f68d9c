#include "ProofReport.h"

#include "tessel/Explain/RulePrinter.h"
#include "tessel/Prove/RuleKind.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace tessel {

using prove::Verdict;

/// In the order printed.
static constexpr std::array<std::pair<Verdict, StringLiteral>, 5> Verdicts = {
    {{Verdict::Proved, "proved"},
     {Verdict::Refuted, "refuted"},
     {Verdict::NeverApplicable, "never applicable"},
     {Verdict::TimedOut, "timed out"},
     {Verdict::Unmodelled, "unmodelled"}}};

void printFinding(raw_ostream &OS, const CheckedRule &Checked, bool ShowsTime) {
  const auto &[Outcome, Reason, Details] = Checked.Found;
  const form::Location Where = Checked.Rule.location();
  OS << toString(Where) << ':' << Where.Column
     << (Outcome == Verdict::Refuted ? ": error: " : ": note: ");
  for (const auto &[Each, Name] : Verdicts)
    if (Each == Outcome)
      OS << Name;
  OS << ": " << Checked.Rule.summary() << describeInstantiation(Checked.Rule)
     << (Reason.empty() ? "" : ": ") << Reason;
  if (ShowsTime)
    OS << format(" [%.3f s]", Checked.Time.count());
  OS << '\n';
  for (const std::string &Line : Details)
    OS.indent(2) << Line << '\n';
}

void printCounts(raw_ostream &OS, ArrayRef<CheckedRule> All) {
  constexpr unsigned KindWidth = 10;
  const auto Count = [&](Verdict Outcome, std::optional<prove::RuleKind> Kind) {
    return count_if(All, [&](const CheckedRule &Each) {
      return Each.Found.Outcome == Outcome && (!Kind || prove::classify(Each.Rule) == Kind);
    });
  };
  OS.indent(KindWidth);
  for (const auto &[Outcome, Name] : Verdicts)
    OS << "  " << Name;
  for (const auto &[Kind, KindName] : enumerate(prove::RuleKindNames)) {
    OS << '\n' << left_justify(KindName, KindWidth);
    for (const auto &[Outcome, Name] : Verdicts)
      OS << format_decimal(Count(Outcome, static_cast<prove::RuleKind>(Kind)), Name.size() + 2);
  }
  OS << '\n';
  ListSeparator Comma;
  for (const auto &[Outcome, Name] : Verdicts)
    OS << Comma << Count(Outcome, std::nullopt) << ' ' << Name;
  OS << '\n';
}

} // namespace tessel

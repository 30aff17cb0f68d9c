#include "tessel/Explain/Coverage.h"
#include "tessel/Explain/RulePrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tessel {

CoverageReport::CoverageReport(const TargetDescription &Target, const CoverageData::Counts &Counts)
    : Target(Target), Hits(Target.Forms.size()) {
  // Of two rules with one key only the first can win, so a count is taken once.
  CoverageData::Counts Left = Counts;
  for (const auto &[Index, Count] : enumerate(Hits))
    if (const auto Taken = Left.extract(getCoverageKey(form::Rule(Target, Index))))
      Count = Taken.mapped();
  NumStaleKeys = Left.size();
}

CoverageReport::Tally CoverageReport::tally(ArrayRef<uint64_t> Counts) {
  return {Counts.size() - count(Counts, 0U), Counts.size()};
}

void CoverageReport::printSummary(raw_ostream &OS) const {
  const auto Print = [&](Tally Counted, StringRef What) {
    // Rounded down, so that 100% means all.
    const size_t Tenths = Counted.Total ? 1000 * Counted.Hit / Counted.Total : 1000;
    OS << Counted.Hit << " of " << Counted.Total << ' ' << What << " (" << Tenths / 10 << '.'
       << Tenths % 10 << "%)";
  };
  OS << Target.getName() << ": ";
  Print(tallyRules(), "rules");
  OS << ", ";
  Print(tallyCases(), "matcher cases");
  OS << '\n';
}

void CoverageReport::printMissed(raw_ostream &OS) const {
  std::vector<form::Rule> Missed;
  for (const auto &[Index, Count] : enumerate(Hits))
    if (Count == 0)
      Missed.emplace_back(Target, Index);
  std::ranges::stable_sort(Missed, std::less(), [](form::Rule Each) {
    return std::pair(Each.location().File, Each.location().Line);
  });
  for (const form::Rule Each : Missed)
    OS << toString(Each.location()) << ": never used: " << describeRule(Each)
       << describeInstantiation(Each) << '\n';
}

void CoverageReport::printLCOV(raw_ostream &OS) const {
  std::map<StringRef, std::map<unsigned, SmallVector<uint64_t>>> Files;
  for (const auto &[Index, Count] : enumerate(Hits))
    for (const form::Location Where : form::Rule(Target, Index).locations())
      Files[Where.File][Where.Line].push_back(Count);
  std::string TestName = Target.getName().str();
  std::ranges::replace_if(TestName, std::not_fn(isAlnum), '_');
  for (const auto &[File, Lines] : Files) {
    SmallString<128> Path = File;
    std::ignore = sys::fs::make_absolute(Path);
    sys::path::remove_dots(Path);
    // The format has no escapes.
    std::ranges::replace(Path, '\n', '?');
    OS << "TN:" << TestName << "\nSF:" << Path << '\n';
    SmallVector<uint64_t> Branches;
    SmallVector<uint64_t> Sums;
    for (const auto &[Line, Counts] : Lines) {
      uint64_t &Sum = Sums.emplace_back();
      for (const auto &[Branch, Count] : enumerate(Counts)) {
        OS << "BRDA:" << Line << ",0," << Branch << ',' << Count << '\n';
        Sum = SaturatingAdd(Sum, Count);
      }
      OS << "DA:" << Line << ',' << Sum << '\n';
      append_range(Branches, Counts);
    }
    OS << "BRF:" << Branches.size() << "\nBRH:" << tally(Branches).Hit << "\nLF:" << Sums.size()
       << "\nLH:" << tally(Sums).Hit << "\nend_of_record\n";
  }
}

} // namespace tessel

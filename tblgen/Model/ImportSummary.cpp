#include "ImportSummary.h"

#include "Diagnostics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace llvm;

namespace tessel::tblgen {

bool ImportSummary::hasFaults() const {
  return any_of(Losses, [](const auto &Loss) { return Loss.second.first < Cause::NullFrag; });
}

/// The commonest come first.
static void printCulprits(raw_ostream &OS, const std::map<std::string, size_t> &Counts) {
  constexpr size_t Shown = 5;
  std::vector<std::pair<StringRef, size_t>> Ranked(Counts.begin(), Counts.end());
  stable_sort(Ranked, [](const auto &A, const auto &B) { return A.second > B.second; });
  ListSeparator Comma(", ", ": ");
  for (const auto &[Name, Count] : ArrayRef(Ranked).take_front(Shown))
    OS << Comma << Name << " (" << Count << ')';
  if (Ranked.size() > Shown)
    OS << " and " << Ranked.size() - Shown << " more";
}

void ImportSummary::print(raw_ostream &OS) const {
  struct Row {
    size_t Count = 0;
    std::map<std::string, size_t> Culprits;
  };
  std::map<Cause, Row> Rows;
  for (const auto &[Why, Culprit] : make_second_range(Losses)) {
    ++Rows[Why].Count;
    if (Culprit)
      ++Rows[Why].Culprits[describeDef(*Culprit)];
  }
  const auto Plural = [](size_t Count) { return Count == 1 ? "" : "s"; };
  OS << formatv("summary: {0} pattern{1} gave {2} rule{3}\n{4,8} imported whole\n", NumPatterns,
                Plural(NumPatterns), NumRules, Plural(NumRules), NumPatterns - Losses.size());
  for (const auto &[Why, Each] : Rows) {
    printCulprits(OS << formatv("{0,8} {1}", Each.Count, getInfo(Why).Phrase), Each.Culprits);
    OS << '\n';
  }
}

} // namespace tessel::tblgen

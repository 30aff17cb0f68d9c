// Counts what became of the patterns of a description.
#pragma once

#include "Cause.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TableGen/Record.h"

namespace tessel::tblgen {

class ImportSummary {
public:
  void addPattern(size_t RulesMade) {
    ++NumPatterns;
    NumRules += RulesMade;
  }
  /// A pattern counts once, under its first cause. Culprit is the record that lacks something.
  void addLoss(const llvm::Record &Pattern, Cause Why, const llvm::Record *Culprit = nullptr) {
    Losses.try_emplace(&Pattern, Why, Culprit);
  }

  /// Whether any pattern is lost against its author's wish.
  bool hasFaults() const;
  void print(llvm::raw_ostream &OS) const;

private:
  size_t NumPatterns = 0;
  size_t NumRules = 0;
  llvm::DenseMap<const llvm::Record *, std::pair<Cause, const llvm::Record *>> Losses;
};

} // namespace tessel::tblgen

// Prints explanations for people, and as JSON. docs/debugging.md shows both.
#pragma once

#include "tessel/Explain/Explanation.h"

#include "llvm/Support/JSON.h"

namespace tessel {

/// Where an explained instruction stands.
struct InstrPlace {
  llvm::StringRef File;
  unsigned Line;
  llvm::StringRef Function;
};

inline constexpr unsigned ExplanationFormatVersion = 1;

/// Where many candidates fail for one reason, it is given once with all their lines.
void printExplanation(llvm::raw_ostream &OS, const Explanation &Printed, const InstrPlace &Place);
/// One object, which lists every candidate.
void printExplanation(llvm::json::OStream &JSON, const Explanation &Printed,
                      const InstrPlace &Place);

/// A line for each case that the matchers of a rule tried.
void printCases(llvm::raw_ostream &OS, const RuleVerdict &Caller, unsigned Indent);

} // namespace tessel

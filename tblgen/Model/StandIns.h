// The records that stand in for the C++ of others, so that a description needs no edit.
#pragma once

#include "Records.h"

namespace tessel::tblgen {

struct StandIns {
  explicit StandIns(const IndexedRecords &Records) {
    const auto Read = [&](llvm::StringRef Class, llvm::StringRef Field, Map &Into) {
      for (const Record *Def : getDefs(Records, Class))
        Into[getDef(*Def, Field)] = Def;
    };
    Read("GIComplexPatternEquiv", "SelDAGEquivalent", ComplexEquivs);
    Read("GISDNodeXFormEquiv", "SelDAGEquivalent", TransformEquivs);
    Read("ComplexMatcher", "Complex", Matchers);
    Read("TransformValue", "Transform", TransformValues);
    Read("FragmentGuard", "Fragment", Guards);
    Read("PredicateGuard", "Condition", Guards);
    for (const Record *Def : getDefs(Records, "SubtargetMethod"))
      Methods[getText(*Def, "Method")] = Def;
  }

  /// The OperandMatcher that a complex pattern is or has been given, or null.
  const Record *findMatcher(const Record &Complex) const {
    if (const Record *Given = Matchers.lookup(&Complex))
      return getDef(*Given, "Matcher");
    return Complex.isSubClassOf("OperandMatcher") ? &Complex : nullptr;
  }

  /// From a record to the one that stands in for its code.
  using Map = llvm::DenseMap<const Record *, const Record *>;
  Map ComplexEquivs, TransformEquivs, Matchers, TransformValues, Guards;
  llvm::StringMap<const Record *> Methods;
};

} // namespace tessel::tblgen

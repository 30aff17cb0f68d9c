// What an instruction does that can be observed, and when two instructions do the same.
#pragma once

#include "tessel/Semantics/Term.h"

#include "llvm/Support/Error.h"

namespace tessel::semantics {

/// Consecutive bytes. A loaded value is a new Variable.
struct Transfer {
  Term Address;
  Term Value;
};

/// A memory access, or else a named event such as a call. An instruction has at most one.
struct Effect {
  enum OrderingBit : uint8_t { Acquires = 1, Releases = 2 };
  static constexpr unsigned OrderingWidth = 2;

  bool isAccess() const { return Name.empty(); }
  bool isLoad() const { return isAccess() && Stores.empty(); }

  llvm::StringRef Name;
  llvm::SmallVector<Term, 2> Arguments;
  /// New Variables, for what the event yields.
  llvm::SmallVector<Term, 1> Results;

  Term Space = Term::None;
  Term Ordering = Term::None;
  /// Several are the parts of one access, from its lowest bits up. An atomic update has both.
  llvm::SmallVector<Transfer, 1> Loads, Stores;
};

/// Actual must equal Expected, which has the same width, wherever that is defined.
struct Comparison {
  llvm::StringRef What;
  Term Expected;
  Term Actual;
};

/// The Variable Actual is the bits of the Variable Expected from LowBit on. Any that it has beyond
/// those are free.
struct SharedInput {
  Term Expected;
  Term Actual;
  unsigned LowBit = 0;
};

struct Correspondence {
  llvm::SmallVector<SharedInput, 1> Inputs;
  /// Where and how memory is accessed. If an expected one is not fully defined, anything may
  /// happen.
  llvm::SmallVector<Comparison, 3> Places;
  llvm::SmallVector<Comparison, 1> Values;
};

/// What must hold for Actual to implement Expected. An error says why it never can.
llvm::Expected<Correspondence> matchEffects(TermPool &Terms, const Effect &Expected,
                                            const Effect &Actual);

} // namespace tessel::semantics

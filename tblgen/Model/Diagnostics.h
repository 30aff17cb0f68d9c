// The faults that the pattern compiler finds in a description.
#pragma once

#include "Cause.h"

#include "llvm/ADT/Twine.h"
#include "llvm/TableGen/Record.h"

#include <stdexcept>

namespace tessel::tblgen {

using llvm::Record;

/// Thrown inside a stage, and caught where the record at fault is known.
struct Fault : std::runtime_error {
  enum Kind : uint8_t {
    Mistake,       ///< The description is wrong.
    Contradiction, ///< A mistake, unless another mode or alternative of the pattern is sound.
    Impossible,    ///< Likewise, but no more than Unusable: no MIR has this form.
    Unusable,      ///< It may suit SelectionDAG, but lacks something that Tessel needs.
  };

  Fault(Kind Severity, const llvm::Twine &Message, const Record *Where = nullptr)
      : runtime_error(Message.str()), Severity(Severity), Where(Where),
        Why(Severity < Impossible ? Cause::Mistake : Cause::Unsupported) {}
  Fault(Cause Why, const llvm::Twine &Message, const Record *Culprit = nullptr)
      : runtime_error(Message.str()), Severity(Unusable), Why(Why), Culprit(Culprit) {}

  bool rulesOutOneForm() const { return Severity == Contradiction || Severity == Impossible; }

  Kind Severity;
  /// The record that holds the fault, if that is not the one being compiled.
  const Record *Where = nullptr;
  Cause Why;
  /// The node, fragment or type that lacks something.
  const Record *Culprit = nullptr;
  /// The pattern lacks no other equivalence than the culprit's.
  bool IsOnlyLack = false;
};

[[noreturn]] inline void fail(const llvm::Twine &Message, const Record *Where = nullptr) {
  throw Fault(Fault::Mistake, Message, Where);
}
[[noreturn]] inline void unusable(const llvm::Twine &Message) {
  throw Fault(Fault::Unusable, Message);
}
[[noreturn]] inline void unusable(Cause Why, const llvm::Twine &Message,
                                  const Record *Culprit = nullptr) {
  throw Fault(Why, Message, Culprit);
}
[[noreturn]] inline void contradict(const llvm::Twine &Message) {
  throw Fault(Fault::Contradiction, "type contradiction: " + Message);
}

struct SourceLine {
  llvm::StringRef File;
  unsigned Line = 0;
};

SourceLine getSourceLine(const Record &Def);

/// Whether it is written in a back end of an LLVM source tree, and so for llvm-tblgen and for
/// LLVM's own C++.
bool isOfLLVMBackEnd(const Record &Def);

/// Whether it is one of Tessel's rules for all targets, of which each target needs only some.
bool isCommonRule(const Record &Def);

/// Its name, or for an anonymous record its class and its line.
std::string describeDef(const Record &Def);

} // namespace tessel::tblgen

// How the pattern compiler reports faults in a description.
#pragma once

#include "ImportSummary.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TableGen/Record.h"

#include <set>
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

/// Prints `file:line:col: error: ...`, with a note for each multiclass that made the record.
class Reporter {
public:
  Reporter(llvm::raw_ostream &OS, bool WarningsAreErrors)
      : OS(OS), WarningsAreErrors(WarningsAreErrors) {}

  /// Def may be null, for a fault of the description as a whole. IsPartial says that some
  /// alternatives of the pattern were imported.
  void report(const Record *Def, const Fault &Found, bool IsPartial = false);
  void warn(const Record *Def, const llvm::Twine &Message);
  void note(const Record *Def, const llvm::Twine &Message);
  bool hasErrors() const { return HasErrors; }

  ImportSummary Summary;

private:
  void print(const Record *Def, llvm::SourceMgr::DiagKind Kind, const llvm::Twine &Message);

  llvm::raw_ostream &OS;
  bool WarningsAreErrors;
  bool HasErrors = false;
  std::set<std::pair<const Record *, std::string>> Reported;
};

} // namespace tessel::tblgen

// The error that Tessel's libraries return for a fault in their input.
#pragma once

#include "llvm/Support/Error.h"

namespace tessel {

/// A message and the place in the MIR text that it is about.
class Diagnostic : public llvm::ErrorInfo<Diagnostic> {
public:
  static inline char ID = 0;

  Diagnostic(const char *Location, const llvm::Twine &Message)
      : Location(Location), Message(Message.str()) {}

  void log(llvm::raw_ostream &OS) const override { OS << Message; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  /// Points into the text that was read. Null for code that was built rather than read.
  const char *Location;
  std::string Message;
};

/// The input may be sound, but has something that Tessel lacks.
class Unsupported : public llvm::ErrorInfo<Unsupported, Diagnostic> {
public:
  static inline char ID = 0;

  using ErrorInfo::ErrorInfo;
};

inline llvm::Error makeError(const char *Location, const llvm::Twine &Message) {
  return llvm::make_error<Diagnostic>(Location, Message);
}

} // namespace tessel

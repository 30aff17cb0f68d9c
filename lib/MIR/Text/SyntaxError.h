// Inside the reader a fault unwinds as an exception; its entry points return it as a Diagnostic.
#pragma once

#include "tessel/Support/Diagnostic.h"

#include <stdexcept>

namespace tessel {

struct SyntaxError : std::runtime_error {
  SyntaxError(const char *Location, const llvm::Twine &Message)
      : runtime_error(Message.str()), Location(Location) {}

  const char *Location;
  bool IsRefusal = false;
};

[[noreturn, gnu::cold, gnu::noinline]] inline void failAt(const char *Location,
                                                          const llvm::Twine &Message) {
  throw SyntaxError(Location, Message);
}

/// For what llc may well read, but the description lacks.
[[noreturn, gnu::cold, gnu::noinline]] inline void refuseAt(const char *Location,
                                                            const llvm::Twine &Message) {
  SyntaxError Fault(Location, Message);
  Fault.IsRefusal = true;
  throw std::move(Fault);
}

template <typename Action> llvm::Error catchSyntaxError(Action Run) {
  try {
    Run();
    return llvm::Error::success();
  } catch (const SyntaxError &Fault) {
    return Fault.IsRefusal ? llvm::make_error<Unsupported>(Fault.Location, Fault.what())
                           : makeError(Fault.Location, Fault.what());
  }
}

} // namespace tessel

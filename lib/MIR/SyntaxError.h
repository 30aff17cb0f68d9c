// Inside the reader a fault unwinds as an exception; its entry points return it as a Diagnostic.
#pragma once

#include "tessel/MIR/Diagnostic.h"

#include <stdexcept>

namespace tessel {

struct SyntaxError : std::runtime_error {
  SyntaxError(const char *Location, const llvm::Twine &Message)
      : runtime_error(Message.str()), Location(Location) {}

  const char *Location;
};

[[noreturn, gnu::cold, gnu::noinline]] inline void failAt(const char *Location,
                                                          const llvm::Twine &Message) {
  throw SyntaxError(Location, Message);
}

template <typename Action> llvm::Error catchSyntaxError(Action Run) {
  try {
    Run();
    return llvm::Error::success();
  } catch (const SyntaxError &Fault) {
    return makeError(Fault.Location, Fault.what());
  }
}

} // namespace tessel

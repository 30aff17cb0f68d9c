// Turns a stack overflow in code that Tessel does not own into a diagnosed failure.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace tessel {

/// If Run faults, prints Message and ends the process with status 1.
void runOrExitOnCrash(llvm::StringRef Message, llvm::function_ref<void()> Run);

} // namespace tessel

// Resolves a target description for a triple, a processor and a feature string.
#pragma once

#include "tessel/Table/Subtarget.h"

#include "llvm/Support/Error.h"

namespace tessel {

/// Whether the description lists the triple's architecture.
bool supportsTriple(const TargetDescription &Target, llvm::StringRef Triple);

/// Features is a list such as `+a,-b`. Those that the description lacks cannot affect its rules,
/// and are ignored. An empty processor is the triple's default; an unknown one is an error.
llvm::Expected<Subtarget> createSubtarget(const TargetDescription &Target, llvm::StringRef Triple,
                                          llvm::StringRef Processor, llvm::StringRef Features);

/// The hardware mode, given whether each predicate holds.
unsigned findMode(const TargetDescription &Target, llvm::ArrayRef<uint8_t> Predicates);

/// With no processor, and no features but those of the triple.
llvm::Expected<Subtarget> createBareSubtarget(const TargetDescription &Target,
                                              llvm::StringRef Triple);

/// Switches on exactly those features, whatever they imply.
void setFeatures(Subtarget &STI, std::vector<uint8_t> Features);

} // namespace tessel

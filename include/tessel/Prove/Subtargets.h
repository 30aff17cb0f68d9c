// The processors and features for which rules are proved.
#pragma once

#include "tessel/Table/RuleForm.h"
#include "tessel/Table/Subtarget.h"

#include "llvm/Support/Error.h"

namespace tessel::prove {

struct NamedSubtarget {
  /// The flags that ask for it.
  std::string Flags;
  Subtarget STI;
};

/// With a processor, just that one for each triple. Without, every processor, with the optional
/// features on and off. No triples stand for all that the description lists.
llvm::Expected<std::vector<NamedSubtarget>> listSubtargets(const TargetDescription &Target,
                                                           llvm::ArrayRef<std::string> Triples,
                                                           llvm::StringRef Processor,
                                                           llvm::StringRef Features);

/// The outcome of a test that asks about features alone.
std::optional<bool> decideByFeatures(const form::Test &Test, const Subtarget &STI);

/// False if one of those tests fails.
bool admits(const Subtarget &STI, form::Rule Rule);

} // namespace tessel::prove

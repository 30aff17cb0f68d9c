// What the user asks of the plugin. A host parses its options before it loads a plugin, so the
// requests come as environment variables.
#pragma once

#include "tessel/Select/LoadedTarget.h"

#include "llvm/TargetParser/Triple.h"

namespace tessel::host {

struct Environment {
  static llvm::Expected<Environment> read(const llvm::Triple &Triple,
                                          llvm::ArrayRef<TargetDefinition> BuiltIn);

  /// Has no contents if Tessel cannot select for the triple.
  LoadedTarget TheTarget;
  /// Why not.
  std::string Lack;
  /// None unless the user says.
  std::optional<bool> Combines;
  /// LLVM's selector takes the instructions that have no rule.
  bool IsPartial = false;
  bool IsStrict = false;
  bool PrintsStats = false;
};

} // namespace tessel::host

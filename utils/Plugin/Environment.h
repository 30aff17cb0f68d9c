// What the user asks of the plugin. A host parses its options before it loads a plugin, so the
// requests come as environment variables.
#pragma once

#include "LoadedTarget.h"

namespace tessel::plugin {

struct Environment {
  static llvm::Expected<Environment> read(llvm::StringRef Triple);

  /// Has no contents if Tessel leaves the triple alone.
  LoadedTarget TheTarget;
  bool IsStrict = false;
  bool PrintsStats = false;
};

/// False if Environment::read would find no target, and no fault.
bool mayServe(llvm::StringRef Triple);

} // namespace tessel::plugin

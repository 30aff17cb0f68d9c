// What the user asks of the plugin. A host parses its options before it loads a plugin, so the
// requests come as environment variables.
#pragma once

#include "LoadedTarget.h"

namespace tessel::plugin {

struct Environment {
  static llvm::Expected<Environment> read(llvm::StringRef Triple);

  /// Has no contents if Tessel leaves the triple alone.
  LoadedTarget TheTarget;
  bool Combines = false;
  bool IsStrict = false;
  bool PrintsStats = false;
};

/// Whether the plugin has neither a target for the triple nor a fault to report.
bool isLeftAlone(llvm::StringRef Triple);

} // namespace tessel::plugin

// The flags that choose a target, which all tools that read MIR share.
#pragma once

#include "tessel/Select/Target.h"

#include "llvm/Support/CommandLine.h"

#include <deque>

namespace tessel {

struct TargetOptions {
  /// A `.tsl` file to use in place of the built-in targets, or empty.
  std::string TablePath;
  std::string Triple;
  std::string Processor;
  std::string Features;
  /// The `option.` settings that rules may read, and the attributes that functions have by default.
  std::vector<std::pair<std::string, std::string>> Settings;
};

/// Make one ahead of parseCommandLine, and read it afterwards.
class TargetFlags {
public:
  /// There is also a flag for each `option.` setting of the targets.
  explicit TargetFlags(llvm::ArrayRef<TargetDefinition> Targets);
  /// Exits if a value is bad.
  TargetOptions read() const;

private:
  llvm::cl::opt<std::string> Table, Triple, Arch, Processor, Relocation, CodeModel, ABI, Level;
  llvm::cl::list<std::string> Features;
  /// Each gives the setting of that key.
  std::deque<std::pair<std::string, llvm::cl::opt<std::string>>> Settings;
};

} // namespace tessel

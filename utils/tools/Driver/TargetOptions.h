// The flags that choose a target, which all tools that read MIR share.
#pragma once

#include "llvm/Support/CommandLine.h"

namespace tessel {

struct TargetOptions {
  /// A `.tsl` file to use in place of the built-in targets, or empty.
  std::string TablePath;
  std::string Triple;
  std::string Processor;
  std::string Features;
  /// The `option.` settings that rules may read.
  std::vector<std::pair<std::string, std::string>> Settings;
};

/// Make one ahead of parseCommandLine, and read it afterwards.
class TargetFlags {
public:
  TargetFlags();
  /// Exits if a value is bad.
  TargetOptions read() const;

private:
  llvm::cl::opt<std::string> Table, Triple, Arch, Processor, Relocation, CodeModel, ABI, Level;
  llvm::cl::list<std::string> Features;
};

} // namespace tessel

// How Tessel's tools read their command lines, and describe themselves.
#pragma once

#include "llvm/Support/CommandLine.h"

namespace tessel {

struct TargetDefinition;

/// The headings of `--help`, in order. It shows no option that is in none of them.
enum class OptionGroup : uint8_t { Files, Target, Passes, Filters, Effort, Reports, General };

/// To pass to an option's constructor.
llvm::cl::cat inGroup(OptionGroup Group);

struct ToolDescription {
  llvm::StringRef Summary;
  /// The arguments of some typical commands.
  llvm::ArrayRef<llvm::StringRef> Examples;
  /// The built-in targets, which `--version` lists.
  llvm::ArrayRef<TargetDefinition> Targets;
};

/// Exits after `--help`, `--version` or a bad option.
void parseCommandLine(int Argc, char **Argv, const ToolDescription &Tool);

/// Prints `tool: error: ...`, and gives the exit code.
int reportToolError(const llvm::Twine &Message);

/// The exit code of a tool that checks things. It is 0 only if all were checked, and hold.
constexpr int getCheckStatus(bool AnyRefuted, bool AllChecked) {
  return AnyRefuted ? 1 : AllChecked ? 0 : 2;
}

/// Exits if the option was given a value that is none of the words.
void requireOneOf(const llvm::cl::opt<std::string> &Option, llvm::ArrayRef<llvm::StringRef> Words);

} // namespace tessel

// The command line of tessel-llc.
#pragma once

#include "CommandLine.h"
#include "TargetOptions.h"

#include <cstdint>
#include <string>
#include <vector>

namespace tessel {

enum class Pass : uint8_t { None, Legalizer, RegBankSelect, InstructionSelect, PrintKnownBits };

/// What happens to a function that cannot be selected; the numbers of -global-isel-abort.
enum class OnFailure : uint8_t { FallBack = 0, Abort = 1, WarnAndFallBack = 2 };

enum class ExplainFormat : uint8_t { None, Text, JSON };

struct ExplainOptions {
  ExplainFormat Format = ExplainFormat::None;
  /// Empty for standard error.
  std::string OutputPath;
  /// As in an ExplainFilter.
  std::vector<std::string> Functions, Registers, Rules;
};

struct LlcOptions {
  /// Exits after `--help`, `--version` or a bad option.
  static LlcOptions parse(int Argc, char **Argv, llvm::ArrayRef<TargetDefinition> Targets);

  std::string InputPath;
  std::string OutputPath;
  TargetOptions Target;
  std::vector<Pass> Passes;
  bool Combine = false;
  /// Names of combine rules and groups. If any are given to keep, the others are off.
  std::vector<std::string> DisabledRules, OnlyRules;
  bool ViaDAG = false;
  /// Where to draw each block's graph. Empty for standard error.
  std::optional<std::string> GraphPath;
  OnFailure Failure = OnFailure::Abort;
  /// A function that falls back gets llc's remark, in place of a warning.
  bool RemarksOnFailure = false;
  bool ListsMissingHooks = false;
  bool Verify = false;
  bool Validate = false;
  bool Simplify = false;
  bool TimePasses = false;
  bool Stats = false;
  unsigned Threads = 1;
  ExplainOptions Explain;
  /// How many rules an instruction that cannot be selected is shown to have missed.
  unsigned NumMisses = 0;
  /// Empty for none.
  std::string CoveragePath;
};

} // namespace tessel

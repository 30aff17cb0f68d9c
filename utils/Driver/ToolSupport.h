// What Tessel's command-line tools share.
#pragma once

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace tessel {

/// Holds the options that `--help` shows.
llvm::cl::OptionCategory &getToolCategory();

/// Exits after `--help`, `--version` or a bad option.
void parseCommandLine(int Argc, char **Argv, llvm::StringRef Overview);

/// Exits if the option was given a value that is none of the words.
void requireOneOf(const llvm::cl::opt<std::string> &Option, llvm::ArrayRef<llvm::StringRef> Words);

/// Prints `tool: error: ...`, and gives the exit code.
int reportToolError(const llvm::Twine &Message);

/// Flushes OS. The error is that of any write to it that failed.
llvm::Error finishOutput(llvm::raw_fd_ostream &OS, llvm::StringRef Path);

/// Writes Path, or standard output for `-`, whole or not at all.
llvm::Error writeWholeOutput(llvm::StringRef Path,
                             llvm::function_ref<llvm::Error(llvm::raw_ostream &)> Write);

} // namespace tessel

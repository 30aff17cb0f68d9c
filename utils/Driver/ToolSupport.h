// What Tessel's command-line tools share.
#pragma once

#include "CommandLine.h"

#include "llvm/Support/Error.h"

namespace tessel {

/// Prints `tool: error: ...`, and gives the exit code.
int reportToolError(const llvm::Twine &Message);

/// Flushes OS. The error is that of any write to it that failed.
llvm::Error finishOutput(llvm::raw_fd_ostream &OS, llvm::StringRef Path);

/// Writes Path, or standard output for `-`, whole or not at all.
llvm::Error writeWholeOutput(llvm::StringRef Path,
                             llvm::function_ref<llvm::Error(llvm::raw_ostream &)> Write);

} // namespace tessel

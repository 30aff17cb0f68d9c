// How Tessel's tools write files, so that none is lost, left half written or shown to others.
#pragma once

#include "CommandLine.h"

#include "llvm/Support/Error.h"

namespace tessel {

/// A file that a tool was given, and the flag or the words that name its part.
struct NamedFile {
  llvm::StringRef Role;
  llvm::StringRef Path;
};

/// Fails if an output is also an input or another output. Empty paths and streams do not count.
llvm::Error checkOutputsApart(llvm::ArrayRef<NamedFile> Outputs, llvm::ArrayRef<NamedFile> Inputs);

/// Flushes OS. The error is that of any write to it that failed.
llvm::Error finishOutput(llvm::raw_fd_ostream &OS, llvm::StringRef Path);

/// Writes Path, or standard output for `-`, whole or not at all.
llvm::Error writeWholeOutput(llvm::StringRef Path,
                             llvm::function_ref<llvm::Error(llvm::raw_ostream &)> Write);
llvm::Error writeWholeOutput(llvm::StringRef Path, llvm::StringRef Text);

} // namespace tessel

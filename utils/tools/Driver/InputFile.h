// A MIR file that a tool was given, with the target and the processors that it is for.
#pragma once

#include "TargetOptions.h"
#include "tessel/Select/LoadedTarget.h"

#include "tessel/MIR/MIRFile.h"
#include "tessel/Select/Target.h"

#include "llvm/Support/SourceMgr.h"

#include <map>

namespace tessel {

class InputFile {
public:
  /// Path is `-` for standard input. Options must outlive the file.
  static llvm::Expected<std::unique_ptr<InputFile>> open(llvm::StringRef Path,
                                                         const TargetOptions &Options);

  /// Splits the file and chooses its target. Call it once, ahead of the accessors.
  llvm::Error prepare(llvm::ArrayRef<TargetDefinition> Targets);

  const MIRFile &getContents() const { return File; }
  const Target &getTarget() const { return *TheTarget.Contents; }
  llvm::Expected<const Subtarget &> getSubtarget(const FunctionDocument &Document);
  /// Resets MF for the subtarget, and fills it.
  llvm::Error read(const FunctionDocument &Document, const Subtarget &STI,
                   MachineFunction &MF) const;

  llvm::StringRef getName() const { return File.getBuffer().getBufferIdentifier(); }
  /// Of a place in the file's text.
  unsigned findLine(const char *Location) const {
    return Sources.FindLineNumber(llvm::SMLoc::getFromPointer(Location));
  }
  /// Prints a fault with its place in this file.
  void report(llvm::Error Fault, llvm::SourceMgr::DiagKind Kind) const;

private:
  InputFile(std::unique_ptr<llvm::MemoryBuffer> Input, const TargetOptions &Options);
  llvm::Error chooseTarget(llvm::ArrayRef<TargetDefinition> Targets);
  void warnOfUnknownFeatures() const;

  const TargetOptions &Options;
  MIRFile File;
  llvm::SourceMgr Sources;
  llvm::StringRef Triple;
  LoadedTarget TheTarget;
  /// By the function's own processor and features.
  std::map<std::pair<llvm::StringRef, llvm::StringRef>, Subtarget> Subtargets;
};

} // namespace tessel

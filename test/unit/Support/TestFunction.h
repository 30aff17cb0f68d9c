// Functions for tests to work on.
#pragma once

#include "tessel/MIR/MIRFile.h"
#include "tessel/Select/Target.h"

namespace tessel::test {

const Target &getAMDGPU();
const Subtarget &getGFX900();

/// A function read from the lines of its body. A fault in them ends the test program.
class TestFunction {
public:
  /// Keys go ahead of `body`, as in `stack: [...]`.
  explicit TestFunction(llvm::StringRef Body, llvm::StringRef Keys = "",
                        const Subtarget &STI = getGFX900());

  /// The register `%Name`.
  VReg operator[](llvm::StringRef Name) const;
  /// The instructions as they would be printed, each on a line, without indentation.
  std::string printBody() const;

  MIRFile File;
  MachineFunction MF;
};

} // namespace tessel::test

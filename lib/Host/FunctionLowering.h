// Takes one function from LLVM IR to LLVM's machine instructions, through all of Tessel's stages.
#pragma once

#include "Emitter.h"
#include "Environment.h"
#include "SubtargetCache.h"
#include "Translate/Translator.h"

#include "tessel/Banks/RegBankSelect.h"
#include "tessel/Combine/Combiner.h"
#include "tessel/Legalize/Legalizer.h"
#include "tessel/Select/InstructionSelect.h"

namespace tessel::host {

/// Serves the functions of one target machine on one thread, and reuses its storage.
class FunctionLowering {
public:
  FunctionLowering(const Environment &Asked, const llvm::TargetSubtargetInfo &STI);

  /// Function must be empty. After an obstacle it is half built.
  std::optional<Obstacle> run(llvm::MachineFunction &Function, const Analyses &Known);

private:
  /// What cannot be made without a subtarget.
  struct Workspace {
    Workspace(const Target &TheTarget, NameMap &Names, const Subtarget &STI)
        : MF(STI), In(TheTarget, Names, MF, From), Out(Names, MF, From) {}

    MachineFunction MF;
    Sources From;
    Translator In;
    Emitter Out;
  };

  llvm::Error prepare(const llvm::MachineFunction &Function);
  Obstacle blame(llvm::Error Fault, uint32_t SourceOffset = 0) const;

  const Environment &Asked;
  const Target &TheTarget;
  NameMap Names;
  SubtargetCache Subtargets;
  InstructionSelect Selector;
  std::optional<Combiner> Combine;
  Legalizer Legalize;
  RegBankSelect Banks;
  std::optional<Workspace> Work;
  /// A function's settings follow from its attributes.
  llvm::DenseMap<llvm::AttributeSet, std::vector<int64_t>> Settings;
};

} // namespace tessel::host

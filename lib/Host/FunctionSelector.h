// Selects one of LLVM's functions with Tessel: there, through the table, and back.
#pragma once

#include "Environment.h"
#include "Exporter.h"
#include "Importer.h"
#include "SubtargetCache.h"

#include "tessel/Banks/RegBankSelect.h"
#include "tessel/Combine/Combiner.h"
#include "tessel/Select/InstructionSelect.h"
#include "tessel/Select/PartialSelect.h"

namespace tessel::host {

/// Serves the functions of one target machine on one thread, and reuses its storage.
class FunctionSelector {
public:
  FunctionSelector(const Environment &Asked, const llvm::TargetSubtargetInfo &STI);

  /// After an error, which says why, the function is as it came.
  llvm::Error run(llvm::MachineFunction &Function);

  /// After an error: where the instruction at fault stands in the source, if that is known.
  llvm::DebugLoc getFaultLocation() const { return FaultLocation; }
  /// After a partial selection.
  unsigned getNumByRules() const { return NumByRules; }

  /// For a function that does not have them yet.
  bool ChoosesBanks = false;

private:
  /// Chooses banks and combines, as far as that is asked for.
  llvm::Error prepare(const llvm::MachineFunction &Function);
  llvm::Error selectPart(llvm::MachineFunction &Function);

  /// What converts to and from one function of ours, which cannot be made without a subtarget.
  struct Workspace {
    Workspace(NameMap &Names, const Subtarget &STI)
        : MF(STI), In(Names, MF, From), Out(Names, MF, From) {}

    MachineFunction MF;
    Origins From;
    Importer In;
    Exporter Out;
  };

  const Environment &Asked;
  const TargetDescription &Description;
  bool IsBuiltIn;
  NameMap Names;
  InstructionSelect Selector;
  std::optional<RegBankSelect> Banks;
  std::optional<Combiner> Combine;
  std::optional<PartialSelect> Partial;
  unsigned NumByRules = 0;
  SubtargetCache Subtargets;
  std::optional<Workspace> Work;
  llvm::DebugLoc FaultLocation;
};

} // namespace tessel::host

// What the translator notes for the emitter.
#pragma once

#include "tessel/MIR/MachineInstr.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/MachineFunction.h"

#include <vector>

namespace tessel::host {

struct Sources {
  /// A DBG_VALUE or a DBG_LABEL of ours has the index of one of these, and then its places.
  struct DebugValue {
    const llvm::DINode *Described;
    const llvm::DIExpression *Expression;
    const llvm::DILocation *Where;
    bool IsIndirect = false;
    /// If not empty, the places are alternatives. All after the first have here the operations that
    /// compute the value from them.
    llvm::SmallVector<llvm::SmallVector<uint64_t, 4>, 0> Detours = {};
  };

  /// By SourceOffset. The first is null.
  std::vector<const llvm::Instruction *> Instrs;
  /// Each has the number of ours.
  std::vector<llvm::MachineBasicBlock *> Blocks;
  /// The operands that our IR knows by a text.
  llvm::DenseMap<TextId, llvm::MachineOperand> Operands;
  /// By our stack object: LLVM's index, if it has one yet.
  std::vector<std::optional<int>> FrameIndices;
  std::vector<DebugValue> DebugValues;
  /// The calls that the IR itself makes, if there is more to say of them than their operands.
  llvm::DenseMap<const MachineInstr *, const llvm::CallBase *> MarkedCalls;
  /// Some instruction has `pcsections` or `mmra`.
  bool HasMarkedInstrs = false;
};

} // namespace tessel::host

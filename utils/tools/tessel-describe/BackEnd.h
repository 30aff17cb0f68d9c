// One of the installed LLVM's back ends, set up for a processor.
#pragma once

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace tessel {

class BackEnd {
public:
  /// An empty processor is LLVM's default.
  static llvm::Expected<std::unique_ptr<BackEnd>>
  create(llvm::StringRef Triple, llvm::StringRef Processor, llvm::StringRef Features);

  const llvm::TargetInstrInfo &instrs() const { return *STI->getInstrInfo(); }
  const llvm::TargetRegisterInfo &registers() const { return *STI->getRegisterInfo(); }
  /// Null if the operand has none.
  const llvm::TargetRegisterClass *getClass(const llvm::MCOperandInfo &Operand) const;
  /// What the triple and this processor alone switch on.
  llvm::FeatureBitset getFeaturesOf(llvm::StringRef Processor) const;

  std::unique_ptr<llvm::TargetMachine> TM;
  const llvm::TargetSubtargetInfo *STI = nullptr;

private:
  llvm::LLVMContext Context;
  llvm::Module Holder{"", Context};
};

/// By TableGen's name for it: whether the instruction has each flag that a table keeps.
struct InstrTrait {
  llvm::StringRef Field;
  unsigned TableFlag;
  bool IsSet;
};
llvm::SmallVector<InstrTrait> getTraits(const llvm::MCInstrDesc &Desc);

} // namespace tessel

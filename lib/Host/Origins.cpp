#include "Origins.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"

using namespace llvm;

namespace tessel::host {

uint16_t getTraits(const GlobalValue &Global) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Global);
  const unsigned LogAlign = Variable ? Log2(Variable->getAlign().valueOrOne()) : 0;
  return Global.isDSOLocal() * GlobalTrait::DSOLocal |
         Global.hasExternalWeakLinkage() * GlobalTrait::ExternWeak |
         Global.isThreadLocal() * GlobalTrait::ThreadLocal |
         isa<Function>(Global) * GlobalTrait::Function |
         Global.isDeclaration() * GlobalTrait::Declaration | LogAlign << GlobalTrait::LogAlignShift;
}

ArrayRef<ValueRange> importRanges(const MDNode &Node, BumpPtrAllocator &Ranges) {
  const auto Bound = [&](size_t Index) {
    return mdconst::extract<ConstantInt>(Node.getOperand(Index));
  };
  if (Bound(0)->getBitWidth() > 64)
    return {};
  const size_t Count = Node.getNumOperands() / 2;
  auto *Made = Ranges.Allocate<ValueRange>(Count);
  for (size_t Index = 0; Index != Count; ++Index)
    Made[Index] = {Bound(2 * Index)->getSExtValue(), Bound(2 * Index + 1)->getSExtValue()};
  return {Made, Count};
}

llvm::LLT exportType(LLT Type) {
  if (!Type.isValid())
    return llvm::LLT();
  const unsigned Bits = Type.getScalarSizeInBits();
  const llvm::LLT Element = Type.hasPointers() ? llvm::LLT::pointer(Type.getAddressSpace(), Bits)
                                               : llvm::LLT::scalar(Bits);
  return llvm::LLT::scalarOrVector(ElementCount::get(Type.getNumElements(), Type.isScalable()),
                                   Element);
}

llvm::MachineMemOperand *Origins::getPiece(llvm::MachineFunction &Owner,
                                           const MachineMemOperand &Access) {
  llvm::MachineMemOperand *Origin = get(Access);
  const llvm::LLT Type = exportType(Access.MemoryType);
  return !Origin || (Access.Offset == 0 && Origin->getMemoryType() == Type)
             ? Origin
             : Owner.getMachineMemOperand(Origin, Access.Offset, Type);
}

} // namespace tessel::host

#include "Module.h"

#include "tessel/Support/Diagnostic.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace tessel {

static constexpr unsigned LocalSpace = 3;

Error LoadedModule::write(const Constant &Value, MutableArrayRef<uint8_t> Bytes) const {
  const DataLayout &Layout = IR->getDataLayout();
  Type *Own = Value.getType();
  if (isa<UndefValue>(Value) || Value.isNullValue())
    return Error::success();
  if (Own->isAggregateType() || Own->isVectorTy()) {
    auto *Struct = dyn_cast<StructType>(Own);
    for (unsigned Index = 0; const Constant *Each = Value.getAggregateElement(Index); ++Index) {
      const uint64_t Offset = Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index)
                                     : Layout.getTypeAllocSize(Each->getType()) * Index;
      if (Error Fault = Offset < Bytes.size() ? write(*Each, Bytes.drop_front(Offset))
                                              : createStringError("a vector is packed by bits"))
        return Fault;
    }
    return Error::success();
  }
  APInt Bits(64, 0);
  if (const auto *Integer = dyn_cast<ConstantInt>(&Value)) {
    Bits = Integer->getValue();
  } else if (const auto *Float = dyn_cast<ConstantFP>(&Value)) {
    Bits = Float->getValue().bitcastToAPInt();
  } else {
    APInt Offset(Own->isPointerTy() ? Layout.getIndexTypeSizeInBits(Own) : 64, 0);
    const auto Found = Addresses.find(
        Own->isPointerTy()
            ? Value.stripAndAccumulateConstantOffsets(Layout, Offset, /*AllowNonInbounds=*/true)
            : nullptr);
    if (Found == Addresses.end())
      return createStringError("it has an expression that is no address with an offset");
    Bits = Offset + Found->second;
  }
  StoreIntToMemory(Bits, Bytes.data(), divideCeil(Bits.getBitWidth(), 8));
  return Error::success();
}

Error LoadedModule::load(const MIRFile &File) {
  const StringRef Text = File.getModuleText().split('\n').second.rsplit("\n...").first;
  if (Text.empty())
    return makeError(nullptr, "the file has no IR module, which says what a kernel takes");
  const std::string Copy = Text.str();
  SMDiagnostic Problem;
  IR = parseAssemblyString(Copy, Problem, Context);
  if (!IR)
    return makeError(Problem.getLoc().isValid()
                         ? Text.data() + (Problem.getLoc().getPointer() - Copy.data())
                         : Text.data(),
                     Problem.getMessage());
  for (const Function &Each : *IR)
    Functions[Addresses[&Each] = Memory.add(("the function " + Each.getName()).str(), {})] =
        Each.getName();
  constexpr uint64_t MaxSize = uint64_t{1} << 30;
  for (const GlobalVariable &Each : IR->globals()) {
    if (const std::optional<ConstantRange> Fixed = Each.getAbsoluteSymbolRange())
      Addresses[&Each] = Fixed->getLower().getLimitedValue();
    if (Each.getAddressSpace() == LocalSpace || !Each.hasInitializer())
      continue;
    const uint64_t Size = IR->getDataLayout().getTypeAllocSize(Each.getValueType());
    if (Size > MaxSize)
      return makeError(nullptr, "@" + Each.getName() + " has more than 1 GiB");
    Addresses[&Each] =
        Memory.add(("@" + Each.getName()).str(), std::vector<uint8_t>(Size), Each.isConstant());
  }
  for (const GlobalAlias &Each : IR->aliases())
    if (const uint64_t Address = Addresses.lookup(Each.getAliasee()))
      Addresses[&Each] = Address;
  for (const GlobalVariable &Each : IR->globals())
    if (Each.getAddressSpace() != LocalSpace && Each.hasInitializer() &&
        !Each.getName().starts_with("llvm."))
      if (Error Fault = write(*Each.getInitializer(), Memory.getBytes(Addresses[&Each])))
        return makeError(nullptr,
                         "cannot set @" + Each.getName() + ": " + toString(std::move(Fault)));
  return Error::success();
}

Expected<uint64_t> LoadedModule::getAddress(StringRef Name) const {
  const llvm::Value *Named = IR->getNamedValue(Name);
  // Those without a name are numbered.
  if (unsigned Number = 0; !Named && !Name.getAsInteger(10, Number))
    for (const GlobalValue &Each : concat<const GlobalValue>(IR->globals(), IR->aliases(), *IR))
      if (!Each.hasName() && Number-- == 0)
        Named = &Each;
  const auto Found = Addresses.find(Named);
  if (Found == Addresses.end())
    return createStringError("'" + Name + "' is not defined");
  return Found->second;
}

std::vector<StringRef> LoadedModule::listKernels() const {
  std::vector<StringRef> Names;
  for (const Function &Each : *IR)
    if (Each.getCallingConv() == CallingConv::AMDGPU_KERNEL && !Each.isDeclaration())
      Names.push_back(Each.getName());
  return Names;
}

KernelSignature LoadedModule::getSignature(StringRef Kernel) const {
  using Parameter = KernelSignature::Parameter;
  const DataLayout &Layout = IR->getDataLayout();
  KernelSignature Made;
  for (const Argument &Each : IR->getFunction(Kernel)->args()) {
    Type *Own = Each.hasByRefAttr() ? Each.getParamByRefType() : Each.getType();
    const Align Wanted = Layout.getValueOrABITypeAlignment(
        Each.hasByRefAttr() ? Each.getParamAlign() : std::nullopt, Own);
    Made.Parameters.push_back({!Own->isPointerTy() ? Parameter::Value
                               : Own->getPointerAddressSpace() == LocalSpace
                                   ? Parameter::LocalBuffer
                                   : Parameter::Buffer,
                               alignTo(Made.Size, Wanted), Layout.getTypeStoreSize(Own)});
    Made.Size = Made.Parameters.back().Offset + Layout.getTypeAllocSize(Own);
  }
  return Made;
}

uint64_t LoadedModule::getKernelId(StringRef Kernel) const {
  const MDNode *Id = IR->getFunction(Kernel)->getMetadata("llvm.amdgcn.lds.kernel.id");
  const ConstantInt *Value = Id && Id->getNumOperands() != 0
                                 ? mdconst::dyn_extract_or_null<ConstantInt>(Id->getOperand(0))
                                 : nullptr;
  return Value ? Value->getLimitedValue() : 0;
}

bool LoadedModule::readsSizesFromPacket() const {
  const Function *Packet = IR->getFunction("llvm.amdgcn.dispatch.ptr");
  const auto IsOfSize = [&](const User *Each) {
    const auto *Field = dyn_cast<GEPOperator>(Each);
    APInt Offset(64, 0);
    return Field && IR->getDataLayout().getIndexTypeSizeInBits(Field->getType()) == 64 &&
           Field->accumulateConstantOffset(IR->getDataLayout(), Offset) && Offset.uge(4) &&
           Offset.ule(8);
  };
  return Packet &&
         any_of(Packet->users(), [&](const User *Call) { return any_of(Call->users(), IsOfSize); });
}

} // namespace tessel

// What running needs of the LLVM IR at the head of a MIR file: variables, and kernels' parameters.
#pragma once

#include "Memory.h"

#include "tessel/MIR/MIRFile.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace tessel {

struct KernelSignature {
  struct Parameter {
    enum : uint8_t { Value, Buffer, LocalBuffer } Kind;
    uint64_t Offset;
    uint64_t Size;
  };

  std::vector<Parameter> Parameters;
  uint64_t Size = 0;
};

class LoadedModule {
public:
  explicit LoadedModule(DeviceMemory &Memory) : Memory(Memory) {}

  /// Gives each variable and function an address, and each variable its first value.
  llvm::Error load(const MIRFile &File);

  llvm::Expected<uint64_t> getAddress(llvm::StringRef Name) const;
  /// Empty if no function lies there.
  llvm::StringRef findFunction(uint64_t Address) const { return Functions.lookup(Address); }
  std::vector<llvm::StringRef> listKernels() const;
  KernelSignature getSignature(llvm::StringRef Kernel) const;
  /// The number by which functions find the kernel's variables in local memory.
  uint64_t getKernelId(llvm::StringRef Kernel) const;
  /// Whether its code takes the size of a group from the dispatch packet, as libclc does.
  bool readsSizesFromPacket() const;

private:
  llvm::Error write(const llvm::Constant &Value, llvm::MutableArrayRef<uint8_t> Bytes) const;

  DeviceMemory &Memory;
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> IR;
  llvm::DenseMap<const llvm::Value *, uint64_t> Addresses;
  llvm::DenseMap<uint64_t, llvm::StringRef> Functions;
};

} // namespace tessel

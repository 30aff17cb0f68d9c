// Launches the kernels of a MIR file as an AMDGPU device under HSA would.
#pragma once

#include "Arguments.h"
#include "InputFile.h"
#include "Module.h"

namespace tessel {

using Extent = std::array<uint32_t, 3>;

struct Launch {
  /// What lies behind a kernel's own arguments.
  enum class Hidden : uint8_t { Guessed, HSA, Libclc };

  unsigned NumDimensions = 1;
  /// In work-items.
  Extent Global = {1, 1, 1}, Local = {1, 1, 1};
  Hidden Layout = Hidden::Guessed;
  /// For one wave.
  uint64_t MaxSteps = 0;
};

class Device final : public run::World {
public:
  explicit Device(InputFile &Input)
      : Input(Input), Description(Input.getTarget().getDescription()), Defs(Description),
        Facts(Description), Module(Memory) {}

  /// Comes first. The buffers serve all launches.
  llvm::Error prepare(llvm::ArrayRef<KernelArgument> Given);
  const LoadedModule &getModule() const { return Module; }
  llvm::Error launch(llvm::StringRef Kernel, const Launch &Shape);
  /// What the buffer holds now.
  const std::vector<uint8_t> &getBuffer(size_t Argument) {
    return Memory.getBytes(Buffers[Argument]);
  }

private:
  /// A register, or some of its bits, that the hardware fills.
  struct InputRegister {
    PhysReg Reg = 0;
    unsigned Shift = 0;
  };
  struct KernelInfo {
    llvm::StringMap<InputRegister> Inputs;
    uint64_t LocalSize = 0;
  };
  struct Prepared {
    std::unique_ptr<MachineFunction> MF;
    std::unique_ptr<run::Program> Ready;
  };

  llvm::Error load(const run::Wave &From, run::Access &Read) override {
    return Memory.access(From, Read, /*Stores=*/false);
  }
  llvm::Error store(const run::Wave &From, const run::Access &Written) override {
    return Memory.access(From, Written, /*Stores=*/true);
  }
  llvm::Expected<uint64_t> getAddress(const MachineFunction &MF,
                                      const MachineOperand &Symbol) override;
  llvm::Expected<uint64_t> applyUnknown(llvm::StringRef Name,
                                        llvm::ArrayRef<uint64_t> Words) override;
  llvm::Expected<run::Program *> findCallee(run::Wave &Caller, const MachineInstr &Call,
                                            uint64_t Address) override;
  void enter(run::Wave &Entered) override;
  llvm::Error observe(run::Wave &From, const MachineInstr &MI, llvm::StringRef Event) override;

  llvm::Expected<run::Program *> getProgram(llvm::StringRef Name);
  PhysReg findRegister(llvm::StringRef Name) const;
  KernelInfo readInfo(const FunctionDocument &Document) const;
  llvm::Expected<uint64_t> writeArguments(llvm::StringRef Kernel, const Launch &Shape,
                                          KernelInfo &Info);
  void setWorkItems(run::Wave &Own, const KernelInfo &Info, const Extent &Size,
                    uint64_t First) const;

  InputFile &Input;
  const TargetDescription &Description;
  semantics::Definitions Defs;
  LaneFacts Facts;
  DeviceMemory Memory;
  LoadedModule Module;
  llvm::ArrayRef<KernelArgument> Arguments;
  /// By argument: its address, if it is a buffer.
  std::vector<uint64_t> Buffers;
  llvm::StringMap<Prepared> Functions;
  /// By address: that of its entry in the global offset table.
  llvm::DenseMap<uint64_t, uint64_t> OffsetTable;
};

} // namespace tessel

// What lies outside a wave: memory, symbols, and the functions that it may call.
#pragma once

#include "tessel/MIR/MachineFunction.h"

#include "llvm/Support/Error.h"

namespace tessel::run {

class Program;
class Wave;

struct Access {
  uint64_t Space;
  /// In words of 64 bits, the lowest first.
  llvm::ArrayRef<uint64_t> Address;
  unsigned Lane;
  llvm::MutableArrayRef<uint8_t> Bytes;
  /// The bytes depend on something that is undefined or poison.
  bool IsTainted = false;
};

/// An error from it stops the wave at the instruction that asked.
class World {
public:
  virtual ~World() = default;

  virtual llvm::Error load(const Wave &From, Access &Read) = 0;
  virtual llvm::Error store(const Wave &From, const Access &Written) = 0;

  /// Without its offset. It is asked once, when a function is prepared.
  virtual llvm::Expected<uint64_t> getAddress(const MachineFunction &MF,
                                              const MachineOperand &Symbol) = 0;
  /// The value of an uninterpreted function that the meanings give no concrete form.
  virtual llvm::Expected<uint64_t> applyUnknown(llvm::StringRef Name,
                                                llvm::ArrayRef<uint64_t> Words) = 0;
  /// Null if the world has made the call itself.
  virtual llvm::Expected<Program *> findCallee(Wave &Caller, const MachineInstr &Call,
                                               uint64_t Address) = 0;
  /// The wave has entered a function, or come back to one.
  virtual void enter(Wave &Entered) = 0;
  /// Any other event, and the one that ends the wave.
  virtual llvm::Error observe(Wave &From, const MachineInstr &MI, llvm::StringRef Event) = 0;
};

} // namespace tessel::run

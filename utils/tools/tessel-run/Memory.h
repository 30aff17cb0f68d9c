// The memory of an AMDGPU device. Objects lie far apart, so that a wild access is found.
#pragma once

#include "tessel/Run/Wave.h"

#include <deque>

namespace tessel {

class DeviceMemory {
public:
  /// The high halves of the flat addresses at which local and private memory appear.
  static constexpr uint64_t LocalWindow = 0x7fff0000, PrivateWindow = 0x7ffe0000;

  /// Gives its address. Name is for messages.
  uint64_t add(std::string Name, std::vector<uint8_t> Bytes, bool IsConstant = false);
  /// Of the object that add has put there.
  std::vector<uint8_t> &getBytes(uint64_t Address) { return Objects[(Address >> 32) - 1].Bytes; }

  void startGroup(size_t LocalSize);
  llvm::Error access(const run::Wave &From, const run::Access &Made, bool Stores);

private:
  struct Object {
    std::string Name;
    std::vector<uint8_t> Bytes;
    bool IsConstant = false;
  };

  static llvm::Error copy(Object &In, uint64_t Offset, const run::Access &Made, bool Stores);
  llvm::Error accessGlobal(uint64_t Address, const run::Access &Made, bool Stores);
  llvm::Error accessPrivate(const run::Wave &From, uint64_t Address, const run::Access &Made,
                            bool Stores);
  llvm::Error accessBuffer(const run::Access &Made, bool Stores);

  std::deque<Object> Objects;
  Object Local = {"local memory", {}};
  llvm::DenseMap<std::pair<const run::Wave *, unsigned>, Object> Private;
};

} // namespace tessel

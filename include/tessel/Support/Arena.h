// Storage that is handed out in order, and taken back all at once.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace tessel {

/// Unlike LLVM's bump allocator it keeps all its slabs for reuse, and has them mapped in one go.
class Arena {
public:
  explicit Arena(size_t SlabSize) : SlabSize(SlabSize) {}

  /// Size must keep what follows aligned.
  void *allocate(size_t Size) {
    if (Size > static_cast<size_t>(End - Next)) [[unlikely]]
      startSlab(Size);
    return std::exchange(Next, Next + Size);
  }
  void reset() {
    NumInUse = 0;
    Next = End = nullptr;
  }

private:
  struct Slab {
    std::unique_ptr<std::byte[]> Bytes; // NOLINT(modernize-avoid-c-arrays)
    size_t Size;
  };

  void startSlab(size_t AtLeast);

  std::byte *Next = nullptr;
  std::byte *End = nullptr;
  size_t SlabSize;
  size_t NumInUse = 0;
  std::vector<Slab> Slabs;
};

} // namespace tessel

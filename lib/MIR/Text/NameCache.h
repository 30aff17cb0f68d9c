// Remembers what the few opcodes or classes that a function keeps repeating stand for.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"

#include <array>

namespace tessel {

/// Whether two names are equal. Most are short enough to be compared without a call.
inline bool isSameName(llvm::StringRef A, llvm::StringRef B) {
  using llvm::support::endian::read32le;
  if (A.size() != B.size() || A.size() < 4 || A.size() > 8)
    return A == B;
  return read32le(A.data()) == read32le(B.data()) && read32le(A.end() - 4) == read32le(B.end() - 4);
}

/// A name displaces any other that falls in its slot.
template <typename Meaning, unsigned LogSize> class NameCache {
public:
  /// Null if Name is not remembered.
  const Meaning *find(llvm::StringRef Name) const {
    const Entry &Slot = Entries[placeOf(Name)];
    return !Name.empty() && isSameName(Slot.Name, Name) ? &Slot.Value : nullptr;
  }
  /// Name must outlive the cache.
  void remember(llvm::StringRef Name, Meaning Value) { Entries[placeOf(Name)] = {Name, Value}; }

private:
  struct Entry {
    llvm::StringRef Name;
    Meaning Value = {};
  };

  static uint32_t placeOf(llvm::StringRef Name) {
    using llvm::support::endian::read32le;
    if (Name.size() < 4)
      return Name.size();
    const uint32_t Mixed = read32le(Name.data()) * 31 + read32le(Name.end() - 4) + Name.size();
    return Mixed * 0x9e3779b1U >> (32 - LogSize);
  }

  std::array<Entry, size_t{1} << LogSize> Entries;
};

} // namespace tessel

// Gathers the many short pieces of printed MIR, more cheaply than a raw_ostream takes them.
#pragma once

#include "llvm/Support/raw_ostream.h"

#include <array>
#include <charconv>
#include <concepts>
#include <cstring>

namespace tessel {

class TextWriter {
public:
  explicit TextWriter(llvm::raw_ostream &OS) : OS(OS) {}
  TextWriter(const TextWriter &) = delete;
  TextWriter &operator=(const TextWriter &) = delete;
  ~TextWriter() { flush(); }

  TextWriter &operator<<(char Character) {
    char *const To = At;
    *To = Character;
    return advanceTo(To + 1);
  }
  [[gnu::always_inline]] TextWriter &operator<<(llvm::StringRef Text) {
    if (Text.size() > MaxPiece)
      return writeLong(Text);
    char *const To = At;
    copyShort(To, Text.data(), Text.size());
    return advanceTo(To + Text.size());
  }
  template <std::integral Integer> TextWriter &operator<<(Integer Value) {
    return advanceTo(std::to_chars(At, At + MaxPiece, Value).ptr);
  }

private:
  /// The buffer always has room for a piece of this size, so one test after writing is enough.
  static constexpr size_t MaxPiece = 64;

  TextWriter &advanceTo(char *Next) {
    At = Next;
    if (Next > Buffer.data() + Buffer.size() - MaxPiece)
      flush();
    return *this;
  }
  [[gnu::noinline]] void flush() {
    OS.write(Buffer.data(), At - Buffer.data());
    At = Buffer.data();
  }
  [[gnu::noinline]] TextWriter &writeLong(llvm::StringRef Text) {
    flush();
    OS << Text;
    return *this;
  }

  /// Two moves that overlap copy most names without a call.
  [[gnu::always_inline]] static void copyShort(char *To, const char *From, size_t Size) {
    if (Size >= 4 && Size <= 8) {
      std::memcpy(To, From, 4);
      std::memcpy(To + Size - 4, From + Size - 4, 4);
    } else if (Size > 8 && Size <= 16) {
      std::memcpy(To, From, 8);
      std::memcpy(To + Size - 8, From + Size - 8, 8);
    } else if (Size != 0) {
      std::memcpy(To, From, Size);
    }
  }

  llvm::raw_ostream &OS;
  std::array<char, 8192> Buffer;
  char *At = Buffer.data();
};

} // namespace tessel

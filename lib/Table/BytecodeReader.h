// Reads the fields of bytecode that has been verified.
#pragma once

#include "tessel/Table/Encoding.h"

#include "llvm/Support/LEB128.h"

#include <utility>

namespace tessel {

struct BytecodeReader {
  struct Operand {
    unsigned Slot;
    unsigned Index;
  };

  template <typename T> T takeByte() { return static_cast<T>(*At++); }
  unsigned takeNumber() { return *At < 0x80 ? *At++ : takeLongNumber(); }
  int64_t takeSigned() { return *At < 0x40 ? *At++ : takeLongSigned(); }
  Operand takeOperand() {
    const unsigned Both = takeNumber();
    const unsigned Index = Both & bytecode::LargestIndex;
    return {Both >> bytecode::IndexBits,
            Index == bytecode::LargestIndex ? Index + takeNumber() : Index};
  }
  /// Passes over a lazy operator's operand.
  void skip() {
    const unsigned Size = takeNumber();
    At += Size;
  }

  const uint8_t *At;

private:
  [[gnu::noinline]] unsigned takeLongNumber() {
    if (At[1] >= 0x80)
      return llvm::decodeULEB128AndIncUnsafe(At);
    At += 2;
    return (At[-2] & 0x7f) | At[-1] << 7;
  }
  [[gnu::noinline]] int64_t takeLongSigned() {
    return At[0] >= 0x80 && At[1] < 0x40 ? takeLongNumber()
                                         : llvm::decodeSLEB128AndInc(At, nullptr);
  }
};

} // namespace tessel

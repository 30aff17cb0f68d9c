// Lays bytecode out from its end to its start. Every jump then leads forward to code whose place is
// known, and code that is the same, with all that follows it, is kept once.
#pragma once

#include "tessel/Table/Encoding.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace tessel::tblgen {

/// The distance from an instruction's first byte to the end of the code. Zero is none.
using Label = uint32_t;

/// Bytes whose jumps are yet to be put in. Only the last instruction may have any.
struct Piece {
  struct Jump {
    uint32_t Place;
    Label To;
  };

  template <typename T> void putByte(T Value) { Bytes.push_back(static_cast<char>(Value)); }
  void putNumber(uint64_t Value);
  void putSigned(int64_t Value);
  void putJump(Label To) { Jumps.push_back({static_cast<uint32_t>(Bytes.size()), To}); }

  std::string Bytes;
  llvm::SmallVector<Jump, 2> Jumps;
  /// Where it goes on, if it can run off its end.
  Label Next = 0;
};

class CodeLayout {
public:
  /// The last byte of the code.
  static constexpr Label Reject = 1;

  Label add(const Piece &Added);

  /// Nothing may be added after these two are called.
  std::vector<uint8_t> getCode() const;
  uint32_t getAddress(Label Start) const { return Start ? here() + 1 - Start : 0; }

private:
  Label here() const { return Reversed.size(); }
  Label place(const Piece &Placed);

  std::vector<uint8_t> Reversed = {static_cast<uint8_t>(bytecode::Code::Reject)};
  llvm::StringMap<Label> Known;
};

} // namespace tessel::tblgen

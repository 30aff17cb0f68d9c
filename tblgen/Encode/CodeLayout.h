// Lays bytecode out from its end to its start. Every jump then leads forward to code whose place is
// known, and code that is the same, with all that follows it, is kept once.
#pragma once

#include "tessel/MatchTable/Encoding.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace tessel::tblgen {

/// The distance from an instruction's first byte to the end of the code. Zero is none.
using Label = uint32_t;

/// Bytes whose jumps are yet to be filled in.
struct Piece {
  struct Jump {
    uint32_t Place;
    Label To;
  };

  template <typename T> void put(T Value) {
    const auto Added = std::bit_cast<std::array<char, sizeof(T)>>(Value);
    Bytes.append(Added.begin(), Added.end());
  }
  void put24(uint32_t Value) {
    put(Value);
    Bytes.pop_back();
  }
  void putNear(Label To) {
    Near.push_back({static_cast<uint32_t>(Bytes.size()), To});
    put(uint16_t{0});
  }
  void putFar(Label To) {
    Far = {static_cast<uint32_t>(Bytes.size()), To};
    put24(0);
  }

  std::string Bytes;
  llvm::SmallVector<Jump, 2> Near;
  Jump Far = {};
  /// Where it goes on, if it can run off its end.
  Label Next = 0;
};

class CodeLayout {
public:
  /// A piece with near jumps must leave them room: at most this many bytes and jumps.
  static constexpr size_t MaxPieceSize = 28'000;
  static constexpr size_t MaxJumps = 1024;

  CodeLayout();

  Label add(Piece Added);
  Label getReject() const { return Reject; }

  /// Nothing may be added after these two are called.
  std::vector<uint8_t> getCode() const;
  uint32_t getAddress(Label Start) const { return Start ? here() + 1 - Start : 0; }

private:
  Label here() const { return Reversed.size(); }
  Label place(Piece Placed);
  Label placeJump(Label To);
  Label bringNear(Label To);

  std::vector<uint8_t> Reversed;
  llvm::StringMap<Label> Known;
  /// From a label to the latest jump that leads there.
  llvm::DenseMap<Label, Label> Relays;
  Label Reject = 0;
};

} // namespace tessel::tblgen

// Lays bytecode out from its end to its start. Every jump then leads forward to code whose place is
// known, and code that is the same, with all that follows it, is kept once.
#pragma once

#include "Table/Encoding.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"

#include <vector>

namespace tessel::encode {

/// The distance from an instruction's first byte to the end of the code, as a FarJump holds it.
using Label = uint32_t;

/// Instructions whose near jumps are yet to be put in. One that has any is alone.
struct Piece {
  struct Jump {
    uint32_t Place;
    Label To;
  };

  template <typename Layout> void put(const Layout &Fields) {
    static_assert(alignof(Layout) == 1);
    Bytes.append(llvm::StringRef(reinterpret_cast<const char *>(&Fields), sizeof(Fields)));
  }
  void putJump(Label To) {
    Jumps.push_back({static_cast<uint32_t>(Bytes.size()), To});
    put(bytecode::NearJump(0));
  }
  /// Fields is a test whose code and jump are still to be set.
  template <typename Layout> void putTest(bytecode::Code Kind, Label Else, Layout Fields) {
    Fields.Kind = Kind;
    Jumps.push_back({sizeof(bytecode::Instr), Else});
    put(Fields);
  }

  llvm::SmallString<32> Bytes;
  llvm::SmallVector<Jump, 2> Jumps;
  /// Where it goes on, if it can run off its end.
  Label Next = 0;
};

class CodeLayout {
public:
  /// The last bytes of the code. The latter two end a shared test.
  static constexpr Label Reject = 1, Pass = 2, Fail = 3;

  Label add(Piece Added);
  /// An All of that many tests. Tests has their tokens, and where it goes on.
  Label addRun(const Piece &Tests, unsigned Length, Label Else);
  std::vector<uint8_t> getCode() const { return {Reversed.rbegin(), Reversed.rend()}; }

  /// The first limit that the rules have passed. The code is then of no use.
  llvm::StringRef Fault;

private:
  Label here() const { return Reversed.size(); }
  Label place(llvm::StringRef Bytes);
  Label placeJump(Label To);

  std::vector<uint8_t> Reversed = {llvm::to_underlying(bytecode::Code::Reject),
                                   llvm::to_underlying(bytecode::Code::Pass),
                                   llvm::to_underlying(bytecode::Code::Fail)};
  llvm::StringMap<Label> Known;
  /// For code that is out of a near jump's reach: the latest jump to it.
  llvm::DenseMap<Label, Label> Relays;
};

} // namespace tessel::encode

// The tests and actions that small bytecode keeps once, and names by tokens. The commonest get the
// shortest tokens, so the rules are encoded twice: first to count, and then for good.
#pragma once

#include "CodeLayout.h"

namespace tessel::encode {

class SharedCode {
public:
  void putToken(Piece &Made, Label Start);
  /// Ends the first encoding. The second must ask for the same code in the same order.
  void assignTokens();
  std::vector<uint8_t> getDirectory() const;

private:
  struct Entry {
    Label Start = 0;
    unsigned NumUses = 0;
    std::optional<unsigned> Place = std::nullopt;
  };

  /// In the order of their first uses.
  std::vector<Entry> Entries;
  llvm::DenseMap<Label, unsigned> Numbers;
  unsigned DirectorySize = 0;
};

} // namespace tessel::encode

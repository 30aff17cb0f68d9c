#include "SharedCode.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace tessel::encode {

using namespace bytecode;

void SharedCode::putToken(Piece &Made, Label Start) {
  const unsigned Number = Numbers.try_emplace(Start, Numbers.size()).first->second;
  Entries.resize(std::max<size_t>(Entries.size(), Number + 1));
  Entry &Used = Entries[Number];
  Used.Start = Start;
  ++Used.NumUses;
  if (!Used.Place) {
    Made.put(uint8_t{DirectToken});
    Made.put(FarJump(Start));
  } else if (*Used.Place < NumShortTokens) {
    Made.put(static_cast<uint8_t>(*Used.Place));
  } else {
    Made.put(static_cast<uint8_t>(NumShortTokens + (*Used.Place - NumShortTokens) / 256));
    Made.put(static_cast<uint8_t>(*Used.Place - NumShortTokens));
  }
}

void SharedCode::assignTokens() {
  SmallVector<Entry *> ByUses(make_pointer_range(Entries));
  stable_sort(ByUses, [](const Entry *A, const Entry *B) { return A->NumUses > B->NumUses; });
  for (Entry *Each : ArrayRef(ByUses).take_front(MaxDirectory))
    if (Each->NumUses > 1)
      Each->Place = DirectorySize++;
  Numbers.clear();
}

std::vector<uint8_t> SharedCode::getDirectory() const {
  std::vector<uint8_t> Bytes(DirectorySize * sizeof(FarJump));
  for (const Entry &Each : Entries)
    if (Each.Place)
      reinterpret_cast<FarJump *>(Bytes.data())[*Each.Place] = Each.Start;
  return Bytes;
}

} // namespace tessel::encode

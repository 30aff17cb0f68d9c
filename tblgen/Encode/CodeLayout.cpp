#include "CodeLayout.h"

#include "Model/Diagnostics.h"

#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace tessel::tblgen {

using bytecode::Code;

static constexpr size_t MaxCodeSize = size_t{16} << 20;

void Piece::putNumber(uint64_t Value) {
  raw_string_ostream OS(Bytes);
  encodeULEB128(Value, OS);
}

void Piece::putSigned(int64_t Value) {
  raw_string_ostream OS(Bytes);
  encodeSLEB128(Value, OS);
}

Label CodeLayout::place(const Piece &Placed) {
  Piece Whole;
  size_t Done = 0;
  for (const auto &[Place, To] : Placed.Jumps) {
    Whole.Bytes.append(Placed.Bytes, Done, Place - Done);
    Whole.putNumber(To == Reject ? 0 : here() - To + 1);
    Done = Place;
  }
  Whole.Bytes.append(Placed.Bytes, Done);
  Reversed.insert(Reversed.end(), Whole.Bytes.rbegin(), Whole.Bytes.rend());
  if (here() >= MaxCodeSize)
    fail("the rules need more than 16 MiB of bytecode");
  return here();
}

Label CodeLayout::add(const Piece &Added) {
  Piece Key;
  Key.putNumber(Added.Jumps.size());
  for (const Piece::Jump &Jump : Added.Jumps)
    Key.putNumber(Jump.To);
  Key.putNumber(Added.Next);
  Label &Start = Known[Key.Bytes + Added.Bytes];
  if (Start)
    return Start;
  if (Added.Next && Added.Next != here()) {
    Piece Onward;
    Onward.putByte(Added.Next == Reject ? Code::Reject : Code::Jump);
    if (Added.Next != Reject)
      Onward.putJump(Added.Next);
    place(Onward);
  }
  return Start = place(Added);
}

std::vector<uint8_t> CodeLayout::getCode() const {
  // Address 0 stands for none.
  std::vector<uint8_t> Forward = {static_cast<uint8_t>(Code::Reject)};
  Forward.insert(Forward.end(), Reversed.rbegin(), Reversed.rend());
  return Forward;
}

} // namespace tessel::tblgen

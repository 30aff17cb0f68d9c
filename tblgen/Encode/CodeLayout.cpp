#include "CodeLayout.h"

#include "Diagnostics.h"

using namespace llvm;

namespace tessel::tblgen {

using bytecode::AddressSize;
using bytecode::Code;

static constexpr size_t MaxCodeSize = size_t{1} << (8 * AddressSize);
static constexpr size_t JumpSize = 1 + AddressSize;
/// What is this close stays within 16 bits, whatever one piece and its relays put in between.
static constexpr size_t NearEnough =
    0xffff - CodeLayout::MaxPieceSize - (CodeLayout::MaxJumps + 2) * JumpSize;

static Piece start(Code First) {
  Piece Made;
  Made.put(First);
  return Made;
}

CodeLayout::CodeLayout() : Reversed(bytecode::Padding) { Reject = place(start(Code::Reject)); }

Label CodeLayout::place(Piece Placed) {
  const size_t Start = here() + Placed.Bytes.size();
  if (Start >= MaxCodeSize)
    fail("the rules need more than 16 MiB of bytecode");
  const auto Fill = [&](const Piece::Jump &Jump, size_t Size) {
    const uint32_t Distance = Start - Jump.To;
    std::memcpy(&Placed.Bytes[Jump.Place], &Distance, Size);
  };
  for (const Piece::Jump &Jump : Placed.Near)
    Fill(Jump, sizeof(uint16_t));
  if (Placed.Far.To)
    Fill(Placed.Far, AddressSize);
  Reversed.insert(Reversed.end(), Placed.Bytes.rbegin(), Placed.Bytes.rend());
  return here();
}

Label CodeLayout::placeJump(Label To) {
  Piece Jump = start(To == Reject ? Code::Reject : Code::Jump);
  if (To != Reject)
    Jump.putFar(To);
  return Relays[To] = place(std::move(Jump));
}

Label CodeLayout::bringNear(Label To) {
  for (const Label Way : {To, Relays.lookup(To)})
    if (Way && here() - Way <= NearEnough)
      return Way;
  return placeJump(To);
}

Label CodeLayout::add(Piece Added) {
  if (!Added.Near.empty() && Added.Bytes.size() > MaxPieceSize)
    fail("a guard needs more than " + Twine(MaxPieceSize) + " bytes of bytecode");
  Piece Key;
  Key.put(static_cast<uint32_t>(Added.Near.size()));
  for (const Piece::Jump &Jump : Added.Near)
    Key.put(Jump.To);
  Key.put(std::array{Added.Far.To, Added.Next});
  Label &Start = Known[Key.Bytes + Added.Bytes];
  if (Start)
    return Start;
  for (Piece::Jump &Jump : Added.Near)
    Jump.To = bringNear(Jump.To);
  if (Added.Next && Added.Next != here())
    placeJump(Added.Next);
  return Start = place(std::move(Added));
}

std::vector<uint8_t> CodeLayout::getCode() const {
  // Address 0 stands for none.
  std::vector<uint8_t> Forward = {static_cast<uint8_t>(Code::Reject)};
  Forward.insert(Forward.end(), Reversed.rbegin(), Reversed.rend());
  return Forward;
}

} // namespace tessel::tblgen

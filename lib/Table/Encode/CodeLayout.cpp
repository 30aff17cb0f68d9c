#include "CodeLayout.h"

using namespace llvm;

namespace tessel::encode {

using namespace bytecode;

Label CodeLayout::place(StringRef Bytes) {
  if (isUInt<24>(here() + Bytes.size()))
    Reversed.insert(Reversed.end(), Bytes.rbegin(), Bytes.rend());
  else
    Fault = "the rules need more than 16 MiB of bytecode";
  return here();
}

Label CodeLayout::placeJump(Label To) {
  Piece Onward;
  To <= Fail ? Onward.put(Reversed[To - 1]) : Onward.put(Jump{{Code::Jump}, To});
  return place(Onward.Bytes);
}

Label CodeLayout::add(Piece Added) {
  Piece Key = {Added.Bytes};
  for (const Piece::Jump &Each : Added.Jumps)
    Key.put(FarJump(Each.To));
  Key.put(FarJump(Added.Next));
  Label &Start = Known[Key.Bytes];
  if (Start)
    return Start;
  const size_t MostToCome = Added.Bytes.size() + (Added.Jumps.size() + 1) * sizeof(Jump);
  if (!Added.Jumps.empty() && !isUInt<16>(MostToCome))
    Fault = "a guard needs more than 64 KiB of bytecode";
  for (Piece::Jump &Each : Added.Jumps) {
    if (isUInt<16>(here() + MostToCome - Each.To))
      continue;
    Label &Relay = Relays[Each.To];
    if (!Relay || !isUInt<16>(here() + MostToCome - Relay))
      Relay = placeJump(Each.To);
    Each.To = Relay;
  }
  if (Added.Next && Added.Next != here())
    placeJump(Added.Next);
  for (const auto &[Place, To] : Added.Jumps)
    support::endian::write16le(&Added.Bytes[Place], here() + Added.Bytes.size() - To);
  return Start = place(Added.Bytes);
}

Label CodeLayout::addRun(const Piece &Tests, unsigned Length, Label Else) {
  Piece Key = {.Bytes = {"run", Tests.Bytes}};
  Key.put(std::array{FarJump(Else), FarJump(Tests.Next)});
  Label &Start = Known[Key.Bytes];
  if (Start)
    return Start;
  // How far Else is, with a jump of one byte.
  const size_t Distance =
      2 + Tests.Bytes.size() + (Tests.Next == here() ? 0 : sizeof(Jump)) + here() - Else;
  const Otherwise Kind = Else == Reject        ? Otherwise::Rejects
                         : isUInt<8>(Distance) ? Otherwise::Near
                                               : Otherwise::Far;
  Piece Made = {.Next = Tests.Next};
  Made.put(getAllCode(Kind, Length));
  if (Kind == Otherwise::Near) {
    if (Tests.Next != here())
      placeJump(Tests.Next);
    Made.put(static_cast<uint8_t>(2 + Tests.Bytes.size() + here() - Else));
    Made.Bytes += Tests.Bytes;
    return Start = place(Made.Bytes);
  }
  if (Kind == Otherwise::Far)
    Made.putJump(Else);
  Made.Bytes += Tests.Bytes;
  return Start = add(std::move(Made));
}

} // namespace tessel::encode

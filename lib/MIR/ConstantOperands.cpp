#include "tessel/MIR/ConstantOperands.h"

#include "MIR/Text/Spellings.h"

#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cmath>

using namespace llvm;

namespace tessel {

static MachineOperand makeSpelled(MachineFunction &MF, OperandKind Kind, StringRef Text,
                                  int64_t Value) {
  return MachineOperand::make(Kind, MF.internText(MF.saveText(Text)), Value);
}

MachineOperand makeIntOperand(MachineFunction &MF, const APInt &Value) {
  const unsigned Bits = Value.getBitWidth();
  if (Value.isSignedIntN(64))
    return MachineOperand::cimm(Bits, Value.getSExtValue());
  return makeSpelled(MF, OperandKind::WideImm,
                     ("i" + Twine(Bits) + " " + toString(Value, 10, /*Signed=*/true)).str(), Bits);
}

/// Six significant digits if they give the value exactly, or else its bits.
static std::string spellDouble(uint64_t Bits) {
  const auto Value = std::bit_cast<double>(Bits);
  std::array<char, 32> Buffer = {};
  const char *End =
      std::to_chars(Buffer.begin(), Buffer.end(), Value, std::chars_format::scientific, 5).ptr;
  double Again = 0;
  std::from_chars(Buffer.data(), End, Again);
  if (!std::isfinite(Value) || Again != Value)
    return "0x" + utohexstr(Bits);
  std::string Decimal(Buffer.data(), End - Buffer.data());
  return Decimal.insert(Decimal.find('e'), "0");
}

/// The bits of the double by which a float is spelled.
static uint64_t widen(APFloat Value) {
  const bool IsSignaling = Value.isSignaling();
  bool LosesInfo = false;
  Value.convert(APFloat::IEEEdouble(), RoundingMode::NearestTiesToEven, &LosesInfo);
  // Converting quiets a NaN, but the constant keeps its bits.
  constexpr uint64_t QuietBit = uint64_t{1} << 51;
  return Value.bitcastToAPInt().getZExtValue() & ~(IsSignaling ? QuietBit : 0);
}

std::optional<MachineOperand> makeFloatOperand(MachineFunction &MF, const APFloat &Value) {
  for (const StringRef Type : {"float", "double", "half", "bfloat"}) {
    if (findFloatType(Type) != &Value.getSemantics())
      continue;
    const APInt Bits = Value.bitcastToAPInt();
    std::string Text = Type.str() + ' ';
    if (Bits.getBitWidth() == 16)
      Text.append(Type == "half" ? "0xH" : "0xR")
          .append(utohexstr(Bits.getZExtValue(), /*LowerCase=*/false, /*Width=*/4));
    else
      Text.append(spellDouble(widen(Value)));
    return makeSpelled(MF, OperandKind::FPImm, Text, static_cast<int64_t>(Bits.getZExtValue()));
  }
  return std::nullopt;
}

MachineOperand makeShuffleMask(MachineFunction &MF, ArrayRef<int> Elements) {
  std::string Text = "shufflemask(";
  ListSeparator Comma;
  for (const int Element : Elements)
    Text.append(StringRef(Comma)).append(Element < 0 ? "undef" : utostr(Element));
  return makeSpelled(MF, OperandKind::Opaque, Text + ')', 0);
}

SmallVector<int, 16> readShuffleMask(const MachineFunction &MF, const MachineOperand &Mask) {
  SmallVector<int, 16> Elements;
  StringRef Text = Mask.Kind == OperandKind::Opaque ? MF.getText(Mask.Id) : "";
  if (Text.consume_front("shufflemask"))
    for (const StringRef Each : split(Text.trim("() \t"), ','))
      if (!to_integer(Each.trim(), Elements.emplace_back(), 10))
        Elements.back() = -1;
  return Elements;
}

} // namespace tessel

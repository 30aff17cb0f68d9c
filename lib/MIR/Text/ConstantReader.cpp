// Reads typed constants such as `i32 7` and `float 1.0`.
#include "InstrReader.h"
#include "Spellings.h"

#include "tessel/MIR/ConstantOperands.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

#include <charconv>

using namespace llvm;

namespace tessel {

using MO = MachineOperand;

/// Whether all of Text is a number of the type.
template <typename Number> static bool parseWhole(StringRef Text, Number &Value) {
  const auto [End, Failure] = std::from_chars(Text.begin(), Text.end(), Value);
  return Failure == std::errc() && End == Text.end();
}

MachineOperand InstrReader::readTypedInteger(StringRef Type) {
  unsigned Bits = 0;
  if (!parseWhole(Type.drop_front(), Bits) || Bits == 0 || Bits > LLT::MaxScalarBits)
    failAt(Type.data(), "expected an integer type of 1 to " + Twine(LLT::MaxScalarBits) + " bits");
  In.skipSpace();
  const StringRef Literal = In.takeWord();
  if (Bits == 1 && (Literal == "true" || Literal == "false"))
    return MO::cimm(1, Literal == "true" ? -1 : 0);
  if (int64_t Value = 0; parseWhole(Literal, Value))
    return MO::cimm(Bits, SignExtend64(Value, std::min(Bits, 64U)));
  StringRef Digits = Literal;
  const bool IsNegative = Digits.consume_front("-");
  APInt Value;
  if (Digits.size() > LLT::MaxScalarBits / 3 || Digits.getAsInteger(10, Value))
    failAt(Literal.data(), "expected an integer");
  Value = Value.zextOrTrunc(Bits);
  if (IsNegative)
    Value.negate();
  return makeIntOperand(MF, Value);
}

/// The bits of a literal that is written as a double, in decimal or in hexadecimal.
static std::optional<uint64_t> parseDouble(StringRef Literal) {
  if (uint64_t Bits = 0; Literal.consume_front("0x"))
    return Literal.getAsInteger(16, Bits) ? std::nullopt : std::optional(Bits);
  Literal.consume_front("+");
  double Value = 0;
  if (!Literal.contains('.') || !parseWhole(Literal, Value))
    return std::nullopt;
  return std::bit_cast<uint64_t>(Value);
}

/// The same value in a narrower type, if that can hold it.
static std::optional<uint64_t> narrow(uint64_t DoubleBits, const fltSemantics &Semantics) {
  APFloat Value(APFloat::IEEEdouble(), APInt(64, DoubleBits));
  const bool IsSignaling = Value.isSignaling();
  bool LosesInfo = false;
  Value.convert(Semantics, RoundingMode::NearestTiesToEven, &LosesInfo);
  if (LosesInfo)
    return std::nullopt;
  APInt Image = Value.bitcastToAPInt();
  // Converting quiets a NaN, but the constant keeps its bits.
  if (IsSignaling)
    Image.clearBit(APFloat::semanticsPrecision(Semantics) - 2);
  return Image.getZExtValue();
}

MachineOperand InstrReader::readFloat(StringRef Type) {
  In.skipSpace();
  const StringRef Literal = In.takeBalanced();
  const StringRef Text(Type.data(), Literal.end() - Type.data());
  const fltSemantics *Semantics = findFloatType(Type);
  if (!Semantics)
    return makeText(OperandKind::WideImm, Text, Type == "x86_fp80" ? 80 : 128);
  const bool IsShort = APFloat::getSizeInBits(*Semantics) == 16;
  const StringRef ShortPrefix = Type == "half" ? "0xH" : "0xR";
  const std::optional<uint64_t> DoubleBits = parseDouble(Literal);
  std::optional<uint64_t> Bits;
  if (DoubleBits)
    Bits = narrow(*DoubleBits, *Semantics);
  else if (uint16_t Short = 0; IsShort && Literal.starts_with(ShortPrefix) &&
                               !Literal.drop_front(ShortPrefix.size()).getAsInteger(16, Short))
    Bits = Short;
  if (!Bits)
    failAt(Literal.data(), "expected a constant that is exactly a " + Type);
  return *makeFloatOperand(MF,
                           APFloat(*Semantics, APInt(APFloat::getSizeInBits(*Semantics), *Bits)));
}

} // namespace tessel

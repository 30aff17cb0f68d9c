#include "Decoder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessel {
namespace {

using namespace bytecode;

#define TESSEL_FIELDS(Name, Fields) Fields,
constexpr std::array ExprFields = {TESSEL_EXPR_OPS(TESSEL_FIELDS)};
#undef TESSEL_FIELDS

class Decoder {
public:
  Decoder(ArrayRef<uint8_t> Bytecode, uint32_t Address)
      : Bytes(Bytecode.drop_back(std::min<size_t>(Padding, Bytecode.size()))), Start(Address),
        At(Address) {}

  void readInstr();
  void readExpression();
  std::optional<DecodedInstr> finish() {
    Result.End = At;
    return IsMalformed ? std::nullopt : std::optional(std::move(Result));
  }

private:
  uint64_t take(size_t Size);
  /// A byte that must be below Limit.
  unsigned takeCode(unsigned Limit);
  void readFields(StringRef Letters);
  void readField(char Letter);
  void add(char Letter, uint64_t Value) {
    Result.Fields.push_back({Letter, static_cast<int64_t>(Value)});
  }

  ArrayRef<uint8_t> Bytes;
  size_t Start;
  size_t At;
  unsigned Depth = 0;
  bool IsMalformed = false;
  DecodedInstr Result;
};

} // namespace

uint64_t Decoder::take(size_t Size) {
  uint64_t Value = 0;
  IsMalformed |= At + Size > Bytes.size();
  if (!IsMalformed)
    std::memcpy(&Value, &Bytes[std::exchange(At, At + Size)], Size);
  return Value;
}

unsigned Decoder::takeCode(unsigned Limit) {
  const unsigned Value = take(1);
  IsMalformed |= Value >= Limit;
  return IsMalformed ? 0 : Value;
}

void Decoder::readField(char Letter) {
  if (Letter == 'e')
    return readExpression();
  if (Letter == 'q')
    return add(Letter, takeCode(NumQueries));
  const unsigned Size = getFieldSize(Letter);
  const uint64_t Value = take(Size);
  if (Letter == 'f' || Letter == 't')
    add(Letter, Start + Value);
  else
    add(Letter, StringRef("ijd").contains(Letter) ? SignExtend64(Value, 8 * Size) : Value);
}

void Decoder::readFields(StringRef Letters) {
  while (!Letters.empty() && !IsMalformed) {
    if (Letters.consume_front("{}")) {
      for (unsigned Count = take(1); Count != 0; --Count) {
        add('I', takeCode(ItemCodeFields.size()));
        readFields(ItemCodeFields[Result.Fields.back().Value]);
      }
    } else if (Letters.consume_front("[")) {
      unsigned Count = take(2);
      add('[', Count);
      for (IsMalformed |= Count == 0; Count != 0 && !IsMalformed; --Count)
        readFields(Letters.drop_back());
      return;
    } else if (Letters.consume_front("z")) {
      const size_t Size = take(2);
      const size_t Operand = At;
      readExpression();
      IsMalformed |= At - Operand != Size;
    } else if (Letters.consume_front("*")) {
      readFields(std::string(take(1), 'o'));
    } else {
      readField(Letters.front());
      Letters = Letters.drop_front();
    }
  }
}

void Decoder::readExpression() {
  IsMalformed |= ++Depth > MaxExpressionDepth;
  const unsigned Operator = takeCode(ExprFields.size());
  add('(', Operator);
  readFields(ExprFields[Operator]);
  add(')', Operator);
  --Depth;
}

void Decoder::readInstr() {
  unsigned Kind = takeCode(NumCodes);
  if (Kind >= NumPlainCodes) {
    add('q', (Kind - NumPlainCodes) % NumQueries);
    Kind = NumPlainCodes + (Kind - NumPlainCodes) / NumQueries;
  }
  Result.Kind = static_cast<Code>(Kind);
  readFields(CodeFields[Kind]);
}

bool DecodedInstr::fallsThrough() const {
  return !StringRef(CodeFields[to_underlying(Kind)]).contains('[') &&
         !is_contained({Code::Reject, Code::Jump, Code::Accept, Code::Offer, Code::Replace,
                        Code::Return, Code::Done},
                       Kind);
}

std::optional<DecodedInstr> decodeInstr(ArrayRef<uint8_t> Bytecode, uint32_t Address) {
  Decoder Reader(Bytecode, Address);
  Reader.readInstr();
  return Reader.finish();
}

std::optional<DecodedInstr> decodeExpression(ArrayRef<uint8_t> Bytecode, uint32_t Address) {
  Decoder Reader(Bytecode, Address);
  Reader.readExpression();
  return Reader.finish();
}

} // namespace tessel

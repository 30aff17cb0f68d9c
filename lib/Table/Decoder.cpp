#include "Decoder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace tessel {
namespace {

using namespace bytecode;

#define TESSEL_FIELDS(Name, Fields) Fields,
constexpr std::array ExprFields = {TESSEL_EXPR_OPS(TESSEL_FIELDS)};
#undef TESSEL_FIELDS

class Decoder {
public:
  Decoder(ArrayRef<uint8_t> Bytecode, uint32_t Address) : Bytes(Bytecode), At(Address) {}

  void readInstr();
  void readExpression();
  std::optional<DecodedInstr> finish();

private:
  int64_t takeNumber(bool IsSigned);
  /// A number that must be below Limit.
  unsigned take(uint64_t Limit);
  /// Likewise, in one byte.
  unsigned takeCode(unsigned Limit);
  void readFields(StringRef Letters);
  void readField(char Letter);
  void add(char Letter, int64_t Value) { Result.Fields.push_back({Letter, Value}); }

  ArrayRef<uint8_t> Bytes;
  size_t At;
  unsigned Depth = 0;
  bool IsMalformed = false;
  DecodedInstr Result;
};

} // namespace

static constexpr unsigned ByteValues = 256;

int64_t Decoder::takeNumber(bool IsSigned) {
  IsMalformed |= At >= Bytes.size();
  if (IsMalformed)
    return 0;
  constexpr size_t Longest = 10;
  const ArrayRef<uint8_t> Field = Bytes.drop_front(At).take_front(Longest);
  unsigned Size = 0;
  const char *Fault = nullptr;
  const int64_t Value =
      IsSigned ? decodeSLEB128(Field.begin(), &Size, Field.end(), &Fault)
               : static_cast<int64_t>(decodeULEB128(Field.begin(), &Size, Field.end(), &Fault));
  At += Size;
  IsMalformed |= Fault != nullptr;
  return Value;
}

unsigned Decoder::take(uint64_t Limit) {
  const uint64_t Value = takeNumber(false);
  IsMalformed |= Value >= Limit;
  return IsMalformed ? 0 : Value;
}

unsigned Decoder::takeCode(unsigned Limit) {
  IsMalformed |= At >= Bytes.size() || Bytes[At] >= Limit;
  return IsMalformed ? 0 : Bytes[At++];
}

void Decoder::readField(char Letter) {
  switch (Letter) {
  case 'e':
    return readExpression();
  case 'q':
    return add(Letter, takeCode(NumQueries));
  case 'k':
    return add(Letter, takeNumber(true));
  case 'o': {
    const unsigned Both = take(MaxSlots << IndexBits);
    unsigned Index = Both & LargestIndex;
    if (Index == LargestIndex)
      Index += take(ByteValues - LargestIndex);
    return add(Letter, (Both >> IndexBits) + Index * ByteValues);
  }
  default:
    add(Letter, take(StringRef("ftR").contains(Letter)        ? uint64_t{1} << 30
                     : StringRef("snlbSBGT").contains(Letter) ? ByteValues
                                                              : ByteValues * ByteValues));
  }
}

void Decoder::readFields(StringRef Letters) {
  while (!Letters.empty() && !IsMalformed) {
    if (Letters.consume_front("{}")) {
      for (unsigned Count = take(ByteValues); Count != 0; --Count) {
        add('I', takeCode(ItemFields.size() - (Count != 1)));
        readFields(ItemFields[Result.Fields.back().Value]);
      }
    } else if (Letters.consume_front("[]")) {
      const unsigned Count = take(Bytes.size());
      add('[', Count);
      IsMalformed |= Count == 0;
      for (unsigned Index = 0; Index != Count && !IsMalformed; ++Index) {
        readFields("kf");
        IsMalformed = IsMalformed || (Index != 0 && Result.Fields.end()[-2].Value <=
                                                        Result.Fields.end()[-4].Value);
      }
    } else if (Letters.consume_front("z")) {
      const size_t Size = take(Bytes.size());
      const size_t Operand = At;
      readExpression();
      IsMalformed |= At - Operand != Size;
    } else if (Letters.consume_front("*")) {
      readFields(std::string(take(ByteValues), 'o'));
    } else {
      readField(Letters.front());
      Letters = Letters.drop_front();
    }
  }
}

std::optional<DecodedInstr> Decoder::finish() {
  Result.End = At;
  for (DecodedField &Field : Result.Fields)
    if ((Field.Letter == 'f' || Field.Letter == 't') && Field.Value != 0)
      Field.Value += Result.End - 1;
  return IsMalformed ? std::nullopt : std::optional(std::move(Result));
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
  const unsigned First = takeCode(NumCodes);
  if (First >= NumPlainCodes)
    add('q', to_underlying(getQuery(First)));
  Result.Kind = getFamily(First);
  readFields(CodeFields[to_underlying(Result.Kind)]);
}

bool DecodedInstr::fallsThrough() const {
  return !StringRef(CodeFields[to_underlying(Kind)]).contains('[') &&
         !is_contained({Code::Reject, Code::Jump, Code::Accept, Code::Offer, Code::Commit,
                        Code::Replace, Code::Return, Code::Done},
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

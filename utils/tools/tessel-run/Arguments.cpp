#include "Arguments.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace tessel {

static constexpr uint64_t MaxBytes = uint64_t{1} << 30;

static const fltSemantics &getFormat(unsigned Size) {
  return Size == 2   ? APFloat::IEEEhalf()
         : Size == 4 ? APFloat::IEEEsingle()
                     : APFloat::IEEEdouble();
}

static Expected<uint64_t> parseElement(const KernelArgument &Of, StringRef Text) {
  const unsigned Bits = Of.ElementSize * 8;
  if (Of.Kind == 'f') {
    APFloat Value(getFormat(Of.ElementSize));
    if (expectedToOptional(Value.convertFromString(Text, RoundingMode::NearestTiesToEven)))
      return Value.bitcastToAPInt().getZExtValue();
  } else if (int64_t Signed = 0; Text.starts_with("-")) {
    if (!Text.getAsInteger(Text.contains_insensitive('x') ? 0 : 10, Signed) && isIntN(Bits, Signed))
      return Signed;
  } else if (uint64_t Value = 0;
             !Text.getAsInteger(Text.contains_insensitive('x') ? 0 : 10, Value) &&
             isUIntN(Bits, Value)) {
    return Value;
  }
  return createStringError("'" + Text + "' is no " + Twine(Of.Kind) + Twine(Bits));
}

static uint64_t addOne(const KernelArgument &Of, uint64_t Element) {
  if (Of.Kind != 'f')
    return Element + 1;
  const fltSemantics &Format = getFormat(Of.ElementSize);
  return (APFloat(Format, APInt(Of.ElementSize * 8, Element)) + APFloat(Format, 1))
      .bitcastToAPInt()
      .getZExtValue();
}

/// A list repeats, unless it ends in `..`, which counts on.
static Error fill(KernelArgument &Made, StringRef List, std::optional<uint64_t> Count) {
  const bool Counts = List.consume_back("..");
  std::vector<uint64_t> Elements;
  for (const StringRef Each : split(List, ','))
    if (Error Fault = parseElement(Made, Each.trim()).moveInto(Elements.emplace_back()))
      return Fault;
  const size_t NumGiven = Elements.size();
  if (NumGiven > Count.value_or(NumGiven) || (Counts && !Count))
    return createStringError(Count ? "it has more values than elements" : "'..' needs a length");
  uint64_t Element = 0;
  for (size_t Index = 0; Index != Count.value_or(NumGiven); ++Index) {
    Element = Counts && Index >= NumGiven ? addOne(Made, Element) : Elements[Index % NumGiven];
    for (unsigned Byte = 0; Byte != Made.ElementSize; ++Byte)
      Made.Bytes.push_back(Element >> Byte * 8);
  }
  return Error::success();
}

static Error readBytes(KernelArgument &Made, StringRef Path, std::optional<uint64_t> Count) {
  const ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError("cannot read '" + Path + "': " + File.getError().message());
  const size_t Size = (*File)->getBufferSize();
  if (Size > MaxBytes || Size != Count.value_or(Size / Made.ElementSize) * Made.ElementSize)
    return createStringError("'" + Path + "' has " + Twine(Size) + " bytes, which does not fit");
  Made.Path = Path;
  Made.Bytes.assign((*File)->getBufferStart(), (*File)->getBufferEnd());
  return Error::success();
}

static Error parseInto(KernelArgument &Made, StringRef Text) {
  static const Regex Form(R"(^([iu]8|[iuf](16|32|64)) *(\[ *([0-9]*) *\])? *(= *(.+))?$)");
  SmallVector<StringRef, 7> Parts;
  if (!Form.match(Text, &Parts) || (Parts[4].empty() && Parts[6].empty()))
    return createStringError("expected a value such as i32=7, or a buffer such as f32[64]=1,2");
  Made.Kind = Parts[1].front();
  Parts[1].drop_front().getAsInteger(10, Made.ElementSize);
  Made.ElementSize /= 8;
  Made.IsBuffer = !Parts[3].empty();
  std::optional<uint64_t> Count;
  if (!Parts[4].empty() &&
      (Parts[4].getAsInteger(10, Count.emplace()) || *Count > MaxBytes / Made.ElementSize))
    return createStringError("a buffer may have at most 1 GiB");
  if (Parts[6].consume_front("@"))
    return readBytes(Made, Parts[6], Count);
  if (!Parts[6].empty())
    return fill(Made, Parts[6], Count);
  Made.Bytes.resize(Count.value_or(0) * Made.ElementSize);
  return Error::success();
}

Expected<KernelArgument> KernelArgument::parse(StringRef Text) {
  KernelArgument Made;
  if (Error Fault = parseInto(Made, Text.trim()))
    return createStringError("in the argument '" + Text.trim() +
                             "': " + toString(std::move(Fault)));
  return Made;
}

void KernelArgument::print(raw_ostream &OS) const {
  constexpr size_t PerLine = 8;
  const size_t Count = Bytes.size() / ElementSize;
  for (size_t Index = 0; Index != Count; ++Index) {
    APInt Element(ElementSize * 8, 0);
    LoadIntFromMemory(Element, &Bytes[Index * ElementSize], ElementSize);
    SmallString<32> Text;
    if (Kind == 'f')
      APFloat(getFormat(ElementSize), Element).toString(Text);
    else
      Element.toString(Text, 10, Kind == 'i');
    OS << (Index % PerLine == 0 ? "  " : " ") << Text;
    if (Index % PerLine == PerLine - 1 || Index == Count - 1)
      OS << '\n';
  }
}

Expected<std::vector<KernelArgument>> readArguments(StringRef Path) {
  const ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError("cannot read '" + Path + "': " + File.getError().message());
  std::vector<KernelArgument> Read;
  for (line_iterator Line(**File); !Line.is_at_end(); ++Line) {
    StringRef Text = Line->split('#').first.trim();
    Text.consume_front("\xEF\xBB\xBF");
    if (Text.empty())
      continue;
    if (Error Fault = KernelArgument::parse(Text).moveInto(Read.emplace_back()))
      return createStringError(Path + ":" + Twine(Line.line_number()) + ": " +
                               toString(std::move(Fault)));
  }
  return Read;
}

} // namespace tessel

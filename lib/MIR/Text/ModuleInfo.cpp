#include "tessel/MIR/ModuleInfo.h"

#include "tessel/MIR/MachineOperand.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessel {

/// Takes a quoted string, or else a run of the characters that bare names have.
static StringRef takeName(StringRef &Text) {
  const size_t Size =
      Text.starts_with('"')
          ? std::min(Text.find('"', 1), Text.size() - 1) + 1
          : Text.take_while([](char C) { return isAlnum(C) || StringRef("_.$-#").contains(C); })
                .size();
  const StringRef Name = Text.take_front(Size);
  Text = Text.drop_front(Size);
  return Name;
}

/// Drops a parenthesized group from the front of Text.
static StringRef skipGroup(StringRef Text) {
  unsigned Depth = 0;
  while (!Text.empty()) {
    if (Text.front() == '"') {
      takeName(Text);
      continue;
    }
    const char Next = Text.front();
    Text = Text.drop_front();
    Depth += Next == '(';
    if (Next == ')' && --Depth == 0)
      break;
  }
  return Text;
}

/// Reads the keywords ahead of a global's type, or ahead of a function's name.
static uint16_t readTraits(StringRef Keywords) {
  uint16_t Traits = 0;
  while (!Keywords.empty()) {
    const StringRef Word =
        Keywords.take_until([](char C) { return C == ' ' || C == '\t' || C == '('; });
    Keywords = Keywords.substr(Word.size() + 1);
    if (Word == "global" || Word == "constant" || Word == "alias")
      break;
    Traits |= StringSwitch<uint16_t>(Word)
                  .Cases({"dso_local", "private", "internal", "hidden", "protected"},
                         GlobalTrait::DSOLocal)
                  .Case("extern_weak", GlobalTrait::ExternWeak | GlobalTrait::Declaration)
                  .Cases({"external", "declare"}, GlobalTrait::Declaration)
                  .Case("thread_local", GlobalTrait::ThreadLocal)
                  .Default(0);
  }
  return Traits;
}

std::string ModuleInfo::unquote(StringRef Name) {
  if (!Name.consume_front("\""))
    return Name.str();
  Name.consume_back("\"");
  std::string Plain;
  for (size_t At = 0; At < Name.size(); ++At) {
    uint8_t Byte = Name[At];
    if (Name.substr(At).starts_with("\\\\"))
      ++At;
    else if (Byte == '\\' && At + 2 < Name.size() &&
             tryGetHexFromNibbles(Name[At + 1], Name[At + 2], Byte))
      At += 2;
    Plain.push_back(static_cast<char>(Byte));
  }
  return Plain;
}

ModuleInfo::ModuleInfo(StringRef Text) {
  while (!Text.empty()) {
    const StringRef Rest = Text.drop_while([](char C) { return C == ' ' || C == '\t'; });
    StringRef Line = Rest.take_front(Rest.find('\n'));
    Text = Rest.substr(Line.size() + 1);
    if (Line.empty() || Line.front() == '%')
      continue;
    if (Line.consume_front("@")) {
      readGlobal(Line);
    } else if (Line.starts_with("define ") || Line.starts_with("declare ")) {
      readFunction(Rest);
    } else if (Line.consume_front("attributes ")) {
      AttributeGroups[Line.split('=').first.trim()] = Line.split('{').second;
    } else if (Line.consume_front("target triple")) {
      Triple = Line.split('"').second.split('"').first;
    } else if (Line.consume_front("target datalayout")) {
      for (const StringRef Part : split(Line.split('"').second.split('"').first, '-'))
        BigEndianMark = Part == "E" ? Part : BigEndianMark;
    } else if (Line.consume_front("!")) {
      readCodeModel(Line);
      readRanges(Line);
    }
  }
}

void ModuleInfo::readGlobal(StringRef Line) {
  const StringRef Name = takeName(Line);
  if (!Line.ltrim().starts_with('='))
    return;
  uint16_t Traits = readTraits(Line);
  // The alignment follows the initializer, which may hold the same words in a string.
  const StringRef Tail = Line.substr(Line.rfind('"') + 1);
  uint64_t Alignment = 0;
  if (StringRef Digits = Tail.split(", align ").second;
      !Digits.consumeInteger(10, Alignment) && isPowerOf2_64(Alignment))
    Traits |= Log2_64(Alignment) << GlobalTrait::LogAlignShift;
  Globals[unquote(Name)].Traits = Traits;
}

/// Text runs on past the line, since parameters may.
void ModuleInfo::readFunction(StringRef Text) {
  auto [Keywords, Rest] = Text.split('@');
  const StringRef Name = takeName(Rest);
  Globals[unquote(Name)] = {static_cast<uint16_t>(readTraits(Keywords) | GlobalTrait::Function),
                            Keywords, skipGroup(Rest).split('\n').first};
}

void ModuleInfo::readCodeModel(StringRef Line) {
  StringRef Value = Line.split(R"(!"Code Model")").second.ltrim(", \t");
  if (!Value.consume_front("i32"))
    return;
  if (size_t Index = 0; !Value.ltrim().consumeInteger(10, Index) && Index < CodeModelNames.size())
    CodeModel = CodeModelNames[Index];
}

void ModuleInfo::readRanges(StringRef Line) {
  uint32_t Id = 0;
  if (Line.consumeInteger(10, Id) || !Line.consume_front(" = !{i"))
    return;
  SmallVector<int64_t, 2> Bounds;
  do {
    unsigned Bits = 0;
    if (Line.consumeInteger(10, Bits) || Bits > 64 || !Line.consume_front(" ") ||
        Line.consumeInteger(10, Bounds.emplace_back()))
      return;
  } while (Line.consume_front(", i"));
  if (!Line.starts_with('}') || Bounds.size() % 2 != 0)
    return;
  for (size_t At = 0; At < Bounds.size(); At += 2)
    Ranges[Id].push_back({Bounds[At], Bounds[At + 1]});
}

ArrayRef<ValueRange> ModuleInfo::getRanges(uint64_t Id) const {
  const auto Found = isUInt<32>(Id) ? Ranges.find(Id) : Ranges.end();
  return Found == Ranges.end() ? ArrayRef<ValueRange>() : Found->second;
}

SmallVector<ModuleInfo::Attribute, 32> ModuleInfo::getAttributes(StringRef Function) const {
  SmallVector<Attribute, 32> Attributes;
  SmallVector<StringRef, 2> Lists = {Globals.lookup(Function).Keywords,
                                     Globals.lookup(Function).AttributeText};
  for (size_t Next = 0; Next < Lists.size(); ++Next) {
    StringRef Text = Lists[Next].ltrim();
    for (StringRef Key = takeName(Text); !Key.empty(); Key = takeName(Text)) {
      StringRef Value = "true";
      if (Text.consume_front("="))
        Value = takeName(Text);
      else if (Text.starts_with('('))
        Text = skipGroup(Text);
      if (!Key.starts_with('#'))
        Attributes.push_back({Key.trim('"'), Value.trim('"')});
      else if (Next == 1)
        Lists.push_back(AttributeGroups.lookup(Key));
      Text = Text.drop_while(isSpace);
    }
  }
  return Attributes;
}

} // namespace tessel

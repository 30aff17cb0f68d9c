#include "tessel/MIR/MIRFile.h"

#include "InvisibleCharacters.h"
#include "SyntaxError.h"
#include "TextSearch.h"
#include "YamlNode.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel {

static constexpr auto FunctionKeys = std::to_array<StringLiteral>({
    // clang-format off
    "name", "alignment", "exposesReturnsTwice", "legalized", "regBankSelected", "selected",
    "failedISel", "tracksRegLiveness", "hasWinCFI", "noPhis", "isSSA", "noVRegs", "hasFakeUses",
    "callsEHReturn", "callsUnwindInit", "hasEHContTarget", "hasEHScopes", "hasEHFunclets",
    "isOutlined", "debugInstrRef", "failsVerification", "tracksDebugUserValues", "registers",
    "liveins", "calleeSavedRegisters", "frameInfo", "fixedStack", "stack", "entry_values",
    "callSites", "debugValueSubstitutions", "constants", "machineFunctionInfo", "jumpTable",
    "machineMetadataNodes", "calledGlobals", "body"
    // clang-format on
});

ArrayRef<StringLiteral> getFunctionKeys() { return FunctionKeys; }

const FunctionDocument::Entry *FunctionDocument::find(StringRef Key) const {
  const auto Found = find_if(Entries, [&](const Entry &Each) { return Each.Key == Key; });
  return Found == Entries.end() ? nullptr : &*Found;
}

bool FunctionDocument::isSet(StringRef Key) const {
  const Entry *Found = find(Key);
  return Found && readBool(*Found);
}

MIRFile::MIRFile(std::unique_ptr<MemoryBuffer> Input) : Buffer(std::move(Input)) {
  StringRef Text = Buffer->getBuffer();
  if (Text.size() > MaxSize || (!Text.consume_front("\xEF\xBB\xBF") && !Text.contains('\r')))
    return;
  std::string Clean;
  Clean.reserve(Text.size());
  for (size_t At = 0; At != Text.size(); ++At)
    if (Text[At] != '\r')
      Clean.push_back(Text[At]);
    else if (!Text.drop_front(At + 1).starts_with('\n'))
      Clean.push_back('\n');
  Buffer = MemoryBuffer::getMemBufferCopy(Clean, Buffer->getBufferIdentifier());
}

static StringRef takeLine(StringRef &Text) {
  const StringRef Line = Text.take_front(Text.find('\n'));
  Text = Text.substr(Line.size() + 1);
  return Line;
}

static bool isBlankOrComment(StringRef Text) {
  Text = Text.drop_while(isSpace);
  return Text.empty() || Text.front() == '#';
}

static bool isMarker(StringRef Line, StringRef Marker) {
  return Line.consume_front(Marker) && (Line.empty() || Line[0] == ' ' || Line[0] == '\t');
}

/// SeenKeys has a bit for each of FunctionKeys.
static void addEntry(FunctionDocument &Document, StringRef Line, uint64_t &SeenKeys) {
  const StringRef Spelling = Line.take_front(Line.find(':'));
  StringRef Key = trimSpace(Spelling);
  if (Key.size() > 2 && Key.front() == Key.back() && (Key.front() == '"' || Key.front() == '\''))
    Key = Key.drop_front().drop_back();
  const char *Location = Line.drop_while([](char C) { return C == ' '; }).data();
  if (*Location == '{')
    failAt(Location, "write a function as 'key: value' lines, not inside braces");
  if (*Location == '\t')
    failAt(Location, "YAML does not allow a tab as indentation");
  if (Spelling.size() == Line.size())
    failAt(Location, "expected 'key: value'");
  // In llc's output, each key is the first that has not been seen.
  size_t Place = std::countr_one(SeenKeys);
  if (Place == FunctionKeys.size() || FunctionKeys[Place] != Key)
    Place = find(FunctionKeys, Key) - FunctionKeys.begin();
  if (Place == FunctionKeys.size())
    failAt(Location, "unknown key '" + Key.take_front(80) + "'");
  if (std::exchange(SeenKeys, SeenKeys | uint64_t{1} << Place) >> Place & 1)
    failAt(Location, "duplicate key '" + Key + "'; is a '---' missing between two functions?");
  Document.Entries.push_back({Key, Line, Line.substr(Spelling.size() + 1)});
}

static void splitEntries(FunctionDocument &Document, StringRef Text) {
  const auto Close = [&](const char *End) {
    if (Document.Entries.empty())
      return;
    FunctionDocument::Entry &Last = Document.Entries.back();
    Last.Text = StringRef(Last.Text.data(), End - Last.Text.data());
    Last.Value = StringRef(Last.Value.data(), End - Last.Value.data());
  };
  const char *End = Text.end();
  uint64_t SeenKeys = 0;
  Document.Entries.reserve(FunctionKeys.size());
  while (!Text.empty()) {
    const bool IsFirst = Document.Entries.empty();
    if (!IsFirst && Document.Indent == 0)
      Text = dropIndentedLines(Text);
    const StringRef Line = takeLine(Text);
    if (isBlankOrComment(Line))
      continue;
    const size_t Indent = Line.find_first_not_of(' ');
    if (IsFirst)
      Document.Indent = Indent;
    // YAML lets a list, or the bracket that ends one, stand level with its key.
    else if (Indent > Document.Indent || StringRef("-]}").contains(Line[Indent]))
      continue;
    Close(Line.data());
    addEntry(Document, Line, SeenKeys);
  }
  Close(End);
}

void MIRFile::addDocument(StringRef Text, bool IsFirst) {
  StringRef Content = Text;
  if (StringRef Rest = Text; isMarker(takeLine(Rest), "---")) {
    const StringRef AfterMarker = Text.take_front(Text.find('\n')).drop_front(3).ltrim(" \t");
    if (AfterMarker.starts_with('|')) {
      if (!IsFirst)
        failAt(Text.data(), "only the first document may be an IR module");
      // Anything at the margin ends the module, and only comments may follow.
      StringRef Tail = dropIndentedLines(Rest);
      while (Tail.starts_with('\n'))
        Tail = dropIndentedLines(Tail.drop_front());
      ModuleText = Text.drop_back(Tail.size());
      Module = ModuleInfo(Rest.drop_back(Tail.size()));
      while (!Tail.empty())
        if (const StringRef Line = takeLine(Tail); !isBlankOrComment(Line))
          failAt(Line.data(), "indent the lines of the IR module, and end it with '...' or '---'");
      return;
    }
    if (!isBlankOrComment(AfterMarker))
      failAt(AfterMarker.data(), "expected '|' or the end of the line after '---'");
    Content = Rest;
  }
  FunctionDocument Document;
  Document.Text = Text;
  splitEntries(Document, Content);
  if (Document.Entries.empty())
    return;
  const FunctionDocument::Entry *Name = Document.find("name");
  if (Name)
    Document.Name = readScalar(*Name);
  if (Document.Name.empty())
    failAt(Document.Entries.front().Text.data(), "the function has no 'name'");
  if (!ModuleText.empty() && !Module.hasGlobal(Document.Name))
    failAt(Name->Text.data(), "function '" + Document.Name + "' is not in the IR module" +
                                  mentionInvisible(ModuleText, "the module"));
  // Checked here, so that isSet cannot fail later.
  for (const StringRef Key : {"selected", "failedISel", "isSSA", "failsVerification"})
    Document.isSet(Key);
  Functions.push_back(std::move(Document));
}

Error MIRFile::split() {
  Error Fault = catchSyntaxError([&] {
    StringRef Text = Buffer->getBuffer();
    if (Text.size() > MaxSize)
      failAt(nullptr, "the file is larger than the limit of 2 GiB");
    if (const size_t Null = Text.find('\0'); Null != StringRef::npos)
      failAt(Text.data() + Null, "null byte in the input; MIR is UTF-8 text");
    const char *Start = nullptr;
    bool IsFirst = true;
    const auto Close = [&](const char *End) {
      if (Start)
        addDocument(StringRef(Start, End - Start), std::exchange(IsFirst, false));
      Start = nullptr;
    };
    while (!Text.empty()) {
      if (Start)
        Text = dropIndentedLines(Text);
      const StringRef Line = takeLine(Text);
      if (isMarker(Line, "---")) {
        Close(Line.data());
        Start = Line.data();
      } else if (isMarker(Line, "...")) {
        Close(Line.data());
      } else if (!Start && !isBlankOrComment(Line) && !Line.starts_with('%')) {
        Start = Line.data();
      }
    }
    Close(Buffer->getBufferEnd());
    for (const FunctionDocument &Function : Functions)
      if (!Names.insert(Function.Name).second)
        failAt(Function.find("name")->Text.data(),
               "redefinition of function '" + Function.Name + "'");
  });
  return mentionInvisible(std::move(Fault), Buffer->getBuffer());
}

} // namespace tessel

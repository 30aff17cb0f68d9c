#include "YamlNode.h"

#include "SyntaxError.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace tessel {

static constexpr unsigned MaxDepth = 32;

namespace {

/// Turns llvm::yaml's nodes, parsed from a copy of some text, into ones located in the original.
struct Converter {
  void convert(yaml::Node *From, YamlNode &To, const char *ParentLocation, unsigned Depth) const;
  /// Null for a place outside the copy.
  const char *locate(SMLoc Place) const {
    const char *At = Place.getPointer();
    return At >= Copy.begin() && At <= Copy.end()
               ? Original.data() + std::min<size_t>(At - Copy.data(), Original.size())
               : nullptr;
  }
  void checkSyntax() const {
    if (Fault)
      failAt(locate(Fault->getLoc()), "invalid YAML: " + Fault->getMessage());
  }

  StringRef Copy;
  StringRef Original;
  const std::optional<SMDiagnostic> &Fault;
};

} // namespace

void Converter::convert(yaml::Node *From, YamlNode &To, const char *ParentLocation,
                        unsigned Depth) const {
  checkSyntax();
  const char *Start = From ? locate(From->getSourceRange().Start) : nullptr;
  To.Location = Start ? Start : ParentLocation;
  if (Depth > MaxDepth)
    failAt(To.Location, "YAML is nested more than " + Twine(MaxDepth) + " deep");
  SmallString<64> Storage;
  if (auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(From)) {
    To.NodeKind = YamlNode::Kind::Scalar;
    To.ownText(Scalar->getValue(Storage));
    To.IsQuoted = Scalar->getRawValue().starts_with('\'') || Scalar->getRawValue().starts_with('"');
  } else if (auto *Block = dyn_cast_or_null<yaml::BlockScalarNode>(From)) {
    To.NodeKind = YamlNode::Kind::Scalar;
    To.ownText(Block->getValue());
    To.IsQuoted = true;
  } else if (auto *Sequence = dyn_cast_or_null<yaml::SequenceNode>(From)) {
    To.NodeKind = YamlNode::Kind::Sequence;
    for (yaml::Node &Element : *Sequence)
      convert(&Element, To.Children.emplace_back(), To.Location, Depth + 1);
  } else if (auto *Mapping = dyn_cast_or_null<yaml::MappingNode>(From)) {
    To.NodeKind = YamlNode::Kind::Mapping;
    for (yaml::KeyValueNode &Pair : *Mapping) {
      auto *Key = dyn_cast_or_null<yaml::ScalarNode>(Pair.getKey());
      checkSyntax();
      if (!Key)
        failAt(To.Location, "expected a plain YAML key");
      YamlNode &Child = To.Children.emplace_back();
      const StringRef Spelling = Key->getRawValue().trim(" '\"");
      Child.Key = StringRef(locate(SMLoc::getFromPointer(Spelling.data())), Spelling.size());
      convert(Pair.getValue(), Child, locate(Key->getSourceRange().Start), Depth + 1);
    }
  } else if (isa_and_nonnull<yaml::AliasNode>(From)) {
    failAt(ParentLocation, "YAML aliases are not supported");
  }
}

YamlNode YamlNode::parse(const FunctionDocument::Entry &Entry) {
  if (std::optional<YamlNode> Plain = parsePlain(Entry.Text))
    return std::move(*Plain);
  std::optional<SMDiagnostic> Fault;
  SourceMgr Sources;
  Sources.setDiagHandler(
      [](const SMDiagnostic &Reported, void *Context) {
        auto &First = *static_cast<std::optional<SMDiagnostic> *>(Context);
        if (!First)
          First = Reported;
      },
      &Fault);
  // The parser reads past the end of what it is given, so it gets a copy that ends in a null byte.
  // Without a last line break it would overlook a quote that is never closed.
  const std::string Copy = (Entry.Text + (Entry.Text.ends_with('\n') ? "" : "\n")).str();
  yaml::Stream Stream(Copy, Sources);
  YamlNode Root;
  const Converter Tree = {Copy, Entry.Text, Fault};
  Tree.convert(Stream.begin()->getRoot(), Root, Entry.Text.data(), 0);
  Tree.checkSyntax();
  if (Root.NodeKind != Kind::Mapping || Root.Children.size() != 1)
    failAt(Entry.Text.data(), "expected 'key: value'");
  return std::move(Root.Children.front());
}

void YamlNode::ownText(StringRef NewText) {
  OwnedText = std::make_unique<std::string>(NewText);
  Text = *OwnedText;
}

YamlNode YamlNode::makeScalar(StringRef Key, StringRef Text) {
  YamlNode Node;
  Node.NodeKind = Kind::Scalar;
  Node.Key = Key;
  Node.ownText(Text);
  return Node;
}

StringRef YamlNode::asString() const {
  if (NodeKind != Kind::Scalar && NodeKind != Kind::Null)
    failAt(Location, "expected a single value");
  return Text;
}

bool YamlNode::asBool() const {
  const std::optional<bool> Value = yaml::parseBool(asString());
  if (!Value)
    failAt(Location, "expected true or false, not '" + Text + "'");
  return *Value;
}

int64_t YamlNode::asInteger() const {
  int64_t Value = 0;
  if (asString().getAsInteger(0, Value))
    failAt(Location, "expected an integer, not '" + Text + "'");
  return Value;
}

const std::vector<YamlNode> &YamlNode::asSequence() const {
  if (NodeKind != Kind::Sequence && NodeKind != Kind::Null)
    failAt(Location, "expected a list");
  return Children;
}

const std::vector<YamlNode> &YamlNode::asMapping() const {
  if (NodeKind != Kind::Mapping && NodeKind != Kind::Null)
    failAt(Location, "expected keys and values");
  return Children;
}

const YamlNode *YamlNode::find(StringRef ChildKey) const {
  for (const YamlNode &Child : asMapping())
    if (Child.Key == ChildKey)
      return &Child;
  return nullptr;
}

const YamlNode &YamlNode::get(StringRef ChildKey) const {
  const YamlNode *Child = find(ChildKey);
  if (!Child)
    failAt(Location, "missing key '" + ChildKey + "'");
  return *Child;
}

void YamlNode::set(StringRef Path, StringRef NewText) {
  NodeKind = Kind::Mapping;
  const auto [ChildKey, Rest] = Path.split('.');
  const auto Old = find_if(Children, [&](const YamlNode &Child) { return Child.Key == ChildKey; });
  YamlNode &Child = Old == Children.end() ? Children.emplace_back() : *Old;
  Child.Key = ChildKey;
  if (Rest.empty())
    Child = makeScalar(ChildKey, NewText);
  else
    Child.set(Rest, NewText);
}

void YamlNode::printFlow(TextWriter &OS) const {
  if (NodeKind == Kind::Null || NodeKind == Kind::Scalar) {
    if (!IsQuoted)
      OS << Text;
    else if (all_of(Text, [](char C) { return isPrint(C) && C != '\''; }))
      OS << '\'' << Text << '\'';
    else
      OS << '"' << yaml::escape(Text, /*EscapePrintable=*/false) << '"';
    return;
  }
  const bool IsMapping = NodeKind == Kind::Mapping;
  OS << (IsMapping ? "{ " : "[ ");
  ListSeparator Comma;
  for (const YamlNode &Child : Children) {
    OS << Comma;
    if (IsMapping)
      OS << Child.Key << ": ";
    Child.printFlow(OS);
  }
  OS << (IsMapping ? " }" : " ]");
}

StringRef trimSpace(StringRef Text) {
  Text = Text.drop_while(isSpace);
  while (!Text.empty() && isSpace(Text.back()))
    Text = Text.drop_back();
  return Text;
}

std::string readScalar(const FunctionDocument::Entry &Entry) {
  const StringRef Word = trimSpace(Entry.Value);
  if (all_of(Word, [](char C) { return isAlnum(C) || C == '_' || C == '.'; }))
    return Word.str();
  return YamlNode::parse(Entry).asString().str();
}

bool readBool(const FunctionDocument::Entry &Entry) {
  if (const StringRef Word = trimSpace(Entry.Value); Word == "true" || Word == "false")
    return Word == "true";
  YamlNode Node = YamlNode::makeScalar(Entry.Key, readScalar(Entry));
  Node.Location = Entry.Value.ltrim(' ').data();
  return Node.asBool();
}

} // namespace tessel

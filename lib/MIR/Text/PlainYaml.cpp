// Parses the plain layout of YAML that llc prints. With llvm::yaml alone, tessel-llc takes 19%
// longer over OpenCL kernels, whose `frameInfo` and `machineFunctionInfo` can outweigh their
// bodies.
#include "Scanner.h"
#include "YamlNode.h"

using namespace llvm;

namespace tessel {
namespace {

/// Each method returns false at anything else, well formed or not.
class PlainYamlParser {
public:
  explicit PlainYamlParser(StringRef Text) : In(Text.data()), End(Text.end()) {}

  /// Reads `key: value`, or `key:` and the lines that are indented below it.
  bool readEntry(YamlNode &Node, size_t Indent);
  bool atEnd() const { return In.At == End; }

private:
  static constexpr size_t MaxIndent = 8;

  bool readKey(YamlNode &Node);
  bool readScalar(YamlNode &Node);
  bool readValue(YamlNode &Node);
  bool consumeIndent(size_t Indent);

  Scanner In;
  const char *End;
};

} // namespace

bool PlainYamlParser::consumeIndent(size_t Indent) {
  if (static_cast<size_t>(End - In.At) <= Indent)
    return false;
  return In.consume(StringRef("        ", Indent));
}

bool PlainYamlParser::readKey(YamlNode &Node) {
  if (In.peek() == '-' || In.peek() == '.')
    return false;
  Node.Key = In.takeWord();
  return !Node.Key.empty() && In.consume(':') && (In.peek() == ' ' || In.peek() == '\n');
}

bool PlainYamlParser::readScalar(YamlNode &Node) {
  Node.NodeKind = YamlNode::Kind::Scalar;
  Node.Location = In.At;
  Node.IsQuoted = In.consume('\'');
  const char *Start = In.At;
  do
    In.takeWord();
  while (Node.IsQuoted && (In.consume('%') || In.consume('!')));
  Node.Text = In.since(Start);
  return Node.IsQuoted ? In.consume('\'') : !Node.Text.empty() && Node.Text != "-";
}

/// A scalar, or scalars with keys between braces.
bool PlainYamlParser::readValue(YamlNode &Node) {
  if (!In.consume("{ "))
    return readScalar(Node);
  Node.Location = In.At;
  Node.NodeKind = YamlNode::Kind::Mapping;
  Node.Children.reserve(2);
  for (;;) {
    YamlNode &Child = Node.Children.emplace_back();
    if (!readKey(Child) || !In.consume(' ') || !readScalar(Child))
      return false;
    if (!In.consume(", "))
      return In.consume(" }");
    if (In.consume('\n') && !consumeIndent(6))
      return false;
  }
}

bool PlainYamlParser::readEntry(YamlNode &Node, size_t Indent) {
  if (!readKey(Node))
    return false;
  In.skipBlanks();
  if (!In.consume('\n'))
    return readValue(Node) && In.consume('\n');
  const size_t Inner = Indent + 2;
  while (Inner <= MaxIndent && consumeIndent(Inner)) {
    const char *Start = In.At;
    const auto Kind = In.consume("- ") ? YamlNode::Kind::Sequence : YamlNode::Kind::Mapping;
    if (Node.Children.empty()) {
      Node.NodeKind = Kind;
      Node.Location = Start;
      Node.Children.reserve(Indent == 0 ? 40 : 12);
    }
    YamlNode &Child = Node.Children.emplace_back();
    if (Kind != Node.NodeKind ||
        !(Kind == YamlNode::Kind::Mapping ? readEntry(Child, Inner)
                                          : readValue(Child) && In.consume('\n')))
      return false;
  }
  return !Node.Children.empty();
}

std::optional<YamlNode> YamlNode::parsePlain(StringRef Text) {
  PlainYamlParser Parser(Text);
  YamlNode Root;
  if (Parser.readEntry(Root, 0) && Parser.atEnd())
    return Root;
  return std::nullopt;
}

} // namespace tessel

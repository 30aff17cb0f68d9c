// The value of one top-level key, parsed into a tree that can be searched.
#pragma once

#include "TextWriter.h"

#include "tessel/MIR/MIRFile.h"

namespace tessel {

/// Accessors throw a SyntaxError, located at the node, if it is not what they expect.
struct YamlNode {
  enum class Kind : uint8_t { Null, Scalar, Sequence, Mapping };

  static YamlNode parse(const FunctionDocument::Entry &Entry);
  /// None unless Text is in the plain layout that llc prints. `parse` tries this first.
  static std::optional<YamlNode> parsePlain(llvm::StringRef Text);
  static YamlNode makeScalar(llvm::StringRef Key, llvm::StringRef Text);

  llvm::StringRef asString() const;
  bool asBool() const;
  int64_t asInteger() const;
  /// A null node counts as empty.
  const std::vector<YamlNode> &asSequence() const;
  const std::vector<YamlNode> &asMapping() const;

  const YamlNode *find(llvm::StringRef ChildKey) const;
  const YamlNode &get(llvm::StringRef ChildKey) const;
  /// Replaces or adds a scalar in a mapping, or with a path such as `a.b`, in one within it.
  void set(llvm::StringRef Path, llvm::StringRef NewText);

  /// For a text that is not a slice of the file.
  void ownText(llvm::StringRef NewText);

  void printFlow(TextWriter &OS) const;

  Kind NodeKind = Kind::Null;
  bool IsQuoted = false;
  const char *Location = nullptr;
  llvm::StringRef Key; ///< In its parent, if that is a mapping.
  llvm::StringRef Text;
  std::unique_ptr<std::string> OwnedText;
  std::vector<YamlNode> Children;
};

/// Like StringRef::trim, which builds a set of characters on each call.
llvm::StringRef trimSpace(llvm::StringRef Text);

/// The value of a key such as `name` or `selected`. Plain words skip the YAML parser.
std::string readScalar(const FunctionDocument::Entry &Entry);
bool readBool(const FunctionDocument::Entry &Entry);

} // namespace tessel

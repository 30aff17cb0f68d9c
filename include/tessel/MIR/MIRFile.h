// A MIR file, split into its IR module and the top-level keys of each function.
#pragma once

#include "tessel/MIR/ModuleInfo.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <vector>

namespace tessel {

/// The YAML document of one function.
struct FunctionDocument {
  struct Entry {
    llvm::StringRef Key;
    /// From the start of the key's line up to the next key.
    llvm::StringRef Text;
    /// The part of Text after the colon.
    llvm::StringRef Value;
  };

  const Entry *find(llvm::StringRef Key) const;
  /// Whether the key is there and true.
  bool isSet(llvm::StringRef Key) const;

  std::string Name;
  llvm::StringRef Text;
  /// How far the keys are indented.
  unsigned Indent = 0;
  std::vector<Entry> Entries;
};

/// The keys that a function may have, in the order that llc prints them.
llvm::ArrayRef<llvm::StringLiteral> getFunctionKeys();

/// Functions read from the file point into it, so it must outlive them.
class MIRFile {
public:
  static constexpr size_t MaxSize = size_t{1} << 31;

  /// Takes a buffer that ends in a null byte. Drops a byte-order mark; CRLF and CR become LF.
  explicit MIRFile(std::unique_ptr<llvm::MemoryBuffer> Input);

  /// Finds the module and the functions. Call it once, ahead of the accessors below.
  llvm::Error split();

  /// The text that diagnostics point into.
  llvm::MemoryBufferRef getBuffer() const { return Buffer->getMemBufferRef(); }
  /// The module's document from its `---` on, or empty if the file has none.
  llvm::StringRef getModuleText() const { return ModuleText; }
  const ModuleInfo &getModule() const { return Module; }
  llvm::ArrayRef<FunctionDocument> functions() const { return Functions; }
  bool hasFunction(llvm::StringRef Name) const { return Names.contains(Name); }

private:
  void addDocument(llvm::StringRef Text, bool IsFirst);

  std::unique_ptr<llvm::MemoryBuffer> Buffer;
  llvm::StringRef ModuleText;
  ModuleInfo Module;
  std::vector<FunctionDocument> Functions;
  llvm::StringSet<> Names;
};

} // namespace tessel

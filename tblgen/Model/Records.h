// Reads fields of records that may be absent or unset.
#pragma once

#include "Diagnostics.h"

namespace tessel::tblgen {

/// TableGen goes through all definitions for each class that is asked for, and LLVM's headers alone
/// have twenty thousand.
struct IndexedRecords : llvm::RecordKeeper {
  /// Once all definitions are there.
  void index();

  llvm::DenseMap<const Record *, std::vector<const Record *>> ByClass;
};

/// The definitions of a class, in the order that they were made.
std::vector<const Record *> getDefs(const IndexedRecords &Records, llvm::StringRef Class);

/// Null if the field is absent, unset or of another kind.
template <typename InitKind> const InitKind *getField(const Record &Def, llvm::StringRef Name) {
  const llvm::RecordVal *Field = Def.getValue(Name);
  return Field ? llvm::dyn_cast<InitKind>(Field->getValue()) : nullptr;
}

std::optional<bool> getBit(const Record &Def, llvm::StringRef Name);
inline bool isSet(const Record &Def, llvm::StringRef Name) { return getBit(Def, Name) == true; }
/// Trimmed, and empty if absent or unset.
llvm::StringRef getText(const Record &Def, llvm::StringRef Name);
const Record *getDef(const Record &Def, llvm::StringRef Name);
/// Empty if absent or unset.
std::vector<const Record *> getDefList(const Record &Def, llvm::StringRef Name);
/// These throw a Fault if the field, or an element of it, is not set.
int64_t getInt(const Record &Def, llvm::StringRef Name);
const Record &requireDef(const Record &Def, llvm::StringRef Name);
std::vector<int64_t> getIntList(const Record &Def, llvm::StringRef Name);
std::vector<llvm::StringRef> getTextList(const Record &Def, llvm::StringRef Name);
/// Null unless Value is a definition.
const Record *asDef(const llvm::Init *Value);
bool hasDefNamed(const Record &Def, llvm::StringRef ListName, llvm::StringRef DefName);

} // namespace tessel::tblgen

// The subtarget features of a description.
#pragma once

#include "Records.h"

#include "llvm/ADT/DenseSet.h"

namespace tessel::tblgen {

class FeatureModel {
public:
  explicit FeatureModel(const IndexedRecords &Records);

  unsigned idOf(const Record &Def) const { return Ids.at(&Def); }
  /// The features that set the field that `Subtarget->Getter()` reads.
  llvm::ArrayRef<unsigned> findSetters(llvm::StringRef Getter) const;
  /// The feature that sets a field to `Foo`, for the getter `hasFoo` or `isFoo`.
  std::optional<unsigned> findByValue(llvm::StringRef Getter) const;
  /// The feature and those that it implies, nearest first, and no more than Most of them.
  llvm::SmallVector<unsigned> listImplied(unsigned Feature, size_t Most) const;

  std::vector<const Record *> Defs;

private:
  llvm::DenseMap<const Record *, unsigned> Ids;
  std::vector<llvm::SmallVector<unsigned, 2>> Implied;
  /// Fields are in lower case.
  llvm::StringMap<llvm::SmallVector<unsigned, 1>> ByField, ByValue;
};

} // namespace tessel::tblgen

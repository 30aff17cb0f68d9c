// Finds and parses the definitions in a table.
#pragma once

#include "tessel/Semantics/Syntax.h"
#include "tessel/Table/TargetDescription.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace tessel::semantics {

/// Parses each definition on first use, so it belongs to one thread. Keep it for many functions.
class Definitions {
public:
  struct Parsed {
    Syntax Body;
    llvm::SmallVector<llvm::StringRef, 4> OperandNames;
  };
  /// A function, or else a feature or a setting.
  struct Global {
    const table::Meaning *Source = nullptr;
    FunctionSyntax Function;
  };

  explicit Definitions(const TargetDescription &Target);

  /// Null if there is none. Intrinsics and target flags go by name, and the rest by index.
  const table::Meaning *find(table::MeaningKind Kind, unsigned Index) const;
  const table::Meaning *find(table::MeaningKind Kind, llvm::StringRef Name) const;
  const Global *findGlobal(llvm::StringRef Name) const;
  llvm::Expected<const Parsed &> parse(const table::Meaning &Source);

  /// The registers that always have one value.
  llvm::ArrayRef<const table::Meaning *> fixedRegisters() const { return FixedRegisters; }

  const TargetDescription &Target;

private:
  llvm::DenseMap<std::pair<table::MeaningKind, unsigned>, const table::Meaning *> ByIndex;
  llvm::DenseMap<std::pair<table::MeaningKind, llvm::StringRef>, const table::Meaning *> ByName;
  llvm::StringMap<Global> Globals;
  std::vector<const table::Meaning *> FixedRegisters;
  std::map<const table::Meaning *, Parsed> Bodies;
};

} // namespace tessel::semantics

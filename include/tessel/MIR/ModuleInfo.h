// The little that selection needs from the LLVM IR module at the head of a MIR file.
#pragma once

#include "tessel/MIR/MachineMemOperand.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

namespace tessel {

/// In the order of LLVM's numbers.
inline constexpr std::array<llvm::StringRef, 5> CodeModelNames = {"tiny", "small", "kernel",
                                                                  "medium", "large"};

/// Points into the module's text. Faults in the IR are left for LLVM to report.
class ModuleInfo {
public:
  struct Attribute {
    llvm::StringRef Key;
    llvm::StringRef Value; ///< `true` for an attribute that has none.
  };

  ModuleInfo() = default;
  explicit ModuleInfo(llvm::StringRef Text);

  llvm::StringRef getTriple() const { return Triple; }
  /// As `-code-model` spells it; empty if the module has none.
  llvm::StringRef getCodeModel() const { return CodeModel; }
  /// Empty unless the data layout says that it is; then the place where it does.
  llvm::StringRef getBigEndianMark() const { return BigEndianMark; }
  /// Names are unquoted and have no `@`.
  bool hasGlobal(llvm::StringRef Name) const { return Globals.contains(Name); }
  /// GlobalTrait flags.
  uint16_t getTraits(llvm::StringRef Name) const { return Globals.lookup(Name).Traits; }
  /// The words ahead of its name, such as its calling convention, count among them.
  llvm::SmallVector<Attribute, 32> getAttributes(llvm::StringRef Function) const;
  /// Empty unless metadata node Id is a list of integer ranges.
  llvm::ArrayRef<ValueRange> getRanges(uint64_t Id) const;

  /// Turns `"a\20b"` into `a b`, and leaves a bare name alone.
  static std::string unquote(llvm::StringRef Name);

private:
  struct Global {
    uint16_t Traits = 0;
    llvm::StringRef Keywords;      ///< What precedes a function's name.
    llvm::StringRef AttributeText; ///< What follows its parameters.
  };

  void readGlobal(llvm::StringRef Line);
  void readFunction(llvm::StringRef Line);
  void readCodeModel(llvm::StringRef Line);
  void readRanges(llvm::StringRef Line);

  llvm::StringRef Triple, CodeModel, BigEndianMark;
  llvm::StringMap<Global> Globals;
  llvm::StringMap<llvm::StringRef> AttributeGroups;
  llvm::DenseMap<uint64_t, llvm::SmallVector<ValueRange, 1>> Ranges;
};

} // namespace tessel

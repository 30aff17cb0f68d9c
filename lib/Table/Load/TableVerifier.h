// The stages of verifying a stored table. Each may trust what the stages before it have checked.
#pragma once

#include "tessel/Table/TargetDescription.h"

#include "llvm/Support/Error.h"

namespace tessel {

inline bool isWithin(table::Slice Run, size_t Size) {
  return uint64_t{Run.Begin} + Run.Size <= Size;
}

/// Checks sections an entry at a time, and keeps the first fault.
class SectionChecker {
public:
  explicit SectionChecker(const TargetDescription &Target) : Target(Target) {}

  /// Does nothing after a fault, so IsSound may rely on all earlier checks.
  template <typename Element, typename Check>
  void checkEach(llvm::StringRef Section, llvm::ArrayRef<Element> Entries, Check IsSound) {
    for (size_t Index = 0; Fault.empty() && Index != Entries.size(); ++Index)
      if (!IsSound(Entries[Index]))
        Fault = ("entry " + llvm::Twine(Index) + " of " + Section + " is invalid").str();
  }
  void checkSize(llvm::StringRef Section, size_t Size, size_t Least, size_t Most) {
    if (Fault.empty() && (Size < Least || Size > Most))
      Fault = (Section + " has " + llvm::Twine(Size) + " entries").str();
  }
  bool isString(table::String Text) const { return isWithin(Text, Target.Strings.size()); }

  llvm::Error takeFault() const {
    return Fault.empty() ? llvm::Error::success() : llvm::createStringError(Fault);
  }

protected:
  const TargetDescription &Target;

private:
  std::string Fault;
};

/// Processors, registers, classes, banks, instructions and names.
llvm::Error verifyDescription(const TargetDescription &Target);
/// The sections of RuleFormat.h.
llvm::Error verifyRuleForms(const TargetDescription &Target);

} // namespace tessel

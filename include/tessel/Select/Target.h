// A compiled table together with the C++ that it calls.
#pragma once

#include "tessel/MatchTable/Hook.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/Error.h"

namespace tessel {

/// What a target is made of. `tessel-tblgen -emit=cpp` generates the table and the hook list.
struct TargetDefinition {
  llvm::StringRef Table;
  llvm::ArrayRef<NamedHook> Hooks;
  const TargetKnownBits *KnownBits = nullptr;
  /// Adds to a selected function what llc would otherwise get wrong on reading it. May be null.
  void (*CompleteText)(MachineFunction &) = nullptr;
};

/// C++ that a table names, and that is not linked in.
struct MissingHook {
  llvm::StringRef Name;
  /// Where the description names it, if the table says.
  llvm::StringRef File;
  unsigned Line;
  /// How many rules are left out for want of it. A rule counts for the first that it lacks.
  unsigned NumRules;
};

/// Constant once made, so threads may share it. It must outlive its subtargets and functions.
class Target {
public:
  /// The rules that need a hook which the definition lacks are left out.
  static llvm::Expected<std::unique_ptr<Target>> create(const TargetDefinition &Definition);

  const TargetDescription &getDescription() const { return Description; }
  llvm::ArrayRef<HookFunction> getHooks() const { return Hooks; }
  llvm::ArrayRef<MissingHook> getMissingHooks() const { return Missing; }
  /// Such as "12 of 90 rules are left out, for want of 2 C++ hooks". Empty if none is missing.
  std::string describeMissingHooks() const;
  /// A line for each.
  void printMissingHooks(llvm::raw_ostream &OS) const;
  const TargetKnownBits *getKnownBits() const { return Definition.KnownBits; }
  const TargetDefinition &getDefinition() const { return Definition; }

private:
  explicit Target(const TargetDefinition &Definition)
      : Description(Definition.Table), Definition(Definition) {}
  llvm::Error leaveOutRules(const llvm::BitVector &IsMissing);

  /// The table, if it is not the definition's any more.
  std::string Reduced;
  std::vector<MissingHook> Missing;
  TargetDescription Description;
  TargetDefinition Definition;
  std::vector<HookFunction> Hooks;
};

} // namespace tessel

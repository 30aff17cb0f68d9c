// A compiled table together with the C++ that it calls.
#pragma once

#include "tessel/MatchTable/Hook.h"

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

/// Constant once made, so threads may share it. It must outlive its subtargets and functions.
class Target {
public:
  /// Fails if the table names a hook that the definition lacks.
  static llvm::Expected<std::unique_ptr<Target>> create(const TargetDefinition &Definition);

  const TargetDescription &getDescription() const { return Description; }
  llvm::ArrayRef<HookFunction> getHooks() const { return Hooks; }
  const TargetKnownBits *getKnownBits() const { return Definition.KnownBits; }
  const TargetDefinition &getDefinition() const { return Definition; }

private:
  explicit Target(const TargetDefinition &Definition)
      : Description(Definition.Table), Definition(Definition) {}

  TargetDescription Description;
  TargetDefinition Definition;
  std::vector<HookFunction> Hooks;
};

} // namespace tessel

// What Tessel's passes in one pipeline share, and what they tell the user.
#pragma once

#include "Environment.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DebugLoc.h"
#include "llvm/IR/Module.h"

#include <map>

namespace tessel::host {

/// Why Tessel does not select a function.
struct Obstacle {
  std::string Reason;
  llvm::DebugLoc Where = {};
};

class Compilation {
public:
  explicit Compilation(llvm::ArrayRef<TargetDefinition> BuiltIn) : BuiltIn(BuiltIn) {}

  /// Reads the environment, on the first call. A fault in it waits for leaveModule.
  void prepare(const llvm::Triple &Triple);
  const Environment &getAsked() const { return Asked; }
  bool hasTarget() const { return Asked.TheTarget.Contents != nullptr; }

  /// Says why none of the module's functions is selected.
  void leaveModule(llvm::Module &M);
  /// Says that the function goes to SelectionDAG, or that it may not.
  void leaveFunction(const llvm::Function &F, const Obstacle &Found);
  void countSelected() { ++NumSelected; }
  /// Of a function of which LLVM's selector has taken the instructions in Left.
  void countShared(unsigned NumByRules, llvm::ArrayRef<llvm::StringRef> Left);
  void finishModule();

  /// SelectionDAG needs the IR, which a pipeline that starts from MIR text may lack.
  bool StartsFromIR = false;
  /// LLVM's passes stop after its legalizer.
  bool ChoosesBanks = false;
  /// Of the functions that were turned down ahead of selection.
  llvm::DenseMap<const llvm::Function *, Obstacle> Obstacles;

private:
  void printSharedCounts() const;

  llvm::ArrayRef<TargetDefinition> BuiltIn;
  bool IsPrepared = false;
  Environment Asked;
  std::string Fault;
  size_t NumSelected = 0;
  size_t NumLeft = 0;
  struct SharedCounts {
    size_t NumFunctions = 0;
    size_t NumByRules = 0;
    std::map<llvm::StringRef, size_t> LeftByOpcode;
  } Shared;
};

} // namespace tessel::host

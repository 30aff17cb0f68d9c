// Turns the `match` of a combine rule into tests, and says what each of its names stands for.
#pragma once

#include "Guard/GuardParser.h"
#include "MIRPattern.h"
#include "Rule/TestList.h"

#include "llvm/ADT/MapVector.h"

namespace tessel::tblgen {

struct MatchedName {
  /// Where the name first stands, on the way down from the root.
  const Expr *Operand = nullptr;
  MIRInstr::Role Role = MIRInstr::Role::Either;
  /// For a constant: the operand that holds its value, and a register of its type.
  const Expr *Payload = nullptr;
  const Expr *Typed = nullptr;
  /// It stands for Operand and all the operands after it.
  bool IsVariadic = false;
  /// It lies between the root and an effect that moves into the output.
  bool IsAbsorbed = false;
};

class MatchLowering : public TestList {
public:
  /// OutputFlags has the table::InstrFlags of all that the rule builds.
  MatchLowering(TargetModel &Target, ModeChoice &Mode, const MIRPattern &Pattern,
                unsigned OutputFlags)
      : TestList(Target), Mode(Mode), Pattern(Pattern), OutputFlags(OutputFlags) {}

  /// RootName labels the root or one of its results. Any C++ becomes hooks of HookName.
  void lower(llvm::StringRef RootName, llvm::StringRef HookName);

  /// An expression of the guard language in the rule's own names.
  const Expr *parse(llvm::StringRef Code) { return parseGuard(Code, Target, makeScope(OwnNames)); }
  /// The slot of the instruction with that label, or null.
  const Expr *findLabel(llvm::StringRef Label) const;

  llvm::MapVector<std::string, MatchedName, llvm::StringMap<unsigned>> Names;
  const MIRInstr *Root = nullptr;
  /// The results of the instructions below the root whose effects move into the output.
  llvm::SmallVector<const Expr *, 1> Absorbed;

private:
  void lowerInstr(const MIRInstr &Instr, const Expr *Slot);
  void lowerCounts(const MIRInstr &Instr, const Expr *Slot);
  void lowerFlags(const MIRInstr &Instr, const Expr *Slot);
  void lowerOperand(const MIRInstr &Owner, unsigned Index, const Expr *Slot);
  void lowerConstant(const MIRInstr &Owner, const MIROperand &Written, MatchedName &Bound);
  void lowerDefinition(const MIRInstr &Instr, llvm::StringRef Name, const Expr *Use);
  /// Gives the width of an element, if the types leave only one, and else 64.
  unsigned lowerTypes(const MIROperand &Written, const Expr *Operand);
  void lowerCode(const MIRPattern::Code &Code, llvm::StringRef HookName);
  void lowerHook(const MIRPattern::Code &Code, llvm::StringRef HookName);

  const MIRInstr *findDefinition(llvm::StringRef Name) const;
  bool leadsToEffect(const MIRInstr &Instr) const;
  GuardScope makeScope(const MIRNames &In);

  ModeChoice &Mode;
  const MIRPattern &Pattern;
  const unsigned OutputFlags;
  const MIRNames OwnNames;
  llvm::MapVector<const MIRInstr *, const Expr *> Slots;
  /// The instructions from the root down to the one at hand.
  llvm::SmallVector<const MIRInstr *> Path;
};

} // namespace tessel::tblgen

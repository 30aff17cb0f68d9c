// The instructions, types and banks of one input that a rule may match. Values are left open.
#pragma once

#include "Machine.h"

#include "tessel/Table/RuleForm.h"

#include <deque>

namespace tessel::prove {

struct MatchedInstr;
struct MatcherCall;

struct MatchedType {
  MatchedType &resolve() { return SameAs ? SameAs->resolve() : *this; }

  MatchedType *SameAs = nullptr;
  LLT Shape;
  std::optional<unsigned> AddressSpace;
  /// If not empty, the sizes that the rule allows.
  llvm::SmallVector<int64_t, 1> Sizes;
  /// The rule says nothing of it, and it is one of several.
  bool IsGuessed = false;
};

struct MatchedOperand {
  enum Kind : uint8_t { Undecided, Register, Immediate };

  MatchedType &type() { return OwnType.resolve(); }
  LLT shape() { return type().Shape; }
  unsigned size() { return shape().getSizeInBits(); }
  /// Where copies bring the value from.
  MatchedOperand &origin() { return CopyOf ? *CopyOf : *this; }

  Kind Form = Undecided;
  /// The instruction that has it, or null.
  MatchedInstr *Owner = nullptr;
  std::optional<int64_t> Literal;

  MatchedType OwnType;
  /// One bank that has a layout, or any number without. None if the rule does not say.
  BankSet Banks = 0;
  // At most one of these three says where a register's value comes from.
  MatchedInstr *Def = nullptr;
  MatchedOperand *CopyOf = nullptr;
  MatcherCall *MergedCall = nullptr;
  bool IsLookedThrough = false;
};

struct MatchedInstr {
  /// None if the rule asks only that there is an instruction.
  std::optional<Opcode> Opc;
  std::optional<unsigned> Intrinsic;
  unsigned NumDefs = 0;
  llvm::SmallVector<MatchedOperand *, 4> Operands;
  std::optional<unsigned> MemorySize, MemorySpace;
  std::optional<bool> IsNarrowAccess;
};

/// A rule, or a case of a matcher, with its slots filled.
struct Frame {
  struct Slot {
    MatchedInstr *Instr = nullptr;
    MatchedOperand *Source = nullptr;
    MatcherCall *Call = nullptr;
  };

  form::Rule Form;
  /// The root, or the instruction that has a case's operand.
  MatchedInstr *Instr;
  /// In a case: how it was called, and in an alternative its own copy of the operand.
  MatcherCall *Call = nullptr;
  MatchedOperand *OwnSubject = nullptr;
  llvm::SmallDenseMap<table::ExprId, Slot> Slots = decltype(Slots)();
};

/// Frames that match together.
struct Scope {
  struct Guard {
    Frame *In;
    form::Test Test;
  };

  Frame *Top = nullptr;
  llvm::SmallVector<MatchedInstr *, 4> Instrs;
  /// The tests that are about values.
  llvm::SmallVector<Guard, 8> Guards;
  llvm::SmallVector<std::pair<MatchedOperand *, MatchedOperand *>, 0> Identical;
  llvm::SmallVector<MatcherCall *, 4> Calls;
};

/// Either one case is chosen, or all are merged as alternatives that the solver picks from. Merging
/// keeps several calls from multiplying, and serves if the caller looks at no more than values.
struct MatcherCall {
  bool isOpen() const { return !Chosen && Alternatives.empty(); }

  Frame *Caller;
  form::Expr Callee;
  MatchedInstr *Instr;
  Frame *Chosen = nullptr;
  llvm::SmallVector<Scope *, 0> Alternatives;
};

/// Each sequence of choices gives another match. Throws Impossible or Unmodelled.
class Match {
public:
  Match(form::Rule Rule, Machine &On, Choices &Path);
  Match(const Match &) = delete;

  Scope &getScope() { return Scopes.front(); }

private:
  void matchFrame(Frame &In);
  void bind(Frame &In, form::Expr Slot);
  MatchedInstr &bindDef(Frame &In, form::Expr Slot);
  void describe(Frame &In, form::Expr Slot, MatchedInstr &Instr);
  void addOperands(MatchedInstr &Instr, unsigned Count);
  bool applyToInstr(MatchedInstr &Instr, const form::Test &Test);
  bool applyToOperand(Frame &In, const form::Test &Test);
  bool applySame(Frame &In, const form::Test &Test);
  void narrowBanks(MatchedOperand &Operand, llvm::ArrayRef<int64_t> Allowed);
  template <typename T> void settleOn(std::optional<T> &Known, llvm::ArrayRef<int64_t> Allowed);

  /// Null for what a case computes, which has no structure.
  MatchedOperand *resolve(Frame &In, form::Expr Operand);
  MatchedOperand *resolveRegister(Frame &In, form::Expr Operand);
  MatchedOperand &getSource(MatchedOperand &Operand);
  void unify(MatchedOperand &A, MatchedOperand &B);

  void inferSizes(Frame &Top);
  void finishScope();
  bool canMerge(MatcherCall &Call);
  void chooseCase(MatcherCall &Call);
  void mergeCases(MatcherCall &Call);

  Machine &On;
  const TargetDescription &Target;
  Choices *Path;
  Scope *Current;

  std::deque<MatchedOperand> Operands;
  std::deque<MatchedInstr> Instrs;
  std::deque<Frame> Frames;
  std::deque<Scope> Scopes;
  std::deque<MatcherCall> Calls;
};

/// Picks what the rule leaves open about types and accesses, so that the instructions are well
/// formed.
void completeTypes(llvm::ArrayRef<MatchedInstr *> Instrs, table::Stage Of, Machine &On,
                   Choices &Path);

/// What LLVM's verifier demands of the types of a standard instruction, which are all known.
bool hasValidTypes(const MatchedInstr &Instr, const Subtarget &STI);

inline bool isIntrinsic(Opcode Opc) {
  return Opc >= TargetOpcode::G_INTRINSIC &&
         Opc <= TargetOpcode::G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS;
}

inline bool yieldsSymbol(Opcode Opc) {
  using namespace TargetOpcode;
  return llvm::is_contained<Opcode>(
      {G_FRAME_INDEX, G_GLOBAL_VALUE, G_CONSTANT_POOL, G_BLOCK_ADDR, G_JUMP_TABLE}, Opc);
}

} // namespace tessel::prove

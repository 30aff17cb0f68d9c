// Turns one match of a rule into an obligation.
#pragma once

#include "Match.h"
#include "Obligation.h"

#include <map>

namespace tessel::prove {

/// Throws Impossible or Unmodelled.
class Encoder {
public:
  Encoder(Match &Input, Machine &On) : Input(Input), On(On), Target(On.Target), Terms(On.Terms) {}

  /// Adds the premises.
  void encodeInput();
  /// Adds the goals.
  void encodeOutput();

  using Valuation = llvm::function_ref<llvm::APInt(Term)>;
  /// The cases taken and the values named, a line each.
  std::vector<std::string> describe(Valuation ValueOf);

  Obligation Result;

private:
  /// A register that the output defines.
  struct NewRegister {
    unsigned Width = 0;
    /// For a generic instruction.
    LLT Type;
    Term Value = Term::None;
    bool IsGeneric = false;
  };

  struct Arm;
  /// What an operand of the normal form stands for.
  struct Operand {
    enum Kind : uint8_t { Physical, Matched, Immediate, New, Choice };
    Kind Form = Physical;
    PhysReg Reg = 0;
    MatchedOperand *Register = nullptr;
    Term Value = Term::None;
    NewRegister *Made = nullptr;
    bool IsSymbol = false;
    /// One of their conditions holds.
    std::vector<Arm> Arms;
  };
  struct Arm {
    Term Condition;
    Operand Taken;
  };

  // The input: EncodeInput.cpp.
  void encodeScope(Scope &Matched);
  llvm::ArrayRef<Term> encodeMergedCall(MatcherCall &Call);
  MatchedOperand &findRepresentative(MatchedOperand &Register);
  Term getValue(MatchedOperand &Register);
  Term getImmediate(MatchedOperand &Immediate);
  void constrainImmediate(MatchedOperand &Immediate, Term Value);
  const semantics::Outcome &execute(MatchedInstr &Instr);
  void addMemoryOperand(MatchedInstr &From, semantics::Instance &To);
  void assume(Term Condition);
  void assumeNoPoison(Term Value);
  /// The same unknown for each mention of one question about one thing.
  Term getUnknown(const void *About, bytecode::Query Q, llvm::function_ref<Term()> Make);
  Term askKnownBits(bytecode::Query Q, MatchedOperand &Register);

  // Guards: EncodeGuards.cpp.
  Operand getOperand(Frame &In, form::Expr Place);
  Operand getMatched(MatchedOperand &Matched);
  Term evaluate(Frame &In, form::Expr Value);
  Term evaluateLazy(Frame &In, form::Expr Operation);
  Term applyOperator(bytecode::ExprOp Op, Term A, Term B);
  Term callHook(Frame &In, form::Expr Call);
  Term areSame(const Operand &A, const Operand &B);
  Term ask(bytecode::Query Q, MatchedInstr &Instr);
  Term ask(bytecode::Query Q, const Operand &Asked);
  Term askRegister(bytecode::Query Q, MatchedOperand &Register);
  Term getFlags(MatchedInstr &Instr);
  Term isTrue(Term Integer);
  Term isOneOf(Term Value, llvm::ArrayRef<int64_t> Values);
  Term integer(int64_t Value) { return Terms.constant(64, Value); }
  Term both(Term A, Term B) { return Terms.binary(TermOp::And, A, B); }
  Term implies(Term A, Term B) { return Terms.binary(TermOp::Or, Terms.invert(A), B); }

  // The output: EncodeOutput.cpp.
  Operand &getLocal(Frame &In, size_t Index);
  void runAction(Frame &In, form::Action Action);
  void render(MatcherCall &Call);
  void build(Frame &In, form::Action Build);
  void noteOutcome(const semantics::Outcome &Done, llvm::StringRef Name);
  semantics::Operand read(const Operand &Used, unsigned SlotWidth, bool IsGeneric);
  Term getRegisterContents(MatchedOperand &Register);
  unsigned getRegisterWidth(MatchedOperand &Register);
  NewRegister *findNewRegister(const Operand &Defined);
  std::optional<Term> applyContract(unsigned Hook, unsigned Width, llvm::ArrayRef<Term> Arguments);
  void require(const llvm::Twine &Fault, Term Condition);
  void compareResults();
  void compareEffects();

  // The output of a combine rule: EncodeCombine.cpp.
  static LLT getType(const Operand &Register);
  void runCombineAction(Frame &In, form::Action Action);
  void buildGeneric(Frame &In, form::Action Build);
  void assumeValid(const semantics::Instance &Instr, llvm::ArrayRef<LLT> Types);

  // Counterexample.cpp.
  void describe(Frame &In, Valuation ValueOf, std::vector<std::string> &Lines);
  std::string describe(const Operand &Named, Valuation ValueOf);

  Match &Input;
  Machine &On;
  const TargetDescription &Target;
  TermPool &Terms;

  /// The condition under which the alternative at hand is taken.
  Term Reached = Terms.boolean(true);
  llvm::DenseMap<const MatchedOperand *, Term> Values, Contents;
  llvm::DenseMap<const MatchedOperand *, MatchedOperand *> Representatives;
  std::map<const MatchedInstr *, semantics::Outcome> Outcomes;
  std::map<const MatcherCall *, llvm::SmallVector<Term, 8>> Selections;
  llvm::DenseMap<std::pair<const void *, bytecode::Query>, Term> Unknowns;
  llvm::SmallVector<semantics::Effect, 1> InputEffects, OutputEffects;
  MatchedInstr *Access = nullptr;
  /// Of the first result; None for all bits.
  Term Demanded = Term::None;

  std::map<const Frame *, std::vector<Operand>> Locals;
  std::deque<NewRegister> NewRegisters;
  std::map<const MatchedOperand *, NewRegister> RootResults;
  semantics::PhysicalState State;
  Term BranchIf = Terms.boolean(false);
  Term BranchTarget = integer(0);
};

/// As `0x2a`, with a digit for every four bits.
std::string toHex(const llvm::APInt &Value);

} // namespace tessel::prove

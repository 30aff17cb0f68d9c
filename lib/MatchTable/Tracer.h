// Interprets the bytecode, and records the way that it takes as steps that later instructions run.
//
// A step is recorded only for what depends on the instruction and is not known yet on this way.
// Jumps, features, calls of matchers, locals and repeated tests leave none. A test is recorded as a
// guard that the outcome is the same; when that fails, the tracer takes up the bytecode from there,
// with what it knew then, and records a branch. It starts that bytecode instruction afresh, which
// repeats nothing, for all that was worked out before the guard is known.
#pragma once

#include "Table/BytecodeReader.h"
#include "Steps.h"
#include "TraceMemory.h"

namespace tessel::trace {

/// What is known of a number.
struct Bounds {
  static constexpr int64_t Least = std::numeric_limits<int64_t>::min();
  static constexpr int64_t Most = std::numeric_limits<int64_t>::max();

  bool operator==(const Bounds &) const = default;
  bool allows(int64_t Number) const {
    return Number >= Low && Number <= High && !(BadRemainders >> (Number & 63) & 1) &&
           (Number != Unlike || Unlike == Least);
  }

  int64_t Low = Least;
  int64_t High = Most;
  uint64_t BadRemainders = 0;
  /// One number that it is not, or Least.
  int64_t Unlike = Least;
};

inline constexpr Bounds Boolean = {0, 1};

/// A number or a list of operands. Equal terms are one, so each way works a term out only once.
struct Term {
  enum Kind : uint8_t {
    // These are worked out by steps.
    Def,
    DefThroughCopies,
    ConstantDef,
    Source,
    ShapeAndBank,
    Answer,
    Operation,
    Same,
    Predicate,
    Setting,
    Hook,
    SettingReg,
    Flagged,
    // These are not.
    Argument,
    Constant,
    Fixed,
  };
  struct Key {
    bool operator==(const Key &) const = default;

    Kind Of;
    /// Such as the query or the operator.
    uint16_t Detail = 0;
    uint32_t Index = 0;
    const Term *First = nullptr;
    /// A number, or the address of a second term.
    uint64_t Second = 0;
  };

  Key Id;
  Term *NextInBucket = nullptr;
  /// Cells lie apart, so that those of the steps that run share a few cache lines.
  Cell *Where = nullptr;
  /// Set once the way has worked it out. For a definition it is about the opcode, which is -1 if
  /// there is none.
  Variable<Bounds> Known;
};

/// A number that a step works out, or else a constant.
struct Number {
  Term *Varying = nullptr;
  int64_t Constant = 0;
};

/// What a slot or a local stands for.
struct Place {
  enum Form : uint8_t {
    InList,    ///< The operands of Base, from the one at Value on.
    Immediate, ///< Base, or else Value.
    Physical,
    Locals, ///< Those of the frame that starts one slot before. Value is where its Render goes.
  };

  Form Is = InList;
  Term *Base = nullptr;
  int64_t Value = 0;
  /// For a slot: the instruction that it holds, or that has its operand.
  Term *Instr = nullptr;
};

enum class Spot : uint8_t;

class Tracer {
public:
  explicit Tracer(GIMatchTableExecutor &Executor);

  /// Frees all steps.
  void reset();
  /// The first step for instructions like MI, or null. Once they are recorded, *Link leads to them.
  Step *begin(MachineInstr &MI, GIMatchTableExecutor::Mode How, Step **Link);

  Step *makeStep(Step::Handler Run) { return &emit(Step{Run}); }

  /// Stands where a slot must hold an instruction and has none.
  const MachineInstr &getNothing() const { return Nothing; }

private:
  using Mode = GIMatchTableExecutor::Mode;

  /// A matcher that is running.
  struct Call {
    const Call *Caller;
    unsigned Frame;
    uint32_t OnSuccess;
    uint32_t OnFailure;
  };
  /// All that is needed to take up the bytecode.
  struct Position {
    const Call *Running = nullptr;
    const Variable<Bounds>::Change *Facts = nullptr;
    const Variable<Place>::Change *Places = nullptr;
    uint32_t Address = 0;
    Mode How = Mode::Select;
  };
  /// Stands for a branch that has not been recorded.
  struct Stub : Step {
    Tracer *Owner;
    Step **Link;
    Position At;
    bool IsStart = false;
  };
  struct Case {
    int64_t Value;
    unsigned Jump;
  };
  /// A register that the next step is to make, perhaps that which writes its definition.
  struct NewReg {
    Cell *Where = nullptr;
    RegClassId Class = 0;
  };
  struct Draft;

  // Recording, in Tracer.cpp.

  static TESSEL_STEP(recordBranch);
  Step *record(const Stub &From);
  /// Null if the executor's client has no default for instructions like MI.
  Step::Handler findDefault(const MachineInstr &MI) const;
  Stub *makeStub(Step **Link);
  /// Leaves that many bytes free after the step.
  template <typename S> S &emit(const S &Made, size_t Trailing = 0) {
    static_assert(sizeof(S) % alignof(Step) == 0);
    Unguarded = nullptr;
    return *new (Steps.allocate(sizeof(S) + Trailing)) S(Made);
  }
  /// While matching, the tracer also runs the step, to see which way the instruction takes.
  void runIfMatching(Step &Last);
  /// ByRemainder is the handler that it would have with that kind of test, or null.
  template <typename S>
  Term *compute(Term *Result, S Made, Bounds Domain = {}, Step::Handler ByRemainder = nullptr) {
    Made.Result = Result->Where;
    noteComputed(Result, emit(Made), Domain, ByRemainder);
    return Result;
  }
  void noteComputed(Term *Result, Guard &Last, const Bounds &Domain, Step::Handler ByRemainder);
  Term *intern(const Term::Key &Id);
  /// One that is equal to no other.
  Term *makeTerm(const Term::Key &Id = {Term::Fixed}, Term *NextInBucket = nullptr) {
    return new (Notes.makeArray<Term>(1))
        Term{Id, NextInBucket, new (Cells.allocate(sizeof(Cell))) Cell};
  }
  bool isKnown(const Term *Value) const { return Value->Known.Epoch == Epoch; }
  void learn(Term *Value, const Bounds &Facts) {
    Now.Facts = Value->Known.set(Facts, Epoch, Now.Facts, Notes);
  }
  void bind(Variable<Place> &Name, const Place &Meaning) {
    Now.Places = Name.set(Meaning, Epoch, Now.Places, Notes);
  }
  Variable<Place> &getLocal(unsigned OfFrame, unsigned Index) {
    return Locals[OfFrame * NumLocals + Index];
  }
  const Place &getSlot(unsigned Slot) const { return Slots[Frame + Slot].Value; }
  Place getOperand(BytecodeReader::Operand Field);
  Place takeOperand() { return getOperand(In.takeOperand()); }

  // Guards, in TraceGuards.cpp. Each says how it is with the instruction at hand.

  Guard &addGuard(Term *Value, const Bounds &IfPassed, const Bounds &IfFailed, bool ByRemainder);
  void requireWithin(Term *Value, int64_t Low, int64_t High);
  bool isWithin(Number Value, int64_t Low, int64_t High);
  int64_t fix(Term *Value);
  /// Null if the value is none of the cases, which are sorted.
  const Case *findCase(Number Value, llvm::ArrayRef<Case> Cases);
  bool equals(Number Value, int64_t Constant) {
    return Value.Varying ? guardEquality(Value.Varying, Constant) : Value.Constant == Constant;
  }
  bool guardEquality(Term *Value, int64_t Constant);

  // Tests and control flow, in TraceTests.cpp.

  /// Gives the code that ends matching, whose fields are next: Reject, Offer or Commit.
  bytecode::Code followTests();
  Step *recordOffer();
  void goTo(unsigned Jump) { In.At = Jump ? In.At + Jump - 1 : &Rejection; }
  void followSwitch(Number Value, unsigned Otherwise);
  void followBinding(bytecode::Code Kind);
  void followCall(bytecode::Code Kind);
  void leaveMatcher(uint32_t Address);
  /// Zero stands for a Reject.
  uint32_t getAddress(unsigned Jump) const {
    return Jump ? In.At + Jump - 1 - Target.Bytecode.data() : 0;
  }
  void goToAddress(uint32_t Address) { In.At = Address ? &Target.Bytecode[Address] : &Rejection; }
  Term *findDef(Term::Kind Kind, const Place &Operand);

  // Numbers, in TraceNumbers.cpp.

  Number toNumber(Term *Value) const;
  Term *toTerm(Number Value);
  Number takeExpression();
  Number takeLazyOperands(bytecode::ExprOp Operator, Number First);
  std::optional<bool> compare(bytecode::ExprOp Operator, Number Left, Number Right);
  Number apply(bytecode::ExprOp Operator, Number Left, Number Right = {});
  Number ask(bytecode::Query Q, BytecodeReader::Operand Field);
  unsigned findKind(const Place &Operand);
  Number askPredicate(unsigned Index);

  // Locals and actions, in TraceActions.cpp.

  /// The same operand, in a list.
  Place putInList(const Place &Operand) {
    return Operand.Is == Place::InList ? Operand : Place{.Base = makeList(Operand)};
  }
  Term *makeList(const Place &Operand);
  Listed toListed(const Place &Operand) {
    const Place Found = putInList(Operand);
    return {Found.Base->Where, Found.Value * sizeof(MachineOperand)};
  }
  void followSet(bytecode::Code Kind);
  enum class HookRole : uint8_t { Asks, Matches, Renders, Selects };
  Term *callHook(HookRole Role, unsigned Hook, Term *Instr, llvm::ArrayRef<Place> Operands);
  Term *takeHookCall(HookRole Role);
  void recordPendingReg();
  /// Committed is what the rule's Replace builds.
  void followActions(Opcode Committed);

  // Instructions, in TraceBuilds.cpp.

  /// True if the step also disposes of the root, as it may if it is the last.
  bool recordBuild(Opcode Opc, bool IsLast);
  void takeItem(Draft &Made, const table::Operand &Wanted);
  void addPatch(Draft &Made, bytecode::Item Kind, const Place &From, const table::Operand &Wanted);
  Spot planReplacement(Draft &Made);

  static constexpr auto Rejection = static_cast<uint8_t>(bytecode::Code::Reject);

  GIMatchTableExecutor &Executor;
  const TargetDescription &Target;
  const unsigned NumLocals;
  StepArena Steps;
  NoteArena Notes;
  Arena Cells{size_t{4} << 10};
  std::array<Term *, 512> Buckets = {};
  Term *Root = nullptr;
  Term *NoInstr = nullptr;
  std::vector<Variable<Place>> Slots;
  /// By the slot at which a frame starts, then by index.
  std::vector<Variable<Place>> Locals;
  /// The variables that are set on the present way have this.
  uint64_t Epoch = 0;

  /// Its address is that of the instruction that In is in.
  Position Now;
  BytecodeReader In = {};
  unsigned Frame = 0;
  bool IsMatching = true;
  /// The last step, if it works out a number and tests nothing so far.
  Guard *Unguarded = nullptr;
  Step::Handler UnguardedByRemainder = nullptr;
  NewReg PendingReg;
  llvm::SmallVector<Case, 16> SwitchCases;
  llvm::SmallVector<int64_t, 16> LiveCases;
  MachineInstr Nothing;
};

} // namespace tessel::trace

// Turns a typed input pattern into tests, and says what each of its names stands for.
#pragma once

#include "Guard/GuardParser.h"
#include "Pattern/TypeInference.h"
#include "TestList.h"

#include "llvm/ADT/MapVector.h"

namespace tessel::tblgen {

struct Binding {
  /// The operand where the name stands.
  const Expr *Operand = nullptr;
  /// For a leaf such as `imm:$k` or `frameindex:$f`: the operand that holds the value itself.
  const Expr *Payload = nullptr;
  /// The kind of the payload, or else of the operand.
  ValueKind Kind = ValueKind::Unknown;
  /// The slot of the instruction that the name labels, if it labels one.
  const Expr *Instr = nullptr;
  const PatternNode *Node = nullptr;
  /// For a complex pattern that is named as a whole.
  std::vector<Binding> Parts = {};
  bool IsUsed = false;
  /// Its instruction has, or leads to, effects that move into the output.
  bool IsAbsorbed = false;
  /// How many operands Instr is sure to have.
  unsigned NumOperands = 0;

  const Expr *getValue() const { return Payload ? Payload : Operand; }
};

class InputLowering : public TestList {
public:
  /// FindMatcher compiles an OperandMatcher, if that is still to do, and gives its number.
  InputLowering(TargetModel &Target, const TypeInference &Types, const RuleSet &Rules,
                llvm::function_ref<unsigned(const Record &)> FindMatcher)
      : TestList(Target), Types(Types), Rules(Rules), FindMatcher(FindMatcher) {}

  void lowerRoot(const PatternNode &Input, llvm::ArrayRef<PatternNode> ResultNames);
  /// For a matcher's case, whose subject is an operand.
  void lowerCase(const PatternNode &Input);
  /// Requires that a guard, which may use the names, holds.
  void addGuard(llvm::StringRef Code);
  /// For each typed value whose bank is not tested, the banks that hold its type.
  std::vector<Test> getPresumedBanks() const;

  /// Marks the name as used. Null if the input does not bind it.
  Binding *use(llvm::StringRef Name);
  GuardScope makeScope(const std::string &NamePrefix = "");
  GuardOperand toGuardOperand(const Binding &Bound) const;
  llvm::SmallVector<LLT, 4> getResultShapes(unsigned Index) const {
    return Types.getResultShapesToTest(Index);
  }
  /// The instruction that a name labels or that defines it.
  const Expr *getInstrOf(const Binding &Bound);

  llvm::MapVector<std::string, Binding, llvm::StringMap<unsigned>> Bindings;
  const PatternNode *RootNode = nullptr;
  const Instruction *RootInstr = nullptr;
  /// The operands of the root's results.
  llvm::SmallVector<const Expr *, 2> Results;
  /// The instructions below the root whose effects move into the output.
  llvm::SmallVector<const Expr *, 1> Absorbed;
  /// The calls of matchers that may build instructions, in order.
  llvm::SmallVector<const Expr *, 2> BuildingMatchers;
  llvm::SmallVector<std::pair<PhysReg, const Expr *>, 1> PhysicalInputs;
  /// The first operand that `variable_ops` stands for.
  const Expr *Rest = nullptr;
  /// MayLoad and MayStore, if the input is known to access memory.
  unsigned Accesses = 0;
  bool ResultIsUnused = false;
  int64_t Complexity = 0;

private:
  /// Where a node's value comes from, and how its parent's description declares that place.
  struct Place {
    const Expr *Operand;
    bool IsImmediate = false;
    bool IsAddress = false;
    /// Sure to be a virtual register, by the parent's description.
    bool IsRegister = false;
  };
  struct PendingPredicate {
    const FragmentUse *Use;
    Binding Subject;
  };

  void lowerOperand(const PatternNode &Node, Place At);
  Binding lowerLeaf(const PatternNode &Node, const Place &At);
  void lowerLiteral(const PatternNode &Node, const Place &At);
  Binding lowerComplex(const PatternNode &Node, const Expr *Operand);
  Binding lowerDefinition(const PatternNode &Node, const Place &At);

  // Instructions, as against their operands; in InputInstrs.cpp.
  void lowerCondition(const PatternNode &Node, const Expr *Operand, bool IsFloat);
  void lowerNodeEquiv(const PatternNode &Node, const Instruction &Instr, const Expr *Slot);
  void checkFloatFormats(const PatternNode &Node, const Instruction &Instr) const;
  Binding lowerInstr(const PatternNode &Node, const Instruction &Instr, const Expr *Slot,
                     unsigned NumDefs);
  void lowerInstrOperands(const PatternNode &Node, const Instruction &Instr, const Expr *Slot,
                          unsigned NumDefs);
  const Instruction &findInstr(const PatternNode &Node, bool IsAddress) const;
  bool comparesFloats(const PatternNode &Compare, size_t ConditionIndex) const;
  bool hasEffects(const PatternNode &Node) const;

  void requireWritten(const PatternNode &Node, const Expr *Operand, llvm::ArrayRef<LLT> Shapes) {
    requireType(Operand, Shapes, Node.Constraints);
  }
  void checkRoot(const PatternNode &Input) const;
  void bind(const PatternNode &Node, const Binding &Bound);
  void requireSame(const Binding &First, const Binding &Second);

  // The predicates of fragments; in FragmentPredicates.cpp.
  void addFragments(const PatternNode &Node, const Binding &Subject);
  void addMemoryPredicates(const Record &Fragment, const Expr *Slot);
  void addCodePredicate(const PendingPredicate &Pending);
  void finishPredicates();

  const TypeInference &Types;
  const RuleSet &Rules;
  llvm::function_ref<unsigned(const Record &)> FindMatcher;
  /// The operands whose authors gave them a type and no bank.
  llvm::SmallVector<std::pair<const Expr *, const TypeSet *>, 8> Typed;
  std::vector<PendingPredicate> PendingPredicates;
  bool IsCase = false;
};

} // namespace tessel::tblgen

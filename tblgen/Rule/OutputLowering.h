// Turns the output of a rule, or the results of a matcher's case, into actions.
#pragma once

#include "InputLowering.h"

namespace tessel::tblgen {

class OutputLowering {
public:
  OutputLowering(TargetModel &Target, ModeChoice &Mode, InputLowering &Input, Rule &Built)
      : Target(Target), Exprs(Target.Exprs), Mode(Mode), Input(Input), Built(Built) {}

  /// The outputs give the root's results in order, except that `set` names what it defines.
  void lowerRule(llvm::ArrayRef<PatternNode> Outputs);
  /// Returns what each result is known to be.
  std::vector<ValueKind> lowerCase(const PatternNode &Results);

private:
  /// One operand of an instruction to be built.
  struct Value {
    BuildItem Item;
    ValueKind Kind;
  };
  /// Where a value goes, as far as that decides its class.
  struct Destination {
    RegClassId Class = 0;
    /// A register whose bank and type it shares.
    const Expr *Like = nullptr;
    table::OperandRole Role = table::OperandRole::Unknown;
  };
  /// A register to define; null for a new one. With Physical set, that register instead.
  struct Result {
    const Expr *Operand = nullptr;
    PhysReg Physical = 0;
    bool IsDead = false;
  };

  void lowerSet(const PatternNode &Set, bool IsLast);
  void lowerResults(const PatternNode &Output, bool IsLast);
  void defineFrom(const PatternNode &Output, llvm::MutableArrayRef<Result> Results);
  Result takeRootResult(const Expr *Operand);
  void requireRootBank(const Expr *Operand, RegClassId Class);

  llvm::SmallVector<Value, 1> lowerValue(const PatternNode &Node, const Destination &To);
  Value lowerSingle(const PatternNode &Node, const Destination &To);
  Value lowerName(const Binding &Bound, const Destination &To);
  Value lowerRecord(const PatternNode &Node, const Destination &To);
  Value lowerTransform(const PatternNode &Node);
  Value makeImmediate(const Expr *Computed);
  const Expr *toOperand(const Value &Made);

  void lowerInstr(const PatternNode &Node, llvm::MutableArrayRef<Result> Results,
                  const Destination &To);
  std::vector<BuildItem> lowerInputs(const PatternNode &Node, const Instruction &Instr);
  void lowerArgument(const PatternNode &Argument, const Instruction &Instr,
                     std::vector<BuildItem> &Items);
  BuildItem define(Result &Defined, const Destination &To);
  void checkArgument(const PatternNode &Argument, const Value &Made, const Instruction &Instr,
                     size_t Place);
  void build(Opcode Opc, std::vector<BuildItem> Items);
  void copyPhysicalInputs(const Instruction &Reader, llvm::ArrayRef<BuildItem> Items);
  void finishBuilds(bool IsRule, bool LeavesState = false);
  void checkMemoryFlags();

  // COPY, REG_SEQUENCE and the like; in OutputPseudos.cpp.
  void lowerPseudo(const PatternNode &Node, const Instruction &Instr, Result &Defined,
                   Destination To);
  void lowerSubRegPseudo(const PatternNode &Node, const Instruction &Instr, Result &Defined,
                         Destination To);
  RegClassId findClassOfCast(const PatternNode &Node, SubRegId WithSubReg);
  SubRegId getSubRegIndex(const PatternNode &Node) const;
  RegClassId findStatedClass(const PatternNode &Node);
  void requireSubReg(RegClassId Class, SubRegId Index, Fault::Kind Otherwise);
  void checkSubRegOf(const PatternNode &Whole, SubRegId Index);

  const Expr *newLocal();
  void add(bytecode::Op Kind, std::initializer_list<Field> Fields) {
    Actions.push_back({Kind, Fields});
  }

  TargetModel &Target;
  ExprPool &Exprs;
  ModeChoice &Mode;
  InputLowering &Input;
  Rule &Built;
  std::vector<Action> Actions;
  /// The root's results that nothing defines yet.
  llvm::SmallVector<const Expr *, 2> Undefined;
  llvm::StringMap<const Expr *> Temporaries;
};

} // namespace tessel::tblgen

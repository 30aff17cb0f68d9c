#include "TestList.h"

using namespace llvm;

namespace tessel::tblgen {

const Expr *TestList::canonicalize(const Expr *Subject) {
  if (!Subject->isAsk(Query::Shape) && !Subject->isAsk(Query::AddressSpace))
    return Subject;
  const Expr *Operand = Subject->Args.front();
  while (const Expr *Earlier = SameTypeAs.lookup(Operand))
    Operand = Earlier;
  return Exprs.get(Expr::Ask, Subject->Value, Operand);
}

void TestList::require(const Expr *Subject, ArrayRef<int64_t> Values) {
  Test Added = {canonicalize(Subject), to_vector<2>(Values)};
  sort(Added.Values);
  Added.Values.erase(unique(Added.Values), Added.Values.end());
  const auto Earlier =
      find_if(Tests, [&](const Test &Each) { return Each.Subject == Added.Subject; });
  if (Earlier == Tests.end()) {
    Tests.push_back(std::move(Added));
    return;
  }
  if (Earlier->Values.empty() && Values.empty())
    return;
  if (Earlier->Values.empty())
    std::swap(Earlier->Values, Added.Values);
  erase_if(Earlier->Values, [&](int64_t Value) {
    return Added.Values.empty() ? Value == 0 : !is_contained(Added.Values, Value);
  });
  if (Earlier->Values.empty())
    throw Fault(Fault::Impossible, "its conditions contradict each other, so it can never match");
}

/// Splits a condition into tests that other rules can share.
void TestList::requireAll(const Expr *Condition) {
  const ArrayRef<const Expr *> Args = Condition->Args;
  if (Condition->K == Expr::Int) {
    if (Condition->Value == 0)
      throw Fault(Fault::Impossible, "its guard is always false, so it can never match");
    return;
  }
  if (Condition->isOperator(ExprOp::AndThen)) {
    requireAll(Args[0]);
    requireAll(Args[1]);
  } else if (Condition->isOperator(ExprOp::Ne) && Args[1] == Exprs.getInt(0)) {
    requireAll(Args[0]);
  } else if (Condition->isOperator(ExprOp::Eq) && Args[1]->K == Expr::Int) {
    require(Args[0], Args[1]->Value);
  } else {
    require(Condition);
  }
}

std::vector<Test> TestList::takeTests() {
  // C++ keeps its order, since one hook may rely on another.
  const auto Place = [](const Test &Each) {
    return std::pair(Each.Subject->Price,
                     Each.Subject->Price == Cost::Hook ? 0 : Each.Subject->Depth);
  };
  stable_sort(Tests, [&](const Test &A, const Test &B) { return Place(A) < Place(B); });
  return std::move(Tests);
}

void TestList::requireType(const Expr *Operand, ArrayRef<LLT> Shapes,
                           ArrayRef<const Record *> Constraints) {
  const RegisterModel &Registers = Target.Registers;
  SmallVector<int64_t> Values;
  const auto Flush = [&](Query Q) {
    if (!Values.empty())
      require(Exprs.ask(Q, Operand), Values);
    Values.clear();
  };
  for (const LLT Shape : Shapes)
    Values.push_back(Target.getShape(Shape));
  Flush(Query::Shape);
  for (const Record *Constraint : Constraints) {
    uint32_t Banks = Registers.Classes[Registers.getClassOf(Constraint)].Banks;
    if (Constraint->isSubClassOf("RegisterBank"))
      Banks = 1U << Registers.idOf(*Constraint);
    const bool IsOfClass = Registers.getClassOf(Constraint) != 0;
    for (const Record *Bank : getDefList(*Constraint, "Banks"))
      Banks |= 1U << Registers.idOf(*Bank);
    for (const auto &[Id, Bank] : enumerate(Registers.Banks))
      if (Banks >> Id & 1 && (!IsOfClass || Bank.mayHold(Shapes)))
        Values.push_back(static_cast<int64_t>(Id));
    Flush(Query::Bank);
    std::vector<const Record *> Listed = getDefList(*Constraint, "Types");
    if (Listed.empty())
      Listed.push_back(Constraint);
    if (all_of(Listed, [](const Record *Type) { return Type->isSubClassOf("PtrValueType"); }))
      for (const Record *Type : Listed)
        Values.push_back(getInt(*Type, "AddrSpace"));
    Flush(Query::AddressSpace);
    if (Constraint->isSubClassOf("AddressIn"))
      require(Exprs.ask(Query::MemoryAddressSpace, Exprs.get(Expr::Subject)),
              getIntList(*Constraint, "MemorySpaces"));
  }
}

void TestList::requireIdentical(const Expr *A, const Expr *B) {
  if (A != B)
    require(A->Id < B->Id ? Exprs.get(Expr::Same, 0, {A, B}) : Exprs.get(Expr::Same, 0, {B, A}));
}

void TestList::noteTypesOf(const Instruction &Instr, const Expr *Slot) {
  if (Instr.is(table::IsVariadic) || Instr.Opc >= TargetOpcode::FirstTargetOpcode)
    return;
  SmallDenseMap<unsigned, const Expr *> FirstOfType;
  for (const auto &[Index, Operand] : enumerate(Instr.Slots))
    if (Operand.TypeIndex != table::Operand::None)
      if (const auto [First, IsNew] =
              FirstOfType.try_emplace(Operand.TypeIndex, Exprs.getOperand(Slot, Index));
          !IsNew)
        SameTypeAs[Exprs.getOperand(Slot, Index)] = First->second;
}

} // namespace tessel::tblgen

#include "TypeInference.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace tessel::tblgen {

TypeInference::Var TypeInference::create(const Twine &Name) {
  Variables.push_back({Types.All, Name.str()});
  Classes.grow(Variables.size());
  return Variables.size() - 1;
}

void TypeInference::narrow(Var V, const TypeSet &Allowed, StringRef Name) {
  Variable &Value = get(V);
  if (Value.IsUntyped)
    return;
  if ((Value.Set & Allowed).none()) {
    // With a name, Allowed is what was written on the operand; without, it is what is asked of it.
    const auto &[Has, Needs] = Name.empty() ? std::tie(std::as_const(Value.Set), Allowed)
                                            : std::tie(Allowed, std::as_const(Value.Set));
    contradict((Name.empty() ? StringRef(Variables[V].Name) : Name) + " has " +
               Types.describe(Has) + " where " + Types.describe(Needs) + " is required");
  }
  Value.Set &= Allowed;
}

void TypeInference::narrowTo(Var V, const Record &Type) {
  narrow(V, Types.get(Type, Mode));
  get(V).IsPointer |= ValueTypes::isPointer(Type);
}

void TypeInference::unify(Var A, Var B) {
  narrow(B, get(A).Set);
  Variable Merged = get(B);
  Merged.IsListed |= get(A).IsListed;
  Merged.IsUntyped |= get(A).IsUntyped;
  Merged.IsPointer |= get(A).IsPointer;
  Merged.MayStayOpen &= get(A).MayStayOpen;
  // What join returns is a member of the class, and not always its leader.
  Variable &Leader = get(Classes.join(A, B));
  Merged.Name = Leader.Name;
  Leader = Merged;
}

void TypeInference::addInput(const PatternNode &Input, ArrayRef<PatternNode> ResultNames) {
  Results = addNode(Input, ResultNames.size());
  if (ResultNames.size() > Results.size())
    fail("'set' names " + Twine(ResultNames.size()) + " results, but " + Input.describe() +
         " has " + Twine(Results.size()));
  for (const auto &[Name, Result] : zip(ResultNames, Results))
    addWritten(Name, Result);
  for (const Var V : Waived)
    get(V).IsUntyped |= get(V).Set == Types.All;
}

unsigned countResults(const TargetModel &Target, const PatternNode &Node, unsigned Stated) {
  if (Node.is("SDNode")) {
    const int64_t Count = getInt(requireDef(*Node.Operator, "TypeProfile"), "NumResults");
    if (!isUInt<7>(Count))
      fail("a node may have from 0 to 127 results, not " + Twine(Count), Node.Operator);
    return Count;
  }
  if (Node.is("Intrinsic"))
    return getDefList(*Node.Operator, "RetTypes").size();
  if (!Node.is("Instruction"))
    return 1;
  const Instruction &Instr = Target.Instrs.get(*Node.Operator);
  if (Instr.Flaw)
    throw Fault(*Instr.Flaw);
  return Instr.is(table::HasVariadicDefs) ? std::max(Stated, Instr.NumDefs) : Instr.NumDefs;
}

SmallVector<TypeInference::Var, 2> TypeInference::addNode(const PatternNode &Node,
                                                          unsigned NumResults) {
  SmallVector<Var, 2> Own;
  for (unsigned Count = countResults(Target, Node, NumResults); Count != 0; --Count)
    Own.push_back(create(Node.describe()));
  // The operator's constraints go first, so that a contradiction is blamed on what was written.
  auto Values = to_vector<8>(Own);
  for (const PatternNode &Child : Node.Children)
    Values.push_back(create(Child.describe()));
  for (const Var Operand : drop_begin(Values, Own.size()))
    Variables[Operand].MayStayOpen = true;
  if (Node.is("SDNode"))
    addProfile(Node, Values);
  else if (Node.is("Intrinsic"))
    addIntrinsic(Node, Values);
  else if (Node.is("Instruction"))
    addGeneric(Node, Values);
  else if (Node.is("ComplexPattern"))
    narrowTo(Own.front(), requireDef(*Node.Operator, "Ty"));
  if (!Own.empty()) {
    NodeVars[&Node] = Own.front();
    addWritten(Node, Own.front());
  }
  for (const auto &[Child, Operand] : zip(Node.Children, drop_begin(Values, Own.size()))) {
    const SmallVector<Var, 2> Inner = addNode(Child, 0);
    if (Inner.empty())
      fail(Child.describe() + " has no result, and so cannot be an operand");
    if (Node.is("ComplexPattern") || is_contained(MayStayOpen, Operand))
      get(Inner.front()).MayStayOpen = true;
    unify(Operand, Inner.front());
  }
  return Own;
}

void TypeInference::addWritten(const PatternNode &Node, Var V) {
  const bool IsLeafOperator = Node.Operator && Node.Children.empty() && !Node.isNamed("undef") &&
                              !Node.is("ComplexPattern") && !Node.is("Intrinsic") &&
                              !Node.is("Instruction");
  if (Node.Integer || IsLeafOperator)
    get(V).MayStayOpen = true;
  for (const Record *Constraint : Node.Constraints) {
    get(V).IsPointer |= ValueTypes::isPointer(*Constraint);
    narrow(V, Target.getTypes(*Constraint, Mode), Node.describe());
    if (!getDefList(*Constraint, "Types").empty())
      get(V).IsListed = true;
    else if (Constraint->isSubClassOf("ValueOn") || Constraint->isSubClassOf("RegisterBank"))
      Waived.push_back(V);
  }
  if (Node.is("Register")) {
    TypeSet Held;
    for (const RegisterModel::RegClass &Class : drop_begin(Target.Registers.Classes))
      if (Class.Members.test(Target.Registers.idOf(*Node.Operator)))
        Held |= Target.getTypes(*Class.Def, Mode);
    Hints.emplace_back(V, Held);
  }
  for (const std::string &Name : Node.Names)
    if (const auto [Entry, IsNew] = NamedVars.try_emplace(Name, V); !IsNew)
      unify(Entry->second, V);
  if (Node.is("ComplexPattern"))
    WholeMatches.insert_range(Node.Names);
}

void TypeInference::constrainName(const PatternNode &Leaf, const Record *Constraint, bool IsHint) {
  const auto *const Found =
      Leaf.Names.empty() ? NamedVars.end() : NamedVars.find(Leaf.Names.front());
  if (Found == NamedVars.end() || !Constraint || !Leaf.Children.empty())
    return;
  const TypeSet Allowed = Target.getTypes(*Constraint, Mode);
  if (IsHint || Leaf.is("SDNode") || !Target.Registers.getClassOf(Constraint))
    Hints.emplace_back(Found->second, Allowed);
  else
    narrow(Found->second, Allowed);
}

void TypeInference::checkNestedResult(const PatternNode &Inner, const Instruction &User,
                                      const MachineSlot &Slot) {
  if (!Inner.is("Instruction") || !Slot.Class)
    return;
  const Instruction &Instr = Target.Instrs.get(*Inner.Operator);
  if (!Instr.NumDefs || !Instr.hasClassAt(0))
    return;
  const TypeSet Has = Target.getTypes(*Instr.Slots.front().Def, Mode);
  if (const TypeSet Needs = Target.getTypes(*Slot.Def, Mode); (Has & Needs).none())
    contradict(Instr.Name + " has " + Types.describe(Has) + " where " + Types.describe(Needs) +
               " is required, as $" + Slot.Name + " of " + User.Name);
}

void TypeInference::addOutputOperands(const PatternNode &Output) {
  for (const PatternNode &Child : Output.Children) {
    for (const Record *Constraint : Child.Constraints)
      constrainName(Child, Constraint, /*IsHint=*/false);
    addOutputOperands(Child);
  }
  if (!Output.is("Instruction"))
    return;
  // Operands line up with arguments only as far as the first that fills several slots.
  const Instruction &Instr = Target.Instrs.get(*Output.Operator);
  if (Instr.Flaw)
    throw Fault(*Instr.Flaw);
  const auto *Child = Output.Children.data();
  for (const NamedOperand &Operand : Instr.Ins) {
    if (Operand.Default)
      continue;
    if (Child == Output.Children.data() + Output.Children.size() || Operand.NumSlots != 1 ||
        Child->is("ComplexPattern") || WholeMatches.contains(Child->getName()))
      break;
    const MachineSlot &Slot = Instr.Slots[Operand.FirstSlot];
    checkNestedResult(*Child, Instr, Slot);
    constrainName(*Child++, Slot.Def, Slot.Role != table::OperandRole::Register);
  }
}

unsigned TypeInference::addOutput(const PatternNode &Output, unsigned FirstResult) {
  // An output that is just a name is a copy, which may change the type.
  for (const Record *Constraint : Output.Constraints)
    constrainName(Output, Constraint, /*IsHint=*/true);
  addOutputOperands(Output);
  if (Output.isNamed("set"))
    return 0;
  const auto Constrain = [&](unsigned Index, const Record *Constraint) {
    if (Constraint && FirstResult + Index < Results.size())
      narrow(Results[FirstResult + Index], Target.getTypes(*Constraint, Mode));
  };
  for (const Record *Constraint : Output.Constraints)
    if (Output.Operator || Constraint->isSubClassOf("ValueType"))
      Constrain(0, Constraint);
  if (!Output.is("Instruction"))
    return 1;
  const auto Suggest = [&](const Record *Constraint) {
    if (Constraint && FirstResult < Results.size())
      Hints.emplace_back(Results[FirstResult], Target.getTypes(*Constraint, Mode));
  };
  if (!Output.Children.empty()) {
    if (Output.isNamed("REG_SEQUENCE")) {
      try {
        Constrain(0, Output.Children.front().Operator);
      } catch (Fault &Found) {
        // LLVM accepts such a pattern.
        Found = Fault(Fault::Impossible, Found.what() + Twine(" by the class of REG_SEQUENCE"));
        throw;
      }
    } else if (Output.isNamed("COPY_TO_REGCLASS")) {
      Suggest(Output.Children.back().Operator);
    } else if (Output.isNamed("INSERT_SUBREG")) {
      for_each(Output.Children.front().Constraints, Suggest);
    }
  }
  const Instruction &Instr = Target.Instrs.get(*Output.Operator);
  unsigned Count = 0;
  for (const NamedOperand &Out : Instr.Outs)
    if (!Out.Default)
      Constrain(Count++, Instr.Slots[Out.FirstSlot].Def);
  return Count;
}

/// Keeps on each side the types that have a partner on the other.
bool TypeInference::propagate(const Link &Each) {
  const auto Firsts = Types.members(get(Each.First).Set);
  const auto Seconds = Types.members(get(Each.Second).Set);
  const auto Keep = [&](Var V, auto HasPartner) {
    const TypeSet Before = get(V).Set;
    const TypeSet Kept = Types.filter(Before, HasPartner);
    if (Kept.none())
      contradict(Variables[Each.First].Name + " has " + Types.describe(get(Each.First).Set) +
                 ", which does not go with " + Types.describe(get(Each.Second).Set) + " for " +
                 Variables[Each.Second].Name);
    get(V).Set = Kept;
    return Kept != Before;
  };
  const bool FirstChanged = Keep(Each.First, [&](const ValueType &A) {
    return any_of(Seconds, [&](const ValueType *B) { return Each.Holds(Types, A, *B); });
  });
  const bool SecondChanged = Keep(Each.Second, [&](const ValueType &B) {
    return any_of(Firsts, [&](const ValueType *A) { return Each.Holds(Types, *A, B); });
  });
  return FirstChanged || SecondChanged;
}

void TypeInference::settle() {
  while (count_if(Links, [&](const Link &Each) { return propagate(Each); }) != 0)
    ;
}

void TypeInference::prefer(Var V, const TypeSet &Preferred) {
  if (!get(V).IsListed && (get(V).Set & Preferred).any() && (get(V).Set & ~Preferred).any()) {
    get(V).Set &= Preferred;
    settle();
  }
}

bool TypeInference::isOpen(Var V) const {
  const Variable &Value = get(V);
  return !Value.IsListed && !Value.IsUntyped && !Value.MayStayOpen && Value.Set != Types.All &&
         Value.Set.count() > 1 && Types.getShapes(Value.Set).size() > 1;
}

/// Tries weaker and weaker grounds for a type.
void TypeInference::closeOpenValues(const TypesByName *Shared) {
  const auto Open = make_filter_range(seq<Var>(Variables.size()), [&](Var V) { return isOpen(V); });
  for (const Var V : Open)
    if (isOpen(V))
      prefer(V, Target.getLegalTypes(Mode));
  for (const Link &Each : Links) {
    for (const auto &[Own, Other] : {std::pair(Each.First, Each.Second), {Each.Second, Each.First}})
      if (const TypeSet Partner = get(Other).Set; Each.IsSubVector && isOpen(Own))
        prefer(Own, (Partner & Types.Scalables).none()    ? ~Types.Scalables
                    : (Partner & ~Types.Scalables).none() ? Types.Scalables
                                                          : Types.All);
  }
  for (const auto &[Name, V] : NamedVars)
    if (Shared && isOpen(V))
      prefer(V, Shared->lookup(Name));
  for (const Var V : Open) {
    if (!isOpen(V))
      continue;
    // A pointer is as wide as the registers that it may be in.
    const auto Members = Types.members(get(V).Set);
    const bool IsLegal = (get(V).Set & Target.getLegalTypes(Mode)).any();
    if (!get(V).IsPointer || !IsLegal)
      throw Fault(IsLegal ? Fault::Mistake : Fault::Contradiction,
                  "cannot infer the type of " + Variables[V].Name + ", which may have " +
                      Types.describe(get(V).Set));
    const ValueType *Widest = *std::ranges::max_element(Members, {}, &ValueType::Size);
    prefer(V, Types.filter(Types.All, [&](const ValueType &Type) { return &Type == Widest; }));
  }
}

void TypeInference::solve(bool IsRule, TypesByName *Shared) {
  settle();
  if (!IsRule)
    return;
  for (const auto &[V, Allowed] : Bounds)
    if (!get(V).IsListed)
      narrow(V, Allowed);
  settle();
  for (const auto &[V, Preferred] : Hints)
    if (!get(V).MayStayOpen || is_contained(Results, V))
      prefer(V, Preferred);
  closeOpenValues(Shared);
  for (Var V = 0; V != Variables.size(); ++V)
    if (const TypeSet &Set = get(V).Set; (Set & ~Types.Opaque).none())
      unusable(Cause::NoSuchType, "MIR has no type for " + Types.describe(Set),
               Types.members(Set).front()->Def);
  if (Shared)
    for (const auto &[Name, V] : NamedVars)
      if (!Name.contains('#') && get(V).Set != Types.All)
        (*Shared)[Name] |= get(V).Set;
}

const ValueType &TypeInference::getOnlyType(const Record &Type) const {
  const auto Members = Types.members(Types.get(Type, Mode));
  if (Members.size() != 1)
    contradict(Type.getName() + " has no one size");
  return *Members.front();
}

bool TypeInference::hasStandardFloat(unsigned Size) const {
  return any_of(Types.members(Target.getLegalTypes(Mode) & Types.Floats & ~Types.Lookalikes),
                [&](const ValueType *Type) { return Types[Type->Element].Size == Size; });
}

size_t TypeInference::hashTypes() const {
  // A sum, so that the order of commutative operands does not count.
  size_t Sum = 0;
  for (Var V = 0; V != Variables.size(); ++V)
    if (Classes.findLeader(V) == V && Variables[V].Set.count() == 1)
      Sum += std::hash<TypeSet>()(Variables[V].Set);
  return Sum;
}

SmallVector<LLT, 4> TypeInference::getShapesToTest(Var V) const {
  // Beyond this, only the node's profile has narrowed the set, and every valid input fits it.
  constexpr size_t MaxUnlisted = 8;
  const Variable &Value = get(V);
  if (Value.IsUntyped || Value.Set == Types.All ||
      (!Value.IsListed && Value.Set.count() > MaxUnlisted))
    return {};
  return Types.getShapes(Value.Set);
}

} // namespace tessel::tblgen

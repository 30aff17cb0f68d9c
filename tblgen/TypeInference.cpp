#include "TypeInference.h"

using namespace llvm;

namespace tessel::tblgen {

[[noreturn]] static void contradict(const Twine &Message) {
  throw Fault(Fault::Contradiction, "type contradiction: " + Message);
}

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

void TypeInference::unify(Var A, Var B) {
  narrow(B, get(A).Set);
  Variable Merged = get(B);
  Merged.IsListed |= get(A).IsListed;
  Merged.IsUntyped |= get(A).IsUntyped;
  Merged.MayStayOpen &= get(A).MayStayOpen;
  Variable &Leader = Variables[Classes.join(A, B)];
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

unsigned TypeInference::countResults(const PatternNode &Node, unsigned Stated) const {
  if (Node.is("SDNode"))
    return Node.Operator->getValueAsDef("TypeProfile")->getValueAsInt("NumResults");
  if (Node.is("Intrinsic"))
    return getDefList(*Node.Operator, "RetTypes").size();
  if (!Node.is("Instruction"))
    return 1;
  const Instruction &Instr = Target.Instrs.get(*Node.Operator);
  return Instr.is(table::HasVariadicDefs) ? std::max(Stated, Instr.NumDefs) : Instr.NumDefs;
}

static void requireOperands(const PatternNode &Node, size_t Expected, bool OrMore = false) {
  const size_t Given = Node.Children.size();
  if (OrMore ? Given < Expected : Given != Expected)
    fail("'" + Node.Operator->getName() + "' takes " + Twine(Expected) + " operands, not " +
         Twine(Given));
}

SmallVector<TypeInference::Var, 2> TypeInference::addNode(const PatternNode &Node,
                                                          unsigned NumResults) {
  SmallVector<Var, 2> Own;
  for (unsigned Count = countResults(Node, NumResults); Count != 0; --Count)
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
    narrow(Own.front(), Types.get(*Node.Operator->getValueAsDef("Ty"), Mode));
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
}

void TypeInference::addProfile(const PatternNode &Node, ArrayRef<Var> Values) {
  const Record &Profile = *Node.Operator->getValueAsDef("TypeProfile");
  if (const int64_t Count = Profile.getValueAsInt("NumOperands"); Count >= 0)
    requireOperands(Node, Count, hasDefNamed(*Node.Operator, "Properties", "SDNPVariadic"));
  for (const Record *Constraint : getDefList(Profile, "Constraints"))
    addProfileConstraint(*Constraint, Values);
}

static bool hasSameCount(const ValueTypes &, const ValueType &A, const ValueType &B) {
  return A.Shape.getNumElements() == B.Shape.getNumElements() &&
         A.Shape.isScalable() == B.Shape.isScalable();
}

static bool isSmaller(const ValueTypes &Types, const ValueType &A, const ValueType &B) {
  return A.IsInteger == B.IsInteger && Types[A.Element].Size < Types[B.Element].Size;
}

void TypeInference::addProfileConstraint(const Record &Constraint, ArrayRef<Var> Values) {
  const auto At = [&](StringRef Field) {
    const int64_t Index = Constraint.getValueAsInt(Field);
    if (Index < 0 || std::cmp_greater_equal(Index, Values.size()))
      fail("a type constraint names operand " + Twine(Index) + ", which the node lacks");
    return Values[Index];
  };
  const Var V = At("OperandNum");
  const auto Is = [&](StringRef Class) { return Constraint.isSubClassOf(Class); };
  const auto Relate = [&](StringRef Field, Relation Holds) {
    Links.push_back({V, At(Field), Holds});
  };
  if (Is("SDTCisVT")) {
    narrow(V, Types.get(*Constraint.getValueAsDef("VT"), Mode));
  } else if (Is("SDTCisPtrTy")) {
    narrow(V, Types.Integers & ~Types.Vectors);
    MayStayOpen.push_back(V);
  } else if (Is("SDTCisInt") || Is("SDTCisFP") || Is("SDTCisVec")) {
    narrow(V, Is("SDTCisInt") ? Types.Integers : Is("SDTCisFP") ? Types.Floats : Types.Vectors);
  } else if (Is("SDTCisSameAs")) {
    unify(V, At("OtherOperandNum"));
  } else if (Is("SDTCVecEltisVT")) {
    const TypeSet Elements = Types.get(*Constraint.getValueAsDef("VT"), Mode);
    narrow(V, Types.filter(Types.Vectors,
                           [&](const ValueType &Type) { return Elements[Type.Element]; }));
  } else if (Is("SDTCisOpSmallerThanOp")) {
    Relate("BigOperandNum", isSmaller);
  } else if (Is("SDTCisSameNumEltsAs")) {
    Relate("OtherOperandNum", hasSameCount);
  } else if (Is("SDTCisSameSizeAs")) {
    Relate("OtherOperandNum", [](const ValueTypes &, const ValueType &A, const ValueType &B) {
      return A.Size == B.Size;
    });
  } else if (Is("SDTCisEltOfVec")) {
    narrow(At("OtherOpNum"), Types.Vectors);
    Relate("OtherOpNum", [](const ValueTypes &All, const ValueType &A, const ValueType &B) {
      return &A == &All[B.Element];
    });
  } else if (Is("SDTCisSubVecOfVec")) {
    narrow(V, Types.Vectors);
    Relate("OtherOpNum", [](const ValueTypes &, const ValueType &A, const ValueType &B) {
      return A.Element == B.Element &&
             (A.Size < B.Size || A.Shape.isScalable() != B.Shape.isScalable());
    });
  }
}

void TypeInference::addIntrinsic(const PatternNode &Node, ArrayRef<Var> Values) {
  std::vector<const Record *> Signature = getDefList(*Node.Operator, "ParamTypes");
  const bool IsVariadic = !Signature.empty() && Signature.back()->getName() == "llvm_vararg_ty";
  Signature.resize(Signature.size() - IsVariadic);
  requireOperands(Node, Signature.size(), IsVariadic);
  const std::vector<const Record *> Returned = getDefList(*Node.Operator, "RetTypes");
  Signature.insert(Signature.begin(), Returned.begin(), Returned.end());
  SmallVector<Var> Overloaded;
  for (const auto &[Type, V] : zip(Signature, Values)) {
    const Record &Written = *Type->getValueAsDef("VT");
    narrow(V, Types.get(Written, Mode));
    if (isSet(Written, "isOverloaded"))
      Overloaded.push_back(V);
    if (Written.getName() == "iPTR" || Written.getName() == "pAny")
      MayStayOpen.push_back(V);
  }
  for (const auto &[Type, V] : zip(Signature, Values)) {
    // The subclasses of LLVMMatchType derive other types, which the pattern has to state.
    const auto Parents = Type->getDirectSuperClasses();
    if (Parents.size() == 1 && Parents.front().first->getName() == "LLVMMatchType")
      if (const int64_t Number = Type->getValueAsInt("Number");
          std::cmp_less(Number, Overloaded.size()))
        unify(Overloaded[Number], V);
  }
}

void TypeInference::addGeneric(const PatternNode &Node, ArrayRef<Var> Values) {
  const Instruction &Instr = Target.Instrs.get(*Node.Operator);
  requireOperands(Node, Instr.inputSlots().size(),
                  Instr.is(table::IsVariadic) && !Instr.is(table::HasVariadicDefs));
  const size_t ExtraDefs = Values.size() - Node.Children.size() - Instr.NumDefs;
  SmallDenseMap<unsigned, Var> ByIndex;
  for (const auto &[Index, V] : enumerate(Values)) {
    const size_t Place = Index < ExtraDefs ? 0 : Index - ExtraDefs;
    if (Instr.hasClassAt(Place))
      Waived.push_back(V);
    if (Place >= Instr.Slots.size())
      continue;
    if (Instr.Slots[Place].TypeIndex == table::Operand::None) {
      MayStayOpen.push_back(V);
      continue;
    }
    if (const auto [Entry, IsNew] = ByIndex.try_emplace(Instr.Slots[Place].TypeIndex, V); !IsNew)
      unify(Entry->second, V);
  }
}

void TypeInference::constrainName(const PatternNode &Leaf, const Record *Constraint, bool IsHint) {
  const auto Found = Leaf.Names.empty() ? NamedVars.end() : NamedVars.find(Leaf.Names.front());
  if (Found == NamedVars.end() || !Constraint || !Leaf.Children.empty())
    return;
  const TypeSet Allowed = Target.getTypes(*Constraint, Mode);
  if (IsHint || Leaf.is("SDNode") || !Target.Registers.getClassOf(Constraint))
    Hints.emplace_back(Found->second, Allowed);
  else
    narrow(Found->second, Allowed);
}

void TypeInference::addOutputOperands(const PatternNode &Output) {
  for (const Record *Constraint : Output.Constraints)
    constrainName(Output, Constraint, /*IsHint=*/false);
  for (const PatternNode &Child : Output.Children)
    addOutputOperands(Child);
  if (!Output.is("Instruction"))
    return;
  // Operands line up with arguments only as far as the first that fills several slots.
  const Instruction &Instr = Target.Instrs.get(*Output.Operator);
  const auto *Child = Output.Children.data();
  for (const NamedOperand &Operand : Instr.Ins) {
    if (Operand.Default)
      continue;
    if (Child == Output.Children.data() + Output.Children.size() || Operand.NumSlots != 1 ||
        Child->is("ComplexPattern"))
      break;
    const MachineSlot &Slot = Instr.Slots[Operand.FirstSlot];
    constrainName(*Child++, Slot.Def, Slot.Role != table::OperandRole::Register);
  }
}

unsigned TypeInference::addOutput(const PatternNode &Output, unsigned FirstResult) {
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
  if (!Output.Children.empty() &&
      (Output.isNamed("REG_SEQUENCE") || Output.isNamed("COPY_TO_REGCLASS")))
    Constrain(0, (Output.isNamed("REG_SEQUENCE") ? Output.Children.front() : Output.Children.back())
                     .Operator);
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

void TypeInference::solve(bool IsRule) {
  const auto Settle = [&] {
    while (count_if(Links, [&](const Link &Each) { return propagate(Each); }) != 0)
      ;
  };
  const auto Prefer = [&](Var V, const TypeSet &Preferred) {
    if (!get(V).IsListed && (get(V).Set & Preferred).any() && (get(V).Set & ~Preferred).any()) {
      get(V).Set &= Preferred;
      Settle();
    }
  };
  const auto IsOpen = [&](Var V) {
    const Variable &Value = get(V);
    return !Value.IsListed && !Value.IsUntyped && !Value.MayStayOpen && Value.Set != Types.All &&
           Types.getShapes(Value.Set).size() > 1;
  };
  Settle();
  if (!IsRule)
    return;
  for (const auto &[V, Preferred] : Hints)
    if (!get(V).MayStayOpen || is_contained(Results, V))
      Prefer(V, Preferred);
  for (Var V = 0; V != Variables.size(); ++V)
    if (IsOpen(V))
      Prefer(V, Target.getLegalTypes(Mode));
  for (Var V = 0; V != Variables.size(); ++V)
    if (IsOpen(V))
      fail("cannot infer the type of " + Variables[V].Name + ", which may have " +
           Types.describe(get(V).Set));
}

unsigned TypeInference::getSizeOf(const Record &Type) const {
  const auto Members = Types.members(Types.get(Type, Mode));
  if (Members.size() != 1)
    contradict(Type.getName() + " has no one size");
  return Members.front()->Size;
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

// The part of TypeInference that reads what an operator asks of its results and operands.
#include "TypeInference.h"

using namespace llvm;

namespace tessel::tblgen {

static void requireOperands(const PatternNode &Node, size_t Expected, bool OrMore = false) {
  const size_t Given = Node.Children.size();
  if (OrMore ? Given < Expected : Given != Expected)
    fail("'" + Node.Operator->getName() + "' takes " + Twine(Expected) + " operands, not " +
         Twine(Given));
}

void TypeInference::addProfile(const PatternNode &Node, ArrayRef<Var> Values) {
  const Record &Profile = requireDef(*Node.Operator, "TypeProfile");
  if (const int64_t Count = getInt(Profile, "NumOperands"); Count >= 0)
    requireOperands(Node, Count, hasDefNamed(*Node.Operator, "Properties", "SDNPVariadic"));
  for (const Record *Constraint : getDefList(Profile, "Constraints"))
    addProfileConstraint(Node, *Constraint, Values);
}

static bool hasSameCount(const ValueTypes &, const ValueType &A, const ValueType &B) {
  return A.Shape.getNumElements() == B.Shape.getNumElements() &&
         A.Shape.isScalable() == B.Shape.isScalable();
}

static bool isSmaller(const ValueTypes &Types, const ValueType &A, const ValueType &B) {
  return A.IsInteger == B.IsInteger && Types[A.Element].Size < Types[B.Element].Size;
}

void TypeInference::addProfileConstraint(const PatternNode &Node, const Record &Constraint,
                                         ArrayRef<Var> Values) {
  const auto At = [&](StringRef Field) {
    const int64_t Index = getInt(Constraint, Field);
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
    narrowTo(V, requireDef(Constraint, "VT"));
  } else if (Is("SDTCisPtrTy")) {
    get(V).IsPointer = true;
    narrow(V, Types.Integers & ~Types.Vectors);
    MayStayOpen.push_back(V);
  } else if (Is("SDTCisInt") || Is("SDTCisFP") || Is("SDTCisVec")) {
    narrow(V, Is("SDTCisInt") ? Types.Integers : Is("SDTCisFP") ? Types.Floats : Types.Vectors);
  } else if (Is("SDTCisSameAs")) {
    unify(V, At("OtherOperandNum"));
  } else if (Is("SDTCVecEltisVT")) {
    const TypeSet Elements = Types.get(requireDef(Constraint, "VT"), Mode);
    narrow(V, Types.filter(Types.Vectors,
                           [&](const ValueType &Type) { return Elements[Type.Element]; }));
  } else if (Is("SDTCisVTSmallerThanOp")) {
    const size_t NumResults = Values.size() - Node.Children.size();
    const size_t Place = getInt(Constraint, "OperandNum");
    if (Place >= NumResults && Node.Children[Place - NumResults].is("ValueType")) {
      const ValueType &Small = getOnlyType(*Node.Children[Place - NumResults].Operator);
      Bounds.emplace_back(At("OtherOperandNum"), Types.filter(Types.All, [&](const ValueType &Big) {
        return isSmaller(Types, Small, Big);
      }));
    }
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
    Links.back().IsSubVector = true;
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
    const Record &Written = requireDef(*Type, "VT");
    narrowTo(V, Written);
    if (isSet(Written, "isOverloaded"))
      Overloaded.push_back(V);
    if (ValueTypes::isPointer(Written))
      MayStayOpen.push_back(V);
  }
  for (const auto &[Type, V] : zip(Signature, Values)) {
    // The subclasses of LLVMMatchType derive other types, which the pattern has to state.
    const auto Parents = Type->getDirectSuperClasses();
    if (Parents.size() == 1 && Parents.front().first->getName() == "LLVMMatchType")
      if (const int64_t Number = getInt(*Type, "Number");
          Number >= 0 && std::cmp_less(Number, Overloaded.size()))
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

} // namespace tessel::tblgen

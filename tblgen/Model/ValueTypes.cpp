#include "ValueTypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace tessel::tblgen {

const Record *ModeChoice::select(const Record &ByMode) {
  Mattered = true;
  const std::vector<const Record *> Objects = getDefList(ByMode, "Objects");
  const Record *Default = nullptr;
  for (const auto &[Each, Object] : zip(getDefList(ByMode, "Modes"), Objects)) {
    if (Each == Mode)
      return Object;
    if (Each->getName() == "DefaultMode")
      Default = Object;
  }
  return Default;
}

ValueTypes::ValueTypes(const IndexedRecords &Records) {
  for (const Record *Def : getDefs(Records, "ValueType")) {
    const int64_t Size = getInt(*Def, "Size");
    const StringRef Name = getText(*Def, "LLVMName");
    if (Size <= 0 || Def->getName() == "untyped" || Def->isSubClassOf("PtrValueType") ||
        !ByName.try_emplace(Name, Types.size()).second)
      continue;
    const size_t Index = Types.size();
    if (Index == MaxValueTypes)
      fail("a description may have at most " + Twine(MaxValueTypes) + " value types", Def);
    ValueType Type = {Def,
                      LLT::scalar(Size),
                      static_cast<unsigned>(Size),
                      static_cast<unsigned>(Index),
                      isSet(*Def, "isInteger"),
                      isSet(*Def, "isFP")};
    if (const Record *Element = getDef(*Def, "ElementType"); Element && isSet(*Def, "isVector")) {
      Vectors.set(Index);
      Scalables[Index] = isSet(*Def, "isScalable");
      Type.Element = ByName.lookup(getText(*Element, "LLVMName"));
      const int64_t Count = getInt(*Def, "nElem");
      if (Count < 1 || Count > LLT::MaxElements || Size / Count > LLT::MaxScalarBits)
        fail("the vector type " + Def->getName() + " has no elements, or is too large", Def);
      // MIR writes a vector of one element as a scalar.
      if (Count > 1 || isSet(*Def, "isScalable"))
        Type.Shape = LLT::vector(Count, LLT::scalar(Size / Count), isSet(*Def, "isScalable"));
    }
    const Record &Scalar = Vectors[Index] && Type.Element < Index ? *Types[Type.Element].Def : *Def;
    Lookalikes[Index] = is_contained({"bf16", "ppcf128"}, Scalar.getName());
    Opaque[Index] = !Type.IsInteger && !Type.IsFloat && !Vectors[Index];
    All.set(Index);
    Integers[Index] = Type.IsInteger;
    Floats[Index] = Type.IsFloat;
    Types.push_back(Type);
  }
}

TypeSet ValueTypes::get(const Record &Type, ModeChoice &Mode) const {
  if (Type.isSubClassOf("HwModeSelect")) {
    const Record *Chosen = Mode.select(Type);
    if (Chosen && Chosen->isSubClassOf("HwModeSelect"))
      fail("a type for a hardware mode cannot depend on the mode again", &Type);
    return Chosen ? get(*Chosen, Mode) : TypeSet();
  }
  const StringRef Name = getText(Type, "LLVMName");
  if (const auto Found = ByName.find(Name); Found != ByName.end())
    return TypeSet().set(Found->second);
  // Up to LLVM 21 such a type does not have the name of its integer.
  if (Type.isSubClassOf("PtrValueType"))
    return filter(Integers & ~Vectors, [Size = getInt(Type, "Size")](const ValueType &Each) {
      return std::cmp_equal(Each.Size, Size);
    });
  if (isPointer(Type))
    return Integers & ~Vectors;
  return StringSwitch<TypeSet>(Name)
      .Case("iAny", Integers)
      .Case("fAny", Floats)
      .Case("vAny", Vectors)
      .Default(All);
}

bool ValueTypes::isPointer(const Record &Type) {
  return is_contained({"iPTR", "pAny", "iPTRAny"}, getText(Type, "LLVMName"));
}

TypeSet ValueTypes::getUnion(ArrayRef<const Record *> List, ModeChoice &Mode) const {
  TypeSet Union;
  for (const Record *Type : List)
    Union |= get(*Type, Mode);
  return List.empty() ? All : Union;
}

SmallVector<const ValueType *, 4> ValueTypes::members(const TypeSet &Set) const {
  SmallVector<const ValueType *, 4> Members;
  for (size_t Index = 0; Index != Types.size(); ++Index)
    if (Set[Index])
      Members.push_back(&Types[Index]);
  return Members;
}

SmallVector<LLT, 4> ValueTypes::getShapes(const TypeSet &Set) const {
  SmallVector<LLT, 4> Shapes;
  for (const ValueType *Type : members(Set))
    if (!is_contained(Shapes, Type->Shape))
      Shapes.push_back(Type->Shape);
  return Shapes;
}

std::string ValueTypes::describe(const TypeSet &Set) const {
  for (const auto &[Known, Name] :
       {std::pair(All, "any type"), std::pair(Integers, "an integer type"),
        std::pair(Integers & ~Vectors, "a scalar integer type"), std::pair(TypeSet(), "no type"),
        std::pair(Floats, "a floating-point type"), std::pair(Vectors, "a vector type")})
    if (Set == Known)
      return Name;
  constexpr size_t Shown = 6;
  const auto Members = members(Set);
  return join(map_range(ArrayRef(Members).take_front(Shown),
                        [](const ValueType *Type) { return Type->Def->getName(); }),
              " or ") +
         (Members.size() > Shown ? " or others" : "");
}

} // namespace tessel::tblgen

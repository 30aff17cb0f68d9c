#include "RegisterModel.h"

#include "tessel/Table/GenericOperands.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel::tblgen {

static constexpr size_t MaxIds = std::numeric_limits<uint16_t>::max();
static constexpr size_t MaxClasses = 4096;
static constexpr size_t MaxBanks = 31;

static bool isClass(const Record &Def) {
  return Def.isSubClassOf("RegisterClass") || Def.isSubClassOf("RegisterClassLike");
}

/// Zips the lists of a RegisterTuples into new registers.
class RegisterModel::TupleExpander : public SetTheory::Expander {
public:
  TupleExpander(RegisterModel &Model, IndexedRecords &Records) : Model(Model), Records(Records) {}

  void expand(SetTheory &Sets, const Record *Def, SetTheory::RecSet &Tuples) override {
    std::vector<SetTheory::RecSet> Columns;
    size_t Count = ~size_t{0};
    for (const Init *List : *Def->getValueAsListInit("SubRegs")) {
      Sets.evaluate(List, Columns.emplace_back(), Def->getLoc());
      Count = std::min(Count, Columns.back().size());
    }
    for (size_t Row = 0; !Columns.empty() && Row != Count; ++Row) {
      const auto Parts =
          to_vector(map_range(Columns, [&](const auto &Column) { return Column[Row]; }));
      const std::string Name = join(map_range(Parts, std::mem_fn(&Record::getName)), "_");
      Model.TupleRecords.push_back(std::make_unique<Record>(Name, Def->getLoc(), Records));
      Tuples.insert(Model.TupleRecords.back().get());
      Made.push_back({Tuples.back(), Def, Parts});
    }
  }

  /// Faults are thrown from here, since no exception may pass through SetTheory.
  void addRegisters() {
    for (const Tuple &Each : Made)
      Model.addRegister(*Each.Def);
    for (const Tuple &Each : Made)
      Model.setParts(*Each.Def, getDefList(*Each.Family, "SubRegIndices"), Each.Parts);
  }

private:
  struct Tuple {
    const Record *Def;
    const Record *Family;
    SmallVector<const Record *> Parts;
  };

  RegisterModel &Model;
  IndexedRecords &Records;
  std::vector<Tuple> Made;
};

RegisterModel::RegisterModel(IndexedRecords &Records, ArrayRef<const Record *> Modes) {
  for (const Record *Def : getDefs(Records, "SubRegIndex")) {
    Ids[Def] = SubRegIndices.size();
    SubRegIndices.push_back(
        {Def, static_cast<int>(getInt(*Def, "Offset")), static_cast<int>(getInt(*Def, "Size"))});
  }
  const std::vector<const Record *> Plain = getDefs(Records, "Register");
  for (const Record *Def : Plain)
    addRegister(*Def);
  for (const Record *Def : Plain)
    setParts(*Def, getDefList(*Def, "SubRegIndices"), getDefList(*Def, "SubRegs"));
  auto Owned = std::make_unique<TupleExpander>(*this, Records);
  TupleExpander &Tuples = *Owned;
  Sets.addExpander("RegisterTuples", std::move(Owned));
  Sets.addFieldExpander("RegisterClass", "MemberList");
  for (const Record *Def : getDefs(Records, "RegisterTuples"))
    Sets.expand(Def);
  Tuples.addRegisters();
  readClasses(Records, Modes);
  relateClasses();
  const std::vector<const Record *> BankDefs = getDefs(Records, "RegisterBank");
  if (BankDefs.size() > MaxBanks)
    fail("a description may have at most " + Twine(MaxBanks) + " banks", BankDefs.back());
  for (const auto &[Index, Def] : enumerate(BankDefs))
    Ids[Def] = Index + 1;
  for (const Record *Def : BankDefs)
    readBank(Records, *Def);
}

unsigned RegisterModel::idOf(const Record &Def) const {
  const auto Found = Ids.find(&Def);
  if (Found == Ids.end())
    fail("'" + Def.getName() + "' is no register, subregister index, class or bank");
  return Found->second;
}

void RegisterModel::addRegister(const Record &Def) {
  if (Registers.size() > MaxIds)
    fail("a description may have at most " + Twine(MaxIds) + " registers", &Def);
  Ids[&Def] = Registers.size();
  Registers.push_back({Def.getName().lower(), {}});
}

void RegisterModel::setParts(const Record &Def, ArrayRef<const Record *> Indices,
                             ArrayRef<const Record *> Parts) {
  if (Indices.size() != Parts.size())
    fail("'" + Def.getName() + "' has " + Twine(Parts.size()) + " subregisters but " +
             Twine(Indices.size()) + " indices",
         &Def);
  for (const auto &[Index, Part] : zip(Indices, Parts)) {
    if (idOf(*Part) >= Registers.size() || Part->isSubClassOf("SubRegIndex"))
      fail("'" + Part->getName() + "' is no register", &Def);
    Registers[idOf(Def)].Parts.emplace_back(idOf(*Index), idOf(*Part));
  }
}

/// By register, the indices that it has: its own, those that its parts hand up, and those whose
/// bits are a run of its parts that is itself a register.
std::vector<BitVector> RegisterModel::findSubRegs() const {
  DenseMap<std::pair<int, int>, SmallVector<SubRegId, 1>> ByBits;
  for (const auto &[Id, Index] : enumerate(SubRegIndices))
    if (Index.Offset >= 0 && Index.Size > 0)
      ByBits[{Index.Offset, Index.Size}].push_back(Id);
  DenseSet<std::tuple<unsigned, unsigned, size_t>> Runs;
  for (const Register &Reg : Registers)
    if (!Reg.Parts.empty())
      Runs.insert({Reg.Parts.front().second, Reg.Parts.back().second, Reg.Parts.size()});

  std::vector<BitVector> Has(Registers.size(), BitVector(SubRegIndices.size()));
  // Parts are made before the registers that hold them, so theirs are known by then.
  for (const auto &[Reg, Found] : zip(Registers, Has)) {
    BitVector &Own = Found;
    const auto AddBits = [&](int Offset, int Size) {
      if (const auto Entry = ByBits.find({Offset, Size}); Entry != ByBits.end())
        for (const SubRegId Id : Entry->second)
          Own.set(Id);
    };
    for (const auto &[Place, Part] : enumerate(Reg.Parts)) {
      const SubRegIndex &Index = SubRegIndices[Part.first];
      Own.set(Part.first);
      Own |= Has[Part.second];
      if (Index.Offset < 0)
        continue;
      for (const unsigned Inner : Has[Part.second].set_bits())
        AddBits(Index.Offset + SubRegIndices[Inner].Offset, SubRegIndices[Inner].Size);
      for (size_t Last = Place + 1; Last < Reg.Parts.size(); ++Last) {
        const SubRegIndex &End = SubRegIndices[Reg.Parts[Last].first];
        const size_t Length = Last - Place + 1;
        if (Length != Reg.Parts.size() &&
            Runs.contains({Part.second, Reg.Parts[Last].second, Length}))
          AddBits(Index.Offset, End.Offset + End.Size - Index.Offset);
      }
    }
  }
  return Has;
}

/// The largest over the modes.
static unsigned getClassSize(const Record &Def) {
  int64_t Size = getInt(Def, "Size");
  if (const Record *Infos = getDef(Def, "RegInfos"))
    for (const Record *Info : getDefList(*Infos, "Objects"))
      Size = std::max(Size, getInt(*Info, "RegSize"));
  const std::vector<const Record *> Types = getDefList(Def, "RegTypes");
  if (Types.empty())
    fail("the class '" + Def.getName() + "' has no types", &Def);
  if (Size)
    return Size;
  for (const Record *Type : getDefList(*Types.front(), "Objects"))
    Size = std::max(Size, getInt(*Type, "Size"));
  return std::max(Size, getInt(*Types.front(), "Size"));
}

void RegisterModel::readClasses(const IndexedRecords &Records, ArrayRef<const Record *> Modes) {
  const std::vector<BitVector> SubRegs = findSubRegs();
  for (const Record *Def : getDefs(Records, "DAGOperand")) {
    if (!isClass(*Def))
      continue;
    if (Classes.size() == MaxClasses)
      fail("a description may have at most " + Twine(MaxClasses) + " register classes", Def);
    Ids[Def] = Classes.size();
    Classes.emplace_back().Def = Def;
  }
  for (RegClass &Class : Classes) {
    Class.Members.resize(Registers.size());
    Class.SubRegs.resize(SubRegIndices.size());
    Class.AnySubRegs = Class.SubRegs;
    if (!Class.Def)
      continue;
    if (!Class.Def->isSubClassOf("RegisterClass")) {
      for (const Record *Mode : Modes) {
        Class.ByMode.push_back(getClassOf(ModeChoice{Mode}.select(*Class.Def)));
        if (const RegClassId Chosen = Class.ByMode.back())
          Class.Size = std::min(Class.Size ? Class.Size : ~0U, getClassSize(*Classes[Chosen].Def));
      }
      continue;
    }
    Class.SubRegs.set();
    for (const Record *Member : *Sets.expand(Class.Def)) {
      if (!Ids.contains(Member) || Member->isSubClassOf("SubRegIndex") || isClass(*Member))
        fail("'" + Member->getName() + "' is no register", Class.Def);
      Class.Members.set(idOf(*Member));
      Class.SubRegs &= SubRegs[idOf(*Member)];
      Class.AnySubRegs |= SubRegs[idOf(*Member)];
    }
    Class.NumMembers = Class.Members.count();
    Class.Size = getClassSize(*Class.Def);
    Class.IsAllocatable = isSet(*Class.Def, "isAllocatable") && Class.NumMembers != 0;
  }
}

void RegisterModel::relateClasses() {
  for (RegClass &Super : Classes) {
    Super.SubClasses.resize(Classes.size());
    for (const auto &[Id, Sub] : enumerate(Classes))
      if (Sub.NumMembers && Sub.NumMembers <= Super.NumMembers && Sub.Size >= Super.Size &&
          !Sub.Members.test(Super.Members))
        Super.SubClasses.set(Id);
  }
}

/// Adds the classes of the parts of what a bank holds: for each index, the smallest that has them.
void RegisterModel::coverParts(BitVector &Covered) const {
  std::vector<BitVector> Wholes;
  BitVector Seen(Registers.size());
  for (const unsigned Id : Covered.set_bits())
    Seen |= Wholes.emplace_back(Classes[Id].Members);
  while (!Wholes.empty()) {
    std::map<SubRegId, BitVector> ByIndex;
    for (const unsigned Whole : Wholes.back().set_bits())
      for (const auto &[Index, Part] : Registers[Whole].Parts)
        ByIndex.try_emplace(Index, Registers.size()).first->second.set(Part);
    Wholes.pop_back();
    for (const BitVector &Parts : make_second_range(ByIndex)) {
      if (!Parts.test(Seen))
        continue;
      const RegClass *Smallest = nullptr;
      for (const RegClass &Class : Classes)
        if (!Parts.test(Class.Members) && (!Smallest || Class.NumMembers < Smallest->NumMembers))
          Smallest = &Class;
      if (Smallest)
        Covered |= Smallest->SubClasses;
      Seen |= Wholes.emplace_back(Smallest ? Smallest->Members : Parts);
    }
  }
}

void RegisterModel::readBank(const IndexedRecords &Records, const Record &Def) {
  Bank &Added = Banks.emplace_back();
  Added.Def = &Def;
  BitVector Covered(Classes.size());
  for (const Record *Listed : getDefList(Def, "RegisterClasses"))
    Covered |= Classes[idOf(*Listed)].SubClasses;
  coverParts(Covered);
  for (RegClass &Class : Classes)
    if (Class.SubClasses.anyCommon(Covered) || any_of(Class.ByMode, [&](RegClassId Chosen) {
          return Classes[Chosen].SubClasses.anyCommon(Covered);
        }))
      Class.Banks |= 1U << idOf(Def);
  for (const Record *Details : getDefs(Records, "BankDetails")) {
    if (getDef(*Details, "Bank") != &Def)
      continue;
    for (const Record *Other : getDefList(*Details, "CannotCopyFrom"))
      Added.CannotCopyFrom |= 1U << idOf(*Other);
    Added.OnlySize = getInt(*Details, "OnlySize");
    for (const Record *Class : getDefList(*Details, "DefaultClasses"))
      Added.DefaultClasses.push_back(idOf(*Class));
  }
  for (const Record *Declared : getDefs(Records, "OperandBanks"))
    if (getDef(*Declared, "Result") == &Def)
      for (const Record *Source : getDefList(*Declared, "Sources"))
        Added.OperandBanks |= 1U << idOf(*Source);
  for (const Record *Declared : getDefs(Records, "SharedByLanes"))
    if (is_contained(getDefList(*Declared, "Banks"), &Def))
      Added.OperandBanks |= SharedByLanes;
  if (Added.DefaultClasses.empty())
    copy_if(Covered.set_bits(), std::back_inserter(Added.DefaultClasses),
            [&](unsigned Id) { return Classes[Id].IsAllocatable; });
  stable_sort(Added.DefaultClasses, [&](RegClassId A, RegClassId B) {
    return std::pair(Classes[A].Size, Classes[B].NumMembers) <
           std::pair(Classes[B].Size, Classes[A].NumMembers);
  });
}

RegClassId RegisterModel::getClassOf(const Record *Operand) const {
  if (Operand && Operand->isSubClassOf("RegisterOperand"))
    Operand = getDef(*Operand, "RegClass");
  return Operand && isClass(*Operand) ? idOf(*Operand) : 0;
}

RegClassId RegisterModel::resolve(RegClassId Class, ModeChoice &Mode) const {
  return Classes[Class].ByMode.empty() ? Class : getClassOf(Mode.select(*Classes[Class].Def));
}

int RegisterModel::getSubRegSize(SubRegId Index, ModeChoice &Mode) const {
  const Record *Ranges = getDef(*SubRegIndices[Index].Def, "SubRegRanges");
  const Record *Range = Ranges ? Mode.select(*Ranges) : nullptr;
  return Range ? static_cast<int>(getInt(*Range, "Size")) : SubRegIndices[Index].Size;
}

bool RegisterModel::isWithin(PhysReg Part, PhysReg Whole) const {
  return Part == Whole || any_of(Registers[Whole].Parts, [&](const auto &Each) {
           return Each.second < Whole && isWithin(Part, Each.second);
         });
}

RegClassId RegisterModel::findSubClass(RegClassId Class,
                                       function_ref<bool(RegClassId)> Passes) const {
  if (Classes[Class].IsAllocatable && Passes(Class))
    return Class;
  RegClassId Best = 0;
  for (const unsigned Id : Classes[Class].SubClasses.set_bits())
    if (Classes[Id].IsAllocatable && Classes[Id].NumMembers > Classes[Best].NumMembers &&
        Passes(Id))
      Best = Id;
  return Best;
}

RegClassId RegisterModel::getAllocatableClass(RegClassId Class) const {
  return findSubClass(Class, [](RegClassId) { return true; });
}

std::vector<RegClassId> RegisterModel::tabulateCommonSubClasses() const {
  // With the largest first, the answer is the first bit that two rows share.
  auto Ranked = to_vector(make_filter_range(
      seq<RegClassId>(Classes.size()), [&](RegClassId Id) { return Classes[Id].IsAllocatable; }));
  stable_sort(Ranked, [&](RegClassId A, RegClassId B) {
    return Classes[A].NumMembers > Classes[B].NumMembers;
  });
  std::vector<BitVector> Rows(Classes.size(), BitVector(Ranked.size()));
  std::vector<size_t> FirstWords;
  constexpr unsigned WordBits = std::numeric_limits<uintptr_t>::digits;
  for (const auto &[Class, Row] : zip(Classes, Rows)) {
    for (const auto &[Rank, Id] : enumerate(Ranked))
      Row[Rank] = Class.SubClasses[Id];
    FirstWords.push_back(Row.none() ? Ranked.size() : Row.find_first() / WordBits);
  }
  const auto FindCommon = [&](size_t A, size_t B) -> RegClassId {
    if (Classes[A].IsAllocatable && Classes[B].SubClasses[A])
      return A;
    const ArrayRef<uintptr_t> First = Rows[A].getData();
    const ArrayRef<uintptr_t> Second = Rows[B].getData();
    for (size_t Word = std::max(FirstWords[A], FirstWords[B]); Word < First.size(); ++Word)
      if (const uintptr_t Shared = First[Word] & Second[Word])
        return Ranked[Word * WordBits + std::countr_zero(Shared)];
    return 0;
  };
  std::vector<RegClassId> Table;
  for (const size_t A : seq(Classes.size()))
    for (const size_t B : seq(Classes.size()))
      Table.push_back(Ranked.empty() ? 0 : FindCommon(A, B));
  return Table;
}

RegClassId RegisterModel::getSubClassWithSubReg(RegClassId Class, SubRegId Index) const {
  return findSubClass(Class, [&](RegClassId Id) { return Classes[Id].SubRegs.test(Index); });
}

RegClassId RegisterModel::findPartClass(RegClassId Class, SubRegId Index) const {
  if (!Classes[Class].Banks)
    return 0;
  for (const RegClassId Default : Banks[std::countr_zero(Classes[Class].Banks)].DefaultClasses)
    if (std::cmp_equal(Classes[Default].Size, SubRegIndices[Index].Size))
      return Default;
  return 0;
}

} // namespace tessel::tblgen

#include "TableWriter.h"

#include "RuleWriter.h"
#include "Semantics/SemanticsWriter.h"

using namespace llvm;

namespace tessel::tblgen {
namespace {

using table::NameKind;

class TableWriter : public TableSections {
public:
  explicit TableWriter(TargetModel &Target) : Target(Target), Model(Target.Registers) {}

  void addProcessors();
  void addTriples();
  void addConditions();
  void addRegisters();
  void addClassRelations();
  void addInstrs();
  void addCode(const BytecodeEmitter &Emitted, const EntryPoints &Entries);
  std::string finish();

private:
  /// Also makes it findable.
  table::String addName(NameKind Kind, size_t Index, StringRef Name);
  table::Slice addFeatureList(const Record &Def, StringRef Field);

  TargetModel &Target;
  const RegisterModel &Model;
  std::vector<std::pair<uint64_t, uint32_t>> Names;
};

} // namespace

table::String TableWriter::addName(NameKind Kind, size_t Index, StringRef Name) {
  if (!Name.empty())
    Names.emplace_back(table::hashName(Kind, Name),
                       static_cast<uint32_t>(Kind) << table::NameKindShift | Index);
  return addString(Name);
}

table::Slice TableWriter::addFeatureList(const Record &Def, StringRef Field) {
  const std::vector<const Record *> Listed = getDefList(Def, Field);
  return addIds(map_range(Listed, [&](const Record *Each) { return Target.getFeature(*Each); }));
}

void TableWriter::addProcessors() {
  for (const Record *Def : Target.Features)
    Features.push_back({addString(getText(*Def, "Name")), addFeatureList(*Def, "Implies")});
  for (const Record *Def : getDefs(Target.Records, "Processor")) {
    table::Slice Listed = addFeatureList(*Def, "Features");
    Listed.Size += addFeatureList(*Def, "TuneFeatures").Size;
    Processors.push_back({addString(getText(*Def, "Name")), Listed});
  }
}

void TableWriter::addTriples() {
  std::vector<const Record *> Defs = getDefs(Target.Records, "SupportedTriple");
  stable_sort(Defs, [](const Record *A, const Record *B) {
    return getText(*A, "OS").size() < getText(*B, "OS").size();
  });
  for (const Record *Def : Defs) {
    const std::vector<int64_t> Sizes = Def->getValueAsListOfInts("PointerSizes");
    if (getText(*Def, "Arch").empty() || Sizes.empty() ||
        any_of(Sizes, [](int64_t Size) { return Size <= 0 || Size > LLT::MaxScalarBits; }))
      fail("a triple needs an architecture, and pointer sizes of 1 to 65,535 bits", Def);
    Triples.push_back({addString(getText(*Def, "Arch")), addString(getText(*Def, "OS")),
                       addString(getText(*Def, "DefaultProcessor")),
                       addFeatureList(*Def, "Features"), addIds(Sizes)});
  }
  if (!Triples.empty())
    return;
  // With nothing said, a pointer is as wide as the largest class of plain integers.
  const RegisterModel::RegClass *Widest = nullptr;
  for (const RegisterModel::RegClass &Class : Model.Classes) {
    ModeChoice Mode = {Target.Modes.front()};
    if (Class.IsAllocatable && Class.Size <= 64 &&
        (Target.getTypes(*Class.Def, Mode) & Target.Types.Integers & ~Target.Types.Vectors).any() &&
        (!Widest ||
         std::pair(Class.NumMembers, Class.Size) > std::pair(Widest->NumMembers, Widest->Size)))
      Widest = &Class;
  }
  Triples.push_back({{}, {}, {}, {}, addIds(std::array{Widest ? Widest->Size : 64})});
}

void addTargetPredicates(TargetModel &Target) {
  for (const Record *Def : getDefs(Target.Records, "RefuseWhen"))
    Target.getPredicate(*Def->getValueAsDef("Condition"));
  for (const Record *Mode : Target.Modes)
    for (const Record *Def : getDefList(*Mode, "Predicates"))
      Target.getPredicate(*Def);
}

void TableWriter::addConditions() {
  for (const PredicateInfo &Predicate : Target.Predicates)
    Predicates.push_back({addString(Predicate.Name), 0,
                          Predicate.Condition->contains(Expr::Setting) ||
                              Predicate.Condition->contains(Expr::Hook)});
  for (const Record *Def : getDefs(Target.Records, "RefuseWhen"))
    Refusals.push_back({addString(getText(*Def, "Message")),
                        Target.getPredicate(*Def->getValueAsDef("Condition"))});
  const bool ClassesVary =
      any_of(Model.Classes, [](const auto &Class) { return !Class.ByMode.empty(); });
  for (const Record *Mode : Target.Modes) {
    SmallVector<unsigned> Ids;
    for (const Record *Def : getDefList(*Mode, "Predicates")) {
      Ids.push_back(Target.getPredicate(*Def));
      if (ClassesVary && Predicates[Ids.back()].IsPerFunction)
        fail("the mode " + Mode->getName() + " picks register classes, so " + Def->getName() +
                 " must be a guard on features alone",
             Mode);
    }
    Modes.push_back({addString(Mode->getName()), addIds(Ids)});
  }
  for (const Record *Def : Target.Settings) {
    const Record *Default = getDef(*Def, "DefaultRegister");
    Settings.push_back(
        {addString(Def->getName()), addString(getText(*Def, "Key")),
         addString(getText(*Def, "Text")),
         Default                                  ? table::SettingKind::Register
         : Def->isSubClassOf("FunctionSettingIs") ? table::SettingKind::Equals
                                                  : table::SettingKind::Integer,
         static_cast<int32_t>(Default ? Model.idOf(*Default) : Def->getValueAsInt("Default"))});
  }
}

void TableWriter::addRegisters() {
  for (const auto &[Id, Reg] : enumerate(Model.Registers))
    Registers.push_back(addName(NameKind::Register, Id, Reg.Name));
  for (const auto &[Id, Index] : enumerate(Model.SubRegIndices))
    SubRegIndices.push_back(
        {addName(NameKind::SubRegIndex, Id, Index.Def ? Index.Def->getName() : ""), Index.Offset,
         Index.Size});
  for (const auto &[Id, Class] : enumerate(Model.Classes))
    Classes.push_back({addName(NameKind::Class, Id, Class.Def ? Class.Def->getName().lower() : ""),
                       addIds(Class.ByMode), Class.Banks, Class.Size,
                       Model.getAllocatableClass(Id)});
  for (const auto &[Id, Bank] : enumerate(Model.Banks)) {
    Banks.push_back(
        {addName(NameKind::Bank, Id, Bank.Def ? getText(*Bank.Def, "Name").lower() : ""),
         Bank.OnlySize, Bank.CannotCopyFrom, Bank.OperandBanks});
    for (const RegClassId Class : Bank.DefaultClasses)
      DefaultClasses.push_back({Bank.OnlySize ? Bank.OnlySize : Model.Classes[Class].Size, Class,
                                static_cast<uint16_t>(Id)});
  }
}

static void setRow(std::vector<uint8_t> &Matrix, size_t Row, const BitVector &Bits) {
  Matrix.resize(divideCeil((Row + 1) * Bits.size(), 8));
  for (const unsigned Column : Bits.set_bits())
    Matrix[(Row * Bits.size() + Column) / 8] |= 1 << (Row * Bits.size() + Column) % 8;
}

void TableWriter::addClassRelations() {
  for (const auto &[Id, Class] : enumerate(Model.Classes)) {
    setRow(ClassMembers, Id, Class.Members);
    setRow(SubClassBits, Id, Class.SubClasses);
    for (size_t Other = 0; Other != Model.Classes.size(); ++Other)
      CommonSubClasses.push_back(Model.getCommonSubClass(Id, Other));
    for (size_t Index = 0; Index != Model.SubRegIndices.size(); ++Index)
      ClassesWithSubReg.push_back(Model.getSubClassWithSubReg(Id, Index));
  }
}

void TableWriter::addInstrs() {
  for (const Instruction &Instr : Target.Instrs.Instrs) {
    Instrs.push_back(
        {addName(NameKind::Instr, Instr.Opc, Instr.Name), static_cast<uint32_t>(Operands.size()),
         addIds(Instr.ImplicitDefs).Begin, Instr.Flags, static_cast<uint16_t>(Instr.Slots.size()),
         static_cast<uint8_t>(Instr.NumDefs), static_cast<uint8_t>(Instr.ImplicitDefs.size()),
         static_cast<uint16_t>(Instr.ImplicitUses.size())});
    addIds(Instr.ImplicitUses);
    append_range(Operands, Instr.Slots);
  }
  for (const auto &[Id, Name] : enumerate(Target.Intrinsics.all()))
    Intrinsics.push_back(addName(NameKind::Intrinsic, Id, Name));
}

void TableWriter::addCode(const BytecodeEmitter &Emitted, const EntryPoints &Entries) {
  for (const uint64_t Shape : Target.Shapes.all())
    Shapes.push_back(std::bit_cast<LLT>(Shape));
  for (const std::string &Flags : Target.TargetFlags.all())
    TargetFlags.push_back(addString(Flags));
  for (const Hook &Each : Target.Hooks.all())
    Hooks.push_back(addString(Each.Name));
  for (const std::string &Message : Target.Messages.all())
    Messages.push_back(addString(Message));
  Limits.push_back({Emitted.NumSlots, std::max(Emitted.NumLocals, Target.MaxHookResults),
                    TargetOpcode::FirstTargetOpcode});
  for (const Label Start : Entries.Roots)
    Roots.push_back(Emitted.Layout.getAddress(Start));
  for (const Label Start : Entries.CombineRoots)
    CombineRoots.push_back(Emitted.Layout.getAddress(Start));
  for (const auto &[Predicate, Start] : zip(Predicates, Entries.Predicates))
    Predicate.Code = Emitted.Layout.getAddress(Start);
  Bytecode = Emitted.Layout.getCode();
}

template <typename Element>
static table::Slice appendSection(std::string &Table, const std::vector<Element> &Section) {
  static_assert(std::has_unique_object_representations_v<Element>,
                "padding would vary between runs");
  Table.resize(alignTo(Table.size(), table::SectionAlignment));
  const table::Slice Place = {static_cast<uint32_t>(Table.size()),
                              static_cast<uint32_t>(Section.size())};
  Table.append(
      StringRef(reinterpret_cast<const char *>(Section.data()), Section.size() * sizeof(Element)));
  return Place;
}

std::string TableWriter::finish() {
  NameIndex.resize(PowerOf2Ceil(2 * Names.size()));
  for (auto [Place, Entry] : Names) {
    while (NameIndex[Place % NameIndex.size()])
      ++Place;
    NameIndex[Place % NameIndex.size()] = Entry;
  }
  table::Header Header;
  Header.TargetName = addString(Target.Name);
  std::string Table(sizeof(Header), '\0');
#define TESSEL_SECTION(Name, Element) Header.Name = appendSection(Table, Name);
  TESSEL_TABLE_SECTIONS(TESSEL_SECTION)
#undef TESSEL_SECTION
  Header.Size = Table.size();
  std::memcpy(Table.data(), &Header, sizeof(Header));
  Header.Checksum = xxh3_64bits(StringRef(Table).drop_front(offsetof(table::Header, TargetName)));
  std::memcpy(Table.data(), &Header, sizeof(Header));
  return Table;
}

std::string writeTable(TargetModel &Target, const RuleSet &Rules, const BytecodeEmitter &Bytecode,
                       const EntryPoints &Entries, Reporter &Report) {
  TableWriter Writer(Target);
  // The names that the reader looks up most come first, and so lie together.
  Writer.addInstrs();
  Writer.addRegisters();
  Writer.addClassRelations();
  Writer.addProcessors();
  Writer.addTriples();
  Writer.addConditions();
  writeSemantics(Target, Writer, Report);
  writeRules(Target, Rules, Writer);
  Writer.addCode(Bytecode, Entries);
  return Writer.finish();
}

} // namespace tessel::tblgen

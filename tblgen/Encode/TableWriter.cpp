#include "TableWriter.h"

#include "LookupWriter.h"
#include "RuleWriter.h"
#include "Semantics/SemanticsWriter.h"
#include "Table/Encode/Encode.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessel::tblgen {
namespace {

class TableWriter : public TableSections {
public:
  explicit TableWriter(TargetModel &Target) : Target(Target), Model(Target.Registers) {}

  void addProcessors();
  void addTriples();
  void addConditions(Reporter &Report);
  void addRegisters();
  void addClassRelations();
  void addInstrs();
  void addReadLimits();
  void addNumbered();

private:
  table::Slice addFeatureList(const Record &Def, StringRef Field);

  TargetModel &Target;
  const RegisterModel &Model;
};

} // namespace

table::Slice TableWriter::addFeatureList(const Record &Def, StringRef Field) {
  const std::vector<const Record *> Listed = getDefList(Def, Field);
  return addIds(map_range(Listed, [&](const Record *Each) { return Target.Features.idOf(*Each); }));
}

void TableWriter::addProcessors() {
  for (const Record *Def : Target.Features.Defs)
    Features.push_back({addString(getText(*Def, "Name")), addFeatureList(*Def, "Implies")});
  for (const Record *Def : getDefs(Target.Records, "IgnoredFeatures"))
    for (const StringRef Name : getTextList(*Def, "Names"))
      IgnoredFeatures.push_back({addString(Name), isSet(*Def, "MayBeOff")});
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

static bool isPerFunction(const Expr &Condition) {
  return Condition.contains(Expr::Setting) || Condition.contains(Expr::Hook);
}

/// Numbers the predicates that the description itself needs.
static void addTargetPredicates(TargetModel &Target) {
  for (const Record *Def : getDefs(Target.Records, "ReadLimit"))
    Target.getPredicate(requireDef(*Def, "RaisedWhen"));
  for (const Record *Def : getDefs(Target.Records, "RefuseWhen"))
    Target.getPredicate(*Def->getValueAsDef("Condition"));
  for (const Record *Mode : Target.Modes)
    for (const Record *Def : getDefList(*Mode, "Predicates"))
      if (const unsigned Id = Target.getPredicate(*Def);
          isPerFunction(*Target.Predicates[Id].Condition))
        Target.getConstantPredicate();
}

void TableWriter::addConditions(Reporter &Report) {
  for (const PredicateInfo &Predicate : Target.Predicates)
    Predicates.push_back({addString(Predicate.Name), isPerFunction(*Predicate.Condition)});
  for (const Record *Def : getDefs(Target.Records, "RefuseWhen"))
    Refusals.push_back({addString(getText(*Def, "Message")),
                        Target.getPredicate(*Def->getValueAsDef("Condition"))});
  const bool ClassesVary =
      any_of(Model.Classes, [](const auto &Class) { return !Class.ByMode.empty(); });
  for (const Record *Mode : Target.Modes) {
    SmallVector<unsigned> Ids;
    for (const Record *Def : getDefList(*Mode, "Predicates")) {
      Ids.push_back(Target.getPredicate(*Def));
      if (!ClassesVary || !Predicates[Ids.back()].IsPerFunction)
        continue;
      const std::string Message =
          formatv("the mode {0} picks register classes, so nothing is selected until {1} is a "
                  "guard on features alone; write `def : PredicateGuard<{1}, \"...\">;`",
                  describeDef(*Mode), Def->getName());
      Report.warn(Mode, Message);
      Refusals.push_back({addString(Message), Target.getConstantPredicate()});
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
  for (const auto &Reg : Model.Registers)
    Registers.push_back(addString(Reg.Name));
  for (const auto &Index : Model.SubRegIndices)
    SubRegIndices.push_back(
        {addString(Index.Def ? Index.Def->getName() : ""), Index.Offset, Index.Size});
  for (const auto &[Id, Class] : enumerate(Model.Classes))
    Classes.push_back({addString(Class.Def ? Class.Def->getName().lower() : ""),
                       addIds(Class.ByMode), Class.Banks, Class.Size,
                       Model.getAllocatableClass(Id)});
  for (const auto &[Id, Bank] : enumerate(Model.Banks)) {
    Banks.push_back({addString(Bank.Def ? getText(*Bank.Def, "Name").lower() : ""), Bank.OnlySize,
                     Bank.CannotCopyFrom, Bank.OperandBanks});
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
  CommonSubClasses = Model.tabulateCommonSubClasses();
  for (const auto &[Id, Class] : enumerate(Model.Classes)) {
    setRow(ClassMembers, Id, Class.Members);
    setRow(SubClassBits, Id, Class.SubClasses);
    for (size_t Index = 0; Index != Model.SubRegIndices.size(); ++Index)
      ClassesWithSubReg.push_back(Model.getSubClassWithSubReg(Id, Index));
  }
}

void TableWriter::addInstrs() {
  for (const Instruction &Instr : Target.Instrs.Instrs) {
    Instrs.push_back(
        {addString(Instr.Name), static_cast<uint32_t>(Operands.size()),
         addIds(Instr.ImplicitDefs).Begin, Instr.Flags, static_cast<uint16_t>(Instr.Slots.size()),
         static_cast<uint8_t>(Instr.NumDefs), static_cast<uint8_t>(Instr.ImplicitDefs.size()),
         static_cast<uint16_t>(Instr.ImplicitUses.size())});
    addIds(Instr.ImplicitUses);
    append_range(Operands, Instr.Slots);
  }
}

void TableWriter::addReadLimits() {
  const std::vector<const Record *> Defs = getDefs(Target.Records, "ReadLimit");
  if (Defs.empty())
    return;
  if (!isUInt<8>(Defs.size()))
    fail("a description may have at most 255 read limits", Defs.back());
  for (const Record *Def : Defs) {
    const unsigned Raising = Target.getPredicate(requireDef(*Def, "RaisedWhen"));
    if (Predicates[Raising].IsPerFunction || !isUInt<6>(getInt(*Def, "Count")) ||
        !isUInt<6>(getInt(*Def, "RaisedCount")))
      fail("a read limit needs counts of 0 to 63, and a predicate on features alone", Def);
    ReadLimits.push_back({Model.idOf(requireDef(*Def, "Bank")),
                          static_cast<uint32_t>(getInt(*Def, "Count")), Raising,
                          static_cast<uint32_t>(getInt(*Def, "RaisedCount")),
                          addIds(map_range(getDefList(*Def, "Exempt"),
                                           [&](const Record *Reg) { return Model.idOf(*Reg); }))});
  }
  for (const Instruction &Instr : Target.Instrs.Instrs) {
    const auto Found = find(Defs, Instr.Def ? getDef(*Instr.Def, "Reads") : nullptr);
    InstrReadLimits.push_back(Found == Defs.end() ? 0 : Found - Defs.begin() + 1);
  }
}

void TableWriter::addNumbered() {
  for (const std::string &Name : Target.Intrinsics.all())
    Intrinsics.push_back(addString(Name));
  for (const uint64_t Shape : Target.Shapes.all())
    Shapes.push_back(std::bit_cast<LLT>(Shape));
  for (const std::string &Flags : Target.TargetFlags.all())
    TargetFlags.push_back(addString(Flags));
  for (const Hook &Each : Target.Hooks.all()) {
    Hooks.push_back(addString(Each.Name));
    const SourceLine Place = Each.Def ? getSourceLine(*Each.Def) : SourceLine();
    HookLocations.push_back({addString(Place.File), Place.Line, 1});
  }
  for (const std::string &Message : Target.Messages.all())
    Messages.push_back(addString(Message));
}

table::Style chooseStyle(const TargetModel &Target, const RuleSet &Rules) {
  constexpr size_t MostRulesOfFastCode = 1000;
  return Rules.Rules.size() > MostRulesOfFastCode &&
                 getDefs(Target.Records, "PreferFastBytecode").empty()
             ? table::Style::Small
             : table::Style::Fast;
}

TableSections compileTable(TargetModel &Target, const RuleSet &Rules, table::Style Bytecode,
                           Reporter &Report) {
  addTargetPredicates(Target);
  TableWriter Writer(Target);
  // The names that the reader looks up most come first, and so lie together.
  Writer.addInstrs();
  Writer.addRegisters();
  Writer.addClassRelations();
  Writer.addProcessors();
  Writer.addTriples();
  // A cell may be the first to name a predicate.
  writeLookups(Target, Writer);
  Writer.addConditions(Report);
  Writer.addReadLimits();
  writeSemantics(Target, Writer, Report);
  writeRules(Target, Rules, Writer);
  Writer.addNumbered();
  Writer.Options = {{Bytecode, Target.MaxHookResults, TargetOpcode::FirstTargetOpcode}};
  Writer.TargetName = Writer.addString(Target.Name);
  Writer.indexNames();
  if (Error Fault = encodeRules(Writer))
    fail(toString(std::move(Fault)));
  return std::move(Writer);
}

std::string toStoredForm(TableSections Table) {
  Table.Roots = {};
  Table.Bytecode = {};
  return Table.join();
}

} // namespace tessel::tblgen

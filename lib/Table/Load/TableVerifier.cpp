// Checks the sections that describe the target.
#include "TableVerifier.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessel {
namespace {

/// How many things an id of this type can tell apart.
template <typename Id> constexpr size_t NumIds = size_t{std::numeric_limits<Id>::max()} + 1;

class DescriptionVerifier : public SectionChecker {
public:
  using SectionChecker::SectionChecker;

  void checkSizes();
  void checkTexts();
  void checkProcessors();
  void checkConditions();
  void checkClasses();
  void checkInstrs();
  void checkNames();

private:
  bool areIds(table::Slice List, size_t Limit) const {
    return isWithin(List, Target.IdLists.size()) &&
           all_of(Target.ids(List), [&](uint16_t Id) { return Id < Limit; });
  }
  bool isClass(uint32_t Class) const { return Class < Target.Classes.size(); }
  bool areBanks(uint32_t Bits) const { return uint64_t{Bits} >> Target.Banks.size() == 0; }
};

} // namespace

void DescriptionVerifier::checkSizes() {
  // Sets of banks are 32-bit masks, and entry 0 of most sections stands for "none".
  checkSize("Banks", Target.Banks.size(), 1, std::numeric_limits<uint32_t>::digits);
  checkSize("Options", Target.Options.size(), 1, 1);
  checkSize("HookLocations", Target.HookLocations.size(),
            Target.HookLocations.empty() ? 0 : Target.Hooks.size(), Target.Hooks.size());
  checkSize("Triples", Target.Triples.size(), 1, NumIds<uint16_t>);
  checkSize("Features", Target.Features.size(), 0, NumIds<uint16_t>);
  checkSize("Predicates", Target.Predicates.size(), 0, NumIds<uint16_t>);
  checkSize("Modes", Target.Modes.size(), 1, NumIds<uint16_t>);
  checkSize("Settings", Target.Settings.size(), 0, NumIds<uint8_t>);
  checkSize("Shapes", Target.Shapes.size(), 1, NumIds<ShapeId>);
  checkSize("Registers", Target.Registers.size(), 1, NumIds<PhysReg>);
  checkSize("SubRegIndices", Target.SubRegIndices.size(), 1, NumIds<SubRegId>);
  checkSize("Classes", Target.Classes.size(), 1, NumIds<RegClassId>);
  checkSize("Instrs", Target.Instrs.size(), 1, NumIds<Opcode>);
  checkSize("Intrinsics", Target.Intrinsics.size(), 1, NumIds<uint16_t>);
  checkSize("TargetFlags", Target.TargetFlags.size(), 1, NumIds<int8_t>);
  checkSize("Hooks", Target.Hooks.size(), 0, NumIds<uint16_t>);
  const auto CheckMatrix = [&](StringRef Section, size_t Size, size_t Columns, size_t PerEntry) {
    const size_t Expected = divideCeil(Target.Classes.size() * Columns, PerEntry);
    checkSize(Section, Size, Expected, Expected);
  };
  CheckMatrix("ClassMembers", Target.ClassMembers.size(), Target.Registers.size(), 8);
  CheckMatrix("SubClassBits", Target.SubClassBits.size(), Target.Classes.size(), 8);
  CheckMatrix("CommonSubClasses", Target.CommonSubClasses.size(), Target.Classes.size(), 1);
  CheckMatrix("ClassesWithSubReg", Target.ClassesWithSubReg.size(), Target.SubRegIndices.size(), 1);
}

void DescriptionVerifier::checkTexts() {
  const auto IsString = [&](table::String Text) { return isString(Text); };
  checkEach("the header", ArrayRef(Target.TargetName), IsString);
  checkEach("Registers", Target.Registers, IsString);
  checkEach("Intrinsics", Target.Intrinsics, IsString);
  checkEach("TargetFlags", Target.TargetFlags, IsString);
  checkEach("Hooks", Target.Hooks, IsString);
  checkEach("Messages", Target.Messages, IsString);
}

void DescriptionVerifier::checkProcessors() {
  const size_t NumFeatures = Target.Features.size();
  checkEach("Triples", Target.Triples, [&](const table::Triple &Each) {
    return isString(Each.Arch) && isString(Each.OS) && isString(Each.DefaultProcessor) &&
           areIds(Each.Features, NumFeatures) && Each.PointerSizes.Size != 0 &&
           areIds(Each.PointerSizes, LLT::MaxScalarBits + 1) &&
           !is_contained(Target.ids(Each.PointerSizes), 0);
  });
  checkEach("Features", Target.Features, [&](const table::Feature &Each) {
    return isString(Each.Name) && areIds(Each.Implies, NumFeatures);
  });
  checkEach("IgnoredFeatures", Target.IgnoredFeatures,
            [&](const table::IgnoredFeature &Each) { return isString(Each.Name); });
  checkEach("Processors", Target.Processors, [&](const table::Processor &Each) {
    return isString(Each.Name) && areIds(Each.Features, NumFeatures);
  });
}

void DescriptionVerifier::checkConditions() {
  checkEach("Predicates", Target.Predicates,
            [&](const table::Predicate &Each) { return isString(Each.Name); });
  checkEach("Refusals", Target.Refusals, [&](const table::Refusal &Each) {
    return isString(Each.Message) && Each.Predicate < Target.Predicates.size();
  });
  checkEach("Modes", Target.Modes, [&](const table::Mode &Each) {
    return isString(Each.Name) && areIds(Each.Predicates, Target.Predicates.size());
  });
  checkEach("Settings", Target.Settings, [&](const table::Setting &Each) {
    return isString(Each.Name) && isString(Each.Key) && isString(Each.Text) &&
           Each.Kind <= table::SettingKind::Register &&
           (Each.Kind != table::SettingKind::Register ||
            static_cast<uint32_t>(Each.Default) < Target.Registers.size());
  });
}

void DescriptionVerifier::checkClasses() {
  checkEach("Shapes", Target.Shapes, [&](const LLT &Each) {
    if (&Each == Target.Shapes.begin())
      return !Each.isValid();
    const LLT Element = LLT::scalar(Each.getScalarSizeInBits());
    return Each == (Each.isVector() ? LLT::vector(Each.getNumElements(), Element, Each.isScalable())
                                    : Element);
  });
  checkEach("SubRegIndices", Target.SubRegIndices,
            [&](const table::SubRegIndex &Each) { return isString(Each.Name); });
  checkEach("Classes", Target.Classes, [&](const table::RegClass &Each) {
    return isString(Each.Name) && areIds(Each.ByMode, Target.Classes.size()) &&
           (Each.ByMode.Size == 0 || Each.ByMode.Size == Target.Modes.size()) &&
           areBanks(Each.Banks) && isClass(Each.Allocatable);
  });
  const auto IsClass = [&](RegClassId Class) { return isClass(Class); };
  checkEach("CommonSubClasses", Target.CommonSubClasses, IsClass);
  checkEach("ClassesWithSubReg", Target.ClassesWithSubReg, IsClass);
  checkEach("Banks", Target.Banks, [&](const table::Bank &Each) {
    return isString(Each.Name) && areBanks(Each.CannotCopyFrom | Each.OperandBanks);
  });
  checkEach("DefaultClasses", Target.DefaultClasses, [&](const table::DefaultClass &Each) {
    return isClass(Each.Class) && Each.Bank < Target.Banks.size();
  });
}

void DescriptionVerifier::checkInstrs() {
  checkEach("Options", Target.Options, [&](const table::Options &Each) {
    return Each.NumLocals <= NumIds<uint8_t> && Each.NumStandardOpcodes <= Target.Instrs.size();
  });
  checkEach("HookLocations", Target.HookLocations,
            [&](const table::FormLocation &Each) { return isString(Each.File); });
  checkEach("ReadLimits", Target.ReadLimits, [&](const table::ReadLimit &Each) {
    return Each.Bank < Target.Banks.size() && Each.RaisedWhen < Target.Predicates.size() &&
           areIds(Each.Exempt, Target.Registers.size());
  });
  checkEach("InstrReadLimits", Target.InstrReadLimits,
            [&](uint8_t Each) { return Each <= Target.ReadLimits.size(); });
  checkEach("Operands", Target.Operands, [&](const table::Operand &Each) {
    return isClass(Each.Class) && Each.Role <= table::OperandRole::RegisterOrImmediate;
  });
  checkEach("Instrs", Target.Instrs, [&](const table::Instr &Each) {
    const uint32_t NumImplicit = uint32_t{Each.NumImplicitDefs} + Each.NumImplicitUses;
    return isString(Each.Name) &&
           areIds({Each.FirstImplicit, NumImplicit}, Target.Registers.size()) &&
           isWithin({Each.FirstOperand, Each.NumOperands}, Target.Operands.size()) &&
           Each.NumOperands < table::Operand::None && Each.NumDefs <= Each.NumOperands &&
           all_of(
               Target.getOperands(Each),
               [&](const table::Operand &Operand) {
                 return Operand.TiedTo == table::Operand::None || Operand.TiedTo < Each.NumOperands;
               });
  });
}

void DescriptionVerifier::checkNames() {
  const auto IsNamed = [&](uint32_t Kind, uint32_t Index) {
    return isUInt<8>(Kind) && Index < Target.countNames(static_cast<table::NameKind>(Kind));
  };
  checkEach("Rules", Target.Rules,
            [](const table::Rule &Each) { return is_contained(table::AllStages, Each.Of); });
  checkEach("LookupCells", Target.LookupCells, [&](const table::LookupCell &Each) {
    if (Each.Kind == table::LookupCell::Text || Each.Kind == table::LookupCell::Predicate)
      return static_cast<uint32_t>(Each.Value) < (Each.Kind == table::LookupCell::Text
                                                      ? Target.Messages.size()
                                                      : Target.Predicates.size());
    return Each.Kind == table::LookupCell::Integer || IsNamed(Each.Kind, Each.Value);
  });
  checkEach("LookupRows", Target.LookupRows, [&](const table::LookupRow &Each) {
    return isString(Each.Table) && Each.Cells.Size != 0 &&
           isWithin(Each.Cells, Target.LookupCells.size());
  });
  // A search masks its place, and ends at an empty entry.
  const size_t Size = Target.NameIndex.size();
  const size_t Used = Size - count(Target.NameIndex, 0U);
  checkSize("NameIndex", Size, std::max<size_t>(PowerOf2Ceil(Size), Used + 1), Size);
  checkEach("NameIndex", Target.NameIndex, [&](uint32_t Entry) {
    return Entry == 0 || IsNamed(Entry >> table::NameKindShift,
                                 Entry & maskTrailingOnes<uint32_t>(table::NameKindShift));
  });
}

Error verifyDescription(const TargetDescription &Target) {
  DescriptionVerifier Verifier(Target);
  Verifier.checkSizes();
  Verifier.checkTexts();
  Verifier.checkProcessors();
  Verifier.checkConditions();
  Verifier.checkClasses();
  Verifier.checkInstrs();
  Verifier.checkNames();
  return Verifier.takeFault();
}

} // namespace tessel

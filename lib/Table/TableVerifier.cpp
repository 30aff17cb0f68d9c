// Checks the sections that describe the target.
#include "TableVerifier.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/DJB.h"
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
  void checkNameIndex();

private:
  bool areIds(table::Slice List, size_t Limit) const {
    return isWithin(List, Target.IdLists.size()) &&
           all_of(Target.ids(List), [&](uint16_t Id) { return Id < Limit; });
  }
  bool isClass(uint32_t Class) const { return Class < Target.Classes.size(); }
  bool areBanks(uint32_t Bits) const { return uint64_t{Bits} >> Target.Banks.size() == 0; }
  size_t countNames(table::NameKind Kind) const;
};

} // namespace

void DescriptionVerifier::checkSizes() {
  // Sets of banks are 32-bit masks, and entry 0 of most sections stands for "none".
  checkSize("Banks", Target.Banks.size(), 1, std::numeric_limits<uint32_t>::digits);
  checkSize("Limits", Target.Limits.size(), 1, 1);
  checkSize("Triples", Target.Triples.size(), 1, NumIds<uint16_t>);
  checkSize("Features", Target.Features.size(), 0, NumIds<uint16_t>);
  checkSize("Predicates", Target.Predicates.size(), 0, NumIds<uint16_t>);
  checkSize("Modes", Target.Modes.size(), 1, NumIds<uint16_t>);
  checkSize("Settings", Target.Settings.size(), 0, NumIds<uint8_t>);
  checkSize("Shapes", Target.Shapes.size(), 1, NumIds<ShapeId>);
  checkSize("Registers", Target.Registers.size(), 1, NumIds<PhysReg>);
  checkSize("SubRegIndices", Target.SubRegIndices.size(), 1, NumIds<SubRegId>);
  checkSize("Classes", Target.Classes.size(), 1, NumIds<RegClassId>);
  checkSize("Instrs", Target.Instrs.size(), TargetOpcode::FirstTargetOpcode, NumIds<Opcode>);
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
  checkEach("Processors", Target.Processors, [&](const table::Processor &Each) {
    return isString(Each.Name) && areIds(Each.Features, NumFeatures);
  });
}

void DescriptionVerifier::checkConditions() {
  checkEach("Predicates", Target.Predicates, [&](const table::Predicate &Each) {
    return isString(Each.Name) && Each.Code < Target.Bytecode.size();
  });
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
  static constexpr auto StandardNames = std::to_array<StringLiteral>({
#define HANDLE_TARGET_OPCODE(Name) #Name,
#include "llvm/Support/TargetOpcodes.def"
#undef HANDLE_TARGET_OPCODE
  });
  checkEach("Limits", Target.Limits, [](const table::Limits &Each) {
    // The executor allocates their product.
    return Each.NumSlots <= NumIds<uint8_t> && Each.NumLocals <= NumIds<uint8_t> &&
           Each.NumStandardOpcodes == TargetOpcode::FirstTargetOpcode;
  });
  checkEach("Operands", Target.Operands, [&](const table::Operand &Each) {
    return isClass(Each.Class) && Each.Role <= table::OperandRole::RegisterOrImmediate;
  });
  checkEach("Instrs", Target.Instrs, [&](const table::Instr &Each) {
    const size_t Opc = &Each - Target.Instrs.begin();
    const uint32_t NumImplicit = uint32_t{Each.NumImplicitDefs} + Each.NumImplicitUses;
    return isString(Each.Name) &&
           areIds({Each.FirstImplicit, NumImplicit}, Target.Registers.size()) &&
           isWithin({Each.FirstOperand, Each.NumOperands}, Target.Operands.size()) &&
           Each.NumOperands < table::Operand::None && Each.NumDefs <= Each.NumOperands &&
           (Opc >= StandardNames.size() || Target.str(Each.Name) == StandardNames[Opc]) &&
           all_of(
               Target.getOperands(Each),
               [&](const table::Operand &Operand) {
                 return Operand.TiedTo == table::Operand::None || Operand.TiedTo < Each.NumOperands;
               });
  });
}

size_t DescriptionVerifier::countNames(table::NameKind Kind) const {
  switch (Kind) {
  case table::NameKind::Instr:
    return Target.Instrs.size();
  case table::NameKind::Register:
    return Target.Registers.size();
  case table::NameKind::Class:
    return Target.Classes.size();
  case table::NameKind::Bank:
    return Target.Banks.size();
  case table::NameKind::SubRegIndex:
    return Target.SubRegIndices.size();
  case table::NameKind::Intrinsic:
    return Target.Intrinsics.size();
  }
  return 0;
}

void DescriptionVerifier::checkNameIndex() {
  // A search masks its place, and ends at an empty entry.
  const size_t Size = Target.NameIndex.size();
  const size_t Used = Size - count(Target.NameIndex, 0U);
  checkSize("NameIndex", Size, std::max<size_t>(PowerOf2Ceil(Size), Used + 1), Size);
  checkEach("NameIndex", Target.NameIndex, [&](uint32_t Entry) {
    return Entry == 0 ||
           (Entry & maskTrailingOnes<uint32_t>(table::NameKindShift)) <
               countNames(static_cast<table::NameKind>(Entry >> table::NameKindShift));
  });
}

/// The reader holds generic instructions to their descriptions, and C++ that knows LLVM's opcodes
/// then takes their operands on trust. So a table must describe those opcodes as LLVM 22 does.
static bool hasStandardOperands(const TargetDescription &Target) {
  constexpr uint32_t StandardHash = 0xe3c9c55a;
  std::string Facts;
  for (const table::Instr &Each : Target.Instrs.take_front(TargetOpcode::FirstTargetOpcode)) {
    for (const table::InstrFlag Flag :
         {table::IsGeneric, table::IsVariadic, table::HasVariadicDefs, table::IsDebug})
      Facts += static_cast<char>(Each.is(Flag));
    if (!Each.is(table::IsGeneric))
      continue;
    Facts += {static_cast<char>(Each.NumDefs), static_cast<char>(Each.NumOperands)};
    for (const table::Operand &Operand : Target.getOperands(Each))
      Facts += {static_cast<char>(Operand.Role == table::OperandRole::Immediate),
                static_cast<char>(Operand.TypeIndex)};
  }
  return djbHash(Facts) == StandardHash;
}

Error verifyDescription(const TargetDescription &Target) {
  DescriptionVerifier Verifier(Target);
  Verifier.checkSizes();
  Verifier.checkTexts();
  Verifier.checkProcessors();
  Verifier.checkConditions();
  Verifier.checkClasses();
  Verifier.checkInstrs();
  Verifier.checkNameIndex();
  if (Error Fault = Verifier.takeFault())
    return Fault;
  return hasStandardOperands(Target)
             ? Error::success()
             : createStringError("its generic opcodes do not have the operands of LLVM 22's");
}

} // namespace tessel

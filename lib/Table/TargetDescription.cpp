#include "tessel/Table/TargetDescription.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace tessel {

using table::NameKind;

template <typename Element>
static ArrayRef<Element> getSection(StringRef Table, table::Slice Section) {
  return {reinterpret_cast<const Element *>(Table.data() + Section.Begin), Section.Size};
}

TargetDescription::TargetDescription(StringRef Table) {
  const auto &Header = *reinterpret_cast<const table::Header *>(Table.data());
  TargetName = Header.TargetName;
#define TESSEL_SECTION(Name, Element) Name = getSection<Element>(Table, Header.Name);
  TESSEL_TABLE_SECTIONS(TESSEL_SECTION)
#undef TESSEL_SECTION
}

StringRef TargetDescription::getName(NameKind Kind, unsigned Index) const {
  switch (Kind) {
  case NameKind::Instr:
    return str(Instrs[Index].Name);
  case NameKind::Register:
    return str(Registers[Index]);
  case NameKind::Class:
    return str(Classes[Index].Name);
  case NameKind::Bank:
    return str(Banks[Index].Name);
  case NameKind::SubRegIndex:
    return str(SubRegIndices[Index].Name);
  case NameKind::Intrinsic:
    return str(Intrinsics[Index]);
  }
  return {};
}

size_t TargetDescription::countNames(NameKind Kind) const {
  switch (Kind) {
  case NameKind::Instr:
    return Instrs.size();
  case NameKind::Register:
    return Registers.size();
  case NameKind::Class:
    return Classes.size();
  case NameKind::Bank:
    return Banks.size();
  case NameKind::SubRegIndex:
    return SubRegIndices.size();
  case NameKind::Intrinsic:
    return Intrinsics.size();
  }
  return 0;
}

std::optional<unsigned> TargetDescription::find(NameKind Kind, StringRef Name) const {
  const size_t Mask = NameIndex.size() - 1;
  for (size_t Place = table::hashName(Kind, Name); const uint32_t Entry = NameIndex[Place & Mask];
       ++Place) {
    const unsigned Index = Entry & ((1U << table::NameKindShift) - 1);
    if (Entry >> table::NameKindShift == static_cast<unsigned>(Kind) &&
        getName(Kind, Index) == Name)
      return Index;
  }
  return std::nullopt;
}

ShapeId TargetDescription::findShape(LLT Type) const {
  const LLT *Found = llvm::find(Shapes, Type.getShape());
  return Found == Shapes.end() ? 0 : Found - Shapes.begin();
}

SubRegId TargetDescription::findSubRegIndex(unsigned Offset, unsigned Size) const {
  for (size_t Index = 1; Index < SubRegIndices.size(); ++Index)
    if (std::cmp_equal(SubRegIndices[Index].Offset, Offset) &&
        std::cmp_equal(SubRegIndices[Index].Size, Size))
      return Index;
  return 0;
}

BankId TargetDescription::getBankOfClass(RegClassId Class, unsigned SizeInBits) const {
  BankId General = 0;
  for (uint32_t Candidates = Classes[Class].Banks; Candidates; Candidates &= Candidates - 1) {
    const BankId Bank = std::countr_zero(Candidates);
    if (Banks[Bank].OnlySize == 0)
      General = General ? General : Bank;
    else if (Banks[Bank].OnlySize == SizeInBits)
      return Bank;
  }
  return General;
}

} // namespace tessel

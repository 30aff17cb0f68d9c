// A read-only view of a compiled table.
#pragma once

#include "tessel/Table/TableFormat.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace tessel {

/// A target's registers, classes, banks, instructions, processors and bytecode.
/// It points into the table, which must outlive it, and may be shared between threads.
class TargetDescription {
public:
  /// The table is trusted, and aligned to table::SectionAlignment.
  explicit TargetDescription(llvm::StringRef Table);
  TargetDescription() = default;

  table::String TargetName;
#define TESSEL_SECTION(Name, Element) llvm::ArrayRef<Element> Name;
  TESSEL_TABLE_SECTIONS(TESSEL_SECTION)
#undef TESSEL_SECTION

  llvm::StringRef getName() const { return str(TargetName); }
  llvm::StringRef str(table::String Text) const { return {Strings.data() + Text.Begin, Text.Size}; }
  llvm::ArrayRef<uint16_t> ids(table::Slice List) const {
    return IdLists.slice(List.Begin, List.Size);
  }

  /// Names are spelled as in MIR, without `$` or `@`.
  std::optional<unsigned> find(table::NameKind Kind, llvm::StringRef Name) const;
  llvm::StringRef getName(table::NameKind Kind, unsigned Index) const;
  size_t countNames(table::NameKind Kind) const;
  /// By opcode: where matching starts, or zero if it has no rules.
  llvm::ArrayRef<uint32_t> getRoots(table::Stage Of, unsigned Mode) const {
    return Roots.slice((static_cast<size_t>(Of) * Modes.size() + Mode) * Instrs.size(),
                       Instrs.size());
  }

  ShapeId findShape(LLT Type) const;
  /// Zero if no index names exactly these bits.
  SubRegId findSubRegIndex(unsigned Offset, unsigned Size) const;

  llvm::ArrayRef<table::Operand> getOperands(const table::Instr &Desc) const {
    return {Operands.data() + Desc.FirstOperand, Desc.NumOperands};
  }
  llvm::ArrayRef<PhysReg> getImplicitDefs(const table::Instr &Desc) const {
    return {IdLists.data() + Desc.FirstImplicit, Desc.NumImplicitDefs};
  }
  llvm::ArrayRef<PhysReg> getImplicitUses(const table::Instr &Desc) const {
    return {IdLists.data() + Desc.FirstImplicit + Desc.NumImplicitDefs, Desc.NumImplicitUses};
  }

  const table::ReadLimit *findReadLimit(Opcode Opc) const {
    return Opc < InstrReadLimits.size() && InstrReadLimits[Opc]
               ? &ReadLimits[InstrReadLimits[Opc] - 1]
               : nullptr;
  }

  /// The class itself, or the one that it stands for in the mode.
  RegClassId resolveClass(RegClassId Class, unsigned Mode) const {
    return Classes[Class].ByMode.Size ? ids(Classes[Class].ByMode)[Mode] : Class;
  }
  bool contains(RegClassId Class, PhysReg Reg) const {
    return testBit(ClassMembers, Class * Registers.size() + Reg);
  }
  bool isSubClass(RegClassId Sub, RegClassId Super) const {
    return testBit(SubClassBits, Super * Classes.size() + Sub);
  }
  /// The largest allocatable class within both, preferring A; zero if there is none.
  RegClassId getCommonSubClass(RegClassId A, RegClassId B) const {
    return CommonSubClasses[A * Classes.size() + B];
  }
  /// The largest allocatable class within Class whose registers all have the subregister.
  RegClassId getSubClassWithSubReg(RegClassId Class, SubRegId Index) const {
    return ClassesWithSubReg[Class * SubRegIndices.size() + Index];
  }
  /// The bank of a value of this size in a register of this class.
  BankId getBankOfClass(RegClassId Class, unsigned SizeInBits) const;

private:
  static bool testBit(llvm::ArrayRef<uint8_t> Bits, size_t Index) {
    return (Bits[Index / 8] >> Index % 8 & 1) != 0;
  }
};

} // namespace tessel

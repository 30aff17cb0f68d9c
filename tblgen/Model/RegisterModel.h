// The registers, tuples, subregisters, classes and banks of a description.
#pragma once

#include "ValueTypes.h"

#include "tessel/Table/Ids.h"
#include "tessel/Table/LLT.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/TableGen/SetTheory.h"

namespace tessel::tblgen {

/// Entry 0 of each list stands for "none".
class RegisterModel {
public:
  struct Register {
    std::string Name;
    llvm::SmallVector<std::pair<SubRegId, PhysReg>, 2> Parts;
  };
  struct SubRegIndex {
    const Record *Def;
    int Offset;
    int Size;
  };
  struct RegClass {
    const Record *Def = nullptr;
    /// For a RegClassByHwMode, the class in each mode. It then has no members of its own, and
    /// the least of their sizes.
    std::vector<RegClassId> ByMode;
    llvm::BitVector Members;
    /// The subregister indices that all members have.
    llvm::BitVector SubRegs;
    /// Those that some member has.
    llvm::BitVector AnySubRegs;
    /// The classes that lie within this one, itself included.
    llvm::BitVector SubClasses;
    unsigned NumMembers = 0;
    unsigned Size = 0;
    uint32_t Banks = 0;
    bool IsAllocatable = false;
  };
  struct Bank {
    /// An empty list stands for any shape.
    bool mayHold(llvm::ArrayRef<LLT> Shapes) const {
      return !OnlySize || Shapes.empty() ||
             llvm::any_of(Shapes, [&](LLT Shape) { return Shape.getSizeInBits() == OnlySize; });
    }

    const Record *Def = nullptr;
    std::vector<RegClassId> DefaultClasses;
    uint32_t CannotCopyFrom = 0;
    uint32_t OperandBanks = 0;
    unsigned OnlySize = 0;
  };

  RegisterModel(IndexedRecords &Records, llvm::ArrayRef<const Record *> Modes);

  /// The index of a register, subregister index, class or bank in its list.
  unsigned idOf(const Record &Def) const;
  /// The class that a class or RegisterOperand names; zero for any other record.
  RegClassId getClassOf(const Record *Operand) const;
  /// The class that a RegClassByHwMode stands for in this mode; any other class itself.
  RegClassId resolve(RegClassId Class, ModeChoice &Mode) const;
  /// In bits, or -1 if unknown.
  int getSubRegSize(SubRegId Index, ModeChoice &Mode) const;
  /// Whether Part is Whole, or lies within it.
  bool isWithin(PhysReg Part, PhysReg Whole) const;
  /// The largest allocatable class within Class that passes the test, preferring Class itself.
  RegClassId findSubClass(RegClassId Class, llvm::function_ref<bool(RegClassId)> Passes) const;
  RegClassId getAllocatableClass(RegClassId Class) const;
  /// For each pair, by rows: the largest allocatable class within both.
  std::vector<RegClassId> tabulateCommonSubClasses() const;
  RegClassId getSubClassWithSubReg(RegClassId Class, SubRegId Index) const;
  /// A class for one part of a register of Class: its bank's default for the part's size, or zero.
  RegClassId findPartClass(RegClassId Class, SubRegId Index) const;

  std::vector<Register> Registers = {{"noreg", {}}};
  std::vector<SubRegIndex> SubRegIndices = {{nullptr, -1, -1}};
  std::vector<RegClass> Classes = {{}};
  std::vector<Bank> Banks = {{}};

private:
  class TupleExpander;

  void addRegister(const Record &Def);
  void setParts(const Record &Def, llvm::ArrayRef<const Record *> Indices,
                llvm::ArrayRef<const Record *> Parts);
  std::vector<llvm::BitVector> findSubRegs() const;
  void readClasses(const IndexedRecords &Records, llvm::ArrayRef<const Record *> Modes);
  void relateClasses();
  void coverParts(llvm::BitVector &Covered) const;
  void readBank(const IndexedRecords &Records, const Record &Def);

  llvm::SetTheory Sets;
  llvm::DenseMap<const Record *, unsigned> Ids;
  /// Tuples get bare records, so that set operators can work on them.
  std::vector<std::unique_ptr<Record>> TupleRecords;
};

} // namespace tessel::tblgen

// All that a description says of its target, apart from the rules.
#pragma once

#include "Expr.h"
#include "FeatureModel.h"
#include "InstrModel.h"
#include "Numbering.h"
#include "Reporter.h"
#include "StandIns.h"
#include "ValueTypes.h"

#include "llvm/Support/StringSaver.h"

namespace tessel::tblgen {

/// C++ that a table calls by name.
struct Hook {
  /// Which names its code expects.
  enum Kind : uint8_t {
    Declared,
    Immediate,
    APIntImmediate,
    APFloatImmediate,
    Leaf,
    Instr,
    Predicate
  };

  std::string Name;
  Kind HookKind = Declared;
  llvm::StringRef Code = {};
  /// The record that holds the code, or names the function.
  const Record *Def = nullptr;

  bool operator<(const Hook &Other) const { return Name < Other.Name; }
};

/// For a hook made from the code in Def. An anonymous record goes by its GISelPredicateCode, which
/// its contract is about, since its number would change with any edit.
std::string getHookName(llvm::StringRef Kind, const Record &Def);

struct PredicateInfo {
  std::string Name;
  const Expr *Condition;
};

class TargetModel {
public:
  explicit TargetModel(IndexedRecords &Records);

  /// The types that a class, RegisterOperand, Operand, ValueOn or ValueType allows.
  TypeSet getTypes(const Record &Constraint, ModeChoice &Mode) const;
  /// The types that some class holds.
  TypeSet getLegalTypes(ModeChoice &Mode);
  /// A bit for each bank that holds one of the types in some mode.
  uint32_t getBanksOf(const TypeSet &Held) const;
  ShapeId getShape(LLT Shape) { return Shapes.add(Shape.getRaw()); }

  /// Compiles a Predicate record on first use.
  unsigned getPredicate(const Record &Def);
  /// One that always holds.
  unsigned getConstantPredicate() { return addPredicate("true", Exprs.getInt(1)); }
  /// A predicate that holds exactly in this mode.
  unsigned getModePredicate(size_t Mode);
  unsigned addHook(const Hook &Added);
  /// A `.tsl` file cannot hold C++, so a slip in a guard would show only on loading it.
  void warnOfInlineHooks(Reporter &Report, bool EmitsCpp) const;

  const IndexedRecords &Records;
  llvm::StringRef Name;
  /// The default mode is first.
  std::vector<const Record *> Modes;
  FeatureModel Features;
  std::vector<const Record *> Settings;
  ValueTypes Types;
  RegisterModel Registers;
  InstrModel Instrs;
  ExprPool Exprs;
  /// For text that is in no record.
  llvm::BumpPtrAllocator Arena;
  llvm::StringSaver Strings{Arena};
  StandIns Given;

  /// By code that is no guard: why not.
  llvm::StringMap<std::string> GuardFaults;
  /// By fragment and transform: whether its code for SelectionDAG is a guard on a constant.
  llvm::DenseMap<const Record *, bool> ReadsOnlyValue;

  // What the rules have named so far.
  std::vector<PredicateInfo> Predicates;
  unsigned MaxHookResults = 0;
  Numbering<uint64_t> Shapes{"shapes of type in its patterns", 256, {0}};
  Numbering<std::string> Intrinsics{"intrinsics in its patterns", 65535, {""}};
  Numbering<std::string> TargetFlags{"target flags", 128, {""}};
  Numbering<std::string> Messages{"messages", 65535};
  Numbering<Hook> Hooks{"hooks", 65535};

private:
  TypeSet readTypes(const Record &Constraint, ModeChoice &Mode) const;
  const Expr *readFeatureTest(const llvm::Init *Test);
  unsigned addPredicate(const llvm::Twine &PredicateName, const Expr *Condition);

  std::vector<TypeSet> BankTypes;
  /// From a constraint and a mode to the types, and whether they depend on the mode.
  mutable llvm::DenseMap<std::pair<const Record *, const Record *>, std::pair<TypeSet, bool>>
      KnownTypes;
  llvm::DenseMap<const Expr *, unsigned> PredicateIds;
  llvm::DenseMap<const Record *, unsigned> PredicateOfRecord;
  llvm::DenseMap<const Record *, std::pair<TypeSet, bool>> LegalTypes;
};

} // namespace tessel::tblgen

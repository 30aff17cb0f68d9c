// Works out the types of the values in a pattern's input.
#pragma once

#include "Model/TargetModel.h"
#include "PatternTree.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

namespace tessel::tblgen {

/// Stated is how many results a `set` names, for an instruction that may have any number.
unsigned countResults(const TargetModel &Target, const PatternNode &Node, unsigned Stated);

/// The types that the alternatives of one pattern have given its names.
using TypesByName = llvm::StringMap<TypeSet>;

/// Keeps a set of possible types for each value, and narrows the sets until nothing changes.
class TypeInference {
public:
  TypeInference(TargetModel &Target, ModeChoice &Mode)
      : Target(Target), Types(Target.Types), Mode(Mode) {}

  /// Adds what the input says. ResultNames, if any, are the nodes that `set` gave the results.
  void addInput(const PatternNode &Input, llvm::ArrayRef<PatternNode> ResultNames);
  /// Adds what an output says of the names in it, and of the input's results from FirstResult on.
  /// Returns the number of results that it yields.
  unsigned addOutput(const PatternNode &Output, unsigned FirstResult);
  /// In a rule, a value must end with one shape unless its author listed several. In a matcher it
  /// may stay open. Shared settles names that nothing else does, and learns of those in this input.
  void solve(bool IsRule, TypesByName *Shared = nullptr);

  unsigned getNumResults() const { return Results.size(); }
  const TypeSet &getTypes(const PatternNode &Node) const { return get(NodeVars.at(&Node)).Set; }
  const TypeSet &getResultTypes(unsigned Index) const { return get(Results[Index]).Set; }
  /// What a ValueType stands for in this mode.
  const ValueType &getOnlyType(const Record &Type) const;
  /// Whether some class holds a float of this size in its IEEE format.
  bool hasStandardFloat(unsigned Size) const;
  size_t hashTypes() const;
  /// The shapes that a value must have, or none if it needs no test.
  llvm::SmallVector<LLT, 4> getShapesToTest(const PatternNode &Node) const {
    return getShapesToTest(NodeVars.at(&Node));
  }
  llvm::SmallVector<LLT, 4> getResultShapesToTest(unsigned Index) const {
    return getShapesToTest(Results[Index]);
  }

private:
  using Var = unsigned;
  struct Variable {
    TypeSet Set;
    std::string Name;
    /// Its author listed the types.
    bool IsListed = false;
    /// An address, a constant or an operand that is no register: its type does not pick the rule.
    bool MayStayOpen = false;
    /// Its author gave it only a bank, or it is an operand that has a class and perhaps no type.
    bool IsUntyped = false;
    bool IsPointer = false;
  };
  using Relation = bool (*)(const ValueTypes &, const ValueType &, const ValueType &);
  struct Link {
    Var First, Second;
    Relation Holds;
    /// A fixed vector may be part of a scalable one, but only if the pattern says so.
    bool IsSubVector = false;
  };

  Variable &get(Var V) { return Variables[Classes.findLeader(V)]; }
  const Variable &get(Var V) const { return Variables[Classes.findLeader(V)]; }
  Var create(const llvm::Twine &Name);
  void narrow(Var V, const TypeSet &Allowed, llvm::StringRef Name = {});
  void narrowTo(Var V, const Record &Type);
  void unify(Var A, Var B);
  bool propagate(const Link &Each);
  void settle();
  bool isOpen(Var V) const;
  void prefer(Var V, const TypeSet &Preferred);
  void closeOpenValues(const TypesByName *Shared);
  llvm::SmallVector<LLT, 4> getShapesToTest(Var V) const;

  /// The variables of the node's results.
  llvm::SmallVector<Var, 2> addNode(const PatternNode &Node, unsigned NumResults);
  void addWritten(const PatternNode &Node, Var V);
  // What an operator asks of its results and operands; in TypeConstraints.cpp.
  void addProfile(const PatternNode &Node, llvm::ArrayRef<Var> Values);
  void addProfileConstraint(const PatternNode &Node, const Record &Constraint,
                            llvm::ArrayRef<Var> Values);
  void addIntrinsic(const PatternNode &Node, llvm::ArrayRef<Var> Values);
  void addGeneric(const PatternNode &Node, llvm::ArrayRef<Var> Values);

  void checkNestedResult(const PatternNode &Inner, const Instruction &User,
                         const MachineSlot &Slot);
  void addOutputOperands(const PatternNode &Output);
  void constrainName(const PatternNode &Leaf, const Record *Constraint, bool IsHint);

  TargetModel &Target;
  const ValueTypes &Types;
  ModeChoice &Mode;
  std::vector<Variable> Variables;
  llvm::IntEqClasses Classes;
  std::vector<Link> Links;
  /// Operands that may stay open, and values that need no type unless the input gives them one.
  llvm::SmallVector<Var> MayStayOpen, Waived;
  std::vector<std::pair<Var, TypeSet>> Hints;
  /// These must hold, except of a value whose author listed its types.
  std::vector<std::pair<Var, TypeSet>> Bounds;
  llvm::DenseMap<const PatternNode *, Var> NodeVars;
  llvm::MapVector<llvm::StringRef, Var> NamedVars;
  /// The names of complex patterns, which may stand for several operands.
  llvm::StringSet<> WholeMatches;
  llvm::SmallVector<Var, 2> Results;
};

} // namespace tessel::tblgen

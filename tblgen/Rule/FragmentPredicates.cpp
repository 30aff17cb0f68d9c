// The part of InputLowering that turns the predicates of PatFrags into tests.
#include "InputLowering.h"
#include "Lacks.h"

#include "llvm/Support/AtomicOrdering.h"

using namespace llvm;

namespace tessel::tblgen {

void InputLowering::addMemoryPredicates(const Record &Fragment, const Expr *Slot) {
  const auto Require = [&](Query Q, ArrayRef<int64_t> Values) {
    if (!Slot)
      unusable("the memory predicates of " + Fragment.getName() + " stand on no instruction");
    require(Exprs.ask(Q, Slot), Values);
  };
  if (isSet(Fragment, "IsNonExtLoad") || isSet(Fragment, "IsAnyExtLoad"))
    Require(Query::IsNarrowAccess, isSet(Fragment, "IsAnyExtLoad"));
  if (const std::optional<bool> Truncates = getBit(Fragment, "IsTruncStore"))
    Require(Query::IsNarrowAccess, *Truncates);
  for (const auto &[Field, Q] : {std::pair("MemoryVT", Query::MemorySize),
                                 std::pair("ScalarMemoryVT", Query::MemoryElementSize)})
    if (const Record *Type = getDef(Fragment, Field))
      Require(Q, Types.getOnlyType(*Type).Size);
  if (const auto *Spaces = getField<ListInit>(Fragment, "AddressSpaces");
      Spaces && !Spaces->empty())
    Require(Query::MemoryAddressSpace, getIntList(Fragment, "AddressSpaces"));
  if (const auto *Alignment = getField<IntInit>(Fragment, "MinAlignment"); Alignment && Slot)
    require(Exprs.apply(
        ExprOp::SLe, {Exprs.getInt(Alignment->getValue()), Exprs.ask(Query::MemoryAlign, Slot)}));

  using enum AtomicOrdering;
  const auto RequireOrdering = [&](const Twine &Field, auto Holds) {
    const std::optional<bool> Wanted = getBit(Fragment, ("IsAtomicOrdering" + Field).str());
    if (!Wanted)
      return;
    SmallVector<int64_t> Values;
    for (const AtomicOrdering Each : {NotAtomic, Unordered, Monotonic, Acquire, Release,
                                      AcquireRelease, SequentiallyConsistent})
      if (Holds(Each) == *Wanted)
        Values.push_back(static_cast<int64_t>(Each));
    Require(Query::MemoryOrdering, Values);
  };
  for (const auto &[Field, Ordering] :
       {std::pair("Monotonic", Monotonic), std::pair("Acquire", Acquire),
        std::pair("Release", Release), std::pair("AcquireRelease", AcquireRelease),
        std::pair("SequentiallyConsistent", SequentiallyConsistent)})
    RequireOrdering(Field, [Exact = Ordering](AtomicOrdering Each) { return Each == Exact; });
  RequireOrdering("AcquireOrStronger", isAcquireOrStronger);
  RequireOrdering("ReleaseOrStronger", isReleaseOrStronger);
}

/// In SelectionDAG such an access changes the format, but in MIR it would only pad or cut the bits.
static void refuseFloatConversion(const PatternNode &Access) {
  if (none_of(Access.Fragments, [](const FragmentUse &Use) {
        return isSet(*Use.Def, "IsAnyExtLoad") || isSet(*Use.Def, "IsTruncStore");
      }))
    return;
  for (const FragmentUse &Use : Access.Fragments)
    for (const StringRef Field : {"MemoryVT", "ScalarMemoryVT"})
      if (const Record *Type = getDef(*Use.Def, Field); Type && isSet(*Type, "isFP"))
        unusable(Use.Def->getName() + " converts a float, which no generic load or store does");
}

void InputLowering::addFragments(const PatternNode &Node, const Binding &Subject) {
  refuseFloatConversion(Node);
  const size_t Before = Tests.size();
  bool HasCode = false;
  for (const FragmentUse &Use : Node.Fragments) {
    addMemoryPredicates(*Use.Def, Subject.Instr);
    for (const auto &[Field, Count] : {std::pair("HasNoUse", 0), std::pair("HasOneUse", 1)}) {
      if (!isSet(*Use.Def, Field))
        continue;
      if (!Subject.Operand)
        fail(Use.Def->getName() + " counts the uses of a node that has no result");
      // Behind copies it is the instruction's own result that counts.
      require(Exprs.ask(Query::NumUses, Subject.Instr && Subject.Instr->K == Expr::DefThroughCopies
                                            ? Exprs.getOperand(Subject.Instr, 0)
                                            : Subject.Operand),
              Count);
      ResultIsUnused |= Count == 0;
    }
    if (Target.Given.Guards.contains(Use.Def) ||
        any_of(std::array{"PredicateCode", "GISelPredicateCode", "ImmediateCode",
                          "GISelLeafPredicateCode"},
               [&](StringRef Field) { return !getText(*Use.Def, Field).empty(); })) {
      HasCode = true;
      PendingPredicates.push_back({&Use, Subject});
    }
  }
  Complexity += HasCode || Tests.size() != Before;
}

void InputLowering::addCodePredicate(const PendingPredicate &Pending) {
  const Record &Fragment = *Pending.Use->Def;
  const Binding &Subject = Pending.Subject;
  GuardScope Scope = makeScope(Pending.Use->Scope);
  Scope.GetInstr = [&] { return getInstrOf(Subject); };
  Scope.NumOperands = Subject.NumOperands;
  Hook Fallback = {.Name = getHookName("fragment", Fragment), .Def = &Fragment};
  SmallVector<const Expr *> HookOperands;
  const auto TakeCode = [&](StringRef Field) {
    Fallback.Code = getText(Fragment, Field);
    return !Fallback.Code.empty();
  };
  const Record *StandIn = Target.Given.Guards.lookup(&Fragment);
  if (TakeCode("ImmediateCode")) {
    Scope.Leaf = toGuardOperand(Subject);
    Fallback.HookKind = isSet(Fragment, "IsAPInt")     ? Hook::APIntImmediate
                        : isSet(Fragment, "IsAPFloat") ? Hook::APFloatImmediate
                                                       : Hook::Immediate;
    Scope.LeafIsObject = Fallback.HookKind != Hook::Immediate;
    HookOperands = {Subject.getValue()};
  } else if (TakeCode("GISelLeafPredicateCode")) {
    Scope.Leaf = toGuardOperand(Subject);
    Fallback.HookKind = Hook::Leaf;
    HookOperands = {Subject.Operand};
  } else if (TakeCode("GISelPredicateCode") || StandIn) {
    Fallback.HookKind = Hook::Instr;
    if (StandIn && Subject.Operand)
      Scope.Leaf = toGuardOperand(Subject);
  } else {
    // Code for SelectionDAG will do if all that it reads is the value of a constant.
    GuardScope OfConstant;
    if (Subject.Kind == ValueKind::Immediate && Subject.Node && Subject.Node->isConstantLeaf())
      OfConstant.Leaf = toGuardOperand(Subject);
    if (const Expr *Guard =
            OfConstant.Leaf ? tryParseGuard(getText(Fragment, "PredicateCode"), Target, OfConstant)
                            : nullptr)
      return requireAll(Guard);
    refuseForLack(Fragment);
  }
  if (StandIn) {
    Fallback.Code = getText(*StandIn, "Guard");
    Fallback.Def = StandIn;
  }
  if (const Expr *Guard = StandIn ? parseStandIn(*StandIn, "Guard", Target, Scope)
                                  : tryParseGuard(Fallback.Code, Target, Scope))
    return requireAll(Guard);

  if (isSet(Fragment, "PredicateCodeUsesOperands")) {
    const DagInit &Parameters = *getField<DagInit>(Fragment, "Operands");
    for (unsigned Index = 0; Index != Parameters.getNumArgs(); ++Index) {
      const Binding *Bound = use(Pending.Use->Scope + Parameters.getArgNameStr(Index).str());
      HookOperands.push_back(Bound ? Bound->Operand : nullptr);
    }
  }
  if (is_contained(HookOperands, nullptr) ||
      HookOperands.size() > std::numeric_limits<uint8_t>::max())
    unusable("the predicate of " + Fragment.getName() + " reads an operand that it does not match");
  HookOperands.insert(HookOperands.begin(), Fallback.HookKind == Hook::Instr
                                                ? getInstrOf(Subject)
                                                : Exprs.get(Expr::Subject));
  require(Exprs.get(Expr::Hook, Target.addHook(Fallback), HookOperands));
}

/// Code comes last: it may read any name of its fragment, and C++ may assume the whole structure.
void InputLowering::finishPredicates() {
  for (const PendingPredicate &Pending : PendingPredicates)
    addCodePredicate(Pending);
}

} // namespace tessel::tblgen

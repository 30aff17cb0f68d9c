#include "TargetModel.h"

#include "Guard/GuardParser.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace tessel::tblgen {

static StringRef getTargetName(const IndexedRecords &Records) {
  if (!Records.getClass("Target"))
    fail("the description must include \"llvm/Target/Target.td\"");
  const std::vector<const Record *> Targets = getDefs(Records, "Target");
  if (Targets.size() != 1)
    fail("the description must define one Target, not " + Twine(Targets.size()),
         Targets.empty() ? nullptr : Targets.back());
  return Targets.front()->getName();
}

TargetModel::TargetModel(IndexedRecords &Records)
    : Records(Records), Name(getTargetName(Records)), Modes(getDefs(Records, "HwMode")),
      Features(Records), Settings(getDefs(Records, "FunctionSetting")), Types(Records),
      Registers(Records, Modes), Instrs(Records, Registers), Given(Records) {
  if (Settings.size() > std::numeric_limits<uint8_t>::max())
    fail("a description may have at most 255 function settings", Settings.back());
  BankTypes.resize(Registers.Banks.size());
  for (const RegisterModel::RegClass &Class : drop_begin(Registers.Classes))
    for (ModeChoice Mode : map_range(Modes, [](const Record *Def) { return ModeChoice{Def}; }))
      for (const auto &[Id, Held] : enumerate(BankTypes))
        if (Class.Banks >> Id & 1)
          Held |= getTypes(*Class.Def, Mode);
}

uint32_t TargetModel::getBanksOf(const TypeSet &Held) const {
  uint32_t Banks = 0;
  for (const auto &[Id, Own] : enumerate(BankTypes))
    Banks |= (Own & Held).any() ? 1U << Id : 0;
  return Banks;
}

TypeSet TargetModel::getTypes(const Record &Constraint, ModeChoice &Mode) const {
  auto Found = KnownTypes.find({&Constraint, Mode.Mode});
  if (Found == KnownTypes.end()) {
    ModeChoice Fresh = {Mode.Mode};
    const TypeSet Read = readTypes(Constraint, Fresh);
    Found = KnownTypes.try_emplace({&Constraint, Mode.Mode}, Read, Fresh.Mattered).first;
  }
  Mode.Mattered |= Found->second.second;
  return Found->second.first;
}

TypeSet TargetModel::readTypes(const Record &Constraint, ModeChoice &Mode) const {
  if (Constraint.isSubClassOf("ValueType"))
    return Types.get(Constraint, Mode);
  if (Constraint.isSubClassOf("ValueOn"))
    return Types.getUnion(getDefList(Constraint, "Types"), Mode);
  if (const RegClassId Id = Registers.getClassOf(&Constraint)) {
    const RegisterModel::RegClass &Class = Registers.Classes[Id];
    const Record *Chosen = Class.ByMode.empty() ? Class.Def : Mode.select(*Class.Def);
    if (!Chosen)
      return {};
    // Beside others, `untyped` is one more type, and one that MIR lacks. Alone it allows any.
    std::vector<const Record *> Listed = getDefList(*Chosen, "RegTypes");
    if (Listed.size() > 1)
      erase_if(Listed, [&](const Record *Type) { return Types.get(*Type, Mode) == Types.All; });
    return Types.getUnion(Listed, Mode);
  }
  const Record *Type = getDef(Constraint, "Type");
  return Type && Type->isSubClassOf("ValueType") ? Types.get(*Type, Mode) : Types.All;
}

TypeSet TargetModel::getLegalTypes(ModeChoice &Mode) {
  const auto [Entry, IsNew] = LegalTypes.try_emplace(Mode.Mode);
  auto &[Legal, DependsOnMode] = Entry->second;
  if (IsNew) {
    ModeChoice Fresh = {Mode.Mode};
    for (const RegisterModel::RegClass &Class : drop_begin(Registers.Classes))
      if (const TypeSet Held = getTypes(*Class.Def, Fresh); Held != Types.All)
        Legal |= Held;
    DependsOnMode = Fresh.Mattered;
  }
  Mode.Mattered |= DependsOnMode;
  return Legal;
}

unsigned TargetModel::addPredicate(const Twine &PredicateName, const Expr *Condition) {
  const auto [Entry, IsNew] = PredicateIds.try_emplace(Condition, Predicates.size());
  if (IsNew)
    Predicates.push_back({PredicateName.str(), Condition});
  if (Predicates.size() > std::numeric_limits<uint16_t>::max())
    unusable(Cause::OverLimit, "a description may have at most 65,535 predicates");
  return Entry->second;
}

/// An AssemblerCondDag. Null if it is empty or has anything but features in it.
const Expr *TargetModel::readFeatureTest(const Init *Test) {
  if (const Record *Def = asDef(Test); Def && Def->isSubClassOf("SubtargetFeature"))
    return Exprs.get(Expr::Feature, Features.idOf(*Def));
  const auto *Dag = dyn_cast_or_null<DagInit>(Test);
  const Record *Operator = Dag ? asDef(Dag->getOperator()) : nullptr;
  if (!Operator)
    return nullptr;
  const ExprOp Join = Operator->getName() == "any_of" ? ExprOp::OrElse : ExprOp::AndThen;
  const Expr *Joined = nullptr;
  for (const Init *Arg : Dag->getArgs()) {
    const Expr *Part = readFeatureTest(Arg);
    if (!Part)
      return nullptr;
    Joined = Joined ? Exprs.apply(Join, {Joined, Part}) : Part;
  }
  return Joined && Operator->getName() == "not" ? Exprs.apply(ExprOp::Eq, Joined, 0) : Joined;
}

unsigned TargetModel::getPredicate(const Record &Def) {
  if (const auto Found = PredicateOfRecord.find(&Def); Found != PredicateOfRecord.end())
    return Found->second;
  const Record *StandIn = Given.Guards.lookup(&Def);
  const StringRef Code = StandIn ? getText(*StandIn, "Guard") : getText(Def, "CondString");
  const Expr *Condition = Code.empty() ? Exprs.getInt(1)
                          : StandIn    ? parseStandIn(*StandIn, "Guard", *this, {})
                                       : tryParseGuard(Code, *this, {});
  // The assembler must be in the same mode as the compiler. Other predicates may ask less of it.
  if (!Condition && !StandIn && any_of(Modes, [&](const Record *Mode) {
        return is_contained(getDefList(*Mode, "Predicates"), &Def);
      }))
    Condition = readFeatureTest(getField<DagInit>(Def, "AssemblerCondDag"));
  if (!Condition)
    Condition = Exprs.get(
        Expr::Hook,
        addHook({getHookName("predicate", Def), Hook::Predicate, Code, StandIn ? StandIn : &Def}),
        Exprs.get(Expr::Subject));
  return PredicateOfRecord[&Def] = addPredicate(Def.getName(), Condition);
}

unsigned TargetModel::getModePredicate(size_t Mode) {
  const auto Applies = [&](const Record *Def) {
    const Expr *All = Exprs.getInt(1);
    for (const Record *Predicate : getDefList(*Def, "Predicates")) {
      const unsigned Id = getPredicate(*Predicate);
      All = Exprs.apply(ExprOp::AndThen, {All, Predicates[Id].Condition});
    }
    return All;
  };
  const Expr *Condition = Applies(Modes[Mode]);
  for (size_t Earlier = 1; Earlier < (Mode ? Mode : Modes.size()); ++Earlier)
    Condition = Exprs.apply(ExprOp::AndThen,
                            {Condition, Exprs.apply(ExprOp::Eq, Applies(Modes[Earlier]), 0)});
  return addPredicate(Modes[Mode]->getName(), Condition);
}

std::string getHookName(StringRef Kind, const Record &Def) {
  const auto Hash = static_cast<uint32_t>(xxh3_64bits(getText(Def, "GISelPredicateCode")));
  return Kind.str() + "_" +
         (Def.isAnonymous() ? utohexstr(Hash, /*LowerCase=*/true, 8) : Def.getName().str());
}

unsigned TargetModel::addHook(const Hook &Added) {
  // A table with edited code must not find the old code under the same name.
  if (Added.HookKind != Hook::Declared) {
    const auto Hash = static_cast<uint32_t>(xxh3_64bits(Added.Code));
    return Hooks.add({Added.Name + "." + utohexstr(Hash, /*LowerCase=*/true, 8), Added.HookKind,
                      Added.Code, Added.Def});
  }
  // The name is written into generated C++ if the target's own code declares it.
  static const Regex FunctionName(
      "^[A-Za-z_][A-Za-z0-9_]*(::[A-Za-z_][A-Za-z0-9_]*)*(<[-A-Za-z0-9_:, ]+>)?$");
  if (!Hooks.contains(Added) && !FunctionName.match(Added.Name))
    unusable("'" + Added.Name + "' is not the name of a C++ function");
  return Hooks.add(Added);
}

void TargetModel::warnOfInlineHooks(Reporter &Report, bool EmitsCpp) const {
  for (const Hook &Each : Hooks.all()) {
    if (Each.HookKind == Hook::Declared || isMeantAsCpp(Each.Code) ||
        (EmitsCpp && !isOfLLVMBackEnd(*Each.Def)))
      continue;
    const std::string Def = describeDef(*Each.Def);
    Report.warn(Each.Def,
                "the code of " + Def +
                    (isOfLLVMBackEnd(*Each.Def) ? " is C++ for LLVM, so its rules are left out: "
                                                : " becomes a C++ hook, which needs -emit=cpp: ") +
                    GuardFaults.lookup(Each.Code) +
                    (Each.Def->isAnonymous() ? ""
                     : Each.HookKind == Hook::Predicate
                         ? "; or write `def : PredicateGuard<" + Def + ", \"...\">;`"
                         : "; or write `def : FragmentGuard<" + Def + ", \"...\">;`"),
                Cause::NeedsCpp, Each.Def);
  }
}

} // namespace tessel::tblgen

#include "TargetModel.h"

#include "Guard/GuardParser.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace tessel::tblgen {

static StringRef getTargetName(const RecordKeeper &Records) {
  if (!Records.getClass("Target"))
    fail("the description must include \"llvm/Target/Target.td\"");
  const std::vector<const Record *> Targets = getDefs(Records, "Target");
  if (Targets.size() != 1)
    fail("the description must define one Target, not " + Twine(Targets.size()),
         Targets.empty() ? nullptr : Targets.back());
  return Targets.front()->getName();
}

TargetModel::TargetModel(RecordKeeper &Records)
    : Records(Records), Name(getTargetName(Records)), Modes(getDefs(Records, "HwMode")),
      Features(getDefs(Records, "SubtargetFeature")), Settings(getDefs(Records, "FunctionSetting")),
      Types(Records), Registers(Records, Modes), Instrs(Records, Registers) {
  if (Settings.size() > std::numeric_limits<uint8_t>::max())
    fail("a description may have at most 255 function settings", Settings.back());
  for (const Record *Equiv : getDefs(Records, "GIComplexPatternEquiv"))
    ComplexEquivs[getDef(*Equiv, "SelDAGEquivalent")] = Equiv;
  for (const Record *Equiv : getDefs(Records, "GISDNodeXFormEquiv"))
    TransformEquivs[getDef(*Equiv, "SelDAGEquivalent")] = Equiv;
  for (const Record *Guard : getDefs(Records, "FragmentGuard"))
    FragmentGuards[getDef(*Guard, "Fragment")] = Guard;
  // A feature is defined after those that it implies.
  for (const auto &[Index, Def] : enumerate(Features)) {
    FeatureClosures.emplace_back(Features.size()).set(Index);
    for (const Record *Implied : getDefList(*Def, "Implies"))
      if (const unsigned Earlier = getFeature(*Implied); Earlier < Index)
        FeatureClosures.back() |= FeatureClosures[Earlier];
  }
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
    return Chosen ? Types.getUnion(getDefList(*Chosen, "RegTypes"), Mode) : TypeSet();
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

unsigned TargetModel::getPredicate(const Record &Def) {
  if (const auto Found = PredicateOfRecord.find(&Def); Found != PredicateOfRecord.end())
    return Found->second;
  const StringRef Code = getText(Def, "CondString");
  const Expr *Condition = Code.empty() ? Exprs.getInt(1) : tryParseGuard(Code, *this, {});
  if (!Condition)
    Condition =
        Exprs.get(Expr::Hook, addHook({getHookName("predicate", Def), Hook::Predicate, Code, &Def}),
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

unsigned TargetModel::getFeature(const Record &Def) const {
  return find(Features, &Def) - Features.begin();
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

void TargetModel::warnOfInlineHooks(Reporter &Report) const {
  // Code that names the HookCall is meant as C++.
  static const Regex NamesCall("(^|[^A-Za-z0-9_])Call([^A-Za-z0-9_]|$)");
  for (const Hook &Each : Hooks.all())
    if (Each.Def && !NamesCall.match(Each.Code))
      Report.warn(Each.Def, "this code becomes a C++ hook, which needs -emit=cpp: " +
                                GuardFaults.lookup(Each.Code));
}

} // namespace tessel::tblgen

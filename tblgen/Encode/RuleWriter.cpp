#include "RuleWriter.h"

#include "tessel/Table/RuleForm.h"

#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace tessel::tblgen {
namespace {

/// Appends runs of records to a section, each distinct run once.
template <typename Element> class RunPool {
public:
  explicit RunPool(std::vector<Element> &Section) : Section(Section) {}

  template <typename Range, typename Converter>
  table::Slice add(const Range &From, Converter Make) {
    const SmallVector<Element, 16> Run(map_range(From, Make));
    const auto [Entry, IsNew] =
        Known.try_emplace({reinterpret_cast<const char *>(Run.data()), Run.size_in_bytes()});
    if (IsNew)
      Entry->second = TableSections::append(Section, Run);
    return Entry->second;
  }

private:
  std::vector<Element> &Section;
  StringMap<table::Slice> Known;
};

class RuleWriter {
public:
  explicit RuleWriter(TableSections &Table) : Table(Table) {
    Table.FormExprs.push_back({0, 0, 0, static_cast<uint16_t>(form::ExprKind::Int)});
  }

  table::ExprId addExpr(const Expr *Value);
  void addForm(const Rule &Added, uint32_t RecordNumber);

private:
  table::Slice addFields(ArrayRef<Field> List);
  table::Slice addActions(ArrayRef<Action> List);
  table::Slice addLocations(const Record &Def);

  TableSections &Table;
  DenseMap<const Expr *, table::ExprId> ExprIds;
  DenseMap<const char *, table::FormLocation> KnownLocations;
  RunPool<table::FormTest> Tests{Table.FormTests};
  RunPool<int64_t> Values{Table.FormValues};
  RunPool<table::FormStep> Actions{Table.FormActions};
  RunPool<table::FormStep> Items{Table.FormItems};
  RunPool<table::FormField> Fields{Table.FormFields};
  RunPool<table::FormName> Names{Table.FormNames};
  RunPool<table::FormLocation> Locations{Table.FormLocations};
};

} // namespace

table::ExprId RuleWriter::addExpr(const Expr *Value) {
  if (!Value)
    return 0;
  if (const table::ExprId Known = ExprIds.lookup(Value))
    return Known;
  const SmallVector<table::ExprId, 4> Args(
      map_range(Value->Args, [&](const Expr *Arg) { return addExpr(Arg); }));
  Table.FormExprs.push_back({Value->Value, TableSections::append(Table.FormArgs, Args).Begin,
                             static_cast<uint16_t>(Args.size()), Value->K});
  return ExprIds[Value] = Table.FormExprs.size() - 1;
}

table::Slice RuleWriter::addFields(ArrayRef<Field> List) {
  return Fields.add(List, [&](const Field &Each) {
    return table::FormField{addExpr(Each.Value), static_cast<int32_t>(Each.Number)};
  });
}

table::Slice RuleWriter::addActions(ArrayRef<Action> List) {
  const auto MakeItem = [&](const BuildItem &Each) {
    return table::FormStep{static_cast<uint32_t>(Each.Kind), addFields(Each.Fields), {}};
  };
  return Actions.add(List, [&](const Action &Each) {
    return table::FormStep{static_cast<uint32_t>(Each.Kind), addFields(Each.Fields),
                           Items.add(Each.Items, MakeItem)};
  });
}

table::Slice RuleWriter::addLocations(const Record &Def) {
  return Locations.add(Def.getLoc(), [&](SMLoc Place) {
    const auto [Entry, IsNew] = KnownLocations.try_emplace(Place.getPointer());
    if (const unsigned Buffer = IsNew ? SrcMgr.FindBufferContainingLoc(Place) : 0) {
      const auto [Line, Column] = SrcMgr.getLineAndColumn(Place, Buffer);
      Entry->second = {Table.addString(SrcMgr.getMemoryBuffer(Buffer)->getBufferIdentifier()), Line,
                       Column};
    }
    return Entry->second;
  });
}

void RuleWriter::addForm(const Rule &Added, uint32_t RecordNumber) {
  for (const Action &Each : concat<const Action>(Added.Actions, Added.Deferred)) {
    if (Each.Kind != bytecode::Op::Build)
      continue;
    if (const table::Instr &Desc = Table.Instrs[Each.Fields.front().Number];
        Desc.is(table::IsDebug))
      fail("an output cannot hold the debug instruction " + Table.describe().str(Desc.Name),
           Added.Source);
    for (const BuildItem &Operand : Each.Items)
      if (Operand.Kind == bytecode::Item::Rest && &Operand != &Each.Items.back())
        fail("variable_ops must be the last operand of an output", Added.Source);
  }
  const auto MakeTest = [&](const Test &Each) {
    return table::FormTest{addExpr(Each.Subject),
                           Values.add(Each.Values, [](int64_t Value) { return Value; })};
  };
  const auto MakeName = [&](const NamedValue &Each) {
    return table::FormName{Table.addString(Each.Name), addExpr(Each.Operand),
                           addExpr(Each.Payload)};
  };
  const Record &Def = *Added.Source;
  Table.Forms.push_back({Tests.add(Added.Tests, MakeTest), addActions(Added.Actions),
                         addActions(Added.Deferred), Names.add(Added.Names, MakeName),
                         addLocations(Def), Table.addString(Def.isAnonymous() ? "" : Def.getName()),
                         RecordNumber, Added.NumLocals});
}

/// A matcher that is written in place, as `Address<4>`, goes by its class and a count.
static std::string getMatcherName(const Record &Def, StringMap<unsigned> &Instances) {
  if (!Def.isAnonymous())
    return Def.getName().str();
  const StringRef Class = Def.getDirectSuperClasses().front().first->getName();
  return (Class + "#" + Twine(++Instances[Class])).str();
}

void writeRules(const TargetModel &Target, const RuleSet &Set, TableSections &Table) {
  RuleWriter Writer(Table);
  DenseMap<const Record *, uint32_t> Numbers;
  DenseMap<const Record *, SmallVector<int64_t>> CombinesOf;
  for (const Rule &Each : Set.Rules) {
    if (Each.Of == table::Stage::Combine)
      CombinesOf[Each.Source].push_back(std::ssize(Table.Rules));
    Writer.addForm(Each, Numbers.try_emplace(Each.Source, Numbers.size()).first->second);
    const table::FormLocation &Where = Table.FormLocations[Table.Forms.back().Locations.Begin];
    Table.Rules.push_back(
        {Where.File, Table.addString(Each.Summary), Where.Line, Each.UsesHook, Each.Of});
  }
  for (const auto &[Named, Members] : Set.CombineNames) {
    SmallVector<int64_t> Indices;
    for (const Record *Member : Members)
      append_range(Indices, CombinesOf[Member]);
    Table.CombineNames.push_back(
        {Table.addString(Named->getName()), TableSections::append(Table.FormValues, Indices)});
  }
  StringMap<unsigned> Instances;
  for (const Matcher &Each : Set.Matchers) {
    Table.FormMatchers.push_back(
        {Table.addString(getMatcherName(*Each.Source, Instances)),
         {static_cast<uint32_t>(Table.Forms.size()), static_cast<uint32_t>(Each.Cases.size())},
         static_cast<uint32_t>(Each.Results.size())});
    DenseMap<const Record *, uint32_t> Places;
    for (const auto &[Place, Case] : enumerate(getDefList(*Each.Source, "Cases")))
      Places.try_emplace(Case, Place);
    for (const Rule &Case : Each.Cases)
      Writer.addForm(Case, Places.at(Case.Source));
  }
  for (const PredicateInfo &Predicate : Target.Predicates)
    Table.FormConditions.push_back(Writer.addExpr(Predicate.Condition));
}

} // namespace tessel::tblgen

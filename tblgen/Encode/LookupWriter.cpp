#include "LookupWriter.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace tessel::tblgen {

using table::NameKind;

static table::LookupCell readCell(TargetModel &Target, const Init *Value, const Record *Where) {
  const auto Named = [](NameKind Kind, size_t Id) {
    return table::LookupCell{to_underlying(Kind), static_cast<int32_t>(Id)};
  };
  if (const auto *Text = dyn_cast<StringInit>(Value)) {
    if (Text->getValue().starts_with("llvm."))
      return Named(NameKind::Intrinsic, Target.Intrinsics.add(Text->getValue().str()));
    return {table::LookupCell::Text,
            static_cast<int32_t>(Target.Messages.add(Text->getValue().str()))};
  }
  if (const Record *Def = asDef(Value)) {
    if (Def->isSubClassOf("Predicate"))
      return {table::LookupCell::Predicate, static_cast<int32_t>(Target.getPredicate(*Def))};
    if (Def->isSubClassOf("Instruction"))
      return Named(NameKind::Instr, Target.Instrs.get(*Def).Opc);
    for (const auto &[Class, Kind] : {std::pair("Register", NameKind::Register),
                                      {"RegisterClass", NameKind::Class},
                                      {"RegisterBank", NameKind::Bank},
                                      {"SubRegIndex", NameKind::SubRegIndex}})
      if (Def->isSubClassOf(Class))
        return Named(Kind, Target.Registers.idOf(*Def));
  }
  const auto *Number =
      dyn_cast_or_null<IntInit>(Value->convertInitializerTo(IntRecTy::get(Where->getRecords())));
  if (!Number || !isInt<32>(Number->getValue()))
    fail("a look-up cannot hold " + Value->getAsString() +
             ": a cell is a 32-bit integer, an instruction, a register, a class, a bank, a "
             "subregister index, a predicate or a text",
         Where);
  return {table::LookupCell::Integer, static_cast<int32_t>(Number->getValue())};
}

void writeLookups(TargetModel &Target, TableSections &Table) {
  MapVector<StringRef, std::vector<table::Slice>> RowsByTable;
  for (const Record *Def : getDefs(Target.Records, "LookupRows")) {
    std::vector<table::Slice> &Rows = RowsByTable[getText(*Def, "Table")];
    for (const Init *Each : *Def->getValueAsListInit("Rows")) {
      const auto *Row = dyn_cast<DagInit>(Each);
      if (!Row || Row->arg_empty())
        fail("a row of a look-up needs at least one cell", Def);
      Rows.push_back(
          TableSections::append(Table.LookupCells, map_range(Row->getArgs(), [&](const Init *Cell) {
                                  return readCell(Target, Cell, Def);
                                })));
      const auto CellsOf = [&](table::Slice Run) {
        return ArrayRef(Table.LookupCells).slice(Run.Begin, Run.Size);
      };
      if (!std::ranges::equal(CellsOf(Rows.front()), CellsOf(Rows.back()), {},
                              &table::LookupCell::Kind, &table::LookupCell::Kind))
        fail("the row " + Row->getAsString() + " has other kinds of cell than the first row of '" +
                 getText(*Def, "Table") + "'",
             Def);
    }
  }
  for (const auto &[Name, Rows] : RowsByTable)
    for (const table::Slice Cells : Rows)
      Table.LookupRows.push_back({Table.addString(Name), Cells});
}

} // namespace tessel::tblgen

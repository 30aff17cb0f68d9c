#include "Binding.h"

#include "tessel/Table/Lookup.h"
#include "tessel/Table/RuleForm.h"

using namespace llvm;

namespace tessel {

using bytecode::ExprOp;
using bytecode::Query;
using table::NameKind;

static bool isOpcode(form::Expr Value) {
  return Value.isAsk(Query::Opcode) || Value.isAsk(Query::DefOpcode);
}

Error renumberOpcodes(TableSections &Table, ArrayRef<Opcode> NewNumbers) {
  const auto Renumber = [&](int64_t Old) {
    return Old >= 0 && Old < std::ssize(NewNumbers) ? NewNumbers[Old] : -1;
  };
  // Equal runs of records are stored once, so one that changes is copied.
  const TableSections Before = Table;
  const TargetDescription Old = Before.describe();
  for (table::FormTest &Each : Table.FormTests)
    if (isOpcode({Old, Each.Subject}))
      Each.Values = TableSections::append(
          Table.FormValues,
          map_range(Old.FormValues.slice(Each.Values.Begin, Each.Values.Size), Renumber));
  for (table::FormStep &Each : Table.FormActions) {
    if (!form::getFieldLetters(static_cast<bytecode::Op>(Each.Kind)).value_or("").starts_with("O"))
      continue;
    Each.Fields = TableSections::append(Table.FormFields,
                                        Old.FormFields.slice(Each.Fields.Begin, Each.Fields.Size));
    int32_t &Opc = Table.FormFields[Each.Fields.Begin].Number;
    Opc = Renumber(Opc);
  }
  for (table::ExprId Id = 1; Id != Old.FormExprs.size(); ++Id) {
    const form::Expr Value(Old, Id);
    if (none_of(Value.args(), isOpcode))
      continue;
    if ((!Value.isOperator(ExprOp::Eq) && !Value.isOperator(ExprOp::Ne)) ||
        !all_of(Value.args(),
                [](form::Expr Arg) { return isOpcode(Arg) || Arg.is(form::ExprKind::Int); }))
      return createStringError("a guard computes with the number of an opcode, which has changed "
                               "since the table was made; compile it again");
    Table.FormExprs[Id].FirstArg = Table.FormArgs.size();
    for (const form::Expr Arg : Value.args()) {
      Table.FormArgs.push_back(isOpcode(Arg) ? Arg.id() : Table.FormExprs.size());
      if (!isOpcode(Arg))
        Table.FormExprs.push_back(
            {Renumber(Arg.value()), 0, 0, to_underlying(form::ExprKind::Int)});
    }
  }
  for (table::Meaning &Each : Table.Meanings)
    if (Each.Kind == table::MeaningKind::Instr)
      Each.Index = Renumber(Each.Index);
  for (table::LookupCell &Each : Table.LookupCells)
    if (Each.Kind == to_underlying(NameKind::Instr))
      Each.Value = Renumber(Each.Value);
  Table.InstrReadLimits.assign(Old.InstrReadLimits.empty() ? 0 : *max_element(NewNumbers) + 1, 0);
  for (const auto &[Limit, New] : zip(Old.InstrReadLimits, NewNumbers))
    Table.InstrReadLimits[New] = Limit;
  return Error::success();
}

/// The reader holds generic instructions to their descriptions, and C++ that knows LLVM's opcodes
/// then takes their operands on trust.
static bool areAlike(const TargetDescription &Target, const table::Instr &Own,
                     const TargetDescription &Standard, const table::Instr &Model) {
  constexpr unsigned Trusted =
      table::IsGeneric | table::IsVariadic | table::HasVariadicDefs | table::IsDebug;
  const auto Summarize = [](const table::Operand &Each) {
    return std::pair(Each.Role == table::OperandRole::Immediate, Each.TypeIndex);
  };
  return ((Own.Flags ^ Model.Flags) & Trusted) == 0 &&
         (!Model.is(table::IsGeneric) ||
          (Own.NumDefs == Model.NumDefs &&
           std::ranges::equal(Target.getOperands(Own), Standard.getOperands(Model), {}, Summarize,
                              Summarize)));
}

static table::Instr copyInstr(TableSections &Table, const TargetDescription &From,
                              table::Instr Desc) {
  const ArrayRef<table::Operand> Operands = From.getOperands(Desc);
  Desc.Name = Table.addString(From.str(Desc.Name));
  Desc.FirstImplicit = Desc.NumImplicitDefs = Desc.NumImplicitUses = 0;
  Desc.FirstOperand = Table.Operands.size();
  for (const table::Operand &Each : Operands)
    Table.Operands.emplace_back(Each).Class = 0;
  return Desc;
}

Error bindOpcodes(TableSections &Table, const TargetDescription &Standard) {
  constexpr Opcode NumStandard = TargetOpcode::FirstTargetOpcode;
  StringMap<Opcode> Numbers;
  for (Opcode Opc = 0; Opc != NumStandard; ++Opc)
    Numbers.try_emplace(Standard.getName(NameKind::Instr, Opc), Opc);
  const TargetDescription Target = Table.describe();
  const size_t NumStored = std::exchange(Table.Options.front().NumStandardOpcodes, NumStandard);
  std::vector<std::optional<table::Instr>> Instrs(NumStandard);
  std::vector<Opcode> NewNumbers;
  for (const auto &[Old, Desc] : enumerate(Target.Instrs)) {
    const auto Found = Old < NumStored ? Numbers.find(Target.str(Desc.Name)) : Numbers.end();
    const bool IsStandard = Found != Numbers.end();
    // The two that stand for undescribed instructions have no name, and come last.
    const size_t Bound = !IsStandard ? 0
                         : Desc.Name.Size == 0 && NumStored - Old <= 2
                             ? NumStandard - (NumStored - Old)
                             : Found->second;
    if (IsStandard && !Instrs[Bound] && areAlike(Target, Desc, Standard, Standard.Instrs[Bound])) {
      NewNumbers.push_back(Bound);
      Instrs[Bound] = Desc;
      continue;
    }
    NewNumbers.push_back(Instrs.size());
    // Its name now means something else.
    Instrs.emplace_back(Desc)->Name.Size *= !IsStandard;
  }
  if (Instrs.size() == NewNumbers.size() && is_sorted(NewNumbers) && NumStored == NumStandard)
    return Error::success();
  if (!isUInt<16>(Instrs.size()))
    return createStringError("the table has too many instructions");
  if (Error Fault = renumberOpcodes(Table, NewNumbers))
    return Fault;
  Table.Instrs.clear();
  for (const auto &[Opc, Desc] : enumerate(Instrs))
    Table.Instrs.push_back(Desc ? *Desc : copyInstr(Table, Standard, Standard.Instrs[Opc]));
  Table.indexNames();
  return Error::success();
}

void borrowLookups(TableSections &Table, const TargetDescription &Lender) {
  std::vector<std::pair<StringRef, SmallVector<table::LookupCell>>> Rows;
  const TargetDescription Target = Table.describe();
  for (const table::LookupRow &Row : Lender.LookupRows) {
    SmallVector<table::LookupCell> Cells(Lender.LookupCells.slice(Row.Cells.Begin, Row.Cells.Size));
    const auto Translate = [&](table::LookupCell &Cell) {
      if (Cell.Kind == table::LookupCell::Integer)
        return true;
      if (Cell.Kind >= table::LookupCell::Text)
        return false;
      const auto Kind = static_cast<NameKind>(Cell.Kind);
      const std::optional<unsigned> Own = Target.find(Kind, Lender.getName(Kind, Cell.Value));
      Cell.Value = static_cast<int32_t>(Own.value_or(0));
      return Own.has_value();
    };
    if (Lookup(Target, Lender.str(Row.Table)).size() == 0 && all_of(Cells, Translate))
      Rows.emplace_back(Lender.str(Row.Table), std::move(Cells));
  }
  for (const auto &[Name, Cells] : Rows)
    Table.LookupRows.push_back(
        {Table.addString(Name), TableSections::append(Table.LookupCells, Cells)});
}

} // namespace tessel

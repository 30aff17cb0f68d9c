#include "TargetFacts.h"

#include "tessel/Table/Lookup.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel::legalize {

static bool hasKind(table::LookupCell Cell, char Letter) {
  return Cell.Kind == (Letter == 'n'   ? table::LookupCell::Integer
                       : Letter == 't' ? table::LookupCell::Text
                       : Letter == 'x' ? to_underlying(table::NameKind::Intrinsic)
                       : Letter == 'r' ? to_underlying(table::NameKind::Register)
                                       : to_underlying(table::NameKind::Instr));
}

SmallVector<TargetFacts::Row> TargetFacts::getRows(StringRef Table, StringRef Kinds) const {
  const Lookup All(Target, Table);
  SmallVector<Row> Holding;
  for (size_t Index = 0; Index != All.size(); ++Index) {
    const Row Cells = All[Index];
    if (Cells.front().Kind == table::LookupCell::Predicate && Predicates[Cells.front().Value] &&
        std::ranges::equal(Cells.drop_front(), Kinds, hasKind))
      Holding.push_back(Cells.drop_front());
  }
  return Holding;
}

int TargetFacts::getValue(StringRef Table, StringRef Kind) const {
  const SmallVector<Row> Rows = getRows(Table, Kind);
  return Rows.empty() ? 0 : Rows.front().front().Value;
}

StringRef TargetFacts::getText(table::LookupCell Cell) const {
  return Target.str(Target.Messages[Cell.Value]);
}

StringRef TargetFacts::getText(StringRef Table) const {
  const SmallVector<Row> Rows = getRows(Table, "t");
  return Rows.empty() ? "" : getText(Rows.front().front());
}

void TargetFacts::readConventions() {
  const SmallVector<Row> Registers = getRows("argumentRegisters", "nnr");
  for (const Row Each : getRows("conventions", "ntnnn")) {
    Convention &Made = Conventions.emplace_back(Convention{
        static_cast<unsigned>(Each[0].Value), getText(Each[1]),
        std::max(bit_floor<unsigned>(Each[2].Value), 1U), Each[3].Value != 0, Each[4].Value != 0});
    Made.PackedFloatBits = Made.KeepsFloatsApart ? getValue("packedFloatBits", "n") : 0;
    for (const Row Result : getRows("wordResults", "nr"))
      if (Result[0].Value == Each[0].Value)
        Made.WordResult = Result[1].Value;
    for (const Row Address : getRows("resultAddresses", "nr"))
      if (Address[0].Value == Each[0].Value)
        Made.ResultAddress = Address[1].Value;
    for (const Row Half : getRows("halfArgumentRegisters", "nr"))
      if (Half[0].Value == Each[0].Value)
        Made.HalfIntegers.push_back(Half[1].Value);
    for (const Row Listed : Registers) {
      const unsigned Bits = Listed[1].Value;
      if (Listed[0].Value != Each[0].Value)
        continue;
      if (Bits != 0 && (Made.Floats.empty() || Made.Floats.back().Bits != Bits))
        Made.Floats.push_back({Bits});
      (Bits == 0 ? Made.Integers : Made.Floats.back().Registers).push_back(Listed[2].Value);
    }
    sort(Made.Floats, [](const auto &A, const auto &B) { return A.Bits < B.Bits; });
  }
}

TargetFacts::TargetFacts(const TargetDescription &Target, ArrayRef<uint8_t> Predicates)
    : Target(Target), Predicates(Predicates) {
  Calls = {{{static_cast<Opcode>(getValue("directCall", "i")),
             static_cast<Opcode>(getValue("indirectCall", "i"))},
            {static_cast<Opcode>(getValue("directTailCall", "i")),
             static_cast<Opcode>(getValue("indirectTailCall", "i"))}}};
  for (const table::Refusal &Each : Target.Refusals)
    if (Predicates[Each.Predicate] && Refusal.empty())
      Refusal = Target.str(Each.Message);
  CalleeFlags = getText("calleeFlags");
  Return = getValue("return", "i");
  OpenCallFrame = getValue("openCallFrame", "i");
  CloseCallFrame = getValue("closeCallFrame", "i");
  StackPointer = getValue("stackPointer", "r");
  SaveAreaKey = getText("saveAreaKey");
  ReturnAddressSlot = getValue("returnAddressSlot", "n");
  FrameAddressSlot = getValue("frameAddressSlot", "n");
  ReturnAddress = getValue("returnAddress", "r");
  ThreadPointer = getValue("threadPointer", "r");
  RoundingMode = getValue("roundingMode", "r");
  ThreadLocalIndex = getValue("threadLocalIndex", "i");
  ThreadLocalDescriptor = getValue("threadLocalDescriptor", "i");
  AllowsMisaligned = getValue("allowsMisaligned", "n") != 0;
  AssemblyTakesOffsets = getValue("assemblyTakesOffsets", "n") != 0;
  HasVectors = getValue("hasVectors", "n") != 0;
  StripReturnAddress = getValue("stripReturnAddress", "i");
  MostVectorBits = getValue("vectorBits", "n");
  LeastVectorBits = MostVectorBits / 2;
  for (const Row Each : getRows("tableLookUps", "ii"))
    TableLookUps = {static_cast<Opcode>(Each[0].Value), static_cast<Opcode>(Each[1].Value)};
  for (const Row Each : getRows("dotProducts", "nx"))
    if (static_cast<uint64_t>(Each[0].Value) < DotProducts.size())
      DotProducts[Each[0].Value] = Each[1].Value;
  BlockBits = getValue("blockBits", "n");
  IndexedOffsetBits = getValue("indexedOffsetBits", "n");
  SymbolOffsetBits = getValue("symbolOffsetBits", "n");
  HasHalfWords = getValue("hasHalfWords", "n") != 0;
  PoolsFarAddresses = getValue("poolsFarAddresses", "n") != 0;
  NotesJumpTables = getValue("notesJumpTables", "n") != 0;
  RoundsBFloatInline = getValue("roundsBFloatInline", "n") != 0;
  for (const Row Each : getRows("refusedAttributes", "t"))
    RefusedAttributes.push_back(getText(Each.front()));
  FreeSignExtension = getValue("freeSignExtension", "n");
  CheapIntegerSpan = getValue("cheapIntegerSpan", "n");
  CheapFloatSpan = getValue("cheapFloatSpan", "n");
  for (const Row Each : getRows("narrowOperations", "in"))
    NarrowOperations[Each[0].Value] = Each[1].Value;
  readConventions();
}

const Convention *TargetFacts::findConvention(unsigned Number) const {
  const auto Found =
      find_if(Conventions, [&](const Convention &Each) { return Each.Number == Number; });
  const bool CanCall = Return && OpenCallFrame && CloseCallFrame && StackPointer &&
                       Calls[false][false] && Calls[false][true];
  return Found != Conventions.end() && CanCall ? &*Found : nullptr;
}

ArrayRef<Shuffle> TargetFacts::getShuffles(unsigned Count, unsigned ElementBits) {
  const auto [Known, IsNew] = Shuffles.try_emplace({Count, ElementBits});
  for (const Row Each : IsNew ? getRows("shuffles", "nnint") : SmallVector<Row>()) {
    if (std::cmp_not_equal(Each[0].Value, Count) || std::cmp_not_equal(Each[1].Value, ElementBits))
      continue;
    Shuffle Made = {static_cast<Opcode>(Each[2].Value), Each[3].Value};
    for (const StringRef Digits : split(getText(Each[4]), ' '))
      if (uint8_t Source = 0; to_integer(Digits, Source) && Source < 2 * Count)
        Made.Sources.push_back(Source);
    if (Made.Sources.size() == Count)
      Known->second.push_back(std::move(Made));
  }
  return Known->second;
}

const LibraryCall *TargetFacts::findLibraryCall(Opcode Opc, unsigned Bits, unsigned Variant) {
  if (LibraryCalls.empty())
    for (const Row Each : getRows("libraryCalls", "innttn"))
      LibraryCalls.try_emplace(
          {Each[0].Value, Each[1].Value, Each[2].Value},
          LibraryCall{getText(Each[3]), getText(Each[4]), static_cast<unsigned>(Each[5].Value)});
  const auto Found = LibraryCalls.find({Opc, Bits, Variant});
  return Found == LibraryCalls.end() ? nullptr : &Found->second;
}

} // namespace tessel::legalize

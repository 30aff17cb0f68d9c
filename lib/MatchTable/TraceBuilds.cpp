// Records the instructions of an output, as one step each.
//
// The last instruction takes the root's place, and its storage if it fits. The uses that it takes
// over from the root are then neither counted off nor counted again.
#include "Output.h"
#include "Tracer.h"
#include "WriteStep.h"

using namespace llvm;

namespace tessel::trace {

using namespace bytecode;
using MO = MachineOperand;

/// A Write that is being put together.
struct Tracer::Draft {
  Write Head;
  SmallVector<MO, 24> Model;
  /// The patches that are likely to bring a virtual register, and the others.
  SmallVector<Patch, 8> Uses, Copies;
  unsigned NumDefs = 0;
  bool IsOdd = false;
};

void Tracer::addPatch(Draft &Made, Item Kind, const Place &From, const table::Operand &Wanted) {
  const Place Found = putInList(From);
  Patch Added = {Found.Base->Where, static_cast<uint16_t>(Found.Value * sizeof(MO)),
                 static_cast<uint16_t>(Made.Model.size_in_bytes()), Kind};
  const RegClassId Class = Wanted.Class ? Executor.Out.resolveClass(Wanted.Class) : 0;
  const bool IsNew = Added.List == PendingReg.Where;
  if (Kind != Item::Def && Kind != Item::DeadDef) {
    if (IsNew)
      recordPendingReg();
    Made.IsOdd |= Added.List == Made.Head.NewDef.List;
    Made.Model.push_back(MO::use(VReg{}, Kind == Item::UseSubReg ? In.takeNumber() : 0));
    // Only a guess, for the steps among the actions have not run.
    if (Kind == Item::ValueOf || (Kind == Item::Use && !Added.get().isVirtualReg()))
      return Made.Copies.push_back(Added);
    Added.Class = Kind == Item::Use ? Class : 0;
    return Made.Uses.push_back(Added);
  }
  ++Made.NumDefs;
  Made.Model.push_back(MO::def(VReg{}, (Kind == Item::DeadDef ? RegState::Dead : 0) |
                                           (Wanted.IsEarlyClobber ? RegState::EarlyClobber : 0)));
  if (IsNew) {
    Added.Class = Class ? Target.getCommonSubClass(PendingReg.Class, Class) : PendingReg.Class;
    if (PendingReg.Class && Added.Class) {
      Made.Head.NewDef = Added;
      PendingReg = {};
      return;
    }
  }
  Added.Class = Class;
  if (!Made.Head.Def.List) {
    Made.Head.Def = Added;
  } else {
    Made.Copies.push_back(Added);
    Made.IsOdd = true;
  }
  Made.IsOdd |= Added.List == Made.Head.NewDef.List;
}

void Tracer::takeItem(Draft &Made, const table::Operand &Wanted) {
  const auto Kind = In.takeByte<Item>();
  switch (Kind) {
  case Item::SmallImm:
    return Made.Model.push_back(MO::imm(In.takeSigned()));
  case Item::SubRegIndex:
    return Made.Model.push_back(MO::subRegIndex(In.takeNumber()));
  case Item::PhysUse:
    return Made.Model.push_back(MO::physical(In.takeNumber()));
  case Item::PhysDef:
    ++Made.NumDefs;
    return Made.Model.push_back(MO::physical(In.takeNumber(), RegState::Define));
  case Item::Rest: {
    const BytecodeReader::Operand First = In.takeOperand();
    Made.Copies.push_back(
        {getSlot(First.Slot).Instr->Where, static_cast<uint16_t>(First.Index * sizeof(MO))});
    Made.Head.HasRest = Made.IsOdd = true;
    return;
  }
  default:
    break;
  }
  const Place From = takeOperand();
  if (From.Is == Place::Immediate && !From.Base && (Kind == Item::Use || Kind == Item::ValueOf))
    Made.Model.push_back(MO::imm(From.Value));
  else if (From.Is == Place::Physical && Kind == Item::Use)
    Made.Model.push_back(MO::physical(From.Value));
  else
    addPatch(Made, Kind, From, Wanted);
}

/// Ahead, unless the instruction can take over from roots like the one at hand.
Spot Tracer::planReplacement(Draft &Made) {
  Write &Head = Made.Head;
  const MachineInstr &Seen = Executor.Out.getRoot();
  Head.OfRoot = InstrWriter::getCounts(Seen);
  const bool HasResult = Head.Def.List == Root->Where && Head.Def.From == 0 && Head.Def.To == 0 &&
                         findKind({.Base = Root}) != 0;
  if (Head.OfRoot.Defs != HasResult || (Head.Def.List && !HasResult) || Head.OfRoot.Implicit != 0 ||
      Head.OfRoot.Total > Write::MostQuickOperands)
    return Spot::Ahead;
  Head.Dropped = maskTrailingOnes<uint32_t>(Head.OfRoot.Total) & ~uint32_t{HasResult};
  const auto TakesOver = [&](const Patch &Each) {
    const size_t Index = Each.From / sizeof(MO);
    if (Each.List != Root->Where || Index >= Head.OfRoot.Total || !(Head.Dropped >> Index & 1))
      return false;
    Head.Dropped ^= 1U << Index;
    return true;
  };
  for (Patch &Use : Made.Uses)
    Use.AddsUse = !TakesOver(Use);
  // The handler checks that these are no virtual registers.
  for (const Patch &Copy : Made.Copies)
    if (Copy.Kind == Item::Use)
      TakesOver(Copy);
  Head.EndsRule = true;
  if (!Head.NewDef.List && InstrWriter::hasRoomFor(Seen, Head.Header.Operands.Total))
    return HasResult ? Spot::InPlaceWithResult : Spot::InPlace;
  return HasResult ? Spot::InsteadWithResult : Spot::Instead;
}

bool Tracer::recordBuild(Opcode Opc, bool IsLast) {
  const table::Instr &Desc = Target.Instrs[Opc];
  Draft Made;
  Write &Head = Made.Head;
  Head.Flags = In.takeNumber();
  Head.DeadDefs = In.takeNumber();
  ArrayRef<table::Operand> Described = Target.getOperands(Desc);
  for (unsigned Left = In.takeNumber(); Left != 0; --Left)
    takeItem(Made, Described.empty() ? table::Operand() : Described.consume_front());
  recordPendingReg();
  Head.NumExplicit = Made.Model.size();
  Head.NumPatches = Made.Uses.size() + Made.Copies.size();
  Head.NeedsNoting = Opc == TargetOpcode::COPY || Desc.is(table::IsCall);
  Head.Header = Rewriter::Output::makeHeader(Target, Root->Known.Value.Low, Opc, Head.Flags,
                                             Head.NumExplicit, Made.NumDefs);
  const size_t Total = Head.Header.Operands.Total;
  const bool IsQuick = !Made.IsOdd && Total <= Write::MostQuickOperands &&
                       Write::findQuickHandler(Spot::Ahead, Made.Uses.size(), Made.Copies.size());
  Head.Run = &writeCarefully;
  Head.EndsRule = IsLast && !IsQuick;
  Head.ModelSize = IsQuick ? Total | 1 : Head.NumExplicit;
  if (IsQuick)
    Head.Run = Write::findQuickHandler(IsLast ? planReplacement(Made) : Spot::Ahead,
                                       Made.Uses.size(), Made.Copies.size());

  Write &Saved = emit(Head, Head.NumPatches * sizeof(Patch) + Head.ModelSize * sizeof(MO));
  std::ranges::copy(Made.Copies, std::ranges::copy(Made.Uses, Saved.getPatches()).out);
  MO *Implicit = std::ranges::copy(Made.Model, Saved.getModel()).out;
  if (IsQuick)
    Rewriter::Output::putImplicit(Target, Desc, Head.DeadDefs, Implicit);
  return Head.EndsRule;
}

} // namespace tessel::trace

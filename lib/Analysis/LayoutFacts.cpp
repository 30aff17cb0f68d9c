// The facts of opcodes that only move bits or lanes about. Lane 0 holds a register's lowest bits.
#include "FactCache.h"
#include "InstrFacts.h"

#include "tessel/Analysis/Transfer.h"
#include "tessel/MIR/ConstantOperands.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;

static constexpr unsigned AllLanes = FactQuery::AllLanes;

static ValueFacts giveUp(FactQuery &Query) {
  Query.ReadPoison = true;
  return Query.unknown();
}

static ValueFacts getLane(FactQuery &Query, unsigned Index, unsigned Lane) {
  ValueFacts Facts = Query.element(Index, Lane);
  return Facts.getWidth() == Query.Width ? Facts : giveUp(Query);
}

/// Answers for the lane asked about, or for each in turn.
template <typename Function> static ValueFacts forDemandedLanes(FactQuery &Query, Function OfLane) {
  if (!Query.Type.isVector())
    return OfLane(0);
  if (Query.Lane != AllLanes)
    return OfLane(Query.Lane);
  if (Query.Type.isScalable())
    return giveUp(Query);
  Alternatives Lanes;
  for (unsigned Lane = 0; Lane != Query.Type.getNumElements(); ++Lane)
    Lanes.add(OfLane(Lane));
  return Lanes.get(Query);
}

namespace {

/// Where a run of the result's bits comes from.
struct Origin {
  unsigned Operand;
  uint64_t Offset;
  uint64_t MaxSize = ~uint64_t{0};
};

} // namespace

/// Pieces the result together. Locate gives the Origin of the run that starts at a bit of it.
template <typename Function> static ValueFacts assemble(FactQuery &Query, Function Locate) {
  return forDemandedLanes(Query, [&](unsigned Lane) {
    KnownBits Known(Query.Width);
    unsigned SignBits = 1;
    bool NeverZero = false;
    for (unsigned Done = 0; Done != Query.Width;) {
      const Origin From = Locate(uint64_t{Lane} * Query.Width + Done);
      const LLT Source = Query.getOperandType(From.Operand);
      if (From.Offset >= Source.getSizeInBits() || Source.isScalable())
        return giveUp(Query);
      const unsigned LaneBits = Source.getScalarSizeInBits();
      const unsigned Start = From.Offset % LaneBits;
      const unsigned Size =
          std::min<uint64_t>({LaneBits - Start, Query.Width - Done, From.MaxSize});
      ValueFacts Piece =
          transfer::extractBits(Query.element(From.Operand, From.Offset / LaneBits), Start, Size);
      if (Size == Query.Width)
        return Piece;
      Known.insertBits(Piece.Bits, Done);
      SignBits = Piece.SignBits;
      NeverZero |= Piece.NeverZero;
      Done += Size;
    }
    return ValueFacts(std::move(Known), SignBits, NeverZero);
  });
}

/// The result is the bits of one operand, from Offset on.
static ValueFacts slice(FactQuery &Query, unsigned Operand, uint64_t Offset) {
  return assemble(Query, [&](uint64_t Bit) { return Origin{Operand, Offset + Bit}; });
}

/// The result is operand 1, with operand 2 in place of the bits from Offset on.
static ValueFacts overlay(FactQuery &Query, uint64_t Offset) {
  const uint64_t Size = Query.getOperandType(2).getSizeInBits();
  if (!Size)
    return giveUp(Query);
  return assemble(Query, [&](uint64_t Bit) {
    if (Bit < Offset)
      return Origin{1, Bit, Offset - Bit};
    return Bit - Offset < Size ? Origin{2, Bit - Offset} : Origin{1, Bit};
  });
}

static ValueFacts computeCopy(FactQuery &Query) {
  const LLT Source = Query.getOperandType(1);
  if (Source.getShape() == Query.Type.getShape())
    return Query.operand(1);
  // Between sizes, a copy may turn a boolean into a mask of lanes.
  return Source.getSizeInBits() == Query.Type.getSizeInBits() ? slice(Query, 1, 0) : giveUp(Query);
}

static ValueFacts computeConcatenation(FactQuery &Query) {
  const unsigned PartBits = Query.getOperandType(1).getSizeInBits();
  if (!PartBits)
    return giveUp(Query);
  return assemble(Query, [&](uint64_t Bit) {
    return Origin{static_cast<unsigned>(1 + Bit / PartBits), Bit % PartBits};
  });
}

/// The lane that an operand names, or AllLanes if it is not one known lane of Vector.
static unsigned getIndexedLane(FactQuery &Query, unsigned Operand, LLT Vector) {
  const ValueFacts Index = Query.element(Operand, AllLanes);
  const bool IsKnown = Query.isSettled() && Index.Bits.isConstant() && !Vector.isScalable() &&
                       Index.Bits.One.ult(Vector.getNumElements());
  // An index that is out of range gives poison.
  Query.ReadPoison |= !IsKnown;
  return IsKnown ? Index.Bits.One.getZExtValue() : AllLanes;
}

static ValueFacts computeExtractElement(FactQuery &Query) {
  const unsigned Lane = getIndexedLane(Query, 2, Query.getOperandType(1));
  return Query.Waits ? Query.unknown() : getLane(Query, 1, Lane);
}

static ValueFacts computeInsertElement(FactQuery &Query) {
  const unsigned Replaced = getIndexedLane(Query, 3, Query.Type);
  if (Query.Waits)
    return Query.unknown();
  const auto Inserted = [&] { return transfer::anyExtend(Query.operand(2), Query.Width); };
  if (Replaced == AllLanes || !hasTrackedLanes(Query.Type)) {
    const ValueFacts Kept = getLane(Query, 1, Query.Lane);
    return Kept.either(Inserted());
  }
  return forDemandedLanes(Query, [&](unsigned Lane) {
    return Lane == Replaced ? Inserted() : getLane(Query, 1, Lane);
  });
}

static ValueFacts computeShuffle(FactQuery &Query) {
  const unsigned SourceLanes = Query.getOperandType(1).getNumElements();
  Alternatives Chosen;
  unsigned Lane = 0;
  for (const unsigned From : readShuffleMask(Query.MF, Query.MI.getOperand(3))) {
    if (Lane++ != Query.Lane && Query.Lane != AllLanes)
      continue;
    if (From >= 2 * SourceLanes)
      return giveUp(Query);
    Chosen.add(getLane(Query, 1 + From / SourceLanes, From % SourceLanes));
  }
  return Lane == Query.Type.getNumElements() ? Chosen.get(Query) : giveUp(Query);
}

/// Every lane of the result is some lane of one of these operands.
static ValueFacts anyLaneOf(FactQuery &Query, std::initializer_list<unsigned> Operands) {
  Query.ReadPoison = true;
  Alternatives Lanes;
  for (const unsigned Operand : Operands)
    Lanes.add(getLane(Query, Operand, AllLanes));
  return Lanes.get(Query);
}

ValueFacts computeLayoutFacts(FactQuery &Query) {
  const MachineInstr &MI = Query.MI;
  const auto Immediate = [&](unsigned Index) -> uint64_t {
    return static_cast<uint32_t>(MI.getOperand(Index).Value);
  };
  switch (MI.getOpcode()) {
  case COPY:
  case G_BITCAST:
  case G_CONSTANT_FOLD_BARRIER:
    return computeCopy(Query);
  case G_MERGE_VALUES:
  case G_BUILD_VECTOR:
  case G_CONCAT_VECTORS:
    return computeConcatenation(Query);
  case G_UNMERGE_VALUES:
    return slice(Query, MI.getNumDefs(), uint64_t{Query.DefIndex} * Query.Type.getSizeInBits());
  case G_EXTRACT:
    return slice(Query, 1, Immediate(2));
  case G_INSERT:
    return overlay(Query, Immediate(3));
  case G_BUILD_VECTOR_TRUNC:
    return forDemandedLanes(Query, [&](unsigned Lane) {
      return transfer::anyExtend(Query.element(1 + Lane, AllLanes), Query.Width);
    });
  case G_SPLAT_VECTOR:
    return transfer::anyExtend(Query.element(1, AllLanes), Query.Width);
  case G_EXTRACT_VECTOR_ELT:
    return computeExtractElement(Query);
  case G_INSERT_VECTOR_ELT:
    return computeInsertElement(Query);
  case G_SHUFFLE_VECTOR:
    return computeShuffle(Query);
  case G_EXTRACT_SUBVECTOR:
    return Query.getOperandType(1).isScalable() ? anyLaneOf(Query, {1})
                                                : slice(Query, 1, Immediate(2) * Query.Width);
  case G_INSERT_SUBVECTOR:
    return Query.Type.isScalable() ? anyLaneOf(Query, {1, 2})
                                   : overlay(Query, Immediate(3) * Query.Width);
  case G_VECTOR_COMPRESS:
    return anyLaneOf(Query, {1, 3});
  default:
    return giveUp(Query);
  }
}

} // namespace tessel

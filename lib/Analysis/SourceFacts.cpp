// The facts of values that come from no register: constants, addresses and loads.
#include "InstrFacts.h"

#include "tessel/Analysis/Transfer.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;
using transfer::Sign;

static APInt toWidth(int64_t Value, unsigned Width) { return APInt(64, Value).sextOrTrunc(Width); }

/// The function keeps only the text of such a constant, as in `i128 -18446744073709551617`.
static ValueFacts parseWideInteger(StringRef Text, unsigned Width) {
  StringRef Digits = Text.substr(Text.find_last_not_of("-0123456789") + 1);
  const bool IsNegative = Digits.consume_front("-");
  APInt Value;
  if (!Text.starts_with('i') || Digits.getAsInteger(10, Value))
    return ValueFacts(Width);
  Value = Value.zextOrTrunc(Width);
  return ValueFacts::constant(IsNegative ? -Value : Value);
}

static ValueFacts getConstantFacts(const MachineFunction &MF, const MachineOperand &Constant,
                                   unsigned Width) {
  if ((Constant.Kind == OperandKind::CImm && Constant.Id == Width) ||
      (Constant.Kind == OperandKind::FPImm && Width <= 64))
    return ValueFacts::constant(toWidth(Constant.Value, Width));
  if (Constant.Kind == OperandKind::WideImm && std::cmp_equal(Constant.Value, Width))
    return parseWideInteger(MF.getText(Constant.Id), Width);
  return ValueFacts(Width);
}

static ValueFacts getRangeFacts(const ValueRange &Range, unsigned Width) {
  const auto Fits = [&](int64_t Bound) { return isIntN(Width, Bound) || isUIntN(Width, Bound); };
  ValueFacts Facts(Width);
  if (!Fits(Range.Low) || !Fits(Range.High))
    return Facts;
  const APInt First = toWidth(Range.Low, Width);
  const APInt Last = toWidth(Range.High, Width) - 1;
  if (First.ule(Last))
    Facts = ValueFacts::unsignedRange(First, Last);
  return First.sle(Last) ? Facts.both(ValueFacts::signedRange(First, Last)) : Facts;
}

static ValueFacts computeLoad(FactQuery &Query, std::optional<Sign> Extension) {
  const ArrayRef<MachineMemOperand> Accesses = Query.MF.getMemOperands(Query.MI);
  if (Query.DefIndex != 0 || Accesses.size() != 1)
    return Query.unknown();
  const MachineMemOperand &Access = Accesses.front();
  const unsigned Loaded = Access.MemoryType.getScalarSizeInBits();
  if (!Loaded || Loaded > Query.Width ||
      Access.MemoryType.getNumElements() != Query.Type.getNumElements())
    return Query.unknown();
  Alternatives InRange;
  for (const ValueRange &Range : Access.Ranges)
    InRange.add(getRangeFacts(Range, Loaded));
  const ValueFacts InMemory = InRange.empty() ? ValueFacts(Loaded) : InRange.get(Query);
  return Extension ? transfer::extend(InMemory, Query.Width, *Extension)
                   : transfer::anyExtend(InMemory, Query.Width);
}

static ValueFacts computeFrameIndex(FactQuery &Query, const TargetKnownBits &Target) {
  const uint64_t Object = Query.MI.getOperand(1).Value;
  if (Object >= Query.MF.StackObjects.size())
    return Query.unknown();
  return ValueFacts::aligned(Query.Width, countr_zero(Query.MF.StackObjects[Object].Alignment))
      .both(ValueFacts::fitsUnsigned(Query.Width, Target.getStackAddressBits(Query.MF)));
}

static ValueFacts computeGlobal(FactQuery &Query) {
  const MachineOperand &Global = Query.MI.getOperand(1);
  // Target flags ask for something other than the address, such as a part of it.
  if (Global.Tag)
    return Query.unknown();
  return transfer::add(ValueFacts::aligned(Query.Width, Global.Flags >> GlobalTrait::LogAlignShift),
                       ValueFacts::constant(toWidth(Global.Value, Query.Width)));
}

ValueFacts computeSourceFacts(FactQuery &Query, const TargetKnownBits &Target) {
  const MachineInstr &MI = Query.MI;
  switch (MI.getOpcode()) {
  case G_CONSTANT:
  case G_FCONSTANT:
    return getConstantFacts(Query.MF, MI.getOperand(1), Query.Width);
  case G_VSCALE:
  case G_STEP_VECTOR:
    return transfer::mul(getConstantFacts(Query.MF, MI.getOperand(1), Query.Width),
                         Query.unknown());
  case G_FRAME_INDEX:
    return computeFrameIndex(Query, Target);
  case G_GLOBAL_VALUE:
    return computeGlobal(Query);
  case G_DYN_STACKALLOC:
    if (const MachineOperand &Align = MI.getOperand(2); Align.isImm() && isPowerOf2_64(Align.Value))
      return ValueFacts::aligned(Query.Width, Log2_64(Align.Value));
    return Query.unknown();
  case G_LOAD:
  case G_INDEXED_LOAD:
    return computeLoad(Query, std::nullopt);
  case G_ZEXTLOAD:
  case G_INDEXED_ZEXTLOAD:
    return computeLoad(Query, Sign::Unsigned);
  case G_SEXTLOAD:
  case G_INDEXED_SEXTLOAD:
    return computeLoad(Query, Sign::Signed);
  default:
    return Query.unknown();
  }
}

} // namespace tessel

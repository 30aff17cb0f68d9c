#include "ValueEncoder.h"

using namespace llvm;

namespace tessel::encode {

using namespace bytecode;
using form::Expr;
using form::ExprKind;

uint8_t ValueEncoder::getSlot(Expr Slot) const {
  return Slot.is(ExprKind::Subject)  ? SubjectSlot
         : Slot.is(ExprKind::Locals) ? LocalsSlot
                                     : Slots.lookup(Slot.id());
}

uint8_t ValueEncoder::getOwner(Expr Slot) const {
  if (Slot.isBinding() && Slot.kind() >= ExprKind::Source)
    return getOwner(Slot.arg(0).arg(0));
  return Slot.isBinding() ? getSlot(Slot) : SubjectSlot;
}

Ref ValueEncoder::getRef(Expr Value) const {
  if (Value.isSlot())
    return {getOwner(Value), 0};
  // A matcher's results are the first locals of its frame.
  const bool IsResult = Value.arg(0).kind() >= ExprKind::Matcher;
  return {static_cast<uint8_t>(getSlot(Value.arg(0)) + (IsResult ? LocalsSlot : 0)),
          static_cast<uint8_t>(Value.value())};
}

struct ValueEncoder::Repeats {
  void count(Expr Value) {
    if (++Uses[Value.id()] == 1 && Value.is(ExprKind::Operator))
      for (const Expr Each : Value.args())
        count(Each);
  }

  DenseMap<table::ExprId, unsigned> Uses;
  /// Those that are sure to have been computed on the way here.
  SmallVector<table::ExprId> Kept;
};

void ValueEncoder::putExpr(Piece &Made, Expr Value) const {
  Repeats Seen;
  Seen.count(Value);
  putOnce(Made, Value, Seen);
}

/// Guard functions are expanded, so a local of theirs stands wherever it is named.
void ValueEncoder::putOnce(Piece &Made, Expr Value, Repeats &Seen) const {
  if (const auto *Found = find(Seen.Kept, Value.id()); Found != Seen.Kept.end()) {
    Made.put(ExprOp::Kept);
    return Made.put(static_cast<uint8_t>(Found - Seen.Kept.begin()));
  }
  const bool IsCostly =
      Value.is(ExprKind::Operator) || (Value.is(ExprKind::Ask) && asksKnownBits(Value.query()));
  if (IsCostly && Seen.Uses.lookup(Value.id()) > 1 && Seen.Kept.size() < MaxKeptValues &&
      !Mode.fold(Value)) {
    Made.put(ExprOp::Keep);
    Made.put(static_cast<uint8_t>(Seen.Kept.size()));
    Seen.Kept.push_back(Value.id());
  }
  putAfresh(Made, Value, Seen);
}

void ValueEncoder::putAfresh(Piece &Made, Expr Value, Repeats &Seen) const {
  if (const std::optional<int64_t> Constant = Mode.fold(Value)) {
    const bool IsShort = isInt<8>(*Constant) && *Constant != LongInt;
    Made.put(ExprOp::Int);
    Made.put(IsShort ? static_cast<int8_t>(*Constant) : LongInt);
    if (!IsShort)
      Made.put(I64(*Constant));
    return;
  }
  switch (Value.kind()) {
  case ExprKind::Ask:
    Made.put(ExprOp::Query);
    return Made.put(QueryLeaf{Value.query(), getRef(Value.arg(0))});
  case ExprKind::Predicate:
    Made.put(ExprOp::Ne);
    putOnce(Made, form::getCondition(Mode.target(), Value.value()), Seen);
    Made.put(ExprOp::Int);
    return Made.put(int8_t{0});
  case ExprKind::Feature:
  case ExprKind::Setting:
    Made.put(Value.is(ExprKind::Feature) ? ExprOp::Feature : ExprOp::Setting);
    return Made.put(U16(Value.value()));
  case ExprKind::Same:
    Made.put(ExprOp::Same);
    return Made.put(std::array{getRef(Value.arg(0)), getRef(Value.arg(1))});
  case ExprKind::Hook:
    Made.put(ExprOp::Hook);
    Made.put(HookLeaf{U16(Value.value()), getOwner(Value.arg(0)),
                      static_cast<uint8_t>(Value.numArgs() - 1)});
    for (const Expr Operand : drop_begin(Value.args()))
      Made.put(getRef(Operand));
    return;
  default:
    break;
  }
  Made.put(Value.op());
  for (unsigned Index = 0; Index != Value.numArgs(); ++Index) {
    const bool MaySkip = Index != 0 && Value.op() <= ExprOp::IfElse;
    if (MaySkip)
      Made.put(U16(0));
    const size_t Start = Made.Bytes.size();
    const size_t NumKept = Seen.Kept.size();
    putOnce(Made, Value.arg(Index), Seen);
    if (MaySkip)
      Seen.Kept.truncate(NumKept);
    if (!isUInt<16>(Made.Bytes.size() - Start))
      Layout.Fault = "a guard needs more than 64 KiB of bytecode";
    if (MaySkip)
      support::endian::write16le(&Made.Bytes[Start - sizeof(U16)], Made.Bytes.size() - Start);
  }
}

} // namespace tessel::encode

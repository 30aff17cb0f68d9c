#include "ActionEncoder.h"

#include "BuildEncoder.h"
#include "DecisionTree.h"

#include "tessel/MIR/MachineOperand.h"

using namespace llvm;

namespace tessel::encode {
namespace {

using namespace bytecode;
using form::ExprKind;

class ActionEncoder {
public:
  ActionEncoder(const ValueEncoder &Values, form::Rule Rule) : Values(Values), Rule(Rule) {}

  void put(form::Action Action);
  /// Puts the locals that are waiting, if there are any or the code does more than set them.
  void flush(Code Kind = Code::Fill);
  Label finish(Code Last) {
    flush();
    Made.put(Last);
    return Values.Layout.add(std::move(Made));
  }

  Piece Made;

private:
  bool tryFill(form::Action Action);
  void putFields(Code Kind, form::Action Action);

  const ValueEncoder &Values;
  form::Rule Rule;
  SmallVector<Move> Moves;
  SmallVector<Literal> Literals;
};

} // namespace

void ActionEncoder::flush(Code Kind) {
  if (Kind == Code::Fill && Moves.empty() && Literals.empty())
    return;
  Made.put(Fill{{Kind}, static_cast<uint8_t>(Moves.size()), static_cast<uint8_t>(Literals.size())});
  for (const Move &Each : std::exchange(Moves, {}))
    Made.put(Each);
  for (const Literal &Each : std::exchange(Literals, {}))
    Made.put(Each);
}

/// Locals that are only copied, or are constants, are set together.
bool ActionEncoder::tryFill(form::Action Action) {
  const auto Local = static_cast<uint8_t>(Action.kind() <= Op::SetPhysReg ? Action.number(0) : 0);
  if (Moves.size() + Literals.size() == std::numeric_limits<uint8_t>::max())
    flush();
  switch (Action.kind()) {
  case Op::SetOperand:
    // The moves run ahead of the literals.
    if (Action.expr(1).arg(0).is(ExprKind::Locals) ||
        any_of(Literals, [&](const Literal &Each) { return Each.Place == Local; }))
      flush();
    Moves.push_back({Values.getRef(Action.expr(1)), Local});
    return true;
  case Op::SetPhysReg:
    Literals.push_back(toLiteral(MachineOperand::physical(Action.number(1)), Local));
    return true;
  case Op::SetImm:
    if (const std::optional<int64_t> Value = Values.Mode.fold(Action.expr(1));
        Value && isInt<16>(*Value)) {
      Literals.push_back(toLiteral(MachineOperand::imm(*Value), Local));
      return true;
    }
    return false;
  default:
    return false;
  }
}

void ActionEncoder::putFields(Code Kind, form::Action Action) {
  bytecode::Action Fields = {{Kind}};
  for (const auto &[Index, Letter] : enumerate(form::getFieldLetters(Action.kind()).value_or(""))) {
    if (Letter == 'l')
      Fields.Local = Action.number(Index);
    else if (Letter == 'o')
      Fields.Of = Values.getRef(Action.expr(Index));
    else if (Letter == 's')
      Fields.Slot = Kind == Code::Render ? Values.getSlot(Action.expr(Index))
                                         : Values.getOwner(Action.expr(Index));
    else
      Fields.Number =
          Letter == 'C' ? Values.Mode.resolveClass(Action.number(Index)) : Action.number(Index);
  }
  Made.put(Fields);
}

void ActionEncoder::put(form::Action Action) {
  if (tryFill(Action))
    return;
  flush();
  switch (Action.kind()) {
  case Op::SetImm:
    Made.put(SetImm{{Code::SetImm}, static_cast<uint8_t>(Action.number(0))});
    return Values.putExpr(Made, Action.expr(1));
  case Op::CallSelectHook:
    Made.put(Code::CallSelectHook);
    return Values.putExpr(Made, Action.expr(0));
  case Op::Build:
    std::ignore = putBuild(Made, Values, Rule, Action, /*IsLast=*/false);
    return;
#define TESSEL_AS_IS(Name)                                                                         \
  case Op::Name:                                                                                   \
    return putFields(Code::Name, Action);
    TESSEL_PLAIN_ACTIONS(TESSEL_AS_IS)
#undef TESSEL_AS_IS
  default:
    llvm_unreachable("the combiner reads this action from the normal form");
  }
}

/// Only the actions that fill locals are encoded. The combiner must try the others out before it
/// commits to them, and reads them from the normal form.
static Label encodeOffer(const ValueEncoder &Values, form::Rule Matched, Label Declined) {
  ActionEncoder Inputs(Values, Matched);
  Offer Fields = {{}, Matched.index(), 0};
  for (const form::Action Each : Matched.actions()) {
    if (Each.kind() >= Op::NewValue)
      break;
    Inputs.put(Each);
    ++Fields.NumInputs;
  }
  Inputs.flush();
  Piece Offered;
  Offered.putTest(Code::Offer, Declined, Fields);
  Inputs.Made.Next = Values.Layout.add(Offered);
  return Inputs.Made.Bytes.empty() ? Inputs.Made.Next : Values.Layout.add(Inputs.Made);
}

static Label encodeCase(const ValueEncoder &Values, form::Rule Matched) {
  ActionEncoder Results(Values, Matched);
  if (!Matched.deferred().empty()) {
    ActionEncoder Later(Values, Matched);
    for (const form::Action Each : Matched.deferred())
      Later.put(Each);
    Results.Made.put(Jump{{Code::Defer}, Later.finish(Code::Return)});
  }
  for (const form::Action Each : Matched.actions())
    Results.put(Each);
  Results.flush(Code::Accept);
  return Values.Layout.add(Results.Made);
}

static Label encodeSharedCommit(const ValueEncoder &Values, form::Rule Matched) {
  Piece Committing;
  if (isUInt<16>(Matched.index())) {
    Committing.put(Code::CommitShared);
    Committing.put(U16(Matched.index()));
  } else {
    Committing.put(Code::CommitSharedWide);
    Committing.put(U24(Matched.index()));
  }
  const SmallVector<form::Action> Actions(Matched.actions());
  if (Actions.empty())
    Values.Shared->putToken(Committing, ActionEncoder(Values, Matched).finish(Code::Finish));
  for (const form::Action &Each : Actions) {
    ActionEncoder Alone(Values, Matched);
    Each.kind() == Op::Build ? putSharedBuild(Alone.Made, Values, Each) : Alone.put(Each);
    Values.Shared->putToken(Committing,
                            Alone.finish(&Each == &Actions.back() ? Code::Finish : Code::Return));
    if (Each.kind() == Op::Build)
      Committing.put(U16(Each.number(0)));
  }
  return Values.Layout.add(Committing);
}

Label encodeMatch(const ValueEncoder &Values, form::Rule Matched, Label Declined) {
  if (Matched.rewrites())
    return encodeOffer(Values, Matched, Declined);
  if (Matched.isCase())
    return encodeCase(Values, Matched);
  if (Values.Shared)
    return encodeSharedCommit(Values, Matched);
  const SmallVector<form::Action> Actions(Matched.actions());
  const bool EndsInBuild = !Actions.empty() && Actions.back().kind() == Op::Build;
  ActionEncoder Rewrite(Values, Matched);
  for (const form::Action Each : ArrayRef(Actions).drop_back(EndsInBuild))
    Rewrite.put(Each);
  Rewrite.flush();
  const bool Replaces =
      EndsInBuild && putBuild(Rewrite.Made, Values, Matched, Actions.back(), /*IsLast=*/true);
  Piece Committing;
  Committing.put(Commit{{Code::Commit},
                        Matched.index(),
                        U16(EndsInBuild ? Actions.back().number(0) : 0),
                        Replaces ? Values.Layout.add(Rewrite.Made) : Rewrite.finish(Code::Finish)});
  return Values.Layout.add(Committing);
}

} // namespace tessel::encode

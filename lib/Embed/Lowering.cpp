// Parameters, calls and returns, and what lowering adds to a function's frame.
#include "FunctionState.h"

using namespace llvm;

namespace tessel::embed {

using legalize::CallValue;
using MO = MachineOperand;

Lowering *FunctionState::getLowering() {
  if (!isOpen() || !require(Legalizer::isDescribed(MF.getTarget()),
                            MF.getTarget().getName() + " has no GILegalizer, so each register "
                                                       "needs a bank, and calls are built by hand"))
    return nullptr;
  if (!Stages)
    Stages = std::make_unique<Lowering>(CPU.getTarget());
  // A setting may have changed since the last time.
  Stages->Can.startFunction(MF);
  if (!std::exchange(NeedsLowering, true))
    Stages->Calls.startFunction(MF);
  return Stages.get();
}

void FunctionState::adoptFrame() {
  for (const MachineFunction::LiveIn &Each : std::exchange(MF.LiveIns, {}))
    if (none_of(MF.getBlock(0).LiveIns, [&](const auto &Old) { return Old.Reg == Each.Physical; }))
      MF.getBlock(0).LiveIns.push_back({Each.Physical, {}});
  while (Around.Frame.size() != MF.StackObjects.size())
    nameFrameObject(*this, {.FixedOffset = MF.StackObjects[Around.Frame.size()].FixedOffset});
}

static CallValue describe(VReg Reg, Passed::Kind As) {
  using namespace TargetOpcode;
  return {Reg, As == Passed::Float,
          As == Passed::Signed     ? G_SEXT
          : As == Passed::Unsigned ? G_ZEXT
                                   : G_ANYEXT};
}

/// Nothing for a result that there is not.
static SmallVector<CallValue, 1> create(FunctionState &S, Passed Value) {
  if (!Value.Type.isValid() || !S.checkType(Value.Type))
    return {};
  return {describe(S.MF.createGenericVReg(Value.Type), Value.As)};
}

static std::optional<CallValue> take(FunctionState &S, const Operand &Given, Passed Wanted) {
  const std::optional<MO> Plain = S.unwrap(Given);
  if (!Plain ||
      !S.require(Plain->isVirtualReg() && S.MF.getType(Plain->getReg()) == Wanted.Type,
                 "a value that is passed must be a register of the type " + Wanted.Type.str()))
    return std::nullopt;
  return describe(Plain->getReg(), Wanted.As);
}

static legalize::CallResults asResults(const FunctionState &S, MutableArrayRef<CallValue> Values) {
  const uint64_t Size =
      Values.empty() ? 1 : PowerOf2Ceil(divideCeil(S.MF.getType(Values[0].Reg).getSizeInBits(), 8));
  return {Values, Size, std::min<uint64_t>(Size, 16)};
}

/// Build gets a builder at the end of the current block, and C's convention.
static void lower(FunctionState &S, auto Build) {
  Lowering *Stages = S.getLowering();
  const legalize::Convention *Rules = Stages ? Stages->Can.getFacts().findConvention(0) : nullptr;
  if (!Stages || !S.require(Rules != nullptr, "the target describes no calling convention"))
    return;
  legalize::Builder B(S.MF, S.Block);
  B.SourceOffset = S.Origin;
  Build(Stages->Calls, B, *Rules);
  S.require(Stages->Calls.Refusal.empty(), Stages->Calls.Refusal);
  S.adoptFrame();
}

SmallVector<Operand, 4> Function::receive(const Prototype &Own) {
  FunctionState &S = *State;
  S.require(S.Block == 0 && !S.MF.getBlock(0).First && !S.OwnResult,
            "`receive` must come first, and only once");
  S.require(!Own.FirstVariadic, "a variadic function cannot be built");
  S.OwnResult = Own.Result;
  SmallVector<CallValue, 8> Parameters;
  for (const Passed Each : Own.Parameters)
    if (S.checkType(Each.Type))
      append_range(Parameters, create(S, Each));
  const SmallVector<CallValue, 1> Results = create(S, Own.Result);
  lower(S, [&](legalize::CallLowering &Calls, legalize::Builder &B, const auto &Rules) {
    Calls.receive(B, Rules, Parameters, Results, /*IsVariadic=*/false);
  });
  SmallVector<Operand, 4> Given(Own.Parameters.size());
  for (const auto &[Each, Value] : zip(Given, Parameters))
    Each = S.wrap(MO::use(Value.Reg), indexOf(Value.Reg));
  return Given;
}

Operand Function::call(Operand Callee, const Prototype &Type, ArrayRef<Operand> Arguments) {
  FunctionState &S = *State;
  const std::optional<MO> Called = S.unwrap(Callee);
  S.require(Called && (Called->isVirtualReg() ? S.MF.getType(Called->getReg()).isPointer()
                                              : Called->Kind == OperandKind::Global ||
                                                    Called->Kind == OperandKind::ExternalSymbol),
            "only a symbol or a pointer can be called");
  S.require(Arguments.size() == Type.Parameters.size(),
            "a call has " + Twine(Arguments.size()) + " arguments for " +
                Twine(Type.Parameters.size()) + " parameters");
  SmallVector<CallValue, 8> Values;
  for (const auto &[Given, Wanted] : zip(Arguments, Type.Parameters)) {
    Values.push_back(take(S, Given, Wanted).value_or(CallValue()));
    Values.back().IsVariadic = Values.size() > Type.FirstVariadic.value_or(~0U);
  }
  SmallVector<CallValue, 1> Results = create(S, Type.Result);
  lower(S, [&](legalize::CallLowering &Calls, legalize::Builder &B, const auto &Rules) {
    Calls.call(B, {Called.value_or(MO()), &Rules, Values, asResults(S, Results)});
  });
  return Results.empty() ? Operand() : S.wrap(MO::use(Results[0].Reg), indexOf(Results[0].Reg));
}

void Function::giveBack(std::optional<Operand> Result) {
  FunctionState &S = *State;
  const Passed Wanted = S.OwnResult.value_or(Passed());
  S.require(S.OwnResult.has_value(), "`giveBack` needs `receive`");
  SmallVector<CallValue, 1> Results;
  if (S.require(Result.has_value() == Wanted.Type.isValid(),
                "what is given back does not fit the prototype") &&
      Result)
    Results.push_back(take(S, *Result, Wanted).value_or(CallValue()));
  lower(S, [&](legalize::CallLowering &Calls, legalize::Builder &B, const auto & /*Rules*/) {
    Calls.giveBack(B, asResults(S, Results));
  });
}

/// Lowering knows a stack object only by its number, and text needs its name.
static void nameFrameOperands(FunctionState &S) {
  S.adoptFrame();
  for (const MachineBasicBlock &Block : S.MF.blocks())
    for (MachineInstr &MI : Block)
      if (MI.getOpcode() == TargetOpcode::G_FRAME_INDEX && MI.getOperand(1).Id == 0)
        S.MF.setOperand(MI, 1, S.Around.Frame[MI.getOperand(1).Value].Index);
}

Error FunctionState::runLowering() {
  if (!NeedsLowering)
    return Error::success();
  if (Error Fault = Stages->Legalize.run(MF))
    return Fault;
  nameFrameOperands(*this);
  return Stages->Banks.run(MF);
}

} // namespace tessel::embed

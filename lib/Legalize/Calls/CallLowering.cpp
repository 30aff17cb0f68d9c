#include "CallLowering.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;
using Access = MachineMemOperand;

static constexpr StringLiteral BeyondWords =
    "the calling convention is described only for a fixed number of integers of up to a word";

void CallLowering::startFunction(MachineFunction &Function) {
  MF = &Function;
  Word = LLT::scalar(Can.getWordBits());
  Pointer = LLT::pointer(0, Can.getWordBits());
  OwnRules = nullptr;
  OwnStackSize = 0;
  ResultAddress.reset();
  FarArguments.reset();
  CalleeTag.reset();
  ReusesArgumentSlots = false;
  Refusal.clear();
}

/// Every convention returns as C's does.
const Convention &CallLowering::getResultRules() const {
  const Convention *OfC = Can.getFacts().findConvention(0);
  return OfC ? *OfC : *OwnRules;
}

bool CallLowering::fitsRegisters(ArrayRef<CallValue> Results) {
  if (getResultRules().ResultAddress) {
    Assignment Places(getResultRules(), Word.getSizeInBits(), /*IsOfResults=*/true);
    for (const CallValue &Each : Results)
      place(Places, Each, getResultRules());
    return Places.getStackSize() == 0;
  }
  constexpr unsigned MaxParts = 2;
  unsigned NumParts = 0;
  for (const CallValue &Each : Results) {
    const bool IsHeld = Each.IsFloat && Can.getHolders(MF->getInfo(Each.Reg).Shape) != 0;
    NumParts +=
        IsHeld ? 1 : divideCeil(MF->getType(Each.Reg).getSizeInBits(), Word.getSizeInBits());
  }
  if (NumParts > 1 && getResultRules().WordResult)
    Refusal = BeyondWords;
  return NumParts <= MaxParts;
}

Placement CallLowering::place(Assignment &Places, const CallValue &Value, const Convention &Rules) {
  const LLT Type = MF->getType(Value.Reg);
  const Placement Where = Places.place(Value, Type.getSizeInBits());
  if (Type.isVector() && !(Rules.ResultAddress && Where.How == Placement::Whole && Value.IsFloat))
    Refusal = "a vector as an argument or a result is not supported";
  else if (Where.How == Placement::Address && (Rules.KeepsFloatsApart || Rules.ResultAddress))
    Refusal = "a value of more than two words is not supported in this calling convention";
  else if (Rules.WordResult &&
           (Value.IsFloat || Value.IsVariadic || Type.getSizeInBits() > Word.getSizeInBits()))
    Refusal = BeyondWords;
  return Where;
}

Placement CallLowering::placeResult(Assignment &Places, const CallValue &Value) {
  const Convention &Rules = getResultRules();
  Placement Where = place(Places, Value, Rules);
  if (Rules.WordResult)
    Where.At.front().Reg = Rules.WordResult;
  return Where;
}

uint32_t CallLowering::createObject(uint64_t Size, uint64_t Alignment) {
  if (MF->Source)
    Refusal = "the call needs a stack object, which cannot be added to text";
  MF->StackObjects.push_back({static_cast<int64_t>(Size), Alignment});
  return MF->StackObjects.size() - 1;
}

uint32_t CallLowering::createFixedObject(uint64_t Size, int64_t Offset, bool IsConstant) {
  const uint32_t Object = createObject(Size, MinAlign(Offset, OwnRules->StackAlignment));
  MF->StackObjects[Object].FixedOffset = Offset;
  MF->StackObjects[Object].IsConstant = IsConstant;
  return Object;
}

VReg CallLowering::getAddressOf(Builder &B, uint32_t Object) const {
  return B.value(G_FRAME_INDEX, Pointer, MO::make(OperandKind::FrameIndex, 0, Object));
}

Access CallLowering::describeObject(uint32_t Object, LLT Type, uint64_t Offset,
                                    unsigned Flags) const {
  Access Made = describeAccess(Type, MinAlign(MF->StackObjects[Object].Alignment, Offset), Flags,
                               Access::Area::StackObject);
  Made.Object = Object;
  Made.Offset = static_cast<int64_t>(Offset);
  return Made;
}

void CallLowering::takeApart(Builder &B, const CallValue &Value, const Placement &Where,
                             Copies &Parts) {
  const unsigned Bits = B.getBits(Value.Reg);
  const Location &First = Where.At.front();
  switch (Where.How) {
  case Placement::Whole:
    Parts.emplace_back(First, Value.Reg);
    return;
  case Placement::Boxed:
    Parts.emplace_back(First, B.withConstant(G_OR, B.resize(G_ANYEXT, Value.Reg, First.Bits),
                                             maskTrailingZeros<uint64_t>(Bits)));
    return;
  case Placement::Words: {
    // Where values are passed whole, the other side counts on a truth value to fill a byte.
    const bool IsTruth = Bits == 1 && Value.Extension == G_ANYEXT && getResultRules().ResultAddress;
    const VReg Whole = B.resize(IsTruth ? Opcode{G_ZEXT} : Value.Extension, B.asInteger(Value.Reg),
                                Where.NumLocations * First.Bits);
    for (const auto &[At, Part] : zip(Where.locations(), B.unmerge(Whole, LLT::scalar(First.Bits))))
      Parts.emplace_back(At, Part);
    return;
  }
  case Placement::Address: {
    const VReg Whole = B.resize(Value.Extension, B.asInteger(Value.Reg), alignTo(Bits, First.Bits));
    const uint32_t Object = createObject(B.getBits(Whole) / 8,
                                         std::max(getResultRules().StackAlignment, First.Bits / 8));
    const VReg Address = getAddressOf(B, Object);
    B.store(Whole, Address, describeObject(Object, MF->getType(Whole), 0, Access::Store));
    Parts.emplace_back(First, Address);
    return;
  }
  }
}

VReg CallLowering::readStack(Builder &B, const Location &From, Output Result) {
  // LLVM takes quadratic time to make fixed objects, so the arguments beyond these share one.
  constexpr int64_t OwnObjectsUpTo = 1024;
  const uint32_t Object = FarArguments
                              ? *FarArguments
                              : createFixedObject(From.Bits / 8, From.Offset, !ReusesArgumentSlots);
  if (From.Offset >= OwnObjectsUpTo)
    FarArguments = Object;
  StackObject &Holder = MF->StackObjects[Object];
  const int64_t Offset = From.Offset - Holder.FixedOffset.value_or(0);
  Holder.Size = Offset + From.Bits / 8;
  const VReg Reg = B.create(Result);
  return B.load(Reg, B.offset(getAddressOf(B, Object), Offset),
                describeObject(Object, MF->getType(Reg), Offset, Access::Load));
}

SmallVector<VReg, 2> CallLowering::read(Builder &B, const CallValue &Value,
                                        const Placement &Where) {
  SmallVector<VReg, 2> Parts;
  for (const Location &Each : Where.locations()) {
    const Output Result = Where.How == Placement::Whole     ? Output(Value.Reg)
                          : Where.How == Placement::Address ? Pointer
                                                            : LLT::scalar(Each.Bits);
    Parts.push_back(Each.Reg ? B.value(COPY, Result, MO::physical(Each.Reg))
                             : readStack(B, Each, Result));
  }
  return Parts;
}

void CallLowering::putTogether(Builder &B, const CallValue &Value, const Placement &Where,
                               ArrayRef<VReg> Parts) {
  if (Where.How == Placement::Whole)
    return;
  const LLT Type = MF->getType(Value.Reg);
  const unsigned Bits = Type.getSizeInBits();
  if (Where.How == Placement::Address) {
    B.load(Value.Reg, Parts.front(), describeAccess(Type, Word.getSizeInBits() / 8, Access::Load));
    return;
  }
  VReg Whole = Parts.front();
  if (Parts.size() != 1) {
    const LLT Joined = LLT::scalar(2 * Word.getSizeInBits());
    Whole = B.valueOfList(G_MERGE_VALUES, Type == Joined ? Output(Value.Reg) : Joined, Parts);
  } else if (Value.Extension != G_ANYEXT && !getResultRules().WordResult &&
             (!getResultRules().ResultAddress ||
              (Where.At.front().Reg && 2 * Bits < Word.getSizeInBits()))) {
    // Not every convention extends to a whole word.
    Whole =
        B.binary(Value.Extension == G_SEXT ? G_ASSERT_SEXT : G_ASSERT_ZEXT, Whole, MO::imm(Bits));
  }
  if (Whole != Value.Reg && Type.isScalar())
    B.value(G_TRUNC, Value.Reg, Whole);
  else if (Whole != Value.Reg)
    B.value(COPY, Value.Reg, B.asType(B.resize(G_ANYEXT, Whole, Bits), Type));
}

void CallLowering::receive(Builder &B, const Convention &Rules, ArrayRef<CallValue> Arguments,
                           ArrayRef<CallValue> Results, bool IsVariadic) {
  OwnRules = &Rules;
  Assignment Places(Rules, Word.getSizeInBits());
  const auto Receive = [&](const CallValue &Value) {
    const Placement Where = place(Places, Value, Rules);
    const SmallVector<VReg, 2> Parts = read(B, Value, Where);
    for (const Location &Each : Where.locations())
      if (Each.Reg)
        MF->LiveIns.push_back({Each.Reg});
    putTogether(B, Value, Where, Parts);
  };
  if (!fitsRegisters(Results))
    Receive({.Reg = *(ResultAddress = B.create(Pointer)), .IsResultAddress = true});
  for_each(Arguments, Receive);
  OwnStackSize = Places.getStackSize();
  if (IsVariadic && Rules.WordResult)
    Refusal = BeyondWords;
  else if (IsVariadic)
    saveVariadic(B, Places);
}

void CallLowering::giveBack(Builder &B, const CallResults &Results) {
  Copies Parts;
  Assignment Places(getResultRules(), Word.getSizeInBits(), /*IsOfResults=*/true);
  for (const CallValue &Each : Results.Values) {
    if (ResultAddress)
      B.store(Each.Reg, B.offset(*ResultAddress, static_cast<int64_t>(Each.Offset)),
              describeAccess(MF->getType(Each.Reg), MinAlign(Results.Alignment, Each.Offset),
                             Access::Store));
    else
      takeApart(B, Each, placeResult(Places, Each), Parts);
  }
  SmallVector<MO, 4> Operands;
  for (const auto &[At, Part] : Parts) {
    B.add(COPY, MO::physical(At.Reg, RegState::Define), Part);
    Operands.push_back(MO::physical(At.Reg, RegState::Implicit));
  }
  B.addList(Can.getFacts().Return, Operands);
}

bool CallLowering::canTailCall(const CallRequest &Request) {
  if (Request.Tail == CallRequest::Never || !OwnRules ||
      !Can.getFacts().Calls[true][Request.Callee.isReg()] ||
      Request.Rules->Preserved != OwnRules->Preserved || !fitsRegisters(Request.Results.Values))
    return false;
  Assignment Places(*Request.Rules, Word.getSizeInBits());
  for (const CallValue &Each : Request.Arguments)
    if (place(Places, Each, *Request.Rules).How == Placement::Address)
      return false;
  return Places.getStackSize() <= (ReusesArgumentSlots ? OwnStackSize : 0);
}

static void addImplicit(const TargetDescription &Target, const table::Instr &Desc,
                        SmallVectorImpl<MO> &Operands) {
  for (const PhysReg Reg : Target.getImplicitDefs(Desc))
    Operands.push_back(MO::physical(Reg, RegState::Implicit | RegState::Define | RegState::Dead));
  for (const PhysReg Reg : Target.getImplicitUses(Desc))
    Operands.push_back(MO::physical(Reg, RegState::Implicit));
}

void CallLowering::adjustStack(Builder &B, Opcode Opc, uint64_t Size) const {
  const TargetDescription &Target = MF->getTarget();
  const table::Instr &Desc = Target.Instrs[Opc];
  SmallVector<MO, 8> Operands(std::max<size_t>(Desc.NumOperands, 1), MO::imm(0));
  Operands.front() = MO::imm(static_cast<int64_t>(Size));
  addImplicit(Target, Desc, Operands);
  B.addList(Opc, Operands);
}

void CallLowering::writeStack(Builder &B, const Copies &Parts, bool IsTail) {
  std::optional<VReg> Top;
  for (const auto &[At, Part] : Parts) {
    if (At.Reg)
      continue;
    const LLT Type = MF->getType(Part);
    if (IsTail) {
      const uint32_t Object = createFixedObject(At.Bits / 8, At.Offset, false);
      // The load of an own argument from this place names another object.
      B.store(Part, getAddressOf(B, Object),
              describeAccess(Type, MF->StackObjects[Object].Alignment,
                             Access::Store | Access::Volatile));
      continue;
    }
    if (!Top)
      Top = B.value(COPY, Pointer, MO::physical(Can.getFacts().StackPointer));
    Access Slot = describeAccess(Type, MinAlign(At.Offset, getResultRules().StackAlignment),
                                 Access::Store, Access::Area::OutgoingArguments);
    Slot.Offset = At.Offset;
    B.store(Part, B.offset(*Top, At.Offset), Slot);
  }
}

MO CallLowering::prepareCallee(Builder &B, MO Callee, Opcode Opc) {
  if (Callee.isReg()) {
    const ArrayRef<table::Operand> Wanted =
        MF->getTarget().getOperands(MF->getTarget().Instrs[Opc]);
    const RegClassId Class = Wanted.empty() ? 0 : Wanted.front().Class;
    return MO::use(
        B.value(COPY, MF->createVReg(MF->getSubtarget().ResolvedClasses[Class]), Callee));
  }
  if (!CalleeTag)
    CalleeTag = MF->internTargetFlags(Can.getFacts().CalleeFlags);
  Callee.Tag = CalleeTag.value_or(0);
  return Callee;
}

MachineInstr &CallLowering::call(Builder &B, const CallRequest &Request) {
  const TargetFacts &Facts = Can.getFacts();
  const Convention &Rules = *Request.Rules;
  const bool IsTail = canTailCall(Request);
  if (!IsTail && Request.Tail == CallRequest::Always)
    Refusal = "this guaranteed tail call is not supported";

  // Whatever may itself need a call comes ahead of the frame.
  Copies Parts;
  Assignment Places(Rules, Word.getSizeInBits());
  std::optional<uint32_t> ResultObject;
  if (!fitsRegisters(Request.Results.Values)) {
    ResultObject = createObject(Request.Results.Size, Request.Results.Alignment);
    const CallValue Address = {.Reg = getAddressOf(B, *ResultObject), .IsResultAddress = true};
    takeApart(B, Address, place(Places, Address, Rules), Parts);
  }
  for (const CallValue &Each : Request.Arguments)
    takeApart(B, Each, place(Places, Each, Rules), Parts);
  const Opcode Opc = Facts.Calls[IsTail][Request.Callee.isReg()];
  SmallVector<MO, 16> Operands = {prepareCallee(B, Request.Callee, Opc)};

  // A tail call may also say how far the stack moves.
  if (IsTail) {
    Operands.resize(std::max<size_t>(MF->getTarget().Instrs[Opc].NumOperands, 1), MO::imm(0));
  } else {
    adjustStack(B, Facts.OpenCallFrame, Places.getStackSize());
    Operands.push_back(MO::make(OperandKind::RegMask, MF->internText(Rules.Preserved)));
  }
  if (Places.getStackSize() != 0)
    writeStack(B, Parts, IsTail);
  addImplicit(MF->getTarget(), MF->getTarget().Instrs[Opc], Operands);
  for (const auto &[At, Part] : Parts) {
    if (!At.Reg)
      continue;
    B.add(COPY, MO::physical(At.Reg, RegState::Define), Part);
    Operands.push_back(MO::physical(At.Reg, RegState::Implicit));
  }
  if (IsTail)
    return B.addList(Opc, Operands, Request.Flags);

  Operands.push_back(MO::physical(Facts.StackPointer, RegState::Implicit | RegState::Define));
  SmallVector<Placement, 2> Returned;
  Assignment ResultPlaces(getResultRules(), Word.getSizeInBits(), /*IsOfResults=*/true);
  for (const CallValue &Each : Request.Results.Values.take_front(ResultObject ? 0 : ~size_t{0}))
    for (const Location &At : Returned.emplace_back(placeResult(ResultPlaces, Each)).locations())
      Operands.push_back(MO::physical(At.Reg, RegState::Implicit | RegState::Define));
  MachineInstr &Call = B.addList(Opc, Operands, Request.Flags);
  adjustStack(B, Facts.CloseCallFrame, Places.getStackSize());

  for (const auto &[Value, Where] : zip(Request.Results.Values, Returned))
    putTogether(B, Value, Where, read(B, Value, Where));
  for (const CallValue &Each : Request.Results.Values.take_front(ResultObject ? ~size_t{0} : 0))
    B.load(Each.Reg, B.offset(getAddressOf(B, *ResultObject), static_cast<int64_t>(Each.Offset)),
           describeObject(*ResultObject, MF->getType(Each.Reg), Each.Offset, Access::Load));
  return Call;
}

} // namespace tessel::legalize

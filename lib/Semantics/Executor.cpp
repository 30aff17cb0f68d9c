#include "tessel/Semantics/Executor.h"

#include "Interpreter.h"

using namespace llvm;

namespace tessel::semantics {

using table::MeaningKind;

Executor::Executor(Definitions &Defs, const Subtarget &STI, TermPool &Terms)
    : Defs(Defs), STI(STI), Terms(Terms), FeaturesRead(STI.Features.size()) {
  for (const table::Setting &Each : Defs.Target.Settings)
    Settings.push_back(Terms.constant(64, Each.Default));
}

unsigned Executor::getClassWidth(RegClassId Class) const {
  const TargetDescription &Target = Defs.Target;
  if (Class >= STI.ResolvedClasses.size())
    return 1;
  const size_t Index = STI.ResolvedClasses[Class] * Target.Modes.size() + STI.Mode;
  return Index < Target.ClassSizes.size() ? std::max<unsigned>(Target.ClassSizes[Index], 1) : 1;
}

table::RegisterPlace Executor::getPlace(PhysReg Reg) const {
  const ArrayRef<table::RegisterPlace> Places = Defs.Target.RegisterPlaces;
  table::RegisterPlace Place = Reg < Places.size() ? Places[Reg] : table::RegisterPlace{};
  Place.Size = Place.SizedLike ? getClassWidth(Place.SizedLike) : std::max<uint16_t>(Place.Size, 1);
  Place.FirstBit &= INT32_MAX;
  return Place;
}

unsigned Executor::getRegisterWidth(PhysReg Reg) const { return getPlace(Reg).Size; }

const table::Meaning *Executor::findFixedAround(PhysReg Reg) const {
  const table::RegisterPlace Inner = getPlace(Reg);
  for (const table::Meaning *Source : Defs.fixedRegisters()) {
    const table::RegisterPlace Outer = getPlace(Source->Index);
    if (Inner.FirstBit >= Outer.FirstBit &&
        Inner.FirstBit + Inner.Size <= Outer.FirstBit + Outer.Size)
      return Source;
  }
  return nullptr;
}

bool Executor::isFixed(PhysReg Reg) const { return findFixedAround(Reg) != nullptr; }

bool Executor::overlap(PhysReg A, PhysReg B) const {
  const table::RegisterPlace First = getPlace(A);
  const table::RegisterPlace Second = getPlace(B);
  return First.FirstBit < Second.FirstBit + Second.Size &&
         Second.FirstBit < First.FirstBit + First.Size;
}

/// Puts a run of bits together from the state's pieces, and has FillGap make what lies between.
static Term readBits(TermPool &Terms, const PhysicalState &State, uint32_t FirstBit, unsigned Width,
                     function_ref<Term(uint32_t, unsigned)> FillGap) {
  Term Whole = Term::None;
  for (uint32_t At = FirstBit, End = FirstBit + Width; At != End;) {
    const auto Next = State.upper_bound(At);
    const auto [Start, Piece] =
        Next == State.begin() ? PhysicalState::value_type(0, Term::None) : *std::prev(Next);
    const uint32_t PieceEnd = Start + Terms.getWidth(Piece);
    const Term Part =
        PieceEnd > At ? Terms.extract(Piece, At - Start, std::min(PieceEnd, End) - At)
                      : FillGap(At, (Next == State.end() ? End : std::min(Next->first, End)) - At);
    Whole = Terms.concat(Whole, Part);
    At += Terms.getWidth(Part);
  }
  return Whole;
}

Term Executor::readInitialBits(uint32_t FirstBit, unsigned Width, PhysReg Reg) {
  return readBits(Terms, Initial, FirstBit, Width, [&](uint32_t At, unsigned Size) {
    const StringRef Name = Defs.Target.getName(table::NameKind::Register, Reg);
    return Initial[At] = Terms.variable(Size, ("$" + Name).str());
  });
}

Expected<Term> Executor::readRegister(PhysReg Reg, const PhysicalState &State) {
  const table::RegisterPlace Place = getPlace(Reg);
  const table::Meaning *Fixed = findFixedAround(Reg);
  if (!Fixed)
    return readBits(Terms, State, Place.FirstBit, Place.Size,
                    [&](uint32_t At, unsigned Size) { return readInitialBits(At, Size, Reg); });
  const table::RegisterPlace Outer = getPlace(Fixed->Index);
  if (FixedValues.try_emplace(Fixed, Term::None).second) {
    Expected<Term> Value = applyMeaning(*Fixed, {}, Outer.Size);
    if (!Value)
      return Value;
    FixedValues[Fixed] = *Value;
  }
  if (FixedValues[Fixed] == Term::None)
    return createStringError("the value of " + Defs.Target.str(Fixed->Name) + " is ill defined");
  return Terms.extract(FixedValues[Fixed], Place.FirstBit - Outer.FirstBit, Place.Size);
}

void Executor::writeRegister(PhysReg Reg, Term Value, PhysicalState &State) {
  const table::RegisterPlace Place = getPlace(Reg);
  const uint32_t End = Place.FirstBit + Place.Size;
  for (const uint32_t Cut : {Place.FirstBit, End}) {
    const auto Next = State.lower_bound(Cut);
    if (Next == State.begin())
      continue;
    auto &[Start, Piece] = *std::prev(Next);
    if (const uint32_t PieceEnd = Start + Terms.getWidth(Piece); PieceEnd > Cut) {
      State[Cut] = Terms.extract(Piece, Cut - Start, PieceEnd - Cut);
      Piece = Terms.extract(Piece, 0, Cut - Start);
    }
  }
  State.erase(State.lower_bound(Place.FirstBit), State.lower_bound(End));
  State[Place.FirstBit] =
      Place.Size == 1 ? Terms.isNonZero(Value) : Terms.anyext(Value, Place.Size);
}

Term Executor::readSubRegister(Term Whole, SubRegId Index) {
  const table::SubRegIndex &Part = Defs.Target.SubRegIndices[Index];
  if (Part.Offset < 0 || Part.Size <= 0 || int64_t{Part.Offset} + Part.Size > Terms.getWidth(Whole))
    return Term::None;
  return Terms.extract(Whole, Part.Offset, Part.Size);
}

Expected<Term> Executor::applyMeaning(const table::Meaning &Source, Operand Input, unsigned Width) {
  const Instance Instr = {.Operands = {Operand::result(Width), Input}, .NumResults = 1};
  const PhysicalState Unwritten;
  Expected<Outcome> Done = Interpreter(*this, Instr, Unwritten).run(Source);
  if (!Done)
    return Done.takeError();
  return Done->Results[0];
}

Expected<Term> Executor::holdInRegister(Term Value, BankId Bank, unsigned Width) {
  if (const table::Meaning *Layout = Defs.find(MeaningKind::BankHold, Bank))
    return applyMeaning(*Layout, Operand::value(Value), Width);
  return Terms.anyext(Value, Width);
}

Expected<Term> Executor::readFromRegister(Term Register, BankId Bank, unsigned Width) {
  if (const table::Meaning *Layout = Defs.find(MeaningKind::BankRead, Bank))
    return applyMeaning(*Layout, Operand::value(Register), Width);
  return Terms.anyext(Register, Width);
}

Expected<Term> Executor::applyTargetFlags(StringRef Flags, Term Address) {
  if (Flags.empty())
    return Address;
  if (const table::Meaning *Source = Defs.find(MeaningKind::TargetFlag, Flags))
    return applyMeaning(*Source, Operand::value(Address), 64);
  return Terms.function(Flags, 64, {Address});
}

const table::Meaning *Executor::findMeaning(const Instance &Instr) const {
  return Instr.Intrinsic.empty() ? Defs.find(MeaningKind::Instr, Instr.Opc)
                                 : Defs.find(MeaningKind::Intrinsic, Instr.Intrinsic);
}

Error Executor::prepareOperands(Instance &Instr, const PhysicalState &State) {
  const table::Instr &Desc = Defs.Target.Instrs[Instr.Opc];
  const ArrayRef<table::Operand> Slots = Defs.Target.getOperands(Desc);
  for (size_t Index = Instr.NumResults; Index != Instr.Operands.size(); ++Index) {
    Operand &Input = Instr.Operands[Index];
    if (Input.Physical) {
      if (Error Failed = readRegister(Input.Physical, State).moveInto(Input.Value))
        return Failed;
      // A copy of a one-bit register is zero or one.
      if (Terms.getWidth(Input.Value) == 1)
        Input = Operand::immediate(Terms.zext(Input.Value, 64));
    }
    if (Input.Value == Term::None || Desc.is(table::IsGeneric) || Index >= Slots.size() ||
        !Slots[Index].Class)
      continue;
    const unsigned Width = getClassWidth(Slots[Index].Class);
    Input.Value =
        Input.IsImmediate ? Terms.sext(Input.Value, Width) : Terms.anyext(Input.Value, Width);
    Input.IsImmediate = false;
  }
  for (Operand &Result : MutableArrayRef(Instr.Operands).take_front(Instr.NumResults)) {
    if (Result.Physical)
      Result.ResultWidth = getRegisterWidth(Result.Physical);
    // A copy into a one-bit register tests all of its source.
    if (Result.Physical && Result.ResultWidth == 1 && Instr.Opc == TargetOpcode::COPY)
      Result.ResultWidth = Terms.getWidth(Instr.Operands.back().Value);
    if (Result.ResultWidth == 0 || Result.ResultWidth > TermPool::MaxWidth)
      return createStringError("a result has no known width");
  }
  return Error::success();
}

Expected<Outcome> Executor::execute(const Instance &Instr, PhysicalState &State) {
  const TargetDescription &Target = Defs.Target;
  const table::Meaning *Source = findMeaning(Instr);
  if (!Source)
    return createStringError(
        (Instr.Intrinsic.empty() ? Target.str(Target.Instrs[Instr.Opc].Name) : Instr.Intrinsic) +
        " has no semantics");
  Instance Prepared = Instr;
  if (Error Failed = prepareOperands(Prepared, State))
    return Failed;
  Interpreter Run(*this, Prepared, State);
  Expected<Outcome> Done = Run.run(*Source);
  if (!Done)
    return Done;
  for (const PhysReg Reg : Target.getImplicitDefs(Target.Instrs[Instr.Opc]))
    writeRegister(Reg, Terms.undefined(getRegisterWidth(Reg)), State);
  for (const auto &[Reg, Value] : Run.Writes)
    writeRegister(Reg, Value, State);
  for (const auto &[Result, Value] : zip(Prepared.Operands, Done->Results))
    if (Result.Physical)
      writeRegister(Result.Physical, Value, State);
  return Done;
}

} // namespace tessel::semantics

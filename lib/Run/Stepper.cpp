#include "Stepper.h"

#include "llvm/Support/Endian.h"

#include <numeric>

using namespace llvm;

namespace tessel::run {

Wave::Stepper::Stepper(Wave &Own, const Step &Next, uint64_t Lanes)
    : Own(Own), Top(Own.Frames.back()), In(*Top.Running->Compiled), Next(Next), Lanes(Lanes),
      First(Lanes != 0 ? countr_zero(Lanes) : 0) {}

void Wave::Stepper::fill(Slot Result, uint64_t Value, uint64_t Taint) {
  for (unsigned Part = 0; Part != Result.getNumRows(); ++Part)
    std::fill(&In.Scratch[Result.First + Part][Begin],
              In.Scratch[Result.First + Part].begin() + End,
              Value & maskTrailingOnes<uint64_t>(std::min(Result.Width - Part * 64, 64U)));
  In.Taint[Result.First] = Taint;
}

void Wave::Stepper::read(const Operation &Op) {
  uint64_t &Taint = In.Taint[Op.Result.First] = Op.From.IsPhysical ? 0 : Top.Taint[Op.From.First];
  for (unsigned Part = 0; Part != Op.Result.getNumRows(); ++Part) {
    Row &Result = In.Scratch[Op.Result.First + Part];
    if (!Op.From.IsPhysical)
      std::copy_n(&Top.Rows[Op.From.First + Part][Begin], End - Begin, &Result[Begin]);
    else
      for (unsigned Lane = Begin; Lane != End; ++Lane)
        Result[Lane] = Own.readBits(Op.From.First + Part * 64,
                                    std::min(Op.From.Width - Part * 64, 64U), Lane, Taint);
  }
}

void Wave::Stepper::write(const Step::Write &Written) {
  const Place &To = Written.To;
  const uint64_t Changed =
      To.IsScalar ? ~uint64_t{0}
                  : Lanes & maskTrailingOnes<uint64_t>(End) & ~maskTrailingOnes<uint64_t>(Begin);
  const uint64_t Given = In.Taint[Written.Value.First];
  const uint64_t Taint = To.IsScalar ? -(Given >> First & 1) : Given;
  for (unsigned Part = 0; Part != Written.Value.getNumRows(); ++Part) {
    const Row &Values = In.Scratch[Written.Value.First + Part];
    if (To.IsScalar && !To.IsPhysical) {
      Top.Rows[To.First + Part].fill(Values[First]);
      continue;
    }
    for (uint64_t Left = Changed & maskTrailingOnes<uint64_t>(In.WaveSize); Left;
         Left &= Left - 1) {
      const unsigned Lane = countr_zero(Left);
      const uint64_t Value = Values[To.IsScalar ? First : Lane];
      if (To.IsPhysical)
        Own.writeBits(To.First + Part * 64, std::min(To.Width - Part * 64, 64U), Lane, Value,
                      Taint >> Lane & 1);
      else
        Top.Rows[To.First + Part][Lane] = Value;
    }
  }
  if (!To.IsPhysical)
    Top.Taint[To.First] = (Top.Taint[To.First] & ~Changed) | (Taint & Changed);
}

Error Wave::Stepper::checkUntainted(Slot Value) const {
  const uint64_t Seen = maskTrailingOnes<uint64_t>(End) & ~maskTrailingOnes<uint64_t>(Begin);
  return In.Taint[Value.First] & Seen & (Lanes != 0 ? Lanes : 1)
             ? createStringError("it depends on a value that is undefined or poison")
             : Error::success();
}

Error Wave::Stepper::access(Slot Address, Slot Value, bool Stores) {
  if (Error Fault = checkUntainted(Address))
    return Fault;
  if (!Stores)
    fill(Value, 0);
  SmallVector<uint64_t, 4> Words(Address.getNumRows());
  SmallVector<uint8_t, 64> Bytes(size_t{Value.getNumRows()} * 8);
  for (const unsigned Lane : activeLanes()) {
    for (const auto &[Part, Word] : enumerate(Words))
      Word = In.Scratch[Address.First + Part][Lane];
    for (size_t Part = 0; Part != Value.getNumRows(); ++Part)
      support::endian::write64le(&Bytes[Part * 8], In.Scratch[Value.First + Part][Lane]);
    Access Made = {Next.Space, Words, Lane, MutableArrayRef(Bytes).take_front(Value.Width / 8),
                   (In.Taint[Value.First] >> Lane & 1) != 0};
    if (Error Fault = Stores ? Own.Outside.store(Own, Made) : Own.Outside.load(Own, Made))
      return createStringError("lane " + Twine(Lane) + " " + toString(std::move(Fault)));
    if (Stores)
      continue;
    for (size_t Part = 0; Part != Value.getNumRows(); ++Part)
      In.Scratch[Value.First + Part][Lane] = support::endian::read64le(&Bytes[Part * 8]);
    In.Taint[Value.First] |= uint64_t{Made.IsTainted && In.TracksTaint} << Lane;
  }
  return Error::success();
}

/// Those of a branch are the lanes that it turns off, and whether to jump.
void Wave::Stepper::setResultsOfEvent() {
  const uint64_t Given = Next.Arguments.empty() ? 0 : getValue(Next.Arguments.front());
  if (Next.Observed == Event::If || Next.Observed == Event::Else) {
    fill(Next.Results[0], Lanes & ~Given);
    fill(Next.Results[1], (Lanes & Given) == 0);
  } else if (Next.Observed == Event::Loop) {
    fill(Next.Results[0], (Lanes & ~Given) != 0);
  } else {
    for (const Slot &Each : Next.Results)
      fill(Each, Own.NumSteps, In.TracksTaint ? ~uint64_t{0} : 0);
  }
}

Error Wave::Stepper::applyUnknown(const Operation &Op) {
  const StringRef Name = In.Terms.getName(Op.Source);
  fill(Op.Result, 0);
  for (const Slot &Each : Op.Inputs)
    In.Taint[Op.Result.First] |= In.Taint[Each.First];
  for (const unsigned Lane : activeLanes()) {
    SmallVector<uint64_t, 4> Words;
    for (const Slot &Each : Op.Inputs)
      for (unsigned Part = 0; Part != Each.getNumRows(); ++Part)
        Words.push_back(In.Scratch[Each.First + Part][Lane]);
    const std::optional<uint64_t> Known = applyMathematics(Name, Op.Result.Width, Words);
    Expected<uint64_t> Value = Known ? *Known : Own.Outside.applyUnknown(Name, Words);
    if (!Value)
      return Value.takeError();
    In.Scratch[Op.Result.First][Lane] =
        *Value & maskTrailingOnes<uint64_t>(std::min(Op.Result.Width, 64U));
  }
  return Error::success();
}

Error Wave::Stepper::perform(const Operation &Op) {
  Row &Result = In.Scratch[Op.Result.First];
  const auto AllIfAnyTainted = [&](uint64_t Among) {
    return any_of(Op.Inputs, [&](Slot Each) { return In.Taint[Each.First] & Among; }) ? ~0ULL : 0;
  };
  switch (Op.Does) {
  case Operation::Compute:
    compute(In, Op, Begin, End);
    break;
  case Operation::Read:
    read(Op);
    break;
  case Operation::FrameBase:
    fill(Op.Result, Top.Base);
    break;
  case Operation::Noise:
  case Operation::Tainted:
    fill(Op.Result, Own.Seed, Op.Does == Operation::Tainted ? ~uint64_t{0} : 0);
    break;
  case Operation::Load:
    return access(Op.Inputs.front(), Op.Result, /*Stores=*/false);
  case Operation::Event:
    setResultsOfEvent();
    break;
  case Operation::Lane:
    fill(Op.Result, 0);
    std::iota(&Result[Begin], Result.begin() + End, Begin);
    break;
  case Operation::Active:
    fill(Op.Result, Own.Active);
    break;
  case Operation::Ballot: {
    uint64_t Bits = 0;
    for (unsigned Lane = Begin; Lane != End; ++Lane)
      Bits |= (In.Scratch[Op.Inputs[0].First][Lane] & 1) << Lane;
    fill(Op.Result, Bits & Own.Active, AllIfAnyTainted(Own.Active));
    break;
  }
  case Operation::InLane: {
    uint64_t Taint = In.Taint[Op.Inputs[1].First];
    for (unsigned Lane = Begin; Lane != End; ++Lane) {
      const unsigned From = In.Scratch[Op.Inputs[1].First][Lane] % In.WaveSize;
      for (unsigned Part = 0; Part != Op.Result.getNumRows(); ++Part)
        In.Scratch[Op.Result.First + Part][Lane] = In.Scratch[Op.Inputs[0].First + Part][From];
      // What a lane has that is not active depends on how the code was selected.
      if (In.TracksTaint)
        Taint |= ((In.Taint[Op.Inputs[0].First] | ~Own.Active) >> From & 1) << Lane;
    }
    In.Taint[Op.Result.First] = Taint;
    break;
  }
  case Operation::Unknown:
    return applyUnknown(Op);
  }
  return Error::success();
}

Error Wave::Stepper::checkConditions() const {
  for (const auto &[Holds, Text] : Next.Conditions)
    for (const unsigned Lane : activeLanes())
      if (In.Scratch[Holds.First][Lane] == 0)
        return createStringError("in lane " + Twine(Lane) + ", " + Text);
  return Error::success();
}

Error Wave::Stepper::runLanes(bool WritesScalars) {
  for (const Operation &Op : Next.Operations)
    if (Error Fault = perform(Op))
      return Fault;
  if (Error Fault = checkConditions())
    return Fault;
  for (const Step::Store &Each : Next.Stores)
    if (Error Fault = access(Each.Address, Each.Value, /*Stores=*/true))
      return Fault;
  for (const Step::Write &Each : Next.Writes)
    if (WritesScalars || !Each.To.IsScalar)
      write(Each);
  return Error::success();
}

Error Wave::Stepper::run(bool WritesScalars) {
  if (!Next.Fault.empty())
    return createStringError(Next.Fault);
  if (!Next.IsAtomic) {
    Begin = Next.IsScalar ? First : 0;
    End = Next.IsScalar ? First + 1 : In.WaveSize;
    return runLanes(WritesScalars);
  }
  for (uint64_t Left = Lanes; Left != 0; Left &= Left - 1) {
    End = (Begin = countr_zero(Left)) + 1;
    if (Error Fault = runLanes(Begin == First))
      return Fault;
  }
  return Error::success();
}

Expected<bool> Wave::Stepper::isBranchTaken() const {
  if (Error Fault = checkUntainted(*Next.BranchIf))
    return Fault;
  const uint64_t Taken = getValue(*Next.BranchIf);
  for (const unsigned Lane : activeLanes())
    if (In.Scratch[Next.BranchIf->First][Lane] != Taken)
      return createStringError("lanes " + Twine(First) + " and " + Twine(Lane) +
                               " differ on a branch that the whole wave takes");
  return Taken != 0;
}

} // namespace tessel::run

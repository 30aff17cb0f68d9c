// Decides tests of numbers: by what is known, or else by looking and recording a guard.
#include "Tracer.h"

using namespace llvm;

namespace tessel::trace {

template <bool ByRemainder> static TESSEL_STEP(checkNumber) {
  auto &S = *static_cast<Guard *>(Self);
  if (ByRemainder ? S.hasGoodRemainder(S.Result->Own.Value) : S.isInSpan(S.Result->Own.Value))
    TESSEL_GO_TO(&S + 1);
  TESSEL_GO_TO(S.Else);
}

/// The caller sets the test. The step that has just worked the number out takes it, if it can.
Guard &Tracer::addGuard(Term *Value, const Bounds &IfPassed, const Bounds &IfFailed,
                        bool ByRemainder) {
  Guard *Made = std::exchange(Unguarded, nullptr);
  if (!Made || Made->Result != Value->Where || (ByRemainder && !UnguardedByRemainder))
    Made = &emit(Guard{{ByRemainder ? &checkNumber<true> : &checkNumber<false>}});
  else if (ByRemainder)
    Made->Run = UnguardedByRemainder;
  Made->Result = Value->Where;
  Stub *Branch = makeStub(&Made->Else);
  Made->Else = Branch;
  if (!(IfFailed == Value->Known.Value))
    Branch->At.Facts = Notes.make(Variable<Bounds>::Change{Now.Facts, &Value->Known, IfFailed});
  learn(Value, IfPassed);
  return *Made;
}

/// The range holds the number, and lies within what is known.
void Tracer::requireWithin(Term *Value, int64_t Low, int64_t High) {
  Bounds Passed = Value->Known.Value;
  Bounds Failed = Passed;
  if (Low == Passed.Low && High == Passed.High)
    return;
  if (Low == Passed.Low)
    Failed.Low = High + 1;
  else if (High == Passed.High)
    Failed.High = Low - 1;
  else if (Low == High)
    Failed.Unlike = Low;
  Passed.Low = Low;
  Passed.High = High;
  Guard &Made = addGuard(Value, Passed, Failed, false);
  Made.Low = Low;
  Made.Span = static_cast<uint64_t>(High) - Low;
}

bool Tracer::isWithin(Number Value, int64_t Low, int64_t High) {
  if (!Value.Varying)
    return Value.Constant >= Low && Value.Constant <= High;
  const Bounds Known = Value.Varying->Known.Value;
  if (Known.High < Low || Known.Low > High)
    return false;
  if (Known.Low >= Low && Known.High <= High)
    return true;
  const int64_t Seen = Value.Varying->Where->Own.Value;
  if (Seen < Low)
    requireWithin(Value.Varying, Known.Low, Low - 1);
  else if (Seen > High)
    requireWithin(Value.Varying, High + 1, Known.High);
  else
    requireWithin(Value.Varying, std::max(Low, Known.Low), std::min(High, Known.High));
  return Seen >= Low && Seen <= High;
}

/// Only for a number that takes few values, since each gets a branch.
int64_t Tracer::fix(Term *Value) {
  if (Value->Known.Value.Low != Value->Known.Value.High)
    requireWithin(Value, Value->Where->Own.Value, Value->Where->Own.Value);
  return Value->Known.Value.Low;
}

bool Tracer::guardEquality(Term *Value, int64_t Constant) {
  Bounds Known = Value->Known.Value;
  if (!Known.allows(Constant))
    return false;
  if (Constant == Known.Low || Constant == Known.High || Constant == Value->Where->Own.Value)
    return isWithin({Value}, Constant, Constant);
  Known.Unlike = Constant;
  Guard &Made = addGuard(Value, Known, {Constant, Constant}, false);
  Made.Low = static_cast<uint64_t>(Constant) + 1;
  Made.Span = ~uint64_t{1};
  return false;
}

const Tracer::Case *Tracer::findCase(Number Value, ArrayRef<Case> Cases) {
  Term *Tested = Value.Varying;
  const bool IsFixed = !Tested || Tested->Known.Value.Low == Tested->Known.Value.High;
  const int64_t Seen = !Tested   ? Value.Constant
                       : IsFixed ? Tested->Known.Value.Low
                                 : Tested->Where->Own.Value;
  const Case *After = partition_point(Cases, [&](const Case &Each) { return Each.Value < Seen; });
  const Case *Hit = After != Cases.end() && After->Value == Seen ? After : nullptr;
  if (IsFixed)
    return Hit;
  // The branches of one switch form a chain, so a large one is halved first.
  constexpr size_t FewCases = 16;
  if (Hit && Cases.size() <= FewCases) {
    requireWithin(Tested, Seen, Seen);
    return Hit;
  }

  Bounds Known = Tested->Known.Value;
  uint64_t Remainders = 0;
  LiveCases.clear();
  for (const Case &Each : Cases) {
    if (Known.allows(Each.Value)) {
      LiveCases.push_back(Each.Value);
      Remainders |= uint64_t{1} << (Each.Value & 63);
    }
  }
  if (LiveCases.size() <= 1)
    return !LiveCases.empty() && guardEquality(Tested, LiveCases.front()) ? Hit : nullptr;
  if (!(Remainders >> (Seen & 63) & 1)) {
    Known.BadRemainders |= Remainders;
    addGuard(Tested, Known, Tested->Known.Value, true).Low = Remainders;
    return nullptr;
  }
  ArrayRef<int64_t> Left = LiveCases;
  while (Left.size() > FewCases) {
    const size_t Half = Left.size() / 2;
    Left =
        isWithin(Value, Left[Half], Bounds::Most) ? Left.drop_front(Half) : Left.take_front(Half);
  }
  const int64_t *Above = upper_bound(Left, Seen);
  if (Hit)
    requireWithin(Tested, Seen, Seen);
  else
    requireWithin(Tested, Above == Left.begin() ? Tested->Known.Value.Low : Above[-1] + 1,
                  Above == Left.end() ? Tested->Known.Value.High : *Above - 1);
  return Hit;
}

} // namespace tessel::trace

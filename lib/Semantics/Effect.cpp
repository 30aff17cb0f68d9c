#include "tessel/Semantics/Effect.h"

using namespace llvm;

namespace tessel::semantics {

static Comparison compareUnsigned(TermPool &Terms, StringRef What, Term Expected, Term Actual) {
  const unsigned Width = std::max(Terms.getWidth(Expected), Terms.getWidth(Actual));
  return {What, Terms.zext(Expected, Width), Terms.zext(Actual, Width)};
}

static unsigned countBits(const TermPool &Terms, ArrayRef<Transfer> Parts) {
  unsigned Bits = 0;
  for (const Transfer &Part : Parts)
    Bits += Terms.getWidth(Part.Value);
  return Bits;
}

static std::string describe(const TermPool &Terms, const Effect &Observed) {
  if (!Observed.isAccess())
    return ("'" + Observed.Name + "' with " + Twine(Observed.Arguments.size()) + " arguments and " +
            Twine(Observed.Results.size()) + " results")
        .str();
  const bool Loads = !Observed.Loads.empty();
  return ((Observed.isLoad() ? "a load"
           : Loads           ? "an update"
                             : "a store") +
          (" of " + Twine(countBits(Terms, Loads ? Observed.Loads : Observed.Stores)) + " bits"))
      .str();
}

/// False unless each actual part lies within one expected part, and together they cover them.
static bool matchParts(TermPool &Terms, ArrayRef<Transfer> Expected, ArrayRef<Transfer> Actual,
                       bool AreLoads, Correspondence &Match) {
  unsigned LowBit = 0;
  for (const Transfer &Part : Actual) {
    const unsigned Width = Terms.getWidth(Part.Value);
    if (Expected.empty() || LowBit + Width > Terms.getWidth(Expected.front().Value))
      return false;
    const auto [Address, Value] = Expected.front();
    const Term Offset = Terms.constant(Terms.getWidth(Address), LowBit / 8);
    Match.Places.push_back(compareUnsigned(
        Terms, "address", Terms.binary(TermOp::Add, Address, Offset), Part.Address));
    if (AreLoads)
      Match.Inputs.push_back({Value, Part.Value, LowBit});
    else
      Match.Values.push_back({"stored value", Terms.extract(Value, LowBit, Width), Part.Value});
    LowBit += Width;
    if (LowBit == Terms.getWidth(Value)) {
      Expected = Expected.drop_front();
      LowBit = 0;
    }
  }
  return Expected.empty();
}

Expected<Correspondence> matchEffects(TermPool &Terms, const Effect &Expected,
                                      const Effect &Actual) {
  Correspondence Match;
  if (Expected.Name != Actual.Name || Expected.Arguments.size() != Actual.Arguments.size() ||
      Expected.Results.size() != Actual.Results.size() ||
      !matchParts(Terms, Expected.Loads, Actual.Loads, true, Match) ||
      !matchParts(Terms, Expected.Stores, Actual.Stores, false, Match))
    return createStringError("expected " + describe(Terms, Expected) + ", but found " +
                             describe(Terms, Actual));
  for (const auto &[Wanted, Given] : zip(Expected.Arguments, Actual.Arguments))
    Match.Values.push_back(compareUnsigned(Terms, "argument", Wanted, Given));
  for (const auto &[Wanted, Given] : zip(Expected.Results, Actual.Results))
    Match.Inputs.push_back({Wanted, Given});
  if (Expected.isAccess()) {
    Match.Places.push_back(compareUnsigned(Terms, "address space", Expected.Space, Actual.Space));
    // A stronger ordering will do.
    Match.Places.push_back({"ordering", Expected.Ordering,
                            Terms.binary(TermOp::And, Expected.Ordering, Actual.Ordering)});
  }
  return Match;
}

} // namespace tessel::semantics

#include "RISCVKnownBits.h"

using namespace llvm;

namespace tessel {
namespace {

class RISCVKnownBits final : public TargetKnownBits {
public:
  BooleanContents getBooleanContents(bool /*IsVector*/) const override {
    return BooleanContents::ZeroOrOne;
  }

  ValueFacts compute(FactQuery &Query) const override {
    const StringRef Name = Query.MF.getOpcodeName(Query.MI);
    if (Name == "G_CLZW" || Name == "G_CTZW")
      return ValueFacts::fitsUnsigned(Query.Width, 6);
    if (Name == "G_FCLASS")
      return ValueFacts::fitsUnsigned(Query.Width, 10);
    // These extend the sign of a word, even the unsigned ones.
    if (is_contained({"G_SLLW", "G_SRLW", "G_SRAW", "G_ROLW", "G_RORW", "G_DIVW", "G_DIVUW",
                      "G_REMUW", "G_FCVT_W_RV64", "G_FCVT_WU_RV64"},
                     Name))
      return ValueFacts::fitsSigned(Query.Width, 32);
    return Query.unknown();
  }
};

} // namespace

const TargetKnownBits &getRISCVKnownBits() {
  static const RISCVKnownBits Hook;
  return Hook;
}

} // namespace tessel

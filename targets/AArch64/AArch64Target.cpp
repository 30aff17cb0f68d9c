#include "AArch64Target.h"

#include "tessel/Analysis/TargetKnownBits.h"

#include <array>

namespace tessel {

#include "AArch64GenTable.inc"

namespace {

class AArch64KnownBits final : public TargetKnownBits {
public:
  BooleanContents getBooleanContents(bool IsVector) const override {
    return IsVector ? BooleanContents::ZeroOrAllOnes : BooleanContents::ZeroOrOne;
  }
};

} // namespace

TargetDefinition getAArch64Target() {
  static const AArch64KnownBits KnownBits;
  return {GeneratedTable, GeneratedHooks, &KnownBits};
}

} // namespace tessel

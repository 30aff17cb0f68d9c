// The stages ahead of selection, which a function gets when it first needs them.
#pragma once

#include "Legalize/Calls/CallLowering.h"
#include "Legalize/Capabilities.h"

#include "tessel/Banks/RegBankSelect.h"
#include "tessel/Legalize/Legalizer.h"

namespace tessel::embed {

struct Lowering {
  explicit Lowering(const Target &TheTarget)
      : Can(TheTarget), Calls(Can), Legalize(TheTarget), Banks(TheTarget) {}

  legalize::Capabilities Can;
  legalize::CallLowering Calls;
  Legalizer Legalize;
  RegBankSelect Banks;
};

} // namespace tessel::embed

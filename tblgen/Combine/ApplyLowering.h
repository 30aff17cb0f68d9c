// Turns the `apply` of a combine rule into actions.
#pragma once

#include "MatchLowering.h"

namespace tessel::tblgen {

/// Fills the actions and the locals of Built, whose Source is set, and appends to its summary.
void lowerApply(TargetModel &Target, ModeChoice &Mode, MatchLowering &Match,
                const MIRPattern &Apply, Rule &Built);

} // namespace tessel::tblgen

// How few bits a word needs, as far as the instructions just above it show.
//
// Known bits would say more, but they are cached, and these questions come between edits that
// change the upper bits of values.
#pragma once

#include "TargetFacts.h"

#include "tessel/MIR/MachineFunction.h"

namespace tessel::legalize {

struct Widths {
  /// Whether G_SEXT or G_ZEXT from so many bits would change nothing.
  bool fits(Opcode Extension, unsigned Bits) const {
    return (Extension == TargetOpcode::G_SEXT ? Signed : Unsigned) <= Bits;
  }

  unsigned Signed;
  unsigned Unsigned;
};

Widths measureWidths(const MachineFunction &MF, const TargetFacts &Facts, VReg Word,
                     unsigned Depth = 4);

} // namespace tessel::legalize

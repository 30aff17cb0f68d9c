// A function that is ready to run on whole waves. See docs/running.md.
#pragma once

#include "tessel/Analysis/LaneFacts.h"
#include "tessel/Run/World.h"
#include "tessel/Semantics/Definitions.h"

namespace tessel::run {

struct Code;

enum class Reading : uint8_t {
  /// A scalar register holds one value for the wave, so a wrong bank gives a wrong result.
  AsWritten,
  /// Each lane has its own value of what is generic, whatever its bank. What is undefined or poison
  /// is tainted, and the wave stops if that steers it.
  AsMeant,
};

/// It holds the scratch space of its steps, so it belongs to one thread.
class Program {
public:
  /// An instruction that cannot be run is an error only when a wave gets there.
  Program(semantics::Definitions &Defs, const LaneFacts &Facts, const MachineFunction &MF,
          World &Outside, Reading Read = Reading::AsWritten);
  ~Program();

  const MachineFunction &MF;

private:
  friend class Wave;
  std::unique_ptr<Code> Compiled;
};

} // namespace tessel::run

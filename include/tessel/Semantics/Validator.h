// Checks that a selected function does what its generic form did. See docs/validation.md.
#pragma once

#include "tessel/MIR/MachineFunction.h"

#include "llvm/Support/raw_ostream.h"

namespace tessel {

class TargetKnownBits;
namespace semantics {
class Definitions;
} // namespace semantics

struct ValidationOptions {
  uint64_t Seed = 1;
  /// How many sets of values to try. A function whose registers disagree gets more.
  unsigned Rounds = 48;
  /// Takes no licence from `nuw` and `nsw` on integers, which LLVM's legalizer may leave stale.
  bool IgnoreWrapFlags = false;
};

struct Verdict {
  enum Outcome : uint8_t { Validated, Refuted, Unmodelled };

  Outcome Kind = Validated;
  /// Names the function, and shows the instructions and values. Empty if it is validated.
  std::string Message;
  /// The first instructions that disagree, or the one that is not modelled. Either may be null.
  const MachineInstr *Generic = nullptr;
  const MachineInstr *Selected = nullptr;
};

struct ValidationCounts {
  void add(const Verdict &Found) { ++ByKind[Found.Kind]; }
  bool anyRefuted() const { return ByKind[Verdict::Refuted] != 0; }
  /// False too if there was nothing to validate.
  bool areAllValidated() const {
    return ByKind[Verdict::Validated] != 0 && !anyRefuted() && ByKind[Verdict::Unmodelled] == 0;
  }
  /// One line: `N validated, N refuted, N unmodelled`.
  void print(llvm::raw_ostream &OS) const;

  std::array<size_t, 3> ByKind = {};
};

/// Belongs to one thread, and serves any number of functions of one target.
class Validator {
public:
  explicit Validator(const TargetDescription &Target, const TargetKnownBits *KnownBits = nullptr,
                     ValidationOptions Options = {});
  ~Validator();

  /// Changes neither. Selected may still be generic, as after a combiner, but has the same blocks.
  Verdict validate(MachineFunction &Generic, const MachineFunction &Selected);

private:
  std::unique_ptr<semantics::Definitions> Defs;
  const TargetKnownBits *KnownBits;
  ValidationOptions Options;
};

} // namespace tessel

// How a target adds to the known-bits analysis.
#pragma once

#include "tessel/Analysis/ValueFacts.h"
#include "tessel/MIR/MachineFunction.h"

namespace tessel {

class FactCache;

/// A question about one result of an instruction, or about one element of that result.
///
/// In a loop or far down a chain, an operand's facts may not be there yet. They then read as
/// unknown, the answer is thrown away, and the question is asked again once they are. Read only
/// what is needed, and learn about other registers in no other way.
class FactQuery {
public:
  /// In place of an element's index: what holds for every element.
  static constexpr unsigned AllLanes = ~0U;

  FactQuery(FactCache &Cache, const MachineFunction &MF, const MachineInstr &MI, unsigned DefIndex,
            LLT Type, unsigned Lane)
      : MF(MF), MI(MI), DefIndex(DefIndex), Type(Type), Width(Type.getScalarSizeInBits()),
        Lane(Lane), Cache(Cache) {}

  /// The facts of an operand, in the lane asked about. Its width is its own, or one if it is
  /// missing or no whole virtual register.
  ValueFacts operand(unsigned Index);
  /// The same, but unknown unless the operand has the width of the result.
  ValueFacts sameWidthOperand(unsigned Index);
  ValueFacts element(unsigned Index, unsigned OfLane);
  /// A register that has only a class counts as a scalar of its size. Invalid if there is none.
  LLT getOperandType(unsigned Index) const;
  ValueFacts unknown() const { return ValueFacts(Width); }

  /// False if the answer will be thrown away, so that working it out can be skipped.
  bool isReady() const { return !Waits && !ReadUnreached; }
  /// Whether the facts read so far are final. Only then may they decide what else is read.
  bool isSettled() const { return !Waits && !ReadCycle; }

  const MachineFunction &MF;
  const MachineInstr &MI;
  const unsigned DefIndex;
  const LLT Type;
  /// Of one element.
  const unsigned Width;
  const unsigned Lane;
  /// What TargetKnownBits::trustsWrapFlags says.
  bool TrustsWrapFlags = false;

  // What the reads have met.

  /// An operand that has not been visited.
  bool Waits = false;
  /// An operand that depends on this result in turn.
  bool ReadCycle = false;
  /// An operand on such a cycle that has no value yet.
  bool ReadUnreached = false;
  bool ReadPoison = false;

private:
  FactCache &Cache;
};

/// What a comparison yields for true, in a result wider than one bit.
enum class BooleanContents : uint8_t { Unknown, ZeroOrOne, ZeroOrAllOnes };

/// Threads share one of these, so it holds no state.
class TargetKnownBits {
public:
  virtual ~TargetKnownBits() = default;

  virtual BooleanContents getBooleanContents(bool /*IsVector*/) const {
    return BooleanContents::Unknown;
  }
  /// Whether `nuw`, `nsw`, `exact` and `nneg` may be believed. LLVM's legalizer and combiner leave
  /// them on instructions that they widen or merge, of which they may then be false.
  virtual bool trustsWrapFlags() const { return false; }
  /// No stack object has an address of more bits than this.
  virtual unsigned getStackAddressBits(const MachineFunction &) const { return LLT::MaxScalarBits; }
  /// The facts of an intrinsic or of one of the target's generic opcodes, Query.Width bits wide.
  virtual ValueFacts compute(FactQuery &Query) const { return Query.unknown(); }
};

} // namespace tessel

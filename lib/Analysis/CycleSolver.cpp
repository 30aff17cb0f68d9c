// Finds the facts of nodes that depend on each other.
//
// A phi starts from what enters the loop, and is weakened until one more trip adds nothing. By
// induction on the trips, what is left holds. That argument needs no transfer function to be
// monotonic, only each to be sound.
#include "FactCache.h"

using namespace llvm;

namespace tessel {

/// Bounds the work on a cycle by a multiple of its size.
static constexpr unsigned MaxRounds = 48;
/// A phi that changes more often than this is given up.
static constexpr unsigned MaxChanges = 16;

/// The next size at which a growing value is likely to stop.
static unsigned roundUpSize(unsigned Size, std::initializer_list<unsigned> Stops, unsigned Width) {
  for (const unsigned Stop : Stops)
    if (Size <= Stop && Stop < Width)
      return Stop;
  return Width;
}

/// A counter would lose one bit a round. This carries on in the direction of the loss.
static ValueFacts extrapolate(const ValueFacts &Old, const ValueFacts &New) {
  const unsigned Width = New.getWidth();
  const APInt OldUnknown = ~(Old.Bits.Zero | Old.Bits.One);
  APInt Unknown = ~(New.Bits.Zero | New.Bits.One);
  unsigned SignBits = New.SignBits;
  if (SignBits < Old.SignBits)
    SignBits = Width + 1 - roundUpSize(New.getSignificantBits(), {8, 16, 32}, Width);
  if (const unsigned Top = Unknown.getActiveBits(); Top > OldUnknown.getActiveBits())
    Unknown.setBits(Top, roundUpSize(Top, {8, 16, 31, 32, Width - 1}, Width));
  if (Unknown.countr_zero() < OldUnknown.countr_zero())
    Unknown.setLowBits(Unknown.countr_zero());
  KnownBits Known = New.Bits;
  Known.Zero &= ~Unknown;
  Known.One &= ~Unknown;
  // Copies of a known sign would bring back the bits just dropped.
  if (!New.Bits.isSignUnknown())
    SignBits = 1;
  ValueFacts Wider(std::move(Known), SignBits, New.NeverZero);
  Wider.NeverNaN = New.NeverNaN;
  Wider.NeverSNaN = New.NeverSNaN;
  Wider.NeverPoison = New.NeverPoison;
  return Wider;
}

bool FactCache::isPhi(NodeId Id) const {
  const Opcode Opc = MF->getVRegDef(Nodes[Id].Reg)->getOpcode();
  return Opc == TargetOpcode::G_PHI || Opc == TargetOpcode::PHI;
}

bool FactCache::reevaluate(NodeId Id, ValueFacts &Facts) {
  Cyclic.clear();
  const Outcome Quickly = evaluateWord(Id, Facts);
  if (Quickly != Outcome::Unhandled)
    return Quickly == Outcome::Found;
  Facts = evaluate(Id);
  return !LastWasUnreached;
}

/// Fills CycleOrder: blocks as they are laid out, and operands first except for those of phis. The
/// order owes nothing to the query that led here, so neither do the answers.
void FactCache::orderCycle(MutableArrayRef<NodeId> Members) {
  // A large cycle has left the cache, and comes in long runs that defeat quicksort.
  SmallVector<std::tuple<BlockId, VReg, unsigned, NodeId>, 16> Keyed;
  for (const NodeId Id : Members)
    Keyed.emplace_back(MF->getVRegDef(Nodes[Id].Reg)->getBlock(), Nodes[Id].Reg, Nodes[Id].Lane,
                       Id);
  constexpr size_t FewMembers = 64;
  Keyed.size() > FewMembers ? stable_sort(Keyed) : sort(Keyed);
  for (const auto &[Member, Key] : zip(Members, Keyed))
    Member = std::get<3>(Key);
  CycleOrder.clear();
  for (const NodeId Member : Members) {
    OrderingWalk.emplace_back(Member, false);
    while (!OrderingWalk.empty()) {
      const auto [Id, HasItsOperands] = OrderingWalk.pop_back_val();
      if (HasItsOperands) {
        CycleOrder.push_back(Id);
      } else if (Nodes[Id].Progress == State::Open) {
        Nodes[Id].Progress = State::Ordered;
        Nodes[Id].Changes = 0;
        OrderingWalk.emplace_back(Id, true);
        if (isPhi(Id))
          continue;
        ValueFacts Unused;
        reevaluate(Id, Unused);
        for (const NodeId Operand : Cyclic)
          OrderingWalk.emplace_back(Operand, false);
      }
    }
  }
}

/// One trip around the cycle. False if it changed nothing.
bool FactCache::weakenAssumptions() {
  bool Changed = false;
  for (const NodeId Id : CycleOrder) {
    ValueFacts Facts;
    if (!reevaluate(Id, Facts))
      continue;
    Node &Member = Nodes[Id];
    if (Member.Progress == State::Assumed) {
      if (Facts == Member.Facts)
        continue;
      if (isPhi(Id)) {
        Facts = Facts.either(Member.Facts);
        if (Facts == Member.Facts)
          continue;
        if (++Member.Changes > MaxChanges)
          Facts = ValueFacts(Facts.getWidth());
        else if (Member.Changes > 1)
          Facts = extrapolate(Member.Facts, Facts);
      }
    }
    Member.Facts = std::move(Facts);
    Member.Progress = State::Assumed;
    Changed = true;
  }
  return Changed;
}

[[gnu::noinline]] void FactCache::solveCycle(MutableArrayRef<NodeId> Members) {
  orderCycle(Members);
  unsigned Rounds = 0;
  while (Rounds != MaxRounds && weakenAssumptions())
    ++Rounds;
  // A node that no value reaches lies in unreachable code.
  for (const NodeId Id : Members) {
    Node &Member = Nodes[Id];
    if (Rounds == MaxRounds || Member.Progress != State::Assumed)
      Member.Facts = ValueFacts(Member.Type.getScalarSizeInBits());
    Member.Progress = State::Assumed;
  }
  // All facts are true by now, so one more trip can win back what extrapolation gave away.
  for (const NodeId Id : CycleOrder) {
    ValueFacts Facts;
    reevaluate(Id, Facts);
    Nodes[Id].Facts = std::move(Facts);
  }
  for (const NodeId Id : Members)
    Nodes[Id].Progress = State::Settled;
}

} // namespace tessel

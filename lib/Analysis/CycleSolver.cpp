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

bool FactCache::isPhi(const Node &Member) const {
  const Opcode Opc = MF->getVRegDef(Member.Reg)->getOpcode();
  return Opc == TargetOpcode::G_PHI || Opc == TargetOpcode::PHI;
}

/// Fills CycleOrder: blocks as they are laid out, and operands first except for those of phis. The
/// order owes nothing to the query that led here, so neither do the answers.
void FactCache::orderCycle(ArrayRef<Node *> Members) {
  // A large cycle has left the cache, and comes in long runs that defeat quicksort.
  SmallVector<std::tuple<BlockId, VReg, unsigned, Node *>, 16> Keyed;
  for (Node *Member : Members)
    Keyed.emplace_back(MF->getVRegDef(Member->Reg)->getBlock(), Member->Reg, Member->Lane, Member);
  constexpr size_t FewMembers = 64;
  Keyed.size() > FewMembers ? stable_sort(Keyed) : sort(Keyed);
  CycleOrder.clear();
  for (const auto &Key : Keyed) {
    OrderingWalk.emplace_back(std::get<Node *>(Key), false);
    while (!OrderingWalk.empty()) {
      const auto [Member, HasItsOperands] = OrderingWalk.pop_back_val();
      if (HasItsOperands) {
        CycleOrder.push_back(Member);
      } else if (Member->Progress == State::Open) {
        Member->Progress = State::Ordered;
        Member->Changes = 0;
        OrderingWalk.emplace_back(Member, true);
        if (isPhi(*Member))
          continue;
        evaluate(*Member);
        for (Node *Operand : Cyclic)
          OrderingWalk.emplace_back(Operand, false);
      }
    }
  }
}

/// One member's part in a trip around the cycle. False if it changed nothing.
bool FactCache::weaken(Node &Member) {
  ValueFacts &Assumed = Member.Facts;
  ValueFacts Found = evaluate(Member);
  if (LastWasUnreached)
    return false;
  if (Member.Progress == State::Assumed) {
    if (Found == Assumed)
      return false;
    if (isPhi(Member)) {
      Found = Found.either(Assumed);
      if (Found == Assumed)
        return false;
      if (++Member.Changes > MaxChanges)
        Found = ValueFacts(Found.getWidth());
      else if (Member.Changes > 1)
        Found = extrapolate(Assumed, Found);
    }
  }
  Assumed = std::move(Found);
  Member.Progress = State::Assumed;
  return true;
}

[[gnu::noinline]] void FactCache::solveCycle(ArrayRef<Node *> Members) {
  orderCycle(Members);
  bool Changed = true;
  for (unsigned Round = 0; Round != MaxRounds && std::exchange(Changed, false); ++Round)
    for (Node *Member : CycleOrder)
      Changed |= weaken(*Member);
  // A node that no value reaches lies in unreachable code.
  for (Node *Member : Members) {
    if (Changed || Member->Progress != State::Assumed)
      Member->Facts = ValueFacts(Member->Type.getScalarSizeInBits());
    Member->Progress = State::Assumed;
  }
  // All facts are true by now, so one more trip can win back what extrapolation gave away.
  for (Node *Member : CycleOrder)
    Member->Facts = evaluate(*Member);
  for (Node *Member : Members)
    Member->Progress = State::Settled;
}

} // namespace tessel

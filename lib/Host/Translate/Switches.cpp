// A switch becomes a search among *clusters* of its cases. A cluster is a range with one
// destination, a jump table, or a few destinations that tests of bits tell apart.
#include "JumpTableState.h"
#include "Translator.h"

#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessel::host {

using namespace TargetOpcode;
using MO = MachineOperand;

class SwitchTranslator {
public:
  SwitchTranslator(Translator &T, const SwitchInst &Switch)
      : T(T), B(T.B), Switch(Switch), Lowering(*T.Theirs->getSubtarget().getTargetLowering()) {}

  void run();

private:
  struct Range {
    int64_t Low;
    int64_t High;
    BlockId To;
    uint64_t Weight;
  };

  struct Cluster {
    enum Kind : uint8_t { Single, Table, Bits };

    int64_t low() const { return Ranges.front().Low; }
    int64_t high() const { return Ranges.back().High; }
    /// One less than the number of values that it spans.
    uint64_t span() const { return static_cast<uint64_t>(high()) - static_cast<uint64_t>(low()); }

    Kind How;
    ArrayRef<Range> Ranges;
    uint64_t Weight;
  };

  /// What the tests so far have shown of the value.
  struct Bounds {
    int64_t Least;
    int64_t Most;
  };

  static Cluster makeCluster(Cluster::Kind How, ArrayRef<Range> Members);
  void compareOneByOne();
  void listRanges();
  bool suitsBitTests(ArrayRef<Range> Members) const;
  void addSparse(ArrayRef<Range> Members);
  void findClusters();
  void search(MutableArrayRef<Cluster> Among, Bounds Known, uint64_t DefaultWeight);
  void test(const Cluster &Tested, BlockId Otherwise, bool IsCertain, uint64_t OtherWeight);
  void jumpThroughTable(const Cluster &Table, VReg Index);
  void testBits(const Cluster &Tested, VReg Index, int64_t Base);
  void branchIf(CmpPredicate Pred, VReg Left, int64_t Right, BlockId IfTrue, BlockId IfFalse,
                uint64_t TrueWeight, uint64_t FalseWeight);
  void goTo(BlockId To);

  Translator &T;
  legalize::Builder &B;
  const SwitchInst &Switch;
  const TargetLowering &Lowering;
  VReg Value = {};
  BlockId Default = 0;
  bool HasDefault = true;
  std::vector<Range> Ranges;
  std::vector<Cluster> Clusters;
};

SwitchTranslator::Cluster SwitchTranslator::makeCluster(Cluster::Kind How,
                                                        ArrayRef<Range> Members) {
  return {How, Members, sum_of(map_range(Members, std::mem_fn(&Range::Weight)))};
}

void SwitchTranslator::goTo(BlockId To) {
  T.link(To, BranchProbability::getOne());
  T.jump(To);
}

void SwitchTranslator::branchIf(CmpPredicate Pred, VReg Left, int64_t Right, BlockId IfTrue,
                                BlockId IfFalse, uint64_t TrueWeight, uint64_t FalseWeight) {
  const auto Test = [&](bool IsInverted) {
    return B.compare(IsInverted ? legalize::invert(Pred) : Pred, Left,
                     B.constant(T.MF.getType(Left), Right));
  };
  T.branch(Test, IfTrue, IfFalse,
           BranchProbability::getBranchProbability(TrueWeight + 1, TrueWeight + FalseWeight + 2));
}

void SwitchTranslator::compareOneByOne() {
  for (const auto &Case : Switch.cases()) {
    const BlockId Next = T.addBlock();
    const auto Test = [&](bool IsInverted) {
      return B.compare(IsInverted ? CmpPredicate::ICMP_NE : CmpPredicate::ICMP_EQ, Value,
                       T.getReg(Case.getCaseValue()));
    };
    T.branch(Test, T.getBlock(Case.getCaseSuccessor()), Next, BranchProbability(1, 2));
    T.enter(Next);
  }
  goTo(Default);
}

/// A narrow value is extended once, in the way that costs least.
void SwitchTranslator::listRanges() {
  const unsigned Bits = B.getBits(Value);
  const unsigned LeastBits = T.Least.getSizeInBits();
  const unsigned Whole = Bits <= LeastBits ? LeastBits : Bits <= T.WordBits ? T.WordBits : 64;
  const bool IsSigned =
      Bits == Whole || Bits > T.WordBits || Bits == T.getFacts().FreeSignExtension;
  Value = B.resize(IsSigned ? G_SEXT : G_ZEXT, Value, Whole);
  std::vector<Range> Cases;
  for (const auto &Case : Switch.cases()) {
    const ConstantInt &Number = *Case.getCaseValue();
    const int64_t Own =
        IsSigned ? Number.getSExtValue() : static_cast<int64_t>(Number.getZExtValue());
    Cases.push_back({Own, Own, T.getBlock(Case.getCaseSuccessor()),
                     T.getChance(Switch, Case.getSuccessorIndex()).getNumerator() + uint64_t{1}});
  }
  std::ranges::sort(Cases, {}, &Range::Low);
  for (const Range &Each : Cases) {
    if (Ranges.empty() || Ranges.back().To != Each.To || Ranges.back().High != Each.Low - 1) {
      Ranges.push_back(Each);
      continue;
    }
    Ranges.back().High = Each.High;
    Ranges.back().Weight += Each.Weight;
  }
}

/// A test of bits takes about as long as two comparisons, and getting ready takes one more.
bool SwitchTranslator::suitsBitTests(ArrayRef<Range> Members) const {
  if (Cluster{Cluster::Bits, Members, 0}.span() >= T.WordBits)
    return false;
  SmallDenseSet<BlockId, 4> Destinations;
  size_t NumCompares = 0;
  for (const Range &Each : Members) {
    Destinations.insert(Each.To);
    NumCompares += Each.Low == Each.High ? 1 : 2;
  }
  return Destinations.size() <= 3 && NumCompares >= std::min(2 * Destinations.size() + 1, 6U) &&
         Members.size() > 1;
}

void SwitchTranslator::addSparse(ArrayRef<Range> Members) {
  while (!Members.empty()) {
    size_t Count = T.Known.Optimizes ? std::min<size_t>(Members.size(), T.WordBits) : 1;
    while (Count != 1 && !suitsBitTests(Members.take_front(Count)))
      --Count;
    Clusters.push_back(
        makeCluster(Count == 1 ? Cluster::Single : Cluster::Bits, Members.take_front(Count)));
    Members = Members.drop_front(Count);
  }
}

/// Neighbouring groups are joined for as long as a table of both would be dense enough.
void SwitchTranslator::findClusters() {
  // An indirect jump would need a landing pad at each case.
  if (!Lowering.areJTsAllowed(T.F) || T.F->getParent()->getModuleFlag("cf-protection-branch"))
    return addSparse(Ranges);
  struct Group {
    size_t Start;
    uint64_t NumValues;
  };
  const uint64_t Percent =
      Lowering.getMinimumJumpTableDensity(T.MF.getBlock(B.Block).OptimizesForSize);
  const auto IsDense = [&](size_t Start, size_t End, uint64_t NumValues) {
    const uint64_t Span =
        Cluster{Cluster::Table, ArrayRef(Ranges).slice(Start, End - Start), 0}.span();
    return Span < std::min(Lowering.getMaximumJumpTableSize(), 1U << 30) &&
           100 * NumValues >= Percent * (Span + 1);
  };
  SmallVector<Group> Groups;
  if (IsDense(0, Ranges.size(), Switch.getNumCases()))
    Groups.push_back({0, Switch.getNumCases()});
  for (size_t Index = Groups.empty() ? 0 : Ranges.size(); Index != Ranges.size(); ++Index) {
    Group Last = {Index, static_cast<uint64_t>(Ranges[Index].High - Ranges[Index].Low) + 1};
    while (!Groups.empty() &&
           IsDense(Groups.back().Start, Index + 1, Groups.back().NumValues + Last.NumValues)) {
      Last = {Groups.back().Start, Groups.back().NumValues + Last.NumValues};
      Groups.pop_back();
    }
    Groups.push_back(Last);
  }
  size_t Done = 0;
  for (const auto &[Index, Each] : enumerate(Groups)) {
    const size_t End = Index + 1 == Groups.size() ? Ranges.size() : Groups[Index + 1].Start;
    const ArrayRef<Range> Members = ArrayRef(Ranges).slice(Each.Start, End - Each.Start);
    if (Members.size() < Lowering.getMinimumJumpTableEntries() ||
        (T.Known.Optimizes && suitsBitTests(Members)))
      continue;
    addSparse(ArrayRef(Ranges).slice(Done, Each.Start - Done));
    Clusters.push_back(makeCluster(Cluster::Table, Members));
    Done = End;
  }
  addSparse(ArrayRef(Ranges).drop_front(Done));
}

void SwitchTranslator::jumpThroughTable(const Cluster &Table, VReg Index) {
  std::vector<llvm::MachineBasicBlock *> Entries(Table.span() + 1, T.From.Blocks[Default]);
  MapVector<BlockId, uint64_t> Weights;
  for (const Range &Each : Table.Ranges) {
    std::fill_n(Entries.begin() + (Each.Low - Table.low()), Each.High - Each.Low + 1,
                T.From.Blocks[Each.To]);
    Weights[Each.To] += Each.Weight;
  }
  if (is_contained(Entries, T.From.Blocks[Default]))
    Weights[Default] += T.getChance(Switch, 0).getNumerator() / 2;
  const uint64_t Total = sum_of(make_second_range(Weights));
  for (const auto &[To, Weight] : Weights)
    T.link(To, BranchProbability::getBranchProbability(Weight, Total));
  T.From.Blocks[B.Block]->normalizeSuccProbs();

  const unsigned Kind = Lowering.getJumpTableEncoding();
  T.MF.JumpTableKind = Kind == MachineJumpTableInfo::EK_LabelDifference32 ? "label-difference32"
                       : Kind == MachineJumpTableInfo::EK_Custom32        ? "custom32"
                       : Kind == MachineJumpTableInfo::EK_BlockAddress    ? "block-address"
                                                                          : "other";
  const unsigned Number = T.Theirs->getOrCreateJumpTableInfo(Kind)->createJumpTableIndex(Entries);
  if (T.getFacts().NotesJumpTables)
    noteJumpTable(*T.Theirs, *T.Known.Modules, Number);
  const MO Named = T.wrap(OperandKind::JumpTable, llvm::MachineOperand::CreateJTI(Number));
  B.add(G_BRJT, B.value(G_JUMP_TABLE, T.Pointer, Named), Named, Index);
}

void SwitchTranslator::testBits(const Cluster &Tested, VReg Index, int64_t Base) {
  struct Destination {
    uint64_t Mask = 0;
    uint64_t Weight = 0;
  };
  SmallMapVector<BlockId, Destination, 4> Destinations;
  uint64_t All = 0;
  for (const Range &Each : Tested.Ranges) {
    const uint64_t Mask = maskTrailingOnes<uint64_t>(Each.High - Each.Low + 1) << (Each.Low - Base);
    Destinations[Each.To].Mask |= Mask;
    Destinations[Each.To].Weight += Each.Weight;
    All |= Mask;
  }
  auto Order = Destinations.takeVector();
  stable_sort(Order,
              [](const auto &A, const auto &B) { return A.second.Weight > B.second.Weight; });
  uint64_t Rest = Tested.Weight + T.getChance(Switch, 0).getNumerator() / 2;
  for (const auto &[To, Each] : Order) {
    const bool IsLast = To == Order.back().first;
    if (IsLast && (!HasDefault || isMask_64(All)))
      return goTo(To);
    Rest -= Each.Weight;
    const BlockId Next = IsLast ? Default : T.addBlock();
    if (has_single_bit(Each.Mask)) {
      branchIf(CmpPredicate::ICMP_EQ, Index, countr_zero(Each.Mask), To, Next, Each.Weight, Rest);
    } else {
      const VReg Moved =
          B.binary(G_LSHR, B.constant(T.Word, static_cast<int64_t>(Each.Mask)), Index);
      branchIf(CmpPredicate::ICMP_NE, B.withConstant(G_AND, Moved, 1), 0, To, Next, Each.Weight,
               Rest);
    }
    T.enter(Next);
  }
}

void SwitchTranslator::test(const Cluster &Tested, BlockId Otherwise, bool IsCertain,
                            uint64_t OtherWeight) {
  const bool IsSingle = Tested.How == Cluster::Single;
  if (IsSingle && IsCertain)
    return goTo(Tested.Ranges.front().To);
  if (IsSingle && Tested.span() == 0)
    return branchIf(CmpPredicate::ICMP_EQ, Value, Tested.low(), Tested.Ranges.front().To, Otherwise,
                    Tested.Weight, OtherWeight);
  // Small values number the bits as they are, if all below the cluster may go to the default.
  const bool StartsAtZero = Tested.How == Cluster::Bits && Otherwise == Default &&
                            Tested.low() > 0 && Tested.high() < T.WordBits;
  const int64_t Base = StartsAtZero ? 0 : Tested.low();
  const VReg Index =
      B.withConstant(G_ADD, Value, static_cast<int64_t>(-static_cast<uint64_t>(Base)));
  if (!IsCertain) {
    const BlockId Inside = IsSingle ? Tested.Ranges.front().To : T.addBlock();
    const uint64_t Count = static_cast<uint64_t>(Tested.high()) - static_cast<uint64_t>(Base);
    branchIf(CmpPredicate::ICMP_ULE, Index, static_cast<int64_t>(Count), Inside, Otherwise,
             Tested.Weight, OtherWeight);
    if (IsSingle)
      return;
    T.enter(Inside);
  }
  const VReg Small = B.resize(G_ZEXT, Index, T.WordBits);
  if (Tested.How == Cluster::Table)
    jumpThroughTable(Tested, Small);
  else
    testBits(Tested, Small, Base);
}

void SwitchTranslator::search(MutableArrayRef<Cluster> Among, Bounds Known,
                              uint64_t DefaultWeight) {
  const auto Fills = [](const Cluster &Tested, Bounds Within) {
    return Tested.low() <= Within.Least && Tested.high() >= Within.Most;
  };
  uint64_t Total = sum_of(map_range(Among, std::mem_fn(&Cluster::Weight)));
  constexpr size_t FewClusters = 3;
  if (Among.size() <= FewClusters) {
    stable_sort(Among, [](const Cluster &A, const Cluster &B) { return A.Weight > B.Weight; });
    for (const Cluster &Each : Among) {
      const bool IsLast = &Each == &Among.back();
      const BlockId Next = IsLast ? Default : T.addBlock();
      Total -= Each.Weight;
      test(Each, Next, IsLast && (!HasDefault || Fills(Each, Known)), Total + DefaultWeight);
      T.enter(Next);
    }
    return;
  }

  size_t Count = 1;
  uint64_t Below = Among.front().Weight;
  while (Count + 1 != Among.size() && 2 * Below + Among[Count].Weight <= Total)
    Below += Among[Count++].Weight;
  const int64_t Pivot = Among[Count].low();
  const std::array<std::pair<MutableArrayRef<Cluster>, Bounds>, 2> Sides = {
      {{Among.take_front(Count), {Known.Least, Pivot - 1}},
       {Among.drop_front(Count), {Pivot, Known.Most}}}};
  const auto IsSettled = [&](const auto &Side) {
    return Side.first.size() == 1 && Side.first.front().How == Cluster::Single &&
           (!HasDefault || Fills(Side.first.front(), Side.second));
  };
  std::array<BlockId, 2> Blocks = {};
  for (const size_t Side : {1, 0})
    Blocks[Side] =
        IsSettled(Sides[Side]) ? Sides[Side].first.front().Ranges.front().To : T.addBlock();
  branchIf(CmpPredicate::ICMP_SLT, Value, Pivot, Blocks[0], Blocks[1], Below + DefaultWeight / 2,
           Total - Below + DefaultWeight / 2);
  for (const auto &[Side, Block] : zip(Sides, Blocks)) {
    if (IsSettled(Side))
      continue;
    T.enter(Block);
    search(Side.first, Side.second, DefaultWeight / 2);
  }
}

void SwitchTranslator::run() {
  Value = T.getReg(Switch.getCondition());
  Default = T.getBlock(Switch.getDefaultDest());
  HasDefault = !isa<UnreachableInst>(Switch.getDefaultDest()->getFirstNonPHIOrDbg());
  if (B.getBits(Value) > 64 || Switch.getNumCases() == 0)
    return compareOneByOne();
  listRanges();
  findClusters();

  const uint64_t DefaultWeight = T.getChance(Switch, 0).getNumerator();
  const Range &Hottest = *std::ranges::max_element(Ranges, {}, &Range::Weight);
  const uint64_t Always = BranchProbability::getDenominator();
  if (T.Known.Probabilities && 3 * Hottest.Weight > 2 * Always && Ranges.size() > 3) {
    const BlockId Next = T.addBlock();
    test(makeCluster(Cluster::Single, Hottest), Next, false,
         Always - std::min(Hottest.Weight, Always));
    T.enter(Next);
  }
  search(Clusters, {std::numeric_limits<int64_t>::min(), std::numeric_limits<int64_t>::max()},
         DefaultWeight);
}

void Translator::translateSwitch(const SwitchInst &Switch) {
  SwitchTranslator(*this, Switch).run();
}

} // namespace tessel::host

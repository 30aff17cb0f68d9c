// After any edit, the definitions, use counts, use index and observers agree with a plain walk.
#include "TestFunction.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace tessel::test {
namespace {

using MO = MachineOperand;
using Uses = std::multiset<std::pair<const MachineInstr *, unsigned>>;

/// An instruction's flags and registers.
using Snapshot = std::vector<uint32_t>;

Snapshot takeSnapshot(const MachineInstr &MI) {
  Snapshot Taken = {MI.getFlags()};
  for (const MO &Operand : MI.operands())
    Taken.push_back(Operand.Id);
  return Taken;
}

/// Knows the function only from what it is told.
struct Mirror : GISelChangeObserver {
  void createdInstr(MachineInstr &MI) override {
    EXPECT_TRUE(Instrs.emplace(&MI, takeSnapshot(MI)).second);
  }
  void erasingInstr(MachineInstr &MI) override {
    EXPECT_NE(MI.getBlock(), MachineInstr::NoBlock);
    EXPECT_EQ(Instrs.erase(&MI), 1U);
  }
  void changingInstr(MachineInstr &MI) override {
    EXPECT_EQ(Instrs.at(&MI), takeSnapshot(MI));
    Instrs.erase(&MI);
  }
  void changedInstr(MachineInstr &MI) override { createdInstr(MI); }

  std::map<const MachineInstr *, Snapshot> Instrs;
};

Uses collect(UseIndex::Range Range) {
  Uses Found;
  for (const Use &Each : Range)
    Found.emplace(Each.User, Each.OperandIndex);
  return Found;
}

class RandomEdits : public testing::TestWithParam<unsigned> {
protected:
  static constexpr unsigned NumBlocks = 3;

  RandomEdits() {
    for (unsigned Block = 0; Block != NumBlocks; ++Block)
      MF.createBlock();
    MF.createVReg();
    MF.addObserver(Observer);
  }

  unsigned pick(size_t Count) { return Random() % Count; }
  VReg pickReg() { return VReg{pick(MF.getNumVRegs())}; }
  MO pickUse() { return pick(5) ? MO::use(pickReg(), pick(3)) : MO::imm(0); }

  void insert() {
    const bool IsDebug = pick(4) == 0;
    const MO First = IsDebug ? pickUse() : MO::def(MF.createVReg());
    MachineInstr &MI = MF.createInstr(IsDebug ? TargetOpcode::DBG_VALUE : TargetOpcode::G_ADD,
                                      {First, pickUse(), pickUse()});
    const BlockId Block = pick(NumBlocks);
    std::vector<MachineInstr *> &Order = Layout[Block];
    const auto Place = Order.begin() + pick(Order.size() + 1);
    MF.insert(MI, Block, Place == Order.end() ? nullptr : *Place);
    Order.insert(Place, &MI);
  }

  void edit() {
    std::vector<MachineInstr *> &Order = Layout[pick(NumBlocks)];
    const unsigned Kind = pick(7);
    if (Order.empty() || Kind > 3) {
      insert();
      return;
    }
    MachineInstr &MI = *Order[pick(Order.size())];
    if (Kind == 0) {
      MF.erase(MI);
      std::erase(Order, &MI);
    } else if (Kind == 1) {
      MF.setOperand(MI, 1 + pick(2), pickUse());
    } else if (Kind == 2) {
      MF.setFlags(MI, MI.getFlags() ^ MachineInstr::NoUWrap);
    } else if (HasIndex) {
      const VReg From = pickReg();
      const VReg To = pickReg();
      MF.replaceAllUses(From, To);
      EXPECT_TRUE(From == To || (MF.uses(From).empty() && MF.debugUses(From).empty()));
    }
  }

  void checkLayout() {
    std::map<const MachineInstr *, Snapshot> Walked;
    for (BlockId Block = 0; Block != NumBlocks; ++Block) {
      std::vector<MachineInstr *> Order;
      for (MachineInstr &MI : MF.getBlock(Block)) {
        ASSERT_EQ(MI.getPrev(), Order.empty() ? nullptr : Order.back());
        Order.push_back(&MI);
        Walked[&MI] = takeSnapshot(MI);
      }
      ASSERT_EQ(Order, Layout[Block]);
      ASSERT_EQ(MF.getBlock(Block).Last, Order.empty() ? nullptr : Order.back());
    }
    ASSERT_EQ(Walked, Observer.Instrs);
  }

  void checkRegisters() {
    std::vector<const MachineInstr *> Defs(MF.getNumVRegs());
    std::vector<Uses> Real(MF.getNumVRegs());
    std::vector<Uses> Debug(MF.getNumVRegs());
    for (const std::vector<MachineInstr *> &Order : Layout)
      for (const MachineInstr *MI : Order)
        for (unsigned Index = 0; Index != MI->getNumOperands(); ++Index) {
          const MO &Operand = MI->getOperand(Index);
          if (Operand.isDef())
            Defs[Operand.Id] = MI;
          else if (Operand.isVirtualReg())
            (MI->getOpcode() == TargetOpcode::DBG_VALUE ? Debug : Real)[Operand.Id].emplace(MI,
                                                                                            Index);
        }
    for (uint32_t Index = 0; Index != MF.getNumVRegs(); ++Index) {
      const VReg Reg{Index};
      ASSERT_EQ(MF.getVRegDef(Reg), Defs[Index]);
      ASSERT_EQ(MF.getInfo(Reg).NumUses, Real[Index].size());
      if (!HasIndex)
        continue;
      ASSERT_EQ(collect(MF.uses(Reg)), Real[Index]);
      ASSERT_EQ(collect(MF.debugUses(Reg)), Debug[Index]);
    }
  }

  std::mt19937 Random{GetParam()};
  MachineFunction MF{getGFX900()};
  Mirror Observer;
  std::array<std::vector<MachineInstr *>, NumBlocks> Layout;
  bool HasIndex = false;
};

TEST_P(RandomEdits, KeepEverythingInStep) {
  for (unsigned Step = 0; Step != 400 && !HasFailure(); ++Step) {
    SCOPED_TRACE(Step);
    // The index is first asked for at a different stage with each seed.
    HasIndex = Step >= GetParam() * 20;
    edit();
    checkLayout();
    checkRegisters();
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEdits, testing::Range(0U, 10U));

TEST(Edits, ReplacingARegisterKeepsSubregistersAndFlags) {
  TestFunction F(R"(
  %old:sreg_64 = COPY $vcc
  %new:sreg_64 = COPY $exec
  $m0 = COPY killed %old.sub1)");
  F.MF.replaceAllUses(F["old"], F["new"]);
  EXPECT_TRUE(F.printBody().ends_with("$m0 = COPY killed %new.sub1\n"));
}

TEST(Edits, ARemovedObserverHearsNothing) {
  TestFunction F("  %a:_(s32) = G_IMPLICIT_DEF");
  Mirror Observer;
  F.MF.addObserver(Observer);
  F.MF.removeObserver(Observer);
  F.MF.insert(F.MF.createInstr(TargetOpcode::G_TRAP, {}), 0, nullptr);
  EXPECT_TRUE(Observer.Instrs.empty());
}

TEST(Edits, AnInstructionStaysWhereItIsAsTheFunctionGrows) {
  TestFunction F("  %a:_(s32) = G_CONSTANT i32 7");
  const MachineInstr &Constant = *F.MF.getVRegDef(F["a"]);
  const std::vector<MO> Operands(20000, MO::use(F["a"]));
  for (const size_t Count : {1, 20000, 3000, 3000, 3000})
    F.MF.insert(F.MF.createInstr(TargetOpcode::KILL, llvm::ArrayRef(Operands).take_front(Count)), 0,
                nullptr);
  EXPECT_EQ(F.MF.getBlock(0).First, &Constant);
  EXPECT_EQ(Constant.getOperand(1).Value, 7);
  EXPECT_EQ(F.MF.getInfo(F["a"]).NumUses, 29001U);
}

} // namespace
} // namespace tessel::test

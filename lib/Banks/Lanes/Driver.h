// Chooses banks for a processor whose lanes run in step. See docs/lanes.md.
//
// A value is scalar unless it is divergent, its instruction has no scalar form, or it is computed
// from a value that is not scalar. A scalar condition becomes a word that is 0 or 1, and any other
// a mask. Each instruction is then visited once, to bring its operands where it needs them.
#pragma once

#include "Forms.h"
#include "LaneBuilder.h"

#include "tessel/Analysis/Uniformity.h"

namespace tessel::lanes {

class Driver {
public:
  explicit Driver(const Target &TheTarget)
      : Facts(TheTarget.getDescription()), Can(TheTarget, Facts), Values(Facts) {}

  llvm::Error run(MachineFunction &Function);

private:
  struct Visit {
    MachineInstr *MI;
    Form Own;
  };
  /// What a register has been turned into.
  struct Converted {
    VReg Reg = {};
    uint32_t Epoch = 0;
  };

  // Driver.cpp.
  bool analyze();
  void survey(MachineInstr &MI);
  Form findForm(const MachineInstr &MI);
  void leaveScalarBank(const MachineInstr &MI);
  void spreadVectorBank();
  bool isWorthReadingBack(const MachineInstr &MI);
  void readBack(MachineInstr &MI);
  void visit(const Visit &Each);
  void visitCopy(MachineInstr &MI);
  void visitSelected(MachineInstr &MI);
  void placeOperands(MachineInstr &MI, Form Own);
  void setInput(MachineInstr &MI, unsigned Index, VReg Reg);
  void fail(const MachineInstr &MI, const llvm::Twine &Reason);

  // What comes ahead of the analysis: Preparation.cpp.
  void freeRegisters();
  void detachResult(MachineInstr &MI, unsigned Index);
  void closeLoops();
  VReg takeOutOfLoops(VReg Reg, const MachineInstr &User, BlockId Use);

  // What depends on it, and makes it stale: LaneLoops.cpp and Indexing.cpp. They give whether they
  // have changed anything.
  bool loopOverLanes();
  void buildLaneLoop(MachineInstr &MI, uint32_t Operands);
  bool expandIndexing();
  void expandIndexed(MachineInstr &MI);

  // From one bank to another: Conversions.cpp.
  VReg toVector(LaneBuilder B, VReg Reg);
  VReg shareVector(MachineInstr &User, VReg Reg);
  VReg toScalar(MachineInstr &User, VReg Reg);
  VReg toMask(LaneBuilder B, VReg Condition);
  VReg getAllOrNone(VReg Condition);
  VReg bringNear(MachineInstr &User, VReg Condition);
  std::optional<bool> findTruth(VReg Condition) const;
  bool rewriteCondition(MachineInstr &MI);
  void truncateToCondition(MachineInstr &MI);
  void extendCondition(MachineInstr &MI);

  // Loads.cpp.
  Form findFormOfLoad(const MachineInstr &MI);
  bool reshapeLoad(MachineInstr &MI);
  bool widenLoad(MachineInstr &MI);

  // Phis.cpp.
  void visitPhi(MachineInstr &Phi);
  void visitScalarPhi(MachineInstr &Phi);
  void mergeAtJoin(MachineInstr &Phi, unsigned Waiting);
  void mergeOverRounds(MachineInstr &Phi, const DivergentFlow::Branch &Loop);
  void replaceByBits(MachineInstr &Phi, llvm::ArrayRef<MachineOperand> Incoming);
  VReg getBits(LaneBuilder B, VReg Condition);
  VReg overwriteActive(LaneBuilder B, VReg Bits, VReg Condition);

  LaneBuilder ahead(MachineInstr &MI, BankId Bank = 0) const {
    return {Facts, legalize::Builder::ahead(*MF, MI), Bank};
  }
  LaneBuilder after(MachineInstr &MI, BankId Bank = 0) const {
    return {Facts, legalize::Builder::after(*MF, MI), Bank};
  }
  LaneBuilder atEnd(BlockId Block, BankId Bank = 0) const {
    return {Facts, legalize::Builder::onEdge(*MF, Block, Block), Bank};
  }
  LaneBuilder atStart(BlockId Block, BankId Bank = 0) const {
    return {Facts, {*MF, Block, MF->getBlock(Block).First}, Bank};
  }
  BankId getBank(VReg Reg) const { return MF->getInfo(Reg).Bank; }
  bool isScalar(VReg Reg) const { return getBank(Reg) == Facts.Scalar; }
  bool isUnasked(VReg Reg) const {
    return isUndefined(*MF, Reg) || (indexOf(Reg) < Unasked.size() && Unasked[indexOf(Reg)]);
  }
  bool isCondition(VReg Reg) const {
    return indexOf(Reg) < IsCondition.size() && IsCondition[indexOf(Reg)];
  }

  LaneFacts Facts;
  Forms Can;
  Uniformity Values;

  MachineFunction *MF = nullptr;
  /// With the blocks that cannot be reached, which are first.
  std::vector<BlockId> PostOrder;
  std::optional<DivergentFlow> Flow;
  llvm::BitVector WaveMasks;
  /// By register: whether it came with a bank that it has to keep, and whether it had one bit.
  llvm::BitVector IsPinned, IsCondition;
  /// By register: an undefined condition, which has become false since a word must be 0 or 1.
  llvm::BitVector Unasked;
  std::vector<Visit> Visits;
  llvm::SmallVector<MachineInstr *, 0> Phis;
  /// Those that may need a loop over lanes, or a choice among elements.
  llvm::SmallVector<MachineInstr *, 0> Looped, Indexed;
  /// Registers that have left the scalar bank, and whose users may have to.
  llvm::SmallVector<VReg, 0> Pending;
  /// By register. A copy in the other bank serves while the same lanes are active: one epoch.
  std::vector<Converted> Copies;
  uint32_t Epoch = 0;
  llvm::DenseMap<uint32_t, VReg> AllOrNone;
  /// By the join of a loop and a register: the phi that takes it out.
  llvm::DenseMap<std::pair<BlockId, uint32_t>, VReg> ExitPhis;
  /// By block, once a phi has needed it.
  std::vector<llvm::SmallVector<BlockId, 2>> Predecessors;
  std::optional<std::string> Fault;
  const char *FaultLocation = nullptr;
};

} // namespace tessel::lanes

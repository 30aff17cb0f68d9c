// How much of a register the selected instructions that use it read.
#include "RISCVHooks.h"

#include "llvm/ADT/StringSwitch.h"

#include <bit>

using namespace llvm;

namespace tessel {
namespace {

/// How an instruction reads one operand.
struct Reading {
  /// It ignores all bits above these.
  unsigned LowBits = 64;
  /// No bit of its result depends on a higher bit of the operand.
  bool CarriesOnlyUpward = false;
};

} // namespace

static Reading getReading(const MachineFunction &MF, const MachineInstr &MI, unsigned Index) {
  if (MI.getOpcode() == TargetOpcode::COPY)
    return {.CarriesOnlyUpward = true};
  const StringRef Name = MF.getOpcodeName(MI);
  if (MI.getNumOperands() == 3 && MI.getOperand(2).isImm()) {
    const auto Immediate = static_cast<uint64_t>(MI.getOperand(2).Value);
    if (Name == "ANDI")
      return {static_cast<unsigned>(std::bit_width(Immediate)), true};
    if (const unsigned XLen = MF.getSubtarget().getPointerSize(0);
        Name == "SLLI" && Immediate < XLen)
      return {XLen - static_cast<unsigned>(Immediate), true};
  }
  const auto Only = [&](unsigned Operand, unsigned Bits) { return Index == Operand ? Bits : 64; };
  return StringSwitch<Reading>(Name)
      .Cases({"ADD", "ADDI", "SUB", "MUL", "AND", "OR", "ORI", "XOR", "XORI"}, {64, true})
      .Cases({"ANDN", "ORN", "XNOR", "SH1ADD", "SH2ADD", "SH3ADD"}, {64, true})
      .Cases({"ADDW", "ADDIW", "SUBW", "MULW", "SLLIW", "SLLI_UW"}, {32, true})
      .Cases({"ADD_UW", "SH1ADD_UW", "SH2ADD_UW", "SH3ADD_UW"}, {Only(1, 32), true})
      .Cases({"DIVW", "DIVUW", "REMW", "REMUW", "SRLIW", "SRAIW", "RORIW"}, {32})
      .Cases({"CLZW", "CTZW", "CPOPW", "FCVT_S_W", "FCVT_S_WU", "FCVT_D_W", "FCVT_D_WU"}, {32})
      .Cases({"SLLW", "SRLW", "SRAW", "ROLW", "RORW"}, {Index == 1 ? 32U : 5U})
      .Cases({"SLL", "SRL", "SRA", "ROL", "ROR", "BSET", "BCLR", "BINV", "BEXT"}, {Only(2, 6)})
      .Cases({"SEXT_H", "ZEXT_H_RV32", "ZEXT_H_RV64"}, {16})
      .Case("SEXT_B", {8})
      .Case("SB", {Only(0, 8)})
      .Case("SH", {Only(0, 16)})
      .Case("SW", {Only(0, 32)})
      .Default({});
}

// Users mostly follow closely, and looking there is much cheaper than indexing every use.
bool usersReadOnlyLowBits(HookCall &Call, unsigned Count) {
  constexpr unsigned MaxDistance = 24;
  const MachineFunction &MF = Call.MF;
  // The registers whose high bits would change, and how many of their uses are still to be found.
  SmallVector<VReg, 8> Changed;
  unsigned Pending = 0;
  const auto MarkResult = [&](const MachineInstr &MI) {
    if (!MI.getOperand(0).isVirtualReg())
      return false;
    Changed.push_back(MI.getReg(0));
    Pending += MF.getInfo(MI.getReg(0)).NumUses;
    return true;
  };
  if (!MarkResult(Call.MI))
    return false;
  unsigned Distance = 0;
  for (const MachineInstr *MI = Call.MI.getNext(); Pending != 0; MI = MI->getNext()) {
    if (!MI)
      return false;
    if (MF.getDesc(*MI).is(table::IsDebug))
      continue;
    if (++Distance + Pending > MaxDistance)
      return false;
    bool ResultChanges = false;
    for (const auto &[Index, Operand] : enumerate(MI->operands())) {
      if (!Operand.isVirtualUse() || !is_contained(Changed, Operand.getReg()))
        continue;
      --Pending;
      const Reading Read = getReading(MF, *MI, Index);
      if (Read.LowBits > Count && !Read.CarriesOnlyUpward)
        return false;
      ResultChanges |= Read.LowBits > Count;
    }
    if (ResultChanges && !MarkResult(*MI))
      return false;
  }
  return true;
}

} // namespace tessel

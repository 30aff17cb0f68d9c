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
  uint8_t LowBits = 64;
  /// No bit of its result depends on a higher bit of the operand.
  bool CarriesOnlyUpward = false;
};

/// An opcode's readings, by operand.
struct Readings {
  enum Form : uint8_t { NotYetKnown, Fixed, Masks, ShiftsLeft };

  Form Kind = NotYetKnown;
  std::array<Reading, 3> OfOperand;
};

} // namespace

static Reading getFixedReading(StringRef Name, unsigned Index) {
  const auto Only = [&](unsigned Operand, uint8_t Bits) -> uint8_t {
    return Index == Operand ? Bits : 64;
  };
  return StringSwitch<Reading>(Name)
      .Cases({"COPY", "ADD", "ADDI", "SUB", "MUL", "AND", "OR", "ORI", "XOR", "XORI"}, {64, true})
      .Cases({"ANDN", "ORN", "XNOR", "SH1ADD", "SH2ADD", "SH3ADD"}, {64, true})
      .Cases({"ADDW", "ADDIW", "SUBW", "MULW", "SLLIW", "SLLI_UW"}, {32, true})
      .Cases({"ADD_UW", "SH1ADD_UW", "SH2ADD_UW", "SH3ADD_UW"}, {Only(1, 32), true})
      .Cases({"DIVW", "DIVUW", "REMW", "REMUW", "SRLIW", "SRAIW", "RORIW"}, {32})
      .Cases({"CLZW", "CTZW", "CPOPW", "FCVT_S_W", "FCVT_S_WU", "FCVT_D_W", "FCVT_D_WU"}, {32})
      .Cases({"SLLW", "SRLW", "SRAW", "ROLW", "RORW"}, {Index == 1 ? uint8_t{32} : uint8_t{5}})
      .Cases({"SLL", "SRL", "SRA", "ROL", "ROR", "BSET", "BCLR", "BINV", "BEXT"}, {Only(2, 6)})
      .Cases({"SEXT_H", "ZEXT_H_RV32", "ZEXT_H_RV64"}, {16})
      .Case("SEXT_B", {8})
      .Case("SB", {Only(0, 8)})
      .Case("SH", {Only(0, 16)})
      .Case("SW", {Only(0, 32)})
      .Default({});
}

static Reading getReading(HookCall &Call, Readings &Known, const MachineInstr &MI, unsigned Index) {
  const TargetDescription &Target = Call.MF.getTarget();
  if (Known.Kind == Readings::NotYetKnown) {
    const StringRef Name = Target.getName(table::NameKind::Instr, MI.getOpcode());
    Known = {Name == "ANDI"   ? Readings::Masks
             : Name == "SLLI" ? Readings::ShiftsLeft
                              : Readings::Fixed,
             {getFixedReading(Name, 0), getFixedReading(Name, 1), getFixedReading(Name, 2)}};
  }
  if (Known.Kind != Readings::Fixed && MI.getNumOperands() == 3 && MI.getOperand(2).isImm()) {
    const auto Immediate = static_cast<uint64_t>(MI.getOperand(2).Value);
    if (Known.Kind == Readings::Masks)
      return {static_cast<uint8_t>(std::bit_width(Immediate)), true};
    if (const unsigned XLen = Call.MF.getSubtarget().getPointerSize(0); Immediate < XLen)
      return {static_cast<uint8_t>(XLen - Immediate), true};
  }
  return Index < Known.OfOperand.size() ? Known.OfOperand[Index] : Reading();
}

// Users mostly follow closely, and looking there is much cheaper than indexing every use.
bool usersReadOnlyLowBits(HookCall &Call, unsigned Count) {
  constexpr unsigned MaxDistance = 24;
  const MachineFunction &MF = Call.MF;
  auto &ByOpcode = Call.Out.getHookState<std::vector<Readings>>();
  ByOpcode.resize(MF.getTarget().Instrs.size());
  // The registers whose high bits would change, and how many of their uses are still to be found.
  SmallVector<VReg, 8> Changed;
  unsigned Pending = 0;
  // Their numbers modulo 64, which rules most operands out at once.
  uint64_t Filter = 0;
  const auto MarkResult = [&](const MachineInstr &MI) {
    if (!MI.getOperand(0).isVirtualReg())
      return false;
    Changed.push_back(MI.getReg(0));
    Filter |= uint64_t{1} << indexOf(MI.getReg(0)) % 64;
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
    for (const MachineOperand &Operand : MI->operands().drop_front(MI->getNumDefs())) {
      if (!(Filter >> Operand.Id % 64 & 1) || !Operand.isVirtualUse() ||
          !is_contained(Changed, Operand.getReg()))
        continue;
      --Pending;
      const Reading Read =
          getReading(Call, ByOpcode[MI->getOpcode()], *MI, &Operand - MI->operands().data());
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

#include "tessel/Analysis/LaneFacts.h"

#include "tessel/Table/Lookup.h"

using namespace llvm;

namespace tessel {

using table::NameKind;

/// Empty unless the first row has so many cells, and all but the last are of the kind.
static ArrayRef<table::LookupCell> findRow(const TargetDescription &Target, StringRef Table,
                                           size_t Size, NameKind Kind) {
  const Lookup Found(Target, Table);
  const auto Row = Found.size() != 0 ? Found[0] : ArrayRef<table::LookupCell>();
  const auto IsOfKind = [&](const table::LookupCell &Each) {
    return Each.Kind == to_underlying(Kind);
  };
  return Row.size() == Size && all_of(Row.take_front(std::max<size_t>(Size - 1, 1)), IsOfKind)
             ? Row
             : ArrayRef<table::LookupCell>();
}

template <typename... Cells>
static bool readRow(const TargetDescription &Target, StringRef Table, NameKind Kind,
                    Cells &...Read) {
  const ArrayRef<table::LookupCell> Row = findRow(Target, Table, sizeof...(Read), Kind);
  size_t Next = 0;
  if (!Row.empty())
    ((Read = Row[Next++].Value), ...);
  return !Row.empty();
}

static std::vector<uint32_t> readInputs(const TargetDescription &Target, StringRef Table,
                                        size_t Count) {
  std::vector<uint32_t> Inputs(Count);
  for (const auto Row : Lookup(Target, Table).rows())
    if (static_cast<size_t>(Row.front().Value) < Count && isUInt<5>(Row.back().Value))
      Inputs[Row.front().Value] |= 1U << Row.back().Value;
  return Inputs;
}

bool LaneFacts::areDescribed(const TargetDescription &Target) {
  return !findRow(Target, "laneBanks", 4, NameKind::Bank).empty() &&
         !findRow(Target, "laneBranches", 3, NameKind::Instr).empty() &&
         !findRow(Target, "laneIntrinsics", 4, NameKind::Intrinsic).empty() &&
         !findRow(Target, "uniformRead", 1, NameKind::Intrinsic).empty();
}

LaneFacts::LaneFacts(const TargetDescription &Target)
    : Target(Target), Sources(Target),
      LoopedInputs(readInputs(Target, "loopedOperands", Target.Instrs.size())),
      UniformInputs(
          readInputs(Target, "uniformArguments", Target.countNames(NameKind::Intrinsic) + 1)),
      LoopedArguments(readInputs(Target, "loopedArguments", UniformInputs.size())) {
  readRow(Target, "laneBanks", NameKind::Bank, Scalar, Vector, Mask, Active);
  readRow(Target, "laneBranches", NameKind::Instr, If, Else, Loop);
  readRow(Target, "callFrame", NameKind::Instr, OpenCallFrame, CloseCallFrame);
  readRow(Target, "laneIntrinsics", NameKind::Intrinsic, ToBits, FromBits, Leave, Join);
  readRow(Target, "uniformRead", NameKind::Intrinsic, ReadFirst);
  for (const auto Row : Lookup(Target, "readBack").rows())
    ReadBack.push_back(Row.front().Value);
  for (const auto Row : Lookup(Target, "scalarLoads").rows())
    ScalarSpaces.emplace_back(Row.front().Value, Row.back().Value != 0);
  for (const auto Row : Lookup(Target, "waveSizes").rows())
    if (Row.front().Kind == table::LookupCell::Predicate)
      WaveSizes.emplace_back(std::clamp(Row.back().Value, 1, 64), Row.front().Value);
}

unsigned LaneFacts::getWaveSize(const Subtarget &STI) const {
  for (const auto &[Size, Predicate] : WaveSizes)
    if (STI.Predicates[Predicate])
      return Size;
  return 64;
}

BankId LaneFacts::getBank(const MachineFunction &MF, VReg Reg) {
  const VRegInfo &Info = MF.getInfo(Reg);
  return Info.Bank || !Info.Class
             ? Info.Bank
             : MF.getTarget().getBankOfClass(Info.Class, MF.getType(Reg).getSizeInBits());
}

bool LaneFacts::isVectorRegister(const Subtarget &STI, PhysReg Reg) const {
  const auto [Known, IsNew] = IsVector.try_emplace(Reg);
  if (IsNew)
    Known->second = any_of(Target.DefaultClasses, [&](const table::DefaultClass &Each) {
      return Each.Bank != Scalar && Each.Bank != Mask &&
             Target.contains(Target.resolveClass(Each.Class, STI.Mode), Reg);
    });
  return Known->second;
}

uint32_t LaneFacts::getScalarOperands(const MachineInstr &MI) const {
  const MachineOperand *Called = findIntrinsic(MI);
  const uint32_t Inputs = Called
                              ? (UniformInputs[Called->Value] | LoopedArguments[Called->Value]) << 1
                              : LoopedInputs[MI.getOpcode()];
  return Inputs != 0 && MI.getNumDefs() < 16 ? Inputs << MI.getNumDefs() : 0;
}

bool LaneFacts::allowsScalarLoad(const MachineMemOperand &Access) const {
  const bool StaysAsItIs = !Access.is(MachineMemOperand::Volatile) &&
                           (Access.is(MachineMemOperand::Invariant) || Access.IsUnclobbered);
  return !Access.isAtomic() && any_of(ScalarSpaces, [&](const auto &Each) {
    return Each.first == Access.AddressSpace && (Each.second || StaysAsItIs);
  });
}

} // namespace tessel

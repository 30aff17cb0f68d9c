#include "tessel/Analysis/DivergenceSources.h"

#include "tessel/Table/Lookup.h"

using namespace llvm;

namespace tessel {

DivergenceSources::DivergenceSources(const TargetDescription &Target)
    : Target(Target), ByIntrinsic(Target.countNames(table::NameKind::Intrinsic) + 1) {
  for (const auto &[Table, Kind] : {std::pair("laneWiseIntrinsics", Spread::LikeInputs),
                                    {"uniformIntrinsics", Spread::Uniform},
                                    {"uniformRead", Spread::Uniform}})
    for (const auto Row : Lookup(Target, Table).rows())
      if (const auto Number = static_cast<size_t>(Row[0].Value); Number < ByIntrinsic.size())
        ByIntrinsic[Number] = Kind;
  for (const auto Row : Lookup(Target, "laneWiseInstructions").rows())
    LaneWise.push_back(Row[0].Value);
  for (const auto Row : Lookup(Target, "divergentLoads").rows())
    DivergentSpaces.push_back(Row[0].Value);
}

Spread DivergenceSources::ofOperation(Opcode Opc, ArrayRef<MachineMemOperand> Accesses) const {
  const table::Instr &Desc = Target.Instrs[Opc];
  if (!Desc.is(table::MayLoad | table::MayStore) || is_contained(LaneWise, Opc))
    return Spread::LikeInputs;
  const auto IsOwnMemory = [&](const MachineMemOperand &Access) {
    return is_contained(DivergentSpaces, Access.AddressSpace);
  };
  // Lanes take turns at an atomic update.
  return Desc.is(table::MayStore) || Accesses.empty() || any_of(Accesses, IsOwnMemory)
             ? Spread::Divergent
             : Spread::LikeInputs;
}

Spread DivergenceSources::of(const MachineFunction &MF, const MachineInstr &MI) const {
  const MachineOperand *Called = findIntrinsic(MI);
  return Called ? ofIntrinsic(Called->Value) : ofOperation(MI.getOpcode(), MF.getMemOperands(MI));
}

} // namespace tessel

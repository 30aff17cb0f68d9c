#include "AMDGPUHooks.h"

#include "tessel/Table/Lookup.h"

using namespace llvm;

namespace tessel {

using MO = MachineOperand;

/// Selects a G_EXTRACT_VECTOR_ELT or G_INSERT_VECTOR_ELT whose index is in a scalar register.
static bool selectIndexed(HookCall &Call, bool Writes) {
  const TargetDescription &Target = Call.MF.getTarget();
  const VReg Vector = Call.MI.getReg(1);
  const LLT Type = Call.MF.getType(Vector);
  const unsigned Bits = Type.getScalarSizeInBits();
  const MO Index = MO::use(Call.Operands[0]->getReg());
  const SubRegId First = Target.findSubRegIndex(Call.Operands[1]->Value * Bits, Bits);
  const auto Find = [&](bool WithMode) {
    return Lookup(Target, Writes ? "indexedWrites" : "indexedReads")
        .find({Call.MF.getInfo(Vector).Bank, WithMode, Bits, Type.getNumElements()});
  };
  // Only vector registers can be indexed through a mode.
  const bool UsesMode = Call.Operands[2]->Value != 0 && Find(true);
  const std::optional<int> Opc = Find(UsesMode);
  const std::optional<int> M0 = Lookup(Target, "indexRegister").find();
  if (!Opc || !M0 || !First)
    return false;

  SmallVector<MO, 5> Operands = {MO::def(Call.MI.getReg(0)), MO::use(Vector)};
  if (Writes)
    Operands.push_back(MO::use(Call.MI.getReg(2)));
  if (UsesMode)
    Operands.push_back(Index);
  if (Writes || UsesMode) {
    Operands.push_back(MO::imm(First));
  } else {
    Operands.back().Flags = RegState::Implicit;
    Operands.insert(&Operands.back(), MO::use(Vector, First));
  }
  Call.Out.constrainToSubReg(Vector, First);
  if (!UsesMode)
    Call.Out.emit(TargetOpcode::COPY, {MO::physical(*M0, RegState::Define), Index});
  Call.Out.emit(*Opc, Operands, Rewriter::MainInstr);
  return true;
}

bool selectExtractElement(HookCall &Call) { return selectIndexed(Call, /*Writes=*/false); }
bool selectInsertElement(HookCall &Call) { return selectIndexed(Call, /*Writes=*/true); }

} // namespace tessel

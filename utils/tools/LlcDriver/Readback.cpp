#include "Readback.h"

#include "tessel/Support/Diagnostic.h"

using namespace llvm;

namespace tessel {

/// llc pairs a stack object with its alloca by name, and its stack colouring crashes on one that
/// has none. Without its markers the object only keeps a slot to itself.
static bool marksUnnamedObject(const MachineFunction &MF, const MachineInstr &MI) {
  return (MI.getOpcode() == TargetOpcode::LIFETIME_START ||
          MI.getOpcode() == TargetOpcode::LIFETIME_END) &&
         MI.getNumOperands() != 0 && MI.getOperand(0).Kind == OperandKind::FrameIndex &&
         !MF.StackObjects[MI.getOperand(0).Value].HasName;
}

Error prepareForReadback(const Target &TheTarget, const ModuleInfo &Module, MachineFunction &MF) {
  static const size_t Relaxation =
      find(InstrExtras::Keywords, "mmra") - InstrExtras::Keywords.begin();
  // Without a module there is no program.
  if (!Module.hasGlobal(MF.Name))
    return Error::success();
  const MachineInstr *LandingPad = nullptr;
  for (const MachineBasicBlock &MBB : MF.blocks()) {
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      // llc cannot parse it, and without it an access or a fence is only stricter.
      if (MI.Extras)
        MF.editExtras(MI).Values[Relaxation] = 0;
      if (MBB.IsEnteredEarly && MI.getOpcode() == TargetOpcode::EH_LABEL)
        LandingPad = &MI;
      if (marksUnnamedObject(MF, MI))
        MF.erase(MI);
    }
  }
  if (const auto Complete = TheTarget.getDefinition().CompleteText)
    Complete(MF);
  MF.NeedsItsIR = LandingPad != nullptr;
  if (!LandingPad)
    return Error::success();
  return makeError(MF.getLocation(*LandingPad),
                   "MIR text cannot say which calls a landing pad serves, so '" + MF.Name +
                       "' is marked failedISel; llc -global-isel-abort=2 compiles it from its IR");
}

} // namespace tessel

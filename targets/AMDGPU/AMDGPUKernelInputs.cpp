#include "AMDGPUKernelInputs.h"

#include "tessel/MIR/MIRFile.h"

using namespace llvm;

namespace tessel {

static int64_t getSetting(const MachineFunction &MF, StringRef Name) {
  for (const auto &[Setting, Value] : zip(MF.getTarget().Settings, MF.getSettings()))
    if (MF.getTarget().str(Setting.Name) == Name)
      return Value;
  return 0;
}

void declareInputPadding(MachineFunction &MF) {
  const FunctionDocument::Entry *Info = MF.Source->find("machineFunctionInfo");
  const StringRef Arguments = Info ? Info->Value.split("argumentInfo").second : "";
  if (!getSetting(MF, "IsKernel") || Arguments.empty() ||
      Arguments.contains("firstKernArgPreloadReg"))
    return;
  // The padding is live on entry, but is no argument.
  SmallVector<std::string> Padding;
  for (const MachineFunction::LiveIn &Each : MF.LiveIns) {
    const StringRef Name = MF.getTarget().getName(table::NameKind::Register, Each.Physical);
    const std::string Spelling = ("$" + Name).str();
    if (Name.starts_with("sgpr") && !Name.contains('_') && !Arguments.contains(Spelling + "'") &&
        !Arguments.contains(Spelling + '"') && !Arguments.contains(Spelling + ' '))
      Padding.push_back(Spelling);
  }
  // llc counts preloaded arguments, and on these processors does nothing else with them.
  if (!Padding.empty())
    MF.InfoChanges = {{"argumentInfo.firstKernArgPreloadReg.reg", Padding.front()},
                      {"numKernargPreloadSGPRs", std::to_string(Padding.size())}};
}

} // namespace tessel

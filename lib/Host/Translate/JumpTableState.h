// Has LLVM's target note the size of a jump table's entries, which it keeps to itself.
#pragma once

namespace llvm {
class MachineFunction;
class MachineModuleInfo;
} // namespace llvm

namespace tessel::host {

void noteJumpTable(llvm::MachineFunction &MF, llvm::MachineModuleInfo &Modules, unsigned Number);

} // namespace tessel::host

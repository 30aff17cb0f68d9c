// AMDGPU compute kernels. docs/amdgpu.md says what is supported.
include "llvm/Target/Target.td"

def AMDGPUInstrInfo : InstrInfo;
def AMDGPU : Target { let InstructionSet = AMDGPUInstrInfo; }

include "Processors.td"
include "Registers.td"

// RV32 and RV64. docs/riscv.md says what is supported.
include "llvm/Target/Target.td"

def RISCVInstrInfo : InstrInfo;
def RISCV : Target { let InstructionSet = RISCVInstrInfo; }

include "Features.td"
include "IgnoredFeatures.td"
include "Processors.td"
include "Options.td"
include "Registers.td"

include "Instructions/Operands.td"
include "Instructions/Integer.td"
include "Instructions/Float.td"
include "Instructions/Memory.td"
include "Instructions/Control.td"
include "Instructions/Generic.td"

include "Rules/Values.td"
include "Rules/Constants.td"
include "Rules/Arithmetic.td"
include "Rules/Shifts.td"
include "Rules/Masks.td"
include "Rules/Pieces.td"
include "Rules/Extensions.td"
include "Rules/BitManipulation.td"
include "Rules/Compares.td"
include "Rules/Control.td"
include "Rules/Float.td"
include "Rules/Halves.td"
include "Rules/Addresses.td"
include "Rules/Memory.td"
include "Rules/Atomics.td"
include "Rules/FloatsInIntegers.td"
include "Rules/Refusals.td"

include "Legalization.td"
include "Calls.td"
include "Combines.td"

def : PreferFastBytecode;

// Armv8.0 to Armv9, with NEON. docs/aarch64.md says what is supported.

include "llvm/Target/Target.td"

def AArch64InstrInfo : InstrInfo;
def AArch64 : Target { let InstructionSet = AArch64InstrInfo; }

include "Features.td"
include "Processors.td"
include "Options.td"
include "Registers.td"

include "Instructions/Operands.td"
include "Instructions/Integer.td"
include "Instructions/Float.td"
include "Instructions/Memory.td"
include "Instructions/Atomics.td"
include "Instructions/Control.td"

include "Legalization.td"
include "Calls.td"
include "Combines.td"

include "Rules/Values.td"
include "Rules/Constants.td"
include "Rules/Arithmetic.td"
include "Rules/Logic.td"
include "Rules/Fields.td"
include "Rules/Extensions.td"
include "Rules/Conditions.td"
include "Rules/Selects.td"
include "Rules/Control.td"
include "Rules/Float.td"
include "Rules/Addresses.td"
include "Rules/Memory.td"
include "Rules/Atomics.td"

// Each family of these defines its instructions, their meanings and its rules together. Without
// NEON nothing loads a vector, so no value is in those registers, and these rules need no
// predicate.
include "Vectors/Arrangements.td"
include "Vectors/Elements.td"
include "Vectors/Constants.td"
include "Vectors/Integer.td"
include "Vectors/Shifts.td"
include "Vectors/Widening.td"
include "Vectors/Narrowing.td"
include "Vectors/Float.td"
include "Vectors/Products.td"
include "Vectors/Compares.td"
include "Vectors/Shuffles.td"
include "Vectors/Reductions.td"
include "Vectors/Structures.td"
include "Vectors/Cryptography.td"

def : PreferFastBytecode;

// AMDGPU compute kernels. docs/amdgpu.md says what is supported.
include "llvm/Target/Target.td"

def AMDGPUInstrInfo : InstrInfo;
def AMDGPU : Target { let InstructionSet = AMDGPUInstrInfo; }

include "Processors.td"
include "Registers.td"
include "FunctionSettings.td"

include "Instructions/Operands.td"
include "Instructions/Generic.td"
include "Instructions/Scalar.td"
include "Instructions/Vector.td"
include "Instructions/Memory.td"
include "Instructions/Control.td"

include "Rules/Values.td"
include "Rules/Moves.td"
include "Rules/Extensions.td"
include "Rules/Packing.td"
include "Rules/ScalarALU.td"
include "Rules/VectorALU.td"
include "Rules/ThreeOperand.td"
include "Rules/Integer16.td"
include "Rules/Float.td"
include "Rules/Conversions.td"
include "Rules/Compares.td"
include "Rules/Lanes.td"
include "Rules/Indexing.td"
include "Rules/Control.td"
include "Rules/Accesses.td"
include "Rules/LocalMemory.td"
include "Rules/FlatMemory.td"
include "Rules/ScratchMemory.td"
include "Rules/BufferMemory.td"
include "Rules/ScalarMemory.td"

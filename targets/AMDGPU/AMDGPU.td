// AMDGPU compute kernels. docs/amdgpu.md says what is supported.
include "llvm/Target/Target.td"

def AMDGPUInstrInfo : InstrInfo;
def AMDGPU : Target { let InstructionSet = AMDGPUInstrInfo; }

include "Processors.td"
include "IgnoredFeatures.td"
include "Registers.td"
include "FunctionSettings.td"

include "Instructions/Operands.td"
include "Instructions/Scalar.td"
include "Instructions/Vector.td"
include "Instructions/VectorInteger.td"
include "Instructions/VectorFloat.td"
include "Instructions/Lanes.td"
include "Instructions/Memory.td"
include "Instructions/FlatMemory.td"
include "Instructions/BufferMemory.td"
include "Instructions/LocalMemory.td"
include "Instructions/ScalarMemory.td"
include "Instructions/Control.td"
include "Instructions/Generic.td"
include "Instructions/Concrete.td"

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

include "Lowering.td"
include "Combines.td"

def : PreferFastBytecode;

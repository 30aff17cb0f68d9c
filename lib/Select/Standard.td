// A target with nothing of its own. Its table describes the opcodes that all targets share in this
// build, to which those of a stored table are bound.
include "llvm/Target/Target.td"

def R0 : Register<"r0">;
def Registers : RegisterClass<"Standard", [i32], 32, (add R0)>;
def StandardInstrs : InstrInfo;
def Standard : Target { let InstructionSet = StandardInstrs; }

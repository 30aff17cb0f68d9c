// The tutorial's machine with a shifter, and still no multiplier.
include "Example.td"

def SHL : Inst<(outs GPR:$rd), (ins GPR:$a, i32imm:$k)>;

// The number of instructions depends on the constant, which only C++ can say.
def : HookPat<(mul GPR:$x, imm:$k), "selectShiftsAndAdds", ["x", "k"]>;

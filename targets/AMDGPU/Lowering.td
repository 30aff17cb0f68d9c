// What a SelectionDAG needs to know besides the rules.
include "TesselLowering.td"

// Each lane has its own private memory, which a flat pointer may point into.
def : DivergentLoads<[0, 5]>;
def : WordAligned<[1, 4, 5]>;

def : UniformRead<"llvm.amdgcn.readfirstlane">;
def : UniformIntrinsics<!foreach(name, ["readlane", "ballot", "if.break", "s.getpc", "s.getreg",
                                        "s.memtime", "s.memrealtime", "groupstaticsize"],
                                 "llvm.amdgcn." # name)>;

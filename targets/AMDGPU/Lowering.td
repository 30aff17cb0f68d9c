// What choosing banks, and lowering a SelectionDAG, need to know besides the rules.
include "TesselLanes.td"

class IntrinsicNames<list<string> names> {
  list<string> List = !foreach(name, names, "llvm.amdgcn." # name);
}

def : LaneBanks<SGPR, VGPR, Mask, EXEC>;
def : WaveSize<32, IsWave32>;
def : WaveSize<64, IsWave64>;
def : LaneBranches<SI_IF, SI_ELSE, SI_LOOP>;
def : LaneIntrinsics<"llvm.amdgcn.ballot", "llvm.amdgcn.inverse.ballot", "llvm.amdgcn.if.break",
                     "llvm.amdgcn.end.cf">;
def : UniformRead<"llvm.amdgcn.readfirstlane">;
// A division starts as a reciprocal, and goes on in integers.
def : ReadBack<[G_FPTOUI, G_FPTOSI]>;
def : CallFrame<ADJCALLSTACKUP, ADJCALLSTACKDOWN>;

//===-- Sources of divergence ----------------------------------------------===//

// Each lane has its own private memory, which a flat pointer may point into.
def : DivergentLoads<[0, 5]>;

def : UniformIntrinsics<IntrinsicNames<[
  "readlane", "ballot", "if.break", "s.getpc", "s.getreg", "s.memtime", "s.memrealtime",
  "groupstaticsize"]>.List>;
def : LaneWiseIntrinsics<IntrinsicNames<[
  "alignbyte", "class", "cos", "cvt.pk.i16", "cvt.pk.u16", "cvt.pkrtz", "div.fixup", "div.fmas",
  "div.scale", "exp2", "fmad.ftz", "fmed3", "fmul.legacy", "fract", "frexp.exp", "frexp.mant",
  "lerp", "log", "msad.u8", "mul.i24", "mul.u24", "mulhi.i24", "mulhi.u24", "perm", "rcp", "rsq",
  "rsq.clamp", "sad.hi.u8", "sad.u16", "sad.u8", "sbfe", "sffbh", "sin", "sqrt", "trig.preop",
  "ubfe"]>.List>;
def : LaneWiseInstructions<[G_AMDGPU_S_BUFFER_LOAD]>;

//===-- Memory, and operands that must be scalar ---------------------------===//

def : WordAligned<[1, 4, 5]>;
defm : ScalarMemory<[4, 6], [1], "amdgpu-noclobber">;

def : UniformArguments<IntrinsicNames<[
  "end.cf", "inverse.ballot", "writelane", "ds.gws.sema.v", "ds.gws.sema.p",
  "ds.gws.sema.release.all"]>.List, [0]>;
def : UniformArguments<IntrinsicNames<[
  "if.break", "readlane", "writelane", "s.sendmsg", "ds.gws.init", "ds.gws.barrier",
  "ds.gws.sema.br"]>.List, [1]>;
def : UniformArguments<IntrinsicNames<["permlane16", "permlanex16"]>.List, [2, 3]>;

def : LoopedOperands<[G_SI_CALL], [0]>;
// A divergent index has become comparisons by then.
def : LoopedOperands<[G_EXTRACT_VECTOR_ELT], [1]>;
def : LoopedOperands<[G_INSERT_VECTOR_ELT], [2]>;
def : LoopedOperands<[G_AMDGPU_S_BUFFER_LOAD], [0, 1]>;
// The descriptor, and the scalar offset.
def : LoopedOperands<!instances<Instruction>("^G_AMDGPU_BUFFER_LOAD"), [0, 3]>;
def : LoopedOperands<!instances<Instruction>("^G_AMDGPU_BUFFER_STORE"), [1, 4]>;

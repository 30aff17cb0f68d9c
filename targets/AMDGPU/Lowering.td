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
  "groupstaticsize", "icmp", "fcmp", "s.sendmsg.rtn", "s.wqm", "s.quadmask", "s.bitreplicate"] #
  !foreach(op, Reductions, "wave.reduce." # op.Name)>.List>;
def : LaneWiseIntrinsics<IntrinsicNames<[
  "alignbyte", "class", "cos", "cvt.pk.i16", "cvt.pk.u16", "cvt.pkrtz", "div.fixup", "div.fmas",
  "div.scale", "exp2", "fmad.ftz", "fmed3", "fmul.legacy", "fract", "frexp.exp", "frexp.mant",
  "lerp", "log", "msad.u8", "mul.i24", "mul.u24", "mulhi.i24", "mulhi.u24", "perm", "rcp", "rsq",
  "rsq.clamp", "sad.hi.u8", "sad.u16", "sad.u8", "sbfe", "sffbh", "sin", "sqrt", "trig.preop",
  "ubfe", "cubeid", "cubema", "cubesc", "cubetc", "cvt.off.f32.i4", "cvt.pk.u8.f32", "cvt.pknorm.i16",
  "cvt.pknorm.u16", "fma.legacy", "fdot2", "sudot4", "sudot8"] #
  !foreach(dot, IntegerDots, dot.Intrinsic)>.List>;
def : LaneWiseInstructions<!instances<Instruction>("^G_AMDGPU_S_BUFFER_LOAD")>;

//===-- Memory, and operands that must be scalar ---------------------------===//

// Limits for known bits; the first row that holds counts. The lanes of a wave share less than 2^23
// bytes of private memory, or 2^26 with wide offsets.
def : LookupRows<"privateAddressBits", [(ops HasWideOffsets, 21), (ops IsWave32, 18),
                                        (ops IsWave64, 17)]>;
def : LookupRows<"localMemoryBytes", [(ops Has<FeatureGFX950Insts>, 163840), (ops HasFlat, 65536),
                                      (ops IsWave64, 32768)]>;

def : WordAligned<[1, 4, 5]>;
defm : ScalarMemory<[4, 6], [1], "amdgpu-noclobber">;

def : UniformArguments<IntrinsicNames<[
  "end.cf", "inverse.ballot", "writelane", "ds.gws.sema.v", "ds.gws.sema.p",
  "ds.gws.sema.release.all", "ds.append", "ds.consume", "s.wqm", "s.quadmask", "s.bitreplicate",
  "s.sleep.var", "s.ttracedata", "init.exec.from.input"]>.List, [0]>;
def : UniformArguments<IntrinsicNames<[
  "if.break", "readlane", "writelane", "s.sendmsg", "ds.gws.init", "ds.gws.barrier",
  "ds.gws.sema.br", "s.sendmsghalt", "s.setreg"]>.List, [1]>;
foreach op = [["lds.param.load", "2"], ["interp.mov", "3"], ["interp.p1", "3"], ["interp.p2", "4"],
              ["interp.p1.f16", "4"], ["interp.p2.f16", "5"]] in
  def : UniformArguments<IntrinsicNames<[op[0]]>.List, [!find("012345", op[1])]>;
def : UniformArguments<IntrinsicNames<["permlane16", "permlanex16"]>.List, [2, 3]>;

def : LoopedOperands<[G_SI_CALL], [0]>;
// A divergent index has become comparisons by then.
def : LoopedOperands<[G_EXTRACT_VECTOR_ELT], [1]>;
def : LoopedOperands<[G_INSERT_VECTOR_ELT], [2]>;
def : LoopedOperands<!instances<Instruction>("^G_AMDGPU_S_BUFFER_LOAD"), [0, 1]>;
// The descriptor, and the scalar offset.
def : LoopedOperands<!instances<Instruction>("^G_AMDGPU_T?BUFFER_LOAD"), [0, 3]>;
def : LoopedOperands<!instances<Instruction>("^G_AMDGPU_T?BUFFER_STORE"), [1, 4]>;
def : LoopedOperands<!listremove(!instances<Instruction>("^G_AMDGPU_BUFFER_ATOMIC"),
                                 [G_AMDGPU_BUFFER_ATOMIC_CMPSWAP]), [1, 4]>;
def : LoopedOperands<[G_AMDGPU_BUFFER_ATOMIC_CMPSWAP], [2, 5]>;
// The image, and the sampler.
foreach each = ImageIntrinsics in {
  defvar last = !sub(!size(each.ParamTypes), !if(each.P.IsSample, 4, 3));
  def : LoopedArguments<[SpellingOf<each>.Name], !if(each.P.IsSample, [!sub(last, 1), last], [last])>;
}

def : UniformArguments<IntrinsicNames<["global.load.lds", "load.to.lds"]>.List, [1]>;
foreach pointer = ["", ".ptr"] in
  foreach kind = [["raw", "4"], ["struct", "5"]] in {
    defvar name = IntrinsicNames<[kind[0] # pointer # ".buffer.load.lds"]>.List;
    def : UniformArguments<name, [1]>;
    def : LoopedArguments<name, [0, !if(!eq(kind[0], "raw"), 4, 5)]>;
  }
// Their memory operand names only where they store, and would hide the load from later passes.
def : LookupRows<"alsoLoadsFrom", !foreach(each, !instances<Instruction>("_LDS_"), (ops each, 1))>;

// Registers, classes and banks. Their names and members are LLVM's, as a test checks.

// These are in LLVM's order, for llc prints an index that is an operand as its number.
def hi16 : SubRegIndex<16, 16>;
def lo16 : SubRegIndex<16, 0>;

// sub0, sub1, sub0_sub1 and so on.
class PartName<int first, int count> {
  string Name = !interleave(!foreach(i, !range(first, !add(first, count)), "sub" # i), "_");
}
foreach first = 0...31 in {
  defvar offset = !mul(first, 32);
  def sub#first : SubRegIndex<32, offset>;
  if !ne(first, 0) then {
    def sub#first#_hi16 : SubRegIndex<16, !add(offset, 16)>;
    def sub#first#_lo16 : SubRegIndex<16, offset>;
  }
  foreach count = !filter(count, [2, 3, 4, 5, 6, 8, 16], !le(!add(first, count), 32)) in
    def PartName<first, count>.Name : SubRegIndex<!mul(count, 32), offset>;
}

multiclass Dword {
  def _LO16 : Register<"">;
  def _HI16 : Register<"">;
  def "" : RegisterWithSubRegs<"", [!cast<Register>(NAME # "_LO16"),
                                    !cast<Register>(NAME # "_HI16")]> {
    let SubRegIndices = [lo16, hi16];
  }
}

class Pair<string low, string high>
    : RegisterWithSubRegs<"", [!cast<Register>(low), !cast<Register>(high)]> {
  let SubRegIndices = [sub0, sub1];
}

multiclass Qword {
  defm _LO : Dword;
  defm _HI : Dword;
  def "" : Pair<NAME # "_LO", NAME # "_HI">;
}

foreach i = 0...105 in defm SGPR#i : Dword;
foreach i = 0...15 in defm TTMP#i : Dword;
foreach i = 0...1023 in defm VGPR#i : Dword;
foreach i = 0...255 in def AGPR#i : Register<"">;

foreach name = ["VCC", "EXEC", "FLAT_SCR", "XNACK_MASK", "TBA", "TMA", "SRC_FLAT_SCRATCH_BASE",
                "SRC_SHARED_BASE", "SRC_SHARED_LIMIT", "SRC_PRIVATE_BASE", "SRC_PRIVATE_LIMIT"] in
  defm name : Qword;
foreach name = ["M0", "SGPR_NULL", "SGPR_NULL_HI", "SRC_POPS_EXITING_WAVE_ID", "SRC_VCCZ",
                "SRC_EXECZ", "SRC_SCC"] in
  defm name : Dword;
def SGPR_NULL64 : Pair<"SGPR_NULL", "SGPR_NULL_HI">;

// The last three stand for registers that frame lowering picks.
foreach name = ["SCC", "MODE", "LDS_DIRECT", "SGPR_NULL128", "SGPR_NULL256", "PC_REG",
                "PRIVATE_RSRC_REG", "SP_REG", "FP_REG"] in
  def name : Register<"">;

// What a register of each width may hold.
defvar Types16 = [i16, f16, bf16];
defvar Types32 = [i32, f32, v2i16, v2f16, v2bf16];
defvar Types64 = [i64, f64, v2i32, v2f32, v4i16, v4f16, v4bf16];
defvar TypesUpTo32 = Types32 # Types16 # [i1];

class Class<int size, list<ValueType> types, dag members>
    : RegisterClass<"AMDGPU", types, 32, members> {
  let Size = size;
}
// One that operands name, but that no virtual register is in.
class OperandClass<int size, list<ValueType> types, dag members> : Class<size, types, members> {
  let isAllocatable = false;
}

def SGPR_32 : Class<32, TypesUpTo32, (sequence "SGPR%u", 0, 105)>;
def TTMP_32 : OperandClass<32, TypesUpTo32, (sequence "TTMP%u", 0, 15)>;
def SReg_32_XM0_XEXEC : Class<32, TypesUpTo32,
    (add SGPR_32, TTMP_32, VCC_LO, VCC_HI, FLAT_SCR_LO, FLAT_SCR_HI, XNACK_MASK_LO, XNACK_MASK_HI,
         SGPR_NULL, SGPR_NULL_HI, TMA_LO, TMA_HI, TBA_LO, TBA_HI, SRC_SHARED_BASE_LO,
         SRC_SHARED_LIMIT_LO, SRC_PRIVATE_BASE_LO, SRC_PRIVATE_LIMIT_LO, SRC_POPS_EXITING_WAVE_ID,
         SRC_VCCZ, SRC_EXECZ, SRC_SCC, SRC_FLAT_SCRATCH_BASE_LO, SRC_FLAT_SCRATCH_BASE_HI)>;
def SReg_32_XEXEC : Class<32, TypesUpTo32, (add SReg_32_XM0_XEXEC, M0)>;
def SReg_32_XEXEC_HI : Class<32, TypesUpTo32, (add SReg_32_XEXEC, EXEC_LO)>;
def SReg_32_XM0 : Class<32, TypesUpTo32, (add SReg_32_XM0_XEXEC, EXEC_LO, EXEC_HI)>;
def SReg_32_XEXEC_HI_and_SReg_32_XM0 : Class<32, TypesUpTo32, (add SReg_32_XM0_XEXEC, EXEC_LO)>;
def SReg_32 : Class<32, TypesUpTo32, (add SReg_32_XM0, M0)>;

def VGPR_16 : Class<16, Types16, (add (sequence "VGPR%u_LO16", 0, 1023),
                                      (sequence "VGPR%u_HI16", 0, 1023))>;
def VGPR_32 : Class<32, TypesUpTo32, (sequence "VGPR%u", 0, 1023)>;
def AGPR_32 : Class<32, TypesUpTo32, (sequence "AGPR%u", 0, 255)>;
def AV_32 : Class<32, TypesUpTo32, (add VGPR_32, AGPR_32)>;
def VRegOrLds_32 : OperandClass<32, TypesUpTo32, (add VGPR_32, LDS_DIRECT)>;
def SRegOrLds_32 : OperandClass<32, TypesUpTo32, (add SReg_32, LDS_DIRECT)>;
def VS_16 : OperandClass<16, Types16, (add VGPR_16, SRegOrLds_32)>;
def VS_32 : OperandClass<32, TypesUpTo32, (add VGPR_32, SRegOrLds_32)>;

// Runs of `count` registers that start at each multiple of `stride`.
class Runs<RegisterClass base, int count, int stride> : RegisterTuples<
    !foreach(i, !range(count), !cast<SubRegIndex>("sub" # i)),
    !foreach(i, !range(count), (decimate (shl base, i), stride))>;

foreach count = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32] in {
  defvar size = !mul(count, 32);
  defvar types = !if(!eq(count, 2), Types64 # [i1], [untyped]);
  defvar stride = !if(!eq(count, 2), 2, 4);
  def SGPR_#size : Class<size, types, (add Runs<SGPR_32, count, stride>)>;
  def VReg_#size : Class<size, types, (add Runs<VGPR_32, count, 1>)>;
  def AReg_#size : Class<size, types, (add Runs<AGPR_32, count, 1>)>;
  def AV_#size : Class<size, types, (add !cast<RegisterClass>("VReg_" # size),
                                         !cast<RegisterClass>("AReg_" # size))>;
  foreach kind = ["VReg_", "AReg_", "AV_"] in {
    defvar all = !cast<RegisterClass>(kind # size);
    def "" # kind # size # "_Align2"
        : Class<size, types, !if(!eq(kind, "AV_"),
                                 (add !cast<RegisterClass>("VReg_" # size # "_Align2"),
                                      !cast<RegisterClass>("AReg_" # size # "_Align2")),
                                 (decimate all, 2))>;
    def : NarrowedClass<HasAlignedTuples, all, !cast<RegisterClass>(kind # size # "_Align2")>;
  }
  if !le(count, 16) then
    def TTMP_#size : OperandClass<size, types, (add Runs<TTMP_32, count, stride>)>;
}

defvar TypesOfPair = Types64 # [i1];
def SReg_64_XEXEC_XNULL : Class<64, TypesOfPair, (add SGPR_64, TTMP_64, VCC, FLAT_SCR, XNACK_MASK,
                                                      TBA, TMA, SRC_FLAT_SCRATCH_BASE)>;
def SReg_64_XEXEC : Class<64, TypesOfPair, (add SReg_64_XEXEC_XNULL, SGPR_NULL64)>;
def SReg_64 : Class<64, TypesOfPair, (add SReg_64_XEXEC, EXEC)>;
def SReg_64_Encodable : OperandClass<64, TypesOfPair,
    (add SReg_64, SRC_SHARED_BASE, SRC_SHARED_LIMIT, SRC_PRIVATE_BASE, SRC_PRIVATE_LIMIT)>;
def CCR_SGPR_64 : Class<64, TypesOfPair, (trunc SGPR_64, 15)>;
def Gfx_CCR_SGPR_64 : Class<64, TypesOfPair, (trunc (shl SGPR_64, 18), 14)>;
def VS_64 : OperandClass<64, TypesOfPair, (add VReg_64, SReg_64_Encodable)>;
foreach size = [96, 160, 288, 320, 352, 384, 512] in
  def SReg_#size : OperandClass<size, [untyped], (add !cast<RegisterClass>("SGPR_" # size),
                                                      !cast<RegisterClass>("TTMP_" # size))>;
def SReg_128_XNULL : OperandClass<128, [untyped], (add SGPR_128, TTMP_128)>;
def SReg_128 : OperandClass<128, [untyped], (add SReg_128_XNULL, SGPR_NULL128)>;
def SReg_256_XNULL : OperandClass<256, [untyped], (add SGPR_256, TTMP_256)>;
def SReg_256 : OperandClass<256, [untyped], (add SReg_256_XNULL, SGPR_NULL256)>;
def SReg_1024 : OperandClass<1024, [untyped], (add SGPR_1024)>;

// A lane mask has a bit for each lane of the wave.
class ByWaveSize<RegisterClass wave64, RegisterClass wave32>
    : RegClassByHwMode<[DefaultMode, Wave32Mode, Wave32True16Mode], [wave64, wave32, wave32]>;
def LaneMask : ByWaveSize<SReg_64, SReg_32>;
def LaneMask_XEXEC : ByWaveSize<SReg_64_XEXEC, SReg_32_XM0_XEXEC>;

// A 16-bit value takes half a vector register only where there are instructions for halves.
def VGPR_For16 : RegClassByHwMode<[DefaultMode, Wave32True16Mode, Wave64True16Mode],
                                  [VGPR_32, VGPR_16, VGPR_16]>;

class WideClasses<string prefix> {
  list<RegisterClass> List = !foreach(size, [96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 512,
                                             1024], !cast<RegisterClass>(prefix # size));
}
defvar ScalarClasses = [SReg_32, SReg_64] # WideClasses<"SGPR_">.List;
defvar VectorClasses = [VGPR_32, VReg_64] # WideClasses<"VReg_">.List;
defvar AccumulatorClasses = [AGPR_32, AReg_64] # WideClasses<"AReg_">.List;

// A value that is the same in all lanes; one for each lane; and a boolean for each lane.
def SGPR : RegisterBank<"SGPR", ScalarClasses>;
def VGPR : RegisterBank<"VGPR", VectorClasses # [VGPR_16]>;
def Mask : RegisterBank<"VCC", [SReg_32, SReg_64]>;
def AGPR : RegisterBank<"AGPR", AccumulatorClasses>;

def : BankDetails<SGPR, ScalarClasses, [VGPR, AGPR, Mask]>;
def : BankDetails<VGPR, !listconcat([VGPR_For16], VectorClasses), [Mask]>;
def : BankDetails<Mask, [LaneMask_XEXEC], [SGPR, VGPR, AGPR], 1>;
def : BankDetails<AGPR, AccumulatorClasses, [Mask]>;

//===-- What the registers hold --------------------------------------------===//

// Meanings are those that one active lane sees, and in a mask all active lanes agree with it.
def : SemanticFunctions<[{
  lane_bits = IsWave32 ? 5 : 6;
  wave_size = 1 << lane_bits;
  lane = unknown("lane", lane_bits);
  active_lanes = trunc(EXEC, wave_size);
  exec_mask = unknown("exec", 64) | 1 << lane;
  to_mask(condition) = condition ? active_lanes : 0;
}]>;
def : FixedRegister<EXEC, "exec_mask">;
def : BankLayout<Mask, "$register[lane]",
                 "anyext(to_mask($value) | undef(wave_size) & ~active_lanes)">;

def : FixedRegister<SGPR_NULL, "zext(0, 32)">;

def : RegisterSize<[SCC], 1>;
def : RegisterSize<[SP_REG, FP_REG], 32>;
def : RegisterSize<[PRIVATE_RSRC_REG], 128>;

// These placeholders stand for the registers of the calling convention.
def : FixedRegister<SP_REG, "SGPR32">;
def : FixedRegister<FP_REG, "SGPR33">;

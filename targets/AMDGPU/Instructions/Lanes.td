// Instructions that reach across lanes or across registers, and their intrinsics.

// What other lanes hold is unknown, so these say only which operands count.
def : SemanticFunctions<[{
  read_first_lane(x) = x + unknown("first lane's lead", width(x));
  read_lane(x, from) = unknown("readlane", width(x), x, trunc(from, lane_bits));
  write_lane(x, to, old) = unknown("writelane", width(x), x, trunc(to, lane_bits), old);
  move_across(old, x, control, rows, banks, zeroes) =
      unknown("dpp", width(x), old, x, control[8:0], rows[3:0], banks[3:0], zeroes[0]);
  swap_halves(x) = unknown("permlane64", width(x), x);
  swizzle(x, pattern) = unknown("swizzle", width(x), x, pattern[15:0]);
}]>;

def : IntrinsicMeans<"ballot", "zext(to_mask($1))">;
def : IntrinsicMeans<"icmp", "zext(to_mask(icmp($3, $1, $2)))">;
def : IntrinsicMeans<"fcmp", "zext(to_mask(fcmp($3, float_input($1), float_input($2))))">;
def : IntrinsicMeans<"inverse.ballot", "$1[lane]">;

let isConvergent = true in {
  def V_READFIRSTLANE_B32 : VALU<SReg_32_XM0, [VRegOrLds_32]>, Means<"read_first_lane($src0)">;
  let Uses = []<Register> in
  def V_READLANE_B32 : VALU<SReg_32_XM0, [VRegOrLds_32, SSrc32]>, Means<"read_lane($src0, $src1)">;
  // A later pass moves the lane's number to M0, if the constant bus is too narrow.
  let Uses = []<Register>, Constraints = "$src2 = $dst", Reads = ? in
  def V_WRITELANE_B32 : VALU<VGPR_32, [SSrc32, SSrc32, VGPR_32]>,
                        Means<"write_lane($src0, $src1, $src2)">;
  let Constraints = "$src0 = $dst" in
  def V_MOV_B32_dpp : VALU<VGPR_32, [VGPR_32, VGPR_32], [], Sources<i32imm, 4>.List>,
                      Means<"move_across($src0, $src1, $field0, $field1, $field2, $field3)">;
  def DS_SWIZZLE_B32 : Inst<(outs VGPR_32:$dst), (ins VGPR_32:$data, i32imm:$offset, Zero:$gds)>,
                       Means<"swizzle($data, $offset)"> {
    let Uses = [EXEC];
  }
}
def V_PERMLANE64_B32 : VALU<VGPR_32, [VGPR_32]>, Means<"swap_halves($src0)">;

def : IntrinsicMeans<"readfirstlane", "read_first_lane($1)">;
def : IntrinsicMeans<"readlane", "read_lane($1, $2)">;
def : IntrinsicMeans<"writelane", "write_lane($1, $2, $3)">;
def : IntrinsicMeans<"update.dpp", "move_across($1, $2, $3, $4, $5, $6)">;
def : IntrinsicMeans<"mov.dpp", "move_across($1, $1, $2, $3, $4, $5)">;
def : IntrinsicMeans<"ds.swizzle", "swizzle($1, $2)">;
def : IntrinsicMeans<"permlane64", "swap_halves($1)">;

class AcrossLanes<string name, code operands> {
  code Text = "unknown(\"" # name # "\", width($0), " # operands # ")";
}
foreach name = ["permlane16", "permlanex16"] in {
  let isConvergent = true, Constraints = "$field0 = $dst" in
  def V_#!toupper(name)#_B32_e64
      : VALU<VGPR_32, [VGPR_32, SSrc32, SSrc32], [i32imm], [VGPR_32, Zero]>,
        Means<AcrossLanes<name,
                          "$field0, $src0, $src1, $src2, $modifiers0[2], $modifiers1[2]">.Text>;
  def : IntrinsicMeans<name, AcrossLanes<name, "$1, $2, $3, $4, $5 != 0, $6 != 0">.Text>;
}
foreach name = ["permute", "bpermute"] in {
  let isConvergent = true, Uses = [EXEC] in
  def DS_#!toupper(name)#_B32
      : Inst<(outs VGPR_32:$dst), (ins VGPR_32:$addr, VGPR_32:$data, i32imm:$offset)>,
        Means<AcrossLanes<name, "$addr + uimm($offset, 16), $data">.Text>;
  def : IntrinsicMeans<"ds." # name, AcrossLanes<name, "$1, $2">.Text>;
}

let Uses = [M0, EXEC], Reads = ? in {
  def V_MOVRELS_B32_e32 : VALU<VGPR_32, [VGPR_32]>, Means<S_MOVRELS_B32.Meaning>;
  let hasSideEffects = true in
  foreach length = IndexedLengths in {
    defvar vector = !cast<RegisterClass>("VReg_" # !mul(length, 32));
    // M0 takes the constant bus.
    let Constraints = "$src0 = $dst" in
    def V_INDIRECT_REG_WRITE_MOVREL_B32_V#length
        : VALU<vector, [vector, VGPR_32, i32imm]>, Means<"write_indexed($src0, $src2, M0, $src1)">;
    let Defs = [M0] in {
      let Constraints = "$src0 = $dst" in
      def V_INDIRECT_REG_WRITE_GPR_IDX_B32_V#length
          : VALU<vector, [vector, VSrc32, SSrc32, i32imm]>,
            Means<"write_indexed($src0, $src3, $src2, $src1)">;
      def V_INDIRECT_REG_READ_GPR_IDX_B32_V#length
          : VALU<VGPR_32, [vector, SSrc32, i32imm]>, Means<"read_indexed($src0, $src2, $src1)">;
    }
  }
}

// All active lanes take part in a reduction. A later pass makes it a loop.
class Reduction<string name, string instruction, string type, bit hasWide = true> {
  string Name = name;
  list<string> Instructions = !foreach(size, !if(hasWide, ["32", "64"], ["32"]),
      "WAVE_REDUCE_" # instruction # "_PSEUDO_" # !if(!and(!eq(size, "64"), !eq(type, "S")), "U", !subst("S", "I", type)) # size);
}
defvar Reductions = [
  Reduction<"add", "ADD", "S">, Reduction<"sub", "SUB", "S">, Reduction<"min", "MIN", "I">,
  Reduction<"max", "MAX", "I">, Reduction<"umin", "UMIN", "U">, Reduction<"umax", "UMAX", "U">,
  Reduction<"and", "AND", "B">, Reduction<"or", "OR", "B">, Reduction<"xor", "XOR", "B">,
  Reduction<"fadd", "FADD", "F", false>, Reduction<"fsub", "FSUB", "F", false>,
  Reduction<"fmin", "FMIN", "F", false>, Reduction<"fmax", "FMAX", "F", false>];
foreach op = Reductions in {
  defvar meaning = "unknown(\"reduce " # op.Name # "\", width($0), ";
  foreach isWide = !range(op.Instructions) in
    def "" # op.Instructions[isWide]
        : VALU<!if(isWide, SGPR_64, SGPR_32), [!if(isWide, VSrc64, VSrc32), VSrc32]>, Means<meaning # "$src0)">;
  def : IntrinsicMeans<"wave.reduce." # op.Name, meaning # "$1)">;
}

let isConvergent = true in {
  def V_SET_INACTIVE_B32 : VALU<VGPR_32, [VSrc32, VSrc32], [Zero], [LaneMask_XEXEC]>, Means<"$src0">;
  let Constraints = "$src0 = $dst" in
  def V_MOV_B64_DPP_PSEUDO : VALU<VReg_64, [VReg_64, VReg_64], [], Sources<i32imm, 4>.List>,
                             Means<V_MOV_B32_dpp.Meaning>;
}
def : IntrinsicMeans<"set.inactive", "$1">;

// Each lane picks one of its group of eight. The last field says whether inactive lanes are read.
let Constraints = "$src0 = $dst" in
def V_MOV_B32_dpp8_gfx10 : VALU<VGPR_32, [VGPR_32, VGPR_32], [], [i32imm, Field<0xe9>]>,
                           Means<[{ unknown("dpp8", 32, $src1, $field0[23:0]) }]>;
let Constraints = "$src0 = $dst" in
foreach suffix = ["gfx11", "gfx12"] in
  def V_MOV_B32_dpp8_#suffix : VALU<VGPR_32, [VGPR_32, VGPR_32], [], [i32imm, Field<0xe9>]>,
                               Means<V_MOV_B32_dpp8_gfx10.Meaning>;
def : IntrinsicMeans<"mov.dpp8", [{ unknown("dpp8", 32, $1, $2[23:0]) }]>;

foreach name = ["permlane16.var", "permlanex16.var"] in {
  let Constraints = "$field0 = $dst" in
  def V_#!toupper(!subst(".", "_", name))#_B32_e64
      : VALU<VGPR_32, [VGPR_32, VGPR_32], [i32imm], [VGPR_32, Zero]>,
        Means<AcrossLanes<name, "$field0, $src0, $src1, $modifiers0[2], $modifiers1[2]">.Text>;
  def : IntrinsicMeans<name, AcrossLanes<name, "$1, $2, $3, $4 != 0, $5 != 0">.Text>;
}

def : SemanticFunctions<[{
  whole_quads(x) = width(x) == 4 ? sext(x != 0, 4) :
                   concat(whole_quads(high_half(x)), whole_quads(low_half(x)));
  quad_bits(x) = width(x) == 4 ? x != 0 : concat(quad_bits(high_half(x)), quad_bits(low_half(x)));
  doubled_bits(x) = width(x) == 1 ? sext(x, 2) :
                    concat(doubled_bits(high_half(x)), doubled_bits(low_half(x)));
}]>;
foreach size = [32, 64] in {
  defvar dst = !cast<RegisterClass>("SReg_" # size);
  defvar source = !cast<RegisterOperand>("SSrc" # size);
  def S_WQM_B#size : FlagSALU<dst, [source], "whole_quads(a)">;
  def S_QUADMASK_B#size : FlagSALU<dst, [source], "zext(quad_bits(a))">;
}
def S_BITREPLICATE_B64_B32 : SALU<SReg_64, [SSrc32], "doubled_bits(a)">;
def : IntrinsicMeans<"s.wqm", "whole_quads($1)">;
def : IntrinsicMeans<"s.quadmask", "zext(quad_bits($1))">;
def : IntrinsicMeans<"s.bitreplicate", "doubled_bits($1)">;
def : IntrinsicMeans<"wqm.vote", "whole_quads(to_mask($1))[lane]">;

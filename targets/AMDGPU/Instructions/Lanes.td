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
    let Constraints = "$src0 = $dst" in
    def V_INDIRECT_REG_WRITE_MOVREL_B32_V#length
        : VALU<vector, [vector, VSrc32, i32imm]>, Means<"write_indexed($src0, $src2, M0, $src1)">;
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

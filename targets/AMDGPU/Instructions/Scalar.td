// The scalar ALU.

class SALU<RegisterClass dst, list<DAGOperand> sources>
    : Inst<(outs dst:$dst), !dag(ins, sources, !foreach(i, !range(sources), "src" # i))>;

multiclass SALUs<list<string> names, RegisterClass dst, list<DAGOperand> sources> {
  foreach name = names in
    def NAME#name : SALU<dst, sources>;
}

defm S_ : SALUs<["MOV_B32", "BREV_B32", "FF1_I32_B32", "FLBIT_I32_B32", "FLBIT_I32", "SEXT_I32_I8",
                 "SEXT_I32_I16"], SReg_32, [SSrc32]>;
defm S_ : SALUs<["MOV_B64", "BREV_B64"], SReg_64, [SSrc64]>;
defm S_ : SALUs<["FF1_I32_B64", "FLBIT_I32_B64"], SReg_32, [SSrc64]>;
defm S_ : SALUs<["MUL_I32", "MUL_HI_U32", "MUL_HI_I32", "BFM_B32", "PACK_LL_B32_B16",
                 "PACK_LH_B32_B16", "PACK_HH_B32_B16"], SReg_32, [SSrc32, SSrc32]>;
def S_MOV_B64_IMM_PSEUDO : SALU<SReg_64, [i64imm]>;

let Defs = [SCC] in {
  defm S_ : SALUs<["NOT_B32", "ABS_I32", "BCNT1_I32_B32"], SReg_32, [SSrc32]>;
  def S_NOT_B64 : SALU<SReg_64, [SSrc64]>;
  def S_BCNT1_I32_B64 : SALU<SReg_32, [SSrc64]>;
  defm S_ : SALUs<["ADD_I32", "SUB_I32", "ADD_U32", "SUB_U32", "MIN_I32", "MIN_U32", "MAX_I32",
                   "MAX_U32", "LSHL_B32", "LSHR_B32", "ASHR_I32", "BFE_U32", "BFE_I32",
                   "LSHL1_ADD_U32", "LSHL2_ADD_U32", "LSHL3_ADD_U32", "LSHL4_ADD_U32"],
                  SReg_32, [SSrc32, SSrc32]>;
  defm S_ : SALUs<["LSHL_B64", "LSHR_B64", "ASHR_I64", "BFE_U64", "BFE_I64"], SReg_64,
                  [SSrc64, SSrc32]>;
  foreach name = ["AND", "OR", "XOR", "NAND", "NOR", "XNOR", "ANDN2", "ORN2"] in {
    def S_#name#_B32 : SALU<SReg_32, [SSrc32, SSrc32]>;
    def S_#name#_B64 : SALU<SReg_64, [SSrc64, SSrc64]>;
  }
  let Uses = [SCC] in
  defm S_ : SALUs<["ADDC_U32", "SUBB_U32"], SReg_32, [SSrc32, SSrc32]>;

  foreach name = ["EQ_U32", "LG_U32", "LT_U32", "LE_U32", "GT_U32", "GE_U32", "LT_I32", "LE_I32",
                  "GT_I32", "GE_I32"] in
    def S_CMP_#name : Inst<(outs), (ins SSrc32:$src0, SSrc32:$src1)>;
  foreach name = ["EQ_U64", "LG_U64"] in
    def S_CMP_#name : Inst<(outs), (ins SSrc64:$src0, SSrc64:$src1)>;
}

let Uses = [SCC] in {
  def S_CSELECT_B32 : SALU<SReg_32, [SSrc32, SSrc32]>;
  def S_CSELECT_B64 : SALU<SReg_64, [SSrc64, SSrc64]>;
}

let Uses = [M0] in {
  def S_MOVRELS_B32 : SALU<SReg_32, [SReg_32]>;
  def S_MOVRELS_B64 : SALU<SReg_64, [SReg_64]>;
}

// The lengths of vector that can be indexed by a register.
defvar IndexedLengths = [2, 3, 4, 5, 8, 9, 10, 11, 12, 16, 32];

class ScalarIndirectWrite<int size, DAGOperand element>
    : Inst<!dag(outs, [!cast<RegisterClass>("SReg_" # size)], ["dst"]),
           !dag(ins, [!cast<RegisterClass>("SReg_" # size), element, i32imm],
                ["vector", "element", "first"])> {
  let Constraints = "$vector = $dst";
  let Uses = [M0];
  let hasSideEffects = true;
}
foreach length = IndexedLengths in
  def S_INDIRECT_REG_WRITE_MOVREL_B32_V#length : ScalarIndirectWrite<!mul(length, 32), SSrc32>;
foreach length = [2, 4, 8, 16] in
  def S_INDIRECT_REG_WRITE_MOVREL_B64_V#length : ScalarIndirectWrite<!mul(length, 64), SSrc64>;

// The vector ALU. Rules select the 64-bit encodings, which a later pass shrinks.

// Each source follows an operand of the kind in `modifiers`, if that list has one.
class VALU<RegisterClassLike dst, list<DAGOperand> sources, list<DAGOperand> modifiers = [],
           list<DAGOperand> fields = []>
    : Inst<(outs dst:$dst),
           !con(!foldl((ins), !range(sources), all, i,
                       !con(all, !dag(ins, modifiers, !foreach(m, modifiers, "modifiers" # i)),
                            !dag(ins, [sources[i]], ["src" # i]))),
                !dag(ins, fields, !foreach(i, !range(fields), "field" # i)))> {
  let Uses = [EXEC];
}

// Its fields are `clamp`, the output modifier, and then any others.
class FloatVALU<RegisterClassLike dst, list<DAGOperand> sources, list<DAGOperand> more = []>
    : VALU<dst, sources, [i32imm], !listconcat([Zero, Zero], more)> {
  let Uses = [MODE, EXEC];
  let mayRaiseFPException = true;
}

class Sources<DAGOperand source, int count> {
  list<DAGOperand> List = !listsplat(source, count);
}

//===-- Integers of 32 and 64 bits -----------------------------------------===//

multiclass Int32s<list<string> names, int count, list<DAGOperand> fields = []> {
  foreach name = names in
    def NAME#name#_e64 : VALU<VGPR_32, Sources<VSrc32, count>.List, [], fields>;
}

foreach name = ["MOV_B32", "NOT_B32"] in
  def V_#name#_e32 : VALU<VGPR_32, [VSrc32]>;
def V_MOV_B64_PSEUDO : VALU<VReg_64, [VSrc64]>;
defm V_ : Int32s<["BFREV_B32", "FFBH_U32", "FFBH_I32", "FFBL_B32"], 1>;
defm V_ : Int32s<["AND_B32", "OR_B32", "XOR_B32", "XNOR_B32", "LSHLREV_B32", "LSHRREV_B32",
                  "ASHRREV_I32", "MIN_I32", "MIN_U32", "MAX_I32", "MAX_U32", "MUL_LO_U32",
                  "MUL_HI_U32", "MUL_HI_I32", "MUL_HI_U32_U24", "MUL_HI_I32_I24", "BCNT_U32_B32",
                  "MBCNT_LO_U32_B32", "MBCNT_HI_U32_B32", "CVT_PK_I16_I32", "CVT_PK_U16_U32"], 2>;
defm V_ : Int32s<["ADD_U32", "SUB_U32", "ADD_I32", "SUB_I32", "MUL_U32_U24", "MUL_I32_I24"], 2,
                 [Zero]>;
defm V_ : Int32s<["ADD3_U32", "ADD_LSHL_U32", "LSHL_ADD_U32", "LSHL_OR_B32", "AND_OR_B32",
                  "OR3_B32", "XOR3_B32", "XAD_U32", "BFE_U32", "BFE_I32", "BFI_B32", "PERM_B32",
                  "LERP_U8", "ALIGNBIT_B32", "ALIGNBYTE_B32"], 3>;
foreach family = ["MED3", "MIN3", "MAX3", "MINMAX", "MAXMIN"] in
  defm V_#family : Int32s<["_I32", "_U32"], 3>;
defm V_ : Int32s<["MAD_U32_U24", "MAD_I32_I24", "SAD_U8", "SAD_HI_U8", "SAD_U16", "MSAD_U8"], 3,
                 [Zero]>;
foreach name = ["ALIGNBIT", "ALIGNBYTE"] in {
  foreach suffix = ["_opsel", "_fake16"] in
    def V_#name#_B32#suffix#_e64 : VALU<VGPR_32, [VSrc32, VSrc32, VSrc32], [Zero], [Zero, Zero]>;
  def V_#name#_B32_t16_e64 : VALU<VGPR_32, [VSrc32, VSrc32, VSrc16], [Zero], [Zero, Zero]>;
}

foreach name = ["LSHL_B64", "LSHR_B64", "ASHR_I64"] in
  def V_#name#_e64 : VALU<VReg_64, [VSrc64, VSrc32]>;
foreach name = ["LSHLREV_B64", "LSHRREV_B64", "ASHRREV_I64"] in
  def V_#name#_e64 : VALU<VReg_64, [VSrc32, VSrc64]>;

let OutOperandList = (outs VGPR_32:$dst, LaneMask:$carry) in {
  foreach name = ["ADD_CO_U32", "SUB_CO_U32"] in
    def V_#name#_e64 : VALU<VGPR_32, [VSrc32, VSrc32], [], [Zero]>;
  foreach name = ["ADDC_U32", "SUBB_U32"] in
    def V_#name#_e64 : VALU<VGPR_32, [VSrc32, VSrc32, LaneMask_XEXEC], [], [Zero]>;
}
let OutOperandList = (outs VReg_64:$dst, LaneMask:$carry) in
foreach name = ["MAD_U64_U32", "MAD_I64_I32"] in {
  def V_#name#_e64 : VALU<VReg_64, [VSrc32, VSrc32, VSrc64], [], [Zero]>;
  let Constraints = "@earlyclobber $dst" in
  def V_#name#_gfx11_e64 : VALU<VReg_64, [VSrc32, VSrc32, VSrc64], [], [Zero]>;
}

def V_CNDMASK_B32_e64 : VALU<VGPR_32, [VSrc32, VSrc32], [i32imm], [LaneMask_XEXEC]>;
def V_CNDMASK_B16_t16_e64 : VALU<VGPR_16, [VSrc16, VSrc16], [Zero], [LaneMask_XEXEC, Zero]>;

//===-- Integers of 16 bits, alone and in pairs ----------------------------===//

defm V_ : Int32s<["ADD_U16", "SUB_U16"], 2, [Zero]>;
defm V_ : Int32s<["MAD_U16"], 3, [Zero]>;
foreach form = Forms16 in {
  defvar two = Sources<form.Source, 2>.List;
  defvar three = Sources<form.Source, 3>.List;
  foreach name = ["ADD_NC_U16", "SUB_NC_U16", "ADD_I16", "SUB_I16"] in
    def V_#name#form.Suffix : VALU<form.Class, two, [Zero], [Zero, Zero]>;
  foreach name = ["MED3_I16", "MED3_U16"] in
    def V_#name#form.Suffix : VALU<form.Class, three, [Zero], [Zero, Zero]>;
  def V_MAD_U16_gfx9#form.Suffix : VALU<form.Class, three, [Zero], [Zero, Zero]>;
}
foreach name = ["MUL_LO_U16", "LSHLREV_B16", "LSHRREV_B16", "ASHRREV_I16", "MIN_I16", "MIN_U16",
                "MAX_I16", "MAX_U16"] in {
  foreach form = Forms16 in
    def V_#name#form.Suffix : VALU<form.Class, [form.Source, form.Source], form.OpSel, form.OpSel>;
  def V_#name#_opsel_e64 : VALU<VGPR_32, [VSrc32, VSrc32], [Zero], [Zero, Zero]>;
}
foreach name = ["AND", "OR", "XOR"] in
  def V_#name#_B16_t16_e64 : VALU<VGPR_16, [VSrc16, VSrc16], [Zero], [Zero]>;
def V_MOV_B16_t16_e64 : VALU<VGPR_16, [VSrc16], [Zero], [Zero]>;

defvar PackedFields = Sources<Zero, 5>.List;
foreach name = ["ADD_U16", "SUB_U16", "ADD_I16", "SUB_I16", "MUL_LO_U16", "MIN_I16", "MIN_U16",
                "MAX_I16", "MAX_U16", "LSHLREV_B16", "LSHRREV_B16", "ASHRREV_I16"] in
  def V_PK_#name : VALU<VGPR_32, [VSrc32, VSrc32], [PackedAsIs], PackedFields>;
def V_PK_MAD_U16 : VALU<VGPR_32, [VSrc32, VSrc32, VSrc32], [PackedAsIs], PackedFields>;

//===-- Floating point -----------------------------------------------------===//

multiclass Floats<list<string> names, int count, bit hasDouble = true> {
  foreach name = names in {
    def NAME#name#_F32_e64 : FloatVALU<VGPR_32, Sources<VSrc32, count>.List>;
    if hasDouble then
      def NAME#name#_F64_e64 : FloatVALU<VReg_64, Sources<VSrc64, count>.List>;
  }
}
multiclass Halves<list<string> names, int count> {
  foreach name = names in
    foreach form = Forms16 in
      def NAME#name#form.Suffix
          : FloatVALU<form.Class, Sources<form.Source, count>.List,
                      !if(!eq(count, 3), [Zero], form.OpSel)>;
}

defm V_ : Floats<["RCP", "RSQ", "RSQ_CLAMP", "SQRT", "FRACT", "TRUNC", "CEIL", "FLOOR", "RNDNE",
                  "FREXP_MANT"], 1>;
defm V_ : Floats<["EXP", "LOG", "SIN", "COS", "RCP_IFLAG"], 1, false>;
defm V_ : Floats<["ADD", "MUL", "MIN", "MAX"], 2>;
defm V_ : Floats<["SUB", "LDEXP", "MIN_LEGACY", "MAX_LEGACY", "MUL_LEGACY", "CVT_PKRTZ_F16"], 2,
                 false>;
defm V_ : Floats<["FMA", "DIV_FIXUP"], 3>;
defm V_ : Floats<["MINMAX", "MAXMIN"], 3, false>;
let mayRaiseFPException = false in
defm V_ : Floats<["MAD", "MED3"], 3, false>;
let Uses = [MODE, VCC, EXEC] in
defm V_ : Floats<["DIV_FMAS"], 3>;
foreach name = ["LDEXP_F64", "TRIG_PREOP_F64"] in
  def V_#name#_e64 : FloatVALU<VReg_64, [VSrc64, VSrc32]>;

let mayRaiseFPException = false in {
  let OutOperandList = (outs VGPR_32:$dst, LaneMask:$scaled) in
  def V_DIV_SCALE_F32_e64 : FloatVALU<VGPR_32, [VSrc32, VSrc32, VSrc32]>;
  let OutOperandList = (outs VReg_64:$dst, LaneMask:$scaled) in
  def V_DIV_SCALE_F64_e64 : FloatVALU<VReg_64, [VSrc64, VSrc64, VSrc64]>;
}

let Constraints = "$src2 = $dst" in {
  def V_FMAC_F32_e64 : FloatVALU<VGPR_32, [VSrc32, VSrc32, VGPR_32]>;
  let mayRaiseFPException = false in
  def V_MAC_F32_e64 : FloatVALU<VGPR_32, [VSrc32, VSrc32, VGPR_32]>;
}

defm V_ : Halves<["RCP_F16", "RSQ_F16", "SQRT_F16", "FRACT_F16", "TRUNC_F16", "CEIL_F16",
                  "FLOOR_F16", "RNDNE_F16", "FREXP_MANT_F16", "EXP_F16", "LOG_F16", "SIN_F16",
                  "COS_F16", "FREXP_EXP_I16_F16", "CVT_I16_F16", "CVT_U16_F16"], 1>;
defm V_ : Halves<["ADD_F16", "SUB_F16", "MUL_F16", "MIN_F16", "MAX_F16", "LDEXP_F16"], 2>;
defm V_ : Halves<["FMA_F16_gfx9", "DIV_FIXUP_F16_gfx9", "MED3_F16"], 3>;
def V_MAD_F16_gfx9_e64 : FloatVALU<VGPR_32, [VSrc32, VSrc32, VSrc32], [Zero]>;

defvar PackedFloatFields = Sources<Zero, 3>.List;
foreach name = ["ADD", "MUL", "MIN", "MAX"] in
  def V_PK_#name#_F16 : FloatVALU<VGPR_32, [VSrc32, VSrc32], PackedFloatFields>;
def V_PK_FMA_F16 : FloatVALU<VGPR_32, [VSrc32, VSrc32, VSrc32], PackedFloatFields>;
def V_FMA_MIX_F32 : FloatVALU<VGPR_32, [VSrc32, VSrc32, VSrc32], [Zero]>;
let mayRaiseFPException = false in
def V_MAD_MIX_F32 : FloatVALU<VGPR_32, [VSrc32, VSrc32, VSrc32], [Zero]>;

//===-- Conversions --------------------------------------------------------===//

foreach name = ["CVT_I32_F32", "CVT_U32_F32"] in
  def V_#name#_e64 : FloatVALU<VGPR_32, [VSrc32]>;
foreach name = ["CVT_I32_F64", "CVT_U32_F64", "CVT_F32_F64", "FREXP_EXP_I32_F64"] in
  def V_#name#_e64 : FloatVALU<VGPR_32, [VSrc64]>;
def V_CVT_F64_F32_e64 : FloatVALU<VReg_64, [VSrc32]>;
defm V_CVT_F32_UBYTE : Int32s<["0", "1", "2", "3"], 1, [Zero, Zero]>;
let Uses = [MODE, EXEC] in {
  defm V_CVT_F32_ : Int32s<["I32", "U32"], 1, [Zero, Zero]>;
  foreach name = ["I32", "U32"] in
    def V_CVT_F64_#name#_e64 : VALU<VReg_64, [VSrc32], [], [Zero, Zero]>;
  let mayRaiseFPException = true in {
    def V_FREXP_EXP_I32_F32_e64 : VALU<VGPR_32, [VSrc32], [i32imm], [Zero]>;
    foreach form = Forms16 in
      foreach name = ["I16", "U16"] in
        def V_CVT_F16_#name#form.Suffix
            : VALU<form.Class, [form.Source], form.OpSel, !listconcat([Zero, Zero], form.OpSel)>;
  }
}
foreach form = Forms16 in {
  def V_CVT_F16_F32#form.Suffix : FloatVALU<form.Class, [VSrc32], form.OpSel>;
  def V_CVT_F32_F16#form.Suffix : FloatVALU<VGPR_32, [form.Source], form.OpSel>;
}

//===-- Compares -----------------------------------------------------------===//

foreach name = ["EQ_U", "NE_U", "LT_U", "LE_U", "GT_U", "GE_U", "LT_I", "LE_I", "GT_I", "GE_I"] in {
  def V_CMP_#name#"32_e64" : VALU<LaneMask, [VSrc32, VSrc32]>;
  def V_CMP_#name#"64_e64" : VALU<LaneMask, [VSrc64, VSrc64]>;
  foreach form = Forms16 in
    def V_CMP_#name#"16"#form.Suffix
        : VALU<LaneMask, [form.Source, form.Source], form.OpSel, form.OpSel>;
}

let Uses = [MODE, EXEC], mayRaiseFPException = true in
foreach name = ["EQ", "GT", "GE", "LT", "LE", "LG", "O", "U", "NLG", "NLE", "NLT", "NGE", "NGT",
                "NEQ"] in {
  def V_CMP_#name#_F32_e64 : VALU<LaneMask, [VSrc32, VSrc32], [i32imm], [Zero]>;
  def V_CMP_#name#_F64_e64 : VALU<LaneMask, [VSrc64, VSrc64], [i32imm], [Zero]>;
  foreach form = Forms16 in
    def V_CMP_#name#_F16#form.Suffix
        : VALU<LaneMask, [form.Source, form.Source], [i32imm], !listconcat([Zero], form.OpSel)>;
}

def V_CMP_CLASS_F32_e64 : VALU<LaneMask, [VSrc32], [i32imm], [VSrc32]>;
def V_CMP_CLASS_F64_e64 : VALU<LaneMask, [VSrc64], [i32imm], [VSrc32]>;
def V_CMP_CLASS_F16_e64 : VALU<LaneMask, [VSrc32], [i32imm], [VSrc32]>;
def V_CMP_CLASS_F16_fake16_e64 : VALU<LaneMask, [VSrc32], [i32imm], [Zero, VSrc32]>;
def V_CMP_CLASS_F16_t16_e64 : VALU<LaneMask, [VSrc16], [i32imm], [Zero, VSrc16, Zero]>;

//===-- Across lanes and across registers ----------------------------------===//

let isConvergent = true in {
  def V_READFIRSTLANE_B32 : VALU<SReg_32_XM0, [VRegOrLds_32]>;
  let Uses = []<Register> in
  def V_READLANE_B32 : VALU<SReg_32_XM0, [VRegOrLds_32, SSrc32]>;
  let Uses = []<Register>, Constraints = "$src2 = $dst" in
  def V_WRITELANE_B32 : VALU<VGPR_32, [SSrc32, SSrc32, VGPR_32]>;
  let Constraints = "$src0 = $dst" in
  def V_MOV_B32_dpp : VALU<VGPR_32, [VGPR_32, VGPR_32], [], Sources<i32imm, 4>.List>;
  let Constraints = "$field0 = $dst" in
  foreach name = ["PERMLANE16", "PERMLANEX16"] in
    def V_#name#_B32_e64 : VALU<VGPR_32, [VGPR_32, SSrc32, SSrc32], [i32imm], [VGPR_32, Zero]>;
}
def V_PERMLANE64_B32 : VALU<VGPR_32, [VGPR_32]>;

let Uses = [M0, EXEC] in {
  def V_MOVRELS_B32_e32 : VALU<VGPR_32, [VGPR_32]>;
  let hasSideEffects = true in
  foreach length = IndexedLengths in {
    defvar vector = !cast<RegisterClass>("VReg_" # !mul(length, 32));
    let Constraints = "$src0 = $dst" in
    def V_INDIRECT_REG_WRITE_MOVREL_B32_V#length : VALU<vector, [vector, VSrc32, i32imm]>;
    let Defs = [M0] in {
      let Constraints = "$src0 = $dst" in
      def V_INDIRECT_REG_WRITE_GPR_IDX_B32_V#length
          : VALU<vector, [vector, VSrc32, SSrc32, i32imm]>;
      def V_INDIRECT_REG_READ_GPR_IDX_B32_V#length : VALU<VGPR_32, [vector, SSrc32, i32imm]>;
    }
  }
}

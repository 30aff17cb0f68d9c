// Pairs of 16-bit values in one register: making them, and taking them apart.

def SPair : ValueOn<[v2i16], [SGPR]>;
def VPair : ValueOn<[v2i16], [VGPR]>;

// The low halves of two values.
def pack : PatFrags<(ops node:$low, node:$high), [(G_BUILD_VECTOR i16:$low, i16:$high),
                                                  (G_BUILD_VECTOR_TRUNC i32:$low, i32:$high)]>;

// A value whose low half is the high half of a register.
def HighHalfOf : OperandMatcher<1, [
  MatchCase<(srl i32:$x, 16), (ops $x)>,
  MatchCase<(trunc (srl i32:$x, 16)), (ops $x)>]>;

// The 16 bits of a constant, whether integer or float.
def HalfConstant : OperandMatcher<1, [
  MatchCase<(ops imm:$k), (ops "$k & 0xffff")>,
  MatchCase<(ops fpimm:$k), (ops "$k & 0xffff")>], 20>;

def : Pat<(SPair (pack (HalfConstant $low), (HalfConstant $high))),
          (S_MOV_B32 "$high << 16 | $low")>;
def : Pat<(VPair (pack (HalfConstant $low), (HalfConstant $high))),
          (V_MOV_B32_e32 "$high << 16 | $low")>;

def : Pat<(SPair (pack $low, (through_copies undef))), (COPY $low)>;
def : Pat<(SPair (pack $low, 0)), (S_AND_B32 (S_MOV_B32 0xffff), $low)>;
let Predicates = [HasScalarPack] in {
  def : Pat<(SPair (pack $low, $high)), (S_PACK_LL_B32_B16 $low, $high)>;
  def : Pat<(SPair (pack $low, (HighHalfOf $high))), (S_PACK_LH_B32_B16 $low, $high)>;
  def : Pat<(SPair (pack (HighHalfOf $low), (HighHalfOf $high))), (S_PACK_HH_B32_B16 $low, $high)>;
}

def JoinLowHalves : OutPatFrag<(ops node:$low, node:$high),
    (V_OR_B32_e64 (V_LSHLREV_B32_e64 16, $high), (V_AND_B32_e64 (V_MOV_B32_e32 0xffff), $low))>;

let Predicates = [LacksTrue16] in {
  def : Pat<(VPair (pack $low, (through_copies undef))), (COPY $low)>;
  def : Pat<(VPair (pack (through_copies undef), $high)), (V_LSHLREV_B32_e64 16, $high)>;
  def : Pat<(VPair (pack (through_copies undef), (HighHalfOf VGPR:$high))), (COPY $high)>;
  def : Pat<(VPair (pack $low, 0)), (V_AND_B32_e64 (V_MOV_B32_e32 0xffff), $low)>;
}
let Predicates = [LacksTrue16, HasThreeOperandOps] in {
  def : Pat<(VPair (pack $low, $high)),
            (V_LSHL_OR_B32_e64 $high, 16, (V_AND_B32_e64 (V_MOV_B32_e32 0xffff), $low))>;
  def : Pat<(VPair (pack VGPR:$low, (HighHalfOf VGPR:$high))),
            (V_BFI_B32_e64 (S_MOV_B32 0xffff), $low, $high)>;
  // The selector takes bytes 2 and 3 of the second operand, then those of the first.
  def : Pat<(VPair (pack (HighHalfOf VGPR:$low), (HighHalfOf VGPR:$high))),
            (V_PERM_B32_e64 $high, $low, (S_MOV_B32 0x07060302))>;
}
def : Pat<(VPair (pack (HighHalfOf VGPR:$low), VGPR:$high)),
          (V_ALIGNBIT_B32_opsel_e64 $high, $low, 16)>, Requires<[HasPlainOpSel]>;
// It flushes as the mode says, and may change a signalling NaN. So it suits what arithmetic gives.
foreach form = [Form16<HasPlainOpSel, "">, Fake16] in
  def : Pat<(VPair (G_BUILD_VECTOR V16:$low, V16:$high)),
            (Named<"V_PACK_B32_F16" # form.Suffix>.I 0, $low, 0, $high)>, Requires<form.Predicates>,
        GuardedBy<[{ KeepsInputDenormals64 && KeepsOutputDenormals64 && isNeverSNaN($low) &&
                     isNeverSNaN($high) }]>;
def : Pat<(SPair (pack (HighHalfOf $low), $high)), (S_PACK_HL_B32_B16 $low, $high)>,
      Requires<[Has<FeatureGFX11Insts>]>;
def : Pat<(SPair (pack (HighHalfOf $low), 0)), (S_LSHR_B32 $low, 16)>;
let Predicates = [HasTrue16] in {
  def : Pat<(VPair (G_BUILD_VECTOR i16:$low, i16:$high)),
            (REG_SEQUENCE VGPR_32, (COPY_TO_REGCLASS $low, VGPR_16), lo16,
                                   (COPY_TO_REGCLASS $high, VGPR_16), hi16)>;
  def : Pat<(VPair (G_BUILD_VECTOR_TRUNC i32:$low, i32:$high)), (JoinLowHalves $low, $high)>;
}

def : Pat<(VPair (G_TRUNC ValueOn<[v2i32], [VGPR]>:$x)), (JoinLowHalves (Low $x), (High $x))>;
def : Pat<(SPair (G_TRUNC ValueOn<[v2i32], [SGPR]>:$x)),
          (S_OR_B32 (S_LSHL_B32 (High $x), 16), (S_AND_B32 (Low $x), 0xffff))>;

// A scalar register has no halves that an instruction can read.
def : Pattern<(set S16:$low, S16:$high, (G_UNMERGE_VALUES SBits32:$x)),
              [(COPY $x), (S_LSHR_B32 $x, 16)]>;
def : Pattern<(set S16:$a, S16:$b, S16:$c, S16:$d, (G_UNMERGE_VALUES SBits64:$x)),
              [(Low $x), (S_LSHR_B32 (Low $x), 16), (High $x), (S_LSHR_B32 (High $x), 16)]>;
def : Pattern<(set V16:$low, V16:$high, (G_UNMERGE_VALUES VBits32:$x)),
              [(COPY $x), (V_LSHRREV_B32_e64 16, $x)]>, Requires<[LacksTrue16]>;

def : Pat<(VPair (G_AMDGPU_CVT_PK_I16_I32 $a, $b)), (V_CVT_PK_I16_I32_e64 $a, $b)>;
def : Pat<(int_amdgcn_cvt_pk_i16 $a, $b), (V_CVT_PK_I16_I32_e64 $a, $b)>;
def : Pat<(int_amdgcn_cvt_pk_u16 $a, $b), (V_CVT_PK_U16_U32_e64 $a, $b)>;

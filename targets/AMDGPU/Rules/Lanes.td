// Operations across the lanes of a wave.

// A compare leaves zero in each lane that was not active, but other masks may hold anything there,
// and so may a compare of another block, where more lanes were active.
// A boolean that is copied from a register becomes a compare, unless it is a constant.
def isCompare : GuardFunction<["m"], [{
  isInRootBlock($m) && (opcodeOf($m) == G_ICMP || opcodeOf($m) == G_FCMP ||
                        (opcodeOf($m) == G_TRUNC && knownOnes($m) == 0))
}]>;

foreach wave = Waves in {
  defvar result = ValueOn<[wave.Type], [SGPR]>;
  defvar move = Named<"S_MOV" # wave.Suffix>.I;
  let Predicates = wave.Predicates in {
    def : Pat<(result (int_amdgcn_ballot Bool:$m)), (Named<"S_AND" # wave.Suffix>.I $m, wave.Exec)>;
    def : Pat<(result (int_amdgcn_ballot Bool:$m)), (COPY $m)>,
          GuardedBy<"isCompare($m)">;
    defvar choose = Named<"S_CSELECT" # wave.Suffix>.I;
    def : Pattern<(Bool (G_AMDGPU_COPY_VCC_SCC S32:$c)), [(set SCC, $c), (choose -1, 0)]>,
          GuardedBy<"maskedValueIsZero($c, 0xfffffffe)">;
    def : Pattern<(Bool (G_AMDGPU_COPY_VCC_SCC S32:$c)),
                  [(set ?, (S_AND_B32 $c, 1)), (choose -1, 0)]>;
    def : Pattern<(S32 (G_AMDGPU_COPY_SCC_VCC Bool:$m)),
                  [(set ?, (Named<"S_AND" # wave.Suffix>.I $m, wave.Exec)), (S_CSELECT_B32 1, 0)]>;
    def : Pat<(Bool (int_amdgcn_inverse_ballot result:$bits)), (COPY $bits)>;
    foreach constant = [(i1 imm:$k), (through_copies (trunc (i32 imm:$k)))] in {
      def : Pat<(result (int_amdgcn_ballot constant)), (move 0)>, GuardedBy<"!($k & 1)">;
      def : Pat<(result (int_amdgcn_ballot constant)), (COPY wave.Exec)>, GuardedBy<"$k & 1">;
    }
  }
}
def : Pat<(S64 (int_amdgcn_ballot Bool:$m)), (ScalarPair (S_AND_B32 $m, EXEC_LO), (S_MOV_B32 0))>,
      Requires<[IsWave32]>;

def : VectorBinary<int_amdgcn_mbcnt_lo, V_MBCNT_LO_U32_B32_e64>;
def : VectorBinary<int_amdgcn_mbcnt_hi, V_MBCNT_HI_U32_B32_e64>;

def SDword32 : ValueOn<Bits32, [SGPR]>;
def : Pat<(SDword32 (int_amdgcn_readfirstlane $x)), (V_READFIRSTLANE_B32 $x)>;
def : Pat<(SDword32 (G_AMDGPU_READANYLANE $x)), (V_READFIRSTLANE_B32 $x)>;
def : Pat<(SDword32 (int_amdgcn_readlane $x, S32:$lane)), (V_READLANE_B32 $x, $lane)>;

// On a narrow bus the lane may not be a second scalar operand, but M0 does not count as one.
def : Pat<(VBits32 (int_amdgcn_writelane SGPR:$x, S32:$lane, $old)),
          (V_WRITELANE_B32 $x, $lane, $old)>, Requires<[HasWideBus]>;
let Predicates = [Predicate<"!HasWideBus">] in {
  def : Pat<(VBits32 (int_amdgcn_writelane SGPR:$x, imm:$lane, $old)),
            (V_WRITELANE_B32 $x, "$lane & 63", $old)>;
  def : Pattern<(VBits32 (int_amdgcn_writelane SGPR:$x, S32:$lane, $old)),
                [(set M0, $lane), (V_WRITELANE_B32 $x, M0, $old)]>;
}

def : Pat<(int_amdgcn_ds_swizzle $x, timm:$pattern), (DS_SWIZZLE_B32 $x, "$pattern & 0xffff")>;
let Predicates = [HasPermute] in {
  def : Pat<(int_amdgcn_ds_permute $lane, $x), (DS_PERMUTE_B32 $lane, $x, 0)>;
  def : Pat<(int_amdgcn_ds_bpermute $lane, $x), (DS_BPERMUTE_B32 $lane, $x, 0)>;
}
let Predicates = [HasDPP] in {
  def : Pat<(VBits32 (int_amdgcn_update_dpp $old, $x, timm:$control, timm:$rows, timm:$banks,
                                            timm:$bound)),
            (V_MOV_B32_dpp $old, $x, $control, $rows, $banks, "$bound & 1")>;
  def : Pat<(V32 (int_amdgcn_mov_dpp $x, timm:$control, timm:$rows, timm:$banks, timm:$bound)),
            (V_MOV_B32_dpp $x, $x, $control, $rows, $banks, "$bound & 1")>;
}

// The two flags ride in the op_sel bit of the first two modifiers.
foreach name = ["permlane16", "permlanex16"] in
  def : Pat<(VBits32 (!cast<Intrinsic>("int_amdgcn_" # name) $old, $x, S32:$low, S32:$high,
                                                             timm:$inactive, timm:$bound)),
            (Named<"V_" # !toupper(name) # "_B32_e64">.I "$inactive ? 4 : 0", $x, "$bound ? 4 : 0",
                                                         $low, 0, $high, $old)>,
        Requires<[HasPermlane16]>;
def : Pat<(VBits32 (int_amdgcn_permlane64 $x)), (V_PERMLANE64_B32 $x)>, Requires<[HasPermlane64]>;

let Predicates = [HasVariablePermlane] in
foreach name = ["permlane16_var", "permlanex16_var"] in
  def : Pat<(V32 (Amdgcn<name>.I $old, $x, $lanes, timm:$inactive, timm:$bound)),
            (Named<"V_" # !toupper(name) # "_B32_e64">.I "$inactive ? 4 : 0", $x, "$bound ? 4 : 0",
                                                         $lanes, $old)>;
def : Pat<(VBits64 (int_amdgcn_update_dpp $old, $x, timm:$control, timm:$rows, timm:$banks,
                                          timm:$bound)),
          (V_MOV_B64_DPP_PSEUDO $old, $x, $control, $rows, $banks, "$bound & 1")>, Requires<[HasDPP]>;
foreach form = [["gfx10", "FeatureGFX10Insts && !FeatureGFX11Insts"],
                ["gfx11", "FeatureGFX11Insts && !FeatureGFX12Insts"], ["gfx12", "FeatureGFX12Insts"]] in
  def : Pat<(VBits32 (int_amdgcn_mov_dpp8 $x, timm:$choices)),
            (Named<"V_MOV_B32_dpp8_" # form[0]>.I $x, $x, $choices)>, Requires<[Predicate<form[1]>]>;

foreach op = Reductions in
  foreach isWide = !range(op.Instructions) in
    def : Pat<(ValueOn<[!if(isWide, i64, i32)], [SGPR]> (Amdgcn<"wave.reduce." # op.Name>.I $x, timm:$way)),
              (Named<op.Instructions[isWide]>.I $x, $way)>, Requires<[HasScalarCompare64]>;
def : Pat<(VBits32 (int_amdgcn_set_inactive $x, $others)),
          (V_SET_INACTIVE_B32 $x, $others, (IMPLICIT_DEF))>;

foreach value = [S32, S64] in
  foreach name = ["wqm", "quadmask"] in
    def : Pat<(value (Amdgcn<"s." # name>.I value:$x)),
              (Named<"S_" # !toupper(name) # !if(!eq(value, S32), "_B32", "_B64")>.I $x)>;
def : Pat<(S64 (int_amdgcn_s_bitreplicate S32:$x)), (S_BITREPLICATE_B64_B32 $x)>,
      Requires<[HasScalarPack]>;

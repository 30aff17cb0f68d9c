// Exports, interpolation, kills, whole quads, and the arithmetic of textures.

let Predicates = [HasExports] in
foreach done = [0, -1] in {
  defvar inst = !if(done, EXP_DONE, EXP);
  def : Pat<(int_amdgcn_exp timm:$target, timm:$enabled, i32:$x, $y, $z, $w, done, timm:$valid),
            (inst $target, $x, $y, $z, $w, $valid, 0, $enabled)>;
  def : Pat<(int_amdgcn_exp_compr timm:$target, timm:$enabled, v2i16:$x, $y, done, timm:$valid),
            (inst $target, $x, $y, (IMPLICIT_DEF), (IMPLICIT_DEF), $valid, -1, $enabled)>,
        GuardedBy<"LacksHalfEncodings">;
}

class WithParameters<dag input, dag output, list<Predicate> predicates = [HasInterpolation]>
    : Pattern<!con(input, !setdagop((ops S32:$base), !getdagop(input))), [(set M0, $base), output]>,
      Requires<predicates>;
def : WithParameters<(int_amdgcn_interp_mov timm:$vertex, timm:$channel, timm:$attribute),
                     (V_INTERP_MOV_F32 $vertex, $attribute, $channel)>;
defvar FirstStep = (int_amdgcn_interp_p1 $i, timm:$channel, timm:$attribute);
defvar HasManyBanks = Predicate<"HasInterpolation && !FeatureFewBanks">;
def : WithParameters<FirstStep, (V_INTERP_P1_F32 $i, $attribute, $channel), [HasManyBanks]>;
def : WithParameters<FirstStep, (V_INTERP_P1_F32_16bank $i, $attribute, $channel),
                     [Has<FeatureFewBanks>]>;
def : WithParameters<(int_amdgcn_interp_p2 $first, $j, timm:$channel, timm:$attribute),
                     (V_INTERP_P2_F32 $first, $j, $attribute, $channel)>;
def : WithParameters<(int_amdgcn_interp_p1_f16 $i, timm:$channel, timm:$attribute, timm:$high),
                     (V_INTERP_P1LL_F16 $i, $attribute, $channel, $high),
                     [HasManyBanks, Has16BitInsts]>;
def : WithParameters<(int_amdgcn_interp_p2_f16 $first, $j, timm:$channel, timm:$attribute, timm:$high),
                     (V_INTERP_P2_F16 $j, $attribute, $channel, $first, $high),
                     [HasInterpolation, Has16BitInsts]>;
defvar LoadsParameter = (int_amdgcn_lds_param_load timm:$channel, timm:$attribute);
def : WithParameters<LoadsParameter, (LDS_PARAM_LOAD $attribute, $channel),
                     [Predicate<"HasParameterLoads && !HasSeparateCounters">]>;
def : WithParameters<LoadsParameter, (DS_PARAM_LOAD $attribute, $channel), [HasSeparateCounters]>;
foreach step = ["p10", "p2"] in
  def : Pat<(VGPR (Amdgcn<"interp.inreg." # step>.I $a, $b, $c)),
            (Named<"V_INTERP_" # !toupper(step) # "_F32_inreg">.I $a, $b, $c)>,
        Requires<[HasParameterLoads]>;

def : Pat<(int_amdgcn_kill Bool:$stays), (SI_KILL_I1_PSEUDO $stays)>;
def : Pat<(int_amdgcn_wqm_demote Bool:$stays), (SI_DEMOTE_I1 $stays)>;
def : Pat<(Bool (int_amdgcn_ps_live)), (SI_PS_LIVE)>;
def : Pat<(Bool (int_amdgcn_live_mask)), (SI_LIVE_MASK)>;
foreach wave = Waves in
  def : Pat<(Bool (int_amdgcn_wqm_vote Bool:$m)),
            (Named<"S_WQM" # wave.Suffix>.I (Named<"S_AND" # wave.Suffix>.I $m, wave.Exec))>,
        Requires<wave.Predicates>;
foreach mode = LaneModes in
  foreach bank = [SGPR, VGPR] in
    def : Pat<(bank (Amdgcn<mode[0]>.I bank:$x)), (Named<mode[1]>.I $x)>;
def : Pat<(int_amdgcn_init_exec timm:$lanes), (SI_INIT_EXEC $lanes)>;
def : Pat<(int_amdgcn_init_exec_from_input S32:$counts, timm:$first),
          (SI_INIT_EXEC_FROM_INPUT $counts, $first)>;

foreach part = ["ID", "MA", "SC", "TC"] in
  defm : FloatTernary<Amdgcn<"cube" # !tolower(part)>.I, "CUBE" # part, [F32]>;
defm : FloatTernary<int_amdgcn_fma_legacy, "FMA_LEGACY", [F32], [HasFmaLegacy]>;
foreach type = ["I16", "U16"] in
  def : Pat<(Amdgcn<"cvt.pknorm." # !tolower(type)>.I F32.A, F32.B),
            (Named<"V_CVT_PKNORM_" # type # "_F32_e64">.I $amods, $a, $bmods, $b)>;
def : Pat<(int_amdgcn_cvt_pk_u8_f32 F32.A, $place, $old),
          (V_CVT_PK_U8_F32_e64 $amods, $a, 0, $place, 0, $old)>;
def : Pat<(int_amdgcn_cvt_off_f32_i4 $a), (V_CVT_OFF_F32_I4_e64 $a)>;
foreach op = QuadSums in
  def : Pat<(Amdgcn<op[0]>.I $a, $b, $c), (Named<"V_" # !toupper(op[0]) # "_e64">.I $a, $b, $c)>,
        Requires<[HasQuadSums]>;

// Branches, calls, barriers and machine state.

def : Pat<(br bb:$target), (S_BRANCH $target)>;
def : Pattern<(brcond S32:$c, bb:$target), [(set SCC, $c), (S_CBRANCH_SCC1 $target)]>;
def : Pattern<(brcond (S32 (OneUse<xor> S32:$c, 1)), bb:$target),
              [(set SCC, $c), (S_CBRANCH_SCC0 $target)]>;

// A branch on a mask is uniform, but the bits of lanes that are not active must not count.
class ActiveLanes<Wave wave> : OperandMatcher<1, [
  MatchCase<(ops node:$m), (ops $m), "isCompare($m)">,
  MatchCase<(and:$m $a, $b), (ops $m), "isCompare($a) || isCompare($b)">,
  MatchCase<(or:$m $a, $b), (ops $m), "isCompare($a) && isCompare($b)">,
  MatchCase<(ops node:$m), (ops (Named<"S_AND" # wave.Suffix>.I $m, wave.Exec))>]>;

foreach wave = Waves in {
  defvar mask = wave.Type;
  let Predicates = wave.Predicates in {
    def : Pattern<(brcond (Bool (ActiveLanes<wave> $m)), bb:$target),
                  [(set wave.VCC, $m), (S_CBRANCH_VCCNZ $target)]>;
    def : Pat<(mask (int_amdgcn_if_break Bool:$leaving, $done)), (SI_IF_BREAK $leaving, $done)>;
    def : Pat<(int_amdgcn_end_cf mask:$saved), (SI_END_CF $saved)>;
    // The stack pointer counts the bytes of a whole wave.
    def : Pat<(S32 (G_AMDGPU_WAVE_ADDRESS (StackOperand $sp))), (S_LSHR_B32 $sp, wave.Log2)>;
    def : Pat<(V32 (G_AMDGPU_WAVE_ADDRESS (StackOperand $sp))),
              (V_LSHRREV_B32_e64 wave.Log2, $sp)>;
  }
}

def : Pat<(G_SI_CALL S64:$target, $callee, variable_ops), (SI_CALL $target, $callee, variable_ops)>;
def : Pat<(int_amdgcn_unreachable), (SI_MASKED_UNREACHABLE)>;
def : Pat<(int_amdgcn_endpgm), (S_ENDPGM 0)>;

def : Pat<(atomic_fence timm:$ordering, timm:$scope), (ATOMIC_FENCE $ordering, $scope)>;
def : Pat<(int_amdgcn_s_barrier), (S_BARRIER)>, Requires<[Predicate<"!HasSplitBarriers">]>;
def : Pat<(int_amdgcn_wave_barrier), (WAVE_BARRIER)>;
def : Pat<(int_amdgcn_sched_barrier timm:$mask), (SCHED_BARRIER $mask)>;
foreach name = ["nop", "sleep", "setprio", "waitcnt"] in
  def : Pat<(!cast<Intrinsic>("int_amdgcn_s_" # name) timm:$value),
            (Named<"S_" # !toupper(name)>.I $value)>;
def : Pattern<(int_amdgcn_s_sendmsg timm:$message, S32:$data),
              [(set M0, $data), (S_SENDMSG $message)]>;

def : Pat<(int_amdgcn_s_getpc), (S_GETPC_B64_pseudo)>;
def : Pat<(int_amdgcn_s_getreg timm:$field), (S_GETREG_B32 $field)>;
def : Pat<(int_amdgcn_groupstaticsize), (S_MOV_B32 "LocalMemorySize")>,
      Requires<[Predicate<"FeatureHSA">]>;
def : Pat<(int_amdgcn_s_memtime), (S_MEMTIME)>, Requires<[HasMemTime]>;
def : Pat<(int_amdgcn_s_memrealtime), (S_MEMREALTIME)>, Requires<[HasRealTime]>;
def : Pat<(i64 (readcyclecounter)), (S_MEMTIME)>, Requires<[HasMemTime]>;
// The 20 bits of hardware register 29, SHADER_CYCLES.
def : Pat<(i64 (readcyclecounter)),
          (ScalarPair (S_GETREG_B32 !or(!shl(19, 11), 29)), (S_MOV_B32 0))>,
      Requires<[HasCycleRegister]>;
def : Pat<(i64 (readcyclecounter)), (GET_SHADERCYCLESHILO)>, Requires<[HasWideCycleRegister]>;
def : Pat<(i64 (readsteadycounter)), (S_MEMREALTIME)>, Requires<[HasRealTime]>;

let Predicates = [HasReturningMessages] in {
  def : Pat<(i64 (readsteadycounter)), (S_SENDMSG_RTN_B64 131)>;
  def : Pat<(S32 (int_amdgcn_s_sendmsg_rtn timm:$message)), (S_SENDMSG_RTN_B32 $message)>;
  def : Pat<(S64 (int_amdgcn_s_sendmsg_rtn timm:$message)), (S_SENDMSG_RTN_B64 $message)>;
}
def : Pattern<(int_amdgcn_s_sendmsghalt timm:$message, S32:$data),
              [(set M0, $data), (S_SENDMSGHALT $message)]>;
def : Pattern<(int_amdgcn_s_ttracedata S32:$data), [(set M0, $data), (S_TTRACEDATA)]>;
def : Pat<(int_amdgcn_s_sleep_var S32:$time), (S_SLEEP_VAR $time)>, Requires<[HasSeparateCounters]>;
def : Pat<(int_amdgcn_s_setreg timm:$field, S32:$value), (S_SETREG_B32 $value, "$field & 0xffff")>;

foreach hint = Hints in
  def : Pat<!dag(Amdgcn<hint.Intrinsic>.I, !listsplat(timm, !size(hint.Operands)), hint.Operands),
            !dag(Named<hint.Name>.I, ?, hint.Operands)>, Requires<hint.Predicates>;

// Branches, calls, barriers and machine state. Most of the pseudos come already selected.

def Block : Operand<OtherVT>;

let isTerminator = true in {
  let isBarrier = true in {
    def S_BRANCH : Inst<(outs), (ins Block:$target)>;
    let isReturn = true in {
      let hasSideEffects = true in
      def S_ENDPGM : Inst<(outs), (ins i32imm:$code)>;
      def SI_RETURN : Inst<(outs), (ins)>;
      def SI_RETURN_TO_EPILOG : Inst<(outs), (ins variable_ops)>;
      let isCall = true, isConvergent = true in
      def SI_TCRETURN : Inst<(outs), (ins CCR_SGPR_64:$target, unknown:$callee, i32imm:$delta)>;
    }
  }
  let Uses = [SCC] in
  def S_CBRANCH_SCC1 : Inst<(outs), (ins Block:$target)>;
  let Uses = [VCC] in
  def S_CBRANCH_VCCNZ : Inst<(outs), (ins Block:$target)>;
}

let hasSideEffects = true, Defs = [EXEC, SCC], Uses = [EXEC] in {
  let isTerminator = true in {
    foreach name = ["IF", "ELSE"] in
      def SI_#name : Inst<(outs LaneMask:$saved), (ins LaneMask:$lanes, Block:$target)>;
    def SI_LOOP : Inst<(outs), (ins LaneMask:$done, Block:$target)>;
  }
  let mayLoad = true, mayStore = true in
  def SI_END_CF : Inst<(outs), (ins LaneMask:$saved)>;
}

let Defs = [SCC] in {
  def SI_IF_BREAK : Inst<(outs LaneMask:$dst), (ins LaneMask:$leaving, LaneMask:$done)>;
  def SI_PC_ADD_REL_OFFSET : Inst<(outs SReg_64:$dst), (ins unknown:$low, unknown:$high)>;
}
def S_GETPC_B64_pseudo : Inst<(outs SReg_64:$dst), (ins)>;

let hasSideEffects = true in {
  let isCall = true, isConvergent = true in
  def SI_CALL : Inst<(outs SReg_64:$link), (ins SSrc64:$target, unknown:$callee, variable_ops)>;
  let Defs = [SCC] in
  foreach name = ["UP", "DOWN"] in
    def ADJCALLSTACK#name : Inst<(outs), (ins i32imm:$size, i32imm:$extra)>;

  def ATOMIC_FENCE : Inst<(outs), (ins i32imm:$ordering, i32imm:$scope)>;
  let isConvergent = true in {
    foreach name = ["S_BARRIER", "WAVE_BARRIER"] in
      def name : Inst<(outs), (ins)>;
    def SCHED_BARRIER : Inst<(outs), (ins i32imm:$mask)>;
  }
  let mayLoad = true, mayStore = true in
  def SI_MASKED_UNREACHABLE : Inst<(outs), (ins)>;

  foreach name = ["NOP", "SLEEP", "SETPRIO", "WAITCNT"] in
    def S_#name : Inst<(outs), (ins i32imm:$value)>;
  foreach name = ["MEMTIME", "MEMREALTIME"] in
    def S_#name : Inst<(outs SReg_64_XEXEC:$dst), (ins)>;
  let Uses = [MODE] in
  def S_GETREG_B32 : Inst<(outs SReg_32:$dst), (ins i32imm:$field)>;
  let Uses = [EXEC, M0] in
  def S_SENDMSG : Inst<(outs), (ins i32imm:$message)>;
}

// Branches, selects, traps and calls. Calls and returns come already selected.

let isTerminator = true in {
  foreach name = ["BEQ", "BNE", "BLT", "BGE", "BLTU", "BGEU"] in
    def name : Inst<(outs), (ins GPR:$rs1, GPR:$rs2, Block:$target)>;
  let isBarrier = true in {
    def PseudoBR : Inst<(outs), (ins Block:$target)>;
    def PseudoBRIND : Inst<(outs), (ins GPRJALR:$target, Immediate:$offset)>;
    let isReturn = true in {
      def PseudoRET : Inst<(outs), (ins)>;
      let hasSideEffects = true in
      foreach name = ["MRET", "SRET"] in
        def name : Inst<(outs), (ins)>;
      let isCall = true, Uses = [X2] in {
        def PseudoTAIL : Inst<(outs), (ins Symbol:$callee)>;
        def PseudoTAILIndirect : Inst<(outs), (ins GPRTC:$callee)>;
      }
    }
  }
}

let isCall = true, Defs = [X1] in {
  def PseudoCALL : Inst<(outs), (ins Symbol:$callee)>;
  def PseudoCALLIndirect : Inst<(outs), (ins GPRJALR:$callee)>;
}

let Defs = [X2], Uses = [X2] in
foreach name = ["UP", "DOWN"] in
  def ADJCALLSTACK#name : Inst<(outs), (ins Immediate:$size, Immediate:$extra)>;

let hasSideEffects = true in
foreach name = ["UNIMP", "EBREAK"] in
  def name : Inst<(outs), (ins)>;

// A later pass turns each of these into a branch.
foreach data = [GPR, FPR32, FPR64] in
  def Select_#data#_Using_CC_GPR : Inst<(outs data:$rd),
      (ins GPR:$rs1, GPR:$rs2, Immediate:$condition, data:$ifTrue, data:$ifFalse)>;

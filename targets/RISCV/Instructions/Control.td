// Branches, selects, traps and calls. Calls and returns come already selected.

// By the number that a select has for its condition.
def : SemanticFunctions<[{
  passes(test) = test == 0 ? $rs1 == $rs2 : test == 1 ? $rs1 != $rs2 :
                 test == 2 ? slt($rs1, $rs2) : test == 3 ? sge($rs1, $rs2) :
                 test == 4 ? $rs1 < $rs2 : $rs1 >= $rs2;
}]>;

// Is observed as an event of this name, with its operands.
class Event<string name, string operands = ""> : Means<"effect(\"" # name # "\"" # operands # ")">;

let isTerminator = true in {
  foreach test = 0...5 in
    def B#["EQ", "NE", "LT", "GE", "LTU", "GEU"][test]
        : Inst<(outs), (ins GPR:$rs1, GPR:$rs2, Block:$target)>,
          Means<"branch(passes(" # test # "), $target)">;
  let isBarrier = true in {
    def PseudoBR : Inst<(outs), (ins Block:$target)>, Means<"branch(1, $target)">;
    foreach kind = ["", "NonX7"] in
      def PseudoBRIND#kind
        : Inst<(outs), (ins !cast<RegisterClass>("GPRJALR" # kind):$target, Immediate:$offset)>,
          Event<"jump", ", $target + simm($offset, 12)">;
    let isReturn = true in {
      def PseudoRET : Inst<(outs), (ins)>, Event<"return">;
      let hasSideEffects = true in
      foreach name = ["MRET", "SRET"] in
        def name : Inst<(outs), (ins)>, Event<name>;
      let isCall = true, Uses = [X2] in {
        def PseudoTAIL : Inst<(outs), (ins Symbol:$callee)>, Event<"tail call", ", $callee">;
        foreach kind = ["", "NonX7"] in
          def PseudoTAILIndirect#kind : Inst<(outs),
                                             (ins !cast<RegisterClass>("GPRTC" # kind):$callee)>,
                                        Event<"tail call", ", $callee">;
      }
    }
  }
}

let isCall = true, Defs = [X1] in {
  def PseudoCALL : Inst<(outs), (ins Symbol:$callee)>, Event<"call", ", $callee">;
  foreach kind = ["", "NonX7"] in
    def PseudoCALLIndirect#kind : Inst<(outs),
                                       (ins !cast<RegisterClass>("GPRJALR" # kind):$callee)>,
                                  Event<"call", ", $callee">;
}

let Defs = [X2], Uses = [X2] in
foreach step = [["UP", "+"], ["DOWN", "-"]] in
  def ADJCALLSTACK#step[0] : Inst<(outs), (ins Immediate:$size, Immediate:$extra)>,
      Means<"effect(\"stack " # step[1] # "\", $size, $extra); X2 = X2 " # step[1] # " $size">;

let hasSideEffects = true in {
  def UNIMP : Inst<(outs), (ins)>, Event<"trap">;
  def CSRRS : Inst<(outs GPR:$rd), (ins Immediate:$register, GPR:$rs1)>,
              Means<[{
                require($rs1 == 0 && ($register == 0xc00 || $register == 0xc01),
                        "it is not modelled");
                $register == 0xc00 ? effect_value("cycle counter", width($rd))
                                   : effect_value("steady counter", width($rd))
              }]>;
  def EBREAK : Inst<(outs), (ins)>, Event<"debug trap">;
}

// A later pass turns each of these into a branch.
class SelectInst<RegisterClass data> : Inst<(outs data:$rd),
    (ins GPR:$rs1, GPR:$rs2, Immediate:$condition, data:$ifTrue, data:$ifFalse)>,
    Means<"require($condition <= 5); passes($condition) ? $ifTrue : $ifFalse">;
foreach data = [GPR, FPR16, FPR32, FPR64] in
  def Select_#data#_Using_CC_GPR : SelectInst<data>;
def Select_FPR32INX_Using_CC_GPR : SelectInst<GPRF32>;

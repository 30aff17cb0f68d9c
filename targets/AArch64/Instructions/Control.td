// Branches, traps and calls. Calls and returns come already selected.

// Is observed as an event of this name, with its operands.
class Event<string name, string operands = ""> : Means<"effect(\"" # name # "\"" # operands # ")">;

let isTerminator = true in {
  let Uses = [NZCV] in
  def Bcc : Inst<(outs), (ins Immediate:$code, Block:$target)>,
      Means<"branch(passes($code), $target)">;
  foreach w = Widths in
    foreach kind = [["Z", "=="], ["NZ", "!="]] in {
      def CB#kind[0]#w.Letter : Inst<(outs), (ins w.Class:$n, Block:$target)>,
                                Means<"branch($n " # kind[1] # " 0, $target)">;
      // The number of the bit says which width the instruction has.
      def TB#kind[0]#w.Letter : Inst<(outs), (ins w.Class:$n, Immediate:$place, Block:$target)>,
          Means<"require($place >> 5 == width($n) / 64); branch($n[$place] " # kind[1] #
                " 0, $target)">;
    }
  let isBarrier = true in {
    def B : Inst<(outs), (ins Block:$target)>, Means<"branch(1, $target)">;
    def BR : Inst<(outs), (ins GPR64:$target)>, Event<"jump", ", $target">;
    let isReturn = true in {
      def RET_ReallyLR : Inst<(outs), (ins)>, Event<"return">;
      let isCall = true, Uses = [SP] in {
        def TCRETURNdi : Inst<(outs), (ins Symbol:$callee, Immediate:$change)>,
                         Event<"tail call", ", $callee">;
        foreach kind = [["", "64"], ["x16x17", "x16x17"], ["x17", "x17"], ["notx16", "notx16"]] in
          def TCRETURNri#kind[0]
              : Inst<(outs),
                     (ins !cast<RegisterClass>("tcGPR" # kind[1]):$callee, Immediate:$change)>,
                Event<"tail call", ", $callee">;
      }
    }
  }
}

let isCall = true, Defs = [LR], Uses = [SP] in {
  def BL : Inst<(outs), (ins Symbol:$callee)>, Event<"call", ", $callee">;
  def BLR : Inst<(outs), (ins GPR64:$callee)>, Event<"call", ", $callee">;
}

def : SemanticFunctions<[{ destination(table, entry) =
                         unknown("destination", 64, table, entry); }]>;
def : Semantics<[G_BRJT], [{ effect("jump", destination($0, $2)) }]>;

def G_STRIP_SIGNATURE
    : Generic<(outs type0:$d), (ins type0:$signed), [{ unknown("stripped", 64, $signed) }]>;

let hasSideEffects = true in {
  let Defs = [SP], Uses = [SP] in
  foreach step = [["UP", "+"], ["DOWN", "-"]] in
    def ADJCALLSTACK#step[0] : Inst<(outs), (ins Immediate:$size, Immediate:$extra)>,
        Means<"effect(\"stack " # step[1] # "\", $size, $extra); SP = SP " # step[1] # " $size">;

  // A later pass makes the table's entries as small as they can be.
  let Constraints = "@earlyclobber $d, @earlyclobber $scratch" in
  def JumpTableDest32
      : Inst<(outs GPR64:$d, GPR64sp:$scratch), (ins GPR64:$table, GPR64:$entry, Symbol:$symbol)>,
        Means<"$scratch = undef(64); destination($table, $entry)">;

  def BRK : Inst<(outs), (ins Immediate:$reason)>,
            Means<[{ uimm($reason, 16) == 0xf000 ? effect("debug trap") : effect("trap") }]>;
  let Defs = [LR], Uses = [LR] in
  def XPACLRI : Inst<(outs), (ins)>, Means<[{ LR = unknown("stripped", 64, LR) }]>;
  let Defs = [NZCV] in
  def MRS : Inst<(outs GPR64:$d), (ins Immediate:$register)>, Means<[{
    require($register == 0xdf02, "it is not modelled");
    effect_value("cycle counter", 64)
  }]>;
}

// Addresses, loads, stores and atomic operations.

def PseudoLLA : Inst<(outs GPR:$rd), (ins Symbol:$symbol)>;
let mayLoad = true in
foreach name = ["PseudoLGA", "PseudoLA_TLS_IE"] in
  def name : Inst<(outs GPR:$rd), (ins Symbol:$symbol)>;
def PseudoAddTPRel : Inst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$tp, Symbol:$symbol)>;

let mayLoad = true in
class Load<RegisterClass data> : Inst<(outs data:$rd), (ins Base:$base, Offset:$offset)>;
let mayStore = true in
class Store<RegisterClass data> : Inst<(outs), (ins data:$rs2, Base:$base, Offset:$offset)>;

foreach name = ["LB", "LBU", "LH", "LHU", "LW", "LWU", "LD"] in
  def name : Load<GPR>;
foreach name = ["SB", "SH", "SW", "SD"] in
  def name : Store<GPR>;
def FLW : Load<FPR32>;
def FLD : Load<FPR64>;
def FSW : Store<FPR32>;
def FSD : Store<FPR64>;

let hasSideEffects = true in {
  def FENCE : Inst<(outs), (ins Immediate:$before, Immediate:$after)>;
  def FENCE_TSO : Inst<(outs), (ins)>;
}

// A loop of LR and SC, which writes its results before it has last read its operands.
class AtomicLoop<dag data>
    : Inst<(outs GPR:$old, GPR:$scratch),
           !con((ins GPR:$address), data, (ins Immediate:$ordering))> {
  let Constraints = "@earlyclobber $old, @earlyclobber $scratch";
}

let mayLoad = true, mayStore = true in {
  foreach name = ["SWAP", "ADD", "AND", "OR", "XOR", "MIN", "MAX", "MINU", "MAXU"] in
    foreach width = ["_W", "_D"] in
      foreach ordering = ["", "_AQ", "_RL", "_AQRL"] in
        def AMO#name#width#ordering : Inst<(outs GPR:$old), (ins GPR:$value, GPR:$address)>;

  foreach size = [32, 64] in {
    foreach name = ["Swap", "LoadAdd", "LoadSub", "LoadAnd", "LoadOr", "LoadXor", "LoadNand"] in
      def PseudoAtomic#name#size : AtomicLoop<(ins GPR:$value)>;
    def PseudoCmpXchg#size : AtomicLoop<(ins GPR:$expected, GPR:$new)>;
  }

  foreach name = ["Swap", "LoadAdd", "LoadSub", "LoadNand"] in
    def PseudoMaskedAtomic#name#"32" : AtomicLoop<(ins GPR:$value, GPR:$mask)>;
  def PseudoMaskedCmpXchg32 : AtomicLoop<(ins GPR:$expected, GPR:$new, GPR:$mask)>;
}

// Integer and floating-point constants.

// A register that holds the integer, built by the shortest sequence that the hook finds.
def InRegister : SDNodeXForm<imm, [{}]>;
def : GICustomOperandRenderer<"renderConstant">, GISDNodeXFormEquiv<InRegister>;

let AddedComplexity = 1 in
def : Pat<(Int 0), (COPY X0)>;
let AddedComplexity = -2 in
def : Pat<(Int imm:$k), (COPY (InRegister $k))>;
let AddedComplexity = 1 in
def : Pat<(Int imm:$k), (ADDI X0, $k)>, GuardedBy<"isInt<12>($k)">;
def : Pat<(Int imm:$k), (LUI "($k >> 12) & 0xfffff")>, GuardedBy<"isShiftedInt<20, 12>($k)">;

// A word is cheapest with its sign extended.
def wordConstant : LowBitsOf<32, (ops), (imm)>;
def : Pat<(i64 wordConstant:$k), (COPY (InRegister "SignExtend64<32>($k)"))>,
      GuardedBy<"!isInt<32>($k)">, Requires<[IsRV64]>;

def : Pat<(F32 fpimm:$k), (FMV_W_X (InRegister "SignExtend64<32>($k)"))>, Requires<[HasF]>;
def : Pat<(F64 fpimm:$k), (FMV_D_X (InRegister "$k"))>, Requires<[HasD, IsRV64]>;
let Predicates = [HasD, IsRV32] in {
  def : Pat<(F64 fpimm:$k),
            (BuildPairF64Pseudo (InRegister "SignExtend64<32>($k)"), (InRegister "$k >> 32"))>;
  def : Pat<(F64 fpimm:$k), (FCVT_D_W X0)>, GuardedBy<"$k == 0">;
}

// Zfa loads a few constants by their places in a table. $k's top bits count up with those places.
class ListedFloat<ValueOn F, Precision p, int fraction, int bias,
                  string place = "($k >> " # !sub(fraction, 2) # ") + " # !sub(16, !mul(4, bias))>
  : Pat<(F fpimm:$k), (Named<"FLI_" # p.Suffix>.I place)>, Requires<[p.Available, HasZfa]>,
    GuardedBy<"countr_zero($k) >= " # !sub(fraction, 2) # " && " # place # " >= 8 && " #
              place # " <= 22">;
let AddedComplexity = 5 in {
  def : ListedFloat<F16, Half, 10, 15>;
  def : ListedFloat<F32, Single, 23, 127>;
  def : ListedFloat<F64, Double, 52, 1023>;
}

def : Renders<"renderConstant", "$1">;

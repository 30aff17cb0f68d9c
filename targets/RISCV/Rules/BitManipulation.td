// Zba, Zbb, Zbkb and Zbs. Their rotations are with the shifts, and their extensions with the others.

foreach k = 1...3 in {
  defvar whole = Named<"SH" # k # "ADD">.I;
  defvar word = Named<"SH" # k # "ADD_UW">.I;
  let Predicates = [HasZba] in {
    def : Pat<(X (plusEitherWay X:$b, (X (shl $a, (X k))))), (whole $a, $b)>;
    def : Pat<(X (mul $a, !add(!shl(1, k), 1))), (whole $a, $a)>;
    def : Pat<(X (mul $a, imm:$n)), (SLLI (whole $a, $a), "countr_zero($n)")>,
          GuardedBy<"hasOneUse($n) && ($n >> countr_zero($n)) == " # !add(!shl(1, k), 1)>;
  }
  let Predicates = [HasZba, IsRV64] in {
    def : Pat<(i64 (plusEitherWay i64:$b, (i64 (shl (zext32 $a), (i64 k))))), (word $a, $b)>;
    def : Pat<(i64 (plusEitherWay i64:$b, (i64 (and (shl $a, (i64 k)), imm:$mask)))),
              (word $a, $b)>, GuardedBy<"($mask >> " # k # ") == 0xffffffff">;
  }
}

let Predicates = [HasZba, IsRV64] in {
  def : Pat<(i64 (plusEitherWay i64:$b, (zext32 $a))), (ADD_UW $a, $b)>;
  let AddedComplexity = 5 in {
    def : Pat<(i64 (shl (zext32 $a), (i64 imm:$k))), (SLLI_UW $a, $k)>, GuardedBy<"isUInt<5>($k)">;
    def : Pat<(i64 (and (shl $a, (i64 imm:$k)), imm:$mask)), (SLLI_UW $a, $k)>,
          GuardedBy<"isUInt<5>($k) && ($mask >> $k) == 0xffffffff">;
  }
}

let Predicates = [HasZbbOrZbkb] in {
  def : Pat<(X (and $a, (not $b))), (ANDN $a, $b)>;
  def : Pat<(X (or $a, (not $b))), (ORN $a, $b)>;
  def : Pat<(X (xor $a, (not $b))), (XNOR $a, $b)>;
  let AddedComplexity = 20 in
  def : Pat<(X (not (OneUse<xor> $a, $b))), (XNOR $a, $b)>;
}
def : Pat<(i32 (bswap $a)), (REV8_RV32 $a)>, Requires<[HasZbbOrZbkb, IsRV32]>;
def : Pat<(i64 (bswap $a)), (REV8_RV64 $a)>, Requires<[HasZbbOrZbkb, IsRV64]>;

let AddedComplexity = 20 in {
  def : Pat<(i64 (or (zext32 $a), (shl $b, (i64 32)))), (PACK $a, $b)>, Requires<[HasZbkb, IsRV64]>;
  def : Pat<(i32 (or (and $a, 0xffff), (shl $b, (i32 16)))), (PACK $a, $b)>,
        Requires<[HasZbkb, IsRV32]>;
  def : Pat<(X (or (and $a, 0xff), (shl (X (and $b, 0xff)), (X 8)))), (PACKH $a, $b)>,
        Requires<[HasZbkb]>;
  def : Pat<(X (or (and $a, 0xff), (and (shl $b, (X 8)), 0xff00))), (PACKH $a, $b)>,
        Requires<[HasZbkb]>;
}

class Count<SDNode op, Instruction inst> : Pat<(X (op X:$a)), (inst $a)>;
class MinMax<SDNode op, Instruction inst> : Pat<(X (op $a, (RegOrZero $b))), (inst $a, $b)>;
let Predicates = [HasZbb] in {
  def : Count<ctlz, CLZ>;
  def : Count<ctlz_zero_undef, CLZ>;
  def : Count<cttz, CTZ>;
  def : Count<cttz_zero_undef, CTZ>;
  def : Count<ctpop, CPOP>;
  def : MinMax<smin, MIN>;
  def : MinMax<smax, MAX>;
  def : MinMax<umin, MINU>;
  def : MinMax<umax, MAXU>;
}
let Predicates = [HasZbb, IsRV64] in {
  def : Pat<(i64 (G_CLZW $a)), (CLZW $a)>;
  def : Pat<(i64 (G_CTZW $a)), (CTZW $a)>;
  def : Pat<(i64 (ctpop (zext32 $a))), (CPOPW $a)>;
}

defvar OneBit = (shl 1, (X (Amount $n)));
multiclass ChangeBit<SDNode op, Instruction registers, Instruction immediate> {
  def : Pat<(X (op $a, OneBit)), (registers $a, $n)>;
  def : Pat<(X (op $a, imm:$k)), (immediate $a, "countr_zero($k)")>,
        GuardedBy<"isPowerOf2_64(asUnsigned($k))">;
}
let Predicates = [HasZbs], AddedComplexity = 1 in {
  defm : ChangeBit<or, BSET, BSETI>;
  defm : ChangeBit<xor, BINV, BINVI>;
  def : Pat<(X OneBit), (BSET X0, $n)>;
  def : Pat<(X (and $a, (not OneBit))), (BCLR $a, $n)>;
  def : Pat<(X (and $a, (rotl -2, (X (Amount $n))))), (BCLR $a, $n)>;
  def : Pat<(X (and $a, imm:$k)), (BCLRI $a, "countr_one($k)")>,
        GuardedBy<"isPowerOf2_64(asUnsigned(~$k))">;
  let AddedComplexity = 20 in {
    def : Pat<(X (and (srl $a, (X (Amount $n))), 1)), (BEXT $a, $n)>;
    def : Pat<(X (and (srl $a, (X imm:$k)), 1)), (BEXTI $a, "$k & (xlen() - 1)")>;
  }
}

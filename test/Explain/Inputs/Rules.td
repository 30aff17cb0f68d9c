include "Toy.td"

def Address : OperandMatcher<2, [
  MatchCase<(ptradd $base, imm:$offset), (ops $base, $offset),
            "isUInt<16>($offset) && (HasMad || signBitIsZero($base))">,
  MatchCase<(ops node:$p), (ops $p, 0)>]>;
def : Pat<(i32 (load (Address $base, $offset))), (LOAD $base, $offset)>;

def small : ImmLeaf<i32, "return isInt<8>(Imm) && Imm != 0;">;
multiclass Family<SDNode op, Instruction ri, Instruction rr> {
  def : Pat<(op GPR:$a, small:$k), (ri $a, $k)>;
  def : Pat<(op GPR:$a, GPR:$b), (rr $a, $b)>;
}
defm : Family<add, ADDI, ADD>;
defm : Family<sub, SUBI, SUB>;
def Fused : Pat<(add (mul GPR:$a, GPR:$b), GPR:$c), (MAD $a, $b, $c)>, Requires<[HasMad]>;
def : Pat<(sub 0, GPR:$a), (NEG $a)>;
def : Pat<(i32 imm:$k), (LI $k)>;

def : Pat<(mul GPR:$a, GPR:$b), (MUL $a, $b)>, Requires<[HasMul]>;
def : Pat<(mul GPR:$a, -1), (NEG $a)>;
def : Pat<(mul GPR:$a, imm:$k), (ALT $a, $a)>, GuardedBy<"$k > 1 && isPowerOf2_64($k)">;
def : Pat<(mul (add GPR:$a, GPR:$b), (sub GPR:$a, GPR:$b)), (ALT $a, $b)>, Requires<[HasMad]>;
def : Pat<(G_PTR_ADD GPR:$a, GPR:$b), (ADD $a, $b)>;
def : RefusePat<(udiv GPR:$a, GPR:$b), "no divider">;

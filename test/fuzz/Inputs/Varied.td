// A small target with one of each kind of test and action that needs no C++.
include "../../TableGen/Inputs/Toy.td"

def Limit : FunctionSetting<"machineFunctionInfo.limit", 100>;
def IsFast : FunctionSettingIs<"attribute.speed", "fast", true>;
def StackReg : FunctionRegister<"machineFunctionInfo.stack", R7>;
def IsNegative : Predicate<"Limit < 0">;
def : RefuseWhen<IsNegative, "the limit is negative">;
def : BankDetails<FloatBank, [FPR]>;

def twice : GuardFunction<["k"], "$k * 2">;
def small : GuardFunction<["k"], "twice($k) < Limit && (IsFast || $k % 3 != 0)">;
def simm8 : ImmLeaf<i32, [{ return isInt<8>(Imm); }]>;

def Offset : OperandMatcher<2, [
  MatchCase<(ptradd $p, imm:$k), (ops $p, "-$k"), "isInt<8>($k) || signBitIsZero($p)">,
  MatchCase<(ops imm:$k), (ops (LI $k), 0)>,
  MatchCase<(ops node:$p), (ops $p, 0)>]>;

def : Pat<(i32 imm:$k), (LI $k)>;
def : Pat<(add GPR:$a, GPR:$b), (ADD $a, $b)>;
def : Pat<(add GPR:$a, simm8:$k), (ADDI $a, $k)>;
def : Pat<(add (mul GPR:$a, GPR:$b), GPR:$c), (MAD $a, $b, $c)>, Requires<[HasMad]>;
def : Pat<(mul GPR:$a, GPR:$b), (MUL $a, $b)>, Requires<[HasMul]>;
def : Pat<(ptradd GPR:$a, GPR:$b), (ADD $a, $b)>;
let AddedComplexity = 1 in
def : Pat<(sub GPR:$a, GPR:$a), (NEG (NEG $a))>;
def : Pat<(sub GPR:$a, (i32 (load GPR:$p))), (SUBM $a, $p)>;
def : Pat<(sub GPR:$a, imm:$k), (SUBI $a, "countr_zero($k) + ($k >> 1)")>, GuardedBy<"small($k)">;
def : Pat<(sub GPR:$a, GPR:$b), (SUB $a, $b)>;
def : Pat<(i32 (setcc GPR:$a, GPR:$b, SETEQ)), (ALT $a, $b)>;
def : Pat<(i32 (setcc GPR:$a, 0, SETLT)), (ALT $a, R0)>;
def : Pat<(i32 (load (Offset $p, $k))), (LOAD $p, $k)>;
def : Pat<(store GPR:$v, (Offset $p, $k)), (STORE $v, $p, $k)>;
def : Pat<(i64 (zext GPR:$a)), (REG_SEQUENCE Pair, $a, lo, (LI 0), hi)>;
def : Pat<(i32 (trunc Pair:$a)), (EXTRACT_SUBREG $a, lo)>;
def : Pat<(i32 (bswap GPR:$a)), (COPY_TO_REGCLASS (NEG $a), Low)>;
def : RefusePat<(udiv GPR:$a, GPR:$b), "no division">;

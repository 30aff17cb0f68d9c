// Toy with a bank of lanes, and enough selection rules to say what is legal: no division, no
// multiplication on `small`, and no signed comparison. Tests add the combine rules.
include "Toy.td"
include "llvm/Target/GlobalISel/Combine.td"

foreach i = 0...3 in
  def V#i : Register<"v"#i>;
def VPR : RegisterClass<"Toy", [i32], 32, (sequence "V%u", 0, 3)>;
def LaneBank : RegisterBank<"Lane", [VPR]>;
def : BankDetails<IntBank, [GPR, Pair], [LaneBank]>;
def : OperandBanks<LaneBank, [LaneBank]>;
def : SharedByLanes<[IntBank]>;

let TargetPrefix = "toy" in
def int_toy_reverse : Intrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrNoMem]>;

def VALT : Inst<(outs VPR:$d), (ins VPR:$a, VPR:$b)>;
def VLI : Inst<(outs VPR:$d), (ins i32imm:$k)>;
let isTerminator = true, isBranch = true in
def BNZ : Inst<(outs), (ins GPR:$c, unknown:$to)>;

foreach op = [add, sub, and, or, xor, shl, srl, sra, ptradd] in {
  def : Pat<(i32 (op i32:$a, i32:$b)), (ALT $a, $b)>;
  def : Pat<(i32 (op i32:$a, i32:$b)), (VALT $a, $b)>;
}
def : Pat<(mul GPR:$a, GPR:$b), (MUL $a, $b)>, Requires<[HasMul]>;
foreach condition = [SETEQ, SETNE, SETULT, SETUGE, SETUGT] in
  def : Pat<(i32 (setcc GPR:$a, GPR:$b, condition)), (ALT $a, $b)>;
def : Pat<(i32 imm:$k), (LI $k)>;
def : Pat<(i32 imm:$k), (VLI $k)>;
def : Pat<(i32 globaladdr:$g), (LI $g)>;
def : Pat<(i32 (G_SEXT_INREG GPR:$a, timm:$w)), (ADDI $a, $w)>;
def : Pat<(i32 (sextloadi8 GPR:$p)), (LOAD $p, 0)>;
def : Pat<(store GPR:$v, GPR:$p), (STORE $v, $p, 0)>;
def : Pat<(brcond GPR:$c, bb:$to), (BNZ $c, $to)>;
def : Pat<(i32 (int_toy_reverse GPR:$a)), (NEG $a)>;
def : RefusePat<(i32 (urem i32:$a, i32:$b)), "no remainders">;

// RISC-V with one good new rule, and four whose output LLVM could not take.
include "RISCV.td"

def INVENTED : OnRegister<"$rs1">;
def CLMUL : OnRegister<"$rs1">;
def ReadFRM : Inst<(outs GPR:$rd), (ins)>;

let AddedComplexity = 500 in {
  def : Pat<(X (mul $a, 5)), (ADD (SLLI $a, 2), $a)>;
  def : Pat<(X (mul $a, 7)), (INVENTED $a)>;
  def : Pat<(X (mul $a, 9)), (CLMUL $a)>;
  def : Pat<(X (mul $a, 11)), (ADD (ReadFRM), $a)>;
  def : Pat<(X (G_GLOBAL_VALUE $symbol)), (LUI (Part<"middle"> $symbol))>;
}

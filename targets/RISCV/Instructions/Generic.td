// The generic instructions that RISC-V's legalizer adds to the standard ones.

// Each of these does what the instruction of its name does.
class Generic<dag ins, code meaning> : Inst<(outs type0:$dst), ins>, Means<meaning> {
  let isPreISelOpcode = true;
}

foreach name = ["SLLW", "SRLW", "SRAW", "ROLW", "RORW", "DIVW", "DIVUW", "REMUW"] in
  def G_#name : Generic<(ins type0:$a, type0:$b), !cast<Means>(name).Meaning>;
foreach name = ["CLZW", "CTZW"] in
  def G_#name : Generic<(ins type0:$a), !cast<Means>(name).Meaning>;
foreach name = ["W", "WU"] in
  def G_FCVT_#name#_RV64 : Generic<(ins type1:$rs1, untyped_imm_0:$frm),
                                   !cast<Means>("FCVT_" # name # "_S").Meaning>;
def G_FCLASS : Generic<(ins type1:$rs1), FCLASS_S.Meaning>;

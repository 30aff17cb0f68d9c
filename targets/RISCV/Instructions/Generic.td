// The generic instructions that RISC-V's legalizer adds to the standard ones.

class Generic<dag ins> : Inst<(outs type0:$dst), ins> {
  let isPreISelOpcode = true;
}

// Each of these does what the instruction of its name does.
foreach name = ["SLLW", "SRLW", "SRAW", "ROLW", "RORW", "DIVW", "DIVUW", "REMUW"] in
  def G_#name : Generic<(ins type0:$a, type0:$b)>;
foreach name = ["CLZW", "CTZW"] in
  def G_#name : Generic<(ins type0:$a)>;
foreach name = ["W", "WU"] in
  def G_FCVT_#name#_RV64 : Generic<(ins type1:$a, untyped_imm_0:$rounding)>;
def G_FCLASS : Generic<(ins type1:$a)>;

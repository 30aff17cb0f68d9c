// Integer instructions, in the order I, M, Zba, Zbb, Zbs, Zicond.

foreach name = ["ADD", "SUB", "AND", "OR", "XOR", "SLL", "SRL", "SRA", "SLT", "SLTU",
                "ADDW", "SUBW", "SLLW", "SRLW", "SRAW",
                "MUL", "MULH", "MULHU", "DIV", "DIVU", "REM", "REMU",
                "MULW", "DIVW", "DIVUW", "REMW", "REMUW",
                "SH1ADD", "SH2ADD", "SH3ADD", "ADD_UW", "SH1ADD_UW", "SH2ADD_UW", "SH3ADD_UW",
                "ANDN", "ORN", "XNOR", "MIN", "MINU", "MAX", "MAXU", "ROL", "ROR", "ROLW", "RORW",
                "BSET", "BCLR", "BINV", "BEXT",
                "CZERO_EQZ", "CZERO_NEZ"] in
  def name : Inst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2)>;

foreach name = ["ANDI", "ORI", "XORI", "SLLI", "SRLI", "SRAI", "SLTI", "SLTIU",
                "ADDIW", "SLLIW", "SRLIW", "SRAIW",
                "SLLI_UW",
                "RORI", "RORIW",
                "BSETI", "BCLRI", "BINVI", "BEXTI"] in
  def name : Inst<(outs GPR:$rd), (ins GPR:$rs1, Immediate:$imm)>;

foreach name = ["CLZ", "CTZ", "CPOP", "CLZW", "CTZW", "CPOPW", "SEXT_B", "SEXT_H",
                "ZEXT_H_RV32", "ZEXT_H_RV64", "REV8_RV32", "REV8_RV64"] in
  def name : Inst<(outs GPR:$rd), (ins GPR:$rs1)>;

def ADDI : Inst<(outs GPR:$rd), (ins Base:$rs1, Offset:$imm)>;
def LUI : Inst<(outs GPR:$rd), (ins Offset:$imm)>;

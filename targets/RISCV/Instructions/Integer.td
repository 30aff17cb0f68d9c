// Integer instructions.

def : SemanticFunctions<[{
  // The result of a W instruction, and the words that it works on.
  word(x) { require(IsRV64, "a W instruction needs RV64"); sext(x[31:0]) }
  word1 = $1[31:0];
  word2 = $2[31:0];
  unsigned_word(x) = zext(word(x)[31:0]);

  imm12 = simm($imm, 12);
  // A register gives a shift only its low bits, but an immediate must fit.
  amount = $rs2 & width($rd) - 1;
  amount_imm = uimm($imm, IsRV64 ? 6 : 5);
  word_amount = $2[4:0];
  word_amount_imm = uimm($imm, 5);

  // The other cases of a zero divisor are as the language has them.
  quotient(a, b) = b == 0 ? -1 : sdiv(a, b);
}]>;

class OnRegister<code meaning> : Inst<(outs GPR:$rd), (ins GPR:$rs1)>, Means<meaning>;
class OnRegisters<code meaning> : Inst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2)>, Means<meaning>;
class OnImmediate<code meaning>
    : Inst<(outs GPR:$rd), (ins GPR:$rs1, Immediate:$imm)>, Means<meaning>;

// An instruction and its twin with an immediate. Their meaning calls that operand `b`.
multiclass Twins<code meaning, string register = "$rs2", string immediate = "imm12"> {
  def "" : OnRegisters<"let b = " # register # "; " # meaning>;
  def I : OnImmediate<"let b = " # immediate # "; " # meaning>;
}
multiclass Shifts<code meaning> : Twins<meaning, "amount", "amount_imm">;
multiclass WordShifts<code meaning> {
  def W : OnRegisters<"let b = word_amount; word(" # meaning # ")">;
  def IW : OnImmediate<"let b = word_amount_imm; word(" # meaning # ")">;
}

//===-- I ------------------------------------------------------------------===//

def ADD : OnRegisters<"$rs1 + $rs2">;
def ADDI : Inst<(outs GPR:$rd), (ins Base:$rs1, Offset:$imm)>, Means<"$rs1 + imm12">;
def SUB : OnRegisters<"$rs1 - $rs2">;
defm AND : Twins<"$rs1 & b">;
defm OR : Twins<"$rs1 | b">;
defm XOR : Twins<"$rs1 ^ b">;
defm SLT : Twins<"zext(slt($rs1, b))">;
def SLTU : OnRegisters<"zext($rs1 < $rs2)">;
def SLTIU : OnImmediate<"zext($rs1 < sext(imm12))">;
defm SLL : Shifts<"$rs1 << b">, WordShifts<"word1 << b">;
defm SRL : Shifts<"$rs1 >> b">, WordShifts<"word1 >> b">;
defm SRA : Shifts<"ashr($rs1, b)">, WordShifts<"ashr(word1, b)">;
def ADDW : OnRegisters<"word($rs1 + $rs2)">;
def ADDIW : OnImmediate<"word($rs1 + imm12)">;
def SUBW : OnRegisters<"word($rs1 - $rs2)">;
def LUI : Inst<(outs GPR:$rd), (ins Offset:$imm)>,
          Means<"is_high_part($imm) ? trunc($imm << 12) : sext((uimm($imm, 20) << 12)[31:0])">;

//===-- M ------------------------------------------------------------------===//

def MUL : OnRegisters<"$rs1 * $rs2">;
def MULH : OnRegisters<"smulh($rs1, $rs2)">;
def MULHU : OnRegisters<"umulh($rs1, $rs2)">;
def MULHSU : OnRegisters<"high_half(swide($rs1) * uwide($rs2))">;
def DIV : OnRegisters<"quotient($rs1, $rs2)">;
def DIVU : OnRegisters<"$rs1 / $rs2">;
def REM : OnRegisters<"srem($rs1, $rs2)">;
def REMU : OnRegisters<"$rs1 % $rs2">;
def MULW : OnRegisters<"word(word1 * word2)">;
def DIVW : OnRegisters<"word(quotient(word1, word2))">;
def DIVUW : OnRegisters<"word(word1 / word2)">;
def REMW : OnRegisters<"word(srem(word1, word2))">;
def REMUW : OnRegisters<"word(word1 % word2)">;

//===-- Zba ----------------------------------------------------------------===//

foreach n = 1...3 in {
  def SH#n#ADD : OnRegisters<"($rs1 << " # n # ") + $rs2">;
  def SH#n#ADD_UW : OnRegisters<"(unsigned_word($rs1) << " # n # ") + $rs2">;
}
def ADD_UW : OnRegisters<"unsigned_word($rs1) + $rs2">;
def SLLI_UW : OnImmediate<"unsigned_word($rs1) << amount_imm">;

//===-- Zbb ----------------------------------------------------------------===//

def ANDN : OnRegisters<"$rs1 & ~$rs2">;
def ORN : OnRegisters<"$rs1 | ~$rs2">;
def XNOR : OnRegisters<"~($rs1 ^ $rs2)">;
def MIN : OnRegisters<"smin($rs1, $rs2)">;
def MINU : OnRegisters<"umin($rs1, $rs2)">;
def MAX : OnRegisters<"smax($rs1, $rs2)">;
def MAXU : OnRegisters<"umax($rs1, $rs2)">;
def ROL : OnRegisters<"rotl($rs1, amount)">;
def ROLW : OnRegisters<"word(rotl(word1, word_amount))">;
defm ROR : Shifts<"rotr($rs1, b)">, WordShifts<"rotr(word1, b)">;
def CLZ : OnRegister<"clz($rs1)">;
def CTZ : OnRegister<"ctz($rs1)">;
def CPOP : OnRegister<"popcount($rs1)">;
def CLZW : OnRegister<"word(clz(word1))">;
def CTZW : OnRegister<"word(ctz(word1))">;
def CPOPW : OnRegister<"word(popcount(word1))">;
def SEXT_B : OnRegister<"sext($rs1[7:0])">;
def SEXT_H : OnRegister<"sext($rs1[15:0])">;
foreach base = ["RV32", "RV64"] in {
  def ZEXT_H_#base : OnRegister<"require(Is" # base # "); zext($rs1[15:0])">;
  def REV8_#base : OnRegister<"require(Is" # base # "); bswap($rs1)">;
}

//===-- Zbkb ---------------------------------------------------------------===//

def PACK : OnRegisters<"concat(trunc($rs2, width($rd) / 2), trunc($rs1, width($rd) / 2))">;
def PACKH : OnRegisters<"zext(concat($rs2[7:0], $rs1[7:0]))">;

//===-- Zbs and Zicond -----------------------------------------------------===//

defm BSET : Shifts<"$rs1 | 1 << b">;
defm BCLR : Shifts<"$rs1 & ~(1 << b)">;
defm BINV : Shifts<"$rs1 ^ 1 << b">;
defm BEXT : Shifts<"$rs1 >> b & 1">;

def CZERO_EQZ : OnRegisters<"$rs2 == 0 ? 0 : $rs1">;
def CZERO_NEZ : OnRegisters<"$rs2 != 0 ? 0 : $rs1">;

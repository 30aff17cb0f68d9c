// Addition, logic, multiplication and division.

class Binary<SDPatternOperator op, Instruction inst> : Pat<(X (op $a, X:$b)), (inst $a, $b)>;

multiclass WithImmediate<SDPatternOperator op, Instruction registers, Instruction immediate> {
  def : Binary<op, registers>;
  // Folding the constant goes ahead of folding the other operand.
  let AddedComplexity = 20 in
  def : Pat<(X (op $a, simm12:$k)), (immediate $a, $k)>;
  def : Pat<(i64 (LowBinary<32, op> $a, (i64 imm:$k))), (immediate $a, "SignExtend64<32>($k)")>,
        GuardedBy<"!isInt<12>($k) && isInt<12>(SignExtend64<32>($k))">, Requires<[IsRV64]>;
}
defm : WithImmediate<plus, ADD, ADDI>;
defm : WithImmediate<and, AND, ANDI>;
defm : WithImmediate<or, OR, ORI>;
defm : WithImmediate<xor, XOR, XORI>;
// Only the sum has a compressed form.
let AddedComplexity = 20 in
def : Pat<(X (or $a, imm:$k)),
          (ADDI $a, $k)>, GuardedBy<"isUInt<5>($k) && maskedValueIsZero($a, $k)">;
def : Pat<(X (G_PTRMASK $a, X:$b)), (AND $a, $b)>;
def : Pat<(X (G_PTRMASK $a, simm12:$k)), (ANDI $a, $k)>;

def : Pat<(X (sub (RegOrZero $a), $b)), (SUB $a, $b)>;
let AddedComplexity = 5 in
def : Pat<(X (plus $a, (X (sub 0, $b)))), (SUB $a, $b)>;
def : Pat<(X (sub $a, imm:$k)), (ADDI $a, "-$k")>, GuardedBy<"isInt<12>(-$k)">;

// Two additions take less than building a constant just beyond the range of one.
def firstStep : GuardFunction<["k"], "$k < 0 ? -2048 : 2047">;
def : Pat<(X (plus $a, (X imm:$k))), (ADDI (ADDI $a, "firstStep($k)"), "$k - firstStep($k)")>,
      GuardedBy<"!isInt<12>($k) && isInt<12>($k - firstStep($k)) && hasOneUse($k)">;

let Predicates = [HasZmmul] in {
  def : Binary<mul, MUL>;
  def : Binary<mulhs, MULH>;
  def : Binary<mulhu, MULHU>;
}
def : Pat<(X (mul $a, imm:$k)), (SLLI $a, "countr_zero($k)")>,
      GuardedBy<"isPowerOf2_64(asUnsigned($k))">;

let Predicates = [HasM] in {
  def : Binary<sdiv, DIV>;
  def : Binary<udiv, DIVU>;
  def : Binary<srem, REM>;
  def : Binary<urem, REMU>;
}

//===-- Words on RV64 ------------------------------------------------------===//

let Predicates = [IsRV64] in {
  def : Pat<(i64 (sext_inreg (OneUse<add> $a, $b), i32)), (ADDW $a, $b)>;
  def : Pat<(i64 (sext_inreg (OneUse<add> $a, imm:$k), i32)), (ADDIW $a, "SignExtend64<32>($k)")>,
        GuardedBy<"isInt<12>(SignExtend64<32>($k))">;
  def : Pat<(i64 (sext_inreg (OneUse<sub> (RegOrZero $a), $b), i32)), (SUBW $a, $b)>;
}

def : Pat<(i64 (sext_inreg (OneUse<mul> $a, $b), i32)), (MULW $a, $b)>,
      Requires<[IsRV64, HasZmmul]>;
// The high half of this product is the whole product of the words, which need no extension then.
def : Pat<(i64 (mul (OneUse<and> $a, 0xffffffff), (OneUse<and> $b, 0xffffffff))),
          (MULHU (SLLI $a, 32), (SLLI $b, 32))>, Requires<[IsRV64, HasZmmul, LacksZba]>;

let Predicates = [IsRV64, HasM] in {
  def : Pat<(i64 (G_DIVW $a, $b)), (DIVW $a, $b)>;
  def : Pat<(i64 (G_DIVUW $a, $b)), (DIVUW $a, $b)>;
  def : Pat<(i64 (G_REMUW $a, $b)), (REMUW $a, $b)>;
  // Unlike a quotient, the remainder of two words always fits in a word.
  def : Pat<(i64 (srem (SignedWord $a), (SignedWord $b))), (REMW $a, $b)>;
}

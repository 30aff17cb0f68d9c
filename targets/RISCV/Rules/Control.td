// Branches, selects and traps. The legalizer makes every condition zero or one.

// In the order of the numbers that a select's condition has. Each is next to its opposite.
defvar Branches = [BEQ, BNE, BLT, BGE, BLTU, BGEU];
defvar Equal = 0;
defvar NotEqual = 1;
defvar Less = 2;
defvar NotLess = 3;
defvar Below = 4;
defvar NotBelow = 5;

def isLargePowerOf2 : GuardFunction<["k"], "$k >= 2048 && isPowerOf2_64($k)">;

// The constant has no compressed load, and nothing else needs it in a register.
def isWorthSubtracting : GuardFunction<["k"], "!isInt<6>($k) && isInt<12>(-$k) && hasOneUse($k)">;

class Compared<CondCode condition, dag results>
    : MatchCase<(setcc (X (RegOrZero $a)), (RegOrZero $b), condition), results>;

// A register that is zero exactly if the operand is, where that takes less than the operand does.
def ZeroAlike : OperandMatcher<1, [
  MatchCase<(OneUse<and> $a, imm:$mask), (ops (SLLI $a, "xlen() - widthOf($mask)")),
            "!isInt<12>($mask) && isLowMask($mask) && widthOf($mask) < xlen() && $mask != 0xffffffff">,
  MatchCase<(OneUse<and> $a, imm:$mask), (ops (SRLI $a, "countr_zero($mask)")),
            "!isInt<12>($mask) && isMask_64(~$mask)">]>;
// A register whose sign is that of the operand, or says whether the operand's one bit is set.
def SignAlike : OperandMatcher<1, [
  MatchCase<(OneUse<sext_inreg> $a, i8), (ops (SLLI $a, "xlen() - 8"))>,
  MatchCase<(OneUse<sext_inreg> $a, i16), (ops (SLLI $a, "xlen() - 16"))>,
  MatchCase<(ops node:$a), (ops $a)>]>;
def BitAsSign : OperandMatcher<1, [
  MatchCase<(OneUse<and> $a, imm:$mask), (ops (SLLI $a, "xlen() - widthOf($mask)")),
            "!isInt<12>($mask) && isPowerOf2_64(asUnsigned($mask))">]>;

// A comparison as the two registers and the test of a branch.
def Comparison : OperandMatcher<3, [
  MatchCase<(setcc (X (BitAsSign $a)), 0, SETEQ), (ops $a, X0, NotLess)>,
  MatchCase<(setcc (X (BitAsSign $a)), 0, SETNE), (ops $a, X0, Less)>,
  MatchCase<(setcc (X (ZeroAlike $a)), 0, SETEQ), (ops $a, X0, Equal)>,
  MatchCase<(setcc (X (ZeroAlike $a)), 0, SETNE), (ops $a, X0, NotEqual)>,
  MatchCase<(setcc (X (SignAlike $a)), 0, SETLT), (ops $a, X0, Less)>,
  MatchCase<(setcc (X (SignAlike $a)), 0, SETGE), (ops $a, X0, NotLess)>,
  // A shift is shorter than a large bound.
  MatchCase<(setcc X:$a, imm:$k, SETULT), (ops (SRLI $a, "countr_zero($k)"), X0, Equal),
            "isLargePowerOf2($k)">,
  MatchCase<(setcc X:$a, imm:$k, SETUGE), (ops (SRLI $a, "countr_zero($k)"), X0, NotEqual),
            "isLargePowerOf2($k)">,
  MatchCase<(setcc X:$a, imm:$k, SETULE), (ops (SRLI $a, "countr_one($k)"), X0, Equal),
            "isLargePowerOf2($k + 1)">,
  MatchCase<(setcc X:$a, imm:$k, SETUGT), (ops (SRLI $a, "countr_one($k)"), X0, NotEqual),
            "isLargePowerOf2($k + 1)">,
  MatchCase<(setcc (X (SignAlike $a)), -1, SETGT), (ops $a, X0, NotLess)>,
  MatchCase<(setcc (X (SignAlike $a)), -1, SETLE), (ops $a, X0, Less)>,
  MatchCase<(setcc X:$a, 1, SETLT), (ops X0, $a, NotLess)>,
  MatchCase<(setcc X:$a, 1, SETGE), (ops X0, $a, Less)>,
  // A branch on zero has a compressed form.
  MatchCase<(setcc X:$a, imm:$k, SETEQ), (ops (ADDI $a, "-$k"), X0, Equal),
            "isWorthSubtracting($k)">,
  MatchCase<(setcc X:$a, imm:$k, SETNE), (ops (ADDI $a, "-$k"), X0, NotEqual),
            "isWorthSubtracting($k)">,
  // A compressed instruction loads 31, but not 32.
  MatchCase<(setcc X:$a, 32, SETLT), (ops (ADDI X0, 31), $a, NotLess)>,
  MatchCase<(setcc X:$a, 32, SETGE), (ops (ADDI X0, 31), $a, Less)>,
  MatchCase<(setcc X:$a, 32, SETULT), (ops (ADDI X0, 31), $a, NotBelow)>,
  MatchCase<(setcc X:$a, 32, SETUGE), (ops (ADDI X0, 31), $a, Below)>,
  Compared<SETEQ, (ops $a, $b, Equal)>,
  Compared<SETNE, (ops $a, $b, NotEqual)>,
  Compared<SETLT, (ops $a, $b, Less)>,
  Compared<SETGT, (ops $b, $a, Less)>,
  Compared<SETGE, (ops $a, $b, NotLess)>,
  Compared<SETLE, (ops $b, $a, NotLess)>,
  Compared<SETULT, (ops $a, $b, Below)>,
  Compared<SETUGT, (ops $b, $a, Below)>,
  Compared<SETUGE, (ops $a, $b, NotBelow)>,
  Compared<SETULE, (ops $b, $a, NotBelow)>]>;

// Without optimization, a comparison may still be masked or inverted.
def Condition : OperandMatcher<3, [
  MatchCase<(Comparison $a, $b, $test), (ops $a, $b, $test)>,
  MatchCase<(and (Comparison $a, $b, $test), 1), (ops $a, $b, $test)>,
  MatchCase<(xor (Comparison $a, $b, $test), 1), (ops $a, $b, "$test ^ 1")>,
  MatchCase<(and (xor (Comparison $a, $b, $test), ValueOn<[XLenVT]>:$flip), 1),
            (ops $a, $b, "$test ^ 1"), "knownOnes($flip) & 1">,
  MatchCase<(OneUse<and> (xor $c, 1), 1), (ops (ANDI $c, 1), X0, Equal)>,
  MatchCase<(ops node:$c), (ops $c, X0, NotEqual)>], 0>;

foreach test = !range(Branches) in {
  defvar branch = Branches[test];
  def : Pat<(brcond (X (Condition $a, $b, test)), bb:$target), (branch $a, $b, $target)>;
}
def : Pat<(br bb:$target), (PseudoBR $target)>;
def : Pat<(brind X:$target), (PseudoBRIND $target, 0)>;
let AddedComplexity = 1 in
def : Pat<(brind X:$target), (PseudoBRINDNonX7 $target, 0)>,
      Requires<[Predicate<"FeatureLandingPads">]>;

def : Pat<(G_TRAP), (UNIMP)>;
def : Pat<(G_UBSANTRAP timm), (UNIMP)>;
def : Pat<(G_DEBUGTRAP), (EBREAK)>;
def : Pat<(i64 (G_READCYCLECOUNTER)), (CSRRS 0xc00, X0)>, Requires<[IsRV64]>;
def : Pat<(i64 (G_READSTEADYCOUNTER)), (CSRRS 0xc01, X0)>, Requires<[IsRV64]>;

class SelectByBranch<ValueOn value, Instruction inst>
    : Pat<(value (select (X (Condition $a, $b, $test)), $t, $f)), (inst $a, $b, $test, $t, $f)>;
def : SelectByBranch<Int, Select_GPR_Using_CC_GPR>;
def : SelectByBranch<F16, Select_FPR16_Using_CC_GPR>, Requires<[HasZfhmin]>;
def : SelectByBranch<F32, Select_FPR32_Using_CC_GPR>;
def : SelectByBranch<F64, Select_FPR64_Using_CC_GPR>;

// Zicond tests one register against zero. The second result says whether zero means true.
def ZeroTest : OperandMatcher<2, [
  MatchCase<(setcc X:$a, 0, SETEQ), (ops $a, 1)>,
  MatchCase<(setcc X:$a, 0, SETNE), (ops $a, 0)>,
  MatchCase<(ops node:$c), (ops $c, 0)>], 1>;

// The legalizer makes a narrow constant by truncating a wide one.
def zero : PatFrags<(ops), [(Int 0), (Int (G_TRUNC (X 0)))]>;

multiclass SelectByMasking<int zeroIsTrue, Instruction keepIfTrue, Instruction keepIfFalse> {
  defvar condition = (X (ZeroTest $c, zeroIsTrue));
  def : Pat<(Int (select condition, $t, $f)), (OR (keepIfTrue $t, $c), (keepIfFalse $f, $c))>;
  def : Pat<(Int (select condition, $t, zero)), (keepIfTrue $t, $c)>;
  def : Pat<(Int (select condition, zero, $f)), (keepIfFalse $f, $c)>;
}
let Predicates = [HasZicond] in {
  defm : SelectByMasking<0, CZERO_EQZ, CZERO_NEZ>;
  defm : SelectByMasking<1, CZERO_NEZ, CZERO_EQZ>;
}

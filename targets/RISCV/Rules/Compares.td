// Integer comparisons whose result is needed in a register.

def IsZero : OutPatFrag<(ops node:$x), (SLTIU $x, 1)>;
def IsNonZero : OutPatFrag<(ops node:$x), (SLTU X0, $x)>;
def Not : OutPatFrag<(ops node:$x), (XORI $x, 1)>;

multiclass Equality<CondCode condition, OutPatFrag test> {
  def : Pat<(X (setcc X:$a, $b, condition)), (test (XOR $a, $b))>;
  def : Pat<(X (setcc X:$a, 0, condition)), (test $a)>;
  def : Pat<(X (setcc X:$a, -2048, condition)), (test (XORI $a, -2048))>;
  def : Pat<(X (setcc X:$a, imm:$k, condition)), (test (ADDI $a, "-$k"))>,
        GuardedBy<"isInt<12>(-$k)">;
}
defm : Equality<SETEQ, IsZero>;
defm : Equality<SETNE, IsNonZero>;

// `a <= k` is `a < k + 1`, if the guard says that the sum does not wrap.
multiclass Order<CondCode lt, CondCode le, CondCode gt, CondCode ge, Instruction less,
                 Instruction lessThanImmediate, code hasSuccessor> {
  defvar a = (X (RegOrZero $a));
  def : Pat<(X (setcc a, $b, lt)), (less $a, $b)>;
  def : Pat<(X (setcc a, $b, gt)), (less $b, $a)>;
  def : Pat<(X (setcc a, $b, ge)), (Not (less $a, $b))>;
  def : Pat<(X (setcc a, $b, le)), (Not (less $b, $a))>;
  def : Pat<(X (setcc X:$a, 0, gt)), (less X0, $a)>;
  def : Pat<(X (setcc X:$a, simm12:$k, lt)), (lessThanImmediate $a, $k)>;
  def : Pat<(X (setcc X:$a, simm12:$k, ge)), (Not (lessThanImmediate $a, $k))>;
  def : Pat<(X (setcc X:$a, imm:$k, le)), (lessThanImmediate $a, "$k + 1")>,
        GuardedBy<hasSuccessor>;
  def : Pat<(X (setcc X:$a, imm:$k, gt)), (Not (lessThanImmediate $a, "$k + 1"))>,
        GuardedBy<hasSuccessor>;
}
// The shift has a compressed form.
let AddedComplexity = 5 in
def : Pat<(X (setcc X:$a, 0, SETLT)), (SRLI $a, "xlen() - 1")>;
defm : Order<SETLT, SETLE, SETGT, SETGE, SLT, SLTI, "isInt<12>($k + 1)">;
defm : Order<SETULT, SETULE, SETUGT, SETUGE, SLTU, SLTIU, "isInt<12>($k + 1) && $k != -1">;

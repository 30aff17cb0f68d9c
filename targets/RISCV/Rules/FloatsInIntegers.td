// Zfinx and Zdinx, which compute with floats in the integer registers. A double is an integer like
// any other. A single is the low word of its register, which is a bank of its own.

def SingleValue : ValueOn<[f32], [WordFloatB]>;
def SingleBits : ValueOn<[i32], [GPRB]>;
def DoubleValue : ValueOn<[f64], [GPRB]>;

defm : FloatOperations<SingleInX, SingleValue>;
defm : FloatOperations<DoubleInX, DoubleValue, false>;

let Predicates = [HasZdinx] in {
  def : Pat<(DoubleValue (fpextend SingleValue:$a)), (FCVT_D_S_INX $a)>;
  def : Pat<(SingleValue (fpround DoubleValue:$a)), (FCVT_S_D_INX $a)>;
}

def WholeRegister : OutPatFrag<(ops node:$x),
  (INSERT_SUBREG (COPY_TO_REGCLASS (X (IMPLICIT_DEF)), GPR), $x, sub_32)>;
let Predicates = [HasZfinx] in {
  def : Pat<(SingleValue (COPY SingleBits:$x)), (EXTRACT_SUBREG $x, sub_32)>;
  def : Pat<(SingleBits (COPY SingleValue:$x)), (WholeRegister $x)>;
  def : Pat<(Physical (COPY SingleValue:$x)), (COPY (COPY_TO_REGCLASS (WholeRegister $x), GPR))>;

  defm : FloatAccess<SingleValue, 32, LW_INX, SW_INX>;
  def : SelectByBranch<SingleValue, Select_FPR32INX_Using_CC_GPR>;
}

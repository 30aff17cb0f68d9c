// Generic floating-point arithmetic, in the default rounding mode and without exceptions.

def : SemanticFunctions<[{
  // `nnan` and `ninf` speak of operands and results alike, and `nsz` leaves the sign of a zero open.
  promised(x) { poison(flag("nnan") && is_nan(x) || flag("ninf") && is_inf(x)); x }
  fast_math(x) = flag("nsz") && is_zero(x) ? copysign(promised(x), undef(1)) : promised(x);
  float_operand(x) = float_input(promised(x));
  float_result(x) = fast_math(float_output(x));

  either(a, b) = undef(1) ? a : b;
  // Which of two zeros comes out is open, and so is whether a signalling NaN wins.
  loose_extreme(a, b, r) = is_snan(a) || is_snan(b) ? undef(width(a)) :
                           is_zero(a) && is_zero(b) ? either(a, b) : r;
  ieee_extreme(a, b, r) = is_snan(a) || is_snan(b) ? some_nan(width(a)) : r;
  strict_extreme(a, b, r) = is_nan(a) || is_nan(b) ? some_nan(width(a)) : r;

  // A conversion is out of range if one more bit would change its result.
  checked_fptosi(x, mode) {
    let wide = fptosi(x, width($0) + 1, mode);
    poison(is_nan(x) || wide != sext(trunc(wide), width(wide)));
    trunc(wide)
  }
  checked_fptoui(x) {
    let wide = fptosi(x, width($0) + 2, toward_zero);
    poison(is_nan(x) || wide >> width($0));
    trunc(wide)
  }
}]>;

class FloatSemantics<list<Instruction> instructions, int count, code text>
    : ElementSemantics<instructions,
          "let a = float_operand($1); " # !if(!ge(count, 2), "let b = float_operand($2); ", "") #
          !if(!ge(count, 3), "let c = float_operand($3); ", "") # "float_result(" # text # ")">;

def : FloatSemantics<[G_FADD, G_STRICT_FADD], 2, "fadd(a, b)">;
def : FloatSemantics<[G_FSUB, G_STRICT_FSUB], 2, "fsub(a, b)">;
def : FloatSemantics<[G_FMUL, G_STRICT_FMUL], 2, "fmul(a, b)">;
def : FloatSemantics<[G_FDIV, G_STRICT_FDIV], 2, "fdiv(a, b)">;
def : FloatSemantics<[G_FMA, G_STRICT_FMA], 3, "fma(a, b, c)">;
def : FloatSemantics<[G_FMAD], 3, "fadd(float_output(fmul(a, b)), c)">;
def : FloatSemantics<[G_FSQRT, G_STRICT_FSQRT], 1, "fsqrt(a)">;
def : FloatSemantics<[G_FCANONICALIZE], 1, "is_nan(a) ? fadd(a, a) : a">;
def : FloatSemantics<[G_FPEXT, G_FPTRUNC], 1, "fconvert(a, width($0))">;

def : FloatSemantics<[G_FCEIL], 1, "fround(a, toward_positive)">;
def : FloatSemantics<[G_FFLOOR], 1, "fround(a, toward_negative)">;
def : FloatSemantics<[G_INTRINSIC_TRUNC], 1, "fround(a, toward_zero)">;
def : FloatSemantics<[G_INTRINSIC_ROUND], 1, "fround(a, nearest_away)">;
def : FloatSemantics<[G_INTRINSIC_ROUNDEVEN, G_FRINT, G_FNEARBYINT], 1, "fround(a)">;

def : FloatSemantics<[G_FMINNUM], 2, "loose_extreme(a, b, fmin(a, b))">;
def : FloatSemantics<[G_FMAXNUM], 2, "loose_extreme(a, b, fmax(a, b))">;
def : FloatSemantics<[G_FMINNUM_IEEE], 2, "ieee_extreme(a, b, fmin(a, b))">;
def : FloatSemantics<[G_FMAXNUM_IEEE], 2, "ieee_extreme(a, b, fmax(a, b))">;
def : FloatSemantics<[G_FMINIMUM], 2, "strict_extreme(a, b, fmin(a, b))">;
def : FloatSemantics<[G_FMAXIMUM], 2, "strict_extreme(a, b, fmax(a, b))">;
def : FloatSemantics<[G_FMINIMUMNUM], 2, "fmin(a, b)">;
def : FloatSemantics<[G_FMAXIMUMNUM], 2, "fmax(a, b)">;

// A target's instruction implements one of these by naming the same function.
foreach name = ["exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos",
                "atan", "sinh", "cosh", "tanh"] in
  def : FloatSemantics<[!cast<Instruction>("G_F" # !toupper(name))], 1,
                       "unknown(\"" # name # "\", width(a), a)">;
foreach name = ["pow", "rem", "atan2"] in
  def : FloatSemantics<[!cast<Instruction>("G_F" # !toupper(name))], 2,
                       "unknown(\"" # name # "\", width(a), a, b)">;
def : FloatSemantics<[G_FLDEXP, G_STRICT_FLDEXP], 1,
                     [{ unknown("ldexp", width(a), a, sext($2, 64)) }]>;

def : ElementSemantics<[G_FNEG], "fast_math(fneg($1))">;
def : ElementSemantics<[G_FABS], "fast_math(fabs($1))">;
def : ElementSemantics<[G_FCOPYSIGN], "fast_math(copysign($1, $2))">;
def : ElementSemantics<[G_IS_FPCLASS], "to_boolean((fclass($1) & $2) != 0, width($0))">;
def : ElementSemantics<[G_FCMP],
                       "to_boolean(fcmp($1, float_operand($2), float_operand($3)), width($0))">;

def : ElementSemantics<[G_SITOFP], "sitofp($1, width($0))">;
def : ElementSemantics<[G_UITOFP], [{ poison(flag("nneg") && sign($1)); uitofp($1, width($0)) }]>;
def : ElementSemantics<[G_FPTOSI], "checked_fptosi($1, toward_zero)">;
def : ElementSemantics<[G_FPTOUI], "checked_fptoui($1)">;
def : ElementSemantics<[G_FPTOSI_SAT], "fptosi($1, width($0), toward_zero)">;
def : ElementSemantics<[G_FPTOUI_SAT], "fptoui($1, width($0), toward_zero)">;
def : ElementSemantics<[G_INTRINSIC_LRINT, G_INTRINSIC_LLRINT], "checked_fptosi($1, nearest_even)">;
def : ElementSemantics<[G_LROUND, G_LLROUND], "checked_fptosi($1, nearest_away)">;

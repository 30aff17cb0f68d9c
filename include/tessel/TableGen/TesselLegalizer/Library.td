// The functions of the compiler's runtime and of C's library that do what no rule does.

// A call for the operation on these sizes of its result and its first operand. The signature has a
// letter for the result and for each argument: `f` for a float, `n` for an integer of the
// operation's own width, `i` for an `int`, `p` for the address of a further result, `v` for none.
class LibraryCall<Instruction op, int resultBits, int sourceBits, string name, string signature,
                  Predicate when = AlwaysHolds>
  : TargetFact<"libraryCalls", (ops op, resultBits, sourceBits, name, signature, 0), when>;

// A size, with its letters in the runtime's names and in C's.
class LibraryType<int size, string mode, string suffix = ""> {
  int Bits = size;
  string Mode = mode;
  string Suffix = suffix;
}
defvar LibraryIntegers = [LibraryType<32, "si">, LibraryType<64, "di">, LibraryType<128, "ti">];
defvar LibraryFloats = [LibraryType<32, "sf", "f">, LibraryType<64, "df">,
                        LibraryType<128, "tf", "l">];

class LibraryName<Instruction op, string name, string signature = "ff"> {
  Instruction Op = op;
  string Name = name;
  string Signature = signature;
}

foreach type = LibraryIntegers in
  foreach each = [LibraryName<G_MUL, "mul">, LibraryName<G_SDIV, "div">,
                  LibraryName<G_UDIV, "udiv">,
                  LibraryName<G_SREM, "mod">, LibraryName<G_UREM, "umod">] in
    def : LibraryCall<each.Op, type.Bits, type.Bits, "__" # each.Name # type.Mode # "3", "nnn">;

defvar MathFunctions = [
  LibraryName<G_FSQRT, "sqrt">, LibraryName<G_FFLOOR, "floor">, LibraryName<G_FCEIL, "ceil">,
  LibraryName<G_FRINT, "rint">, LibraryName<G_FNEARBYINT, "nearbyint">,
  LibraryName<G_INTRINSIC_TRUNC, "trunc">, LibraryName<G_INTRINSIC_ROUND, "round">,
  LibraryName<G_INTRINSIC_ROUNDEVEN, "roundeven">,
  LibraryName<G_FSIN, "sin">, LibraryName<G_FCOS, "cos">, LibraryName<G_FTAN, "tan">,
  LibraryName<G_FASIN, "asin">, LibraryName<G_FACOS, "acos">, LibraryName<G_FATAN, "atan">,
  LibraryName<G_FSINH, "sinh">, LibraryName<G_FCOSH, "cosh">, LibraryName<G_FTANH, "tanh">,
  LibraryName<G_FEXP, "exp">, LibraryName<G_FEXP2, "exp2">, LibraryName<G_FEXP10, "exp10">,
  LibraryName<G_FLOG, "log">, LibraryName<G_FLOG2, "log2">, LibraryName<G_FLOG10, "log10">,
  LibraryName<G_FREM, "fmod", "fff">, LibraryName<G_FPOW, "pow", "fff">,
  LibraryName<G_FATAN2, "atan2", "fff">, LibraryName<G_FMA, "fma", "ffff">,
  LibraryName<G_FMINNUM, "fmin", "fff">, LibraryName<G_FMAXNUM, "fmax", "fff">,
  LibraryName<G_FMINIMUMNUM, "fminimum_num", "fff">,
  LibraryName<G_FMAXIMUMNUM, "fmaximum_num", "fff">,
  LibraryName<G_FLDEXP, "ldexp", "ffi">, LibraryName<G_FFREXP, "frexp", "ffp">,
  LibraryName<G_FMODF, "modf", "ffp">];

// A comparison's function gives a number, which is compared with zero in turn. Each row has the
// numbers of both predicates in LLVM IR.
class LibraryCompare<string name, int meant, int test> {
  string Name = name;
  int Meant = meant;
  int Test = test;
}
defvar Comparisons = [
  LibraryCompare<"eq", 1, 32>, LibraryCompare<"gt", 2, 38>, LibraryCompare<"ge", 3, 39>,
  LibraryCompare<"lt", 4, 40>, LibraryCompare<"le", 5, 41>, LibraryCompare<"unord", 7, 32>,
  LibraryCompare<"unord", 8, 33>, LibraryCompare<"le", 10, 38>, LibraryCompare<"lt", 11, 39>,
  LibraryCompare<"ge", 12, 40>, LibraryCompare<"gt", 13, 41>, LibraryCompare<"ne", 14, 33>];

foreach type = LibraryFloats in {
  defvar size = type.Bits;
  foreach each = [LibraryName<G_FADD, "add">, LibraryName<G_FSUB, "sub">,
                  LibraryName<G_FMUL, "mul">,
                  LibraryName<G_FDIV, "div">] in
    def : LibraryCall<each.Op, size, size, "__" # each.Name # type.Mode # "3", "fff">;
  def : LibraryCall<G_FPOWI, size, size, "__powi" # type.Mode # "2", "ffi">;
  def : TargetFacts<"libraryCalls", !foreach(each, MathFunctions,
    (ops each.Op, size, size, !strconcat(each.Name, type.Suffix), each.Signature, 0))>;
  def : TargetFacts<"libraryCalls", !foreach(each, Comparisons,
    (ops G_FCMP, size, each.Meant, !strconcat("__", each.Name, type.Mode, "2"), "iff", each.Test))>;

  foreach integer = LibraryIntegers in {
    def : LibraryCall<G_FPTOSI, integer.Bits, size, "__fix" # type.Mode # integer.Mode, "nf">;
    def : LibraryCall<G_FPTOUI, integer.Bits, size, "__fixuns" # type.Mode # integer.Mode, "nf">;
    def : LibraryCall<G_SITOFP, size, integer.Bits, "__float" # integer.Mode # type.Mode, "fn">;
    def : LibraryCall<G_UITOFP, size, integer.Bits, "__floatun" # integer.Mode # type.Mode, "fn">;
  }
  foreach each = [LibraryName<G_LROUND, "lround">, LibraryName<G_INTRINSIC_LRINT, "lrint">,
                  LibraryName<G_LLROUND, "lround">, LibraryName<G_INTRINSIC_LLRINT, "lrint">] in {
    def : LibraryCall<each.Op, 32, size, each.Name # type.Suffix, "nf">;
    def : LibraryCall<each.Op, 64, size, "l" # each.Name # type.Suffix, "nf">;
  }

  foreach narrower = [LibraryType<16, "hf">] # LibraryFloats in
    if !lt(narrower.Bits, size) then {
      def : LibraryCall<G_FPEXT, size, narrower.Bits, "__extend" # narrower.Mode # type.Mode # "2",
                        "ff">;
      def : LibraryCall<G_FPTRUNC, narrower.Bits, size, "__trunc" # type.Mode # narrower.Mode # "2", "ff">;
    }
}

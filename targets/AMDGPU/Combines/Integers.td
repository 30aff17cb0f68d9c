// Cheaper forms of integer arithmetic and addresses.

// A 24-bit multiply ignores the top byte of each factor, which LLVM extends all the same.
def low_24_bits : GICombinePatFrag<(outs root:$extended), (ins $x), [
  (pattern (G_SEXT_INREG $extended, $x, 24)),
  (pattern (G_AND $extended, $x, 0xffffff))]>;

class Multiply24<Intrinsic op> : GICombineGroup<[
  Rewrite<(match (low_24_bits $a, $x), (op V32:$d, $a, $b)), (apply (op $d, $x, $b))>,
  Rewrite<(match (low_24_bits $b, $x), (op V32:$d, $a, $b)), (apply (op $d, $a, $x))>]>;
def narrow_mul_i24 : Multiply24<int_amdgcn_mul_i24>;
def narrow_mul_u24 : Multiply24<int_amdgcn_mul_u24>;

class IntegerMedian<Instruction min, Instruction max, Instruction median, code inOrder>
    : GICombineGroup<[
  Rewrite<(match (max $above, $x, imm:$low), (min V32:$d, $above, imm:$high), "hasOneUse($above)",
                 inOrder), (apply (median $d, $x, $low, $high))>,
  Rewrite<(match (min $below, $x, imm:$high), (max V32:$d, $below, imm:$low), "hasOneUse($below)",
                 inOrder), (apply (median $d, $x, $low, $high))>]>;
def bound_integers : GICombineGroup<[
  IntegerMedian<G_SMIN, G_SMAX, G_AMDGPU_SMED3, "$low <= $high">,
  IntegerMedian<G_UMIN, G_UMAX, G_AMDGPU_UMED3, "uint32_t($low) <= uint32_t($high)">]>;

// The legalizer adds to an address when it splits an access. A flat one must keep its flags.
def join_offsets : GICombineRule<(defs root:$d),
  (match (G_PTR_ADD $inner, $p, imm:$j), (G_PTR_ADD i64:$d, $inner, imm:$k),
         "addressSpace($d) != 0 && isInt<16>($j) && isInt<16>($k)",
         "bankOf($d) == SGPR || hasOneUse($inner) || isGlobalOffset($j + $k)"),
  (apply (G_PTR_ADD $d, $p, (GITypeOf<"$k"> "$j + $k")))>;

// The scalar unit can add what all lanes share.
def add_uniform_first : GICombineRule<(defs root:$d),
  (match (G_ADD $inner, V32:$x, (through_copies S32:$a)),
         (G_ADD V32:$d, $inner, (through_copies S32:$b)), "hasOneUse($inner) && isInRootBlock($inner)"),
  (apply (G_ADD S32:$both, $a, $b), (G_ADD $d, $x, $both))>, Commuted;

// Logic, reversals and counts of bits.

multiclass LogicPats<Width w, SDPatternOperator op, string name, string inverted> {
  defvar V = w.Value;
  defvar moved = (Shifted<w, true> $b, $how);
  def : Pat<(V (op $a, $b)), (Op<name, w, "rr">.I $a, $b)>;
  def : Pat<(V (op $a, (Runs<w> $k))), (Op<name, w, "ri">.I $a, $k)>;
  def : Pat<(V (op $a, moved)), (Op<name, w, "rs">.I $a, $b, $how)>;
  def : Pat<(V (op $a, (not $b))), (Op<inverted, w, "rr">.I $a, $b)>;
  def : Pat<(V (op $a, (not moved))), (Op<inverted, w, "rs">.I $a, $b, $how)>;
}

foreach w = Widths in {
  defvar V = w.Value;
  defm : LogicPats<w, and, "AND", "BIC">;
  defm : LogicPats<w, or, "ORR", "ORN">;
  defm : LogicPats<w, xor, "EOR", "EON">;
  let AddedComplexity = 10 in {
    def : Pat<(V (not $a)), (Op<"ORN", w, "rr">.I w.Zero, $a)>;
    def : Pat<(V (not (Shifted<w, true> $a, $how))), (Op<"ORN", w, "rs">.I w.Zero, $a, $how)>;
    def : Pat<(V (not (OneUse<xor> $a, $b))), (Op<"EON", w, "rr">.I $a, $b)>;
  }

  defvar zeros = Op<"CLZ", w, "r">.I;
  defvar reversed = Op<"RBIT", w, "r">.I;
  foreach op = [G_CTLZ, G_CTLZ_ZERO_UNDEF] in
    def : Pat<(V (op V:$a)), (zeros $a)>;
  foreach op = [G_CTTZ, G_CTTZ_ZERO_UNDEF] in {
    def : Pat<(V (op V:$a)), (zeros (reversed $a))>, Requires<[LacksCSSC]>;
    def : Pat<(V (op V:$a)), (Op<"CTZ", w, "r">.I $a)>, Requires<[HasCSSC]>;
  }
  def : Pat<(V (G_CTPOP V:$a)), (Op<"CNT", w, "r">.I $a)>, Requires<[HasCSSC]>;
  def : Pat<(V (G_BITREVERSE $a)), (reversed $a)>;
  def : Pat<(V (G_BSWAP $a)), (Op<"REV", w, "r">.I $a)>;
}
def : Pat<(W (rotl (bswap $a), (Amount 16))), (REV16Wr $a)>;

// With zeros above, a mask needs to be a run only in the low half.
def : Pat<(X (and $a, imm:$k)),
          (Zeroed (ANDWri (LowHalf $a), "encodeRuns($k * 0x100000001)"))>,
      GuardedBy<"isUInt<32>($k) && encodeRuns($k * 0x100000001) >= 0">;
def : Pat<(X (G_PTRMASK $p, X:$mask)), (ANDXrr $p, $mask)>;
def : Pat<(X (G_PTRMASK $p, (X (Runs<FullWidth> $k)))), (ANDXri $p, $k)>;

def : IntrinsicSemantics<["llvm.aarch64.cls", "llvm.aarch64.cls64"], "trunc(leading_signs($1))">;
def : Pat<(W (int_aarch64_cls W:$a)), (CLSWr $a)>;
def : Pat<(W (int_aarch64_cls64 X:$a)), (LowHalf (CLSXr $a))>;

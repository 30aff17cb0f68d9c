// Floating-point arithmetic and conversions.

foreach p = Precisions in
let Predicates = [p.Available] in {
  defvar F = p.Value;
  foreach each = FloatFunctions in
    def : Pat<(F (each.Op $a, $b)), (FloatOp<each.Name, p, "rr">.I $a, $b)>;
  def : Pat<(F (fsqrt $a)), (FloatOp<"FSQRT", p, "r">.I $a)>;
  def : Pat<(F (fneg $a)), (FloatOp<"FNEG", p, "r">.I $a)>;
  def : Pat<(F (fabs $a)), (FloatOp<"FABS", p, "r">.I $a)>;
  def : Pat<(F (fma $a, $b, $c)), (FloatOp<"FMADD", p, "rrr">.I $a, $b, $c)>;
  def : Pat<(F (fma (fneg $a), $b, $c)), (FloatOp<"FMSUB", p, "rrr">.I $a, $b, $c)>;
  def : Pat<(F (fma $a, $b, (fneg $c))), (FloatOp<"FNMSUB", p, "rrr">.I $a, $b, $c)>;
  def : Pat<(F (fma (fneg $a), $b, (fneg $c))), (FloatOp<"FNMADD", p, "rrr">.I $a, $b, $c)>;
  foreach each = Roundings # DynamicRoundings in
    def : Pat<(F (each.Op $a)), (FloatOp<"FRINT" # each.Letter, p, "r">.I $a)>;

  // A signalling NaN would win, so it is made quiet first.
  defvar least = FloatOp<"FMINNM", p, "rr">.I;
  def : Pat<(F (fcanonicalize $a)), (least $a, $a)>;
  def : Pat<(F (G_FMINIMUMNUM $a, $b)), (least (least $a, $a), (least $b, $b))>;
  def : Pat<(F (G_FMAXIMUMNUM $a, $b)),
            (FloatOp<"FMAXNM", p, "rr">.I (least $a, $a), (least $b, $b))>;

  foreach w = Widths in {
    defvar V = w.Value;
    defvar letters = w.Letter # p.Letter;
    def : Pat<(F (sint_to_fp V:$a)), (Named<"SCVTFU" # letters # "ri">.I $a)>;
    def : Pat<(F (uint_to_fp V:$a)), (Named<"UCVTFU" # letters # "ri">.I $a)>;
    // The instructions saturate, and give zero for a NaN.
    foreach op = [G_FPTOSI, G_FPTOSI_SAT] in
      def : Pat<(V (op F:$a)), (Named<"FCVTZSU" # letters # "r">.I $a)>;
    foreach op = [G_FPTOUI, G_FPTOUI_SAT] in
      def : Pat<(V (op F:$a)), (Named<"FCVTZUU" # letters # "r">.I $a)>;
    def : Pat<(V (G_LROUND F:$a)), (Named<"FCVTASU" # letters # "r">.I $a)>;
    def : Pat<(V (G_INTRINSIC_LRINT F:$a)),
              (Named<"FCVTZSU" # letters # "r">.I (FloatOp<"FRINTX", p, "r">.I $a))>;
    foreach each = !filter(each, Roundings, !eq(!find("NZ", each.Letter), -1)) in
      def : Pat<(V (G_FPTOSI (F (each.Op $a)))),
                (Named<"FCVT" # each.Letter # "SU" # letters # "r">.I $a)>,
            GuardedBy<"!IsStrictFP">;
  }
}

let Predicates = [HasNEON] in
foreach to = Precisions in
  foreach from = Precisions in
    if !ne(to, from) then
      def : Pat<(to.Value (!cast<Instruction>(!if(!gt(to.Bits, from.Bits), G_FPEXT,
                                                  G_FPTRUNC)) from.Value:$a)),
                (Named<"FCVT" # to.Letter # from.Letter # "r">.I $a)>;

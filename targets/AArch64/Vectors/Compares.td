// Comparisons of vectors, which fill each element where they hold.

foreach each =
    [["EQ", "a == b"], ["GT", "sgt(a, b)"], ["GE", "sge(a, b)"], ["HI", "a > b"], ["HS", "a >= b"],
                ["TST", "(a & b) != 0"]] in
  defm "" : Lanewise<"CM" # each[0], 2, Vectors, "sext(" # each[1] # ", width(a))">;
foreach each = [["EQ", "feq(a, b)"], ["GT", "flt(b, a)"], ["GE", "flt(b, a) || feq(a, b)"]] in
  defm "" : FloatLanewise<"FCM" # each[0], 2, "sext(" # each[1] # ", width(a))">;

class ComparedAs<Arrangement a, Instruction op, CondCode condition, dag output,
                 dag operands = (ops a.Value:$a, $b)>
    : Pat<(a.Value !setdagop(!con((ops condition), operands), op)), output>;
class Opposite<Arrangement a, dag mask> { dag D =
    (!cast<Instruction>(!if(!eq(a.Bits, 64), NOTv8i8, NOTv16i8)) mask); }

multiclass Order<Arrangement a, string name, CondCode above, CondCode below> {
  def : ComparedAs<a, G_ICMP, above, (Named<name # a.Name>.I $a, $b)>;
  def : ComparedAs<a, G_ICMP, below, (Named<name # a.Name>.I $b, $a)>;
}
multiclass AgainstZero<Arrangement a, string name, CondCode condition, code text> {
  def name#a.Name#rz : OnElements<a, 1, "sext(" # text # ", width(a))">;
  def : ComparedAs<a, G_ICMP, condition, (!cast<Instruction>(name # a.Name # "rz") $a),
                   (ops a.Value:$a, (splat (Element 0)))>;
}

foreach a = Vectors in {
  defvar V = a.Value;
  defvar same = (Named<"CMEQ" # a.Name>.I $a, $b);
  defvar test = Named<"CMTST" # a.Name>.I;
  def : ComparedAs<a, G_ICMP, SETEQ, same>;
  def : ComparedAs<a, G_ICMP, SETNE, Opposite<a, same>.D>;
  defm : Order<a, "CMGT", SETGT, SETLT>;
  defm : Order<a, "CMGE", SETGE, SETLE>;
  defm : Order<a, "CMHI", SETUGT, SETULT>;
  defm : Order<a, "CMHS", SETUGE, SETULE>;
  defm "" : AgainstZero<a, "CMEQ", SETEQ, "a == 0">;
  defm "" : AgainstZero<a, "CMGT", SETGT, "sgt(a, 0)">;
  defm "" : AgainstZero<a, "CMGE", SETGE, "sge(a, 0)">;
  defm "" : AgainstZero<a, "CMLT", SETLT, "slt(a, 0)">;
  defm "" : AgainstZero<a, "CMLE", SETLE, "sle(a, 0)">;
  def : ComparedAs<a, G_ICMP, SETNE, (test $a, $a), (ops V:$a, (splat (Element 0)))>;
  def : ComparedAs<a, G_ICMP, SETNE, (test $a, $b), (ops (V (G_AND $a, $b)), (splat (Element 0)))>;
}

// No instruction finds the extremes of whole words.
class ExtremeOfWords<Instruction op, dag keepsFirst>
    : Pat<(TwoWords (op $a, $b)), (BSPv16i8 keepsFirst, $a, $b)>;
def : ExtremeOfWords<G_SMAX, (CMGTv2i64 $a, $b)>;
def : ExtremeOfWords<G_SMIN, (CMGTv2i64 $b, $a)>;
def : ExtremeOfWords<G_UMAX, (CMHIv2i64 $a, $b)>;
def : ExtremeOfWords<G_UMIN, (CMHIv2i64 $b, $a)>;

// Each comparison that is true of a NaN is the opposite of one that is not.
multiclass FloatOrder<Arrangement a, CondCode ordered, CondCode opposite, dag mask> {
  def : ComparedAs<a, G_FCMP, ordered, mask>;
  def : ComparedAs<a, G_FCMP, opposite, Opposite<a, mask>.D>;
}
foreach a = FloatVectors in
let Predicates = PrecisionOf<a>.Predicates in {
  defvar greater = Named<"FCMGT" # a.FloatName>.I;
  defvar atLeast = Named<"FCMGE" # a.FloatName>.I;
  defvar either = !if(!eq(a.Bits, 64), ORRv8i8, ORRv16i8);
  defm : FloatOrder<a, SETOEQ, SETUNE, (Named<"FCMEQ" # a.FloatName>.I $a, $b)>;
  defm : FloatOrder<a, SETOGT, SETULE, (greater $a, $b)>;
  defm : FloatOrder<a, SETOGE, SETULT, (atLeast $a, $b)>;
  defm : FloatOrder<a, SETOLT, SETUGE, (greater $b, $a)>;
  defm : FloatOrder<a, SETOLE, SETUGT, (atLeast $b, $a)>;
  defm : FloatOrder<a, SETONE, SETUEQ, (either (greater $a, $b), (greater $b, $a))>;
  defm : FloatOrder<a, SETO, SETUO, (either (atLeast $a, $b), (greater $b, $a))>;
}

// These compare magnitudes.
foreach each = [["facgt", "flt(fabs(b), fabs(a))"],
                ["facge", "flt(fabs(b), fabs(a)) || feq(fabs(a), fabs(b))"]] in {
  defvar name = !toupper(each[0]);
  defvar text = "sext(" # each[1] # ", element_size)";
  defm "" : FloatLanewise<name, 2, text>;
  def : NeonElements<each[0], 2, text>;
  foreach a = FloatVectors in
    def : Pat<(a.Value (Neon<each[0]>.I a.Floats:$a, a.Floats:$b)),
              (Named<name # a.FloatName>.I $a, $b)>,
          Requires<PrecisionOf<a>.Predicates>;
  foreach p = [Single, Double] in {
    def name#p.Bits : OnFloats<Arrangement<1, p.Bits>, 2, text>;
    def : Pat<(Lane<p.Bits>.Float (Neon<each[0]>.I p.Value:$a, p.Value:$b)),
              (Named<name # p.Bits>.I $a, $b)>;
  }
}

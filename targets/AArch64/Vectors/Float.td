// Floating-point arithmetic on vectors, and the scalar forms that only NEON has.

class PrecisionOf<Arrangement a> {
  Precision P = !cond(!eq(a.Size, 16) : Half, !eq(a.Size, 32) : Single, true : Double);
  list<Predicate> Predicates = [HasNEON, P.Available];
}
defvar FloatVectors = Arranged<[16, 32, 64]>.All;

class OnFloats<Arrangement a, int count, code text, bit accumulates = false>
    : OnElements<a, count, text, accumulates> {
  let mayRaiseFPException = true;
  let Uses = [FPCR];
}

// `scalar` is the rest of the scalar instruction's name, with N for its size, or L for its letter.
multiclass FloatLanewise<string name, int count, code text, list<Instruction> ops = [],
                         string intrinsic = "", string scalar = ""> {
  foreach a = FloatVectors in
  let Predicates = PrecisionOf<a>.Predicates in {
    def name#a.FloatName : OnFloats<a, count, text>;
    foreach op = ops in
      def : Plainly<a.Floats, (op), count, name # a.FloatName>;
    if !not(!empty(intrinsic)) then
      def : Plainly<a.Floats, (Neon<intrinsic>.I), count, name # a.FloatName>;
  }
  if !not(!empty(intrinsic)) then {
    def : NeonElements<intrinsic, count, text>;
    foreach p = Precisions in {
      defvar rest = !subst("L", p.Letter, !subst("N", !cast<string>(p.Bits), scalar));
      defvar own = name # !subst("v1i16", "v1f16", rest);
      if !eq(!find(scalar, "L"), -1) then
        def own : OnFloats<Arrangement<1, p.Bits>, count, text>;
      if !ne(intrinsic, "fabd") then
        def : Plainly<p.Value, (Neon<intrinsic>.I), count, own>, Requires<[HasNEON, p.Available]>;
    }
  }
}

def : SemanticFunctions<[{
  is_zero_by_infinity(a, b) = is_zero(a) && is_inf(b) || is_inf(a) && is_zero(b);
  extended_product(a, b) = is_zero_by_infinity(a, b) ? copysign(float(2, width(a)), a ^ b) :
      fmul(a, b);
  reciprocal_step(a, b) = is_zero_by_infinity(a, b) ? float(2, width(a)) :
      fma(fneg(a), b, float(2, width(a)));
}]>;

foreach each = FloatFunctions in
  defm "" : FloatLanewise<each.Name, 2, each.Meaning # "(a, b)", [each.Op],
                       !if(!eq(!substr(each.Name, 0, 3), "FMU"), "",
                           !if(!eq(!substr(each.Name, 0, 2), "FM"), !tolower(each.Name), "")),
                          "Lrr">;
foreach each = Roundings # DynamicRoundings in
  defm "" : FloatLanewise<"FRINT" # each.Letter, 1, "fround(a, " # each.Mode # ")", [each.Op]>;
defm "" : FloatLanewise<"FSQRT", 1, "fsqrt(a)", [G_FSQRT]>;
defm "" : FloatLanewise<"FABD", 2, "fabs(fsub(a, b))", [], "fabd", "N">;
defm "" : FloatLanewise<"FMULX", 2, "extended_product(a, b)", [], "fmulx", "N">;
defm "" : FloatLanewise<"FRECPS", 2, "reciprocal_step(a, b)", [], "frecps", "N">;
defm "" : FloatLanewise<"FRSQRTS", 2, [{ unknown("frsqrts", width(a), a, b) }], [], "frsqrts", "N">;
foreach name = ["frecpe", "frsqrte"] in
  defm "" : FloatLanewise<!toupper(name), 1, "unknown(\"" # name # "\", width(a), a)", [], name,
                          "v1iN">;

def : IntrinsicSemantics<["llvm.aarch64.sisd.fabd"], "fabs(fsub($1, $2))">;
def : NeonMeans<"frecpx", [{ unknown("frecpx", width($0), $1) }]>;
foreach p = Precisions in
let Predicates = [HasNEON, p.Available] in {
  defvar name = "FRECPX" # !if(!eq(p, Half), "v1f16", "v1i" # p.Bits);
  def name : OnFloats<Arrangement<1, p.Bits>, 1, [{ unknown("frecpx", width(a), a) }]>;
  def : Plainly<p.Value, (int_aarch64_neon_frecpx), 1, name>;
  def : Plainly<p.Value, (int_aarch64_sisd_fabd), 2, "FABD" # p.Bits>;
}
def : Plainly<OneWord.Floats, (int_aarch64_neon_fabd), 2, "FABD64">;

// The sign comes through a mask of all other bits.
class AllButSign<int size> {
  dag D = !cond(!eq(size, 16) : (MVNIv8i16 128, 8), !eq(size, 32) : (MVNIv4i32 128, 24),
                true : (USHRv2i64_shift (MOVIv2d_ns 255), 1));
}
foreach p = Precisions in {
  defvar l = Lane<p.Bits>;
  def : Pat<(p.Value (fcopysign $a, p.Value:$b)),
            (EXTRACT_SUBREG (BSPv16i8 AllButSign<p.Bits>.D, FloatAsFull<l, (p.Class $a)>.D,
                                      FloatAsFull<l, (p.Class $b)>.D), p.Index)>;
}

foreach a = FloatVectors in
let Predicates = PrecisionOf<a>.Predicates in {
  defvar V = a.Floats;
  def FNEG#a.FloatName : OnElements<a, 1, "fneg(a)">;
  def FABS#a.FloatName : OnElements<a, 1, "fabs(a)">;
  def FMLA#a.FloatName : OnFloats<a, 3, "fma(b, c, a)", true>;
  def FMLS#a.FloatName : OnFloats<a, 3, "fma(fneg(b), c, a)", true>;
  def : Plainly<V, (G_FNEG), 1, "FNEG" # a.FloatName>;
  def : Plainly<V, (G_FABS), 1, "FABS" # a.FloatName>;
  def : Pat<(V (G_FMA $b, $c, $a)), (Named<"FMLA" # a.FloatName>.I $a, $b, $c)>;
  foreach product = [(G_FMA (G_FNEG $b), $c, $a), (G_FMA $c, (G_FNEG $b), $a)] in
    def : Pat<(V product), (Named<"FMLS" # a.FloatName>.I $a, $b, $c)>;
  def : Pat<(V (G_FCOPYSIGN $a, V:$b)),
            (!cast<Instruction>(!if(!eq(a.Bits, 64), BSPv8i8,
                                    BSPv16i8)) FromFull<a.Bits, AllButSign<a.Size>.D>.D, $a, $b)>;
}

//===-- Conversions --------------------------------------------------------===//

foreach s = Signednesses in {
  defvar integer = s.Lower # "i";
  defm "" : FloatLanewise<s.Letter # "CVTF", 1, integer # "tofp(a, width(a))",
                          [Named<"G_" # s.Letter # "ITOFP">.I]>;
  foreach each = Roundings in {
    defvar name = "FCVT" # each.Letter # s.Letter;
    defvar text = "fpto" # integer # "(a, element_size, " # each.Mode # ")";
    defvar op = "G_FPTO" # s.Letter # "I";
    defm "" : FloatLanewise<name, 1, text,
                         !if(!eq(each.Letter, "Z"), [Named<op>.I, Named<op # "_SAT">.I],
                             []<Instruction>)>;
    defvar intrinsic = Neon<!tolower(name)>.I;
    def : NeonElements<!tolower(name), 1, text>;
    foreach a = FloatVectors in
      def : Pat<(a.Value (intrinsic a.Floats:$a)), (Named<name # a.FloatName>.I $a)>,
            Requires<PrecisionOf<a>.Predicates>;
    foreach p = Precisions in
      foreach w = Widths in
        def : Pat<(w.Value (intrinsic p.Value:$a)),
                  (Named<name # "U" # w.Letter # p.Letter # "r">.I $a)>,
              Requires<[HasNEON, p.Available]>;
    defvar half = Arrangement<1, 16>;
    def name#"v1f16" : OnFloats<half, 1, text>;
    def : Pat<(half.Value (intrinsic F16:$a)), (Named<name # "v1f16">.I $a)>,
          Requires<[HasNEON, HasFP16]>;
  }

  // With k bits after the point.
  defvar toFixed = "unknown(\"to fixed " # s.Lower # "\", width(a), a, k)";
  defvar fromFixed = "unknown(\"from fixed " # s.Lower # "\", width(a), a, k)";
  defvar all = FloatVectors # [OneWord, OneHalfWord];
  defm "" : ShiftsBy<"FCVTZ" # s.Letter, 1, false, toFixed, all>;
  defm "" : ShiftsBy<s.Letter # "CVTF", 1, false, fromFixed, all>;
  def : NeonElements<"vcvtfp2fx" # s.Lower, 1, toFixed, true>;
  def : NeonElements<"vcvtfx" # s.Lower # "2fp", 1, fromFixed, true>;
  foreach a = all in
  let Predicates = PrecisionOf<a>.Predicates in {
    def : Pat<(a.Value (Neon<"vcvtfp2fx" # s.Lower>.I a.Floats:$a, (i32 imm:$k))),
              (ByAmount<"FCVTZ" # s.Letter, a>.I $a, $k)>, IsRightAmount<a>;
    def : Pat<(a.Floats (Neon<"vcvtfx" # s.Lower # "2fp">.I a.Value:$a, (i32 imm:$k))),
              (ByAmount<s.Letter # "CVTF", a>.I $a, $k)>, IsRightAmount<a>;
  }
}

// What is not a whole number of that many bits becomes the least one.
def : SemanticFunctions<[{
  round_within(a, size, mode) {
    let whole = fround(a, mode);
    let least = sitofp(zext(1, size) << size - 1, width(a));
    flt(least, whole) && flt(whole, fneg(least)) ? whole : least
  }
}]>;
let Predicates = [HasBoundedRounding] in
foreach size = ["32", "64"] in
  foreach way = [["z", "toward_zero"], ["x", "nearest_even"]] in {
    defvar name = "frint" # size # way[0];
    defvar text = "round_within(a, " # size # ", " # way[1] # ")";
    def : NeonElements<name, 1, text>;
    foreach a = Arranged<[32, 64]>.All # [OneWord] in {
      defvar own = !toupper(name) # !if(!eq(a.Count, 1), "Dr", a.FloatName);
      def own : OnFloats<a, 1, text>;
      def : Plainly<a.Floats, (Neon<name>.I), 1, own>;
    }
  }

defvar Resized = "fconvert(a, element_size)";
def : NeonElements<"vcvthf2fp", 1, Resized>;
def : NeonElements<"vcvtfp2hf", 1, Resized>;
foreach h = !filter(h, WideningForms, !ne(h.From.Size, 8)) in {
  let mayRaiseFPException = true, Uses = [FPCR] in
  def FCVTL#h.From.Name : Long<h, 0, 1, Resized>;
  def : Pat<(h.Wide.Value (G_FPEXT HalfOf<h, "a">.D)), (Named<"FCVTL" # h.From.Name>.I $a)>;
}
def : Pat<(InFull<32>.Floats (int_aarch64_neon_vcvthf2fp InHalf<16>.Value:$a)), (FCVTLv4i16 $a)>;

let mayRaiseFPException = true, Uses = [FPCR] in
foreach size = [16, 32] in
  defm "" : NarrowInsts<"FCVTN", "", size, "fconvert(a, width(a) / 2)">;
defm : NarrowPats<"FCVTN", "", 16, [(G_FPTRUNC InFull<32>.Floats:$a),
                                    (int_aarch64_neon_vcvtfp2hf InFull<32>.Floats:$a)]>;
defm : NarrowPats<"FCVTN", "", 32, [(G_FPTRUNC InFull<64>.Floats:$a)]>;

// It rounds to an odd number, so that rounding again does no harm.
def : SemanticFunctions<[{
  to_odd(a) {
    let cut = fconvert(a, 32, toward_zero);
    is_nan(a) || feq(fconvert(cut, 64), a) ? cut : cut | 1
  }
}]>;
def : NeonElements<"fcvtxn", 1, "to_odd(a)">;
def : IntrinsicSemantics<["llvm.aarch64.sisd.fcvtxn"], "to_odd($1)">;
def FCVTXNv2f32 : Rounds<(outs FPR64:$d), (ins FPR128:$a), "for_elements(2, to_odd(element($a)))">;
def FCVTXNv1i64 : Rounds<(outs FPR32:$d), (ins FPR64:$a), "to_odd($a)">;
def : Pat<(InHalf<32>.Floats (int_aarch64_neon_fcvtxn InFull<64>.Floats:$a)), (FCVTXNv2f32 $a)>;
def : Pat<(F32 (int_aarch64_sisd_fcvtxn F64:$a)), (FCVTXNv1i64 $a)>;

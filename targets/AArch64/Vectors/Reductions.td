// Operations on neighbouring elements, and on all of a vector's.

// For each operation, `all_NAME(x, size)` takes it over the elements, neighbours first.
class Reducer<string name, string text>
    : SemanticFunctions<"of_" # name # "(a, b) = " # text # "; all_" # name #
                        "(x, size) = width(x) == size ? x : of_" #
                        name # "(all_" # name # "(low_half(x), size), all_" # name #
                        "(high_half(x), size));">;
def : Reducer<"add", "a + b">;
def : Reducer<"fadd", "fadd(a, b)">;
foreach name = ["smin", "smax", "umin", "umax"] in
  def : Reducer<name, name # "(a, b)">;
defvar FloatExtremes = [["fmin", "float_min", "FMINIMUM"], ["fmax", "float_max", "FMAXIMUM"],
                        ["fminnm", "number_min", "FMIN"], ["fmaxnm", "number_max", "FMAX"]];
foreach each = FloatExtremes in
  def : Reducer<each[0], each[1] # "(a, b)">;

class Pairwise<string name, string count> {
  code Text = "for_elements(" # count # ", all_" # name #
      "(element(concat($2, $1)), element_size))";
}
class OverAll<string name, string size = "width($1) / elements($1)"> {
  code Text = "all_" # name # "($1, " # size # ")";
}
class OnPairs<Arrangement a, string name>
    : Inst<(outs a.Class:$d), (ins a.Class:$a, a.Class:$b)>,
        Means<Pairwise<name, !cast<string>(a.Count)>.Text>;
class OnAll<Arrangement a, string name>
    : Inst<(outs Lane<a.Size>.Class:$d), (ins a.Class:$a)>, Means<OverAll<name, "width($d)">.Text>;

// The result, as the first element of a whole register.
class Reduced<Arrangement a, string name, string upper = !toupper(name)> {
  dag Alone = (Named<!cond(!eq(a.Size, 64) : "ADDPv2i64p", !eq(a.Count, 2) : upper # "Pv2i32",
                           true : upper # "V" # a.Name # "v")>.I $a);
  dag D = !if(!eq(a.Name, "v2i32"),
              (Widened !con(Alone, !setdagop((ops $a), !getdagop<Instruction>(Alone)))),
              FloatAsFull<Lane<a.Size>, Alone>.D);
}

def ADDPv2i64p : OnAll<InFull<64>, "add">;
foreach name = ["add", "smin", "smax", "umin", "umax"] in {
  defvar upper = !toupper(name);
  defvar op = Named<"G_VECREDUCE_" # upper>.I;
  defvar all = !if(!eq(name, "add"), Vectors, UpToWords);
  defvar intrinsics = !if(!eq(name, "add"), ["saddv", "uaddv"], [name # "v"]);
  def : Semantics<[op], OverAll<name>.Text>;
  def : NeonMeans<name # "p", Pairwise<name, "elements($0)">.Text>;
  // The bits above an element's are left to whoever truncates the result.
  foreach each = intrinsics in
    def : NeonMeans<each, !if(!eq(!substr(each, 0, 1), "s"), "sext(", "zext(") #
                    OverAll<name>.Text # ")">;
  foreach a = all in {
    def upper#P#a.Name : OnPairs<a, name>;
    def : Plainly<a.Value, (Neon<name # "p">.I), 2, upper # "P" # a.Name>;
    if !gt(a.Count, 2) then
      def upper#V#a.Name#v : OnAll<a, name>;
    defvar l = Lane<a.Size>;
    defvar unsigned = (Named<"UMOVvi" # a.Size>.I Reduced<a, name>.D, 0);
    def : Pat<(l.Integer (op a.Value:$a)), unsigned>;
    foreach each = intrinsics in {
      defvar extends = !and(!eq(!substr(each, 0, 1), "s"), !lt(a.Size, 32));
      def : Pat<(l.In.Value (Neon<each>.I a.Value:$a)),
                !if(extends, (Named<"SMOVvi" # !if(extends, a.Size, 8) #
                                    "to32">.I Reduced<a, name>.D, 0), unsigned)>;
    }
  }
}

foreach s = Signednesses in {
  defvar sum = "all_add(for_elements(COUNT, " # s.Lower #
      "wide(element($1))), 2 * width($1) / COUNT)";
  def : NeonMeans<s.Lower # "addlv", !if(!eq(s, Signed), "sext(", "zext(") #
                  !subst("COUNT", "elements($1)", sum) # ")">;
  foreach a = UpToWords in {
    defvar l = Lane<!mul(2, a.Size)>;
    defvar name = s.Letter # !if(!eq(a.Count, 2), "ADDLPv2i32_v1i64", "ADDLV" # a.Name # "v");
    if !gt(a.Count, 2) then
      def name : Inst<(outs l.Class:$d), (ins a.Class:$a)>,
          Means<!subst("COUNT", !cast<string>(a.Count), sum)>;
    defvar move = !if(!and(!eq(s, Signed), !eq(a.Size, 8)), "SMOVvi16to32", "UMOVvi" # l.Size);
    def : Pat<(l.In.Value (Neon<s.Lower # "addlv">.I a.Value:$a)),
              (Named<move>.I FloatAsFull<l, (Named<name>.I $a)>.D, 0)>;
  }
}

// Without CSSC, only a vector's ones can be counted.
let Predicates = [HasNEON, LacksCSSC] in {
  defvar total = (UMOVvi8 FloatAsFull<Lane<8>, (ADDVv8i8v (CNTv8i8 (FMOVXDr $x)))>.D, 0);
  def : Pat<(X (G_CTPOP X:$x)), (Zeroed total)>;
}

//===-- Floats -------------------------------------------------------------===//

foreach name = ["fadd"] # !foreach(each, FloatExtremes, each[0]) in {
  defvar upper = !toupper(name);
  def : NeonMeans<name # "p", Pairwise<name, "elements($0)">.Text>;
  def : NeonMeans<name # "v", OverAll<name>.Text>;
  let mayRaiseFPException = true, Uses = [FPCR] in {
    foreach a = FloatVectors in {
      def upper#P#a.FloatName : OnPairs<a, name>;
      if !eq(a.Count, 2) then
        def upper#P#a.Name#p : OnAll<a, name>;
      else if !ne(name, "fadd") then
        def upper#V#a.Name#v : OnAll<a, name>;
    }
  }
  foreach a = FloatVectors in
    def : Plainly<a.Floats, (Neon<name # "p">.I), 2, upper # "P" # a.FloatName>,
        Requires<PrecisionOf<a>.Predicates>;
}

// Whoever asks for one of these leaves the order open, and any NaN that signals.
def : Semantics<[G_VECREDUCE_FADD], OverAll<"fadd">.Text>;
foreach op = [(G_VECREDUCE_FADD), (int_aarch64_neon_faddv)] in {
  def : Pat<(F32 ValuesOf<op, [InHalf<32>.Floats]>.D), (FADDPv2i32p $a)>;
  def : Pat<(F32 ValuesOf<op, [InFull<32>.Floats]>.D), (FADDPv2i32p (Lower (FADDPv4f32 $a, $a)))>;
  def : Pat<(F64 ValuesOf<op, [InFull<64>.Floats]>.D), (FADDPv2i64p $a)>;
}
foreach each = FloatExtremes in {
  defvar op = Named<"G_VECREDUCE_" # each[2]>.I;
  def : Semantics<[op], OverAll<each[0]>.Text>;
  foreach a = FloatVectors in
    foreach input = [(op), (Neon<each[0] # "v">.I)] in
      def : Pat<(PrecisionOf<a>.P.Value ValuesOf<input, [a.Floats]>.D),
                (Named<!toupper(each[0]) #
                       !if(!eq(a.Count, 2), "P" # a.Name # "p", "V" # a.Name # "v")>.I $a)>,
            Requires<PrecisionOf<a>.Predicates>;
}

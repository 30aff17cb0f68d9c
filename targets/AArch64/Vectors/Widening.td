// Operations whose result has elements twice as wide as an input's. Each reads a half register, or
// in its second form the upper half of a whole one.

class Half2<int size, bit isUpper> {
  Arrangement From = !if(isUpper, InFull<size>, InHalf<size>);
  Arrangement Wide = InFull<!mul(2, size)>;
  ValueOn Narrow = InHalf<size>.Value;
  string Suffix = From.Name # "_" # Wide.Name;
  bit IsUpper = isUpper;
}
defvar WideningForms =
    !listflatten(!foreach(size, [8, 16, 32], [Half2<size, false>, Half2<size, true>]));
// The half that the form reads, as an input of that name.
class HalfOf<Half2 h, string name> {
  dag D = !if(h.IsUpper, (h.Narrow !con(!dag(G_EXTRACT, [h.From.Value], [name]), (G_EXTRACT 64))),
              !dag(h.Narrow, ?, [name]));
}

// The first `numWide` inputs are wide already.
class Long<Half2 h, int numWide, int count, code text, bit accumulates = false,
           string immediate = "">
    : Inst<(outs FPR128:$d),
           !con(InputsOf<!listsplat(FPR128, numWide) #
                         !listsplat(h.From.Class, !sub(count, numWide))>.D,
                !if(!empty(immediate), (ins), (ins Immediate:$k)))>,
      Means<ForElements<!cast<string>(h.Wide.Count),
                        !foreach(i, !range(count),
                                 !if(!and(h.IsUpper, !ge(i, numWide)), "high_half($", "($") #
                                                   !add(i, 1) # ")"), text, immediate>.Text> {
  let Constraints = !if(accumulates, "$a = $d", "");
}

def : SemanticFunctions<[{
  saturated_product(a, b) = clamp_signed(doubled_product(a, b), 2 * width(a));
}]>;
def : NeonElements<"sqdmull", 2, "saturated_product(a, b)">;
def : NeonElements<"pmull", 2, "carryless(uwide(a), b)">;
foreach s = Signednesses in
  def : NeonElements<s.Lower # "mull", 2, s.Lower # "wide(a) * " # s.Lower # "wide(b)">;

foreach h = WideningForms in {
  defvar V = h.Wide.Value;
  defvar a = HalfOf<h, "a">.D;
  defvar b = HalfOf<h, "b">.D;
  defvar c = HalfOf<h, "c">.D;
  foreach s = Signednesses in {
    defvar L = s.Letter;
    defvar wide = s.Lower # "wide";
    defvar extend = s.Extension;
    def L#SHLL#h.From.Name#_shift
        : Long<h, 0, 1, wide # "(a) << k", false, "left_by($k, " # h.From.Size # ")">;
    defvar shift = Named<L # "SHLL" # h.From.Name # "_shift">.I;
    foreach op = !if(!eq(s, Signed), [G_SEXT], [G_ZEXT, G_ANYEXT]) in
      def : Pat<(V (op a)), (shift $a, 0)>;
    def : Pat<(V (G_SHL (extend a), (V EachAmount))), (shift $a, $k)>, IsLeftAmount<h.From>;

    foreach each = [["ADD", "+"], ["SUB", "-"]] in {
      defvar op = Named<"G_" # each[0]>.I;
      def L#each[0]#"L"#h.Suffix : Long<h, 0, 2, wide # "(a) " # each[1] # " " # wide # "(b)">;
      def L#each[0]#"W"#h.Suffix : Long<h, 1, 2, "a " # each[1] # " " # wide # "(b)">;
      def : Pat<(V (op (extend a), (extend b))), (Named<L # each[0] # "L" # h.Suffix>.I $a, $b)>;
      def : Pat<(V (op $a, (extend b))), (Named<L # each[0] # "W" # h.Suffix>.I $a, $b)>;
    }

    defvar factors = [(G_MUL (extend b), (extend c)), (Neon<s.Lower # "mull">.I b, c)];
    def L#MULL#h.Suffix : Long<h, 0, 2, wide # "(a) * " # wide # "(b)">;
    foreach product = factors in
      def : Pat<(V product), (Named<L # "MULL" # h.Suffix>.I $b, $c)>;
    foreach each = [["MLAL", "+", "ADD"], ["MLSL", "-", "SUB"]] in {
      def L#each[0]#h.Suffix
          : Long<h, 1, 3, "a " # each[1] # " " # wide # "(b) * " # wide # "(c)", true>;
      let AddedComplexity = 5 in
      foreach product = factors in
        def : Pat<(V (Named<"G_" # each[2]>.I $a, (V:$product product))),
                  (Named<L # each[0] # h.Suffix>.I $a, $b, $c)>, GuardedBy<"hasOneUse($product)">;
    }

    def L#ABDL#h.Suffix : Long<h, 0, 2, "abs(" # wide # "(a) - " # wide # "(b))">;
    foreach distance = [(G_ABS (G_SUB (extend a), (extend b))),
                        (G_ZEXT (h.Narrow (Neon<s.Lower # "abd">.I a, b)))] in
      def : Pat<(V distance), (Named<L # "ABDL" # h.Suffix>.I $a, $b)>;
  }

  if !eq(h.From.Size, 8) then {
    def PMULL#h.From.Name : Long<h, 0, 2, "carryless(uwide(a), b)">;
    def : Pat<(V (int_aarch64_neon_pmull a, b)), (Named<"PMULL" # h.From.Name>.I $a, $b)>;
  } else {
    def SQDMULL#h.Suffix : Long<h, 0, 2, "saturated_product(a, b)">;
    def : Pat<(V (int_aarch64_neon_sqdmull a, b)), (Named<"SQDMULL" # h.Suffix>.I $a, $b)>;
  }
}

def SQDMULLi32 : Inst<(outs FPR64:$d), (ins FPR32:$a, FPR32:$b)>,
    Means<"saturated_product($a, $b)">;
def : NeonMeans<"sqdmulls.scalar", "saturated_product($1, $2)">;
def : Pat<(Lane<64>.Float (int_aarch64_neon_sqdmulls_scalar OneHalfWord.Value:$a,
        OneHalfWord.Value:$b)), (SQDMULLi32 $a, $b)>;

// Neighbours are added, and with the second kind to what is there.
foreach s = Signednesses in {
  defvar sum = s.Lower # "wide(low_half(X)) + " # s.Lower # "wide(high_half(X))";
  def : NeonElements<s.Lower # "addlp", 1, !subst("X", "a", sum)>;
  foreach from = UpToWords in {
    defvar to = Arrangement<!div(from.Count, 2), !mul(from.Size, 2)>;
    defvar suffix = from.Name # "_" # to.Name;
    defvar pairs = (Neon<s.Lower # "addlp">.I from.Value:$b);
    def s.Letter#ADDLP#suffix : OnElements<to, 1, !subst("X", "a", sum)>;
    def s.Letter#ADALP#suffix : OnElements<to, 2, "a + " # !subst("X", "b", sum), true>;
    def : Pat<(to.Value pairs), (Named<s.Letter # "ADDLP" # suffix>.I $b)>;
    def : Pat<(to.Value (G_ADD $a, (to.Value pairs))),
              (Named<s.Letter # "ADALP" # suffix>.I $a, $b)>;
  }
}

// The ones of wider elements are counted by bytes.
foreach bytes = Bytes in {
  defvar count = (Named<"CNT" # bytes.Name>.I $a);
  defvar halves = Arrangement<!div(bytes.Count, 2), 16>;
  defvar words = Arrangement<!div(bytes.Count, 4), 32>;
  defvar ofHalves = (Named<"UADDLP" # bytes.Name # "_" # halves.Name>.I count);
  defvar ofWords = (Named<"UADDLP" # halves.Name # "_" # words.Name>.I ofHalves);
  def : Pat<(halves.Value (G_CTPOP halves.Value:$a)), ofHalves>;
  def : Pat<(words.Value (G_CTPOP words.Value:$a)), ofWords>;
  if !eq(bytes.Bits, 128) then
    def : Pat<(TwoWords (G_CTPOP TwoWords:$a)), (UADDLPv4i32_v2i64 ofWords)>;
}

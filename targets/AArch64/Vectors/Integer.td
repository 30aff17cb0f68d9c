// Integer arithmetic and logic whose result has the arrangement of its inputs.

def : SemanticFunctions<[{
  halved(x, n) = trunc(ashr(x, 1), n);
  carryless(a, b) = width(b) == 1 ? (b ? a : 0) :
      (b[0] ? a : 0) ^ carryless(a << 1, b[width(b) - 1 : 1]);
  doubled_product(a, b) = sext(swide(a) * swide(b), longer(a)) << 1;
}]>;

defm "" : Lanewise<"ADD", 2, WithOneWord, "a + b", [G_ADD]>;
defm "" : Lanewise<"SUB", 2, WithOneWord, "a - b", [G_SUB]>;
defm "" : Lanewise<"NEG", 1, WithOneWord, "-a">;
defm "" : Lanewise<"ABS", 1, WithOneWord, "abs(a)", [G_ABS], "abs">;
defm "" : Lanewise<"MUL", 2, UpToWords, "a * b", [G_MUL]>;
defm "" : Lanewise<"MLA", 3, UpToWords, "a + b * c", accumulates = true>;
defm "" : Lanewise<"MLS", 3, UpToWords, "a - b * c", accumulates = true>;
defm "" : Lanewise<"PMUL", 2, Bytes, "carryless(a, b)", [], "pmul">;
defm "" : Lanewise<"CLZ", 1, UpToWords, "clz(a)", [G_CTLZ, G_CTLZ_ZERO_UNDEF]>;
defm "" : Lanewise<"CLS", 1, UpToWords, "leading_signs(a)", [], "cls">;
defm "" : Lanewise<"CNT", 1, Bytes, "popcount(a)", [G_CTPOP]>;
defm "" : Lanewise<"RBIT", 1, Bytes, "reverse(a)", [G_BITREVERSE]>;

// The letter in the names of instructions, and what goes with it.
class Signedness<string letter, string widen, string clamp, Instruction extension> {
  string Letter = letter;
  string Lower = !tolower(letter);
  string Widen = widen;
  string Clamp = clamp;
  Instruction Extension = extension;
}
def Signed : Signedness<"S", "signed", "clamp_signed", G_SEXT>;
def Unsigned : Signedness<"U", "unsigned", "clamp_unsigned", G_ZEXT>;
defvar Signednesses = [Signed, Unsigned];

foreach s = Signednesses in {
  defvar L = s.Letter;
  defvar a = s.Widen # "(a)";
  defvar b = s.Widen # "(b)";
  foreach name = ["min", "max"] in
    defm "" : Lanewise<L # !toupper(name), 2, UpToWords, s.Lower # name # "(a, b)",
                    [Named<"G_" # L # !toupper(name)>.I], s.Lower # name>;
  foreach name = ["add", "sub"] in
    defm "" : Lanewise<L # "Q" # !toupper(name), 2, WithScalars, s.Lower # name # "_sat(a, b)",
                    [Named<"G_" # L # !toupper(name) # "SAT">.I], s.Lower # "q" # name>;
  foreach each = [["hadd", " + " # b], ["rhadd", " + " # b # " + 1"], ["hsub", " - " # b]] in
    defm "" : Lanewise<L # !toupper(each[0]), 2, UpToWords, "halved(" # a # each[1] # ", width(a))",
                       [],
                    s.Lower # each[0]>;
  defm "" : Lanewise<L # "ABD", 2, UpToWords, s.Lower # "max(a, b) - " # s.Lower # "min(a, b)", [],
                  s.Lower # "abd">;
  defm "" : Lanewise<L # "ABA", 3, UpToWords,
                     "a + (" # s.Lower # "max(b, c) - " # s.Lower # "min(b, c))",
                  accumulates = true>;
  foreach each = UpToWords in
    def : Pat<(each.Value (G_ADD $a,
                                 (OneUse<Neon<s.Lower # "abd">.I> each.Value:$b, each.Value:$c))),
              (Named<L # "ABA" # each.Name>.I $a, $b, $c)>;
}

defm "" : Lanewise<"SQABS", 1, WithScalars, "clamp_signed(abs(signed(a)), width(a))", [], "sqabs">;
defm "" : Lanewise<"SQNEG", 1, WithScalars, "clamp_signed(-signed(a), width(a))", [], "sqneg">;
defm "" : Lanewise<"SUQADD", 2, WithScalars, "clamp_signed(signed(a) + unsigned(b), width(a))", [],
                   "suqadd", true>;
defm "" : Lanewise<"USQADD", 2, WithScalars, "clamp_unsigned(unsigned(a) + signed(b), width(a))",
                   [], "usqadd", true>;

// LLVM describes the vector forms of these two as if they worked on floats.
defvar Fractions = Arranged<[16, 32]>.All # [OneHalfWord];
defm "" : Lanewise<"SQDMULH", 2, Fractions,
                   "clamp_signed(ashr(doubled_product(a, b), width(a)), width(a))", [],
                "sqdmulh", countsAsFloat = true>;
defm "" : Lanewise<"SQRDMULH", 2, Fractions,
                "clamp_signed(rounded_down(doubled_product(a, b), width(a)), width(a))", [],
                   "sqrdmulh",
 countsAsFloat = true>;
let Predicates = [HasRDM] in
foreach each = [["sqrdmlah", "+"], ["sqrdmlsh", "-"]] in
  defm "" : Lanewise<!toupper(each[0]), 3, Fractions,
                  "clamp_signed(rounded_down((signed(a) << width(a)) " # each[1] #
                  " doubled_product(b, c), width(a)), width(a))", [], each[0], true>;

// The second factor is one element of a vector of either size.
foreach name = ["sqdmulh", "sqrdmulh"] in
  foreach form = [["lane", "64"], ["laneq", "128"]] in {
    defvar width = !if(!eq(form[1], "64"), 64, 128);
    defvar intrinsic = name # "." # form[0];
    def : NeonMeans<intrinsic, ForElements<"elements($0)", ["$1"],
        "let b = element_at($2, width(a), $3); clamp_signed(" #
                                           !if(!eq(name, "sqdmulh"), "ashr", "rounded_down") #
        "(doubled_product(a, b), width(a)), width(a))">.Text>;
    foreach a = Arranged<[16, 32]>.All in {
      defvar from = Arrangement<!div(width, a.Size), a.Size>;
      def : Pat<(a.Value (Neon<intrinsic>.I a.Value:$a, from.Value:$b, (i32 imm:$j))),
                (Named<!toupper(name) # a.Name>.I
                   $a, (Named<"DUP" # a.Name # "lane">.I AsFull<width, (from.Value $b)>.D, $j))>,
            GuardedBy<"$j >= 0 && $j < " # from.Count>;
    }
  }

foreach name = ["urecpe", "ursqrte"] in
  defm "" : Lanewise<!toupper(name), 1, Arranged<[32]>.All, "unknown(\"" # name # "\", 32, a)", [],
                     name>;

foreach a = Vectors in
  def : Pat<(a.Value (G_SUB (splat (Element 0)), $a)), (Named<"NEG" # a.Name>.I $a)>;
foreach a = UpToWords in {
  def : Pat<(a.Value (G_ADD $a, (Only<G_MUL> $b, $c))), (Named<"MLA" # a.Name>.I $a, $b, $c)>;
  def : Pat<(a.Value (G_SUB $a, (Only<G_MUL> $b, $c))), (Named<"MLS" # a.Name>.I $a, $b, $c)>;
}
defvar TwoWords = InFull<64>.Value;
def : Pat<(TwoWords (G_PTR_ADD $a, TwoWords:$b)), (ADDv2i64 $a, $b)>;

//===-- Logic --------------------------------------------------------------===//

def flipped : PatFrag<(ops node:$x), (G_XOR $x, (splat (Element -1)))>;

foreach a = Bytes in {
  defvar V = Whole<a>.Value;
  defvar result = (outs a.Class:$d);
  foreach each = [["AND", "&"], ["ORR", "|"], ["EOR", "^"], ["BIC", "& ~"], ["ORN", "| ~"]] in
    def each[0]#a.Name : Inst<result, (ins a.Class:$a, a.Class:$b)>, Means<"$a " # each[1] # " $b">;
  def NOT#a.Name : Inst<result, (ins a.Class:$a)>, Means<"~$a">;
  // A later pass picks the form that overwrites the input which is no longer needed.
  def BSP#a.Name : Inst<result, (ins a.Class:$mask, a.Class:$t, a.Class:$f)>,
                   Means<"$mask & $t | ~$mask & $f">;

  def : Pat<(V (G_AND $a, $b)), (Named<"AND" # a.Name>.I $a, $b)>;
  def : Pat<(V (G_OR $a, $b)), (Named<"ORR" # a.Name>.I $a, $b)>;
  def : Pat<(V (G_XOR $a, $b)), (Named<"EOR" # a.Name>.I $a, $b)>;
  def : Pat<(V (G_AND $a, (flipped $b))), (Named<"BIC" # a.Name>.I $a, $b)>;
  def : Pat<(V (G_OR $a, (flipped $b))), (Named<"ORN" # a.Name>.I $a, $b)>;
  def : Pat<(V (flipped $a)), (Named<"NOT" # a.Name>.I $a)>;
  defvar blend = Named<"BSP" # a.Name>.I;
  def : Pat<(V (G_XOR (Only<G_AND> (Only<G_XOR> $t, $f), $mask), $f)), (blend $mask, $t, $f)>;
  def : Pat<(V (G_OR (G_AND $t, $mask), (G_AND $f, (flipped $mask)))), (blend $mask, $t, $f)>;
}
def : Pat<(Full128 (G_SELECT Tested, $t, $f)),
          (BSPv16i8 (DUPv2i64gpr (CSINVXr XZR, XZR, "$code ^ 1")), $t, $f)>;

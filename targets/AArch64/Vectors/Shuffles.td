// Instructions that move elements about. The legalizer finds each by its mask, and builds the
// generic instruction that stands for it.

def : SemanticFunctions<[{
  // The element of that number among those of both inputs.
  among(a, b, i) = element_at(concat(b, a), element_size, i);
  zip(a, b, part) =
      among(a, b, element_index / 2 + (element_index % 2 * 2 + part) * element_count / 2);
  uzp(a, b, part) = among(a, b, 2 * element_index + part);
  trn(a, b, part) = among(a, b, (element_index & -2) + element_index % 2 * element_count + part);
  rev(a, group) = element_at(a, element_size, element_index ^ group / element_size - 1);
  ext(a, b, bytes) { require(bytes < width(a) / 8); low_half(concat(b, a) >> 8 * bytes) }
  looked_up(table, index, otherwise) =
      zext(index, 16) < width(table) / 8 ? element_at(table, 8, zext(index, 16)) : otherwise;
}]>;

class Permutation<dag inputs, code text>
    : Generic<(outs type0:$d), inputs, "for_elements(elements($d), " # text # ")">;

def G_DUP_LANE : Permutation<(ins type0:$a, untyped_imm_0:$j), "element_at($a, element_size, $j)">;
foreach a = Vectors in {
  foreach j = !range(a.Count) in
    def : ShuffleFact<a.Count, a.Size, G_DUP_LANE, !listsplat(j, a.Count), j>;
  def : Pat<(a.Value (G_DUP_LANE $a, timm:$j)),
            (Named<"DUP" # a.Name # "lane">.I AsFull<a.Bits, (a.Value $a)>.D, $j)>,
        GuardedBy<"$j >= 0 && $j < " # a.Count>;
}

// Within each group of so many bits, the elements go backwards.
foreach group = [16, 32, 64] in {
  defvar text = "rev($a, " # group # ")";
  def G_REV#group : Permutation<(ins type0:$a), text>;
  foreach a = !filter(a, UpToWords, !lt(a.Size, group)) in {
    defvar op = Named<"G_REV" # group>.I;
    def REV#group#a.Name : Inst<(outs a.Class:$d), (ins a.Class:$a)>,
                           Means<"for_elements(" # a.Count # ", " # text # ")">;
    def : ShuffleFact<a.Count, a.Size, op,
                      !foreach(i, !range(a.Count), !xor(i, !sub(!div(group, a.Size), 1)))>;
    def : Plainly<a.Value, (op), 1, "REV" # group # a.Name>;
  }
  foreach a = Arranged<[group]>.All in
    def : Plainly<a.Value, (G_BSWAP), 1, "REV" # group # !if(!eq(a.Bits, 64), "v8i8", "v16i8")>;
}

class SourcesOf<string kind, int part, int count> {
  list<int> All = !foreach(i, !range(count), !cond(
    !eq(kind, "zip") : !add(!div(i, 2), !mul(!and(i, 1), count), !mul(part, !div(count, 2))),
    !eq(kind, "uzp") : !add(i, i, part),
    true : !add(!and(i, -2), !mul(!and(i, 1), count), part)));
}
foreach kind = ["zip", "uzp", "trn"] in
  foreach part = [0, 1] in {
    defvar name = !toupper(kind) # !add(part, 1);
    defvar text = kind # "($a, $b, " # part # ")";
    def G_#name : Permutation<(ins type0:$a, type0:$b), text>;
    // With two elements, the three kinds are the same.
    foreach a = !filter(a, Vectors, !or(!gt(a.Count, 2), !eq(kind, "zip"))) in {
      defvar op = Named<"G_" # name>.I;
      def name#a.Name : Inst<(outs a.Class:$d), (ins a.Class:$a, a.Class:$b)>,
                        Means<"for_elements(" # a.Count # ", " # text # ")">;
      def : ShuffleFact<a.Count, a.Size, op, SourcesOf<kind, part, a.Count>.All>;
      def : Plainly<a.Value, (op), 2, name # a.Name>;
    }
  }

// The even halves of two vectors are their truncations.
foreach size = [8, 16, 32] in {
  defvar V = InFull<!mul(2, size)>.Value;
  defvar H = InHalf<size>.Value;
  let AddedComplexity = 2 in
  def : Pat<(InFull<size>.Value (G_CONCAT_VECTORS (H (G_TRUNC V:$a)), (H (G_TRUNC V:$b)))),
            (Named<"UZP1" # InFull<size>.Name>.I $a, $b)>;
}

def G_EXT : Generic<(outs type0:$d), (ins type0:$a, type0:$b, untyped_imm_0:$bytes),
                    "ext($a, $b, $bytes)">;
foreach a = Vectors in
  foreach start = !range(1, a.Count) in
    def : ShuffleFact<a.Count, a.Size, G_EXT, !range(start, !add(start, a.Count)),
                      !mul(start, !div(a.Size, 8))>;
foreach a = Bytes in {
  def EXT#a.Name : Inst<(outs a.Class:$d), (ins a.Class:$a, a.Class:$b, Immediate:$bytes)>,
                   Means<"ext($a, $b, $bytes)">;
  def : Pat<(Whole<a>.Value (G_EXT $a, $b, timm:$bytes)), (Named<"EXT" # a.Name>.I $a, $b, $bytes)>;
}

// Each has the top halves of its products.
foreach s = Signednesses in
  foreach size = [8, 16, 32] in {
    defvar multiply = s.Letter # "MULL";
    def : Pat<(InFull<size>.Value (Named<"G_" # s.Letter # "MULH">.I $a, $b)),
              (Named<"UZP2" # InFull<size>.Name>.I
                 (Named<multiply # Half2<size, false>.Suffix>.I (Lower $a), (Lower $b)),
                 (Named<multiply # Half2<size, true>.Suffix>.I $a, $b))>;
  }

//===-- Tables -------------------------------------------------------------===//

defvar CountNames = ["", "One", "Two", "Three", "Four"];
// A run of registers, made of the values of these names.
class RunOf<int width, list<string> names, string letter = !if(!eq(width, 64), "D", "Q")> {
  RegisterClass Class = !if(!eq(!size(names), 1), !cast<RegisterClass>("FPR" # width),
                            !cast<RegisterClass>(!interleave(!listsplat(letter,
                                    !if(!eq(!size(names), 1), 2, !size(names))), "")));
  list<SubRegIndex> Indices =
      !foreach(i, !range(names), !cast<SubRegIndex>(!tolower(letter) # "sub" # i));
  dag D = !if(!eq(!size(names), 1), !dag(COPY, ?, names),
              !foldl((REG_SEQUENCE Class), !range(names), all, i,
                     !con(all, !dag(REG_SEQUENCE, ?, [names[i]]), (REG_SEQUENCE Indices[i]))));
}
class Numbered<string stem, int count> { list<string> Names =
    !foreach(i, !range(count), stem # i); }
// The inputs from `first` on, as one value.
class InRow<int first, int count> {
  string Text = "concat(" # !interleave(!foreach(i, !range(count), "$" #
                                                 !sub(!add(first, count), !add(i, 1))), ", ") # ")";
}

foreach count = 1...4 in {
  defvar names = Numbered<"t", count>.Names;
  defvar run = RunOf<128, names>;
  defvar tables = !dag(ops, !listsplat(InFull<8>.Value, count), names);
  def : NeonMeans<"tbl" # count, "for_elements(elements($0), looked_up(" # InRow<1, count>.Text #
                                 ", element($" # !add(count, 1) # "), zext(0, 8)))">;
  def : NeonMeans<"tbx" # count, "for_elements(elements($0), looked_up(" # InRow<2, count>.Text #
                                 ", element($" # !add(count, 2) # "), element($1)))">;
  foreach a = Bytes in {
    defvar suffix = !strconcat(a.Name, CountNames[count]);
    defvar inputs = (ins run.Class:$table, a.Class:$indices);
    defvar each = "for_elements(" # a.Count # ", looked_up($table, element($indices), ";
    def TBL#suffix : Inst<(outs a.Class:$d), inputs>, Means<each # "zext(0, 8)))">;
    let Constraints = "$old = $d" in
    def TBX#suffix : Inst<(outs a.Class:$d), !con((ins a.Class:$old), inputs)>,
        Means<each # "element($old)))">;
    defvar given = !con(tables, (ops a.Value:$indices));
    def : Pat<(a.Value !setdagop(given, Neon<"tbl" # count>.I)),
              (Named<"TBL" # suffix>.I run.D, $indices)>;
    def : Pat<(a.Value !setdagop(!con((ops a.Value:$old), given), Neon<"tbx" # count>.I)),
              (Named<"TBX" # suffix>.I $old, run.D, $indices)>;
  }
}

def G_TABLE : Generic<(outs type0:$d), (ins type0:$a, type0:$b, type1:$indices), [{
  for_elements(elements($indices), looked_up(concat($b, $a), element($indices), zext(0, 8)))
}]>;
def G_TABLE_OF_ONE : Generic<(outs type0:$d), (ins type0:$a, type1:$indices), [{
  for_elements(elements($indices), looked_up($a, element($indices), undef(8)))
}]>;
def : TargetFact<"tableLookUps", (ops G_TABLE_OF_ONE, G_TABLE), HasNEON>;
def : Pat<(AnyFull (G_TABLE_OF_ONE $a, InFull<8>.Value:$indices)), (TBLv16i8One $a, $indices)>;
def : Pat<(AnyHalf (G_TABLE_OF_ONE $a, InHalf<8>.Value:$indices)),
          (TBLv8i8One (Widened $a), $indices)>;
def : Pat<(AnyFull (G_TABLE $t0, $t1, InFull<8>.Value:$indices)),
          (TBLv16i8Two RunOf<128, ["t0", "t1"]>.D, $indices)>;
def : Pat<(AnyHalf (G_TABLE $a, $b, InHalf<8>.Value:$indices)),
          (TBLv8i8One (Joined $a, $b), $indices)>;

// Loads and stores of several registers. A *structure* has one element for each of them, and those
// lie side by side in memory.

def : SemanticFunctions<[{
  // Takes rows of `length` elements to columns.
  transposed(x, size, length) = for_elements(width(x) / size, {
    let rows = element_count / length;
    element_at(x, size, element_index % rows * length + element_index / rows)
  });
  read_structures(p, bits, size, count) = transposed(read(p, bits, 0), size, count);
  write_structures(p, x, size, count) = write(p, transposed(x, size, width(x) / size / count), 0);
  read_to_all(p, bits, size, count) {
    let x = read(p, size * count, 0);
    for_elements(bits / size, element_at(x, size, element_index / (element_count / count)))
  }
  read_to_lane(p, old, i, size, count) {
    let x = read(p, size * count, 0);
    for_elements(count, replace_at(element(old), element(x), i * size))
  }
  write_lane(p, x, i, size, count) =
      write(p, for_elements(count, element_at(element(x), size, i)), 0);
}]>;

foreach count = 2...4 in {
  defvar N = !cast<string>(count);
  defvar inputs = Numbered<"t", count>.Names;
  defvar outputs = Numbered<"r", count>.Names;
  // For the intrinsics, whose first operand is a vector.
  defvar size = "width($0) / elements($0)";
  defvar width = N # " * width($0)";
  defvar after = "$" # count;
  defvar row = InRow<0, count>.Text;
  def : NeonMeans<"ld" # N, "results(read_structures(" # after # ", " # width # ", " # size # ", " #
                  N # "))">;
  def : NeonMeans<"ld1x" # N, "results(read(" # after # ", " # width # ", 0))">;
  def : NeonMeans<"ld" # N # "r",
                  "results(read_to_all(" # after # ", " # width # ", " # size # ", " # N # "))">;
  def : NeonMeans<"ld" # N # "lane", "results(read_to_lane($" # !add(count, count, 1) # ", " #
                  InRow<count, count>.Text #
                                     ", $" # !add(count, count) # ", " # size # ", " # N # "))">;
  def : NeonMeans<"st" # N,
                  "write_structures(" # after # ", " # row # ", " # size # ", " # N # ")">;
  def : NeonMeans<"st1x" # N, "write(" # after # ", " # row # ", 0)">;
  def : NeonMeans<"st" # N # "lane", "write_lane($" # !add(count, 1) # ", " # row # ", " # after #
                  ", " # size # ", " # N # ")">;

  defvar full = RunOf<128, inputs>;
  foreach each = Sizes in {
    defvar at = (ins full.Class:$run, Immediate:$i, GPR64sp:$p);
    defvar rest = "($p, $run, lane($i, " # each # "), " # each # ", " # N # ")";
    let mayLoad = true, Constraints = "$run = $d" in
    def LD#N#i#each : Inst<(outs full.Class:$d), at>, Means<"read_to_lane" # rest>;
    let mayStore = true in
    def ST#N#i#each : Inst<(outs), at>, Means<"write_lane" # rest>;
  }

  foreach a = WithOneWord in {
    defvar run = RunOf<a.Bits, inputs>;
    defvar suffix = CountNames[count] # a.Short;
    defvar shape = ", " # a.Size # ", " # N # ")";
    defvar loads = (ins GPR64sp:$p);
    defvar stores = (ins run.Class:$run, GPR64sp:$p);
    // With one element in a register there is nothing to sort.
    defvar sorted = !if(!eq(a.Count, 1), "1", N) # suffix;
    let mayLoad = true in {
      def LD1#suffix : Inst<(outs run.Class:$d), loads>, Means<"read($p, width($d), 0)">;
      def LD#N#R#a.Short : Inst<(outs run.Class:$d), loads>,
          Means<"read_to_all($p, width($d)" # shape>;
      if !ne(a.Count, 1) then
        def LD#sorted : Inst<(outs run.Class:$d), loads>,
            Means<"read_structures($p, width($d)" # shape>;
    }
    let mayStore = true in {
      def ST1#suffix : Inst<(outs), stores>, Means<"write($p, $run, 0)">;
      if !ne(a.Count, 1) then
        def ST#sorted : Inst<(outs), stores>, Means<"write_structures($p, $run" # shape>;
    }

    defvar results = !dag(set, !listsplat(a.Value, count), outputs);
    defvar given = !dag(ops, !listsplat(a.Value, count), inputs);
    foreach each =
        [["ld" # N, sorted], ["ld1x" # N, "1" # suffix], ["ld" # N # "r", N # "R" # a.Short]] in
      def : Pattern<!con(results, (set (Neon<each[0]>.I X:$p))),
                    [(set $all, (Named<"LD" # each[1]>.I $p))] #
                    !foreach(index, run.Indices, (EXTRACT_SUBREG $all, index))>;
    foreach each = [["st" # N, sorted], ["st1x" # N, "1" # suffix]] in
      def : Pat<!setdagop(!con(given, (ops X:$p)), Neon<each[0]>.I),
                (Named<"ST" # each[1]>.I run.D, $p)>;

    defvar laned = !con(given, (ops (i64 imm:$i), X:$p));
    defvar isLane = "$i >= 0 && $i < " # a.Count;
    defvar whole = !foldl((REG_SEQUENCE full.Class), !range(count), all, i,
        !con(all, (REG_SEQUENCE AsFull<a.Bits, !dag(a.Value, ?, [inputs[i]])>.D, full.Indices[i])));
    def : Pattern<!con(results, (set !setdagop(laned, Neon<"ld" # N # "lane">.I))),
                  [(set $all, (Named<"LD" # N # "i" # a.Size>.I whole, $i, $p))] #
                  !foreach(index, full.Indices,
                           FromFull<a.Bits, (FPR128 (EXTRACT_SUBREG $all, index))>.D)>,
          GuardedBy<isLane>;
    def : Pat<!setdagop(laned, Neon<"st" # N # "lane">.I),
              (Named<"ST" # N # "i" # a.Size>.I whole, $i, $p)>,
          GuardedBy<isLane>;
  }
}

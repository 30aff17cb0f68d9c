// An operation on a pair of floats, of which only the first is read, becomes one on that.

def FloatPairValue : ValueOn<[v2f32], [VGPR]>;

// What gives the second is dead, and goes.
class ElementsOf<string input> {
  dag Split = !con(!dag(G_UNMERGE_VALUES, [GITypeOf<"$d">, GITypeOf<"$d">], [input # "0", input # "1"]),
                   !dag(G_UNMERGE_VALUES, ?, [input]));
}
class FirstOnly<Instruction op, list<string> inputs>
    : Rewrite<(match !con((op FloatPairValue:$pair), !dag(op, ?, inputs)),
                     (G_UNMERGE_VALUES i32:$d, i32:$second, $pair),
                     "hasOneUse($pair) && numUses($second) == 0"),
              !con(!dag(apply, !foreach(input, inputs, ElementsOf<input>.Split), ?),
                   (apply !dag(op, ?, !listconcat(["d"], !foreach(input, inputs, input # "0"))),
                          !dag(op, ?, !listconcat(["second"], !foreach(input, inputs, input # "1")))))>;

def drop_unread_elements : GICombineGroup<[
  FirstOnly<G_FADD, ["a", "b"]>, FirstOnly<G_FMUL, ["a", "b"]>, FirstOnly<G_FMA, ["a", "b", "c"]>,
  FirstOnly<G_FCANONICALIZE, ["a"]>,
  Rewrite<(match (G_BUILD_VECTOR v2i32:$pair, $first, $other), (G_UNMERGE_VALUES i32:$d, i32:$second, $pair)),
          (apply (GIReplaceReg $d, $first), (GIReplaceReg $second, $other))>]>;

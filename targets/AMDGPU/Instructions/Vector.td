// What the instructions of the vector ALU share: the order of their operands, and how they read
// sources and write results. Rules select the 64-bit encodings, which a later pass shrinks.

// The constant bus brings scalar registers to the vector ALU.
def ConstantBus : ReadLimit<SGPR, 1, HasWideBus, 2, [EXEC, EXEC_LO, MODE]>;
def NarrowBus : ReadLimit<SGPR, 1, HasWideBus, 1, ConstantBus.Exempt>;

// Each source follows an operand of the kind in `modifiers`, if that list has one.
class VALU<RegisterClassLike dst, list<DAGOperand> sources, list<DAGOperand> modifiers = [],
           list<DAGOperand> fields = []>
    : Inst<(outs dst:$dst),
           !con(!foldl((ins), !range(sources), all, i,
                       !con(all, !dag(ins, modifiers, !foreach(m, modifiers, "modifiers" # i)),
                            !dag(ins, [sources[i]], ["src" # i]))),
                !dag(ins, fields, !foreach(i, !range(fields),
                                           !cond(!eq(fields[i], Clamp) : "clamp",
                                                 !eq(fields[i], OutputScale) : "scale",
                                                 !eq(fields[i], HalfSelect) : "op_sel",
                                                 true : "field" # i))))>,
      LimitedBy<ConstantBus> {
  let Uses = [EXEC];
}

class Sources<DAGOperand source, int count> {
  list<DAGOperand> List = !listsplat(source, count);
}

// From the lowest, the bits of modifiers negate, take the absolute value, and pick the high half.
// The fourth picks the high half of the result. In a packed instruction the first and third are
// for the low element, and the second and fourth do the same for the high one.
def : SemanticFunctions<[{
  half(x, high) = width(x) == 16 ? x : high ? x[31:16] : x[15:0];
  unsigned_modifiers(m) = require(m[1:0] == 0, "an integer has no sign modifiers");

  integer(x, m) { unsigned_modifiers(m); x }
  integer16(x, m) { unsigned_modifiers(m); half(x, m[2]) }
  integer16_high(x, m) = half(x, m[3]);

  bits(x, m) { let size = m[1] ? fabs(x) : x; m[0] ? fneg(size) : size }
  bits16(x, m) = bits(half(x, m[2]), m);
  bits16_low(x, m) = bits(half(x, m[2]), zext(m[0], 2));
  bits16_high(x, m) = bits(half(x, m[3]), zext(m[1], 2));

  bits32_low(x, m) = bits(m[2] ? high_half(x) : low_half(x), zext(m[0], 2));
  bits32_high(x, m) = bits(m[3] ? high_half(x) : low_half(x), zext(m[1], 2));

  clamps = optional($clamp) != 0;

  place_result(x) = width(x) == width($0) ? x :
                    HasFirst16 && optional($op_sel, -1) == -1 ? zext(x) :
                    optional($modifiers0)[3] ? concat(x, undef(16)) : anyext(x);
}]>;

// A block in which `a`, `b` and `c` are the sources, each read by one of the functions above.
class WithSources<list<string> readers, code text> {
  code Text = "{" # !interleave(!foreach(i, !range(readers),
                                         "let " # !substr("abc", i, 1) # " = " # readers[i] #
                                         "($src" # i # ", optional($modifiers" # i # "));"), "") #
              text # "}";
}
class Computes<string reader, int count, code text>
    : Means<"place_result(" # WithSources<!listsplat(reader, count), text>.Text # ")">;
class ComputesInt16<int count, code text> : Computes<"integer16", count, "trunc(" # text # ", 16)">;
class ComputesPair<string low, string high, int count, code text, int size = 16>
    : Means<"concat(trunc(" # WithSources<!listsplat(high, count), text>.Text # ", " # size # "), " #
            "trunc(" # WithSources<!listsplat(low, count), text>.Text # ", " # size # "))">;
class Tests<string reader, code text>
    : Means<"to_mask(" # WithSources<[reader, reader], text>.Text # ")">;

// Loads and stores.

// What LUI takes, for a signed offset to add the rest.
def upperPart : GuardFunction<["k"], "($k + 0x800 >> 12) & 0xfffff">;

// A sum from another block stays, since folding it would keep its base alive too.
def Address : OperandMatcher<2, [
  MatchCase<(ptradd (G_FRAME_INDEX $object), simm12:$offset), (ops $object, $offset)>,
  MatchCase<(ptradd (ptradd:$far $base, (X imm:$j)), simm12:$k),
            (ops (ADD $base, (LUI "upperPart($j + $k)")), "SignExtend64<12>($j + $k)"),
            "isInt<31>($j) && !isInt<13>($j) && isInRootBlock($far)">,
  MatchCase<(ptradd:$sum $base, simm12:$offset), (ops $base, $offset), "isInRootBlock($sum)">,
  // Neighbouring accesses then share the sum.
  MatchCase<(ptradd $base, (X imm:$k)), (ops (ADDI $base, "firstStep($k)"), "$k - firstStep($k)"),
            "!isInt<12>($k) && isInt<12>($k - firstStep($k))">,
  MatchCase<(ptradd $base, (X imm:$k)),
            (ops (ADD $base, (LUI "upperPart($k)")), "SignExtend64<12>($k)"),
            "!isInt<12>($k) && isInt<31>($k)">,
  MatchCase<(G_FRAME_INDEX $object), (ops $object, 0)>,
  MatchCase<(ops node:$base), (ops $base, 0)>], 0>;
defvar At = (X (Address $base, $offset));

// An aligned access is atomic as it is. For any ordering above monotonic, earlier passes put fences
// around it and weaken it.
let IsAtomicOrderingAcquireOrStronger = false, IsAtomicOrderingReleaseOrStronger = false in {
  class RelaxedLoad<Instruction op> : PatFrag<(ops node:$p), (op $p)>;
  def relaxedStore : PatFrag<(ops node:$x, node:$p), (G_STORE $x, $p)>;
}
class Accesses<int size> : GuardedBy<"memorySize(MI) == " # size>;

class LoadPat<ValueOn value, Instruction op, int size, Instruction inst>
    : Pat<(value (RelaxedLoad<op> At)), (inst $base, $offset)>, Accesses<size>;

multiclass IntegerAccess<int size, Instruction load, Instruction store> {
  def : LoadPat<Int, G_LOAD, size, load>;
  def : Pat<(relaxedStore (Int (RegOrZero $x)), At), (store $x, $base, $offset)>,
        Accesses<size>;
}
// Where either extension will do, `either` is the one with a compressed encoding.
multiclass NarrowAccess<int size, Instruction signed, Instruction unsigned, Instruction either,
                        Instruction store> {
  def : LoadPat<Int, G_SEXTLOAD, size, signed>;
  def : LoadPat<Int, G_ZEXTLOAD, size, unsigned>;
  defm : IntegerAccess<size, either, store>;
}
defm : NarrowAccess<8, LB, LBU, LBU, SB>;
defm : NarrowAccess<16, LH, LHU, LH, SH>;
let Predicates = [IsRV32] in
defm : IntegerAccess<32, LW, SW>;
let Predicates = [IsRV64] in {
  defm : NarrowAccess<32, LW, LWU, LW, SW>;
  defm : IntegerAccess<64, LD, SD>;
}

multiclass FloatAccess<ValueOn value, int size, Instruction load, Instruction store> {
  def : LoadPat<value, G_LOAD, size, load>;
  def : Pat<(relaxedStore value:$x, At), (store $x, $base, $offset)>, Accesses<size>;
}
let Predicates = [HasZfhmin] in
defm : FloatAccess<F16, 16, FLH, FSH>;
let Predicates = [HasF] in
defm : FloatAccess<F32, 32, FLW, FSW>;
let Predicates = [HasD] in
defm : FloatAccess<F64, 64, FLD, FSD>;

// The operands say whether it is for a write, how soon, and whether it is for data.
let Predicates = [HasZicbop] in {
  def : Pat<(G_PREFETCH X:$p, 0, timm, timm), (PREFETCH_R $p, 0)>;
  def : Pat<(G_PREFETCH X:$p, 1, timm, timm), (PREFETCH_W $p, 0)>;
  let AddedComplexity = 10 in
  def : Pat<(G_PREFETCH X:$p, timm, timm, 0), (PREFETCH_I $p, 0)>;
}

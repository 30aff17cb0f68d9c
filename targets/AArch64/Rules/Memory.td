// Loads and stores.

def fitsScaled : GuardFunction<["k", "bytes"], "($k & ~(0xfff * $bytes)) == 0">;
def fitsTwoSteps : GuardFunction<["k", "bytes"], "($k & ~(0x1000000 - $bytes)) == 0">;
def alignmentOf : GuardFunction<["s"], "int64_t(1) << (symbolTraits($s) >> 8 & 63)">;

// A sum from another block stays, since folding it would keep its operands alive too.
class ScaledAddress<int bytes, string scaled = "$k >> " # !logtwo(bytes),
                    string fits = "fitsScaled($k, " # bytes # ")"> : OperandMatcher<2, [
  MatchCase<(G_FRAME_INDEX $object), (ops $object, 0)>,
  MatchCase<(ptradd (G_FRAME_INDEX $object), (X imm:$k)), (ops $object, scaled), fits>,
  MatchCase<(ptradd:$sum $base, (X imm:$k)), (ops $base, scaled), fits # " && isInRootBlock($sum)">,
  // Neighbouring accesses then share the sum.
  MatchCase<(ptradd $base, (X imm:$k)),
            (ops (ADDXri $base, "$k >> 12", 12), !subst("$k", "($k & 0xfff)", scaled)),
            "fitsTwoSteps($k, " # bytes # ") && !" # fits>,
  MatchCase<(G_GLOBAL_VALUE $symbol), (ops (ADRP (Page $symbol)), (InPage $symbol)),
            "IsPaged && isDirect($symbol) && alignmentOf($symbol) >= " # bytes>,
  MatchCase<(G_CONSTANT_POOL $symbol), (ops (ADRP (Page $symbol)), (InPage $symbol)),
            "IsPaged && memoryAlign(MI) >= " # bytes>,
  MatchCase<(ops node:$base), (ops $base, 0)>], 0>;

class UnscaledAddress<int bytes, string suits = "isInt<9>($k) && !fitsScaled($k, " # bytes # ")">
    : OperandMatcher<2, [
  MatchCase<(ptradd (G_FRAME_INDEX $object), (X imm:$k)), (ops $object, $k), suits>,
  MatchCase<(ptradd:$sum $base, (X imm:$k)), (ops $base, $k), suits # " && isInRootBlock($sum)">],
                     3>;

class HalfIndexAddress<int bytes> : OperandMatcher<4, [
  MatchCase<(ptradd:$sum $base, (X (shl (ExtendedHalf $index, $how), (Amount !logtwo(bytes))))),
            (ops $base, $index, "$how >> 5", 1), "isInRootBlock($sum)">,
  MatchCase<(ptradd:$sum $base, (X (ExtendedHalf $index, $how))),
            (ops $base, $index, "$how >> 5", 0),
            "isInRootBlock($sum)">], 2>;

class FullIndexAddress<int bytes> : OperandMatcher<4, [
  MatchCase<(ptradd:$sum $base, (X (shl $index, (Amount !logtwo(bytes))))),
            (ops $base, $index, 0, 1),
            "isInRootBlock($sum)">,
  MatchCase<(ptradd $base, (X imm:$k)), (ops $base, (MOVi64imm $k), 0, 0),
            "!isInt<9>($k) && !fitsTwoSteps($k, " # bytes # ") && hasOneUse($k)">,
  // A sum that is needed anyway takes the shift for nothing.
  MatchCase<(ptradd:$sum $base, X:$index), (ops $base, $index, 0, 0),
            "isInRootBlock($sum) && opcodeOf($index) != G_CONSTANT && "
            "(hasOneUse($sum) || !hasOneUse($index) || "
            " (opcodeOf($index) != G_SHL && opcodeOf($index) != G_AND))">], 1>;

class Addressing<AddressForm form, OperandMatcher matcher, dag operands> {
  AddressForm Form = form;
  dag Input = (X !setdagop(operands, matcher));
  dag Operands = operands;
}
class Addressings<int size, int bytes = !div(size, 8)> {
  list<Addressing> All = [
    Addressing<ScaledForm, ScaledAddress<bytes>, (ops $base, $offset)>,
    Addressing<UnscaledForm, UnscaledAddress<bytes>, (ops $base, $offset)>,
    Addressing<HalfIndexForm, HalfIndexAddress<bytes>, (ops $base, $index, $signed, $scales)>,
    Addressing<FullIndexForm, FullIndexAddress<bytes>, (ops $base, $index, $signed, $scales)>];
}

// An aligned access of up to a word is atomic as it is, but orders nothing.
class IsPlain<int size>
    : GuardedBy<"memorySize(MI) == " # size # " && memoryOrdering(MI) <= " #
                !if(!gt(size, 64), 0, 2)>;

// An access that also gives its address plus a constant. With "pre", it accesses that.
class Indexing<string when> {
  string When = when;
  dag Input = (ops X:$base, (X imm:$k), timm:$first);
  code Guard = "isInt<9>($k) && $first == " # !eq(when, "pre");
}
defvar Indexings = [Indexing<"pre">, Indexing<"post">];
class IsIndexed<Indexing how, int size>
    : GuardedBy<how.Guard # " && memorySize(MI) == " # size # " && memoryOrdering(MI) == 0">;

multiclass Loads<ValueOn value, list<Instruction> ops, int size, string letters,
                 bit zeroes = false> {
  foreach op = ops in
    foreach at = Addressings<size>.All in {
      defvar load =
          !setdagop(at.Operands, Named<"LD" # at.Form.Infix # letters # at.Form.Suffix>.I);
      def : Pat<(value (op at.Input)), !if(zeroes, (Zeroed load), load)>, IsPlain<size>;
    }
  foreach op = ops in
    foreach how = Indexings in {
      defvar indexed = !cast<Instruction>(!subst("G_", "G_INDEXED_", !cast<string>(op)));
      defvar load = (Named<"LDR" # letters # how.When>.I $base, $k);
      def : Pattern<(set value:$d, X:$next, !setdagop(how.Input, indexed)),
                    !if(zeroes, [(set $next, $half, load), (set $d, (Zeroed $half))],
                        [(set $next, $d, load)])>, IsIndexed<how, size>;
    }
}
multiclass Stores<dag value, int size, string letters, dag stored = (ops $x)> {
  foreach at = Addressings<size>.All in
    def : Pat<!setdagop(!con(value, (ops at.Input)), G_STORE),
              !setdagop(!con(stored, at.Operands),
                        Named<"ST" # at.Form.Infix # letters # at.Form.Suffix>.I)>, IsPlain<size>;
  foreach how = Indexings in
    def : Pat<(X !setdagop(!con(value, how.Input), G_INDEXED_STORE)),
              !setdagop(!con(stored, (ops $base, $k)), Named<"STR" # letters # how.When>.I)>,
          IsIndexed<how, size>;
}

def LowHalfOrZero : OperandMatcher<1, [
  MatchCase<(ops 0), (ops WZR)>, MatchCase<(ops X:$x), (ops (LowHalf $x))>], 0>;
foreach i = 0...2 in {
  defvar size = !shl(8, i);
  defvar letter = SizeLetters[i];
  defvar letters = !if(!eq(size, 32), letter, letter # letter);
  defvar extends = [G_LOAD, G_ZEXTLOAD];
  defm : Loads<Narrow, !if(!eq(size, 32), [G_LOAD], extends), size, letters>;
  defm : Loads<X, extends, size, letters, true>;
  defm : Loads<X, [G_SEXTLOAD], size, !if(!eq(size, 32), "SW", "S" # letter # "X")>;
  if !ne(size, 32) then
    defm : Loads<W, [G_SEXTLOAD], size, "S" # letter # "W">;
  defm : Stores<(ops (Narrow (OrZero<HalfWidth> $x))), size, letters>;
  defm : Stores<(ops (X (LowHalfOrZero $x))), size, letters>;
}
defm : Loads<X, [G_LOAD], 64, "X">;
defm : Stores<(ops (X (OrZero<FullWidth> $x))), 64, "X">;

multiclass FloatAccesses<ValueOn value, int size, string letter> {
  defm : Loads<value, [G_LOAD], size, letter>;
  defm : Stores<(ops value:$x), size, letter>;
}
let Predicates = [HasNEON] in {
  defm : FloatAccesses<F16, 16, "H">;
  defm : FloatAccesses<F32, 32, "S">;
  defm : FloatAccesses<Half64, 64, "D">;
  defm : FloatAccesses<Full128, 128, "Q">;
}

// The operands say whether it is for a write, how soon, and whether it is for data.
def : Pat<(G_PREFETCH X:$p, timm:$writes, timm:$soon, timm:$isData),
          (PRFMui "($isData ? ($writes & 1) << 4 : 8) | ($soon & 3 ? (~$soon & 3) << 1 : 1)", $p,
                  0)>;

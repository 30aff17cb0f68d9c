// How a register is divided into elements, and the families that treat all elements alike.

class Arrangement<int count, int size, int total = !mul(count, size)> {
  int Count = count;
  int Size = size;
  int Bits = total;
  string Name = "v" # count # "i" # size;
  string FloatName = "v" # count # "f" # size;
  // In the names of loads and stores.
  string Short = "v" # count # !substr("bhsd", !sub(!logtwo(size), 3), 1);
  RegisterClass Class = !cast<RegisterClass>("FPR" # total);
  // One element of less than a word is a scalar.
  bit IsScalar = !and(!eq(count, 1), !lt(size, 64));
  ValueOn Value = ValueOn<[!cast<ValueType>(!if(IsScalar, "i" # size, Name))], [FPRB]>;
  ValueOn Floats = ValueOn<[!cast<ValueType>(!cond(!eq(size, 8) : Name, IsScalar : "f" # size,
                                                   true : FloatName))], [FPRB]>;
}
defvar Sizes = [8, 16, 32, 64];
class InHalf<int size> : Arrangement<!div(64, size), size>;
class InFull<int size> : Arrangement<!div(128, size), size>;
// The vectors with elements of these sizes, but for that of one element.
class Arranged<list<int> sizes> {
  list<Arrangement> All = !listflatten(!foreach(size, sizes,
      !if(!eq(size, 64), []<Arrangement>, [InHalf<size>]<Arrangement>) #
                                                [InFull<size>]<Arrangement>));
}
defvar Bytes = Arranged<[8]>.All;
defvar UpToWords = Arranged<[8, 16, 32]>.All;
defvar Vectors = Arranged<Sizes>.All;
defvar OneWord = InHalf<64>;
defvar OneHalfWord = Arrangement<1, 32>;
defvar WithOneWord = Vectors # [OneWord];
defvar WithScalars = Vectors # [OneWord, OneHalfWord];

// For what does not care about elements.
def AnyHalf : ValueOn<[v8i8, v4i16, v2i32], [FPRB]>;
def AnyFull : ValueOn<[v16i8, v8i16, v4i32, v2i64], [FPRB]>;
class Whole<Arrangement bytes> { ValueOn Value = !if(!eq(bytes.Bits, 64), AnyHalf, AnyFull); }

def Widened : OutPatFrag<(ops node:$x), (FPR128 (INSERT_SUBREG (IMPLICIT_DEF), $x, dsub))>;
def Lower : OutPatFrag<(ops node:$x), (FPR64 (EXTRACT_SUBREG $x, dsub))>;
// The value as a whole register, and such a register as the value.
class AsFull<int width, dag x> { dag D = !if(!eq(width, 64), (Widened x), (COPY x)); }
class FromFull<int width, dag x> { dag D = !if(!eq(width, 64), (Lower x), x); }

class Only<Instruction op> : PatFrag<(ops node:$a, node:$b), (op $a, $b)> { let HasOneUse = true; }
def splat : PatFrag<(ops node:$x), (G_SPLAT_VECTOR $x)>;
def Element : ValueOn<[i8, i16, i32, i64]>;

def : SemanticFunctions<[{
  element_at(x, size, i) = trunc(x >> i * size, size);
  // The one at hand, of a value that has as many as the result.
  element(x) = element_at(x, width(x) / element_count, element_index);
  element_size = width($0) / element_count;

  longer(x) = 2 * width(x) + 2;
  signed(x) = sext(x, longer(x));
  unsigned(x) = zext(x, longer(x));
  // These take a signed number with room to spare.
  clamp_signed(x, n) = x == sext(trunc(x, n), width(x)) ? trunc(x, n) :
      signed_limit(sext(sign(x), n));
  clamp_unsigned(x, n) = sign(x) ? 0 : x >> n ? -1 : trunc(x, n);
  rounded_down(x, n) = ashr(x + (zext(1, width(x)) << n >> 1), n);
}]>;

// `text` gives one element from those of the inputs, which it calls a, b and c. An immediate is k.
class ForElements<string count, list<string> inputs, code text, string immediate = ""> {
  code Text = !if(!empty(immediate), "", "let k = " # immediate # "; ") #
              "for_elements(" # count # ", { " #
              !interleave(!foreach(i, !range(inputs),
                                   "let " # !substr("abc", i, 1) # " = element(" # inputs[i] #
                                   "); "), "") #
              text # " })";
}
class FirstInputs<int count> {
  list<string> Positions = !foreach(i, !range(count), "$" # !add(i, 1));
  list<string> Names = !foreach(i, !range(count), !substr("abc", i, 1));
  dag Operands = !dag(ops, ?, Names);
}
class InputsOf<list<DAGOperand> classes> { dag D =
    !dag(ins, classes, FirstInputs<!size(classes)>.Names); }
// `op` has no operands yet. It may be a generic instruction or an intrinsic.
class ValuesOf<dag op, list<ValueOn> values> {
  dag D = !setdagop(!dag(ops, values, FirstInputs<!size(values)>.Names), !getdagop(op));
}

class Neon<string name> { Intrinsic I =
    !cast<Intrinsic>("int_aarch64_neon_" # !subst(".", "_", name)); }
class ArmMeans<string name, code text> : IntrinsicSemantics<["llvm.aarch64." # name], text> {
  // So that it can stand with the rules under a `let`.
  list<Predicate> Predicates = [];
}
class NeonMeans<string name, code text> : ArmMeans<"neon." # name, text>;
class NeonElements<string name, int count, code text, bit hasImmediate = false>
    : NeonMeans<name, ForElements<"elements($0)", FirstInputs<count>.Positions, text,
                                  !if(hasImmediate, "sext($" # !add(count, 1) # ", 64)", "")>.Text>;

// With `accumulates`, the result takes the register of the first input.
class OnElements<Arrangement a, int count, code text, bit accumulates = false>
    : Inst<(outs a.Class:$d), InputsOf<!listsplat(a.Class, count)>.D>,
      Means<ForElements<!cast<string>(a.Count), FirstInputs<count>.Positions, text>.Text> {
  let Constraints = !if(accumulates, "$a = $d", "");
}
class Plainly<ValueOn value, dag op, int count, string name>
    : Pat<(value ValuesOf<op, !listsplat(value, count)>.D),
          !setdagop(FirstInputs<count>.Operands, !cast<Instruction>(name))>;

// An instruction for each arrangement, which selects the generic operations and the intrinsic.
multiclass Lanewise<string name, int count, list<Arrangement> all, code text,
                    list<Instruction> ops = [],
                   string intrinsic = "", bit accumulates = false, bit countsAsFloat = false> {
  foreach a = all in {
    def name#a.Name : OnElements<a, count, text, accumulates> {
      let mayRaiseFPException = !and(countsAsFloat, !ne(a.Count, 1));
      let Uses = !if(mayRaiseFPException, [FPCR], []);
    }
    foreach op = !if(!eq(a.Count, 1), []<Instruction>, ops) in
      def : Plainly<a.Value, (op), count, name # a.Name>;
    if !not(!empty(intrinsic)) then
      def : Plainly<a.Value, (Neon<intrinsic>.I), count, name # a.Name>;
  }
  if !not(!empty(intrinsic)) then
    def : NeonElements<intrinsic, count, text>;
}

// Ordered accesses, atomic updates and barriers.

// An ordering, with its letters in names and the greatest of LLVM's numbers that it serves.
class Ordering<string letters, int number, string test = "=="> {
  string Letters = letters;
  int Number = number;
  string Holds = "memoryOrdering(MI) " # test # " " # number;
}
defvar Orderings = [Ordering<"", 2>, Ordering<"A", 4>, Ordering<"L", 5>, Ordering<"AL", 6, ">=">];

// A size of an access, with its letter.
class AtomicSize<int i> {
  string Letter = SizeLetters[i];
  int Bits = !shl(8, i);
  Width In = !if(!eq(i, 3), FullWidth, HalfWidth);
  string Holds = "memorySize(MI) == " # Bits;
}
defvar AtomicSizes = !foreach(i, !range(SizeLetters), AtomicSize<i>);

// `new` is what it stores, given `old` and `x`.
class Update<int size, int ordering, code new> {
  code Text = "let old = read($address, " # size # ", " # ordering # "); " #
              "let x = trunc($value, " # size # "); store(0, $address, " # new # "); zext(old)";
}

let hasSideEffects = true in
foreach size = AtomicSizes in {
  defvar GPR = size.In.Class;
  // These are ordered with each other too, which makes them sequentially consistent.
  let mayLoad = true in
  def LDAR#size.Letter : Inst<(outs GPR:$d), (ins GPR64sp:$address)>,
                         Means<"zext(read($address, " # size.Bits # ", 7))">;
  let mayStore = true in
  def STLR#size.Letter : Inst<(outs), (ins GPR:$value, GPR64sp:$address)>,
                         Means<"write($address, trunc($value, " # size.Bits # "), 7)">;

  defvar swap = "old == trunc($expected, " # size.Bits # ") ? x : old";
  let mayLoad = true, mayStore = true in {
    foreach ordering = Orderings in {
      defvar number = !if(!eq(ordering.Number, 6), 7, ordering.Number);
      foreach op = [["SWP", "x"], ["LDADD", "old + x"], ["LDCLR", "old & ~x"], ["LDSET", "old | x"],
                    ["LDEOR", "old ^ x"], ["LDSMIN", "smin(old, x)"], ["LDSMAX", "smax(old, x)"],
                    ["LDUMIN", "umin(old, x)"], ["LDUMAX", "umax(old, x)"]] in
        def op[0]#ordering.Letters#size.Letter
            : Inst<(outs GPR:$old), (ins GPR:$value, GPR64sp:$address)>,
              Means<Update<size.Bits, number, op[1]>.Text> {
          let hasSideEffects = !ne(op[0], "SWP");
        }
      let Constraints = "$expected = $old" in
      def CAS#ordering.Letters#size.Letter
          : Inst<(outs GPR:$old), (ins GPR:$expected, GPR:$value, GPR64sp:$address)>,
            Means<Update<size.Bits, number, swap>.Text>;
    }
    // A later pass makes a loop of it.
    let Constraints = "@earlyclobber $old, @earlyclobber $scratch", hasSideEffects = false in
    def CMP_SWAP_#size.Bits
        : Inst<(outs GPR:$old, GPR32:$scratch), (ins GPR64:$address, GPR:$expected, GPR:$value)>,
          Means<"$scratch = undef(32); " # Update<size.Bits, 7, swap>.Text>;
  }
}

// Accesses of two words. Legalization makes the generic ones.
defvar SwapsPair = [{
  let x = read($p, 128, 7);
  store(0, $p, x == concat($e1, $e0) ? concat($v1, $v0) : x);
  $d0 = x[63:0]; $d1 = x[127:64]
}];
let mayLoad = true, mayStore = true in {
  def G_WIDE_CMPXCHG : Generic<(outs type0:$d0, type0:$d1),
                               (ins ptype1:$p, type0:$e0, type0:$e1, type0:$v0, type0:$v1),
                               SwapsPair>;
  let Constraints = "@earlyclobber $d0, @earlyclobber $d1, @earlyclobber $scratch",
      hasSideEffects = true in
  def CMP_SWAP_128 : Inst<(outs GPR64common:$d0, GPR64common:$d1, GPR32common:$scratch),
                          (ins GPR64:$p, GPR64:$e0, GPR64:$e1, GPR64:$v0, GPR64:$v1)>,
                     Means<!strconcat("$scratch = undef(32);", SwapsPair)>;
}
let mayLoad = true in {
  def G_WIDE_LOAD
      : Generic<(outs type0:$d0, type0:$d1), (ins ptype1:$p), "results(read($p, 128, 2))">;
  def LDPXi : Inst<(outs GPR64:$d0, GPR64:$d1), (ins GPR64sp:$base, Immediate:$offset)>,
              Means<"results(read($base + 8 * simm($offset, 7), 128, 2))">;
}
let mayStore = true in {
  def G_WIDE_STORE
      : Generic<(outs), (ins type0:$v0, type0:$v1, ptype1:$p), "write($p, concat($v1, $v0), 2)">;
  def STPXi : Inst<(outs), (ins GPR64:$v0, GPR64:$v1, GPR64sp:$base, Immediate:$offset)>,
              Means<"write($base + 8 * simm($offset, 7), concat($v1, $v0), 2)">;
}

// Whether an exclusive store succeeds depends on more than the program, so these are events.
def : SemanticFunctions<[{
  load_exclusive(address, bits, orders) =
      zext(effect_value("exclusive load", bits, address, orders));
  store_exclusive(address, x, orders) = effect_value("exclusive store", 32, address, x, orders);
}]>;
let hasSideEffects = true, mayLoad = true, mayStore = true in
class Barrier<dag outs, dag ins> : Inst<outs, ins>;

foreach orders = [0, 1] in {
  defvar load = ["LDX", "LDAX"][orders];
  defvar store = ["STX", "STLX"][orders];
  defvar prefix = "llvm.aarch64.";
  foreach size = AtomicSizes in {
    def load#R#size.Letter : Barrier<(outs size.In.Class:$d), (ins GPR64sp:$address)>,
        Means<"load_exclusive($address, " # size.Bits # ", " # orders # ")">;
    let Constraints = "@earlyclobber $fails" in
    def store#R#size.Letter
        : Barrier<(outs GPR32:$fails), (ins size.In.Class:$value, GPR64sp:$address)>,
        Means<"store_exclusive($address, trunc($value, " # size.Bits # "), " # orders # ")">;
  }
  def : IntrinsicSemantics<[prefix # !tolower(load) # "r"],
                           "load_exclusive($1, memory_bits, " # orders # ")">;
  def : IntrinsicSemantics<[prefix # !tolower(store) # "r"],
                           "store_exclusive($2, trunc($1, memory_bits), " # orders # ")">;

  defvar loadsPair = "results(effect_value(\"exclusive load\", 128, $2, " # orders # "))";
  defvar storesPair = "store_exclusive($3, concat($2, $1), " # orders # ")";
  def load#PX : Barrier<(outs GPR64:$low, GPR64:$high), (ins GPR64sp:$address)>, Means<loadsPair>;
  let Constraints = "@earlyclobber $fails" in
  def store#PX : Barrier<(outs GPR32:$fails), (ins GPR64:$low, GPR64:$high, GPR64sp:$address)>,
                 Means<storesPair>;
  def : IntrinsicSemantics<[prefix # !tolower(load) # "p"], loadsPair>;
  def : IntrinsicSemantics<[prefix # !tolower(store) # "p"], storesPair>;
}
def CLREX : Barrier<(outs), (ins Immediate:$ignored)>, Means<[{ effect("clrex") }]>;
def : IntrinsicSemantics<["llvm.aarch64.clrex"], [{ effect("clrex") }]>;

foreach name = ["dmb", "dsb", "isb", "hint"] in {
  defvar meaning = "effect(\"" # name # "\", trunc($0, 7))";
  def !toupper(name) : Barrier<(outs), (ins Immediate:$kind)>, Means<meaning>;
  def : IntrinsicSemantics<["llvm.aarch64." # name], meaning>;
}

// The barriers among processors, after loads and after all accesses. Within one thread, any will
// do.
defvar AfterLoads = 9;
defvar AfterAll = 11;
def : Semantics<[MEMBARRIER], [{ effect("dmb", zext(0, 7)) }]>;
def : Semantics<[G_FENCE], [{ effect("dmb", $1 == 0 ? undef(7) : $0 == 4 ? 9 : 11) }]>;

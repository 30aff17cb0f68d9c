// Fences, ordered loads and stores, and atomic updates.

// LLVM's numbers for orderings.
defvar Monotonic = 2;
defvar Acquire = 4;
defvar Release = 5;
defvar AcquireRelease = 6;
defvar SequentiallyConsistent = 7;

// The sets of accesses that a fence orders.
defvar Writes = 1;
defvar Reads = 2;
defvar ReadsAndWrites = 3;

def : Pat<(G_FENCE Acquire, timm), (FENCE Reads, ReadsAndWrites)>;
def : Pat<(G_FENCE Release, timm), (FENCE ReadsAndWrites, Writes)>;
def : Pat<(G_FENCE AcquireRelease, timm), (FENCE_TSO)>;
def : Pat<(G_FENCE SequentiallyConsistent, timm), (FENCE ReadsAndWrites, ReadsAndWrites)>;
// Within one thread, which is scope 0, only the compiler needs to be held back.
let AddedComplexity = 1 in
def : Pat<(G_FENCE timm, 0), (MEMBARRIER)>;

class AtomicWidth<int size, string letter, list<Predicate> predicates = []> {
  int Bits = size;
  string Letter = letter;
  list<Predicate> Predicates = predicates;
  // One instruction can update it.
  list<Predicate> Updatable = !if(!lt(size, 32), [HasZabha], predicates);
  string Holds = "memorySize(MI) == " # size;
}
defvar AtomicWidths = [AtomicWidth<32, "W">, AtomicWidth<64, "D", [IsRV64]>];
defvar AllAtomicWidths = [AtomicWidth<8, "B">, AtomicWidth<16, "H">] # AtomicWidths;

// With Zalasr, earlier passes leave these as they are instead of adding fences.
foreach width = AllAtomicWidths in
let Predicates = width.Predicates # [HasZalasr] in {
  defvar load = Named<"L" # width.Letter # "_AQ">.I;
  defvar isOrdered = width.Holds # " && memoryOrdering(MI) > " # !cast<string>(Monotonic);
  defvar above = "xlen() - " # width.Bits;
  def : Pat<(Int (G_LOAD X:$p)), (load $p)>, GuardedBy<isOrdered>;
  def : Pat<(G_STORE (Int (RegOrZero $x)), X:$p), (Named<"S" # width.Letter # "_RL">.I $x, $p)>,
        GuardedBy<isOrdered>;
  if !lt(width.Bits, 64) then {
    def : Pat<(Int (G_SEXTLOAD X:$p)), (load $p)>, GuardedBy<isOrdered>;
    def : Pat<(Int (G_ZEXTLOAD X:$p)), (SRLI (SLLI (load $p), above), above)>, GuardedBy<isOrdered>;
  }
}

class Ordering<string suffix, int number, string test = "=="> {
  string Suffix = suffix;
  string Holds = "memoryOrdering(MI) " # test # " " # number;
}
defvar Orderings = [Ordering<"", Monotonic>, Ordering<"_AQ", Acquire>, Ordering<"_RL", Release>,
                    Ordering<"_AQRL", AcquireRelease, ">=">];

multiclass AMO<Instruction op, string name, dag value = (GPR $x)> {
  foreach width = AllAtomicWidths in
    foreach ordering = Orderings in
      def : Pat<(Int (op X:$p, $x)),
                (Named<"AMO" # name # "_" # width.Letter # ordering.Suffix>.I value, $p)>,
            Requires<width.Updatable # [HasZaamo]>, GuardedBy<width.Holds # " && " # ordering.Holds>;
}
defm : AMO<G_ATOMICRMW_XCHG, "SWAP">;
defm : AMO<G_ATOMICRMW_ADD, "ADD">;
defm : AMO<G_ATOMICRMW_SUB, "ADD", (SUB X0, $x)>;
defm : AMO<G_ATOMICRMW_AND, "AND">;
defm : AMO<G_ATOMICRMW_OR, "OR">;
defm : AMO<G_ATOMICRMW_XOR, "XOR">;
defm : AMO<G_ATOMICRMW_MIN, "MIN">;
defm : AMO<G_ATOMICRMW_MAX, "MAX">;
defm : AMO<G_ATOMICRMW_UMIN, "MINU">;
defm : AMO<G_ATOMICRMW_UMAX, "MAXU">;

multiclass UpdateLoop<Instruction op, string name, list<Predicate> predicates = [LacksZaamo]> {
  foreach width = AtomicWidths in
    def : Pat<(Int (op X:$p, $x)),
              (Named<"PseudoAtomic" # name # width.Bits>.I $p, $x, "memoryOrdering(MI)")>,
          Requires<width.Predicates # predicates # [HasZalrsc]>, GuardedBy<width.Holds>;
}
defm : UpdateLoop<G_ATOMICRMW_NAND, "LoadNand", []>;
defm : UpdateLoop<G_ATOMICRMW_XCHG, "Swap">;
defm : UpdateLoop<G_ATOMICRMW_ADD, "LoadAdd">;
defm : UpdateLoop<G_ATOMICRMW_SUB, "LoadSub">;
defm : UpdateLoop<G_ATOMICRMW_AND, "LoadAnd">;
defm : UpdateLoop<G_ATOMICRMW_OR, "LoadOr">;
defm : UpdateLoop<G_ATOMICRMW_XOR, "LoadXor">;

foreach width = AllAtomicWidths in
  foreach ordering = Orderings in {
    defvar name = "AMOCAS_" # width.Letter # !if(!eq(width.Bits, 64), "_RV64",
                                                 "") # ordering.Suffix;
    def : Pat<(Int (G_ATOMIC_CMPXCHG X:$p, $expected, $new)), (Named<name>.I $expected, $new, $p)>,
          Requires<width.Updatable # [HasZacas]>, GuardedBy<width.Holds # " && " # ordering.Holds>;
  }

// The loop compares whole registers, and LR.W extends the sign of the word that it loads.
def AsLoadedWord : OperandMatcher<1, [
  MatchCase<(ops node:$x), (ops $x), "IsRV32 || numSignBits($x) > 32">,
  MatchCase<(ops node:$x), (ops (ADDIW $x, 0)), "IsRV64">], 0>;

def : Pat<(X (G_ATOMIC_CMPXCHG X:$p, $expected, $new)),
          (PseudoCmpXchg64 $p, $expected, $new, "memoryOrdering(MI)")>,
      GuardedBy<"memorySize(MI) == 64">, Requires<[HasZalrsc, LacksZacas, IsRV64]>;

def : Pat<(Int (G_ATOMIC_CMPXCHG X:$p, (AsLoadedWord $expected), $new)),
          (PseudoCmpXchg32 $p, $expected, $new, "memoryOrdering(MI)")>,
      GuardedBy<"memorySize(MI) == 32">, Requires<[HasZalrsc, LacksZacas]>;

// Bytes and halves, which an earlier pass has placed in a word.
let Predicates = [HasZalrsc] in {
  foreach name = ["Add", "Sub", "Nand", "Xchg"] in {
    defvar op = !cast<Intrinsic>("int_riscv_masked_atomicrmw_" # !tolower(name));
    defvar kind = !if(!eq(name, "Xchg"), "Swap", "Load" # name);
    defvar loop = Named<"PseudoMaskedAtomic" # kind # 32>.I;
    def : Pat<(X (op X:$p, $x, $mask, timm:$ordering)), (loop $p, $x, $mask, $ordering)>;
  }
  foreach name = ["Max", "Min"] in {
    defvar signed = !cast<Intrinsic>("int_riscv_masked_atomicrmw_" # !tolower(name));
    defvar unsigned = !cast<Intrinsic>("int_riscv_masked_atomicrmw_u" # !tolower(name));
    def : Pat<(X (signed X:$p, $x, $mask, $shift, timm:$ordering)),
              (Named<"PseudoMaskedAtomicLoad" # name # 32>.I $p, $x, $mask, $shift, $ordering)>;
    def : Pat<(X (unsigned X:$p, $x, $mask, timm:$ordering)),
              (Named<"PseudoMaskedAtomicLoadU" # name # 32>.I $p, $x, $mask, $ordering)>;
  }
  def : Pat<(X (int_riscv_masked_cmpxchg X:$p, $expected, $new, $mask, timm:$ordering)),
            (PseudoMaskedCmpXchg32 $p, $expected, $new, $mask, $ordering)>;
}

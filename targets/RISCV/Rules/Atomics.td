// Fences and atomic updates.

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

class AtomicWidth<int size, string suffix, list<Predicate> predicates> {
  int Bits = size;
  string Suffix = suffix;
  list<Predicate> Predicates = predicates;
  string Holds = "memorySize(MI) == " # size;
}
defvar AtomicWidths = [AtomicWidth<32, "_W", []>, AtomicWidth<64, "_D", [IsRV64]>];

multiclass AMO<Instruction op, string name, dag value = (GPR $x)> {
  foreach width = AtomicWidths in
    foreach ordering = [Monotonic, Acquire, Release, AcquireRelease, SequentiallyConsistent] in {
      defvar suffix = !cond(!eq(ordering, Monotonic): "", !eq(ordering, Acquire): "_AQ",
                            !eq(ordering, Release): "_RL", true: "_AQRL");
      def : Pat<(Int (op X:$p, $x)), (Named<"AMO" # name # width.Suffix # suffix>.I value, $p)>,
            Requires<width.Predicates # [HasZaamo]>,
            GuardedBy<width.Holds # " && memoryOrdering(MI) == " # ordering>;
    }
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

// The loop compares whole registers, and LR.W extends the sign of the word that it loads.
def AsLoadedWord : OperandMatcher<1, [
  MatchCase<(ops node:$x), (ops $x), "IsRV32 || numSignBits($x) > 32">,
  MatchCase<(ops node:$x), (ops (ADDIW $x, 0)), "IsRV64">], 0>;

def : Pat<(X (G_ATOMIC_CMPXCHG X:$p, $expected, $new)),
          (PseudoCmpXchg64 $p, $expected, $new, "memoryOrdering(MI)")>,
      GuardedBy<"memorySize(MI) == 64">, Requires<[HasZalrsc, IsRV64]>;

let Predicates = [HasZalrsc] in {
  def : Pat<(Int (G_ATOMIC_CMPXCHG X:$p, (AsLoadedWord $expected), $new)),
            (PseudoCmpXchg32 $p, $expected, $new, "memoryOrdering(MI)")>,
        GuardedBy<"memorySize(MI) == 32">;

  // Bytes and halves, which an earlier pass has placed in a word.
  foreach name = ["Add", "Sub", "Nand", "Xchg"] in {
    defvar op = !cast<Intrinsic>("int_riscv_masked_atomicrmw_" # !tolower(name));
    defvar kind = !if(!eq(name, "Xchg"), "Swap", "Load" # name);
    defvar loop = Named<"PseudoMaskedAtomic" # kind # 32>.I;
    def : Pat<(X (op X:$p, $x, $mask, timm:$ordering)), (loop $p, $x, $mask, $ordering)>;
  }
  def : Pat<(X (int_riscv_masked_cmpxchg X:$p, $expected, $new, $mask, timm:$ordering)),
            (PseudoMaskedCmpXchg32 $p, $expected, $new, $mask, $ordering)>;
}

// Fences, ordered loads and stores, and atomic updates. Without LSE an update is a call of the
// runtime, or an earlier pass has made a loop of it.

def : Pat<(G_FENCE timm, timm), (DMB AfterAll)>, GuardedBy<"MI.getOperand(0).getImm() != 4">;
def : Pat<(G_FENCE 4, timm), (DMB AfterLoads)>;
// Within one thread, which is scope 0, only the compiler needs to be held back.
let AddedComplexity = 10 in
def : Pat<(G_FENCE timm, 0), (MEMBARRIER)>;

class UpdateBy<Instruction op, string name, string change = ""> {
  Instruction Op = op;
  string Name = name;
  string Change = change;
}
defvar Updates = [
  UpdateBy<G_ATOMICRMW_XCHG, "SWP">, UpdateBy<G_ATOMICRMW_ADD, "LDADD">,
  UpdateBy<G_ATOMICRMW_SUB, "LDADD", "SUB">, UpdateBy<G_ATOMICRMW_AND, "LDCLR", "ORN">,
  UpdateBy<G_ATOMICRMW_OR, "LDSET">, UpdateBy<G_ATOMICRMW_XOR, "LDEOR">,
  UpdateBy<G_ATOMICRMW_MIN, "LDSMIN">, UpdateBy<G_ATOMICRMW_MAX, "LDSMAX">,
  UpdateBy<G_ATOMICRMW_UMIN, "LDUMIN">, UpdateBy<G_ATOMICRMW_UMAX, "LDUMAX">];

foreach size = AtomicSizes in {
  defvar w = size.In;
  defvar V = w.UpTo;
  defvar isOrdered = size.Holds # " && memoryOrdering(MI) > 2";
  foreach op = !if(!lt(size.Bits, 32), [G_LOAD, G_ZEXTLOAD], [G_LOAD]) in
    def : Pat<(V (op X:$p)), (Named<"LDAR" # size.Letter>.I $p)>, GuardedBy<isOrdered>;
  def : Pat<(G_STORE (V (OrZero<w> $x)), X:$p), (Named<"STLR" # size.Letter>.I $x, $p)>,
        GuardedBy<isOrdered>;
  if !ne(size.Bits, 64) then
    def : Pat<(G_STORE X:$x, X:$p), (Named<"STLR" # size.Letter>.I (LowHalf $x), $p)>,
          GuardedBy<isOrdered>;

  let Predicates = [HasLSE] in
  foreach ordering = Orderings in {
    defvar suffix = ordering.Letters # size.Letter;
    defvar guard = size.Holds # " && " # ordering.Holds;
    foreach each = Updates in {
      defvar inst = Named<each.Name # suffix>.I;
      def : Pat<(V (each.Op X:$p, $x)),
                !if(!empty(each.Change), (inst $x, $p),
                    (inst (Op<!if(!empty(each.Change), "SUB", each.Change), w, "rr">.I w.Zero, $x),
                          $p))>,
            GuardedBy<guard>;
    }
    def : Pat<(V (G_ATOMIC_CMPXCHG X:$p, $expected, $new)),
              (Named<"CAS" # suffix>.I $expected, $new, $p)>,
          GuardedBy<guard>;
  }
  def : Pat<(V (G_ATOMIC_CMPXCHG X:$p, $expected, $new)),
            (Named<"CMP_SWAP_" # size.Bits>.I $p, $expected, $new)>,
        Requires<[LoopsAtomics]>, GuardedBy<size.Holds>;

  foreach name = ["ldxr", "ldaxr"] in {
    defvar load = (Named<!toupper(name) # size.Letter>.I $p);
    def : Pat<(X (!cast<Intrinsic>("int_aarch64_" # name) X:$p)),
              !if(!eq(size.Bits, 64), load, (Zeroed load))>, GuardedBy<size.Holds>;
  }
  foreach name = ["stxr", "stlxr"] in {
    defvar store = Named<!toupper(name) # size.Letter>.I;
    def : Pat<(W (!cast<Intrinsic>("int_aarch64_" # name) X:$x, X:$p)),
              !if(!eq(size.Bits, 64), (store $x, $p), (store (LowHalf $x), $p))>,
                  GuardedBy<size.Holds>;
  }
}

def : Pattern<(set X:$d0, X:$d1, (G_WIDE_CMPXCHG X:$p, $e0, $e1, $v0, $v1)),
              [(set $d0, $d1, ?, (CMP_SWAP_128 $p, $e0, $e1, $v0, $v1))]>;
def : Pat<(set X:$d0, X:$d1, (G_WIDE_LOAD X:$p)), (LDPXi $p, 0)>;
def : Pat<(G_WIDE_STORE X:$v0, $v1, X:$p), (STPXi $v0, $v1, $p, 0)>;

foreach name = ["ldxp", "ldaxp"] in
  def : Pat<(set X:$low, X:$high, (!cast<Intrinsic>("int_aarch64_" # name) X:$p)),
            (Named<!toupper(name) # "X">.I $p)>;
foreach name = ["stxp", "stlxp"] in
  def : Pat<(W (!cast<Intrinsic>("int_aarch64_" # name) X:$low, X:$high, X:$p)),
            (Named<!toupper(name) # "X">.I $low, $high, $p)>;
def : Pat<(int_aarch64_clrex), (CLREX 15)>;

foreach name = ["dmb", "dsb", "isb", "hint"] in
  def : Pat<(!cast<Intrinsic>("int_aarch64_" # name) (i32 imm:$kind)),
            (Named<!toupper(name)>.I $kind)>,
        GuardedBy<!if(!eq(name, "hint"), "isUInt<7>($kind)", "isUInt<4>($kind)")>;

// Flat and global memory through FLAT and GLOBAL instructions.

// The offset field is signed.
def maxFlatOffset : GuardFunction<[], "HasWideOffsets ? 0x7fffff : HasShortFlatOffsets ? 2047 : 4095">;
def isGlobalOffset : GuardFunction<["k"], "$k >= -maxFlatOffset() - 1 && $k <= maxFlatOffset()">;

//===-- Flat ---------------------------------------------------------------===//

// The hardware picks the kind of memory from the base alone, so the offset must stay in the object.
def FlatAddress : OperandMatcher<2, [
  MatchCase<(plus:$sum $base, imm:$offset), (ops $base, $offset),
            [{HasFlatOffsets && !FeatureFlatOffsetBug && isGlobalOffset($offset) &&
              ($offset >= 0 || HasWideOffsets) && (flagsOf($sum) & MachineInstr::InBounds)}]>,
  MatchCase<(ops node:$p), (ops $p, 0)>]>;

//===-- Global -------------------------------------------------------------===//

def GlobalAddress : OperandMatcher<2, [
  MatchCase<(plus $base, imm:$offset), (ops $base, $offset), "isGlobalOffset($offset)">,
  MatchCase<(ops node:$p), (ops $p, 0)>]>;

// A uniform base and an unsigned 32-bit offset for each lane.
def ScalarPlusVector : OperandMatcher<2, [
  MatchCase<(plus (through_copies SGPR:$base), (zext32 $index)), (ops $base, $index)>,
  MatchCase<(through_copies SGPR:$base), (ops $base, (V_MOV_B32_e32 0)),
            "opcodeOf($base) != G_IMPLICIT_DEF && opcodeOf($base) != G_CONSTANT">]>;

// Whether adding a constant on the vector unit needs no moves for its halves, and so is as cheap
// as adding it on the scalar unit.
def isCheapVectorAdd : GuardFunction<["k"], [{
  !isInlineInteger(int32_t($k)) + !isInlineInteger($k >> 32) < constantBusLimit()
}]>;

// A pointer, and whether it adds a constant that is better left to the vector unit.
def CheapSum : OperandMatcher<2, [
  MatchCase<(plus:$p $base, imm:$k), (ops $p, "isCheapVectorAdd($k)")>,
  MatchCase<(ops node:$p), (ops $p, 0)>]>;

def GlobalScalarAddress : OperandMatcher<3, [
  MatchCase<(plus (ScalarPlusVector $base, $index), imm:$offset), (ops $base, $index, $offset),
            "isGlobalOffset($offset)">,
  // What the field cannot hold of a large offset goes in the vector operand.
  MatchCase<(plus (through_copies SGPR:$base), imm:$offset),
            (ops $base, (V_MOV_B32_e32 "$offset & ~maxFlatOffset()"), "$offset & maxFlatOffset()"),
            "!isGlobalOffset($offset) && isUInt<32>($offset)">,
  MatchCase<(CheapSum (ScalarPlusVector $base, $index), 0), (ops $base, $index, 0)>]>;

defvar Flat = (FlatPointer (FlatAddress $base, $offset));
defvar GlobalAsFlat = (GlobalPointer i64:$base);
defvar Global = (GlobalPointer (GlobalAddress $base, $offset));
defvar GlobalScalar = (GlobalPointer (GlobalScalarAddress $base, $index, $offset));

foreach access = Loads in {
  defvar name = "_LOAD_" # access.W.Name;
  def : LoadPat<LoadRule<access, Flat, "FLAT" # name # access.W.Tail, (ops $base, $offset)>>,
        Requires<!listconcat(access.Predicates, [HasFlat])>;
  if !not(access.W.IsLate) then
    def : LoadPat<LoadRule<access, GlobalAsFlat, "FLAT" # name, (ops $base, 0)>>,
          Requires<!listconcat(access.Predicates, [GlobalIsFlat])>;
  let Predicates = !listconcat(access.Predicates, [HasGlobalInsts]) in {
    def : LoadPat<LoadRule<access, Global, "GLOBAL" # name # access.W.Tail, (ops $base, $offset)>>;
    def : LoadPat<LoadRule<access, GlobalScalar, "GLOBAL" # name # "_SADDR" # access.W.Tail,
                           (ops $base, $index, $offset)>>;
  }
}

// Stores and atomics have their operands in one order.
multiclass FlatWrite<dag flat, dag global, dag globalScalar, string name, string tail,
                     list<Predicate> flatPredicates, list<Predicate> globalPredicates> {
  def : Pat<flat, (Named<"FLAT" # name # tail>.I $base, $x, $offset)>,
        Requires<!listconcat(flatPredicates, [HasFlat])>;
  let Predicates = !listconcat(globalPredicates, [HasGlobalInsts]) in {
    def : Pat<global, (Named<"GLOBAL" # name # tail>.I $base, $x, $offset)>;
    def : Pat<globalScalar, (Named<"GLOBAL" # name # "_SADDR" # tail>.I $index, $x, $base, $offset)>;
  }
}
foreach access = Stores in {
  defvar store = access.Fragment;
  defm : FlatWrite<(store $x, Flat), (store $x, Global), (store $x, GlobalScalar),
                   "_STORE_" # access.W.Name, access.W.Tail, access.Predicates, access.Predicates>;
  if !not(access.W.IsLate) then
    def : Pat<(store $x, GlobalAsFlat), (Named<"FLAT_STORE_" # access.W.Name>.I $base, $x, 0)>,
          Requires<!listconcat(access.Predicates, [GlobalIsFlat])>;
}
foreach atomic = Atomics in
  foreach returns = [true, false] in {
    defvar op = !if(returns, atomic.Returning, Unused<atomic.Returning>);
    defm : FlatWrite<(op Flat, $x), (op Global, $x), (op GlobalScalar, $x),
                     "_ATOMIC_" # atomic.Kind.Name, !if(returns, "_RTN", ""), atomic.Flat,
                     !if(returns, atomic.Global, atomic.GlobalUnused)>;
    if !ne(atomic.Opcode, G_ATOMICRMW_FADD) then
      def : Pat<(op GlobalAsFlat, $x),
                (Named<"FLAT_ATOMIC_" # atomic.Kind.Name # !if(returns, "_RTN", "")>.I $base, $x, 0)>,
            Requires<!listconcat(atomic.Flat, [GlobalIsFlat])>;
  }

// Local memory, through DS instructions.

// Where the base is checked against the bounds before the offset is added, a negative one fails even
// if the sum is in range.
def isDSBase : GuardFunction<["base"], "!ChecksDSBase || signBitIsZero($base)">;

def DSAddress : OperandMatcher<2, [
  MatchCase<(plus $base, imm:$offset), (ops $base, $offset),
            "isUInt<16>($offset) && isDSBase($base)">,
  MatchCase<(G_INTTOPTR (or i32:$base, imm:$offset)), (ops $base, $offset),
            "isUInt<16>($offset) && isDSBase($base) && maskedValueIsZero($base, $offset)">,
  MatchCase<(ops node:$p), (ops $p, 0)>]>;

// Two adjacent elements, each with an 8-bit offset that counts elements. A base that is itself the
// address of the first is within bounds, and so is not negative.
class DSPairAddress<int size> : OperandMatcher<3, [
  MatchCase<(plus $base, imm:$offset), (ops $base, "$offset / " # size, "$offset / " # size # " + 1"),
            "$offset >= 0 && $offset % " # size # " == 0 && isUInt<8>($offset / " # size # " + 1)" #
            " && isDSBase($base)">,
  MatchCase<(ops node:$p), (ops $p, 0, 1)>], 6>;

// Where M0 holds the bound, that is set to the most.
multiclass DSPat<dag input, dag operands, string name, list<Predicate> predicates = [],
                 code guard = ""> {
  def : Pat<input, !setdagop(operands, Named<name # "_gfx9">.I)>,
        Requires<!listconcat(predicates, [LeavesLocalUnbounded])>, GuardedBy<guard>;
  if !empty(!filter(p, predicates, !eq(p, HasCompareStore))) then
    def : Pattern<input, [(set M0, (S_MOV_B32 -1)), !setdagop(operands, Named<name>.I)]>,
          Requires<!listconcat(predicates, [BoundsLocalByM0])>, GuardedBy<guard>;
}

defvar Local = (LocalPointer (DSAddress $base, $offset));

// GDS is a memory that all workgroups share. M0 gives its size.
defvar Region = (RegionPointer (DSAddress $base, $offset));
class RegionPat<dag input, dag operands, string name, list<Predicate> predicates = []>
    : Pattern<input, [(set M0, (S_MOV_B32 "RegionMemorySize")),
                      !setdagop(!con(operands, (ops 1)), Named<name>.I)]>,
      Requires<!listconcat(predicates, [HasGDS])>;
foreach access = !filter(a, SmallLoads, !not(a.W.IsLate)) in {
  defvar rule = LoadRule<access, Region, "DS_READ_" # access.W.DSName, (ops $base, $offset)>;
  def : RegionPat<rule.Input, rule.Operands, rule.Name, access.Predicates>;
}
foreach access = !filter(a, SmallStores, !not(a.W.IsLate)) in {
  defvar store = access.Fragment;
  def : RegionPat<(store $x, Region), (ops $base, $x, $offset), "DS_WRITE_" # access.W.DSName,
                  access.Predicates>;
}

multiclass DSAccess<Access access, dag input, dag operands, string prefix, code guard = ""> {
  defvar name = prefix # access.W.DSName # access.W.Tail;
  if access.W.IsLate then
    def : Pat<input, !setdagop(operands, Named<name>.I)>, Requires<access.Predicates>;
  else
    defm : DSPat<input, operands, name, access.Predicates, guard>;
}
multiclass DSLoad<Access access, code guard = ""> {
  defvar rule = LoadRule<access, Local, "DS_READ_", (ops $base, $offset)>;
  defm : DSAccess<access, rule.Input, rule.Operands, rule.Name, guard>;
}
multiclass DSStore<Access access, code guard = ""> {
  defvar store = access.Fragment;
  defm : DSAccess<access, (store $x, Local), (ops $base, $x, $offset), "DS_WRITE_", guard>;
}
foreach access = SmallLoads in
  defm : DSLoad<access>;
foreach access = SmallStores in
  defm : DSStore<access>;

// A wide access must be aligned to its size. One that is not becomes a pair of halves, unless those
// would be misaligned too and the hardware allows that.
multiclass DSWide<Width width, ValueType type, list<Predicate> predicates, code guard> {
  defm : DSLoad<Access<width, WholeLoad<type>, predicates>, guard>;
  defm : DSStore<Access<width, WholeStore<type>, predicates>, guard>;
}
defm : DSWide<Dword2, v2i32, [], "memoryAlign(MI) >= 8 || (HasUnalignedDS && memoryAlign(MI) < 4)">;
defm : DSWide<Dword3, v3i32, [HasDwordx3], "memoryAlign(MI) >= 16 || HasUnalignedDS">;
defm : DSWide<Dword4, v4i32, [HasDwordx3],
              "memoryAlign(MI) >= 16 || (HasUnalignedDS && memoryAlign(MI) < 4)">;

multiclass DSPair<int size, ValueType type, SubRegIndex first, SubRegIndex second, code guard> {
  defvar address = (LocalPointer (DSPairAddress<size> $base, $offset0, $offset1));
  defvar suffix = "2_B" # !mul(size, 8);
  defm : DSPat<(WholeLoad<type> address), (ops $base, $offset0, $offset1), "DS_READ" # suffix, [],
               guard>;
  defm : DSPat<(WholeStore<type> $x, address),
               (ops $base, (EXTRACT_SUBREG $x, first), (EXTRACT_SUBREG $x, second), $offset0,
                    $offset1), "DS_WRITE" # suffix, [], guard>;
}
defm : DSPair<4, v2i32, sub0, sub1, "memoryAlign(MI) == 4">;
defm : DSPair<8, v4i32, sub0_sub1, sub2_sub3,
              "memoryAlign(MI) == 8 || (HasUnalignedDS && memoryAlign(MI) == 4)">;

foreach atomic = !filter(a, Atomics, !not(!empty(a.Kind.DSName))) in {
  defvar returning = atomic.Returning;
  defvar name = "DS_" # atomic.Kind.DSName;
  foreach returns = !if(!exists<Instruction>(!subst("%", "", name)), [true, false], [true]) in {
    defvar op = !if(returns, returning, Unused<returning>);
    defvar full = !subst("%", !if(returns, "_RTN", ""), name);
    if !exists<Instruction>(full # "_gfx9") then {
      defm : DSPat<(op Local, $x), (ops $base, $x, $offset), full, atomic.Local>;
      def : RegionPat<(op Region, $x), (ops $base, $x, $offset), full, atomic.Local>;
    } else {
      def : Pat<(op Local, $x), (Named<full>.I $base, $x, $offset)>, Requires<atomic.Local>;
    }
  }
}

foreach name = ["append", "consume"] in {
  defvar op = !cast<Intrinsic>("int_amdgcn_ds_" # name);
  foreach space = [LocalPointer, RegionPointer] in
    def : Pattern<(op (space (DSAddress SGPR:$base, $offset)), srcvalue),
                  [(set M0, $base),
                   (Named<"DS_" # !toupper(name)>.I $offset, !eq(space, RegionPointer))]>;
}

// Compare-and-store is compare-and-swap with its operands the other way round.
let HasNoUse = true in
def cmpxchg_unused : PatFrag<(ops node:$p, node:$old, node:$new), (atomic_cmp_swap $p, $old, $new)>;
multiclass DSCompareAndSwap<SDPatternOperator op, string infix> {
  foreach type = [i32, i64] in {
    defvar input = (type (op Local, $expected, $new));
    defm : DSPat<input, (ops $base, $expected, $new, $offset), "DS_CMPST" # infix # type.Size,
                 [LacksCompareStore]>;
    defm : DSPat<input, (ops $base, $new, $expected, $offset), "DS_CMPSTORE" # infix # type.Size,
                 [HasCompareStore]>;
    defvar shared = (type (op Region, $expected, $new));
    def : RegionPat<shared, (ops $base, $expected, $new, $offset), "DS_CMPST" # infix # type.Size,
                    [LacksCompareStore]>;
    def : RegionPat<shared, (ops $base, $new, $expected, $offset),
                    "DS_CMPSTORE" # infix # type.Size, [HasCompareStore]>;
  }
}
defm : DSCompareAndSwap<atomic_cmp_swap, "_RTN_B">;
defm : DSCompareAndSwap<cmpxchg_unused, "_B">;

//===-- Global wave sync ---------------------------------------------------===//

// The resource is the sum of bits 21 to 16 of M0 and a 16-bit offset.
def GWSResource : OperandMatcher<2, [
  MatchCase<(ops imm:$offset), (ops (S_MOV_B32 0), $offset), "isUInt<16>($offset)">,
  MatchCase<(BasePlusConstant SGPR:$base, $offset, $exact), (ops (S_LSHL_B32 $base, 16), $offset),
            "isUInt<16>($offset)">,
  MatchCase<(int_amdgcn_readfirstlane (through_copies (add V32:$base, imm:$offset))),
            (ops (S_LSHL_B32 (V_READFIRSTLANE_B32 $base), 16), $offset), "isUInt<16>($offset)">,
  MatchCase<(ops SGPR:$base), (ops (S_LSHL_B32 $base, 16), 0)>]>;

foreach name = ["init", "barrier", "sema_br"] in {
  defvar input = (!cast<Intrinsic>("int_amdgcn_ds_gws_" # name) $x, (GWSResource $base, $offset));
  defvar inst = Named<"DS_GWS_" # !toupper(name)>.I;
  def : Pattern<input, [(set M0, $base), (inst VGPR_32:$x, $offset)]>, Requires<[HasGWS]>;
  // There the data must be in an even register.
  let AddedComplexity = 1 in
  def : Pattern<input, [(set M0, $base),
                        (inst (REG_SEQUENCE VReg_64, VGPR_32:$x, sub0, VGPR_32:$x, sub1), $offset)]>,
        Requires<[HasGWS, HasAlignedTuples]>;
}
foreach name = ["sema_v", "sema_p", "sema_release_all"] in
  def : Pattern<(!cast<Intrinsic>("int_amdgcn_ds_gws_" # name) (GWSResource $base, $offset)),
                [(set M0, $base), (Named<"DS_GWS_" # !toupper(name)>.I $offset)]>,
        Requires<!if(!eq(name, "sema_release_all"), [HasGWS, Has<FeatureCIInsts>], [HasGWS])>;

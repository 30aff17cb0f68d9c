// FLAT, GLOBAL and SCRATCH instructions.

def : SemanticFunctions<[{
  offset_bits = HasWideOffsets ? 24 : HasShortFlatOffsets ? 12 : 13;
  signed_offset = simm($offset, offset_bits);

  // Local and private memory each appear in a window of the flat addresses.
  window_of(address) = concat(high_half(address) == unknown("local window", 32),
                              high_half(address) == unknown("private window", 32));
  flat_address {
    let address = $addr + (HasWideOffsets ? signed_offset : uimm($offset, offset_bits - 1));
    require(HasFlatOffsets && !FeatureFlatOffsetBug || $offset == 0,
            "this processor ignores a flat offset");
    require(window_of($addr) == window_of(address), "the base alone picks the kind of memory");
    address
  }

  scratch_address(vector, scalar) {
    let address = vector + scalar + signed_offset;
    require(!sign($offset) ||
                !FeatureNegativeScratchBug && (!FeatureUnalignedScratchBug || $offset[1:0] == 0),
            "this processor mishandles such a negative scratch offset");
    require(HasSignedScratch || !sign(vector) && !sign(scalar) || is_wild(address),
            "the registers of a scratch address must not be negative");
    address
  }
  swizzled_address {
    require(!HasSwizzleBug || !uadd_overflows($vaddr[1:0], ($saddr + $offset)[1:0], 0),
            "adding the vector part of a scratch address must not carry out of its low two bits");
    scratch_address($vaddr, $saddr)
  }
}]>;

// An object lies within one window.
def : OverridingFunctions<[{
  leaves_object(base, sum) = width(base) == 64 && window_of(base) != window_of(sum);
}]>;

def InFlat : Place<"named_memory == global_memory ? global_memory : flat_memory", "flat_address">;
def InGlobal : Place<"global_memory", "$addr + signed_offset">;
def InGlobalByScalar : Place<"global_memory", "$saddr + zext($vaddr, 64) + signed_offset">;

defvar FlatFields = (ins i32imm:$offset, Zero:$policy);
defvar FlatUses = [EXEC, FLAT_SCR];

foreach w = LoadWidths in {
  def FLAT_LOAD_#w.Name#w.Tail : LoadFrom<InFlat, w, !con((ins VReg_64:$addr), FlatFields), FlatUses>;
  def GLOBAL_LOAD_#w.Name#w.Tail : LoadFrom<InGlobal, w, !con((ins VReg_64:$addr), FlatFields)>;
  def GLOBAL_LOAD_#w.Name#_SADDR#w.Tail
      : LoadFrom<InGlobalByScalar, w,
                 !con((ins SReg_64_XEXEC_XNULL:$saddr, VGPR_32:$vaddr), FlatFields)>;
}
foreach w = StoreWidths in {
  defvar data = w.Class;
  def FLAT_STORE_#w.Name#w.Tail
      : Store<!con((ins VReg_64:$addr, data:$data), FlatFields), FlatUses>, Writes<InFlat, w>;
  def GLOBAL_STORE_#w.Name#w.Tail
      : Store<!con((ins VReg_64:$addr, data:$data), FlatFields)>, Writes<InGlobal, w>;
  def GLOBAL_STORE_#w.Name#_SADDR#w.Tail
      : Store<!con((ins VGPR_32:$vaddr, data:$data, SReg_64_XEXEC_XNULL:$saddr), FlatFields)>,
        Writes<InGlobalByScalar, w>;
}

multiclass Scratch<string suffix, dag operands, code address> {
  defvar place = Place<"private_memory", address>;
  foreach w = LoadWidths in
    def NAME#LOAD_#w.Name#suffix#w.Tail : LoadFrom<place, w, !con(operands, FlatFields), FlatUses>;
  foreach w = StoreWidths in
    def NAME#STORE_#w.Name#suffix#w.Tail
        : Store<!con(!dag(ins, [w.Class], ["data"]), operands, FlatFields), FlatUses>,
          Writes<place, w>;
}
defm SCRATCH_ : Scratch<"", (ins VGPR_32:$vaddr), "scratch_address($vaddr, 0)">;
defm SCRATCH_ : Scratch<"_SADDR", (ins SReg_32_XEXEC_HI:$saddr), "scratch_address(0, $saddr)">;
defm SCRATCH_ : Scratch<"_SVS", (ins VGPR_32:$vaddr, SReg_32_XEXEC_HI:$saddr), "swizzled_address">;

multiclass FlatAtomic<AtomicKind kind, Place place, dag operands, list<Register> uses = [EXEC]> {
  def "" : Atomic<(outs), !con(operands, FlatFields), uses>, Updates<place, kind, false>;
  def _RTN : Atomic<!dag(outs, [kind.Result], ["dst"]),
                    !con(operands, (ins i32imm:$offset, ReturnsOld:$policy)), uses>,
             Updates<place, kind, true>;
}
foreach kind = AtomicKinds in {
  defvar data = kind.Data;
  defm FLAT_ATOMIC_#kind.Name : FlatAtomic<kind, InFlat, (ins VReg_64:$addr, data:$data), FlatUses>;
  defm GLOBAL_ATOMIC_#kind.Name : FlatAtomic<kind, InGlobal, (ins VReg_64:$addr, data:$data)>;
  defm GLOBAL_ATOMIC_#kind.Name#_SADDR
      : FlatAtomic<kind, InGlobalByScalar,
                   (ins VGPR_32:$vaddr, data:$data, SReg_64_XEXEC_XNULL:$saddr)>;
}

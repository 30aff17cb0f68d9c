// MUBUF instructions. The descriptor decides which memory they reach. The memory operand says which
// it is meant to be, and the descriptor must then suit that.

def : SemanticFunctions<[{
  buffer_space = named_memory == private_memory || named_memory == global_memory ? named_memory :
                 buffer_memory;
  buffer_offset = uimm($offset, 12);

  // Each dword of a lane is followed by that of the next lane, and `soffset` counts them all.
  private_buffer_address(vector, size) {
    let rest = buffer_offset + ($soffset >> lane_bits);
    let address = vector + rest;
    require($rsrc == ScratchResource, "private memory needs the scratch descriptor");
    require(size <= 32, "a lane's private memory is contiguous for only a dword");
    require(!IsSI || address >= rest,
            "on Southern Islands the base of a private address must not be negative");
    address
  }

  global_buffer_address(vector) {
    require($rsrc[114:111] != 0 && !$rsrc[119] && $rsrc[127:126] == 0,
            "global memory needs a valid descriptor that does not add the lane");
    $rsrc[63:0] + vector + zext($soffset, 64) + buffer_offset
  }
  check_buffer_range(size) =
      require(zext($soffset, 64) + $offset + (size - 1) / 32 * 4 < zext($rsrc[95:64], 64),
              "each dword must start within the size that the descriptor gives");

  // An arbitrary descriptor hides the address, so all that goes into it must agree.
  element_address(rsrc, indexes, index, vector, scalar, policy, swizzles) =
      concat(policy[2:0], swizzles[0], rsrc, indexes[0], index & sext(indexes[0], 32), scalar,
             vector);

  buffer_address(indexes, index, vector, size) =
      buffer_space == buffer_memory ?
          element_address($rsrc, indexes, index, zext(vector, 64) + buffer_offset, $soffset,
                          $policy, optional($swizzle)) :
      indexes ? unmodelled("an index into private or global memory") :
      buffer_space == private_memory ? private_buffer_address(vector, size) :
      { check_buffer_range(size); global_buffer_address(zext(vector, 64)) };
  no_register = zext(0, 32);
}]>;

multiclass Buffer<string mode, dag vaddr, Place place> {
  defvar address = !con(vaddr, (ins SReg_128_XNULL:$rsrc, SSrc32:$soffset, i32imm:$offset));
  defvar fields = (ins Zero:$policy, Zero:$swizzle);
  foreach w = !filter(w, LoadWidths, !not(w.IsTrue16)) in
    def NAME#LOAD_#w.Name#mode
        : LoadFrom<place, w, !con(address, !if(w.Keeps, (ins i32imm:$policy, i32imm:$swizzle), fields))>;
  foreach w = !filter(w, StoreWidths, !not(w.IsTrue16)) in {
    defvar operands = !con(!dag(ins, [w.Class], ["data"]), address, fields);
    def NAME#STORE_#w.Name#mode : Store<operands>, Writes<place, w>;
    if !and(!ne(mode, "_ADDR64"), !not(w.IsLate)) then
      def NAME#STORE_#w.Name#mode#_exact : Store<operands>, Writes<place, w>;
  }
  if !or(!eq(mode, "_ADDR64"), !eq(mode, "_OFFSET")) then
    foreach kind = AtomicKinds in {
      defvar data = kind.Data;
      let hasSideEffects = true in {
        def NAME#ATOMIC_#kind.Name#mode
            : Atomic<(outs), !con((ins data:$data), address, (ins Zero:$policy))>,
              Updates<place, kind, false>;
        let Constraints = "$data = $dst" in
        def NAME#ATOMIC_#kind.Name#mode#_RTN
            : Atomic<(outs data:$dst), !con((ins data:$data), address, (ins ReturnsOld:$policy))>,
              Updates<place, kind, true>;
      }
    }
}
class InBuffer<code parts> : Place<"buffer_space", "buffer_address(" # parts # ", size)">;
defm BUFFER_ : Buffer<"_OFFSET", (ins), InBuffer<"0, no_register, no_register">>;
defm BUFFER_ : Buffer<"_OFFEN", (ins VGPR_32:$vaddr), InBuffer<"0, no_register, $vaddr">>;
defm BUFFER_ : Buffer<"_IDXEN", (ins VGPR_32:$vaddr), InBuffer<"1, $vaddr, no_register">>;
defm BUFFER_ : Buffer<"_BOTHEN", (ins VReg_64:$vaddr),
                      InBuffer<"1, low_half($vaddr), high_half($vaddr)">>;
// No range is checked here.
defm BUFFER_ : Buffer<"_ADDR64", (ins VReg_64:$vaddr),
                      Place<"global_memory", "global_buffer_address($vaddr)">>;

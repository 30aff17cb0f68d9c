// DS instructions.

def : SemanticFunctions<[{
  // Where the base is checked against M0 before the offset is added, the sum cannot wrap.
  // `start` is the offset of the access's first part.
  part_of_local(start, offset) {
    let address = $addr + offset;
    require(($gds != 0) == (memory_space == region_memory), "GDS is another memory");
    require(!ChecksDSBase || address >= offset || is_wild($addr + start),
            "on Southern Islands the base of a local address must not be negative");
    address
  }
  check_bound = $gds ? require(M0 == RegionMemorySize, "M0 gives the size of GDS") :
                require(!BoundsLocalByM0 || M0 >= 1 << 16, "M0 must not bound local memory");
  shared_memory = memory_space == region_memory ? region_memory : local_memory;
  check_unbounded = require(!BoundsLocalByM0, "on this processor M0 bounds local memory");
  local_address(offset) = part_of_local(offset, offset);
  // That an access of up to a dword is aligned is the legalizer's business.
  check_local_alignment(size) =
      require(size <= 32 || HasUnalignedDS || memory_align >= (size == 64 ? 8 : 16),
              "a wide local access must be aligned to its size");
  element_of_pair(offset, size) {
    check_local_alignment(size);
    part_of_local(uimm($offset0, 8) * (size / 8), uimm(offset, 8) * (size / 8))
  }
}]>;

def InLocal : Place<"shared_memory",
                    "{ check_local_alignment(size); local_address(uimm($offset, 16)) }">;
def InLocalAtomic : Place<"shared_memory", "local_address(uimm($offset, 16))">;

defvar DSFields = (ins i32imm:$offset, Zero:$gds);
defvar DSPairFields = (ins i32imm:$offset0, i32imm:$offset1, Zero:$gds);

// In the first form, M0 bounds the address.
multiclass DS<dag results, dag operands, bit loads, bit stores, Means meaning> {
  let mayLoad = loads, mayStore = stores in {
    def "" : Atomic<results, !con((ins VGPR_32:$addr), operands), [M0, EXEC]>,
             Means<"check_bound; " # meaning.Meaning>;
    def _gfx9 : Atomic<results, !con((ins VGPR_32:$addr), operands)>,
                Means<"check_unbounded; " # meaning.Meaning>;
  }
}

foreach w = LoadWidths in {
  defvar data = w.Class;
  if w.IsLate then
    def DS_READ_#w.DSName#w.Tail : LoadFrom<InLocal, w, !con((ins VGPR_32:$addr), DSFields)>;
  else
    defm DS_READ_#w.DSName : DS<(outs data:$dst), DSFields, true, false, Reads<InLocal, w>>;
}
foreach w = StoreWidths in {
  defvar data = w.Class;
  if w.IsLate then
    def DS_WRITE_#w.DSName#w.Tail : Store<!con((ins VGPR_32:$addr, data:$data), DSFields)>,
                                    Writes<InLocal, w>;
  else
    defm DS_WRITE_#w.DSName
        : DS<(outs), !con((ins data:$data), DSFields), false, true, Writes<InLocal, w>>;
}

foreach kind = [AtomicCompare32, AtomicCompare64] in {
  defvar data = kind.Result;
  defvar pair = kind.Data;
  defvar two = (ins data:$data0, data:$data1);
  defm DS_READ2_B#data.Size : DS<(outs pair:$dst), DSPairFields, true, false, Means<[{
    let size = width($dst) / 2;
    let first = load(local_memory, element_of_pair($offset0, size), size);
    concat(load(local_memory, element_of_pair($offset1, size), size), first)
  }]>>;
  defm DS_WRITE2_B#data.Size : DS<(outs), !con(two, DSPairFields), false, true, Means<[{
    store(local_memory, element_of_pair($offset0, width($data0)), $data0);
    store(local_memory, element_of_pair($offset1, width($data1)), $data1)
  }]>>;
  // The first takes the expected value first, and the second takes it last.
  foreach op = [["CMPST", "concat($data0, $data1)"], ["CMPSTORE", "concat($data1, $data0)"]] in {
    defm DS_#op[0]#_B#data.Size : DS<(outs), !con(two, DSFields), true, true,
                                     Updates<InLocalAtomic, kind, false, op[1]>>;
    defm DS_#op[0]#_RTN_B#data.Size : DS<(outs data:$dst), !con(two, DSFields), true, true,
                                         Updates<InLocalAtomic, kind, true, op[1]>>;
  }
}
foreach kind = !filter(kind, AtomicKinds, !not(!empty(kind.DSName))) in {
  defvar data = kind.Data;
  defvar operands = !con((ins data:$data), DSFields);
  foreach returns = !if(!eq(!substr(kind.Name, 0, 4), "SWAP"), [true], [true, false]) in {
    defvar name = "DS_" # !subst("%", !if(returns, "_RTN", ""), kind.DSName);
    defvar results = !if(returns, (outs data:$dst), (outs));
    if !or(!eq(kind, AtomicFAdd64), !eq(kind, AtomicPairAdd)) then
      def "" # name : Atomic<results, !con((ins VGPR_32:$addr), operands)>,
                      Updates<InLocalAtomic, kind, returns>;
    else
      defm "" # name : DS<results, operands, true, true, Updates<InLocalAtomic, kind, returns>>;
  }
}

// These add or subtract the count of active lanes, at the address in M0.
foreach name = ["append", "consume"] in {
  defvar event = "effect_value(\"" # name # "\", 32, ";
  def DS_#!toupper(name) : Atomic<(outs VGPR_32:$dst), DSFields, [M0, EXEC]>,
                           Means<event # "M0 + uimm($offset, 16), $gds != 0)">;
  def : IntrinsicMeans<"ds." # name, event # "$1, memory_space == region_memory)">;
}

//===-- Global wave sync ---------------------------------------------------===//

multiclass WaveSync<string name, bit hasData, bit loads = true> {
  defvar event = "effect(\"" # name # "\", ";
  let isConvergent = true, hasSideEffects = true, mayLoad = loads in
  // The class of the data depends on the processor.
  def "" : Atomic<(outs), !con(!if(hasData, (ins unknown:$data), (ins)), (ins i32imm:$offset)),
                  [M0, EXEC]>,
           Means<event # "M0[21:16] + uimm($offset, 16)" # !if(hasData, ", $data[31:0])", ")")>;
  def : IntrinsicMeans<"ds.gws." # name, event # !if(hasData, "$1[5:0], $0)", "$0[5:0])")>;
}
defm DS_GWS_INIT : WaveSync<"init", true, false>;
defm DS_GWS_BARRIER : WaveSync<"barrier", true>;
defm DS_GWS_SEMA_BR : WaveSync<"sema.br", true>;
defm DS_GWS_SEMA_V : WaveSync<"sema.v", false>;
defm DS_GWS_SEMA_P : WaveSync<"sema.p", false>;
defm DS_GWS_SEMA_RELEASE_ALL : WaveSync<"sema.release.all", false>;

//===-- Loads into local memory --------------------------------------------===//

// Each lane's data goes to its own dword from the address in M0. The offset counts on both sides.
def : SemanticFunctions<[{
  to_local(from, to, size, offset, policy) =
      effect("load to local", from, to, zext(size, 8), offset[12:0], cache_policy(policy));
  buffer_source(rsrc, indexes, index, vector, scalar, swizzles) =
      element_address(rsrc, indexes, index, vector, scalar, 0, swizzles);
}]>;
defvar LocalLoadWidths = [UByte, UShort, Dword1, Dword3, Dword4];
foreach w = LocalLoadWidths in {
  defvar rest = ", M0, " # !div(w.Size, 8) # ", $offset, $policy)";
  def GLOBAL_LOAD_LDS_#w.Name
      : Atomic<(outs), (ins VReg_64:$addr, i32imm:$offset, i32imm:$policy), [M0, EXEC]>,
        Means<"to_local($addr" # rest>;
  foreach mode = BufferModes in
    def BUFFER_LOAD_#w.Name#_LDS#mode.Name
        : Atomic<(outs), !con(mode.Address, (ins SReg_128_XNULL:$rsrc, SSrc32:$soffset, i32imm:$offset,
                                                 i32imm:$policy, i32imm:$swizzle)), [EXEC, M0]>,
          Means<"to_local(buffer_source($rsrc, " # mode.Parts # ", $soffset, $swizzle)" # rest>;
}
foreach name = ["global.load.lds", "load.to.lds"] in
  def : IntrinsicMeans<name, "to_local($0, $1, $2, $3, $4)">;
foreach pointer = ["", ".ptr"] in {
  def : IntrinsicMeans<"raw" # pointer # ".buffer.load.lds",
                       "to_local(buffer_source($0, 0, no_register, $3, $4, $6 >> 3), $1, $2, $5, $6)">;
  def : IntrinsicMeans<"struct" # pointer # ".buffer.load.lds",
                       "to_local(buffer_source($0, 1, $3, $4, $5, $7 >> 3), $1, $2, $6, $7)">;
}

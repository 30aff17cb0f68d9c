// MUBUF instructions. The descriptor decides which memory they reach. The memory operand says which
// it is meant to be, and the descriptor must then suit that.

def : SemanticFunctions<[{
  buffer_space = named_memory == private_memory || named_memory == global_memory ? named_memory :
                 buffer_memory;
  buffer_offset = uimm($offset, HasWideOffsets ? 23 : 12);

  // Each dword of a lane is followed by that of the next lane, and `soffset` counts them all.
  private_buffer_address(vector, size) {
    let rest = buffer_offset + ($soffset >> lane_bits);
    let address = vector + rest;
    require($rsrc == ScratchResource, "private memory needs the scratch descriptor");
    require(size <= 32, "a lane's private memory is contiguous for only a dword");
    require(!ChecksPrivateBase || address >= rest,
            "on this processor the base of a private address must not be negative");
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
      concat(cache_policy(policy), swizzles[0], rsrc, indexes[0], index & sext(indexes[0], 32),
             scalar, vector);

  buffer_address(indexes, index, vector, size, is_atomic) =
      buffer_space == buffer_memory ?
          element_address($rsrc, indexes, index, zext(vector, 64) + buffer_offset, $soffset,
                          is_atomic ? $policy & -2 : $policy, optional($swizzle)) :
      indexes ? unmodelled("an index into private or global memory") :
      buffer_space == private_memory ? private_buffer_address(vector, size) :
      { check_buffer_range(size); global_buffer_address(zext(vector, 64)) };
  own_element(indexes, index, vector) =
      element_address($rsrc, indexes, index, zext(vector, 64) + buffer_offset, $soffset, $policy,
                      $swizzle);
  no_register = zext(0, 32);
}]>;

// How an instruction takes its index and its vector offset.
class BufferMode<string name, dag vaddr, code parts> {
  string Name = name;
  dag Address = vaddr;
  code Parts = parts;
  bit Indexes = !eq(!substr(parts, 0, 1), "1");
  bit Offsets = !or(!eq(name, "_OFFEN"), !eq(name, "_BOTHEN"));
}
defvar BufferModes = [
  BufferMode<"_OFFSET", (ins), "0, no_register, no_register">,
  BufferMode<"_OFFEN", (ins VGPR_32:$vaddr), "0, no_register, $vaddr">,
  BufferMode<"_IDXEN", (ins VGPR_32:$vaddr), "1, $vaddr, no_register">,
  BufferMode<"_BOTHEN", (ins VReg_64:$vaddr), "1, low_half($vaddr), high_half($vaddr)">];

// An access whose data the hardware converts, or that adds a word of status. In its address, the tag
// tells it from the others.
class Conversion<string name, string generic, int size, int words, int tag, code guard,
                 list<Predicate> predicates = [], bit stores = true, bit isTyped = false> {
  string Name = name;
  string Generic = generic;
  int Size = size;
  RegisterClass Class = !cast<RegisterClass>(!if(!eq(words, 1), "VGPR_32", "VReg_" # !mul(words, 32)));
  int Tag = tag;
  code Guard = guard;
  list<Predicate> Predicates = predicates;
  bit Stores = stores;
  bit IsTyped = isTyped;
  string Family = !if(isTyped, "TBUFFER_", "BUFFER_");
}
class InWords<string name, string generic, int words, int tag, bit stores, bit isTyped = false>
    : Conversion<name, generic, !mul(words, 32), words, tag,
                 "sizeInBits(MI.getOperand(0)) == " # !mul(words, 32), [], stores, isTyped>;
foreach count = 1...4 in {
  defvar channels = !substr("XYZW", 0, count);
  defvar halves = "memorySize(MI) == " # !mul(count, 16);
  foreach typed = [false, true] in {
    def : InWords<"FORMAT_" # channels, "_FORMAT", count, 0, true, typed>;
    def : Conversion<"FORMAT_D16_" # channels, "_FORMAT_D16", !mul(count, 16),
                     !srl(!add(count, 1), 1), 1, halves, [HasPackedD16], true, typed>;
    def : Conversion<"FORMAT_D16_" # channels # "_gfx80", "_FORMAT_D16", !mul(count, 32), count, 1,
                     halves, [HasUnpackedD16], true, typed>;
  }
  def : InWords<"FORMAT_" # channels # "_TFE", "_FORMAT_TFE", !add(count, 1), 2, false>;
  def : InWords<Dwords[!sub(count, 1)].Name # "_TFE", "_TFE", !add(count, 1), 3, false>;
}
defvar SmallWidths = [UByte, SByte, UShort, SShort];
foreach w = [UByte, UShort] in {
  defvar name = w.Name # "_TFE";
  def : InWords<name, "_" # name, 2, !if(!eq(w, UByte), 4, 5), false>;
}
defvar Conversions = !instances<Conversion>();
def : SemanticFunctions<[{
  converted(tag, address) = concat(zext(tag, 3), optional($format, -1)[7:0], address);
}]>;

multiclass Buffer<string suffix, dag address, Place place, Place atomicPlace, bit isPlain> {
  defvar fields = (ins Zero:$policy, Zero:$swizzle);
  foreach w = !filter(w, LoadWidths, !if(isPlain, !not(w.IsTrue16), !not(w.IsLate))) in
    def NAME#LOAD_#w.Name#suffix
        : LoadFrom<place, w, !con(address, !if(w.Keeps, (ins i32imm:$policy, i32imm:$swizzle), fields))>;
  foreach w = !filter(w, StoreWidths, !if(isPlain, !not(w.IsTrue16), !not(w.IsLate))) in {
    defvar operands = !con(!dag(ins, [w.Class], ["data"]), address, fields);
    def NAME#STORE_#w.Name#suffix : Store<operands>, Writes<place, w>;
    if !and(!ne(suffix, "_ADDR64"), !not(w.IsLate)) then
      def NAME#STORE_#w.Name#suffix#_exact : Store<operands>, Writes<place, w>;
  }
  foreach kind = AtomicKinds in {
    defvar data = kind.Data;
    let hasSideEffects = true in {
      def NAME#ATOMIC_#kind.Name#suffix
          : Atomic<(outs), !con((ins data:$data), address, (ins Zero:$policy))>,
            Updates<atomicPlace, kind, false>;
      let Constraints = "$data = $dst" in
      def NAME#ATOMIC_#kind.Name#suffix#_RTN
          : Atomic<(outs data:$dst), !con((ins data:$data), address, (ins ReturnsOld:$policy))>,
            Updates<atomicPlace, kind, true>;
    }
  }
}

class InBuffer<BufferMode mode, string isAtomic>
    : Place<"buffer_space", "buffer_address(" # mode.Parts # ", size, " # isAtomic # ")">;
foreach mode = BufferModes in
  foreach encoding = ["", "_VBUFFER"] in {
    defvar scalar = !if(!empty(encoding), SSrc32, SReg_32);
    defvar address = !con(mode.Address, (ins SReg_128_XNULL:$rsrc, scalar:$soffset, i32imm:$offset));
    defvar suffix = encoding # mode.Name;
    defm BUFFER_ : Buffer<suffix, address, InBuffer<mode, "0">, InBuffer<mode, "1">, !empty(encoding)>;
    foreach each = Conversions in {
      defvar data = each.Class;
      defvar operands = !con(address, !if(each.IsTyped, (ins i32imm:$format), (ins)),
                             (ins Zero:$policy, Zero:$swizzle));
      defvar where = "formatted_memory, converted(" # each.Tag # ", own_element(" # mode.Parts # ")), ";
      def "" # each.Family # "LOAD_" # each.Name # suffix
          : Load<data, operands>, Means<"anyext(load(" # where # each.Size # "))">;
      if each.Stores then
        def "" # each.Family # "STORE_" # each.Name # suffix # "_exact"
            : Store<!con((ins data:$data), operands)>,
              Means<"store(" # where # "trunc($data, " # each.Size # "))">;
    }
  }

// No range is checked here.
def ByAddress : Place<"global_memory", "global_buffer_address($vaddr)">;
defm BUFFER_ : Buffer<"_ADDR64", (ins VReg_64:$vaddr, SReg_128_XNULL:$rsrc, SSrc32:$soffset,
                                      i32imm:$offset), ByAddress, ByAddress, false>;

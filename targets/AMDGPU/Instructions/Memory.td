// What loads, stores and atomics share in all their encodings: widths, operations and meanings.

// Both kinds of constant memory are global memory.
def : SemanticFunctions<[{
  flat_memory = 0;
  global_memory = 1;
  region_memory = 2;
  local_memory = 3;
  private_memory = 5;
  buffer_memory = 8;
  // What a descriptor reaches through a conversion of formats.
  formatted_memory = 9;
  named_memory = memory_space == 4 || memory_space == 6 ? global_memory : memory_space;
  // No local or private object is here, so nothing is asked of such an access.
  is_wild(address) = address >= 1 << 30;

  cache_policy(aux) = trunc(aux, 5) & (HasScopePolicy ? 31 : FeatureGFX90AInsts ? 23 : 7);
  check_return_bit(returns) = require(optional($policy, returns)[0] == returns,
                                      "the cache policy says whether an atomic returns");
}]>;
def : OverridingFunctions<[{
  load_generic(pointer, size) {
    assume(memory_align < 4 || pointer[1:0] == 0);
    load(named_memory, pointer, size)
  }
  store_generic(pointer, value) = store(named_memory, pointer, value);
}]>;

// One width of access: how the vector memory and the DS encodings name it, its register, and which
// bits of that it moves.
class Width<string name, string dsName, RegisterClass class_, int size = class_.Size,
            string extend = "zext", int firstBit = 0> {
  string Name = name;
  string DSName = dsName;
  RegisterClass Class = class_;
  int Size = size;
  string Extend = extend;
  int FirstBit = firstBit;
  bit IsTrue16 = !eq(class_, VGPR_16);
  string Tail = !if(IsTrue16, "_t16", "");
  // It came late, and so has no DS form that reads M0.
  bit IsLate = !or(IsTrue16, !ne(firstBit, 0));
  // What a load makes of the bits `x`, and the register of which it keeps a part.
  string Result = extend # "(x)";
  bit Keeps = false;
}
// A load into one half of a register.
class HalfWidth<Width plain, bit isHigh>
    : Width<!subst("USHORT", "SHORT", plain.Name) # !if(isHigh, "_D16_HI", "_D16"),
            plain.DSName # !if(isHigh, "_D16_HI", "_D16"), VGPR_32, plain.Size> {
  defvar half = plain.Extend # "(x, 16)";
  let Result = !if(isHigh, "concat(" # half # ", $kept[15:0])", "concat($kept[31:16], " # half # ")");
  let Keeps = true;
  let IsLate = true;
  string Generic = "G_AMDGPU_LOAD_D16_" # !if(isHigh, "HI", "LO") #
                   !if(!eq(plain.Size, 8), "_" # plain.DSName, "");
  Width Plain = plain;
  bit IsHigh = isHigh;
}

def Dword1 : Width<"DWORD", "B32", VGPR_32>;
def Dword2 : Width<"DWORDX2", "B64", VReg_64>;
def Dword3 : Width<"DWORDX3", "B96", VReg_96>;
def Dword4 : Width<"DWORDX4", "B128", VReg_128>;
def UByte : Width<"UBYTE", "U8", VGPR_32, 8>;
def SByte : Width<"SBYTE", "I8", VGPR_32, 8, "sext">;
def UShort : Width<"USHORT", "U16", VGPR_32, 16>;
def SShort : Width<"SSHORT", "I16", VGPR_32, 16, "sext">;
def UByteToHalf : Width<"UBYTE_D16", "U8", VGPR_16, 8>;
def SByteToHalf : Width<"SBYTE_D16", "I8", VGPR_16, 8, "sext">;
def ShortToHalf : Width<"SHORT_D16", "U16", VGPR_16>;
def Byte : Width<"BYTE", "B8", VGPR_32, 8>;
def Short : Width<"SHORT", "B16", VGPR_32, 16>;
def HighByte : Width<"BYTE_D16_HI", "B8_D16_HI", VGPR_32, 8, firstBit = 16>;
def HighShort : Width<"SHORT_D16_HI", "B16_D16_HI", VGPR_32, 16, firstBit = 16>;
def ByteOfHalf : Width<"BYTE", "B8", VGPR_16, 8>;
def ShortOfHalf : Width<"SHORT", "B16", VGPR_16>;

defvar Dwords = [Dword1, Dword2, Dword3, Dword4];
foreach plain = [UByte, SByte, UShort] in
  foreach isHigh = [false, true] in
    def : HalfWidth<plain, isHigh>;
defvar HalfWidths = !instances<HalfWidth>();
defvar LoadWidths = Dwords # [UByte, SByte, UShort, SShort, UByteToHalf, SByteToHalf, ShortToHalf] #
                    !foreach(w, HalfWidths, !cast<Width>(w));
defvar StoreWidths = Dwords # [Byte, Short, HighByte, HighShort, ByteOfHalf, ShortOfHalf];

class Load<RegisterClass dst, dag ins, list<Register> uses = [EXEC]> : Inst<(outs dst:$dst), ins> {
  let mayLoad = true;
  let Uses = uses;
}
class Store<dag ins, list<Register> uses = [EXEC]> : Inst<(outs), ins> {
  let mayStore = true;
  let Uses = uses;
}
class Atomic<dag outs, dag ins, list<Register> uses = [EXEC]> : Inst<outs, ins> {
  let mayLoad = true;
  let mayStore = true;
  let Uses = uses;
}

// One atomic operation: its names, the value that it makes of `old` and `x`, and the classes of its
// result and of its data.
class AtomicKind<string name, string dsName, code update, RegisterClass result,
                 RegisterClass data = result> {
  string Name = name;
  string DSName = dsName;
  code Update = update;
  RegisterClass Result = result;
  RegisterClass Data = data;
}
// DS names put `_RTN` ahead of the type, so they hold a `%` in its place.
multiclass IntegerAtomic<string name, string dsName, code update> {
  def "32" : AtomicKind<name, dsName # "32", update, VGPR_32>;
  def "64" : AtomicKind<name # "_X2", dsName # "64", update, VReg_64>;
}
defm AtomicSwap : IntegerAtomic<"SWAP", "WRXCHG%_B", "x">;
defm AtomicAdd : IntegerAtomic<"ADD", "ADD%_U", "old + x">;
defm AtomicSub : IntegerAtomic<"SUB", "SUB%_U", "old - x">;
defm AtomicAnd : IntegerAtomic<"AND", "AND%_B", "old & x">;
defm AtomicOr : IntegerAtomic<"OR", "OR%_B", "old | x">;
defm AtomicXor : IntegerAtomic<"XOR", "XOR%_B", "old ^ x">;
defm AtomicSMin : IntegerAtomic<"SMIN", "MIN%_I", "smin(old, x)">;
defm AtomicSMax : IntegerAtomic<"SMAX", "MAX%_I", "smax(old, x)">;
defm AtomicUMin : IntegerAtomic<"UMIN", "MIN%_U", "umin(old, x)">;
defm AtomicUMax : IntegerAtomic<"UMAX", "MAX%_U", "umax(old, x)">;
defm AtomicInc : IntegerAtomic<"INC", "INC%_U", "old < x ? old + 1 : 0">;
defm AtomicDec : IntegerAtomic<"DEC", "DEC%_U", "old != 0 && old <= x ? old - 1 : x">;
def AtomicFAdd32 : AtomicKind<"ADD_F32", "ADD%_F32", "fadd(old, x)", VGPR_32>;
def AtomicFAdd64 : AtomicKind<"ADD_F64", "ADD%_F64", "fadd(old, x)", VReg_64>;
def : SemanticFunctions<[{
  add_pairs(a, b) = concat(fadd(high_half(a), high_half(b)), fadd(low_half(a), low_half(b)));
}]>;
def AtomicPairAdd : AtomicKind<"PK_ADD_F16", "PK_ADD%_F16", "add_pairs(old, x)", VGPR_32>;
def AtomicFMin32 : AtomicKind<"FMIN", "MIN%_F32", "fmin(old, x)", VGPR_32>;
def AtomicFMax32 : AtomicKind<"FMAX", "MAX%_F32", "fmax(old, x)", VGPR_32>;
def AtomicFMin64 : AtomicKind<"MIN_F64", "MIN%_F64", "fmin(old, x)", VReg_64>;
def AtomicFMax64 : AtomicKind<"MAX_F64", "MAX%_F64", "fmax(old, x)", VReg_64>;
def : SemanticFunctions<"swap_if_equal(old, x) = old == high_half(x) ? low_half(x) : old;">;
def AtomicCompare32 : AtomicKind<"CMPSWAP", "", "swap_if_equal(old, x)", VGPR_32, VReg_64>;
def AtomicCompare64 : AtomicKind<"CMPSWAP_X2", "", "swap_if_equal(old, x)", VReg_64, VReg_128>;
defvar AtomicKinds = !instances<AtomicKind>();

// The cache policy of an atomic that returns the old value.
def ReturnsOld : Field<1>;

// Where an encoding accesses memory. The address may depend on `size`, which counts bits.
class Place<code space, code address> {
  code Text = "let space = " # space # "; let address = " # address # "; ";
}
class Accesses<Place place, int size, code text>
    : Means<"let size = " # size # "; " # place.Text # text>;
class Reads<Place place, Width w>
    : Accesses<place, w.Size, "let x = load(space, address, size); " # w.Result>;
class LoadFrom<Place place, Width w, dag operands, list<Register> uses = [EXEC]>
    : Load<w.Class, !if(w.Keeps, !con(operands, (ins VGPR_32:$kept)), operands), uses>,
      Reads<place, w> {
  let Constraints = !if(w.Keeps, "$kept = $dst", "");
}
class Writes<Place place, Width w>
    : Accesses<place, w.Size, "store(space, address, trunc($data >> " # w.FirstBit # ", size))">;
class Updates<Place place, AtomicKind kind, bit returns, code data = "$data">
    : Accesses<place, kind.Result.Size,
               "check_return_bit(" # !cast<int>(returns) # "); " #
               "let old = load(space, address, size); let x = " # data # "; " #
               "store(space, address, " # kind.Update # ")" # !if(returns, "; anyext(old)", "")>;

// Loads, stores and atomics, in each of their encodings.

// One width of access: how the vector memory and the DS encodings name it, and its register.
class Width<string name, string dsName, RegisterClass class_> {
  string Name = name;
  string DSName = dsName;
  RegisterClass Class = class_;
  bit IsTrue16 = !eq(class_, VGPR_16);
  string Tail = !if(IsTrue16, "_t16", "");
  // It has no counterpart on Southern Islands, and so no DS form that reads M0.
  bit IsLate = !or(IsTrue16, !ne(!subst("_HI", "", name), name));
}

def Dword1 : Width<"DWORD", "B32", VGPR_32>;
def Dword2 : Width<"DWORDX2", "B64", VReg_64>;
def Dword3 : Width<"DWORDX3", "B96", VReg_96>;
def Dword4 : Width<"DWORDX4", "B128", VReg_128>;
def UByte : Width<"UBYTE", "U8", VGPR_32>;
def SByte : Width<"SBYTE", "I8", VGPR_32>;
def UShort : Width<"USHORT", "U16", VGPR_32>;
def SShort : Width<"SSHORT", "I16", VGPR_32>;
def UByteToHalf : Width<"UBYTE_D16", "U8", VGPR_16>;
def SByteToHalf : Width<"SBYTE_D16", "I8", VGPR_16>;
def ShortToHalf : Width<"SHORT_D16", "U16", VGPR_16>;
def Byte : Width<"BYTE", "B8", VGPR_32>;
def Short : Width<"SHORT", "B16", VGPR_32>;
def HighByte : Width<"BYTE_D16_HI", "B8_D16_HI", VGPR_32>;
def HighShort : Width<"SHORT_D16_HI", "B16_D16_HI", VGPR_32>;
def ByteOfHalf : Width<"BYTE", "B8", VGPR_16>;
def ShortOfHalf : Width<"SHORT", "B16", VGPR_16>;

defvar Dwords = [Dword1, Dword2, Dword3, Dword4];
defvar LoadWidths = Dwords # [UByte, SByte, UShort, SShort, UByteToHalf, SByteToHalf, ShortToHalf];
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

// One atomic operation: its names, and the classes of its result and of its data.
class AtomicKind<string name, string dsName, RegisterClass result, RegisterClass data = result> {
  string Name = name;
  string DSName = dsName;
  RegisterClass Result = result;
  RegisterClass Data = data;
}
// DS names put `_RTN` ahead of the type, so they hold a `%` in its place.
multiclass IntegerAtomic<string name, string dsName> {
  def "32" : AtomicKind<name, dsName # "32", VGPR_32>;
  def "64" : AtomicKind<name # "_X2", dsName # "64", VReg_64>;
}
defm AtomicSwap : IntegerAtomic<"SWAP", "WRXCHG%_B">;
defm AtomicAdd : IntegerAtomic<"ADD", "ADD%_U">;
defm AtomicSub : IntegerAtomic<"SUB", "SUB%_U">;
defm AtomicAnd : IntegerAtomic<"AND", "AND%_B">;
defm AtomicOr : IntegerAtomic<"OR", "OR%_B">;
defm AtomicXor : IntegerAtomic<"XOR", "XOR%_B">;
defm AtomicSMin : IntegerAtomic<"SMIN", "MIN%_I">;
defm AtomicSMax : IntegerAtomic<"SMAX", "MAX%_I">;
defm AtomicUMin : IntegerAtomic<"UMIN", "MIN%_U">;
defm AtomicUMax : IntegerAtomic<"UMAX", "MAX%_U">;
defm AtomicInc : IntegerAtomic<"INC", "INC%_U">;
defm AtomicDec : IntegerAtomic<"DEC", "DEC%_U">;
def AtomicFAdd32 : AtomicKind<"ADD_F32", "ADD%_F32", VGPR_32>;
def AtomicFMin32 : AtomicKind<"FMIN", "MIN%_F32", VGPR_32>;
def AtomicFMax32 : AtomicKind<"FMAX", "MAX%_F32", VGPR_32>;
def AtomicFMin64 : AtomicKind<"MIN_F64", "MIN%_F64", VReg_64>;
def AtomicFMax64 : AtomicKind<"MAX_F64", "MAX%_F64", VReg_64>;
def AtomicCompare32 : AtomicKind<"CMPSWAP", "", VGPR_32, VReg_64>;
def AtomicCompare64 : AtomicKind<"CMPSWAP_X2", "", VReg_64, VReg_128>;
defvar AtomicKinds = !instances<AtomicKind>();

// The cache policy of an atomic that returns the old value.
def ReturnsOld : Field<1>;

//===-- FLAT, GLOBAL and SCRATCH -------------------------------------------===//

defvar FlatFields = (ins i32imm:$offset, Zero:$policy);
defvar FlatUses = [EXEC, FLAT_SCR];

foreach w = LoadWidths in {
  def FLAT_LOAD_#w.Name#w.Tail : Load<w.Class, !con((ins VReg_64:$addr), FlatFields), FlatUses>;
  def GLOBAL_LOAD_#w.Name#w.Tail : Load<w.Class, !con((ins VReg_64:$addr), FlatFields)>;
  def GLOBAL_LOAD_#w.Name#_SADDR#w.Tail
      : Load<w.Class, !con((ins SReg_64_XEXEC_XNULL:$saddr, VGPR_32:$vaddr), FlatFields)>;
}
foreach w = StoreWidths in {
  defvar data = w.Class;
  def FLAT_STORE_#w.Name#w.Tail
      : Store<!con((ins VReg_64:$addr, data:$data), FlatFields), FlatUses>;
  def GLOBAL_STORE_#w.Name#w.Tail : Store<!con((ins VReg_64:$addr, data:$data), FlatFields)>;
  def GLOBAL_STORE_#w.Name#_SADDR#w.Tail
      : Store<!con((ins VGPR_32:$vaddr, data:$data, SReg_64_XEXEC_XNULL:$saddr), FlatFields)>;
}

multiclass Scratch<string suffix, dag address> {
  foreach w = LoadWidths in
    def NAME#LOAD_#w.Name#suffix#w.Tail : Load<w.Class, !con(address, FlatFields), FlatUses>;
  foreach w = StoreWidths in
    def NAME#STORE_#w.Name#suffix#w.Tail
        : Store<!con(!dag(ins, [w.Class], ["data"]), address, FlatFields), FlatUses>;
}
defm SCRATCH_ : Scratch<"", (ins VGPR_32:$vaddr)>;
defm SCRATCH_ : Scratch<"_SADDR", (ins SReg_32_XEXEC_HI:$saddr)>;
defm SCRATCH_ : Scratch<"_SVS", (ins VGPR_32:$vaddr, SReg_32_XEXEC_HI:$saddr)>;

multiclass FlatAtomic<RegisterClass result, dag operands, list<Register> uses = [EXEC]> {
  def "" : Atomic<(outs), !con(operands, FlatFields), uses>;
  def _RTN : Atomic<(outs result:$dst), !con(operands, (ins i32imm:$offset, ReturnsOld:$policy)),
                    uses>;
}
foreach kind = AtomicKinds in {
  defvar data = kind.Data;
  defm FLAT_ATOMIC_#kind.Name : FlatAtomic<kind.Result, (ins VReg_64:$addr, data:$data), FlatUses>;
  defm GLOBAL_ATOMIC_#kind.Name : FlatAtomic<kind.Result, (ins VReg_64:$addr, data:$data)>;
  defm GLOBAL_ATOMIC_#kind.Name#_SADDR
      : FlatAtomic<kind.Result, (ins VGPR_32:$vaddr, data:$data, SReg_64_XEXEC_XNULL:$saddr)>;
}

//===-- MUBUF --------------------------------------------------------------===//

multiclass Buffer<string mode, dag vaddr> {
  defvar address = !con(vaddr, (ins SReg_128_XNULL:$rsrc, SSrc32:$soffset, i32imm:$offset));
  defvar fields = (ins Zero:$policy, Zero:$swizzle);
  foreach w = !filter(w, LoadWidths, !not(w.IsTrue16)) in
    def NAME#LOAD_#w.Name#mode : Load<w.Class, !con(address, fields)>;
  foreach w = !filter(w, StoreWidths, !not(w.IsTrue16)) in {
    defvar operands = !con(!dag(ins, [w.Class], ["data"]), address, fields);
    def NAME#STORE_#w.Name#mode : Store<operands>;
    if !and(!ne(mode, "_ADDR64"), !not(w.IsLate)) then
      def NAME#STORE_#w.Name#mode#_exact : Store<operands>;
  }
  if !or(!eq(mode, "_ADDR64"), !eq(mode, "_OFFSET")) then
    foreach kind = AtomicKinds in {
      defvar data = kind.Data;
      let hasSideEffects = true in {
        def NAME#ATOMIC_#kind.Name#mode
            : Atomic<(outs), !con((ins data:$data), address, (ins Zero:$policy))>;
        let Constraints = "$data = $dst" in
        def NAME#ATOMIC_#kind.Name#mode#_RTN
            : Atomic<(outs data:$dst), !con((ins data:$data), address, (ins ReturnsOld:$policy))>;
      }
    }
}
defm BUFFER_ : Buffer<"_OFFSET", (ins)>;
foreach mode = ["_OFFEN", "_IDXEN"] in
  defm BUFFER_ : Buffer<mode, (ins VGPR_32:$vaddr)>;
foreach mode = ["_BOTHEN", "_ADDR64"] in
  defm BUFFER_ : Buffer<mode, (ins VReg_64:$vaddr)>;

//===-- DS -----------------------------------------------------------------===//

defvar DSFields = (ins i32imm:$offset, Zero:$gds);
defvar DSPairFields = (ins i32imm:$offset0, i32imm:$offset1, Zero:$gds);

// Before gfx9, M0 bounds the address.
multiclass DS<dag results, dag operands, bit loads, bit stores> {
  let mayLoad = loads, mayStore = stores in {
    def "" : Atomic<results, !con((ins VGPR_32:$addr), operands), [M0, EXEC]>;
    def _gfx9 : Atomic<results, !con((ins VGPR_32:$addr), operands)>;
  }
}

foreach w = LoadWidths in {
  defvar data = w.Class;
  if w.IsLate then
    def DS_READ_#w.DSName#w.Tail : Load<data, !con((ins VGPR_32:$addr), DSFields)>;
  else
    defm DS_READ_#w.DSName : DS<(outs data:$dst), DSFields, true, false>;
}
foreach w = StoreWidths in {
  defvar data = w.Class;
  if w.IsLate then
    def DS_WRITE_#w.DSName#w.Tail : Store<!con((ins VGPR_32:$addr, data:$data), DSFields)>;
  else
    defm DS_WRITE_#w.DSName : DS<(outs), !con((ins data:$data), DSFields), false, true>;
}
defm DS_READ2_B32 : DS<(outs VReg_64:$dst), DSPairFields, true, false>;
defm DS_READ2_B64 : DS<(outs VReg_128:$dst), DSPairFields, true, false>;

foreach w = [Dword1, Dword2] in {
  defvar data = w.Class;
  defvar two = (ins data:$data0, data:$data1);
  defm DS_WRITE2_#w.DSName : DS<(outs), !con(two, DSPairFields), false, true>;
  foreach name = ["CMPST", "CMPSTORE"] in {
    defm DS_#name#_#w.DSName : DS<(outs), !con(two, DSFields), true, true>;
    defm DS_#name#_RTN_#w.DSName : DS<(outs data:$dst), !con(two, DSFields), true, true>;
  }
}
foreach kind = !filter(kind, AtomicKinds, !not(!empty(kind.DSName))) in {
  defvar data = kind.Data;
  defvar operands = !con((ins data:$data), DSFields);
  defm DS_#!subst("%", "_RTN", kind.DSName) : DS<(outs data:$dst), operands, true, true>;
  if !ne(!substr(kind.Name, 0, 4), "SWAP") then
    defm DS_#!subst("%", "", kind.DSName) : DS<(outs), operands, true, true>;
}

let isConvergent = true, Uses = [EXEC] in {
  def DS_SWIZZLE_B32 : Inst<(outs VGPR_32:$dst), !con((ins VGPR_32:$data), DSFields)>;
  foreach name = ["PERMUTE", "BPERMUTE"] in
    def DS_#name#_B32 : Inst<(outs VGPR_32:$dst), (ins VGPR_32:$addr, VGPR_32:$data, i32imm:$offset)>;
}

// Global wave sync.
let isConvergent = true, hasSideEffects = true in {
  def DS_GWS_INIT : Store<(ins VGPR_32:$data, i32imm:$offset), [M0, EXEC]>;
  foreach name = ["BARRIER", "SEMA_BR"] in
    def DS_GWS_#name : Atomic<(outs), (ins VGPR_32:$data, i32imm:$offset), [M0, EXEC]>;
  foreach name = ["SEMA_V", "SEMA_P", "SEMA_RELEASE_ALL"] in
    def DS_GWS_#name : Atomic<(outs), (ins i32imm:$offset), [M0, EXEC]>;
}

//===-- SMEM ---------------------------------------------------------------===//

class ScalarWidth<string name, ValueType type, RegisterClass class_> {
  string Name = name;
  ValueType Type = type;
  RegisterClass Class = class_;
}
defvar ScalarWidths = [
  ScalarWidth<"DWORD", i32, SReg_32_XM0_XEXEC>, ScalarWidth<"DWORDX2", v2i32, SReg_64_XEXEC>,
  ScalarWidth<"DWORDX4", v4i32, SReg_128>, ScalarWidth<"DWORDX8", v8i32, SReg_256>,
  ScalarWidth<"DWORDX16", v16i32, SReg_512>];

multiclass ScalarLoad<string mode, dag address> {
  foreach w = ScalarWidths in {
    def NAME#w.Name#mode : Load<w.Class, !con(address, (ins Zero:$policy)), []>;
    if !gt(w.Type.Size, 32) then
      let Constraints = "@earlyclobber $dst" in
      def NAME#w.Name#mode#_ec : Load<w.Class, !con(address, (ins Zero:$policy)), []>;
  }
}
multiclass ScalarLoads<RegisterClass base> {
  defm "" : ScalarLoad<"_IMM", (ins base:$base, i32imm:$offset)>;
  defm "" : ScalarLoad<"_SGPR", (ins base:$base, SReg_32:$soffset)>;
  defm "" : ScalarLoad<"_SGPR_IMM", (ins base:$base, SReg_32:$soffset, i32imm:$offset)>;
}
defm S_LOAD_ : ScalarLoads<SReg_64>;
defm S_BUFFER_LOAD_ : ScalarLoads<SReg_128_XNULL>;

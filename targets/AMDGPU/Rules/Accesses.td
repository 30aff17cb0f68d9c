// The loads, stores and atomics that every kind of memory has. An atomic load or store is an
// ordinary one here: a later pass reads its ordering from the memory operand.

def FlatPointer : AddressIn<[0], i64>;
def GlobalPointer : AddressIn<[1, 4, 6], i64>;
def LocalPointer : AddressIn<[3], i32>;
def RegionPointer : AddressIn<[2], i32>;
def PrivatePointer : AddressIn<[5], i32>;
def BufferDescriptor : ValueOn<[v4i32], [SGPR]>;

class WholeLoad<ValueType memory, RegisterBank bank = VGPR>
    : PatFrag<(ops node:$p), (bank (G_LOAD $p))> {
  let MemoryVT = memory;
  let IsNonExtLoad = true;
}
class NarrowLoad<ValueType memory, ValueOn result, list<Instruction> opcodes>
    : PatFrags<(ops node:$p), !foreach(opcode, opcodes, (result (opcode $p)))> {
  let MemoryVT = memory;
}
class WholeStore<ValueType memory> : PatFrag<(ops node:$x, node:$p), (G_STORE AnyType:$x, $p)> {
  let MemoryVT = memory;
  let IsTruncStore = false;
}
class NarrowStore<ValueType memory, dag value>
    : PatFrag<(ops node:$x, node:$p), (G_STORE value, $p)> {
  let MemoryVT = memory;
}

class Access<Width width, PatFrags fragment, list<Predicate> predicates = []> {
  Width W = width;
  PatFrags Fragment = fragment;
  list<Predicate> Predicates = predicates;
}
// A load's input pattern, and its instruction with the operands that the address has become.
class LoadRule<Access access, dag address, string name, dag operands> {
  defvar kept = !if(access.W.Keeps, (ops VGPR:$kept), (ops));
  dag Input = !setdagop(!con(!dag(ops, [address], ?), kept), access.Fragment);
  dag Operands = !con(operands, !if(access.W.Keeps, (ops $kept), (ops)));
  string Name = name;
}
class LoadPat<LoadRule rule> : Pat<rule.Input, !setdagop(rule.Operands, Named<rule.Name>.I)>;

class HalfLoad<HalfWidth w>
    : PatFrag<(ops node:$p, node:$kept), (VGPR (Named<w.Generic>.I $p, $kept))>;

defvar ZeroOrAny = [G_ZEXTLOAD, G_LOAD];
defvar SmallLoads = [
  Access<Dword1, WholeLoad<i32>>,
  Access<UByte, NarrowLoad<i8, V32, ZeroOrAny>>,
  Access<SByte, NarrowLoad<i8, V32, [G_SEXTLOAD]>>,
  Access<UShort, NarrowLoad<i16, V32, ZeroOrAny>>,
  Access<SShort, NarrowLoad<i16, V32, [G_SEXTLOAD]>>,
  Access<UByte, NarrowLoad<i8, V16, ZeroOrAny>, [LacksTrue16]>,
  Access<SByte, NarrowLoad<i8, V16, [G_SEXTLOAD]>, [LacksTrue16]>,
  Access<UShort, NarrowLoad<i16, V16, [G_LOAD]>, [LacksTrue16]>,
  Access<UByteToHalf, NarrowLoad<i8, V16, ZeroOrAny>, [HasTrue16]>,
  Access<SByteToHalf, NarrowLoad<i8, V16, [G_SEXTLOAD]>, [HasTrue16]>,
  Access<ShortToHalf, NarrowLoad<i16, V16, [G_LOAD]>, [HasTrue16]>] #
  !foreach(w, HalfWidths, Access<w, HalfLoad<w>, [KeepsOtherHalf]>);
defvar Loads = SmallLoads # [
  Access<Dword2, WholeLoad<v2i32>>,
  Access<Dword3, WholeLoad<v3i32>, [HasDwordx3]>,
  Access<Dword4, WholeLoad<v4i32>>];

defvar HighHalf = (srl V32:$x, 16);
defvar SmallStores = [
  Access<Dword1, WholeStore<i32>>,
  Access<Byte, NarrowStore<i8, (i32 $x)>>,
  Access<Short, NarrowStore<i16, (i32 $x)>>,
  Access<HighByte, NarrowStore<i8, HighHalf>, [HasHalfAccesses]>,
  Access<HighShort, NarrowStore<i16, HighHalf>, [HasHalfAccesses]>,
  Access<Byte, NarrowStore<i8, (i16 $x)>, [LacksTrue16]>,
  Access<Short, NarrowStore<i16, (i16 $x)>, [LacksTrue16]>,
  Access<ByteOfHalf, NarrowStore<i8, (i16 $x)>, [HasTrue16]>,
  Access<ShortOfHalf, NarrowStore<i16, (i16 $x)>, [HasTrue16]>];
defvar Stores = SmallStores # [
  Access<Dword2, WholeStore<v2i32>>,
  Access<Dword3, WholeStore<v3i32>, [HasDwordx3]>,
  Access<Dword4, WholeStore<v4i32>>];

class AtomicFragment<Instruction opcode, ValueType type, ValueType data>
    : PatFrag<(ops node:$p, node:$x), (type (opcode $p, data:$x))>;

// `global` says which processors have it for global memory; `flat` and `local` likewise, and
// `unused` for global memory if the result is not read.
class AtomicAccess<AtomicKind kind, Instruction opcode, list<Predicate> global = [],
                   list<Predicate> flat = global, list<Predicate> local = [],
                   list<Predicate> unused = global> {
  AtomicKind Kind = kind;
  Instruction Opcode = opcode;
  list<Predicate> Global = global;
  list<Predicate> Flat = flat;
  list<Predicate> Local = local;
  list<Predicate> GlobalUnused = unused;
  ValueType Type = !cond(!eq(kind, AtomicPairAdd) : v2i16, !eq(kind.Result, VGPR_32) : i32,
                         true : i64);
  PatFrag Returning = AtomicFragment<opcode, Type,
                                     !if(!eq(kind.Result, kind.Data), Type,
                                         !cast<ValueType>("v2" # Type))>;
}
class Unused<PatFrag atomic> : PatFrag<(ops node:$p, node:$x), (atomic $p, $x)> {
  let HasNoUse = true;
}

multiclass IntegerAtomicAccess<string kind, Instruction opcode> {
  foreach size = ["32", "64"] in
    def : AtomicAccess<!cast<AtomicKind>("Atomic" # kind # size), opcode>;
}
defm : IntegerAtomicAccess<"Swap", G_ATOMICRMW_XCHG>;
defm : IntegerAtomicAccess<"Add", G_ATOMICRMW_ADD>;
defm : IntegerAtomicAccess<"Sub", G_ATOMICRMW_SUB>;
defm : IntegerAtomicAccess<"And", G_ATOMICRMW_AND>;
defm : IntegerAtomicAccess<"Or", G_ATOMICRMW_OR>;
defm : IntegerAtomicAccess<"Xor", G_ATOMICRMW_XOR>;
defm : IntegerAtomicAccess<"SMin", G_ATOMICRMW_MIN>;
defm : IntegerAtomicAccess<"SMax", G_ATOMICRMW_MAX>;
defm : IntegerAtomicAccess<"UMin", G_ATOMICRMW_UMIN>;
defm : IntegerAtomicAccess<"UMax", G_ATOMICRMW_UMAX>;
defm : IntegerAtomicAccess<"Inc", G_ATOMICRMW_UINC_WRAP>;
defm : IntegerAtomicAccess<"Dec", G_ATOMICRMW_UDEC_WRAP>;
defm : IntegerAtomicAccess<"Compare", G_AMDGPU_ATOMIC_CMPXCHG>;

def : AtomicAccess<AtomicFAdd32, G_ATOMICRMW_FADD, [Has<FeatureFAdd>], [Has<FeatureFAddFlat>],
                   [Has<FeatureGFX8Insts>], [Has<FeatureFAddUnused>]>;
def : AtomicAccess<AtomicFAdd64, G_ATOMICRMW_FADD, [Has<FeatureFAdd64>], [Has<FeatureFAdd64>],
                   [Has<FeatureFAdd64>]>;
def : AtomicAccess<AtomicPairAdd, G_ATOMICRMW_FADD, [Has<FeaturePairAdd>],
                   [Has<FeaturePairAddFlat>], [Has<FeaturePairAddLocal>],
                   [Predicate<"FeaturePairAdd || FeaturePairAddUnused">]>;
foreach op = ["Min", "Max"] in
  foreach size = ["32", "64"] in
    def : AtomicAccess<!cast<AtomicKind>("AtomicF" # op # size),
                       Named<"G_ATOMICRMW_F" # !toupper(op)>.I,
                       [Has<!cast<Feature>("FeatureMinMaxGlobal" # size)>],
                       [Has<!cast<Feature>("FeatureMinMaxFlat" # size)>]>;
defvar Atomics = !instances<AtomicAccess>();

// The bits of an intrinsic's operand that are a cache policy, and the one that swizzles.
def cachePolicy : GuardFunction<["aux"],
    "$aux & (HasScopePolicy ? 31 : FeatureGFX90AInsts ? 23 : 7)">;
def swizzleBit : GuardFunction<["aux"], "$aux >> (HasScopePolicy ? 6 : 3) & 1">;

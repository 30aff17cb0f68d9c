// MUBUF instructions: private memory without flat scratch, and global memory on the oldest
// processors.

def isBufferOffset : GuardFunction<["k"], "isUInt<12>($k)">;

multiclass BufferAccesses<dag address, dag operands, string mode, Predicate predicate> {
  defvar isGlobal = !eq(predicate, GlobalIsBuffer);
  foreach access = !filter(a, !if(isGlobal, Loads, SmallLoads), !not(a.W.IsTrue16)) in
    if !not(!and(isGlobal, access.W.IsLate)) then
      def : LoadPat<LoadRule<access, address, "BUFFER_LOAD_" # access.W.Name # mode, operands>>,
            Requires<!listconcat(access.Predicates, [predicate])>;
  foreach access = !filter(a, !if(isGlobal, Stores, SmallStores), !not(a.W.IsTrue16)) in {
    defvar store = access.Fragment;
    if !not(!and(isGlobal, access.W.IsLate)) then
      def : Pat<(store $x, address),
                !setdagop(!con((ops $x), operands), Named<"BUFFER_STORE_" # access.W.Name # mode>.I)>,
            Requires<!listconcat(access.Predicates, [predicate])>;
  }
}

//===-- Private memory -----------------------------------------------------===//

// LLVM's verifier rejects the placeholder as an operand, but not as the source of a copy.
def ScratchDescriptor : OperandMatcher<2, [
  MatchCase<(ops node:$p), (ops $p, (COPY_TO_REGCLASS ScratchResource, SGPR_128)),
            "ScratchResource == PRIVATE_RSRC_REG">,
  MatchCase<(ops node:$p), (ops $p, ScratchResource)>], 0>;

def SlotOrRegister : OperandMatcher<1, [
  MatchCase<(ops frameindex:$slot), (ops $slot)>,
  MatchCase<(ops node:$p), (ops $p)>]>;

// Where the range of the register alone is checked, it must not be negative.
def ScratchVectorAddress : OperandMatcher<2, [
  MatchCase<(ops imm:$address), (ops (V_MOV_B32_e32 "$address & ~4095"), "$address & 4095"),
            "$address != -1">,
  MatchCase<(plus (SlotOrRegister $base):$pointer, imm:$offset), (ops $base, $offset),
            "isBufferOffset($offset) && (!ChecksPrivateBase || signBitIsZero($pointer))">,
  MatchCase<(SlotOrRegister $base), (ops $base, 0)>]>;

// An address that is the same in all lanes: a constant, or one in the outgoing arguments.
def ScratchUniformAddress : OperandMatcher<2, [
  MatchCase<(ops imm:$offset), (ops 0, $offset), "isBufferOffset($offset)">,
  MatchCase<(through_copies (G_AMDGPU_WAVE_ADDRESS (StackOperand $sp))), (ops $sp, 0)>,
  MatchCase<(plus (through_copies (G_AMDGPU_WAVE_ADDRESS (StackOperand $sp))), imm:$offset),
            (ops $sp, $offset), "isBufferOffset($offset)">]>;

// Private memory is swizzled by dwords. Accesses through a virtual descriptor have to say so, or a
// later pass merges neighbours into a wider one, which would read other lanes' memory.
multiclass PrivateBuffer<dag address, dag operands, string mode> {
  defm : BufferAccesses<(PrivatePointer (ScratchDescriptor address, $rsrc)),
                        !con(operands, (ops $offset, 0, "ScratchResource == PRIVATE_RSRC_REG")),
                        mode, LacksFlatScratch>;
}
defm : PrivateBuffer<(ScratchVectorAddress $base, $offset), (ops $base, $rsrc, 0), "_OFFEN">;
let AddedComplexity = 1 in
defm : PrivateBuffer<(ScratchUniformAddress $sp, $offset), (ops $rsrc, $sp), "_OFFSET">;

//===-- Global memory ------------------------------------------------------===//

// A descriptor of all memory from a base. Its last word has the format, and under HSA the bit that
// translates addresses. With 64-bit addresses its size is ignored.
class DescriptorTail<int size> : OperandMatcher<2, [
  MatchCase<(ops node:$p),
            (ops $p, (ScalarPair (S_MOV_B32 size), (S_MOV_B32 "FeatureHSA ? 0x0100f000 : 0xf000")))>], 0>;
def Unsized : DescriptorTail<0>;
def Largest : DescriptorTail<0xffffffff>;
def Descriptor : OutPatFrag<(ops node:$base, node:$tail),
                            (REG_SEQUENCE SGPR_128, $base, sub0_sub1, $tail, sub2_sub3)>;

// An unsigned offset goes in the instruction if it fits, and in a scalar register if not.
class BufferOffset<code isInRange> : OperandMatcher<3, [
  MatchCase<(plus $base, imm:$offset), (ops $base, 0, $offset), "isBufferOffset($offset)">,
  MatchCase<(plus $base, imm:$offset), (ops $base, (S_MOV_B32 $offset), 0),
            "isUInt<32>($offset) && " # isInRange>,
  MatchCase<(ops node:$p), (ops $p, 0, 0)>]>;
def AnyOffset : BufferOffset<"true">;
// Without a 64-bit address, each dword must start below the descriptor's size.
def CheckedOffset : BufferOffset<"$offset + (memorySize(MI) - 1) / 32 * 4 < 0xffffffff">;

// The uniform part of a sum goes in the descriptor.
def Address64 : OperandMatcher<2, [
  MatchCase<(plus (through_copies SGPR:$base), (Unsized (through_copies AnyType:$index), $tail)),
            (ops $index, (Descriptor $base, $tail))>,
  MatchCase<(plus (Unsized (through_copies AnyType:$index), $tail), (through_copies SGPR:$base)),
            (ops $index, (Descriptor $base, $tail))>,
  MatchCase<(Unsized VGPR:$p, $tail), (ops $p, (Descriptor (S_MOV_B64 0), $tail))>]>;

defvar Divergent = (GlobalPointer (AnyOffset (Address64 $vaddr, $rsrc), $soffset, $offset));
defvar DivergentOperands = (ops $vaddr, $rsrc, $soffset, $offset);
defvar Uniform = (GlobalPointer (CheckedOffset (Largest SGPR:$base, $tail), $soffset, $offset));
defvar UniformOperands = (ops (Descriptor $base, $tail), $soffset, $offset);

multiclass GlobalBuffer<dag address, dag operands, string mode> {
  defm : BufferAccesses<address, operands, mode, GlobalIsBuffer>;
  foreach atomic = !filter(a, Atomics, !ne(a.Opcode, G_ATOMICRMW_FADD)) in {
    defvar returning = atomic.Returning;
    defvar name = "BUFFER_ATOMIC_" # atomic.Kind.Name # mode;
    defvar withData = !con((ops $x), operands);
    defvar old = !setdagop(withData, Named<name # "_RTN">.I);
    let Predicates = [GlobalIsBuffer] in {
      def : Pat<(Unused<returning> address, $x), !setdagop(withData, Named<name>.I)>;
      // A compare-and-swap returns the old value in the first half of its data.
      def : Pat<(returning address, $x),
                !cond(!eq(atomic.Kind, AtomicCompare32) : (Low old),
                      !eq(atomic.Kind, AtomicCompare64) : (EXTRACT_SUBREG old, sub0_sub1),
                      true : old)>;
    }
  }
}
let AddedComplexity = 2 in
defm : GlobalBuffer<Divergent, DivergentOperands, "_ADDR64">;
defm : GlobalBuffer<Uniform, UniformOperands, "_OFFSET">;

// Uniform loads through SMEM instructions. Bank selection has made sure that they may be used.

// The immediate counts dwords in 8 bits, or bytes in 20 or 24. Where a register can come with it, it
// is signed except for a buffer, and may be negative only if the sum is not.
def isScalarBufferOffset : GuardFunction<["k"], [{
  CountsScalarDwords ? isShiftedUInt<8, 2>($k) : HasWideOffsets ? isUInt<23>($k) : isUInt<20>($k)
}]>;
def isScalarOffset : GuardFunction<["k"], [{
  HasScalarBothOffsets && !HasWideOffsets ? isUInt<19>($k) : isScalarBufferOffset($k)
}]>;
def encodeScalarOffset : GuardFunction<["k"], "CountsScalarDwords ? $k / 4 : $k">;

// The hardware drops the low two bits of each part of an address. The sum is a multiple of four, so
// if one part is rounded up, that makes good what the other loses.
def roundUp : GuardFunction<["k"], "($k + 3) & -4">;
def isWhole : GuardFunction<["x"], "(knownZeros($x) & 3) == 3">;

def ScalarImmAddress : OperandMatcher<2, [
  MatchCase<(ptradd SGPR:$base, imm:$offset), (ops $base, "encodeScalarOffset(roundUp($offset))"),
            "$offset >= 0 && isScalarOffset(roundUp($offset))">], 12>;

def ScalarLiteralAddress : OperandMatcher<2, [
  MatchCase<(ptradd SGPR:$base, imm:$offset), (ops $base, "roundUp($offset) / 4"),
            "$offset >= 0 && isUInt<34>(roundUp($offset))">], 9>;

def BaseAndIndex : OperandMatcher<2, [
  MatchCase<(ptradd SGPR:$base, (zext32 SGPR:$index)), (ops $base, $index),
            "isWhole($index) || isWhole($base)">,
  MatchCase<(ptradd SGPR:$base, (zext32 SGPR:$index)), (ops (S_ADD_U64_PSEUDO $base, 3), $index)>]>;

// A larger offset is a literal that a register holds.
def ScalarRegisterAddress : OperandMatcher<2, [
  MatchCase<(ptradd SGPR:$base, imm:$offset), (ops $base, (S_MOV_B32 "roundUp($offset)")),
            "$offset >= 0 && isUInt<32>(roundUp($offset))">,
  MatchCase<(BaseAndIndex $base, $index), (ops $base, $index)>]>;

def ScalarBothAddress : OperandMatcher<3, [
  MatchCase<(ptradd (BaseAndIndex $base, $index), imm:$offset), (ops $base, $index, $offset),
            [{$offset % 4 == 0 && isScalarOffset($offset < 0 ? ~$offset : $offset) &&
              ($offset >= 0 || $offset + knownOnes($index) >= 0)}]>], 15>;

// The offset into a buffer is a 32-bit integer, which the hardware adds without wrapping.
def BufferBothOffset : OperandMatcher<2, [
  MatchCase<(BasePlusConstant SGPR:$index, $offset, 1), (ops $index, $offset),
            "$offset % 4 == 0 && isScalarBufferOffset($offset)">]>;

class AlignedLoad<ValueType type> : WholeLoad<type, SGPR> {
  let MinAlignment = 4;
}

// A load of several dwords that may straddle a page can be replayed after it has written some.
def mayBeReplayed : GuardFunction<[], "HasXNACK && 8 * memoryAlign(MI) < memorySize(MI)">;

multiclass ScalarLoadPat<ScalarWidth w, dag input, dag operands, string prefix, string mode,
                         list<Predicate> predicates = [], code guard = "true"> {
  defvar name = prefix # w.Name # mode;
  defvar isTriple = !eq(w.Type, v3i32);
  if !exists<Instruction>(name) then
    def : Pat<input, !setdagop(operands, Named<name>.I)>,
          Requires<predicates # !if(isTriple, [HasSmallScalarLoads], [])>, GuardedBy<guard>;
  if !and(!not(isTriple), !exists<Instruction>(name # "_ec")) then
    let AddedComplexity = 1 in
    def : Pat<input, !setdagop(operands, Named<name # "_ec">.I)>, Requires<predicates>,
          GuardedBy<guard # " && mayBeReplayed()">;
}

foreach w = ScalarWidths in {
  defvar load = AlignedLoad<w.Type>;
  defm : ScalarLoadPat<w, (load (GlobalPointer SGPR:$base)), (ops $base, 0), "S_LOAD_", "_IMM">;
  defm : ScalarLoadPat<w, (load (GlobalPointer (ScalarImmAddress $base, $offset))),
                       (ops $base, $offset), "S_LOAD_", "_IMM">;
  defvar byRegister = (load (GlobalPointer (ScalarRegisterAddress $base, $index)));
  defvar early = !filter(each, [w], !ne(w.Type, v3i32));
  foreach each = early in {
    defm : ScalarLoadPat<w, byRegister, (ops $base, $index), "S_LOAD_", "_SGPR",
                         [LacksScalarBothOffsets]>;
    defm : ScalarLoadPat<w, (load (GlobalPointer (ScalarLiteralAddress $base, $offset))),
                         (ops $base, $offset), "S_LOAD_", "_IMM_ci", [HasScalarLiteral]>;
  }
  defm : ScalarLoadPat<w, byRegister, (ops $base, $index, 0), "S_LOAD_", "_SGPR_IMM", [HasScalarBothOffsets]>;
  defm : ScalarLoadPat<w, (load (GlobalPointer (ScalarBothAddress $base, $index, $offset))),
                       (ops $base, $index, $offset), "S_LOAD_", "_SGPR_IMM", [HasScalarBothOffsets]>;

  defvar hasSize = "sizeInBits(MI.getOperand(0)) == " # w.Type.Size;
  defvar rsrc = (BufferDescriptor $rsrc);
  defvar policy = "cachePolicy($aux)";
  defm : ScalarLoadPat<w, (SGPR (G_AMDGPU_S_BUFFER_LOAD rsrc, imm:$offset, timm:$aux)),
                       (ops $rsrc, "encodeScalarOffset($offset)", policy), "S_BUFFER_LOAD_", "_IMM",
                       [], hasSize # " && isScalarBufferOffset($offset)">;
  defvar byOffset = (SGPR (G_AMDGPU_S_BUFFER_LOAD rsrc, SGPR:$index, timm:$aux));
  foreach each = early in
    defm : ScalarLoadPat<w, byOffset, (ops $rsrc, $index, policy), "S_BUFFER_LOAD_", "_SGPR",
                         [LacksScalarBothOffsets], hasSize>;
  defm : ScalarLoadPat<w, byOffset, (ops $rsrc, $index, 0, policy), "S_BUFFER_LOAD_", "_SGPR_IMM",
                       [HasScalarBothOffsets], hasSize>;
  defm : ScalarLoadPat<w, (SGPR (G_AMDGPU_S_BUFFER_LOAD rsrc,
                                     (BufferBothOffset $index, $offset), timm:$aux)),
                       (ops $rsrc, $index, $offset, policy), "S_BUFFER_LOAD_", "_SGPR_IMM",
                       [HasScalarBothOffsets], hasSize>;
}

// A load of less than a dword keeps all bits of its address.
def ExactScalarAddress : OperandMatcher<2, [
  MatchCase<(ptradd SGPR:$base, imm:$offset), (ops $base, $offset), "isScalarOffset($offset)">,
  MatchCase<(ops SGPR:$base), (ops $base, 0)>]>;
let Predicates = [HasSmallScalarLoads] in
foreach w = [UByte, SByte, UShort, SShort] in {
  defvar load = NarrowLoad<!cast<ValueType>("i" # w.Size), ValueOn<[i16, i32], [SGPR]>,
                           !if(!eq(w.Extend, "sext"), [G_SEXTLOAD], ZeroOrAny)>;
  def : Pat<(load (GlobalPointer (ExactScalarAddress $base, $offset))),
            (Named<"S_LOAD_" # w.DSName # "_IMM">.I $base, $offset)>,
        GuardedBy<"8 * memoryAlign(MI) >= memorySize(MI)">;
  def : Pat<(S32 (Named<"G_AMDGPU_S_BUFFER_LOAD_" # w.Name>.I BufferDescriptor:$rsrc, SGPR:$index,
                                                              timm:$aux)),
            (Named<"S_BUFFER_LOAD_" # w.DSName # "_SGPR_IMM">.I $rsrc, $index, 0, "cachePolicy($aux)")>;
}

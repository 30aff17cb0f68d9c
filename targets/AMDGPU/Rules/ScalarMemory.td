// Uniform loads through SMEM instructions. Bank selection has made sure that they may be used.

// Southern Islands counts the offset in dwords, in 8 bits; later ones in bytes, in 20, which are
// signed except for a buffer. A negative offset is allowed only with a register that makes the sum positive.
def isScalarOffset : GuardFunction<["k"], "IsSI ? isShiftedUInt<8, 2>($k) : isUInt<19>($k)">;
def isScalarBufferOffset : GuardFunction<["k"], "IsSI ? isScalarOffset($k) : isUInt<20>($k)">;
def encodeScalarOffset : GuardFunction<["k"], "IsSI ? $k / 4 : $k">;

// The hardware drops the low two bits of each part of an address. The sum is a multiple of four, so
// if one part is rounded up, that makes good what the other loses.
def roundUp : GuardFunction<["k"], "($k + 3) & -4">;
def isWhole : GuardFunction<["x"], "(knownZeros($x) & 3) == 3">;

def ScalarImmAddress : OperandMatcher<2, [
  MatchCase<(ptradd SGPR:$base, imm:$offset), (ops $base, "encodeScalarOffset(roundUp($offset))"),
            "$offset >= 0 && isScalarOffset(roundUp($offset))">], 12>;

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
            "isShiftedInt<18, 2>($offset) && ($offset >= 0 || $offset + knownOnes($index) >= 0)">],
  15>;

// The offset into a buffer is a 32-bit integer, which the hardware adds without wrapping.
def BufferBothOffset : OperandMatcher<2, [
  MatchCase<(BasePlusConstant SGPR:$index, $offset, 1), (ops $index, $offset),
            "isShiftedUInt<18, 2>($offset)">]>;

class AlignedLoad<ValueType type> : WholeLoad<type, SGPR> {
  let MinAlignment = 4;
}

// A load of several dwords that may straddle a page can be replayed after it has written some.
def mayBeReplayed : GuardFunction<[], "HasXNACK && 8 * memoryAlign(MI) < memorySize(MI)">;

multiclass ScalarLoadPat<ScalarWidth w, dag input, dag operands, string prefix, string mode,
                         list<Predicate> predicates = [], code guard = "true"> {
  defvar name = prefix # w.Name # mode;
  def : Pat<input, !setdagop(operands, Named<name>.I)>, Requires<predicates>, GuardedBy<guard>;
  if !gt(w.Type.Size, 32) then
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
  def : Pat<byRegister, (Named<"S_LOAD_" # w.Name # "_SGPR">.I $base, $index)>, Requires<[IsSI]>;
  defm : ScalarLoadPat<w, byRegister, (ops $base, $index, 0), "S_LOAD_", "_SGPR_IMM", [IsGFX9Plus]>;
  defm : ScalarLoadPat<w, (load (GlobalPointer (ScalarBothAddress $base, $index, $offset))),
                       (ops $base, $index, $offset), "S_LOAD_", "_SGPR_IMM", [IsGFX9Plus]>;

  defvar hasSize = "sizeInBits(MI.getOperand(0)) == " # w.Type.Size;
  defvar rsrc = (BufferDescriptor $rsrc);
  // The other bits of the intrinsic's operand are no cache policy.
  defvar policy = "$aux & 7";
  defm : ScalarLoadPat<w, (SGPR (G_AMDGPU_S_BUFFER_LOAD rsrc, imm:$offset, timm:$aux)),
                       (ops $rsrc, "encodeScalarOffset($offset)", policy), "S_BUFFER_LOAD_", "_IMM",
                       [], hasSize # " && isScalarBufferOffset($offset)">;
  defvar byOffset = (SGPR (G_AMDGPU_S_BUFFER_LOAD rsrc, SGPR:$index, timm:$aux));
  def : Pat<byOffset, (Named<"S_BUFFER_LOAD_" # w.Name # "_SGPR">.I $rsrc, $index, policy)>,
        Requires<[IsSI]>, GuardedBy<hasSize>;
  defm : ScalarLoadPat<w, byOffset, (ops $rsrc, $index, 0, policy), "S_BUFFER_LOAD_", "_SGPR_IMM",
                       [IsGFX9Plus], hasSize>;
  defm : ScalarLoadPat<w, (SGPR (G_AMDGPU_S_BUFFER_LOAD rsrc,
                                     (BufferBothOffset $index, $offset), timm:$aux)),
                       (ops $rsrc, $index, $offset, policy), "S_BUFFER_LOAD_", "_SGPR_IMM",
                       [IsGFX9Plus], hasSize>;
}

// The generic instructions that AMDGPU's legalizer and combiners add to the standard ones.

class Generic<dag outs, dag ins> : Inst<outs, ins> {
  let isPreISelOpcode = true;
}

foreach name = ["CLAMP", "CVT_F32_UBYTE0", "CVT_F32_UBYTE1", "CVT_F32_UBYTE2", "CVT_F32_UBYTE3"] in
  def G_AMDGPU_#name : Generic<(outs type0:$dst), (ins type0:$src)>;
foreach name = ["FFBH_U32", "FFBL_B32", "RCP_IFLAG"] in
  def G_AMDGPU_#name : Generic<(outs type0:$dst), (ins type1:$src)>;
foreach name = ["FMIN_LEGACY", "FMAX_LEGACY"] in
  def G_AMDGPU_#name : Generic<(outs type0:$dst), (ins type0:$src0, type0:$src1)>;
def G_AMDGPU_CVT_PK_I16_I32 : Generic<(outs type0:$dst), (ins unknown:$src0, unknown:$src1)>;
foreach name = ["FMED3", "SMED3", "UMED3"] in
  def G_AMDGPU_#name : Generic<(outs type0:$dst), (ins type0:$src0, type0:$src1, type0:$src2)>;
foreach name = ["MAD_U64_U32", "MAD_I64_I32"] in
  def G_AMDGPU_#name : Generic<(outs type0:$dst, type1:$carry),
                               (ins type2:$src0, type2:$src1, type0:$src2)>;

// Its operand is the physical stack pointer.
def G_AMDGPU_WAVE_ADDRESS : Generic<(outs type0:$dst), (ins unknown:$src)>;

let mayLoad = true, mayStore = true in
def G_AMDGPU_ATOMIC_CMPXCHG : Generic<(outs type0:$old), (ins ptype1:$addr, type2:$newAndExpected)>;

defvar BufferOperands = (ins type1:$rsrc, type2:$vindex, type2:$voffset, type2:$soffset,
                             untyped_imm_0:$offset, untyped_imm_0:$aux, untyped_imm_0:$idxen);
let mayLoad = true in {
  foreach name = ["", "_UBYTE", "_SBYTE", "_USHORT", "_SSHORT"] in
    def G_AMDGPU_BUFFER_LOAD#name : Generic<(outs type0:$dst), BufferOperands>;
  def G_AMDGPU_S_BUFFER_LOAD
      : Generic<(outs type0:$dst), (ins type1:$rsrc, type2:$offset, untyped_imm_0:$aux)>;
}
let mayStore = true in
foreach name = ["", "_BYTE", "_SHORT"] in
  def G_AMDGPU_BUFFER_STORE#name : Generic<(outs), !con((ins type0:$data), BufferOperands)>;

let isCall = true, isConvergent = true, hasSideEffects = true in
def G_SI_CALL : Generic<(outs SReg_64:$link), (ins type0:$target, unknown:$callee, variable_ops)>;

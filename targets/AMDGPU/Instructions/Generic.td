// The generic instructions that AMDGPU's legalizer and combiners add to the standard ones.

class Generic<dag outs, dag ins, code meaning> : Inst<outs, ins>, Means<meaning> {
  let isPreISelOpcode = true;
}
class GenericUnary<code meaning, TypedOperand source = type0>
    : Generic<(outs type0:$dst), (ins source:$src), meaning>;
class GenericBinary<code meaning>
    : Generic<(outs type0:$dst), (ins type0:$src0, type0:$src1), meaning>;
class GenericTernary<code meaning>
    : Generic<(outs type0:$dst), (ins type0:$src0, type0:$src1, type0:$src2), meaning>;

def G_AMDGPU_CLAMP : GenericUnary<"elementwise; fast_math(clamp_unit(candidate($src)))">;
foreach byte = 0...3 in
  def G_AMDGPU_CVT_F32_UBYTE#byte : GenericUnary<"uitofp(trunc($src >> 8 * " # byte # ", 8), 32)">;
def G_AMDGPU_FFBH_U32 : GenericUnary<"highest_one($src)", type1>;
def G_AMDGPU_FFBL_B32 : GenericUnary<"lowest_one($src)", type1>;
def G_AMDGPU_RCP_IFLAG : GenericUnary<"reciprocal($src)", type1>;
def G_AMDGPU_FMIN_LEGACY : GenericBinary<"fast_math(legacy_min($src0, $src1))">;
def G_AMDGPU_FMAX_LEGACY : GenericBinary<"fast_math(legacy_max($src0, $src1))">;
def G_AMDGPU_CVT_PK_I16_I32
    : Generic<(outs type0:$dst), (ins unknown:$src0, unknown:$src1), "pack_signed($src0, $src1)">;
def G_AMDGPU_FMED3 : GenericTernary<"fast_math(mode_median($src0, $src1, $src2))">;
def G_AMDGPU_SMED3 : GenericTernary<"smedian($src0, $src1, $src2)">;
def G_AMDGPU_UMED3 : GenericTernary<"umedian($src0, $src1, $src2)">;
foreach op = [["U64_U32", "wide_mad_u"], ["I64_I32", "wide_mad_i"]] in
  def G_AMDGPU_MAD_#op[0]
      : Generic<(outs type0:$dst, type1:$carry), (ins type2:$src0, type2:$src1, type0:$src2),
                "let r = " # op[1] # "($src0, $src1, $src2); " #
                "$carry = zext(r[64], width($carry)); trunc(r)">;

foreach name = ["U64_U32", "I64_I32"] in
  def G_AMDGPU_S_MUL_#name : GenericBinary<"$src0 * $src1">;

// The legalizer counts on a minimum or maximum to flush no more than the hardware does.
foreach op = ["MIN", "MAX"] in {
  defvar pick = "elementwise; let a = promised($1); let b = promised($2); " #
                "let r = ieee_" # !tolower(op) # "(a, b); ";
  def : Semantics<[Named<"G_F" # op # "NUM_IEEE">.I], pick # "fast_math(r)">;
  def : Semantics<[Named<"G_F" # op # "NUM">.I], pick # "fast_math(loose_extreme(a, b, r))">;
}

foreach op = ["min", "max"] in
  def : Semantics<[Named<"G_F" # !toupper(op) # "IMUM">.I],
                  "elementwise; let a = promised($1); let b = promised($2); " #
                  "fast_math(strict_extreme(a, b, f" # op # "(candidate(a), candidate(b))))">;

// Its operand is the physical stack pointer, which counts the bytes of all lanes.
def G_AMDGPU_WAVE_ADDRESS : Generic<(outs type0:$dst), (ins unknown:$src), "$src >> lane_bits">;

let mayLoad = true, mayStore = true in
def G_AMDGPU_ATOMIC_CMPXCHG
    : Generic<(outs type0:$old), (ins ptype1:$addr, type2:$newAndExpected),
              "let old = loaded($addr); " #
              "store_generic($addr, swap_if_equal(old, $newAndExpected)); old">;

let mayLoad = true in
foreach w = HalfWidths in
  def "" # w.Generic : Generic<(outs type0:$dst), (ins ptype1:$addr, type0:$kept),
                               "let x = load_generic($addr, " # w.Size # "); " # w.Result>;

defvar BufferAddress = (ins type1:$rsrc, type2:$vindex, type2:$voffset, type2:$soffset,
                            untyped_imm_0:$offset);
defvar BufferFields = (ins untyped_imm_0:$aux, untyped_imm_0:$idxen);
defvar BufferOperands = !con(BufferAddress, BufferFields);
def : SemanticFunctions<[{
  element_with(policy, swizzles) {
    buffer_space == buffer_memory ? 0 : unmodelled("a buffer intrinsic on other memory");
    element_address($rsrc, $idxen, $vindex, zext($voffset, 64) + buffer_offset, $soffset, policy,
                    swizzles)
  }
  named_element = element_with($aux, $aux >> (HasScopePolicy ? 6 : 3));
  converted_size(tag, size) = tag == 1 && !HasUnpackedD16 ? memory_bits : size;
}]>;
let mayLoad = true in {
  def G_AMDGPU_BUFFER_LOAD : Generic<(outs type0:$dst), BufferOperands,
                                     "load(buffer_memory, named_element, width($dst))">;
  defvar scalar = (ins type1:$rsrc, type2:$offset, untyped_imm_0:$aux);
  def G_AMDGPU_S_BUFFER_LOAD : Generic<(outs type0:$dst), scalar, [{
    load(buffer_memory, scalar_buffer_address($rsrc, whole_dwords(zext($offset, 64)), $aux),
         width($dst))
  }]>;
  foreach w = SmallWidths in {
    def G_AMDGPU_BUFFER_LOAD_#w.Name
        : Generic<(outs type0:$dst), BufferOperands,
                  w.Extend # "(load(buffer_memory, named_element, " # w.Size # "))">;
    def G_AMDGPU_S_BUFFER_LOAD_#w.Name
        : Generic<(outs type0:$dst), scalar,
                  w.Extend # "(load(buffer_memory, " #
                  "scalar_buffer_address($rsrc, zext($offset, 64), $aux), " # w.Size # "))">;
  }
}
let mayStore = true in
foreach op = [["", "$data"], ["_BYTE", "$data[7:0]"], ["_SHORT", "$data[15:0]"]] in
  def G_AMDGPU_BUFFER_STORE#op[0] : Generic<(outs), !con((ins type0:$data), BufferOperands),
                                            "store(buffer_memory, named_element, " # op[1] # ")">;

// One opcode serves all sizes of a conversion.
foreach each = Conversions in {
  defvar operands = !con(BufferAddress, !if(each.IsTyped, (ins untyped_imm_0:$format), (ins)),
                         BufferFields);
  defvar where = "formatted_memory, converted(" # each.Tag # ", named_element), ";
  defvar name = "G_AMDGPU_" # each.Family;
  if !not(!exists<Instruction>(name # "LOAD" # each.Generic)) then {
    let mayLoad = true in
    def "" # name # "LOAD" # each.Generic
        : Generic<(outs type0:$dst), operands,
                  "anyext(load(" # where # "converted_size(" # each.Tag # ", width($dst))))">;
    let mayStore = true in
    if each.Stores then
      def "" # name # "STORE" # each.Generic
          : Generic<(outs), !con((ins type0:$data), operands),
                    "store(" # where # "trunc($data, converted_size(" # each.Tag # ", width($data))))">;
  }
}

class BufferAtomic<dag data, code update>
    : Generic<(outs type0:$dst), !con(data, BufferOperands),
              "let address = element_with($aux & -2, 0); " #
              "let old = load(buffer_memory, address, width($dst)); let x = $data; " #
              "store(buffer_memory, address, " # update # "); old"> {
  let mayLoad = true;
  let mayStore = true;
}
foreach name = ["Swap", "Add", "Sub", "And", "Or", "Xor", "SMin", "SMax", "UMin", "UMax", "Inc", "Dec",
                "FMin", "FMax"] in
  def G_AMDGPU_BUFFER_ATOMIC_#!toupper(name)
      : BufferAtomic<(ins type0:$data), !cast<AtomicKind>("Atomic" # name # "32").Update>;
def G_AMDGPU_BUFFER_ATOMIC_FADD
    : BufferAtomic<(ins type0:$data), "elements($data) == 2 ? add_pairs(old, x) : fadd(old, x)">;
def G_AMDGPU_BUFFER_ATOMIC_CMPSWAP
    : BufferAtomic<(ins type0:$data, type0:$expected), "old == $expected ? x : old">;

let isCall = true, isConvergent = true, hasSideEffects = true in
def G_SI_CALL : Generic<(outs SReg_64:$link), (ins type0:$target, unknown:$callee, variable_ops),
                        SI_CALL.Meaning>;

// The newer of LLVM's bank selections moves uniform values between banks with these.
def G_AMDGPU_COPY_VCC_SCC : GenericUnary<"$src[0]", type1>;
def G_AMDGPU_COPY_SCC_VCC : GenericUnary<"zext($src)", type1>;
def G_AMDGPU_READANYLANE : GenericUnary<"read_first_lane($src)">;

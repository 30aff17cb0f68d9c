// Stack objects of variable size, and the return address. The stack grows upwards.

// Through a buffer, the stack pointer counts the bytes of all lanes.
def stackScale : GuardFunction<[], "HasFlatScratch ? 0 : IsWave32 ? 5 : 6">;
def lowStackBits : GuardFunction<["alignment"], "(($alignment > 1 ? $alignment : 1) << stackScale()) - 1">;

// LLVM's later passes crash on a sum that reads the stack pointer itself, so it is copied first.
class Allocation<ValueOn result, dag size, dag largest, dag start>
    : Pattern<(result (G_DYN_STACKALLOC size, timm:$alignment)),
              [(set $bytes, largest),
               (set $top, (COPY_TO_REGCLASS SGPR32, SReg_32)),
               (set $aligned, (S_AND_B32 (S_ADD_I32 $top, "lowStackBits($alignment)"),
                                         "~lowStackBits($alignment)")),
               (set SGPR32, (S_ADD_I32 $aligned, (S_LSHL_B32 $bytes, "stackScale()"))), start]>;
def : Allocation<S32, (S32 $size), (COPY $size), (S_LSHR_B32 $aligned, "stackScale()")>;
// All lanes get as much as the one that asks for most.
def : Allocation<V32, (V32 $size), (WAVE_REDUCE_UMAX_PSEUDO_U32 $size, 0),
                 (V_LSHRREV_B32_e64 "stackScale()", $aligned)>, Requires<[HasScalarCompare64]>;

// The legalizer saves the pointer as if it counted all lanes. Where it does not, that loses bits.
def : Pattern<(G_STACKRESTORE S32:$saved), [(set SGPR32, (S_LSHL_B32 $saved, "stackScale()"))]>,
      Requires<[LacksFlatScratch]>;

// Nothing calls a kernel or a shader, and no frame records its caller's.
foreach bank = [S64, V64] in
def : Pat<(bank (int_returnaddress timm:$depth)), (COPY (S_MOV_B64 0))>,
      GuardedBy<"IsEntry || $depth != 0">;

// What -combine does to generic code ahead of selection.
include "TesselCombines.td"

def : SharedByLanes<[SGPR, Mask]>;
def : OperandBanks<SGPR, [SGPR]>;
def : OperandBanks<VGPR, [VGPR, Mask]>;
def : OperandBanks<Mask, [VGPR, Mask]>;

// A 24-bit multiply ignores the top byte of each factor, which LLVM extends all the same.
def low_24_bits : GICombinePatFrag<(outs root:$extended), (ins $x), [
  (pattern (G_SEXT_INREG $extended, $x, 24)),
  (pattern (G_AND $extended, $x, 0xffffff))]>;

multiclass Multiply24<Intrinsic op> {
  def _left : GICombineRule<(defs root:$dst),
    (match (low_24_bits $a, $x), (op V32:$dst, $a, $b)), (apply (op $dst, $x, $b))>;
  def _right : GICombineRule<(defs root:$dst),
    (match (low_24_bits $b, $x), (op V32:$dst, $a, $b)), (apply (op $dst, $a, $x))>;
  def "" : GICombineGroup<[!cast<GICombine>(NAME # "_left"), !cast<GICombine>(NAME # "_right")]>;
}
defm narrow_mul_i24 : Multiply24<int_amdgcn_mul_i24>;
defm narrow_mul_u24 : Multiply24<int_amdgcn_mul_u24>;

def AMDGPUCombiner : GICombiner<"AMDGPUCombiner",
                                [common_combines, narrow_mul_i24, narrow_mul_u24,
                                 share_uniform_offsets]>;

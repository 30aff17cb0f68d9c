// What -combine does to generic code ahead of selection.
include "TesselCombines.td"
include "TesselCombines/Division.td"
include "TesselCombines/Integers.td"

// LLVM hides a costly constant behind a barrier, so that it is built once and kept in a register.
// A field needs no register: two shifts take the place of the shift and the AND.
def reveal_field_mask : GICombineRule<(defs root:$dst),
  (match (G_LSHR $shifted, $x, imm:$k), (G_CONSTANT_FOLD_BARRIER $hidden, imm:$mask),
         (G_AND X:$dst, $shifted, $hidden),
         "hasOneUse($shifted) && isLowMask($mask) && isShiftAmount($k)",
         "widthOf($mask) + $k < xlen()"),
  (apply (G_AND $dst, $shifted, (X "$mask")))>;

def RISCVCombiner
    : GICombiner<"RISCVCombiner", [common_combines, reveal_field_mask, divide_by_constants,
                               simplify_integers, localize_constants]>;

// What -combine does to generic code ahead of selection.
include "TesselCombines.td"

def : SharedByLanes<[SGPR, Mask]>;
def : OperandBanks<SGPR, [SGPR]>;
def : OperandBanks<VGPR, [VGPR, Mask]>;
def : OperandBanks<Mask, [VGPR, Mask]>;

class Rewrite<dag input, dag output> : GICombineRule<(defs root:$d), input, output>;

include "Combines/Leftovers.td"
include "Combines/Integers.td"
include "Combines/Floats.td"
include "Combines/Halves.td"
include "Combines/Pairs.td"

def AMDGPUCombiner : GICombiner<"AMDGPUCombiner", [
  common_combines, drop_leftovers, narrow_mul_i24, narrow_mul_u24, bound_integers, join_offsets,
  add_uniform_first, drop_canonicalize, bound_floats, load_into_halves, drop_unread_elements,
  share_uniform_offsets]>;

// What -combine does to generic code ahead of selection.

include "TesselCombines.td"
include "TesselCombines/Division.td"
include "TesselCombines/Integers.td"

def AArch64Combiner
    : GICombiner<"AArch64Combiner", [common_combines, divide_by_constants, simplify_integers]>;

// Loads 16 bits, or a byte, straight into one half of a register.

class IntoHalf<HalfWidth w, Instruction load>
    : Rewrite<(match (load:$load V32:$x, $p), (G_TRUNC V16:$half, $x),
                     !if(w.IsHigh, (G_BUILD_VECTOR VPair:$d, $other, $half),
                                   (G_BUILD_VECTOR VPair:$d, $half, $other)),
                     "hasOneUse($x) && hasOneUse($half) && memoryOrdering($load) == 0",
                     "KeepsOtherHalf && memorySize($load) == " # w.Size),
              !con(!if(w.IsHigh, (apply (G_IMPLICIT_DEF V16:$open),
                                        (G_BUILD_VECTOR VPair:$kept, $other, $open)),
                                 (apply (G_IMPLICIT_DEF V16:$open),
                                        (G_BUILD_VECTOR VPair:$kept, $open, $other))),
                   (apply (Named<w.Generic>.I $d, $p, $kept)))>;

// The high half comes first, since a low half is in place as it is.
def load_into_halves : GICombineGroup<!listflatten(!foreach(
    w, !filter(w, HalfWidths, w.IsHigh) # !filter(w, HalfWidths, !not(w.IsHigh)),
    !foreach(load, !if(!eq(w.Plain, SByte), [G_SEXTLOAD], ZeroOrAny), IntoHalf<w, load>)))>;

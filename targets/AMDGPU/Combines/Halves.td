// Loads 16 bits, or a byte, straight into one half of a register.

class IntoHalf<HalfWidth w, Instruction load, dag input, dag kept>
    : Rewrite<!con((match (load:$load V32:$x, $p)), input,
                   (match "hasOneUse($x) && memoryOrdering($load) == 0",
                          "KeepsOtherHalf && memorySize($load) == " # w.Size)),
              !con(kept, (apply (Named<w.Generic>.I $d, $p, $kept)))>;

class IntoPair<HalfWidth w, Instruction load>
    : IntoHalf<w, load,
               (match (G_TRUNC V16:$half, $x),
                      !if(w.IsHigh, (G_BUILD_VECTOR VPair:$d, $other, $half),
                                    (G_BUILD_VECTOR VPair:$d, $half, $other)), "hasOneUse($half)"),
               (apply (G_IMPLICIT_DEF V16:$open),
                      !if(w.IsHigh, (G_BUILD_VECTOR VPair:$kept, $other, $open),
                                    (G_BUILD_VECTOR VPair:$kept, $open, $other)))>;

// The legalizer inserts an element with masks and a shift.
def low_bits : GICombinePatFrag<(outs root:$low), (ins $x), [
  (pattern (G_AND $low, $x, 0xffff), "hasOneUse($low)"),
  (pattern (G_TRUNC V16:$half, $x), (G_ZEXT $low, $half), "hasOneUse($half) && hasOneUse($low)")]>;
def high_bits : GICombinePatFrag<(outs root:$high), (ins $x), [
  (pattern (G_SHL $high, $x, 16), "hasOneUse($high)"),
  (pattern (low_bits $low, $x), (G_SHL $high, $low, 16), "hasOneUse($high)")]>;
class IntoWord<HalfWidth w, Instruction load, dag part>
    : IntoHalf<w, load, !con(part, (match (G_AND $rest, V32:$kept, !if(w.IsHigh, 0xffff, -65536)),
                                          (G_OR V32:$d, $rest, $part))), (apply)>, Commuted;
class IntoLowWord<HalfWidth w>
    : IntoHalf<w, G_ZEXTLOAD, (match (G_AND $rest, V32:$kept, -65536), (G_OR V32:$d, $rest, $x)),
               (apply)>, Commuted;

// The high half comes first, since a low half is in place as it is.
def load_into_halves : GICombineGroup<!listflatten(!foreach(
    w, !filter(w, HalfWidths, w.IsHigh) # !filter(w, HalfWidths, !not(w.IsHigh)),
    !listflatten(!foreach(load, !if(!eq(w.Plain, SByte), [G_SEXTLOAD], ZeroOrAny), [
      IntoPair<w, load>,
      IntoWord<w, load, !if(w.IsHigh, (match (high_bits $part, $x)), (match (low_bits $part, $x)))>
    ]<GICombine>)) #
    !if(!or(w.IsHigh, !eq(w.Plain, SByte)), []<GICombine>, [IntoLowWord<w>]<GICombine>)))>;

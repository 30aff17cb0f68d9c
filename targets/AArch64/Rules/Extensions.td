// Truncations, extensions, and moves between the banks.

def : Pat<(Narrow (G_TRUNC Narrow:$a)), (COPY $a)>;
def : Pat<(Narrow (G_ANYEXT Narrow:$a)), (COPY $a)>;
def : Pat<(Narrow (G_TRUNC X:$a)), (LowHalf $a)>;
def : Pat<(X (G_ANYEXT Narrow:$a)), (AnyWord $a)>;

def : Pat<(X (sext W:$a)), (SBFMXri (AnyWord $a), 0, 31)>;
def : Pat<(X (sext (W (G_SEXT_INREG $a, timm:$size)))), (SBFMXri (AnyWord $a), 0, "$size - 1")>;
// A later pass drops the move if the instruction before it has cleared the upper half.
def : Pat<(X (zext W:$a)), (Zeroed (ORRWrs WZR, $a, 0))>;
def : Pat<(X (sext W:$a)), (Zeroed (ORRWrs WZR, $a, 0))>, GuardedBy<"signBitIsZero($a)">;
def : Pat<(X (zext (W (OneUse<and> $a, (Runs<HalfWidth> $k))))), (Zeroed (ANDWri $a, $k))>;

// Extensions that change nothing.
let AddedComplexity = 60 in
foreach w = Widths in {
  def : Pat<(w.Value (G_SEXT_INREG $a, timm:$size)), (COPY $a)>,
        GuardedBy<"numSignBits($a) > " # w.Bits # " - $size">;
  def : Pat<(w.Value (and $a, imm:$mask)), (COPY $a)>, GuardedBy<"maskedValueIsZero($a, ~$mask)">;
}

// No COPY can move 16 bits between the banks.
def HalfBits : ValueOn<[i16], [GPRB]>;
def Physical : ValueOn<[], []>;
def isHalfRegister : GuardFunction<["r"], !interleave(
    !foreach(i, !range(32), "physicalRegister($r) == H" # i), " || ")>;
def AsSingle : OutPatFrag<(ops node:$x), (FPR32 (INSERT_SUBREG (IMPLICIT_DEF), $x, hsub))>;
def ToHalf : OutPatFrag<(ops node:$x), (FPR16 (EXTRACT_SUBREG (FMOVWSr $x), hsub))>;

let Predicates = [HasNEON] in {
  def : Pat<(F16 (COPY HalfBits:$x)), (ToHalf $x)>;
  def : Pat<(HalfBits (COPY F16:$x)), (FMOVSWr (AsSingle $x))>;
  def : Pat<(Physical (COPY:$to HalfBits:$x)), (COPY (ToHalf $x))>,
      GuardedBy<"isHalfRegister($to)">;
  def : Pat<(HalfBits (COPY Physical:$x)), (FMOVSWr (AsSingle (COPY_TO_REGCLASS $x, FPR16)))>,
        GuardedBy<"isHalfRegister($x)">;
}

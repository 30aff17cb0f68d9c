// Integer and floating-point constants.

def : Pat<(Narrow 0), (COPY WZR)>;
def : Pat<(X 0), (COPY XZR)>;
def : Pat<(Narrow imm:$k), (MOVi32imm $k)>;
def : Pat<(X imm:$k), (MOVi64imm $k)>;
// Half a register takes a constant of ones and zeros above it in one move.
def : Pat<(X imm:$k), (Zeroed (MOVi32imm "int32_t($k)"))>, GuardedBy<"$k >> 16 == 0xffff">;

// A float of `bits` bits has an encoding of eight if its exponent is small and its fraction short.
def fractionOf : GuardFunction<["bits"], "$bits == 16 ? 10 : $bits == 32 ? 23 : 52">;
def isSmallFloat : GuardFunction<["k", "bits"], [{
  uint64_t run = uint64_t($k) << (65 - $bits) >> (64 - $bits + fractionOf($bits) + 3);
  uint64_t middle = uint64_t(1) << ($bits - fractionOf($bits) - 4);
  return countr_zero(uint64_t($k)) >= fractionOf($bits) - 4 && (run == middle || run == middle - 1);
}]>;
def encodeFloat : GuardFunction<["k", "bits"],
  "$k >> (fractionOf($bits) - 4) & 127 | ($k >> ($bits - 1) & 1) << 7">;

foreach p = Precisions in
let Predicates = [p.Available] in {
  def : Pat<(p.Value fpimm:$k), (FloatOp<"FMOV", p, "0">.I)>, GuardedBy<"$k == 0">;
  def : Pat<(p.Value fpimm:$k),
            (FloatOp<"FMOV", p, "i">.I !strconcat("encodeFloat($k, ", !cast<string>(p.Bits), ")"))>,
        GuardedBy<"isSmallFloat($k, " # p.Bits # ")">;
}
let Predicates = [HasNEON] in {
  def : Pat<(F16 fpimm:$k), (EXTRACT_SUBREG (FMOVWSr (MOVi32imm "$k & 0xffff")), hsub)>;
  def : Pat<(F32 fpimm:$k), (FMOVWSr (MOVi32imm "int32_t($k)"))>;
  def : Pat<(F64 fpimm:$k), (FMOVXDr (MOVi64imm "$k"))>;
}

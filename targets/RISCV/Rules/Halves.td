// Moves and conversions of half-precision floats. Their arithmetic is with that of the others.

// No COPY can move a half between the banks.
def HalfBits : ValueOn<[i16], [GPRB]>;
def Physical : ValueOn<[], []>;
def isHalfRegister : GuardFunction<["r"], !interleave(
    !foreach(i, !range(32), "physicalRegister($r) == F" # i # "_H"), " || ")>;

let Predicates = [HasZfhmin] in {
  def : Pat<(F16 (COPY HalfBits:$x)), (FMV_H_X $x)>;
  def : Pat<(HalfBits (COPY F16:$x)), (FMV_X_H $x)>;
  def : Pat<(Physical (COPY:$to HalfBits:$x)), (COPY (FMV_H_X $x))>,
        GuardedBy<"isHalfRegister($to)">;
  def : Pat<(HalfBits (COPY Physical:$x)), (FMV_X_H $x)>, GuardedBy<"isHalfRegister($x)">;

  def : Pat<(F16 fpimm:$k), (FMV_H_X (InRegister "SignExtend64<16>($k)"))>;
  def : Pat<(F32 (fpextend F16:$a)), (FCVT_S_H $a)>;
  def : Pat<(F16 (fpround F32:$a)), (FCVT_H_S $a)>;
}
let Predicates = [HasZfhmin, HasD] in {
  def : Pat<(F64 (fpextend F16:$a)), (FCVT_D_H $a)>;
  def : Pat<(F16 (fpround F64:$a)), (FCVT_H_D $a)>;
}

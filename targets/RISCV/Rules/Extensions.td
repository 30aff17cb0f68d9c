// Truncations and extensions.

def : Pat<(Int (G_TRUNC Int:$a)), (COPY $a)>;
def : Pat<(Int (G_ANYEXT Int:$a)), (COPY $a)>;

// The result fills its register even where its type is narrower.
def : Pat<(Int (G_SEXT Int:$a)),
          (SRAI (SLLI $a, "xlen() - sizeInBits($a)"), "xlen() - sizeInBits($a)")>;
def : Pat<(Int (G_ZEXT Int:$a)),
          (SRLI (SLLI $a, "xlen() - sizeInBits($a)"), "xlen() - sizeInBits($a)")>;
let AddedComplexity = -3 in
def : Pat<(X (G_SEXT_INREG $a, timm:$width)),
          (SRAI (SLLI $a, "xlen() - $width"), "xlen() - $width")>;
def : Pat<(Int (G_ZEXT ValueOn<[i1, i8], [GPRB]>:$a)), (ANDI $a, "below(sizeInBits($a))")>;

let AddedComplexity = 2 in {
  def : Pat<(sext32 $a), (ADDIW $a, 0)>, Requires<[IsRV64]>;
  def : Pat<(zext32 $a), (ADD_UW $a, X0)>, Requires<[IsRV64, HasZba]>;

  foreach type = [i8, i16] in {
    defvar inst = !if(!eq(type, i8), SEXT_B, SEXT_H);
    def : Pat<(X (sext_inreg $a, type)), (inst $a)>, Requires<[HasZbb]>;
    def : Pat<(Int (G_SEXT type:$a)), (inst $a)>, Requires<[HasZbb]>;
  }
  foreach mode = [IsRV32, IsRV64] in {
    defvar inst = !if(!eq(mode, IsRV32), ZEXT_H_RV32, ZEXT_H_RV64);
    def : Pat<(X (and $a, 0xffff)), (inst $a)>, Requires<[HasZbb, mode]>;
    def : Pat<(Int (G_ZEXT i16:$a)), (inst $a)>, Requires<[HasZbb, mode]>;
  }
}

// A condition that is one becomes all ones.
def : Pat<(X (G_SEXT_INREG $a, 1)), (SUB X0, $a)>, GuardedBy<"asUnsigned(~knownZeros($a)) == 1">;

// Extensions that change nothing, or nothing that is read.
let AddedComplexity = 40 in {
  def : Pat<(X (G_SEXT_INREG $a, timm:$width)), (COPY $a)>,
        GuardedBy<"numSignBits($a) > xlen() - $width">;
  foreach type = [i8, i16, i32] in
    def : Pat<(X (LowBinary<type.Size, sext_inreg> $a, type)), (COPY $a)>;
  foreach type = [i16, i32] in
    foreach op = [sext, zext] in
      def : Pat<(X (LowUnary<type.Size, op> type:$a)), (COPY $a)>;
}

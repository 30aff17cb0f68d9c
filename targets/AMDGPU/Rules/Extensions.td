// Truncations and extensions. The bits of a register above its value's width are undefined.

// Any scalar of up to 32 bits, whether or not a value type names its width.
def fitsDword : GuardFunction<["x"], "sizeInBits($x) <= 32">;

foreach bank = [SGPR, VGPR] in {
  defvar narrow = ValueOn<[i1, i8, i16, i32], [bank]>;
  def : Pat<(narrow (G_TRUNC narrow:$x)), (COPY $x)>;
  def : Pat<(narrow (G_TRUNC bank:$x)), (Low $x)>, GuardedBy<"!fitsDword($x)">;
  def : Pat<(ValueOn<[i64], [bank]> (G_TRUNC bank:$x)), (EXTRACT_SUBREG $x, sub0_sub1)>;
  foreach count = [3, 4, 8] in
    def : Pat<(set bank:$part, (G_TRUNC bank:$x)),
              (EXTRACT_SUBREG $x, !cast<SubRegIndex>(PartName<0, count>.Name))>,
          GuardedBy<"numElements($x) == 1 && sizeInBits($part) == " # !mul(count, 32)>;
  def : Pat<(narrow (G_ANYEXT narrow:$x)), (COPY $x)>;
}
def : Pat<(ValueOn<[i16, i32], [VGPR]> (G_ANYEXT ValueOn<[i1, i16], [SGPR]>:$x)), (COPY $x)>;
let Predicates = [HasTrue16], AddedComplexity = 2 in {
  def : Pat<(V16 (G_TRUNC VGPR:$x)), (WholeToHalf $x)>;
  def : Pat<(V32 (G_ANYEXT V16:$x)), (HalfToWhole $x)>;
  def : Pat<(V64 (G_ANYEXT V16:$x)), (VectorPair (HalfToWhole $x), (IMPLICIT_DEF))>;
}
def : Pat<(S64 (G_ANYEXT SGPR:$x)), (ScalarPair $x, (IMPLICIT_DEF))>, GuardedBy<"fitsDword($x)">;
def : Pat<(V64 (G_ANYEXT VGPR:$x)), (VectorPair $x, (IMPLICIT_DEF))>, GuardedBy<"fitsDword($x)">;

//===-- Scalar -------------------------------------------------------------===//

// The second operand of a scalar bit-field extract has the width in its high half.
defvar SNarrow = ValueOn<[i1, i8, i16], [SGPR]>;
defvar SDword = ValueOn<[i16, i32], [SGPR]>;

def : Pat<(SDword (G_ZEXT SNarrow:$x)), (S_AND_B32 $x, "(1 << sizeInBits($x)) - 1")>;
def : Pat<(SDword (G_SEXT S1:$x)), (S_BFE_I32 $x, 0x10000)>;
def : Pat<(SDword (G_SEXT ValueOn<[i8], [SGPR]>:$x)), (S_SEXT_I32_I8 $x)>;
def : Pat<(S32 (G_SEXT S16:$x)), (S_SEXT_I32_I16 $x)>;
def : Pat<(S64 (zext S32:$x)), (ScalarPair $x, (S_MOV_B32 0))>;
def : Pat<(S64 (sext S32:$x)), (ScalarPair $x, (S_ASHR_I32 $x, 31))>;
def : Pat<(S64 (G_ZEXT SNarrow:$x)),
          (S_BFE_U64 (ScalarPair $x, (IMPLICIT_DEF)), "sizeInBits($x) << 16")>;
def : Pat<(S64 (G_SEXT SNarrow:$x)),
          (S_BFE_I64 (ScalarPair $x, (IMPLICIT_DEF)), "sizeInBits($x) << 16")>;

def : Pat<(SDword (G_SEXT_INREG $x, 8)), (S_SEXT_I32_I8 $x)>;
def : Pat<(S32 (G_SEXT_INREG $x, 16)), (S_SEXT_I32_I16 $x)>;
def : Pat<(SDword (G_SEXT_INREG $x, timm:$width)), (S_BFE_I32 $x, "$width << 16")>;
def : Pat<(S64 (G_SEXT_INREG $x, timm:$width)), (S_BFE_I64 $x, "$width << 16")>;

//===-- Vector -------------------------------------------------------------===//

defvar VBelow16 = ValueOn<[i1, i8], [VGPR]>;

def : Pat<(V32 (G_ZEXT VBelow16:$x)), (V_BFE_U32_e64 $x, 0, "sizeInBits($x)")>;
def : Pat<(V32 (G_SEXT VBelow16:$x)), (V_BFE_I32_e64 $x, 0, "sizeInBits($x)")>;
def : Pat<(V32 (G_SEXT_INREG $x, timm:$width)), (V_BFE_I32_e64 $x, 0, $width)>;

def WithSign : OutPatFrag<(ops node:$x), (VectorPair $x, (V_ASHRREV_I32_e64 31, $x))>;
def : Pat<(V64 (zext V32:$x)), (VectorPair $x, (V_MOV_B32_e32 0))>;
def : Pat<(V64 (sext V32:$x)), (WithSign $x)>;
def : Pattern<(V64 (G_SEXT_INREG V64:$x, 32)), [(set $low, (Low $x)), (WithSign $low)]>;
def : Pattern<(V64 (G_SEXT_INREG V64:$x, timm:$width)),
              [(set $low, (V_BFE_I32_e64 (Low $x), 0, $width)), (WithSign $low)]>,
      GuardedBy<"$width < 32">;
def : Pat<(V64 (G_SEXT_INREG V64:$x, timm:$width)),
          (VectorPair (Low $x), (V_BFE_I32_e64 (High $x), 0, "$width - 32"))>,
      GuardedBy<"$width > 32">;

foreach holder = Holders16 in {
  defvar Widen = holder.Widen;
  defvar Narrow = holder.Narrow;
  let Predicates = holder.Predicates in {
    def : Pat<(V32 (zext V16:$x)), (V_AND_B32_e64 (S_MOV_B32 0xffff), (Widen $x))>;
    def : Pat<(V64 (zext V16:$x)),
              (VectorPair (V_AND_B32_e64 (S_MOV_B32 0xffff), (Widen $x)), (V_MOV_B32_e32 0))>;
    def : Pattern<(V64 (sext V16:$x)),
                  [(set $low, (V_BFE_I32_e64 (Widen $x), 0, 16)), (WithSign $low)]>;
    def : Pat<(V32 (sext V16:$x)), (V_BFE_I32_e64 (Widen $x), 0, 16)>;
    def : Pat<(V16 (G_ZEXT VBelow16:$x)), (Narrow (V_BFE_U32_e64 $x, 0, "sizeInBits($x)"))>;
    def : Pat<(V16 (G_SEXT VBelow16:$x)), (Narrow (V_BFE_I32_e64 $x, 0, "sizeInBits($x)"))>;
    def : Pat<(V16 (G_SEXT_INREG $x, timm:$width)), (Narrow (V_BFE_I32_e64 (Widen $x), 0, $width))>;
  }
}

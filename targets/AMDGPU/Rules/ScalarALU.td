// Uniform integer arithmetic.

class ScalarBinary<SDPatternOperator op, Instruction inst>
    : Pat<(S32 (op $a, $b)), (inst $a, $b)>;

def : ScalarBinary<add, S_ADD_I32>;
def : ScalarBinary<sub, S_SUB_I32>;
def : ScalarBinary<mul, S_MUL_I32>;
def : ScalarBinary<smin, S_MIN_I32>;
def : ScalarBinary<smax, S_MAX_I32>;
def : ScalarBinary<umin, S_MIN_U32>;
def : ScalarBinary<umax, S_MAX_U32>;
def : Pat<(S32 (ptradd $a, i32:$b)), (S_ADD_U32 $a, $b)>;
let Predicates = [HasScalarMulHi] in {
  def : ScalarBinary<mulhu, S_MUL_HI_U32>;
  def : ScalarBinary<mulhs, S_MUL_HI_I32>;
  foreach k = 1...4 in
    def : Pat<(S32 (add (OneUse<shl> $a, (i32 k)), $b)),
              (Named<"S_LSHL" # k # "_ADD_U32">.I $a, $b)>;
}

// The carry passes from one half to the other in SCC, so the halves are taken first.
class ScalarWide<SDPatternOperator op, Instruction low, Instruction high>
    : Pattern<(S64 (op $a, i64:$b)),
              [(set $a0, (Low $a)), (set $b0, (Low $b)), (set $a1, (High $a)), (set $b1, (High $b)),
               (ScalarPair (low $a0, $b0), (high $a1, $b1))]>;
def : ScalarWide<add, S_ADD_U32, S_ADDC_U32>;
def : ScalarWide<ptradd, S_ADD_U32, S_ADDC_U32>;
def : ScalarWide<sub, S_SUB_U32, S_SUBB_U32>;

let Predicates = [HasScalarArithmetic64] in {
  foreach op = [add, ptradd] in
    def : Pat<(S64 (op $a, i64:$b)), (S_ADD_U64 $a, $b)>;
  def : Pat<(S64 (sub $a, $b)), (S_SUB_U64 $a, $b)>;
  foreach op = [G_MUL, G_AMDGPU_S_MUL_U64_U32, G_AMDGPU_S_MUL_I64_I32] in
    def : Pat<(S64 (op S64:$a, S64:$b)), (S_MUL_U64 $a, $b)>;
}

multiclass ScalarCarry<Instruction out, Instruction inAndOut, Instruction first, Instruction next> {
  def : Pat<(set S32:$sum, S32:$carry, (out $a, $b)), (first $a, $b)>;
  def : Pattern<(set S32:$sum, S32:$carry, (inAndOut $a, $b, $in)), [(set SCC, $in), (next $a, $b)]>;
}
defm : ScalarCarry<G_UADDO, G_UADDE, S_ADD_U32, S_ADDC_U32>;
defm : ScalarCarry<G_USUBO, G_USUBE, S_SUB_U32, S_SUBB_U32>;

multiclass ScalarShift<SDNode op, Instruction narrow, Instruction wide> {
  def : Pat<(S32 (op $a, (i32 (Amount32 $n)))), (narrow $a, $n)>;
  def : Pat<(S64 (op $a, (i32 (Amount64 $n)))), (wide $a, $n)>;
}
defm : ScalarShift<shl, S_LSHL_B32, S_LSHL_B64>;
defm : ScalarShift<srl, S_LSHR_B32, S_LSHR_B64>;
defm : ScalarShift<sra, S_ASHR_I32, S_ASHR_I64>;

// Booleans name their operands' bank, since a mask and a bit have one type.
multiclass ScalarLogic<ValueOn value, string suffix, ValueOn operand = AnyType> {
  foreach op = [and, or, xor] in
    def : Pat<(value (op operand:$a, operand:$b)),
              (Named<"S_" # !toupper(!cast<string>(op)) # suffix>.I $a, $b)>;
}
multiclass InvertedLogic<ValueOn value, string suffix, PatFrag not> {
  def : Pat<(value (not $a)), (Named<"S_NOT" # suffix>.I $a)>;
  def : Pat<(value (not (OneUse<and> $a, $b))), (Named<"S_NAND" # suffix>.I $a, $b)>;
  def : Pat<(value (not (OneUse<or> $a, $b))), (Named<"S_NOR" # suffix>.I $a, $b)>;
  def : Pat<(value (not (OneUse<xor> $a, $b))), (Named<"S_XNOR" # suffix>.I $a, $b)>;
  def : Pat<(value (and $a, (not $b))), (Named<"S_ANDN2" # suffix>.I $a, $b)>;
  def : Pat<(value (or $a, (not $b))), (Named<"S_ORN2" # suffix>.I $a, $b)>;
}
defm : ScalarLogic<SBits32, "_B32">;
defm : ScalarLogic<S1, "_B32", S1>;
defm : ScalarLogic<SBits64, "_B64">;
defm : InvertedLogic<ValueOn<[i16, i32], [SGPR]>, "_B32", not>;
defm : InvertedLogic<S64, "_B64", not>;
defm : InvertedLogic<ValueOn<[v2i16], [SGPR]>, "_B32", vnot>;
defm : InvertedLogic<ValueOn<[v2i32], [SGPR]>, "_B64", vnot>;

// Lane masks are combined on the scalar unit too.
foreach wave = Waves in
  let Predicates = wave.Predicates in {
    defm : ScalarLogic<Bool, wave.Suffix, Bool>;
    def : Pat<(Bool (xor (OneUse<or> Bool:$a, Bool:$b), (through_copies (trunc (i32 imm:$k))))),
              (Named<"S_NOR" # wave.Suffix>.I $a, $b)>, GuardedBy<"$k & 1">;
  }

def : Pat<(S32 (abs $a)), (S_ABS_I32 $a)>;
def : Pat<(S32 (smax S32:$a, (sub 0, $a))), (S_ABS_I32 $a)>;
def : Pat<(S32 (bitreverse $a)), (S_BREV_B32 $a)>;
def : Pat<(S64 (bitreverse $a)), (S_BREV_B64 $a)>;
def : Pat<(S32 (int_amdgcn_sffbh S32:$a)), (S_FLBIT_I32 $a)>;

multiclass ScalarCount<list<SDPatternOperator> operators, string name> {
  foreach op = operators in {
    def : Pat<(S32 (op S32:$a)), (Named<name # "_B32">.I $a)>;
    def : Pat<(S32 (op S64:$a)), (Named<name # "_B64">.I $a)>;
  }
}
def ffbh : PatFrag<(ops node:$a), (G_AMDGPU_FFBH_U32 $a)>;
def ffbl : PatFrag<(ops node:$a), (G_AMDGPU_FFBL_B32 $a)>;
defm : ScalarCount<[ctpop], "S_BCNT1_I32">;
defm : ScalarCount<[ffbh, ctlz_zero_undef], "S_FLBIT_I32">;
defm : ScalarCount<[ffbl, cttz_zero_undef], "S_FF1_I32">;

def : Pattern<(SBits32 (select S32:$c, $t, $f)), [(set SCC, $c), (S_CSELECT_B32 $t, $f)]>;
def : Pattern<(SBits64 (select S32:$c, $t, $f)), [(set SCC, $c), (S_CSELECT_B64 $t, $f)]>;

// A field is given as its width in the high half, and its first bit in the low.
multiclass ScalarField<Instruction op, string sign> {
  foreach value = [S32, S64] in {
    defvar inst = Named<"S_BFE_" # sign # !if(!eq(value, S32), 32, 64)>.I;
    def : Pat<(value (op $a, (i32 imm:$first), (i32 imm:$width))),
              (inst $a, "$width << 16 | $first")>, GuardedBy<"isUInt<6>($first) && isUInt<7>($width)">;
    def : Pat<(value (op $a, S32:$first, S32:$width)),
              (inst $a, (S_OR_B32 $first, (S_LSHL_B32 $width, 16)))>;
  }
}
defm : ScalarField<G_UBFX, "U">;
defm : ScalarField<G_SBFX, "I">;

// Without an addend, there is no carry.
let Predicates = [HasScalarMulHi] in {
  def : Pattern<(set S64:$sum, S32:$carry, (G_AMDGPU_MAD_U64_U32 S32:$a, S32:$b, 0)),
                [(ScalarPair (S_MUL_I32 $a, $b), (S_MUL_HI_U32 $a, $b)), (S_MOV_B32 0)]>;
  def : Pattern<(set S64:$sum, S32:$carry, (G_AMDGPU_MAD_U64_U32 S32:$a, S32:$b, S64:$c)),
                [(set $p0, (S_MUL_I32 $a, $b)), (set $p1, (S_MUL_HI_U32 $a, $b)),
                 (set $c0, (Low $c)), (set $c1, (High $c)),
                 (ScalarPair (S_ADD_U32 $p0, $c0), (S_ADDC_U32 $p1, $c1)), (S_CSELECT_B32 1, 0)]>;
}

//===-- 16 bits, on the whole register -------------------------------------===//

def Unsigned16 : OutPatFrag<(ops node:$x), (S_AND_B32 $x, 0xffff)>;
def Signed16 : OutPatFrag<(ops node:$x), (S_SEXT_I32_I16 $x)>;

class Scalar16<SDNode op, Instruction inst, OutPatFrag left = AsIs, OutPatFrag right = left>
    : Pat<(S16 (op S16:$a, S16:$b)), (inst (left $a), (right $b))>, Requires<[Has16BitInsts]>;
def : Scalar16<add, S_ADD_I32>;
def : Scalar16<sub, S_SUB_I32>;
def : Scalar16<mul, S_MUL_I32>;
def : Scalar16<shl, S_LSHL_B32>;
def : Scalar16<srl, S_LSHR_B32, Unsigned16, AsIs>;
def : Scalar16<sra, S_ASHR_I32, Signed16, AsIs>;
def : Scalar16<smin, S_MIN_I32, Signed16>;
def : Scalar16<smax, S_MAX_I32, Signed16>;
def : Scalar16<umin, S_MIN_U32, Unsigned16>;
def : Scalar16<umax, S_MAX_U32, Unsigned16>;

foreach op = [srl, sra] in
  def : Pat<(S32 (trunc (op S64:$a, (i32 32)))), (High $a)>;
def : Pat<(S32 (and (OneUse<srl> S32:$a, (i32 imm:$first)), imm:$mask)),
          (S_BFE_U32 $a, "countr_one($mask) << 16 | $first")>,
      GuardedBy<"$mask > 64 && isMask_64($mask) && isUInt<5>($first)">;

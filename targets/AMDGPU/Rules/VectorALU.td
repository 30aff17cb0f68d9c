// Divergent integer arithmetic of 32 and 64 bits.

class VectorUnary<SDPatternOperator op, Instruction inst> : Pat<(V32 (op i32:$a)), (inst $a)>;
class VectorBinary<SDPatternOperator op, Instruction inst>
    : Pat<(V32 (op i32:$a, i32:$b)), (inst $a, $b)>;
class VectorTernary<SDPatternOperator op, Instruction inst>
    : Pat<(V32 (op i32:$a, i32:$b, i32:$c)), (inst $a, $b, $c)>;

let Predicates = [LacksAddNoCarry] in {
  foreach op = [add, ptradd] in
    def : VectorBinary<op, V_ADD_CO_U32_e64>;
  def : VectorBinary<sub, V_SUB_CO_U32_e64>;
}
// Bank selection makes this of a 64-bit count of zeros, though no clamp bit saturates here.
def : Pat<(V32 (uaddsat V32:$a, $b)), (V_ADD_CO_U32_e64 $a, (V_MIN_U32_e64 (V_NOT_B32_e32 $a), $b))>,
      Requires<[LacksIntClamp]>;
let Predicates = [LacksAddNoCarry, HasIntClamp] in {
  def : Pat<(V32 (uaddsat $a, $b)), (V_ADD_CO_U32_e64 $a, $b, 1)>;
  def : Pat<(V32 (usubsat $a, $b)), (V_SUB_CO_U32_e64 $a, $b, 1)>;
}
def : VectorTernary<int_amdgcn_perm, V_PERM_B32_e64>, Requires<[HasPerm]>;
// 64 is an inline constant, and -64 is not.
def : Pat<(V32 (add V32:$a, imm:$k)), (V_SUB_U32_e64 $a, "-$k")>, Requires<[HasAddNoCarry]>,
      GuardedBy<"$k >= -64 && $k < -16">;
def : Pat<(V32 (add V32:$a, imm:$k)), (V_SUB_CO_U32_e64 $a, "-$k")>, Requires<[LacksAddNoCarry]>,
      GuardedBy<"$k >= -64 && $k < -16">;
let Predicates = [HasAddNoCarry] in {
  foreach op = [add, ptradd] in
    def : VectorBinary<op, V_ADD_U32_e64>;
  def : VectorBinary<sub, V_SUB_U32_e64>;
  // The clamp bit saturates.
  def : Pat<(V32 (uaddsat $a, $b)), (V_ADD_U32_e64 $a, $b, 1)>;
  def : Pat<(V32 (usubsat $a, $b)), (V_SUB_U32_e64 $a, $b, 1)>;
  def : Pat<(V32 (saddsat $a, $b)), (V_ADD_I32_e64 $a, $b, 1)>;
  def : Pat<(V32 (ssubsat $a, $b)), (V_SUB_I32_e64 $a, $b, 1)>;
}

// On a narrow bus the carry takes the one scalar operand, so the high halves go to vector registers.
def InVGPR : OutPatFrag<(ops node:$x), (COPY_TO_REGCLASS $x, VGPR_32)>;
// A later pass folds a constant's halves, but not those of a register.
def UniformHalves : OperandMatcher<2, [
  MatchCase<(through_copies S64:$x), (ops (Low $x), (High $x)),
            "HasWideBus && opcodeOf($x) != G_CONSTANT">,
  MatchCase<(through_copies S64:$x), (ops (Low $x), (InVGPR (High $x))),
            "opcodeOf($x) != G_CONSTANT">]>;

multiclass VectorWide<SDPatternOperator op, Instruction low, Instruction high> {
  def : Pattern<(V64 (op (i64 (UniformHalves $a0, $a1)), V64:$b)),
                [(set $b0, (Low $b)), (set $b1, (High $b)), (set $sum, $carry, (low $a0, $b0)),
                 (VectorPair $sum, (high $a1, $b1, $carry))]>;
  // The rule above also serves an add in the other order.
  if !ne(op, add) then
    def : Pattern<(V64 (op V64:$a, (i64 (UniformHalves $b0, $b1)))),
                  [(set $a0, (Low $a)), (set $a1, (High $a)), (set $sum, $carry, (low $a0, $b0)),
                   (VectorPair $sum, (high $a1, $b1, $carry))]>;
  def : Pattern<(V64 (op V64:$a, V64:$b)),
                [(set $a0, (Low $a)), (set $b0, (Low $b)), (set $a1, (High $a)), (set $b1, (High $b)),
                 (set $sum, $carry, (low $a0, $b0)), (VectorPair $sum, (high $a1, $b1, $carry))]>;
  let AddedComplexity = -1 in
  def : Pattern<(V64 (op $a, i64:$b)),
                [(set $a0, (InVGPR (Low $a))), (set $b0, (InVGPR (Low $b))),
                 (set $a1, (InVGPR (High $a))), (set $b1, (InVGPR (High $b))),
                 (set $sum, $carry, (low $a0, $b0)), (VectorPair $sum, (high $a1, $b1, $carry))]>;
}
defm : VectorWide<add, V_ADD_CO_U32_e64, V_ADDC_U32_e64>;
defm : VectorWide<ptradd, V_ADD_CO_U32_e64, V_ADDC_U32_e64>;
defm : VectorWide<sub, V_SUB_CO_U32_e64, V_SUBB_U32_e64>;

multiclass VectorCarry<Instruction out, Instruction inAndOut, Instruction first, Instruction next> {
  def : Pat<(set V32:$sum, Bool:$carry, (out $a, $b)), (first $a, $b)>;
  def : Pat<(set V32:$sum, Bool:$carry, (inAndOut $a, $b, Bool:$in)), (next $a, $b, $in)>;
}
defm : VectorCarry<G_UADDO, G_UADDE, V_ADD_CO_U32_e64, V_ADDC_U32_e64>;
defm : VectorCarry<G_USUBO, G_USUBE, V_SUB_CO_U32_e64, V_SUBB_U32_e64>;

// A condition can be the carry into a sum.
foreach step = [1, -1] in {
  defvar inst = !if(!eq(step, 1), V_ADDC_U32_e64, V_SUBB_U32_e64);
  def : Pat<(V32 (select Bool:$c, (OneUse<add> V32:$a, step), $a)), (inst $a, 0, $c)>;
  def : Pat<(V32 (add V32:$a, (select Bool:$c, step, 0))), (inst $a, 0, $c)>;
  def : Pat<(V32 (sub V32:$a, (select Bool:$c, !sub(0, step), 0))), (inst $a, 0, $c)>;
}

def : Pat<(V32 (abs V32:$a)), (V_MAX_I32_e64 $a, (V_SUB_CO_U32_e64 0, $a))>,
      Requires<[LacksAddNoCarry]>;
def : Pat<(V32 (abs V32:$a)), (V_MAX_I32_e64 $a, (V_SUB_U32_e64 0, $a))>, Requires<[HasAddNoCarry]>;

def : VectorBinary<mul, V_MUL_LO_U32_e64>;
def : VectorBinary<mulhu, V_MUL_HI_U32_e64>;
def : VectorBinary<mulhs, V_MUL_HI_I32_e64>;
def : VectorBinary<int_amdgcn_mul_u24, V_MUL_U32_U24_e64>;
def : VectorBinary<int_amdgcn_mul_i24, V_MUL_I32_I24_e64>;
def : VectorBinary<int_amdgcn_mulhi_u24, V_MUL_HI_U32_U24_e64>;
def : VectorBinary<int_amdgcn_mulhi_i24, V_MUL_HI_I32_I24_e64>;

// With a fault in forwarding, the result must not share a register with an operand.
class WideMad<Predicate predicate, string suffix> {
  list<Predicate> Predicates = [predicate];
  string Suffix = suffix # "_e64";
}
defvar WideMads = [WideMad<Predicate<"HasWideMad && !FeatureMadForwardingBug">, "">,
                   WideMad<Has<FeatureMadForwardingBug>, "_gfx11">];
foreach mad = WideMads in
  foreach name = ["MAD_U64_U32", "MAD_I64_I32"] in
    def : Pat<(set V64:$sum, Bool:$carry, (Named<"G_AMDGPU_" # name>.I i32:$a, i32:$b, $c)),
              (Named<"V_" # name # mad.Suffix>.I $a, $b, $c)>, Requires<mad.Predicates>;

// The legalizer leaves a 64-bit product whole where the scalar unit has it.
foreach op = [G_MUL, G_AMDGPU_S_MUL_U64_U32, G_AMDGPU_S_MUL_I64_I32] in
  let Predicates = [HasScalarArithmetic64] in {
    def : Pattern<(V64 (op V64:$a, V64:$b)),
                  [(set $a0, (Low $a)), (set $b0, (Low $b)),
                   (set $cross, (V_ADD_U32_e64 (V_MUL_LO_U32_e64 $a0, (High $b)),
                                               (V_MUL_LO_U32_e64 (High $a), $b0))),
                   (V_MAD_U64_U32_e64 $a0, $b0, (VectorPair (V_MOV_B32_e32 0), $cross))]>;
    def : Pat<(V64 (op V64:$a, V64:$b)), (V_MAD_U64_U32_e64 (Low $a), (Low $b), 0)>,
          GuardedBy<"knownZeros($a) >> 32 == -1 && knownZeros($b) >> 32 == -1">;
    def : Pat<(V64 (op V64:$a, V64:$b)), (V_MAD_I64_I32_e64 (Low $a), (Low $b), 0)>,
          GuardedBy<"numSignBits($a) > 32 && numSignBits($b) > 32">;
  }

class WideMultiply24<Intrinsic op, string type>
    : Pat<(V64 (op V32:$a, i32:$b)), (VectorPair (Named<"V_MUL_" # type # "_e64">.I $a, $b),
                                                 (Named<"V_MUL_HI_" # type # "_e64">.I $a, $b))>;
def : WideMultiply24<int_amdgcn_mul_u24, "U32_U24">;
def : WideMultiply24<int_amdgcn_mul_i24, "I32_I24">;

def : VectorBinary<smin, V_MIN_I32_e64>;
def : VectorBinary<smax, V_MAX_I32_e64>;
def : VectorBinary<umin, V_MIN_U32_e64>;
def : VectorBinary<umax, V_MAX_U32_e64>;
def : Pat<(V32 (G_AMDGPU_SMED3 $a, $b, $c)), (V_MED3_I32_e64 $a, $b, $c)>;
def : Pat<(V32 (G_AMDGPU_UMED3 $a, $b, $c)), (V_MED3_U32_e64 $a, $b, $c)>;

//===-- Bits ---------------------------------------------------------------===//

foreach op = [and, or, xor] in {
  defvar inst = Named<"V_" # !toupper(!cast<string>(op)) # "_B32_e64">.I;
  def : Pat<(VBits32 (op $a, $b)), (inst $a, $b)>;
  def : Pat<(V1 (op Bit:$a, Bit:$b)), (inst $a, $b)>;
  def : Pat<(VBits64 (op $a, $b)),
            (VectorPair (inst (Low $a), (Low $b)), (inst (High $a), (High $b)))>;
}
def : Pat<(V32 (not $a)), (V_NOT_B32_e32 $a)>;

multiclass VectorShift<SDNode op, string name, string type> {
  def : Pat<(V32 (op $a, (i32 (Amount32 $n)))),
            (Named<"V_" # name # "REV_" # type # "32_e64">.I $n, $a)>;
  def : Pat<(V64 (op $a, (i32 (Amount64 $n)))),
            (Named<"V_" # name # "_" # type # "64_e64">.I $a, $n)>, Requires<[LacksReversedShift64]>;
  def : Pat<(V64 (op $a, (i32 (Amount64 $n)))),
            (Named<"V_" # name # "REV_" # type # "64_e64">.I $n, $a)>,
        Requires<!if(!eq(op, shl), [HasReversedShift64, LacksShort64], [HasReversedShift64])>;
}
def : Pat<(V64 (shl $a, (i32 (Amount64 $n)))), (V_LSHLREV_B64_pseudo_e64 $n, $a)>,
      Requires<[HasShort64]>;
defm : VectorShift<shl, "LSHL", "B">;
defm : VectorShift<srl, "LSHR", "B">;
defm : VectorShift<sra, "ASHR", "I">;

// A shift by a word or more involves one half only.
foreach shift = [[srl, V_LSHRREV_B32_e64], [sra, V_ASHRREV_I32_e64]] in {
  defvar op = shift[0];
  defvar inst = shift[1];
  def : Pat<(V32 (trunc (op V64:$a, (i32 32)))), (High $a)>;
  def : Pat<(V32 (trunc (op V64:$a, (i32 imm:$k)))), (inst "$k - 32", (High $a))>,
        GuardedBy<"$k > 32 && $k < 64">;
}
def : Pat<(V64 (srl V64:$a, (i32 32))), (VectorPair (High $a), (V_MOV_B32_e32 0))>;
def : Pat<(V64 (shl V64:$a, (i32 32))), (VectorPair (V_MOV_B32_e32 0), (Low $a))>;
def : Pattern<(V64 (sra V64:$a, (i32 32))),
              [(set $high, (High $a)), (VectorPair $high, (V_ASHRREV_I32_e64 31, $high))]>;

multiclass Align<SDPatternOperator op, string name> {
  def : VectorTernary<op, Named<name # "_e64">.I>, Requires<[LacksOpSel]>;
  def : VectorTernary<op, Named<name # "_opsel_e64">.I>, Requires<[HasPlainOpSel]>;
  def : VectorTernary<op, Named<name # "_fake16_e64">.I>, Requires<[HasFake16]>;
  def : Pat<(V32 (op $a, $b, V32:$n)), (Named<name # "_t16_e64">.I $a, $b, (WholeToHalf $n))>,
        Requires<[HasTrue16]>;
}
defm : Align<fshr, "V_ALIGNBIT_B32">;
defm : Align<int_amdgcn_alignbyte, "V_ALIGNBYTE_B32">;

// The instruction reads five bits of the width, and so takes a whole dword for an empty field.
multiclass BitField<Instruction op, Intrinsic intrinsic, Instruction inst> {
  def : VectorTernary<intrinsic, inst>;
  defvar extract = (V32 (op i32:$a, i32:$first, i32:$width));
  def : Pat<extract, (inst $a, $first, $width)>, GuardedBy<"knownZeros($width) & 32">;
  def : Pat<(V32 (op i32:$a, srcvalue, i32:$width)), (COPY $a)>, GuardedBy<"knownOnes($width) & 32">;
  let AddedComplexity = -1 in
  def : Pat<extract, (V_CNDMASK_B32_e64 0, (inst $a, $first, $width), 0, (InVGPR $a),
                                        (V_CMP_EQ_U32_e64 32, $width))>;
}
defm : BitField<G_UBFX, int_amdgcn_ubfe, V_BFE_U32_e64>;
defm : BitField<G_SBFX, int_amdgcn_sbfe, V_BFE_I32_e64>;

def : Pat<(V32 (and (OneUse<srl> V32:$a, (i32 imm:$first)), imm:$mask)),
          (V_BFE_U32_e64 $a, $first, "countr_one($mask)")>,
      GuardedBy<"$mask > 0 && isMask_64($mask) && isUInt<5>($first)">;
def : Pat<(V32 (sra (OneUse<shl> V32:$a, (i32 imm:$up)), (i32 imm:$down))),
          (V_BFE_I32_e64 $a, "$down - $up", "32 - $down")>,
      GuardedBy<"$up > 0 && $up <= $down && $down < 32">;

foreach pair = [[G_UBFX, V_LSHRREV_B64_e64], [G_SBFX, V_ASHRREV_I64_e64]] in {
  defvar op = pair[0];
  defvar down = pair[1];
  def : Pat<(V64 (op V64:$a, (i32 imm:$first), (i32 imm:$width))),
            (down "64 - $width", (V_LSHLREV_B64_e64 "64 - $width - $first", $a))>,
        Requires<[HasReversedShift64, LacksShort64]>,
        GuardedBy<"$width > 0 && $first >= 0 && $first + $width <= 64">;
  def : Pat<(V64 (op V64:$a, (i32 imm:$first), (i32 imm:$width))),
            (down "64 - $width", (V_LSHLREV_B64_pseudo_e64 "64 - $width - $first", $a))>,
        Requires<[HasShort64]>, GuardedBy<"$width > 0 && $first >= 0 && $first + $width <= 64">;
}

def : Pat<(V32 (ctpop i32:$a)), (V_BCNT_U32_B32_e64 $a, 0)>;
def : Pat<(V32 (ctpop V64:$a)), (V_BCNT_U32_B32_e64 (High $a), (V_BCNT_U32_B32_e64 (Low $a), 0))>;
def : Pat<(V64 (bitreverse V64:$a)),
          (VectorPair (V_BFREV_B32_e64 (High $a)), (V_BFREV_B32_e64 (Low $a)))>;
def : VectorUnary<bitreverse, V_BFREV_B32_e64>;
def : VectorUnary<int_amdgcn_sffbh, V_FFBH_I32_e64>;
// A half without a one gives -1, which stays so, and is the largest.
multiclass FindOne<list<SDPatternOperator> operators, Instruction inst, OutPatFrag near,
                   OutPatFrag far> {
  foreach op = operators in {
    def : VectorUnary<op, inst>;
    def : Pat<(V32 (op V64:$a)),
              (V_MIN_U32_e64 (inst (near $a)), (V_OR_B32_e64 32, (inst (far $a))))>;
  }
}
defm : FindOne<[ffbh, ctlz_zero_undef], V_FFBH_U32_e64, High, Low>;
defm : FindOne<[ffbl, cttz_zero_undef], V_FFBL_B32_e64, Low, High>;

// Each byte of a selector names the byte to take; 12 gives zero.
let Predicates = [HasPerm] in {
  def : Pat<(V32 (bswap $a)), (V_PERM_B32_e64 0, $a, (S_MOV_B32 0x00010203))>;
  def : Pat<(VPair (bswap $a)), (V_PERM_B32_e64 0, $a, (S_MOV_B32 0x02030001))>;
}
def : Pat<(V32 (bswap $a)),
          (V_BFI_B32_e64 (S_MOV_B32 0x00ff00ff), (V_ALIGNBIT_B32_e64 $a, $a, 24),
                         (V_ALIGNBIT_B32_e64 $a, $a, 8))>, Requires<[LacksPerm]>;

def : VectorTernary<int_amdgcn_lerp, V_LERP_U8_e64>;
foreach name = ["sad_u8", "sad_hi_u8", "sad_u16", "msad_u8"] in
  def : VectorTernary<!cast<Intrinsic>("int_amdgcn_" # name),
                      Named<"V_" # !toupper(name) # "_e64">.I>;

// Integer instructions of the vector ALU, and the intrinsics that name them.

def : SemanticFunctions<[{
  saturate_unsigned(x, n) = x >> n ? ones(n) : trunc(x, n);
  saturate_signed(x, n) = x == sext_from(x, n) ? trunc(x, n) : signed_limit(sext(sign(x), n));

  // These saturate if the clamp bit is set.
  add_unsigned(a, b) = clamps ? uadd_sat(a, b) : a + b;
  add_signed(a, b) = clamps ? sadd_sat(a, b) : a + b;
  sub_unsigned(a, b) = clamps ? usub_sat(a, b) : a - b;
  sub_signed(a, b) = clamps ? ssub_sat(a, b) : a - b;
  mad_unsigned(a, b, c) =
      clamps ? saturate_unsigned(uwide(a) * uwide(b) + uwide(c), width(a)) : a * b + c;
  mad_signed(a, b, c) =
      clamps ? saturate_signed(swide(a) * swide(b) + swide(c), width(a)) : a * b + c;

  u24(x) = zext(x[23:0], 32);
  i24(x) = sext(x[23:0], 32);
  // With one more bit, which is the carry.
  wide_mad_u(a, b, c) = zext(uwide(a) * uwide(b), 65) + zext(c, 65);
  wide_mad_i(a, b, c) = sext(swide(a) * swide(b), 65) + sext(c, 65);

  smedian(a, b, c) = smax(smin(a, b), smin(smax(a, b), c));
  umedian(a, b, c) = umax(umin(a, b), umin(umax(a, b), c));
  pack_signed(a, b) = concat(saturate_signed(b, 16), saturate_signed(a, 16));
  pack_unsigned(a, b) = concat(saturate_unsigned(b, 16), saturate_unsigned(a, 16));
  align_bytes(a, b, c) = fshr(a, b, zext(c[1:0], 32) * 8);
  lower_lanes = ~(ones(64) << lane);

  // A selector names one of eight bytes, the sign of one of four halves, or a constant.
  pick_byte(all, k) = k < 8 ? trunc(all >> k * 8, 8) :
                      k < 12 ? sext(all[(k - 8) * 16 + 15], 8) : sext(k != 12, 8);
  pick_bytes(all, k) = width(k) == 8 ? pick_byte(all, k) :
                       concat(pick_bytes(all, high_half(k)), pick_bytes(all, low_half(k)));
  average_bytes(a, b, c) = width(a) == 8 ? (uwide(a) + uwide(b) + zext(c[0], 16))[8:1] :
                           concat(average_bytes(high_half(a), high_half(b), high_half(c)),
                                  average_bytes(low_half(a), low_half(b), low_half(c)));
  // The sum of the differences of n-bit elements. Where it masks, a zero in b is left out.
  distance(a, b, n, masks) =
      width(a) == n ? zext(masks && b == 0 ? 0 : umax(a, b) - umin(a, b), 32) :
      distance(high_half(a), high_half(b), n, masks) + distance(low_half(a), low_half(b), n, masks);
}]>;

//===-- 32 and 64 bits -----------------------------------------------------===//

multiclass Int32<int count, code text, list<DAGOperand> fields = []> {
  def _e64 : VALU<VGPR_32, Sources<VSrc32, count>.List, [], fields>,
             Computes<"integer", count, text>;
}
// With an intrinsic that does the same.
multiclass Int32Intrinsic<string intrinsic, int count, code text, list<DAGOperand> fields = []>
    : Int32<count, text, fields> {
  def : IntrinsicMeans<intrinsic,
                       "let a = $1; let b = optional($2); let c = optional($3); " # text>;
}

def V_MOV_B32_e32 : VALU<VGPR_32, [VSrc32]>, Means<"$src0">;
def V_MOV_B64_PSEUDO : VALU<VReg_64, [VSrc64]>, Means<"$src0">;
def V_NOT_B32_e32 : VALU<VGPR_32, [VSrc32]>, Means<"~$src0">;

defm V_BFREV_B32 : Int32<1, "reverse(a)">;
defm V_FFBH_U32 : Int32<1, "highest_one(a)">;
defm V_FFBH_I32 : Int32Intrinsic<"sffbh", 1, "highest_unlike_sign(a)">;
defm V_FFBL_B32 : Int32<1, "lowest_one(a)">;
defm V_BCNT_U32_B32 : Int32<2, "popcount(a) + b">;
defm V_MBCNT_LO_U32_B32 : Int32Intrinsic<"mbcnt.lo", 2, "popcount(a & low_half(lower_lanes)) + b">;
defm V_MBCNT_HI_U32_B32 : Int32Intrinsic<"mbcnt.hi", 2, "popcount(a & high_half(lower_lanes)) + b">;

defvar Logic = [["AND", "a & b"], ["OR", "a | b"], ["XOR", "a ^ b"]];
foreach op = Logic in {
  defm V_#op[0]#_B32 : Int32<2, op[1]>;
  def V_#op[0]#_B32_e32 : VALU<VGPR_32, [VSrc32, VGPR_32]>, Computes<"integer", 2, op[1]>;
}
defm V_XNOR_B32 : Int32<2, "~(a ^ b)">;
defm V_OR3_B32 : Int32<3, "a | b | c">;
defm V_XOR3_B32 : Int32<3, "a ^ b ^ c">;
defm V_AND_OR_B32 : Int32<3, "a & b | c">;
defm V_BFI_B32 : Int32<3, "a & b | ~a & c">;
defm V_BFE_U32 : Int32Intrinsic<"ubfe", 3, "unsigned_field(a, b, amount(a, c))">;
defm V_BFE_I32 : Int32Intrinsic<"sbfe", 3, "signed_field(a, b, amount(a, c))">;
defm V_PERM_B32 : Int32Intrinsic<"perm", 3, "pick_bytes(concat(a, b), c)">;

// A name with REV takes the amount first.
defvar Shifts = [["LSHL", "_B", "shift_left"], ["LSHR", "_B", "shift_right"],
                 ["ASHR", "_I", "shift_signed"]];
foreach op = Shifts in {
  defm V_#op[0]#REV#op[1]#"32" : Int32<2, op[2] # "(b, a)">;
  let Reads = NarrowBus in
  def V_#op[0]#REV#op[1]#"64_e64" : VALU<VReg_64, [VSrc32, VSrc64]>,
                                     Means<op[2] # "($src1, $src0)">;
  def V_#op[0]#op[1]#"64_e64" : VALU<VReg_64, [VSrc64, VSrc32]>, Means<op[2] # "($src0, $src1)">;
}
let Reads = NarrowBus in
def V_LSHLREV_B64_pseudo_e64 : VALU<VReg_64, [VSrc32, VSrc64]>, Means<"shift_left($src1, $src0)">;
def V_LSHL_ADD_U64_e64 : VALU<VReg_64, [VSrc64, VSrc32, VSrc64]>,
    Means<[{ require($src1 <= 4, "the amount is at most 4"); shift_left($src0, $src1) + $src2 }]>;
defm V_LSHL_OR_B32 : Int32<3, "shift_left(a, b) | c">;
defm V_LSHL_ADD_U32 : Int32<3, "shift_left(a, b) + c">;
defm V_ADD_LSHL_U32 : Int32<3, "shift_left(a + b, c)">;

foreach op = [["ALIGNBIT", "fshr(a, b, c)"], ["ALIGNBYTE", "align_bytes(a, b, c)"]] in {
  defvar meaning = WithSources<["integer", "integer", "integer16"], op[1]>.Text;
  defm V_#op[0]#_B32 : Int32<3, op[1]>;
  foreach suffix = ["_opsel", "_fake16", "_t16"] in
    def V_#op[0]#_B32#suffix#_e64
        : VALU<VGPR_32, [VSrc32, VSrc32, !if(!eq(suffix, "_t16"), VSrc16, VSrc32)], [Zero],
               [Clamp, HalfSelect]>, Means<meaning>;
}
def : IntrinsicMeans<"alignbyte", "align_bytes($1, $2, $3)">;

// These exist at 16 bits too, and saturate if they clamp.
defvar Sums = [["ADD", "_U", "add_unsigned(a, b)"], ["SUB", "_U", "sub_unsigned(a, b)"],
               ["ADD", "_I", "add_signed(a, b)"], ["SUB", "_I", "sub_signed(a, b)"]];
foreach op = Sums in
  defm V_#op[0]#op[1]#"32" : Int32<2, op[2], [Clamp]>;
defm V_ADD3_U32 : Int32<3, "a + b + c">;
defm V_XAD_U32 : Int32<3, "(a ^ b) + c">;

class WithCarry<list<DAGOperand> sources, string op, string overflows, int limit>
    : VALU<VGPR_32, sources, [], [Clamp]>,
      Means<"let c = optional($src2)[lane]; let out = " # overflows # "($src0, $src1, c); " #
            "$carry = to_mask(out); " #
            "clamps && out ? " # limit # " : $src0 " # op # " $src1 " # op # " zext(c)"> {
  let OutOperandList = (outs VGPR_32:$dst, LaneMask_XEXEC:$carry);
}
def V_ADD_CO_U32_e64 : WithCarry<[VSrc32, VSrc32], "+", "uadd_overflows", -1>;
def V_SUB_CO_U32_e64 : WithCarry<[VSrc32, VSrc32], "-", "usub_overflows", 0>;
def V_ADDC_U32_e64 : WithCarry<[VSrc32, VSrc32, LaneMask_XEXEC], "+", "uadd_overflows", -1>;
def V_SUBB_U32_e64 : WithCarry<[VSrc32, VSrc32, LaneMask_XEXEC], "-", "usub_overflows", 0>;

defm V_MUL_LO_U32 : Int32<2, "a * b">;
defm V_MUL_HI_U32 : Int32<2, "umulh(a, b)">;
defm V_MUL_HI_I32 : Int32<2, "smulh(a, b)">;
defm V_MUL_HI_U32_U24 : Int32Intrinsic<"mulhi.u24", 2, "umulh(u24(a), u24(b))">;
defm V_MUL_HI_I32_I24 : Int32Intrinsic<"mulhi.i24", 2, "smulh(i24(a), i24(b))">;
defm V_MUL_U32_U24 : Int32<2, "mad_unsigned(u24(a), u24(b), zext(0))", [Clamp]>;
defm V_MUL_I32_I24 : Int32<2, "mad_signed(i24(a), i24(b), zext(0))", [Clamp]>;
defm V_MAD_U32_U24 : Int32<3, "mad_unsigned(u24(a), u24(b), c)", [Clamp]>;
defm V_MAD_I32_I24 : Int32<3, "mad_signed(i24(a), i24(b), c)", [Clamp]>;
def : IntrinsicMeans<"mul.u24", "zext(u24($1)) * zext(u24($2))">;
def : IntrinsicMeans<"mul.i24", "sext(i24($1)) * sext(i24($2))">;

class WideMadInst<string sum, string saturate>
    : VALU<VReg_64, [VSrc32, VSrc32, VSrc64], [], [Clamp]>,
      Means<"let r = " # sum # "($src0, $src1, $src2); $carry = to_mask(r[64]); " #
            "clamps ? " # saturate # "(r, 64) : trunc(r)"> {
  let OutOperandList = (outs VReg_64:$dst, LaneMask:$carry);
}
foreach op = [["U64_U32", "wide_mad_u", "saturate_unsigned"],
              ["I64_I32", "wide_mad_i", "saturate_signed"]] in {
  def V_MAD_#op[0]#_e64 : WideMadInst<op[1], op[2]>;
  let Constraints = "@earlyclobber $dst" in
  def V_MAD_#op[0]#_gfx11_e64 : WideMadInst<op[1], op[2]>;
}

// In the meanings of these, `%` stands for the `s` or the `u` of the type.
defvar Signs = [["_I", "s"], ["_U", "u"]];
defvar ExtremesOfTwo = [["MIN", "%min(a, b)"], ["MAX", "%max(a, b)"]];
defvar ExtremesOfThree = [["MIN3", "%min(%min(a, b), c)"], ["MAX3", "%max(%max(a, b), c)"],
                          ["MED3", "%median(a, b, c)"]];
defvar MixedExtremes = [["MINMAX", "%max(%min(a, b), c)"], ["MAXMIN", "%min(%max(a, b), c)"]];
foreach type = Signs in {
  foreach op = ExtremesOfTwo in
    defm V_#op[0]#type[0]#"32" : Int32<2, !subst("%", type[1], op[1])>;
  foreach op = !listconcat(ExtremesOfThree, MixedExtremes) in
    defm V_#op[0]#type[0]#"32" : Int32<3, !subst("%", type[1], op[1])>;
}

defm V_CVT_PK_I16_I32 : Int32Intrinsic<"cvt.pk.i16", 2, "pack_signed(a, b)">;
defm V_CVT_PK_U16_U32 : Int32Intrinsic<"cvt.pk.u16", 2, "pack_unsigned(a, b)">;
defm V_LERP_U8 : Int32Intrinsic<"lerp", 3, "average_bytes(a, b, c)">;
defm V_SAD_U8 : Int32Intrinsic<"sad.u8", 3, "add_unsigned(distance(a, b, 8, 0), c)", [Clamp]>;
defm V_SAD_U16 : Int32Intrinsic<"sad.u16", 3, "add_unsigned(distance(a, b, 16, 0), c)", [Clamp]>;
defm V_SAD_U32 : Int32<3, "add_unsigned(distance(a, b, 32, 0), c)", [Clamp]>;
defm V_MSAD_U8 : Int32Intrinsic<"msad.u8", 3, "add_unsigned(distance(a, b, 8, 1), c)", [Clamp]>;
defm V_SAD_HI_U8
    : Int32Intrinsic<"sad.hi.u8", 3, "add_unsigned(distance(a, b, 8, 0) << 16, c)", [Clamp]>;

def V_CNDMASK_B32_e64 : VALU<VGPR_32, [VSrc32, VSrc32], [i32imm], [LaneMask_XEXEC]>,
                        Computes<"bits", 2, "$field0[lane] ? b : a">;

//===-- 16 bits, alone and in pairs ----------------------------------------===//

// The encoding of gfx9, which cannot pick halves.
class Int16<int count, code text>
    : VALU<VGPR_32, Sources<VSrc32, count>.List, [], [Clamp]>, ComputesInt16<count, text>;
multiclass Int16Forms<int count, code text> {
  foreach form = Forms16 in
    def NAME#form.Suffix
        : VALU<form.Class, Sources<form.Source, count>.List, [Zero], [Clamp, HalfSelect]>,
          ComputesInt16<count, text>;
}
class True16Only<int count, code text>
    : VALU<VGPR_16, Sources<VSrc16, count>.List, [Zero], [HalfSelect]>,
      ComputesInt16<count, text>;

// The fields after `clamp` only repeat bits of the modifiers.
defvar PackedFields = !listconcat([Clamp], Sources<Zero, 4>.List);
class IntPair<int count, code text>
    : VALU<VGPR_32, Sources<VSrc32, count>.List, [PackedAsIs], PackedFields>,
      ComputesPair<"integer16", "integer16_high", count, text>;

foreach op = Sums in {
  if !eq(op[1], "_U") then {
    def V_#op[0]#_U16_e64 : Int16<2, op[2]>;
    defm V_#op[0]#_NC_U16 : Int16Forms<2, op[2]>;
  } else {
    defm V_#op[0]#_I16 : Int16Forms<2, op[2]>;
  }
  def V_PK_#op[0]#op[1]#"16" : IntPair<2, op[2]>;
}
def V_MAD_U16_e64 : Int16<3, "mad_unsigned(a, b, c)">;
defm V_MAD_U16_gfx9 : Int16Forms<3, "mad_unsigned(a, b, c)">;
def V_PK_MAD_U16 : IntPair<3, "mad_unsigned(a, b, c)">;

multiclass Binary16Forms<string name, code text> {
  foreach form = Forms16 in
    def NAME#name#form.Suffix
        : VALU<form.Class, [form.Source, form.Source], form.OpSel, form.OpSel>,
          ComputesInt16<2, text>;
  def NAME#name#_opsel_e64 : VALU<VGPR_32, [VSrc32, VSrc32], [Zero], [Clamp, HalfSelect]>,
                             ComputesInt16<2, text>;
  def NAME#PK_#name : IntPair<2, text>;
}
defm V_ : Binary16Forms<"MUL_LO_U16", "a * b">;
foreach op = Shifts in
  defm V_ : Binary16Forms<op[0] # "REV" # op[1] # "16", op[2] # "(b, a)">;
foreach type = Signs in {
  foreach op = ExtremesOfTwo in
    defm V_ : Binary16Forms<op[0] # type[0] # "16", !subst("%", type[1], op[1])>;
  foreach op = ExtremesOfThree in
    defm V_#op[0]#type[0]#"16" : Int16Forms<3, !subst("%", type[1], op[1])>;
}

foreach op = Logic in
  def V_#op[0]#_B16_t16_e64 : True16Only<2, op[1]>;
def V_MOV_B16_t16_e64 : True16Only<1, "a">;
def V_NOT_B16_t16_e64 : True16Only<1, "~a">;
def V_CNDMASK_B16_t16_e64 : VALU<VGPR_16, [VSrc16, VSrc16], [Zero], [LaneMask_XEXEC, HalfSelect]>,
                            Computes<"bits16", 2, "$field0[lane] ? b : a">;

//===-- Compares -----------------------------------------------------------===//

foreach test = !listconcat([["EQ_U", "a == b"], ["NE_U", "a != b"]], IntegerOrders) in {
  def V_CMP_#test[0]#"32_e64" : VALU<LaneMask, [VSrc32, VSrc32]>, Tests<"integer", test[1]>;
  def V_CMP_#test[0]#"64_e64" : VALU<LaneMask, [VSrc64, VSrc64]>, Tests<"integer", test[1]>;
  foreach form = Forms16 in
    def V_CMP_#test[0]#"16"#form.Suffix
        : VALU<LaneMask, [form.Source, form.Source], form.OpSel, form.OpSel>,
          Tests<"integer16", test[1]>;
}

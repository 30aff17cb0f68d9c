// What the graphics stages use: exports, interpolation, kills, and the arithmetic of textures.

let mayStore = true, Uses = [EXEC] in
foreach done = [0, 1] in {
  let mayLoad = done in
  def EXP#!if(done, "_DONE", "")
      : Inst<(outs), (ins i32imm:$target, VGPR_32:$x, VGPR_32:$y, VGPR_32:$z, VGPR_32:$w,
                          i32imm:$valid, i32imm:$packed, i32imm:$enabled)>,
        Means<"export($target, $enabled, $packed, $valid, " # done # ", $x, $y, $z, $w)">;
}
def : SemanticFunctions<[{
  export(target, enabled, packed, valid, done, x, y, z, w) =
      effect("export", target[5:0], enabled[3:0], packed[0], valid[0], done[0], x, y,
             packed[0] ? 0 : concat(z, w));
  // M0 says where the parameters of a primitive are.
  interpolated(step, attribute, channel, base, x, y) =
      unknown(step, 32, attribute[5:0], channel[1:0], base, zext(x, 32), zext(y, 32));
}]>;
def : IntrinsicMeans<"exp", "export($0, $1, 0, $7, $6, $2, $3, $4, $5)">;
def : IntrinsicMeans<"exp.compr", "export($0, $1, 1, $5, $4, $2, $3, $2, $3)">;

defvar Parameter = (ins i32imm:$attribute, i32imm:$channel);
class Interpolates<string step, code x, code y = "0">
    : Means<"interpolated(\"" # step # "\", $attribute, $channel, M0, " # x # ", " # y # ")">;
let Uses = [MODE, M0, EXEC] in {
  def V_INTERP_MOV_F32 : Inst<(outs VGPR_32:$dst), !con((ins i32imm:$vertex), Parameter)>,
                         Interpolates<"vertex", "$vertex[1:0]">;
  foreach suffix = ["", "_16bank"] in
    let Constraints = !if(!empty(suffix), "", "@earlyclobber $dst") in
    def V_INTERP_P1_F32#suffix : Inst<(outs VGPR_32:$dst), !con((ins VGPR_32:$i), Parameter)>,
                                 Interpolates<"first step", "$i">;
  let Constraints = "$first = $dst" in
  def V_INTERP_P2_F32 : Inst<(outs VGPR_32:$dst), !con((ins VGPR_32:$first, VGPR_32:$j), Parameter)>,
                        Interpolates<"second step", "$j", "$first">;
  def V_INTERP_P1LL_F16
      : Inst<(outs VGPR_32:$dst), !con((ins Zero:$modifiers, VGPR_32:$i), Parameter,
                                       (ins i32imm:$high, Clamp:$clamp, OutputScale:$scale))>,
        Interpolates<"first half step", "$i", "$high[0]">;
  def V_INTERP_P2_F16
      : Inst<(outs VGPR_32:$dst),
             !con((ins Zero:$modifiers, VGPR_32:$j), Parameter,
                  (ins Zero:$others, VGPR_32:$first, i32imm:$high, Clamp:$clamp))>,
        Means<[{ anyext(second_half_step($attribute, $channel, M0, $j, $first, $high)) }]>;
}
def : SemanticFunctions<[{
  second_half_step(attribute, channel, base, j, first, high) =
      unknown("second half step", 16, attribute[5:0], channel[1:0], base, j, first, high[0]);
}]>;
def : IntrinsicMeans<"interp.mov", [{ interpolated("vertex", $3, $2, $4, $1[1:0], 0) }]>;
def : IntrinsicMeans<"interp.p1", [{ interpolated("first step", $3, $2, $4, $1, 0) }]>;
def : IntrinsicMeans<"interp.p2", [{ interpolated("second step", $4, $3, $5, $2, $1) }]>;
def : IntrinsicMeans<"interp.p1.f16", [{ interpolated("first half step", $3, $2, $5, $1, $4[0]) }]>;
def : IntrinsicMeans<"interp.p2.f16", "second_half_step($4, $3, $6, $2, $1, $5)">;

// Later processors load the parameters into the lanes of a quad, and interpolate there.
let mayLoad = true, Uses = [M0, EXEC] in {
  def LDS_PARAM_LOAD : Inst<(outs VGPR_32:$dst), !con(Parameter, (ins Zero:$wait))>,
                       Interpolates<"parameter", "0">;
  def DS_PARAM_LOAD : Inst<(outs VGPR_32:$dst), !con(Parameter, (ins Zero:$wait, Field<1>:$other))>,
                      Interpolates<"parameter", "0">;
}
def : IntrinsicMeans<"lds.param.load", [{ interpolated("parameter", $2, $1, $3, 0, 0) }]>;
foreach step = ["p10", "p2"] in {
  defvar meaning = "unknown(\"quad " # step # "\", 32, ";
  let Uses = [M0, EXEC, MODE] in
  def V_INTERP_#!toupper(step)#_F32_inreg
      : VALU<VGPR_32, [VGPR_32, VGPR_32, VGPR_32], [Zero], [Clamp, Field<7>]>,
        Means<meaning # "$src0, $src1, $src2)">;
  def : IntrinsicMeans<"interp.inreg." # step, meaning # "$1, $2, $3)">;
}

// The lanes in which the condition is false end, or go on only to help their quad.
let mayStore = true, Defs = [EXEC, SCC], Uses = [EXEC] in {
  defvar operands = (ins Source<LaneMask_XEXEC>:$lanes, Zero:$ending);
  let mayLoad = true, hasSideEffects = true, isConvergent = true in
  def SI_KILL_I1_PSEUDO : Inst<(outs), operands>, Event<"kill", "$lanes[lane]">;
  def SI_DEMOTE_I1 : Inst<(outs), operands>, Event<"demote", "$lanes[lane]">;
}
def : IntrinsicMeans<"kill", Event<"kill", "$0">.Meaning>;
def : IntrinsicMeans<"wqm.demote", Event<"demote", "$0">.Meaning>;
def SI_PS_LIVE : Inst<(outs LaneMask:$dst), (ins)>, Means<[{ to_mask(unknown("was live", 1)) }]>;
let mayLoad = true, Uses = [EXEC] in
def SI_LIVE_MASK : Inst<(outs LaneMask:$dst), (ins)>, Means<[{ to_mask(unknown("is live", 1)) }]>;
def : IntrinsicMeans<"ps.live", [{ unknown("was live", 1) }]>;
def : IntrinsicMeans<"live.mask", [{ unknown("is live", 1) }]>;

// These copy a value, and have a later pass work it out in whole quads or in all lanes.
defvar LaneModes = [["wqm", "WQM"], ["softwqm", "SOFT_WQM"], ["strict.wqm", "STRICT_WQM"],
                    ["strict.wwm", "STRICT_WWM"], ["wwm", "STRICT_WWM"]];
foreach mode = LaneModes in {
  if !not(!exists<Instruction>(mode[1])) then
    let Uses = [EXEC], Constraints = !if(!eq(!find(mode[1], "STRICT"), 0), "@earlyclobber $dst", "") in
    def "" # mode[1] : Inst<(outs unknown:$dst), (ins unknown:$src)>, Means<"$src">;
  def : IntrinsicMeans<mode[0], "$1">;
}
let hasSideEffects = true, Defs = [EXEC] in {
  def SI_INIT_EXEC : Inst<(outs), (ins i64imm:$lanes)>, Event<"start lanes", "$0">;
  def SI_INIT_EXEC_FROM_INPUT : Inst<(outs), (ins SSrc32:$counts, i32imm:$first)>,
                                Event<"start counted lanes", "$0, $1">;
}
def : IntrinsicMeans<"init.exec", SI_INIT_EXEC.Meaning>;
def : IntrinsicMeans<"init.exec.from.input", SI_INIT_EXEC_FROM_INPUT.Meaning>;

multiclass QuietTernary<string intrinsic, code text> {
  let mayRaiseFPException = false in
  def _F32_e64 : Single<3, text>;
  def : FloatIntrinsic<intrinsic, text>;
}
foreach part = ["ID", "MA", "SC", "TC"] in
  defm V_CUBE#part : QuietTernary<"cube" # !tolower(part),
                                  "settled(unknown(\"cube " # part # "\", 32, a, b, c))">;
defm V_FMA_LEGACY : QuietTernary<"fma.legacy", [{
  is_zero(float_input(a)) || is_zero(float_input(b)) ? add_floats(zext(0, 32), c) : fused(a, b, c)
}]>;
foreach type = ["I16", "U16"] in {
  defvar text = "unknown(\"normalized " # type # "\", 32, a, b)";
  def V_CVT_PKNORM_#type#_F32_e64 : VALU<VGPR_32, [VSrc32, VSrc32], [i32imm], [Clamp]>,
                                    Computes<"bits", 2, text>;
  def : IntrinsicMeans<"cvt.pknorm." # !tolower(type), "let a = $1; let b = $2; " # text>;
}
def : SemanticFunctions<[{
  pack_byte(a, place, old) = with_part(old, unknown("float to byte", 8, a), place[1:0]);
}]>;
def V_CVT_PK_U8_F32_e64 : FloatVALU<VGPR_32, [VSrc32, VSrc32, VSrc32], [Clamp]>,
                          Computes<"bits", 3, "pack_byte(a, b, c)">;
def : IntrinsicMeans<"cvt.pk.u8.f32", "pack_byte($1, $2, $3)">;
defm V_CVT_OFF_F32_I4 : Int32Intrinsic<"cvt.off.f32.i4", 1, "fdiv(sitofp(a[3:0], 32), float(16, 32))",
                                       [Clamp, OutputScale]>;

// Sums of the differences of bytes, at four positions.
defvar QuadSums = [["qsad_pk_u16_u8", "VReg_64"], ["mqsad_pk_u16_u8", "VReg_64"],
                   ["mqsad_u32_u8", "VReg_128"]];
def : SemanticFunctions<[{
  quad_sums(a, b, c, masks, place) =
      place > 3 ? 0 : {
        let n = width(c) / 4;
        let sum = trunc(distance(trunc(a >> 8 * place, 32), b, 8, masks), n) + trunc(c >> n * place, n);
        zext(sum, width(c)) << n * place | quad_sums(a, b, c, masks, place + 1)
      };
}]>;
foreach op = QuadSums in {
  defvar sums = !cast<RegisterClass>(op[1]);
  defvar rest = !if(!eq(!substr(op[0], 0, 1), "m"), ", 1, 0)", ", 0, 0)");
  let Constraints = "@earlyclobber $dst" in
  def V_#!toupper(op[0])#_e64
      : VALU<sums, [VSrc64, VSrc32, !if(!eq(sums, VReg_64), VSrc64, sums)], [], [Clamp]>,
        Means<"quad_sums($src0, $src1, $src2" # rest>;
  def : IntrinsicMeans<!subst("_", ".", op[0]), "quad_sums($1, $2, $3" # rest>;
}

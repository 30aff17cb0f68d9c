// Floating-point instructions.

// An instruction's name has the letter of its precision, and ends in the tail.
class Precision<string suffix, ValueType type, RegisterClass class_, Predicate predicate,
                string tail = ""> {
  string Suffix = suffix;
  string Tail = tail;
  ValueType Type = type;
  RegisterClass Class = class_;
  Predicate Available = predicate;
}
def Half : Precision<"H", f16, FPR16, HasZfh>;
def Single : Precision<"S", f32, FPR32, HasF>;
def Double : Precision<"D", f64, FPR64, HasD>;
def SingleInX : Precision<"S", f32, GPRF32, HasZfinx, "_INX">;
def DoubleInX : Precision<"D", f64, GPR, HasZdinx, "_INX">;

def : SemanticFunctions<[{
  // The dynamic mode is taken to be the default one.
  rounding { require($frm <= 4 || $frm == 7, "there is no such rounding mode"); $frm }

  // The integers that conversions name, as operands and as results. A NaN gives the largest.
  from_W = sitofp($rs1[31:0], width($0), rounding);
  from_WU = uitofp($rs1[31:0], width($0), rounding);
  from_L { require(IsRV64); sitofp($rs1, width($0), rounding) }
  from_LU { require(IsRV64); uitofp($rs1, width($0), rounding) }
  to_signed(n) = sext(is_nan($rs1) ? ~sign_mask(n) : fptosi($rs1, n, rounding));
  to_unsigned(n) = sext(is_nan($rs1) ? -1 : fptoui($rs1, n, rounding));
  to_W = to_signed(32);
  to_WU = to_unsigned(32);
  to_L { require(IsRV64); to_signed(64) }
  to_LU { require(IsRV64); to_unsigned(64) }
}]>;

class FloatInst<RegisterClass result, dag ins, code meaning>
    : Inst<(outs result:$rd), ins>, Means<meaning>;

foreach p = [Half, Single, Double, SingleInX, DoubleInX] in {
  defvar FPR = p.Class;
  defvar ending = p.Suffix # p.Tail;
  defvar one = (ins FPR:$rs1, Rounded:$frm);
  defvar two = (ins FPR:$rs1, FPR:$rs2);
  defvar three = (ins FPR:$rs1, FPR:$rs2, FPR:$rs3, Rounded:$frm);
  def FSGNJ_#ending : FloatInst<FPR, two, "copysign($rs1, $rs2)">;
  def FSGNJN_#ending : FloatInst<FPR, two, "copysign($rs1, ~$rs2)">;
  def FSGNJX_#ending : FloatInst<FPR, two, "copysign($rs1, $rs1 ^ $rs2)">;
  def FCLASS_#ending : FloatInst<GPR, (ins FPR:$rs1), "zext(rotr(fclass($rs1), 2))">;

  let mayRaiseFPException = true in {
    foreach name = ["FADD", "FSUB", "FMUL", "FDIV"] in
      def name#_#ending : FloatInst<FPR, !con(two, (ins Rounded:$frm)),
                                      !tolower(name) # "($rs1, $rs2, rounding)">;
    def FMADD_#ending : FloatInst<FPR, three, "fma($rs1, $rs2, $rs3, rounding)">;
    def FMSUB_#ending : FloatInst<FPR, three, "fma($rs1, $rs2, fneg($rs3), rounding)">;
    def FNMADD_#ending : FloatInst<FPR, three, "fma(fneg($rs1), $rs2, fneg($rs3), rounding)">;
    def FNMSUB_#ending : FloatInst<FPR, three, "fma(fneg($rs1), $rs2, $rs3, rounding)">;
    def FSQRT_#ending : FloatInst<FPR, one, "fsqrt($rs1, rounding)">;
    foreach name = ["FMIN", "FMAX"] in {
      defvar extreme = !tolower(name) # "($rs1, $rs2)";
      def name#_#ending : FloatInst<FPR, two, extreme>;
      if !empty(p.Tail) then
        def name#M_#ending
          : FloatInst<FPR, two, "is_nan($rs1) || is_nan($rs2) ? fadd($rs1, $rs2) : " # extreme>;
    }
    foreach name = !if(!empty(p.Tail), ["FROUND", "FROUNDNX"], []<string>) in
      def name#_#ending : FloatInst<FPR, one, "fround($rs1, rounding)">;
    def FEQ_#ending : FloatInst<GPR, two, "zext(feq($rs1, $rs2))">;
    def FLT_#ending : FloatInst<GPR, two, "zext(flt($rs1, $rs2))">;
    def FLE_#ending : FloatInst<GPR, two, "zext(flt($rs1, $rs2) || feq($rs1, $rs2))">;
    foreach integer = ["W", "WU", "L", "LU"] in
      def FCVT_#integer#_#ending : FloatInst<GPR, one, "to_" # integer>;
    foreach integer = !if(!eq(p.Suffix, "D"), ["L", "LU"], ["W", "WU", "L", "LU"]) in
      def FCVT_#p.Suffix#_#integer#p.Tail : FloatInst<FPR, (ins GPR:$rs1, Rounded:$frm),
                                                      "from_" # integer>;
  }
}

foreach p = [Double, DoubleInX] in
foreach integer = ["W", "WU"] in
  def FCVT_D_#integer#p.Tail : FloatInst<p.Class, (ins GPR:$rs1, Exact:$frm), "from_" # integer>;
let mayRaiseFPException = true in
foreach pair = [[Half, Single], [Half, Double], [Single, Double], [SingleInX, DoubleInX]] in {
  defvar narrow = pair[0];
  defvar wide = pair[1];
  defvar meaning = "fconvert($rs1, width($0), rounding)";
  def FCVT_#narrow.Suffix#_#wide.Suffix#wide.Tail
      : FloatInst<narrow.Class, (ins wide.Class:$rs1, Rounded:$frm), meaning>;
  def FCVT_#wide.Suffix#_#narrow.Suffix#wide.Tail
      : FloatInst<wide.Class, (ins narrow.Class:$rs1, Exact:$frm), meaning>;
}

// Of the constants that it can load, these are the run from 0.25 to 3, four to each power of two.
foreach p = [Half, Single, Double] in
  def FLI_#p.Suffix : FloatInst<p.Class, (ins Immediate:$index), [{
    require($index >= 8 && $index <= 22, "that constant is not modelled");
    let bias = width($rd) == 16 ? 15 : width($rd) == 32 ? 127 : 1023;
    let fraction = width($rd) == 16 ? 10 : width($rd) == 32 ? 23 : 52;
    trunc($index - 16 + 4 * bias << fraction - 2)
  }]>;

// A later pass expands it: a value below $limit goes to an integer and back.
let mayRaiseFPException = true in
foreach p = [Single, Double] in
  def PseudoFROUND_#p.Suffix
    : FloatInst<p.Class, (ins p.Class:$rs1, p.Class:$limit, Rounded:$frm), [{
        require(width($rd) == 32 || IsRV64);
        let whole = sitofp(fptosi($rs1, width($rd), rounding), width($rd), rounding);
        flt(fabs($rs1), $limit) ? copysign(whole, $rs1) : $rs1
      }]>;

def FMV_H_X : FloatInst<FPR16, (ins GPR:$rs1), "trunc($rs1)">;
def FMV_X_H : FloatInst<GPR, (ins FPR16:$rs1), "sext($rs1)">;
def FMV_W_X : FloatInst<FPR32, (ins GPR:$rs1), "trunc($rs1)">;
def FMV_X_W : FloatInst<GPR, (ins FPR32:$rs1), "sext($rs1)">;
def FMV_D_X : FloatInst<FPR64, (ins GPR:$rs1), "require(IsRV64); zext($rs1)">;
def FMV_X_D : FloatInst<GPR, (ins FPR64:$rs1), "require(IsRV64); trunc($rs1)">;
def BuildPairF64Pseudo : FloatInst<FPR64, (ins GPR:$low, GPR:$high), "require(IsRV32); inputs(32)">;
def SplitF64Pseudo : Inst<(outs GPR:$low, GPR:$high), (ins FPR64:$rs1)>,
                     Means<"require(IsRV32); $low = zext($rs1[31:0]); $high = zext($rs1[63:32])">;

// Floating-point instructions.

class Precision<string suffix, ValueType type, RegisterClass class_, Predicate predicate> {
  string Suffix = suffix;
  ValueType Type = type;
  RegisterClass Class = class_;
  Predicate Available = predicate;
}
def Single : Precision<"S", f32, FPR32, HasF>;
def Double : Precision<"D", f64, FPR64, HasD>;

foreach p = [Single, Double] in {
  defvar FPR = p.Class;
  foreach name = ["FSGNJ", "FSGNJN", "FSGNJX"] in
    def name#_#p.Suffix : Inst<(outs FPR:$rd), (ins FPR:$rs1, FPR:$rs2)>;
  def FCLASS_#p.Suffix : Inst<(outs GPR:$rd), (ins FPR:$rs1)>;

  let mayRaiseFPException = true in {
    foreach name = ["FADD", "FSUB", "FMUL", "FDIV"] in
      def name#_#p.Suffix : Inst<(outs FPR:$rd), (ins FPR:$rs1, FPR:$rs2, Rounded:$frm)>;
    foreach name = ["FMADD", "FMSUB", "FNMADD", "FNMSUB"] in
      def name#_#p.Suffix : Inst<(outs FPR:$rd), (ins FPR:$rs1, FPR:$rs2, FPR:$rs3, Rounded:$frm)>;
    def FSQRT_#p.Suffix : Inst<(outs FPR:$rd), (ins FPR:$rs1, Rounded:$frm)>;
    foreach name = ["FMIN", "FMAX"] in
      def name#_#p.Suffix : Inst<(outs FPR:$rd), (ins FPR:$rs1, FPR:$rs2)>;
    foreach name = ["FEQ", "FLT", "FLE"] in
      def name#_#p.Suffix : Inst<(outs GPR:$rd), (ins FPR:$rs1, FPR:$rs2)>;
    foreach integer = ["W", "WU", "L", "LU"] in
      def FCVT_#integer#_#p.Suffix : Inst<(outs GPR:$rd), (ins FPR:$rs1, Rounded:$frm)>;
    foreach integer = !if(!eq(p, Single), ["W", "WU", "L", "LU"], ["L", "LU"]) in
      def FCVT_#p.Suffix#_#integer : Inst<(outs FPR:$rd), (ins GPR:$rs1, Rounded:$frm)>;
  }
}

foreach integer = ["W", "WU"] in
  def FCVT_D_#integer : Inst<(outs FPR64:$rd), (ins GPR:$rs1, Exact:$frm)>;
let mayRaiseFPException = true in {
  def FCVT_S_D : Inst<(outs FPR32:$rd), (ins FPR64:$rs1, Rounded:$frm)>;
  def FCVT_D_S : Inst<(outs FPR64:$rd), (ins FPR32:$rs1, Exact:$frm)>;
}

def FMV_W_X : Inst<(outs FPR32:$rd), (ins GPR:$rs1)>;
def FMV_D_X : Inst<(outs FPR64:$rd), (ins GPR:$rs1)>;
def BuildPairF64Pseudo : Inst<(outs FPR64:$rd), (ins GPR:$low, GPR:$high)>;
def SplitF64Pseudo : Inst<(outs GPR:$low, GPR:$high), (ins FPR64:$rs1)>;

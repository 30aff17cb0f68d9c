// A load-store target in LLVM's vocabulary alone, so that llvm-tblgen imports every pattern too.
include "llvm/Target/Target.td"

def SharedInstrInfo : InstrInfo;
def Shared : Target { let InstructionSet = SharedInstrInfo; }

let Namespace = "Shared" in
  foreach file = ["W", "X", "S", "D"] in
    foreach index = 0...7 in
      def file#index : Register<!tolower(file) # index>;

def WR : RegisterClass<"Shared", [i32], 32, (sequence "W%u", 0, 7)>;
def XR : RegisterClass<"Shared", [i64], 64, (sequence "X%u", 0, 7)>;
def SR : RegisterClass<"Shared", [f32], 32, (sequence "S%u", 0, 7)>;
def DR : RegisterClass<"Shared", [f64], 64, (sequence "D%u", 0, 7)>;
def Int : RegisterBank<"Int", [WR, XR]>;
def Float : RegisterBank<"Float", [SR, DR]>;

class Inst<dag results, dag operands, dag pattern> : Instruction {
  let Namespace = "Shared";
  let OutOperandList = results;
  let InOperandList = operands;
  let Pattern = [pattern];
}
class Unary<SDPatternOperator op, RegisterClass to, RegisterClass from = to>
    : Inst<(outs to:$d), (ins from:$a), (set to:$d, (op from:$a))>;
class Binary<SDPatternOperator op, RegisterClass rc>
    : Inst<(outs rc:$d), (ins rc:$a, rc:$b), (set rc:$d, (op rc:$a, rc:$b))>;

foreach type = [i32, i64] in {
  def small#type : Operand<type>, ImmLeaf<type, "return isInt<12>(Imm);">;
  def amount#type : Operand<type>, ImmLeaf<type, "return isUInt<5>(Imm);">;
}

multiclass Integers<RegisterClass rc, Operand small, Operand amount> {
  def LI : Inst<(outs rc:$d), (ins small:$k), (set rc:$d, small:$k)>;
  foreach op = [ctpop, ctlz, cttz, bswap, bitreverse, abs, not, ineg] in
    def _#op : Unary<op, rc>;
  foreach op = [add, sub, mul, mulhs, mulhu, sdiv, udiv, srem, urem, and, or, xor, shl, srl, sra,
                rotl, rotr, smin, smax, umin, umax] in
    def _#op : Binary<op, rc>;
  foreach op = [add, and, or, xor] in
    def _#op#I : Inst<(outs rc:$d), (ins rc:$a, small:$k), (set rc:$d, (op rc:$a, small:$k))>;
  foreach shift = [shl, srl, sra] in {
    def _#shift#I
        : Inst<(outs rc:$d), (ins rc:$a, amount:$k), (set rc:$d, (shift rc:$a, amount:$k))>;
    foreach op = [add, sub, and, or, xor] in
      def _#op#shift : Inst<(outs rc:$d), (ins rc:$a, rc:$b, amount:$k),
                          (set rc:$d, (op rc:$a, (shift rc:$b, amount:$k)))>;
  }
  foreach op = [add, sub] in
    def _#op#MUL : Inst<(outs rc:$d), (ins rc:$a, rc:$b, rc:$c),
                      (set rc:$d, (op rc:$a, (mul rc:$b, rc:$c)))>;
  foreach condition = [SETEQ, SETNE, SETLT, SETLE, SETGT, SETGE, SETULT, SETULE, SETUGT, SETUGE] in
    def _#condition : Inst<(outs WR:$d), (ins rc:$a, rc:$b),
                         (set WR:$d, (setcc rc:$a, rc:$b, condition))>;
  def SELECT : Inst<(outs rc:$d), (ins WR:$c, rc:$a, rc:$b),
                    (set rc:$d, (select WR:$c, rc:$a, rc:$b))>;
  foreach op = [load, sextloadi8, zextloadi8, sextloadi16, zextloadi16] in
    def _#op : Unary<op, rc, XR>;
  foreach op = [store, truncstorei8, truncstorei16] in
    def _#op : Inst<(outs), (ins rc:$x, XR:$p), (op rc:$x, XR:$p)>;
}
defm W : Integers<WR, smalli32, amounti32>;
defm X : Integers<XR, smalli64, amounti64>;

multiclass Floats<RegisterClass rc> {
  foreach op = [fneg, fabs, fsqrt, ffloor, fceil, ftrunc] in
    def _#op : Unary<op, rc>;
  foreach op = [fadd, fsub, fmul, fdiv, fminnum, fmaxnum] in
    def _#op : Binary<op, rc>;
  def FMA : Inst<(outs rc:$d), (ins rc:$a, rc:$b, rc:$c), (set rc:$d, (fma rc:$a, rc:$b, rc:$c))>;
  def FMS : Inst<(outs rc:$d), (ins rc:$a, rc:$b, rc:$c),
                 (set rc:$d, (fma rc:$a, rc:$b, (fneg rc:$c)))>;
  foreach integers = [WR, XR] in {
    foreach op = [sint_to_fp, uint_to_fp] in
      def _#op#integers : Unary<op, rc, integers>;
    foreach op = [fp_to_sint, fp_to_uint] in
      def _#op#integers : Unary<op, integers, rc>;
  }
  def LOAD : Unary<load, rc, XR>;
  def STORE : Inst<(outs), (ins rc:$x, XR:$p), (store rc:$x, XR:$p)>;
}
defm S : Floats<SR>;
defm D : Floats<DR>;

def SEXT : Unary<sext, XR, WR>;
def ZEXT : Unary<zext, XR, WR>;
def TRUNC : Unary<trunc, WR, XR>;
def FPEXT : Unary<fpextend, DR, SR>;
def FPTRUNC : Unary<fpround, SR, DR>;

// A small invented 32-bit target with no rules, for tests to add their own.
// LLVM's intrinsics would take nine tenths of the time to compile it.
#define TEST_INTRINSICS_SUPPRESS_DEFS
include "llvm/Target/Target.td"

def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }

def FeatureMul : SubtargetFeature<"mul", "HasMul", "true", "">;
def FeatureMad : SubtargetFeature<"mad", "HasMad", "true", "", [FeatureMul]>;
def : ProcessorModel<"small", NoSchedModel, []>;
def : ProcessorModel<"large", NoSchedModel, [FeatureMad]>;
def HasMul : Predicate<"Subtarget->hasMul()">;
def HasMad : Predicate<"Subtarget->hasMad()">;

def lo : SubRegIndex<32, 0>;
def hi : SubRegIndex<32, 32>;
def byte : SubRegIndex<8, 0>;
foreach i = 0...7 in {
  def R#i : Register<"r"#i>;
  def F#i : Register<"f"#i>;
}
def CC : Register<"cc">;

def GPR : RegisterClass<"Toy", [i32], 32, (sequence "R%u", 0, 7)>;
def Low : RegisterClass<"Toy", [i32], 32, (trunc GPR, 2)>;
def High : RegisterClass<"Toy", [i32], 32, (shl GPR, 6)>;
def Pairs : RegisterTuples<[lo, hi], [(decimate GPR, 2), (decimate (shl GPR, 1), 2)]>;
def Pair : RegisterClass<"Toy", [i64], 64, (add Pairs)>;
def FPR : RegisterClass<"Toy", [f32], 32, (sequence "F%u", 0, 7)>;

def IntBank : RegisterBank<"Int", [GPR, Pair]>;
def FloatBank : RegisterBank<"Float", [FPR]>;

class Inst<dag outs, dag ins, list<dag> pattern = []> : Instruction {
  let OutOperandList = outs;
  let InOperandList = ins;
  let Pattern = pattern;
  let hasSideEffects = false;
  let mayLoad = false;
  let mayStore = false;
}
class Unary : Inst<(outs GPR:$d), (ins GPR:$a)>;
class Binary : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;
class WithImm : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$k)>;

def NEG : Unary;
def ADD : Binary;
def SUB : Binary;
def MUL : Binary;
def ALT : Binary;
def ADDI : WithImm;
def SUBI : WithImm;
def MAD : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b, GPR:$c)>;
def LI : Inst<(outs GPR:$d), (ins i32imm:$k)>;
let mayLoad = true in {
  def LOAD : WithImm;
  def SUBM : Binary;
}
let mayStore = true in
def STORE : Inst<(outs), (ins GPR:$v, GPR:$p, i32imm:$k)>;
let isTerminator = true, isBarrier = true, isReturn = true in
def RET : Inst<(outs), (ins)>;

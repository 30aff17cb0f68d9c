// A 32-bit machine with eight registers. docs/tutorial.md builds this file step by step.
include "llvm/Target/Target.td"

def ExampleInstrInfo : InstrInfo;
def Example : Target { let InstructionSet = ExampleInstrInfo; }

foreach i = 0...7 in
  def R#i : Register<"r"#i>;
def GPR : RegisterClass<"Example", [i32], 32, (sequence "R%u", 0, 7)>;
def IntBank : RegisterBank<"Int", [GPR]>;

class Inst<dag outs, dag ins> : Instruction {
  let OutOperandList = outs;
  let InOperandList = ins;
  let hasSideEffects = false;
}

def ADD : Inst<(outs GPR:$rd), (ins GPR:$a, GPR:$b)>;
def : Pat<(add GPR:$a, GPR:$b), (ADD $a, $b)>;

def simm12 : ImmLeaf<i32, [{ return isInt<12>(Imm); }]>;

def LI : Inst<(outs GPR:$rd), (ins i32imm:$k)>;
def ADDI : Inst<(outs GPR:$rd), (ins GPR:$a, i32imm:$k)>;
def : Pat<(i32 imm:$k), (LI $k)>;
def : Pat<(add GPR:$a, simm12:$k), (ADDI $a, $k)>;

// An access traps if the sum of its base and its offset wraps.
def Address : OperandMatcher<2, [
  MatchCase<(ptradd $base, imm:$k), (ops $base, $k), "isUInt<16>($k) && signBitIsZero($base)">,
  MatchCase<(ops node:$pointer), (ops $pointer, 0)>]>;

let mayLoad = true in
def LW : Inst<(outs GPR:$rd), (ins GPR:$base, i32imm:$k)>;
let mayStore = true in
def SW : Inst<(outs), (ins GPR:$value, GPR:$base, i32imm:$k)>;
def : Pat<(i32 (load (Address $base, $k))), (LW $base, $k)>;
def : Pat<(store GPR:$value, (Address $base, $k)), (SW $value, $base, $k)>;

def AND : Inst<(outs GPR:$rd), (ins GPR:$a, GPR:$b)>;
def : Pat<(G_PTRMASK GPR:$a, GPR:$b), (AND $a, $b)>;
def : Pat<(ptradd GPR:$a, GPR:$b), (ADD $a, $b)>;

// A machine with semantics but no rules.
// LLVM's intrinsics would take nine tenths of the time to compile it.
#define TEST_INTRINSICS_SUPPRESS_DEFS
include "llvm/Target/Target.td"

def SmallInstrInfo : InstrInfo;
def Small : Target { let InstructionSet = SmallInstrInfo; }

foreach i = 0...3 in
  def R#i : Register<"">;
def GPR : RegisterClass<"Small", [i32, f32, i8], 32, (sequence "R%u", 0, 3)>;
def IntBank : RegisterBank<"Int", [GPR]>;

def FeatureMasks : SubtargetFeature<"masks", "Masks", "true", "">;
def HasMasks : Predicate<"FeatureMasks">;
def Flushes : FunctionSetting<"attribute.flushes">;

class Inst<dag outs, dag ins> : Instruction {
  let OutOperandList = outs;
  let InOperandList = ins;
  let hasSideEffects = false;
}
class Unary<code text> : Inst<(outs GPR:$r), (ins GPR:$a)>, Means<text>;
class Binary<code text> : Inst<(outs GPR:$r), (ins GPR:$a, GPR:$b)>, Means<text>;
class WithImmediate<code text> : Inst<(outs GPR:$r), (ins GPR:$a, i32imm:$k)>, Means<text>;

def ADD : Binary<"$a + $b">;
def SUB : Binary<"$a - $b">;
def MULHU : Binary<"umulh($a, $b)">;
def ROL : Binary<"FeatureMasks ? rotl($a, $b) : $a << $b">;
def AVG : Binary<"trunc(uwide($a) + uwide($b) >> 1)">;
def SHLI : WithImmediate<"$a << uimm($k, 5)">;
def ANDI : WithImmediate<"$a & $k">;
def FADD : Binary<"fadd($a, $b)">;
def FMUL : Binary<"Flushes ? flush(fmul($a, $b)) : fmul($a, $b)">;
def FSUB : Inst<(outs GPR:$r), (ins GPR:$a, i32imm:$na, GPR:$b, i32imm:$nb)>,
           Means<"fsub($na ? fneg($a) : $a, $nb ? fneg($b) : $b)">;
def MYSTERY : Inst<(outs GPR:$r), (ins GPR:$a)>;
let mayLoad = true in {
  def LW : WithImmediate<"load(0, zext($a, 33) + zext(uimm($k, 8), 33), 32)">;
  def LB : Unary<"sext(load(0, $a, 8))">;
}
let mayStore = true in
def SW : Inst<(outs), (ins GPR:$value, GPR:$a)>, Means<"store(0, $a, $value)">;
let isTerminator = true in
def BNE : Inst<(outs), (ins GPR:$a, GPR:$b, unknown:$to)>, Means<"branch($a != $b, $to)">;

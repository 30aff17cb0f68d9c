// The base class of instructions, and the kinds of operand that they have.

class Inst<dag outs, dag ins> : Instruction {
  let OutOperandList = outs;
  let InOperandList = ins;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
}

// The instruction of this name.
class Named<string name> {
  Instruction I = !cast<Instruction>(name);
}

let OperandType = "OPERAND_IMMEDIATE" in
def Immediate : Operand<XLenVT>;
// An immediate, or a part of a symbol's address.
def Offset : Operand<XLenVT>;
def Symbol : Operand<XLenVT>;
def Block : Operand<OtherVT>;

// A register or a stack object.
def Base : RegisterOperand<GPR> { let OperandType = "OPERAND_MEMORY"; }

// The values of an instruction's rounding mode.
defvar ToNearestEven = 0;
defvar TowardZero = 1;
defvar Downward = 2;
defvar Upward = 3;
defvar ToNearestAway = 4;
defvar DynamicRounding = 7;

// Patterns may leave it out.
class Rounding<int mode> : OperandWithDefaultOps<i32, (ops (i32 mode))> {
  let OperandType = "OPERAND_IMMEDIATE";
}
def Rounded : Rounding<DynamicRounding>;
def Exact : Rounding<ToNearestEven>;

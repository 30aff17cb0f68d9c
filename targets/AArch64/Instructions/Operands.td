// The base class of instructions, and the kinds of operand that they have.

class Inst<dag outs, dag ins> : Instruction {
  let OutOperandList = outs;
  let InOperandList = ins;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
}

// One that legalization makes, and that a rule then selects.
class Generic<dag outs, dag ins, code meaning> : Inst<outs, ins>, Means<meaning> {
  let isPreISelOpcode = true;
}

// The instruction of this name.
class Named<string name> {
  Instruction I = !cast<Instruction>(name);
}

let OperandType = "OPERAND_IMMEDIATE" in
def Immediate : Operand<i64>;
// An immediate, or a part of a symbol's address.
def Offset : Operand<i64>;
def Symbol : Operand<i64>;
def Block : Operand<OtherVT>;
// A register or a stack object.
def Base : RegisterOperand<GPR64sp> { let OperandType = "OPERAND_MEMORY"; }

// W fills half an integer register, and X all of it. A Narrow value may fill less than half.
def W : ValueOn<[i32], [GPRB]>;
def X : ValueOn<[i64], [GPRB]>;
def Narrow : ValueOn<[i1, i8, i16, i32], [GPRB]>;

// Most integer instructions come in both widths, with its letter in their names.
class Width<string letter, int size, ValueOn value, ValueOn upTo> {
  string Letter = letter;
  int Bits = size;
  ValueOn Value = value;
  ValueOn UpTo = upTo;
  RegisterClass Class = !cast<RegisterClass>("GPR" # size);
  RegisterClass OrStack = !cast<RegisterClass>("GPR" # size # "sp");
  Register Zero = !cast<Register>(letter # "ZR");
}
def HalfWidth : Width<"W", 32, W, Narrow>;
def FullWidth : Width<"X", 64, X, X>;
defvar Widths = [HalfWidth, FullWidth];
class Op<string name, Width w, string form> : Named<name # w.Letter # form>;

// The codes of conditions. The lowest bit makes one its opposite.
defvar Equal = 0;
defvar NotEqual = 1;
defvar NotBelow = 2;
defvar Below = 3;
defvar Negative = 4;
defvar NotNegative = 5;
defvar Overflow = 6;
defvar NoOverflow = 7;
defvar NotGreater = 13;

def : SemanticFunctions<[{
  passes(code) {
    require(code < 14, "there is no such condition");
    let n = NZCV[3]; let z = NZCV[2]; let c = NZCV[1]; let v = NZCV[0];
    let test = code[3:1];
    code[0] ^ (test == 0 ? z : test == 1 ? c : test == 2 ? n : test == 3 ? v :
               test == 4 ? c & ~z : test == 5 ? n == v : (n == v) & ~z)
  }
}]>;

// A register that an instruction has written half of is zero above. Rules use no other here.
def : Semantics<[SUBREG_TO_REG], "zext($2)">;
// A comparison of vectors fills each element where it holds.
def : OverridingFunctions<[{
  to_boolean(b, n) = element_count > 1 ? sext(b, n) : zext(b, n);
  load_generic(pointer, bits) = load(0, pointer, bits);
  store_generic(pointer, value) = store(0, pointer, value);
}]>;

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

// The intrinsic `llvm.amdgcn.NAME`.
class Amdgcn<string name> {
  Intrinsic I = !cast<Intrinsic>("int_amdgcn_" # !subst(".", "_", name));
}

// The meaning of `llvm.amdgcn.NAME`.
class IntrinsicMeans<string name, code text> : IntrinsicSemantics<["llvm.amdgcn." # name], text>;

// A register, or an immediate in its place.
class Source<RegisterClassLike class_> : RegisterOperand<class_> {
  let OperandType = "OPERAND_SOURCE";
}
def SSrc32 : Source<SReg_32>;
def SSrc64 : Source<SReg_64_Encodable>;
def VSrc16 : Source<VS_16>;
def VSrc32 : Source<VS_32>;
def VSrc64 : Source<VS_64>;

// A field that patterns leave out. At the end of a list they may still give it.
class Field<int value> : OperandWithDefaultOps<i32, (ops (i32 value))> {
  let OperandType = "OPERAND_IMMEDIATE";
}
def Zero : Field<0>;
def Clamp : Field<0>;
def OutputScale : Field<0>;
// It only repeats bits of the modifiers, but shows that the instruction can pick halves.
def HalfSelect : Field<0>;

// The bits of a source's modifiers.
defvar Neg = 1;
defvar Abs = 2;
defvar NegHigh = 2;
defvar HighFromHigh = 8;
def PackedAsIs : Field<HighFromHigh>;

// The instructions and the predicate for one size of wave.
class Wave<Predicate predicate, string suffix, ValueType type, Register vcc, Register exec,
           RegisterClass class_, int log2> {
  list<Predicate> Predicates = [predicate];
  string Suffix = suffix;
  ValueType Type = type;
  Register VCC = vcc;
  Register Exec = exec;
  RegisterClass Class = class_;
  int Log2 = log2;
}
defvar Waves = [Wave<IsWave64, "_B64", i64, VCC, EXEC, SReg_64, 6>,
                Wave<IsWave32, "_B32", i32, VCC_LO, EXEC_LO, SReg_32, 5>];

// The three encodings of a 16-bit vector instruction.
class Form16<Predicate predicate, string suffix, bit isTrue16 = false> {
  list<Predicate> Predicates = [predicate];
  string Suffix = suffix # "_e64";
  bit IsTrue16 = isTrue16;
  RegisterClass Class = !if(isTrue16, VGPR_16, VGPR_32);
  RegisterOperand Source = !if(isTrue16, VSrc16, VSrc32);
  // Only the true form selects halves with an operand.
  list<DAGOperand> OpSel = !if(isTrue16, [HalfSelect], []);
}
def Plain16 : Form16<HasPlain16, "">;
def Fake16 : Form16<HasFake16, "_fake16">;
def True16 : Form16<HasTrue16, "_t16", true>;
defvar Forms16 = [Plain16, Fake16, True16];
// Of the instructions that came with the picking of halves.
defvar OpSelForms16 = [Form16<HasPlainOpSel, "">, Fake16, True16];

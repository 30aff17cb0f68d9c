// Registers, classes and banks.

def sub_32 : SubRegIndex<32>;
def bsub : SubRegIndex<8>;
def hsub : SubRegIndex<16>;
def ssub : SubRegIndex<32>;
def dsub : SubRegIndex<64>;
foreach i = 0...3 in {
  def dsub#i : SubRegIndex<64, !mul(64, i)>;
  def qsub#i : SubRegIndex<128, !mul(128, i)>;
}

class Around<string part, SubRegIndex index> : RegisterWithSubRegs<"", [!cast<Register>(part)]> {
  let SubRegIndices = [index];
}
foreach i = 0...30 in {
  def W#i : Register<"">;
  def !cond(!eq(i, 29) : "FP", !eq(i, 30) : "LR", true : "X" # i) : Around<"W" # i, sub_32>;
}
def WZR : Register<"">;
def WSP : Register<"">;
def XZR : Around<"WZR", sub_32>;
def SP : Around<"WSP", sub_32>;
foreach i = 0...31 in {
  def B#i : Register<"">;
  def H#i : Around<"B" # i, bsub>;
  def S#i : Around<"H" # i, hsub>;
  def D#i : Around<"S" # i, ssub>;
  def Q#i : Around<"D" # i, dsub>;
}
def NZCV : Register<"">;
def FPCR : Register<"">;

def : FixedRegister<XZR, "0">;
def : RegisterSize<[NZCV], 4>;
def : RegisterSize<[FPCR], 64>;

// Number 31 is the stack pointer in some places of an instruction, and zero in the others.
// A value narrower than its register leaves the bits above it unspecified.
class HalfClass<dag members> : RegisterClass<"AArch64", [i32, i16, i8, i1], 32, members>;
class WordClass<dag members> : RegisterClass<"AArch64", [i64], 64, members>;
def GPR32common : HalfClass<(sequence "W%u", 0, 30)>;
def GPR32 : HalfClass<(add GPR32common, WZR)>;
def GPR32sp : HalfClass<(add GPR32common, WSP)>;
def GPR32all : HalfClass<(add GPR32common, WZR, WSP)>;
def GPR64common : WordClass<(add (sequence "X%u", 0, 28), FP, LR)>;
def GPR64 : WordClass<(add GPR64common, XZR)>;
def GPR64sp : WordClass<(add GPR64common, SP)>;
def GPR64all : WordClass<(add GPR64common, XZR, SP)>;
// A tail call's target must survive the epilogue.
def tcGPR64 : WordClass<(sequence "X%u", 0, 18)>;
def tcGPRnotx16 : WordClass<(sub tcGPR64, X16)>;
def tcGPRx16x17 : WordClass<(add X16, X17)>;
def tcGPRx17 : WordClass<(add X17)>;

defvar HalfVectors = [v8i8, v4i16, v2i32, v1i64, v4f16, v4bf16, v2f32, v1f64];
defvar FullVectors = [v16i8, v8i16, v4i32, v2i64, v8f16, v8bf16, v4f32, v2f64];
def FPR8 : RegisterClass<"AArch64", [i8], 8, (sequence "B%u", 0, 31)>;
def FPR16 : RegisterClass<"AArch64", [f16, i16], 16, (sequence "H%u", 0, 31)>;
def FPR32 : RegisterClass<"AArch64", [f32, i32], 32, (sequence "S%u", 0, 31)>;
def FPR64 : RegisterClass<"AArch64", [f64, i64] # HalfVectors, 64, (sequence "D%u", 0, 31)>;
def FPR128 : RegisterClass<"AArch64", [f128, i128] # FullVectors, 128, (sequence "Q%u", 0, 31)>;

// Runs of two to four registers, which may wrap around.
foreach count = 2...4 in
  foreach kind = [["D", "dsub", "FPR64"], ["Q", "qsub", "FPR128"]] in {
    defvar name = !interleave(!listsplat(kind[0], count), "");
    def name#Runs : RegisterTuples<
        !foreach(i, !range(count), !cast<SubRegIndex>(kind[1] # i)),
        !foreach(i, !range(count), (rotl !cast<RegisterClass>(kind[2]), i))>;
    def name : RegisterClass<"AArch64", [untyped], 64, (add !cast<RegisterTuples>(name # "Runs"))> {
      let Size = !mul(count, !if(!eq(kind[0], "D"), 64, 128));
    }
  }

def GPRB : RegisterBank<"GPR", [GPR32all, GPR64all]>;
def FPRB : RegisterBank<"FPR", [FPR8, FPR16, FPR32, FPR64, FPR128, DD, DDD, DDDD, QQ, QQQ, QQQQ]>;
def : BankDetails<GPRB, [GPR32, GPR64]>;
def : BankDetails<FPRB, [FPR8, FPR16, FPR32, FPR64, FPR128]>;

// Registers, classes and banks.

def sub_16 : SubRegIndex<16>;
def sub_32 : SubRegIndex<32>;

foreach i = 0...31 in {
  def X#i#_W : Register<"">;
  let SubRegIndices = [sub_32] in
  def X#i : RegisterWithSubRegs<"", [!cast<Register>("X" # i # "_W")]>;
  def F#i#_H : Register<"">;
  let SubRegIndices = [sub_16] in
  def F#i#_F : RegisterWithSubRegs<"", [!cast<Register>("F" # i # "_H")]>;
  let SubRegIndices = [sub_32] in
  def F#i#_D : RegisterWithSubRegs<"", [!cast<Register>("F" # i # "_F")]>;
  def V#i : Register<"">;
}
foreach group = [2, 4, 8] in
  foreach i = !range(0, 32, group) in
    def V#i#M#group : Register<"">;
foreach name = ["FRM", "FFLAGS", "VL", "VTYPE", "VXRM", "VXSAT"] in
  def name : Register<"">;

def : FixedRegister<X0, "0">;
def : FixedRegister<X4, [{ unknown("thread pointer", IsRV64 ? 64 : 32) }]>;

// A value narrower than its register leaves the bits above it unspecified. Zdinx puts doubles here.
def DoubleOnRV64 : ValueTypeByHwMode<[DefaultMode, RV64], [i32, f64]>;
class IntegerClass<dag members>
    : RegisterClass<"RISCV", [XLenVT, i32, i16, i8, i1, DoubleOnRV64], 32, members> {
  let RegInfos = RegInfoByHwMode<[DefaultMode, RV64], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
}
def GPR : IntegerClass<(sequence "X%u", 0, 31)>;
def GPRNoX0 : IntegerClass<(sub GPR, X0)>;
// A jump through X1 or X5 would be predicted as a return.
def GPRJALR : IntegerClass<(sequence "X%u", 6, 31)>;
def GPRJALRNonX7 : IntegerClass<(sub GPRJALR, X7)>;
// A tail call's target must survive the epilogue.
def GPRTC : IntegerClass<(add X6, X7, (sequence "X%u", 10, 17), (sequence "X%u", 28, 31))>;
def GPRTCNonX7 : IntegerClass<(sub GPRTC, X7)>;
def GPRC : IntegerClass<(sequence "X%u", 8, 15)>;

def FPR16 : RegisterClass<"RISCV", [f16], 16, (sequence "F%u_H", 0, 31)>;
def FPR32 : RegisterClass<"RISCV", [f32], 32, (sequence "F%u_F", 0, 31)>;
def FPR64 : RegisterClass<"RISCV", [f64], 64, (sequence "F%u_D", 0, 31)>;
// With Zfinx, a float lies in the low word of an integer register.
def GPRF32 : RegisterClass<"RISCV", [f32], 32, (sequence "X%u_W", 0, 31)>;

// No value may be given this class: it only lets functions with vectors be read and refused.
let isAllocatable = false in
def VR : RegisterClass<"RISCV", [nxv1i64], 64, (sequence "V%u", 0, 31)>;

def GPRB : RegisterBank<"GPRB", [GPR]>;
def FPRB : RegisterBank<"FPRB", [FPR16, FPR32, FPR64]>;
def WordFloatB : RegisterBank<"WordFloatB", [GPRF32]>;
def VRB : RegisterBank<"VRB", [VR]>;

def : BankDetails<GPRB, [GPR], [VRB]>;
def : BankDetails<FPRB, [FPR16, FPR32, FPR64], [VRB]>;
def : BankDetails<WordFloatB, [GPRF32], [FPRB, VRB]>;

// Calling conventions, and the instructions and registers that calls and frames use.

foreach abi = ["ilp32", "ilp32f", "ilp32d", "ilp32e", "lp64", "lp64f", "lp64d", "lp64e"] in
  def Asks_#abi : FunctionSettingIs<"option.target-abi", abi>;

// An ABI that does not suit the processor counts as none. The default is the richest that does.
def AsksSoftABI : Predicate<"(IsRV64 ? Asks_lp64 : Asks_ilp32) && !FeatureE">;
def AsksSingleABI : Predicate<"(IsRV64 ? Asks_lp64f : Asks_ilp32f) && HasF && !FeatureE">;
def IsEmbeddedABI : Predicate<"(IsRV64 ? Asks_lp64e : Asks_ilp32e) || FeatureE">;
def IsDoubleABI : Predicate<"HasD && !IsEmbeddedABI && !AsksSoftABI && !AsksSingleABI">;
def HasFloatABI : Predicate<"HasF && !IsEmbeddedABI && !AsksSoftABI">;

class Integers<list<int> numbers> {
  list<Register> R = !foreach(i, numbers, !cast<Register>("X" # i));
}
class Floats<list<int> numbers, string size> {
  list<Register> R = !foreach(i, numbers, !cast<Register>("F" # i # "_" # size));
}

multiclass Convention<int number, bit isFast> {
  def : CallingConvention<number, "csr_ilp32e_lp64e", 4, Predicate<"IsEmbeddedABI && IsRV32">,
                          false, isFast>;
  def : CallingConvention<number, "csr_ilp32e_lp64e", 8, IsEmbeddedABI, !not(isFast), isFast>;
  def : CallingConvention<number, "csr_ilp32d_lp64d", 16, IsDoubleABI, !not(isFast), isFast>;
  def : CallingConvention<number, "csr_ilp32f_lp64f", 16, HasFloatABI, !not(isFast), isFast>;
  def : CallingConvention<number, "csr_ilp32_lp64", 16, AlwaysHolds, !not(isFast), isFast>;

  def : ArgumentRegisters<number, 0, Integers<!range(10, 16)>.R, AlwaysHolds>;
  def : ArgumentRegisters<number, 0, Integers<[16, 17] # !if(isFast, !range(28, 32), []<int>)>.R,
                          Predicate<"!IsEmbeddedABI">>;

  // The fast convention takes whatever float registers there are.
  defvar floats = !range(10, 18) # !if(isFast, !range(0, 8) # !range(28, 32), []<int>);
  def : ArgumentRegisters<number, 16, Floats<floats, "H">.R,
                          !if(isFast, HasZfhmin, Predicate<"HasFloatABI && HasZfhmin">)>;
  def : ArgumentRegisters<number, 32, Floats<floats, "F">.R, !if(isFast, HasF, HasFloatABI)>;
  def : ArgumentRegisters<number, 64, Floats<floats, "D">.R, !if(isFast, HasD, IsDoubleABI)>;
}
defm : Convention<CConvention, false>;
defm : Convention<FastConvention, true>;
def : TargetFact<"packedFloatBits", (ops 32), HasZfinx>;

// With landing pads, a jump through X7 would go unchecked.
def HasLandingPads : Predicate<"FeatureLandingPads">;
def : TargetFact<"directCall", (ops PseudoCALL)>;
def : TargetFact<"directTailCall", (ops PseudoTAIL)>;
def : TargetFact<"indirectCall", (ops PseudoCALLIndirectNonX7), HasLandingPads>;
def : TargetFact<"indirectCall", (ops PseudoCALLIndirect)>;
def : TargetFact<"indirectTailCall", (ops PseudoTAILIndirectNonX7), HasLandingPads>;
def : TargetFact<"indirectTailCall", (ops PseudoTAILIndirect)>;
def : TargetFact<"calleeFlags", (ops "riscv-call")>;
def : TargetFact<"return", (ops PseudoRET)>;
def : TargetFact<"openCallFrame", (ops ADJCALLSTACKDOWN)>;
def : TargetFact<"closeCallFrame", (ops ADJCALLSTACKUP)>;
def : TargetFact<"saveAreaKey", (ops "varArgsSaveSize")>;

def : TargetFact<"stackPointer", (ops X2)>;
def : TargetFact<"returnAddress", (ops X1)>;
def : TargetFact<"returnAddressSlot", (ops 1)>;
def : TargetFact<"frameAddressSlot", (ops 2)>;
def : TargetFact<"roundingMode", (ops FRM)>;

def : TargetFact<"assemblyTakesOffsets", (ops 1)>;

def : TargetFact<"threadPointer", (ops X4)>;
def : TargetFact<"threadLocalIndex", (ops PseudoLA_TLS_GD)>;
def : TargetFact<"threadLocalDescriptor", (ops PseudoLA_TLSDESC)>;
def : TargetFact<"poolsFarAddresses", (ops 1)>;

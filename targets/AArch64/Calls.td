// Calling conventions, and the instructions and registers that calls and frames use.

class FirstEight<string letter> {
  list<Register> R = !foreach(i, !range(8), !cast<Register>(letter # i));
}

// All of them pass values as AAPCS64 says, and differ in what a call keeps.
multiclass Convention<int number, string preserved> {
  def : CallingConvention<number, preserved # "_scs", 16, Predicate<"HasShadowStack != 0">>;
  def : CallingConvention<number, preserved, 16, AlwaysHolds>;
  def : ArgumentRegisters<number, 0, FirstEight<"X">.R, AlwaysHolds>;
  defm : WholeValues<number, FirstEight<"W">.R, X8>;
  def : ArgumentRegisters<number, 16, FirstEight<"H">.R, HasNEON>;
  def : ArgumentRegisters<number, 32, FirstEight<"S">.R, HasNEON>;
  def : ArgumentRegisters<number, 64, FirstEight<"D">.R, HasNEON>;
  def : ArgumentRegisters<number, 128, FirstEight<"Q">.R, HasNEON>;
}
defvar PreserveMostConvention = 14;
defvar VectorConvention = 97;
defm : Convention<CConvention, "csr_aarch64_aapcs">;
defm : Convention<FastConvention, "csr_aarch64_aapcs">;
defm : Convention<PreserveMostConvention, "csr_aarch64_rt_mostregs">;
defm : Convention<VectorConvention, "csr_aarch64_aavpcs">;

def : TargetFact<"directCall", (ops BL)>;
def : TargetFact<"indirectCall", (ops BLR)>;
def : TargetFact<"directTailCall", (ops TCRETURNdi)>;
// A protected function may be entered by a jump only through X16 or X17, and signing with the
// program counter needs X16.
def : TargetFact<"indirectTailCall", (ops TCRETURNrix17),
                 Predicate<"ProtectsBranches && SignsWithPC">>;
def : TargetFact<"indirectTailCall", (ops TCRETURNrix16x17), Predicate<"ProtectsBranches != 0">>;
def : TargetFact<"indirectTailCall", (ops TCRETURNrinotx16), Predicate<"SignsWithPC != 0">>;
def : TargetFact<"indirectTailCall", (ops TCRETURNri)>;
def : TargetFact<"return", (ops RET_ReallyLR)>;
def : TargetFact<"openCallFrame", (ops ADJCALLSTACKDOWN)>;
def : TargetFact<"closeCallFrame", (ops ADJCALLSTACKUP)>;

def : TargetFact<"stackPointer", (ops SP)>;
def : TargetFact<"returnAddress", (ops LR)>;
def : TargetFact<"returnAddressSlot", (ops -1)>;
def : TargetFact<"stripReturnAddress", (ops G_STRIP_SIGNATURE)>;
def : TargetFact<"threadLocalDescriptor", (ops G_THREAD_ADDRESS)>;
def : TargetFact<"notesJumpTables", (ops 1)>;

// Streaming mode and the state of matrices, signed pointers, and hardening that forbids the
// branches which set no flags.
def : TargetFacts<"refusedAttributes", [
  (ops "aarch64_"), (ops "ptrauth-"), (ops "aarch64-jump-table-hardening"),
  (ops "speculative_load_hardening")]>;

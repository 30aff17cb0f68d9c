// Any text is refused, or else is read, printed and read again as the same function. What the
// reader accepts, the verifier, known bits, the DAG, the combiner and the selector must bear.
#include "AMDGPUTarget.h"
#include "Fuzzer.h"
#include "RISCVTarget.h"

#include "tessel/Combine/Combiner.h"
#include "tessel/DAG/RoundTrip.h"
#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MIR/MIRReader.h"
#include "tessel/MIR/Verifier.h"
#include "tessel/Select/InstructionSelect.h"
#include "tessel/Table/CreateSubtarget.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace tessel;
using namespace tessel::fuzz;

namespace {

struct Machine {
  Machine(const TargetDefinition &Definition, StringRef Triple, StringRef Processor)
      : TheTarget(cantFail(Target::create(Definition))),
        STI(cantFail(createSubtarget(TheTarget->getDescription(), Triple, Processor, ""))) {}

  std::unique_ptr<Target> TheTarget;
  Subtarget STI;
};

} // namespace

/// Registers and texts are numbered anew by each reading.
static bool areAlike(const MachineInstr &A, const MachineInstr &B) {
  return A.getOpcode() == B.getOpcode() && A.getFlags() == B.getFlags() &&
         A.Memory.Count == B.Memory.Count &&
         equal(A.operands(), B.operands(), [](const MachineOperand &X, const MachineOperand &Y) {
           return X.Kind == Y.Kind && X.Value == Y.Value;
         });
}

static void checkRoundTrip(const MIRFile &File, const MachineFunction &MF, bool Simplify) {
  std::string Text;
  raw_string_ostream OS(Text);
  printModule(OS, File);
  printFunction(OS, MF, Simplify);
  MIRFile Printed = makeMIRFile(Text);
  MachineFunction Again(MF.getSubtarget());
  Error Fault = Printed.split();
  if (!Fault && Printed.functions().size() != 1)
    reportFinding("what is printed is not one function", Text);
  if (!Fault)
    Fault = readFunction(Printed, Printed.functions().front(), Again);
  if (Fault)
    reportFinding("what is printed cannot be read: " + toString(std::move(Fault)), Text);
  if (!equal(MF.blocks(), Again.blocks(), [](const auto &A, const auto &B) {
        return std::equal(A.begin(), A.end(), B.begin(), B.end(), areAlike);
      }))
    reportFinding("what is printed is another function", Text);
}

static void check(const MIRFile &File, const FunctionDocument &Document, const Machine &On) {
  MachineFunction MF(On.STI);
  if (!succeeds(readFunction(File, Document, MF)))
    return;
  succeeds(verifyFunction(MF));
  checkRoundTrip(File, MF, /*Simplify=*/Document.Text.size() % 2);
  printAsItCame(nulls(), Document, /*HasFailed=*/true);
  GISelKnownBits KB(On.TheTarget->getKnownBits());
  KB.startFunction(MF);
  for (uint32_t Index = 0; Index != MF.getNumVRegs(); ++Index)
    KB.getFacts(VReg{Index});
  RoundTripStats Lifted;
  const size_t Steps = Document.Text.size() / 2;
  if (MF.IsSelected || (Steps & 1 && !succeeds(roundTripThroughDAG(*On.TheTarget, MF, Lifted))) ||
      (Steps & 2 && !succeeds(Combiner(*On.TheTarget, KB).run(MF))) ||
      !succeeds(InstructionSelect(*On.TheTarget).run(MF)))
    return;
  succeeds(verifyFunction(MF));
  printFunction(nulls(), MF);
}

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  static const Machine AMDGPU(getAMDGPUTarget(), "amdgcn-amd-amdhsa", "gfx900");
  static const Machine RISCV(getRISCVTarget(), "riscv64", "spacemit-x60");
  const StringRef Text = toStringRef(ArrayRef(Data, Size));
  MIRFile File = makeMIRFile(Text);
  if (succeeds(File.split()))
    for (const FunctionDocument &Document : File.functions())
      check(File, Document, Text.contains("gprb") || Text.contains("$x") ? RISCV : AMDGPU);
  return 0;
}

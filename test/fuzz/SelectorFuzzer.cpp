// A valid function is refused, or else is selected to one that passes the verifier and that the
// validator does not refute. With TESSEL_FUZZ_PRINT set, each function is printed first.
#include "AMDGPUTarget.h"
#include "FunctionGenerator.h"
#include "RISCVTarget.h"

#include "tessel/Combine/Combiner.h"
#include "tessel/DAG/RoundTrip.h"
#include "tessel/MIR/MIRReader.h"
#include "tessel/MIR/Verifier.h"
#include "tessel/Select/InstructionSelect.h"
#include "tessel/Semantics/Validator.h"
#include "tessel/Table/CreateSubtarget.h"

#include "llvm/Support/FileSystem.h"

#include <set>

using namespace llvm;
using namespace tessel;
using namespace tessel::fuzz;

namespace {

struct Architecture {
  TargetDefinition (*GetDefinition)();
  StringRef Return;
};

constexpr Architecture AMDGPU = {getAMDGPUTarget, "S_ENDPGM 0"};
constexpr Architecture RISCV = {getRISCVTarget, "PseudoRET"};

struct Processor {
  const Architecture *Family;
  StringRef Triple, Name;
};

constexpr auto Processors = std::to_array<Processor>({
    {&AMDGPU, "amdgcn-amd-amdhsa", "tahiti"},
    {&AMDGPU, "amdgcn-amd-amdhsa", "gfx900"},
    {&AMDGPU, "amdgcn-amd-amdhsa", "gfx1030"},
    {&AMDGPU, "amdgcn-amd-amdhsa", "gfx1100"},
    {&RISCV, "riscv64", "sifive-u74"},
    {&RISCV, "riscv64", "spacemit-x60"},
    {&RISCV, "riscv32", "sifive-e76"},
    {&RISCV, "riscv32", "spacemit-x60"},
});

/// How the functions fared, which shows whether the generator still reaches the rules.
struct Tally {
  Tally() { errs(); } // So that the stream is destroyed later than this.
  ~Tally() {
    errs() << "functions: " << NumRefused << " refused, ";
    Selected.print(errs());
  }

  size_t NumRefused = 0;
  ValidationCounts Selected;
};

/// Like tessel-llc, it uses one selector and one function's storage again and again.
class Machine {
public:
  explicit Machine(const Processor &Chosen)
      : Chosen(Chosen), TheTarget(cantFail(Target::create(Chosen.Family->GetDefinition()))),
        STI(cantFail(createSubtarget(TheTarget->getDescription(), Chosen.Triple, Chosen.Name, ""))),
        Selector(*TheTarget), Combine(*TheTarget, Selector.getKnownBits()), Generic(STI),
        Selected(STI),
        Check(TheTarget->getDescription(), TheTarget->getKnownBits(), {.Rounds = 8}) {
    for (const std::string &Path : listTests())
      learnFrom(Path);
  }

  void checkOneFunction(Choices &Choose, Tally &Counts);

private:
  std::set<std::string> listTests() const;
  void learnFrom(StringRef Path);
  /// Fills Generic and Selected alike.
  Error read(const MIRFile &File, const FunctionDocument &Document);

  const Processor &Chosen;
  std::unique_ptr<Target> TheTarget;
  Subtarget STI;
  InstructionSelect Selector;
  Combiner Combine;
  MachineFunction Generic, Selected;
  Validator Check;
  FormLibrary Forms;
};

} // namespace

std::set<std::string> Machine::listTests() const {
  std::set<std::string> Paths;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator
           Entry(TESSEL_SOURCE_DIR "/test/" + STI.Target->getName(), Failure),
       End;
       Entry != End && !Failure; Entry.increment(Failure))
    if (Entry->path().ends_with(".mir"))
      Paths.insert(Entry->path());
  return Paths;
}

Error Machine::read(const MIRFile &File, const FunctionDocument &Document) {
  for (MachineFunction *MF : {&Generic, &Selected}) {
    MF->reset(STI);
    if (Error Fault = readFunction(File, Document, *MF))
      return Fault;
  }
  return verifyFunction(Generic);
}

void Machine::learnFrom(StringRef Path) {
  MIRFile File = makeMIRFile(readFile(Path));
  if (!succeeds(File.split()))
    return;
  for (const FunctionDocument &Document : File.functions())
    if (succeeds(read(File, Document)) && !Generic.IsSelected && succeeds(Selector.run(Selected)) &&
        succeeds(verifyFunction(Selected)))
      Forms.learn(Generic);
}

void Machine::checkOneFunction(Choices &Choose, Tally &Counts) {
  const bool Lifts = Choose.below(2), Combines = Choose.below(2);
  const std::string Text = ("# tessel-llc -mtriple=" + Chosen.Triple + " -mcpu=" + Chosen.Name +
                            (Lifts ? " -via-dag" : "") + (Combines ? " -combine" : "") +
                            " -verify-machineinstrs -validate\n" +
                            generateFunction(Forms, Chosen.Family->Return, Choose))
                               .str();
  if (std::getenv("TESSEL_FUZZ_PRINT"))
    errs() << Text;
  MIRFile File = makeMIRFile(Text);
  cantFail(File.split());
  if (Error Fault = read(File, File.functions().front()))
    reportFinding("the generator made invalid MIR: " + toString(std::move(Fault)), Text);
  RoundTripStats Lifted;
  if (Error Fault = Lifts ? roundTripThroughDAG(*TheTarget, Selected, Lifted) : Error::success())
    reportFinding(toString(std::move(Fault)), Text);
  if (Error Fault = Combines ? Combine.run(Selected) : Error::success())
    reportFinding(toString(std::move(Fault)), Text);
  if (!succeeds(Selector.run(Selected, /*KeepsKnownBits=*/Combines))) {
    ++Counts.NumRefused;
    return;
  }
  if (Error Fault = verifyFunction(Selected))
    reportFinding(toString(std::move(Fault)), Text);
  const Verdict Found = Check.validate(Generic, Selected);
  Counts.Selected.add(Found);
  if (Found.Kind == Verdict::Refuted)
    reportFinding(Found.Message, Text);
}

static std::deque<Machine> &getMachines() {
  static std::deque<Machine> Machines(Processors.begin(), Processors.end());
  return Machines;
}

/// Learning takes seconds, which must not count against the first input.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int * /*Argc*/, char *** /*Argv*/) {
  getMachines();
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::deque<Machine> &Machines = getMachines();
  static Tally Counts;
  Choices Choose({Data, Size});
  Machines[Choose.below(Machines.size())].checkOneFunction(Choose, Counts);
  return 0;
}

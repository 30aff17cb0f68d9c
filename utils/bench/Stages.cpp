// Times each stage by itself, on the functions of one MIR file, with Google Benchmark.
#include "AMDGPUTarget.h"
#include "InputFile.h"
#include "Outputs.h"
#include "RISCVTarget.h"

#include "tessel/MIR/MIRPrinter.h"
#include "tessel/Select/InstructionSelect.h"

#include <benchmark/benchmark.h>

#include <chrono>

using namespace llvm;
using namespace tessel;

namespace {

class Stages {
public:
  explicit Stages(InputFile &Input) : Input(Input) {}

  /// Reads each function afresh, and times Stage on it. Without one it times the reading.
  void measure(benchmark::State &State, function_ref<void(MachineFunction &)> Stage,
               function_ref<void(MachineFunction &)> Prepare = nullptr);

private:
  InputFile &Input;
  std::unique_ptr<MachineFunction> MF;
  ExitOnError Exit{"error: "};
};

} // namespace

void Stages::measure(benchmark::State &State, function_ref<void(MachineFunction &)> Stage,
                     function_ref<void(MachineFunction &)> Prepare) {
  using Clock = std::chrono::steady_clock;
  int64_t Instrs = 0;
  while (State.KeepRunning()) {
    std::chrono::duration<double> Spent{};
    for (const FunctionDocument &Document : Input.getContents().functions()) {
      const Subtarget &STI = Exit(Input.getSubtarget(Document));
      if (!MF)
        MF = std::make_unique<MachineFunction>(STI);
      const Clock::time_point Start = Clock::now();
      Exit(Input.read(Document, STI, *MF));
      const Clock::duration Reading = Clock::now() - Start;
      for (const MachineBasicBlock &MBB : MF->blocks())
        Instrs += std::distance(MBB.begin(), MachineBasicBlock::end());
      if (Prepare)
        Prepare(*MF);
      const Clock::time_point Ready = Clock::now();
      if (Stage)
        Stage(*MF);
      Spent += Stage ? Clock::now() - Ready : Reading;
    }
    State.SetIterationTime(Spent.count());
  }
  State.SetItemsProcessed(Instrs);
}

int main(int Argc, char **Argv) {
  benchmark::Initialize(&Argc, Argv);
  const cl::opt<std::string> Path(cl::Positional, cl::desc("<generic.mir>"), cl::Required,
                                  inGroup(OptionGroup::Files));
  const std::array Targets = {getAMDGPUTarget(), getRISCVTarget()};
  const TargetFlags Flags(Targets);
  parseCommandLine(Argc, Argv,
                   {"Times Tessel's stages; an item is a generic instruction.", {"k.mir"}});
  const TargetOptions Options = Flags.read();
  const ExitOnError Exit("error: ");
  const std::unique_ptr<InputFile> Input = Exit(InputFile::open(Path, Options));
  Exit(Input->prepare(Targets));

  const Target &TheTarget = Input->getTarget();
  GISelKnownBits KB(TheTarget.getKnownBits());
  Rewriter Out;
  GIMatchTableExecutor Executor(TheTarget.getDescription(), TheTarget.getHooks(), KB, Out);
  InstructionSelect Selector(TheTarget);
  const auto AskAll = [&](MachineFunction &MF) {
    KB.startFunction(MF);
    for (uint32_t Index = 0; Index != MF.getNumVRegs(); ++Index)
      benchmark::DoNotOptimize(KB.getFacts(VReg{Index}));
  };
  const auto MatchAll = [&](MachineFunction &MF) {
    Executor.startFunction(MF);
    for (const MachineBasicBlock &MBB : MF.blocks())
      for (MachineInstr &MI : MBB)
        benchmark::DoNotOptimize(Executor.match(MI));
  };
  const auto Select = [&](MachineFunction &MF) { Exit(Selector.run(MF)); };
  const auto Print = [](MachineFunction &MF) { printFunction(nulls(), MF); };

  Stages Timed(*Input);
  const auto Add = [&](const char *Name, function_ref<void(MachineFunction &)> Stage,
                       function_ref<void(MachineFunction &)> Prepare) {
    benchmark::RegisterBenchmark(
        Name,
        [&Timed, Stage, Prepare](benchmark::State &State) { Timed.measure(State, Stage, Prepare); })
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  };
  Add("Reader", nullptr, nullptr);
  Add("KnownBits", AskAll, nullptr);
  Add("Executor", MatchAll, AskAll);
  Add("Selection", Select, nullptr);
  Add("Printer", Print, Select);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}

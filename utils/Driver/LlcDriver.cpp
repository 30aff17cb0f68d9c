#include "LlcDriver.h"

#include "InputFile.h"
#include "LlcOptions.h"
#include "PassTimer.h"
#include "SelectionReports.h"
#include "ToolSupport.h"

#include "tessel/Analysis/KnownBitsPrinter.h"
#include "tessel/MIR/Diagnostic.h"
#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MIR/Verifier.h"
#include "tessel/Select/InstructionSelect.h"
#include "tessel/Semantics/Validator.h"

using namespace llvm;

namespace tessel {
namespace {

/// Takes one file through the passes, a function at a time.
class LlcDriver {
public:
  /// Input has been prepared.
  LlcDriver(const LlcOptions &Options, InputFile &Input, PassTimer &Timer)
      : Options(Options), Input(Input), Timer(Timer), Selector(Input.getTarget()),
        Reports(Options, Input, Selector) {}

  /// Reports any fault, and returns the exit code.
  int run();

private:
  Error processFile(raw_ostream &OS);
  Error processFunction(const FunctionDocument &Document, raw_ostream &OS);
  Error verify(const MachineFunction &Function);
  /// Reports and counts the verdict on the function that was just selected.
  Error validate(const FunctionDocument &Document);
  void report(Error Fault, SourceMgr::DiagKind Kind);

  const LlcOptions &Options;
  InputFile &Input;
  PassTimer &Timer;
  InstructionSelect Selector;
  SelectionReports Reports;
  std::unique_ptr<MachineFunction> MF;
  /// To follow the fault that is yet to be reported.
  std::string Notes;
  std::unique_ptr<Validator> Check;
  ValidationCounts Counts;
};

} // namespace

Error LlcDriver::verify(const MachineFunction &Function) {
  return Options.Verify ? Timer.time("MachineVerifier", [&] { return verifyFunction(Function); })
                        : Error::success();
}

Error LlcDriver::validate(const FunctionDocument &Document) {
  MachineFunction Generic(MF->getSubtarget());
  if (Error Fault = Input.read(Document, MF->getSubtarget(), Generic))
    return Fault;
  if (!Check)
    Check = std::make_unique<Validator>(MF->getTarget(), Input.getTarget().getKnownBits());
  const Verdict Found = Check->validate(Generic, *MF);
  Counts.add(Found);
  // A selected instruction stands where the one that it came from did.
  const MachineInstr *AtFault = Found.Selected ? Found.Selected : Found.Generic;
  if (Found.Kind != Verdict::Validated)
    report(makeError(AtFault ? MF->getLocation(*AtFault) : Document.Text.data(), Found.Message),
           Found.Kind == Verdict::Refuted ? SourceMgr::DK_Error : SourceMgr::DK_Warning);
  return Error::success();
}

void LlcDriver::report(Error Fault, SourceMgr::DiagKind Kind) {
  Input.report(std::move(Fault), Kind);
  errs() << std::exchange(Notes, {});
}

Error LlcDriver::processFunction(const FunctionDocument &Document, raw_ostream &OS) {
  Expected<const Subtarget &> STI = Input.getSubtarget(Document);
  if (!STI)
    return STI.takeError();
  if (!MF)
    MF = std::make_unique<MachineFunction>(*STI);
  if (Error Fault = Timer.time("ReadMIR", [&] { return Input.read(Document, *STI, *MF); }))
    return Fault;
  if (Error Fault = verify(*MF))
    return Fault;
  if (is_contained(Options.Passes, Pass::PrintKnownBits)) {
    GISelKnownBits KB(Input.getTarget().getKnownBits());
    KB.startFunction(*MF);
    // Asking first keeps the cost of printing out of the analysis's time.
    Timer.time("KnownBits", [&] {
      for (uint32_t Index = 0; Index != MF->getNumVRegs(); ++Index)
        KB.getFacts(VReg{Index});
    });
    printKnownBits(OS, *MF, KB);
    return Error::success();
  }
  if (is_contained(Options.Passes, Pass::InstructionSelect) && !MF->IsSelected &&
      !Document.isSet("failedISel")) {
    Error Failure = Timer.time("InstructionSelect", [&] { return Selector.run(*MF); });
    Reports.finishFunction(*MF);
    if (Failure) {
      if (Options.Failure != OnFailure::FallBack)
        Notes = Reports.describeMisses(*MF);
      if (Options.Failure == OnFailure::Abort)
        return Failure;
      if (Options.Failure == OnFailure::WarnAndFallBack)
        report(std::move(Failure), SourceMgr::DK_Warning);
      else
        consumeError(std::move(Failure));
      Counts.add({Verdict::Unmodelled});
      printFailedFunction(OS, Document);
      return Error::success();
    }
    if (Error Fault = verify(*MF))
      return Fault;
    if (Options.Validate)
      if (Error Fault = Timer.time("Validate", [&] { return validate(Document); }))
        return Fault;
  }
  Timer.time("PrintMIR", [&] { printFunction(OS, *MF, Options.Simplify); });
  return Error::success();
}

static void printStats(const SelectionStats &Stats) {
  const uint64_t Total = Stats.ByRules + Stats.Erased + Stats.ByHooks + Stats.BuiltIn;
  const auto Row = [&](uint64_t Count, StringRef What) {
    errs() << format("%10llu (%5.1f%%)  ", static_cast<unsigned long long>(Count),
                     Total ? 100.0 * static_cast<double>(Count) / static_cast<double>(Total) : 0.0)
           << What << '\n';
  };
  Row(Total, "generic instructions");
  Row(Stats.ByRules, "selected by table rules");
  Row(Stats.Erased, "folded into a rule, or dead");
  Row(Stats.ByHooks, "selected by the target's C++ hooks");
  Row(Stats.BuiltIn, "selected by built-in C++");
}

Error LlcDriver::processFile(raw_ostream &OS) {
  if (!is_contained(Options.Passes, Pass::PrintKnownBits))
    printModule(OS, Input.getContents());
  for (const FunctionDocument &Document : Input.getContents().functions())
    if (Error Fault = processFunction(Document, OS))
      return Fault;
  return Counts.anyRefuted() ? createStringError("a function is refuted, so nothing is written")
                             : Error::success();
}

int LlcDriver::run() {
  if (Error Fault = Reports.start())
    return reportToolError(toString(std::move(Fault)));
  Error Fault =
      writeWholeOutput(Options.OutputPath, [&](raw_ostream &OS) { return processFile(OS); });
  Fault = joinErrors(std::move(Fault), Reports.finish());
  const bool HasFailed = static_cast<bool>(Fault);
  report(std::move(Fault), SourceMgr::DK_Error);
  if (Options.TimePasses && !HasFailed)
    Timer.print(errs());
  if (Options.Stats && !HasFailed)
    printStats(Selector.getStats());
  if (Options.Validate)
    Counts.print(errs());
  return HasFailed;
}

int runLlc(int Argc, char **Argv, ArrayRef<TargetDefinition> Targets) {
  const LlcOptions Options = LlcOptions::parse(Argc, Argv);
  Expected<std::unique_ptr<InputFile>> Input = InputFile::open(Options.InputPath, Options.Target);
  if (!Input)
    return reportToolError(toString(Input.takeError()));
  PassTimer Timer;
  if (Error Fault = Timer.time("ReadMIR", [&] { return (*Input)->prepare(Targets); })) {
    (*Input)->report(std::move(Fault), SourceMgr::DK_Error);
    return 1;
  }
  return LlcDriver(Options, **Input, Timer).run();
}

} // namespace tessel

#include "LlcOptions.h"

#include "ToolSupport.h"

using namespace llvm;

namespace tessel {

LlcOptions LlcOptions::parse(int Argc, char **Argv) {
  // LLVM's Support library has a -stats of its own, which counts nothing in a release build.
  if (cl::Option *Theirs = cl::getRegisteredOptions().lookup("stats"))
    Theirs->removeArgument();
  const cl::cat Ours(getToolCategory());
  static cl::opt<std::string> Input(cl::Positional, cl::desc("<input.mir>"), cl::init("-"), Ours);
  static cl::opt<std::string> Output("o", cl::desc("Write here (default: standard output)"),
                                     cl::value_desc("file"), cl::init("-"), Ours);
  static cl::opt<std::string> Language("x", cl::desc("The input's language, which is mir"), Ours);
  static TargetFlags TargetChoice;
  static cl::list<Pass> Passes(
      "run-pass", cl::desc("What to run"), cl::CommaSeparated, Ours,
      cl::values(clEnumValN(Pass::InstructionSelect, "instruction-select", "Select (the default)"),
                 clEnumValN(Pass::PrintKnownBits, "print-known-bits",
                            "Print what is known of each register, in place of MIR"),
                 clEnumValN(Pass::None, "none", "Only read and print")));
  static cl::opt<bool> GlobalISel("global-isel", cl::desc("Accepted, as for llc; it is always on"),
                                  Ours);
  static cl::opt<OnFailure> Failure(
      "global-isel-abort", cl::desc("If a function cannot be selected"), cl::init(OnFailure::Abort),
      Ours,
      cl::values(clEnumValN(OnFailure::FallBack, "0", "Leave it as it came, marked failedISel"),
                 clEnumValN(OnFailure::Abort, "1", "Stop with an error (the default)"),
                 clEnumValN(OnFailure::WarnAndFallBack, "2", "Like 0, with a warning")));
  static cl::opt<bool> Verify("verify-machineinstrs", cl::desc("Verify before and after each pass"),
                              Ours);
  static cl::opt<bool> Simplify("simplify-mir", cl::desc("Leave out what the reader can infer"),
                                Ours);
  static cl::opt<bool> TimePasses("time-passes", cl::desc("Print the time that each step took"),
                                  Ours);
  static cl::opt<bool> Stats("stats", cl::desc("Print how the generic instructions were selected"),
                             Ours);
  parseCommandLine(
      Argc, Argv,
      "Selects machine instructions for generic MIR.\n\n"
      "  tessel-llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 k.mir -o k.selected.mir\n");
  requireOneOf(Language, {"mir"});
  if (is_contained(Passes, Pass::PrintKnownBits) && is_contained(Passes, Pass::InstructionSelect))
    std::exit(reportToolError(
        "print-known-bits describes generic MIR, so it cannot run with instruction-select"));

  LlcOptions Options;
  Options.InputPath = Input;
  Options.OutputPath = Output;
  Options.Target = TargetChoice.read();
  Options.Passes =
      Passes.empty() ? std::vector{Pass::InstructionSelect} : std::vector<Pass>(Passes);
  Options.Failure = Failure;
  Options.Verify = Verify;
  Options.Simplify = Simplify;
  Options.TimePasses = TimePasses;
  Options.Stats = Stats;
  return Options;
}

} // namespace tessel

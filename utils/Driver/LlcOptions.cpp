#include "LlcOptions.h"

#include "ToolSupport.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel {

/// An option whose value is one of a few words.
static void requireOneOf(const cl::opt<std::string> &Option, ArrayRef<StringRef> Words) {
  if (Option.getNumOccurrences() && !is_contained(Words, StringRef(Option)))
    std::exit(reportToolError("-" + Option.ArgStr + " takes " + join(Words, ", ") + ", not '" +
                              Option + "'"));
}

LlcOptions LlcOptions::parse(int Argc, char **Argv) {
  // LLVM's Support library has a -stats of its own, which counts nothing in a release build.
  if (cl::Option *Theirs = cl::getRegisteredOptions().lookup("stats"))
    Theirs->removeArgument();
  const cl::cat Ours(getToolCategory());
  static cl::opt<std::string> Input(cl::Positional, cl::desc("<input.mir>"), cl::init("-"), Ours);
  static cl::opt<std::string> Output("o", cl::desc("Write here (default: standard output)"),
                                     cl::value_desc("file"), cl::init("-"), Ours);
  static cl::opt<std::string> Language("x", cl::desc("The input's language, which is mir"), Ours);
  static cl::opt<std::string> Triple("mtriple",
                                     cl::desc("The target (default: the module's triple)"), Ours);
  static cl::opt<std::string> Arch(
      "march", cl::desc("The target's architecture, if there is no triple"), Ours);
  static cl::opt<std::string> Processor(
      "mcpu", cl::desc("The processor (default: each function's target-cpu)"), Ours);
  static cl::list<std::string> Features(
      "mattr", cl::desc("Features to add to each function's, as +a,-b"), cl::CommaSeparated, Ours);
  static cl::opt<std::string> Relocation("relocation-model", cl::desc("static or pic"), Ours);
  static cl::opt<std::string> CodeModel("code-model",
                                        cl::desc("tiny, small, kernel, medium or large"), Ours);
  static cl::opt<std::string> Level("O", cl::desc("The optimization level, 0 to 3"), cl::Prefix,
                                    Ours);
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
  requireOneOf(Relocation, {"static", "pic"});
  requireOneOf(CodeModel, {"tiny", "small", "kernel", "medium", "large"});
  requireOneOf(Level, {"0", "1", "2", "3"});
  if (is_contained(Passes, Pass::PrintKnownBits) && is_contained(Passes, Pass::InstructionSelect))
    std::exit(reportToolError(
        "print-known-bits describes generic MIR, so it cannot run with instruction-select"));

  LlcOptions Options;
  Options.InputPath = Input;
  Options.OutputPath = Output;
  Options.Triple = Triple.empty() ? Arch : Triple;
  Options.Processor = Processor;
  Options.Features = join(Features, ",");
  for (const cl::opt<std::string> *Option : {&Relocation, &CodeModel, &Level})
    if (Option->getNumOccurrences())
      Options.Settings.emplace_back(("option." + Option->ArgStr).str(), *Option);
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

#include "LlcOptions.h"

#include "Outputs.h"

#include "tessel/Select/Target.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace tessel {

namespace {

class ExplainFlags {
public:
  ExplainOptions read() {
    ExplainOptions Options = {Format, Output, Functions, {}, Rules};
    for (const StringRef Register : Registers)
      Options.Registers.push_back(Register.ltrim('%').str());
    if (Format == ExplainFormat::None &&
        !(Output.empty() && Functions.empty() && Registers.empty() && Rules.empty()))
      Options.Format = ExplainFormat::Text;
    return Options;
  }

private:
  cl::opt<ExplainFormat> Format{
      "explain", cl::desc("Say which rule won each instruction, and why not the others"),
      cl::ValueOptional, inGroup(OptionGroup::Reports),
      cl::values(clEnumValN(ExplainFormat::Text, "", ""),
                 clEnumValN(ExplainFormat::Text, "text", "For people (the default)"),
                 clEnumValN(ExplainFormat::JSON, "json", "For tools"))};
  cl::opt<std::string> Output{"explain-output", cl::desc("Explain here (default: standard error)"),
                              cl::value_desc("file"), inGroup(OptionGroup::Reports)};
  cl::list<std::string> Functions{"explain-function", cl::desc("Explain only these functions"),
                                  cl::value_desc("name,..."), cl::CommaSeparated,
                                  inGroup(OptionGroup::Reports)};
  cl::list<std::string> Registers{
      "explain-register", cl::desc("Explain only what defines these registers"),
      cl::value_desc("%5,..."), cl::CommaSeparated, inGroup(OptionGroup::Reports)};
  cl::list<std::string> Rules{"explain-rule", cl::desc("Explain only why these rules did not win"),
                              cl::value_desc("X.td:line,..."), cl::CommaSeparated,
                              inGroup(OptionGroup::Reports)};
};

} // namespace

LlcOptions LlcOptions::parse(int Argc, char **Argv, ArrayRef<TargetDefinition> Targets) {
  // LLVM's Support library has a -stats of its own, which counts nothing in a release build.
  if (cl::Option *Theirs = cl::getRegisteredOptions().lookup("stats"))
    Theirs->removeArgument();
  static cl::opt<std::string> Input(cl::Positional, cl::desc("<input.mir>"), cl::init("-"),
                                    inGroup(OptionGroup::Files));
  static cl::opt<std::string> Output("o", cl::desc("Write here (default: standard output)"),
                                     cl::value_desc("file"), cl::init("-"),
                                     inGroup(OptionGroup::Files));
  static cl::opt<std::string> Language("x", cl::desc("The input's language, which is mir"),
                                       cl::value_desc("language"), inGroup(OptionGroup::Files));
  static cl::opt<std::string> FileType("filetype", cl::desc("asm, or null to write nothing"),
                                       cl::value_desc("type"), inGroup(OptionGroup::Files));
  static TargetFlags TargetChoice(Targets);
  static cl::list<Pass> Passes(
      "run-pass", cl::desc("What to run"), cl::CommaSeparated, inGroup(OptionGroup::Passes),
      cl::values(clEnumValN(Pass::Legalizer, "legalizer", "Rewrite what cannot be selected"),
                 clEnumValN(Pass::RegBankSelect, "regbankselect", "Give each register a bank"),
                 clEnumValN(Pass::InstructionSelect, "instruction-select", "Select (the default)"),
                 clEnumValN(Pass::PrintKnownBits, "print-known-bits",
                            "Print what is known of each register, in place of MIR"),
                 clEnumValN(Pass::None, "none", "Only read and print")));
  static cl::opt<bool> Combine("combine", cl::desc("First apply the target's combine rules"),
                               inGroup(OptionGroup::Passes));
  static cl::list<std::string> DisabledRules(
      "combine-disable-rule", cl::desc("Leave out these combine rules or groups"),
      cl::value_desc("name,..."), cl::CommaSeparated, inGroup(OptionGroup::Passes));
  static cl::list<std::string> OnlyRules(
      "combine-only-rule", cl::desc("Leave out all combine rules but these"),
      cl::value_desc("name,..."), cl::CommaSeparated, inGroup(OptionGroup::Passes));
  static cl::opt<bool> ViaDAG("via-dag", cl::desc("First take each block through a SelectionDAG"),
                              inGroup(OptionGroup::Passes));
  static cl::opt<std::string> ViewDAG(
      "view-dag",
      cl::desc("Like -via-dag, and draw each graph for Graphviz (default: standard error)"),
      cl::value_desc("file"), cl::ValueOptional, inGroup(OptionGroup::Reports));
  static cl::opt<bool> GlobalISel("global-isel", cl::desc("Accepted, as for llc; it is always on"),
                                  inGroup(OptionGroup::Passes));
  static cl::opt<OnFailure> Failure(
      "global-isel-abort", cl::desc("If a function cannot be selected"), cl::init(OnFailure::Abort),
      inGroup(OptionGroup::Passes),
      cl::values(clEnumValN(OnFailure::FallBack, "0", "Leave it as it came, marked failedISel"),
                 clEnumValN(OnFailure::Abort, "1", "Stop with an error (the default)"),
                 clEnumValN(OnFailure::WarnAndFallBack, "2", "Like 0, with a warning")));
  static cl::opt<bool> NoLegalityCheck("disable-gisel-legality-check",
                                       cl::desc("Accepted, as for llc; there is no such check"),
                                       inGroup(OptionGroup::Passes));
  static cl::opt<std::string> MissedRemarks(
      "pass-remarks-missed",
      cl::desc("If it matches gisel-select, tell of a failure by llc's remark"),
      cl::value_desc("regex"), inGroup(OptionGroup::Reports));
  static cl::opt<bool> MissingHooks(
      "missing-hooks", cl::desc("Only list the C++ hooks that -table lacks, with their lines"),
      inGroup(OptionGroup::Reports));
  static cl::opt<bool> Verify("verify-machineinstrs", cl::desc("Verify before and after each pass"),
                              inGroup(OptionGroup::Passes));
  static cl::opt<bool> Validate("validate",
                                cl::desc("Check that each function still does what it did"),
                                inGroup(OptionGroup::Passes));
  static cl::opt<bool> Simplify("simplify-mir", cl::desc("Leave out what the reader can infer"),
                                inGroup(OptionGroup::Files));
  static cl::opt<bool> TimePasses("time-passes", cl::desc("Print the time that each step took"),
                                  inGroup(OptionGroup::Reports));
  static cl::opt<unsigned> Threads("j",
                                   cl::desc("Select on N threads, or with 0 on every core; the "
                                            "output is the same (default: 1)"),
                                   cl::value_desc("N"), cl::init(1), cl::Prefix,
                                   inGroup(OptionGroup::Passes));
  static cl::opt<bool> Stats("stats", cl::desc("Print how the generic instructions were selected"),
                             inGroup(OptionGroup::Reports));
  static ExplainFlags Explain;
  static cl::opt<unsigned> NumMisses(
      "nearest-misses", cl::desc("How many rules a failure shows to have come close (default: 3)"),
      cl::value_desc("N"), cl::init(3), inGroup(OptionGroup::Reports));
  static cl::opt<std::string> Coverage(
      "coverage", cl::desc("Add the rules used to this file (default: $TESSEL_COVERAGE)"),
      cl::value_desc("file"), inGroup(OptionGroup::Reports));
  parseCommandLine(
      Argc, Argv,
      {"Selects machine instructions for generic MIR.",
       {"k.mir -o k.selected.mir", "-table=Target.tsl -explain -verify-machineinstrs k.mir"},
       Targets});
  requireOneOf(Language, {"mir"});
  requireOneOf(FileType, {"asm", "null"});
  if (std::string Fault; MissedRemarks.getNumOccurrences() && !Regex(MissedRemarks).isValid(Fault))
    std::exit(reportToolError("-pass-remarks-missed takes a regular expression: " + Fault));
  if (is_contained(Passes, Pass::PrintKnownBits) && is_contained(Passes, Pass::InstructionSelect))
    std::exit(reportToolError(
        "print-known-bits describes generic MIR, so it cannot run with instruction-select"));
  if (!is_sorted(make_filter_range(Passes, [](Pass Each) { return Each != Pass::None; })))
    std::exit(reportToolError("-run-pass takes its passes in the order legalizer, regbankselect, "
                              "instruction-select"));
  if (!Combine && !(DisabledRules.empty() && OnlyRules.empty()))
    std::exit(reportToolError("-combine-disable-rule and -combine-only-rule need -combine"));

  LlcOptions Options;
  Options.InputPath = Input;
  Options.OutputPath = FileType == "null" ? "/dev/null" : Output.getValue();
  Options.Target = TargetChoice.read();
  Options.Passes =
      Passes.empty() ? std::vector{Pass::InstructionSelect} : std::vector<Pass>(Passes);
  Options.Combine = Combine;
  Options.DisabledRules = DisabledRules;
  Options.OnlyRules = OnlyRules;
  if (ViewDAG.getNumOccurrences())
    Options.GraphPath = ViewDAG;
  Options.ViaDAG = ViaDAG || Options.GraphPath;
  Options.Failure = Failure;
  Options.RemarksOnFailure = !MissedRemarks.empty() && Regex(MissedRemarks).match("gisel-select");
  Options.ListsMissingHooks = MissingHooks;
  Options.Verify = Verify;
  Options.Validate = Validate;
  Options.Simplify = Simplify;
  Options.TimePasses = TimePasses;
  Options.Stats = Stats;
  constexpr unsigned MaxThreads = 256;
  Options.Threads = std::min(hardware_concurrency(Threads).compute_thread_count(), MaxThreads);
  Options.Explain = Explain.read();
  Options.NumMisses = NumMisses;
  Options.CoveragePath = Coverage.getNumOccurrences()
                             ? Coverage
                             : sys::Process::GetEnv("TESSEL_COVERAGE").value_or("");
  const std::array<NamedFile, 4> Outputs = {{{"-o", Options.OutputPath},
                                             {"-view-dag", ViewDAG},
                                             {"-explain-output", Options.Explain.OutputPath},
                                             {"-coverage", Options.CoveragePath}}};
  // MIR may be rewritten in place.
  const bool PrintsMIR = !is_contained(Passes, Pass::PrintKnownBits);
  if (Error Fault = checkOutputsApart(Outputs, {{"the table", Options.Target.TablePath}}))
    std::exit(reportToolError(toString(std::move(Fault))));
  if (Error Fault =
          checkOutputsApart(ArrayRef(Outputs).drop_front(PrintsMIR), {{"the input", Input}}))
    std::exit(reportToolError(toString(std::move(Fault))));
  return Options;
}

} // namespace tessel

#include "LlcDriver.h"

#include "FunctionPipeline.h"
#include "Outputs.h"

#include "tessel/Explain/RulePrinter.h"
#include "tessel/MIR/MIRPrinter.h"
#include "tessel/Support/Diagnostic.h"

#include <atomic>
#include <deque>
#include <thread>

using namespace llvm;

namespace tessel {
namespace {

/// Takes the functions of one file through pipelines, and tells of them in the file's order.
class LlcDriver {
public:
  /// Input has been prepared.
  LlcDriver(const LlcOptions &Options, InputFile &Input, PassTimer &Timer)
      : Options(Options), Input(Input), Functions(Input.getContents().functions()), Timer(Timer) {
    Pipelines.emplace_back(Options, Input);
  }

  /// Reports any fault, and returns the exit code.
  int run();

private:
  Error processFile(raw_ostream &OS);
  Error processInTurn(raw_ostream &OS);
  Error processInParallel(raw_ostream &OS, size_t NumThreads);
  /// Leaves the message of a failure to be reported as the error that it returns.
  Error report(const FunctionOutcome &Outcome);

  const LlcOptions &Options;
  InputFile &Input;
  ArrayRef<FunctionDocument> Functions;
  PassTimer &Timer;
  std::deque<FunctionPipeline> Pipelines;
  /// To follow the fault that is yet to be reported.
  std::string Notes;
  std::string Graphs;
  ValidationCounts Counts;
};

} // namespace

Error LlcDriver::report(const FunctionOutcome &Outcome) {
  Graphs += Outcome.Graphs;
  if (Outcome.Validation)
    Counts.add(*Outcome.Validation);
  for (const FunctionOutcome::Message &Each : Outcome.Messages) {
    if (Outcome.HasFailed && &Each == &Outcome.Messages.back()) {
      Notes = Each.Notes;
      return makeError(Each.Location, Each.Text);
    }
    if (Each.Kind == SourceMgr::DK_Remark)
      errs() << "remark: <unknown>:0:0: " << Each.Text << '\n';
    else
      Input.report(makeError(Each.Location, Each.Text), Each.Kind);
    errs() << Each.Notes;
  }
  return Error::success();
}

Error LlcDriver::processInTurn(raw_ostream &OS) {
  for (const FunctionDocument &Document : Functions) {
    Expected<const Subtarget &> STI = Input.getSubtarget(Document);
    if (!STI)
      return STI.takeError();
    if (Error Fault = report(Pipelines.front().process(Document, *STI, OS)))
      return Fault;
  }
  return Error::success();
}

Error LlcDriver::processInParallel(raw_ostream &OS, size_t NumThreads) {
  struct Job {
    const Subtarget *STI = nullptr;
    std::string Text;
    FunctionOutcome Outcome;
  };
  // Subtargets are made on demand, which threads must not do.
  std::vector<Job> Jobs;
  for (const FunctionDocument &Document : Functions) {
    Expected<const Subtarget &> STI = Input.getSubtarget(Document);
    if (Jobs.emplace_back().Outcome.failsWith(STI.takeError()))
      break;
    Jobs.back().STI = &*STI;
  }
  // Jobs are taken in order, so all those before a failure are done.
  std::atomic<size_t> Next = 0;
  const auto Work = [&](FunctionPipeline &Pipeline) {
    for (size_t Index = Next++; Index < Jobs.size() && Jobs[Index].STI; Index = Next++) {
      raw_string_ostream Text(Jobs[Index].Text);
      Jobs[Index].Outcome = Pipeline.process(Functions[Index], *Jobs[Index].STI, Text);
      if (Jobs[Index].Outcome.HasFailed)
        Next = Jobs.size();
    }
  };
  {
    std::vector<std::jthread> Threads;
    while (Pipelines.size() != NumThreads) {
      // The first pipeline has shown that the options are sound.
      cantFail(Pipelines.emplace_back(Options, Input).prepare());
      Threads.emplace_back(Work, std::ref(Pipelines.back()));
    }
    Work(Pipelines.front());
  }
  for (const Job &Done : Jobs) {
    if (Error Fault = report(Done.Outcome))
      return Fault;
    OS << Done.Text;
  }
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

static void printStats(const CombineStats &Stats, const TargetDescription &Target) {
  const auto Row = [&](uint64_t Count, const Twine &What) {
    errs() << format("%10llu           ", static_cast<unsigned long long>(Count)) << What << '\n';
  };
  // The alternatives and commuted forms of a rule count together.
  MapVector<uint32_t, std::pair<form::Rule, uint64_t>> ByRecord;
  for (const auto &[Index, Count] : enumerate(Stats.ByRule))
    if (const form::Rule Rule(Target, Index); Count != 0)
      ByRecord.try_emplace(Rule.recordNumber(), Rule, 0).first->second.second += Count;
  Row(sum_of(Stats.ByRule), "rewrites by combine rules");
  for (const auto &[Rule, Count] : make_second_range(ByRecord))
    Row(Count, "  " + (Rule.recordName().empty() ? toShortString(Rule.location())
                                                 : Rule.recordName().str()));
  Row(Stats.Declined, "matches declined as not legal");
  Row(Stats.Erased, "instructions erased by the combiner as dead");
  Row(Stats.Revisited, "instructions visited again");
}

static void printStats(const RoundTripStats &Stats) {
  errs() << Stats.LiftedBlocks << " of " << Stats.Blocks << " blocks lifted into a SelectionDAG; "
         << Stats.InstrsBefore << " instructions became " << Stats.InstrsAfter << '\n';
}

Error LlcDriver::processFile(raw_ostream &OS) {
  if (!is_contained(Options.Passes, Pass::PrintKnownBits))
    printModule(OS, Input.getContents());
  // Explanations and coverage are gathered by one listener.
  const bool IsWatched =
      Options.Explain.Format != ExplainFormat::None || !Options.CoveragePath.empty();
  const size_t NumThreads = IsWatched ? 1 : std::min<size_t>(Options.Threads, Functions.size());
  if (Error Fault = NumThreads > 1 ? processInParallel(OS, NumThreads) : processInTurn(OS))
    return Fault;
  return Counts.anyRefuted() ? createStringError("a function is refuted, so nothing is written")
                             : Error::success();
}

int LlcDriver::run() {
  SelectionReports &Reports = Pipelines.front().Reports;
  if (Error Fault = Pipelines.front().prepare())
    return reportToolError(toString(std::move(Fault)));
  if (Error Fault =
          Reports.start(Pipelines.front().Combining.get(), Pipelines.front().Legalizing.get()))
    return reportToolError(toString(std::move(Fault)));
  Error Fault =
      writeWholeOutput(Options.OutputPath, [&](raw_ostream &OS) { return processFile(OS); });
  Fault = joinErrors(std::move(Fault), Reports.finish());
  if (Options.GraphPath && !Graphs.empty())
    Fault = joinErrors(
        std::move(Fault),
        writeWholeOutput(Options.GraphPath->empty() ? "/dev/fd/2" : *Options.GraphPath, Graphs));
  const bool HasFailed = static_cast<bool>(Fault);
  Input.report(std::move(Fault), SourceMgr::DK_Error);
  errs() << Notes;
  SelectionStats Stats;
  CombineStats Combined;
  RoundTripStats Lifted;
  for (const FunctionPipeline &Each : Pipelines) {
    Timer.add(Each.Timer);
    Stats += Each.Selector.getStats();
    Lifted += Each.Lifted;
    if (Each.Combining)
      Combined += Each.Combining->getStats();
  }
  if (Options.TimePasses && !HasFailed)
    Timer.print(errs());
  if (Options.Stats && Options.ViaDAG && !HasFailed)
    printStats(Lifted);
  if (Options.Stats && Options.Combine && !HasFailed)
    printStats(Combined, Input.getTarget().getDescription());
  if (Options.Stats && !HasFailed)
    printStats(Stats);
  if (!Options.Validate)
    return HasFailed;
  Counts.print(errs());
  return getCheckStatus(HasFailed, Counts.areAllValidated());
}

static Error listMissingHooks(StringRef Path, ArrayRef<TargetDefinition> Targets) {
  if (Path.empty())
    return createStringError("-missing-hooks needs -table");
  Expected<LoadedTarget> Loaded = loadTarget(Path, Targets);
  if (!Loaded)
    return Loaded.takeError();
  return writeWholeOutput("-", [&](raw_ostream &OS) {
    Loaded->Contents->printMissingHooks(OS);
    return Error::success();
  });
}

int runLlc(int Argc, char **Argv, ArrayRef<TargetDefinition> Targets) {
  const LlcOptions Options = LlcOptions::parse(Argc, Argv, Targets);
  if (Options.ListsMissingHooks) {
    Error Fault = listMissingHooks(Options.Target.TablePath, Targets);
    return Fault ? reportToolError(toString(std::move(Fault))) : 0;
  }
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

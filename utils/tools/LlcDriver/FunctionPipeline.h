// Takes one function at a time through tessel-llc's passes.
#pragma once

#include "InputFile.h"
#include "LlcOptions.h"
#include "PassTimer.h"
#include "SelectionReports.h"

#include "tessel/Banks/RegBankSelect.h"
#include "tessel/DAG/RoundTrip.h"
#include "tessel/Legalize/Legalizer.h"
#include "tessel/Semantics/Validator.h"

namespace tessel {

/// What there is to say of one function. It is kept as data, so that it can be said in order.
struct FunctionOutcome {
  struct Message {
    const char *Location;
    std::string Text;
    llvm::SourceMgr::DiagKind Kind;
    /// Whole lines that follow it.
    std::string Notes;
  };

  void add(llvm::Error Fault, llvm::SourceMgr::DiagKind Kind, const std::string &Notes = {});
  /// Whether Fault is one. If so, no later function is wanted.
  bool failsWith(llvm::Error Fault, const std::string &Notes = {});

  std::vector<Message> Messages;
  std::optional<Verdict> Validation;
  /// For -view-dag.
  std::string Graphs;
  bool HasFailed = false;
};

/// Each thread has its own. It reads the input, and changes nothing that threads share.
class FunctionPipeline {
public:
  FunctionPipeline(const LlcOptions &Options, const InputFile &Input)
      : Selector(Input.getTarget()), Reports(Options, Input, Selector), Options(Options),
        Input(Input) {}

  /// Comes first. Fails if the options name a combine rule or a pass that the target lacks.
  llvm::Error prepare();

  FunctionOutcome process(const FunctionDocument &Document, const Subtarget &STI,
                          llvm::raw_ostream &OS);

  PassTimer Timer;
  InstructionSelect Selector;
  /// Null without -combine.
  std::unique_ptr<Combiner> Combining;
  /// Null unless -run-pass lists them.
  std::unique_ptr<Legalizer> Legalizing;
  std::unique_ptr<RegBankSelect> Banks;
  SelectionReports Reports;
  RoundTripStats Lifted;

private:
  llvm::Error verify();
  void printKnownBits(llvm::raw_ostream &OS);
  // These give false if the function is not to be printed as it now is.
  bool liftAndLower(const FunctionDocument &Document, FunctionOutcome &Outcome,
                    llvm::raw_ostream &OS);
  bool combine(const FunctionDocument &Document, FunctionOutcome &Outcome, llvm::raw_ostream &OS);
  bool legalize(const FunctionDocument &Document, FunctionOutcome &Outcome, llvm::raw_ostream &OS);
  bool assignBanks(const FunctionDocument &Document, FunctionOutcome &Outcome,
                   llvm::raw_ostream &OS);
  bool select(const FunctionDocument &Document, FunctionOutcome &Outcome, llvm::raw_ostream &OS);
  void giveUp(llvm::Error Failure, const std::string &Notes, const FunctionDocument &Document,
              FunctionOutcome &Outcome, llvm::raw_ostream &OS) const;
  void validate(const FunctionDocument &Document, FunctionOutcome &Outcome);

  const LlcOptions &Options;
  const InputFile &Input;
  std::unique_ptr<MachineFunction> MF;
  std::unique_ptr<Validator> Check;
};

} // namespace tessel

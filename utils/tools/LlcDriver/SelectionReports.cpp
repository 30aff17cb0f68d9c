#include "SelectionReports.h"

#include "Outputs.h"

#include "tessel/Analysis/LaneFacts.h"
#include "tessel/Explain/RulePrinter.h"
#include "tessel/Support/Diagnostic.h"

#include "llvm/Support/FileSystem.h"

#include <unistd.h>

using namespace llvm;

namespace tessel {

void SelectionReports::startExplaining() {
  const ExplainOptions &Wanted = Options.Explain;
  if (Wanted.OutputPath.empty())
    ExplainOS = std::make_unique<raw_fd_ostream>(STDERR_FILENO, /*shouldClose=*/false);
  else
    ExplainOS = std::make_unique<raw_string_ostream>(Explanations);
  Explaining = std::make_unique<Explainer>(
      Input.getTarget(), ExplainFilter{Wanted.Functions, Wanted.Registers, Wanted.Rules});
  Listeners.push_back(Explaining.get());
  CombineListeners.push_back(Explaining.get());
  if (Wanted.Format == ExplainFormat::JSON) {
    JSON = std::make_unique<json::OStream>(*ExplainOS, /*IndentSize=*/1);
    JSON->objectBegin();
    JSON->attribute("version", ExplanationFormatVersion);
    JSON->attributeBegin("instructions");
    JSON->arrayBegin();
  }
}

Error SelectionReports::startCoverage() {
  const StringRef Path = Options.CoveragePath;
  if (sys::fs::is_regular_file(Path))
    if (const auto Old = MemoryBuffer::getFile(Path, false, /*RequiresNullTerminator=*/false)) {
      if (!CoverageData::mayStartWith((*Old)->getBuffer()))
        return createStringError("'" + Path + "' holds no coverage, so none is added to it");
      EndsMidLine = (*Old)->getBufferSize() != 0 && !(*Old)->getBuffer().ends_with('\n');
    }
  std::error_code Failure;
  CoverageOS = std::make_unique<raw_fd_ostream>(Path, Failure, sys::fs::OF_Append);
  if (Failure)
    return createFileError(Path, Failure);
  Coverage = std::make_unique<CoverageRecorder>(Input.getTarget());
  Listeners.push_back(Coverage.get());
  CombineListeners.push_back(Coverage.get());
  return Error::success();
}

Error SelectionReports::start(Combiner *Combining, Legalizer *Legalizing) {
  if (!Options.CoveragePath.empty())
    if (Error Fault = startCoverage())
      return Fault;
  if (Options.Explain.Format != ExplainFormat::None)
    startExplaining();
  if (!Listeners.empty())
    Selector.setListener(this);
  if (!Listeners.empty() && Combining)
    Combining->setListener(this);
  if (!Listeners.empty() && Legalizing)
    Legalizing->setListener(this);
  return Error::success();
}

void SelectionReports::startFunction(MachineFunction &MF, GISelKnownBits &KB,
                                     ArrayRef<uint8_t> Predicates) {
  for (SelectionListener *Each : Listeners)
    Each->startFunction(MF, KB, Predicates);
}

void SelectionReports::erasing(const MachineInstr &MI) {
  for (SelectionListener *Each : Listeners)
    Each->erasing(MI);
}

void SelectionReports::matched(const MachineInstr &MI, std::optional<unsigned> Rule) {
  for (SelectionListener *Each : Listeners)
    Each->matched(MI, Rule);
}

void SelectionReports::startCombining(MachineFunction &MF) {
  for (CombineListener *Each : CombineListeners)
    Each->startCombining(MF);
}

void SelectionReports::startLegalizing(MachineFunction &MF) {
  for (CombineListener *Each : CombineListeners)
    Each->startLegalizing(MF);
}

void SelectionReports::offered(const MachineInstr &MI, unsigned Rule) {
  for (CombineListener *Each : CombineListeners)
    Each->offered(MI, Rule);
}

void SelectionReports::declined(const MachineInstr &MI, unsigned Rule, StringRef Reason) {
  for (CombineListener *Each : CombineListeners)
    Each->declined(MI, Rule, Reason);
}

void SelectionReports::leftAlone(const MachineInstr &MI) {
  for (CombineListener *Each : CombineListeners)
    Each->leftAlone(MI);
}

void SelectionReports::explainDivergence(MachineFunction &MF) {
  if (!Explaining || !LaneFacts::areDescribed(MF.getTarget()))
    return;
  Explaining->explainDivergence(MF);
  finishPass(MF);
}

void SelectionReports::finishPass(const MachineFunction &MF, const MachineInstr *Unmatched) {
  if (!Explaining)
    return;
  for (const Explanation &Each : Explaining->takeExplanations(Unmatched)) {
    const InstrPlace Place = {Input.getName(), Input.findLine(Each.Location), MF.Name};
    if (JSON)
      printExplanation(*JSON, Each, Place);
    else
      printExplanation(*ExplainOS, Each, Place);
    HasExplained = true;
  }
  ExplainOS->flush();
}

Error SelectionReports::finish() {
  Error Fault = Error::success();
  if (JSON) {
    JSON->arrayEnd();
    JSON->attributeEnd();
    JSON->objectEnd();
    *ExplainOS << '\n';
  }
  if (Explaining) {
    const StringRef Path = Options.Explain.OutputPath;
    Fault = joinErrors(
        std::move(Fault),
        Path.empty() ? finishOutput(static_cast<raw_fd_ostream &>(*ExplainOS), "standard error")
                     : writeWholeOutput(Path, Explanations));
    if (!HasExplained && !JSON)
      Input.report(makeError(nullptr, "-explain found no such instruction to select"),
                   SourceMgr::DK_Warning);
  }
  if (Coverage) {
    // Appended in one write, the line stays whole when other runs add theirs.
    std::string Line = EndsMidLine ? "\n" : "";
    raw_string_ostream LineOS(Line);
    Coverage->getData().write(LineOS);
    CoverageOS->SetUnbuffered();
    *CoverageOS << Line;
    Fault = joinErrors(std::move(Fault), finishOutput(*CoverageOS, Options.CoveragePath));
  }
  return Fault;
}

std::string SelectionReports::describeMisses(MachineFunction &MF) const {
  const MachineInstr *Stuck = Selector.getUnmatched();
  if (!Stuck || Options.NumMisses == 0)
    return {};
  NaiveMatcher Matcher(Input.getTarget(), MF, Selector.getKnownBits());
  std::string Notes;
  raw_string_ostream OS(Notes);
  for (const RuleVerdict &Miss : findNearestMisses(Matcher, *Stuck, Options.NumMisses)) {
    const form::Location Where = Miss.Rule.location();
    OS << toString(Where) << ':' << Where.Column << ": note: " << describeRule(Miss.Rule)
       << describeInstantiation(Miss.Rule) << " does not match: " << Miss.Reason << '\n';
    printCases(OS, Miss, 2);
  }
  if (Notes.empty())
    OS << "note: " << MF.getTarget().getName() << " has no rule for "
       << describeOperation(MF, *Stuck) << '\n';
  return Notes;
}

} // namespace tessel

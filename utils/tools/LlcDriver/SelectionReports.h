// What tessel-llc tells of selection: -explain, -coverage, and the notes of a failure.
#pragma once

#include "InputFile.h"
#include "LlcOptions.h"

#include "tessel/Combine/Combiner.h"
#include "tessel/Explain/Coverage.h"
#include "tessel/Explain/ExplanationPrinter.h"
#include "tessel/Legalize/Legalizer.h"
#include "tessel/Select/InstructionSelect.h"

namespace tessel {

class SelectionReports final : private SelectionListener, private CombineListener {
public:
  SelectionReports(const LlcOptions &Options, const InputFile &Input, InstructionSelect &Selector)
      : Options(Options), Input(Input), Selector(Selector) {}

  /// Opens the files, and listens to the passes if any report is wanted. Both may be null.
  llvm::Error start(Combiner *Combining, Legalizer *Legalizing);
  /// After each pass, whether it failed or not. Unmatched is as InstructionSelect says.
  /// On a target with lanes, ahead of the choice of banks.
  void explainDivergence(MachineFunction &MF);
  void finishPass(const MachineFunction &MF, const MachineInstr *Unmatched = nullptr);
  /// After a start that succeeded, whatever has failed since.
  llvm::Error finish();

  /// Notes on the rules that came nearest, after a run that failed for lack of one.
  std::string describeMisses(MachineFunction &MF) const;

private:
  void startFunction(MachineFunction &MF, GISelKnownBits &KB,
                     llvm::ArrayRef<uint8_t> Predicates) override;
  void erasing(const MachineInstr &MI) override;
  void matched(const MachineInstr &MI, std::optional<unsigned> Rule) override;
  void startCombining(MachineFunction &MF) override;
  void startLegalizing(MachineFunction &MF) override;
  void offered(const MachineInstr &MI, unsigned Rule) override;
  void declined(const MachineInstr &MI, unsigned Rule, llvm::StringRef Reason) override;
  void leftAlone(const MachineInstr &MI) override;

  void startExplaining();
  llvm::Error startCoverage();

  const LlcOptions &Options;
  const InputFile &Input;
  InstructionSelect &Selector;
  llvm::SmallVector<SelectionListener *, 2> Listeners;
  llvm::SmallVector<CombineListener *, 2> CombineListeners;

  std::unique_ptr<Explainer> Explaining;
  /// What is to go to a file.
  std::string Explanations;
  std::unique_ptr<llvm::raw_ostream> ExplainOS;
  std::unique_ptr<llvm::json::OStream> JSON;
  bool HasExplained = false;

  std::unique_ptr<CoverageRecorder> Coverage;
  std::unique_ptr<llvm::raw_fd_ostream> CoverageOS;
  /// A run was killed while it wrote.
  bool EndsMidLine = false;
};

} // namespace tessel

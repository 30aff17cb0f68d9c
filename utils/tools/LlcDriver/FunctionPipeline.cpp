#include "FunctionPipeline.h"

#include "Readback.h"

#include "tessel/Analysis/KnownBitsPrinter.h"
#include "tessel/Analysis/LaneFacts.h"
#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MIR/Verifier.h"
#include "tessel/Support/Diagnostic.h"

using namespace llvm;

namespace tessel {

void FunctionOutcome::add(Error Fault, SourceMgr::DiagKind Kind, const std::string &Notes) {
  handleAllErrors(
      std::move(Fault),
      [&](const Diagnostic &Found) {
        Messages.push_back({Found.Location, Found.Message, Kind, Notes});
      },
      [&](const ErrorInfoBase &Other) {
        Messages.push_back({nullptr, Other.message(), Kind, Notes});
      });
}

bool FunctionOutcome::failsWith(Error Fault, const std::string &Notes) {
  if (!Fault)
    return false;
  add(std::move(Fault), SourceMgr::DK_Error, Notes);
  HasFailed = true;
  return true;
}

Error FunctionPipeline::verify() {
  return Options.Verify ? Timer.time("MachineVerifier", [&] { return verifyFunction(*MF); })
                        : Error::success();
}

void FunctionPipeline::printKnownBits(raw_ostream &OS) {
  GISelKnownBits KB(Input.getTarget().getKnownBits());
  KB.startFunction(*MF);
  // Asking first keeps the cost of printing out of the analysis's time.
  Timer.time("KnownBits", [&] {
    for (uint32_t Index = 0; Index != MF->getNumVRegs(); ++Index)
      KB.getFacts(VReg{Index});
  });
  tessel::printKnownBits(OS, *MF, KB);
}

void FunctionPipeline::validate(const FunctionDocument &Document, FunctionOutcome &Outcome) {
  MachineFunction Generic(MF->getSubtarget());
  if (Outcome.failsWith(Input.read(Document, MF->getSubtarget(), Generic)))
    return;
  if (!Check)
    Check = std::make_unique<Validator>(MF->getTarget(), Input.getTarget().getKnownBits());
  const Verdict Found = Check->validate(Generic, *MF);
  Outcome.Validation = Verdict{Found.Kind};
  // A selected instruction stands where the one that it came from did.
  const MachineInstr *AtFault = Found.Selected ? Found.Selected : Found.Generic;
  if (Found.Kind != Verdict::Validated)
    Outcome.add(
        makeError(AtFault ? MF->getLocation(*AtFault) : Document.Text.data(), Found.Message),
        Found.Kind == Verdict::Refuted ? SourceMgr::DK_Error : SourceMgr::DK_Warning);
}

void FunctionPipeline::giveUp(Error Failure, const std::string &Notes,
                              const FunctionDocument &Document, FunctionOutcome &Outcome,
                              raw_ostream &OS) const {
  if (Options.Failure == OnFailure::Abort) {
    Outcome.failsWith(std::move(Failure), Notes);
    return;
  }
  if (Options.RemarksOnFailure)
    Outcome.add(std::move(Failure), SourceMgr::DK_Remark);
  else if (Options.Failure == OnFailure::WarnAndFallBack)
    Outcome.add(std::move(Failure), SourceMgr::DK_Warning, Notes);
  else
    consumeError(std::move(Failure));
  Outcome.Validation = Verdict{Verdict::Unmodelled};
  printAsItCame(OS, Document, /*HasFailed=*/!Document.isSet("selected"));
}

bool FunctionPipeline::liftAndLower(const FunctionDocument &Document, FunctionOutcome &Outcome,
                                    raw_ostream &OS) {
  raw_string_ostream Graphs(Outcome.Graphs);
  Error Failure = Timer.time("SelectionDAG", [&] {
    return roundTripThroughDAG(Input.getTarget(), *MF, Lifted,
                               Options.GraphPath ? &Graphs : nullptr);
  });
  if (!Failure)
    return !Outcome.failsWith(verify());
  giveUp(std::move(Failure), {}, Document, Outcome, OS);
  return false;
}

bool FunctionPipeline::combine(const FunctionDocument &Document, FunctionOutcome &Outcome,
                               raw_ostream &OS) {
  Error Failure = Timer.time("Combine", [&] { return Combining->run(*MF); });
  Reports.finishPass(*MF);
  if (!Failure)
    return !Outcome.failsWith(verify());
  giveUp(std::move(Failure), {}, Document, Outcome, OS);
  return false;
}

bool FunctionPipeline::legalize(const FunctionDocument &Document, FunctionOutcome &Outcome,
                                raw_ostream &OS) {
  Error Failure = Timer.time("Legalizer", [&] { return Legalizing->run(*MF); });
  Reports.finishPass(*MF);
  if (!Failure)
    return !Outcome.failsWith(verify());
  giveUp(std::move(Failure), {}, Document, Outcome, OS);
  return false;
}

bool FunctionPipeline::assignBanks(const FunctionDocument &Document, FunctionOutcome &Outcome,
                                   raw_ostream &OS) {
  Reports.explainDivergence(*MF);
  Error Failure = Timer.time("RegBankSelect", [&] { return Banks->run(*MF); });
  if (!Failure)
    return !Outcome.failsWith(verify());
  giveUp(std::move(Failure), {}, Document, Outcome, OS);
  return false;
}

bool FunctionPipeline::select(const FunctionDocument &Document, FunctionOutcome &Outcome,
                              raw_ostream &OS) {
  Error Failure = Timer.time("InstructionSelect", [&] {
    return Selector.run(*MF, /*KeepsKnownBits=*/Options.Combine && !Legalizing && !Banks);
  });
  Reports.finishPass(*MF, Selector.getUnmatched());
  if (!Failure)
    return !Outcome.failsWith(verify());
  if (const MachineInstr *Unmatched = Selector.getUnmatched();
      Unmatched && Options.RemarksOnFailure && Options.Failure != OnFailure::Abort) {
    consumeError(std::move(Failure));
    Failure = createStringError("cannot select: " + describeInstrLikeLlc(*MF, *Unmatched) +
                                " (in function: " + MF->Name + ")");
  }
  giveUp(std::move(Failure),
         Options.Failure == OnFailure::FallBack ? "" : Reports.describeMisses(*MF), Document,
         Outcome, OS);
  return false;
}

Error FunctionPipeline::prepare() {
  const Target &TheTarget = Input.getTarget();
  if (is_contained(Options.Passes, Pass::Legalizer)) {
    Legalizing = std::make_unique<Legalizer>(TheTarget);
    Legalizing->Optimizes = none_of(Options.Target.Settings, [](const auto &Each) {
      return Each.first == "option.O" && Each.second == "0";
    });
  }
  if (is_contained(Options.Passes, Pass::RegBankSelect))
    Banks = std::make_unique<RegBankSelect>(TheTarget);
  const TargetDescription &Description = TheTarget.getDescription();
  if ((Legalizing && !Legalizer::isDescribed(Description)) ||
      (Banks && !RegBankSelect::isDescribed(Description)))
    return createStringError(
        Description.getName() + " has no GILegalizer, so it takes only MIR that " +
        (RegBankSelect::isDescribed(Description) ? "is legal" : "has its banks"));
  if (!Options.Combine)
    return Error::success();
  Combining = std::make_unique<Combiner>(Input.getTarget(), Selector.getKnownBits());
  cantFail(Combining->setEnabled("*", Options.OnlyRules.empty()));
  for (const std::string &Name : Options.OnlyRules)
    if (Error Fault = Combining->setEnabled(Name, true))
      return Fault;
  for (const std::string &Name : Options.DisabledRules)
    if (Error Fault = Combining->setEnabled(Name, false))
      return Fault;
  return Error::success();
}

FunctionOutcome FunctionPipeline::process(const FunctionDocument &Document, const Subtarget &STI,
                                          raw_ostream &OS) {
  FunctionOutcome Outcome;
  if (!MF)
    MF = std::make_unique<MachineFunction>(STI);
  Error Fault = Timer.time("ReadMIR", [&] { return Input.read(Document, STI, *MF); });
  if (Fault.isA<Unsupported>() && Document.isSet("failedISel")) {
    consumeError(std::move(Fault));
    printAsItCame(OS, Document, /*HasFailed=*/true);
    return Outcome;
  }
  if (Fault.isA<Unsupported>()) {
    giveUp(std::move(Fault), {}, Document, Outcome, OS);
    return Outcome;
  }
  if (Outcome.failsWith(std::move(Fault)) || Outcome.failsWith(verify()))
    return Outcome;
  const bool IsGeneric = !MF->IsSelected && !Document.isSet("failedISel");
  const bool Combines = IsGeneric && Options.Combine;
  const bool Selects = IsGeneric && is_contained(Options.Passes, Pass::InstructionSelect);
  // With lanes, what is cheaper depends on the banks.
  const bool CombinesLate = Banks && LaneFacts::areDescribed(MF->getTarget());
  const bool Lifts = IsGeneric && Options.ViaDAG;
  if ((Lifts && !liftAndLower(Document, Outcome, OS)) ||
      (Combines && !CombinesLate && !combine(Document, Outcome, OS)) ||
      (IsGeneric && Legalizing && !legalize(Document, Outcome, OS)) ||
      (IsGeneric && Banks && !Document.isSet("regBankSelected") &&
       !assignBanks(Document, Outcome, OS)) ||
      (Combines && CombinesLate && !combine(Document, Outcome, OS)) ||
      (Selects && !select(Document, Outcome, OS)))
    return Outcome;
  if ((Lifts || Combines || Selects || (IsGeneric && (Legalizing || Banks))) && Options.Validate)
    Timer.time("Validate", [&] { validate(Document, Outcome); });
  else if (Options.Validate)
    Outcome.Validation = Verdict{Verdict::Unmodelled};
  if (Selects && !Outcome.HasFailed)
    Outcome.add(prepareForReadback(Input.getTarget(), Input.getContents().getModule(), *MF),
                SourceMgr::DK_Warning);
  if (is_contained(Options.Passes, Pass::PrintKnownBits))
    printKnownBits(OS);
  else if (!Outcome.HasFailed)
    Timer.time("PrintMIR", [&] { printFunction(OS, *MF, Options.Simplify); });
  return Outcome;
}

} // namespace tessel

#include "Compilation.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Target/CGPassBuilderOption.h"

#include <mutex>

using namespace llvm;

namespace tessel::host {

/// In one write, for threads and parallel compilers share the stream.
static void printLine(const Twine &Text) { errs() << (Text + "\n").str(); }

void Compilation::prepare(const Triple &Triple) {
  if (std::exchange(IsPrepared, true))
    return;
  if (Error Failure = Environment::read(Triple, BuiltIn).moveInto(Asked))
    Fault = toString(std::move(Failure));
}

void Compilation::leaveModule(Module &M) {
  if (!Fault.empty())
    return M.getContext().emitError("tessel: " + Fault);
  const std::string Message =
      "tessel: nothing is selected: " +
      (hasTarget() ? "the command asks for another selector than GlobalISel" : Asked.Lack);
  static std::once_flag HasWarned;
  if (Asked.IsStrict)
    M.getContext().emitError(Message);
  else // Not through the host, where -Werror would fail a compilation that is sound.
    std::call_once(HasWarned, [&] { printLine("warning: " + Message); });
  NumLeft = count_if(M, [](const Function &F) { return !F.isDeclarationForLinker(); });
  finishModule();
}

void Compilation::leaveFunction(const Function &F, const Obstacle &Found) {
  ++NumLeft;
  const DiagnosticLocation Location =
      Found.Where ? DiagnosticLocation(Found.Where) : DiagnosticLocation(F.getSubprogram());
  const CGPassBuilderOption Options = getCGPassBuilderOption();
  const auto Abort = Options.EnableGlobalISelAbort;
  const StringRef Forbidder = Asked.IsStrict                         ? "TESSEL_STRICT"
                              : Abort == GlobalISelAbortMode::Enable ? "-global-isel-abort=1"
                              : !Abort && !StartsFromIR              ? "starting from MIR"
                                                                     : "";
  if (!Forbidder.empty())
    return F.getContext().diagnose(DiagnosticInfoUnsupported(
        F,
        "tessel: " + Forbidder + " forbids leaving '" + F.getName() + "' to LLVM: " + Found.Reason,
        Location));
  OptimizationRemarkMissed Remark("tessel", "LeftToLLVM", Location, &F.getEntryBlock());
  Remark << "tessel: '" << F.getName() << "' is left to LLVM: " << Found.Reason;
  F.getContext().diagnose(Remark);
  // Whoever names GlobalISel's own options expects to hear of a fallback.
  if (!Remark.isEnabled() && (Abort ? Abort == GlobalISelAbortMode::DisableWithDiag
                                    : Options.EnableGlobalISelOption == true))
    printLine((Location.isValid() ? Remark.getLocationStr() + ": " : "") +
              "remark: " + Remark.getMsg());
}

void Compilation::finishModule() {
  if (Asked.PrintsStats)
    printLine("tessel: " + Twine(NumSelected) + " selected, " + Twine(NumLeft) + " left to LLVM");
  NumSelected = NumLeft = 0;
}

} // namespace tessel::host

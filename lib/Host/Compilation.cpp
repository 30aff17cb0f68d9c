#include "Compilation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/FormatVariadic.h"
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
  static std::once_flag HasWarned;
  if (hasTarget() && !Asked.TheTarget.Contents->getMissingHooks().empty())
    std::call_once(HasWarned, [&] {
      printLine("warning: tessel: " + Asked.TheTarget.Contents->describeMissingHooks() +
                "; tessel-llc -table=... -missing-hooks lists them");
    });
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

void Compilation::countShared(unsigned NumByRules, ArrayRef<StringRef> Left) {
  ++(Left.empty() ? NumSelected : Shared.NumFunctions);
  Shared.NumByRules += NumByRules;
  for (const StringRef Opcode : Left)
    ++Shared.LeftByOpcode[Opcode];
}

void Compilation::printSharedCounts() const {
  constexpr size_t MostNamed = 8;
  SmallVector<std::pair<StringRef, size_t>> Ranked(Shared.LeftByOpcode.begin(),
                                                   Shared.LeftByOpcode.end());
  stable_sort(Ranked, [](const auto &A, const auto &B) { return A.second > B.second; });
  std::string Line =
      formatv("tessel: shared with LLVM's selector: {0}; instructions: {1} by rules, {2} by LLVM",
              Shared.NumFunctions, Shared.NumByRules, sum_of(make_second_range(Ranked)));
  ListSeparator Comma(", ", ": ");
  for (const auto &[Opcode, Count] : ArrayRef(Ranked).take_front(MostNamed))
    Line += formatv("{0}{1} ({2})", StringRef(Comma), Opcode, Count);
  printLine(Line);
}

void Compilation::finishModule() {
  if (Asked.PrintsStats)
    printLine("tessel: " + Twine(NumSelected) + " selected, " + Twine(NumLeft) + " left to LLVM");
  if (Asked.PrintsStats && Asked.IsPartial)
    printSharedCounts();
  NumSelected = NumLeft = 0;
  Shared = {};
}

} // namespace tessel::host

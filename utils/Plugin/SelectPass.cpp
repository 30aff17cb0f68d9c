#include "SelectPass.h"

#include "Environment.h"
#include "FunctionSelector.h"

#include "llvm/CodeGen/GlobalISel/InstructionSelect.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tessel::plugin {
namespace {

struct FunctionCounts {
  unsigned Selected = 0;
  unsigned LeftToLLVM = 0;
  /// An earlier pass of GlobalISel gave them up.
  unsigned NotReceived = 0;

  /// In one write, for threads and parallel compilers share the stream.
  void print() const {
    std::string Text =
        ("tessel: " + Twine(Selected) + " selected, " + Twine(LeftToLLVM) + " left to LLVM\n")
            .str();
    if (NotReceived)
      Text += ("tessel: " + Twine(NotReceived) + " did not reach selection\n").str();
    errs() << Text;
  }
};

/// LLVM's own selection, which it inherits, gets only the functions that Tessel turns down.
class SelectPass : public llvm::InstructionSelect {
public:
  using InstructionSelect::InstructionSelect;

  StringRef getPassName() const override { return "Tessel InstructionSelect"; }
  bool doInitialization(Module &M) override;
  bool runOnMachineFunction(llvm::MachineFunction &MF) override;
  bool doFinalization(Module &M) override;

private:
  void reportFallback(const Function &F, const DebugLoc &Fault, const std::string &Reason) const;

  Environment Asked;
  std::unique_ptr<FunctionSelector> Selector;
  FunctionCounts Counts;
};

} // namespace

/// After a fault, which fails the compilation, there is no target.
static Environment readEnvironment(Module &M) {
  Expected<Environment> Read = Environment::read(M.getTargetTriple().str());
  if (Read)
    return std::move(*Read);
  M.getContext().emitError("tessel: " + toString(Read.takeError()));
  return {};
}

bool SelectPass::doInitialization(Module &M) {
  Asked = readEnvironment(M);
  Counts = {};
  return InstructionSelect::doInitialization(M);
}

void SelectPass::reportFallback(const Function &F, const DebugLoc &Fault,
                                const std::string &Reason) const {
  const DiagnosticLocation Location =
      Fault ? DiagnosticLocation(Fault) : DiagnosticLocation(F.getSubprogram());
  if (Asked.IsStrict)
    return F.getContext().diagnose(DiagnosticInfoUnsupported(
        F, "tessel: TESSEL_STRICT forbids leaving '" + F.getName() + "' to LLVM: " + Reason,
        Location));
  OptimizationRemarkMissed Remark("tessel", "LeftToLLVM", Location, &F.getEntryBlock());
  Remark << "tessel: '" << F.getName() << "' is left to LLVM: " << Reason;
  F.getContext().diagnose(Remark);
  // Hosts show only the remarks that they were asked for, but no fallback should be silent.
  if (!Remark.isEnabled())
    errs() << (Location.isValid() ? Remark.getLocationStr() + ": " : "") +
                  "remark: " + Remark.getMsg() + "\n";
}

bool SelectPass::runOnMachineFunction(llvm::MachineFunction &MF) {
  if (!Asked.TheTarget.Contents)
    return InstructionSelect::runOnMachineFunction(MF);
  if (MF.getProperties().hasFailedISel()) {
    ++Counts.NotReceived;
    return false;
  }
  if (!Selector)
    Selector = std::make_unique<FunctionSelector>(Asked, MF.getSubtarget());
  if (Error Fault = Selector->run(MF)) {
    ++Counts.LeftToLLVM;
    reportFallback(MF.getFunction(), Selector->getFaultLocation(), toString(std::move(Fault)));
    return InstructionSelect::runOnMachineFunction(MF);
  }
  ++Counts.Selected;
  return true;
}

bool SelectPass::doFinalization(Module & /*M*/) {
  Selector.reset();
  if (Asked.PrintsStats)
    Counts.print();
  return false;
}

Pass *createSelectPass(CodeGenOptLevel Level) { return new SelectPass(Level); }

void reportNoGlobalISel(Module &M) {
  const Environment Asked = readEnvironment(M);
  if (!Asked.TheTarget.Contents)
    return;
  M.getContext().diagnose(DiagnosticInfoGeneric(
      "tessel: nothing is selected without GlobalISel; give clang -fglobal-isel, or llc "
      "-global-isel",
      Asked.IsStrict ? DS_Error : DS_Warning));
  if (Asked.PrintsStats)
    FunctionCounts{.LeftToLLVM = static_cast<unsigned>(
                       count_if(M, [](const Function &F) { return !F.isDeclarationForLinker(); }))}
        .print();
}

} // namespace tessel::plugin

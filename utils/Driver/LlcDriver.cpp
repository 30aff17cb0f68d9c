#include "LlcDriver.h"

#include "LlcOptions.h"
#include "PassTimer.h"
#include "ToolSupport.h"

#include "tessel/Analysis/KnownBitsPrinter.h"
#include "tessel/MIR/Diagnostic.h"
#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MIR/MIRReader.h"
#include "tessel/MIR/Verifier.h"
#include "tessel/MatchTable/CreateSubtarget.h"
#include "tessel/Select/InstructionSelect.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"

#include <map>

using namespace llvm;

namespace tessel {
namespace {

/// Takes one file through the passes, a function at a time.
class LlcDriver {
public:
  LlcDriver(const LlcOptions &Options, std::unique_ptr<MemoryBuffer> Input)
      : Options(Options), File(std::move(Input)) {
    Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(File.getBuffer()), SMLoc());
  }

  Error run(ArrayRef<TargetDefinition> Targets);
  void report(Error Fault, SourceMgr::DiagKind Kind) const;

private:
  Error chooseTarget(ArrayRef<TargetDefinition> Targets);
  void warnOfUnknownFeatures() const;
  bool hasSameFeatures(const Subtarget &STI, StringRef Processor, StringRef Features) const;
  Expected<const Subtarget &> getSubtarget(const FunctionDocument &Document);
  Error processFunction(const FunctionDocument &Document, InstructionSelect &Selector,
                        raw_ostream &OS);
  Error verify(const MachineFunction &Function);

  const LlcOptions &Options;
  MIRFile File;
  SourceMgr Sources;
  PassTimer Timer;
  StringRef Triple;
  std::unique_ptr<Target> TheTarget;
  /// By the function's own processor and features.
  std::map<std::pair<StringRef, StringRef>, Subtarget> Subtargets;
  std::unique_ptr<MachineFunction> MF;
};

} // namespace

void LlcDriver::report(Error Fault, SourceMgr::DiagKind Kind) const {
  handleAllErrors(
      std::move(Fault),
      [&](const Diagnostic &Found) {
        const SMLoc Location = SMLoc::getFromPointer(Found.Location);
        if (Sources.FindBufferContainingLoc(Location))
          Sources.PrintMessage(Location, Kind, Found.Message);
        else
          SMDiagnostic(File.getBuffer().getBufferIdentifier(), Kind, Found.Message)
              .print(nullptr, errs());
      },
      [](const ErrorInfoBase &Other) { reportToolError(Other.message()); });
}

Error LlcDriver::chooseTarget(ArrayRef<TargetDefinition> Targets) {
  Triple = Options.Triple.empty() ? File.getModule().getTriple() : Options.Triple;
  SmallVector<StringRef> Known;
  for (const TargetDefinition &Definition : Targets) {
    const TargetDescription Description(Definition.Table);
    if (supportsTriple(Description, Triple))
      return Target::create(Definition).moveInto(TheTarget);
    for (const table::Triple &Each : Description.Triples)
      if (!is_contained(Known, Description.str(Each.Arch)))
        Known.push_back(Description.str(Each.Arch));
  }
  return makeError(Triple.data(),
                   (Triple.empty() ? Twine("no target is named; give -mtriple")
                                   : "the triple '" + Triple + "' is not supported") +
                       "; the architectures are " + join(Known, ", "));
}

void LlcDriver::warnOfUnknownFeatures() const {
  const TargetDescription &Description = TheTarget->getDescription();
  for (const StringRef Feature : split(Options.Features, ','))
    if (!Feature.empty() && none_of(Description.Features, [&](const table::Feature &Each) {
          return Description.str(Each.Name) == Feature.ltrim("+-");
        }))
      report(makeError(nullptr, "no rule of " + Description.getName() +
                                    " depends on the feature '" + Feature + "'"),
             SourceMgr::DK_Warning);
}

/// A processor may have several names, such as tahiti and gfx600.
bool LlcDriver::hasSameFeatures(const Subtarget &STI, StringRef Processor,
                                StringRef Features) const {
  const std::optional<Subtarget> Other =
      expectedToOptional(createSubtarget(*STI.Target, Triple, Processor, Features));
  return Other && Other->Features == STI.Features;
}

Expected<const Subtarget &> LlcDriver::getSubtarget(const FunctionDocument &Document) {
  StringRef Processor;
  StringRef Features;
  for (const auto &[Key, Value] : File.getModule().getAttributes(Document.Name)) {
    if (Key == "target-cpu")
      Processor = Value;
    else if (Key == "target-features")
      Features = Value;
  }
  if (const auto Found = Subtargets.find({Processor, Features}); Found != Subtargets.end())
    return Found->second;
  const bool IsOverridden = !Options.Processor.empty();
  const std::string AllFeatures = (Features + "," + Options.Features).str();
  Expected<Subtarget> Made =
      createSubtarget(TheTarget->getDescription(), Triple,
                      IsOverridden ? Options.Processor : Processor, AllFeatures);
  if (!Made)
    return makeError(IsOverridden ? nullptr : Processor.data(), toString(Made.takeError()));
  if (IsOverridden && !Processor.empty() && !hasSameFeatures(*Made, Processor, AllFeatures))
    report(makeError(Processor.data(), "selecting for -mcpu=" + Options.Processor +
                                           ", but llc will compile '" + Document.Name +
                                           "' for this processor"),
           SourceMgr::DK_Warning);
  return Subtargets[{Processor, Features}] = std::move(*Made);
}

Error LlcDriver::verify(const MachineFunction &Function) {
  return Options.Verify ? Timer.time("MachineVerifier", [&] { return verifyFunction(Function); })
                        : Error::success();
}

Error LlcDriver::processFunction(const FunctionDocument &Document, InstructionSelect &Selector,
                                 raw_ostream &OS) {
  Expected<const Subtarget &> STI = getSubtarget(Document);
  if (!STI)
    return STI.takeError();
  if (!MF)
    MF = std::make_unique<MachineFunction>(*STI);
  if (Error Fault = Timer.time("ReadMIR", [&] {
        MF->reset(*STI);
        for (const auto &[Key, Value] : Options.Settings)
          MF->setSetting(Key, Value);
        return readFunction(File, Document, *MF);
      }))
    return Fault;
  if (Error Fault = verify(*MF))
    return Fault;
  if (is_contained(Options.Passes, Pass::PrintKnownBits)) {
    GISelKnownBits KB(TheTarget->getKnownBits());
    KB.startFunction(*MF);
    // Asking first keeps the cost of printing out of the analysis's time.
    Timer.time("KnownBits", [&] {
      for (uint32_t Index = 0; Index != MF->getNumVRegs(); ++Index)
        KB.getFacts(VReg{Index});
    });
    printKnownBits(OS, *MF, KB);
    return Error::success();
  }
  if (is_contained(Options.Passes, Pass::InstructionSelect) && !MF->IsSelected &&
      !Document.isSet("failedISel")) {
    if (Error Fault = Timer.time("InstructionSelect", [&] { return Selector.run(*MF); })) {
      if (Options.Failure == OnFailure::Abort)
        return Fault;
      if (Options.Failure == OnFailure::WarnAndFallBack)
        report(std::move(Fault), SourceMgr::DK_Warning);
      else
        consumeError(std::move(Fault));
      printFailedFunction(OS, Document);
      return Error::success();
    }
    if (Error Fault = verify(*MF))
      return Fault;
  }
  Timer.time("PrintMIR", [&] { printFunction(OS, *MF, Options.Simplify); });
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

Error LlcDriver::run(ArrayRef<TargetDefinition> Targets) {
  if (Error Fault = Timer.time("ReadMIR", [&] { return File.split(); }))
    return Fault;
  if (Error Fault = chooseTarget(Targets))
    return Fault;
  warnOfUnknownFeatures();
  InstructionSelect Selector(*TheTarget);
  if (Error Fault = writeWholeOutput(Options.OutputPath, [&](raw_ostream &OS) -> Error {
        if (!is_contained(Options.Passes, Pass::PrintKnownBits))
          printModule(OS, File);
        for (const FunctionDocument &Document : File.functions())
          if (Error Stopped = processFunction(Document, Selector, OS))
            return Stopped;
        return Error::success();
      }))
    return Fault;
  if (Options.TimePasses)
    Timer.print(errs());
  if (Options.Stats)
    printStats(Selector.getStats());
  return Error::success();
}

int runLlc(int Argc, char **Argv, ArrayRef<TargetDefinition> Targets) {
  const LlcOptions Options = LlcOptions::parse(Argc, Argv);
  ErrorOr<std::unique_ptr<MemoryBuffer>> Input = MemoryBuffer::getFileOrSTDIN(Options.InputPath);
  if (!Input)
    return reportToolError("cannot read '" + Options.InputPath +
                           "': " + Input.getError().message());
  LlcDriver Driver(Options, std::move(*Input));
  if (Error Fault = Driver.run(Targets)) {
    Driver.report(std::move(Fault), SourceMgr::DK_Error);
    return 1;
  }
  return 0;
}

} // namespace tessel

#include "InputFile.h"

#include "Outputs.h"

#include "tessel/MIR/MIRReader.h"
#include "tessel/Support/Diagnostic.h"
#include "tessel/Table/CreateSubtarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace tessel {

InputFile::InputFile(std::unique_ptr<MemoryBuffer> Input, const TargetOptions &Options)
    : Options(Options), File(std::move(Input)) {
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(File.getBuffer()), SMLoc());
}

Expected<std::unique_ptr<InputFile>> InputFile::open(StringRef Path, const TargetOptions &Options) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Input = MemoryBuffer::getFileOrSTDIN(Path);
  if (!Input)
    return createStringError("cannot read '" + Path + "': " + Input.getError().message());
  return std::unique_ptr<InputFile>(new InputFile(std::move(*Input), Options));
}

static bool looksLikeIR(StringRef Text) {
  return Text.starts_with("BC\xC0\xDE") ||
         Regex("^(define|declare|target triple|source_filename) ", Regex::Newline).match(Text);
}

Error InputFile::prepare(ArrayRef<TargetDefinition> Targets) {
  if (Error Fault = File.split()) {
    if (!looksLikeIR(File.getBuffer().getBuffer()))
      return Fault;
    consumeError(std::move(Fault));
    return makeError(File.getBuffer().getBufferStart(),
                     "this is LLVM IR, not MIR; compile it with llc-22 -load-pass-plugin="
                     "TesselPlugin.so, or make MIR of it with llc-22 -global-isel "
                     "-stop-before=instruction-select");
  }
  if (Error Fault = chooseTarget(Targets))
    return Fault;
  if (const StringRef Mark = File.getModule().getBigEndianMark(); !Mark.empty())
    return makeError(Mark.data(), "big-endian targets are not supported");
  warnOfUnknownFeatures();
  if (const std::string Lack = getTarget().describeMissingHooks(); !Lack.empty())
    WithColor::warning() << Lack << "; -missing-hooks lists them\n";
  return Error::success();
}

Error InputFile::read(const FunctionDocument &Document, const Subtarget &STI,
                      MachineFunction &MF) const {
  MF.reset(STI);
  if (const StringRef Model = File.getModule().getCodeModel(); !Model.empty())
    MF.setSetting("option.code-model", Model);
  for (const auto &[Key, Value] : Options.Settings)
    MF.setSetting(Key, Value);
  return readFunction(File, Document, MF);
}

void InputFile::report(Error Fault, SourceMgr::DiagKind Kind) const {
  handleAllErrors(
      std::move(Fault),
      [&](const Diagnostic &Found) {
        const SMLoc Location = SMLoc::getFromPointer(Found.Location);
        if (Sources.FindBufferContainingLoc(Location))
          Sources.PrintMessage(Location, Kind, Found.Message);
        else
          SMDiagnostic(getName(), Kind, Found.Message).print(nullptr, errs());
      },
      [](const ErrorInfoBase &Other) { reportToolError(Other.message()); });
}

Error InputFile::chooseTarget(ArrayRef<TargetDefinition> Targets) {
  Triple = Options.Triple.empty() ? File.getModule().getTriple() : Options.Triple;
  SmallVector<StringRef> Known;
  const auto Serves = [&](const TargetDescription &Description) {
    for (const table::Triple &Each : Description.Triples)
      if (!is_contained(Known, Description.str(Each.Arch)))
        Known.push_back(Description.str(Each.Arch));
    return supportsTriple(Description, Triple);
  };
  // With one architecture there is nothing to choose, and one with no name serves for all.
  const auto IsOnlyChoice = [&] {
    return Known.size() == 1 && (Triple.empty() || Known.front().empty());
  };
  if (Options.TablePath.empty()) {
    for (const TargetDefinition &Definition : Targets)
      if (Serves(TargetDescription(Definition.Table)) || (Targets.size() == 1 && IsOnlyChoice()))
        return Target::create(Definition).moveInto(TheTarget.Contents);
  } else {
    if (Error Fault = loadTarget(Options.TablePath, Targets).moveInto(TheTarget))
      return Fault;
    if (Serves(getTarget().getDescription()) || IsOnlyChoice())
      return Error::success();
  }
  erase(Known, "");
  return makeError(Triple.data(),
                   (Triple.empty() ? Twine("no target is named; give -mtriple")
                                   : "the triple '" + Triple + "' is not supported") +
                       "; the architectures are " + join(Known, ", "));
}

void InputFile::warnOfUnknownFeatures() const {
  const TargetDescription &Description = getTarget().getDescription();
  // One that lists what it ignores refuses the rest.
  if (!Description.IgnoredFeatures.empty())
    return;
  for (const StringRef Feature : split(Options.Features, ','))
    if (!Feature.empty() && none_of(Description.Features, [&](const table::Feature &Each) {
          return Description.str(Each.Name) == Feature.ltrim("+-");
        }))
      report(makeError(nullptr, "no rule of " + Description.getName() +
                                    " depends on the feature '" + Feature + "'"),
             SourceMgr::DK_Warning);
}

Expected<const Subtarget &> InputFile::getSubtarget(const FunctionDocument &Document) {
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
  // As in llc, a function's own processor counts, but the flag's features come last.
  Expected<Subtarget> Made = createSubtarget(getTarget().getDescription(), Triple,
                                             Processor.empty() ? Options.Processor : Processor,
                                             (Features + "," + Options.Features).str());
  if (!Made)
    return makeError(Processor.data(), toString(Made.takeError()));
  return Subtargets[{Processor, Features}] = std::move(*Made);
}

} // namespace tessel

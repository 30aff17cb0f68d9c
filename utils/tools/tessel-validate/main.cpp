// tessel-validate: checks that selected MIR does what the generic MIR did.
#include "AArch64Target.h"
#include "AMDGPUTarget.h"
#include "InputFile.h"
#include "Outputs.h"
#include "RISCVTarget.h"

#include "tessel/Semantics/Validator.h"
#include "tessel/Support/Diagnostic.h"

using namespace llvm;
using namespace tessel;

namespace {

/// Each of these reports its own faults, and is then false.
class FilePair {
public:
  FilePair(InputFile &Generic, InputFile &Selected) : Generic(Generic), Selected(Selected) {}

  bool prepare();
  bool validateAll(const ValidationOptions &Options, ArrayRef<std::string> Only);

  ValidationCounts Counts;

private:
  static bool succeeds(const InputFile &File, Error Fault);
  bool validate(const FunctionDocument &Before, const FunctionDocument *After, Validator &Check);
  void report(const Verdict &Found, const InputFile &File, const char *Location);

  InputFile &Generic, &Selected;
};

} // namespace

bool FilePair::succeeds(const InputFile &File, Error Fault) {
  if (!Fault)
    return true;
  File.report(std::move(Fault), SourceMgr::DK_Error);
  return false;
}

bool FilePair::prepare() {
  const std::array Targets = {getAArch64Target(), getAMDGPUTarget(), getRISCVTarget()};
  return succeeds(Generic, Generic.prepare(Targets)) &&
         succeeds(Selected, Selected.prepare(Targets));
}

void FilePair::report(const Verdict &Found, const InputFile &File, const char *Location) {
  Counts.add(Found);
  if (Found.Kind != Verdict::Validated)
    File.report(makeError(Location, Found.Message),
                Found.Kind == Verdict::Refuted ? SourceMgr::DK_Error : SourceMgr::DK_Warning);
}

bool FilePair::validate(const FunctionDocument &Before, const FunctionDocument *After,
                        Validator &Check) {
  const std::string Name = "'" + Before.Name + "' is ";
  if (!After) {
    report({Verdict::Refuted, Name + "refuted: the selected file lacks it"}, Generic,
           Before.Text.data());
    return true;
  }
  if (After->isSet("failedISel") && !After->isSet("selected")) {
    report({Verdict::Unmodelled, Name + "unmodelled: its selection failed"}, Selected,
           After->Text.data());
    return true;
  }
  Expected<const Subtarget &> STI = Generic.getSubtarget(Before);
  if (!STI)
    return succeeds(Generic, STI.takeError());
  MachineFunction Old(*STI);
  MachineFunction New(*STI);
  if (!succeeds(Generic, Generic.read(Before, *STI, Old)) ||
      !succeeds(Selected, Selected.read(*After, *STI, New)))
    return false;
  const Verdict Found = Check.validate(Old, New);
  if (Found.Generic && !Found.Selected)
    report(Found, Generic, Old.getLocation(*Found.Generic));
  else
    report(Found, Selected, Found.Selected ? New.getLocation(*Found.Selected) : After->Text.data());
  return true;
}

bool FilePair::validateAll(const ValidationOptions &Options, ArrayRef<std::string> Only) {
  StringMap<const FunctionDocument *> ByName;
  for (const FunctionDocument &Each : Selected.getContents().functions())
    ByName[Each.Name] = &Each;
  const ArrayRef<FunctionDocument> Functions = Generic.getContents().functions();
  for (const std::string &Name : Only)
    if (none_of(Functions, [&](const FunctionDocument &Each) { return Each.Name == Name; }))
      return succeeds(Generic, makeError(nullptr, "there is no function '" + Name + "'"));
  const Target &Chosen = Generic.getTarget();
  Validator Check(Chosen.getDescription(), Chosen.getKnownBits(), Options);
  return all_of(Functions, [&](const FunctionDocument &Each) {
    return (!Only.empty() && !is_contained(Only, Each.Name)) ||
           validate(Each, ByName.lookup(Each.Name), Check);
  });
}

int main(int Argc, char **Argv) {
  const ValidationOptions Defaults;
  const cl::opt<std::string> GenericPath(cl::Positional, cl::Required, cl::desc("<generic.mir>"),
                                         inGroup(OptionGroup::Files));
  const cl::opt<std::string> SelectedPath(cl::Positional, cl::Required, cl::desc("<selected.mir>"),
                                          inGroup(OptionGroup::Files));
  const cl::opt<uint64_t> Seed("seed", cl::init(Defaults.Seed), inGroup(OptionGroup::Effort),
                               cl::desc("Picks the values that are tried"));
  const cl::opt<unsigned> Rounds("rounds", cl::init(Defaults.Rounds), inGroup(OptionGroup::Effort),
                                 cl::desc("How many sets of values each function gets"));
  const cl::opt<bool> IgnoreWrapFlags("ignore-wrap-flags", inGroup(OptionGroup::Passes),
                                      cl::desc("Take no licence from nuw, nsw, exact and nneg"));
  const cl::list<std::string> Only("function", cl::value_desc("name"),
                                   inGroup(OptionGroup::Filters),
                                   cl::desc("Validate only this function; may be repeated"));
  const TargetFlags Flags(std::array{getAArch64Target(), getAMDGPUTarget(), getRISCVTarget()});
  parseCommandLine(Argc, Argv,
                   {"Checks that selected MIR does what the generic MIR did.",
                    {"k.mir k.selected.mir", "-function=main -rounds=500 k.mir k.selected.mir"},
                    {getAArch64Target(), getAMDGPUTarget(), getRISCVTarget()}});
  if (Rounds == 0)
    return reportToolError("-rounds must be at least 1");
  if (GenericPath == "-" && SelectedPath == "-")
    return reportToolError("only one file can come from standard input");

  const TargetOptions Options = Flags.read();
  Expected<std::unique_ptr<InputFile>> Generic = InputFile::open(GenericPath, Options);
  if (!Generic)
    return reportToolError(toString(Generic.takeError()));
  Expected<std::unique_ptr<InputFile>> Selected = InputFile::open(SelectedPath, Options);
  if (!Selected)
    return reportToolError(toString(Selected.takeError()));
  FilePair Files(**Generic, **Selected);
  if (!Files.prepare() || !Files.validateAll({Seed, Rounds, IgnoreWrapFlags}, Only))
    return 1;
  if (Error Fault = writeWholeOutput("-", [&](raw_ostream &OS) {
        Files.Counts.print(OS);
        return Error::success();
      }))
    return reportToolError(toString(std::move(Fault)));
  return getCheckStatus(Files.Counts.anyRefuted(), Files.Counts.areAllValidated());
}

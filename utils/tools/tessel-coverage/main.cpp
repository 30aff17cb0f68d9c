// tessel-coverage: merges what `tessel-llc -coverage` wrote, and reports on it.
#include "AArch64Target.h"
#include "AMDGPUTarget.h"
#include "Outputs.h"
#include "RISCVTarget.h"

#include "tessel/Explain/Coverage.h"
#include "tessel/Select/LoadedTarget.h"

#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace tessel;

namespace {

cl::list<std::string> InputPaths(cl::Positional, cl::desc("<coverage>..."), cl::OneOrMore,
                                 inGroup(OptionGroup::Files));
cl::list<std::string> TablePaths("table", cl::desc("Report on this table"), cl::value_desc("X.tsl"),
                                 inGroup(OptionGroup::Target));
cl::list<std::string>
    TargetNames("target", cl::desc("Report on these built-in targets (default: those that ran)"),
                cl::value_desc("name,..."), cl::CommaSeparated, inGroup(OptionGroup::Target));
cl::opt<std::string> MergedPath("o", cl::desc("Write the merged coverage here"),
                                cl::value_desc("file"), inGroup(OptionGroup::Files));
cl::opt<std::string> LCOVPath("lcov", cl::desc("Write LCOV against the .td files here"),
                              cl::value_desc("file"), inGroup(OptionGroup::Files));
cl::opt<bool> SummaryOnly("summary", cl::desc("Do not list what was never used"),
                          inGroup(OptionGroup::Reports));
cl::opt<double> Threshold("fail-under",
                          cl::desc("Fail if a smaller share of the rules or cases was used"),
                          cl::value_desc("percent"), inGroup(OptionGroup::Reports));

/// The tables to report on, by their targets' names.
class ChosenTables {
public:
  Error choose(const CoverageData &Data);

  std::map<std::string, TargetDescription> ByName;

private:
  std::vector<std::unique_ptr<MemoryBuffer>> Loaded;
};

} // namespace

static void warn(const Twine &Message) {
  WithColor::warning(errs(), "tessel-coverage") << Message << '\n';
}

Error ChosenTables::choose(const CoverageData &Data) {
  for (const std::string &Path : TablePaths) {
    if (Error Fault = loadTable(Path).moveInto(Loaded.emplace_back()))
      return Fault;
    const TargetDescription Table(Loaded.back()->getBuffer());
    if (!ByName.emplace(Table.getName(), Table).second)
      return createStringError("two tables describe " + Table.getName());
  }
  const bool TakesAll = TablePaths.empty() && TargetNames.empty();
  for (const TargetDefinition &BuiltIn :
       {getAArch64Target(), getAMDGPUTarget(), getRISCVTarget()}) {
    const TargetDescription Table(BuiltIn.Table);
    const std::string Name = Table.getName().str();
    if (TakesAll ? Data.Targets.contains(Name) : is_contained(TargetNames, Name))
      ByName.emplace(Name, Table);
  }
  for (const std::string &Name : TargetNames)
    if (!ByName.contains(Name))
      return createStringError("no built-in target is named '" + Name + "'");
  for (const std::string &Name : make_first_range(Data.Targets))
    if (TakesAll && !ByName.contains(Name))
      warn("the runs of " + Name + " need its table; give -table");
  if (ByName.empty() && (MergedPath.empty() || Threshold != 0 || !LCOVPath.empty()))
    return createStringError("there is nothing to report on");
  return Error::success();
}

static Error readRuns(CoverageData &Data) {
  for (const std::string &Path : InputPaths) {
    const ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFileOrSTDIN(Path);
    if (!Text)
      return createStringError("cannot read '" + Path + "': " + Text.getError().message());
    std::vector<unsigned> CutLines;
    if (Error Fault = Data.read((*Text)->getBuffer(), CutLines))
      return createStringError(Path + ":" + toString(std::move(Fault)));
    for (const unsigned Line : CutLines)
      warn(Path + ":" + Twine(Line) + ": this run is damaged or cut short, and is left out");
  }
  return Error::success();
}

static Error report() {
  CoverageData Data;
  ChosenTables Tables;
  if (Error Fault = readRuns(Data))
    return Fault;
  if (Error Fault = Tables.choose(Data))
    return Fault;
  std::string Merged, LCOV, Report, Summary;
  raw_string_ostream MergedOS(Merged), LCOVOS(LCOV), ReportOS(Report), SummaryOS(Summary);
  Data.write(MergedOS);
  bool IsEnough = true;
  for (const auto &[Name, Table] : Tables.ByName) {
    const CoverageReport Found(Table, Data.Targets[Name]);
    if (const size_t Stale = Found.countStaleKeys())
      warn("the runs of " + Name + " used " + Twine(Stale) +
           " rules or cases that have changed or gone since; those counts are left out");
    if (!SummaryOnly)
      Found.printMissed(ReportOS);
    Found.printSummary(SummaryOS);
    Found.printLCOV(LCOVOS);
    IsEnough &= Found.tallyRules().reaches(Threshold) && Found.tallyCases().reaches(Threshold);
  }
  Report += Summary;
  // Standard output holds one thing.
  const StringRef ReportPath = MergedPath == "-" || LCOVPath == "-" ? "" : "-";
  for (const auto &Output : {std::pair<StringRef, StringRef>(MergedPath, Merged),
                             {LCOVPath, LCOV},
                             {ReportPath, Report}})
    if (!Output.first.empty())
      if (Error Fault = writeWholeOutput(Output.first, Output.second))
        return Fault;
  return IsEnough ? Error::success()
                  : createStringError("coverage is under %g%%", Threshold.getValue());
}

static Error run() {
  if (!(Threshold >= 0 && Threshold <= 100))
    return createStringError("-fail-under takes a percentage from 0 to 100");
  std::vector<NamedFile> Tables, Inputs;
  for (const std::string &Path : TablePaths)
    Tables.push_back({"a table", Path});
  for (const std::string &Path : InputPaths)
    Inputs.push_back({"an input", Path});
  // The merged runs hold all that their inputs did, and so may take the place of one.
  if (Error Fault = joinErrors(checkOutputsApart({{"-o", MergedPath}, {"-lcov", LCOVPath}}, Tables),
                               checkOutputsApart({{"-lcov", LCOVPath}}, Inputs)))
    return Fault;
  return report();
}

int main(int Argc, char **Argv) {
  parseCommandLine(Argc, Argv,
                   {"Reports which rules and matcher cases runs of tessel-llc -coverage have used.",
                    {"runs.cov -summary -fail-under=95", "runs.cov -lcov=rules.info"},
                    {getAArch64Target(), getAMDGPUTarget(), getRISCVTarget()}});
  if (Error Fault = run())
    return reportToolError(toString(std::move(Fault)));
  return 0;
}

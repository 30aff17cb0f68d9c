// tessel-tblgen: compiles a target description to a match table.
#include "CrashGuard.h"
#include "Encode/CppEmitter.h"
#include "Encode/TableWriter.h"
#include "Encode/TreeView.h"
#include "Model/Parse.h"
#include "Outputs.h"
#include "PhaseLog.h"
#include "Rule/RuleChecks.h"
#include "Rule/RuleImporter.h"
#include "Table/Disassembler.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace tessel;
using namespace tessel::tblgen;

namespace {

enum class Format : uint8_t { Table, Cpp };

cl::opt<std::string> InputPath(cl::Positional, cl::desc("<description.td>"), cl::Required,
                               inGroup(OptionGroup::Files));
cl::opt<std::string> OutputPath("o", cl::desc("Write the table here"), cl::value_desc("file"),
                                inGroup(OptionGroup::Files));
cl::opt<std::string> DepfilePath("d", cl::desc("List the files read, for make or ninja"),
                                 cl::value_desc("file"), inGroup(OptionGroup::Files));
cl::list<std::string> IncludeDirs("I", cl::desc("Look for includes here too"),
                                  cl::value_desc("dir"), cl::Prefix, inGroup(OptionGroup::Files));
cl::opt<Format> OutputFormat(
    "emit", cl::desc("What to write"), inGroup(OptionGroup::Files),
    cl::values(clEnumValN(Format::Table, "table", "A .tsl file (the default)"),
               clEnumValN(Format::Cpp, "cpp", "The table and its hooks, as C++ to include")));
cl::opt<bool> PrintRules("print-rules", cl::desc("List the rules in the order tried"),
                         inGroup(OptionGroup::Reports));
cl::opt<bool> Disassemble("disassemble", cl::desc("Print the bytecode"),
                          inGroup(OptionGroup::Reports));
cl::opt<std::string>
    ViewTree("view-tree", cl::desc("Draw an opcode's or a matcher's decision tree, for Graphviz"),
             cl::value_desc("name"), inGroup(OptionGroup::Reports));
cl::opt<bool> Naive("naive", cl::desc("Try the rules one by one, without a decision tree"),
                    inGroup(OptionGroup::Passes));
cl::opt<table::Style>
    Bytecode("bytecode", cl::desc("What the bytecode is made for"), inGroup(OptionGroup::Passes),
             cl::values(clEnumValN(table::Style::Fast, "fast", "Speed"),
                        clEnumValN(table::Style::Small, "small",
                                   "Size (the default for more than 1,000 rules)")));
cl::opt<bool> Summary("summary", cl::desc("Count the patterns by outcome, even if none is lost"),
                      inGroup(OptionGroup::Reports));
cl::opt<std::string> Show("show",
                          cl::desc("Print in full the warnings of a cause, of a record, or 'all'"),
                          cl::value_desc("name"), inGroup(OptionGroup::Reports));
cl::opt<bool> TimePhases("time-phases", cl::desc("Report the time and memory of each phase"),
                         inGroup(OptionGroup::Reports));
cl::opt<bool> WarningsAreErrors("Werror", cl::desc("Treat warnings as errors"),
                                inGroup(OptionGroup::Passes));

} // namespace

/// An output that would not change keeps its time, so that a build stops there.
static Error writeIfChanged(StringRef Path, StringRef Content) {
  if (Path != "-" && sys::fs::is_regular_file(Path))
    if (const auto Old = MemoryBuffer::getFile(Path); Old && (*Old)->getBuffer() == Content)
      return Error::success();
  return writeWholeOutput(Path, Content);
}

static Error printDepfile(raw_ostream &OS) {
  const auto PrintPath = [&](StringRef Path) {
    for (const char C : Path)
      OS << (C == ' ' || C == '#' ? "\\" : C == '$' ? "$" : "") << C;
  };
  PrintPath(OutputPath);
  OS << ':';
  for (const std::string &File : getSourceFiles()) {
    OS << ' ';
    PrintPath(File);
  }
  OS << '\n';
  return Error::success();
}

static Error writeOutputs(const TargetModel &Target, const TableSections &Table) {
  const std::vector<std::string> Sources = getSourceFiles();
  SmallVector<NamedFile> Inputs;
  for (const std::string &Path : Sources)
    Inputs.push_back({"a part of the description", Path});
  if (Error Clash = checkOutputsApart({{"-o", OutputPath}, {"-d", DepfilePath}}, Inputs))
    return Clash;
  const TargetDescription Description = Table.describe();
  Error Fault = writeWholeOutput("-", [&](raw_ostream &OS) -> Error {
    if (PrintRules)
      for (const table::Rule &Rule : Description.Rules)
        OS << Description.str(Rule.File) << ':' << Rule.Line << "  "
           << Description.str(Rule.Summary) << '\n';
    if (Disassemble)
      disassemble(OS, Description);
    if (!ViewTree.empty())
      return printTreeView(OS, Description, ViewTree);
    return Error::success();
  });
  if (Fault || OutputPath.empty())
    return Fault;
  std::string Cpp;
  if (OutputFormat == Format::Cpp) {
    raw_string_ostream OS(Cpp);
    emitCpp(OS, Target, Table.join());
  }
  Fault = writeIfChanged(OutputPath, OutputFormat == Format::Cpp ? Cpp : toStoredForm(Table));
  return Fault || DepfilePath.empty() ? std::move(Fault)
                                      : writeWholeOutput(DepfilePath, printDepfile);
}

static int compile(IndexedRecords &Records, PhaseLog &Phases) {
  if (!Show.empty() && Show != "all" && !Records.getDef(Show) &&
      none_of(Causes, [](const CauseInfo &Each) { return Each.Name == Show; }))
    return reportToolError("-show takes 'all', the name of a record, or one of " +
                           join(make_filter_range(map_range(Causes, std::mem_fn(&CauseInfo::Name)),
                                                  std::mem_fn(&StringRef::size)),
                                ", "));
  Reporter Report(errs(), WarningsAreErrors, Show);
  try {
    TargetModel Target(Records);
    Phases.finish("read the target");
    const RuleSet Rules = importRules(Target, Report);
    Phases.finish("import the patterns");
    warnOfHiddenRules(Target, Rules, Report);
    Phases.finish("check the rules");
    const table::Style Style = Naive                          ? table::Style::Naive
                               : Bytecode.getNumOccurrences() ? Bytecode
                                                              : chooseStyle(Target, Rules);
    TableSections Table = compileTable(Target, Rules, Style, Report);
    Phases.finish("encode");
    // A list of the rules loses nothing to a hook.
    if (!OutputPath.empty() || !PrintRules)
      Target.warnOfInlineHooks(Report, OutputFormat == Format::Cpp);
    Report.flush();
    if (Summary || Report.Summary.hasFaults())
      Report.Summary.print(errs());
    if (Summary)
      errs() << formatv("{0,8} rules if each hardware mode counts apart\n{1,8} bytes of bytecode\n",
                        sum_of(map_range(Rules.Rules, std::mem_fn(&Rule::NumModes))),
                        Table.Bytecode.size());
    errs().flush();
    if (Report.hasErrors())
      return 1;
    if (Error Failure = writeOutputs(Target, Table))
      return reportToolError(toString(std::move(Failure)));
  } catch (const Fault &Found) {
    Report.report(nullptr, {Fault::Mistake, Found.what(), Found.Where});
    return 1;
  }
  return 0;
}

int main(int Argc, char **Argv) {
  parseCommandLine(Argc, Argv,
                   {"Compiles a target description to a match table.",
                    {"Target.td -o Target.tsl", "Target.td -print-rules"}});
  if (!DepfilePath.empty() && (OutputPath.empty() || OutputPath == "-"))
    return reportToolError("-d needs a file named with -o");
  PhaseLog Phases;
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFileOrSTDIN(InputPath);
  for (const std::string &Dir : IncludeDirs)
    if (!Text && sys::fs::exists(Dir + "/" + InputPath))
      Text = MemoryBuffer::getFile(Dir + "/" + InputPath);
  if (!Text)
    return reportToolError("cannot read '" + InputPath + "': " + Text.getError().message());
  // Freeing the records would take a tenth of the run.
  IndexedRecords *Records = nullptr;
  runOrExitOnCrash(InputPath +
                       ":1:1: error: TableGen's parser crashed; most likely a class recurses "
                       "without end, or a value is nested thousands deep\n",
                   [&] { Records = parseDescription(std::move(*Text), IncludeDirs).release(); });
  if (!Records)
    return 1;
  BuryPointer(Records);
  Phases.finish("parse (TableGen)");
  // A large description can have tens of thousands of warnings.
  errs().SetBuffered();
  const int Status = compile(*Records, Phases);
  Phases.finish("write and clean up");
  if (TimePhases)
    Phases.print(errs());
  errs().flush();
  return Status;
}

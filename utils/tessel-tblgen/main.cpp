// tessel-tblgen: compiles a target description to a match table.
#include "Compile.h"
#include "CppEmitter.h"
#include "RuleImporter.h"
#include "ToolSupport.h"

#include "tessel/MatchTable/Disassembler.h"

#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace tessel;
using namespace tessel::tblgen;

namespace {

enum class Format : uint8_t { Table, Cpp };

const cl::cat Ours(getToolCategory());
cl::opt<std::string> InputPath(cl::Positional, cl::desc("<description.td>"), cl::Required, Ours);
cl::opt<std::string> OutputPath("o", cl::desc("Write the table here"), cl::value_desc("file"),
                                Ours);
cl::opt<std::string> DepfilePath("d", cl::desc("List the files read, for make or ninja"),
                                 cl::value_desc("file"), Ours);
cl::list<std::string> IncludeDirs("I", cl::desc("Look for includes here too"),
                                  cl::value_desc("dir"), cl::Prefix, Ours);
cl::opt<Format> OutputFormat(
    "emit", cl::desc("What to write"), Ours,
    cl::values(clEnumValN(Format::Table, "table", "A .tsl file (the default)"),
               clEnumValN(Format::Cpp, "cpp", "The table and its hooks, as C++ to include")));
cl::opt<bool> PrintRules("print-rules", cl::desc("List the rules in the order tried"), Ours);
cl::opt<bool> Disassemble("disassemble", cl::desc("Print the bytecode"), Ours);
cl::opt<bool> Naive("naive", cl::desc("Try the rules one by one, without a decision tree"), Ours);
cl::opt<bool> WarningsAreErrors("Werror", cl::desc("Treat warnings as errors"), Ours);

} // namespace

static Error writeText(StringRef Path, function_ref<void(raw_ostream &)> Print) {
  return writeWholeOutput(Path, [&](raw_ostream &OS) {
    Print(OS);
    return Error::success();
  });
}

static void printDepfile(raw_ostream &OS) {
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
}

static Error writeOutputs(const TargetModel &Target, const std::string &Table) {
  const TargetDescription Description(Table);
  Error Fault = writeText("-", [&](raw_ostream &OS) {
    if (PrintRules)
      for (const table::Rule &Rule : Description.Rules)
        OS << Description.str(Rule.File) << ':' << Rule.Line << "  "
           << Description.str(Rule.Summary) << '\n';
    if (Disassemble)
      disassemble(OS, Description);
  });
  if (Fault || OutputPath.empty())
    return Fault;
  Fault = writeText(OutputPath, [&](raw_ostream &OS) {
    if (OutputFormat == Format::Cpp)
      emitCpp(OS, Target, Table);
    else
      OS << Table;
  });
  return Fault || DepfilePath.empty() ? std::move(Fault) : writeText(DepfilePath, printDepfile);
}

int main(int Argc, char **Argv) {
  parseCommandLine(Argc, Argv,
                   "Compiles a target description to a match table.\n\n"
                   "  tessel-tblgen Target.td -print-rules -o Target.tsl\n");
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFileOrSTDIN(InputPath);
  if (!Text)
    return reportToolError("cannot read '" + InputPath + "': " + Text.getError().message());
  // Freeing the records would take a tenth of the run.
  RecordKeeper *Records = parseDescription(std::move(*Text), IncludeDirs).release();
  if (!Records)
    return 1;
  BuryPointer(Records);
  Reporter Report(errs(), WarningsAreErrors);
  try {
    TargetModel Target(*Records);
    const RuleSet Rules = importRules(Target, Report);
    const std::string Table = compileTable(Target, Rules, !Naive, Report);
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

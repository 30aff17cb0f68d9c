#include "CommandLine.h"

#include "Outputs.h"

#include "tessel/Select/Target.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace tessel {

static StringRef ToolName;

int reportToolError(const Twine &Message) {
  WithColor::error(errs(), ToolName) << Message << '\n';
  return 1;
}

/// A file that is opened while a standard stream is closed would take its place. These stand-ins
/// face the wrong way, so that using the stream still fails.
static void fillClosedStreams() {
  for (const int Stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(Stream, F_GETFD) < 0)
      open("/dev/null", Stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/// By OptionGroup.
static MutableArrayRef<cl::OptionCategory> getGroups() {
  static std::array<cl::OptionCategory, 7> Groups = {
      {{"Files"}, {"Target"}, {"Passes"}, {"Filters"}, {"Effort"}, {"Reports"}, {"General"}}};
  return Groups;
}

cl::cat inGroup(OptionGroup Group) { return {getGroups()[static_cast<size_t>(Group)]}; }

static void printHelp(const ToolDescription &Tool) {
  outs() << Tool.Summary << "\n\nUsage:\n  " << ToolName << " [options]";
  for (const cl::Option *Positional : cl::SubCommand::getTopLevel().PositionalOpts)
    outs() << ' ' << Positional->HelpStr;
  outs() << "\n\nExamples:\n";
  for (const StringRef Arguments : Tool.Examples)
    outs() << "  " << ToolName << ' ' << Arguments << '\n';

  std::vector<const cl::Option *> Shown;
  size_t Width = 0;
  for (const auto &[Name, Option] : cl::getRegisteredOptions()) {
    if (Option->getOptionHiddenFlag() == cl::NotHidden) {
      Shown.push_back(Option);
      Width = std::max(Width, Option->getOptionWidth());
    }
  }
  sort(Shown, [](const cl::Option *A, const cl::Option *B) {
    return A->ArgStr.compare_insensitive(B->ArgStr) < 0;
  });
  for (const cl::OptionCategory &Group : getGroups()) {
    const auto Members = make_filter_range(
        Shown, [&](const cl::Option *Option) { return is_contained(Option->Categories, &Group); });
    if (!Members.empty())
      outs() << '\n' << Group.getName() << ":\n";
    for (const cl::Option *Option : Members)
      Option->printOptionInfo(Width);
  }
}

static void printVersion(const ToolDescription &Tool) {
  outs() << ToolName << " (Tessel) " TESSEL_VERSION "\nTable format " << table::FormatVersion
         << ", LLVM " LLVM_VERSION_STRING "\n";
  for (const TargetDefinition &Definition : Tool.Targets) {
    const TargetDescription Description(Definition.Table);
    SmallSetVector<StringRef, 4> Architectures;
    for (const table::Triple &Each : Description.Triples)
      Architectures.insert(Each.Arch.Size ? Description.str(Each.Arch) : "any triple");
    outs() << "Target " << Description.getName() << ": " << join(Architectures, ", ") << '\n';
  }
}

[[noreturn]] static void exitAfterPrinting() {
  Error Fault = finishOutput(outs(), "standard output");
  std::exit(Fault ? reportToolError(toString(std::move(Fault))) : 0);
}

void parseCommandLine(int Argc, char **Argv, const ToolDescription &Tool) {
  fillClosedStreams();
  ToolName = sys::path::filename(Argv[0]);
  // A closed pipe then fails a write, which is reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  cl::HideUnrelatedOptions(
      to_vector_of<const cl::OptionCategory *>(make_pointer_range(getGroups())));
  // LLVM's own help sorts the groups by name, and has no place for examples.
  for (const StringRef Name : {"help", "help-hidden", "help-list", "help-list-hidden", "version",
                               "print-options", "print-all-options"})
    if (cl::Option *Theirs = cl::getRegisteredOptions().lookup(Name))
      Theirs->removeArgument();
  const auto Printing = [&](void (*Print)(const ToolDescription &)) {
    return cl::cb<void, const bool &>([&Tool, Print](const bool &) {
      Print(Tool);
      exitAfterPrinting();
    });
  };
  static cl::opt<bool> Help("help", cl::desc("Print this list"), cl::ValueDisallowed,
                            Printing(printHelp), inGroup(OptionGroup::General));
  static cl::alias ShortHelp("h", cl::aliasopt(Help));
  static cl::opt<bool> Version("version", cl::desc("Print the version"), cl::ValueDisallowed,
                               Printing(printVersion), inGroup(OptionGroup::General));
  cl::ParseCommandLineOptions(Argc, Argv);
}

void requireOneOf(const cl::opt<std::string> &Option, ArrayRef<StringRef> Words) {
  if (Option.getNumOccurrences() && !is_contained(Words, StringRef(Option)))
    std::exit(reportToolError("-" + Option.ArgStr + " takes " + join(Words, ", ") + ", not '" +
                              Option + "'"));
}

} // namespace tessel

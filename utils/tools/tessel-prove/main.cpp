// tessel-prove: proves the rules of a built-in target, or of a table. See docs/proving.md.
#include "AArch64Target.h"
#include "AMDGPUTarget.h"
#include "Outputs.h"
#include "ProofReport.h"
#include "RISCVTarget.h"

#include "tessel/Prove/RuleKind.h"
#include "tessel/Select/LoadedTarget.h"
#include "tessel/Table/CreateSubtarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;
using namespace tessel;

namespace {

enum class Listing : uint8_t { Refuted, Unproved, All };

struct Options {
  cl::opt<std::string> Table{cl::Positional, cl::desc("[X.tsl]"), inGroup(OptionGroup::Files)};
  cl::list<std::string> Triples{"mtriple", cl::CommaSeparated, inGroup(OptionGroup::Target),
                                cl::desc("The target (default for a table: all that it lists)")};
  cl::opt<std::string> Processor{"mcpu", cl::desc("The processor (default: all)"),
                                 inGroup(OptionGroup::Target)};
  cl::list<std::string> Features{"mattr", cl::CommaSeparated, inGroup(OptionGroup::Target),
                                 cl::desc("Features to add to each processor's, as +a,-b")};
  cl::list<std::string> Places{"at", cl::CommaSeparated, cl::value_desc("FILE[:LINE]"),
                               inGroup(OptionGroup::Filters),
                               cl::desc("Only rules that are written or instantiated there")};
  cl::list<std::string> Opcodes{"opcode", cl::CommaSeparated, inGroup(OptionGroup::Filters),
                                cl::desc("Only rules that replace or build one of these")};
  cl::list<std::string> Kinds{"kind", cl::CommaSeparated, inGroup(OptionGroup::Filters),
                              cl::desc("Only integer, compare, conversion, addressing, float or "
                                       "other rules")};
  cl::list<table::Stage> Stages{
      "stage", cl::CommaSeparated, inGroup(OptionGroup::Filters), cl::desc("Only rules that"),
      cl::values(clEnumValN(table::Stage::Select, "select", "select instructions"),
                 clEnumValN(table::Stage::Combine, "combine", "simplify generic code"),
                 clEnumValN(table::Stage::Legalize, "legalize", "make generic code legal"))};
  cl::opt<Listing> List{"list", cl::desc("Which rules to list"), cl::init(Listing::Refuted),
                        inGroup(OptionGroup::Reports),
                        cl::values(clEnumValN(Listing::Refuted, "refuted", "The default"),
                                   clEnumValN(Listing::Unproved, "unproved", "With the reason"),
                                   clEnumValN(Listing::All, "all", "Also the proved ones"))};
  cl::opt<bool> ShowsTimes{"time-rules", cl::desc("Give the time of each listed rule"),
                           inGroup(OptionGroup::Reports)};
  cl::opt<double> Timeout{"timeout", cl::desc("The most seconds for one rule"),
                          cl::init(prove::ProofLimits().Time.count()),
                          inGroup(OptionGroup::Effort)};
  cl::opt<unsigned> Effort{"effort", cl::desc("The most work for one query, in Z3's units"),
                           cl::init(prove::ProofLimits().Effort), inGroup(OptionGroup::Effort)};
  cl::opt<unsigned> Threads{"j", cl::desc("Threads; 0 for one a core"), cl::init(1), cl::Prefix,
                            inGroup(OptionGroup::Effort)};
  cl::opt<bool> ShowsProgress{"progress",
                              cl::desc("Count rules as they are done (default: on a terminal)"),
                              cl::init(errs().is_displayed()), inGroup(OptionGroup::Reports)};
};

} // namespace

static bool isAt(form::Rule Rule, StringRef Place) {
  unsigned Line = 0;
  if (const auto [File, Number] = Place.rsplit(':'); !Number.getAsInteger(10, Line))
    Place = File;
  return any_of(Rule.locations(), [&](form::Location Each) {
    return (Line == 0 || Each.Line == Line) && Each.File.consume_back(Place) &&
           (Each.File.empty() || Each.File.ends_with("/"));
  });
}

static bool mentions(form::Rule Rule, StringRef Opcode) {
  SmallVector<StringRef> Words;
  SplitString(Rule.summary(), Words, " ,()");
  return is_contained(Words, Opcode);
}

static bool isWanted(form::Rule Rule, const Options &Flags) {
  const auto Passes = [&](const cl::list<std::string> &Filter, auto Test) {
    return Filter.empty() || any_of(Filter, [&](StringRef Each) { return Test(Rule, Each); });
  };
  const auto HasKind = [](form::Rule Each, StringRef Kind) {
    return prove::RuleKindNames[to_underlying(prove::classify(Each))] == Kind;
  };
  return !prove::isRefusal(Rule) && Passes(Flags.Places, isAt) && Passes(Flags.Opcodes, mentions) &&
         Passes(Flags.Kinds, HasKind) &&
         (Flags.Stages.empty() || is_contained(Flags.Stages, Rule.stage()));
}

static bool isListed(prove::Verdict Outcome, Listing List) {
  return Outcome == prove::Verdict::Refuted ||
         List >= (Outcome == prove::Verdict::Proved ? Listing::All : Listing::Unproved);
}

/// Lists each rule as soon as all ahead of it are done.
static void proveAll(MutableArrayRef<CheckedRule> Rules, const prove::Prover &Prover,
                     const Options &Flags) {
  std::mutex Lock;
  std::vector<bool> AreDone(Rules.size());
  size_t NumListed = 0;
  size_t NumRefuted = 0;
  const auto ShowProgress = [&](const Twine &Line) {
    if (Flags.ShowsProgress)
      errs() << '\r' << left_justify(Line.str(), 40) << '\r';
  };
  const auto Prove = [&](size_t Index) {
    const auto Start = std::chrono::steady_clock::now();
    Rules[Index].Found = Prover.prove(Rules[Index].Rule);
    Rules[Index].Time = std::chrono::steady_clock::now() - Start;
    const std::scoped_lock Held(Lock);
    ShowProgress("");
    for (AreDone[Index] = true; NumListed != Rules.size() && AreDone[NumListed]; ++NumListed) {
      const CheckedRule &Next = Rules[NumListed];
      NumRefuted += Next.Found.Outcome == prove::Verdict::Refuted;
      if (isListed(Next.Found.Outcome, Flags.List))
        printFinding(outs(), Next, Flags.ShowsTimes);
    }
    outs().flush();
    ShowProgress(Twine(NumListed) + " of " + Twine(Rules.size()) + " rules, " + Twine(NumRefuted) +
                 " refuted");
  };
  DefaultThreadPool Pool(hardware_concurrency(Flags.Threads));
  for (const size_t Index : seq(Rules.size()))
    Pool.async(Prove, Index);
  Pool.wait();
  ShowProgress("");
}

static int proveTable(StringRef Table, const Options &Flags) {
  const TargetDescription Target(Table);
  const std::vector<std::string> Triples(Flags.Triples.begin(), Flags.Triples.end());
  Expected<std::vector<prove::NamedSubtarget>> Subtargets =
      prove::listSubtargets(Target, Triples, Flags.Processor, join(Flags.Features, ","));
  if (!Subtargets)
    return reportToolError(toString(Subtargets.takeError()));
  std::vector<CheckedRule> Rules;
  for (const form::Rule Rule : form::getRules(Target))
    if (isWanted(Rule, Flags))
      Rules.push_back({Rule});
  if (Rules.empty())
    return reportToolError(Target.getName() + " has no such rule");
  stable_sort(Rules, [](const CheckedRule &A, const CheckedRule &B) {
    const auto Key = [](form::Location Where) { return std::pair(Where.File, Where.Line); };
    return Key(A.Rule.location()) < Key(B.Rule.location());
  });
  const prove::ProofLimits Limits = {Flags.Effort, std::chrono::duration<double>(Flags.Timeout)};
  proveAll(Rules, prove::Prover(*Subtargets, Limits), Flags);
  printCounts(outs(), Rules);
  if (Error Fault = finishOutput(outs(), "standard output"))
    return reportToolError(toString(std::move(Fault)));
  const auto Any = [&](prove::Verdict Outcome) {
    return any_of(Rules, [&](const CheckedRule &Each) { return Each.Found.Outcome == Outcome; });
  };
  using enum prove::Verdict;
  return getCheckStatus(Any(Refuted), Any(Proved) && !Any(TimedOut) && !Any(Unmodelled));
}

int main(int Argc, char **Argv) {
  Options Flags;
  parseCommandLine(Argc, Argv,
                   {"Proves that the output of each rule refines its input.",
                    {"-mtriple=riscv64", "Target.tsl -opcode=G_ADD -list=all"},
                    {getAArch64Target(), getAMDGPUTarget(), getRISCVTarget()}});
  for (const std::string &Kind : Flags.Kinds)
    if (!is_contained(prove::RuleKindNames, StringRef(Kind)))
      return reportToolError("-kind takes " + join(prove::RuleKindNames, ", ") + ", not '" + Kind +
                             "'");
  if (constexpr double MaxSeconds = 1e6; !(Flags.Timeout > 0 && Flags.Timeout <= MaxSeconds))
    return reportToolError("-timeout takes a number of seconds above 0, up to a million");
  if (Flags.Effort == 0)
    return reportToolError("-effort takes a number above 0");
  if (!Flags.Table.empty()) {
    Expected<std::unique_ptr<MemoryBuffer>> Table = loadTable(Flags.Table);
    return Table ? proveTable((*Table)->getBuffer(), Flags)
                 : reportToolError(toString(Table.takeError()));
  }
  if (Flags.Triples.empty())
    return reportToolError("give -mtriple, or a table that tessel-tblgen wrote");
  for (const TargetDefinition &Each : {getAArch64Target(), getAMDGPUTarget(), getRISCVTarget()})
    if (supportsTriple(TargetDescription(Each.Table), Flags.Triples.front()))
      return proveTable(Each.Table, Flags);
  return reportToolError("no built-in target supports the triple '" + Flags.Triples.front() + "'");
}

// tessel-describe: writes a target's description from the installed LLVM, or holds one against it.
#include "AArch64Target.h"
#include "AMDGPUTarget.h"
#include "Comparison.h"
#include "DescriptionWriter.h"
#include "Outputs.h"
#include "RISCVTarget.h"

#include "tessel/Select/LoadedTarget.h"
#include "tessel/Table/CreateSubtarget.h"

#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace tessel;

static Expected<std::vector<unsigned>> findOpcodes(const TargetInstrInfo &TII,
                                                   ArrayRef<std::string> Filters) {
  const auto Own = seq<unsigned>(tessel::TargetOpcode::Undescribed, TII.getNumOpcodes());
  BitVector IsChosen(TII.getNumOpcodes(), Filters.empty());
  for (const std::string &Filter : Filters) {
    const Regex Whole("^(" + Filter + ")$");
    if (std::string Fault; !Whole.isValid(Fault))
      return createStringError("'" + Twine(Filter) + "' is no regular expression: " + Fault);
    bool HasMatched = false;
    for (const unsigned Opc : Own)
      if (Whole.match(TII.getName(Opc)))
        IsChosen[Opc] = HasMatched = true;
    if (!HasMatched)
      return createStringError("no instruction matches '" + Filter + "'");
  }
  std::vector<unsigned> Chosen;
  copy_if(Own, std::back_inserter(Chosen), [&](unsigned Opc) { return IsChosen[Opc]; });
  return Chosen;
}

static Error describe(const BackEnd &Source, ArrayRef<std::string> Filters, bool HoldsNarrow,
                      StringRef Path) {
  Expected<std::vector<unsigned>> Opcodes = findOpcodes(Source.instrs(), Filters);
  if (!Opcodes)
    return Opcodes.takeError();
  return writeWholeOutput(Path, [&](raw_ostream &OS) {
    writeDescription(OS, Source, *Opcodes, HoldsNarrow);
    return Error::success();
  });
}

static Error check(const BackEnd &Source, StringRef Path, ArrayRef<TargetDefinition> BuiltIn) {
  const std::string Triple = Source.TM->getTargetTriple().str();
  const auto *Own = find_if(BuiltIn, [&](const TargetDefinition &Each) {
    return supportsTriple(TargetDescription(Each.Table), Triple);
  });
  if (Path.empty() && Own == BuiltIn.end())
    return createStringError("Tessel has no target for '" + Triple + "'; give -table");
  std::unique_ptr<MemoryBuffer> Loaded;
  if (Error Fault = Path.empty() ? Error::success() : loadTable(Path).moveInto(Loaded))
    return Fault;
  const TargetDescription Ours(Loaded ? Loaded->getBuffer() : Own->Table);
  Expected<Subtarget> STI =
      createSubtarget(Ours, Triple, Source.TM->getTargetCPU(), Source.TM->getTargetFeatureString());
  if (!STI)
    return STI.takeError();
  const Differences Found = compareWithLLVM(*STI, Source);
  for (const std::string &Each : Found.Doubts)
    WithColor::warning(errs(), "tessel-describe") << Each << '\n';
  for (const std::string &Each : Found.Faults)
    reportToolError(Each);
  return Found.Faults.empty() ? Error::success()
                              : createStringError(Ours.getName() + " is not as LLVM describes it");
}

int main(int Argc, char **Argv) {
  // The shared LLVM brings the options of all its passes.
  cl::ResetCommandLineParser();
  const cl::opt<std::string> Triple("mtriple", cl::desc("The target"), cl::value_desc("triple"),
                                    cl::Required, inGroup(OptionGroup::Target));
  const cl::opt<std::string> Processor("mcpu",
                                       cl::desc("The processor, where classes depend on it"),
                                       cl::value_desc("name"), inGroup(OptionGroup::Target));
  const cl::opt<std::string> Features("mattr", cl::desc("Likewise its features, as +a,-b"),
                                      cl::value_desc("list"), inGroup(OptionGroup::Target));
  const cl::list<std::string> Filters(
      cl::Positional, cl::desc("<regular expressions for the names of instructions>"),
      inGroup(OptionGroup::Filters));
  const cl::opt<std::string> Output("o", cl::desc("Write here (default: standard output)"),
                                    cl::value_desc("file"), cl::init("-"),
                                    inGroup(OptionGroup::Files));
  const cl::opt<bool> HoldsNarrow("narrow-integers",
                                  cl::desc("Let a class of integers hold narrower ones too"),
                                  inGroup(OptionGroup::Target));
  const cl::opt<bool> Checks("check", cl::desc("Write nothing, but hold a table against LLVM"),
                             inGroup(OptionGroup::Passes));
  const cl::opt<std::string> Table("table",
                                   cl::desc("The table to check (default: the built-in one)"),
                                   cl::value_desc("X.tsl"), inGroup(OptionGroup::Files));
  const std::array BuiltIn = {getAArch64Target(), getAMDGPUTarget(), getRISCVTarget()};
  parseCommandLine(Argc, Argv,
                   {"Writes a target's registers, instructions and processors as LLVM has them.",
                    {"-mtriple=x86_64 'ADD64r.*' MOV64rm -o Machine.td",
                     "-mtriple=x86_64 -check -table=Mine.tsl"},
                    BuiltIn});
  Expected<std::unique_ptr<BackEnd>> Source = BackEnd::create(Triple, Processor, Features);
  Error Fault = !Source                    ? Source.takeError()
                : Checks || !Table.empty() ? check(**Source, Table, BuiltIn)
                                           : describe(**Source, Filters, HoldsNarrow, Output);
  return Fault ? reportToolError(toString(std::move(Fault))) : 0;
}

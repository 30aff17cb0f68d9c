// tessel-run: runs a kernel's generic or selected MIR, for whole workgroups.
#include "AMDGPUTarget.h"
#include "Device.h"
#include "Outputs.h"

#include "tessel/Support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace tessel;

static Error readExtent(const cl::list<unsigned> &Given, Extent &Read) {
  if (Given.size() > Read.size() || is_contained(Given, 0))
    return createStringError("-" + Given.ArgStr + " takes up to three sizes, none of them zero");
  copy(Given, Read.begin());
  return Error::success();
}

static Error readShape(const cl::list<unsigned> &Global, const cl::list<unsigned> &Local,
                       Launch &Shape) {
  constexpr uint32_t UsualGroup = 64;
  constexpr uint64_t LargestGroup = 1024;
  constexpr uint64_t MostItems = uint64_t{1} << 32;
  if (Error Fault = joinErrors(readExtent(Global, Shape.Global), readExtent(Local, Shape.Local)))
    return Fault;
  if (Global.empty())
    Shape.Global = Local.empty() ? Extent{UsualGroup, 1, 1} : Shape.Local;
  if (Local.empty())
    Shape.Local[0] = std::min(Shape.Global[0], UsualGroup);
  Shape.NumDimensions = std::max<size_t>({Global.size(), Local.size(), 1});
  const auto Count = [](const Extent &Each) {
    return SaturatingMultiply<uint64_t>(uint64_t{Each[0]} * Each[1], Each[2]);
  };
  if (Count(Shape.Local) > LargestGroup || Count(Shape.Global) > MostItems)
    return createStringError("a group may have at most 1,024 work-items, and a launch 2^32");
  return Error::success();
}

static Error runKernels(Device &Own, const std::vector<StringRef> &Wanted, const Launch &Shape) {
  const std::vector<StringRef> Known = Own.getModule().listKernels();
  if (Wanted.empty() && Known.size() != 1)
    return makeError(nullptr, Known.empty() ? "the file has no kernel"
                                            : "give -kernel, which is one of " + join(Known, ", "));
  for (const StringRef Each : Wanted.empty() ? Known : Wanted) {
    if (!is_contained(Known, Each))
      return makeError(nullptr,
                       "there is no kernel '" + Each + "'; the file has " + join(Known, ", "));
    if (Error Fault = Own.launch(Each, Shape))
      return Fault;
  }
  return Error::success();
}

static Error printChanged(Device &Own, MutableArrayRef<KernelArgument> Arguments) {
  return writeWholeOutput("-", [&](raw_ostream &OS) {
    bool HasPrinted = false;
    for (const auto &[Index, Each] : enumerate(Arguments)) {
      if (!Each.IsBuffer || Each.Bytes == Own.getBuffer(Index))
        continue;
      Each.Bytes = Own.getBuffer(Index);
      Each.print(OS << "argument " << Index << ":\n");
      HasPrinted = true;
    }
    OS << (HasPrinted ? "" : "no buffer has changed\n");
    return Error::success();
  });
}

static Error writeBuffers(Device &Own, ArrayRef<KernelArgument> Arguments, StringRef Prefix,
                          ArrayRef<NamedFile> Inputs) {
  for (const auto &[Index, Each] : enumerate(Arguments)) {
    const std::string Path = (Prefix + Twine(Index) + ".bin").str();
    if (!Each.IsBuffer)
      continue;
    if (Error Fault = checkOutputsApart({{"-o", Path}}, Inputs))
      return Fault;
    if (Error Fault = writeWholeOutput(Path, toStringRef(Own.getBuffer(Index))))
      return Fault;
  }
  return Error::success();
}

int main(int Argc, char **Argv) {
  // The shared LLVM brings the options of all its passes.
  cl::ResetCommandLineParser();
  const cl::opt<std::string> Path(cl::Positional, cl::Required, cl::desc("<kernel.mir>"),
                                  inGroup(OptionGroup::Files));
  const cl::list<std::string> Given(cl::Positional, cl::desc("<arguments of the kernel>"),
                                    inGroup(OptionGroup::Files));
  const cl::opt<std::string> ArgumentsPath("arguments", cl::value_desc("file"),
                                           cl::desc("Read the first arguments from this file"),
                                           inGroup(OptionGroup::Files));
  const cl::opt<std::string> Prefix("o", cl::value_desc("prefix"), inGroup(OptionGroup::Files),
                                    cl::desc("Write buffer N to <prefix>N.bin, and print nothing"));
  const cl::list<std::string> Kernels("kernel", cl::CommaSeparated, cl::value_desc("names"),
                                      cl::desc("What to run, in order (default: the only kernel)"),
                                      inGroup(OptionGroup::Filters));
  const cl::list<unsigned> Global("global", cl::CommaSeparated, cl::value_desc("x,y,z"),
                                  cl::desc("The work-items in all (default: one group)"),
                                  inGroup(OptionGroup::Passes));
  const cl::list<unsigned> Local("local", cl::CommaSeparated, cl::value_desc("x,y,z"),
                                 cl::desc("Those in a group (default: up to 64)"),
                                 inGroup(OptionGroup::Passes));
  const cl::opt<Launch::Hidden> Layout(
      "hidden-arguments", cl::desc("What follows the kernel's own (default: by the code)"),
      inGroup(OptionGroup::Passes),
      cl::values(clEnumValN(Launch::Hidden::HSA, "hsa", "Those of code object version 5 and 6"),
                 clEnumValN(Launch::Hidden::Libclc, "libclc", "Those that libclc reads")));
  const cl::opt<uint64_t> MaxSteps("max-steps", cl::init(2000000), cl::value_desc("N"),
                                   cl::desc("A wave with more instructions counts as endless"),
                                   inGroup(OptionGroup::Effort));
  const std::array Targets = {getAMDGPUTarget()};
  const TargetFlags Flags(Targets);
  parseCommandLine(Argc, Argv,
                   {"Runs a kernel's generic or selected MIR, for whole workgroups.",
                    {"k.mir -global=256 'f32[256]=0..' 'f32[256]' f32=2.5",
                     "k.mir -kernel=blur -global=64,64 -local=8,8 -arguments=blur.txt -o out"},
                    Targets});

  Launch Shape = {.Layout = Layout, .MaxSteps = MaxSteps};
  std::vector<KernelArgument> Arguments;
  Error Fault = readShape(Global, Local, Shape);
  if (!Fault && !ArgumentsPath.empty())
    Fault = readArguments(ArgumentsPath).moveInto(Arguments);
  for (const std::string &Each : Given)
    if (!Fault)
      Fault = KernelArgument::parse(Each).moveInto(Arguments.emplace_back());
  const TargetOptions Options = Flags.read();
  std::unique_ptr<InputFile> Input;
  if (!Fault)
    Fault = InputFile::open(Path, Options).moveInto(Input);
  if (Fault)
    return reportToolError(toString(std::move(Fault)));

  std::optional<Device> Own;
  Fault = Input->prepare(Targets);
  if (!Fault)
    Fault = Own.emplace(*Input).prepare(Arguments);
  if (!Fault)
    Fault = runKernels(*Own, {Kernels.begin(), Kernels.end()}, Shape);
  if (Fault) {
    Input->report(std::move(Fault), SourceMgr::DK_Error);
    return 1;
  }
  std::vector<NamedFile> Inputs = {{"the input", Path}, {"-arguments", ArgumentsPath}};
  for (const KernelArgument &Each : Arguments)
    Inputs.push_back({"an argument", Each.Path});
  Fault = Prefix.empty() ? printChanged(*Own, Arguments)
                         : writeBuffers(*Own, Arguments, Prefix, Inputs);
  return Fault ? reportToolError(toString(std::move(Fault))) : 0;
}

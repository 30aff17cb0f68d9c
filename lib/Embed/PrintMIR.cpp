#include "tessel/Embed/PrintMIR.h"

#include "FunctionState.h"

#include "tessel/MIR/MIRPrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

#include <deque>

using namespace llvm;

namespace tessel::embed {

using GlobalMap = std::map<StringRef, GlobalInfo>;

static std::string quoteForIR(StringRef Text) {
  std::string Quoted = "\"";
  raw_string_ostream OS(Quoted);
  printEscapedString(Text, OS);
  return Quoted + '"';
}

static void printDeclaration(raw_ostream &OS, StringRef Name, const GlobalInfo &Info) {
  const StringRef Locality = Info.IsDSOLocal ? "dso_local " : "";
  if (Info.IsFunction)
    OS << "  declare " << (Info.IsExternWeak ? "extern_weak " : "") << Locality << "void "
       << spellSymbol('@', Name) << "() addrspace(" << Info.AddressSpace << ") ";
  else
    OS << "  " << spellSymbol('@', Name) << (Info.IsExternWeak ? " = extern_weak " : " = external ")
       << Locality << (Info.IsThreadLocal ? "thread_local " : "") << "addrspace("
       << Info.AddressSpace << ") global [0 x i8], ";
  OS << "align " << Info.Alignment << '\n';
}

/// llc takes a function's linkage and processor from its IR, and ignores the body. Named is how
/// the functions that refer to it describe it.
static void printDefinition(raw_ostream &OS, const FunctionState &S, const GlobalInfo &Named) {
  OS << "  define " << (Named.IsDSOLocal ? "dso_local " : "") << S.Around.Result << ' '
     << spellSymbol('@', S.MF.Name) << '(' << S.Around.Parameters << ')';
  for (const auto &[Key, Value] : S.Around.Attributes)
    OS << ' ' << (Value.empty() ? Key : quoteForIR(Key) + "=" + quoteForIR(Value));
  if (const StringRef Name = S.CPU.getSubtarget().Processor; !Name.empty())
    OS << " \"target-cpu\"=" << quoteForIR(Name);
  if (const StringRef Features = S.CPU.getOptions().Features; !Features.empty())
    OS << " \"target-features\"=" << quoteForIR(Features);
  if (Named.Alignment > 1)
    OS << " align " << Named.Alignment;
  OS << " {\n    unreachable\n  }\n";
}

static void printFrameObjects(raw_ostream &OS, const FunctionState &S, bool AreFixed) {
  for (const auto &[Object, Extent] : zip(S.Around.Frame, S.MF.StackObjects)) {
    if (Object.FixedOffset.has_value() != AreFixed)
      continue;
    OS << "  - { id: " << Object.Id;
    if (AreFixed)
      OS << ", offset: " << *Object.FixedOffset;
    if (Object.IsVariableSized)
      OS << ", type: variable-sized";
    else
      OS << ", size: " << Extent.Size;
    OS << ", alignment: " << Extent.Alignment << " }\n";
  }
}

static void printPool(raw_ostream &OS, const Surroundings &Around) {
  for (const auto &[Id, Constant] : enumerate(Around.Pool))
    OS << "  - id: " << Id << "\n    value: \"[" << Constant.Bytes.size() << " x i8] c"
       << yaml::escape(quoteForIR(Constant.Bytes)) << "\"\n    alignment: " << Constant.Alignment
       << '\n';
}

static void printFunctionInfo(raw_ostream &OS, const Surroundings &Around) {
  ArrayRef<std::string> Previous;
  for (const auto &[Path, Value] : Around.FunctionInfo) {
    for (size_t Depth = std::ranges::mismatch(Path, Previous).in1 - Path.begin();
         Depth != Path.size(); ++Depth)
      OS.indent(2 * Depth + 2) << Path[Depth] << (Depth + 1 == Path.size() ? ": " : ":\n");
    OS << '"' << yaml::escape(Value) << "\"\n";
    Previous = Path;
  }
}

/// The printer takes what a MachineFunction does not hold from a document, so this makes one.
static void printDocument(raw_ostream &OS, const FunctionState &S) {
  FunctionDocument Document;
  std::deque<std::string> Texts;
  for (const StringRef Key : {"legalized", "regBankSelected", "tracksRegLiveness"})
    Document.Entries.push_back({Key, Texts.emplace_back((Key + ": true").str()), {}});
  const auto AddIfAny = [&](StringRef Key, auto PrintLines) {
    raw_string_ostream Lines(Texts.emplace_back((Key + ":\n").str()));
    const size_t Empty = Texts.back().size();
    PrintLines(Lines);
    if (Texts.back().size() != Empty)
      Document.Entries.push_back({Key, Texts.back(), {}});
  };
  AddIfAny("fixedStack", [&](raw_ostream &Lines) { printFrameObjects(Lines, S, true); });
  AddIfAny("stack", [&](raw_ostream &Lines) { printFrameObjects(Lines, S, false); });
  AddIfAny("constants", [&](raw_ostream &Lines) { printPool(Lines, S.Around); });
  AddIfAny("machineFunctionInfo", [&](raw_ostream &Lines) { printFunctionInfo(Lines, S.Around); });
  printFunction(OS, S.MF, Document);
}

/// Checks that the functions can share a module, and gathers the globals that they name.
static Expected<GlobalMap> gatherGlobals(ArrayRef<const Function *> Functions) {
  if (Functions.empty() || is_contained(Functions, nullptr))
    return createStringError("there is no function to print");
  const ProcessorOptions &First = FunctionState::of(*Functions.front()).CPU.getOptions();
  GlobalMap Globals;
  for (const Function *Each : Functions) {
    const FunctionState &S = FunctionState::of(*Each);
    if (Error Fault = S.getError())
      return Fault;
    if (S.Now == FunctionState::Stage::Building)
      return createStringError("'" + S.MF.Name + "' must be verified or selected to be printed");
    if (S.CPU.getOptions().Triple != First.Triple)
      return createStringError("'" + S.MF.Name + "' is for another triple than the first function");
    for (const auto &[Name, Info] : S.Around.Globals)
      if (Globals.try_emplace(Name, Info).first->second != Info)
        return createStringError("the global '" + Name + "' is described in two ways");
  }
  StringSet<> Defined;
  for (const Function *Each : Functions) {
    const auto Named = Globals.find(Each->getName());
    if (!Defined.insert(Each->getName()).second ||
        (Named != Globals.end() && !Named->second.IsFunction))
      return createStringError("two globals have the name '" + Each->getName() + "'");
  }
  return Globals;
}

Error printMIR(raw_ostream &OS, ArrayRef<const Function *> Functions) {
  Expected<GlobalMap> Globals = gatherGlobals(Functions);
  if (!Globals)
    return Globals.takeError();
  OS << "--- |\n";
  if (const StringRef Triple = FunctionState::of(*Functions.front()).CPU.getOptions().Triple;
      !Triple.empty())
    OS << "  target triple = " << quoteForIR(Triple) << '\n';
  for (const Function *Each : Functions) {
    const auto Named = Globals->extract(Each->getName());
    printDefinition(OS, FunctionState::of(*Each), Named ? Named.mapped() : GlobalInfo());
  }
  for (const auto &[Name, Info] : *Globals)
    printDeclaration(OS, Name, Info);
  OS << "...\n";
  for (const Function *Each : Functions)
    printDocument(OS, FunctionState::of(*Each));
  return Error::success();
}

} // namespace tessel::embed

#include "TargetOptions.h"

#include "Outputs.h"

#include "tessel/MIR/ModuleInfo.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel {

static cl::cat ours() { return inGroup(OptionGroup::Target); }

/// Those of llc's flags that stand for a function attribute of the same name, or for one without
/// the `enable-`.
static constexpr std::array AttributeFlags = {
    "denormal-fp-math",           "denormal-fp-math-f32",       "enable-unsafe-fp-math",
    "enable-no-nans-fp-math",     "enable-no-infs-fp-math",     "enable-no-signed-zeros-fp-math",
    "enable-no-trapping-fp-math", "enable-approx-func-fp-math", "frame-pointer"};

TargetFlags::TargetFlags(ArrayRef<TargetDefinition> Targets)
    : Table("table", cl::desc("Load the target from this table"), cl::value_desc("X.tsl"), ours()),
      Triple("mtriple", cl::desc("The target (default: the module's triple)"),
             cl::value_desc("triple"), ours()),
      Arch("march", cl::desc("The target's architecture, if there is no triple"),
           cl::value_desc("name"), ours()),
      Processor("mcpu", cl::desc("The processor of functions that name none"),
                cl::value_desc("name"), ours()),
      Relocation("relocation-model", cl::desc("static or pic"), cl::value_desc("model"), ours()),
      CodeModel("code-model",
                cl::desc("tiny, small, kernel, medium or large (default: the module's)"),
                cl::value_desc("model"), ours()),
      ABI("target-abi", cl::desc("The ABI of the calls that the legalizer adds"),
          cl::value_desc("name"), ours()),
      Level("O", cl::desc("The optimization level, 0 to 3"), cl::value_desc("N"), cl::Prefix,
            ours()),
      Features("mattr", cl::desc("Features to add to each function's, as +a,-b"),
               cl::value_desc("list"), cl::CommaSeparated, ours()) {
  const auto Add = [&](const Twine &Key, StringRef Name) {
    if (!cl::getRegisteredOptions().contains(Name))
      Settings.emplace_back(std::piecewise_construct, std::tuple(Key.str()),
                            std::tuple(Name, cl::ValueOptional, cl::Hidden));
  };
  for (const StringRef Name : AttributeFlags)
    Add("attribute." + Name.substr(Name.starts_with("enable-") ? Name.find('-') + 1 : 0), Name);
  Add("option.fp-contract", "fp-contract");
  for (const TargetDefinition &Each : Targets) {
    const TargetDescription Description(Each.Table);
    for (const table::Setting &Setting : Description.Settings)
      if (StringRef Name = Description.str(Setting.Key); Name.consume_front("option."))
        Add("option." + Name, Name);
  }
}

TargetOptions TargetFlags::read() const {
  requireOneOf(Relocation, {"static", "pic"});
  requireOneOf(CodeModel, CodeModelNames);
  requireOneOf(Level, {"0", "1", "2", "3"});
  if (Table.getNumOccurrences() && Table.empty())
    std::exit(reportToolError("-table takes the name of a file"));
  TargetOptions Options;
  Options.TablePath = Table;
  Options.Triple = Triple.empty() ? Arch : Triple;
  Options.Processor = Processor;
  Options.Features = join(Features, ",");
  for (const cl::opt<std::string> *Option : {&Relocation, &CodeModel, &ABI, &Level})
    if (Option->getNumOccurrences())
      Options.Settings.emplace_back(("option." + Option->ArgStr).str(), *Option);
  for (const auto &[Key, Option] : Settings) {
    if (Option.ArgStr.starts_with("denormal-"))
      requireOneOf(Option, {"ieee", "preserve-sign", "positive-zero", "dynamic"});
    if (Option.getNumOccurrences())
      Options.Settings.emplace_back(Key, Option.empty() ? "true" : Option.getValue());
  }
  return Options;
}

} // namespace tessel

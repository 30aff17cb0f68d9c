#include "FunctionSettings.h"

#include "tessel/MIR/ModuleInfo.h"

#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessel::host {
namespace {

constexpr StringLiteral FunctionInfoKey = "machineFunctionInfo";

/// A target's facts about a function are private but for their YAML form. This walks that form as
/// if to print it, and enters only the keys that the table reads.
class SettingsWalker : public yaml::Output {
public:
  explicit SettingsWalker(MachineFunction &MF) : Output(nulls()), MF(MF) {}

  void set(StringRef Key, StringRef Text) {
    if (!MF.setSetting(Key, Text))
      Fault = ("'" + Text + "' is no value for " + Key).str();
  }

  void beginMapping() override {}
  void endMapping() override {}
  void beginFlowMapping() override {}
  void endFlowMapping() override {}
  void beginEnumScalar() override {}
  void endEnumScalar() override {}

  bool preflightKey(StringRef Key, bool /*Required*/, bool /*SameAsDefault*/, bool &UseDefault,
                    void *& /*SaveInfo*/) override {
    UseDefault = false;
    Path.append({".", Key});
    const TargetDescription &Target = MF.getTarget();
    for (const table::Setting &Setting : Target.Settings)
      if (Target.str(Setting.Key).starts_with(Path))
        return true;
    postflightKey(nullptr);
    return false;
  }
  void postflightKey(void * /*SaveInfo*/) override { Path.truncate(Path.rfind('.')); }
  void scalarString(StringRef &Text, yaml::QuotingType /*Quoting*/) override { set(Path, Text); }
  bool matchEnumScalar(StringRef Text, bool Matches) override {
    if (Matches)
      set(Path, Text);
    return false;
  }

  std::string Fault;

private:
  MachineFunction &MF;
  SmallString<128> Path = FunctionInfoKey;
};

} // namespace

static std::optional<StringRef> getAttribute(const Function &F, StringRef Name) {
  if (const Attribute Found = F.getFnAttribute(Name); Found.isValid())
    return Found.getValueAsString().empty() ? "true" : Found.getValueAsString();
  const Attribute::AttrKind Kind = Attribute::getAttrKindFromName(Name);
  if (Kind != Attribute::None && F.hasFnAttribute(Kind))
    return "true";
  return std::nullopt;
}

static std::optional<StringRef> getOption(const llvm::MachineFunction &Source, StringRef Name) {
  const TargetMachine &TM = Source.getTarget();
  static_assert(CodeModel::Tiny == 0 && CodeModel::Large == CodeModelNames.size() - 1);
  if (Name == "relocation-model")
    return TM.isPositionIndependent() ? "pic" : "static";
  if (Name == "code-model")
    return CodeModelNames[TM.getCodeModel()];
  if (Name == "target-abi") {
    const auto *Flag =
        dyn_cast_or_null<MDString>(Source.getFunction().getParent()->getModuleFlag(Name));
    return Flag ? Flag->getString() : TM.Options.MCOptions.getABIName();
  }
  if (Name == "object-format")
    return Triple::getObjectFormatTypeName(TM.getTargetTriple().getObjectFormat());
  if (Name == "tls-size")
    return TM.Options.TLSSize == 24 || TM.Options.TLSSize == 0 ? "24" : "other";
  if (Name == "O")
    return StringRef("0123").substr(static_cast<size_t>(TM.getOptLevel()), 1);
  if (const auto *Flag = mdconst::dyn_extract_or_null<ConstantInt>(
          Source.getFunction().getParent()->getModuleFlag(Name)))
    return Flag->isZero() ? "0" : "1";
  return std::nullopt;
}

Error importSettings(const llvm::MachineFunction &Source, MachineFunction &MF) {
  SettingsWalker Walker(MF);
  bool ReadsFunctionInfo = false;
  for (const table::Setting &Setting : MF.getTarget().Settings) {
    const StringRef Key = MF.getTarget().str(Setting.Key);
    const auto [Kind, Name] = Key.split('.');
    ReadsFunctionInfo |= Kind == FunctionInfoKey;
    if (const std::optional<StringRef> Text = Kind == "option" ? getOption(Source, Name)
                                              : Kind == "attribute"
                                                  ? getAttribute(Source.getFunction(), Name)
                                                  : std::nullopt)
      Walker.set(Key, *Text);
  }
  if (ReadsFunctionInfo)
    if (const std::unique_ptr<yaml::MachineFunctionInfo> Info{
            Source.getTarget().convertFuncInfoToYAML(Source)})
      Info->mappingImpl(Walker);
  return Walker.Fault.empty() ? Error::success() : createStringError(Walker.Fault);
}

} // namespace tessel::host

#include "Environment.h"

#include "AMDGPUTarget.h"
#include "RISCVTarget.h"

#include "tessel/MatchTable/CreateSubtarget.h"

#include "llvm/Support/Process.h"

using namespace llvm;

namespace tessel::plugin {

static std::string getVariable(StringRef Name) { return sys::Process::GetEnv(Name).value_or(""); }

static Error readSwitch(StringRef Name, bool &IsOn) {
  const std::string Value = getVariable(Name);
  IsOn = Value == "1";
  if (IsOn || Value == "0" || Value.empty())
    return Error::success();
  return createStringError(Name + " must be 0 or 1, not '" + Value + "'");
}

static std::array<TargetDefinition, 2> getBuiltInTargets() {
  return {getAMDGPUTarget(), getRISCVTarget()};
}

static std::optional<TargetDefinition> findBuiltInTarget(StringRef Triple) {
  for (const TargetDefinition &Each : getBuiltInTargets())
    if (supportsTriple(TargetDescription(Each.Table), Triple))
      return Each;
  return std::nullopt;
}

static Expected<LoadedTarget> chooseTarget(StringRef Triple) {
  const std::optional<TargetDefinition> BuiltIn = findBuiltInTarget(Triple);
  const std::string Path = getVariable("TESSEL_TABLE");
  LoadedTarget Chosen;
  if (Path.empty()) {
    if (BuiltIn)
      Chosen.Contents = cantFail(Target::create(*BuiltIn));
    return Chosen;
  }
  if (Error Fault = loadTarget(Path, getBuiltInTargets()).moveInto(Chosen))
    return createStringError("TESSEL_TABLE: " + toString(std::move(Fault)));
  if (supportsTriple(Chosen.Contents->getDescription(), Triple))
    return Chosen;
  // The built-in rules would pass for the author's.
  if (BuiltIn)
    return createStringError("TESSEL_TABLE: '" + Path + "' does not support the triple '" + Triple +
                             "'");
  return LoadedTarget();
}

Expected<Environment> Environment::read(StringRef Triple) {
  Environment Read;
  if (Error Fault = chooseTarget(Triple).moveInto(Read.TheTarget))
    return Fault;
  if (!Read.TheTarget.Contents)
    return Read;
  for (const auto &[Name, IsOn] : {std::pair("TESSEL_COMBINE", &Read.Combines),
                                   {"TESSEL_STATS", &Read.PrintsStats},
                                   {"TESSEL_STRICT", &Read.IsStrict}})
    if (Error Fault = readSwitch(Name, *IsOn))
      return Fault;
  return Read;
}

bool isLeftAlone(StringRef Triple) {
  const std::optional<LoadedTarget> Chosen = expectedToOptional(chooseTarget(Triple));
  return Chosen && !Chosen->Contents;
}

} // namespace tessel::plugin

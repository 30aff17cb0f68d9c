#include "Environment.h"

#include "tessel/Table/CreateSubtarget.h"

#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace tessel::host {

static std::string getVariable(StringRef Name) { return sys::Process::GetEnv(Name).value_or(""); }

template <typename Switch> static Error readSwitch(StringRef Name, Switch &IsOn) {
  const std::string Value = getVariable(Name);
  if (!Value.empty())
    IsOn = Value == "1";
  if (Value == "1" || Value == "0" || Value.empty())
    return Error::success();
  return createStringError(Name + " must be 0 or 1, not '" + Value + "'");
}

/// A description of LLVM's own lists no triples, but has the name of its back end.
static bool serves(const TargetDescription &Description, const Triple &Triple) {
  if (Description.Triples.front().Arch.Size != 0)
    return supportsTriple(Description, Triple.str());
  std::string Lack;
  const llvm::Target *BackEnd = TargetRegistry::lookupTarget(Triple, Lack);
  return BackEnd && Description.getName() == BackEnd->getBackendName();
}

static Error chooseTarget(const Triple &Triple, ArrayRef<TargetDefinition> BuiltIn,
                          Environment &Read) {
  const auto *Own = find_if(BuiltIn, [&](const TargetDefinition &Each) {
    return supportsTriple(TargetDescription(Each.Table), Triple.str());
  });
  const std::string Path = getVariable("TESSEL_TABLE");
  if (Path.empty()) {
    if (Own != BuiltIn.end())
      return Target::create(*Own).moveInto(Read.TheTarget.Contents);
    Read.Lack = "there is no target for the triple '" + Triple.str() + "'";
    return Error::success();
  }
  LoadedTarget Loaded;
  if (Error Fault = loadTarget(Path, BuiltIn).moveInto(Loaded))
    return createStringError("TESSEL_TABLE: " + toString(std::move(Fault)));
  if (!serves(Loaded.Contents->getDescription(), Triple))
    Read.Lack = "TESSEL_TABLE: '" + Path + "' does not support the triple '" + Triple.str() + "'";
  else if (!Triple.isLittleEndian())
    Read.Lack = "big-endian targets are not supported";
  else
    Read.TheTarget = std::move(Loaded);
  // Good code for such a triple would pass for the work of the author's rules.
  return Own == BuiltIn.end() || Read.Lack.empty() ? Error::success()
                                                   : createStringError(Read.Lack);
}

Expected<Environment> Environment::read(const Triple &Triple, ArrayRef<TargetDefinition> BuiltIn) {
  Environment Read;
  if (Error Fault = chooseTarget(Triple, BuiltIn, Read))
    return Fault;
  if (Error Fault = readSwitch("TESSEL_COMBINE", Read.Combines))
    return Fault;
  for (const auto &[Name, IsOn] : {std::pair("TESSEL_STATS", &Read.PrintsStats),
                                   {"TESSEL_STRICT", &Read.IsStrict},
                                   {"TESSEL_PARTIAL", &Read.IsPartial}})
    if (Error Fault = readSwitch(Name, *IsOn))
      return Fault;
  if (Read.IsPartial && Read.Combines == true)
    return createStringError("TESSEL_COMBINE=1 needs a table that selects all, and so cannot go "
                             "with TESSEL_PARTIAL=1");
  return Read;
}

} // namespace tessel::host

#include "tessel/Select/Target.h"

#include "tessel/Support/Diagnostic.h"

using namespace llvm;

namespace tessel {

Expected<std::unique_ptr<Target>> Target::create(const TargetDefinition &Definition) {
  std::unique_ptr<Target> Made(new Target(Definition));
  if (Made->Description.Bytecode.empty())
    return makeError(nullptr, "the contents of a .tsl file must go through openTable first");
  for (const table::String &Entry : Made->Description.Hooks) {
    const StringRef Name = Made->Description.str(Entry);
    const auto *Found =
        find_if(Definition.Hooks, [&](const NamedHook &Hook) { return Hook.Name == Name; });
    if (Found == Definition.Hooks.end())
      return makeError(nullptr,
                       "the table needs the C++ hook '" + Name + "', which is not linked in");
    Made->Hooks.push_back(Found->Function);
  }
  return Made;
}

} // namespace tessel

#include "tessel/Select/LoadedTarget.h"

#include "tessel/Table/TableLoader.h"

using namespace llvm;

namespace tessel {

Expected<LoadedTarget> loadTarget(StringRef Path, ArrayRef<TargetDefinition> BuiltIn) {
  LoadedTarget Loaded;
  if (Error Fault = loadTable(Path).moveInto(Loaded.Table))
    return Fault;
  const StringRef Table = Loaded.Table->getBuffer();
  TargetDefinition Definition;
  for (const TargetDefinition &Each : BuiltIn)
    if (TargetDescription(Each.Table).getName() == TargetDescription(Table).getName())
      Definition = Each;
  Definition.Table = Table;
  if (Error Fault = Target::create(Definition).moveInto(Loaded.Contents))
    return createFileError(Path, std::move(Fault));
  return Loaded;
}

} // namespace tessel

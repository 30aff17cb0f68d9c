#include "tessel/Select/LoadedTarget.h"

#include "Table/Load/TableLoader.h"

using namespace llvm;

namespace tessel {

#include "StandardGenTable.inc"

Expected<std::unique_ptr<MemoryBuffer>> openTable(StringRef Stored,
                                                  ArrayRef<TargetDefinition> BuiltIn) {
  const SmallVector<StringRef> Lenders(make_filter_range(
      map_range(BuiltIn, std::mem_fn(&TargetDefinition::Table)), std::mem_fn(&StringRef::size)));
  Expected<std::string> Table = prepareTable(Stored, TargetDescription(GeneratedTable), Lenders);
  if (!Table)
    return Table.takeError();
  return MemoryBuffer::getMemBufferCopy(*Table);
}

Expected<std::unique_ptr<MemoryBuffer>> loadTable(StringRef Path,
                                                  ArrayRef<TargetDefinition> BuiltIn) {
  const ErrorOr<std::unique_ptr<MemoryBuffer>> Stored = MemoryBuffer::getFileOrSTDIN(Path);
  if (!Stored)
    return createStringError("cannot read '" + Path + "': " + Stored.getError().message());
  Expected<std::unique_ptr<MemoryBuffer>> Table = openTable((*Stored)->getBuffer(), BuiltIn);
  return Table ? std::move(Table) : createFileError(Path, Table.takeError());
}

Expected<LoadedTarget> loadTarget(StringRef Path, ArrayRef<TargetDefinition> BuiltIn) {
  LoadedTarget Loaded;
  if (Error Fault = loadTable(Path, BuiltIn).moveInto(Loaded.Table))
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

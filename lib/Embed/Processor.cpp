#include "tessel/Embed/Processor.h"

#include "tessel/Select/LoadedTarget.h"
#include "tessel/Table/CreateSubtarget.h"

using namespace llvm;

namespace tessel::embed {

struct Processor::Parts {
  std::unique_ptr<MemoryBuffer> File;
  std::unique_ptr<Target> TheTarget;
  Subtarget STI;
  ProcessorOptions Options;
};

Expected<Processor> Processor::resolve(std::shared_ptr<Parts> Made,
                                       const TargetDefinition &Definition,
                                       const ProcessorOptions &Options) {
  if (!is_contained({"", "static", "pic"}, Options.RelocationModel))
    return createStringError("unknown relocation model '" + Options.RelocationModel + "'");
  if (!is_contained({"", "tiny", "small", "kernel", "medium", "large"}, Options.CodeModel))
    return createStringError("unknown code model '" + Options.CodeModel + "'");
  if (Error Fault = Target::create(Definition).moveInto(Made->TheTarget))
    return Fault;
  if (Error Fault = createSubtarget(Made->TheTarget->getDescription(), Options.Triple, Options.Name,
                                    Options.Features)
                        .moveInto(Made->STI))
    return Fault;
  Made->Options = Options;
  return Processor(std::move(Made));
}

Expected<Processor> Processor::create(const TargetDefinition &Definition,
                                      const ProcessorOptions &Options) {
  auto Made = std::make_shared<Parts>();
  if (Error Fault = openTable(Definition.Table).moveInto(Made->File))
    return Fault;
  TargetDefinition Opened = Definition;
  Opened.Table = Made->File->getBuffer();
  return resolve(std::move(Made), Opened, Options);
}

Expected<Processor> Processor::load(StringRef Path, const ProcessorOptions &Options,
                                    TargetDefinition Hooks) {
  auto Made = std::make_shared<Parts>();
  if (Error Fault = loadTable(Path, Hooks).moveInto(Made->File))
    return Fault;
  const StringRef Table = Made->File->getBuffer();
  if (!Hooks.Table.empty() &&
      TargetDescription(Hooks.Table).getName() != TargetDescription(Table).getName())
    return createStringError("'" + Path + "' is not a table for " +
                             TargetDescription(Hooks.Table).getName());
  Hooks.Table = Table;
  return resolve(std::move(Made), Hooks, Options);
}

LLT Processor::getPointerType(unsigned AddressSpace) const {
  return AddressSpace > LLT::MaxAddressSpace
             ? LLT()
             : LLT::pointer(AddressSpace, Shared->STI.getPointerSize(AddressSpace));
}

const ProcessorOptions &Processor::getOptions() const { return Shared->Options; }
const Target &Processor::getTarget() const { return *Shared->TheTarget; }
const Subtarget &Processor::getSubtarget() const { return Shared->STI; }

} // namespace tessel::embed

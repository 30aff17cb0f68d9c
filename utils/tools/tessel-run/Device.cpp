// The world that a kernel sees: its symbols, its callees and its events.
#include "Device.h"

#include "tessel/Support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace tessel {

Error Device::prepare(ArrayRef<KernelArgument> Given) {
  if (!LaneFacts::areDescribed(Description) || Description.getName() != "AMDGPU")
    return makeError(nullptr, "only kernels for AMDGPU can be run, and by a table that has lanes");
  Arguments = Given;
  for (const auto &[Index, Each] : enumerate(Given))
    Buffers.push_back(Each.IsBuffer ? Memory.add("argument " + std::to_string(Index), Each.Bytes)
                                    : 0);
  return Module.load(Input.getContents());
}

Expected<run::Program *> Device::getProgram(StringRef Name) {
  if (run::Program *Known = Functions[Name].Ready.get())
    return Known;
  const ArrayRef<FunctionDocument> All = Input.getContents().functions();
  const auto *Document = find_if(All, [&](const auto &Each) { return Each.Name == Name; });
  if (Document == All.end())
    return makeError(nullptr, "the file has no code for '" + Name + "'");
  if (Document->isSet("failedISel"))
    return makeError(Document->Text.data(), "the selection of '" + Name + "' has failed");
  Expected<const Subtarget &> STI = Input.getSubtarget(*Document);
  if (!STI)
    return STI.takeError();
  auto MF = std::make_unique<MachineFunction>(*STI);
  if (Error Fault = Input.read(*Document, *STI, *MF))
    return Fault;
  for (const MachineBasicBlock &Block : MF->blocks())
    for (const MachineInstr &MI : Block)
      MF->HasCalls |= MF->getDesc(MI).is(table::IsCall);
  auto Ready = std::make_unique<run::Program>(Defs, Facts, *MF, *this);
  return (Functions[Name] = {std::move(MF), std::move(Ready)}).Ready.get();
}

PhysReg Device::findRegister(StringRef Name) const {
  return Description.find(table::NameKind::Register, Name.ltrim('$')).value_or(0);
}

Expected<uint64_t> Device::getAddress(const MachineFunction &MF, const MachineOperand &Symbol) {
  return Module.getAddress(ModuleInfo::unquote(MF.getText(Symbol.Id).ltrim("@&")));
}

Expected<uint64_t> Device::applyUnknown(StringRef Name, ArrayRef<uint64_t> Words) {
  if (Name == "local window")
    return DeviceMemory::LocalWindow;
  if (Name == "private window")
    return DeviceMemory::PrivateWindow;
  if (Name != "got entry" || Words.empty())
    return createStringError("it cannot be run: '" + Name + "' has no concrete value");
  uint64_t &Entry = OffsetTable[Words[0] >> 1];
  if (Entry == 0) {
    std::vector<uint8_t> Bytes(sizeof(uint64_t));
    support::endian::write64le(Bytes.data(), Words[0]);
    Entry = Memory.add("the global offset table", std::move(Bytes), /*IsConstant=*/true);
  }
  return Entry;
}

Expected<run::Program *> Device::findCallee(run::Wave & /*Caller*/, const MachineInstr & /*Call*/,
                                            uint64_t Address) {
  if (Address % (uint64_t{1} << 32) != 0 || Module.findFunction(Address).empty())
    return createStringError("it calls 0x" + utohexstr(Address) + ", where there is no function");
  return getProgram(Module.findFunction(Address));
}

/// Through a buffer, the stack pointer counts the bytes of all lanes.
void Device::enter(run::Wave &Entered) {
  const Subtarget &STI = Entered.getFunction().getSubtarget();
  bool CountsOneLane = false;
  for (const auto &[Each, Holds] : zip(Description.Predicates, STI.Predicates))
    CountsOneLane |= Holds && Description.str(Each.Name) == "HasFlatScratch";
  Entered.setRegister(findRegister("sgpr32"),
                      Entered.getFrameEnd() * (CountsOneLane ? 1 : Facts.getWaveSize(STI)));
}

Error Device::observe(run::Wave &From, const MachineInstr & /*MI*/, StringRef Event) {
  // Waves take turns and see one memory, so these change nothing.
  if (is_contained<StringRef>({"end", "return", "fence", "compiler barrier", "wave barrier",
                               "scheduling barrier", "stack up", "stack down", "nop", "sleep",
                               "setprio", "waitcnt", "cycle counter", "steady counter"},
                              Event) ||
      Event.starts_with("hint ") || (Event == "unreachable" && From.getActive() == 0))
    return Error::success();
  if (Event == "unreachable" || Event == "trap")
    return createStringError(Event == "trap" ? "the kernel traps" : "a lane gets where none may");
  return createStringError("it cannot be run: the event '" + Event + "' is not modelled");
}

} // namespace tessel

// Sets a kernel's arguments and registers up, and runs its groups one after another.
#include "Device.h"

#include "tessel/Support/Diagnostic.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace tessel {

static constexpr uint64_t MaxLocalBytes = 1 << 20;

static void put(MutableArrayRef<uint8_t> Bytes, uint64_t Offset, unsigned Size, uint64_t Value) {
  for (unsigned Byte = 0; Byte != Size; ++Byte)
    Bytes[Offset + Byte] = Value >> Byte * 8;
}

static void forEachKey(yaml::Node *Node, function_ref<void(StringRef, yaml::Node *)> Visit) {
  if (auto *Map = dyn_cast_or_null<yaml::MappingNode>(Node))
    for (yaml::KeyValueNode &Each : *Map)
      if (const auto *Key = dyn_cast_or_null<yaml::ScalarNode>(Each.getKey()))
        Visit(Key->getRawValue().trim("'\" "), Each.getValue());
}

static StringRef getText(const yaml::Node *Node) {
  const auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(Node);
  return Scalar ? Scalar->getRawValue().trim("'\" ") : "";
}

/// The reader has found it to be sound YAML.
Device::KernelInfo Device::readInfo(const FunctionDocument &Document) const {
  KernelInfo Info;
  const FunctionDocument::Entry *Entry = Document.find("machineFunctionInfo");
  SourceMgr Sources;
  yaml::Stream Stream(Entry ? Entry->Text : "", Sources);
  const auto ReadInput = [&](StringRef Name, yaml::Node *Fields) {
    forEachKey(Fields, [&](StringRef Key, yaml::Node *Value) {
      if (Key == "reg")
        Info.Inputs[Name].Reg = findRegister(getText(Value));
      if (uint32_t Mask = 0; Key == "mask" && !getText(Value).getAsInteger(0, Mask) && Mask != 0)
        Info.Inputs[Name].Shift = countr_zero(Mask);
    });
  };
  forEachKey(Stream.begin()->getRoot(), [&](StringRef, yaml::Node *Fields) {
    forEachKey(Fields, [&](StringRef Key, yaml::Node *Value) {
      if (Key == "ldsSize")
        getText(Value).getAsInteger(0, Info.LocalSize);
      if (Key == "argumentInfo")
        forEachKey(Value, ReadInput);
    });
  });
  return Info;
}

/// Buffers in local memory go behind the kernel's own variables.
Expected<uint64_t> Device::writeArguments(StringRef Kernel, const Launch &Shape, KernelInfo &Info) {
  using Parameter = KernelSignature::Parameter;
  const KernelSignature Wanted = Module.getSignature(Kernel);
  if (Wanted.Parameters.size() != Arguments.size())
    return createStringError(formatv("'{0}' takes {1} arguments, not {2}", Kernel,
                                     Wanted.Parameters.size(), Arguments.size()));
  for (const auto &[Index, Own, Given] : enumerate(Wanted.Parameters, Arguments)) {
    if (Given.IsBuffer == (Own.Kind == Parameter::Value))
      return createStringError(formatv("argument {0} of '{1}' must be {2}", Index, Kernel,
                                       Given.IsBuffer ? "a value" : "a buffer"));
    if (!Given.IsBuffer && Given.Bytes.size() != Own.Size)
      return createStringError(formatv("argument {0} of '{1}' has {2} bytes, not {3}", Index,
                                       Kernel, Own.Size, Given.Bytes.size()));
  }
  constexpr unsigned HiddenSize = 256;
  const uint64_t Hidden = alignTo(Wanted.Size, 8);
  std::vector<uint8_t> Bytes(Hidden + HiddenSize);
  for (const auto &[Own, Given, Address] : zip(Wanted.Parameters, Arguments, Buffers)) {
    if (Own.Kind == Parameter::LocalBuffer) {
      const uint64_t Start = alignTo(Info.LocalSize, 16);
      put(Bytes, Own.Offset, 4, Start);
      Info.LocalSize = Start + Given.Bytes.size();
    } else if (Own.Kind == Parameter::Buffer) {
      put(Bytes, Own.Offset, std::min<uint64_t>(Own.Size, 8), Address);
    } else {
      copy(Given.Bytes, &Bytes[Own.Offset]);
    }
  }
  if (Shape.Layout == Launch::Hidden::Libclc ||
      (Shape.Layout == Launch::Hidden::Guessed && Module.readsSizesFromPacket())) {
    put(Bytes, Hidden, 4, Shape.NumDimensions);
  } else {
    for (uint64_t Axis = 0; Axis != 3; ++Axis) {
      put(Bytes, Hidden + 4 * Axis, 4, Shape.Global[Axis] / Shape.Local[Axis]);
      put(Bytes, Hidden + 12 + 2 * Axis, 2, Shape.Local[Axis]);
      put(Bytes, Hidden + 18 + 2 * Axis, 2, Shape.Global[Axis] % Shape.Local[Axis]);
    }
    put(Bytes, Hidden + 64, 2, Shape.NumDimensions);
  }
  return Memory.add("the kernel's arguments", std::move(Bytes), /*IsConstant=*/true);
}

static std::vector<uint8_t> makeDispatchPacket(const Launch &Shape, uint64_t LocalSize,
                                               uint64_t Arguments) {
  std::vector<uint8_t> Bytes(64);
  put(Bytes, 2, 2, Shape.NumDimensions);
  for (uint64_t Axis = 0; Axis != 3; ++Axis) {
    put(Bytes, 4 + 2 * Axis, 2, Shape.Local[Axis]);
    put(Bytes, 12 + 4 * Axis, 4, Shape.Global[Axis]);
  }
  put(Bytes, 28, 4, LocalSize);
  put(Bytes, 40, 8, Arguments);
  return Bytes;
}

/// The three numbers of a work-item may share a register.
void Device::setWorkItems(run::Wave &Own, const KernelInfo &Info, const Extent &Size,
                          uint64_t First) const {
  for (unsigned Lane = 0; Lane != run::MaxLanes; ++Lane) {
    SmallDenseMap<unsigned, uint64_t> Values;
    uint64_t Item = First + Lane;
    for (const auto &[Name, Length] :
         zip(std::array{"workItemIDX", "workItemIDY", "workItemIDZ"}, Size)) {
      const InputRegister In = Info.Inputs.lookup(Name);
      Values[In.Reg] |= Item % Length << In.Shift;
      Item /= Length;
    }
    for (const auto &[Reg, Value] : Values)
      if (Reg)
        Own.setRegister(Reg, Lane, Value);
  }
}

/// Waves take turns, so that one may wait for what another stores.
static Error runGroup(std::deque<run::Wave> &Waves, uint64_t MaxSteps) {
  using State = run::Wave::State;
  constexpr uint64_t Turn = 10000;
  std::vector<State> States(Waves.size(), State::Running);
  while (!all_of(States, [](State Each) { return Each == State::Ended; })) {
    const bool IsBarrierOpen = !is_contained(States, State::Running);
    for (const auto &[Own, Now] : zip(Waves, States)) {
      if (Now == State::Ended || (Now == State::AtBarrier && !IsBarrierOpen))
        continue;
      if (Own.getNumSteps() >= MaxSteps)
        return makeError(Own.getLast() ? Own.getFunction().getLocation(*Own.getLast()) : nullptr,
                         "a wave has not ended after " + Twine(MaxSteps) +
                             " instructions (in function: " + Own.getFunction().Name +
                             "); -max-steps allows more");
      if (Error Fault = Own.run(std::min(Turn, MaxSteps - Own.getNumSteps())).moveInto(Now))
        return Fault;
    }
  }
  return Error::success();
}

Error Device::launch(StringRef Kernel, const Launch &Shape) {
  Expected<run::Program *> Entry = getProgram(Kernel);
  if (!Entry)
    return Entry.takeError();
  const MachineFunction &MF = (*Entry)->MF;
  KernelInfo Info = readInfo(*MF.Source);
  Expected<uint64_t> Segment = writeArguments(Kernel, Shape, Info);
  if (!Segment)
    return Segment.takeError();
  if (Info.LocalSize > MaxLocalBytes)
    return createStringError("a group may have at most 1 MiB of local memory");
  const uint64_t Packet =
      Memory.add("the dispatch packet", makeDispatchPacket(Shape, Info.LocalSize, *Segment),
                 /*IsConstant=*/true);
  const unsigned WaveSize = Facts.getWaveSize(MF.getSubtarget());
  Extent Counts = {};
  for (const auto &[Count, Global, Local] : zip(Counts, Shape.Global, Shape.Local))
    Count = divideCeil(Global, Local);

  for (uint64_t Number = 0; Number != uint64_t{Counts[0]} * Counts[1] * Counts[2]; ++Number) {
    Extent Group = {};
    Extent Size = {};
    for (uint64_t Axis = 0, Rest = Number; Axis != 3; Rest /= Counts[Axis++]) {
      Group[Axis] = Rest % Counts[Axis];
      Size[Axis] =
          std::min(Shape.Local[Axis], Shape.Global[Axis] - Group[Axis] * Shape.Local[Axis]);
    }
    Memory.startGroup(Info.LocalSize);
    std::deque<run::Wave> Waves;
    for (unsigned First = 0, Items = Size[0] * Size[1] * Size[2]; First < Items;
         First += WaveSize) {
      run::Wave &Own = Waves.emplace_back(
          *this, **Entry, maskTrailingOnes<uint64_t>(std::min(Items - First, WaveSize)), First);
      for (const auto &[Name, Value] :
           {std::pair<StringRef, uint64_t>("kernargSegmentPtr", *Segment),
            {"dispatchPtr", Packet},
            {"dispatchID", 0},
            {"LDSKernelId", Module.getKernelId(Kernel)},
            {"workGroupIDX", Group[0]},
            {"workGroupIDY", Group[1]},
            {"workGroupIDZ", Group[2]}})
        if (const PhysReg Reg = Info.Inputs.lookup(Name).Reg)
          Own.setRegister(Reg, Value);
      // Some processors keep the group's numbers in registers of the trap handler.
      Own.setRegister(findRegister("ttmp9"), Group[0]);
      Own.setRegister(findRegister("ttmp7"), Group[2] << 16 | Group[1]);
      Own.setRegister(findRegister("ttmp8"), First / WaveSize << 25);
      Own.setRegister(findRegister("src_shared_base"), DeviceMemory::LocalWindow << 32);
      Own.setRegister(findRegister("src_private_base"), DeviceMemory::PrivateWindow << 32);
      setWorkItems(Own, Info, Size, First);
    }
    if (Error Fault = runGroup(Waves, Shape.MaxSteps))
      return Fault;
  }
  return Error::success();
}

} // namespace tessel

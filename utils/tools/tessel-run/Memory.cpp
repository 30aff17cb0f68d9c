#include "Memory.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessel {

/// What memory holds that nothing has written.
static constexpr uint8_t Garbage = 0xcd;

uint64_t DeviceMemory::add(std::string Name, std::vector<uint8_t> Bytes, bool IsConstant) {
  Objects.push_back({std::move(Name), std::move(Bytes), IsConstant});
  return uint64_t{Objects.size()} << 32;
}

void DeviceMemory::startGroup(size_t LocalSize) {
  Local.Bytes.assign(LocalSize, Garbage);
  Private.clear();
}

/// A compiler may widen a load to its alignment, so that may reach past the end.
Error DeviceMemory::copy(Object &In, uint64_t Offset, const run::Access &Made, bool Stores) {
  const size_t Size = Made.Bytes.size();
  const size_t Inside = Offset < In.Bytes.size() ? std::min(In.Bytes.size() - Offset, Size) : 0;
  const char *Verb = Stores ? "stores" : "loads";
  if (Inside == 0 || (Inside != Size && (Stores || Offset % Size != 0)))
    return createStringError(formatv("{0} {1} bytes at offset {2} of {3}, which has {4}", Verb,
                                     Size, static_cast<int64_t>(Offset), In.Name, In.Bytes.size()));
  if (Stores && In.IsConstant)
    return createStringError("stores to " + In.Name + ", which is constant");
  if (Stores)
    llvm::copy(Made.Bytes, &In.Bytes[Offset]);
  else
    std::fill(std::copy_n(&In.Bytes[Offset], Inside, Made.Bytes.begin()), Made.Bytes.end(),
              Garbage);
  return Error::success();
}

Error DeviceMemory::accessGlobal(uint64_t Address, const run::Access &Made, bool Stores) {
  const uint64_t Nearest = (Address + (uint64_t{1} << 31)) >> 32;
  if (Nearest == 0 || Nearest > Objects.size())
    return createStringError(
        formatv("{0} at {1:x}, where there is nothing", Stores ? "stores" : "loads", Address));
  return copy(Objects[Nearest - 1], Address - (Nearest << 32), Made, Stores);
}

Error DeviceMemory::accessPrivate(const run::Wave &From, uint64_t Address, const run::Access &Made,
                                  bool Stores) {
  constexpr uint64_t MostPerLane = 1 << 20;
  constexpr uint64_t ForArguments = 1 << 12;
  const uint64_t End = From.getFrameEnd() + (From.getFunction().HasCalls ? ForArguments : 0);
  if (End > MostPerLane)
    return createStringError("needs more than 1 MiB of private memory");
  Object &Own = Private[{&From, Made.Lane}];
  if (Own.Name.empty())
    Own.Name = "its private memory";
  // A callee's arguments stay when the frame is smaller than that of its caller.
  Own.Bytes.resize(std::max<size_t>(Own.Bytes.size(), End), Garbage);
  return copy(Own, Address, Made, Stores);
}

/// The address is all that the meanings put together: a scalar load's offset and descriptor, or
/// else the vector offset, the scalar offset, the index, whether that counts, and the descriptor.
Error DeviceMemory::accessBuffer(const run::Access &Made, bool Stores) {
  const APInt Parts(5 * 64, Made.Address);
  const bool IsScalar = Made.Address.size() == 4;
  const APInt Descriptor = Parts.extractBits(128, IsScalar ? 64 : 129);
  const uint64_t Stride = Descriptor.extractBitsAsZExtValue(14, 48);
  const uint64_t Records = Descriptor.extractBitsAsZExtValue(32, 64);
  const uint64_t Index = IsScalar ? 0 : Parts.extractBitsAsZExtValue(32, 96);
  const uint64_t Offset = Made.Address.front();
  if (Descriptor.extractBitsAsZExtValue(2, 62) != 0 || Descriptor[119])
    return createStringError("uses a buffer that is swizzled, which is not modelled");
  if (Stride == 0 ? Offset + Made.Bytes.size() > Records : Index >= Records) {
    if (!Stores)
      llvm::fill(Made.Bytes, 0);
    return Error::success();
  }
  return accessGlobal(Descriptor.extractBitsAsZExtValue(48, 0) + Index * Stride + Offset +
                          (IsScalar ? 0 : Parts.extractBitsAsZExtValue(32, 64)),
                      Made, Stores);
}

Error DeviceMemory::access(const run::Wave &From, const run::Access &Made, bool Stores) {
  enum Space : uint8_t { Flat = 0, Global = 1, LocalSpace = 3, PrivateSpace = 5, Buffer = 8 };
  const uint64_t Address = Made.Address.front();
  const auto IsIn = [&](Space Own, uint64_t Window) {
    return Made.Space == Own || (Made.Space == Flat && Address >> 32 == Window);
  };
  if (IsIn(LocalSpace, LocalWindow))
    return copy(Local, Lo_32(Address), Made, Stores);
  if (IsIn(PrivateSpace, PrivateWindow))
    return accessPrivate(From, Lo_32(Address), Made, Stores);
  if (Made.Space == Flat || Made.Space == Global)
    return accessGlobal(Address, Made, Stores);
  if (Made.Space == Buffer)
    return accessBuffer(Made, Stores);
  return createStringError("uses address space " + Twine(Made.Space) + ", which is not modelled");
}

} // namespace tessel

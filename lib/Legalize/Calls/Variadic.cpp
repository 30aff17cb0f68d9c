// What a variadic function does with the arguments that it has not named.
#include "CallLowering.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;
using Access = MachineMemOperand;

void CallLowering::saveRegisters(Builder &B, uint32_t Object, ArrayRef<PhysReg> Free, LLT Type) {
  const VReg Area = getAddressOf(B, Object);
  for (const auto [Index, Reg] : enumerate(Free)) {
    MF->LiveIns.push_back({Reg});
    const auto Offset = static_cast<int64_t>(Index * Type.getSizeInBits() / 8);
    const VReg Saved = B.value(COPY, Type, MO::physical(Reg));
    B.store(Saved, B.offset(Area, Offset), describeObject(Object, Type, Offset, Access::Store));
  }
}

/// The registers that no named argument took go just below the arguments on the stack. Where values
/// are passed whole, each kind has an area of its own instead.
void CallLowering::saveVariadic(Builder &B, const Assignment &Places) {
  const ArrayRef<PhysReg> Free = Places.getFreeIntegers();
  const int64_t WordSize = Word.getSizeInBits() / 8;
  if (Free.empty() || OwnRules->ResultAddress)
    FirstVariadic = createFixedObject(WordSize, static_cast<int64_t>(OwnStackSize), false);
  if (OwnRules->ResultAddress) {
    const auto Save = [&](ArrayRef<PhysReg> List, unsigned Bits) -> std::optional<uint32_t> {
      if (List.empty())
        return std::nullopt;
      const uint32_t Object = createObject(List.size() * Bits / 8, Bits / 8);
      saveRegisters(B, Object, List, LLT::scalar(Bits));
      return Object;
    };
    SaveAreas = {
        Save(Free, Word.getSizeInBits()),
        Save(Places.getFreeFloats(), OwnRules->Floats.empty() ? 0 : OwnRules->Floats.back().Bits)};
    return;
  }
  if (Free.empty())
    return;
  int64_t Size = std::ssize(Free) * WordSize;
  FirstVariadic = createFixedObject(Size, -Size, false);
  // The frame below stays aligned.
  if (Free.size() % 2 != 0) {
    Size += WordSize;
    createFixedObject(WordSize, -Size, true);
  }
  MF->InfoChanges.emplace_back(Can.getFacts().SaveAreaKey, std::to_string(Size));
  saveRegisters(B, FirstVariadic, Free, Word);
}

/// A list starts with the address of the next argument in memory. Where there are save areas, their
/// ends follow, and then in half a word each how far back from those the next register lies.
void CallLowering::startList(Builder &B, VReg Address) {
  const int64_t WordSize = Word.getSizeInBits() / 8;
  const auto Write = [&](VReg Value, int64_t Offset) {
    B.store(Value, B.offset(Address, Offset),
            describeAccess(MF->getType(Value), MinAlign(WordSize, Offset), Access::Store));
  };
  Write(getAddressOf(B, FirstVariadic), 0);
  if (!OwnRules->ResultAddress)
    return;
  uint64_t Distances = 0;
  for (const auto &[Index, Area] : enumerate(SaveAreas)) {
    if (!Area)
      continue;
    const int64_t Size = MF->StackObjects[*Area].Size;
    Write(B.offset(getAddressOf(B, *Area), Size), WordSize * (1 + static_cast<int64_t>(Index)));
    Distances |= (-Size & maskTrailingOnes<uint64_t>(4 * WordSize)) << 4 * WordSize * Index;
  }
  Write(B.constant(Word, static_cast<int64_t>(Distances)), 3 * WordSize);
}

} // namespace tessel::legalize

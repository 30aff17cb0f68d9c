// What the stores just ahead of an access are good for. Stores of constants to neighbouring places
// become one, and a load takes its value from the copy that has just written it.
#include "Driver.h"

#include "tessel/MatchTable/Queries.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;

/// How many instructions are looked at, which keeps the time linear.
constexpr unsigned MaxLookBack = 32;

/// The bytes that an access touches, from a base of which only its identity is known.
struct AccessedBytes {
  AccessedBytes(const MachineFunction &MF, const MachineInstr &Store)
      : Size(MF.getMemOperands(Store).front().MemoryType.getSizeInBits() / 8) {
    const auto [Address, Offset] = splitAddress(MF, Store.getReg(1));
    Start = Offset;
    const MachineInstr *Index = findDef(MF, Address, G_FRAME_INDEX);
    // Objects that the calling convention places may overlap.
    const bool IsApart =
        Index && !MF.Source && !MF.StackObjects[Index->getOperand(1).Value].FixedOffset;
    Base = IsApart ? ~Index->getOperand(1).Value : indexOf(Address);
  }

  /// Negative for a stack object.
  int64_t Base;
  int64_t Start = 0;
  int64_t Size;
};

static bool isPlain(const MachineFunction &MF, const MachineInstr &MI, Opcode Opc = G_STORE) {
  if (MI.getOpcode() != Opc)
    return false;
  const MachineMemOperand &Access = MF.getMemOperands(MI).front();
  return !Access.isAtomic() &&
         !Access.is(MachineMemOperand::Volatile | MachineMemOperand::NonTemporal);
}

bool Driver::mergeStores(MachineInstr &Low, MachineInstr &High, unsigned Bits) {
  const MachineOperand *First = findConstant(*MF, Low.getReg(0));
  const MachineOperand *Second = findConstant(*MF, High.getReg(0));
  if (!First || !Second)
    return false;
  const int64_t Both = SignExtend64((First->Value & maskTrailingOnes<uint64_t>(Bits)) |
                                        static_cast<uint64_t>(Second->Value) << Bits,
                                    2 * Bits);
  // The constant must not cost more than the store that it spares.
  constexpr unsigned CheapBits = 12;
  if (!isInt<CheapBits>(Both) && (Bits == 32 || First->Value == 0 || First->Value == Second->Value))
    return false;
  // Of what is known of two accesses, only where they are holds for the one.
  const MachineMemOperand &Old = MF->getMemOperands(Low).front();
  MachineMemOperand Access =
      describeAccess(LLT::scalar(2 * Bits), uint64_t{1} << Old.LogAlign, MachineMemOperand::Store);
  Access.AddressSpace = Old.AddressSpace;
  Access = alignObject(Low.getReg(1), Access, Bits / 4);
  if (!isAligned(Access))
    return false;
  B.store(B.constant(LLT::scalar(getWholeBits(2 * Bits)), Both), Low.getReg(1), Access);
  return true;
}

/// The earlier store moves down to the later one, past stores to other places from the same base.
bool Driver::mergeStore(MachineInstr &MI) {
  const AccessedBytes Own(*MF, MI);
  if (16 * Own.Size > WordBits || !isPlain(*MF, MI))
    return false;
  unsigned Distance = 0;
  bool MayPrecede = true, MayFollow = true;
  for (MachineInstr *Other = MI.getPrev(); Other && Distance != MaxLookBack;
       Other = Other->getPrev()) {
    const table::Instr &Desc = MF->getDesc(*Other);
    Distance += !Desc.is(table::IsDebug);
    if (Desc.is(table::IsDebug) || (Desc.is(table::IsGeneric) && isPureValue(*Other, Desc)))
      continue;
    if (!isPlain(*MF, *Other))
      return false;
    const AccessedBytes Earlier(*MF, *Other);
    if (Earlier.Base != Own.Base)
      return false;
    const int64_t Offset = Earlier.Start - Own.Start;
    if (Earlier.Size == Own.Size &&
        ((MayPrecede && Offset == -Own.Size && mergeStores(*Other, MI, 8 * Own.Size)) ||
         (MayFollow && Offset == Own.Size && mergeStores(MI, *Other, 8 * Own.Size)))) {
      MF->destroy(*Other);
      return true;
    }
    MayPrecede &= Offset >= 0 || Offset + Earlier.Size <= -Own.Size;
    MayFollow &= Offset >= 2 * Own.Size || Offset + Earlier.Size <= Own.Size;
  }
  return false;
}

bool Driver::forwardStore(MachineInstr &Load) {
  if (!isPlain(*MF, Load, G_LOAD) || getBits(Load.getReg(0)) > WordBits)
    return false;
  const AccessedBytes Own(*MF, Load);
  unsigned Distance = 0;
  for (MachineInstr *Other = Load.getPrev(); Other && Distance != MaxLookBack;
       Other = Other->getPrev()) {
    const table::Instr &Desc = MF->getDesc(*Other);
    Distance += !Desc.is(table::IsDebug);
    if (Desc.is(table::IsDebug) || isPlain(*MF, *Other, G_LOAD) ||
        (Desc.is(table::IsGeneric) && isPureValue(*Other, Desc)))
      continue;
    if (!isPlain(*MF, *Other))
      return false;
    const AccessedBytes Stored(*MF, *Other);
    if (Stored.Base != Own.Base && (Stored.Base >= 0 || Own.Base >= 0))
      return false;
    if (Stored.Base != Own.Base || Stored.Start >= Own.Start + Own.Size ||
        Own.Start >= Stored.Start + Stored.Size)
      continue;
    const LLT Type = MF->getType(Load.getReg(0));
    return Stored.Start == Own.Start && Stored.Size >= Own.Size &&
           MF->getType(Other->getReg(0)).isScalar() && isNative(Other->getReg(0)) &&
           replace(Load.getReg(0),
                   B.asType(B.resize(G_ANYEXT, Other->getReg(0), Type.getSizeInBits()), Type));
  }
  return false;
}

} // namespace tessel::legalize

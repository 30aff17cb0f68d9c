// memcpy, memmove and memset: a few accesses if the size is small, and otherwise a call.
#include "Driver.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

/// The function's own objects can be given the alignment that suits it.
MachineMemOperand Driver::alignObject(VReg Address, MachineMemOperand Access, uint64_t Size) {
  const auto [Base, Offset] = splitAddress(*MF, Address);
  const MachineInstr *Index = findDef(*MF, Base, G_FRAME_INDEX);
  if (!Index || MF->Source)
    return Access;
  StackObject &Object = MF->StackObjects[Index->getOperand(1).Value];
  if (!Object.FixedOffset)
    Object.Alignment =
        std::max(Object.Alignment, std::min<uint64_t>(WordBits / 8, bit_floor(Size)));
  Access.LogAlign =
      std::max<unsigned>(Access.LogAlign, Log2_64(MinAlign(Object.Alignment, Offset)));
  return Access;
}

bool Driver::expandBlockCopy(MachineInstr &MI, uint64_t Size) {
  const bool Fills = MI.getOpcode() == G_MEMSET;
  constexpr uint64_t MaxInlineBytes = 1 << 16;
  const size_t MaxPieces = MI.getOpcode() == G_MEMCPY_INLINE              ? MaxInlineBytes
                           : MF->getBlock(MI.getBlock()).OptimizesForSize ? 4
                                                                          : 8;
  if (Size > MaxPieces * WordBits / 8 || MI.Memory.Count != (Fills ? 1 : 2))
    return false;
  const MachineMemOperand Write = alignObject(MI.getReg(0), MF->getMemOperands(MI).front(), Size);
  const MachineMemOperand Read =
      Fills ? Write : alignObject(MI.getReg(1), MF->getMemOperands(MI).back(), Size);

  SmallVector<std::pair<uint64_t, LLT>, 8> Steps;
  for (uint64_t Done = 0; Done != Size; Done += Steps.back().second.getSizeInBits() / 8) {
    if (Steps.size() == MaxPieces)
      return false;
    const uint64_t Left = 8 * (Size - Done);
    Steps.emplace_back(Done, LLT::scalar(std::min(getPieceBits(Write, Done, Left),
                                                  getPieceBits(Read, Done, Left))));
  }

  BlockHasCopy = Options.Optimizes;
  Registers Values;
  if (Fills && Size != 0) {
    const unsigned Bits = Steps.front().second.getSizeInBits();
    const MO *Byte = findConstant(*MF, MI.getReg(1));
    constexpr uint64_t EachByte = ~uint64_t{0} / 0xff;
    Values.assign(Steps.size(),
                  Byte ? B.constant(Word, SignExtend64((Byte->Value & 0xff) * EachByte, Bits))
                       : B.withConstant(G_MUL, B.resize(G_ZEXT, MI.getReg(1), WordBits),
                                        static_cast<int64_t>(EachByte >> (64 - Bits))));
  }
  // Loads go first where the blocks may overlap, and elsewhere a few at a time.
  constexpr size_t Batch = 8;
  for (size_t Index = 0; Index != Steps.size(); ++Index) {
    if (!Fills && Index % Batch == 0)
      for (const auto &[Offset, Type] : ArrayRef(Steps).drop_front(Index).take_front(Batch))
        Values.push_back(B.load(Word, B.offset(MI.getReg(1), static_cast<int64_t>(Offset)),
                                getPiece(Read, Offset, Type)));
    const auto [Offset, Type] = Steps[Index];
    B.store(Values[Index], B.offset(MI.getReg(0), static_cast<int64_t>(Offset)),
            getPiece(Write, Offset, Type));
  }
  return true;
}

bool Driver::visitBlockCopy(MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  if (const MO *Size = findConstant(*MF, MI.getReg(2)))
    if (expandBlockCopy(MI, Size->Value & maskTrailingOnes<uint64_t>(std::min(Size->Id, 64U))))
      return true;
  if (Opc == G_MEMCPY_INLINE)
    return fail(MI, "it is too large to be inlined");
  const VReg Second = Opc == G_MEMSET ? B.resize(G_ZEXT, MI.getReg(1), WordBits) : MI.getReg(1);
  return callSymbol(MI,
                    Opc == G_MEMSET    ? "memset"
                    : Opc == G_MEMMOVE ? "memmove"
                                       : "memcpy",
                    {{MI.getReg(0)}, {Second}, {B.resize(G_ZEXT, MI.getReg(2), WordBits)}}, {});
}

} // namespace tessel::legalize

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
  const size_t MaxPieces = MI.getOpcode() == G_MEMCPY_INLINE
                               ? MaxInlineBytes
                               : Facts->getBlockPieces(MF->getBlock(MI.getBlock()).OptimizesForSize,
                                                       MI.getOpcode() == G_MEMMOVE);
  if (Size > MaxPieces * std::max(WordBits, Facts->BlockBits) / 8 ||
      MI.Memory.Count != (Fills ? 1 : 2))
    return false;
  const MachineMemOperand Write = alignObject(MI.getReg(0), MF->getMemOperands(MI).front(), Size);
  const MachineMemOperand Read =
      Fills ? Write : alignObject(MI.getReg(1), MF->getMemOperands(MI).back(), Size);

  // A vector to fill with must be made first, which pays only for several.
  const bool UsesVectors = Facts->BlockBits && 8 * Size >= Facts->BlockBits * (Fills ? 2 : 1);
  const LLT Vector = LLT::vector(std::max(Facts->BlockBits / 8, 2U), LLT::scalar(8));
  SmallVector<std::pair<uint64_t, LLT>, 8> Steps;
  for (uint64_t Done = 0; Done != Size; Done += Steps.back().second.getSizeInBits() / 8) {
    if (Steps.size() == MaxPieces)
      return false;
    // The last piece may start within the one before.
    if (const uint64_t Rest = bit_ceil(Size - Done);
        Facts->AllowsMisaligned && Done != 0 && 8 * Rest <= Steps.back().second.getSizeInBits() &&
        !Write.is(MachineMemOperand::Volatile))
      Done = Size - Rest;
    const uint64_t Left = 8 * (Size - Done);
    Steps.emplace_back(Done, UsesVectors && Left >= Facts->BlockBits
                                 ? Vector
                                 : LLT::scalar(std::min(getPieceBits(Write, Done, Left),
                                                        getPieceBits(Read, Done, Left))));
  }
  BlockHasCopy = Options.Optimizes;
  const auto GetHolder = [&](LLT Piece) {
    return Piece.isVector() ? Piece : LLT::scalar(getWholeBits(Piece.getSizeInBits()));
  };
  Registers Values;
  if (Fills && Size != 0) {
    const unsigned Bits = std::min(Steps.front().second.getSizeInBits(), WordBits);
    const LLT Type = GetHolder(LLT::scalar(Bits));
    const MO *Byte = findConstant(*MF, MI.getReg(1));
    constexpr uint64_t EachByte = ~uint64_t{0} / 0xff;
    const VReg Integer =
        Byte ? B.constant(Type, SignExtend64((Byte->Value & 0xff) * EachByte, Bits))
             : B.withConstant(G_MUL, B.resize(G_ZEXT, MI.getReg(1), Type.getSizeInBits()),
                              static_cast<int64_t>(EachByte >> (64 - Bits)));
    const VReg Bytes =
        UsesVectors
            ? B.valueOfList(G_BUILD_VECTOR, Vector,
                            Registers(Vector.getNumElements(), B.resize(G_ANYEXT, MI.getReg(1), 8)))
            : Integer;
    for (const LLT Each : make_second_range(Steps))
      Values.push_back(Each.isVector() ? Bytes : Integer);
  }
  // Loads go first where the blocks may overlap, and elsewhere a few at a time.
  constexpr size_t Batch = 8;
  for (size_t Index = 0; Index != Steps.size(); ++Index) {
    if (!Fills && Index % Batch == 0)
      for (const auto &[Offset, Type] : ArrayRef(Steps).drop_front(Index).take_front(Batch))
        Values.push_back(B.load(GetHolder(Type),
                                B.offset(MI.getReg(1), static_cast<int64_t>(Offset)),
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
  const VReg Second = Opc == G_MEMSET ? B.resize(G_ZEXT, MI.getReg(1), LeastBits) : MI.getReg(1);
  return callSymbol(MI,
                    Opc == G_MEMSET    ? "memset"
                    : Opc == G_MEMMOVE ? "memmove"
                                       : "memcpy",
                    {{MI.getReg(0)}, {Second}, {B.resize(G_ZEXT, MI.getReg(2), WordBits)}}, {});
}

} // namespace tessel::legalize

// A load is legal ahead of banks if either unit could do it. Where the chosen one cannot, the load
// is widened, or taken in pieces.
#include "Driver.h"

using namespace llvm;

namespace tessel::lanes {

using namespace TargetOpcode;
using MO = MachineOperand;

static LLT getWords(unsigned Count) { return Count == 1 ? Word : LLT::vector(Count, Word); }

Form Driver::findFormOfLoad(const MachineInstr &MI) {
  Form Own = Can.of(MI);
  const ArrayRef<MachineMemOperand> Accesses = MF->getMemOperands(MI);
  if (Accesses.size() != 1 || !Facts.allowsScalarLoad(Accesses.front())) {
    Own.CanBeScalar = false;
  } else if (!Own.CanBeScalar && !Accesses.front().is(MachineMemOperand::Volatile)) {
    const unsigned Bits = Accesses.front().MemoryType.getSizeInBits();
    Own.CanBeScalar =
        (Bits % 32 == 0 || MF->getType(MI.getReg(0)).getSizeInBits() <= 32) && Bits != 0 &&
        Can.ofLoad(Word, MI.getReg(1), legalize::getPiece(Accesses.front(), 0, Word)).CanBeScalar;
  }
  return Own;
}

/// The word that is aligned around a value lies in the same page.
bool Driver::widenLoad(MachineInstr &MI) {
  LaneBuilder B = ahead(MI, Facts.Scalar);
  const MachineMemOperand Access = MF->getMemOperands(MI).front();
  const unsigned Bits = Access.MemoryType.getSizeInBits();
  VReg Value = B.add(G_LOAD, {MO::def(B.create(Word)), MI.getOperand(1)},
                     MF->addMemOperands(legalize::getPiece(Access, 0, Word)))
                   .getReg(0);
  if (MI.getOpcode() == G_SEXTLOAD)
    Value = B.value(G_SEXT_INREG, Word, Value, MO::imm(Bits));
  else if (MI.getOpcode() == G_ZEXTLOAD)
    Value = B.value(G_AND, Word, Value, B.constant(Word, maskTrailingOnes<uint32_t>(Bits)));
  B.joinWords(MI.getReg(0), Value);
  return true;
}

/// Gives whether it has built what stands for MI.
bool Driver::reshapeLoad(MachineInstr &MI) {
  if (!is_contained<Opcode>({G_LOAD, G_ZEXTLOAD, G_SEXTLOAD}, MI.getOpcode()) ||
      MI.Memory.Count != 1)
    return false;
  const VReg Result = MI.getReg(0);
  const VReg Address = MI.getReg(1);
  const auto Fits = [&](Form Own) { return isScalar(Result) ? Own.CanBeScalar : Own.CanBeVector; };
  const MachineMemOperand Access = MF->getMemOperands(MI).front();
  const unsigned Bits = Access.MemoryType.getSizeInBits();
  if (Fits(Can.of(MI)) || Access.isAtomic())
    return false;
  if (Bits < 32)
    return isScalar(Result) && widenLoad(MI);
  if (Bits % 32 != 0 || Bits != MF->getType(Result).getSizeInBits())
    return false;

  LaneBuilder B = ahead(MI, getBank(Result));
  LaneBuilder ForAddress = B.in(getBank(Address));
  Registers Words;
  for (const unsigned Count = Bits / 32; Words.size() < Count;) {
    const auto Offset = static_cast<int64_t>(Words.size() * 4);
    const auto GetPiece = [&](unsigned Size) {
      return legalize::getPiece(Access, Offset, getWords(Size));
    };
    const auto CanLoad = [&](unsigned Size) {
      return Fits(Can.ofLoad(getWords(Size), Address, GetPiece(Size)));
    };
    unsigned Size = Count - Words.size();
    if (const unsigned Wider = bit_ceil(Size);
        isScalar(Result) && !CanLoad(Size) && Wider * 4 <= 1ULL << GetPiece(Size).LogAlign)
      Size = Wider;
    while (Size > 1 && !CanLoad(Size))
      Size = bit_floor(Size - 1);
    const LLT Pointer = MF->getType(Address);
    const VReg At =
        Offset == 0
            ? Address
            : ForAddress.value(G_PTR_ADD, Pointer, Address,
                               ForAddress.constant(LLT::scalar(Pointer.getSizeInBits()), Offset));
    const MachineInstr &Load = B.add(G_LOAD, {MO::def(B.create(getWords(Size))), MO::use(At)},
                                     MF->addMemOperands(GetPiece(Size)));
    append_range(Words, B.split(Load.getReg(0), Word));
  }
  B.joinWords(Result, ArrayRef(Words).take_front(Bits / 32));
  return true;
}

} // namespace tessel::lanes

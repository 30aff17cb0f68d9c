// Loads and stores that are too wide, of an odd size, or not aligned.
#include "Driver.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

bool Driver::isAligned(const MachineMemOperand &Access) const {
  return uint64_t{8} << Access.LogAlign >= Access.MemoryType.getSizeInBits() ||
         Facts->AllowsMisaligned;
}

/// The most that one access can take of the Bits from byte Offset on.
unsigned Driver::getPieceBits(const MachineMemOperand &Access, uint64_t Offset,
                              uint64_t Bits) const {
  const uint64_t Aligned = 8 * MinAlign(uint64_t{1} << Access.LogAlign, Offset);
  return std::min<uint64_t>(
      {WordBits, bit_floor(Bits), Facts->AllowsMisaligned ? WordBits : Aligned});
}

/// The bits of the result above Bits are undefined. Offset counts bits too.
VReg Driver::loadPieces(VReg Address, const MachineMemOperand &Access, unsigned Offset,
                        unsigned Bits, unsigned WholeBits) {
  if (WholeBits > WordBits) {
    const unsigned Half = WholeBits / 2;
    const VReg Low = loadPieces(Address, Access, Offset, std::min(Bits, Half), Half);
    return Bits > Half ? merge(Low, loadPieces(Address, Access, Offset + Half, Bits - Half, Half))
                       : appendFill(G_ANYEXT, Low);
  }
  VReg Value = {};
  for (unsigned Done = 0, Size = 0; Done != Bits; Done += Size) {
    const unsigned Byte = (Offset + Done) / 8;
    Size = getPieceBits(Access, Byte, Bits - Done);
    const VReg Piece = B.load(Word, B.offset(Address, Byte),
                              getPiece(Access, Byte, LLT::scalar(Size)),
                              Size == Bits ? G_LOAD : G_ZEXTLOAD);
    Value = Done == 0 ? Piece : B.binary(G_OR, B.withConstant(G_SHL, Piece, Done), Value);
  }
  return Value;
}

void Driver::storePieces(VReg Whole, VReg Address, const MachineMemOperand &Access, unsigned Offset,
                         unsigned Bits) {
  if (const unsigned Half = getBits(Whole) / 2; Half >= WordBits) {
    const SmallVector<VReg, 4> Parts = B.unmerge(Whole, LLT::scalar(Half));
    storePieces(Parts[0], Address, Access, Offset, std::min(Bits, Half));
    if (Bits > Half)
      storePieces(Parts[1], Address, Access, Offset + Half, Bits - Half);
    return;
  }
  for (unsigned Done = 0, Size = 0; Done != Bits; Done += Size) {
    const unsigned Byte = (Offset + Done) / 8;
    Size = getPieceBits(Access, Byte, Bits - Done);
    const VReg Piece = Done == 0 ? Whole : B.withConstant(G_LSHR, Whole, Done);
    B.store(Piece, B.offset(Address, Byte), getPiece(Access, Byte, LLT::scalar(Size)));
  }
}

/// A load that is legal as it is may be that of a float, so it waits for a user to ask for words.
void Driver::reshapeLoad(MachineInstr &Load) {
  const VReg Result = Load.getReg(0);
  if (getBits(Result) < WordBits) {
    Builder After = Builder::after(*MF, Load);
    MF->setOperand(Load, 0, MO::def(After.create(Word)));
    After.value(G_TRUNC, Result, Load.getReg(0));
    return;
  }
  const SaveAndRestore Interrupted(B, Builder::ahead(*MF, Load));
  const MachineMemOperand Access = MF->getMemOperands(Load).front();
  const unsigned Half = getBits(Result) / 2;
  const VReg Low = loadPieces(Load.getReg(1), Access, 0, Half, Half);
  const VReg High = loadPieces(Load.getReg(1), Access, Half, Half, Half);
  B.value(G_MERGE_VALUES, Result, Low, High);
  MF->destroy(Load);
}

bool Driver::visitLoad(MachineInstr &MI) {
  if (isAligned(MF->getMemOperands(MI).front()) && Can.isSelectable(MI))
    return false;
  const MachineMemOperand Access = MF->getMemOperands(MI).front();
  const LLT Type = MF->getType(MI.getReg(0));
  const unsigned Bits = Access.MemoryType.getSizeInBits();
  if (Bits == 0 || (Access.isAtomic() && (Bits > WordBits || !isAligned(Access))) ||
      (Type == Word && MI.getOpcode() == G_LOAD && getPieceBits(Access, 0, Bits) == Bits &&
       Bits >= 8))
    return fail(MI);
  VReg Value = loadPieces(MI.getReg(1), Access, 0, alignTo(Bits, 8), getWholeBits(Bits));
  if (MI.getOpcode() != G_LOAD)
    Value = B.resize(G_ANYEXT, Value, Bits);
  const Opcode Extension = MI.getOpcode() == G_SEXTLOAD   ? G_SEXT
                           : MI.getOpcode() == G_ZEXTLOAD ? G_ZEXT
                                                          : G_ANYEXT;
  return replace(MI.getReg(0), B.asType(B.resize(Extension, Value, Type.getSizeInBits()), Type));
}

bool Driver::visitStore(MachineInstr &MI) {
  const MachineMemOperand &Described = MF->getMemOperands(MI).front();
  const unsigned MemoryBits = Described.MemoryType.getSizeInBits();
  const unsigned Bits = std::min(MemoryBits, getBits(MI.getReg(0)));
  const MachineInstr *Def = MF->getVRegDef(MI.getReg(0));
  const Opcode Source = Def ? Def->getOpcode() : Opcode{COPY};
  if (Bits % 8 == 0 && (Source == G_TRUNC || (Source == G_FCONSTANT && Bits <= WordBits))) {
    // A float constant is made in an integer register.
    const std::optional<APInt> Constant = findBits(*MF, MI.getReg(0));
    MF->setOperand(MI, 0,
                   MO::use(Constant ? B.constant(Word, Constant->sext(WordBits)) : Def->getReg(1)));
  }
  const bool IsInHalves =
      findDef(*MF, MI.getReg(0), G_MERGE_VALUES) || findDef(*MF, MI.getReg(0), G_FCONSTANT);
  if (Bits % 8 == 0 && isAligned(Described) && !IsInHalves && Can.isSelectable(MI))
    return false;

  const MachineMemOperand Access = Described;
  if (Bits == 0 || (Access.isAtomic() && (Bits > WordBits || !isAligned(Access))) ||
      (getBits(MI.getReg(0)) == WordBits && Bits % 8 == 0 && getPieceBits(Access, 0, Bits) == Bits))
    return fail(MI);
  VReg Value = B.asInteger(MI.getReg(0));
  // Whoever loads it may take the rest of its last byte to be zero.
  if (Bits % 8 != 0)
    Value = B.resize(G_ZEXT, B.resize(G_ANYEXT, Value, Bits), alignTo(Bits, 8));
  storePieces(B.resize(G_ANYEXT, Value, getWholeBits(getBits(Value))), MI.getReg(1), Access, 0,
              alignTo(Bits, 8));
  return true;
}

} // namespace tessel::legalize

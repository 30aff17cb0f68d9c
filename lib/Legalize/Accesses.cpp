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
  Pieces Loaded;
  for (unsigned Done = 0; Done != Bits; Done += Loaded.back().Bits) {
    const unsigned Byte = (Offset + Done) / 8;
    const unsigned Size = getPieceBits(Access, Byte, Bits - Done);
    Loaded.push_back(
        {B.load(LLT::scalar(WholeBits), B.offset(Address, Byte),
                getPiece(Access, Byte, LLT::scalar(Size)), Size == Bits ? G_LOAD : G_ZEXTLOAD),
         Size});
  }
  return join(Loaded);
}

/// A chain needs fewer registers than a tree, however LLVM's scheduler orders it.
VReg Driver::join(const Pieces &Parts) {
  VReg Value = Parts.back().Reg;
  for (const Piece &Each : drop_begin(reverse(Parts)))
    Value = B.binary(G_OR, B.withConstant(G_SHL, Value, Each.Bits), Each.Reg);
  if (Parts.size() != 1)
    Joined[indexOf(Value)] = Parts;
  return Value;
}

/// Whether the next store takes Value a byte at a time.
bool Driver::isStoredByBytes(VReg Value, const MachineInstr &From) const {
  constexpr unsigned MaxDistance = 8;
  unsigned Distance = 0;
  for (const MachineInstr *MI = &From; MI && Distance != MaxDistance; MI = MI->getNext()) {
    if (MI->getOpcode() == G_STORE && MI->getReg(0) == Value)
      return getPieceBits(MF->getMemOperands(*MI).front(), 0, WordBits) == 8;
    Distance += !MF->getDesc(*MI).is(table::IsDebug);
  }
  return false;
}

/// Bytes that are loaded or stored one by one change places for nothing.
bool Driver::swapLooseBytes(MachineInstr &MI) {
  const VReg Result = MI.getReg(0);
  const unsigned Bits = getBits(Result);
  if (Bits > WordBits)
    return false;
  const MachineInstr *Note = findDef(*MF, MI.getReg(1), G_TRUNC);
  Pieces Bytes = Joined.lookup(indexOf((Note ? *Note : MI).getReg(1)));
  if (8 * Bytes.size() != Bits || any_of(Bytes, [](const Piece &Each) { return Each.Bits != 8; })) {
    if (MF->getInfo(Result).NumUses != 1 || !isStoredByBytes(Result, MI))
      return false;
    Bytes.clear();
    const VReg Whole = B.resize(G_ANYEXT, MI.getReg(1), WordBits);
    while (8 * Bytes.size() != Bits)
      Bytes.push_back(
          {B.withConstant(G_AND, B.withConstant(G_LSHR, Whole, 8 * std::ssize(Bytes)), 0xff), 8});
  }
  std::ranges::reverse(Bytes);
  return replace(Result, B.resize(G_ANYEXT, join(Bytes), Bits));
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
  const Pieces Parts = Joined.lookup(indexOf(Whole));
  ArrayRef<Piece> Left = Parts;
  for (unsigned Done = 0, Size = 0; Done != Bits; Done += Size) {
    const unsigned Byte = (Offset + Done) / 8;
    Size = getPieceBits(Access, Byte, Bits - Done);
    // What was loaded in such pieces need not be joined and taken apart again.
    Left = !Left.empty() && Left.front().Bits == Size ? Left : ArrayRef<Piece>();
    const VReg Part = Left.empty() ? B.withConstant(G_LSHR, Whole, Done) : Left.consume_front().Reg;
    B.store(Part, B.offset(Address, Byte), getPiece(Access, Byte, LLT::scalar(Size)));
  }
}

/// A load that is legal as it is may be that of a float, so it waits for a user to ask for words.
void Driver::reshapeLoad(MachineInstr &Load) {
  const VReg Result = Load.getReg(0);
  if (getBits(Result) < WordBits) {
    Builder After = Builder::after(*MF, Load);
    MF->setOperand(Load, 0, MO::def(After.create(LLT::scalar(getWholeBits(getBits(Result))))));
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
    return BlockHasCopy && forwardStore(MI);
  MachineMemOperand Access = MF->getMemOperands(MI).front();
  const LLT Type = MF->getType(MI.getReg(0));
  const unsigned Bits = Access.MemoryType.getSizeInBits();
  if (Access.isAtomic() && Bits > WordBits)
    return applyRule(MI) || fail(MI);
  if (Bits == 0 || (Access.isAtomic() && !isAligned(Access)) ||
      (Type.isScalar() && isNative(MI.getReg(0)) && MI.getOpcode() == G_LOAD &&
       getPieceBits(Access, 0, Bits) == Bits && Bits >= 8))
    return fail(MI);
  Access = alignObject(MI.getReg(1), Access, alignTo(Bits, 8) / 8);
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
    const unsigned Whole = getWholeBits(getBits(MI.getReg(0)));
    MF->setOperand(
        MI, 0,
        MO::use(Constant ? B.constant(LLT::scalar(Whole), Constant->sext(Whole)) : Def->getReg(1)));
  }
  const bool IsInHalves =
      findDef(*MF, MI.getReg(0), G_MERGE_VALUES) || findDef(*MF, MI.getReg(0), G_FCONSTANT);
  if (Bits % 8 == 0 && isAligned(Described) && !IsInHalves && Can.isSelectable(MI))
    return Options.Optimizes && Source == G_CONSTANT && mergeStore(MI);

  const MachineMemOperand Access = alignObject(MI.getReg(1), Described, alignTo(Bits, 8) / 8);
  if (Access.isAtomic() && Bits > WordBits)
    return applyRule(MI) || fail(MI);
  if (Bits == 0 || (Access.isAtomic() && !isAligned(Access)) ||
      (isNative(MI.getReg(0)) && Bits % 8 == 0 && getPieceBits(Described, 0, Bits) == Bits))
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

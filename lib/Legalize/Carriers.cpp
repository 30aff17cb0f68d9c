// A phi, a select, a freeze or a copy carries bits of any meaning. One of 32 bits may carry a float
// or an integer, so it keeps its shape until a user asks for it as words.
//
// Its result is reshaped then, and its operands after the sweep: those of a phi may not have been
// visited yet.
#include "Driver.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

bool Driver::isCarrier(const MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  return Opc == G_PHI || Opc == G_FREEZE || Opc == G_CONSTANT_FOLD_BARRIER || Opc == G_SELECT;
}

Builder Driver::buildAfter(MachineInstr &Def) {
  if (!Def.isPhi())
    return Builder::after(*MF, Def);
  MachineInstr *&Header = Headers[Def.getBlock()];
  if (!Header) {
    const MachineInstr *Next = Builder::after(*MF, Def).Before;
    Header = Next ? Next->getPrev() : MF->getBlock(Def.getBlock()).Last;
  }
  Builder Made = Builder::ahead(*MF, Def);
  Made.Before = Header->getNext();
  return Made;
}

void Driver::reshape(MachineInstr &MI) {
  const VReg Result = MI.getReg(0);
  const LLT Type = MF->getType(Result);
  const unsigned WholeBits = getWholeBits(Type.getSizeInBits());
  const bool IsPromoted = Type.isVector() && isRegular(Type) && isNarrow(Type);
  const LLT Part = !Type.isVector()   ? LLT::scalar(std::min(WholeBits, WordBits))
                   : !isRegular(Type) ? Type.getScalarType()
                   : IsPromoted       ? Type.withElement(LLT::scalar(getHeldElementBits(Type)))
                                      : getHalfType(Type);
  const unsigned Count = Type.isVector() ? Type.getNumElements() / Part.getNumElements()
                                         : WholeBits / Part.getSizeInBits();

  // MI becomes the last part, so that it stays the last phi if it is that.
  SmallVector<MachineInstr *, 2> Parts;
  Builder Ahead = Builder::ahead(*MF, MI);
  SmallVector<MO, 8> Operands(MI.operands());
  while (Parts.size() + 1 != Count) {
    Operands.front() = MO::def(Ahead.create(Part));
    Parts.push_back(&Ahead.addList(MI.getOpcode(), Operands, MI.getFlags()));
    if (MI.isPhi())
      Phis.push_back(Parts.back());
  }
  MF->setOperand(MI, 0, MO::def(Ahead.create(Part)));
  Parts.push_back(&MI);
  Registers Values;
  for (MachineInstr *Each : Parts) {
    Values.push_back(Each->getReg(0));
    // What is said of a float does not hold for its parts.
    if (!Type.isVector())
      MF->setFlags(*Each, Each->getFlags() & ~MachineInstr::SpelledFlags);
  }
  // Only the parts of a vector are ever reshaped again.
  const size_t Whole = WholeOfPart.lookup_or(&MI, Unfilled.size());
  Unfilled.push_back({Parts, Part, Whole, &MI});
  if (Unfilled[Whole].Earliest == &MI)
    Unfilled[Whole].Earliest = Parts.front();
  if (Type.isVector())
    for (MachineInstr *Each : Parts)
      WholeOfPart[Each] = Whole;

  Builder After = buildAfter(MI);
  if (Type.isVector()) {
    After.valueOfList(IsPromoted        ? G_TRUNC
                      : Part.isVector() ? G_CONCAT_VECTORS
                                        : G_BUILD_VECTOR,
                      Result, Values);
    for (MachineInstr *Each : Parts)
      if (!isHeld(Each->getReg(0)))
        reshape(*Each);
    return;
  }
  for (unsigned Bits = 2 * WordBits; Bits <= WholeBits; Bits *= 2) {
    const Output Joined = Bits == Type.getSizeInBits() ? Output(Result) : LLT::scalar(Bits);
    for (size_t Index = 0; Index != WholeBits / Bits; ++Index)
      Values[Index] = After.value(G_MERGE_VALUES, Joined, Values[2 * Index], Values[2 * Index + 1]);
  }
  if (WholeBits != Type.getSizeInBits())
    After.value(G_TRUNC, Result, Values.front());
}

void Driver::fillCarriers() {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t Next = 0; Next != Unfilled.size() && !Fault; ++Next) {
    const auto Parts = Unfilled[Next].Parts;
    const LLT PartType = Unfilled[Next].PartType;
    MachineInstr &Last = *Parts.back();
    const unsigned First = Last.getOpcode() == G_SELECT ? 2 : 1;
    for (unsigned Index = First; Index < Last.getNumOperands(); Index += Last.isPhi() ? 2 : 1) {
      Builder Ahead = Last.isPhi()
                          ? Builder::onEdge(*MF, Last.getOperand(Index + 1).Id, Last.getBlock())
                          : Builder::ahead(*MF, *Unfilled[Unfilled[Next].Whole].Earliest);
      const VReg Value = resolve(Last.getReg(Index));
      const size_t Bits =
          PartType.getScalarSizeInBits() * (MF->getType(Value).isVector() ? 1 : Parts.size());
      const SmallVector<VReg, 4> Pieces =
          Ahead.unmerge(Ahead.resize(G_ANYEXT, Value, Bits), PartType);
      visitBuilt(Ahead);
      for (const auto &[Part, Piece] : zip(Parts, Pieces))
        MF->setOperand(*Part, Index, MO::use(resolve(Piece)));
    }
  }
}

bool Driver::visitCarrier(MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  if (Opc == COPY) {
    if (!isWholeReg(MI.getOperand(0)) || !isWholeReg(MI.getOperand(1)))
      return false;
    const VRegInfo &Result = MF->getInfo(MI.getReg(0));
    return Result.Type && !Result.Class && !Result.Bank &&
           Result.Type == MF->getInfo(MI.getReg(1)).Type && replace(MI.getReg(0), MI.getReg(1));
  }

  const VReg Result = MI.getReg(0);
  if (MF->getType(Result).isScalable())
    return fail(MI, "scalable vectors are not supported");
  if (Opc == G_SELECT) {
    if (MF->getType(MI.getReg(1)).isVector())
      return Facts->MostVectorBits ? visitVector(MI) : scalarizeElementwise(MI);
    if (const MO *Condition = findConstant(*MF, MI.getReg(1)))
      return replace(Result, MI.getReg(Condition->Value & 1 ? 2 : 3));
    if (MI.getReg(2) == MI.getReg(3))
      return replace(Result, MI.getReg(2));
    if (!Can.isSelectable(MI) && applyRule(MI))
      return true;
  }
  const bool IsInteger = Opc == G_CONSTANT_FOLD_BARRIER && !isNative(Result);
  if (IsInteger || !isHeld(Result))
    reshape(MI);
  return false;
}

} // namespace tessel::legalize

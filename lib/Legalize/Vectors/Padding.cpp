// A vectorized loop that skips the last member of each structure loads a vector of an odd length,
// and shuffles the members out of it. Such a vector is held as the start of a longer one.
#include "Legalize/Driver.h"

#include "tessel/MIR/ConstantOperands.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;

/// The last piece overlaps the one before, so that nothing past the end is read.
bool Driver::loadPadded(MachineInstr &Load) {
  const MachineMemOperand Access = MF->getMemOperands(Load).front();
  const LLT Type = MF->getType(Load.getReg(0));
  const LLT Element = Type.getScalarType();
  const unsigned Size = Element.getSizeInBits();
  const unsigned Count = Type.getNumElements();
  if (!Access.isUnordered() || Access.isAtomic() || !Facts->AllowsMisaligned || Size < 8 ||
      !has_single_bit(Size) || !isRegular(LLT::vector(bit_ceil(Count), Element)) ||
      Type.getSizeInBits() < Facts->MostVectorBits ||
      Access.MemoryType.getSizeInBits() != Type.getSizeInBits())
    return false;

  const unsigned Step = Facts->MostVectorBits / Size;
  const LLT Piece = LLT::vector(Step, Element);
  Registers Parts, Elements;
  for (unsigned Start = 0; Start < Count; Start += Step) {
    const unsigned First = std::min(Start, Count - Step);
    const unsigned Offset = First * Size / 8;
    const VReg Part =
        B.load(Piece, B.offset(Load.getReg(1), Offset), getPiece(Access, Offset, Piece));
    Mask Sources;
    for (unsigned Lane = Start - First; Lane != Step; ++Lane) {
      Sources.push_back(static_cast<int>(Lane));
      Elements.push_back(B.value(G_EXTRACT_VECTOR_ELT, Element, Part, B.constant(Word, Lane)));
    }
    Sources.resize(Step, -1);
    Parts.push_back(First == Start ? Part : shuffle(Part, Part, Sources));
  }
  while (!has_single_bit(Parts.size()))
    Parts.push_back(B.value(G_IMPLICIT_DEF, Piece));
  for (; Parts.size() != 1; Parts.truncate(Parts.size() / 2))
    for (size_t Index = 0; Index != Parts.size() / 2; ++Index)
      Parts[Index] = concatenate(Parts[2 * Index], Parts[2 * Index + 1]);
  Padded[indexOf(Load.getReg(0))] = Parts.front();
  return define(Load.getReg(0), Elements);
}

bool Driver::shufflePadded(MachineInstr &MI) {
  const auto Found = Padded.find(indexOf(MI.getReg(1)));
  const auto Count = static_cast<int>(MF->getType(MI.getReg(1)).getNumElements());
  const Mask Sources = readShuffleMask(*MF, MI.operands().back());
  const LLT Type = MF->getType(MI.getReg(0));
  if (Found == Padded.end() || !Type.isVector() || !isRegular(Type) ||
      Sources.size() != Type.getNumElements() || *max_element(Sources) >= Count)
    return false;
  const VReg Whole = resolve(Found->second);
  return replace(MI.getReg(0), shuffle(Whole, Whole, Sources));
}

} // namespace tessel::legalize

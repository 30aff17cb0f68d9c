// Single elements go into and out of a vector register by G_INSERT and G_EXTRACT.
#include "Legalize/ConstantPool.h"
#include "Legalize/Driver.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

bool Driver::visitIndexing(MachineInstr &MI) {
  const bool Inserts = MI.getOpcode() == G_INSERT_VECTOR_ELT;
  const VReg Result = MI.getReg(0);
  const VReg Vector = MI.getReg(1);
  const VReg Index = MI.operands().back().getReg();
  const LLT Type = MF->getType(Vector);
  const MO *Constant = findConstant(*MF, Index);
  if (!Constant || static_cast<uint64_t>(Constant->Value) >= Type.getNumElements() ||
      findDef(*MF, Vector, G_BUILD_VECTOR) || findDef(*MF, Vector, G_IMPLICIT_DEF))
    return scalarizeIndexing(MI);
  const auto Lane = static_cast<unsigned>(Constant->Value);
  const auto Repeat = [&](VReg Other, VReg Element, VReg Place) {
    const LLT Own = MF->getType(Other);
    return Inserts ? B.value(G_INSERT_VECTOR_ELT, Own, Other, Element, Place)
                   : B.value(G_EXTRACT_VECTOR_ELT, Own.getScalarType(), Other, Place);
  };

  if (isNarrow(Type)) {
    const MachineInstr *Note = findDef(*MF, Vector, G_TRUNC);
    if (!Note)
      return fail(MI);
    const VReg Wide = Note->getReg(1);
    const unsigned Bits = MF->getType(Wide).getScalarSizeInBits();
    B.value(G_TRUNC, Result,
            Repeat(Wide, Inserts ? B.resize(G_ANYEXT, MI.getReg(2), Bits) : Index, Index));
    return true;
  }
  if (isLarge(Type)) {
    const unsigned Count = Type.getNumElements() / 2;
    auto [Low, High] = halve(Vector);
    VReg &Meant = Lane < Count ? Low : High;
    Meant = Repeat(Meant, MI.getReg(2), B.constant(Word, Lane % Count));
    return replace(Result, Inserts ? concatenate(Low, High) : Meant);
  }
  if (Inserts)
    B.value(G_INSERT, Result, Vector, MI.getReg(2),
            MO::imm(int64_t{Lane} * Type.getScalarSizeInBits()));
  else
    extractBits(Result, Vector, Lane * Type.getScalarSizeInBits());
  return true;
}

/// The shortest run of bits, from a byte to a word, that Bits repeats where Known is set.
static std::optional<APInt> findPeriod(APInt Bits, APInt Known, unsigned WordBits) {
  while (Bits.getBitWidth() > 8) {
    const unsigned Half = Bits.getBitWidth() / 2;
    const auto High = [&](const APInt &Whole) { return Whole.extractBits(Half, Half); };
    if (!((Bits.trunc(Half) ^ High(Bits)) & Known.trunc(Half) & High(Known)).isZero())
      break;
    Bits = Bits.trunc(Half) | High(Bits);
    Known = Known.trunc(Half) | High(Known);
  }
  return Bits.getBitWidth() <= WordBits ? std::optional(Bits) : std::nullopt;
}

/// It starts from the constants or from the commonest element, and inserts the others.
MachineInstr &Driver::assemble(MachineInstr &Build) {
  B = Builder::ahead(*MF, Build);
  const VReg Result = Build.getReg(0);
  const LLT Type = MF->getType(Result);
  const unsigned Size = Type.getScalarSizeInBits();
  SmallVector<std::pair<VReg, unsigned>, 16> Missing;
  APInt Bits(Type.getSizeInBits(), 0), Known = Bits;
  unsigned NumConstants = 0;
  for (const auto &[Lane, Each] : enumerate(Build.explicitUses())) {
    const std::optional<APInt> Constant = findBits(*MF, Each.getReg());
    if (Constant) {
      Bits.insertBits(*Constant, Lane * Size);
      Known.setBits(Lane * Size, (Lane + 1) * Size);
      ++NumConstants;
    }
    if (!findDef(*MF, Each.getReg(), G_IMPLICIT_DEF))
      Missing.emplace_back(Each.getReg(), Lane * Size);
  }
  const auto CountOf = [&](VReg Reg) { return count(make_first_range(Missing), Reg); };
  const auto *Commonest = max_element(
      Missing, [&](const auto &A, const auto &C) { return CountOf(A.first) < CountOf(C.first); });
  const size_t NumCommonest = Missing.empty() ? 0 : CountOf(Commonest->first);
  const std::optional<APInt> Period = findPeriod(Bits, Known, WordBits);

  VReg Vector = B.create(Type);
  if (NumConstants >= std::max<size_t>(NumCommonest, 2) && (Period || Options.PoolsConstants)) {
    // Rules find an amount or a bound only as a whole element.
    const LLT Repeated = LLT::scalar(Period ? std::max(Period->getBitWidth(), Size) : Size);
    if (!Period || (Repeated.getSizeInBits() > Size && Repeated.getSizeInBits() == WordBits &&
                    Options.PoolsConstants))
      loadConstant(B, Vector, Period ? APInt::getSplat(Bits.getBitWidth(), *Period) : Bits);
    else if (const VReg Element =
                 B.constant(Repeated, APInt::getSplat(Repeated.getSizeInBits(), *Period));
             Repeated.getSizeInBits() == Size)
      B.value(G_SPLAT_VECTOR, Vector, Element);
    else if (const unsigned Count = Type.getSizeInBits() / Repeated.getSizeInBits(); Count == 1)
      B.value(G_BITCAST, Vector, Element);
    else
      B.value(G_BITCAST, Vector, B.value(G_SPLAT_VECTOR, LLT::vector(Count, Repeated), Element));
    erase_if(Missing, [&](const auto &Each) { return Known[Each.second]; });
  } else if (NumCommonest > 1 || (Missing.size() == 1 && Missing.front().second != 0)) {
    const VReg Repeated = Commonest->first;
    B.value(G_SPLAT_VECTOR, Vector, Repeated);
    erase_if(Missing, [&](const auto &Each) { return Each.first == Repeated; });
  } else {
    B.value(G_IMPLICIT_DEF, Vector);
  }
  for (const auto &[Element, Offset] : Missing)
    Vector = B.value(G_INSERT, Type, Vector, Element, MO::imm(Offset));

  MachineInstr &Last = *Build.getPrev();
  MF->destroy(Build);
  MF->setOperand(Last, 0, MO::def(Result));
  if (Options.Optimizes)
    Trimmer.addNewValues();
  return Last;
}

} // namespace tessel::legalize

#include "Widths.h"

#include "Builder.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;

/// The results may exceed Bits, and need not say what one implies for the other.
static Widths measureResult(const MachineFunction &MF, const TargetFacts &Facts,
                            const MachineInstr &Def, unsigned Bits, unsigned Depth) {
  const auto Of = [&](unsigned Index) {
    return Depth == 0 ? Widths{Bits, Bits} : measureWidths(MF, Facts, Def.getReg(Index), Depth - 1);
  };
  const auto Either = [](Widths A, Widths B) {
    return Widths{std::max(A.Signed, B.Signed), std::max(A.Unsigned, B.Unsigned)};
  };
  const auto GetMemoryBits = [&] { return MF.getMemOperands(Def)[0].MemoryType.getSizeInBits(); };
  const auto GetImmediate = [&] { return static_cast<unsigned>(Def.getOperand(2).Value); };
  const auto GetAmount = [&]() -> unsigned {
    const MachineOperand *Amount = findConstant(MF, Def.getReg(2));
    return Amount && Amount->Value >= 0 && Amount->Value < Bits ? Amount->Value : 0;
  };
  switch (Def.getOpcode()) {
  case G_CONSTANT: {
    const int64_t Value = Def.getOperand(1).Value;
    const auto Used = static_cast<unsigned>(bit_width<uint64_t>(Value < 0 ? ~Value : Value));
    return {Used + 1, Value < 0 ? Bits : Used};
  }
  case G_ICMP:
  case G_FCMP:
    return {Bits, 1};
  case G_ZEXTLOAD:
    return {Bits, GetMemoryBits()};
  case G_SEXTLOAD:
    return {GetMemoryBits(), Bits};
  case G_ASSERT_ZEXT:
    return {Bits, GetImmediate()};
  case G_ASSERT_SEXT:
  case G_SEXT_INREG:
    return {GetImmediate(), Bits};
  case G_CONSTANT_FOLD_BARRIER:
  case G_TRUNC:
    return Of(1);
  case G_ZEXT:
    return {Bits, Of(1).Unsigned};
  case G_SEXT: {
    const Widths A = Of(1);
    return {A.Signed, A.Unsigned < Bits / 2 ? A.Unsigned : Bits};
  }
  case G_FREEZE: {
    // Even a comparison of poison leaves a zero or a one in its register.
    const MachineInstr *Frozen = MF.getVRegDef(Def.getReg(1));
    const bool Compares =
        Frozen && (Frozen->getOpcode() == G_ICMP || Frozen->getOpcode() == G_FCMP);
    return {Bits, Compares ? 1 : Bits};
  }
  case G_CTLZ:
  case G_CTTZ:
  case G_CTPOP:
    return {Bits, Log2_32(Bits) + 1};
  case G_AND: {
    const Widths A = Of(1), B = Of(2);
    return {std::max(A.Signed, B.Signed), std::min(A.Unsigned, B.Unsigned)};
  }
  case G_OR:
  case G_XOR:
  case G_SMIN:
  case G_SMAX:
  case G_UMIN:
  case G_UMAX: {
    const Widths A = Of(1);
    return A.Signed == Bits && A.Unsigned == Bits ? A : Either(A, Of(2));
  }
  case G_SELECT:
    return Either(Of(2), Of(3));
  case G_ADD:
  case G_SUB: {
    const Widths A = Of(1);
    const Widths Wider = A.Signed == Bits ? A : Either(A, Of(2));
    return {Wider.Signed + 1,
            Def.getOpcode() == G_ADD && A.Signed != Bits ? Wider.Unsigned + 1 : Bits};
  }
  case G_MUL: {
    const Widths A = Of(1), B = Of(2);
    return {A.Signed + B.Signed, A.Unsigned + B.Unsigned};
  }
  case G_SHL: {
    const unsigned Amount = GetAmount();
    const Widths A = Amount == 0 ? Widths{Bits, Bits} : Of(1);
    return {A.Signed + Amount, A.Unsigned + Amount};
  }
  case G_LSHR: {
    const unsigned Used = Of(1).Unsigned;
    return {Bits, Used - std::min(Used, GetAmount())};
  }
  case G_ASHR: {
    const Widths A = Of(1);
    return {A.Signed - std::min(A.Signed - 1, GetAmount()), A.Unsigned};
  }
  default: {
    const unsigned Narrow =
        Def.getOpcode() >= FirstTargetOpcode ? Facts.getNarrowWidth(Def.getOpcode()) : 0;
    return {Narrow ? Narrow : Bits, Bits};
  }
  }
}

Widths measureWidths(const MachineFunction &MF, const TargetFacts &Facts, VReg Word,
                     unsigned Depth) {
  const unsigned WordBits = MF.getSubtarget().getPointerSize(0);
  const unsigned Bits =
      Facts.HasHalfWords && MF.getType(Word) == LLT::scalar(WordBits / 2) ? WordBits / 2 : WordBits;
  const MachineInstr *Def = MF.getVRegDef(Word);
  // The operands of a phi or a select may be yet to be widened.
  if (!Def || MF.getType(Word) != LLT::scalar(Bits))
    return {Bits, Bits};
  const Widths Found = measureResult(MF, Facts, *Def, Bits, Depth);
  return {std::min({Found.Signed, Found.Unsigned + 1, Bits}), std::min(Found.Unsigned, Bits)};
}

} // namespace tessel::legalize

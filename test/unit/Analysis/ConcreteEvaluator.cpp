#include "ConcreteEvaluator.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel::test {

using namespace TargetOpcode;
using Element = ConcreteEvaluator::Element;
/// Holds exact results. Only the product of two unsigned words does not fit.
using Wide = __int128_t;

static uint64_t maskOf(unsigned Width) { return maskTrailingOnes<uint64_t>(Width); }
static Wide clampUnsigned(Wide X, unsigned Width) { return std::clamp<Wide>(X, 0, maskOf(Width)); }
static Wide clampSigned(Wide X, unsigned Width) {
  return std::clamp<Wide>(X, minIntN(Width), maxIntN(Width));
}

namespace {

/// One lane of an operation. The result may be left with bits above its width.
struct Operation {
  Element compute() const;
  Element computeShift() const;
  Element computeFixedPoint() const;

  bool has(uint32_t Flag) const { return (Flags & Flag) != 0; }
  Element unless(bool IsPoison, Wide Result) const {
    return IsPoison ? Element() : static_cast<uint64_t>(Result);
  }
  Element wrapping(Wide Unsigned, Wide Signed) const {
    return unless((has(MachineInstr::NoUWrap) && Unsigned != clampUnsigned(Unsigned, Width)) ||
                      (has(MachineInstr::NoSWrap) && Signed != clampSigned(Signed, Width)),
                  Unsigned);
  }
  Element overflowing(Wide Exact, bool IsSigned) const {
    const Wide Clamped = IsSigned ? clampSigned(Exact, Width) : clampUnsigned(Exact, Width);
    return DefIndex == 0 ? Exact : Exact != Clamped;
  }

  Opcode Opc;
  uint32_t Flags;
  unsigned DefIndex;
  unsigned Width; ///< Of the first result.
  unsigned SourceWidth;
  Wide A, B, C;
  uint64_t Noise;
  Wide SA = SignExtend64(A, SourceWidth);
  Wide SB = SignExtend64(B, SourceWidth);
};

} // namespace

Element Operation::computeShift() const {
  if (B >= Width)
    return {};
  const Wide Factor = Wide{1} << B;
  const bool IsInexact = has(MachineInstr::IsExact) && A % Factor != 0;
  // clang-format off
  switch (Opc) {
  case G_SHL: return wrapping(A * Factor, SA * Factor);
  case G_LSHR: return unless(IsInexact, A >> B);
  case G_ASHR: return unless(IsInexact, SA >> B);
  case G_USHLSAT: return clampUnsigned(A * Factor, Width);
  case G_SSHLSAT: return clampSigned(SA * Factor, Width);
  case G_UBFX: return B + C > Width ? Element() : Element(A >> B & maskOf(C));
  default: return B + C > Width || C == 0 ? Element() : Element(SignExtend64(A >> B, C));
  }
  // clang-format on
}

Element Operation::computeFixedPoint() const {
  const bool IsSigned =
      is_contained<Opcode>({G_SMULFIX, G_SMULFIXSAT, G_SDIVFIX, G_SDIVFIXSAT}, Opc);
  const bool Divides = Opc >= G_SDIVFIX;
  const Wide X = IsSigned ? SA : A;
  const Wide Y = IsSigned ? SB : B;
  const Wide Numerator = X * (Divides ? Wide{1} << C : Y);
  const Wide Denominator = Divides ? Y : Wide{1} << C;
  if (Denominator == 0)
    return {};
  Wide Result = Numerator / Denominator;
  if (Numerator % Denominator != 0 && Noise % 2)
    Result += (Numerator < 0) == (Denominator < 0) ? 1 : -1;
  const Wide Clamped = IsSigned ? clampSigned(Result, Width) : clampUnsigned(Result, Width);
  const bool Saturates =
      is_contained<Opcode>({G_SMULFIXSAT, G_UMULFIXSAT, G_SDIVFIXSAT, G_UDIVFIXSAT}, Opc);
  return unless(!Saturates && Result != Clamped, Clamped);
}

Element Operation::compute() const {
  const auto Word = static_cast<uint64_t>(A);
  const __uint128_t Product = static_cast<__uint128_t>(A) * B;
  const auto Funnel = [&](Wide High, Wide Low, unsigned Right) {
    return static_cast<uint64_t>((static_cast<__uint128_t>(High) << Width | Low) >> Right);
  };
  const bool CannotDivide = B == 0 || (SA == minIntN(Width) && SB == -1);
  const bool IsExact = has(MachineInstr::IsExact);
  // clang-format off
  switch (Opc) {
  case COPY: case G_CONSTANT_FOLD_BARRIER: case G_INTTOPTR: case G_PTRTOINT: return A;
  case G_ADD: case G_PTR_ADD: case G_VECREDUCE_ADD: return wrapping(A + B, SA + SB);
  case G_SUB: return wrapping(A - B, SA - SB);
  case G_MUL: case G_VECREDUCE_MUL: return wrapping(Product, SA * SB);
  case G_AND: case G_PTRMASK: case G_VECREDUCE_AND: return A & B;
  case G_OR: case G_VECREDUCE_OR: return unless(has(MachineInstr::Disjoint) && (A & B), A | B);
  case G_XOR: case G_VECREDUCE_XOR: return A ^ B;
  case G_UMULH: return Product >> Width;
  case G_SMULH: return SA * SB >> Width;
  case G_UMIN: case G_VECREDUCE_UMIN: return std::min(A, B);
  case G_UMAX: case G_VECREDUCE_UMAX: return std::max(A, B);
  case G_SMIN: case G_VECREDUCE_SMIN: return std::min(SA, SB);
  case G_SMAX: case G_VECREDUCE_SMAX: return std::max(SA, SB);
  case G_ABDU: return std::max(A - B, B - A);
  case G_ABDS: return std::max(SA - SB, SB - SA);
  case G_UAVGFLOOR: return (A + B) >> 1;
  case G_UAVGCEIL: return (A + B + 1) >> 1;
  case G_SAVGFLOOR: return (SA + SB) >> 1;
  case G_SAVGCEIL: return (SA + SB + 1) >> 1;
  case G_UADDSAT: return clampUnsigned(A + B, Width);
  case G_USUBSAT: return clampUnsigned(A - B, Width);
  case G_SADDSAT: return clampSigned(SA + SB, Width);
  case G_SSUBSAT: return clampSigned(SA - SB, Width);
  case G_UDIV: return B == 0 ? Element() : unless(IsExact && A % B, A / B);
  case G_SDIV: return CannotDivide ? Element() : unless(IsExact && SA % SB, SA / SB);
  case G_UREM: return B == 0 ? Element() : Element(A % B);
  case G_SREM: return CannotDivide ? Element() : Element(SA % SB);
  case G_UDIVREM: return B == 0 ? Element() : Element(DefIndex ? A % B : A / B);
  case G_SDIVREM: return CannotDivide ? Element() : Element(DefIndex ? SA % SB : SA / SB);
  case G_UADDO: case G_UADDE: return overflowing(A + B + (C & 1), false);
  case G_SADDO: case G_SADDE: return overflowing(SA + SB + (C & 1), true);
  case G_USUBO: case G_USUBE: return overflowing(A - B - (C & 1), false);
  case G_SSUBO: case G_SSUBE: return overflowing(SA - SB - (C & 1), true);
  case G_UMULO: return overflowing(Product, false);
  case G_SMULO: return overflowing(SA * SB, true);
  case G_SHL: case G_LSHR: case G_ASHR: case G_USHLSAT: case G_SSHLSAT: case G_UBFX: case G_SBFX:
    return computeShift();
  case G_UMULFIX: case G_SMULFIX: case G_UMULFIXSAT: case G_SMULFIXSAT:
  case G_UDIVFIX: case G_SDIVFIX: case G_UDIVFIXSAT: case G_SDIVFIXSAT:
    return computeFixedPoint();
  case G_ROTL: return Funnel(A, A, Width - B % Width);
  case G_ROTR: return Funnel(A, A, B % Width);
  case G_FSHL: return Funnel(A, B, Width - C % Width);
  case G_FSHR: return Funnel(A, B, C % Width);
  case G_ABS: return std::max(SA, -SA);
  case G_BSWAP: return byteswap(Word) >> (64 - Width);
  case G_BITREVERSE: return reverseBits(Word) >> (64 - Width);
  case G_CTLZ: case G_CTLZ_ZERO_UNDEF: return unless(Opc != G_CTLZ && !A, Width - bit_width(Word));
  case G_CTTZ: case G_CTTZ_ZERO_UNDEF:
    return unless(Opc != G_CTTZ && !A, A ? countr_zero(Word) : Width);
  case G_CTPOP: return popcount(Word);
  case G_SEXT_INREG: return SignExtend64(A, B);
  case G_ASSERT_SEXT: return unless(SA != clampSigned(SA, B), A);
  case G_ASSERT_ZEXT: return unless(A != clampUnsigned(A, B), A);
  case G_ASSERT_ALIGN: return unless(A % B != 0, A);
  case G_ICMP: return B < C;
  case G_UCMP: return (A > B) - (A < B);
  case G_SCMP: return (SA > SB) - (SA < SB);
  case G_TRUNC: return wrapping(A, SA);
  case G_TRUNC_SSAT_S: return clampSigned(SA, Width);
  case G_TRUNC_SSAT_U: return clampUnsigned(SA, Width);
  case G_TRUNC_USAT_U: return clampUnsigned(A, Width);
  case G_ANYEXT: return A | Noise << SourceWidth;
  case G_ZEXT: return unless(has(MachineInstr::NonNeg) && SA < 0, A);
  case G_SEXT: return SA;
  default: report_fatal_error("the evaluator lacks opcode " + Twine(Opc));
  }
  // clang-format on
}

void ConcreteEvaluator::appendBits(Bits &To, VReg Reg) const {
  for (const Element &Lane : get(Reg))
    for (unsigned Bit = 0; Bit != MF.getType(Reg).getScalarSizeInBits(); ++Bit)
      To.push_back(Lane ? std::optional<bool>(*Lane >> Bit & 1) : std::nullopt);
}

void ConcreteEvaluator::setFromBits(VReg Reg, ArrayRef<std::optional<bool>> From) {
  const LLT Type = MF.getType(Reg);
  Value &Result = Values[indexOf(Reg)] = Value(Type.getNumElements(), 0);
  for (unsigned Bit = 0; Bit != Type.getSizeInBits(); ++Bit) {
    Element &Lane = Result[Bit / Type.getScalarSizeInBits()];
    if (Lane && From[Bit])
      *Lane |= uint64_t{*From[Bit]} << Bit % Type.getScalarSizeInBits();
    else
      Lane.reset();
  }
}

bool ConcreteEvaluator::moveBits(const MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  const bool Inserts = Opc == G_INSERT || Opc == G_INSERT_SUBVECTOR;
  if (!Inserts && !is_contained<Opcode>({G_EXTRACT, G_EXTRACT_SUBVECTOR, G_BITCAST, G_MERGE_VALUES,
                                         G_UNMERGE_VALUES, G_BUILD_VECTOR, G_CONCAT_VECTORS},
                                        Opc))
    return false;
  const LLT Type = MF.getType(MI.getReg(0));
  Bits All;
  size_t Offset = 0;
  for (const MachineOperand &Operand : MI.explicitUses()) {
    if (Operand.isImm())
      Offset = Operand.Value * (Type.isVector() ? Type.getScalarSizeInBits() : 1);
    else
      appendBits(All, Operand.getReg());
  }
  if (Inserts)
    std::copy(All.begin() + Type.getSizeInBits(), All.end(), &All[std::exchange(Offset, 0)]);
  for (const MachineOperand &Result : MI.defs()) {
    setFromBits(Result.getReg(), ArrayRef(All).drop_front(Offset));
    Offset += Type.getSizeInBits();
  }
  return true;
}

bool ConcreteEvaluator::moveLanes(const MachineInstr &MI) {
  const auto Of = [&](unsigned Index) -> const Value & { return get(MI.getReg(Index)); };
  const LLT Type = MF.getType(MI.getReg(0));
  const unsigned Width = Type.getScalarSizeInBits();
  Value Result(Type.getNumElements());
  switch (MI.getOpcode()) {
  case G_IMPLICIT_DEF:
    break;
  case G_FREEZE:
    for (auto [Lane, Source] : zip(Result, Of(1)))
      Lane = Source.value_or(Random());
    break;
  case G_CONSTANT:
    Result[0] = MI.getOperand(1).Value;
    break;
  case G_SELECT:
    for (auto [Lane, Condition, IfTrue, IfFalse] : zip(Result, Of(1), Of(2), Of(3)))
      if (Condition)
        Lane = *Condition ? IfTrue : IfFalse;
    break;
  case G_SPLAT_VECTOR:
  case G_BUILD_VECTOR_TRUNC:
    for (auto [Index, Lane] : enumerate(Result))
      Lane = Of(1 + Index % MI.explicitUses().size())[0];
    break;
  case G_EXTRACT_VECTOR_ELT:
    if (const Element Index = Of(2)[0]; Index && *Index < Of(1).size())
      Result[0] = Of(1)[*Index];
    break;
  case G_INSERT_VECTOR_ELT:
    if (const Element Index = Of(3)[0]; Index && *Index < Result.size()) {
      Result = Of(1);
      Result[*Index] = Of(2)[0];
    }
    break;
  case G_SHUFFLE_VECTOR: {
    StringRef Mask = MF.getText(MI.getOperand(3).Id).split('(').second.drop_back();
    for (Element &Lane : Result) {
      if (size_t From = 0; to_integer(Mask.split(", ").first, From))
        Lane = Of(1 + From / Result.size())[From % Result.size()];
      Mask = Mask.split(", ").second;
    }
    break;
  }
  case G_VECTOR_COMPRESS:
    if (!is_contained(Of(2), std::nullopt)) {
      Result = Of(3);
      for (size_t From = 0, To = 0; From != Result.size(); ++From)
        if (*Of(2)[From])
          Result[To++] = Of(1)[From];
    }
    break;
  default:
    if (MI.getOpcode() < G_VECREDUCE_ADD || MI.getOpcode() > G_VECREDUCE_UMIN)
      return false;
    Element &Total = Result[0] = Of(1)[0];
    for (const Element &Lane : drop_begin(Of(1)))
      Total = Total && Lane ? Operation{MI.getOpcode(),         0,     0, Width, Width,
                                        *Total & maskOf(Width), *Lane, 0, 0}
                                  .compute()
                            : Element();
  }
  for (Element &Lane : Result)
    if (Lane)
      *Lane &= maskOf(Width);
  Values[indexOf(MI.getReg(0))] = Result;
  return true;
}

void ConcreteEvaluator::computeLanes(const MachineInstr &MI) {
  const auto WidthOf = [&](const MachineOperand &Operand) {
    return Operand.isVirtualReg() ? MF.getType(Operand.getReg()).getScalarSizeInBits() : 64;
  };
  for (unsigned Def = 0; Def != MI.getNumDefs(); ++Def) {
    Value Result(MF.getType(MI.getReg(Def)).getNumElements());
    for (unsigned Lane = 0; Lane != Result.size(); ++Lane) {
      std::array<Element, 3> In = {0, 0, 0};
      for (auto [Each, Operand] : zip(In, MI.explicitUses()))
        Each = Operand.isVirtualReg() ? get(Operand.getReg())[Lane] : Element(Operand.Value);
      if (is_contained(In, std::nullopt))
        continue;
      const Operation Step = {MI.getOpcode(),
                              MI.getFlags(),
                              Def,
                              WidthOf(MI.getOperand(0)),
                              WidthOf(MI.explicitUses().front()),
                              *In[0],
                              *In[1],
                              *In[2],
                              Random()};
      if (const Element Computed = Step.compute())
        Result[Lane] = *Computed & maskOf(WidthOf(MI.getOperand(Def)));
    }
    Values[indexOf(MI.getReg(Def))] = Result;
  }
}

void ConcreteEvaluator::runBlock(BlockId Block, BlockId From, uint64_t Input) {
  // Phis read their operands all at once.
  SmallVector<std::pair<VReg, Value>, 4> Incoming;
  const MachineInstr *MI = MF.getBlock(Block).First;
  for (; MI->getOpcode() == G_PHI; MI = MI->getNext())
    Incoming.emplace_back(MI->getReg(0), get(MI->getReg(MI->getOperand(2).Id == From ? 1 : 3)));
  for (const auto &[Reg, Chosen] : Incoming)
    Values[indexOf(Reg)] = Chosen;
  for (; MI && MI->getNumDefs() != 0; MI = MI->getNext()) {
    if (MI->getOpcode() == COPY && MI->getOperand(1).isPhysicalReg())
      Values[indexOf(MI->getReg(0))] = {Input};
    else if (!moveBits(*MI) && !moveLanes(*MI))
      computeLanes(*MI);
  }
}

} // namespace tessel::test

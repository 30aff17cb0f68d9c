// Arithmetic on vectors, for a processor that has some. A narrow vector is done on wider elements,
// and a large one in halves. What no rule takes even then becomes its elements.
#include "Legalize/Driver.h"

#include "tessel/MatchTable/Queries.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

unsigned Driver::getHeldElementBits(LLT Vector) const {
  return std::max({8U, bit_ceil(Vector.getScalarSizeInBits()),
                   Facts->LeastVectorBits / Vector.getNumElements()});
}

bool Driver::isRegular(LLT Vector) const {
  constexpr unsigned MaxElements = 1024;
  return Facts->MostVectorBits && !Vector.isScalable() && has_single_bit(Vector.getNumElements()) &&
         Vector.getNumElements() <= MaxElements &&
         Vector.getScalarSizeInBits() <= Facts->LeastVectorBits;
}

static SmallVector<LLT, 4> getVectorTypes(const MachineFunction &MF, const MachineInstr &MI) {
  SmallVector<LLT, 4> Types;
  for (const MO &Each : MI.operands())
    if (Each.isVirtualReg() && MF.getType(Each.getReg()).isVector())
      Types.push_back(MF.getType(Each.getReg()));
  return Types;
}

bool Driver::splitElementwise(MachineInstr &MI) {
  std::array<SmallVector<MO, 4>, 2> Parts = {to_vector<4>(MI.operands()),
                                             to_vector<4>(MI.operands())};
  for (const auto &[Own, Low, High] : zip(MI.operands(), Parts[0], Parts[1])) {
    const LLT Type = Own.isVirtualReg() ? MF->getType(Own.getReg()) : LLT();
    if (!Type.isVector())
      continue;
    const Halves Regs = Own.isDef()
                            ? Halves{B.create(getHalfType(Type)), B.create(getHalfType(Type))}
                            : halve(Own.getReg());
    Low.Id = indexOf(Regs.first);
    High.Id = indexOf(Regs.second);
  }
  for (const ArrayRef<MO> Operands : Parts)
    B.addList(MI.getOpcode(), Operands, MI.getFlags() & MachineInstr::SpelledFlags);
  for (const auto &[Result, Low, High] : zip(MI.defs(), Parts[0], Parts[1]))
    concatenate(Result.getReg(), Low.getReg(), High.getReg());
  return true;
}

/// How the operands of an operation must be extended, for it to be done on wider elements.
static std::optional<Opcode> getPromotion(Opcode Opc) {
  // clang-format off
  switch (Opc) {
  case G_ADD: case G_SUB: case G_MUL: case G_AND: case G_OR: case G_XOR: case G_SHL:
  case G_VECREDUCE_ADD: case G_VECREDUCE_MUL: case G_VECREDUCE_AND: case G_VECREDUCE_OR:
  case G_VECREDUCE_XOR:
    return G_ANYEXT;
  case G_LSHR: case G_UMIN: case G_UMAX: case G_USUBSAT: case G_CTPOP: case G_VECREDUCE_UMIN:
  case G_VECREDUCE_UMAX:
    return G_ZEXT;
  case G_ASHR: case G_SMIN: case G_SMAX: case G_ABS: case G_VECREDUCE_SMIN: case G_VECREDUCE_SMAX:
    return G_SEXT;
  default:
    return std::nullopt;
  }
  // clang-format on
}

bool Driver::promoteElementwise(MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  const LLT Type = MF->getType(MI.getReg(0));
  unsigned Bits = getHeldElementBits(Type);
  if (Opc == G_UADDSAT) {
    const VReg Sum =
        B.binary(G_ADD, B.resize(G_ZEXT, MI.getReg(1), Bits), B.resize(G_ZEXT, MI.getReg(2), Bits));
    B.value(G_TRUNC, MI.getReg(0),
            B.withConstant(G_UMIN, Sum, maskTrailingOnes<uint64_t>(Type.getScalarSizeInBits())));
    return true;
  }
  std::optional<Opcode> Extension = getPromotion(Opc);
  if (!Extension)
    return scalarize(MI);
  // Masks are combined at the width of the comparisons that made them, and stay masks.
  if (const MachineInstr *Note = findDef(*MF, MI.getReg(1), G_TRUNC);
      Note && Type.getScalarSizeInBits() == 1 && isExtended(Note->getReg(1), G_SEXT, 1)) {
    Bits = MF->getType(Note->getReg(1)).getScalarSizeInBits();
    Extension = Extension == G_ANYEXT ? G_SEXT : *Extension;
  }
  Registers Operands;
  for (const MO &Each : MI.explicitUses()) {
    const bool IsAmount = !Operands.empty() && (Opc == G_SHL || Opc == G_ASHR);
    Operands.push_back(B.resize(IsAmount ? Opcode{G_ZEXT} : *Extension, Each.getReg(), Bits));
  }
  B.value(G_TRUNC, MI.getReg(0), B.valueOfList(Opc, MF->getType(Operands.front()), Operands));
  return true;
}

bool Driver::visitElementwise(MachineInstr &MI) {
  const SmallVector<LLT, 4> Types = getVectorTypes(*MF, MI);
  if (MI.getNumDefs() == 0 || !MF->getType(MI.getReg(0)).isVector() || MI.Memory.Count != 0 ||
      any_of(Types, [&](LLT Each) { return Each.getNumElements() != Types[0].getNumElements(); }))
    return fail(MI);
  if (any_of(Types, [&](LLT Each) { return isNarrow(Each); }))
    return all_equal(Types) ? promoteElementwise(MI) : scalarize(MI);
  if (any_of(Types, [&](LLT Each) { return isLarge(Each); }))
    return splitElementwise(MI);
  return !Can.isSelectable(MI) && scalarize(MI);
}

/// It gives a *mask*: all ones where it holds, in elements as wide as those that it compares.
bool Driver::visitVectorCompare(MachineInstr &MI) {
  const LLT Compared = MF->getType(MI.getReg(2));
  const LLT Result = MF->getType(MI.getReg(0));
  if (!isNarrow(Compared) && Result == Compared.getShape())
    return isLarge(Compared) ? splitElementwise(MI) : !Can.isSelectable(MI) && fail(MI);
  const unsigned Bits = getHeldElementBits(Compared);
  if (Result.getScalarSizeInBits() != 1)
    return fail(MI);
  if (MI.getOpcode() == G_FCMP &&
      (isNarrow(Compared) ||
       !Can.isSelectable(G_FADD, LLT::vector(Facts->MostVectorBits / Bits, LLT::scalar(Bits)))))
    return scalarize(MI);
  const Opcode Extension =
      MI.getOperand(1).getPredicate() >= CmpPredicate::ICMP_SGT ? G_SEXT : G_ZEXT;
  const VReg Left = B.resize(Extension, MI.getReg(2), Bits);
  const VReg Right = B.resize(Extension, MI.getReg(3), Bits);
  B.value(G_TRUNC, MI.getReg(0),
          B.value(MI.getOpcode(), Result.withElement(LLT::scalar(Bits)), MI.getOperand(1), Left,
                  Right));
  return true;
}

bool Driver::visitVectorSelect(MachineInstr &MI) {
  const LLT Type = MF->getType(MI.getReg(0));
  const LLT Wide = Type.withElement(LLT::scalar(getHeldElementBits(Type)));
  const auto Widen = [&](VReg Reg) {
    return Type.hasPointers() ? B.value(G_PTRTOINT, Wide, Reg)
                              : B.resize(G_ANYEXT, Reg, Wide.getScalarSizeInBits());
  };
  const VReg Chosen = B.resize(G_SEXT, MI.getReg(1), Wide.getScalarSizeInBits());
  VReg Result = {};
  if (getVectorFill(*MF, MI.getReg(3)) == 0) {
    Result = B.binary(G_AND, Chosen, Widen(MI.getReg(2)));
  } else if (getVectorFill(*MF, MI.getReg(2)) == 0) {
    const VReg Others = B.withConstant(G_XOR, Chosen, -1);
    Result = B.binary(G_AND, Widen(MI.getReg(3)), Others);
  } else {
    const VReg IfFalse = Widen(MI.getReg(3));
    const VReg Changes = B.binary(G_XOR, Widen(MI.getReg(2)), IfFalse);
    Result = B.binary(G_XOR, B.binary(G_AND, Changes, Chosen), IfFalse);
  }
  return replace(MI.getReg(0), Type.hasPointers()
                                   ? B.value(G_INTTOPTR, Type, Result)
                                   : B.resize(G_ANYEXT, Result, Type.getScalarSizeInBits()));
}

/// Between integers and floats, rules convert only elements of one size.
bool Driver::visitVectorConversion(MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  const LLT Type = MF->getType(MI.getReg(0));
  const LLT Source = MF->getType(MI.getReg(1));
  const unsigned Bits = Type.getScalarSizeInBits();
  const bool GivesFloats = Opc == G_SITOFP || Opc == G_UITOFP;
  if (Bits == Source.getScalarSizeInBits())
    return visitElementwise(MI);
  if (Bits > Source.getScalarSizeInBits()) {
    if (!GivesFloats && Bits != 2 * Source.getScalarSizeInBits())
      return scalarize(MI);
    const Opcode Extension = !GivesFloats ? G_FPEXT : Opc == G_SITOFP ? G_SEXT : G_ZEXT;
    B.value(Opc, MI.getReg(0), B.resize(Extension, MI.getReg(1), Bits));
    return true;
  }
  // A wider float would have to be rounded again.
  if (GivesFloats)
    return scalarize(MI);
  B.value(G_TRUNC, MI.getReg(0), B.value(Opc, Source, MI.getReg(1)));
  return true;
}

static Opcode getReducer(Opcode Opc) {
  // clang-format off
  switch (Opc) {
  case G_VECREDUCE_FADD: return G_FADD;
  case G_VECREDUCE_FMUL: return G_FMUL;
  case G_VECREDUCE_FMAX: return G_FMAXNUM;
  case G_VECREDUCE_FMIN: return G_FMINNUM;
  case G_VECREDUCE_FMAXIMUM: return G_FMAXIMUM;
  case G_VECREDUCE_FMINIMUM: return G_FMINIMUM;
  case G_VECREDUCE_ADD: return G_ADD;
  case G_VECREDUCE_MUL: return G_MUL;
  case G_VECREDUCE_AND: return G_AND;
  case G_VECREDUCE_OR: return G_OR;
  case G_VECREDUCE_XOR: return G_XOR;
  case G_VECREDUCE_SMAX: return G_SMAX;
  case G_VECREDUCE_SMIN: return G_SMIN;
  case G_VECREDUCE_UMAX: return G_UMAX;
  case G_VECREDUCE_UMIN: return G_UMIN;
  default: return 0;
  }
  // clang-format on
}

bool Driver::visitReduction(MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  const Opcode Step = getReducer(Opc);
  const VReg Result = MI.getReg(0);
  const VReg Vector = MI.getReg(1);
  const LLT Type = MF->getType(Vector);
  const unsigned Bits = Type.getScalarSizeInBits();
  if (const std::optional<Opcode> Extension = getPromotion(Opc);
      Extension && isRegular(Type) && isNarrow(Type)) {
    // Of masks, the greatest says whether any is set, and the least whether all are.
    const bool Compares = Bits == 1 && (Step == G_OR || Step == G_AND);
    const VReg Wide =
        B.resize(Compares ? Opcode{G_SEXT} : *Extension, Vector, getHeldElementBits(Type));
    B.value(G_TRUNC, Result,
            B.value(!Compares      ? Opc
                    : Step == G_OR ? Opcode{G_VECREDUCE_UMAX}
                                   : Opcode{G_VECREDUCE_UMIN},
                    MF->getType(Wide).getScalarType(), Wide));
    return true;
  }
  if (isRegular(Type) && !isNarrow(Type)) {
    if (!isLarge(Type) && Can.isSelectable(MI))
      return false;
    if (Type.getSizeInBits() > Facts->LeastVectorBits && Type.getNumElements() > 2) {
      const auto [Low, High] = halve(Vector);
      B.value(Opc, Result, B.binary(Step, Low, High));
      return true;
    }
    if (Type.getSizeInBits() == WordBits && (Step == G_AND || Step == G_OR || Step == G_XOR)) {
      VReg Folded = B.asInteger(Vector);
      for (unsigned Half = WordBits / 2; Half >= Bits; Half /= 2)
        Folded = B.binary(Step, Folded, B.withConstant(G_LSHR, Folded, Half));
      B.value(G_TRUNC, Result, Folded);
      return true;
    }
  }
  const Registers Elements = getElements(Vector);
  VReg Total = Elements.front();
  for (const VReg Each : drop_begin(Elements))
    Total = B.binary(Step, Total, Each);
  return replace(Result, Total);
}

bool Driver::visitVector(MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  if (getReducer(Opc))
    return visitReduction(MI);
  if (Opc >= FirstTargetOpcode ||
      (Opc >= G_INTRINSIC && Opc <= G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS))
    return !Can.isSelectable(MI) && fail(MI);
  if (!all_of(getVectorTypes(*MF, MI), [&](LLT Each) { return isRegular(Each); }))
    return (Opc == G_LOAD && loadPadded(MI)) || (Opc == G_SHUFFLE_VECTOR && shufflePadded(MI)) ||
           scalarize(MI);
  // clang-format off
  switch (Opc) {
  case G_BUILD_VECTOR: case G_IMPLICIT_DEF: return false;
  case COPY: return visitCarrier(MI);
  case G_ANYEXT: case G_SEXT: case G_ZEXT: return visitVectorExtension(MI);
  case G_TRUNC: return visitVectorTruncation(MI);
  case G_CONCAT_VECTORS: return visitConcatenation(MI);
  case G_UNMERGE_VALUES: return visitVectorUnmerge(MI);
  case G_BITCAST: return visitVectorCast(MI);
  case G_LOAD: case G_STORE: return visitVectorAccess(MI);
  case G_EXTRACT_VECTOR_ELT: case G_INSERT_VECTOR_ELT: return visitIndexing(MI);
  case G_EXTRACT: case G_INSERT: return !Can.isSelectable(MI) && fail(MI);
  case G_SHUFFLE_VECTOR: return visitShuffle(MI);
  case G_ICMP: case G_FCMP: return visitVectorCompare(MI);
  case G_SELECT: return visitVectorSelect(MI);
  case G_SITOFP: case G_UITOFP: case G_FPTOSI: case G_FPTOUI: return visitVectorConversion(MI);
  default: return visitElementwise(MI);
  }
  // clang-format on
}

} // namespace tessel::legalize

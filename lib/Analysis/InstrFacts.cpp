// Reads the operands of a machine instruction that the facts of its result follow from.
#include "InstrFacts.h"

#include "FactCache.h"
#include "Operations.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;
using namespace transfer;

static ValueFacts getBooleanFacts(FactQuery &Query, const TargetKnownBits &Target) {
  switch (Target.getBooleanContents(Query.Type.isVector())) {
  case BooleanContents::ZeroOrOne:
    return ValueFacts::fitsUnsigned(Query.Width, 1);
  case BooleanContents::ZeroOrAllOnes:
    return ValueFacts::fitsSigned(Query.Width, 1);
  case BooleanContents::Unknown:
    break;
  }
  return Query.unknown();
}

/// A phi or a select: one of the operands from First on, Step apart.
static ValueFacts computeChoice(FactQuery &Query, unsigned First, unsigned Step, bool IsPhi) {
  Alternatives Choices;
  for (unsigned Index = First; Index < Query.MI.getNumExplicitOperands(); Index += Step) {
    const bool IsAlike = Query.getOperandType(Index).getShape() == Query.Type.getShape();
    const ValueFacts Choice = IsAlike ? Query.operand(Index) : Query.unknown();
    Query.ReadPoison |= !IsAlike;
    // One unknown choice decides, and spares the walk around a loop. Waiting for each operand in
    // turn would be quadratic, so only the first gets that chance.
    if (Index == First && (Query.Waits || (Query.isSettled() && Choice.isUnknown())))
      return Query.unknown();
    if (!IsPhi || !std::exchange(Query.ReadUnreached, false))
      Choices.add(Choice);
  }
  Query.ReadUnreached |= Choices.empty() && Query.ReadCycle;
  return Choices.get(Query);
}

static std::optional<ValueFacts> computeOperation(FactQuery &Query) {
  const MachineInstr &MI = Query.MI;
  const auto Has = [&](uint32_t Flag) { return Query.TrustsWrapFlags && MI.getFlag(Flag); };
  const auto Read = [&](unsigned Index) { return Query.operand(MI.getNumDefs() + Index); };
  Operation Asked = {
      MI.getOpcode(),
      Query.Width,
      Read,
      MI.getOperand(MI.getNumExplicitOperands() - 1).Value,
      {Has(MachineInstr::NoUWrap), Has(MachineInstr::NoSWrap), Has(MachineInstr::IsExact)},
      Has(MachineInstr::NonNeg),
      Query.DefIndex};
  std::optional<ValueFacts> Found = Asked.compute();
  Query.ReadPoison |= Asked.MakesPoison;
  return Found;
}

static ValueFacts computeReduction(FactQuery &Query, Opcode Step) {
  const LLT Vector = Query.getOperandType(1);
  if (Vector.isScalable() || !isAnalysed(Vector))
    return Query.unknown();
  ValueFacts Total = Query.element(1, 0);
  for (unsigned Lane = 1; Lane != Vector.getNumElements(); ++Lane) {
    const auto Read = [&](unsigned Index) { return Index == 0 ? Total : Query.element(1, Lane); };
    Total = Operation{Step, Total.getWidth(), Read}.compute().value_or(Query.unknown());
  }
  return anyExtend(Total, Query.Width);
}

/// Whether the result is poison only if an operand that its query reads is.
static bool onlyPassesPoisonOn(const MachineInstr &MI) {
  if (MI.getFlag(MachineInstr::PoisonFlags | MachineInstr::FmNoNans | MachineInstr::FmNoInfs))
    return false;
  // clang-format off
  switch (MI.getOpcode()) {
  case G_CONSTANT: case G_FCONSTANT: case G_FRAME_INDEX: case G_GLOBAL_VALUE: case G_FREEZE:
  case COPY: case PHI: case G_PHI: case G_BITCAST: case G_CONSTANT_FOLD_BARRIER:
  case G_ADD: case G_SUB: case G_MUL: case G_UMULH: case G_SMULH: case G_AND: case G_OR: case G_XOR:
  case G_UMIN: case G_UMAX: case G_SMIN: case G_SMAX: case G_ABS: case G_PTR_ADD: case G_PTRMASK:
  case G_SHL: case G_LSHR: case G_ASHR: case G_ROTL: case G_ROTR: case G_FSHL: case G_FSHR:
  case G_CTLZ: case G_CTTZ: case G_CTPOP: case G_BSWAP: case G_BITREVERSE:
  case G_ANYEXT: case G_ZEXT: case G_SEXT: case G_SEXT_INREG: case G_TRUNC: case G_PTRTOINT:
  case G_INTTOPTR: case G_MERGE_VALUES: case G_UNMERGE_VALUES: case G_BUILD_VECTOR:
  case G_BUILD_VECTOR_TRUNC: case G_CONCAT_VECTORS: case G_SPLAT_VECTOR: case G_SHUFFLE_VECTOR:
  case G_EXTRACT_VECTOR_ELT: case G_INSERT_VECTOR_ELT:
    return true;
  default:
    return false;
  }
  // clang-format on
}

static ValueFacts computeFreeze(FactQuery &Query) {
  const ValueFacts Value = Query.sameWidthOperand(1);
  Query.ReadPoison = false;
  // Poison has every fact, and freezes to a value that need have none.
  return Value.NeverPoison ? Value : Query.unknown();
}

static ValueFacts dispatch(FactQuery &Query, const TargetKnownBits &Target) {
  const Opcode Opc = Query.MI.getOpcode();
  // clang-format off
  switch (Opc) {
  case G_CONSTANT: case G_FCONSTANT: case G_VSCALE: case G_STEP_VECTOR: case G_FRAME_INDEX:
  case G_GLOBAL_VALUE: case G_DYN_STACKALLOC: case G_LOAD: case G_ZEXTLOAD: case G_SEXTLOAD:
  case G_INDEXED_LOAD: case G_INDEXED_ZEXTLOAD: case G_INDEXED_SEXTLOAD:
    return computeSourceFacts(Query, Target);
  case COPY: case G_BITCAST: case G_CONSTANT_FOLD_BARRIER: case G_MERGE_VALUES: case G_BUILD_VECTOR:
  case G_CONCAT_VECTORS: case G_UNMERGE_VALUES: case G_EXTRACT: case G_INSERT:
  case G_BUILD_VECTOR_TRUNC: case G_SPLAT_VECTOR: case G_EXTRACT_VECTOR_ELT:
  case G_INSERT_VECTOR_ELT: case G_SHUFFLE_VECTOR: case G_EXTRACT_SUBVECTOR:
  case G_INSERT_SUBVECTOR: case G_VECTOR_COMPRESS:
    return computeLayoutFacts(Query);
  case PHI: case G_PHI:
    return computeChoice(Query, 1, 2, true);
  case G_SELECT:
    return computeChoice(Query, 2, 1, false);
  case G_FREEZE:
    return computeFreeze(Query);
  case G_UADDO: case G_SADDO: case G_USUBO: case G_SSUBO: case G_UMULO: case G_SMULO:
  case G_UADDE: case G_SADDE: case G_USUBE: case G_SSUBE:
    if (Query.DefIndex == 0)
      break;
    [[fallthrough]];
  case G_ICMP: case G_FCMP: case G_IS_FPCLASS:
    return getBooleanFacts(Query, Target);
  case G_VECREDUCE_ADD: return computeReduction(Query, G_ADD);
  case G_VECREDUCE_MUL: return computeReduction(Query, G_MUL);
  case G_VECREDUCE_AND: return computeReduction(Query, G_AND);
  case G_VECREDUCE_OR: return computeReduction(Query, G_OR);
  case G_VECREDUCE_XOR: return computeReduction(Query, G_XOR);
  case G_VECREDUCE_SMAX: return computeReduction(Query, G_SMAX);
  case G_VECREDUCE_SMIN: return computeReduction(Query, G_SMIN);
  case G_VECREDUCE_UMAX: return computeReduction(Query, G_UMAX);
  case G_VECREDUCE_UMIN: return computeReduction(Query, G_UMIN);
  case G_INTRINSIC: case G_INTRINSIC_W_SIDE_EFFECTS: case G_INTRINSIC_CONVERGENT:
  case G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS: case UndescribedGeneric:
    return Target.compute(Query);
  default:
    if (Opc < FirstTargetOpcode)
      break;
    return Query.MF.getDesc(Query.MI).is(table::IsGeneric) ? Target.compute(Query)
                                                           : Query.unknown();
  }
  // clang-format on
  std::optional<ValueFacts> Found = computeOperation(Query);
  return Found ? std::move(*Found) : computeFloatFacts(Query);
}

ValueFacts computeFacts(FactQuery &Query, const TargetKnownBits &Target) {
  Query.TrustsWrapFlags = Target.trustsWrapFlags();
  ValueFacts Result = dispatch(Query, Target);
  if (!Query.isReady() || Result.getWidth() != Query.Width)
    Result = Query.unknown();
  Result.NeverPoison = Query.isReady() && !Query.ReadPoison && onlyPassesPoisonOn(Query.MI);
  if (Query.MI.getFlag(MachineInstr::FmNoNans))
    Result.NeverNaN = Result.NeverSNaN = true;
  return Result;
}

} // namespace tessel

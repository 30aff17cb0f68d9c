#include "NodeChecks.h"

using namespace llvm;

namespace tessel {

static const char *unless(bool Holds, const char *Message) { return Holds ? nullptr : Message; }

bool touchesPlacedValue(ArrayRef<EVT> Types, ArrayRef<SDValue> Ops) {
  return any_of(Types, std::mem_fn(&EVT::isPlaced)) ||
         any_of(Ops, [](SDValue Op) { return Op.getValueType().isPlaced(); });
}

/// Types holds the instruction's results and then its operands.
static const char *checkAgainstDesc(const MachineFunction &MF, const table::Instr &Desc,
                                    ArrayRef<EVT> Types, size_t NumResults) {
  if (Desc.is(table::IsVariadic))
    return nullptr;
  if (NumResults != Desc.NumDefs || Types.size() != Desc.NumOperands)
    return "it has the wrong number of results or operands";
  std::array<const EVT *, 8> ByIndex = {};
  for (const auto &[VT, Operand] : zip(Types, MF.getTarget().getOperands(Desc))) {
    if (Operand.Role == table::OperandRole::Immediate && VT != MVT::Literal)
      return "an operand must be a target constant";
    if (Operand.TypeIndex >= ByIndex.size())
      continue;
    if (!VT.isData())
      return "an operand must be a value";
    if (const EVT *Earlier = std::exchange(ByIndex[Operand.TypeIndex], &VT);
        Earlier && *Earlier != VT)
      return "its types do not agree";
  }
  return nullptr;
}

static const char *checkAccess(unsigned Opc, EVT Value, EVT Pointer, LLT InMemory) {
  if (!Pointer.isPointer())
    return "the address must be a pointer";
  const bool Extends = Opc == ISD::ZEXTLOAD || Opc == ISD::SEXTLOAD;
  if (InMemory.getSizeInBits() == Value.getSizeInBits())
    return unless(!Extends, "the access must be narrower than the value");
  return unless(Value.isScalarInteger() && InMemory.getSizeInBits() < Value.getSizeInBits() &&
                    !ISD::isAtomicUpdate(Opc),
                "only a load or a store of an integer may be narrower than its value");
}

/// What descriptions cannot say. Types is as above, and Ops holds no chain.
static const char *checkMeaning(unsigned Opc, ArrayRef<EVT> Types, ArrayRef<SDValue> Ops) {
  const auto Bits = [&](unsigned Index) { return Types[Index].getSizeInBits(); };
  const auto Count = [&](unsigned Index) { return Types[Index].getVectorNumElements(); };
  const auto AreIntegers = [&] {
    return all_of(Types, [&](EVT VT) {
      return VT == MVT::Literal || (VT.isInteger() && VT.getVectorNumElements() == Count(0));
    });
  };
  const auto Immediate = [&] { return Ops.back()->getLiteral().Value; };
  // clang-format off
  switch (Opc) {
  case ISD::ADD: case ISD::SUB: case ISD::MUL: case ISD::MULHU: case ISD::MULHS: case ISD::UDIV:
  case ISD::SDIV: case ISD::UREM: case ISD::SREM: case ISD::AND: case ISD::OR: case ISD::XOR:
  case ISD::SHL: case ISD::SRL: case ISD::SRA: case ISD::ROTL: case ISD::ROTR: case ISD::FSHL:
  case ISD::FSHR: case ISD::UMIN: case ISD::UMAX: case ISD::SMIN: case ISD::SMAX: case ISD::ABS:
  case ISD::CTPOP: case ISD::CTLZ: case ISD::CTTZ: case ISD::BITREVERSE:
    return unless(AreIntegers(), "it takes integers, with as many elements in each");
  case ISD::FADD: case ISD::FSUB: case ISD::FMUL: case ISD::FDIV: case ISD::FMA: case ISD::FNEG:
  case ISD::FABS: case ISD::FSQRT:
    return unless(Types[0].isFloatingPoint(), "it takes floats");
  case ISD::BSWAP:
    return unless(AreIntegers() && Types[0].getScalarSizeInBits() % 16 == 0,
                  "it takes an even number of bytes");
  case ISD::ANY_EXTEND: case ISD::ZERO_EXTEND: case ISD::SIGN_EXTEND:
    return unless(AreIntegers() && Bits(0) >= Bits(1), "the result must be a wider integer");
  case ISD::TRUNCATE:
    return unless(AreIntegers() && Bits(0) <= Bits(1), "the result must be a narrower integer");
  case ISD::SIGN_EXTEND_INREG: case ISD::AssertSext: case ISD::AssertZext:
    return unless(AreIntegers() && Immediate() > 0 &&
                      Immediate() <= int64_t{Types[0].getScalarSizeInBits()},
                  "the width must lie within the type");
  case ISD::BITCAST:
    return unless(Bits(0) == Bits(1) && !Types[0].hasPointers() && !Types[1].hasPointers(),
                  "the sizes must be equal, and pointers need getBitcast");
  case ISD::PTRADD:
    return unless(Types[0].hasPointers() && Types[2].isInteger() && Count(0) == Count(2),
                  "it adds an integer to a pointer");
  case ISD::SELECT:
    return unless(Types[1].isInteger() && (Count(1) == 1 || Count(1) == Count(0)),
                  "the condition must be an integer, or one for each element");
  case ISD::SETCC:
    return unless(Types.size() == 4 && Ops[2].getOpcode() == ISD::CONDCODE &&
                      Types[1] == Types[2] && Types[0].isInteger() && Count(0) == Count(1) &&
                      isIntPredicate(Ops[2]->getLiteral().getPredicate()) !=
                          Types[1].isFloatingPoint(),
                  "it compares two values of one type, by a condition of their kind");
  case ISD::MERGE_PARTS: case ISD::BUILD_VECTOR: case ISD::CONCAT_VECTORS:
    return unless(Ops.size() > 1 && all_equal(Types.drop_front()) &&
                      Bits(0) == Ops.size() * Bits(1) &&
                      (Opc == ISD::MERGE_PARTS ? Types[0].isScalarInteger()
                           : Types[0].getScalarType() == Types[1].getScalarType()),
                  "the parts must be alike, and add up to the result");
  case ISD::SPLIT_PARTS:
    return unless(Ops.size() == 1 && Types.size() > 2 && all_equal(Types.drop_back()) &&
                      Types.back().getSizeInBits() == (Types.size() - 1) * Bits(0),
                  "the parts must be alike, and add up to the source");
  case ISD::EXTRACT_VECTOR_ELT:
    return unless(Types[0] == Types[1].getScalarType() && Types[2].isScalarInteger(),
                  "the result must be an element, and the index an integer");
  case ISD::INSERT_VECTOR_ELT:
    return unless(Types[2] == Types[0].getScalarType() && Types[3].isScalarInteger(),
                  "the value must be an element, and the index an integer");
  case ISD::EXTRACT_SUBVECTOR: case ISD::INSERT_SUBVECTOR: {
    const unsigned Part = Opc == ISD::EXTRACT_SUBVECTOR ? 0 : 2;
    return unless(Types[Part].getScalarType() == Types[1].getScalarType() && Immediate() >= 0 &&
                      Immediate() + Count(Part) <= Count(1), "the part lies outside the whole");
  }
  case ISD::VECTOR_SHUFFLE:
    return unless(Types[1] == Types[2] && all_of(Ops.drop_front(2), [&](SDValue Index) {
                    return Index->getLiteral().Value < int64_t{2} * Count(1);
                  }), "the vectors must be alike, and hold each index");
  case ISD::MGATHER: case ISD::MSCATTER: {
    const ArrayRef<EVT> In = Types.take_back(Ops.size());
    return unless(In[1] == In[0].changeElementType(MVT::i1) && In[2].isPointer() &&
                      In[3].isInteger() && In[3].getVectorNumElements() == Count(0) &&
                      (In.size() == 5 || In[5] == In[2]),
                  "it needs a pointer, and a bit of mask and an index for each element");
  }
  default:
    return nullptr;
  }
  // clang-format on
}

const char *checkNode(const MachineFunction &MF, unsigned Opc, ArrayRef<EVT> Types,
                      ArrayRef<SDValue> Ops, ArrayRef<MachineMemOperand> Accesses) {
  if (touchesPlacedValue(Types, Ops))
    return nullptr;
  const auto IsChain = [](SDValue Op) { return Op.getValueType() == MVT::Other; };
  if (Opc == ISD::TokenFactor)
    return unless(all_of(Ops, IsChain), "its operands must be chains");
  const table::Instr *Desc = findDesc(MF, Opc);
  const bool IsChained = !Ops.empty() && IsChain(Ops.front()) && is_contained(Types, MVT::Other);
  if (!IsChained && ((Desc && Desc->is(ChainedInstrFlags)) || !Accesses.empty() ||
                     Opc == ISD::CopyToReg || Opc == ISD::CopyFromReg))
    return "it must take a chain first, and yield one";
  if (Opc >= ISD::FirstMachineOpcode)
    return unless(Desc && count_if(Types, std::mem_fn(&EVT::isData)) == Desc->NumDefs,
                  "it must have a value for each result of its instruction");

  Ops = Ops.drop_front(IsChained);
  if (!Ops.empty() && Ops.back().getValueType() == MVT::Glue)
    Ops = Ops.drop_back();
  SmallVector<EVT, 8> All(make_filter_range(Types, std::mem_fn(&EVT::isData)));
  const size_t NumResults = All.size();
  for (const SDValue Op : Ops)
    All.push_back(Op.getValueType());
  if (Opc == ISD::CopyToReg || Opc == ISD::CopyFromReg)
    return unless(All.size() == 2 && Ops.front().getOpcode() == ISD::Register &&
                      any_of(All, std::mem_fn(&EVT::isData)),
                  "it needs a register and a value");
  if (Opc <= ISD::LastMIROpcode) {
    if (!Desc || !Desc->is(table::IsGeneric) || Opc == TargetOpcode::G_PHI)
      return "a graph cannot hold this opcode";
    if (const char *Fault =
            Opc == ISD::SETCC ? nullptr : checkAgainstDesc(MF, *Desc, All, NumResults))
      return Fault;
  }
  if (ISD::isLoad(Opc) || Opc == ISD::STORE || ISD::isAtomicUpdate(Opc))
    return Accesses.size() != 1 ? "it needs a memory operand"
                                : checkAccess(Opc, All[0], All[std::max<size_t>(NumResults, 1)],
                                              Accesses.front().MemoryType);
  return checkMeaning(Opc, All, Ops);
}

} // namespace tessel

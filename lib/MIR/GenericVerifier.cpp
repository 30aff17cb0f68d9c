// The checks that every function gets before anything relies on its generic instructions.
#include "tessel/MIR/Verifier.h"

#include "MIR/Text/Spellings.h"

#include "tessel/MIR/MIRPrinter.h"
#include "tessel/Support/Diagnostic.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;

/// What is wrong, or empty. The checks of one instruction build no string until one fails.
using Fault = std::string;

static Fault checkCounts(const table::Instr &Desc, const MachineInstr &MI) {
  const bool IsIntrinsic =
      MI.getOpcode() >= G_INTRINSIC && MI.getOpcode() <= G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS;
  const bool HasOpenDefs = IsIntrinsic || Desc.is(table::HasVariadicDefs);
  if (HasOpenDefs ? MI.getNumDefs() < Desc.NumDefs : MI.getNumDefs() != Desc.NumDefs)
    return describeCount("result", Desc.NumDefs, MI.getNumDefs());
  const size_t Expected = Desc.NumOperands - Desc.NumDefs;
  const size_t Found = MI.explicitUses().size();
  const bool HasOpenUses = Desc.is(table::IsVariadic) && !Desc.is(table::HasVariadicDefs);
  if (HasOpenUses ? Found < Expected : Found != Expected)
    return describeCount("operand", Expected, Found);
  if (IsIntrinsic && MI.explicitUses().front().Kind != OperandKind::Intrinsic)
    return "expected an intrinsic as the first operand";
  return {};
}

/// An operand of a variadic instruction; those past the end of the list repeat the last one.
static table::Operand describeVariadic(const MachineFunction &MF, const MachineInstr &MI,
                                       unsigned Index) {
  const table::Instr &Desc = MF.getDesc(MI);
  const ArrayRef<table::Operand> Operands = MF.getTarget().getOperands(Desc);
  if (Index < MI.getNumDefs())
    return Desc.NumDefs ? Operands[std::min<unsigned>(Index, Desc.NumDefs - 1)] : table::Operand();
  const unsigned Described = Index - MI.getNumDefs() + Desc.NumDefs;
  if (Described < Operands.size())
    return Operands[Described];
  const Opcode Opc = MI.getOpcode();
  if (Opc == G_PHI)
    return Index % 2 ? Operands.front() : table::Operand();
  return Opc >= G_MERGE_VALUES && Opc <= G_CONCAT_VECTORS ? Operands.back() : table::Operand();
}

static Fault checkOperands(const MachineFunction &MF, const MachineInstr &MI) {
  const bool IsVariadic = MF.getDesc(MI).is(table::IsVariadic);
  const ArrayRef<table::Operand> Described = MF.getTarget().getOperands(MF.getDesc(MI));
  std::array<TypeId, 8> Types = {};
  for (unsigned Index = 0; Index != MI.getNumExplicitOperands(); ++Index) {
    const table::Operand Desc = IsVariadic ? describeVariadic(MF, MI, Index) : Described[Index];
    const MachineOperand &Operand = MI.getOperand(Index);
    if (Desc.Role == table::OperandRole::Immediate && !Operand.isImm())
      return ("operand " + Twine(Index) + " must be an immediate").str();
    if (Operand.isDef() && Index >= MI.getNumDefs())
      return ("operand " + Twine(Index) + " cannot be a definition").str();
    // A target's own generic instructions may also name physical registers.
    if (Desc.TypeIndex >= Types.size() ||
        (MI.getOpcode() >= FirstTargetOpcode && !Operand.isVirtualReg()))
      continue;
    if (!isWholeReg(Operand))
      return ("operand " + Twine(Index) + " must be a whole virtual register").str();
    const TypeId Type = MF.getInfo(Operand.getReg()).Type;
    if (MF.getType(Operand.getReg()).getSizeInBits() == 0)
      return describeReg(MF, Operand.getReg()) + " needs a type with a size";
    if (Types[Desc.TypeIndex] && Types[Desc.TypeIndex] != Type)
      return "the type of " + describeReg(MF, Operand.getReg()) + " does not agree with the others";
    Types[Desc.TypeIndex] = Type;
  }
  return {};
}

static const char *checkPhi(const MachineInstr &MI) {
  bool IsPaired = MI.getNumDefs() == 1 && MI.getNumExplicitOperands() % 2 == 1;
  for (unsigned Index = 1; IsPaired && Index < MI.getNumExplicitOperands(); Index += 2)
    IsPaired = MI.getOperand(Index).isReg() && MI.getOperand(Index + 1).Kind == OperandKind::Block;
  return IsPaired ? nullptr : "expected pairs of a register and a block";
}

static const char *checkAccess(const MachineFunction &MF, const MachineInstr &MI, LLT Value) {
  if (MF.getMemOperands(MI).size() != 1)
    return "expected one memory operand";
  if (!MF.getType(MI.getReg(1)).isPointer())
    return "the address must be a pointer";
  const MachineMemOperand &Access = MF.getMemOperands(MI).front();
  if (!Access.is(MI.getOpcode() == G_STORE ? MachineMemOperand::Store : MachineMemOperand::Load))
    return "the memory operand has the wrong direction";
  const unsigned Bits = Access.MemoryType.getSizeInBits();
  const bool Extends = MI.getOpcode() == G_SEXTLOAD || MI.getOpcode() == G_ZEXTLOAD;
  if (Extends ? Bits >= Value.getSizeInBits() : Bits > alignTo(Value.getSizeInBits(), 8))
    return "the memory is too wide for the value";
  return nullptr;
}

/// What the descriptions cannot say of particular opcodes. Null if nothing is wrong.
static const char *checkMeaning(const MachineFunction &MF, const MachineInstr &MI) {
  const auto Type = [&](unsigned Index) { return MF.getType(MI.getReg(Index)); };
  const auto Bits = [&](unsigned Index) { return uint64_t{Type(Index).getSizeInBits()}; };
  const auto ElementBits = [&](unsigned Index) { return Type(Index).getScalarSizeInBits(); };
  const auto SameCount = [&](unsigned A, unsigned B) {
    return Type(A).getNumElements() == Type(B).getNumElements();
  };
  const auto Is = [&](unsigned Index, OperandKind Kind) {
    return MI.getOperand(Index).Kind == Kind;
  };
  const auto Unless = [](bool Holds, const char *Message) { return Holds ? nullptr : Message; };
  const auto Fits = [&](unsigned Part, unsigned Offset, unsigned Whole) {
    const int64_t Start = MI.getOperand(Offset).Value;
    return Unless(Start >= 0 && Start + Bits(Part) <= Bits(Whole),
                  "the part lies outside the whole");
  };
  const size_t NumSources = MI.explicitUses().size();
  switch (MI.getOpcode()) {
  case G_CONSTANT:
    return Unless(
        (Is(1, OperandKind::CImm) && MI.getOperand(1).Id == Bits(0)) ||
            (Is(1, OperandKind::WideImm) && std::cmp_equal(MI.getOperand(1).Value, Bits(0))),
        "expected an integer constant of the result's size");
  case G_FCONSTANT: {
    if (!Is(1, OperandKind::FPImm))
      return Unless(Is(1, OperandKind::WideImm), "expected a floating-point constant");
    return Unless(Bits(0) == APFloat::getSizeInBits(toAPFloat(MF, MI.getOperand(1)).getSemantics()),
                  "expected a floating-point constant of the result's size");
  }
  case G_FRAME_INDEX:
    return Unless(Is(1, OperandKind::FrameIndex), "expected a stack object");
  case G_GLOBAL_VALUE:
    return Unless(Is(1, OperandKind::Global), "expected a global");
  case G_BR:
  case G_BRCOND:
    return Unless(Is(NumSources - 1, OperandKind::Block), "expected a block");
  case G_ICMP:
  case G_FCMP:
    if (!SameCount(0, 2))
      return "the result and the operands must have as many elements";
    return Unless(Is(1, OperandKind::Predicate) &&
                      isIntPredicate(MI.getOperand(1).getPredicate()) == (MI.getOpcode() == G_ICMP),
                  "expected a predicate of the comparison's kind");
  case G_IS_FPCLASS:
    return Unless(Is(2, OperandKind::Imm), "expected an immediate mask");
  case G_PHI:
    return checkPhi(MI);
  case G_ANYEXT:
  case G_SEXT:
  case G_ZEXT:
  case G_FPEXT:
    return Unless(SameCount(0, 1) && Bits(0) > Bits(1), "the result must be wider");
  case G_TRUNC:
  case G_FPTRUNC:
    return Unless(SameCount(0, 1) && Bits(0) < Bits(1), "the result must be narrower");
  case G_BITCAST:
    return Unless(Bits(0) == Bits(1), "the sizes must be equal");
  case G_SEXT_INREG:
  case G_ASSERT_SEXT:
  case G_ASSERT_ZEXT:
    return Unless(MI.getOperand(2).Value > 0 && MI.getOperand(2).Value < int64_t{ElementBits(0)},
                  "the width must lie within the type");
  case G_MERGE_VALUES:
  case G_BUILD_VECTOR:
  case G_CONCAT_VECTORS:
    return Unless(Bits(0) == NumSources * Bits(1), "the parts must add up to the result");
  case G_BUILD_VECTOR_TRUNC:
    return Unless(Type(0).getNumElements() == NumSources && ElementBits(0) < Bits(1),
                  "expected a wider operand for each element");
  case G_UNMERGE_VALUES:
    return Unless(Bits(MI.getNumDefs()) == MI.getNumDefs() * Bits(0),
                  "the parts must add up to the source");
  case G_EXTRACT:
    return Fits(0, 2, 1);
  case G_INSERT:
    return Fits(2, 3, 0);
  case G_LOAD:
  case G_SEXTLOAD:
  case G_ZEXTLOAD:
  case G_STORE:
    return checkAccess(MF, MI, Type(0));
  default:
    return nullptr;
  }
}

Fault checkGenericInstr(const MachineFunction &MF, const MachineInstr &MI) {
  for (const MachineOperand &Operand : MI.operands()) {
    if (!Operand.isVirtualReg())
      continue;
    const VRegInfo &Info = MF.getInfo(Operand.getReg());
    if (!Info.Type && !Info.Class && MF.getDetails(Operand.getReg()).UndescribedClass.empty() &&
        !MF.getDesc(MI).is(table::IsDebug))
      return describeReg(MF, Operand.getReg()) +
             (Info.Def ? " has neither a class nor a type" : " is never defined");
    if (!MF.IsSelected && Operand.isDef() && Info.Def != &MI)
      return describeReg(MF, Operand.getReg()) + " is defined more than once";
  }
  const table::Instr &Desc = MF.getDesc(MI);
  if (MI.getOpcode() == COPY) {
    if (MI.getNumDefs() != 1 || MI.getNumExplicitOperands() != 2 || !MI.getOperand(1).isReg())
      return "expected one result and one register";
    return {};
  }
  const char *Message = nullptr;
  if (MI.getOpcode() == PHI) {
    Message = checkPhi(MI);
  } else if (MI.getOpcode() == LOAD_STACK_GUARD && MI.getNumDefs() != 1) {
    Message = "expected one result";
  } else if (Desc.is(table::IsGeneric) && MI.getOpcode() != UndescribedGeneric) {
    if (Fault Found = checkCounts(Desc, MI); !Found.empty())
      return Found;
    if (Fault Found = checkOperands(MF, MI); !Found.empty())
      return Found;
    Message = checkMeaning(MF, MI);
  }
  return Message ? Message : Fault();
}

/// llc does not check a target's own generic instructions, so one of those costs only its function.
[[gnu::cold]] static Error refuse(const MachineFunction &MF, const MachineInstr &MI,
                                  StringRef Why) {
  const std::string Message = ("invalid " + MF.getOpcodeName(MI) + ": " + Why).str();
  return MI.getOpcode() >= FirstTargetOpcode ? make_error<Unsupported>(MF.getLocation(MI), Message)
                                             : makeError(MF.getLocation(MI), Message);
}

Error verifyGenericInstrs(const MachineFunction &MF) {
  for (const MachineBasicBlock &MBB : MF.blocks())
    for (const MachineInstr &MI : MBB)
      if (const Fault Found = checkGenericInstr(MF, MI); !Found.empty())
        return refuse(MF, MI, Found);
  return Error::success();
}

} // namespace tessel

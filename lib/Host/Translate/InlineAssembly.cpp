// Inline assembly and `asm goto`. LLVM says what the letters of a constraint mean.
#include "Translator.h"

#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace tessel::host {

using namespace TargetOpcode;
using MO = MachineOperand;

class AssemblyTranslator {
public:
  AssemblyTranslator(Translator &T, const CallBase &Call)
      : T(T), B(T.B), Call(Call), Lowering(*T.Theirs->getSubtarget().getTargetLowering()) {}

  void run();
  /// Makes the value of a type from the register that holds it.
  static VReg convert(Translator &T, VReg Held, Type *Wanted);

private:
  using Constraint = TargetLowering::AsmOperandInfo;

  /// A register of a class, or a particular one.
  struct Place {
    const TargetRegisterClass *Class = nullptr;
    MCRegister Physical;
    /// Of an output: its operand, and the number of its group of operands.
    unsigned Operand = 0;
    unsigned Group = 0;
  };

  void addFlag(InlineAsm::Flag Flag);
  Place findPlace(const Constraint &Each);
  MO makeOperand(const Place &In, unsigned Flags);
  LLT getType(const Place &In) const {
    return LLT::scalar(T.Names.TRI.getRegSizeInBits(*In.Class));
  }
  void addOutput(const Constraint &Each, Place &In);
  void addInput(const Constraint &Each);
  void addImmediate(const Constraint &Each);
  void addMemory(const Constraint &Each);
  void addClobber(const Constraint &Each);
  void readOutputs();

  Translator &T;
  legalize::Builder &B;
  const CallBase &Call;
  const TargetLowering &Lowering;
  TargetLowering::AsmOperandInfoVector Constraints;
  /// By constraint.
  SmallVector<Place> Places;
  SmallVector<MO, 16> Operands;
  unsigned NumGroups = 0;
  /// Particular registers are filled last, since computing another input may take a call.
  SmallVector<std::pair<PhysReg, VReg>> Fills;
};

void AssemblyTranslator::addFlag(InlineAsm::Flag Flag) {
  Operands.push_back(MO::imm(static_cast<uint32_t>(Flag)));
  ++NumGroups;
}

AssemblyTranslator::Place AssemblyTranslator::findPlace(const Constraint &Each) {
  const auto [Physical, Class] =
      Lowering.getRegForInlineAsmConstraint(&T.Names.TRI, Each.ConstraintCode, Each.ConstraintVT);
  const bool Suits = Class && (Physical || T.Names.importClass(*Class)) &&
                     Each.ConstraintVT != MVT::Other && (Physical || Class->isAllocatable()) &&
                     !StringRef(Each.ConstraintCode).starts_with("{@") &&
                     (!Each.ConstraintVT.isVector() ||
                      (T.getFacts().MostVectorBits && Each.ConstraintVT.isFixedLengthVector())) &&
                     Each.ConstraintVT.getSizeInBits() <= T.Names.TRI.getRegSizeInBits(*Class);
  if (!Suits)
    T.refuse("the constraint '" + Each.ConstraintCode + "' on such a value");
  return {Suits ? Class : nullptr, Physical};
}

MO AssemblyTranslator::makeOperand(const Place &In, unsigned Flags) {
  if (In.Physical)
    return MO::physical(T.importRegister(In.Physical), Flags);
  const VReg Reg = B.create(getType(In));
  T.MF.setRegClass(Reg, T.Names.importClass(*In.Class));
  return MO::make(OperandKind::VirtualReg, indexOf(Reg), 0, Flags);
}

void AssemblyTranslator::addOutput(const Constraint &Each, Place &In) {
  In = findPlace(Each);
  if (!In.Class)
    return;
  InlineAsm::Flag Flag(
      Each.isEarlyClobber ? InlineAsm::Kind::RegDefEarlyClobber : InlineAsm::Kind::RegDef, 1);
  if (!In.Physical)
    Flag.setRegClass(In.Class->getID());
  In.Group = NumGroups;
  addFlag(Flag);
  In.Operand = Operands.size();
  Operands.push_back(
      makeOperand(In, RegState::Define | (Each.isEarlyClobber ? RegState::EarlyClobber : 0)));
}

void AssemblyTranslator::addInput(const Constraint &Each) {
  const bool IsTied = Each.isMatchingInputConstraint();
  const Place In = IsTied ? Places[Each.getMatchedOperand()] : findPlace(Each);
  const VReg Value = T.getReg(Each.CallOperandVal);
  if (!In.Class || Each.isIndirect || B.getBits(Value) > getType(In).getSizeInBits())
    return T.refuse("the constraint '" + Each.ConstraintCode + "' on such a value");
  InlineAsm::Flag Flag(InlineAsm::Kind::RegUse, 1);
  if (IsTied)
    Flag.setMatchingOp(In.Group);
  else if (!In.Physical)
    Flag.setRegClass(In.Class->getID());
  addFlag(Flag);
  // Assembly that is written for a processor counts on its way of holding an `int`.
  const bool IsInt = B.getBits(Value) == T.getFacts().FreeSignExtension;
  const VReg Whole =
      B.resize(IsInt ? G_SEXT : G_ZEXT, B.asInteger(Value), getType(In).getSizeInBits());
  MO &Operand = Operands.emplace_back(makeOperand(In, IsTied ? RegState::Tied : 0));
  Operand.Tag = IsTied ? In.Operand : 0;
  if (IsTied && !isUInt<8>(In.Operand))
    T.refuse("assembly with so many outputs");
  if (In.Physical)
    Fills.emplace_back(Operand.getPhysReg(), Whole);
  else
    B.value(COPY, Operand.getReg(), Whole);
}

void AssemblyTranslator::addImmediate(const Constraint &Each) {
  addFlag({InlineAsm::Kind::Imm, 1});
  const Value *Given = Each.CallOperandVal;
  // It stands for the name of a register that reads as zero.
  if (Each.ConstraintCode == "z")
    return T.refuse("the constraint 'z'");
  if (const auto *Number = dyn_cast<ConstantInt>(Given); Number && Number->getBitWidth() <= 64)
    return Operands.push_back(
        MO::imm(Number->getBitWidth() == 1 ? Number->isOne() : Number->getSExtValue()));
  if (const auto *Label = dyn_cast<BasicBlock>(Given))
    return Operands.push_back(MO::block(T.getBlock(Label)));
  if (const auto *Label = dyn_cast<BlockAddress>(Given))
    return Operands.push_back(
        T.wrap(OperandKind::BlockAddress, llvm::MachineOperand::CreateBA(Label, 0)));
  APInt Offset(T.WordBits, 0);
  const auto *Global = Given->getType()->isPointerTy()
                           ? dyn_cast<GlobalValue>(Given->stripAndAccumulateConstantOffsets(
                                 *T.Layout, Offset, /*AllowNonInbounds=*/true))
                           : nullptr;
  if (!Global || Global->isThreadLocal() || !StringRef("isSX").contains(Each.ConstraintCode))
    return T.refuse("the constraint '" + Each.ConstraintCode + "' on such a value");
  Operands.push_back(T.getSymbol(*Global));
  Operands.back().Value = Offset.getSExtValue();
}

void AssemblyTranslator::addMemory(const Constraint &Each) {
  const InlineAsm::ConstraintCode Code = Lowering.getInlineAsmMemConstraint(Each.ConstraintCode);
  if (Code == InlineAsm::ConstraintCode::Unknown || Each.hasMatchingInput() ||
      (Each.Type == InlineAsm::isOutput && !Each.isIndirect))
    return T.refuse("the constraint '" + Each.ConstraintCode + "'");
  VReg Address = T.getReg(Each.CallOperandVal);
  if (!Each.isIndirect && Each.ConstraintType == TargetLowering::C_Memory) {
    const LLT Type = T.MF.getType(Address);
    const uint64_t Size = PowerOf2Ceil(divideCeil(Type.getSizeInBits(), 8));
    const VReg Copy = T.Calls.getAddressOf(B, T.Calls.createObject(Size, Size));
    B.store(std::exchange(Address, Copy), Copy,
            legalize::describeAccess(Type, Size, MachineMemOperand::Store));
  }
  const bool HasOffset = T.getFacts().AssemblyTakesOffsets;
  InlineAsm::Flag Flag(InlineAsm::Kind::Mem, 1 + HasOffset);
  Flag.setMemConstraint(Code);
  addFlag(Flag);
  Operands.push_back(makeOperand({T.Names.TRI.getPointerRegClass()}, 0));
  B.value(COPY, Operands.back().getReg(), B.resize(G_ZEXT, B.asInteger(Address), T.WordBits));
  if (HasOffset)
    Operands.push_back(MO::imm(0));
}

void AssemblyTranslator::addClobber(const Constraint &Each) {
  const unsigned Reg =
      Lowering.getRegForInlineAsmConstraint(&T.Names.TRI, Each.ConstraintCode, Each.ConstraintVT)
          .first;
  if (!Reg)
    return;
  addFlag({InlineAsm::Kind::Clobber, 1});
  Operands.push_back(T.wrap(OperandKind::Opaque, llvm::MachineOperand::CreateReg(
                                                     Reg, /*isDef=*/true, /*isImp=*/true, false,
                                                     false, false, /*isEarlyClobber=*/true)));
}

VReg AssemblyTranslator::convert(Translator &T, VReg Held, Type *Wanted) {
  const LLT Type = T.getType(Wanted);
  const VReg Copy = T.B.value(COPY, T.MF.getType(Held), Held);
  return T.B.asType(T.B.resize(G_ANYEXT, Copy, Type.getSizeInBits()), Type);
}

void AssemblyTranslator::readOutputs() {
  Translator::Registers Held;
  for (const Place &In : Places)
    if (In.Class)
      Held.push_back(
          In.Physical ? B.value(COPY, getType(In), MO::physical(Operands[In.Operand].getPhysReg()))
                      : Operands[In.Operand].getReg());
  const Translator::Members Types = T.getMembers(Call.getType());
  Translator::Registers Results;
  ArrayRef<VReg> Left = Held;
  unsigned ArgumentIndex = 0;
  for (const auto &[Each, In] : zip(Constraints, Places)) {
    if (In.Class && isa<CallBrInst>(Call) && (In.Physical || Each.isIndirect))
      return T.refuse("such an output of 'asm goto'");
    if (In.Class && Each.isIndirect) {
      const VReg Value = convert(T, Left.consume_front(), Call.getParamElementType(ArgumentIndex));
      B.store(Value, T.getReg(Each.CallOperandVal),
              legalize::describeAccess(T.MF.getType(Value), 1, MachineMemOperand::Store));
    } else if (In.Class && Results.size() != Types.size()) {
      Results.push_back(convert(T, Left.consume_front(), Types[Results.size()].Type));
    }
    ArgumentIndex += Each.hasArg();
  }
  if (Results.size() != Types.size())
    return T.refuse("assembly with such a result");
  T.setRegs(Call, Results);
  if (isa<CallBrInst>(Call))
    T.AssemblyOutputs[&Call] = Held;
}

void AssemblyTranslator::run() {
  const auto &Assembly = *cast<InlineAsm>(Call.getCalledOperand());
  if (isa<InvokeInst>(Call))
    return T.refuse("assembly that unwinds");
  int64_t Traits = (Assembly.hasSideEffects() ? InlineAsm::Extra_HasSideEffects : 0) |
                   (Assembly.isAlignStack() ? InlineAsm::Extra_IsAlignStack : 0) |
                   (Call.isConvergent() ? InlineAsm::Extra_IsConvergent : 0) |
                   (Assembly.getDialect() == InlineAsm::AD_Intel ? InlineAsm::Extra_AsmDialect : 0);
  Operands = {
      T.wrap(OperandKind::Opaque, llvm::MachineOperand::CreateES(Assembly.getAsmString().data())),
      MO::imm(0)};
  Constraints = Lowering.ParseConstraints(*T.Layout, &T.Names.TRI, Call);
  Places.resize(Constraints.size());
  for (const auto &[Each, In] : zip(Constraints, Places)) {
    Lowering.ComputeConstraintToUse(Each, SDValue());
    const TargetLowering::ConstraintType Kind = Each.ConstraintType;
    const bool IsMemory = Kind == TargetLowering::C_Memory || Kind == TargetLowering::C_Address;
    if (IsMemory)
      Traits |= (Each.Type != InlineAsm::isOutput ? InlineAsm::Extra_MayLoad : 0) |
                (Each.Type != InlineAsm::isInput ? InlineAsm::Extra_MayStore : 0);
    const bool IsTied = Each.Type == InlineAsm::isInput && Each.isMatchingInputConstraint();
    if (Each.Type == InlineAsm::isClobber)
      addClobber(Each);
    else if (IsMemory && !IsTied)
      addMemory(Each);
    else if (Each.Type == InlineAsm::isOutput)
      addOutput(Each, In);
    else if (!IsTied && (Each.Type == InlineAsm::isLabel || Kind == TargetLowering::C_Immediate ||
                         Kind == TargetLowering::C_Other))
      addImmediate(Each);
    else
      addInput(Each);
    if (T.Refusal)
      return;
  }
  Operands[1].Value = Traits;
  if (const MDNode *Where = Call.getMetadata("srcloc"))
    Operands.push_back(T.wrap(OperandKind::Opaque, llvm::MachineOperand::CreateMetadata(Where)));

  const auto *Jumps = dyn_cast<CallBrInst>(&Call);
  if (Jumps)
    B.addList(G_INVOKE_REGION_START, {});
  for (const auto &[Reg, Value] : Fills)
    B.add(COPY, MO::physical(Reg, RegState::Define), Value);
  B.addList(Jumps ? INLINEASM_BR : INLINEASM, Operands);
  readOutputs();
  if (!Jumps)
    return;
  for (const BasicBlock *Label : Jumps->getIndirectDests()) {
    T.MF.getBlock(T.getBlock(Label)).IsEnteredEarly = true;
    T.From.Blocks[T.getBlock(Label)]->setIsInlineAsmBrIndirectTarget();
    T.From.Blocks[T.getBlock(Label)]->setLabelMustBeEmitted();
  }
  T.linkAll(Call);
  T.jump(T.getBlock(Jumps->getDefaultDest()));
}

void Translator::translateAssembly(const CallBase &Call) { AssemblyTranslator(*this, Call).run(); }

/// A jump out of the assembly passes by what follows it in its block.
void Translator::rereadAssemblyOutputs(const CallBase &Landing) {
  Registers Results;
  for (const auto &[Held, Each] :
       zip(AssemblyOutputs[Landing.getArgOperand(0)], getMembers(Landing.getType())))
    Results.push_back(AssemblyTranslator::convert(*this, Held, Each.Type));
  setRegs(Landing, Results);
}

} // namespace tessel::host

#include "Emitter.h"

#include "Origins.h"

#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessel::host {

using table::NameKind;

void Emitter::lacks(const Twine &What) {
  if (Fault.empty())
    Fault = ("LLVM has no " + What).str();
}

void Emitter::emitFrame() {
  MachineFrameInfo &Frame = Theirs->getFrameInfo();
  From.FrameIndices.resize(MF.StackObjects.size());
  for (const auto &[Object, Index] : zip(MF.StackObjects, From.FrameIndices)) {
    const Align Alignment(Object.Alignment);
    if (!Index)
      Index = Object.FixedOffset
                  ? Frame.CreateFixedObject(Object.Size, *Object.FixedOffset, Object.IsConstant)
                  : Frame.CreateStackObject(Object.Size, Alignment, /*isSpillSlot=*/false);
    else if (Alignment > Frame.getObjectAlign(*Index))
      Frame.setObjectAlignment(*Index, Alignment);
  }
  for (const auto &[Id, Bits] : MF.PooledConstants) {
    const auto *Entry = ConstantInt::get(Theirs->getFunction().getContext(), Bits);
    const unsigned Index =
        Theirs->getConstantPool()->getConstantPoolIndex(Entry, Align(Bits.getBitWidth() / 8));
    From.Operands.try_emplace(Id, llvm::MachineOperand::CreateCPI(Index, 0));
  }
}

void Emitter::emitRegisters() {
  MachineRegisterInfo &MRI = Theirs->getRegInfo();
  Registers.resize(MF.getNumVRegs());
  for (const auto &[Info, Reg] : zip(MF.getInfos(), Registers)) {
    Reg = Register();
    if (!Info.Def && Info.NumUses == 0)
      continue;
    if (const TargetRegisterClass *Class = Info.Def ? Names.exportClass(Info.Class) : nullptr)
      Reg = MRI.createVirtualRegister(Class);
    else
      lacks("register class " + MF.getTarget().getName(NameKind::Class, Info.Class));
  }
  for (const MachineFunction::LiveIn &Each : MF.LiveIns) {
    if (const MCRegister Reg = Names.exportRegister(Each.Physical); !MRI.isLiveIn(Reg)) {
      MRI.addLiveIn(Reg);
      Theirs->front().addLiveIn(Reg);
    }
  }
}

/// A target's facts about a function are private but for their YAML form.
void Emitter::emitFunctionInfo() {
  std::string Text;
  for (const auto &[Key, Value] : MF.InfoChanges)
    Text += (Key + ": " + Value + "\n").str();
  const TargetMachine &TM = Theirs->getTarget();
  std::unique_ptr<yaml::MachineFunctionInfo> Info(TM.convertFuncInfoToYAML(*Theirs));
  yaml::Input In(Text);
  In >> Info;
  SourceMgr Buffers;
  const SlotMapping Slots;
  PerTargetMIParsingState OfTarget(Theirs->getSubtarget());
  PerFunctionMIParsingState State(*Theirs, Buffers, Slots, OfTarget);
  SMDiagnostic Message;
  SMRange Where;
  if (!Info || In.error() || TM.parseMachineFunctionInfo(*Info, State, Message, Where))
    lacks("way to take '" + StringRef(Text).trim() + "'");
}

llvm::MachineOperand Emitter::exportValue(const MachineOperand &Operand) {
  switch (Operand.Kind) {
  case OperandKind::Block:
    return llvm::MachineOperand::CreateMBB(From.Blocks[Operand.Id]);
  case OperandKind::FrameIndex:
    return llvm::MachineOperand::CreateFI(From.FrameIndices[Operand.Value].value_or(0));
  case OperandKind::SubRegIndex:
    return llvm::MachineOperand::CreateImm(Names.exportSubReg(Operand.getSubReg()));
  case OperandKind::ExternalSymbol:
    return llvm::MachineOperand::CreateES(
        Theirs->createExternalSymbolName(MF.getText(Operand.Id).drop_front()));
  case OperandKind::RegMask:
    if (const uint32_t *Mask = Names.findMask(MF.getText(Operand.Id)))
      return llvm::MachineOperand::CreateRegMask(Mask);
    break;
  default:
    if (const auto Found = From.Operands.find(Operand.Id);
        Operand.Kind >= OperandKind::FrameIndex && Found != From.Operands.end()) {
      llvm::MachineOperand Copy = Found->second;
      if (hasOffset(Operand.Kind))
        Copy.setOffset(Operand.Value);
      return Copy;
    }
  }
  lacks("operand of the kind that a rule gives");
  return llvm::MachineOperand::CreateImm(0);
}

[[gnu::always_inline]] inline llvm::MachineOperand
Emitter::exportOperand(const MachineOperand &Operand) {
  if (Operand.isReg()) {
    const Register Reg = Operand.isVirtualReg()
                             ? Registers[Operand.Id]
                             : Register(Names.exportRegister(Operand.getPhysReg()));
    if (!Reg && Operand.isPhysicalReg() && Operand.Id) [[unlikely]]
      lacks("register " + MF.getTarget().getName(NameKind::Register, Operand.Id));
    return exportRegisterOperand(Operand, Reg, Names.exportSubReg(Operand.getSubReg()));
  }
  llvm::MachineOperand Made =
      Operand.isImm() ? llvm::MachineOperand::CreateImm(Operand.Value) : exportValue(Operand);
  if (Operand.Tag) {
    const StringRef Spelling = MF.getTargetFlags(Operand.Tag);
    unsigned &Flags = TargetFlags[Spelling.data()];
    if (!Flags)
      Flags = Names.parseTargetFlags(Spelling);
    if (!Flags)
      lacks("target flags " + Spelling);
    Made.setTargetFlags(Flags);
  }
  return Made;
}

llvm::MachineMemOperand *Emitter::exportMemory(const MachineMemOperand &Access) {
  const llvm::LLT Type = exportType(Access.MemoryType);
  if (llvm::MachineMemOperand *Origin = Origins::getPiece(*Theirs, Access))
    return Origin;
  using Area = MachineMemOperand::Area;
  const MachinePointerInfo Place =
      Access.In == Area::StackObject
          ? MachinePointerInfo::getFixedStack(*Theirs, From.FrameIndices[Access.Object].value_or(0),
                                              Access.Offset)
      : Access.In == Area::OutgoingArguments ? MachinePointerInfo::getStack(*Theirs, Access.Offset)
      : Access.In == Area::ConstantPool      ? MachinePointerInfo::getConstantPool(*Theirs)
      : Access.In == Area::JumpTable         ? MachinePointerInfo::getJumpTable(*Theirs)
      : Access.In == Area::GOT               ? MachinePointerInfo::getGOT(*Theirs)
                                             : MachinePointerInfo();
  return Theirs->getMachineMemOperand(Place,
                                      static_cast<llvm::MachineMemOperand::Flags>(Access.Flags),
                                      Type, Align(uint64_t{1} << Access.LogAlign));
}

void Emitter::markCall(const MachineInstr &MI, llvm::MachineInstr &New) {
  if (!New.isReturn())
    Theirs->getFrameInfo().setHasCalls(true);
  const CallBase *Call = From.MarkedCalls.lookup(&MI);
  if (!Call)
    return;
  if (const auto Bundle = Call->getOperandBundle(LLVMContext::OB_kcfi);
      Bundle && MI.getOperand(0).isReg())
    New.setCFIType(*Theirs, cast<ConstantInt>(Bundle->Inputs[0])->getZExtValue());
  const TargetOptions &Options = Theirs->getTarget().Options;
  if (!Options.EmitCallSiteInfo && !Options.EmitCallGraphSection)
    return;
  llvm::MachineFunction::CallSiteInfo Site;
  if (Options.EmitCallGraphSection && Call->isIndirectCall())
    Site = llvm::MachineFunction::CallSiteInfo(*Call);
  for (const llvm::MachineOperand &Each : New.implicit_operands())
    if (Options.EmitCallSiteInfo && Each.isReg() && Each.isUse() &&
        !New.getDesc().hasImplicitUseOfPhysReg(Each.getReg()))
      Site.ArgRegPairs.emplace_back(Each.getReg(), Site.ArgRegPairs.size());
  Theirs->addCallSiteInfo(&New, std::move(Site));
}

/// Under strict floats, later passes may not merge or move arithmetic across what could change the
/// rounding mode or test the exceptions.
void Emitter::keepInOrder(llvm::MachineInstr &New) const {
  const auto AddImplicit = [&](MCRegister Reg, bool IsDef) {
    New.addOperand(*Theirs, llvm::MachineOperand::CreateReg(Reg, IsDef, /*isImp=*/true));
  };
  New.clearFlag(llvm::MachineInstr::NoFPExcept);
  if (New.getDesc().mayRaiseFPException() && Rounding)
    AddImplicit(Rounding, false);
  if (New.getDesc().isCall() || New.isInlineAsm())
    for (const MCPhysReg Reg :
         Theirs->getSubtarget().getTargetLowering()->getRoundingControlRegisters())
      AddImplicit(Reg, true);
}

void Emitter::emitDebug(const MachineInstr &MI, llvm::MachineBasicBlock &MBB) {
  const Sources::DebugValue &Record = From.DebugValues[MI.getOperand(0).Value];
  const DebugLoc Where(Record.Where);
  if (MI.getOpcode() == TargetOpcode::DBG_LABEL) {
    BuildMI(&MBB, Where, Names.TII.get(TargetOpcode::DBG_LABEL)).addMetadata(Record.Described);
    return;
  }
  ArrayRef<MachineOperand> Places = MI.operands().drop_front();
  const DIExpression *Expression = Record.Expression;
  if (const auto Plain = DIExpression::convertToNonVariadicExpression(Expression))
    Expression = *Plain;
  if (!Record.Detours.empty()) {
    const auto *Found = find_if(
        Places, [](const MachineOperand &Each) { return !Each.isPhysicalReg() || Each.Id != 0; });
    if (Found != Places.begin() && Found != Places.end())
      Expression = DIExpression::appendOpsToArg(
          Expression, Record.Detours[Found - Places.begin() - 1], 0, /*StackValue=*/true);
    Places = Found == Places.end() ? Places.front() : *Found;
  }
  SmallVector<llvm::MachineOperand, 2> Operands;
  for (const MachineOperand &Each : Places)
    Operands.push_back(exportOperand(Each));
  const bool IsList = any_of(Expression->expr_ops(), [](const auto &Each) {
    return Each.getOp() == dwarf::DW_OP_LLVM_arg;
  });
  if (!IsList)
    Operands.truncate(1);
  BuildMI(MBB, MBB.end(), Where,
          Names.TII.get(IsList ? TargetOpcode::DBG_VALUE_LIST : TargetOpcode::DBG_VALUE),
          Record.IsIndirect && !IsList, Operands, Record.Described, Expression);
}

[[gnu::always_inline]] inline void Emitter::emit(const MachineInstr &MI,
                                                 llvm::MachineBasicBlock &MBB) {
  const MCInstrDesc *Desc = Names.exportOpcode(MI.getOpcode());
  if (!Desc) [[unlikely]] {
    Fault = Names.describeMismatch(MI.getOpcode());
    return;
  }
  const Instruction *Source = From.Instrs[MI.SourceOffset];
  llvm::MachineInstr &New = *Theirs->CreateMachineInstr(
      *Desc, Source ? Source->getDebugLoc() : DebugLoc(), /*NoImplicit=*/true);
  for (const MachineOperand &Operand : MI.operands()) {
    // Most operands are so plain that the compiler works out all their bits.
    if (const bool IsPlain = Operand.isVirtualReg() && !Operand.getSubReg();
        IsPlain && Operand.Flags == 0)
      New.addOperand(*Theirs, llvm::MachineOperand::CreateReg(Registers[Operand.Id], false));
    else if (IsPlain && Operand.Flags == RegState::Define)
      New.addOperand(*Theirs, llvm::MachineOperand::CreateReg(Registers[Operand.Id], true));
    else
      New.addOperand(*Theirs, exportOperand(Operand));
  }
  New.setFlags(exportFlags(MI.getFlags()));
  if (MI.Memory.Count == 1) {
    New.setMemRefs(*Theirs, exportMemory(MF.getMemOperands(MI).front()));
  } else {
    for (const MachineMemOperand &Access : MF.getMemOperands(MI))
      New.addMemOperand(*Theirs, exportMemory(Access));
  }
  if (IsStrict) [[unlikely]]
    keepInOrder(New);
  else if (Desc->mayRaiseFPException())
    New.setFlag(llvm::MachineInstr::NoFPExcept);
  if (From.HasMarkedInstrs && Source) [[unlikely]] {
    New.setPCSections(*Theirs, Source->getMetadata(LLVMContext::MD_pcsections));
    New.setMMRAMetadata(*Theirs, Source->getMetadata(LLVMContext::MD_mmra));
  }
  MBB.push_back(&New);
  if (Desc->isCall()) {
    markCall(MI, New);
  } else if (New.isInlineAsm()) [[unlikely]] {
    Theirs->setHasInlineAsm(true);
    if (New.isStackAligningInlineAsm())
      Theirs->getFrameInfo().setHasCalls(true);
    for (const auto &[Index, Operand] : enumerate(MI.operands()))
      if (Operand.isReg() && Operand.Flags & RegState::Tied)
        New.tieOperands(Operand.Tag, Index);
  }
}

Error Emitter::run(llvm::MachineFunction &Destination, PhysReg RoundingMode) {
  Theirs = &Destination;
  Fault.clear();
  IsStrict = Destination.getFunction().hasFnAttribute(Attribute::StrictFP);
  Rounding = Names.exportRegister(RoundingMode);
  emitFrame();
  emitRegisters();
  if (!MF.InfoChanges.empty())
    emitFunctionInfo();
  for (const auto &[Block, MBB] : zip(MF.blocks(), From.Blocks)) {
    for (const MachineInstr &MI : Block) {
      if (!Fault.empty())
        return createStringError(Fault);
      if (MI.getOpcode() == TargetOpcode::DBG_VALUE || MI.getOpcode() == TargetOpcode::DBG_LABEL)
        emitDebug(MI, *MBB);
      // The translator makes one only to keep a value alive until now.
      else if (MI.getOpcode() != TargetOpcode::KILL)
        emit(MI, *MBB);
    }
  }
  if (!Fault.empty())
    return createStringError(Fault);
  // SelectionDAG would have said the same of a function that is left to it.
  for (const Instruction *Each :
       drop_begin(From.Instrs, From.MarkedCalls.empty() ? From.Instrs.size() : 1))
    if (const auto *Call = dyn_cast<CallInst>(Each))
      diagnoseDontCall(*Call);
  return Error::success();
}

} // namespace tessel::host

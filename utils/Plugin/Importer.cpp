#include "Importer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessel::plugin {

using MO = MachineOperand;

Error Importer::run(llvm::MachineFunction &Source) {
  Theirs = &Source;
  Refusal.clear();
  Symbolic.clear();
  Ranges.Reset();
  From.Instrs.assign(1, nullptr);
  From.Operands.clear();
  MF.Name = Source.getName();
  const MachineFrameInfo &Frame = Source.getFrameInfo();
  for (int Index = Frame.getObjectIndexBegin(); Index != Frame.getObjectIndexEnd(); ++Index)
    MF.StackObjects.push_back({Frame.getObjectSize(Index), Frame.getObjectAlign(Index).value()});
  importBlocks();
  importRegisters();
  for (const auto [Block, MBB] : enumerate(From.Blocks))
    for (llvm::MachineInstr &MI : MBB->instrs())
      importInstr(MI, Block);
  return Refusal.empty() ? Error::success() : createStringError(Refusal);
}

void Importer::refuse(const Twine &Reason) {
  if (Refusal.empty())
    Refusal = Reason.str();
}

void Importer::importBlocks() {
  From.Blocks.clear();
  BlocksByNumber.resize(Theirs->getNumBlockIDs());
  for (llvm::MachineBasicBlock &MBB : *Theirs) {
    BlocksByNumber[MBB.getNumber()] = MF.createBlock();
    From.Blocks.push_back(&MBB);
  }
  // Selection reads no probability.
  for (const auto [Block, MBB] : enumerate(From.Blocks))
    for (const llvm::MachineBasicBlock *Successor : MBB->successors())
      MF.getBlock(Block).Successors.push_back({BlocksByNumber[Successor->getNumber()], 0});
}

inline LLT Importer::importType(llvm::LLT Type) {
  if (!Type.isValid())
    return {};
  const unsigned Bits = Type.getScalarSizeInBits();
  if (Bits > LLT::MaxScalarBits)
    refuse("a scalar may have at most " + Twine(LLT::MaxScalarBits) + " bits");
  const LLT Element = Type.isPointerOrPointerVector() ? LLT::pointer(Type.getAddressSpace(), Bits)
                                                      : LLT::scalar(Bits & LLT::MaxScalarBits);
  return Type.isVector()
             ? LLT::vector(Type.getElementCount().getKnownMinValue(), Element, Type.isScalable())
             : Element;
}

void Importer::importRegisters() {
  const MachineRegisterInfo &MRI = Theirs->getRegInfo();
  for (unsigned Index = 0, Count = MRI.getNumVirtRegs(); Index != Count; ++Index) {
    const VReg Reg = MF.createVReg();
    const Register Old = Register::index2VirtReg(Index);
    if (MRI.reg_empty(Old))
      continue;
    const LLT Type = importType(MRI.getType(Old));
    if (Type.isValid() && !MF.setType(Reg, Type))
      refuse("the function has too many distinct types");
    if (const RegisterBank *Bank = MRI.getRegBankOrNull(Old)) {
      MF.setRegBank(Reg, Names.importBank(*Bank));
      if (!MF.getInfo(Reg).Bank)
        refuse("the table has no register bank " + Twine(Bank->getName()));
    } else if (const TargetRegisterClass *Class = MRI.getRegClassOrNull(Old)) {
      const RegClassId Ours = Names.importClass(*Class);
      if (!Ours)
        refuse("the table has no register class " + Twine(Names.TRI.getRegClassName(Class)));
      MF.setRegClass(Reg, Ours);
      MF.setRegBank(Reg, MF.getTarget().getBankOfClass(Ours, Type.getSizeInBits()));
    }
  }
}

SubRegId Importer::importSubReg(unsigned Index) {
  const SubRegId Ours = Names.importSubReg(Index);
  if (Index && !Ours)
    refuse("the table has no subregister index " + Twine(Names.TRI.getSubRegIndexName(Index)));
  return Ours;
}

inline MO Importer::importRegister(const llvm::MachineOperand &Operand, bool IsCarried) {
  const unsigned Flags =
      Operand.isDef() * RegState::Define | Operand.isImplicit() * RegState::Implicit |
      Operand.isDead() * RegState::Dead | Operand.isKill() * RegState::Kill |
      Operand.isUndef() * RegState::Undef | Operand.isEarlyClobber() * RegState::EarlyClobber;
  const Register Reg = Operand.getReg();
  if (Reg.isVirtual())
    return MO::make(OperandKind::VirtualReg, Reg.virtRegIndex(),
                    Operand.getSubReg() ? importSubReg(Operand.getSubReg()) : 0, Flags);
  if (IsCarried || !Reg)
    return MO::physical(0, Flags);
  const PhysReg Ours = Names.importRegister(Reg);
  if (!Ours)
    refuse("the table has no register " + Twine(Names.TRI.getName(Reg)));
  return MO::physical(Ours, Flags);
}

static uint16_t getTraits(const GlobalValue &Global) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Global);
  const unsigned LogAlign = Variable ? Log2(Variable->getAlign().valueOrOne()) : 0;
  return Global.isDSOLocal() * GlobalTrait::DSOLocal |
         Global.hasExternalWeakLinkage() * GlobalTrait::ExternWeak |
         Global.isThreadLocal() * GlobalTrait::ThreadLocal |
         isa<Function>(Global) * GlobalTrait::Function |
         Global.isDeclaration() * GlobalTrait::Declaration | LogAlign << GlobalTrait::LogAlignShift;
}

/// Empty for a float that our IR does not look into.
static StringRef getShortFloatName(const Type &Float) {
  return Float.isHalfTy()     ? "half"
         : Float.isBFloatTy() ? "bfloat"
         : Float.isFloatTy()  ? "float"
         : Float.isDoubleTy() ? "double"
                              : "";
}

/// The text is only as much as selection reads, or as a message needs.
MO Importer::describeSymbolic(const llvm::MachineOperand &Operand) {
  const auto Make = [&](OperandKind Kind, StringRef Text, int64_t Value = 0, unsigned Flags = 0) {
    return MO::make(Kind, MF.addText(Text), Value, Flags);
  };
  switch (Operand.getType()) {
  case llvm::MachineOperand::MO_CImmediate: {
    const APInt &Value = Operand.getCImm()->getValue();
    const std::string Text = "i" + utostr(Value.getBitWidth()) + " " + toString(Value, 10, true);
    return Make(OperandKind::WideImm, MF.saveText(Text), Value.getBitWidth());
  }
  case llvm::MachineOperand::MO_FPImmediate: {
    const APInt Bits = Operand.getFPImm()->getValueAPF().bitcastToAPInt();
    const StringRef Name = getShortFloatName(*Operand.getFPImm()->getType());
    return Name.empty() ? Make(OperandKind::WideImm, "<wide float>", Bits.getBitWidth())
                        : Make(OperandKind::FPImm, Name, static_cast<int64_t>(Bits.getZExtValue()));
  }
  case llvm::MachineOperand::MO_IntrinsicID: {
    const StringRef Name = Intrinsic::getBaseName(Operand.getIntrinsicID());
    return Make(OperandKind::Intrinsic, Name,
                MF.getTarget().find(table::NameKind::Intrinsic, Name).value_or(0));
  }
  case llvm::MachineOperand::MO_ShuffleMask: {
    const auto Spell = [](int Lane) { return Lane < 0 ? "undef" : itostr(Lane); };
    const std::string Lanes = join(map_range(Operand.getShuffleMask(), Spell), ", ");
    return Make(OperandKind::Opaque, MF.saveText("shufflemask(" + Lanes + ")"));
  }
  case llvm::MachineOperand::MO_GlobalAddress: {
    const GlobalValue &Global = *Operand.getGlobal();
    if (Global.isThreadLocal() && Theirs->getTarget().useEmulatedTLS())
      refuse("emulated thread-local storage is not supported");
    return Make(OperandKind::Global, Global.getName(), 0, getTraits(Global));
  }
  case llvm::MachineOperand::MO_FrameIndex:
    return Make(OperandKind::FrameIndex, "<stack object>",
                Operand.getIndex() - Theirs->getFrameInfo().getObjectIndexBegin());
  case llvm::MachineOperand::MO_ExternalSymbol:
    return Make(OperandKind::ExternalSymbol, Operand.getSymbolName());
  case llvm::MachineOperand::MO_ConstantPoolIndex:
    return Make(OperandKind::ConstantPool, "<constant>");
  case llvm::MachineOperand::MO_BlockAddress:
    return Make(OperandKind::BlockAddress, "<block address>");
  case llvm::MachineOperand::MO_JumpTableIndex:
    return Make(OperandKind::JumpTable, "<jump table>");
  case llvm::MachineOperand::MO_RegisterMask:
    return Make(OperandKind::RegMask, "<register mask>");
  default:
    return Make(OperandKind::Opaque, "<operand>");
  }
}

/// What tells the operand from others of its kind, but for its offset and target flags.
static uintptr_t getIdentity(const llvm::MachineOperand &Operand) {
  const auto Address = [](const void *Object) { return reinterpret_cast<uintptr_t>(Object); };
  switch (Operand.getType()) {
  case llvm::MachineOperand::MO_CImmediate:
    return Address(Operand.getCImm());
  case llvm::MachineOperand::MO_FPImmediate:
    return Address(Operand.getFPImm());
  case llvm::MachineOperand::MO_GlobalAddress:
    return Address(Operand.getGlobal());
  case llvm::MachineOperand::MO_BlockAddress:
    return Address(Operand.getBlockAddress());
  case llvm::MachineOperand::MO_ExternalSymbol:
    return Address(Operand.getSymbolName());
  case llvm::MachineOperand::MO_RegisterMask:
    return Address(Operand.getRegMask());
  case llvm::MachineOperand::MO_IntrinsicID:
    return Operand.getIntrinsicID();
  case llvm::MachineOperand::MO_FrameIndex:
  case llvm::MachineOperand::MO_ConstantPoolIndex:
  case llvm::MachineOperand::MO_JumpTableIndex:
    return Operand.getIndex();
  default:
    return Address(&Operand);
  }
}

MO Importer::importSymbolic(const llvm::MachineOperand &Operand) {
  const auto [Known, IsNew] = Symbolic.try_emplace({Operand.getType(), getIdentity(Operand)});
  if (IsNew) {
    Known->second = describeSymbolic(Operand);
    From.Operands.try_emplace(Known->second.Id, Operand);
  }
  MO Ours = Known->second;
  if (hasOffset(Ours.Kind))
    Ours.Value = Operand.getOffset();
  return Ours;
}

inline MO Importer::importOperand(const llvm::MachineOperand &Operand) {
  if (Operand.isImm())
    return Operand.getParent()->isOperandSubregIdx(Operand.getOperandNo())
               ? MO::subRegIndex(importSubReg(Operand.getImm()))
               : MO::imm(Operand.getImm());
  if (Operand.isCImm() && Operand.getCImm()->getValue().isSignedIntN(64))
    return MO::cimm(Operand.getCImm()->getBitWidth(), Operand.getCImm()->getSExtValue());
  if (Operand.isMBB())
    return MO::block(BlocksByNumber[Operand.getMBB()->getNumber()]);
  if (Operand.isPredicate())
    return MO::predicate(static_cast<CmpPredicate>(Operand.getPredicate()));
  return importSymbolic(Operand);
}

uint8_t Importer::importTargetFlags(unsigned Flags) {
  const StringRef Spelling = Names.spellTargetFlags(Flags);
  const std::optional<uint8_t> Tag = MF.internTargetFlags(Spelling);
  if (Spelling.empty() || !Tag)
    refuse("the target flags " + Twine(Flags) + " cannot be named");
  return Tag.value_or(0);
}

ArrayRef<ValueRange> Importer::importRanges(const MDNode &Node) {
  const auto Bound = [&](size_t Index) {
    return mdconst::extract<ConstantInt>(Node.getOperand(Index));
  };
  if (Bound(0)->getBitWidth() > 64)
    return {};
  const size_t Count = Node.getNumOperands() / 2;
  auto *Made = Ranges.Allocate<ValueRange>(Count);
  for (size_t Index = 0; Index != Count; ++Index)
    Made[Index] = {Bound(2 * Index)->getSExtValue(), Bound(2 * Index + 1)->getSExtValue()};
  return {Made, Count};
}

void Importer::importMemory(const llvm::MachineInstr &Old, MachineInstr &New) {
  if (Old.getNumMemOperands() > MachineInstr::MaxMemOperands)
    return refuse("an instruction may have at most " + Twine(MachineInstr::MaxMemOperands) +
                  " memory operands");
  SmallVector<MachineMemOperand, 2> Accesses;
  for (llvm::MachineMemOperand *Each : Old.memoperands()) {
    MachineMemOperand &Access = Accesses.emplace_back();
    Origins::set(Access, Each);
    if (const MDNode *Node = Each->getRanges())
      Access.Ranges = importRanges(*Node);
    Access.MemoryType = importType(Each->getMemoryType());
    Access.AddressSpace = Each->getAddrSpace();
    Access.LogAlign = Log2(Each->getAlign());
    Access.Flags = Each->getFlags() & SharedMemoryFlags;
    Access.Ordering = Each->getMergedOrdering();
  }
  New.Memory = MF.addMemOperands(Accesses);
}

void Importer::importInstr(llvm::MachineInstr &MI, BlockId Block) {
  const Opcode Opc = Names.importOpcode(MI.getOpcode());
  const bool IsCarried = isCarried(Opc);
  if (MI.isBundled())
    refuse("bundles are not supported");
  if (MI.getNumOperands() > std::numeric_limits<uint16_t>::max())
    return refuse("an instruction may have at most 65535 operands");
  Operands.resize_for_overwrite(MI.getNumOperands());
  MO *Next = Operands.data();
  for (const llvm::MachineOperand &Operand : MI.operands()) {
    MO &Ours = *Next++;
    if (Operand.isReg()) {
      Ours = importRegister(Operand, IsCarried);
    } else if (IsCarried) {
      Ours = Operand.isImm() ? MO::imm(Operand.getImm()) : MO::make(OperandKind::Opaque, 0);
    } else {
      Ours = importOperand(Operand);
      if (const unsigned Flags = Operand.getTargetFlags())
        Ours.Tag = importTargetFlags(Flags);
    }
  }
  MachineInstr &New = MF.createInstr(Opc, Operands, importFlags(MI.getFlags()));
  New.SourceOffset = From.Instrs.size();
  From.Instrs.push_back(&MI);
  if (!MI.memoperands_empty())
    importMemory(MI, New);
  if (Opc == TargetOpcode::Undescribed || Opc == TargetOpcode::UndescribedGeneric)
    MF.editExtras(New).UndescribedName = MF.addText(Names.TII.getName(MI.getOpcode()));
  // Selection removes no copy that has a symbol of its own.
  else if (Opc == TargetOpcode::COPY &&
           (MI.getPreInstrSymbol() || MI.getPostInstrSymbol() || MI.peekDebugInstrNum()))
    MF.editExtras(New).Values.front() = MF.addText("<symbol>");
  MF.insert(New, Block, nullptr);
}

} // namespace tessel::plugin

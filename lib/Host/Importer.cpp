#include "Importer.h"

#include "MIR/InstrWriter.h"
#include "tessel/MIR/ConstantOperands.h"
#include "tessel/Table/Lookup.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessel::host {

using MO = MachineOperand;

Importer::Importer(NameMap &Names, MachineFunction &MF, Origins &From)
    : Names(Names), MF(MF), From(From) {
  for (const auto &[Flag, Name] : Names.TII.getSerializableMachineMemOperandTargetFlags())
    if (Name == findText(MF.getTarget(), "unclobberedFlag"))
      UnclobberedFlag = Flag;
}

Error Importer::run(llvm::MachineFunction &Source) {
  Theirs = &Source;
  Refusal.clear();
  Symbolic.clear();
  Tags.clear();
  Ranges.Reset();
  From.Instrs.assign(1, nullptr);
  From.Instrs.reserve(size_t{4} * Source.getRegInfo().getNumVirtRegs());
  From.Operands.clear();
  MF.Name = Source.getName();
  const MachineFrameInfo &Frame = Source.getFrameInfo();
  for (int Index = Frame.getObjectIndexBegin(); Index != Frame.getObjectIndexEnd(); ++Index)
    MF.StackObjects.push_back({Frame.getObjectSize(Index), Frame.getObjectAlign(Index).value()});
  importBlocks();
  importRegisters();
  MF.HasNoDebugUses = true;
  for (BlockId Block = 0; Block != From.Blocks.size(); ++Block)
    importInstrs(Block);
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
    MF.getBlock(From.Blocks.size()).IsEnteredEarly =
        MBB.isEHPad() || MBB.isInlineAsmBrIndirectTarget();
    From.Blocks.push_back(&MBB);
  }
  for (const auto [Block, MBB] : enumerate(From.Blocks))
    for (auto Edge = MBB->succ_begin(); Edge != MBB->succ_end(); ++Edge)
      MF.getBlock(Block).Successors.push_back(
          {BlocksByNumber[(*Edge)->getNumber()], MBB->getSuccProbability(Edge).getNumerator()});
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

void Importer::importClass(const TargetRegisterClass &Class, VReg Reg) {
  const RegClassId Ours = Names.importClass(Class);
  if (!Ours)
    refuse("the table has no register class " + Twine(Names.TRI.getRegClassName(&Class)));
  MF.setRegClass(Reg, Ours);
  MF.setRegBank(Reg, MF.getTarget().getBankOfClass(Ours, MF.getType(Reg).getSizeInBits()));
}

void Importer::importRegisters() {
  const MachineRegisterInfo &MRI = Theirs->getRegInfo();
  // A function has few types, so a register can mostly copy the ids of an earlier one.
  struct Converted {
    llvm::LLT Type;
    TypeId Id = 0;
    ShapeId Shape = 0;
  };
  constexpr unsigned HashBits = 6;
  std::array<Converted, 1 << HashBits> Recent;
  for (unsigned Index = 0, Count = MRI.getNumVirtRegs(); Index != Count; ++Index) {
    const VReg Reg = MF.createVReg();
    const Register Old = Register::index2VirtReg(Index);
    if (MRI.reg_empty(Old))
      continue;
    VRegInfo &Info = InstrWriter::getInfos(MF)[Index];
    const llvm::LLT Type = MRI.getType(Old);
    Converted &Known = Recent[Type.getUniqueRAWLLTData() * 0x9e3779b97f4a7c15 >> (64 - HashBits)];
    if (Known.Type != Type) [[unlikely]] {
      if (Type.isValid() && !MF.setType(Reg, importType(Type)))
        refuse("the function has too many distinct types");
      Known = {Type, Info.Type, Info.Shape};
    }
    Info.Type = Known.Id;
    Info.Shape = Known.Shape;
    if (const RegisterBank *Bank = MRI.getRegBankOrNull(Old)) {
      Info.Bank = Names.importBank(*Bank);
      if (!Info.Bank)
        refuse("the table has no register bank " + Twine(Bank->getName()));
    } else if (const TargetRegisterClass *Class = MRI.getRegClassOrNull(Old)) {
      importClass(*Class, Reg);
    }
  }
}

SubRegId Importer::importSubReg(unsigned Index) {
  const SubRegId Ours = Names.importSubReg(Index);
  if (!Ours)
    refuse("the table has no subregister index " + Twine(Names.TRI.getSubRegIndexName(Index)));
  return Ours;
}

[[gnu::always_inline]] inline MO Importer::importRegister(const llvm::MachineOperand &Operand,
                                                          bool IsCarried) {
  const unsigned Flags =
      Operand.isDef() * RegState::Define | Operand.isImplicit() * RegState::Implicit |
      Operand.isDead() * RegState::Dead | Operand.isKill() * RegState::Kill |
      Operand.isUndef() * RegState::Undef | Operand.isEarlyClobber() * RegState::EarlyClobber;
  MF.MayHaveKills |= Operand.isKill();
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

/// The text is only as much as selection reads, or as a message needs.
MO Importer::describeSymbolic(const llvm::MachineOperand &Operand) {
  const auto Make = [&](OperandKind Kind, StringRef Text, int64_t Value = 0, unsigned Flags = 0) {
    return MO::make(Kind, MF.addText(Text), Value, Flags);
  };
  switch (Operand.getType()) {
  case llvm::MachineOperand::MO_CImmediate:
    return makeIntOperand(MF, Operand.getCImm()->getValue());
  case llvm::MachineOperand::MO_FPImmediate: {
    const APFloat &Value = Operand.getFPImm()->getValueAPF();
    if (const std::optional<MO> Short = makeFloatOperand(MF, Value))
      return *Short;
    return Make(OperandKind::WideImm, "<wide float>", APFloat::getSizeInBits(Value.getSemantics()));
  }
  case llvm::MachineOperand::MO_IntrinsicID: {
    const StringRef Name = Intrinsic::getBaseName(Operand.getIntrinsicID());
    return Make(OperandKind::Intrinsic, Name,
                MF.getTarget().find(table::NameKind::Intrinsic, Name).value_or(0));
  }
  case llvm::MachineOperand::MO_ShuffleMask:
    return makeShuffleMask(MF, Operand.getShuffleMask());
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

[[gnu::always_inline]] inline MO Importer::importValue(const llvm::MachineOperand &Operand) {
  if (Operand.isImm())
    return Operand.getParent()->getOpcode() <= TargetOpcode::REG_SEQUENCE &&
                   Operand.getParent()->isOperandSubregIdx(Operand.getOperandNo())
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
  uint8_t &Tag = Tags[Flags];
  if (Tag)
    return Tag;
  const StringRef Spelling = Names.spellTargetFlags(Flags);
  if (!Spelling.empty())
    Tag = MF.internTargetFlags(Spelling).value_or(0);
  if (!Tag)
    refuse("the target flags " + Twine(Flags) + " cannot be named");
  return Tag;
}

[[gnu::always_inline]] inline MO Importer::importOperand(const llvm::MachineOperand &Operand,
                                                         bool IsCarried) {
  if (Operand.isReg())
    return importRegister(Operand, IsCarried);
  if (IsCarried)
    return Operand.isImm() ? MO::imm(Operand.getImm()) : MO::make(OperandKind::Opaque, 0);
  MO Ours = importValue(Operand);
  if (const unsigned Flags = Operand.getTargetFlags())
    Ours.Tag = importTargetFlags(Flags);
  return Ours;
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
      Access.Ranges = importRanges(*Node, Ranges);
    Access.MemoryType = importType(Each->getMemoryType());
    Access.AddressSpace = Each->getAddrSpace();
    Access.LogAlign = Log2(Each->getAlign());
    Access.Flags = Each->getFlags() & SharedMemoryFlags;
    Access.Ordering = Each->getMergedOrdering();
    Access.IsUnclobbered = (Each->getFlags() & UnclobberedFlag) != 0;
  }
  New.Memory = MF.addMemOperands(Accesses);
}

/// Also keeps the definitions and the use counts of the registers.
[[gnu::always_inline]] inline void Importer::importOperands(const llvm::MachineInstr &Old,
                                                            MachineInstr &New) {
  VRegInfo *Infos = InstrWriter::getInfos(MF);
  MO *Next = InstrWriter::getOperands(New);
  const llvm::MachineOperand *At = Old.operands_begin();
  const llvm::MachineOperand *const End = Old.operands_end();
  for (; At != End && isPlainRegister(*At, /*IsDef=*/true) && At->getReg().isVirtual(); ++At) {
    *Next = MO::def(VReg{At->getReg().virtRegIndex()});
    Infos[Next++->Id].Def = &New;
  }
  InstrWriter::Header Counted = {InstrWriter::getCounts(New), {~0U}, New.getOpcode()};
  Counted.Operands.Defs = At - Old.operands_begin();
  InstrWriter::setHeader(New, Counted);
  // LLVM marks the operands of debug instructions, so they are not plain.
  for (; At != End && isPlainRegister(*At, /*IsDef=*/false) && At->getReg().isVirtual(); ++At) {
    *Next = MO::use(VReg{At->getReg().virtRegIndex()});
    ++Infos[Next++->Id].NumUses;
  }
  if (At == End)
    return;
  MF.HasNoDebugUses &= !Old.isDebugInstr();
  for (const bool IsCarried = isCarried(New.getOpcode()); At != End; ++At) {
    const MO &Ours = *Next++ = importOperand(*At, IsCarried);
    if (Ours.isVirtualReg() && Ours.isDef())
      Infos[Ours.Id].Def = &New;
    else if (Ours.isVirtualReg())
      Infos[Ours.Id].NumUses += !At->isDebug();
  }
  InstrWriter::countOperands(New);
}

[[gnu::always_inline]] inline void Importer::importInstr(llvm::MachineInstr &MI,
                                                         MachineInstr &Before) {
  if (MI.isBundled() || MI.getNumOperands() > std::numeric_limits<uint16_t>::max()) [[unlikely]]
    return refuse(MI.isBundled() ? "bundles are not supported"
                                 : "an instruction may have at most 65535 operands");
  const Opcode Opc = Names.importOpcode(MI.getOpcode());
  MachineInstr &New = InstrWriter::copyHeader(MF, Before, MI.getNumOperands());
  InstrWriter::setHeader(New,
                         {{MI.getNumOperands()}, {.AddedFlags = importFlags(MI.getFlags())}, Opc});
  New.SourceOffset = From.Instrs.size();
  From.Instrs.push_back(&MI);
  importOperands(MI, New);
  if (!MI.memoperands_empty())
    importMemory(MI, New);
  if (Opc == TargetOpcode::Undescribed || Opc == TargetOpcode::UndescribedGeneric)
    MF.editExtras(New).UndescribedName = MF.addText(Names.TII.getName(MI.getOpcode()));
  // Selection removes no copy that has a symbol of its own.
  else if (Opc == TargetOpcode::COPY &&
           (MI.getPreInstrSymbol() || MI.getPostInstrSymbol() || MI.peekDebugInstrNum()))
    MF.editExtras(New).Values.front() = MF.addText("<symbol>");
  InstrWriter::insertQuietly(MF, New, Before);
}

void Importer::importInstrs(BlockId Block) {
  // The fast way to insert is ahead of another instruction.
  MachineInstr &End = MF.createInstr(TargetOpcode::KILL, {});
  MF.insert(End, Block, nullptr);
  llvm::MachineBasicBlock &MBB = *From.Blocks[Block];
  for (auto At = MBB.instr_begin(); At != MBB.instr_end();) {
    llvm::MachineInstr &MI = *At++;
    // Earlier passes leave instructions and their operands all over the heap.
    if (At != MBB.instr_end()) {
      __builtin_prefetch(At->operands_begin());
      __builtin_prefetch(At->operands_begin() + 2);
      __builtin_prefetch(std::next(At).getNodePtr());
    }
    importInstr(MI, End);
  }
  MF.destroy(End);
}

} // namespace tessel::host

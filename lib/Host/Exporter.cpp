#include "Exporter.h"

#include "tessel/Table/Lookup.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace tessel::host {

using table::NameKind;

/// A generic instruction is one that partial selection has left as it was.
static bool isKept(const MachineFunction &MF, const MachineInstr &MI) {
  return isCarried(MI.getOpcode()) || MF.getDesc(MI).is(table::IsGeneric);
}

Error Exporter::run(llvm::MachineFunction &Destination) {
  Theirs = &Destination;
  TargetFlags = {};
  if (Error Fault = check())
    return Fault;
  exportRegisters();
  if (From.Blocks.size() != MF.blocks().size())
    addBlocks();
  IsReused.assign(From.Instrs.size(), false);
  for (BlockId Block = 0; Block != MF.blocks().size(); ++Block)
    exportBlock(Block);
  eraseUnused();
  return Error::success();
}

/// A large function does not fit the cache, but the order in which it is visited is known.
inline void Exporter::prefetchBeyond(size_t Origin) const {
  constexpr size_t Lead = 6;
  if (Origin + 2 * Lead >= From.Instrs.size())
    return;
  __builtin_prefetch(From.Instrs[Origin + 2 * Lead]);
  const llvm::MachineOperand *Operands = From.Instrs[Origin + Lead]->operands_begin();
  __builtin_prefetch(Operands);
  __builtin_prefetch(Operands + 2);
}

void Exporter::eraseUnused() {
  for (size_t Origin = 1; Origin != From.Instrs.size(); ++Origin) {
    if (IsReused[Origin])
      continue;
    prefetchBeyond(Origin);
    llvm::MachineInstr *Old = From.Instrs[Origin];
    if (Old->getDesc().isCall())
      Theirs->eraseAdditionalCallInfo(Old);
    Old->eraseFromParent();
  }
}

unsigned Exporter::exportTargetFlags(uint8_t Tag) {
  uint16_t &Known = TargetFlags[Tag];
  return Known ? Known : Known = Names.parseTargetFlags(MF.getTargetFlags(Tag));
}

[[gnu::cold]] static Error lacks(StringRef What, StringRef Name) {
  return createStringError("LLVM has no " + What + " " + Name);
}

[[gnu::always_inline]] inline Error Exporter::checkOperand(const MachineOperand &Operand) {
  const TargetDescription &Target = MF.getTarget();
  if (Operand.isVirtualReg() || Operand.Kind == OperandKind::SubRegIndex) {
    if (const SubRegId Index = Operand.getSubReg(); Index && !Names.exportSubReg(Index))
      return lacks("subregister index", Target.getName(NameKind::SubRegIndex, Index));
  } else if (Operand.isPhysicalReg()) {
    if (Operand.Id && !Names.exportRegister(Operand.getPhysReg()))
      return lacks("register", Target.getName(NameKind::Register, Operand.Id));
  } else if (Operand.Tag && !exportTargetFlags(Operand.Tag)) {
    return lacks("target flags", MF.getTargetFlags(Operand.Tag));
  } else if ((Operand.Kind >= OperandKind::FrameIndex || Operand.Kind == OperandKind::Intrinsic) &&
             !From.Operands.contains(Operand.Id)) {
    return lacks("operand", MF.getText(Operand.Id));
  }
  return Error::success();
}

Error Exporter::check() {
  for (const VRegInfo &Info : MF.getInfos())
    if (Info.Class && !Names.exportClass(Info.Class))
      return lacks("register class", MF.getTarget().getName(NameKind::Class, Info.Class));
  for (const MachineBasicBlock &MBB : MF.blocks()) {
    for (const MachineInstr &MI : MBB) {
      if (isKept(MF, MI)) {
        const llvm::MachineInstr *Old = From.Instrs[MI.SourceOffset];
        if (!Old || Names.importOpcode(Old->getOpcode()) != MI.getOpcode() ||
            Old->getNumOperands() != MI.getNumOperands() || MI.getFlag(MachineInstr::SharesExtras))
          return createStringError("a rule cannot make " + MF.getOpcodeName(MI) + " in a plugin");
        continue;
      }
      if (!Names.exportOpcode(MI.getOpcode()))
        return createStringError(Names.describeMismatch(MI.getOpcode()));
      for (const MachineOperand &Operand : MI.operands())
        if (Error Fault = checkOperand(Operand))
          return Fault;
    }
  }
  return Error::success();
}

void Exporter::exportRegisters() {
  MachineRegisterInfo &MRI = Theirs->getRegInfo();
  while (MRI.getNumVirtRegs() != MF.getNumVRegs())
    MRI.createIncompleteVirtualRegister();
  for (const auto [Index, Info] : enumerate(MF.getInfos()))
    if (Info.Class)
      MRI.setRegClassOrRegBank(Register::index2VirtReg(Index), Names.exportClass(Info.Class));
}

/// A loop over lanes adds blocks at the end, and hands them the edges of the one that it splits.
void Exporter::addBlocks() {
  while (From.Blocks.size() != MF.blocks().size())
    Theirs->push_back(From.Blocks.emplace_back(Theirs->CreateMachineBasicBlock()));
  for (const auto &[Block, MBB] : zip(MF.blocks(), From.Blocks)) {
    while (!MBB->succ_empty())
      MBB->removeSuccessor(std::prev(MBB->succ_end()));
    for (const auto &[Next, Probability] : Block.Successors)
      MBB->addSuccessor(From.Blocks[Next], BranchProbability::getRaw(Probability));
  }
}

void Exporter::exportBlock(BlockId Block) {
  llvm::MachineBasicBlock &MBB = *From.Blocks[Block];
  // Ahead of Next the block is final, but for instructions that are yet to be erased or moved.
  auto Next = MBB.instr_begin();
  uint32_t LastInPlace = 0;
  for (const MachineInstr &MI : MF.getBlock(Block)) {
    llvm::MachineInstr *Old = From.Instrs[MI.SourceOffset];
    if (!Old || MI.getFlag(MachineInstr::SharesExtras) ||
        std::exchange(IsReused[MI.SourceOffset], true)) {
      MBB.insert(Next, &create(MI, Old));
      continue;
    }
    prefetchBeyond(MI.SourceOffset);
    if (isKept(MF, MI))
      renameRegisters(MI, *Old);
    else
      overwrite(MI, *Old);
    if (Old->getParent() == &MBB && MI.SourceOffset > LastInPlace) {
      LastInPlace = MI.SourceOffset;
      Next = std::next(Old->getIterator());
    } else {
      MBB.insert(Next, Old->removeFromParent());
    }
  }
}

llvm::MachineInstr &Exporter::create(const MachineInstr &MI, const llvm::MachineInstr *Model) {
  llvm::MachineInstr &New =
      *Theirs->CreateMachineInstr(*Names.exportOpcode(MI.getOpcode()),
                                  Model ? Model->getDebugLoc() : DebugLoc(), /*NoImplicit=*/true);
  fill(MI, New);
  if (Model && Model->getPCSections())
    New.setPCSections(*Theirs, Model->getPCSections());
  if (Model && Model->getMMRAMetadata())
    New.setMMRAMetadata(*Theirs, Model->getMMRAMetadata());
  return New;
}

void Exporter::renameRegisters(const MachineInstr &MI, llvm::MachineInstr &Old) {
  for (const auto [Ours, Operand] : zip(MI.operands(), Old.operands()))
    if (Operand.isReg() && Operand.getReg().isVirtual())
      updateRegister(Ours, Operand);
}

/// False if the operand has to be removed and added instead, which is slower.
[[gnu::always_inline]] inline bool Exporter::changeOperand(const MachineOperand &Operand,
                                                           llvm::MachineOperand &Old) {
  if (Operand.isReg() && !Operand.getSubReg() &&
      (Operand.Flags == 0 ? isPlainRegister(Old, /*IsDef=*/false)
                          : Operand.Flags == RegState::Define && isPlainRegister(Old, true)))
      [[likely]] {
    if (const Register Reg = exportRegister(Operand); Reg != Old.getReg())
      Old.setReg(Reg);
    return true;
  }
  if (Old.isReg() && Old.isTied())
    return false;
  if (Operand.isReg()) {
    if (!Old.isReg() && !Operand.Flags)
      Old.ChangeToRegister(exportRegister(Operand), /*isDef=*/false);
    if (!Old.isReg() || Old.isDef() != Operand.isDef() || Old.isImplicit() != Operand.isImplicit())
      return false;
    updateRegister(Operand, Old);
    return true;
  }
  if (Operand.isImm() && !Operand.Tag) {
    Old.ChangeToImmediate(Operand.Value);
    return true;
  }
  return !Old.isReg() && exportOperand(Operand).isIdenticalTo(Old);
}

[[gnu::always_inline]] inline void Exporter::overwrite(const MachineInstr &MI,
                                                       llvm::MachineInstr &Old) {
  const MCInstrDesc &Desc = *Names.exportOpcode(MI.getOpcode());
  const ArrayRef<MachineOperand> Ours = MI.operands().take_front(Old.getNumOperands());
  llvm::MachineOperand *const Operands = Old.operands_begin();
  const ArrayRef<MCOperandInfo> Described = Desc.operands();
  unsigned Kept = 0;
  for (; Kept != Ours.size(); ++Kept) {
    // Adding an operand is what ties it.
    const bool IsTied = Kept < Described.size() && Described[Kept].Constraints & 1 << MCOI::TIED_TO;
    if (IsTied || !changeOperand(Ours[Kept], Operands[Kept]))
      break;
  }
  while (Old.getNumOperands() != Kept)
    Old.removeOperand(Old.getNumOperands() - 1);
  if (&Old.getDesc() != &Desc)
    Old.setDesc(Desc);
  fill(MI, Old);
}

/// Gives New the operands that it still lacks, and all else but its extras.
[[gnu::always_inline]] inline void Exporter::fill(const MachineInstr &MI, llvm::MachineInstr &New) {
  for (const MachineOperand &Operand : MI.operands().drop_front(New.getNumOperands()))
    New.addOperand(*Theirs, exportOperand(Operand));
  New.setFlags(exportFlags(MI.getFlags()));
  if (MI.Memory.Count != 0 || !New.memoperands_empty())
    fillMemory(MI, New);
}

/// An instruction that moves data between two memories may come with an operand for one of them.
void Exporter::splitTransfer(const MachineInstr &MI,
                             SmallVectorImpl<llvm::MachineMemOperand *> &Accesses) const {
  using Access = llvm::MachineMemOperand;
  const std::optional<int> Space = Lookup(MF.getTarget(), "alsoLoadsFrom").find({MI.getOpcode()});
  if (!Space)
    return;
  const Access &Both = *Accesses.front();
  const auto Make = [&](unsigned In, Access::Flags Without) {
    return Theirs->getMachineMemOperand(MachinePointerInfo(In), Both.getFlags() & ~Without,
                                        LocationSize::beforeOrAfterPointer(), Align(1));
  };
  Accesses.assign({Make(*Space, Access::MOStore), Make(Both.getAddrSpace(), Access::MOLoad)});
}

void Exporter::fillMemory(const MachineInstr &MI, llvm::MachineInstr &New) const {
  SmallVector<llvm::MachineMemOperand *, 2> Accesses;
  for (const MachineMemOperand &Access : MF.getMemOperands(MI))
    Accesses.push_back(exportMemory(Access));
  if (!Accesses.empty() && Accesses.front()->isLoad() && Accesses.front()->isStore() &&
      !Accesses.front()->isAtomic())
    splitTransfer(MI, Accesses);
  if (New.memoperands() != ArrayRef(Accesses))
    New.setMemRefs(*Theirs, Accesses);
}

[[gnu::always_inline]] inline Register Exporter::exportRegister(const MachineOperand &Operand) {
  return Operand.isVirtualReg() ? Register::index2VirtReg(Operand.Id)
                                : Register(Names.exportRegister(Operand.getPhysReg()));
}

[[gnu::always_inline]] inline void Exporter::updateRegister(const MachineOperand &Operand,
                                                            llvm::MachineOperand &Old) {
  if (const Register Reg = exportRegister(Operand); Reg != Old.getReg())
    Old.setReg(Reg);
  Old.setSubReg(Names.exportSubReg(Operand.getSubReg()));
  Old.setIsUndef(Operand.Flags & RegState::Undef);
  if (!Old.isDef())
    return Old.setIsKill(Operand.Flags & RegState::Kill);
  Old.setIsDead(Operand.Flags & RegState::Dead);
  Old.setIsEarlyClobber(Operand.Flags & RegState::EarlyClobber);
}

inline llvm::MachineOperand Exporter::exportOperand(const MachineOperand &Operand) {
  if (Operand.isReg())
    return exportRegisterOperand(Operand, exportRegister(Operand),
                                 Names.exportSubReg(Operand.getSubReg()));
  llvm::MachineOperand Made =
      Operand.isImm() ? llvm::MachineOperand::CreateImm(Operand.Value) : exportValue(Operand);
  Made.setTargetFlags(Operand.Tag ? exportTargetFlags(Operand.Tag) : 0);
  return Made;
}

llvm::MachineOperand Exporter::exportValue(const MachineOperand &Operand) const {
  LLVMContext &Context = Theirs->getFunction().getContext();
  switch (Operand.Kind) {
  case OperandKind::CImm:
    return llvm::MachineOperand::CreateCImm(ConstantInt::get(Context, toAPInt(Operand)));
  case OperandKind::FPImm:
    return llvm::MachineOperand::CreateFPImm(ConstantFP::get(Context, toAPFloat(MF, Operand)));
  case OperandKind::Predicate:
    return llvm::MachineOperand::CreatePredicate(Operand.Value);
  case OperandKind::SubRegIndex:
    return llvm::MachineOperand::CreateImm(Names.exportSubReg(Operand.getSubReg()));
  case OperandKind::Block:
    return llvm::MachineOperand::CreateMBB(From.Blocks[Operand.Id]);
  default: {
    llvm::MachineOperand Copy = From.Operands.at(Operand.Id);
    if (hasOffset(Operand.Kind))
      Copy.setOffset(Operand.Value);
    return Copy;
  }
  }
}

llvm::MachineMemOperand *Exporter::exportMemory(const MachineMemOperand &Access) const {
  if (llvm::MachineMemOperand *Origin = Origins::getPiece(*Theirs, Access))
    return Origin;
  // A hook made it. The GOT is the one place that it can name and that is the same in any function.
  const MachinePointerInfo Place = Access.In == MachineMemOperand::Area::GOT
                                       ? MachinePointerInfo::getGOT(*Theirs)
                                       : MachinePointerInfo(Access.AddressSpace);
  return Theirs->getMachineMemOperand(
      Place, static_cast<llvm::MachineMemOperand::Flags>(Access.Flags),
      exportType(Access.MemoryType), Align(uint64_t{1} << Access.LogAlign), AAMDNodes(), nullptr,
      SyncScope::System, Access.Ordering);
}

} // namespace tessel::host

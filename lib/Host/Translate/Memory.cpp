// Addresses, stack objects and accesses.
#include "Translator.h"

#include "Host/Origins.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;

namespace tessel::host {

using namespace TargetOpcode;
using MO = MachineOperand;
using Access = MachineMemOperand;

/// The constant part is added last, where an access can take it.
VReg Translator::buildElementAddress(const GEPOperator &Address) {
  const LLT Type = getType(Address.getType());
  if (const std::optional<VReg> Folded = buildOffsetSymbol(Address))
    return *Folded;
  const auto Spread = [&](VReg Reg) {
    const LLT Own = MF.getType(Reg);
    return Own.isVector() || !Type.isVector()
               ? Reg
               : B.valueOfList(G_BUILD_VECTOR, Type.withElement(Own),
                               Registers(Type.getNumElements(), Reg));
  };
  VReg Sum = Spread(getReg(Address.getPointerOperand()));
  uint64_t Offset = 0;
  for (auto Step = gep_type_begin(Address), End = gep_type_end(Address); Step != End; ++Step) {
    if (Step.getIndexedType()->isScalableTy()) {
      refuse("a scalable vector");
      break;
    }
    const Value *Index = Step.getOperand();
    if (StructType *Struct = Step.getStructTypeOrNull()) {
      Offset += Layout->getStructLayout(Struct)->getElementOffset(
          cast<Constant>(Index)->getUniqueInteger().getZExtValue());
      continue;
    }
    const uint64_t Stride = Step.getSequentialElementStride(*Layout);
    if (const auto *Number = dyn_cast<ConstantInt>(Index)) {
      Offset += Stride * Number->getValue().sextOrTrunc(64).getZExtValue();
    } else if (Stride != 0) {
      VReg Scaled = Spread(B.resize(G_SEXT, getReg(Index), WordBits));
      if (!has_single_bit(Stride))
        Scaled = B.withConstant(G_MUL, Scaled, static_cast<int64_t>(Stride));
      else if (Stride != 1)
        Scaled = B.withConstant(G_SHL, Scaled, Log2_64(Stride));
      Sum = B.binary(G_PTR_ADD, Sum, Scaled);
    }
  }
  return B.offset(Sum, SignExtend64(Offset, WordBits));
}

std::optional<uint32_t> Translator::findObject(const Value *Address) const {
  const auto Found = isa<AllocaInst>(Address) ? Values.find(Address) : Values.end();
  const MachineInstr *Def =
      Found == Values.end() ? nullptr : legalize::findDef(MF, Found->second, G_FRAME_INDEX);
  return Def ? std::optional<uint32_t>(Def->getOperand(1).Value) : std::nullopt;
}

/// An access takes a stack object as its operand, so all can share the address that was built
/// first.
VReg Translator::getAccessed(const Value *Address) {
  return isa<AllocaInst>(Address) ? Values.lookup(Address) : getReg(Address);
}

uint32_t Translator::adoptObject(int FrameIndex) {
  const MachineFrameInfo &Frame = Theirs->getFrameInfo();
  const uint32_t Object =
      Calls.createObject(Frame.getObjectSize(FrameIndex), Frame.getObjectAlign(FrameIndex).value());
  From.FrameIndices.resize(Object + 1);
  From.FrameIndices[Object] = FrameIndex;
  return Object;
}

void Translator::translateAlloca(const AllocaInst &Alloca) {
  if (Alloca.getAllocatedType()->isScalableTy())
    return refuse("a scalable vector");
  if (Alloca.isSwiftError() || Alloca.isUsedWithInAlloca())
    return refuse("such an alloca");
  MachineFrameInfo &Frame = Theirs->getFrameInfo();
  const uint64_t ElementSize = Layout->getTypeAllocSize(Alloca.getAllocatedType());
  if (Alloca.isStaticAlloca()) {
    const uint64_t Size = ElementSize * cast<ConstantInt>(Alloca.getArraySize())->getZExtValue();
    const int Index = Frame.CreateStackObject(std::max<uint64_t>(Size, 1), Alloca.getAlign(),
                                              /*isSpillSlot=*/false, &Alloca);
    return setReg(Alloca, Calls.getAddressOf(B, adoptObject(Index)));
  }
  if (F->hasFnAttribute("probe-stack"))
    return refuse("probing a stack object of variable size");
  const Align OfStack = Theirs->getSubtarget().getFrameLowering()->getStackAlign();
  const Align Wanted =
      std::max(Alloca.getAlign(), Layout->getPrefTypeAlign(Alloca.getAllocatedType()));
  const Align Beyond = Wanted > OfStack ? Wanted : Align(1);
  Frame.CreateVariableSizedObject(Beyond, &Alloca);
  const auto Grain = static_cast<int64_t>(OfStack.value());
  VReg Size = B.resize(G_ZEXT, getReg(Alloca.getArraySize()), WordBits);
  Size = B.withConstant(G_MUL, Size, static_cast<int64_t>(ElementSize));
  Size = B.withConstant(G_AND, B.withConstant(G_ADD, Size, Grain - 1), -Grain);
  setReg(Alloca,
         B.value(G_DYN_STACKALLOC, Pointer, Size, MO::imm(static_cast<int64_t>(Beyond.value()))));
}

Access Translator::describe(const Instruction &I, const Value *Address, LLT Type, Align Alignment,
                            unsigned Flags, uint64_t Offset) {
  Access Made = legalize::describeAccess(Type, commonAlignment(Alignment, Offset).value(), Flags);
  AAMDNodes Aliasing;
  const MDNode *Range = nullptr;
  auto TheirFlags = llvm::MachineMemOperand::MONone;
  bool IsDefined = false;
  for (const auto &[Kind, Node] : Attached) {
    // clang-format off
    switch (Kind) {
    case LLVMContext::MD_tbaa: Aliasing.TBAA = Node; break;
    case LLVMContext::MD_tbaa_struct: Aliasing.TBAAStruct = Node; break;
    case LLVMContext::MD_alias_scope: Aliasing.Scope = Node; break;
    case LLVMContext::MD_noalias: Aliasing.NoAlias = Node; break;
    case LLVMContext::MD_invariant_load: Made.Flags |= Access::Invariant; break;
    case LLVMContext::MD_noundef: IsDefined = true; break;
    case LLVMContext::MD_range: Range = Node; break;
    // clang-format on
    case LLVMContext::MD_nontemporal:
      Made.Flags |= Access::NonTemporal;
      TheirFlags = Theirs->getSubtarget().getTargetLowering()->getTargetMMOFlags(I);
      break;
    default:
      break;
    }
  }
  // The type of a block is not that of its pieces.
  if (isa<CallBase>(I))
    Aliasing.TBAA = Aliasing.TBAAStruct = nullptr;
  // Without `noundef`, a value out of range is only poison, which `freeze` may let through.
  if (!IsDefined || !isa<LoadInst>(I) || !I.getType()->isIntegerTy())
    Range = nullptr;
  if (Range)
    Made.Ranges = importRanges(*Range, Ranges);
  if (Known.Optimizes && isa<LoadInst>(I) && !Made.is(Access::Volatile)) {
    if (const auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(Address));
        Global && Global->isConstant())
      Made.Flags |= Access::Invariant;
    if (Made.is(Access::Invariant) &&
        isDereferenceableAndAlignedPointer(Address, I.getType(), Alignment, *Layout))
      Made.Flags |= Access::Dereferenceable;
  }

  AtomicOrdering OnFailure = AtomicOrdering::NotAtomic;
  AtomicOrdering OnSuccess = AtomicOrdering::NotAtomic;
  SyncScope::ID Scope = SyncScope::System;
  if (I.isAtomic()) {
    Scope = getAtomicSyncScopeID(&I).value_or(SyncScope::System);
    if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
      OnSuccess = Exchange->getSuccessOrdering();
      OnFailure = Exchange->getFailureOrdering();
    } else {
      OnSuccess = isa<LoadInst>(I)    ? cast<LoadInst>(I).getOrdering()
                  : isa<StoreInst>(I) ? cast<StoreInst>(I).getOrdering()
                                      : cast<AtomicRMWInst>(I).getOrdering();
    }
  }
  llvm::MachineMemOperand *Origin = Theirs->getMachineMemOperand(
      MachinePointerInfo(Address, static_cast<int64_t>(Offset)),
      TheirFlags | static_cast<llvm::MachineMemOperand::Flags>(Made.Flags),
      exportType(Made.MemoryType), Alignment, Aliasing, Range, Scope, OnSuccess, OnFailure);
  Made.Ordering = I.isAtomic() ? Origin->getMergedOrdering() : AtomicOrdering::NotAtomic;
  Origins::set(Made, Origin);
  return Made;
}

void Translator::translateLoad(const LoadInst &Load) {
  const Value *Address = Load.getPointerOperand();
  const VReg Base = Load.isAtomic() ? getReg(Address) : getAccessed(Address);
  const unsigned Flags = Access::Load | (Load.isVolatile() ? Access::Volatile : 0);
  const auto Read = [&](Type *Member, uint64_t Offset) {
    const LLT Type = getType(Member);
    return B.load(Type, B.offset(Base, static_cast<int64_t>(Offset)),
                  describe(Load, Address, Type, Load.getAlign(), Flags, Offset));
  };
  if (!Load.getType()->isAggregateType())
    return setReg(Load, Read(Load.getType(), 0));
  Registers Regs;
  for (const Member &Each : getMembers(Load.getType()))
    Regs.push_back(Read(Each.Type, Each.Offset));
  setRegs(Load, Regs);
}

void Translator::translateStore(const StoreInst &Store) {
  const Value *Address = Store.getPointerOperand();
  const Value *Stored = Store.getValueOperand();
  const VReg Base = Store.isAtomic() ? getReg(Address) : getAccessed(Address);
  const unsigned Flags = Access::Store | (Store.isVolatile() ? Access::Volatile : 0);
  const auto Write = [&](VReg Reg, uint64_t Offset) {
    B.store(Reg, B.offset(Base, static_cast<int64_t>(Offset)),
            describe(Store, Address, MF.getType(Reg), Store.getAlign(), Flags, Offset));
  };
  if (!Stored->getType()->isAggregateType())
    return Write(getReg(Stored), 0);
  for (const auto &[Each, Reg] : zip(getMembers(Stored->getType()), getRegs(Stored)))
    Write(Reg, Each.Offset);
}

static std::optional<Opcode> getUpdateOpcode(AtomicRMWInst::BinOp Operation) {
  // clang-format off
  switch (Operation) {
  case AtomicRMWInst::Xchg: return G_ATOMICRMW_XCHG;
  case AtomicRMWInst::Add: return G_ATOMICRMW_ADD;
  case AtomicRMWInst::Sub: return G_ATOMICRMW_SUB;
  case AtomicRMWInst::And: return G_ATOMICRMW_AND;
  case AtomicRMWInst::Nand: return G_ATOMICRMW_NAND;
  case AtomicRMWInst::Or: return G_ATOMICRMW_OR;
  case AtomicRMWInst::Xor: return G_ATOMICRMW_XOR;
  case AtomicRMWInst::Max: return G_ATOMICRMW_MAX;
  case AtomicRMWInst::Min: return G_ATOMICRMW_MIN;
  case AtomicRMWInst::UMax: return G_ATOMICRMW_UMAX;
  case AtomicRMWInst::UMin: return G_ATOMICRMW_UMIN;
  default: return std::nullopt;
  }
  // clang-format on
}

void Translator::translateUpdate(const AtomicRMWInst &Update) {
  const std::optional<Opcode> Opc = getUpdateOpcode(Update.getOperation());
  if (!Opc)
    return refuse("'atomicrmw " + AtomicRMWInst::getOperationName(Update.getOperation()) + "'");
  const LLT Type = getType(Update.getType());
  const VReg Address = getReg(Update.getPointerOperand());
  const VReg Operand = getReg(Update.getValOperand());
  const Access Accessed =
      describe(Update, Update.getPointerOperand(), Type, Update.getAlign(),
               Access::Load | Access::Store | (Update.isVolatile() ? Access::Volatile : 0));
  B.addList(*Opc, {MO::def(createRegs(Update).front()), MO::use(Address), MO::use(Operand)}, 0,
            MF.addMemOperands(Accessed));
}

void Translator::translateExchange(const AtomicCmpXchgInst &Exchange) {
  const VReg Address = getReg(Exchange.getPointerOperand());
  const VReg Expected = getReg(Exchange.getCompareOperand());
  const VReg New = getReg(Exchange.getNewValOperand());
  const Access Accessed =
      describe(Exchange, Exchange.getPointerOperand(), MF.getType(New), Exchange.getAlign(),
               Access::Load | Access::Store | (Exchange.isVolatile() ? Access::Volatile : 0));
  const VReg Old = MF.createVRegLike(New);
  B.addList(G_ATOMIC_CMPXCHG, {MO::def(Old), MO::use(Address), MO::use(Expected), MO::use(New)}, 0,
            MF.addMemOperands(Accessed));
  setRegs(Exchange, {Old, B.compare(CmpPredicate::ICMP_EQ, Old, Expected)});
}

void Translator::translateBlockCopy(const MemIntrinsic &Copy) {
  const auto *Transfer = dyn_cast<MemTransferInst>(&Copy);
  const auto *Size = dyn_cast<ConstantInt>(Copy.getLength());
  const VReg Destination = getReg(Copy.getRawDest());
  const VReg Second = getReg(Copy.getArgOperand(1));
  const VReg Length = B.resize(G_ZEXT, getReg(Copy.getLength()), WordBits);
  const Align OfDestination =
      std::max(Copy.getDestAlign().valueOrOne(), Copy.getRawDest()->getPointerAlignment(*Layout));
  const Align OfSource = Transfer ? std::max(Transfer->getSourceAlign().valueOrOne(),
                                             Transfer->getRawSource()->getPointerAlignment(*Layout))
                                  : OfDestination;
  if (Copy.isForceInlined() && (!Size || !Transfer))
    return refuse("such a block operation that must be inlined");

  const uint64_t MaxPieces =
      getFacts().getBlockPieces(getFacts().BlockBits && !Known.Optimizes, isa<MemMoveInst>(Copy));
  const auto GetPieceSize = [&](const Value *Address, Align Alignment) {
    const bool CanAlign =
        getFacts().AllowsMisaligned || isa<AllocaInst>(Address->stripInBoundsConstantOffsets());
    return std::min<uint64_t>(WordBits / 8, CanAlign ? WordBits : Alignment.value());
  };
  const uint64_t Written = GetPieceSize(Copy.getRawDest(), OfDestination);
  const uint64_t Read = Transfer ? GetPieceSize(Transfer->getRawSource(), OfSource) : Written;
  // A short string is not aligned, and would be copied by bytes.
  if (Size && Transfer && (Read < Written || Size->getValue().ule(4)) && !Copy.isVolatile() &&
      Known.Optimizes && !Size->isZero() && Size->getValue().ule(4 * Written) &&
      isa<Constant>(Transfer->getRawSource())) {
    Type *Whole = Type::getIntNTy(F->getContext(), 8 * Size->getZExtValue());
    if (const auto *Bytes = dyn_cast_or_null<ConstantInt>(
            ConstantFoldLoadFromConstPtr(cast<Constant>(Transfer->getRawSource()), Whole, *Layout)))
      return B.store(
          getReg(Bytes), Destination,
          describe(Copy, Copy.getRawDest(), getType(Whole), OfDestination, Access::Store));
  }
  // What the legalizer would call for is called for here, where it can be a tail call.
  if (!Copy.isForceInlined() &&
      (!Size || Size->getValue().ugt(MaxPieces * std::max<uint64_t>(std::min(Read, Written),
                                                                    getFacts().BlockBits / 8)))) {
    callRuntime(!Transfer                ? "memset"
                : isa<MemMoveInst>(Copy) ? "memmove"
                                         : "memcpy",
                {{Destination}, {Second, false, G_ZEXT}, {Length}}, {}, false, &Copy);
    return;
  }
  const unsigned Flags = Copy.isVolatile() ? Access::Volatile : 0;
  const LLT Byte = LLT::scalar(8);
  SmallVector<Access, 2> Accesses = {
      describe(Copy, Copy.getRawDest(), Byte, OfDestination, Flags | Access::Store)};
  if (Transfer)
    Accesses.push_back(
        describe(Copy, Transfer->getRawSource(), Byte, OfSource, Flags | Access::Load));
  const std::array Operands = {MO::use(Destination), MO::use(Second), MO::use(Length), MO::imm(0)};
  B.addList(Copy.isForceInlined()    ? G_MEMCPY_INLINE
            : !Transfer              ? G_MEMSET
            : isa<MemMoveInst>(Copy) ? G_MEMMOVE
                                     : G_MEMCPY,
            ArrayRef(Operands).drop_back(Copy.isForceInlined()), 0, MF.addMemOperands(Accesses));
}

/// A list of arguments is a pointer to the next one.
void Translator::translateNextArgument(const VAArgInst &Next) {
  if (passesOnlyWords())
    return refuse("'va_arg' in a WordConvention");
  if (Calls.getListSize() != 1)
    return refuse("'va_arg' in this calling convention");
  const LLT Type = getType(Next.getType());
  const int64_t WordSize = WordBits / 8;
  const auto Size =
      static_cast<int64_t>(alignTo(Layout->getTypeAllocSize(Next.getType()), WordSize));
  if (Refusal || Type.isVector() || Size > 2 * WordSize)
    return refuse("'va_arg' of such a type");
  const VReg List = getReg(Next.getPointerOperand());
  VReg At = B.load(Pointer, List, legalize::describeAccess(Pointer, WordSize, Access::Load));
  if (const auto Alignment = static_cast<int64_t>(Layout->getABITypeAlign(Next.getType()).value());
      Alignment > WordSize)
    At = B.binary(G_PTRMASK, B.offset(At, Alignment - 1), B.constant(Word, -Alignment));
  B.store(B.offset(At, Size), List, legalize::describeAccess(Pointer, WordSize, Access::Store));
  setReg(Next, B.load(Type, At, legalize::describeAccess(Type, WordSize, Access::Load)));
}

} // namespace tessel::host

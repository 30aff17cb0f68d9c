// Types, constants and the addresses of symbols.
#include "Translator.h"

#include "Host/Origins.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessel::host {

using namespace TargetOpcode;
using MO = MachineOperand;

static std::string spell(const Type &Printed) {
  std::string Text;
  raw_string_ostream(Text) << Printed;
  return Text;
}

LLT Translator::getType(Type *Type) {
  // The time to split a product grows faster than its width.
  constexpr unsigned MaxBits = 1024;
  switch (Type->getTypeID()) {
  case Type::IntegerTyID:
    if (Type->getIntegerBitWidth() <= MaxBits)
      return LLT::scalar(Type->getIntegerBitWidth());
    break;
  case Type::PointerTyID:
    if (const unsigned Space = Type->getPointerAddressSpace();
        Space == 0 || Layout->getPointerSizeInBits(Space) == WordBits)
      return Pointer;
    break;
  case Type::HalfTyID:
  case Type::BFloatTyID:
  case Type::FloatTyID:
  case Type::DoubleTyID:
  case Type::FP128TyID:
    MF.HasOnlyIntegers = false;
    return LLT::scalar(Type->getPrimitiveSizeInBits());
  case Type::FixedVectorTyID: {
    MF.HasOnlyIntegers = false;
    const unsigned Count = cast<FixedVectorType>(Type)->getNumElements();
    const LLT Element = getType(Type->getScalarType());
    // To take a vector apart would be a waste of the processor.
    if (!Can.getFacts().HasVectors && uint64_t{Count} * Element.getSizeInBits() <= 16 * MaxBits)
      return Count == 1 ? Element : LLT::vector(Count, Element);
    break;
  }
  default:
    break;
  }
  refuse("the type '" + spell(*Type) + "'");
  return Word;
}

void Translator::listMembers(Type *Type, Members &Listed, uint64_t Offset) {
  constexpr size_t MaxMembers = 1 << 12;
  if (Type->isAggregateType() && (Type->isScalableTy() || Listed.size() > MaxMembers))
    return refuse("an aggregate of that size");
  if (auto *Struct = dyn_cast<StructType>(Type)) {
    const StructLayout &Places = *Layout->getStructLayout(Struct);
    for (const auto [Index, Each] : enumerate(Struct->elements()))
      listMembers(Each, Listed, Offset + Places.getElementOffset(Index));
  } else if (auto *Array = dyn_cast<ArrayType>(Type)) {
    const uint64_t Stride = Layout->getTypeAllocSize(Array->getElementType());
    if (Stride != 0 && Array->getNumElements() > MaxMembers)
      return refuse("an aggregate of that size");
    for (uint64_t Index = 0; Stride != 0 && Index != Array->getNumElements(); ++Index)
      listMembers(Array->getElementType(), Listed, Offset + Index * Stride);
  } else if (!Type->isVoidTy()) {
    Listed.push_back({Type, Offset});
  }
}

Translator::Members Translator::getMembers(Type *Type) {
  Members Listed;
  listMembers(Type, Listed);
  return Listed;
}

void Translator::setRegs(const Value &Value, ArrayRef<VReg> Regs) {
  if (!Value.getType()->isAggregateType()) {
    if (!Regs.empty())
      setReg(Value, Regs.front());
    return;
  }
  setReg(Value, VReg(MemberRegs.size()));
  MemberRegs.push_back(VReg(Regs.size()));
  append_range(MemberRegs, Regs);
}

Translator::Registers Translator::createRegs(const Value &Value) {
  Registers Regs;
  if (Value.getType()->isIntOrPtrTy()) {
    Regs.push_back(B.create(getType(Value.getType())));
    setReg(Value, Regs.front());
    return Regs;
  }
  for (const Member &Each : getMembers(Value.getType()))
    Regs.push_back(B.create(getType(Each.Type)));
  setRegs(Value, Regs);
  return Regs;
}

Translator::Registers Translator::getRegs(const Value *Value) {
  if (!Value->getType()->isAggregateType())
    return {getReg(Value)};
  const auto *Whole = dyn_cast<Constant>(Value);
  if (!Whole) {
    const uint32_t Start = indexOf(Values.lookup(Value));
    return Registers(ArrayRef(MemberRegs).slice(Start + 1, indexOf(MemberRegs[Start])));
  }
  Registers Regs;
  if (getMembers(Value->getType()).empty() || Refusal)
    return Regs;
  for (unsigned Index = 0; const Constant *Each = Whole->getAggregateElement(Index); ++Index)
    append_range(Regs, getRegs(Each));
  return Regs;
}

VReg Translator::getReg(const Value *Value) {
  if (!isa<Constant, AllocaInst>(Value)) [[likely]] {
    if (const auto Found = Values.find(Value); Found != Values.end()) [[likely]]
      return Found->second;
    refuse("such a value");
    return B.value(G_IMPLICIT_DEF, Word);
  }
  if (const LocalValue Local = Locals.lookup(Value); Local.Epoch == Epoch)
    return Local.Reg;
  const std::optional<uint32_t> Object = findObject(Value);
  if (!Object && isa<AllocaInst>(Value))
    return Values.lookup(Value);
  const VReg Reg = Object ? Calls.getAddressOf(B, *Object) : buildConstant(*cast<Constant>(Value));
  // The quick register allocator would spill it around each call.
  if (Known.Optimizes)
    Locals[Value] = {Reg, Epoch};
  return Reg;
}

VReg Translator::buildFloat(const APFloat &Value) {
  const APInt Bits = Value.bitcastToAPInt();
  const LLT Type = LLT::scalar(Bits.getBitWidth());
  if (Bits.getBitWidth() > 64 || &Value.getSemantics() == &APFloat::BFloat())
    return B.constant(Type, Bits);
  const TextId Name = MF.internText(Bits.getBitWidth() == 64   ? "double"
                                    : Bits.getBitWidth() == 32 ? "float"
                                                               : "half");
  return B.value(G_FCONSTANT, Type,
                 MO::make(OperandKind::FPImm, Name, static_cast<int64_t>(Bits.getZExtValue())));
}

VReg Translator::buildConstant(const Constant &Value) {
  const LLT Type = getType(Value.getType());
  if (isa<UndefValue>(Value) || Refusal)
    return B.value(G_IMPLICIT_DEF, Type);
  if (const auto *Expression = dyn_cast<ConstantExpr>(&Value))
    return buildOperation(*Expression, Expression->getOpcode());
  if (Value.getType()->isVectorTy()) {
    Registers Elements;
    while (Elements.size() != Type.getNumElements())
      Elements.push_back(getReg(Value.getAggregateElement(Elements.size())));
    return Type.isVector() ? B.valueOfList(G_BUILD_VECTOR, Type, Elements) : Elements.front();
  }
  if (const auto *Integer = dyn_cast<ConstantInt>(&Value))
    return Type.getSizeInBits() <= 64
               ? B.value(G_CONSTANT, Type, MO::cimm(Type.getSizeInBits(), Integer->getSExtValue()))
               : B.constant(Type, Integer->getValue());
  if (const auto *Global = dyn_cast<GlobalValue>(&Value))
    return buildAddress(*Global);
  if (isa<ConstantPointerNull>(Value))
    return B.constant(Type, 0);
  if (const auto *Float = dyn_cast<ConstantFP>(&Value))
    return buildFloat(Float->getValueAPF());
  if (const auto *Label = dyn_cast<BlockAddress>(&Value))
    return B.value(G_BLOCK_ADDR, Type,
                   wrap(OperandKind::BlockAddress, llvm::MachineOperand::CreateBA(Label, 0)));
  if (isa<DSOLocalEquivalent, NoCFIValue>(Value))
    return getReg(Value.getOperand(0));
  refuse("such a constant");
  return B.value(G_IMPLICIT_DEF, Type);
}

MO Translator::wrap(OperandKind Kind, const llvm::MachineOperand &Theirs) {
  const TextId Id = MF.addText("<symbol>");
  From.Operands.try_emplace(Id, Theirs);
  return MO::make(Kind, Id);
}

MO Translator::getSymbol(const GlobalValue &Global) {
  const auto [Entry, IsNew] = Symbols.try_emplace(&Global);
  if (IsNew) {
    Entry->second = wrap(OperandKind::Global, llvm::MachineOperand::CreateGA(&Global, 0));
    Entry->second.Flags = getTraits(Global);
  }
  return Entry->second;
}

MO Translator::getSymbol(StringRef Name) {
  return MO::make(OperandKind::ExternalSymbol, MF.internText(MF.saveText(("&" + Name).str())));
}

VReg Translator::loadFromPool(const Constant &Value) {
  const unsigned Size = WordBits / 8;
  const unsigned Index = Theirs->getConstantPool()->getConstantPoolIndex(&Value, Align(Size));
  const VReg Entry =
      B.value(G_CONSTANT_POOL, Pointer,
              wrap(OperandKind::ConstantPool, llvm::MachineOperand::CreateCPI(Index, 0)));
  return B.load(Pointer, Entry,
                legalize::describeAccess(Pointer, Size,
                                         MachineMemOperand::Load | MachineMemOperand::Invariant |
                                             MachineMemOperand::Dereferenceable,
                                         MachineMemOperand::Area::ConstantPool));
}

VReg Translator::buildAddress(const GlobalValue &Global) {
  if (Global.isThreadLocal())
    return buildThreadLocalAddress(Global);
  const TargetMachine &TM = Theirs->getTarget();
  if (Global.isTagged())
    refuse("a tagged global");
  if (TM.getCodeModel() == CodeModel::Large && getFacts().PoolsFarAddresses &&
      !TM.isPositionIndependent())
    return loadFromPool(Global);
  return B.value(G_GLOBAL_VALUE, Pointer, getSymbol(Global));
}

/// The code model promises only that the variable itself is in reach.
std::optional<VReg> Translator::buildOffsetSymbol(const GEPOperator &Address) {
  const auto *Variable = dyn_cast<GlobalVariable>(Address.getPointerOperand());
  APInt Offset(WordBits, 0);
  if (!Variable || !getFacts().SymbolOffsetBits || !Variable->isDSOLocal() ||
      Variable->hasExternalWeakLinkage() || Variable->isThreadLocal() || Variable->isTagged() ||
      Address.getType() != PointerType::getUnqual(F->getContext()) ||
      !Variable->getValueType()->isSized() || !Address.accumulateConstantOffset(*Layout, Offset) ||
      !Offset.isIntN(getFacts().SymbolOffsetBits) ||
      Offset.uge(Layout->getTypeAllocSize(Variable->getValueType()).getKnownMinValue()))
    return std::nullopt;
  MO Symbol = getSymbol(*Variable);
  Symbol.Value = Offset.getSExtValue();
  const unsigned LogAlign =
      std::min<unsigned>(Symbol.Flags >> GlobalTrait::LogAlignShift, Offset.countr_zero());
  Symbol.Flags &= maskTrailingOnes<uint16_t>(GlobalTrait::LogAlignShift);
  Symbol.Flags |= LogAlign << GlobalTrait::LogAlignShift;
  return B.value(G_GLOBAL_VALUE, Pointer, Symbol);
}

VReg Translator::buildThreadLocalAddress(const GlobalValue &Global) {
  const TargetMachine &TM = Theirs->getTarget();
  if (TM.useEmulatedTLS()) {
    const GlobalValue *Control = F->getParent()->getNamedGlobal(
        ("__emutls_v." + Global.stripPointerCastsAndAliases()->getName()).str());
    if (Control)
      return callRuntime("__emutls_get_address", {{buildAddress(*Control)}}, Pointer);
  }
  MO Symbol = getSymbol(Global);
  const TLSModel::Model Model = TM.getTLSModel(&Global);
  const legalize::TargetFacts &Facts = Can.getFacts();
  const bool HasDescriptor = TM.useTLSDESC() || !Facts.ThreadLocalIndex;
  const Opcode Dynamic = HasDescriptor ? Facts.ThreadLocalDescriptor : Facts.ThreadLocalIndex;
  const bool IsStatic = Model == TLSModel::LocalExec || Model == TLSModel::InitialExec;
  if (TM.useEmulatedTLS() || (!IsStatic && !Dynamic))
    refuse("this model of thread-local storage");
  if (IsStatic || Refusal) {
    Symbol.Flags = (Symbol.Flags & ~GlobalTrait::DSOLocal) | GlobalTrait::StaticTLS |
                   (Model == TLSModel::LocalExec ? GlobalTrait::DSOLocal : 0);
    return B.value(G_GLOBAL_VALUE, Pointer, Symbol);
  }
  const VReg Found = B.value(Dynamic, Pointer, Symbol);
  return HasDescriptor ? Found : callRuntime("__tls_get_addr", {{Found}}, Pointer);
}

} // namespace tessel::host

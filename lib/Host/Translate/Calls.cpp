// Arguments, calls, returns, exceptions and the stack protector.
#include "Translator.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/Analysis.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/StackProtector.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCContext.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessel::host {

using namespace TargetOpcode;
using MO = MachineOperand;
using legalize::CallRequest;
using legalize::CallValue;
using Access = MachineMemOperand;

const legalize::Convention *Translator::getConvention(CallingConv::ID Number) {
  if (LastConvention.second && LastConvention.first == Number)
    return LastConvention.second;
  const legalize::Convention *Rules = Can.getFacts().findConvention(Number);
  if (!Rules)
    refuse("calling convention " + Twine(Number));
  else if (Names.findMask(Rules->Preserved) != Names.TRI.getCallPreservedMask(*Theirs, Number))
    refuse("an ABI that the table does not describe as LLVM does");
  LastConvention = {Number, Refusal ? nullptr : Rules};
  return LastConvention.second;
}

void Translator::checkAttributes(AttributeSet Attributes) {
  if (!Attributes.hasAttributes() || HarmlessAttributes.contains(Attributes))
    return;
  for (const auto Kind : {Attribute::Nest, Attribute::InAlloca, Attribute::Preallocated,
                          Attribute::SwiftSelf, Attribute::SwiftAsync, Attribute::SwiftError})
    if (Attributes.hasAttribute(Kind))
      refuse("the attribute '" + Attribute::getNameFromAttrKind(Kind) + "'");
  if (!Refusal)
    HarmlessAttributes.insert(Attributes);
}

void Translator::checkFunctionAttributes(AttributeSet Attributes) {
  if (getFacts().RefusedAttributes.empty() || AcceptedAttributes.contains(Attributes))
    return;
  for (const Attribute Each : Attributes) {
    const StringRef Name = Each.isStringAttribute()
                               ? Each.getKindAsString()
                               : Attribute::getNameFromAttrKind(Each.getKindAsEnum());
    if (any_of(getFacts().RefusedAttributes,
               [&](StringRef Start) { return Name.starts_with(Start); }))
      return refuse("the attribute '" + Name + "'");
  }
  AcceptedAttributes.insert(Attributes);
}

/// Whether a call of it is to be reported.
bool Translator::isUnwanted(const Value *Callee) {
  const auto *Called = dyn_cast<Function>(Callee->stripPointerCasts());
  const AttributeSet Attributes = Called ? Called->getAttributes().getFnAttrs() : AttributeSet();
  if (!Attributes.hasAttributes() || HarmlessAttributes.contains(Attributes))
    return false;
  if (Attributes.hasAttribute("dontcall-error") || Attributes.hasAttribute("dontcall-warn"))
    return true;
  HarmlessAttributes.insert(Attributes);
  return false;
}

void Translator::addValues(SmallVectorImpl<CallValue> &List, Type *Type, ArrayRef<VReg> Regs,
                           AttributeSet Own, AttributeSet Callees) {
  if (Type->isAggregateType()) {
    const Members All = getMembers(Type);
    for (const auto &[Each, Reg] : zip(All, Regs)) {
      addValues(List, Each.Type, Reg, {});
      List.back().Offset = Each.Offset;
    }
    if (!Type->isArrayTy() || All.empty() || Refusal || !passesWholeValues())
      return;
    llvm::Type *Element = All.front().Type;
    const bool IsWord = Layout->getTypeSizeInBits(Element) <= WordBits;
    if (any_of(All, [&](const Member &Each) { return Each.Type != Element; }) ||
        (!IsWord && (Element->isIntegerTy() || !Can.getFacts().MostVectorBits)))
      return refuse("such an array as an argument or a result");
    CallValue &First = List.end()[-std::ssize(All)];
    First.NumMembers = All.size();
    First.Alignment =
        std::min(Own.getStackAlignment().value_or(
                     Callees.getStackAlignment().value_or(Layout->getABITypeAlign(Element))),
                 Align(128))
            .value();
    return;
  }
  if (Regs.empty())
    return;
  if (Type->isVectorTy() &&
      !(passesWholeValues() && Type->getScalarSizeInBits() != 1 &&
        Type->getScalarSizeInBits() <= WordBits && Can.getHolders(MF.getInfo(Regs.front()).Shape) &&
        is_contained({getFacts().LeastVectorBits, getFacts().MostVectorBits},
                     B.getBits(Regs.front()))))
    refuse("a vector as an argument or a result");
  Opcode Extension = G_ANYEXT;
  if (Type->isPointerTy())
    checkAttributes(Own);
  else if (Own.hasAttribute(Attribute::SExt) || Callees.hasAttribute(Attribute::SExt))
    Extension = G_SEXT;
  else if (Own.hasAttribute(Attribute::ZExt) || Callees.hasAttribute(Attribute::ZExt))
    Extension = G_ZEXT;
  List.push_back({Regs.front(), Type->isFloatingPointTy() || Type->isVectorTy(), Extension});
  if (!Type->isPointerTy() || !passesWholeValues())
    return;
  const auto Has = [&](Attribute::AttrKind Kind) {
    return Own.hasAttribute(Kind) || Callees.hasAttribute(Kind);
  };
  List.back().IsResultAddress = Has(Attribute::StructRet);
  if (Has(Attribute::ByVal))
    refuse("'byval' in this calling convention");
}

legalize::CallResults Translator::describeResults(MutableArrayRef<CallValue> List,
                                                  Type *Type) const {
  if (List.empty() || Refusal || (List.size() == 1 && B.getBits(List[0].Reg) <= WordBits))
    return {List};
  return {List, Layout->getTypeAllocSize(Type), Layout->getPrefTypeAlign(Type).value()};
}

bool Translator::passesOnlyWords() {
  const legalize::Convention *OfC = getFacts().findConvention(CallingConv::C);
  return !OfC || OfC->WordResult;
}

bool Translator::passesWholeValues() {
  const legalize::Convention *OfC = getFacts().findConvention(CallingConv::C);
  return OfC && OfC->ResultAddress;
}

/// These look like pointers and integers, but each convention has its own way with them.
void Translator::requireOnlyWords(AttributeList Attributes, bool IsVariadic) {
  for (const auto Kind : {Attribute::ByVal, Attribute::StructRet, Attribute::InReg})
    if (Attributes.hasAttrSomewhere(Kind))
      refuse("'" + Attribute::getNameFromAttrKind(Kind) + "' in a WordConvention");
  if (IsVariadic)
    refuse("a variadic function in a WordConvention");
}

void Translator::receiveArguments() {
  const legalize::Convention *Rules = getConvention(F->getCallingConv());
  const AttributeList Attributes = F->getAttributes();
  SmallVector<CallValue, 8> Arguments;
  for (const Argument &Each : F->args())
    addValues(Arguments, Each.getType(), createRegs(Each),
              Attributes.getParamAttrs(Each.getArgNo()));
  SmallVector<CallValue, 2> Results;
  for (const Member &Each : getMembers(F->getReturnType()))
    addValues(Results, Each.Type, B.create(getType(Each.Type)), {});
  if (Rules && Rules->WordResult)
    requireOnlyWords(Attributes, F->isVarArg());
  if (Refusal)
    return;
  // Fewer arguments than this all fit registers.
  if (2 * Arguments.size() >= Rules->Integers.size())
    Calls.ReusesArgumentSlots =
        any_of(*F, [](const BasicBlock &BB) { return BB.getTerminatingMustTailCall() != nullptr; });
  Calls.receive(B, *Rules, Arguments, Results, F->isVarArg());
}

VReg Translator::loadStackGuard() {
  const GlobalValue *Guard = F->getParent()->getNamedValue("__stack_chk_guard");
  if (const StringRef Kind = F->getParent()->getStackProtectorGuard();
      !Guard || (!Kind.empty() && Kind != "global"))
    refuse("a stack protector with another guard");
  return B.load(Pointer, Guard ? getReg(Guard) : B.constant(Pointer, 0),
                legalize::describeAccess(Pointer, WordBits / 8, Access::Load | Access::Volatile));
}

/// An earlier pass has stored the guard, and leaves the check to the selector.
void Translator::checkStackGuard() {
  if (!Known.Protector || !Known.Protector->shouldEmitSDCheck(*Current->getParent()))
    return;
  if (!GuardSlot)
    return refuse("a stack protector without a slot");
  const BlockId Checking = B.Block;
  if (!GuardFailure) {
    enter(*(GuardFailure = createBlock(Current->getParent(), Theirs->end())));
    callRuntime("__stack_chk_fail", {});
    if (const TargetOptions &Options = Theirs->getTarget().Options;
        Options.TrapUnreachable && !Options.NoTrapAfterNoreturn)
      B.addList(G_TRAP, {});
  }
  enter(Checking);
  const BlockId Intact = addBlock();
  const auto Test = [&](bool IsInverted) {
    const VReg Guard = loadStackGuard();
    const VReg Kept =
        B.load(Pointer, Calls.getAddressOf(B, *GuardSlot),
               legalize::describeAccess(Pointer, WordBits / 8, Access::Load | Access::Volatile));
    return B.compare(IsInverted ? CmpPredicate::ICMP_NE : CmpPredicate::ICMP_EQ, Guard, Kept);
  };
  branch(Test, Intact, *GuardFailure, Probability(1, 1 << 20).getCompl());
  enter(Intact);
}

void Translator::translateReturn(const ReturnInst &Return) {
  checkStackGuard();
  SmallVector<CallValue, 2> Results;
  if (const Value *Returned = Return.getReturnValue())
    addValues(Results, Returned->getType(), getRegs(Returned), F->getAttributes().getRetAttrs());
  if (!Refusal)
    Calls.giveBack(B, describeResults(Results, F->getReturnType()));
}

bool Translator::mayBeTailCall(const CallBase &Call) const {
  if (!Call.isTailCall() || F->getFnAttribute("disable-tail-calls").getValueAsBool() ||
      !isInTailCallPosition(Call, Theirs->getTarget()))
    return false;
  // The linker turns a call of a weak symbol that stays undefined into nothing.
  const auto *Callee = dyn_cast<GlobalValue>(Call.getCalledOperand());
  return !(Callee && Callee->hasExternalWeakLinkage()) && !F->isVarArg() && !F->hasStructRetAttr();
}

void Translator::call(CallRequest &Request, const CallBase *Call) {
  const TargetMachine &TM = Theirs->getTarget();
  if (TM.getCodeModel() == CodeModel::Large && getFacts().PoolsFarAddresses &&
      !Request.Callee.isReg()) {
    const GlobalValue *Callee = Call ? dyn_cast<GlobalValue>(Call->getCalledOperand()) : nullptr;
    if (!Callee || Request.Callee.Kind != OperandKind::Global)
      return refuse("a call of the runtime in the large code model");
    Request.Callee = MO::use(loadFromPool(*Callee));
  }
  if (Calls.canTailCall(Request)) {
    checkStackGuard();
    HasLeft = true;
    Theirs->getFrameInfo().setHasTailCall();
  } else if (Request.Tail == CallRequest::IfPossible) {
    Request.Tail = CallRequest::Never;
  }
  const MachineInstr &Made = Calls.call(B, Request);
  if (Call && (Call->hasOperandBundles() || isUnwanted(Call->getCalledOperand()) ||
               TM.Options.EmitCallSiteInfo || TM.Options.EmitCallGraphSection))
    From.MarkedCalls[&Made] = Call;
}

VReg Translator::callRuntime(StringRef Name, ArrayRef<CallValue> Arguments, LLT Result,
                             bool IsFloat, const CallBase *Call) {
  CallValue Returned = {B.create(Result.isValid() ? Result : Word), IsFloat};
  CallRequest Request = {getSymbol(Name),
                         getConvention(CallingConv::C),
                         Arguments,
                         {MutableArrayRef(&Returned, Result.isValid())}};
  if (Call && F->getReturnType()->isVoidTy() && mayBeTailCall(*Call))
    Request.Tail = CallRequest::IfPossible;
  if (!Refusal)
    call(Request, nullptr);
  return Returned.Reg;
}

/// The callee may write to an argument that is passed by value.
VReg Translator::copyArgument(const CallBase &Call, unsigned Index) {
  const uint64_t Size = Layout->getTypeAllocSize(Call.getParamByValType(Index));
  const Align Alignment =
      Call.getParamAlign(Index).value_or(Layout->getABITypeAlign(Call.getParamByValType(Index)));
  const VReg Copy =
      Calls.getAddressOf(B, Calls.createObject(std::max<uint64_t>(Size, 1), Alignment.value()));
  const VReg Original = getReg(Call.getArgOperand(Index));
  const auto Describe = [&](unsigned Flags) {
    return legalize::describeAccess(LLT::scalar(8), Alignment.value(), Flags);
  };
  const VReg Length = B.constant(Word, static_cast<int64_t>(Size));
  B.addList(G_MEMCPY, {MO::use(Copy), MO::use(Original), MO::use(Length), MO::imm(0)}, 0,
            MF.addMemOperands({Describe(Access::Store), Describe(Access::Load)}));
  return Copy;
}

void Translator::callFunction(const CallBase &Call) {
  for (unsigned Index = 0; Index != Call.getNumOperandBundles(); ++Index)
    if (const OperandBundleUse Bundle = Call.getOperandBundleAt(Index);
        Bundle.getTagID() != LLVMContext::OB_kcfi)
      refuse("the operand bundle '" + Bundle.getTagName() + "'");
  if (Call.hasFnAttr(Attribute::ReturnsTwice)) {
    Theirs->setExposesReturnsTwice(true);
    if (F->getParent()->getModuleFlag("cf-protection-branch") ||
        F->hasFnAttribute("branch-target-enforcement"))
      refuse("protecting a second return");
  }

  const Function *Declared = Call.getCalledFunction();
  const AttributeList Own = Call.getAttributes();
  const AttributeList Callees = Declared ? Declared->getAttributes() : AttributeList();
  checkFunctionAttributes(Own.getFnAttrs());
  checkFunctionAttributes(Callees.getFnAttrs());
  bool HasCopies = false;
  SmallVector<CallValue, 8> Arguments;
  for (unsigned Index = 0; Index != Call.arg_size(); ++Index) {
    const Value *Passed = Call.getArgOperand(Index);
    const size_t Start = Arguments.size();
    const AttributeSet OwnSet = Own.getParamAttrs(Index);
    const AttributeSet CalleesSet = Callees.getParamAttrs(Index);
    const bool IsCopied =
        OwnSet.hasAttribute(Attribute::ByVal) || CalleesSet.hasAttribute(Attribute::ByVal);
    HasCopies |= IsCopied;
    addValues(Arguments, Passed->getType(),
              IsCopied ? Registers{copyArgument(Call, Index)} : getRegs(Passed), OwnSet,
              CalleesSet);
    for (CallValue &Each : drop_begin(Arguments, Start))
      Each.IsVariadic = Index >= Call.getFunctionType()->getNumParams();
    if (Passed->getType()->isBFloatTy() && Call.getCallingConv() != CallingConv::C &&
        !passesWholeValues())
      refuse("bfloat in this calling convention");
  }
  SmallVector<CallValue, 2> Results;
  addValues(Results, Call.getType(), createRegs(Call), Own.getRetAttrs(), Callees.getRetAttrs());

  const auto *Symbol = dyn_cast<GlobalValue>(Call.getCalledOperand());
  CallRequest Request = {
      Symbol && !Symbol->isThreadLocal() ? getSymbol(*Symbol)
                                         : MO::use(getReg(Call.getCalledOperand())),
      getConvention(Call.getCallingConv()), Arguments, describeResults(Results, Call.getType())};
  if (Request.Rules && Request.Rules->WordResult) {
    requireOnlyWords(Own, Call.getFunctionType()->isVarArg());
    requireOnlyWords(Callees, false);
  }
  if (Call.isMustTailCall() && (HasCopies || F->isVarArg()))
    refuse("this guaranteed tail call");
  if (Call.isMustTailCall())
    Request.Tail = CallRequest::Always;
  else if (!HasCopies && mayBeTailCall(Call))
    Request.Tail = CallRequest::IfPossible;
  if (Call.isTailCall() && Theirs->getTarget().Options.GuaranteedTailCallOpt)
    refuse("-tailcallopt");
  if (Call.cannotMerge())
    Request.Flags = MachineInstr::NoMerge;
  if (!Refusal)
    call(Request, &Call);
}

void Translator::translateCall(const CallBase &Call) {
  if (Call.isInlineAsm()) {
    MF.HasOnlyIntegers = false;
    if (passesOnlyWords() && (!Call.arg_empty() || !Call.getType()->isVoidTy()))
      return refuse("assembly with operands in a WordConvention");
    return translateAssembly(Call);
  }
  if (const Intrinsic::ID ID = Call.getIntrinsicID())
    return translateIntrinsic(Call, ID);
  if (isa<CallBrInst>(Call))
    return refuse("'callbr' of a function");
  // An earlier pass marks a call of `sqrt` so where an instruction will do.
  if (Call.getType()->isFloatingPointTy() && Call.onlyReadsMemory() && !Call.isStrictFP() &&
      !Call.isMustTailCall() && isa<CallInst>(Call)) {
    const Intrinsic::ID ID = getIntrinsicForCallSite(Call, &Known.GetLibrary());
    if (is_contained({Intrinsic::sqrt, Intrinsic::fabs, Intrinsic::copysign, Intrinsic::floor,
                      Intrinsic::ceil, Intrinsic::trunc, Intrinsic::round, Intrinsic::rint,
                      Intrinsic::minnum, Intrinsic::maxnum},
                     ID) &&
        translateFloat(Call, ID))
      return;
  }
  callFunction(Call);
}

void Translator::translateInvoke(const InvokeInst &Invoke) {
  if (!Invoke.getUnwindDest()->isLandingPad())
    return refuse("this model of exceptions");
  const auto AddLabel = [&] {
    MCSymbol *Label = Theirs->getContext().createTempSymbol();
    B.add(EH_LABEL, wrap(OperandKind::Opaque, llvm::MachineOperand::CreateMCSymbol(Label)));
    return Label;
  };
  B.addList(G_INVOKE_REGION_START, {});
  MCSymbol *Begin = AddLabel();
  translateCall(Invoke);
  const BlockId Pad = getBlock(Invoke.getUnwindDest());
  Theirs->addInvoke(From.Blocks[Pad], Begin, AddLabel());
  linkAll(Invoke);
  jump(getBlock(Invoke.getNormalDest()));
}

void Translator::translateLandingPad(const LandingPadInst &Pad) {
  llvm::MachineBasicBlock &MBB = *From.Blocks[B.Block];
  MBB.setIsEHPad();
  // The unwinder may keep fewer registers than this function's convention promises.
  if (const uint32_t *Kept = Names.TRI.getCustomEHPadPreservedMask(*Theirs))
    Theirs->getRegInfo().addPhysRegsUsedFromRegMask(Kept);
  MF.getBlock(B.Block).IsEnteredEarly = true;
  legalize::Builder Front(MF, B.Block, MF.getBlock(B.Block).First);
  Front.SourceOffset = B.SourceOffset;
  Front.add(EH_LABEL, wrap(OperandKind::Opaque,
                           llvm::MachineOperand::CreateMCSymbol(Theirs->addLandingPad(&MBB))));

  const TargetLowering &Lowering = *Theirs->getSubtarget().getTargetLowering();
  const std::array<Register, 2> Given = {
      Lowering.getExceptionPointerRegister(F->getPersonalityFn()),
      Lowering.getExceptionSelectorRegister(F->getPersonalityFn())};
  const Members Wanted = getMembers(Pad.getType());
  if (Wanted.size() != Given.size() || !Given[0] || !Given[1])
    return refuse("such a landing pad");
  Registers Regs;
  for (const Register Reg : Given) {
    MBB.addLiveIn(Reg);
    Regs.push_back(B.value(COPY, Word, MO::physical(importRegister(Reg))));
  }
  for (const auto &[Each, Reg] : zip(Wanted, Regs)) {
    const LLT Type = getType(Each.Type);
    Reg = B.asType(B.resize(G_ZEXT, Reg, Type.getSizeInBits()), Type);
  }
  setRegs(Pad, Regs);
}

} // namespace tessel::host

// Intrinsics, but for those on floats.
#include "Translator.h"

#include "llvm/CodeGen/Analysis.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace tessel::host {

using namespace TargetOpcode;
using MO = MachineOperand;
using Access = MachineMemOperand;

PhysReg Translator::importRegister(MCRegister Reg) {
  const PhysReg Ours = Names.importRegister(Reg);
  if (!Ours)
    refuse("the register " + Twine(Names.TRI.getName(Reg)));
  return Ours;
}

/// An instruction with the call's results and arguments.
void Translator::defineResults(Opcode Opc, const CallBase &Call) {
  SmallVector<MO, 6> Operands;
  for (const VReg Result : createRegs(Call))
    Operands.push_back(MO::def(Result));
  for (const Value *Each : Call.args())
    Operands.push_back(MO::use(getReg(Each)));
  B.addList(Opc, Operands);
}

static std::optional<Opcode> getIntegerOpcode(Intrinsic::ID ID) {
  // clang-format off
  switch (ID) {
  case Intrinsic::smin: return G_SMIN;
  case Intrinsic::smax: return G_SMAX;
  case Intrinsic::umin: return G_UMIN;
  case Intrinsic::umax: return G_UMAX;
  case Intrinsic::scmp: return G_SCMP;
  case Intrinsic::ucmp: return G_UCMP;
  case Intrinsic::bswap: return G_BSWAP;
  case Intrinsic::bitreverse: return G_BITREVERSE;
  case Intrinsic::ctpop: return G_CTPOP;
  case Intrinsic::ptrmask: return G_PTRMASK;
  case Intrinsic::uadd_with_overflow: return G_UADDO;
  case Intrinsic::sadd_with_overflow: return G_SADDO;
  case Intrinsic::usub_with_overflow: return G_USUBO;
  case Intrinsic::ssub_with_overflow: return G_SSUBO;
  case Intrinsic::umul_with_overflow: return G_UMULO;
  case Intrinsic::smul_with_overflow: return G_SMULO;
  case Intrinsic::uadd_sat: return G_UADDSAT;
  case Intrinsic::sadd_sat: return G_SADDSAT;
  case Intrinsic::usub_sat: return G_USUBSAT;
  case Intrinsic::ssub_sat: return G_SSUBSAT;
  case Intrinsic::ushl_sat: return G_USHLSAT;
  case Intrinsic::sshl_sat: return G_SSHLSAT;
  case Intrinsic::readcyclecounter: return G_READCYCLECOUNTER;
  case Intrinsic::readsteadycounter: return G_READSTEADYCOUNTER;
  case Intrinsic::stacksave: return G_STACKSAVE;
  case Intrinsic::stackrestore: return G_STACKRESTORE;
  default: return std::nullopt;
  }
  // clang-format on
}

VReg Translator::buildFunnelShift(const CallBase &Call, bool GoesLeft) {
  const VReg High = getReg(Call.getArgOperand(0));
  const VReg Low = getReg(Call.getArgOperand(1));
  const LLT Type = MF.getType(High);
  VReg Amount = {};
  if (const auto *Number = dyn_cast<ConstantInt>(Call.getArgOperand(2));
      Number && Type.isScalar()) {
    const auto Reduced = static_cast<int64_t>(Number->getValue().urem(Type.getSizeInBits()));
    if (Reduced == 0)
      return GoesLeft ? High : Low;
    // Rules see a wider constant only as its parts.
    Amount = B.constant(Type.getSizeInBits() > WordBits ? Word : Type, Reduced);
  } else {
    Amount = getReg(Call.getArgOperand(2));
  }
  return High == Low ? B.binary(GoesLeft ? G_ROTL : G_ROTR, High, Amount)
                     : B.value(GoesLeft ? G_FSHL : G_FSHR, Type, High, Low, Amount);
}

bool Translator::translateInteger(const CallBase &Call, Intrinsic::ID ID) {
  const auto Unary = [&](Opcode Opc) {
    setReg(Call, B.value(Opc, getType(Call.getType()), getReg(Call.getArgOperand(0))));
  };
  const auto IsZeroPoison = [&] { return cast<Constant>(Call.getArgOperand(1))->isOneValue(); };
  if (ID == Intrinsic::abs) {
    Unary(G_ABS);
  } else if (ID == Intrinsic::ctlz) {
    Unary(IsZeroPoison() ? G_CTLZ_ZERO_UNDEF : G_CTLZ);
  } else if (ID == Intrinsic::cttz) {
    Unary(IsZeroPoison() ? G_CTTZ_ZERO_UNDEF : G_CTTZ);
  } else if (ID == Intrinsic::fshl || ID == Intrinsic::fshr) {
    setReg(Call, buildFunnelShift(Call, ID == Intrinsic::fshl));
  } else if (const std::optional<Opcode> Opc = getIntegerOpcode(ID)) {
    defineResults(*Opc, Call);
  } else {
    return false;
  }
  return true;
}

/// The address of the frame so many calls up.
VReg Translator::walkFrames(uint64_t Depth) {
  constexpr uint64_t MaxDepth = 1 << 16;
  if (Depth > MaxDepth || (Depth != 0 && !getFacts().ReturnAddressSlot))
    refuse("the address of such a frame");
  Theirs->getFrameInfo().setFrameAddressIsTaken(true);
  const int64_t Size = WordBits / 8;
  VReg Frame =
      B.value(COPY, Pointer, MO::physical(importRegister(Names.TRI.getFrameRegister(*Theirs))));
  for (; Depth != 0 && !Refusal; --Depth)
    Frame = B.load(Pointer, B.offset(Frame, -Size * getFacts().FrameAddressSlot),
                   legalize::describeAccess(Pointer, Size, Access::Load));
  return Frame;
}

bool Translator::translateFrame(const CallBase &Call, Intrinsic::ID ID) {
  const int64_t Size = WordBits / 8;
  const auto Describe = [&](unsigned Flags) {
    return legalize::describeAccess(Pointer, Size, Flags);
  };
  const auto Argument = [&](unsigned Index) { return getReg(Call.getArgOperand(Index)); };
  const auto GetDepth = [&] { return cast<ConstantInt>(Call.getArgOperand(0))->getZExtValue(); };
  MachineFrameInfo &Frame = Theirs->getFrameInfo();
  switch (ID) {
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
    if (const std::optional<uint32_t> Object = findObject(Call.getArgOperand(Call.arg_size() - 1));
        Object && Known.Optimizes)
      B.add(ID == Intrinsic::lifetime_start ? LIFETIME_START : LIFETIME_END,
            MO::make(OperandKind::FrameIndex, 0, *Object));
    return true;
  case Intrinsic::vastart:
    if (!F->isVarArg())
      return false;
    Frame.setHasVAStart(true);
    Calls.startList(B, Argument(0));
    return true;
  case Intrinsic::vacopy: {
    const LLT List = LLT::scalar(WordBits * Calls.getListSize());
    const VReg State =
        B.load(List, Argument(1), legalize::describeAccess(List, Size, Access::Load));
    B.store(State, Argument(0), legalize::describeAccess(List, Size, Access::Store));
    return !passesOnlyWords();
  }
  case Intrinsic::stackguard:
    setReg(Call, loadStackGuard());
    return true;
  case Intrinsic::stackprotector:
    GuardSlot = findObject(Call.getArgOperand(1));
    if (GuardSlot) {
      Frame.setStackProtectorIndex(From.FrameIndices[*GuardSlot].value_or(0));
      const VReg Guard = Argument(0);
      B.store(Guard, Argument(1), Describe(Access::Store | Access::Volatile));
    }
    return GuardSlot.has_value();
  case Intrinsic::frameaddress:
    setReg(Call, walkFrames(GetDepth()));
    return true;
  case Intrinsic::returnaddress: {
    Frame.setReturnAddressIsTaken(true);
    const legalize::TargetFacts &Facts = getFacts();
    if (GetDepth() == 0)
      MF.LiveIns.push_back({Facts.ReturnAddress});
    const VReg Saved =
        GetDepth() != 0
            ? B.load(Pointer, B.offset(walkFrames(GetDepth()), -Size * Facts.ReturnAddressSlot),
                     Describe(Access::Load))
            : legalize::Builder(MF, 0, MF.getBlock(0).First)
                  .value(COPY, Pointer, MO::physical(Facts.ReturnAddress));
    setReg(Call,
           Facts.StripReturnAddress ? B.value(Facts.StripReturnAddress, Pointer, Saved) : Saved);
    return GetDepth() != 0 || Facts.ReturnAddress != 0;
  }
  case Intrinsic::thread_pointer:
    if (getFacts().ThreadPointer)
      setReg(Call, B.value(COPY, Pointer, MO::physical(getFacts().ThreadPointer)));
    return getFacts().ThreadPointer != 0;
  case Intrinsic::eh_dwarf_cfa:
    setReg(Call,
           B.binary(G_PTR_ADD,
                    Calls.getAddressOf(B, adoptObject(Frame.CreateFixedObject(Size, 0, false))),
                    B.resize(G_SEXT, Argument(0), WordBits)));
    return true;
  case Intrinsic::eh_unwind_init:
    Theirs->setCallsUnwindInit(true);
    return true;
  case Intrinsic::eh_typeid_for:
    setReg(Call, B.constant(getType(Call.getType()),
                            Theirs->getTypeIDFor(ExtractTypeInfo(Call.getArgOperand(0)))));
    return true;
  case Intrinsic::read_register:
  case Intrinsic::read_volatile_register:
  case Intrinsic::write_register: {
    const bool Writes = ID == Intrinsic::write_register;
    const auto *Named = cast<MDNode>(cast<MetadataAsValue>(Call.getArgOperand(0))->getMetadata());
    const Register Reg = Theirs->getSubtarget().getTargetLowering()->getRegisterByName(
        cast<MDString>(Named->getOperand(0))->getString().str().c_str(),
        llvm::LLT::scalar(WordBits), *Theirs);
    if (!Reg || getType((Writes ? Call.getArgOperand(1) : &Call)->getType()) != Word)
      return false;
    if (Writes)
      B.add(COPY, MO::physical(importRegister(Reg), RegState::Define), Argument(1));
    else
      setReg(Call, B.value(COPY, Word, MO::physical(importRegister(Reg))));
    return true;
  }
  default:
    return false;
  }
}

void Translator::translateTargetIntrinsic(const CallBase &Call, Intrinsic::ID ID) {
  const StringRef Name = Intrinsic::getBaseName(ID);
  const std::optional<unsigned> Index = MF.getTarget().find(table::NameKind::Intrinsic, Name);
  if (!Index)
    return refuse("'" + Name + "'");
  SmallVector<MO, 8> Operands;
  for (const VReg Result : createRegs(Call))
    Operands.push_back(MO::def(Result));
  Operands.push_back(MO::make(OperandKind::Intrinsic, MF.internText(Name), *Index));
  MachineInstr::MemRefs Memory;
  for (const auto &[Place, Each] : enumerate(Call.args())) {
    // Nothing else tells the size of such an access.
    if (Type *Accessed = Call.getParamElementType(Place))
      Memory = MF.addMemOperands(describe(Call, Each, getType(Accessed),
                                          Layout->getABITypeAlign(Accessed),
                                          Access::Load | Access::Store | Access::Volatile));
    const auto *Number = dyn_cast<ConstantInt>(Each);
    Operands.push_back(Number && Call.paramHasAttr(Place, Attribute::ImmArg)
                           ? MO::imm(Number->getSExtValue())
                           : MO::use(getReg(Each)));
  }
  B.addList(Call.getCalledFunction()->doesNotAccessMemory() ? G_INTRINSIC
                                                            : G_INTRINSIC_W_SIDE_EFFECTS,
            Operands, 0, Memory);
}

void Translator::translateIntrinsic(const CallBase &Call, Intrinsic::ID ID) {
  const auto GetNumber = [&](unsigned Index) {
    return MO::imm(cast<ConstantInt>(Call.getArgOperand(Index))->getSExtValue());
  };
  switch (ID) {
  case Intrinsic::assume:
  case Intrinsic::donothing:
  case Intrinsic::sideeffect:
  case Intrinsic::vaend:
  case Intrinsic::var_annotation:
  case Intrinsic::invariant_end:
  case Intrinsic::experimental_noalias_scope_decl:
    return;
  case Intrinsic::invariant_start:
    return setReg(Call, B.value(G_IMPLICIT_DEF, Pointer));
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::annotation:
  case Intrinsic::ptr_annotation:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
  case Intrinsic::threadlocal_address:
    return setReg(Call, getReg(Call.getArgOperand(0)));
  case Intrinsic::arithmetic_fence:
    return translateFreeze(Call);
  case Intrinsic::allow_runtime_check:
  case Intrinsic::allow_ubsan_check:
    return setReg(Call, B.constant(LLT::scalar(1), 1));
  case Intrinsic::memcpy:
  case Intrinsic::memcpy_inline:
  case Intrinsic::memmove:
  case Intrinsic::memset:
  case Intrinsic::memset_inline:
    return translateBlockCopy(cast<MemIntrinsic>(Call));
  case Intrinsic::trap:
  case Intrinsic::ubsantrap:
  case Intrinsic::debugtrap: {
    if (Call.hasFnAttr("trap-func-name"))
      return refuse("a function in place of a trap");
    const uint32_t Flags = Call.cannotMerge() ? MachineInstr::NoMerge : 0;
    if (ID == Intrinsic::ubsantrap)
      B.addList(G_UBSANTRAP, GetNumber(0), Flags);
    else
      B.addList(ID == Intrinsic::trap ? G_TRAP : G_DEBUGTRAP, {}, Flags);
    return;
  }
  case Intrinsic::prefetch:
    B.add(G_PREFETCH, getReg(Call.getArgOperand(0)), GetNumber(1), GetNumber(2), GetNumber(3));
    return;
  case Intrinsic::fake_use:
    for (const VReg Reg : getRegs(Call.getArgOperand(0)))
      if (MF.getType(Reg).getSizeInBits() <= WordBits && !MF.getType(Reg).isVector())
        B.add(FAKE_USE, B.resize(G_ANYEXT, Reg, WordBits));
    return;
  case Intrinsic::callbr_landingpad:
    return rereadAssemblyOutputs(Call);
  default:
    if (const auto *Strict = dyn_cast<ConstrainedFPIntrinsic>(&Call))
      return translateStrict(*Strict);
    if (!translateFrame(Call, ID) && !translateInteger(Call, ID) && !translateFloat(Call, ID) &&
        !translateReduction(Call, ID))
      translateTargetIntrinsic(Call, ID);
  }
}

} // namespace tessel::host

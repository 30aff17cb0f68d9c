// Most of what GlobalISel does not know stops one of its passes, or reaches selection as an
// instruction that has no rule. What is listed here would vanish on the way, or crash.
#include "Translation.h"

#include "BrainFloats.h"

#include "Origins.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/CodeGen/GlobalISel/IRTranslator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessel::host {

static bool isPlainConvention(CallingConv::ID Convention, const TargetMachine &TM) {
  return TM.getTargetTriple().isAMDGCN() ||
         is_contained({CallingConv::C, CallingConv::Fast, CallingConv::PreserveMost}, Convention);
}

/// These give the name of what is not supported, or else nothing.
static std::string findUnsupported(AttributeList Attributes, const TargetMachine &TM) {
  for (const auto Kind :
       {Attribute::Nest, Attribute::InAlloca, Attribute::Preallocated, Attribute::SwiftSelf,
        Attribute::SwiftAsync, Attribute::SwiftError, Attribute::StrictFP})
    if (Attributes.hasAttrSomewhere(Kind))
      return ("the attribute '" + Attribute::getNameFromAttrKind(Kind) + "'").str();
  if (Attributes.hasAttrSomewhere(Attribute::ByVal) && !TM.getTargetTriple().isAMDGCN())
    return "the attribute 'byval'";
  return {};
}

static std::string findUnsupported(const CallBase &Call, const TargetMachine &TM) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call)) {
    if (Intrinsic->getIntrinsicID() == Intrinsic::stackprotector)
      return "the stack protector";
    if (isa<AssumeInst>(Intrinsic) || Intrinsic->getIntrinsicID() == Intrinsic::donothing)
      return {};
  }
  if (Call.hasOperandBundles())
    return ("the operand bundle '" + Call.getOperandBundleAt(0).getTagName() + "'").str();
  if (Call.isMustTailCall() || (Call.isTailCall() && TM.Options.GuaranteedTailCallOpt))
    return "a guaranteed tail call";
  if (!isPlainConvention(Call.getCallingConv(), TM))
    return "calling convention " + std::to_string(Call.getCallingConv());
  if (Call.cannotMerge())
    return "the attribute 'nomerge'";
  if (Call.hasMetadata(LLVMContext::MD_callee_type) && TM.Options.EmitCallGraphSection)
    return "a call that the call graph section describes";
  return findUnsupported(Call.getAttributes(), TM);
}

static std::string findUnsupported(const Instruction &I, const TargetMachine &TM) {
  // A generic register has only a size, so arithmetic would be that of half.
  if (TM.getTargetTriple().isAMDGCN() ? computesBrainFloat(I)
                                      : isBFloat(&I) || any_of(I.operand_values(), isBFloat))
    return "bfloat";
  if (const auto *Object = dyn_cast<AllocaInst>(&I);
      Object && !Object->isStaticAlloca() && I.getFunction()->hasFnAttribute("probe-stack"))
    return "probing a stack object of variable size";
  const auto *Call = dyn_cast<CallBase>(&I);
  const bool MayJumpAnywhere =
      Call ? Call->isIndirectCall() || Call->hasFnAttr(Attribute::ReturnsTwice)
           : isa<SwitchInst, IndirectBrInst>(I);
  if (MayJumpAnywhere && I.getModule()->getModuleFlag("cf-protection-branch"))
    return "protecting an indirect branch";
  return Call ? findUnsupported(*Call, TM) : "";
}

static std::string findUnsupported(const Function &F, const TargetMachine &TM) {
  if (!isPlainConvention(F.getCallingConv(), TM))
    return "calling convention " + std::to_string(F.getCallingConv());
  if (F.hasFnAttribute("interrupt"))
    return "the attribute 'interrupt'";
  if (F.hasGC())
    return "garbage collection";
  return findUnsupported(F.getAttributes(), TM);
}

static std::optional<Obstacle> findObstacle(const Function &F, const TargetMachine &TM) {
  if (const std::string What = findUnsupported(F, TM); !What.empty())
    return Obstacle{What + " is not supported"};
  for (const Instruction &I : instructions(F))
    if (const std::string What = findUnsupported(I, TM); !What.empty())
      return Obstacle{What + " is not supported", I.getDebugLoc()};
  return std::nullopt;
}

namespace {

class GuardedTranslator : public IRTranslator {
public:
  GuardedTranslator(std::shared_ptr<Compilation> Shared, CodeGenOptLevel Level)
      : IRTranslator(Level), Shared(std::move(Shared)) {}

  bool runOnMachineFunction(llvm::MachineFunction &Function) override {
    if (Function.getTarget().getTargetTriple().isAMDGCN() &&
        !Function.getFunction().hasFnAttribute(Attribute::StrictFP))
      expandBrainFloats(Function.getFunction());
    std::optional<Obstacle> Found = findObstacle(Function.getFunction(), Function.getTarget());
    if (!Found)
      return IRTranslator::runOnMachineFunction(Function);
    Shared->Obstacles[&Function.getFunction()] = std::move(*Found);
    // Analyses still run on a function that has failed, and need an entry block.
    Function.push_back(Function.CreateMachineBasicBlock());
    Function.getProperties().setFailedISel();
    return true;
  }

private:
  std::shared_ptr<Compilation> Shared;
};

} // namespace

Pass *createGuardedTranslator(std::shared_ptr<Compilation> Shared, CodeGenOptLevel Level) {
  return new GuardedTranslator(std::move(Shared), Level);
}

} // namespace tessel::host

#include "Translator.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/StackProtector.h"
#include "llvm/IR/CFG.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/SizeOpts.h"

using namespace llvm;

namespace tessel::host {

using namespace TargetOpcode;
using MO = MachineOperand;

void Translator::refuse(const Twine &What) {
  if (!Refusal)
    Refusal = {(What + " is not supported").str(), Current ? Current->getDebugLoc() : DebugLoc()};
}

BlockId Translator::createBlock(const BasicBlock *BB, llvm::MachineFunction::iterator Before) {
  From.Blocks.push_back(Theirs->CreateMachineBasicBlock(BB));
  Theirs->insert(Before, From.Blocks.back());
  return MF.createBlock();
}

BlockId Translator::addBlock() {
  llvm::MachineBasicBlock &Last = *From.Blocks[B.Block];
  const BlockId Added = createBlock(Last.getBasicBlock(), std::next(Last.getIterator()));
  MF.getBlock(Added).OptimizesForSize = MF.getBlock(B.Block).OptimizesForSize;
  return Added;
}

void Translator::enter(BlockId Block) {
  B.Block = Block;
  B.Before = nullptr;
  ++Epoch;
}

void Translator::createBlocks() {
  BlocksByNumber.resize(F->getMaxBlockNumber());
  Incoming.resize(F->getMaxBlockNumber());
  const bool IsSmall = F->hasOptSize();
  for (const BasicBlock &BB : *F) {
    const BlockId Block = BlocksByNumber[BB.getNumber()] = createBlock(&BB, Theirs->end());
    MF.getBlock(Block).OptimizesForSize =
        IsSmall ||
        (Known.Frequencies && shouldOptimizeForSize(&BB, Known.Profile, Known.Frequencies));
    if (BB.hasAddressTaken())
      From.Blocks[Block]->setAddressTakenIRBlock(const_cast<BasicBlock *>(&BB));
  }
}

void Translator::checkFunction() {
  if (F->hasFnAttribute("interrupt"))
    refuse("the attribute 'interrupt'");
  checkFunctionAttributes(F->getAttributes().getFnAttrs());
  if (F->hasGC())
    refuse("garbage collection");
  if (Layout->getPointerSizeInBits() != WordBits)
    refuse("a data layout whose pointers are not the processor's");
}

void Translator::translate(const Instruction &I) {
  switch (const unsigned Code = I.getOpcode()) {
  case Instruction::Load:
    return translateLoad(cast<LoadInst>(I));
  case Instruction::Store:
    return translateStore(cast<StoreInst>(I));
  case Instruction::Alloca:
    return translateAlloca(cast<AllocaInst>(I));
  case Instruction::Call:
    return translateCall(cast<CallInst>(I));
  case Instruction::Br:
    return translateBranch(cast<BranchInst>(I));
  case Instruction::Ret:
    return translateReturn(cast<ReturnInst>(I));
  case Instruction::Switch:
    return translateSwitch(cast<SwitchInst>(I));
  case Instruction::PHI:
    createRegs(I);
    return;
  case Instruction::ICmp:
  case Instruction::FCmp:
    // A branch builds its own comparison, the way round that suits it.
    if (!I.hasOneUse() || I.user_back() != I.getParent()->getTerminator() ||
        !isa<BranchInst>(I.user_back()))
      setReg(I, buildCompare(cast<CmpInst>(I), cast<CmpInst>(I).getPredicate()));
    return;
  case Instruction::Select:
    return translateSelect(cast<SelectInst>(I));
  case Instruction::Freeze:
    return translateFreeze(I);
  case Instruction::ExtractValue:
    return translateMember(I, cast<ExtractValueInst>(I).getIndices());
  case Instruction::InsertValue:
    return translateMember(I, cast<InsertValueInst>(I).getIndices());
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
    return setReg(I, buildVectorOperation(I));
  case Instruction::Invoke:
    return translateInvoke(cast<InvokeInst>(I));
  case Instruction::LandingPad:
    return translateLandingPad(cast<LandingPadInst>(I));
  case Instruction::CallBr:
    return translateCall(cast<CallBase>(I));
  case Instruction::IndirectBr:
    B.add(G_BRINDIRECT, getReg(I.getOperand(0)));
    return linkAll(I);
  case Instruction::Unreachable:
    if (const TargetOptions &Options = Theirs->getTarget().Options;
        cast<UnreachableInst>(I).shouldLowerToTrap(Options.TrapUnreachable,
                                                   Options.NoTrapAfterNoreturn))
      B.addList(G_TRAP, {});
    return;
  case Instruction::AtomicRMW:
    return translateUpdate(cast<AtomicRMWInst>(I));
  case Instruction::AtomicCmpXchg:
    return translateExchange(cast<AtomicCmpXchgInst>(I));
  case Instruction::Fence:
    B.add(G_FENCE, MO::imm(static_cast<int64_t>(cast<FenceInst>(I).getOrdering())),
          MO::imm(cast<FenceInst>(I).getSyncScopeID()));
    return;
  case Instruction::VAArg:
    return translateNextArgument(cast<VAArgInst>(I));
  default:
    return setReg(I, buildOperation(I, Code));
  }
}

/// Each question about one kind would cost a search of its own.
[[gnu::always_inline]] inline void Translator::readMetadata(const Instruction &I) {
  Attached.clear();
  if (!I.hasMetadataOtherThanDebugLoc())
    return;
  I.getAllMetadataOtherThanDebugLoc(Attached);
  for (const unsigned Kind : make_first_range(Attached))
    From.HasMarkedInstrs |= Kind == LLVMContext::MD_pcsections || Kind == LLVMContext::MD_mmra;
}

void Translator::translateBlock(const BasicBlock &BB) {
  enter(getBlock(&BB));
  HasLeft = false;
  const bool HasDebugInfo = F->getSubprogram() != nullptr;
  for (const Instruction &I : BB) {
    Current = &I;
    B.SourceOffset = From.Instrs.size();
    From.Instrs.push_back(&I);
    readMetadata(I);
    if (HasDebugInfo)
      translateDebugRecords(I);
    translate(I);
    if (Refusal || HasLeft)
      return;
  }
}

void Translator::finishPhis(const BasicBlock &BB) {
  const BlockId Block = getBlock(&BB);
  MachineInstr *First = MF.getBlock(Block).First;
  for (const PHINode &Phi : BB.phis()) {
    Current = &Phi;
    for (const auto &[Value, Source] : zip(Phi.incoming_values(), Phi.blocks()))
      Incoming[Source->getNumber()] = Value;
    SmallVector<SmallVector<MO, 8>, 1> Lists;
    for (const VReg Result : getRegs(&Phi))
      Lists.push_back({MO::def(Result)});
    for (const llvm::MachineBasicBlock *Source : From.Blocks[Block]->predecessors()) {
      const Value *Taken = Incoming[Source->getBasicBlock()->getNumber()];
      if (isa<Constant, AllocaInst>(Taken)) {
        B = legalize::Builder::onEdge(MF, Source->getNumber(), Block);
        ++Epoch;
      }
      for (const auto &[List, Reg] : zip(Lists, getRegs(Taken)))
        List.append({MO::use(Reg), MO::block(Source->getNumber())});
    }
    // What an edge to the block itself needs may have become its first instruction.
    while (First && First->getPrev() && !First->getPrev()->isPhi())
      First = First->getPrev();
    for (const ArrayRef<MO> List : Lists)
      legalize::Builder(MF, Block, First).addList(List.size() == 1 ? G_IMPLICIT_DEF : G_PHI, List);
  }
}

/// By the blocks' numbers, which is several times as quick as LLVM's set of visited blocks.
static SmallVector<const BasicBlock *, 32> listInPostOrder(const Function &F) {
  SmallVector<const BasicBlock *, 32> Order;
  SmallVector<bool, 256> Seen(F.getMaxBlockNumber());
  SmallVector<std::pair<const Instruction *, unsigned>, 32> Path = {{&F.front().back(), 0}};
  while (!Path.empty()) {
    auto &[Terminator, Next] = Path.back();
    if (Next == Terminator->getNumSuccessors()) {
      Order.push_back(Path.pop_back_val().first->getParent());
      continue;
    }
    const BasicBlock *Successor = Terminator->getSuccessor(Next++);
    if (!std::exchange(Seen[Successor->getNumber()], true))
      Path.emplace_back(&Successor->back(), 0);
  }
  return Order;
}

std::optional<Obstacle> Translator::run(llvm::MachineFunction &Destination, const Analyses &Given) {
  Theirs = &Destination;
  F = &Destination.getFunction();
  Layout = &F->getDataLayout();
  Known = Given;
  Can.startFunction(MF);
  Calls.startFunction(MF);
  WordBits = Can.getWordBits();
  Word = LLT::scalar(WordBits);
  Pointer = LLT::pointer(0, WordBits);
  Least = LLT::scalar(Can.getLeastBits());
  Current = nullptr;
  Refusal.reset();
  GuardFailure.reset();
  GuardSlot.reset();
  Values.clear();
  Locals.clear();
  MemberRegs.clear();
  Symbols.clear();
  AssemblyOutputs.clear();
  Ranges.Reset();
  From.Instrs.assign(1, nullptr);
  From.Blocks.clear();
  From.Operands.clear();
  From.FrameIndices.clear();
  From.DebugValues.clear();
  From.MarkedCalls.clear();
  From.HasMarkedInstrs = false;
  MF.Name = F->getName();
  MF.HasTrueFlags = MF.HasOnlyIntegers = true;
  MF.HasNoDebugUses = !F->getSubprogram();
  LastConvention = {};

  if (!getFacts().Refusal.empty())
    return Obstacle{getFacts().Refusal.str()};
  checkFunction();
  createBlocks();
  constexpr size_t UsualValuesPerBlock = 4;
  Values.reserve(UsualValuesPerBlock * From.Blocks.size());
  B = legalize::Builder(MF, 0);
  ++Epoch;
  receiveArguments();
  const SmallVector<const BasicBlock *, 32> PostOrder = listInPostOrder(*F);
  for (const BasicBlock *BB : reverse(PostOrder))
    if (!Refusal)
      translateBlock(*BB);
  for (const BasicBlock *BB : PostOrder)
    if (!Refusal && isa<PHINode>(BB->front()))
      finishPhis(*BB);
  if (!Refusal && !Calls.Refusal.empty())
    Refusal = {Calls.Refusal};
  if (!Refusal && Known.Assignments)
    declareTrackedVariables();
  if (!Refusal && Known.Protector)
    Known.Protector->copyToMachineFrameInfo(Theirs->getFrameInfo());
  return Refusal;
}

} // namespace tessel::host

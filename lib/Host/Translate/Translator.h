// Makes generic code from a function's LLVM IR. See docs/lowering.md.
//
// It visits each block after those that dominate it. An aggregate becomes a register for each of
// its members. A constant or an address is built in the block that uses it. LLVM's function gets
// its blocks, stack objects and tables on the way, and its instructions only from the Emitter.
#pragma once

#include "Host/Compilation.h"
#include "Host/NameMap.h"
#include "Legalize/Calls/CallLowering.h"
#include "Sources.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/BranchProbability.h"

namespace llvm {
class BlockFrequencyInfo;
class BranchProbabilityInfo;
class FunctionVarLocs;
class MachineModuleInfo;
class ProfileSummaryInfo;
class StackProtector;
class TargetLibraryInfo;
} // namespace llvm

namespace tessel::host {

/// Any pointer may be null.
struct Analyses {
  bool Optimizes = false;
  const llvm::BranchProbabilityInfo *Probabilities = nullptr;
  llvm::ProfileSummaryInfo *Profile = nullptr;
  llvm::BlockFrequencyInfo *Frequencies = nullptr;
  const llvm::FunctionVarLocs *Assignments = nullptr;
  const llvm::StackProtector *Protector = nullptr;
  llvm::MachineModuleInfo *Modules = nullptr;
  llvm::function_ref<const llvm::TargetLibraryInfo &()> GetLibrary;
};

class Translator {
public:
  Translator(const Target &TheTarget, NameMap &Names, MachineFunction &MF, Sources &From)
      : Names(Names), MF(MF), From(From), Can(TheTarget), Calls(Can) {}

  /// Both functions must be empty, and ours must have its settings.
  std::optional<Obstacle> run(llvm::MachineFunction &Destination, const Analyses &Given);

  const legalize::TargetFacts &getFacts() { return Can.getFacts(); }

private:
  friend class AssemblyTranslator;
  friend class SwitchTranslator;

  using Registers = llvm::SmallVector<VReg, 4>;
  using Probability = llvm::BranchProbability;

  struct Member {
    llvm::Type *Type;
    uint64_t Offset;
  };
  using Members = llvm::SmallVector<Member, 4>;

  // Translator.cpp.
  void checkFunction();
  void createBlocks();
  void readMetadata(const llvm::Instruction &I);
  void translateBlock(const llvm::BasicBlock &BB);
  void translate(const llvm::Instruction &I);
  void finishPhis(const llvm::BasicBlock &BB);
  /// It lies just after the block at hand, which must still lack its branches.
  BlockId addBlock();
  BlockId createBlock(const llvm::BasicBlock *BB, llvm::MachineFunction::iterator Before);
  void enter(BlockId Block);
  BlockId getBlock(const llvm::BasicBlock *BB) const { return BlocksByNumber[BB->getNumber()]; }
  /// The first reason is kept. What is built after that only has to do no harm.
  void refuse(const llvm::Twine &What);

  // Values.cpp.
  LLT getType(llvm::Type *Type);
  void listMembers(llvm::Type *Type, Members &Listed, uint64_t Offset = 0);
  Members getMembers(llvm::Type *Type);
  /// For a value that is no aggregate.
  VReg getReg(const llvm::Value *Value);
  Registers getRegs(const llvm::Value *Value);
  void setReg(const llvm::Value &Value, VReg Reg) { Values[&Value] = Reg; }
  void setRegs(const llvm::Value &Value, llvm::ArrayRef<VReg> Regs);
  Registers createRegs(const llvm::Value &Value);
  VReg buildConstant(const llvm::Constant &Value);
  VReg buildFloat(const llvm::APFloat &Value);
  VReg buildAddress(const llvm::GlobalValue &Global);
  std::optional<VReg> buildOffsetSymbol(const llvm::GEPOperator &Address);
  VReg buildThreadLocalAddress(const llvm::GlobalValue &Global);
  VReg loadFromPool(const llvm::Constant &Value);
  MachineOperand getSymbol(const llvm::GlobalValue &Global);
  MachineOperand getSymbol(llvm::StringRef Name);
  MachineOperand wrap(OperandKind Kind, const llvm::MachineOperand &Theirs);

  // Operations.cpp. These also serve constant expressions.
  VReg buildOperation(const llvm::User &Operation, unsigned Code);
  VReg buildCast(const llvm::User &Cast, unsigned Code);
  VReg buildFloatOperation(Opcode Opc, const llvm::User &Operation, unsigned NumOperands);
  /// A comparison of integers may be given a wider result.
  VReg buildCompare(const llvm::CmpInst &Compare, llvm::CmpInst::Predicate Pred, LLT Result = {});
  VReg buildVectorOperation(const llvm::Instruction &I);
  VReg readFloat(const llvm::Value *Value);
  VReg roundToBFloat(VReg Value);
  uint32_t getFlags(const llvm::User &Operation) const;
  void translateSelect(const llvm::SelectInst &Select);
  void translateFreeze(const llvm::Instruction &Freeze);
  void translateMember(const llvm::Instruction &I, llvm::ArrayRef<unsigned> Indices);

  // Memory.cpp.
  VReg buildElementAddress(const llvm::GEPOperator &Address);
  VReg getAccessed(const llvm::Value *Address);
  MachineMemOperand describe(const llvm::Instruction &I, const llvm::Value *Address, LLT Type,
                             llvm::Align Alignment, unsigned Flags, uint64_t Offset = 0);
  std::optional<uint32_t> findObject(const llvm::Value *Address) const;
  uint32_t adoptObject(int FrameIndex);
  void translateAlloca(const llvm::AllocaInst &Alloca);
  void translateLoad(const llvm::LoadInst &Load);
  void translateStore(const llvm::StoreInst &Store);
  void translateUpdate(const llvm::AtomicRMWInst &Update);
  void translateExchange(const llvm::AtomicCmpXchgInst &Exchange);
  void translateBlockCopy(const llvm::MemIntrinsic &Copy);
  void translateNextArgument(const llvm::VAArgInst &Next);

  // Branches.cpp.
  void link(BlockId To, Probability Chance);
  void jump(BlockId To);
  /// Test builds the condition, or with true its opposite.
  void branch(llvm::function_ref<VReg(bool)> Test, BlockId IfTrue, BlockId IfFalse,
              Probability Chance);
  void branchOn(const llvm::Value *Condition, BlockId IfTrue, BlockId IfFalse, Probability Chance,
                unsigned Depth = 0);
  Probability getChance(const llvm::Instruction &Terminator, unsigned Successor) const;
  void linkAll(const llvm::Instruction &Terminator);
  void translateBranch(const llvm::BranchInst &Branch);
  void translateSwitch(const llvm::SwitchInst &Switch);

  // Calls.cpp.
  const legalize::Convention *getConvention(llvm::CallingConv::ID Number);
  void checkAttributes(llvm::AttributeSet Attributes);
  void checkFunctionAttributes(llvm::AttributeSet Attributes);
  bool isUnwanted(const llvm::Value *Callee);
  void addValues(llvm::SmallVectorImpl<legalize::CallValue> &List, llvm::Type *Type,
                 llvm::ArrayRef<VReg> Regs, llvm::AttributeSet Own,
                 llvm::AttributeSet Callees = {});
  legalize::CallResults describeResults(llvm::MutableArrayRef<legalize::CallValue> List,
                                        llvm::Type *Type) const;
  /// The target has said too little for anything that follows its ABI further.
  bool passesOnlyWords();
  bool passesWholeValues();
  void requireOnlyWords(llvm::AttributeList Attributes, bool IsVariadic);
  void receiveArguments();
  void translateReturn(const llvm::ReturnInst &Return);
  void translateCall(const llvm::CallBase &Call);
  void callFunction(const llvm::CallBase &Call);
  VReg copyArgument(const llvm::CallBase &Call, unsigned Index);
  bool mayBeTailCall(const llvm::CallBase &Call) const;
  void call(legalize::CallRequest &Request, const llvm::CallBase *Call);
  /// Without a type, the callee has no result.
  VReg callRuntime(llvm::StringRef Name, llvm::ArrayRef<legalize::CallValue> Arguments,
                   LLT Result = {}, bool IsFloat = false, const llvm::CallBase *Call = nullptr);
  void translateInvoke(const llvm::InvokeInst &Invoke);
  void translateLandingPad(const llvm::LandingPadInst &Pad);
  VReg loadStackGuard();
  void checkStackGuard();

  // Intrinsics.cpp, FloatIntrinsics.cpp and Reductions.cpp.
  void translateIntrinsic(const llvm::CallBase &Call, llvm::Intrinsic::ID ID);
  bool translateInteger(const llvm::CallBase &Call, llvm::Intrinsic::ID ID);
  bool translateFloat(const llvm::CallBase &Call, llvm::Intrinsic::ID ID);
  bool translateFrame(const llvm::CallBase &Call, llvm::Intrinsic::ID ID);
  bool translateReduction(const llvm::CallBase &Call, llvm::Intrinsic::ID ID);
  bool translateFirstPlace(const llvm::CallBase &Call);
  bool translatePartialSum(const llvm::CallBase &Call);
  bool translateDotProduct(const llvm::CallBase &Call);
  void translateStrict(const llvm::ConstrainedFPIntrinsic &Call);
  void translateTargetIntrinsic(const llvm::CallBase &Call, llvm::Intrinsic::ID ID);
  VReg buildFunnelShift(const llvm::CallBase &Call, bool GoesLeft);
  void defineResults(Opcode Opc, const llvm::CallBase &Call);
  VReg walkFrames(uint64_t Depth);
  PhysReg importRegister(llvm::MCRegister Reg);

  // InlineAssembly.cpp.
  void translateAssembly(const llvm::CallBase &Call);
  void rereadAssemblyOutputs(const llvm::CallBase &Landing);

  // DebugValues.cpp.
  void translateDebugRecords(const llvm::Instruction &Before);
  void declareVariable(const llvm::DILocalVariable *Variable, const llvm::DIExpression *Expression,
                       const llvm::DebugLoc &Where, const llvm::Value *Address);
  void locateVariable(Sources::DebugValue Record, llvm::ArrayRef<const llvm::Value *> Places);
  MachineOperand getDebugOperand(const llvm::Value *Value);
  void declareTrackedVariables();

  NameMap &Names;
  MachineFunction &MF;
  Sources &From;
  legalize::Capabilities Can;
  legalize::CallLowering Calls;

  llvm::MachineFunction *Theirs = nullptr;
  const llvm::Function *F = nullptr;
  const llvm::DataLayout *Layout = nullptr;
  Analyses Known;
  unsigned WordBits = 0;
  /// The last is the type of a condition.
  LLT Word, Pointer, Least;
  legalize::Builder B;
  const llvm::Instruction *Current = nullptr;
  /// The metadata of Current.
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode *>, 8> Attached;
  std::optional<Obstacle> Refusal;
  /// The block at hand has ended in a tail call.
  bool HasLeft = false;

  /// For an aggregate, the register's number is where its members start in MemberRegs.
  llvm::DenseMap<const llvm::Value *, VReg> Values;
  std::vector<VReg> MemberRegs;
  struct LocalValue {
    VReg Reg = {};
    uint32_t Epoch = 0;
  };
  /// The constants and addresses that the block at hand has are those of the latest epoch.
  llvm::DenseMap<const llvm::Value *, LocalValue> Locals;
  uint32_t Epoch = 0;
  llvm::DenseMap<const llvm::GlobalValue *, MachineOperand> Symbols;
  llvm::BumpPtrAllocator Ranges;

  std::pair<llvm::CallingConv::ID, const legalize::Convention *> LastConvention;
  /// Those of parameters and functions that have been looked through and ask for nothing.
  llvm::DenseSet<llvm::AttributeSet> HarmlessAttributes, AcceptedAttributes;

  std::vector<BlockId> BlocksByNumber;
  /// By the number of a block: what the phi at hand takes from it.
  std::vector<const llvm::Value *> Incoming;
  std::optional<BlockId> GuardFailure;
  std::optional<uint32_t> GuardSlot;
  /// The registers that an `asm goto` writes.
  llvm::DenseMap<const llvm::Value *, Registers> AssemblyOutputs;
};

} // namespace tessel::host

// Where variables are. Nothing here makes a register or a real instruction, so that -g cannot
// change the code.
#include "Translator.h"

#include "llvm/CodeGen/AssignmentTrackingAnalysis.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace tessel::host {

using namespace TargetOpcode;
using MO = MachineOperand;

MO Translator::getDebugOperand(const Value *Value) {
  if (const auto *Number = dyn_cast_or_null<ConstantInt>(Value))
    return wrap(OperandKind::Opaque,
                Number->getBitWidth() > 64
                    ? llvm::MachineOperand::CreateCImm(Number)
                    : llvm::MachineOperand::CreateImm(
                          Number->getBitWidth() == 1 ? Number->isOne() : Number->getSExtValue()));
  if (const auto *Number = dyn_cast_or_null<ConstantFP>(Value))
    return wrap(OperandKind::Opaque, llvm::MachineOperand::CreateFPImm(Number));
  if (isa_and_nonnull<ConstantPointerNull>(Value))
    return MO::imm(0);
  const auto Found = Value ? Values.find(Value) : Values.end();
  if (Found == Values.end() || Value->getType()->isAggregateType())
    return MO::physical(0);
  if (const std::optional<uint32_t> Object = findObject(Value))
    return MO::make(OperandKind::FrameIndex, 0, *Object);
  return MO::use(Found->second);
}

void Translator::locateVariable(Sources::DebugValue Record, ArrayRef<const Value *> Places) {
  SmallVector<MO, 4> Operands = {MO::imm(std::ssize(From.DebugValues))};
  for (const Value *Each : Places)
    Operands.push_back(getDebugOperand(Each));
  if (Places.empty())
    Operands.push_back(MO::physical(0));
  if (Places.size() == 1 && !Record.IsIndirect && Record.Expression->isSingleLocationExpression()) {
    // Selection may fold the value into its users, and keep what it is computed from.
    constexpr size_t MaxDetours = 3;
    SmallVector<uint64_t, 4> Steps;
    for (const auto *I = dyn_cast_or_null<Instruction>(Places.front());
         I && Record.Detours.size() != MaxDetours;) {
      SmallVector<uint64_t, 4> Earlier;
      SmallVector<Value *, 1> Further;
      const Value *Source =
          salvageDebugInfoImpl(const_cast<Instruction &>(*I), 0, Earlier, Further);
      if (!Source || !Further.empty())
        break;
      Steps.insert(Steps.begin(), Earlier.begin(), Earlier.end());
      Record.Detours.push_back(Steps);
      Operands.push_back(getDebugOperand(Source));
      I = dyn_cast<Instruction>(Source);
    }
  }
  From.DebugValues.push_back(std::move(Record));

  // On entry an argument is still where it came, even if it is never copied from there.
  if (Places.size() == 1 && isa_and_nonnull<Argument>(Places.front()) &&
      Operands[1].isVirtualReg() && Current == &F->front().front() &&
      !From.DebugValues.back().Where->getInlinedAt()) {
    const MachineInstr *Def = MF.getVRegDef(Operands[1].getReg());
    while (Def && is_contained<Opcode>({G_TRUNC, G_ASSERT_SEXT, G_ASSERT_ZEXT}, Def->getOpcode()))
      Def = MF.getVRegDef(Def->getReg(1));
    if (Def && Def->getOpcode() == COPY && Def->getOperand(1).isPhysicalReg()) {
      legalize::Builder(MF, 0, MF.getBlock(0).First)
          .add(DBG_VALUE, Operands[0], Def->getOperand(1));
      if (Places.front()->use_empty())
        return;
    }
  }
  B.addList(DBG_VALUE, Operands);
}

void Translator::declareVariable(const DILocalVariable *Variable, const DIExpression *Expression,
                                 const DebugLoc &Where, const Value *Address) {
  if (!Address || !Address->getType()->isPointerTy())
    return;
  APInt Offset(WordBits, 0);
  const Value *Base = Address->stripAndAccumulateInBoundsConstantOffsets(*Layout, Offset);
  if (const std::optional<uint32_t> Object = findObject(Base))
    Theirs->setVariableDbgInfo(
        Variable,
        DIExpression::prepend(Expression, DIExpression::ApplyOffset, Offset.getSExtValue()),
        From.FrameIndices[*Object].value_or(0), Where);
  else if (Current)
    locateVariable({Variable, Expression, Where, /*IsIndirect=*/true}, Address);
}

void Translator::declareTrackedVariables() {
  Current = nullptr;
  for (const VarLocInfo &Each :
       make_range(Known.Assignments->single_locs_begin(), Known.Assignments->single_locs_end()))
    declareVariable(Known.Assignments->getDILocalVariable(&Each), Each.Expr, Each.DL,
                    Each.Values.getVariableLocationOp(0));
}

void Translator::translateDebugRecords(const Instruction &Before) {
  const auto Locate = [&](const DILocalVariable *Variable, const DIExpression *Expression,
                          const DebugLoc &Where, const auto &Places) {
    locateVariable({Variable, Expression, Where}, SmallVector<const Value *, 2>(Places));
  };
  if (Known.Assignments)
    for (const VarLocInfo &Each :
         make_range(Known.Assignments->locs_begin(&Before), Known.Assignments->locs_end(&Before)))
      Locate(Known.Assignments->getDILocalVariable(&Each), Each.Expr, Each.DL,
             Each.Values.location_ops());
  for (const DbgRecord &Record : Before.getDbgRecordRange()) {
    if (const auto *Label = dyn_cast<DbgLabelRecord>(&Record)) {
      B.add(DBG_LABEL, MO::imm(std::ssize(From.DebugValues)));
      From.DebugValues.push_back({Label->getLabel(), nullptr, Record.getDebugLoc()});
      continue;
    }
    const auto &Each = cast<DbgVariableRecord>(Record);
    if (Each.isDbgDeclare())
      declareVariable(Each.getVariable(), Each.getExpression(), Each.getDebugLoc(),
                      Each.getAddress());
    else if (!Known.Assignments)
      Locate(Each.getVariable(), Each.getExpression(), Each.getDebugLoc(), Each.location_ops());
  }
}

} // namespace tessel::host

#include "ConstantPool.h"
#include "Driver.h"

#include "tessel/MIR/ControlFlow.h"
#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MatchTable/Queries.h"
#include "tessel/Support/Diagnostic.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel {
namespace legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

Driver::Driver(const Target &TheTarget, const Legalizer &Options)
    : Options(Options), Description(TheTarget.getDescription()), Can(TheTarget), Calls(Can),
      KB(TheTarget.getKnownBits()),
      Executor(Description, TheTarget.getHooks(), KB, Unused, table::Stage::Legalize),
      Recipes(Description.Rules.size()) {}

bool Driver::fail(const MachineInstr &MI, const Twine &Reason) {
  if (Fault)
    return false;
  Fault = ("cannot legalize: " + describeInstr(*MF, MI) + " (in function: " + MF->Name + ")" +
           (Reason.str().empty() ? "" : ": ") + Reason)
              .str();
  FaultLocation = MF->getLocation(MI);
  FaultOffset = MI.SourceOffset;
  return false;
}

bool Driver::replace(VReg Old, VReg New) {
  if (MF->getInfo(Old).Class || MF->getInfo(Old).Bank) {
    B.value(COPY, Old, New);
    return true;
  }
  while (Replacements.size() <= indexOf(Old))
    Replacements.push_back(VReg(Replacements.size()));
  Replacements[indexOf(Old)] = New;
  return true;
}

VReg Driver::resolve(VReg Reg) const {
  while (!MF->getVRegDef(Reg) && indexOf(Reg) < Replacements.size() &&
         Replacements[indexOf(Reg)] != Reg)
    Reg = Replacements[indexOf(Reg)];
  return Reg;
}

[[gnu::always_inline]] inline void Driver::resolveOperands(MachineInstr &MI) {
  for (const MO &Each : MI.operands().drop_front(MI.getNumDefs())) {
    if (!Each.isVirtualReg() || MF->getVRegDef(Each.getReg()))
      continue;
    MO Resolved = Each;
    Resolved.Id = indexOf(resolve(Each.getReg()));
    MF->setOperand(MI, &Each - MI.operands().data(), Resolved);
  }
}

bool Driver::shareConstant(const MachineInstr &MI) {
  const int64_t Value = MI.getOperand(1).Value;
  SharedConstant &Known = Constants[static_cast<uint64_t>(Value) * 0x9e3779b97f4a7c15 >> 58];
  if (Known.Epoch == Epoch && Known.Value == Value && Known.Reg != MI.getReg(0) &&
      MF->getInfo(Known.Reg).Type == MF->getInfo(MI.getReg(0)).Type)
    return replace(MI.getReg(0), Known.Reg);
  Known = {Value, MI.getReg(0), Epoch};
  return false;
}

bool Driver::visitOperation(MachineInstr &MI) {
  if (const Capabilities::Banks *Allowed = Can.findBanks(MI)) {
    // A rule may go through floats to compute an integer.
    MF->HasOnlyIntegers &= (Allowed->front() >> Can.getIntegerBank() & 1) != 0;
    return fold(MI);
  }
  // The time to split a product grows faster than its width.
  constexpr unsigned MaxFactorBits = 1024;
  if (is_contained<Opcode>({G_MUL, G_UMULH, G_SMULH, G_UMULO, G_SMULO}, MI.getOpcode()) &&
      getBits(MI.getReg(0)) > MaxFactorBits)
    return fail(MI, "a factor may have at most " + Twine(MaxFactorBits) + " bits");
  return applyRule(MI) || callLibrary(MI) || callAtomicHelper(MI) || fail(MI);
}

static bool hasVector(const MachineFunction &MF, const MachineInstr &MI) {
  return any_of(MI.operands(), [&](const MO &Each) {
    return Each.isVirtualReg() && MF.getType(Each.getReg()).isVector();
  });
}

[[gnu::always_inline]] inline bool Driver::visit(MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  if (MF->mayHaveVectors() && !isCarrier(MI) && hasVector(*MF, MI)) [[unlikely]]
    return Facts->MostVectorBits ? visitVector(MI) : !Can.isSelectable(MI) && scalarize(MI);
  // clang-format off
  switch (Opc) {
  case G_CONSTANT:
    if (!isInt<32>(MI.getOperand(1).Value)) [[unlikely]]
      LargeConstants.push_back(MI.getReg(0));
    if (isNative(MI.getReg(0)))
      return SharesConstants && shareConstant(MI);
    return visitConstant(MI);
  case G_FCONSTANT:
    LargeConstants.push_back(MI.getReg(0));
    return visitConstant(MI);
  case G_IMPLICIT_DEF: return visitUndefined(MI);
  case G_ANYEXT: case G_SEXT: case G_ZEXT: return visitExtension(MI);
  case G_SEXT_INREG: return visitExtensionInPlace(MI);
  case G_TRUNC: return visitTruncation(MI);
  case G_MERGE_VALUES: return visitMerge(MI);
  case G_UNMERGE_VALUES: return visitUnmerge(MI);
  case G_EXTRACT: case G_INSERT: return visitField(MI);
  case G_PTRTOINT: case G_INTTOPTR: return visitPointerCast(MI);
  case G_ASSERT_SEXT: case G_ASSERT_ZEXT: case G_ASSERT_ALIGN:
    return !isNative(MI.getReg(0)) && replace(MI.getReg(0), MI.getReg(1));
  case COPY: case G_PHI: case G_SELECT: case G_FREEZE: case G_CONSTANT_FOLD_BARRIER:
    return visitCarrier(MI);
  case G_LOAD: case G_SEXTLOAD: case G_ZEXTLOAD: return visitLoad(MI);
  case G_STORE: return visitStore(MI);
  case G_MEMCPY: case G_MEMCPY_INLINE: case G_MEMMOVE: case G_MEMSET: return visitBlockCopy(MI);
  case G_DYN_STACKALLOC: case G_STACKSAVE: case G_STACKRESTORE: return visitStackOperation(MI);
  case G_BRJT: return !Can.isSelectable(MI) && visitJumpTable(MI);
  case G_BSWAP: return swapLooseBytes(MI) || visitOperation(MI);
  case G_PREFETCH: return !Can.isSelectable(MI);
  case G_FRAME_INDEX: case G_BR: case G_INVOKE_REGION_START: return false;
  default: return visitOperation(MI);
  }
  // clang-format on
}

void Driver::visitRange(MachineInstr *First, const MachineInstr *End) {
  for (MachineInstr *MI = First; MI != End && !Fault;) {
    const table::Instr &Desc = MF->getDesc(*MI);
    if (MI->isPhi() || Desc.is(table::IsDebug))
      (MI->isPhi() ? Phis : DebugInstrs).push_back(MI);
    else
      resolveOperands(*MI);
    if (!Desc.is(table::IsGeneric) && MI->getOpcode() != COPY) {
      MI = MI->getNext();
      continue;
    }
    B = Builder::ahead(*MF, *MI);
    const bool IsReplaced = visit(*MI);
    if (B.First && RewritesLeft-- == 0)
      fail(*MI, "the rules keep applying");
    MachineInstr *Next = B.First ? B.First : MI->getNext();
    if (IsReplaced)
      MF->destroy(*MI);
    MI = Next;
  }
}

void Driver::visitBuilt(const Builder &Other) {
  if (!Other.First)
    return;
  const SaveAndRestore Interrupted(B);
  const SaveAndRestore Elsewhere(SharesConstants, false);
  visitRange(Other.First, Other.Before);
}

/// A debugger reads only as many bits as the variable has.
void Driver::updateDebugUses() {
  for (MachineInstr *MI : DebugInstrs) {
    for (unsigned Index = 0; Index != MI->getNumOperands(); ++Index) {
      if (!MI->getOperand(Index).isVirtualReg())
        continue;
      VReg Reg = resolve(MI->getReg(Index));
      if (const MachineInstr *Note = findDef(*MF, Reg, G_TRUNC))
        Reg = Note->getReg(1);
      MF->setOperand(*MI, Index, MO::use(Reg));
    }
  }
}

/// The trimmer needs the same walk, and gets what stays.
void Driver::eraseDead(ArrayRef<BlockId> PostOrder) {
  const bool Trims = Options.Optimizes;
  if (Trims)
    Trimmer.startFunction(*MF, *Facts, PostOrder);
  for (const BlockId Block : PostOrder) {
    for (MachineInstr *Next = MF->getBlock(Block).Last; Next;) {
      MachineInstr &MI = *std::exchange(Next, Next->getPrev());
      const Opcode Opc = MI.getOpcode();
      if (hasUnusedResult(*MF, MI) &&
          (isPureValue(MI, MF->getDesc(MI)) || isTriviallyDead(*MF, MI)))
        MF->destroy(MI);
      else if (Opc == G_BUILD_VECTOR && Facts->MostVectorBits && isHeld(MI.getReg(0)))
        Next = &assemble(MI);
      else if ((Opc == G_TRUNC || (Opc >= G_UNMERGE_VALUES && Opc <= G_BUILD_VECTOR)) &&
               !Can.isSelectable(MI))
        fail(MI, "no register holds its result, and a user needs it whole");
      else if (Trims && Opc != G_CONSTANT)
        Trimmer.survey(MI);
    }
  }
}

/// Widening may double a value, which must still have a type.
void Driver::refuseHugeValues() {
  constexpr unsigned MaxBits = 1 << 14;
  if (MF->getWidestType() <= MaxBits)
    return;
  for (uint32_t Index = 0; Index != MF->getNumVRegs(); ++Index)
    if (const MachineInstr *Def = MF->getVRegDef(VReg(Index));
        Def && getBits(VReg(Index)) > MaxBits)
      fail(*Def, "a value may have at most " + Twine(MaxBits) + " bits");
}

Error Driver::run(MachineFunction &Function) {
  MF = &Function;
  Can.startFunction(Function);
  Calls.startFunction(Function);
  KB.startFunction(Function);
  Executor.startFunction(Function);
  Facts = &Can.getFacts();
  WordBits = Can.getWordBits();
  LeastBits = Can.getLeastBits();
  Word = LLT::scalar(WordBits);
  Fault.reset();
  LargeConstants.clear();
  Replacements.clear();
  Phis.clear();
  DebugInstrs.clear();
  Unfilled.clear();
  WholeOfPart.clear();
  Joined.clear();
  Padded.clear();
  Headers.assign(Function.blocks().size(), nullptr);
  constexpr size_t Allowance = size_t{1} << 20;
  constexpr size_t PerRegister = 256;
  RewritesLeft = Allowance + PerRegister * Function.getNumVRegs();
  if (Listener)
    Listener->startLegalizing(Function);
  refuseHugeValues();

  const std::vector<BlockId> PostOrder = addUnreachable(Function, getPostOrder(Function));
  SharesConstants = Options.Optimizes;
  for (const BlockId Block : reverse(PostOrder)) {
    ++Epoch;
    BlockHasCopy = false;
    visitRange(Function.getBlock(Block).First, nullptr);
  }
  SharesConstants = false;
  fillCarriers();
  if (!Fault) {
    for (MachineInstr *Phi : Phis)
      resolveOperands(*Phi);
    updateDebugUses();
    eraseDead(PostOrder);
  }
  if (Fault)
    return makeError(FaultLocation, *Fault);
  if (Options.Optimizes)
    Trimmer.trim();
  if (Options.PoolsConstants)
    poolConstants(Function, *Facts, LargeConstants);
  Function.WasLegalized = true;
  return Error::success();
}

} // namespace legalize

Legalizer::Legalizer(const Target &TheTarget)
    : Impl(std::make_unique<legalize::Driver>(TheTarget, *this)) {}

Legalizer::~Legalizer() = default;

bool Legalizer::isDescribed(const TargetDescription &Target) {
  return !Target.Rules.empty() && Target.Rules.back().Of == table::Stage::Legalize;
}

void Legalizer::setListener(CombineListener *Listener) { Impl->Listener = Listener; }

Error Legalizer::run(MachineFunction &MF) { return Impl->run(MF); }

uint32_t Legalizer::getFaultOffset() const { return Impl->FaultOffset; }

} // namespace tessel

#include "Driver.h"

#include "tessel/MIR/MIRPrinter.h"
#include "tessel/Support/Diagnostic.h"

using namespace llvm;

namespace tessel::lanes {

using namespace TargetOpcode;
using MO = MachineOperand;

void Driver::fail(const MachineInstr &MI, const Twine &Reason) {
  if (Fault)
    return;
  Fault = ("cannot choose banks: " + describeInstr(*MF, MI) + " (in function: " + MF->Name +
           "): " + Reason)
              .str();
  FaultLocation = MF->getLocation(MI);
}

bool Driver::analyze() {
  Flow.emplace(Facts, *MF, getPostOrder(*MF));
  if (const MachineInstr *Branch = Flow->getUnstructured())
    fail(*Branch, "its lanes do not meet again in structured control flow");
  else if (Flow->hasLoops())
    closeLoops();
  if (!Fault)
    Values.run(*MF, *Flow, WaveMasks);
  return !Fault;
}

/// They only move bits, which either unit can do.
static bool isCarrier(Opcode Opc) {
  switch (Opc) {
    // clang-format off
  case COPY: case PHI: case G_PHI: case G_IMPLICIT_DEF: case G_FREEZE: case G_CONSTANT:
  case G_FCONSTANT: case G_CONSTANT_FOLD_BARRIER: case G_ASSERT_SEXT: case G_ASSERT_ZEXT:
  case G_ASSERT_ALIGN: case G_INTTOPTR: case G_PTRTOINT: case G_BITCAST: case G_MERGE_VALUES:
  case G_UNMERGE_VALUES: case G_BUILD_VECTOR: case G_BUILD_VECTOR_TRUNC: case G_CONCAT_VECTORS:
  case G_EXTRACT: case G_INSERT: case G_TRUNC: case G_ANYEXT: case G_SEXT: case G_ZEXT: case G_BR:
    // clang-format on
    return true;
  default:
    return false;
  }
}

Form Driver::findForm(const MachineInstr &MI) {
  if (isCarrier(MI.getOpcode()))
    return {.CanBeScalar = true, .CanBeVector = true};
  if (is_contained<Opcode>({G_LOAD, G_ZEXTLOAD, G_SEXTLOAD}, MI.getOpcode()))
    return findFormOfLoad(MI);
  return Can.of(MI);
}

bool Driver::isWorthReadingBack(const MachineInstr &MI) {
  if (!is_contained(Facts.ReadBack, MI.getOpcode()) || MF->getType(MI.getReg(0)) != Word)
    return false;
  return any_of(Values.getUsers()[MI.getReg(0)], [&](const MachineInstr *User) {
    return User->getNumDefs() == 1 && isComputed(*MF, *User) && !isCarrier(User->getOpcode()) &&
           !Values.isDivergent(User->getReg(0)) && findForm(*User).CanBeScalar;
  });
}

void Driver::readBack(MachineInstr &MI) {
  MO Result = MI.getOperand(0);
  const VReg Scalar = Result.getReg();
  const VReg Computed = MF->createVRegLike(Scalar);
  MF->setRegBank(Computed, Facts.Vector);
  Result.Id = indexOf(Computed);
  MF->setOperand(MI, 0, Result);
  after(MI, Facts.Scalar).call(Facts.ReadFirst, Scalar, Computed);
}

void Driver::leaveScalarBank(const MachineInstr &MI) {
  if (isWorthReadingBack(MI))
    return;
  const MO *Called = findIntrinsic(MI);
  if (Called && Facts.Sources.ofIntrinsic(Called->Value) == Spread::Uniform)
    return;
  for (const MO &Each : MI.defs()) {
    if (!Each.isVirtualReg() || IsPinned[Each.Id] || !isScalar(Each.getReg()))
      continue;
    MF->setRegBank(Each.getReg(), IsCondition[Each.Id] ? Facts.Mask : Facts.Vector);
    Pending.push_back(Each.getReg());
  }
}

void Driver::survey(MachineInstr &MI) {
  if (MF->getDesc(MI).is(table::IsDebug))
    return;
  const Form Own = isComputed(*MF, MI) ? findForm(MI) : Form{.CanBeScalar = true};
  if (MI.isPhi())
    Phis.push_back(&MI);
  else
    Visits.push_back({&MI, Own});
  if (!Own.CanBeScalar)
    leaveScalarBank(MI);
}

void Driver::spreadVectorBank() {
  while (!Pending.empty()) {
    const VReg Reg = Pending.pop_back_val();
    for (const MachineInstr *User : Values.getUsers()[Reg]) {
      if (User->getNumDefs() == 0 || !isComputed(*MF, *User))
        continue;
      const uint32_t ReadBack = Facts.getScalarOperands(*User);
      if (!ReadBack || any_of(enumerate(User->operands()), [&](const auto &Each) {
            return Each.value().isVirtualUse() && Each.value().getReg() == Reg &&
                   !(Each.index() < 32 && ReadBack >> Each.index() & 1);
          }))
        leaveScalarBank(*User);
    }
  }
}

void Driver::setInput(MachineInstr &MI, unsigned Index, VReg Reg) {
  if (MO Input = MI.getOperand(Index); Input.getReg() != Reg) {
    Input.Id = indexOf(Reg);
    MF->setOperand(MI, Index, Input);
  }
}

void Driver::placeOperands(MachineInstr &MI, Form Own) {
  const auto IsInScalarBank = [&](const MO &Each) {
    return !Each.isVirtualReg() || isScalar(Each.getReg());
  };
  const uint32_t MustBeScalar = Facts.getScalarOperands(MI);
  const bool IsScalar = Own.CanBeScalar && all_of(MI.operands(), IsInScalarBank);
  for (unsigned Index = MI.getNumDefs(); Index != MI.getNumExplicitOperands(); ++Index) {
    if (!MI.getOperand(Index).isVirtualUse())
      continue;
    const VReg Reg = MI.getReg(Index);
    const uint32_t Bit = Index < 32 ? 1U << Index : 0;
    if (isCondition(Reg))
      setInput(MI, Index, IsScalar ? bringNear(MI, Reg) : toMask(ahead(MI), Reg));
    else if (MustBeScalar & Bit)
      setInput(MI, Index, toScalar(MI, Reg));
    else if (!IsScalar && !(Own.TakesScalar & Bit))
      setInput(MI, Index, shareVector(MI, Reg));
  }
}

void Driver::visitCopy(MachineInstr &MI) {
  const MO &To = MI.getOperand(0);
  const MO &From = MI.getOperand(1);
  if (!From.isVirtualReg())
    return;
  if (isCondition(From.getReg()))
    return setInput(MI, 1,
                    To.isVirtualReg() && isScalar(To.getReg()) ? From.getReg()
                                                               : toMask(ahead(MI), From.getReg()));
  if (To.isVirtualReg() ? isScalar(To.getReg())
                        : !Facts.isVectorRegister(MF->getSubtarget(), To.getPhysReg()))
    setInput(MI, 1, toScalar(MI, From.getReg()));
}

/// Selection gives each operand the class that the description asks for.
void Driver::visitSelected(MachineInstr &MI) {
  const ArrayRef<table::Operand> Described = Facts.Target.getOperands(MF->getDesc(MI));
  for (unsigned Index = MI.getNumDefs(); Index != MI.getNumOperands(); ++Index) {
    if (!MI.getOperand(Index).isVirtualUse())
      continue;
    const VReg Reg = MI.getReg(Index);
    const RegClassId Class = Index < std::min<size_t>(Described.size(), MI.getNumExplicitOperands())
                                 ? MF->getSubtarget().ResolvedClasses[Described[Index].Class]
                                 : 0;
    const uint32_t Banks = Class ? Facts.Target.Classes[Class].Banks : ~0U;
    if (isCondition(Reg))
      setInput(MI, Index, toMask(ahead(MI), Reg));
    else if (!(Banks >> Facts.Vector & 1) && Banks >> Facts.Scalar & 1)
      setInput(MI, Index, toScalar(MI, Reg));
    else if (!(Banks >> Facts.Scalar & 1) && Banks >> Facts.Vector & 1)
      setInput(MI, Index, shareVector(MI, Reg));
  }
}

void Driver::visit(const Visit &Each) {
  MachineInstr &MI = *Each.MI;
  if (MI.getOpcode() == COPY)
    return visitCopy(MI);
  if (!MF->getDesc(MI).is(table::IsGeneric))
    return visitSelected(MI);
  if (rewriteCondition(MI) || reshapeLoad(MI))
    return MF->destroy(MI);
  if (is_contained(Facts.ReadBack, MI.getOpcode()) && isScalar(MI.getReg(0)) &&
      !(Each.Own.CanBeScalar && isScalar(MI.getReg(1))))
    readBack(MI);
  placeOperands(MI, Each.Own);
  if (LaneFacts::calls(MI, Facts.Join))
    ++Epoch;
}

Error Driver::run(MachineFunction &Function) {
  MF = &Function;
  Fault.reset();
  Can.startFunction(Function);
  PostOrder = addUnreachable(Function, getPostOrder(Function));
  freeRegisters();
  if (analyze()) {
    const bool HasExpanded = expandIndexing();
    if (HasExpanded)
      analyze();
    if (!Fault && loopOverLanes() && !Fault) {
      PostOrder = addUnreachable(Function, getPostOrder(Function));
      WaveMasks = findWaveMasks(Facts, Function);
      analyze();
    }
  }
  if (Fault)
    return makeError(FaultLocation, *Fault);

  const unsigned NumRegs = Function.getNumVRegs();
  IsPinned.reset().resize(NumRegs);
  IsCondition.reset().resize(NumRegs);
  Unasked.reset().resize(NumRegs);
  for (const VReg Reg : map_range(seq(NumRegs), [](unsigned Index) { return VReg{Index}; })) {
    const BankId Given = LaneFacts::getBank(Function, Reg);
    IsCondition[indexOf(Reg)] = Function.getType(Reg) == Bool;
    IsPinned[indexOf(Reg)] = Given != 0;
    Function.setRegBank(Reg, Given                      ? Given
                             : !Values.isDivergent(Reg) ? Facts.Scalar
                             : isCondition(Reg)         ? Facts.Mask
                                                        : Facts.Vector);
    // The users of a divergent value are divergent, and so have left already.
    if (Given && Given != Facts.Scalar)
      Pending.push_back(Reg);
  }
  Visits.clear();
  Phis.clear();
  for (const BlockId Block : reverse(PostOrder))
    for (MachineInstr &MI : Function.getBlock(Block))
      survey(MI);
  spreadVectorBank();
  for (const unsigned Index : IsCondition.set_bits())
    if (isScalar(VReg{Index}))
      Function.setType(VReg{Index}, Word);

  Copies.assign(NumRegs, {});
  AllOrNone.clear();
  Predecessors.clear();
  BlockId Block = MachineInstr::NoBlock;
  for (const Visit &Each : Visits) {
    Epoch += std::exchange(Block, Each.MI->getBlock()) != Each.MI->getBlock();
    visit(Each);
  }
  for (MachineInstr *Phi : Phis)
    visitPhi(*Phi);
  Function.WasGivenBanks = true;
  return Fault ? makeError(FaultLocation, *Fault) : Error::success();
}

} // namespace tessel::lanes

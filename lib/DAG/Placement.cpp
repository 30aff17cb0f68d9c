// Finds the banks in which a node can be selected.
#include "NodeChecks.h"
#include "RuleProbe.h"

#include "tessel/DAG/NodeKinds.h"
#include "tessel/DAG/TargetLowering.h"

using namespace llvm;

namespace tessel {

/// Of a node's results and then its operands.
static EVT getTypeAt(const SDNode &N, unsigned Place) {
  return Place < N.getNumValues() ? N.getValueType(Place)
                                  : N.getOperand(Place - N.getNumValues()).getValueType();
}

/// The place of the boolean that a node yields or tests, or none.
static std::optional<unsigned> findCondition(const SDNode &N) {
  switch (N.getOpcode()) {
  case ISD::SETCC:
    return 0;
  case ISD::SELECT:
    return 1;
  default:
    return std::nullopt;
  }
}

static bool probeNode(RuleProbe &Probe, MachineFunction &MF, const SDNode &N,
                      function_ref<EVT(unsigned)> GetType) {
  SmallVector<EVT, 8> Types;
  const auto AddRegister = [&](unsigned Place) {
    Types.push_back(GetType(Place));
    return static_cast<VReg>(Types.size() - 1);
  };
  const SpelledInstr Instr = spellNode(
      MF, N, AddRegister, [&](unsigned Index) { return AddRegister(N.getNumValues() + Index); });
  return Probe.canSelect(Instr, Types, N.memoperands());
}

static bool probePlacement(RuleProbe &Probe, MachineFunction &MF, const SDNode &N,
                           const Placement &Banks, BankId MaskBank) {
  return probeNode(Probe, MF, N, [&](unsigned Place) {
    return EVT::getPlacedVT(
        Banks[Place] == MaskBank ? LLT::scalar(1) : getTypeAt(N, Place).getLLT(), Banks[Place]);
  });
}

bool TargetLowering::canSelect(const SDNode &N) {
  return probeNode(*Probe, MF, N, [&](unsigned Place) { return getTypeAt(N, Place); });
}

static bool isTargetOperation(unsigned Opc) {
  return ISD::isIntrinsic(Opc) || Opc >= TargetOpcode::FirstTargetOpcode;
}

Placement TargetLowering::getUsualPlacement(const SDNode &N, bool IsDivergent) const {
  Placement Banks;
  for (unsigned Place = 0; Place != N.getNumValues() + N.getNumOperands(); ++Place) {
    const EVT VT = getTypeAt(N, Place);
    const bool IsMask =
        IsDivergent && MaskBank && !VT.isVector() &&
        (Place == findCondition(N) || (VT == MVT::i1 && isTargetOperation(N.getOpcode())));
    Banks.push_back(!VT.isData() ? 0 : IsMask ? MaskBank : getNaturalBank(VT, IsDivergent));
  }
  return Banks;
}

/// The uniform unit has its own cache, which sees no store, and reads whole words.
bool TargetLowering::mayRunUniformly(const SDNode &N) const {
  if (!DivergentBank)
    return true;
  if (N.isDivergent() || (!isTargetOperation(N.getOpcode()) && any_of(N.ops(), [](SDValue Op) {
        return Op.getValueType().isData() && Op->isDivergent();
      })))
    return false;
  return all_of(N.memoperands(), [&](const MachineMemOperand &Access) {
    return Access.is(MachineMemOperand::Invariant) && !Access.is(MachineMemOperand::Store) &&
           Access.isUnordered() && uint64_t{8} << Access.LogAlign >= LegalWidths.front();
  });
}

/// Tries the other bank for some of the values, the fewest first.
std::optional<Placement> TargetLowering::findMixedPlacement(const SDNode &N,
                                                            const Placement &Usual) {
  constexpr size_t MaxChoices = 6;
  SmallVector<std::pair<unsigned, BankId>, 8> Choices;
  for (unsigned Place = 0; Place != Usual.size(); ++Place) {
    const EVT VT = getTypeAt(N, Place);
    const bool IsDivergent = Place < N.getNumValues()
                                 ? N.isDivergent()
                                 : N.getOperand(Place - N.getNumValues())->isDivergent();
    const BankId Other =
        Usual[Place] != UniformBank
            ? UniformBank
            : getNaturalBank(EVT::getFloatingPointVT(std::max(VT.getSizeInBits(), 1U)), false);
    if (Usual[Place] && Usual[Place] != MaskBank && !IsDivergent && Other != Usual[Place] &&
        Choices.size() != MaxChoices)
      Choices.emplace_back(Place, Other);
  }
  for (size_t Count = 1; Count <= Choices.size(); ++Count) {
    for (unsigned Chosen = 1; Chosen >> Choices.size() == 0; ++Chosen) {
      if (std::cmp_not_equal(llvm::popcount(Chosen), Count))
        continue;
      Placement Banks = Usual;
      for (const auto &[Index, Choice] : enumerate(Choices))
        if (Chosen >> Index & 1)
          Banks[Choice.first] = Choice.second;
      if (probePlacement(*Probe, MF, N, Banks, MaskBank))
        return Banks;
    }
  }
  return std::nullopt;
}

/// An operand's class says its bank. One that takes several gets the divergent one.
Placement TargetLowering::placeMachineNode(const SDNode &N) const {
  const TargetDescription &Target = MF.getTarget();
  const table::Instr *Desc = findDesc(MF, N.getOpcode());
  ArrayRef<table::Operand> Described =
      Desc ? Target.getOperands(*Desc) : ArrayRef<table::Operand>();
  Placement Banks;
  for (unsigned Place = 0; Place != N.getNumValues() + N.getNumOperands(); ++Place) {
    const EVT VT = getTypeAt(N, Place);
    const bool IsSpelled = VT.isData() || VT == MVT::Literal;
    const RegClassId Class = IsSpelled && !Described.empty() ? Described.consume_front().Class : 0;
    const BankId OfClass =
        Class ? Target.getBankOfClass(MF.getSubtarget().ResolvedClasses[Class], VT.getSizeInBits())
              : 0;
    Banks.push_back(!VT.isData() ? 0 : OfClass ? OfClass : getNaturalBank(VT, true));
  }
  return Banks;
}

std::optional<Placement> TargetLowering::findPlacement(const SDNode &N, Unit Where) {
  if (N.isMachineOpcode())
    return placeMachineNode(N);
  const unsigned Opc = N.getOpcode();
  if (Opc > ISD::LastMIROpcode)
    return std::nullopt;
  const bool IsTargetOperation = isTargetOperation(Opc);
  const bool MayBeUniform = mayRunUniformly(N);
  Placement Banks = getUsualPlacement(N, !MayBeUniform);
  if (!(IsTargetOperation && DivergentBank) && probePlacement(*Probe, MF, N, Banks, MaskBank))
    return Banks;
  if (DivergentBank && (IsTargetOperation || (MayBeUniform && Where == Unit::Any))) {
    Banks = getUsualPlacement(N, true);
    // A uniform intrinsic is asked for its result in the uniform bank first.
    for (unsigned Place = 0; IsTargetOperation && MayBeUniform && Place != N.getNumValues();
         ++Place)
      Banks[Place] = ISD::isIntrinsic(Opc) && Banks[Place] ? UniformBank : Banks[Place];
    if (probePlacement(*Probe, MF, N, Banks, MaskBank))
      return Banks;
  }
  if (IsTargetOperation || (!DivergentBank && (Opc == ISD::MERGE_PARTS || Opc == ISD::SPLIT_PARTS)))
    return findMixedPlacement(N, Banks);
  return std::nullopt;
}

} // namespace tessel

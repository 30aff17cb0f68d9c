// Reads a target's banks, types and sources of divergence from its table.
#include "tessel/DAG/TargetLowering.h"

#include "NodeChecks.h"
#include "RuleProbe.h"

#include "tessel/DAG/NodeKinds.h"
#include "tessel/Table/Lookup.h"

using namespace llvm;

namespace tessel {

TargetLowering::TargetLowering(const Target &TheTarget, MachineFunction &MF)
    : TheTarget(TheTarget), MF(MF), Probe(std::make_unique<RuleProbe>(TheTarget, MF)),
      Sources(MF.getTarget()) {
  findBanks();
}

TargetLowering::~TargetLowering() = default;

const TargetKnownBits &TargetLowering::getKnownBits() const {
  static const TargetKnownBits Plain;
  return TheTarget.getKnownBits() ? *TheTarget.getKnownBits() : Plain;
}

StringRef TargetLowering::getUniformRead() const {
  const std::optional<int> Intrinsic = Lookup(MF.getTarget(), "uniformRead").find();
  return Intrinsic ? MF.getTarget().getName(table::NameKind::Intrinsic, *Intrinsic) : "";
}

bool TargetLowering::hasBinaryRule(Opcode Opc, unsigned Bits, BankId Bank) {
  const EVT VT = EVT::getPlacedVT(LLT::scalar(Bits), Bank);
  return Probe->canSelect(
      {Opc,
       {MachineOperand::def(VReg{0}), MachineOperand::use(VReg{1}), MachineOperand::use(VReg{2})}},
      {VT, VT, VT});
}

void TargetLowering::findBanks() {
  const ArrayRef<table::Bank> Banks = MF.getTarget().Banks;
  const auto CanCopy = [&](BankId From, BankId To) {
    return (Banks[To].CannotCopyFrom >> From & 1) == 0;
  };
  const auto GetWidths = [&](BankId Bank) {
    SmallVector<unsigned, 4> Widths;
    for (const unsigned Bits : {8, 16, 32, 64, 128})
      if (MF.getTarget().findShape(LLT::scalar(Bits)) && hasBinaryRule(ISD::ADD, Bits, Bank))
        Widths.push_back(Bits);
    return Widths;
  };
  // Of two banks that can add, the divergent one is that which copies only go into.
  for (size_t Bank = 1; Bank < Banks.size(); ++Bank) {
    if (Banks[Bank].OnlySize == 1)
      MaskBank = Bank;
    if (Banks[Bank].OnlySize || GetWidths(Bank).empty())
      continue;
    if (!UniformBank)
      UniformBank = Bank;
    else if (!DivergentBank && CanCopy(UniformBank, Bank) != CanCopy(Bank, UniformBank))
      DivergentBank = CanCopy(UniformBank, Bank) ? Bank : std::exchange(UniformBank, Bank);
  }
  if (!UniformBank)
    return;
  LegalWidths = GetWidths(UniformBank);
  // Only whole registers move between the two banks.
  const auto FillsRegister = [&](unsigned Bits) {
    return any_of(MF.getTarget().DefaultClasses, [&](const table::DefaultClass &Each) {
      return Each.Bank == UniformBank && MF.getTarget().Classes[Each.Class].SizeInBits == Bits;
    });
  };
  if (DivergentBank && any_of(LegalWidths, FillsRegister))
    erase_if(LegalWidths, std::not_fn(FillsRegister));
  for (size_t Bank = 1; Bank < Banks.size() && !DivergentBank; ++Bank)
    for (const unsigned Bits : {16, 32, 64})
      if (!FloatBanks[Log2_32(Bits)] && hasBinaryRule(ISD::FADD, Bits, Bank))
        FloatBanks[Log2_32(Bits)] = Bank;
}

Error TargetLowering::checkFunction() {
  if (!LegalWidths.empty())
    return Error::success();
  if (Error Refusal = Probe->selectNothing())
    return Refusal;
  return createStringError("the target has no rule that adds two integers in a bank");
}

BankId TargetLowering::getNaturalBank(EVT VT, bool IsDivergent) const {
  if (IsDivergent && DivergentBank)
    return DivergentBank;
  const BankId ForFloats = VT.isFloatingPoint() && VT.getScalarSizeInBits() <= 64
                               ? FloatBanks[Log2_32(VT.getScalarSizeInBits())]
                               : 0;
  return ForFloats ? ForFloats : UniformBank;
}

/// The first class that a bank holds and that has the register, or zero.
static RegClassId findClassOf(const MachineFunction &MF, PhysReg Reg) {
  const TargetDescription &Target = MF.getTarget();
  for (size_t Index = 1; Index < Target.Classes.size(); ++Index)
    if (const RegClassId Class = MF.getSubtarget().ResolvedClasses[Index];
        Target.Classes[Class].Banks && Target.Classes[Class].Allocatable == Class &&
        Target.contains(Class, Reg))
      return Class;
  return 0;
}

unsigned TargetLowering::getSizeInBits(PhysReg Reg) const {
  const RegClassId Class = findClassOf(MF, Reg);
  // A class whose size depends on the mode is as wide as the pointers that it holds.
  return Class
             ? std::max(MF.getTarget().Classes[Class].SizeInBits,
                        DivergentBank || getBankOf(MachineOperand::physical(Reg), 0) != UniformBank
                            ? 0
                            : LegalWidths.back())
             : 0;
}

BankId TargetLowering::getBankOf(const MachineOperand &Reg, unsigned SizeInBits) const {
  if (Reg.isVirtualReg() && MF.getInfo(Reg.getReg()).Bank)
    return MF.getInfo(Reg.getReg()).Bank;
  const RegClassId Class =
      Reg.isVirtualReg() ? MF.getInfo(Reg.getReg()).Class : findClassOf(MF, Reg.getPhysReg());
  return Class ? MF.getTarget().getBankOfClass(Class, SizeInBits) : 0;
}

VReg TargetLowering::createRegister(EVT VT, bool IsDivergent) const {
  return MF.createGenericVReg(VT.getLLT(), getNaturalBank(VT, IsDivergent));
}

bool TargetLowering::isAligned(const MachineMemOperand &Access) const {
  uint64_t Needed = PowerOf2Ceil(Access.MemoryType.getSizeInBits());
  if (!Access.isAtomic() && Lookup(MF.getTarget(), "wordAligned").contains(Access.AddressSpace))
    Needed = std::min<uint64_t>(Needed, LegalWidths.front());
  return uint64_t{8} << Access.LogAlign >= Needed;
}

bool TargetLowering::isMachineNodeDivergent(const SDNode &N) const {
  const Placement Banks = placeMachineNode(N);
  return any_of(ArrayRef(Banks).take_front(N.getNumValues()),
                [&](BankId Bank) { return isDivergentBank(Bank); });
}

bool TargetLowering::isDivergent(const SDNode &N) const {
  if (!DivergentBank || N.getNumValues() == 0 || !N.getValueType(0).isData())
    return false;
  const TargetDescription &Target = MF.getTarget();
  if (N.getValueType(0).isPlaced())
    return any_of(N.values(), [&](EVT VT) {
      return isDivergentBank(VT.getBank() || !VT.getRegClass()
                                 ? VT.getBank()
                                 : Target.getBankOfClass(VT.getRegClass(), VT.getSizeInBits()));
    });
  const unsigned Opc = N.getOpcode();
  if (N.isMachineOpcode())
    return isMachineNodeDivergent(N);
  if (Opc == ISD::CopyFromReg)
    return N.getNumOperands() > 1 && isa<RegisterSDNode>(N.getOperand(1)) &&
           isDivergentBank(
               getBankOf(N.getOperand(1)->getLiteral(), N.getValueType(0).getSizeInBits()));
  const auto *Called =
      find_if(N.ops(), [](SDValue Op) { return Op->getLiteral().Kind == OperandKind::Intrinsic; });
  const Spread Own = ISD::isIntrinsic(Opc) && Called != N.ops().end()
                         ? Sources.ofIntrinsic(SDValue(*Called)->getLiteral().Value)
                     : hasInstrFlag(MF, Opc, table::MayLoad | table::MayStore)
                         ? Sources.ofOperation(Opc, N.memoperands())
                         : Spread::LikeInputs;
  if (Own != Spread::LikeInputs)
    return Own == Spread::Divergent;
  return any_of(N.ops(),
                [](SDValue Op) { return Op.getValueType().isData() && Op->isDivergent(); });
}

} // namespace tessel

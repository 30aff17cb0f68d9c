#include "Spelling.h"

#include "tessel/DAG/NodeKinds.h"
#include "tessel/MIR/ConstantOperands.h"

using namespace llvm;

namespace tessel {

static void followLayout(const SDNode &N, SpelledInstr &Spelled,
                         function_ref<VReg(unsigned)> GetResult,
                         function_ref<VReg(unsigned)> GetOperand) {
  unsigned NextResult = 0;
  unsigned NextOperand = 1; // After the chain.
  for (MachineOperand Operand : N.getDetails().Layout) {
    if (Operand.isVirtualReg())
      Operand.Id = indexOf(Operand.isDef() ? GetResult(NextResult++) : GetOperand(NextOperand++));
    Spelled.Operands.push_back(Operand);
  }
}

static void addImplicitOperands(const TargetDescription &Target, SpelledInstr &Spelled) {
  const table::Instr &Desc = Target.Instrs[Spelled.Opc];
  SmallVector<MachineOperand, 8> &Operands = Spelled.Operands;
  // A variadic instruction takes any further operands but physical registers as its own.
  size_t NumExplicit = Operands.size();
  while (NumExplicit > Desc.NumOperands && Operands[NumExplicit - 1].isPhysicalReg())
    Operands[--NumExplicit].Flags |= RegState::Implicit;
  const auto Add = [&](ArrayRef<PhysReg> Regs, unsigned Flags) {
    for (const PhysReg Reg : Regs)
      Operands.insert(Operands.begin() + NumExplicit++, MachineOperand::physical(Reg, Flags));
  };
  Add(Target.getImplicitDefs(Desc), RegState::Implicit | RegState::Define);
  Add(Target.getImplicitUses(Desc), RegState::Implicit);
}

SpelledInstr spellNode(MachineFunction &MF, const SDNode &N, function_ref<VReg(unsigned)> GetResult,
                       function_ref<VReg(unsigned)> GetOperand) {
  SpelledInstr Spelled = {N.isMachineOpcode() ? N.getMachineOpcode()
                                              : static_cast<Opcode>(N.getOpcode())};
  if (!N.getDetails().Layout.empty()) {
    followLayout(N, Spelled, GetResult, GetOperand);
    return Spelled;
  }
  SmallVector<MachineOperand, 8> &Operands = Spelled.Operands;
  for (unsigned Index = 0; Index != N.getNumValues(); ++Index)
    if (N.getValueType(Index).isData())
      Operands.push_back(MachineOperand::def(GetResult(Index)));
  for (unsigned Index = 0; Index != N.getNumOperands(); ++Index) {
    const SDValue Op = N.getOperand(Index);
    if (Op.getValueType().isData())
      Operands.push_back(MachineOperand::use(GetOperand(Index)));
    else if (Op.getValueType() == MVT::Literal)
      Operands.push_back(Op->getLiteral());
  }
  if (const auto *Integer = dyn_cast<ConstantSDNode>(&N)) {
    Operands.push_back(makeIntOperand(MF, Integer->getAPIntValue()));
  } else if (const auto *Float = dyn_cast<ConstantFPSDNode>(&N)) {
    Operands.push_back(*makeFloatOperand(MF, Float->getValueAPF()));
  } else if (isa<FrameIndexSDNode, GlobalAddressSDNode>(N)) {
    Operands.push_back(N.getLiteral());
  } else if (N.getOpcode() == ISD::SETCC) {
    std::rotate(Operands.begin() + 1, Operands.end() - 1, Operands.end());
    if (!isIntPredicate(Operands[1].getPredicate()))
      Spelled.Opc = TargetOpcode::G_FCMP;
  } else if (N.isMachineOpcode() && !N.getOrigin()) {
    addImplicitOperands(MF.getTarget(), Spelled);
  }
  return Spelled;
}

} // namespace tessel

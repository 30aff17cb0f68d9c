#include "FormLibrary.h"

#include "tessel/MIR/MIRPrinter.h"

using namespace llvm;

namespace tessel::fuzz {

using namespace TargetOpcode;

static bool isPortable(const MachineFunction &MF, const MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  if (Opc == COPY ? !MI.getOperand(0).isVirtualReg() : !MF.getDesc(MI).is(table::IsGeneric))
    return false;
  if (Opc == G_PHI || Opc == UndescribedGeneric || MI.Extras ||
      (MF.getDesc(MI).is(table::IsTerminator) && Opc != G_BRCOND) ||
      any_of(MF.getMemOperands(MI), [](const MachineMemOperand &Access) {
        return Access.Text.contains('%') || Access.Text.contains('@') || Access.Text.contains('!');
      }))
    return false;
  return all_of(MI.operands(), [&](const MachineOperand &Operand) {
    if (Operand.isVirtualReg())
      return MF.getType(Operand.getReg()).isValid() && !Operand.getSubReg();
    // Tests write a copy like this for a mask of lanes, but nothing says which bits it reads.
    if (Operand.isPhysicalReg() && Opc == COPY)
      return MF.getType(MI.getReg(0)) != LLT::scalar(1);
    // It is selected to a terminator, and so must stand last.
    if (Operand.Kind == OperandKind::Intrinsic)
      return MF.getText(Operand.Id) != "llvm.amdgcn.endpgm";
    if (Operand.Kind == OperandKind::Block)
      return Opc == G_BRCOND;
    return Operand.Kind <= OperandKind::FrameIndex;
  });
}

static Form makeForm(const MachineFunction &MF, const MachineInstr &MI,
                     ArrayRef<const Form *> SourceOfReg) {
  Form Made = {MI.getOpcode()};
  const std::string Text = describeInstr(MF, MI);
  StringRef Rest = Text;
  for (const MachineOperand &Operand : MI.operands()) {
    if (!Operand.isVirtualReg())
      continue;
    const auto [Before, After] = Rest.split(describeReg(MF, Operand.getReg()) + ":");
    const StringRef Kind = After.take_front(After.find(')') + 1);
    Made.Holes.push_back({Before.str(), Kind.str(), Operand.isDef(), SourceOfReg[Operand.Id]});
    Rest = After.drop_front(Kind.size());
  }
  Made.TextAfter = Made.Opc == G_FRAME_INDEX ? " = G_FRAME_INDEX %stack.0" : Rest;
  return Made;
}

void FormLibrary::learn(const MachineFunction &MF) {
  std::vector<const Form *> SourceOfReg(MF.getNumVRegs());
  for (const MachineBasicBlock &MBB : MF.blocks()) {
    for (const MachineInstr &MI : MBB) {
      if (!isPortable(MF, MI))
        continue;
      const Form &Made = Storage.emplace_back(makeForm(MF, MI, SourceOfReg));
      if (Made.Opc == G_BRCOND) {
        Branches.push_back(&Made);
        continue;
      }
      const auto [Place, IsNew] = PlaceOfOpcode.try_emplace(Made.Opc, Operations.size());
      if (IsNew)
        Operations.emplace_back();
      Operations[Place->second].push_back(&Made);
      for (const auto &[Def, Hole] : zip(MI.defs(), Made.Holes)) {
        SourceOfReg[Def.Id] = &Made;
        Producers[Hole.Kind].push_back(&Made);
      }
    }
  }
}

} // namespace tessel::fuzz

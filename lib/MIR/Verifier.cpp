// The checks behind -verify-machineinstrs.
#include "tessel/MIR/Verifier.h"

#include "ReadLimits.h"

#include "MIR/Text/Spellings.h"

#include "tessel/MIR/ControlFlow.h"
#include "tessel/MIR/MIRPrinter.h"
#include "tessel/Support/Diagnostic.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace tessel {
namespace {

using table::NameKind;
using table::OperandRole;

/// Each check returns what is wrong, or an empty string.
class Verifier {
public:
  explicit Verifier(const MachineFunction &MF)
      : MF(MF), Target(MF.getTarget()), Dominators(MF), IsDefined(MF.getNumVRegs()),
        EdgesAreKnown(
            none_of(MF.blocks(), std::mem_fn(&MachineBasicBlock::SuccessorsAreUncertain))),
        IsSSA(!MF.IsSelected || !MF.Source || !MF.Source->find("isSSA") ||
              MF.Source->isSet("isSSA")) {}

  std::string check(const MachineInstr &MI);

private:
  std::string checkPlace(const MachineInstr &MI) const;
  std::string checkSSA(const MachineInstr &MI);
  std::string checkUse(const MachineInstr &MI, unsigned Index) const;
  std::string checkSelected(const MachineInstr &MI) const;
  std::string checkDescription(const MachineInstr &MI) const;
  std::string checkOperand(const MachineOperand &Operand, const table::Operand &Desc) const;

  const MachineFunction &MF;
  const TargetDescription &Target;
  DominatorTree Dominators;
  /// By register: whether the walk in layout order has passed its definition.
  std::vector<bool> IsDefined;
  /// An edge that was only guessed could make a sound definition seem not to dominate.
  bool EdgesAreKnown;
  bool IsSSA;
};

} // namespace

std::string Verifier::checkPlace(const MachineInstr &MI) const {
  const MachineInstr *Prev = MI.getPrev();
  if (!Prev || MI.getOpcode() == TargetOpcode::Undescribed)
    return {};
  if (MI.isPhi() && !Prev->isPhi())
    return "a phi must come first in its block";
  // This one counts as a terminator only so that nothing is put between it and the block's end.
  if (MF.getDesc(*Prev).is(table::IsTerminator) &&
      Prev->getOpcode() != TargetOpcode::G_INVOKE_REGION_START &&
      !MF.getDesc(MI).is(table::IsTerminator | table::IsDebug))
    return "it follows a terminator";
  return {};
}

std::string Verifier::checkUse(const MachineInstr &MI, unsigned Index) const {
  const VReg Reg = MI.getReg(Index);
  const MachineInstr *Def = MF.getVRegDef(Reg);
  if (!Def)
    return describeReg(MF, Reg) + " is never defined";
  // A phi reads each operand at the end of the block that it comes from.
  const BlockId Block = MI.isPhi() ? MI.getOperand(Index + 1).Id : MI.getBlock();
  const bool Dominates = Def->getBlock() == Block
                             ? MI.isPhi() || IsDefined[indexOf(Reg)]
                             : !EdgesAreKnown || Dominators.dominates(Def->getBlock(), Block);
  return Dominates ? ""
                   : "the definition of " + describeReg(MF, Reg) + " does not dominate this use";
}

std::string Verifier::checkSSA(const MachineInstr &MI) {
  for (const auto &[Index, Operand] : enumerate(MI.operands())) {
    if (!Operand.isVirtualUse() || Operand.Flags & RegState::Undef ||
        MF.getDesc(MI).is(table::IsDebug) || (MI.isPhi() && Operand.isImplicit()))
      continue;
    if (std::string Fault = checkUse(MI, Index); !Fault.empty())
      return Fault;
  }
  for (const MachineOperand &Operand : MI.operands()) {
    if (!Operand.isVirtualReg() || !Operand.isDef())
      continue;
    if (IsDefined[Operand.Id] || MF.getVRegDef(Operand.getReg()) != &MI)
      return describeReg(MF, Operand.getReg()) + " is defined more than once";
    IsDefined[Operand.Id] = true;
  }
  return {};
}

std::string Verifier::checkSelected(const MachineInstr &MI) const {
  if (!MF.IsSelected)
    return {};
  if (MF.getDesc(MI).is(table::IsGeneric))
    return "a generic instruction is left in a selected function";
  for (const MachineOperand &Operand : MI.operands()) {
    if (!Operand.isVirtualReg() || !MF.getDetails(Operand.getReg()).UndescribedClass.empty())
      continue;
    const RegClassId Class = MF.getInfo(Operand.getReg()).Class;
    if (!Class)
      return describeReg(MF, Operand.getReg()) + " has no class in a selected function";
    if (Operand.getSubReg() && Target.getSubClassWithSubReg(Class, Operand.getSubReg()) != Class)
      return describeReg(MF, Operand.getReg()) + " has no such subregister";
  }
  return {};
}

std::string Verifier::checkOperand(const MachineOperand &Operand,
                                   const table::Operand &Desc) const {
  if (!Operand.isReg())
    return Desc.Role == OperandRole::Register && Operand.Kind != OperandKind::FrameIndex
               ? "must be a register"
               : "";
  if (Desc.Role == OperandRole::Immediate)
    return "must be an immediate";
  const RegClassId Wanted = MF.getSubtarget().ResolvedClasses[Desc.Class];
  if (!Wanted || Operand.getSubReg())
    return {};
  const RegClassId Class = Operand.isVirtualReg() ? MF.getInfo(Operand.getReg()).Class : 0;
  const bool Fits = Operand.isVirtualReg() ? !Class || Target.isSubClass(Class, Wanted)
                                           : !Operand.Id || Target.contains(Wanted, Operand.Id);
  return Fits ? "" : ("must be in class " + Target.getName(NameKind::Class, Wanted)).str();
}

std::string Verifier::checkDescription(const MachineInstr &MI) const {
  const table::Instr &Desc = MF.getDesc(MI);
  if (Desc.is(table::IsGeneric))
    return {};
  const unsigned Found = MI.getNumExplicitOperands();
  // A call's register mask is explicit, but no description lists it.
  const bool IsOpen = Desc.is(table::IsVariadic | table::IsCall);
  if (IsOpen ? Found < Desc.NumOperands : Found != Desc.NumOperands)
    return describeCount("operand", Desc.NumOperands, Found);
  if (MI.getNumDefs() < Desc.NumDefs)
    return describeCount("result", Desc.NumDefs, MI.getNumDefs());
  for (const auto &[Index, Operand] : enumerate(Target.getOperands(Desc)))
    if (const std::string Fault = checkOperand(MI.getOperand(Index), Operand); !Fault.empty())
      return ("operand " + Twine(Index) + " " + Fault).str();
  return findExcessRead(MF, MI) ? describeReadLimit(MF, MI) : "";
}

std::string Verifier::check(const MachineInstr &MI) {
  for (const auto Check :
       {&Verifier::checkPlace, &Verifier::checkSelected, &Verifier::checkDescription})
    if (std::string Fault = (this->*Check)(MI); !Fault.empty())
      return Fault;
  return IsSSA ? checkSSA(MI) : "";
}

Error verifyFunction(const MachineFunction &MF) {
  // A selector that gave up may have left the function half selected.
  if (MF.Source && (MF.Source->isSet("failedISel") || MF.Source->isSet("failsVerification")))
    return Error::success();
  if (Error Fault = verifyGenericInstrs(MF))
    return Fault;
  Verifier Checks(MF);
  for (const MachineBasicBlock &MBB : MF.blocks())
    for (const MachineInstr &MI : MBB)
      if (const std::string Fault = Checks.check(MI); !Fault.empty())
        return makeError(MF.getLocation(MI), "bad machine code in '" + MF.Name + "': " + Fault +
                                                 ": " + describeInstr(MF, MI));
  return Error::success();
}

} // namespace tessel

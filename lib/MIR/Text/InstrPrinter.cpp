#include "InstrPrinter.h"

#include "Spellings.h"

#include "tessel/MIR/MIRPrinter.h"

using namespace llvm;

namespace tessel {

static void printFlags(TextWriter &OS, ArrayRef<Spelling> Spellings, uint32_t Flags) {
  for (const Spelling &Each : Spellings)
    if (Flags & Each.Flag)
      OS << Each.Text << ' ';
}

/// The text that Print writes.
template <typename Action> static std::string spell(Action Print) {
  std::string Text;
  {
    raw_string_ostream Stream(Text);
    TextWriter OS(Stream);
    Print(OS);
  }
  return Text;
}

void InstrPrinter::printInstr(const MachineInstr &MI) {
  PrintedTypes = 0;
  for (unsigned Index = 0; Index != MI.getNumDefs(); ++Index) {
    if (Index)
      OS << ", ";
    printRegister(MI, Index);
  }
  if (MI.getNumDefs())
    OS << " = ";
  for (uint32_t Flags = MI.getFlags() & MachineInstr::SpelledFlags; Flags; Flags &= Flags - 1)
    OS << InstrFlagSpellings[std::countr_zero(Flags)].Text << ' ';
  OS << MF.getOpcodeName(MI);
  for (unsigned Index = MI.getNumDefs(); Index != MI.getNumOperands(); ++Index) {
    if (Index != MI.getNumDefs())
      OS << ", ";
    else
      OS << ' ';
    if (MI.getOperand(Index).isReg())
      printRegister(MI, Index);
    else
      printOperand(MI.getOperand(Index));
  }
  if (MI.Extras)
    printExtras(MI, MI.getNumOperands() != MI.getNumDefs());
  StringRef Separator = " :: ";
  for (const MachineMemOperand &Access : MF.getMemOperands(MI)) {
    OS << std::exchange(Separator, ", ");
    printMemOperand(Access);
  }
}

void InstrPrinter::printExtras(const MachineInstr &MI, bool NeedsComma) {
  const InstrExtras &Extras = MF.getExtras(MI);
  for (size_t Index = 0; Index != Extras.Values.size(); ++Index)
    if (Extras.Values[Index] &&
        (InstrExtras::isShared(Index) || !MI.getFlag(MachineInstr::SharesExtras)))
      OS << (std::exchange(NeedsComma, true) ? ", " : " ") << InstrExtras::Keywords[Index] << ' '
         << MF.getText(Extras.Values[Index]);
}

static void printFields(TextWriter &OS, const MachineMemOperand &Access, StringRef SyncScope) {
  OS << '(';
  printFlags(OS, MemFlagSpellings, Access.Flags);
  if (!SyncScope.empty())
    OS << "syncscope(\"" << SyncScope << "\") ";
  if (Access.isAtomic())
    OS << toIRString(Access.Ordering) << ' ';
  if (Access.MemoryType.isValid())
    printType(OS, Access.MemoryType);
  else
    OS << "unknown-size";
  const uint64_t Alignment = uint64_t{1} << Access.LogAlign;
  if (Alignment * 8 != Access.MemoryType.getSizeInBits())
    OS << ", align " << Alignment;
  if (Access.AddressSpace)
    OS << ", addrspace " << Access.AddressSpace;
  OS << ')';
}

void InstrPrinter::printMemOperand(const MachineMemOperand &Access) {
  if (Access.Text.empty())
    printFields(OS, Access, {});
  else
    OS << Access.Text;
}

inline void InstrPrinter::printTypeOf(VReg Reg) {
  const TypeId Id = MF.getInfo(Reg).Type;
  if (Id >= TypeSpellings.size() || TypeSpellings[Id].empty())
    spellTypeOf(Reg);
  OS << TypeSpellings[Id];
}

[[gnu::noinline]] void InstrPrinter::spellTypeOf(VReg Reg) {
  const size_t Id = MF.getInfo(Reg).Type;
  TypeSpellings.resize(std::max(TypeSpellings.size(), Id + 1));
  TypeSpellings[Id] = spell([&](TextWriter &Out) { printType(Out, MF.getType(Reg)); });
}

/// Operands that must have one type show it once.
bool InstrPrinter::shouldPrintType(const MachineInstr &MI, unsigned Index) {
  const table::Instr &Desc = MF.getDesc(MI);
  if (For == Purpose::Message || Desc.is(table::IsVariadic) || Index >= Desc.NumOperands)
    return true;
  const uint8_t TypeIndex = Target.getOperands(Desc)[Index].TypeIndex;
  if (TypeIndex == table::Operand::None)
    return true;
  const uint32_t Bit = 1U << TypeIndex % 32;
  return (std::exchange(PrintedTypes, PrintedTypes | Bit) & Bit) == 0;
}

void InstrPrinter::printRegister(const MachineInstr &MI, unsigned Index) {
  const MachineOperand &Reg = MI.getOperand(Index);
  const bool IsLeading = Index < MI.getNumDefs();
  if (Reg.isImplicit() && Reg.isDef())
    OS << "implicit-def ";
  else if (Reg.isImplicit())
    OS << "implicit ";
  else if (Reg.isDef() && !IsLeading)
    OS << "def ";
  if (Reg.Flags & ~(RegState::Define | RegState::Implicit))
    printFlags(OS, RegFlagSpellings, Reg.Flags);
  printRegName(Reg);
  if (Reg.getSubReg())
    OS << '.' << Target.str(Target.SubRegIndices[Reg.getSubReg()].Name);
  if (Reg.isVirtualReg() && (IsLeading || For != Purpose::File || !MF.getVRegDef(Reg.getReg())))
    OS << ':' << getClassOrBank(Reg.getReg());
  if (Reg.Flags & RegState::Tied)
    OS << "(tied-def " << unsigned{Reg.Tag} << ')';
  // A register without a definition has no other place for its type.
  if (Reg.isVirtualReg() && MF.getInfo(Reg.getReg()).Type &&
      (shouldPrintType(MI, Index) || !MF.getVRegDef(Reg.getReg())))
    printTypeOf(Reg.getReg());
}

void InstrPrinter::printOperand(const MachineOperand &Operand) {
  if (Operand.Tag)
    OS << "target-flags(" << MF.getTargetFlags(Operand.Tag) << ") ";
  switch (Operand.Kind) {
  case OperandKind::Imm:
    OS << Operand.Value;
    if (Operand.Id)
      OS << ' ' << MF.getText(Operand.Id);
    break;
  case OperandKind::CImm:
    OS << 'i' << Operand.Id << ' ';
    if (Operand.Id == 1)
      OS << (Operand.Value ? "true" : "false");
    else
      OS << Operand.Value;
    break;
  case OperandKind::Predicate:
    OS << (isIntPredicate(Operand.getPredicate()) ? "intpred(" : "floatpred(")
       << getPredicateName(Operand.getPredicate()) << ')';
    break;
  case OperandKind::Intrinsic:
    OS << "intrinsic(@"
       << (Operand.Value ? Target.str(Target.Intrinsics[Operand.Value]) : MF.getText(Operand.Id))
       << ')';
    break;
  case OperandKind::SubRegIndex:
    OS << "%subreg." << Target.str(Target.SubRegIndices[Operand.Value].Name);
    break;
  case OperandKind::Block:
    OS << "%bb."
       << (For == Purpose::Message ? MF.getBlock(Operand.Id).NumberInText.value_or(Operand.Id)
                                   : Operand.Id);
    break;
  case OperandKind::Global:
  case OperandKind::ExternalSymbol:
  case OperandKind::ConstantPool:
  case OperandKind::BlockAddress:
    OS << MF.getText(Operand.Id);
    if (Operand.Value > 0)
      OS << " + " << Operand.Value;
    else if (Operand.Value < 0)
      OS << " - " << -static_cast<uint64_t>(Operand.Value);
    break;
  default:
    OS << MF.getText(Operand.Id);
  }
}

std::string describeInstr(const MachineFunction &MF, const MachineInstr &MI) {
  return spell(
      [&](TextWriter &OS) { InstrPrinter(OS, MF, InstrPrinter::Purpose::Message).printInstr(MI); });
}

std::string describeInstrLikeLlc(const MachineFunction &MF, const MachineInstr &MI) {
  return spell(
      [&](TextWriter &OS) { InstrPrinter(OS, MF, InstrPrinter::Purpose::Remark).printInstr(MI); });
}

std::string describeMemOperand(const MachineMemOperand &Access, StringRef SyncScope) {
  return spell([&](TextWriter &OS) { printFields(OS, Access, SyncScope); });
}

std::string describeReg(const MachineFunction &MF, VReg Reg) {
  return spell(
      [&](TextWriter &OS) { InstrPrinter(OS, MF).printRegName(MachineOperand::use(Reg)); });
}

} // namespace tessel

#include "tessel/DAG/DAGPrinter.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel {

std::string EVT::getEVTString() const {
  if (!isData())
    return Is == Chain ? "ch" : Is == Glue ? "glue" : "literal";
  if (!Type.isValid())
    return "untyped";
  const std::string Element = hasPointers()
                                  ? "p" + utostr(Type.getAddressSpace())
                                  : (Is == Float ? "f" : "i") + utostr(getScalarSizeInBits());
  return isVector() ? (Type.isScalable() ? "nxv" : "v") + utostr(getVectorNumElements()) + Element
                    : Element;
}

static std::string nameOpcode(const SelectionDAG &DAG, const SDNode *N) {
  const MachineFunction &MF = DAG.getMachineFunction();
  switch (N->getOpcode()) {
#define TESSEL_NODE(Name, ...)                                                                     \
  case ISD::Name:                                                                                  \
    return StringRef(#Name).upper() == #Name ? StringRef(#Name).lower() : #Name;
    TESSEL_GENERIC_NODES(TESSEL_NODE)
    TESSEL_GRAPH_NODES(TESSEL_NODE)
#undef TESSEL_NODE
  default:
    if (const NodeExtraInfo *Info = DAG.getExtraInfo(N); Info && Info->Extras.UndescribedName)
      return MF.getText(Info->Extras.UndescribedName).str();
    const Opcode Opc = N->isMachineOpcode() ? N->getMachineOpcode() : N->getOpcode();
    return Opc < MF.getTarget().Instrs.size()
               ? MF.getTarget().getName(table::NameKind::Instr, Opc).str()
               : "opcode" + utostr(Opc);
  }
}

static void printLiteral(raw_ostream &OS, const MachineFunction &MF,
                         const MachineOperand &Literal) {
  using table::NameKind;
  const TargetDescription &Target = MF.getTarget();
  if (Literal.isVirtualReg()) {
    const StringRef Name = MF.getDetails(Literal.getReg()).Name;
    OS << '%' << (Name.empty() ? utostr(Literal.Id) : Name.str());
  } else if (Literal.isPhysicalReg()) {
    OS << '$' << (Literal.Id ? Target.getName(NameKind::Register, Literal.Id) : "noreg");
  } else if (Literal.Kind == OperandKind::Predicate) {
    OS << getPredicateName(Literal.getPredicate());
  } else if (Literal.Kind == OperandKind::Block) {
    OS << "%bb." << Literal.Id;
  } else if (Literal.Kind == OperandKind::Intrinsic && Literal.Value) {
    OS << Target.getName(NameKind::Intrinsic, Literal.Value);
  } else if (Literal.Kind == OperandKind::SubRegIndex) {
    OS << Target.getName(NameKind::SubRegIndex, Literal.Value);
  } else if (Literal.isImm() || Literal.Kind == OperandKind::CImm) {
    OS << Literal.Value;
  } else {
    OS << MF.getText(Literal.Id);
    if (Literal.Kind == OperandKind::Global && Literal.Value)
      OS << " + " << Literal.Value;
  }
}

static void printValue(raw_ostream &OS, const MachineFunction &MF, SDValue Value) {
  if (Value.getValueType() == MVT::Literal)
    return printLiteral(OS, MF, Value->getLiteral());
  OS << 't' << Value->getPersistentId();
  if (Value.getResNo())
    OS << ':' << Value.getResNo();
}

static void printNodeFlags(raw_ostream &OS, SDNodeFlags Flags) {
#define TESSEL_FLAG(Name, Spelling)                                                                \
  if (Flags.has(MachineInstr::Name))                                                               \
    OS << " " Spelling;
  TESSEL_INSTR_FLAGS(TESSEL_FLAG)
#undef TESSEL_FLAG
}

static void printPayload(raw_ostream &OS, const MachineFunction &MF, const SDNode *N) {
  SmallString<32> Text;
  if (const auto *Integer = dyn_cast<ConstantSDNode>(N)) {
    Integer->getAPIntValue().toString(Text, 10, Integer->getAPIntValue().getBitWidth() != 1);
  } else if (const auto *Float = dyn_cast<ConstantFPSDNode>(N)) {
    Float->getValueAPF().toString(Text);
  } else if (isa<FrameIndexSDNode, GlobalAddressSDNode>(N) ||
             is_contained(N->values(), MVT::Literal)) {
    raw_svector_ostream Stream(Text);
    printLiteral(Stream, MF, N->getLiteral());
  } else if (const auto *Memory = dyn_cast<MemSDNode>(N)) {
    raw_svector_ostream Stream(Text);
    Stream << (Memory->isVolatile() ? "volatile " : "");
    if (Memory->isAtomic())
      Stream << toIRString(Memory->getMemOperand().Ordering) << ' ';
    Stream << Memory->getMemorySizeInBits() << " bits, align " << Memory->getAlign().value();
  }
  if (!Text.empty())
    OS << '<' << Text << '>';
}

std::string describeNode(const SelectionDAG &DAG, const SDNode *N) {
  const MachineFunction &MF = DAG.getMachineFunction();
  std::string Text;
  raw_string_ostream OS(Text);
  OS << 't' << N->getPersistentId() << ": ";
  ListSeparator Comma(",");
  for (const EVT VT : N->values()) {
    OS << Comma << VT.getEVTString();
    if (VT.getRegClass())
      OS << ':' << MF.getTarget().getName(table::NameKind::Class, VT.getRegClass());
    else if (VT.getBank())
      OS << ':' << MF.getTarget().getName(table::NameKind::Bank, VT.getBank());
  }
  OS << " = " << nameOpcode(DAG, N);
  printPayload(OS, MF, N);
  printNodeFlags(OS, N->getFlags());
  StringRef Separator = " ";
  for (const SDValue Op : N->ops())
    printValue(OS << std::exchange(Separator, ", "), MF, Op);
  for (const MachineOperand &Operand : N->getDetails().Layout)
    if (!Operand.isVirtualReg())
      printLiteral(OS << std::exchange(Separator, ", "), MF, Operand);
  return Text;
}

static bool isShown(const SDNode &N) { return !is_contained(N.values(), MVT::Literal); }

void printDAG(raw_ostream &OS, const SelectionDAG &DAG) {
  for (const SDNode &N : make_filter_range(DAG.allnodes(), isShown))
    OS << describeNode(DAG, &N) << (N.isDivergent() ? " ; divergent" : "")
       << (&N == DAG.getRoot().getNode() ? " ; root" : "") << '\n';
  for (const SDDbgValue &Each : DAG.dbgValues()) {
    OS << "debug";
    for (const SDDbgValue::Location &Location : Each.Locations) {
      if (Location.Value)
        printValue(OS << ' ', DAG.getMachineFunction(), Location.Value);
      else
        OS << " $noreg";
    }
    for (const MachineOperand &Operand : Each.Operands)
      if (!Operand.isReg())
        printLiteral(OS << ' ', DAG.getMachineFunction(), Operand);
    OS << '\n';
  }
}

/// Graphviz reads entities and escapes even in a quoted label, and refuses bytes that are not
/// UTF-8.
static void writeLabel(raw_ostream &OS, StringRef Text) {
  OS << "label=\"";
  for (const char Each : Text) {
    if (Each == '&')
      OS << "&amp;";
    else if (Each == '"' || Each == '\\')
      OS << '\\' << Each;
    else if (isPrint(Each))
      OS << Each;
    else
      OS << "\\\\" << toHex(StringRef(&Each, 1));
  }
  OS << '"';
}

void writeGraph(raw_ostream &OS, const SelectionDAG &DAG, StringRef Title) {
  writeLabel(OS << "digraph {\n  ", Title);
  OS << ";\n  labelloc=t;\n  node [shape=box, fontname=monospace];\n";
  for (const SDNode &N : make_filter_range(DAG.allnodes(), isShown)) {
    writeLabel(OS << "  t" << N.getPersistentId() << " [", describeNode(DAG, &N));
    OS << (N.isDivergent() ? ", style=filled" : "")
       << (&N == DAG.getRoot().getNode() ? ", peripheries=2" : "") << "];\n";
    for (const SDValue Op : N.ops()) {
      const EVT VT = Op.getValueType();
      if (VT != MVT::Literal)
        OS << "  t" << Op->getPersistentId() << " -> t" << N.getPersistentId()
           << (VT.isData()       ? ""
               : VT == MVT::Glue ? " [style=bold]"
                                 : " [style=dashed]")
           << ";\n";
    }
  }
  OS << "}\n";
}

} // namespace tessel

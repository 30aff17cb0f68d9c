#include "TreeView.h"

#include "Table/Encode/DecisionTree.h"

#include "tessel/Explain/RulePrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace tessel::tblgen {
namespace {

using encode::Decision;
using encode::Decisions;

class TreeView {
public:
  TreeView(raw_ostream &OS, const TargetDescription &Table)
      : OS(OS), Table(Table), Printer(Table) {}

  void print(StringRef Name, ArrayRef<uint32_t> Rules);

private:
  /// Returns the node of the first.
  unsigned printDecisions(const Decisions &List);
  unsigned printDecision(const Decision &Step);
  unsigned printNode(StringRef Label, StringRef Style);
  void printEdge(unsigned From, unsigned To, StringRef Label, StringRef Style = "");

  raw_ostream &OS;
  const TargetDescription &Table;
  RulePrinter Printer;
  unsigned NumNodes = 0;
};

} // namespace

/// Graphviz gives `\`, `"` and `&` a meaning in a label, and limits a line's length.
static std::string quote(StringRef Text) {
  constexpr size_t WrapColumn = 48;
  constexpr size_t MaxSize = 2000;
  const std::string Cut = Text.take_front(MaxSize).str() + (Text.size() > MaxSize ? "..." : "");
  std::string Quoted = "\"";
  size_t Column = 0;
  for (const char C : json::isUTF8(Cut) ? Cut : json::fixUTF8(Cut)) {
    const bool Breaks = C == '\n' || (++Column > WrapColumn && C == ' ');
    Column = Breaks ? 0 : Column;
    if (Breaks)
      Quoted += "\\n";
    else if (C == '"' || C == '\\')
      Quoted += {'\\', C};
    else if (C == '&')
      Quoted += "&amp;";
    else
      Quoted += isASCII(C) && !isPrint(C) ? '?' : C;
  }
  return Quoted + '"';
}

unsigned TreeView::printNode(StringRef Label, StringRef Style) {
  OS << "  n" << NumNodes << " [label=" << quote(Label) << Style << "];\n";
  return NumNodes++;
}

void TreeView::printEdge(unsigned From, unsigned To, StringRef Label, StringRef Style) {
  OS << "  n" << From << " -> n" << To << " [label=" << quote(Label) << Style << "];\n";
}

unsigned TreeView::printDecision(const Decision &Step) {
  const form::Expr Subject = Step.Subject;
  if (!Subject) {
    const form::Rule Matched(Table, Step.Matched);
    return printNode(describeRule(Matched) + "\n" + toShortString(Matched.location()),
                     ", style=filled, fillcolor=palegreen");
  }
  const unsigned Node = printNode(Printer.print(Subject), ", style=rounded");
  for (const Decision::Branch &Each : Step.Branches)
    printEdge(Node, printDecisions(Each.Next),
              Each.Values.empty() ? "yes" : Printer.printValues(Subject, Each.Values));
  return Node;
}

unsigned TreeView::printDecisions(const Decisions &List) {
  const unsigned First = printDecision(List.front());
  unsigned Previous = First;
  for (const Decision &Step : drop_begin(List)) {
    const unsigned Node = printDecision(Step);
    printEdge(std::exchange(Previous, Node), Node, "else", ", style=dashed");
  }
  return First;
}

void TreeView::print(StringRef Name, ArrayRef<uint32_t> Rules) {
  OS << "digraph tree {\n  rankdir=LR;\n  node [shape=box];\n";
  const unsigned Start = printNode(Name, ", shape=ellipse");
  printEdge(Start, printDecisions(encode::TreeBuilder(Table).build(Rules, nullptr)), "");
  OS << "}\n";
}

Error printTreeView(raw_ostream &OS, const TargetDescription &Table, StringRef Name) {
  for (const table::FormMatcher &Each : Table.FormMatchers) {
    if (Table.str(Each.Name) != Name)
      continue;
    TreeView(OS, Table).print(Name,
                              to_vector(seq(Each.Cases.Begin, Each.Cases.Begin + Each.Cases.Size)));
    return Error::success();
  }
  StringRef OpcodeName = Name;
  table::Stage Of = table::Stage::Select;
  for (const table::Stage Each : table::AllStages)
    if (OpcodeName.consume_front(getName(Each).str() + ':'))
      Of = Each;
  const std::optional<unsigned> Opc = Table.find(table::NameKind::Instr, OpcodeName);
  if (!Opc)
    return createStringError("'" + Name + "' is no opcode, and no matcher that a rule uses");
  std::vector<uint32_t> Rules;
  for (const form::Rule Each : form::getRules(Table))
    if (Each.stage() == Of && is_contained(encode::getRootOpcodes(Each), *Opc))
      Rules.push_back(Each.index());
  if (Rules.empty())
    return createStringError(Table.getName() + " has no rule for " + Name);
  TreeView(OS, Table).print(Name, Rules);
  return Error::success();
}

} // namespace tessel::tblgen

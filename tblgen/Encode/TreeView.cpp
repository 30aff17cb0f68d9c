#include "TreeView.h"

#include "DecisionTree.h"

#include "tessel/Explain/RulePrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace tessel::tblgen {
namespace {

class TreeView {
public:
  TreeView(raw_ostream &OS, const TargetDescription &Table) : OS(OS), Printer(Table) {}

  /// Written is the same rule in the table.
  void addRule(const Rule &Added, form::Rule Written);
  void print(StringRef Name, const Expr *Known, bool Optimize);

private:
  /// Returns the node of the first.
  unsigned printDecisions(const Decisions &List);
  unsigned printDecision(const Decision &Step);
  unsigned printNode(StringRef Label, StringRef Style);
  void printEdge(unsigned From, unsigned To, StringRef Label, StringRef Style = "");

  raw_ostream &OS;
  RulePrinter Printer;
  std::vector<const Rule *> Rules;
  DenseMap<const Rule *, form::Rule> Forms;
  DenseMap<const Expr *, form::Expr> Subjects;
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

void TreeView::addRule(const Rule &Added, form::Rule Written) {
  Rules.push_back(&Added);
  Forms.try_emplace(&Added, Written);
  for (const auto &[Place, Own] : enumerate(Added.Tests))
    Subjects[Own.Subject] = Written.test(Place).Subject;
}

unsigned TreeView::printNode(StringRef Label, StringRef Style) {
  OS << "  n" << NumNodes << " [label=" << quote(Label) << Style << "];\n";
  return NumNodes++;
}

void TreeView::printEdge(unsigned From, unsigned To, StringRef Label, StringRef Style) {
  OS << "  n" << From << " -> n" << To << " [label=" << quote(Label) << Style << "];\n";
}

unsigned TreeView::printDecision(const Decision &Step) {
  if (Step.Matched) {
    const form::Rule Matched = Forms.at(Step.Matched);
    return printNode(describeRule(Matched) + "\n" + toShortString(Matched.location()),
                     ", style=filled, fillcolor=palegreen");
  }
  const form::Expr Subject = Subjects.at(Step.Subject);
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

void TreeView::print(StringRef Name, const Expr *Known, bool Optimize) {
  OS << "digraph tree {\n  rankdir=LR;\n  node [shape=box];\n";
  const unsigned Start = printNode(Name, ", shape=ellipse");
  printEdge(Start, printDecisions(buildDecisionTree(Rules, Known, Optimize)), "");
  OS << "}\n";
}

Error printTreeView(raw_ostream &OS, const RuleSet &Rules, const TargetDescription &Table,
                    StringRef Name, bool Optimize) {
  TreeView View(OS, Table);
  for (const auto &[Each, Written] : zip(Rules.Matchers, Table.FormMatchers)) {
    if (Table.str(Written.Name) != Name)
      continue;
    for (const auto &[Place, Case] : enumerate(Each.Cases))
      View.addRule(Case, form::Rule(Table, Written.Cases.Begin + Place));
    View.print(Name, nullptr, Optimize);
    return Error::success();
  }
  StringRef OpcodeName = Name;
  const bool Combines = OpcodeName.consume_front("combine:");
  const std::optional<unsigned> Opc = Table.find(table::NameKind::Instr, OpcodeName);
  if (!Opc)
    return createStringError("'" + Name + "' is no opcode, and no matcher that a rule uses");
  const Expr *RootOpcode = nullptr;
  for (const auto &[Index, Each] : enumerate(Rules.Rules))
    for (const Test &Own : Each.Tests)
      if (Own.Subject->isAsk(Query::Opcode) && Own.Subject->Args.front()->K == Expr::Subject &&
          is_contained(Own.Values, *Opc) && Each.Combines == Combines) {
        RootOpcode = Own.Subject;
        View.addRule(Each, form::Rule(Table, Index));
      }
  if (!RootOpcode)
    return createStringError(Table.getName() + " has no rule for " + Name);
  View.print(Name, RootOpcode, Optimize);
  return Error::success();
}

} // namespace tessel::tblgen

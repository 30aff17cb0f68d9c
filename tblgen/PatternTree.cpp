#include "PatternTree.h"

using namespace llvm;

namespace tessel::tblgen {

static constexpr unsigned MaxDepth = 100;
static constexpr size_t MaxForms = 4096;
static constexpr size_t MaxExpansions = 100000;

using Forms = std::vector<PatternNode>;

StringRef PatternNode::getName() const {
  const auto Found = find_if(Names, [](StringRef Name) { return !Name.contains('#'); });
  return Found == Names.end() ? StringRef() : *Found;
}

std::string PatternNode::describe() const {
  if (!getName().empty())
    return "$" + getName().str();
  if (Integer)
    return std::to_string(*Integer);
  return Operator ? Operator->getName().str() : "an operand";
}

static bool isConstraint(const Record &Def) {
  if (Def.isSubClassOf("PatFrags") || Def.isSubClassOf("ComplexPattern"))
    return false;
  return Def.isSubClassOf("ValueType") || Def.isSubClassOf("DAGOperand") ||
         Def.isSubClassOf("ValueOn") || Def.isSubClassOf("RegisterBank");
}

static PatternNode parse(const Init *Value, StringRef Name, StringRef Scope, unsigned Depth);

static PatternNode parseDag(const DagInit &Dag, StringRef Scope, unsigned Depth) {
  const Record *Operator = asDef(Dag.getOperator());
  if (!Operator)
    fail("'" + Dag.getOperator()->getAsString() + "' is no operator");
  PatternNode Node;
  for (unsigned Index = 0; Index != Dag.getNumArgs(); ++Index)
    Node.Children.push_back(parse(Dag.getArg(Index), Dag.getArgNameStr(Index), Scope, Depth + 1));
  // An Operand with several parts may be written with them, like a complex pattern.
  const bool IsCast = isConstraint(*Operator) && !Operator->isSubClassOf("Operand");
  if (IsCast || Operator->getName() == "through_copies") {
    if (Node.Children.size() != 1)
      fail("'" + Operator->getName() + "' takes one operand, not " + Twine(Node.Children.size()));
    Node = PatternNode(std::move(Node.Children.front()));
    if (IsCast)
      Node.Constraints.push_back(Operator);
    Node.ThroughCopies |= !IsCast;
  } else {
    Node.Operator = Operator;
  }
  if (Dag.getName())
    Node.Names.push_back((Scope + Dag.getNameStr()).str());
  return Node;
}

static PatternNode parse(const Init *Value, StringRef Name, StringRef Scope, unsigned Depth) {
  if (Depth > MaxDepth)
    fail("the pattern is nested more than " + Twine(MaxDepth) + " deep");
  PatternNode Node;
  if (const auto *Dag = dyn_cast<DagInit>(Value)) {
    Node = parseDag(*Dag, Scope, Depth);
  } else if (const Record *Def = asDef(Value)) {
    // With no name, a type is the operand of sext_inreg, and a class that of REG_SEQUENCE.
    if (isConstraint(*Def) && !Name.empty())
      Node.Constraints.push_back(Def);
    else if (!is_contained({"node", "srcvalue", "unknown"}, Def->getName()))
      Node.Operator = Def;
  } else if (const auto *Code = dyn_cast<StringInit>(Value)) {
    Node.Code = Code->getValue();
  } else if (!isa<UnsetInit>(Value)) {
    const auto *Integer = dyn_cast_or_null<IntInit>(
        Value->convertInitializerTo(IntRecTy::get(Value->getRecordKeeper())));
    if (!Integer)
      fail("'" + Value->getAsString() + "' cannot stand in a pattern");
    Node.Integer = Integer->getValue();
  }
  if (!Name.empty())
    Node.Names.push_back((Scope + Name).str());
  return Node;
}

/// Node with each choice of one form for each child.
static Forms combine(const PatternNode &Node, function_ref<Forms(const PatternNode &)> FormsOf) {
  Forms Combined = {Node};
  for (const auto &[Index, Child] : enumerate(Node.Children)) {
    const Forms Choices = FormsOf(Child);
    if (Combined.size() * Choices.size() > MaxForms)
      unusable("it stands for more than " + Twine(MaxForms) + " patterns");
    Forms Next;
    for (const PatternNode &Partial : Combined) {
      for (const PatternNode &Choice : Choices)
        Next.emplace_back(Partial).Children[Index] = Choice;
    }
    Combined = std::move(Next);
  }
  return Combined;
}

/// Gives Inner what was written on the node that it replaces.
static void inherit(PatternNode &Inner, const PatternNode &Outer) {
  append_range(Inner.Names, Outer.Names);
  append_range(Inner.Constraints, Outer.Constraints);
  append_range(Inner.Fragments, Outer.Fragments);
  Inner.ThroughCopies |= Outer.ThroughCopies;
}

static void lookThroughCopies(PatternNode &Node) {
  for (PatternNode &Child : Node.Children) {
    Child.ThroughCopies |= Child.Operator != nullptr;
    lookThroughCopies(Child);
  }
}

namespace {

class FragmentExpander {
public:
  explicit FragmentExpander(bool IsOutput) : IsOutput(IsOutput) {}

  Forms expand(const PatternNode &Node);

private:
  Forms expandFragment(const PatternNode &Use);
  void substitute(PatternNode &Body, const DagInit &Parameters, StringRef Scope,
                  const PatternNode &Use);
  void count();

  bool IsOutput;
  unsigned NumScopes = 0;
  size_t Work = 0;
  SmallVector<const Record *> Open;
};

} // namespace

/// Fragments that each use the next one twice would otherwise take exponential time.
void FragmentExpander::count() {
  if (++Work > MaxExpansions)
    unusable("its fragments expand to more than " + Twine(MaxExpansions) + " nodes");
}

Forms FragmentExpander::expand(const PatternNode &Node) {
  count();
  if (Node.isNamed("null_frag"))
    return {};
  if (IsOutput && Node.is("PatFrags") && Node.Children.empty() && !Node.Names.empty()) {
    // `simm5:$k` in an output is $k, put through the leaf's transform if it has one.
    PatternNode Leaf = Node;
    Leaf.Operator = nullptr;
    const Record *Transform = getDef(*Node.Operator, "OperandTransform");
    if (!Transform || Transform->getName() == "NOOP_SDNodeXForm")
      return {Leaf};
    PatternNode Call;
    Call.Operator = Transform;
    Call.Children = {Leaf};
    return {Call};
  }
  Forms Choices = combine(Node, [&](const PatternNode &Child) { return expand(Child); });
  if (!Node.is("PatFrags"))
    return Choices;
  Forms Expanded;
  for (const PatternNode &Use : Choices)
    append_range(Expanded, expandFragment(Use));
  if (Expanded.size() > MaxForms)
    unusable("it stands for more than " + Twine(MaxForms) + " patterns");
  return Expanded;
}

Forms FragmentExpander::expandFragment(const PatternNode &Use) {
  const Record &Fragment = *Use.Operator;
  if (is_contained(Open, &Fragment) || Open.size() == MaxDepth)
    fail("the fragment " + Fragment.getName() + " contains itself, or is nested too deep");
  const auto *Parameters = getField<DagInit>(Fragment, "Operands");
  const auto *Bodies = getField<ListInit>(Fragment, "Fragments");
  if (!Parameters || !Bodies)
    fail("the fragment has no operands or no body", &Fragment);
  if (Parameters->getNumArgs() != Use.Children.size())
    fail("'" + Fragment.getName() + "' takes " + Twine(Parameters->getNumArgs()) +
         " operands, not " + Twine(Use.Children.size()));
  const std::string Scope = std::to_string(++NumScopes) + "#";
  Forms Expanded;
  Open.push_back(&Fragment);
  for (const Init *Body : *Bodies)
    append_range(Expanded, expand(parse(Body, "", Scope, 0)));
  Open.pop_back();
  for (PatternNode &Body : Expanded) {
    substitute(Body, *Parameters, Scope, Use);
    Body.Fragments.push_back({&Fragment, Scope});
    if (isSet(Fragment, "GIIgnoreCopies"))
      lookThroughCopies(Body);
    inherit(Body, Use);
  }
  return Expanded;
}

void FragmentExpander::substitute(PatternNode &Body, const DagInit &Parameters, StringRef Scope,
                                  const PatternNode &Use) {
  count();
  for (PatternNode &Child : Body.Children)
    substitute(Child, Parameters, Scope, Use);
  for (unsigned Index = 0; Index != Parameters.getNumArgs(); ++Index) {
    if (!is_contained(Body.Names, (Scope + Parameters.getArgNameStr(Index)).str()))
      continue;
    const PatternNode &Argument = Use.Children[Index];
    if (Body.Operator && !Argument.Operator && !Argument.Integer) {
      // The fragment says more of the operand than its user does, as in `imm:$k`.
      inherit(Body, Argument);
    } else {
      PatternNode Replacement = Argument;
      inherit(Replacement, Body);
      Body = std::move(Replacement);
    }
    return;
  }
}

Forms readInput(const Init *Input) {
  return FragmentExpander(false).expand(parse(Input, "", "", 0));
}

PatternNode readOutput(const Init *Output) {
  Forms Expanded = FragmentExpander(true).expand(parse(Output, "", "", 0));
  if (Expanded.size() != 1)
    fail("an output must stand for one pattern, not " + Twine(Expanded.size()));
  return std::move(Expanded.front());
}

static bool commutes(const PatternNode &Node) {
  if (!Node.Operator || Node.Children.size() < 2)
    return false;
  // Constants are kept on the right.
  const PatternNode &Right = Node.Children[1];
  if (Right.Integer || Right.isNamed("imm") || Right.isNamed("immAllOnesV") ||
      Right.isNamed("immAllZerosV"))
    return false;
  return hasDefNamed(*Node.Operator, "Properties", "SDNPCommutative") ||
         hasDefNamed(*Node.Operator, "IntrProperties", "Commutative") ||
         (isSet(*Node.Operator, "isPreISelOpcode") && isSet(*Node.Operator, "isCommutable"));
}

Forms getCommutedForms(const PatternNode &Pattern) {
  Forms All = combine(Pattern, getCommutedForms);
  if (commutes(Pattern)) {
    for (size_t Index = 0, Count = All.size(); Index != Count; ++Index) {
      PatternNode Swapped = All[Index];
      std::swap(Swapped.Children[0], Swapped.Children[1]);
      All.push_back(std::move(Swapped));
    }
  }
  return All;
}

} // namespace tessel::tblgen

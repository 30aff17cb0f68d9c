#include "PatternTree.h"

using namespace llvm;

namespace tessel::tblgen {

static constexpr unsigned MaxDepth = 100;
static constexpr size_t MaxNodes = 1000;
/// Over all the forms of a pattern and the steps that make them.
static constexpr size_t MaxNodesMade = 1000000;

using Forms = std::vector<PatternNode>;

StringRef PatternNode::getName() const {
  const auto Found = find_if(Names, [](StringRef Name) { return !Name.contains('#'); });
  return Found == Names.end() ? StringRef() : *Found;
}

bool PatternNode::isOperandLeaf() const {
  return is("SDNode") &&
         (is_contained({"timm", "bb", "cond", "vt", "mcsym"}, Operator->getName()) ||
          getText(*Operator, "Opcode").starts_with("ISD::Target"));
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

[[noreturn]] static void refuseSize() {
  unusable(Cause::OverLimit, "it has more than " + Twine(MaxNodes) + " nodes");
}

namespace {

class TreeReader {
public:
  explicit TreeReader(StringRef Scope = "") : Scope(Scope) {}

  PatternNode parse(const Init *Value, StringRef Name = "", unsigned Depth = 0);

private:
  PatternNode parseDag(const DagInit &Dag, unsigned Depth);

  StringRef Scope;
  /// Dags are shared, so a short text can stand for an enormous tree.
  size_t NumNodes = 0;
};

} // namespace

PatternNode TreeReader::parseDag(const DagInit &Dag, unsigned Depth) {
  const Record *Operator = asDef(Dag.getOperator());
  if (!Operator)
    fail("'" + Dag.getOperator()->getAsString() + "' is no operator");
  PatternNode Node;
  for (unsigned Index = 0; Index != Dag.getNumArgs(); ++Index)
    Node.Children.push_back(parse(Dag.getArg(Index), Dag.getArgNameStr(Index), Depth + 1));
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

PatternNode TreeReader::parse(const Init *Value, StringRef Name, unsigned Depth) {
  if (Depth > MaxDepth)
    fail("the pattern is nested more than " + Twine(MaxDepth) + " deep");
  if (++NumNodes > MaxNodes)
    refuseSize();
  PatternNode Node;
  if (const auto *Dag = dyn_cast<DagInit>(Value)) {
    Node = parseDag(*Dag, Depth);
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

static size_t countNodes(const PatternNode &Node) {
  size_t Count = 1;
  for (const PatternNode &Child : Node.Children)
    Count += countNodes(Child);
  return Count;
}

static void checkForms(size_t Count) {
  if (Count > MaxForms)
    unusable(Cause::OverLimit, "it stands for more than " + Twine(MaxForms) + " patterns");
}

namespace {

/// Counts the nodes that are copied for one pattern. Fragments that each use the next one twice
/// would otherwise take exponential time.
class Budget {
public:
  void spend(const PatternNode &Copied) {
    const size_t Size = countNodes(Copied);
    if (Size > MaxNodes)
      refuseSize();
    Spent += Size;
    if (Spent > MaxNodesMade)
      unusable(Cause::OverLimit,
               "its forms take more than " + Twine(MaxNodesMade) + " nodes in all");
  }

private:
  size_t Spent = 0;
};

} // namespace

/// Node with each choice of one form for each child. The last child varies fastest.
static Forms combine(PatternNode Node, Budget &Work, function_ref<Forms(PatternNode)> FormsOf) {
  SmallVector<Forms, 4> Choices;
  size_t Count = 1;
  for (PatternNode &Child : Node.Children) {
    Choices.push_back(FormsOf(std::exchange(Child, {})));
    checkForms(Count *= Choices.back().size());
  }
  Forms Combined(Count, Node);
  for (const auto &[Number, Form] : enumerate(Combined)) {
    size_t Digits = Number;
    for (const auto &[Child, Own] : reverse(zip_equal(Form.Children, Choices))) {
      Child = Count == 1 ? std::move(Own.front()) : Own[Digits % Own.size()];
      Digits /= Own.size();
    }
    Work.spend(Form);
  }
  return Combined;
}

/// Gives Inner what was written on the node that it replaces.
static void inherit(PatternNode &Inner, const PatternNode &Outer) {
  append_range(Inner.Names, Outer.Names);
  append_range(Inner.Constraints, Outer.Constraints);
  append_range(Inner.Fragments, Outer.Fragments);
  Inner.ThroughCopies |= Outer.ThroughCopies;
  Inner.IsImmediate |= Outer.IsImmediate;
}

static void lookThroughCopies(PatternNode &Node, bool IgnoresCopies) {
  for (const FragmentUse &Use : reverse(Node.Fragments))
    IgnoresCopies = getBit(*Use.Def, "GIIgnoreCopies").value_or(IgnoresCopies);
  for (PatternNode &Child : Node.Children) {
    Child.ThroughCopies |= IgnoresCopies && Child.Operator;
    lookThroughCopies(Child, IgnoresCopies);
  }
}

namespace {

class FragmentExpander {
public:
  explicit FragmentExpander(bool IsOutput) : IsOutput(IsOutput) {}

  Forms expand(PatternNode Node);

private:
  Forms expandFragment(const PatternNode &Use);
  void substitute(PatternNode &Body, const DagInit &Parameters, StringRef Scope,
                  const PatternNode &Use);

  bool IsOutput;
  unsigned NumScopes = 0;
  Budget Work;
  SmallVector<const Record *> Open;
};

} // namespace

Forms FragmentExpander::expand(PatternNode Node) {
  if (Node.isNamed("null_frag"))
    return {};
  if (IsOutput && Node.is("PatFrags") && Node.Children.empty() && !Node.Names.empty()) {
    // `simm5:$k` in an output is $k, put through the leaf's transform if it has one.
    PatternNode Leaf = Node;
    Leaf.Operator = nullptr;
    Leaf.IsImmediate = Node.is("ImmLeaf");
    const Record *Transform = getDef(*Node.Operator, "OperandTransform");
    if (!Transform || Transform->getName() == "NOOP_SDNodeXForm")
      return {Leaf};
    PatternNode Call;
    Call.Operator = Transform;
    Call.Children = {Leaf};
    return {Call};
  }
  Node.IsImmediate |= IsOutput && Node.isConstantLeaf();
  const bool IsFragment = Node.is("PatFrags");
  Forms Choices =
      combine(std::move(Node), Work, [&](PatternNode Child) { return expand(std::move(Child)); });
  if (!IsFragment)
    return Choices;
  Forms Expanded;
  for (const PatternNode &Use : Choices) {
    std::ranges::move(expandFragment(Use), std::back_inserter(Expanded));
    checkForms(Expanded.size());
  }
  return Expanded;
}

Forms FragmentExpander::expandFragment(const PatternNode &Use) {
  const Record &Fragment = *Use.Operator;
  if (is_contained(Open, &Fragment))
    fail("the fragment " + Fragment.getName() + " contains itself");
  if (Open.size() == MaxDepth)
    fail("fragments are nested more than " + Twine(MaxDepth) + " deep");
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
    std::ranges::move(expand(TreeReader(Scope).parse(Body)), std::back_inserter(Expanded));
  Open.pop_back();
  for (PatternNode &Body : Expanded) {
    substitute(Body, *Parameters, Scope, Use);
    Body.Fragments.push_back({&Fragment, Scope});
    Work.spend(Body);
    inherit(Body, Use);
  }
  return Expanded;
}

void FragmentExpander::substitute(PatternNode &Body, const DagInit &Parameters, StringRef Scope,
                                  const PatternNode &Use) {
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
      Work.spend(Argument);
      PatternNode Replacement = Argument;
      inherit(Replacement, Body);
      Body = std::move(Replacement);
    }
    return;
  }
  // Any other name in an output's fragment is one of the input's.
  if (IsOutput && Body.Children.empty() && !Body.is("Instruction"))
    for (std::string &Name : Body.Names)
      if (StringRef(Name).starts_with(Scope))
        Name.erase(0, Scope.size());
}

Forms readInput(const Init *Input, bool IgnoresCopies) {
  Forms Expanded = FragmentExpander(false).expand(TreeReader().parse(Input));
  for (PatternNode &Each : Expanded)
    lookThroughCopies(Each, IgnoresCopies);
  return Expanded;
}

const PatternNode *findNamed(const PatternNode &Node, StringRef Name) {
  if (is_contained(Node.Names, Name))
    return &Node;
  for (const PatternNode &Child : Node.Children)
    if (const PatternNode *Found = findNamed(Child, Name))
      return Found;
  return nullptr;
}

static void addAlias(PatternNode &Node, StringRef Scoped, StringRef Name) {
  if (is_contained(Node.Names, Scoped))
    Node.Names.push_back(Name.str());
  for (PatternNode &Child : Node.Children)
    addAlias(Child, Scoped, Name);
}

static void exposeInFragments(PatternNode &Node, StringRef Name) {
  for (const FragmentUse &Use : Node.Fragments)
    if (!getField<DagInit>(*Use.Def, "Operands")->getArgNo(Name))
      addAlias(Node, Use.Scope + Name.str(), Name);
  for (PatternNode &Child : Node.Children)
    exposeInFragments(Child, Name);
}

void exposeName(PatternNode &Input, StringRef Name) {
  if (!Name.empty() && !findNamed(Input, Name))
    exposeInFragments(Input, Name);
}

PatternNode readOutput(const Init *Output) {
  Forms Expanded = FragmentExpander(true).expand(TreeReader().parse(Output));
  if (Expanded.size() != 1)
    fail("an output must stand for one pattern, not " + Twine(Expanded.size()));
  return std::move(Expanded.front());
}

static bool commutes(const PatternNode &Node) {
  if (!Node.Operator || Node.Children.size() < 2)
    return false;
  // Constants are kept on the right.
  const PatternNode &Right = Node.Children[1];
  if (Right.Integer || Right.isNamed("imm") || Right.isVectorFill())
    return false;
  return hasDefNamed(*Node.Operator, "Properties", "SDNPCommutative") ||
         hasDefNamed(*Node.Operator, "IntrProperties", "Commutative") ||
         (isSet(*Node.Operator, "isPreISelOpcode") && isSet(*Node.Operator, "isCommutable"));
}

size_t countCommutedForms(const PatternNode &Pattern) {
  size_t Count = commutes(Pattern) ? 2 : 1;
  for (const PatternNode &Child : Pattern.Children)
    Count = std::min(Count * countCommutedForms(Child), MaxForms + 1);
  return Count;
}

static Forms commute(PatternNode Pattern, Budget &Work) {
  const bool Commutes = commutes(Pattern);
  Forms All = combine(std::move(Pattern), Work,
                      [&](PatternNode Child) { return commute(std::move(Child), Work); });
  if (Commutes) {
    for (size_t Index = 0, Count = All.size(); Index != Count; ++Index) {
      PatternNode Swapped = All[Index];
      std::swap(Swapped.Children[0], Swapped.Children[1]);
      All.push_back(std::move(Swapped));
    }
  }
  return All;
}

Forms getCommutedForms(const PatternNode &Pattern) {
  Budget Work;
  return commute(Pattern, Work);
}

} // namespace tessel::tblgen

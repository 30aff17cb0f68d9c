#include "InlinePattern.h"

#include "TypeInference.h"

using namespace llvm;

namespace tessel::tblgen {

static PatternNode makeName(StringRef Name) {
  PatternNode Leaf;
  if (!Name.empty())
    Leaf.Names.push_back(Name.str());
  return Leaf;
}

static PatternNode makeOperation(const Record *Operator, std::vector<PatternNode> Children = {}) {
  PatternNode Node;
  Node.Operator = Operator;
  Node.Children = std::move(Children);
  return Node;
}

/// The name, put through the transform of the leaf that binds it.
static PatternNode makeArgument(const PatternNode &Bound, StringRef Name) {
  for (const FragmentUse &Use : reverse(Bound.Fragments))
    if (const Record *Transform = getDef(*Use.Def, "OperandTransform");
        Transform && Transform->getName() != "NOOP_SDNodeXForm")
      return makeOperation(Transform, {makeName(Name)});
  return makeName(Name);
}

static PatternNode makeInstr(const Instruction &Instr, const PatternNode &Matched) {
  PatternNode Node = makeOperation(Instr.Def);
  for (const NamedOperand &Operand : Instr.Ins) {
    if (const PatternNode *Bound = findNamed(Matched, Operand.Name)) {
      Node.Children.push_back(makeArgument(*Bound, Operand.Name));
    } else if (!Operand.Default) {
      for (const MachineSlot &Part :
           ArrayRef(Instr.Slots).slice(Operand.FirstSlot, Operand.NumSlots)) {
        const PatternNode *BoundPart = findNamed(Matched, Part.Name);
        if (!BoundPart)
          fail("the operand $" + Operand.Name + " does not appear in the pattern");
        Node.Children.push_back(makeArgument(*BoundPart, Part.Name));
      }
    }
  }
  return Node;
}

std::vector<PatternNode> makeInlineOutputs(const TargetModel &Target, const Instruction &Instr,
                                           PatternNode &Input) {
  for (const NamedOperand &Operand : Instr.Ins)
    exposeName(Input, Operand.Name);
  if (!Input.isNamed("set"))
    return {makeInstr(Instr, Input)};
  const auto RequireInDefs = [&](const PatternNode &Reg) {
    if (!is_contained(Instr.ImplicitDefs, Target.Registers.idOf(*Reg.Operator)))
      fail("the pattern sets " + Reg.describe() + ", which is missing from Defs");
  };
  // A register after the node's last result is one that the instruction merely clobbers.
  const size_t NumResults = countResults(Target, Input.Children.back(), Input.Children.size() - 1);
  while (Input.Children.size() - 1 > std::max<size_t>(NumResults, 1) &&
         Input.Children.end()[-2].is("Register")) {
    RequireInDefs(Input.Children.end()[-2]);
    Input.Children.erase(Input.Children.end() - 2);
  }
  const MutableArrayRef<PatternNode> Results = MutableArrayRef(Input.Children).drop_back();
  PatternNode Set = makeOperation(Input.Operator);
  for (const NamedOperand &Out : Instr.Outs)
    if (!Out.Default)
      Set.Children.push_back(makeName(findNamed(Input, Out.Name) ? Out.Name : ""));
  Set.Children.push_back(makeInstr(Instr, Input.Children.back()));
  std::vector<PatternNode> Outputs = {Set.Children.size() == 1 ? Set.Children.front() : Set};
  for (PatternNode &Result : Results) {
    if (!Result.is("Register")) {
      if (none_of(Instr.Outs,
                  [&](const NamedOperand &Out) { return Out.Name == Result.getName(); }))
        fail("the pattern sets " + Result.describe() +
             ", which is not among the instruction's outs");
      continue;
    }
    RequireInDefs(Result);
    Result.Names = {Result.describe()};
    Outputs.push_back(makeOperation(Input.Operator,
                                    {makeName(Result.getName()), makeOperation(Result.Operator)}));
  }
  return Outputs;
}

} // namespace tessel::tblgen

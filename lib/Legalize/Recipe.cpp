#include "Recipe.h"

namespace tessel::legalize {

Recipe::Recipe(const TargetDescription &Target, unsigned Rule) {
  const form::Rule Form(Target, Rule);
  NumLocals = Form.numLocals();
  const auto GetLocal = [](auto Step, unsigned Index) {
    return static_cast<uint32_t>(Step.expr(Index).value());
  };
  for (const form::Action Each : Form.actions()) {
    switch (Each.kind()) {
    case bytecode::Op::SetOperand:
    case bytecode::Op::SetImm:
      break;
    case bytecode::Op::NewValue:
      NewValues.push_back(
          {static_cast<uint32_t>(Each.number(0)),
           Each.number(3) ? Target.Shapes[Each.number(3)] : LLT(), GetLocal(Each, 1),
           Each.number(5) ? std::optional<unsigned>(Each.number(5) - 1) : std::nullopt});
      break;
    case bytecode::Op::BuildGeneric:
      Steps.push_back({Step::Build, static_cast<Opcode>(Each.number(0)), Each.number(2) != 0,
                       GetLocal(Each, 1)});
      for (const form::Item Item : Each.items()) {
        if (Item.kind() == bytecode::Item::RestOf)
          Fault = "its rule passes on any number of operands";
        else if (Item.kind() == bytecode::Item::Intrinsic)
          Steps.back().Operands.push_back(
              {Operand::Intrinsic, static_cast<uint32_t>(Item.number(0))});
        else
          Steps.back().Operands.push_back(
              {Item.kind() == bytecode::Item::Def ? Operand::Def : Operand::Use,
               GetLocal(Item, 0)});
      }
      break;
    case bytecode::Op::ReplaceReg:
      Steps.push_back(
          {.Kind = Step::Replace,
           .Operands = {{Operand::Use, GetLocal(Each, 0)}, {Operand::Use, GetLocal(Each, 1)}}});
      break;
    default:
      Fault = "its rule does what only a combine rule may";
    }
  }
}

} // namespace tessel::legalize

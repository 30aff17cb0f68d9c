// Holds the generic opcodes' semantics against an evaluator that shares nothing with them.
#include "../Analysis/ConcreteEvaluator.h"
#include "../Analysis/RandomFunction.h"
#include "TestFunction.h"

#include "tessel/MIR/MIRPrinter.h"
#include "tessel/Semantics/Evaluator.h"
#include "tessel/Semantics/Executor.h"

#include <gtest/gtest.h>

#include <set>

using namespace llvm;
using namespace tessel;
using namespace tessel::semantics;
using test::ConcreteEvaluator;

/// None if an input is poison or comes from outside.
static std::optional<Instance> makeInstance(const MachineFunction &MF, const MachineInstr &MI,
                                            const ConcreteEvaluator &Reference, TermPool &Terms) {
  Instance Instr = {.Opc = MI.getOpcode(),
                    .NumResults = MI.getNumDefs(),
                    .Flags = Terms.constant(32, MI.getFlags())};
  for (const MachineOperand &Each : MI.operands()) {
    if (Each.isPhysicalReg() || Each.Kind >= OperandKind::Intrinsic)
      return std::nullopt;
    if (!Each.isVirtualReg()) {
      Instr.Operands.push_back(Operand::immediate(Terms.constant(64, Each.Value)));
      continue;
    }
    const LLT Type = MF.getType(Each.getReg());
    if (Each.isDef()) {
      Instr.Operands.push_back(Operand::result(Type.getSizeInBits(), Type.getNumElements()));
      continue;
    }
    Term Whole = Term::None;
    for (const ConcreteEvaluator::Element &Lane : Reference.get(Each.getReg())) {
      if (!Lane)
        return std::nullopt;
      // The reference takes the low bit of a wide carry, where the semantics wants zero or one.
      if (MI.getNumDefs() == 2 && Instr.Operands.size() == 4 && *Lane > 1)
        return std::nullopt;
      Whole = Terms.concat(Whole, Terms.constant(APInt(Type.getScalarSizeInBits(), *Lane)));
    }
    Instr.Operands.push_back(Operand::value(Whole, Type.getNumElements()));
  }
  return Instr;
}

static bool agrees(const ConcreteValue &Ours, const ConcreteEvaluator::Value &Reference) {
  const unsigned Width = Ours.Bits.getBitWidth() / Reference.size();
  return all_of(enumerate(Reference), [&](const auto &Entry) {
    const auto Lane = [&](const APInt &Whole) {
      return Whole.extractBitsAsZExtValue(Width, Entry.index() * Width);
    };
    const ConcreteEvaluator::Element &Expected = Entry.value();
    return Expected ? !Lane(Ours.Poison) && !((Lane(Ours.Bits) ^ *Expected) & ~Lane(Ours.Undefined))
                    : Lane(Ours.Poison | Ours.Undefined) != 0;
  });
}

TEST(GenericOpcodes, AgreeWithAnIndependentEvaluator) {
  Definitions Defs(test::getAMDGPU().getDescription());
  std::set<Opcode> Compared;
  std::map<std::string, std::string> Faults;
  for (unsigned Seed = 0; Seed != 500; ++Seed) {
    const test::TestFunction F(test::makeRandomFunction(Seed));
    ConcreteEvaluator Reference(F.MF);
    Reference.runBlock(0, 0, Seed % 256);
    Reference.runBlock(1, 0, Seed % 256);
    for (const BlockId Block : {0, 1})
      for (const MachineInstr &MI : F.MF.getBlock(Block)) {
        TermPool Terms;
        Executor Machine(Defs, F.MF.getSubtarget(), Terms);
        const std::optional<Instance> Instr = makeInstance(F.MF, MI, Reference, Terms);
        if (!Instr || !Machine.hasMeaning(*Instr) || F.MF.getDesc(MI).is(table::MayLoad))
          continue;
        PhysicalState State;
        Expected<Outcome> Done = Machine.execute(*Instr, State);
        ASSERT_TRUE(!!Done) << describeInstr(F.MF, MI) << ": " << toString(Done.takeError());
        Evaluator Values(Terms, Done->Results);
        Values.run(Seed, nullptr);
        for (const auto &[Def, Result] : zip(MI.defs(), Done->Results))
          if (!agrees(Values[Result], Reference.get(Def.getReg())))
            Faults[F.MF.getOpcodeName(MI).str()] =
                "seed " + std::to_string(Seed) + ": " + describeInstr(F.MF, MI);
        Compared.insert(MI.getOpcode());
      }
  }
  EXPECT_EQ(Faults, decltype(Faults)());
  EXPECT_GE(Compared.size(), 70U);
}

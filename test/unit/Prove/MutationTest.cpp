// Plants faults in the normal form of rules that are proved. A prover whose proofs were vacuous
// would go on proving them.
#include "AMDGPUTarget.h"
#include "RISCVTarget.h"

#include "tessel/Prove/Prover.h"
#include "tessel/Prove/RuleKind.h"

#include <gtest/gtest.h>

#include <random>

using namespace llvm;
using namespace tessel;
using namespace tessel::prove;

namespace {

/// A copy of a table whose rules can be changed.
class Mutator {
public:
  explicit Mutator(StringRef Original)
      : Words(Original.size() / sizeof(uint64_t) + 1), Target(copy(Original)) {}

  /// Gives an instruction of the output another opcode, or changes an immediate or a register.
  bool mutate(form::Rule Rule) {
    const table::Slice Actions = Target.Forms[Rule.index()].Actions;
    const table::FormStep &Step = Target.FormActions[Actions.Begin + Random() % Actions.Size];
    if (static_cast<bytecode::Op>(Step.Kind) != bytecode::Op::Build || Step.Items.Size == 0)
      return false;
    if (Random() % 3 == 0)
      return changeOpcode(getField(Step).Number);
    const table::FormStep &Item = Target.FormItems[Step.Items.Begin + Random() % Step.Items.Size];
    if (static_cast<bytecode::Item>(Item.Kind) == bytecode::Item::SmallImm) {
      getField(Item).Number ^= 1;
      return isRead(getField(Step).Number, &Item - &Target.FormItems[Step.Items.Begin]);
    }
    const table::FormStep &Other = Target.FormItems[Step.Items.Begin + Random() % Step.Items.Size];
    if (static_cast<bytecode::Item>(Item.Kind) != bytecode::Item::Use || Other.Kind != Item.Kind ||
        getField(Item).Value == getField(Other).Value)
      return false;
    getField(Item) = getField(Other);
    return true;
  }

  void undo() {
    for (const auto &[Field, Old] : reverse(Saved))
      *Field = Old;
    Saved.clear();
  }

private:
  std::vector<uint64_t> Words;

public:
  const TargetDescription Target;
  std::mt19937 Random{1};

private:
  StringRef copy(StringRef Original) {
    std::memcpy(Words.data(), Original.data(), Original.size());
    return {reinterpret_cast<const char *>(Words.data()), Original.size()};
  }

  table::FormField &getField(const table::FormStep &Step) {
    auto &Field = const_cast<table::FormField &>(Target.FormFields[Step.Fields.Begin]);
    Saved.emplace_back(&Field, Field);
    return Field;
  }

  /// Whether the operand is more than a hint, such as a cache policy.
  bool isRead(Opcode Opc, size_t Operand) const {
    return !Target.Instrs[Opc].is(table::MayLoad | table::MayStore) || Operand <= 2;
  }

  bool changeOpcode(int32_t &Opc) {
    const auto Classes = [&](const table::Instr &Desc) {
      return map_range(Target.getOperands(Desc), [](table::Operand Each) { return Each.Class; });
    };
    const table::Instr &Old = Target.Instrs[Opc];
    std::vector<int32_t> Alike;
    for (const auto &[Index, Desc] : enumerate(Target.Instrs))
      if (Index >= TargetOpcode::FirstTargetOpcode && &Desc != &Old && Desc.Flags == Old.Flags &&
          Desc.NumDefs == Old.NumDefs && equal(Classes(Desc), Classes(Old)))
        Alike.push_back(Index);
    if (!Alike.empty())
      Opc = Alike[Random() % Alike.size()];
    return !Alike.empty();
  }

  std::vector<std::pair<table::FormField *, table::FormField>> Saved;
};

/// Some changes are harmless, such as an opcode that differs only in its encoding.
void expectMostRefuted(const TargetDefinition &Definition) {
  constexpr unsigned NumMutants = 60;
  Mutator Table(Definition.Table);
  const auto Subtargets = cantFail(listSubtargets(Table.Target, {}, "", ""));
  const Prover Checker(Subtargets, {.Effort = 1'000'000, .Time = std::chrono::hours(1)});
  unsigned NumRefuted = 0;
  std::string Survivors;
  for (unsigned Count = 0; Count != NumMutants;) {
    const form::Rule Rule(Table.Target, Table.Random() % Table.Target.Rules.size());
    if (classify(Rule) > RuleKind::Addressing || Rule.actions().empty())
      continue;
    const std::optional<Verdict> Changed =
        Table.mutate(Rule) ? std::optional(Checker.prove(Rule).Outcome) : std::nullopt;
    Table.undo();
    if (!Changed || Checker.prove(Rule).Outcome != Verdict::Proved)
      continue;
    ++Count;
    if (Changed == Verdict::Refuted)
      ++NumRefuted;
    else
      Survivors += Rule.summary().str() + "\n";
  }
  testing::Test::RecordProperty("refuted", NumRefuted);
  testing::Test::RecordProperty("survivors", Survivors);
  EXPECT_GE(NumRefuted, NumMutants * 3 / 4) << Survivors;
}

TEST(Mutation, AMDGPU) { expectMostRefuted(getAMDGPUTarget()); }
TEST(Mutation, RISCV) { expectMostRefuted(getRISCVTarget()); }

} // namespace

// Tables as another release of LLVM would have numbered them.
#include "Table/Load/Binding.h"
#include "Table/Load/TableLoader.h"
#include "TestFunction.h"
#include "TestTarget.h"

#include "tessel/Select/InstructionSelect.h"
#include "tessel/Table/CreateSubtarget.h"
#include "tessel/Table/Lookup.h"

#include <gmock/gmock.h>

#include <numeric>

using namespace llvm;
using namespace tessel;
using namespace tessel::test;
using testing::HasSubstr;

namespace {

constexpr StringLiteral BoundRules = R"td(
def : Pat<(i32 imm:$k), (LI $k)>;
def : Pat<(add GPR:$a, GPR:$b), (ADD $a, $b)>;
def : Pat<(sub (mul GPR:$a, GPR:$b), GPR:$c), (MAD $a, $b, $c)>;
def : Pat<(xor GPR:$a, GPR:$b), (ALT $a, $b)>, GuardedBy<"opcodeOf($a) != G_ADD && opcodeOf($b) != G_ADD || isImm($b)">;
def : Pat<(xor GPR:$a, GPR:$b), (SUB $a, $b)>;
def : LookupRows<"twins", [(ops ADD, SUB)]>;
)td";
constexpr StringLiteral BoundBody =
    "%a:int(s32) = COPY $r0\n%k:int(s32) = G_CONSTANT i32 3\n%m:int(s32) = G_MUL %a, %k\n"
    "%s:int(s32) = G_SUB %m, %a\n%t:int(s32) = G_ADD %s, %a\n%x:int(s32) = G_XOR %t, %a\n"
    "%r:int(s32) = G_XOR %x, %a\nRET implicit %r";

class Binding : public testing::Test {
protected:
  Binding() {
    ToyDescription Description(BoundRules);
    const TestTarget Compiled(Description, Description.Rules);
    Usual = Compiled.select(BoundBody);
    Table = cantFail(readTable(Compiled.Stored));
  }

  /// As if LLVM had one more generic opcode, ahead of all others.
  void addOpcode() {
    std::vector<Opcode> NewNumbers(Table.Instrs.size());
    std::iota(NewNumbers.begin(), NewNumbers.end(), 0);
    for (Opcode &Each : drop_begin(NewNumbers, TargetOpcode::G_ADD))
      ++Each;
    cantFail(renumberOpcodes(Table, NewNumbers));
    table::Instr Added = Table.Instrs[TargetOpcode::G_ADD];
    Added.Name = Table.addString("G_OF_THE_FUTURE");
    Table.Instrs.insert(Table.Instrs.begin() + TargetOpcode::G_ADD, Added);
    ++Table.Options.front().NumStandardOpcodes;
  }

  std::string select() {
    Table.indexNames();
    if (Error Fault = openTable(Table.join()).moveInto(Opened))
      return toString(std::move(Fault));
    const std::unique_ptr<Target> Bound = cantFail(Target::create({Opened->getBuffer(), {}}));
    const Subtarget STI = cantFail(createSubtarget(Bound->getDescription(), "", "large", ""));
    TestFunction Function(BoundBody, "", STI);
    Error Fault = InstructionSelect(*Bound).run(Function.MF);
    return Fault ? toString(std::move(Fault)) : Function.printBody();
  }

  std::string Usual;
  TableSections Table;
  std::unique_ptr<MemoryBuffer> Opened;
};

TEST_F(Binding, SelectsAlikeWhenAllOpcodesHaveMoved) {
  ASSERT_THAT(Usual, HasSubstr("%x:gpr = SUB %t, %a\n%r:gpr = ALT %x, %a\n"));
  addOpcode();
  ASSERT_EQ(select(), Usual);
  const TargetDescription Bound(Opened->getBuffer());
  const auto Find = [&](StringRef Name) { return Bound.find(table::NameKind::Instr, Name); };
  EXPECT_EQ(Find("G_SUB"), TargetOpcode::G_SUB);
  EXPECT_EQ(Find("G_OF_THE_FUTURE"), TargetOpcode::FirstTargetOpcode);
  EXPECT_EQ(Lookup(Bound, "twins").find({Find("ADD").value_or(0)}), Find("SUB"));
}

TEST_F(Binding, DescribesAnOpcodeThatTheTableLacks) {
  Table.Instrs[TargetOpcode::G_UDIV].Name = Table.addString("G_OF_THE_PAST");
  ASSERT_EQ(select(), Usual);
  const TargetDescription Bound(Opened->getBuffer());
  EXPECT_EQ(Bound.find(table::NameKind::Instr, "G_UDIV"), TargetOpcode::G_UDIV);
  EXPECT_EQ(Bound.Instrs[TargetOpcode::G_UDIV].NumOperands, 3);
}

TEST_F(Binding, DropsTheRulesOfAnOpcodeWhoseOperandsHaveChanged) {
  ++Table.Instrs[TargetOpcode::G_ADD].NumOperands;
  EXPECT_THAT(select(), HasSubstr("cannot select: %t:gpr(s32) = G_ADD"));
}

} // namespace

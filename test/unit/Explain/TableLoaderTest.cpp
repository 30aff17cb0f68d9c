// Tables that were altered on purpose, and so have a right checksum.
#include "Table/Disassembler.h"
#include "TestFunction.h"
#include "TestTarget.h"

#include "tessel/Explain/Coverage.h"
#include "tessel/Explain/Explanation.h"
#include "tessel/Select/InstructionSelect.h"

#include <gmock/gmock.h>

#include <random>

using namespace llvm;
using namespace tessel;
using namespace tessel::test;
using testing::HasSubstr;

namespace {

constexpr StringLiteral Rules = R"td(
def Offset : OperandMatcher<2, [
  MatchCase<(add $x, imm:$k), (ops $x, "-$k"), "isInt<8>($k) || signBitIsZero($x)">,
  MatchCase<(ops imm:$k), (ops (LI $k), 0)>,
  MatchCase<(ops node:$x), (ops $x, 0)>]>;
def : Pat<(i32 (sub (Offset $x, $k), 1)), (SUBI $x, $k)>, Requires<[HasMul]>;
def : Pat<(sub GPR:$a, GPR:$a), (NEG (NEG $a))>;
def : RefusePat<(i32 (load GPR:$p)), "no memory">;
)td";

table::Header &headerOf(std::string &Table) {
  return *reinterpret_cast<table::Header *>(Table.data());
}

template <typename T> T &entry(std::string &Table, table::Slice Section, size_t Index) {
  return reinterpret_cast<T *>(Table.data() + Section.Begin)[Index];
}

/// The verifier's message, or empty.
std::string sealAndVerify(std::string &Table) {
  headerOf(Table).Checksum =
      xxh3_64bits(StringRef(Table).drop_front(offsetof(table::Header, TargetName)));
  return toString(openTable(Table).takeError());
}

class TableLoader : public testing::Test {
protected:
  static const TestTarget &compileOnce() {
    static const TestTarget Made = [] {
      ToyDescription Description(Rules);
      return TestTarget(Description, Description.Rules);
    }();
    return Made;
  }

  const TestTarget &Compiled = compileOnce();
  const table::Header &Header = *reinterpret_cast<const table::Header *>(Compiled.Stored.data());
};

TEST_F(TableLoader, AcceptsWhatTheCompilerWrites) {
  EXPECT_EQ(toString(openTable(Compiled.Stored).takeError()), "");
}

TEST_F(TableLoader, RefusesEveryPrefix) {
  for (size_t Size = table::Magic.size(); Size < Compiled.Stored.size(); Size += 1 + Size / 16)
    EXPECT_THAT(toString(openTable(Compiled.Stored.substr(0, Size)).takeError()),
                HasSubstr("truncated"));
}

TEST_F(TableLoader, NamesTheEntryAtFault) {
  const auto Expect = [&](const char *Message, auto Alter) {
    std::string Table = Compiled.Stored;
    Alter(Table);
    EXPECT_THAT(sealAndVerify(Table), HasSubstr(Message));
  };
  Expect("the section Bytecode runs past its end",
         [](std::string &Table) { headerOf(Table).Bytecode.Size = ~0U; });
  Expect("the section Classes is out of place",
         [](std::string &Table) { headerOf(Table).Classes.Begin += 4; });
  Expect("entry 0 of Options", [&](std::string &Table) {
    entry<table::Options>(Table, Header.Options, 0).NumLocals = 1 << 24;
  });
  Expect("entry 2 of Registers",
         [&](std::string &Table) { entry<table::String>(Table, Header.Registers, 2).Begin = ~0U; });
  Expect("entry 1 of Classes", [&](std::string &Table) {
    entry<table::RegClass>(Table, Header.Classes, 1).Banks = 1U << Header.Banks.Size;
  });
  Expect("entry 0 of CommonSubClasses", [&](std::string &Table) {
    entry<RegClassId>(Table, Header.CommonSubClasses, 0) = Header.Classes.Size;
  });
  Expect("entry 3 of Instrs", [&](std::string &Table) {
    entry<table::Instr>(Table, Header.Instrs, 3).FirstOperand = Header.Operands.Size + 1;
  });
  // The rule reads the second input of a subtraction.
  Expect("entry 0 of Rules", [&](std::string &Table) {
    --entry<table::Instr>(Table, Header.Instrs, TargetOpcode::G_SUB).NumOperands;
  });
  // A search for a name that is not there would never end.
  Expect("NameIndex has", [&](std::string &Table) {
    std::fill_n(&entry<uint32_t>(Table, Header.NameIndex, 0), Header.NameIndex.Size,
                uint32_t{1} << table::NameKindShift);
  });
  Expect("of FormExprs", [&](std::string &Table) {
    entry<table::ExprId>(Table, Header.FormArgs, 0) = Header.FormExprs.Size - 1;
  });
  // Without its tests, the rule's actions read a matcher that was never called.
  Expect("entry 0 of Rules",
         [&](std::string &Table) { entry<table::Form>(Table, Header.Forms, 0).Tests.Size = 0; });
}

// It is the sanitizers that would see a fault here.
TEST_F(TableLoader, AcceptsOnlyNormalFormsThatAreSafeToRunAndExplain) {
  const size_t NumWords = (Header.FormLocations.Begin - Header.Forms.Begin) / sizeof(uint16_t);
  constexpr StringLiteral Body = "%0:int(s32) = COPY $r0\n%1:int(s32) = G_CONSTANT i32 1\n"
                                 "%2:int(s32) = G_ADD %0, %1\n%3:int(s32) = G_SUB %2, %1\n"
                                 "%4:int(s32) = G_SUB %3, %3\nRET implicit %4\n";
  TestFunction Function(Body, "", Compiled.STI);
  GISelKnownBits KB;
  KB.startFunction(Function.MF);
  std::mt19937 Random(1);
  unsigned NumAccepted = 0;
  constexpr unsigned NumTrials = 4000;
  for (unsigned Trial = 0; Trial != NumTrials; ++Trial) {
    std::string Table = Compiled.Stored;
    auto &Word = entry<uint16_t>(Table, Header.Forms, Random() % NumWords);
    Word = Trial % 4 ? Word + Random() % 9 - 4 : Random();
    if (!sealAndVerify(Table).empty())
      continue;
    ++NumAccepted;
    const std::unique_ptr<MemoryBuffer> Opened = cantFail(openTable(Table));
    const std::unique_ptr<Target> Altered = cantFail(Target::create({Opened->getBuffer(), {}}));
    disassemble(nulls(), Altered->getDescription());
    TestFunction Selected(Body, "", Compiled.STI);
    if (!errorToBool(InstructionSelect(*Altered).run(Selected.MF)))
      EXPECT_TRUE(Selected.MF.IsSelected);
    NaiveMatcher Matcher(*Altered, Function.MF, KB);
    for (const form::Rule Rule : form::getRules(Altered->getDescription())) {
      EXPECT_EQ(getCoverageKey(Rule).size(), 16U);
      for (const MachineInstr &MI : Function.MF.getBlock(0))
        EXPECT_EQ(judge(Matcher, Rule, MI).matches(), Matcher.measureDistance(Rule, MI) == 0);
    }
  }
  EXPECT_GT(NumAccepted, NumTrials / 10);
  EXPECT_LT(NumAccepted, NumTrials / 2);
}

} // namespace

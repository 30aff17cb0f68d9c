#include "AMDGPUTarget.h"
#include "RISCVTarget.h"
#include "Seeds.h"

#include "tessel/Embed/Embed.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

#include <gmock/gmock.h>

#include <random>
#include <thread>

namespace tessel::embed {
namespace {

using namespace TargetOpcode;
using llvm::APFloat;
using llvm::APInt;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr RegType X = {LLT::scalar(64), "gprb"};
constexpr RegType P = {LLT::pointer(0, 64), "gprb"};

const Processor &getRV64() {
  static const Processor CPU = llvm::cantFail(
      Processor::create(getRISCVTarget(), {.Triple = "riscv64", .Features = "+m,+a,+d"}));
  return CPU;
}

const Processor &getGFX900() {
  static const Processor CPU =
      llvm::cantFail(Processor::create(getAMDGPUTarget(), {"amdgcn-amd-amdhsa", "gfx900"}));
  return CPU;
}

std::vector<std::string> getOpcodes(const Function &F) {
  std::vector<std::string> Names;
  for (const InstrView Instr : F.instrs(0))
    Names.push_back(Instr.getOpcodeName().str());
  return Names;
}

std::string select(Function &F) { return toString(F.select()); }

void buildProduct(Function &F, int64_t Factor) {
  F.copyTo("x10", F.value(G_MUL, X, {F.argument(X, "x10"), F.constant(X, Factor)}));
}

TEST(Embed, LegalizesRegistersWithoutBanks) {
  Function F(getRV64(), "f");
  constexpr Passed Word = {LLT::scalar(32), Passed::Signed};
  const auto Given = F.receive({Word, {Word, Word}});
  F.giveBack(F.value(G_ADD, {Word.Type}, Given));
  ASSERT_EQ(select(F), "");
  EXPECT_THAT(getOpcodes(F), ElementsAre("COPY", "COPY", "ADDW", "COPY", "PseudoRET"));
}

TEST(Embed, ReportsMisusedCalls) {
  constexpr Passed Word = {LLT::scalar(64)};
  Function F(getRV64(), "f");
  F.giveBack();
  EXPECT_THAT(select(F), HasSubstr("`giveBack` needs `receive`"));
  F.reset("f");
  F.giveBack(F.receive({{}, {Word}})[0]);
  EXPECT_THAT(select(F), HasSubstr("does not fit the prototype"));
  F.reset("f");
  F.call(F.externalSymbol("g"), {{}, {Word}}, F.constant({LLT::scalar(8)}, 1));
  EXPECT_THAT(select(F), HasSubstr("must be a register of the type s64"));
  F.reset("f");
  F.call(F.externalSymbol("g"), {{}, {Word}}, {});
  EXPECT_THAT(select(F), HasSubstr("0 arguments for 1 parameters"));
  F.reset("f");
  F.call(F.imm(1), {}, {});
  EXPECT_THAT(select(F), HasSubstr("only a symbol or a pointer"));

  Function OnGPU(getGFX900(), "f");
  OnGPU.constant({Word.Type}, 1);
  EXPECT_THAT(select(OnGPU), HasSubstr("AMDGPU has no GILegalizer"));
}

TEST(Embed, ShowsTheSelectedOperands) {
  Function F(getRV64(), "f");
  const Operand Base = F.argument(P, "x10");
  const Operand Address = F.value(G_PTR_ADD, P, {Base, F.constant(X, 24)});
  F.setOrigin(7);
  const Operand Loaded =
      F.value(G_SEXTLOAD, X, Address, Access{LLT::scalar(16), 2, MachineMemOperand::Volatile});
  F.setOrigin(8);
  F.copyTo("x10", Loaded);
  ASSERT_EQ(select(F), "");
  ASSERT_THAT(getOpcodes(F), ElementsAre("COPY", "LH", "COPY"));

  const InstrView Load = F.instrs(0)[1];
  const auto Operands = Load.operands();
  ASSERT_EQ(Operands.size(), 3U);
  EXPECT_TRUE(Operands[0].isDef());
  EXPECT_EQ(Operands[0].getNumber(), Loaded.getNumber());
  EXPECT_EQ(Operands[0].getRegClass(), "gpr");
  EXPECT_EQ(Operands[1].getNumber(), Base.getNumber());
  EXPECT_EQ(Operands[1].getName(), "");
  EXPECT_EQ(Operands[2].getValue(), 24);
  EXPECT_EQ(Operands[2].getRegClass(), "");
  EXPECT_EQ(Load.getOrigin(), 7U);
  EXPECT_TRUE(Load.is(table::MayLoad));
  ASSERT_EQ(Load.accesses().size(), 1U);
  EXPECT_EQ(Load.accesses()[0].Flags, MachineMemOperand::Load | MachineMemOperand::Volatile);
  EXPECT_EQ(F.instrs(0)[2].operands()[0].getName(), "x10");
  EXPECT_TRUE(F.instrs(1).empty());
}

TEST(Embed, AddressesAGlobalByTheProcessorsModel) {
  const auto Select = [](const std::string &Model, const GlobalInfo &Info) {
    // The function outlives this processor and this name.
    Function F(llvm::cantFail(Processor::create(getRISCVTarget(),
                                                {.Triple = "riscv64", .RelocationModel = Model})),
               "f");
    F.copyTo("x10", F.value(G_GLOBAL_VALUE, P,
                            F.global(std::string("a \"global\" with a long name"), Info)));
    EXPECT_EQ(select(F), "");
    EXPECT_EQ(F.instrs(0)[0].operands()[1].getName(), "a \"global\" with a long name");
    return getOpcodes(F)[0];
  };
  EXPECT_EQ(Select("static", {}), "LUI");
  EXPECT_EQ(Select("pic", {}), "PseudoLGA");
  EXPECT_EQ(Select("pic", {.IsDSOLocal = true}), "PseudoLLA");
}

TEST(Embed, SpellsConstantsAsLlcDoes) {
  Function F(getRV64(), "f");
  const auto Float = [&](const llvm::fltSemantics &Semantics, unsigned Width, uint64_t Bits) {
    F.floatConstant({LLT::scalar(Width), "fprb"}, APFloat(Semantics, APInt(Width, Bits)));
    return F.instrs(0).back().str();
  };
  EXPECT_THAT(Float(APFloat::IEEEsingle(), 32, 0x3fc00000), HasSubstr("float 1.500000e+00"));
  EXPECT_THAT(Float(APFloat::IEEEsingle(), 32, 0x7f800001), HasSubstr("float 0x7FF0000020000000"));
  EXPECT_THAT(Float(APFloat::IEEEhalf(), 16, 0x3c00), HasSubstr("half 0xH3C00"));
  F.constant({LLT::scalar(8), "gprb"}, 255);
  EXPECT_THAT(F.instrs(0).back().str(), HasSubstr("i8 -1"));
  F.constant({LLT::scalar(128), "gprb"}, APInt::getOneBitSet(128, 64));
  EXPECT_THAT(F.instrs(0).back().str(), HasSubstr("i128 18446744073709551616"));
}

TEST(Embed, CompletesEdgesAndImplicitOperands) {
  Function F(getRV64(), "f");
  F.createBlock();
  const Operand Rare = F.createBlock();
  F.add("ADJCALLSTACKUP", {F.physical("x2").implicit().dead(), F.imm(0), F.imm(0)});
  F.add(G_BRCOND, {F.argument(X, "x10"), Rare});
  F.addSuccessor(Rare, 3);
  ASSERT_EQ(toString(F.verify()), "");
  EXPECT_EQ(F.instrs(0)[1].str(), "ADJCALLSTACKUP 0, 0, implicit-def dead $x2, implicit $x2");
  ASSERT_EQ(F.successors(0).size(), 2U);
  EXPECT_EQ(F.successors(0)[0].Probability, 0x60000000U);
  EXPECT_EQ(F.successors(0)[1].Block, 1U);
}

TEST(Embed, ShowsSubregistersScopesAndTies) {
  constexpr RegType V = {LLT::scalar(32), "vgpr"};
  Function F(getGFX900(), "f");
  const Operand Pair = F.argument({getGFX900().getPointerType(1), "vreg_64"}, "vgpr0_vgpr1");
  const Operand High = F.value(COPY, V, F.subReg(Pair, "sub1"));
  const Operand Lane = F.value("V_WRITELANE_B32", {{}, "vgpr_32"}, {F.imm(1), F.imm(2), High});
  F.add(G_STORE, {F.value(COPY, V, Lane), Pair},
        Access{.Alignment = 4, .Ordering = llvm::AtomicOrdering::Release, .SyncScope = "agent"});
  ASSERT_EQ(select(F), "");
  const std::vector<InstrView> Instrs = F.instrs(0);
  EXPECT_EQ(Instrs[1].operands()[1].getSubReg(), "sub1");
  EXPECT_EQ(Instrs[2].operands()[3].getTiedDef(), 0U);
  EXPECT_EQ(Instrs[2].operands()[0].getTiedDef(), std::nullopt);
  EXPECT_EQ(Instrs.back().accesses()[0].SyncScope, "agent");
  EXPECT_EQ(Instrs.back().accesses()[0].AddressSpace, 1U);
}

TEST(Embed, ReportsTheFirstMisuse) {
  Function F(getRV64(), "f");
  const auto Expect = [&](const std::string &Message) {
    F.physical("x10"); // Building may go on.
    EXPECT_THAT(select(F), HasSubstr(Message));
    EXPECT_THAT(select(F), HasSubstr(Message));
    EXPECT_EQ(F.getNumBlocks(), 0U);
    F.reset(F.getName());
  };
  F.add("ADDD");
  F.physical("x99");
  Expect("cannot build 'f': RISCV has no instruction 'ADDD'");
  F.add(60000);
  Expect("there is no opcode 60000");
  F.createReg({LLT::scalar(64), "vgpr"});
  Expect("RISCV has no register bank or class 'vgpr'");
  F.createReg({LLT(), "gprb"});
  Expect("a type needs a size");
  F.createReg({LLT::pointer(0, 32), "gprb"});
  Expect("p0 has 64 bits, not 32");
  F.constant({LLT::scalar(8), "gprb"}, 256);
  Expect("256 does not fit in s8");
  F.copyTo("x10", Operand());
  Expect("an operand was never given a value");
  const Operand Stale = F.constant(X, 1);
  F.reset("f");
  F.copyTo("x10", Stale);
  Expect("an operand belongs to another function");
  F.add(COPY, {F.imm(1).def(), F.imm(1)});
  Expect("only a register can be defined");
  F.setBlock(F.imm(0));
  Expect("expected a block");
  F.createStackObject(8, 3);
  Expect("the alignment 3 is not a power of two");
  F.global("g");
  F.global("g", {.IsThreadLocal = true});
  Expect("the global 'g' is described in two ways");
  F.set("machineFunctionInfo.a", "1");
  F.set("machineFunctionInfo.a.b", "1");
  Expect("'a.b' and 'a' cannot both have a value");
  F.value(G_ADD, X, F.constant(X, 1));
  Expect("invalid G_ADD: expected 2 operands, not 1");
  F.value(G_LOAD, X, F.argument(P, "x10"));
  Expect("invalid G_LOAD: expected one memory operand");
  F.copyTo("x10", F.createReg(X));
  Expect("%0 is never defined");
  F.add(G_BRINDIRECT, F.argument(P, "x10"));
  Expect("block 0 ends in an indirect branch, so it needs addSuccessor");
  F.add(G_BR, F.getEntry());
  Expect("block 0 branches to the entry block");
  const Operand One = F.constant(X, 1);
  const Operand Next = F.createBlock();
  F.setBlock(Next);
  F.value(G_PHI, X, {One, Next});
  Expect("a phi needs one value for each predecessor");
  F.copyTo("x10", F.value(G_BITREVERSE, X, F.argument(X, "x10")));
  Expect("cannot select: %1:gprb(s64) = G_BITREVERSE");
  ASSERT_EQ(select(F), "");
  F.add("PseudoRET");
  Expect("it cannot change once it is verified");
}

TEST(Embed, RefusesABadProcessor) {
  const auto Fault = [](const TargetDefinition &Definition, const ProcessorOptions &Options) {
    return toString(Processor::create(Definition, Options).takeError());
  };
  EXPECT_THAT(Fault(getRISCVTarget(), {"x86_64"}), HasSubstr("does not support the triple"));
  EXPECT_THAT(Fault(getAMDGPUTarget(), {"amdgcn", "gfx1"}), HasSubstr("'gfx1' is not supported"));
  EXPECT_EQ(Fault(getRISCVTarget(), {.CodeModel = "vast"}), "unknown code model 'vast'");
  EXPECT_THAT(Fault({}, {}), HasSubstr("table"));
}

TEST(Embed, TellsOfMissingHooks) {
  const Processor Bare = cantFail(Processor::create({getRISCVTarget().Table}, {}));
  EXPECT_THAT(Bare.getTarget().describeMissingHooks(), HasSubstr("rules are left out"));
  const Processor Whole = cantFail(Processor::create(getRISCVTarget(), {}));
  EXPECT_EQ(Whole.getTarget().describeMissingHooks(), "");
}

TEST(Embed, LoadsATableFromAFile) {
  llvm::SmallString<128> Path;
  int File = 0;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("embed", "tsl", File, Path));
  const llvm::FileRemover Remover(Path);
  llvm::raw_fd_ostream(File, /*shouldClose=*/true) << getRISCVTarget().Table;
  Function F(llvm::cantFail(Processor::load(Path, getRV64().getOptions(), getRISCVTarget())), "f");
  buildProduct(F, 1000);
  ASSERT_EQ(select(F), "");
  EXPECT_THAT(getOpcodes(F), ElementsAre("COPY", "ADDI", "MUL", "COPY"));
  EXPECT_THAT(toString(Processor::load(Path, {}, getAMDGPUTarget()).takeError()),
              HasSubstr("is not a table for AMDGPU"));
}

TEST(Embed, PrintsNothingOfFunctionsThatCannotShareAFile) {
  Function First(getRV64(), "f"), Second(getRV64(), "f"), Foreign(getGFX900(), "g");
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  EXPECT_THAT(toString(printMIR(OS, &First)), HasSubstr("must be verified or selected"));
  ASSERT_EQ(select(First) + select(Second) + select(Foreign), "");
  EXPECT_EQ(toString(printMIR(OS, {&First, &Second})), "two globals have the name 'f'");
  EXPECT_THAT(toString(printMIR(OS, {&First, &Foreign})), HasSubstr("another triple"));
  EXPECT_EQ(Text, "");
}

TEST(Embed, SharesAProcessorAmongThreads) {
  const auto Work = [](std::string &Text) {
    llvm::raw_string_ostream OS(Text);
    Function F(getRV64(), "f");
    for (int64_t Factor = 3; Factor < INT64_MAX / 3; Factor *= 3) {
      F.reset("f");
      buildProduct(F, Factor);
      llvm::cantFail(F.select());
      llvm::cantFail(printMIR(OS, &F));
    }
  };
  std::array<std::string, 3> Texts;
  Work(Texts[0]);
  {
    const std::jthread Other(Work, std::ref(Texts[1]));
    Work(Texts[2]);
  }
  EXPECT_THAT(Texts, testing::Each(Texts[0]));
  EXPECT_THAT(Texts[0], HasSubstr("MUL"));
}

TEST(Embed, SelectsOrRefusesAnyInstruction) {
  std::mt19937 Random(1);
  unsigned NumSelected = 0;
  for (const bool IsGPU : {false, true}) {
    const Processor &CPU = IsGPU ? getGFX900() : getRV64();
    const RegType Word = IsGPU ? RegType{LLT::scalar(32), "vgpr"} : X;
    const RegType Pointer = {CPU.getPointerType(), Word.BankOrClass};
    Function F(CPU, "f");
    for (unsigned Round = 0; Round != test::scaleCount(20000); ++Round) {
      F.reset("f");
      const Operand Value = F.constant(Word, 1),
                    Result = F.createReg(Random() % 4 ? Word : Pointer);
      const std::array Choices = {Value,
                                  Value,
                                  Value,
                                  F.value(G_IMPLICIT_DEF, Pointer),
                                  F.imm(-1),
                                  Value.implicit(),
                                  F.createReg(Word).def(),
                                  F.createBlock(),
                                  F.predicate(CmpPredicate::ICMP_EQ),
                                  F.global("g"),
                                  F.physical("noreg"),
                                  F.createStackObject(4, 4),
                                  F.shuffleMask(0)};
      const bool HasResult = Random() % 4 != 0;
      std::vector<Operand> Operands(HasResult, Result.def());
      for (unsigned Count = Random() % 4; Count != 0; --Count)
        Operands.push_back(Choices[Random() % Choices.size()]);
      F.add(Random() % CPU.getTarget().getDescription().Instrs.size(), Operands,
            std::vector<Access>(Random() % 8 == 0));
      F.copyTo(IsGPU ? "vgpr0" : "x10", HasResult ? Result : Value);
      if (!select(F).empty())
        continue;
      ++NumSelected;
      for (const InstrView Instr : F.instrs(0))
        ASSERT_FALSE(Instr.is(table::IsGeneric)) << Instr.str();
    }
  }
  EXPECT_GT(NumSelected, test::scaleCount(200));
}

} // namespace
} // namespace tessel::embed

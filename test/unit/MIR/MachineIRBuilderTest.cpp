#include "TestFunction.h"

#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MIR/MachineIRBuilder.h"
#include "tessel/MIR/Verifier.h"

#include <gtest/gtest.h>

namespace tessel::test {
namespace {

constexpr LLT S32 = LLT::scalar(32);

TEST(MachineIRBuilder, BuildsAWholeFunction) {
  MachineFunction MF(getGFX900());
  MF.Name = "built";
  const TargetDescription &Target = MF.getTarget();
  const BankId Bank = Target.find(table::NameKind::Bank, "vgpr").value_or(0);
  const PhysReg Argument = Target.find(table::NameKind::Register, "vgpr0").value_or(0);
  MachineMemOperand Access = {.MemoryType = S32, .AddressSpace = 3, .LogAlign = 2};

  MachineIRBuilder Builder(MF);
  Builder.setInsertPointAtEnd(MF.createBlock());
  const VReg Address = Builder.buildCopyFrom({LLT::pointer(3, 32), Bank}, Argument);
  Access.Flags = MachineMemOperand::Load | MachineMemOperand::Volatile;
  const VReg Old = Builder.buildLoad({S32, Bank}, Address, Access);
  const VReg Step = Builder.buildConstant({S32, Bank}, 0xffffffff);
  const VReg New =
      Builder.buildOp(TargetOpcode::G_ADD, {S32, Bank}, {Old, Step}, MachineInstr::NoSWrap);
  Builder.buildCompare(CmpPredicate::ICMP_SLT, {LLT::scalar(1)}, New, Old);
  Builder.buildCompare(CmpPredicate::FCMP_UNO, {LLT::scalar(1)}, New, Old);
  Access.Flags = MachineMemOperand::Store;
  Access.LogAlign = 0;
  Builder.buildStore(New, Address, Access);

  EXPECT_EQ(llvm::toString(verifyFunction(MF)), "");
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  printFunction(OS, MF, /*Simplify=*/true);
  EXPECT_EQ(Text, R"(---
name:            built
legalized:       true
regBankSelected: true
registers:
  - { id: 0, class: vgpr }
  - { id: 1, class: vgpr }
  - { id: 2, class: vgpr }
  - { id: 3, class: vgpr }
  - { id: 4, class: _ }
  - { id: 5, class: _ }
body:             |
  bb.0:
    %0:vgpr(p3) = COPY $vgpr0
    %1:vgpr(s32) = G_LOAD %0(p3) :: (volatile load (s32), addrspace 3)
    %2:vgpr(s32) = G_CONSTANT i32 -1
    %3:vgpr(s32) = nsw G_ADD %1, %2
    %4:_(s1) = G_ICMP intpred(slt), %3(s32), %1
    %5:_(s1) = G_FCMP floatpred(uno), %3(s32), %1
    G_STORE %3(s32), %0(p3) :: (store (s32), align 1, addrspace 3)
...
)");
}

TEST(MachineIRBuilder, InsertsInOrderAheadOfAnInstruction) {
  TestFunction F("  %last:_(s32) = G_IMPLICIT_DEF");
  MachineIRBuilder Builder(F.MF);
  Builder.setInsertPointBefore(*F.MF.getVRegDef(F["last"]));
  Builder.buildConstant({S32}, 1);
  Builder.buildConstant({S32}, 2);
  EXPECT_TRUE(F.printBody().ends_with("%1:_(s32) = G_CONSTANT i32 1\n"
                                      "%2:_(s32) = G_CONSTANT i32 2\n"
                                      "%last:_(s32) = G_IMPLICIT_DEF\n"));
}

TEST(MachineIRBuilder, PrintsNumbersOfEveryLength) {
  MachineFunction MF(getGFX900());
  MachineIRBuilder Builder(MF);
  Builder.setInsertPointAtEnd(MF.createBlock());
  for (int64_t Base = 0; Base < (int64_t{1} << 40); Base += 1 + Base / 64)
    for (const int64_t Value : {Base, -Base}) {
      const MachineInstr &MI = Builder.buildInstr(TargetOpcode::KILL, MachineOperand::imm(Value));
      ASSERT_EQ(describeInstr(MF, MI), "KILL " + std::to_string(Value));
    }
}

} // namespace
} // namespace tessel::test

// What the reader gives to selection, which printing the function again would not show.
#include "TestFunction.h"

#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MIR/MIRReader.h"
#include "tessel/MIR/Verifier.h"
#include "tessel/Support/Diagnostic.h"

#include <gtest/gtest.h>

#include <random>

namespace tessel::test {
namespace {

TEST(Reader, WorksOutAlignmentsAndAddressSpaces) {
  const TestFunction F(R"(
  %p:_(p5) = G_FRAME_INDEX %stack.0
  %a:_(s32) = G_LOAD %p :: (load acquire (s32) from %stack.0 + 24, basealign 16)
  %b:_(s96) = G_LOAD %p :: (invariant load (s96)))",
                       "stack:\n  - { id: 0, size: 64, alignment: 16 }");
  const MachineMemOperand &A = F.MF.getMemOperands(*F.MF.getVRegDef(F["a"])).front();
  EXPECT_EQ(A.LogAlign, 3);
  EXPECT_EQ(A.AddressSpace, 5U);
  EXPECT_FALSE(A.isUnordered());
  const MachineMemOperand &B = F.MF.getMemOperands(*F.MF.getVRegDef(F["b"])).front();
  EXPECT_EQ(B.LogAlign, 4);
  EXPECT_EQ(B.AddressSpace, 0U);
  EXPECT_TRUE(B.is(MachineMemOperand::Invariant));
  EXPECT_EQ(F.MF.StackObjects.at(0).Alignment, 16U);
}

TEST(Reader, KeepsTheBitsOfFloats) {
  const auto BitsOf = [](const std::string &Constant) {
    const TestFunction F("  KILL " + Constant);
    return F.MF.getBlock(0).First->getOperand(0).Value;
  };
  EXPECT_EQ(BitsOf("float 1.0"), 0x3f800000);
  EXPECT_EQ(BitsOf("float 0x7FF4000000000000"), 0x7fa00000);
  EXPECT_EQ(BitsOf("float 0x7FF0000020000000"), 0x7f800001);
  EXPECT_EQ(BitsOf("half -2.0"), 0xc000);
  EXPECT_EQ(BitsOf("bfloat 0xR3F80"), 0x3f80);
  EXPECT_EQ(BitsOf("double 5.000000e-01"), 0x3fe0000000000000);
}

TEST(Reader, SeesThroughTheLayoutOfYaml) {
  for (const char *Keys : {"frameInfo:\n  hasCalls:        true", "frameInfo: {hasCalls: true}",
                           "frameInfo:\n    'hasCalls': on # yes", "frameInfo: { hasCalls: true }",
                           "frameInfo:\n  a:\n    hasCalls: false\n  hasCalls:\n    true"})
    EXPECT_TRUE(TestFunction("", Keys).MF.HasCalls) << Keys;
  EXPECT_FALSE(TestFunction("", "frameInfo:\n  a:\n    hasCalls: true").MF.HasCalls);
}

TEST(ModuleInfo, FindsTraitsAttributesAndRanges) {
  const ModuleInfo Module(R"(
  @"a\20b" = internal thread_local(localexec) constant [9 x i8] c", align 2", align 16
  @weak = extern_weak global i32
  define hidden void @f(i32 "not"="this" %x) memory(none) #1 { ret void }
  attributes #1 = { nounwind "key"="a value" }
  !7 = !{i32 -1, i32 4})");
  EXPECT_EQ(Module.getTraits("a b"),
            GlobalTrait::DSOLocal | GlobalTrait::ThreadLocal | 4 << GlobalTrait::LogAlignShift);
  EXPECT_EQ(Module.getTraits("weak"), GlobalTrait::ExternWeak | GlobalTrait::Declaration);
  EXPECT_EQ(Module.getTraits("f"), GlobalTrait::DSOLocal | GlobalTrait::Function);
  std::string Attributes;
  for (const auto &[Key, Value] : Module.getAttributes("f"))
    Attributes += (Key + "=" + Value + ";").str();
  EXPECT_EQ(Attributes, "define=true;hidden=true;void=true;memory=true;nounwind=true;key=a value;");
  ASSERT_EQ(Module.getRanges(7).size(), 1U);
  EXPECT_EQ(Module.getRanges(7).front().Low, -1);
  EXPECT_EQ(Module.getRanges(7).front().High, 4);
}

llvm::Error readAndPrint(MIRFile &File) {
  if (llvm::Error Fault = File.split())
    return Fault;
  for (const FunctionDocument &Document : File.functions()) {
    MachineFunction MF(getGFX900());
    if (llvm::Error Fault = readFunction(File, Document, MF))
      return Fault;
    printFunction(llvm::nulls(), MF);
    if (llvm::Error Fault = verifyFunction(MF))
      return Fault;
  }
  return llvm::Error::success();
}

TEST(Reader, LocatesEveryFaultInDamagedText) {
  const std::string Sample = R"(--- |
  define void @f() "a"="b" { ret void }
...
---
name: f
registers:
  - { id: 0, class: vgpr, preferred-register: '', flags: [  ] }
liveins: [ { reg: "$vgpr0" } ]
stack:
  - { id: 0, size: 4 }
body: |
  bb.0.entry (align 4):
    successors: %bb.1(0x80000000)
    %0(p5) = G_FRAME_INDEX %stack.0
    %x:_(<2 x s16>) = G_LOAD %0 :: (load (s32) from %ir."p" + 4, basealign 8, !range !0)
  bb.1:
    %2:_(s32) = nnan G_FCONSTANT float 1.0
    KILL target-flags(a) @f + 4, &"s", i128 -1, implicit-def dead $scc, debug-location !1
)";
  MIRFile Whole(llvm::MemoryBuffer::getMemBuffer(Sample));
  ASSERT_EQ(llvm::toString(readAndPrint(Whole)), "");
  for (unsigned Seed = 0; Seed != 5000; ++Seed) {
    std::mt19937 Random(Seed);
    const std::string Piece = Sample.substr(Random() % Sample.size(), Seed % 4);
    const size_t Place = Random() % Sample.size();
    const std::string Damaged = std::string(Sample).replace(Place, Random() % 6, Piece);
    MIRFile File(llvm::MemoryBuffer::getMemBufferCopy(Damaged));
    llvm::handleAllErrors(readAndPrint(File), [&](const Diagnostic &Fault) {
      const llvm::StringRef Text = File.getBuffer().getBuffer();
      EXPECT_TRUE(Fault.Location >= Text.begin() && Fault.Location <= Text.end())
          << Fault.Message << " in\n"
          << Damaged;
    });
  }
}

TEST(Reader, RefusesANullByte) {
  MIRFile File(llvm::MemoryBuffer::getMemBufferCopy(llvm::StringRef("n\0a\0", 4)));
  EXPECT_EQ(llvm::toString(File.split()), "null byte in the input; MIR is UTF-8 text");
}

} // namespace
} // namespace tessel::test

// Prints, for the target named, functions with every kind of operand and setting.
#include "AMDGPUTarget.h"
#include "RISCVTarget.h"

#include "tessel/Embed/Embed.h"

#include <deque>

using namespace llvm;
using namespace tessel;
using namespace tessel::embed;
using namespace tessel::TargetOpcode;

static constexpr RegType Long = {LLT::scalar(64), "gprb"};
static constexpr RegType Pointer = {LLT::pointer(0, 64), "gprb"};
static constexpr Access Aligned = {.Alignment = 8};

static void buildReturn(Function &F, Operand Value) {
  F.copyTo("x10", Value);
  F.add("PseudoRET", F.physical("x10").implicit());
}

/// The first argument less the ninth, by way of the stack.
static void buildFrame(Function &F) {
  const Operand Ninth = F.value(G_FRAME_INDEX, Pointer, F.createFixedObject(8, 16, 0));
  const Operand Slot = F.value(G_FRAME_INDEX, Pointer, F.createStackObject(8, 8));
  F.add(G_STORE, {F.argument(Long, "x10"), Slot}, Aligned);
  buildReturn(
      F, F.value(G_SUB, Long,
                 {F.value(G_LOAD, Long, Slot, Aligned), F.value(G_LOAD, Long, Ninth, Aligned)}));
}

/// 100, a pooled 0x27225c0a, or the second element of a global, by the argument.
static void buildSwitch(Function &F) {
  const std::array Cases = {F.createBlock(), F.createBlock(), F.createBlock()};
  const Operand Offset = F.value(G_SHL, Long, {F.argument(Long, "x10"), F.constant(Long, 3)});
  const Operand Table = F.value(G_JUMP_TABLE, Pointer, F.createJumpTable(Cases));
  F.add(G_BRINDIRECT,
        F.value(G_LOAD, Pointer, F.value(G_PTR_ADD, Pointer, {Table, Offset}), Aligned));
  for (const Operand Case : Cases)
    F.addSuccessor(Case);
  F.setBlock(Cases[0]);
  buildReturn(F, F.constant(Long, 100));
  F.setBlock(Cases[1]);
  const Operand Pooled = F.createPooledConstant({'\n', '\\', '"', '\'', 0, 0, 0, 0}, 8);
  buildReturn(F, F.value(G_LOAD, Long, F.value(G_CONSTANT_POOL, Pointer, Pooled), Aligned));
  F.setBlock(Cases[2]);
  const Operand Second = F.global("odd: name", {.IsDSOLocal = true, .Alignment = 8}).withOffset(8);
  buildReturn(F, F.value(G_LOAD, Long, F.value(G_GLOBAL_VALUE, Pointer, Second), Aligned));
}

static void buildScale(Function &F) {
  constexpr RegType Double = {LLT::scalar(64), "fprb"};
  F.set("attribute.nounwind");
  F.copyTo("f10_d", F.value(G_FMUL, Double,
                            {F.argument(Double, "f10_d"), F.floatConstant(Double, APFloat(0.1))}));
  F.add("PseudoRET", F.physical("f10_d").implicit());
}

/// Has no banks, odd widths, a call of the runtime, and more arguments than registers. It gives
/// `weigh(-N / 3, Power * Power, X, 1, ..., 7) + 1`, where N has 100 bits and Power has 9.
static void buildLowered(Function &F) {
  constexpr Passed Huge = {LLT::scalar(100), Passed::Signed};
  constexpr Passed Small = {LLT::scalar(9), Passed::Unsigned};
  constexpr Passed Word = {LLT::scalar(64)};
  constexpr Passed Double = {LLT::scalar(64), Passed::Float};
  const SmallVector<Operand, 4> Own = F.receive({Word, {Huge, Small, Double}});
  const Operand Third = F.value(G_SDIV, {Huge.Type}, {Own[0], F.constant({Huge.Type}, -3)});
  SmallVector<Operand> Arguments = {Third, F.value(G_MUL, {Small.Type}, {Own[1], Own[1]}), Own[2]};
  Prototype Weigh = {Word, {Huge, Small, Double}};
  for (int64_t Number = 1; Number != 8; ++Number) {
    Arguments.push_back(F.constant({Word.Type}, Number));
    Weigh.Parameters.push_back(Word);
  }
  const Operand Weight = F.call(F.global("weigh", {.IsFunction = true}), Weigh, Arguments);
  F.giveBack(F.value(G_ADD, {Word.Type}, {Weight, F.constant({Word.Type}, 1)}));
}

/// The ninth parameter is on the stack, and one of four words is passed by its address.
static void buildWidest(Function &F) {
  constexpr Passed Word = {LLT::scalar(64)};
  constexpr Passed Widest = {LLT::scalar(256)};
  Prototype Own = {Widest, SmallVector<Passed, 4>(8, Word)};
  Own.Parameters.push_back(Widest);
  const SmallVector<Operand, 4> Given = F.receive(Own);
  F.giveBack(F.value(G_SHL, {Widest.Type}, {Given[8], F.value(G_ZEXT, {Widest.Type}, Given[7])}));
}

/// Adds the first lane's index to the counter that the kernel's argument points to.
static void buildKernel(Function &F, const Processor &CPU) {
  constexpr RegType Vector = {LLT::scalar(32), "vgpr"};
  F.setSignature("amdgpu_kernel void", "ptr addrspace(1)");
  F.set("attribute.amdgpu-flat-work-group-size", "1,64");
  F.set("machineFunctionInfo.isEntryFunction", "true");
  F.set("machineFunctionInfo.explicitKernArgSize", "8");
  F.set("machineFunctionInfo.maxKernArgAlign", "8");
  F.set("machineFunctionInfo.argumentInfo.privateSegmentBuffer.reg", "$sgpr0_sgpr1_sgpr2_sgpr3");
  F.set("machineFunctionInfo.argumentInfo.kernargSegmentPtr.reg", "$sgpr4_sgpr5");
  F.set("machineFunctionInfo.argumentInfo.workItemIDX.reg", "$vgpr0");
  const Operand Arguments = F.argument({CPU.getPointerType(4), "sgpr"}, "sgpr4_sgpr5");
  const Operand Counter = F.value(G_LOAD, {CPU.getPointerType(1), "sgpr"}, Arguments,
                                  Access{.Alignment = 16, .Flags = MachineMemOperand::Invariant});
  const Operand First =
      F.value(G_INTRINSIC_CONVERGENT, {LLT::scalar(32), "sgpr"},
              {F.intrinsic("llvm.amdgcn.readfirstlane"), F.argument(Vector, "vgpr0")});
  F.value(G_ATOMICRMW_ADD, Vector,
          {F.value(COPY, {CPU.getPointerType(1), "vgpr"}, Counter), F.value(COPY, Vector, First)},
          Access{.Alignment = 4, .Ordering = AtomicOrdering::Acquire, .SyncScope = "agent"});
  F.add("S_ENDPGM", F.imm(0));
}

int main(int Argc, char **Argv) {
  const ExitOnError Check("error: ");
  const auto IsAsked = [&](StringRef Word) { return is_contained(ArrayRef(Argv, Argc), Word); };
  std::deque<Function> Functions;
  if (IsAsked("amdgcn")) {
    const Processor CPU =
        Check(Processor::create(getAMDGPUTarget(), {"amdgcn-amd-amdhsa", "gfx900"}));
    buildKernel(Functions.emplace_back(CPU, "count"), CPU);
  } else {
    const Processor CPU =
        Check(Processor::create(getRISCVTarget(), {.Triple = "riscv64", .Features = "+m,+d"}));
    buildFrame(Functions.emplace_back(CPU, "frame"));
    buildSwitch(Functions.emplace_back(CPU, "pick \"one\""));
    buildScale(Functions.emplace_back(CPU, "scale"));
    buildLowered(Functions.emplace_back(CPU, "lowered"));
    buildWidest(Functions.emplace_back(CPU, "widest"));
  }
  for (Function &F : Functions)
    Check(IsAsked("generic") ? F.verify() : F.select());
  Check(printMIR(outs(), to_vector_of<const Function *>(make_pointer_range(Functions))));
}

// Compiles expressions through a SelectionDAG, and prints selected MIR for llc to finish.
//
//   expressions TRIPLE PROCESSOR FEATURES < program
//
// Each function takes two pointers: to `shared` constants, and to its own memory, which on a GPU is
// each lane's own. A word such as `add` is the name of a node, in lower case.
//
//   (function scale
//     (let x (load v4i16 8 2))                         ; from offset 8, aligned to 2
//     (let k (add (shared i128 0 16) (const i128 -1)))
//     (store 16 8 (mul (zero_extend v4i32 x) (bitcast v4i32 k))))
#include "AMDGPUTarget.h"
#include "RISCVTarget.h"

#include "tessel/DAG/Lowering.h"
#include "tessel/Embed/Embed.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace tessel;

static const ExitOnError Must("expressions: error: ");

namespace {

class Compiler {
public:
  Compiler(StringRef &Text, SelectionDAG &DAG) : Text(Text), DAG(DAG) {}

  void compileBody(bool IsGPU) {
    const auto Argument = [&](StringRef Register, unsigned Space) {
      return DAG.getCopyFromReg(Chain, DAG.getRegister(Register), DAG.getPointerTy(Space));
    };
    Shared = IsGPU ? Argument("sgpr16_sgpr17", 4) : Argument("x10", 0);
    Own = IsGPU ? Argument("vgpr0_vgpr1", 1) : Argument("x11", 0);
    while (!accept(Text, ")"))
      compile(0);
    const SDVTList OnlyChain = DAG.getVTList(MVT::Other);
    DAG.setRoot({DAG.getMachineNode(IsGPU ? "SI_RETURN" : "PseudoRET", OnlyChain, Chain), 0});
  }

  /// Skips space and comments, and then Token if it comes next.
  static bool accept(StringRef &Text, StringRef Token) {
    while ((Text = Text.ltrim()).starts_with(";"))
      Text = Text.split('\n').second;
    return Text.consume_front(Token);
  }
  static StringRef takeWord(StringRef &Text) {
    accept(Text, "");
    const StringRef Word =
        Text.take_while([](char C) { return isAlnum(C) || C == '_' || C == '-'; });
    expect(!Word.empty(), "a word", Text);
    Text = Text.drop_front(Word.size());
    return Word;
  }
  static void expect(bool IsThere, const Twine &What, StringRef At) {
    if (!IsThere)
      Must(createStringError("expected " + What + " at '" + At.split('\n').first.take_front(40) +
                             "'"));
  }

private:
  int32_t takeNumber() {
    int32_t Number = 0;
    const StringRef Word = takeWord(Text);
    expect(to_integer(Word, Number), "a number", Word);
    return Number;
  }
  /// Such as `i8`, `f32` or `v4i16`.
  std::optional<EVT> acceptType() {
    accept(Text, "");
    StringRef Rest = Text;
    uint8_t Count = 1, Bits = 0;
    if (Rest.consume_front("v") && Rest.consumeInteger(10, Count))
      return std::nullopt;
    const bool IsFloat = Rest.consume_front("f");
    if (!(IsFloat || Rest.consume_front("i")) || Rest.consumeInteger(10, Bits) || !Bits || !Count)
      return std::nullopt;
    Text = Rest;
    return EVT::getVectorVT(IsFloat ? EVT::getFloatingPointVT(Bits) : EVT::getIntegerVT(Bits),
                            Count);
  }
  /// An offset, then an alignment.
  std::pair<SDValue, MachineMemOperand> takeAddress(SDValue Base) {
    const SDValue Address = DAG.getMemBasePlusOffset(Base, takeNumber());
    return {Address, {.LogAlign = static_cast<uint8_t>(countr_zero(takeNumber() | 256U))}};
  }
  static unsigned findOpcode(StringRef Name) {
#define NODE(Id, Generic) {#Id, ISD::Id},
    static const StringMap<unsigned> Opcodes = {TESSEL_GENERIC_NODES(NODE)};
    expect(Opcodes.contains(Name.upper()), "an operation", Name);
    return Opcodes.at(Name.upper());
  }

  SDValue compileForm(StringRef Name, unsigned Depth) {
    const auto Next = [&] { return compile(Depth + 1); };
    if (Name == "let") {
      const StringRef Variable = takeWord(Text);
      return Variables[Variable] = Next();
    }
    const std::optional<EVT> Type = acceptType();
    expect(Type || !is_contained({"const", "load", "shared"}, Name), "a type", Text);
    if (Name == "const") {
      StringRef Digits = takeWord(Text);
      const bool IsNegative = Digits.consume_front("-");
      APInt Value;
      expect(!Digits.getAsInteger(0, Value), "a number", Digits);
      Value = Value.zextOrTrunc(Type->getScalarSizeInBits());
      return DAG.getConstant(IsNegative ? -Value : Value, *Type);
    }
    if (Name == "load" || Name == "shared") {
      auto [Address, Access] = takeAddress(Name == "load" ? Own : Shared);
      Access.Flags = Name == "load" ? 0 : MachineMemOperand::Invariant;
      const SDValue Value = DAG.getLoad(*Type, Chain, Address, Access);
      Chain = Value.getValue(1);
      return Value;
    }
    if (Name == "store") {
      const auto [Address, Access] = takeAddress(Own);
      const SDValue Value = Next();
      Chain = DAG.getStore(Chain, Value, Address, Access);
      return Value;
    }
    const std::optional<CmpPredicate> Pred = findPredicate(Name, /*IsInt=*/true);
    SmallVector<SDValue> Ops = {Next()};
    while (accept(Text, "") && !Text.starts_with(")"))
      Ops.push_back(Next());
    if (Pred && Ops.size() == 2)
      return DAG.getSetCC(Ops[0].getValueType().changeElementType(MVT::i1), Ops[0], Ops[1], *Pred);
    // (gather OTHERWISE MASK OFFSETS) and (scatter VALUE MASK OFFSETS) may touch the 16 bytes that
    // precede the function's own memory.
    if ((Name == "gather" || Name == "scatter") && Ops.size() == 3) {
      const SelectionDAG::VectorAddress At = {Own, Ops[2], 1, DAG.getMemBasePlusOffset(Own, -16)};
      const SDValue Made = Name == "gather" ? DAG.getMaskedGather(Chain, Ops[0], Ops[1], At, {})
                                            : DAG.getMaskedScatter(Chain, Ops[0], Ops[1], At, {});
      Chain = Made->getOutChain();
      return Name == "gather" ? Made : Ops[0];
    }
    const SDValue Model = Name == "select" ? Ops.back() : Ops.front();
    return DAG.getNode(findOpcode(Name), Type.value_or(Model.getValueType()), Ops);
  }

  SDValue compile(unsigned Depth) {
    expect(Depth < 1000, "less nesting", Text);
    const bool IsForm = accept(Text, "(");
    const StringRef Name = takeWord(Text);
    const SDValue Value = IsForm ? compileForm(Name, Depth) : Variables.lookup(Name);
    expect(static_cast<bool>(Value), "a variable", Name);
    expect(!IsForm || accept(Text, ")"), "')'", Text);
    Must(DAG.takeError());
    return Value;
  }

  StringRef &Text;
  SelectionDAG &DAG;
  SDValue Chain = DAG.getEntryNode(), Shared, Own;
  StringMap<SDValue> Variables;
};

} // namespace

int main(int Argc, char **Argv) {
  if (Argc != 4)
    Must(createStringError("usage: expressions TRIPLE PROCESSOR FEATURES < program"));
  const bool IsGPU = StringRef(Argv[1]).starts_with("amdgcn");
  const embed::Processor CPU = Must(embed::Processor::create(
      IsGPU ? getAMDGPUTarget() : getRISCVTarget(), {Argv[1], Argv[2], Argv[3]}));
  const std::unique_ptr<MemoryBuffer> Input = Must(errorOrToExpected(MemoryBuffer::getSTDIN()));
  std::deque<embed::Function> Functions;
  std::vector<const embed::Function *> Selected;
  for (StringRef Text = Input->getBuffer(); Compiler::accept(Text, "") && !Text.empty();) {
    Compiler::expect(Compiler::accept(Text, "(function"), "a function", Text);
    embed::Function &F = Functions.emplace_back(CPU, Compiler::takeWord(Text));
    F.setSignature("void", IsGPU ? "ptr addrspace(4) inreg, ptr addrspace(1)" : "ptr, ptr");
    if (IsGPU) { // Where a callable function spills.
      F.set("machineFunctionInfo.scratchRSrcReg", "$sgpr0_sgpr1_sgpr2_sgpr3");
      F.set("machineFunctionInfo.stackPtrOffsetReg", "$sgpr32");
      F.set("machineFunctionInfo.frameOffsetReg", "$sgpr33");
    }
    TargetLowering TLI(CPU.getTarget(), F.getMachineFunction());
    SelectionDAG DAG(TLI);
    Compiler(Text, DAG).compileBody(IsGPU);
    Must(lowerDAG(DAG, 0));
    Must(F.select());
    Selected.push_back(&F);
  }
  Must(embed::printMIR(outs(), Selected));
}

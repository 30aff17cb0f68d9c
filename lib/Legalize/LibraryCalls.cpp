// What neither a selection rule nor a legalization rule takes may be a function of the runtime.
#include "Driver.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

bool Driver::callSymbol(const MachineInstr &MI, StringRef Name, ArrayRef<CallValue> Arguments,
                        MutableArrayRef<CallValue> Result) {
  const Convention *Rules = Facts->findConvention(0);
  if (!Rules)
    return fail(MI, "it needs a call, and the target describes no calling convention");
  const uint64_t Size = Result.empty() ? 1 : PowerOf2Ceil(divideCeil(getBits(Result[0].Reg), 8));
  const TextId Symbol = MF->internText(MF->saveText(("&" + Name).str()));
  Calls.call(B, {MO::make(OperandKind::ExternalSymbol, Symbol),
                 Rules,
                 Arguments,
                 {Result, Size, std::min<uint64_t>(Size, Rules->StackAlignment)}});
  return Calls.Refusal.empty() || fail(MI, Calls.Refusal);
}

constexpr unsigned HalfBits = 16;

/// The library has no mathematics for halves, so they take those for singles.
bool Driver::promoteHalves(MachineInstr &MI) {
  const LLT Single = LLT::scalar(32);
  const LibraryCall *Callee = Can.getFacts().findLibraryCall(MI.getOpcode(), 32, 32);
  if (!Callee || !Callee->Signature.contains('f'))
    return false;
  const StringRef Letters = Callee->Signature;
  SmallVector<MO, 4> Operands(MI.operands());
  for (auto [Index, Each] : enumerate(Operands)) {
    const bool IsFloat = Each.isDef()
                             ? Letters.front() == 'f'
                             : Letters.substr(1 + Index - MI.getNumDefs()).starts_with("f");
    if (IsFloat && getBits(Each.getReg()) == HalfBits)
      Each.Id = indexOf(Each.isDef() ? B.create(Single) : B.value(G_FPEXT, Single, Each));
  }
  B.addList(MI.getOpcode(), Operands, MI.getFlags() & MachineInstr::SpelledFlags);
  for (const auto &[Result, Promoted] : zip(MI.defs(), Operands))
    if (Result.Id != Promoted.Id)
      B.value(G_FPTRUNC, Result.getReg(), Promoted.getReg());
  return true;
}

bool Driver::callAtomicHelper(MachineInstr &MI) {
  const LibraryCall *Callee =
      Fault || MI.Memory.Count != 1 || MI.getNumDefs() != 1
          ? nullptr
          : Facts->findLibraryCall(MI.getOpcode(), getBits(MI.getReg(0)),
                                   to_underlying(MF->getMemOperands(MI).front().Ordering));
  if (!Callee)
    return false;
  SmallVector<CallValue, 3> Arguments;
  for (const MO &Each : MI.explicitUses().drop_front()) {
    VReg Given = Each.getReg();
    if (Callee->Signature == "~")
      Given = B.withConstant(G_XOR, Given, -1);
    else if (Callee->Signature == "-")
      Given = B.binary(G_SUB, B.constant(MF->getType(Given), 0), Given);
    Arguments.push_back({Given});
  }
  Arguments.push_back({MI.getReg(1)});
  CallValue Result = {MI.getReg(0)};
  return callSymbol(MI, Callee->Name, Arguments, Result);
}

/// TesselLegalizer/Library.td says what the letters of a signature mean.
bool Driver::callLibrary(MachineInstr &MI) {
  const bool Compares = MI.getOpcode() == G_FCMP;
  ArrayRef<MO> Uses = MI.explicitUses().drop_front(Compares);
  if (Fault || MI.getNumDefs() == 0 || MI.Memory.Count != 0 || Uses.empty() ||
      !all_of(Uses, isWholeReg))
    return false;
  const unsigned SourceBits = getBits(Uses.front().getReg());
  const LibraryCall *Callee =
      Compares ? Can.getFacts().findLibraryCall(G_FCMP, SourceBits, MI.getOperand(1).Value)
               : Can.getFacts().findLibraryCall(MI.getOpcode(), getBits(MI.getReg(0)), SourceBits);
  if (!Callee && SourceBits == HalfBits)
    return promoteHalves(MI);
  if (!Callee || Callee->Signature.empty())
    return false;
  const StringRef Letters = Callee->Signature.drop_front();
  const bool Returns = Callee->Signature.front() != 'v';
  if (Letters.count('p') + Returns != MI.getNumDefs() ||
      Letters.size() - Letters.count('p') != Uses.size())
    return false;

  constexpr unsigned IntBits = 32;
  const auto Describe = [](VReg Reg, char Letter) {
    return CallValue{Reg, Letter == 'f', Letter == 'f' ? G_ANYEXT : G_SEXT};
  };
  SmallVector<CallValue, 4> Arguments;
  SmallVector<uint32_t, 2> Objects;
  for (const char Letter : Letters) {
    if (Letter == 'p') {
      const unsigned Size = divideCeil(getBits(MI.getReg(Returns + Objects.size())), 8);
      Objects.push_back(Calls.createObject(Size, PowerOf2Ceil(Size)));
      Arguments.push_back({Calls.getAddressOf(B, Objects.back())});
      continue;
    }
    const VReg Reg = Uses.consume_front().getReg();
    if (Letter == 'i' && getBits(Reg) > IntBits)
      return fail(MI, "the library takes an int there");
    Arguments.push_back(Describe(Letter == 'i' ? B.resize(G_SEXT, Reg, IntBits) : Reg, Letter));
  }

  const LLT Int = LLT::scalar(IntBits);
  CallValue Result = Describe(Compares ? B.create(Int) : MI.getReg(0), Callee->Signature.front());
  if (!callSymbol(MI, Callee->Name, Arguments, MutableArrayRef(&Result, Returns)))
    return false;
  if (Compares)
    B.value(G_ICMP, MI.getReg(0), MO::predicate(static_cast<CmpPredicate>(Callee->Predicate)),
            Result.Reg, B.constant(Int, 0));
  for (const auto &[Further, Object] : zip(MI.defs().drop_front(Returns), Objects))
    B.load(Further.getReg(), Calls.getAddressOf(B, Object),
           describeAccess(MF->getType(Further.getReg()), MF->StackObjects[Object].Alignment,
                          MachineMemOperand::Load));
  return true;
}

} // namespace tessel::legalize

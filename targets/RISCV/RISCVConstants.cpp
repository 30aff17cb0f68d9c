// Finds a short sequence of instructions for an integer, by working back from its last step.
#include "RISCVHooks.h"

#include <bit>

using namespace llvm;

namespace tessel {
namespace {

using MO = MachineOperand;
using table::NameKind;

/// An instruction that works on the result of the step before, or on zero if it is the first.
struct Step {
  enum Form : uint8_t { WithImmediate, OnlyImmediate, WithItself };

  StringRef Name;
  int64_t Immediate = 0;
  Form Operands = WithImmediate;
};

using Sequence = SmallVector<Step, 8>;

class Planner {
public:
  explicit Planner(const Subtarget &STI) : STI(STI) {}

  Sequence plan(int64_t Value) const;

private:
  bool has(StringRef Feature) const;
  Sequence planWord(int64_t Value) const;
  Sequence planFromTheTop(int64_t Value) const;
  void consider(Sequence &Best, uint64_t Before, Step Last) const;
  void considerSingleBits(Sequence &Best, int64_t Value) const;

  const Subtarget &STI;
};

} // namespace

bool Planner::has(StringRef Feature) const {
  for (const auto &[Entry, IsOn] : zip(STI.Target->Features, STI.Features))
    if (IsOn && STI.Target->str(Entry.Name) == Feature)
      return true;
  return false;
}

Sequence Planner::planWord(int64_t Value) const {
  const int64_t Low = SignExtend64<12>(Value);
  if (Low == Value)
    return {{"ADDI", Low}};
  const Step Upper = {"LUI", ((Value - Low) >> 12) & 0xfffff, Step::OnlyImmediate};
  if (Low == 0)
    return {Upper};
  // Just below 2^31 the upper part is negative, and only a sum of words wraps back.
  return {Upper, {STI.getPointerSize(0) == 64 ? "ADDIW" : "ADDI", Low}};
}

/// Takes Last, applied to Before, if that is shorter than Best.
void Planner::consider(Sequence &Best, uint64_t Before, Step Last) const {
  Sequence Other = planFromTheTop(static_cast<int64_t>(Before));
  Other.push_back(Last);
  if (Best.empty() || Other.size() < Best.size())
    Best = std::move(Other);
}

/// A word, and then shifts and additions in turn. This reaches every value within eight steps.
Sequence Planner::planFromTheTop(int64_t Value) const {
  if (isInt<32>(Value))
    return planWord(Value);
  Sequence Best;
  const auto Bits = static_cast<uint64_t>(Value);
  if (const int64_t Low = SignExtend64<12>(Value); Low != 0) {
    consider(Best, Bits - Low, {"ADDI", Low});
    return Best;
  }
  // LUI supplies twelve of the zeros for nothing.
  const int Zeros = std::countr_zero(Bits);
  consider(Best, Value >> Zeros, {"SLLI", Zeros});
  if (isInt<32>(Value >> (Zeros - 12)))
    consider(Best, Value >> (Zeros - 12), {"SLLI", Zeros - 12});
  for (const int Shift : {Zeros, Zeros - 12})
    if (isUInt<32>(Bits >> Shift) && has("zba"))
      consider(Best, SignExtend64<32>(Bits >> Shift), {"SLLI_UW", Shift});
  return Best;
}

/// A word whose extension is then put right, a bit at a time.
void Planner::considerSingleBits(Sequence &Best, int64_t Value) const {
  constexpr int64_t LowBits = 0x7fffffff;
  for (const int64_t Word : {Value & LowBits, Value | ~LowBits}) {
    Sequence Other = Word == 0 ? Sequence() : planWord(Word);
    auto Wrong = static_cast<uint64_t>(Value ^ Word);
    if (Other.size() + std::popcount(Wrong) >= Best.size())
      continue;
    for (; Wrong != 0; Wrong &= Wrong - 1)
      Other.push_back({Word < 0 ? "BCLRI" : "BSETI", std::countr_zero(Wrong)});
    Best = std::move(Other);
  }
}

Sequence Planner::plan(int64_t Value) const {
  Sequence Best = planFromTheTop(Value);
  if (isInt<32>(Value))
    return Best;
  const auto Bits = static_cast<uint64_t>(Value);
  if (has("zbs"))
    considerSingleBits(Best, Value);
  // Nothing below takes less than two steps.
  if (Best.size() <= 2)
    return Best;
  if (const int Zeros = std::countr_zero(Bits); Zeros != 0)
    consider(Best, Value >> Zeros, {"SLLI", Zeros});
  if (const int Zeros = std::countl_zero(Bits); Zeros != 0)
    for (const uint64_t Dropped : {maskTrailingOnes<uint64_t>(Zeros), uint64_t{0}})
      consider(Best, Bits << Zeros | Dropped, {"SRLI", Zeros});
  consider(Best, ~Bits, {"XORI", -1});
  if (has("zba")) {
    if (isUInt<32>(Bits))
      consider(Best, SignExtend64<32>(Bits), {"SLLI_UW", 0});
    for (const auto &[Factor, Name] :
         {std::pair(3, "SH1ADD"), std::pair(5, "SH2ADD"), std::pair(9, "SH3ADD")})
      if (Value % Factor == 0)
        consider(Best, Value / Factor, {Name, 0, Step::WithItself});
  }
  if (has("zbb"))
    for (int Amount = 1; Amount != 64; ++Amount)
      if (isInt<12>(static_cast<int64_t>(std::rotl(Bits, Amount))))
        consider(Best, std::rotl(Bits, Amount), {"RORI", Amount});
  return Best;
}

bool renderConstant(HookCall &Call) {
  const TargetDescription &Target = Call.MF.getTarget();
  const std::optional<unsigned> Zero = Target.find(NameKind::Register, "x0");
  const std::optional<unsigned> Class = Target.find(NameKind::Class, "gpr");
  if (!Zero || !Class)
    return false;
  MO &Last = Call.Results.front();
  const int64_t Value = Call.Operands[0]->Value;
  Last = MO::physical(*Zero);
  if (Value == 0)
    return true;
  for (const Step &Each : Planner(Call.MF.getSubtarget()).plan(Value)) {
    const std::optional<unsigned> Opc = Target.find(NameKind::Instr, Each.Name);
    if (!Opc)
      return false;
    const VReg Result = Call.Out.createReg(*Class);
    if (Each.Operands == Step::OnlyImmediate)
      Call.Out.emit(*Opc, {MO::def(Result), MO::imm(Each.Immediate)});
    else
      Call.Out.emit(*Opc, {MO::def(Result), Last,
                           Each.Operands == Step::WithItself ? Last : MO::imm(Each.Immediate)});
    Last = MO::use(Result);
  }
  return true;
}

} // namespace tessel

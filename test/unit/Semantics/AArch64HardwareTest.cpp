// Runs each AArch64 instruction under QEMU, on edge and random values, and compares the outcome
// with its semantics. Pseudo-instructions run as llc expands them.
#include "AArch64Target.h"
#include "HardwareTrials.h"
#include "Seeds.h"

#include "tessel/Semantics/Evaluator.h"
#include "tessel/Semantics/Executor.h"
#include "tessel/Table/CreateSubtarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <gtest/gtest.h>

using namespace llvm;
using namespace tessel;
using namespace tessel::semantics;

namespace {

/// Room for four vector registers.
using Words = std::array<uint64_t, 8>;
constexpr unsigned FlagsPlace = 28;

/// What the program reads, passes to the function of that number, and writes back. An address is
/// given from the start of Memory.
struct ArmTrial {
  uint64_t Function;
  uint64_t Flags; ///< A branch leaves here whether it was taken.
  Words Memory;
  std::array<Words, 6> Operands;
};

/// One instruction with one choice of immediates.
struct ArmSubject {
  Instance Instr;
  SmallVector<int64_t, 6> Immediates = {};
  Outcome Done = {};
  Term FlagsAfter = Term::None;
};

class AArch64Hardware : public testing::Test {
protected:
  /// False if it is an event or uninterpreted, or no immediates were found that suit it.
  bool addSubjects(Opcode Opc);
  bool prepare(ArmSubject &Tried);
  std::string writeFunction(const ArmSubject &Tried);
  void addTrials(const ArmSubject &Tried, size_t Number, size_t Count);
  APInt getInput(const ArmSubject &Tried, const ArmTrial &Given, Term Input) const;
  /// Empty if all trials of the subject agree.
  std::string findDifference(const ArmSubject &Tried, ArrayRef<ArmTrial> Before,
                             ArrayRef<ArmTrial> After);
  StringRef getOperandName(Opcode Opc, size_t Index) {
    return cantFail(Defs.parse(*Defs.find(table::MeaningKind::Instr, Opc))).OperandNames[Index];
  }

  const TargetDescription Target{getAArch64Target().Table};
  const Subtarget STI = cantFail(createSubtarget(Target, "aarch64", "", ""));
  const PhysReg Flags = *Target.find(table::NameKind::Register, "nzcv");
  Definitions Defs{Target};
  TermPool Terms;
  Executor Machine{Defs, STI, Terms};
  std::vector<ArmSubject> Subjects;
  std::vector<ArmTrial> Trials;
  std::string Functions;
  std::mt19937_64 Random = test::makeTrialRandom();
};

} // namespace

static bool isAddress(StringRef Name) {
  return Name == "base" || Name == "address" || Name == "p" || Name == "next";
}

static APInt toBits(const Words &Held, unsigned Width) { return {Width, ArrayRef(Held)}; }

bool AArch64Hardware::prepare(ArmSubject &Tried) {
  const table::Instr &Desc = Target.Instrs[Tried.Instr.Opc];
  for (const auto &[Index, Slot] : enumerate(Target.getOperands(Desc))) {
    const StringRef Name = getOperandName(Tried.Instr.Opc, Index);
    if (Name == "symbol")
      return false;
    // Those just outside a field make llc fail, should the semantics let them in.
    const auto Bound = uint64_t{1} << Random() % 14;
    const uint64_t Number = Random() % 4 ? Random() % Bound : Bound - Random() % 2;
    Tried.Immediates.push_back(static_cast<int64_t>(Random() % 8 ? Number : -Number));
    if (Target.str(Desc.Name).ends_with("_msl") && Index == 2)
      Tried.Immediates.back() = Random() % 2 ? 256 + 8 : 256 + 16;
    const unsigned Width = Machine.getClassWidth(Slot.Class);
    Tried.Instr.Operands.push_back(
        Index < Desc.NumDefs ? Operand::result(Width)
        : Slot.Class         ? Operand::value(Terms.variable(Width, Name))
                             : Operand::immediate(Terms.constant(64, Tried.Immediates.back())));
  }
  PhysicalState State;
  if (errorToBool(Machine.execute(Tried.Instr, State).moveInto(Tried.Done)))
    return false;
  Tried.FlagsAfter = cantFail(Machine.readRegister(Flags, State));
  // A negative offset stands for a symbol.
  const bool NamesSymbol = Target.str(Desc.Name).ends_with("ui") && Tried.Immediates.back() < 0;
  const Evaluator Values(Terms, Tried.Done.Results);
  return none_of(Values.terms(), [&](Term Each) { return Terms[Each].Op == TermOp::Function; }) &&
         Tried.Done.Required.empty() && !Desc.is(table::IsBarrier) && !NamesSymbol &&
         (!Tried.Done.Observed || Tried.Done.Observed->isAccess());
}

/// Way is `LD` or `ST`.
static std::string nameAccess(StringRef Way, StringRef Class, unsigned Width) {
  if (Class.starts_with("gpr"))
    return formatv("{0}R{1}ui", Way, Width == 32 ? "W" : "X");
  if (Class.starts_with("fpr"))
    return formatv("{0}R{1}ui", Way, "BHSDQ"[Log2_32(Width / 8)]);
  static constexpr std::array Counts = {"Two", "Three", "Four"};
  return formatv("{0}1{1}v{2}b", Way, Counts[Class.size() - 2], Class[0] == 'd' ? 8 : 16);
}

std::string AArch64Hardware::writeFunction(const ArmSubject &Tried) {
  const table::Instr &Desc = Target.Instrs[Tried.Instr.Opc];
  const bool Branches = Desc.is(table::IsTerminator);
  std::string Before, After;
  SmallVector<std::string> Results, Inputs;
  for (const auto &[Index, Slot] : enumerate(Target.getOperands(Desc))) {
    const StringRef Name = getOperandName(Tried.Instr.Opc, Index);
    if (!Slot.Class) {
      Inputs.push_back(Name == "target" ? "%bb.2" : itostr(Tried.Immediates[Index]));
      continue;
    }
    const unsigned Width = Machine.getClassWidth(Slot.Class);
    std::string Class = Target.getName(table::NameKind::Class, Slot.Class).str();
    if (StringRef(Class).starts_with("gpr"))
      Class = formatv("gpr{0}common", Width);
    const std::string Place = formatv("%at{0}{1}", Index, Class[1] == 'p' ? ", 0" : "");
    const bool IsAddress = isAddress(Name) && Tried.Done.Observed;
    Before += formatv("    %at{0}:gpr64common = ADDXri %trial, {1}, 0\n", Index,
                      offsetof(ArmTrial, Operands) + sizeof(Words) * Index);
    if (Index < Desc.NumDefs) {
      Results.push_back(
          formatv("{0}%r{1}:{2}", Slot.IsEarlyClobber ? "early-clobber " : "", Index, Class));
      if (IsAddress)
        After += formatv("    %v{0}:gpr64 = SUBXrr %r{0}, %memory\n", Index);
      After += formatv("    {0} %{1}{2}, {3}\n", nameAccess("ST", Class, Width),
                       IsAddress ? "v" : "r", Index, Place);
      continue;
    }
    Before +=
        formatv("    %v{0}:{1} = {2} {3}\n", Index, Class, nameAccess("LD", Class, Width), Place);
    if (IsAddress)
      Before += formatv("    %r{0}:gpr64common = ADDXrr %v{0}, %memory\n", Index);
    Inputs.push_back(formatv("%{0}{1}", IsAddress ? "r" : "v", Index));
  }
  for (const PhysReg Each : Target.getImplicitDefs(Desc))
    Inputs.push_back("implicit-def $" + Target.getName(table::NameKind::Register, Each).str());
  for (const PhysReg Each : Target.getImplicitUses(Desc))
    Inputs.push_back("implicit $" + Target.getName(table::NameKind::Register, Each).str());
  // Its loop compares, though LLVM does not list the flags among what it writes.
  if (Target.str(Desc.Name).starts_with("CMP_SWAP"))
    After += "    STRXui %in, %trial, 1\n";
  else
    After = Branches ? "  bb.1:\n    STRXui $xzr, %trial, 1\n    RET_ReallyLR\n"
                       "  bb.2:\n    %one:gpr64 = MOVi64imm 1\n    STRXui %one, %trial, 1\n"
                     : "    %out:gpr64 = MRS 55824, implicit-def $nzcv, implicit $nzcv\n"
                       "    STRXui %out, %trial, 1\n" +
                           After;
  return formatv("---\nname: f{0}\ntracksRegLiveness: true\nnoPhis: false\n"
                 "body: |\n  bb.0:\n    liveins: $x0\n    %trial:gpr64common = COPY $x0\n"
                 "    %memory:gpr64common = ADDXri %trial, 16, 0\n"
                 "{1}    %in:gpr64 = LDRXui %trial, 1\n    MSR 55824, %in, implicit-def $nzcv\n"
                 "    {2}{3}{4} {5}\n{6}    RET_ReallyLR\n...\n",
                 Subjects.size(), Before, join(Results, ", "), Results.empty() ? "" : " = ",
                 Target.str(Desc.Name), join(Inputs, ", "), After);
}

bool AArch64Hardware::addSubjects(Opcode Opc) {
  const table::Instr &Desc = Target.Instrs[Opc];
  const auto NumImmediates =
      count_if(Target.getOperands(Desc), [](const table::Operand &Slot) { return !Slot.Class; });
  if (Desc.NumOperands > ArmTrial().Operands.size() ||
      is_contained(Target.getImplicitUses(Desc), *Target.find(table::NameKind::Register, "lr")))
    return false;
  const size_t Start = Subjects.size();
  const size_t Wanted = NumImmediates ? test::scaleCount(4) : 1;
  constexpr unsigned MaxAttempts = 400;
  for (unsigned Attempt = 0; Attempt != MaxAttempts && Subjects.size() < Start + Wanted; ++Attempt)
    if (ArmSubject Tried = {{.Opc = Opc, .NumResults = Desc.NumDefs}}; prepare(Tried)) {
      Functions += writeFunction(Tried);
      Subjects.push_back(std::move(Tried));
    }
  return Subjects.size() != Start;
}

APInt AArch64Hardware::getInput(const ArmSubject &Tried, const ArmTrial &Given, Term Input) const {
  const unsigned Width = Terms.getWidth(Input);
  for (const auto &[Each, Value] : zip(Tried.Instr.Operands, Given.Operands))
    if (Each.Value == Input)
      return toBits(Value, Width);
  return Width == 4 ? APInt(4, Given.Flags >> FlagsPlace) : toBits(Given.Memory, Width);
}

void AArch64Hardware::addTrials(const ArmSubject &Tried, size_t Number, size_t Count) {
  const Effect Access = Tried.Done.Observed.value_or(Effect());
  const auto Transfers =
      to_vector_of<Transfer>(concat<const Transfer>(Access.Loads, Access.Stores));
  for (; Count != 0; --Count) {
    // Elements of each size get their edge values in some of the trials.
    const unsigned Size = 8U << Random() % 4;
    const auto Fill = [&](Words &Held) {
      for (uint64_t &Word : Held)
        for (unsigned Place = 0; Place != 64; Place += Size)
          Word |= (test::pickOperand(Random, std::max(Size, 16U)) & maxUIntN(Size)) << Place;
    };
    ArmTrial &Added = Trials.emplace_back(ArmTrial{Number, Random() % 16 << FlagsPlace, {}, {}});
    Fill(Added.Memory);
    for (Words &Each : MutableArrayRef(Added.Operands).take_front(Tried.Instr.Operands.size()))
      Random() % 5 ? Fill(Each) : void(Each = Added.Memory);
    if (Transfers.empty())
      continue;
    // The base is chosen so that the access starts at the memory, if the semantics is right.
    Evaluator Values(Terms, Transfers.front().Address);
    Values.run(0, [&](Term Input) { return getInput(Tried, Added, Input); });
    for (const auto &[Each, Value] : zip(Tried.Instr.Operands, Added.Operands))
      if (Each.Value != Term::None && !Each.IsImmediate && isAddress(Terms.getName(Each.Value)))
        Value.front() -= Values[Transfers.front().Address].Bits.getZExtValue();
  }
}

std::string AArch64Hardware::findDifference(const ArmSubject &Tried, ArrayRef<ArmTrial> Before,
                                            ArrayRef<ArmTrial> After) {
  const Outcome &Done = Tried.Done;
  const Effect Access = Done.Observed.value_or(Effect());
  auto Roots = to_vector(Done.Results);
  Roots.append({Done.BranchIf, Tried.FlagsAfter});
  for (const Transfer &Each : Access.Stores)
    Roots.push_back(Each.Value);
  Evaluator Values(Terms, Roots);
  for (const auto &[In, Out] : zip(Before, After)) {
    const ArmTrial &Given = In;
    Values.run(0, [&](Term Input) { return getInput(Tried, Given, Input); });
    const auto Is = [&](Term T, const Words &Held) {
      const ConcreteValue &Meant = Values[T];
      return Meant.Poison.isZero() &&
             (Meant.Bits ^ toBits(Held, Terms.getWidth(T))).isSubsetOf(Meant.Undefined);
    };
    bool Agrees = Done.BranchIf != Term::None ? Is(Done.BranchIf, {Out.Flags})
                                              : Is(Tried.FlagsAfter, {Out.Flags >> FlagsPlace});
    for (const auto &[Result, Held] : zip(Done.Results, Out.Operands))
      Agrees &= Is(Result, Held);
    APInt Memory = toBits(In.Memory, 8 * sizeof(Words));
    for (const Transfer &Each : Access.Stores)
      Memory.insertBits(Values[Each.Value].Bits, 0);
    if (Agrees && Memory == toBits(Out.Memory, 8 * sizeof(Words)))
      continue;
    const auto Spell = [](const APInt &Bits) { return toString(Bits, 16, false); };
    std::string Text = Target.str(Target.Instrs[Tried.Instr.Opc].Name).str();
    for (const auto &[Each, Immediate, Held, Found] :
         zip(Tried.Instr.Operands, Tried.Immediates, In.Operands, Out.Operands))
      Text += Each.IsImmediate   ? " #" + itostr(Immediate)
              : Each.ResultWidth ? " gives " + Spell(toBits(Found, Each.ResultWidth)) + " for"
                                 : " " + Spell(toBits(Held, Terms.getWidth(Each.Value)));
    return Text + (Done.Results.empty() ? "" : ", not " + Spell(Values[Done.Results[0]].Bits)) +
           "\n";
  }
  return {};
}

TEST_F(AArch64Hardware, DoesWhatTheSemanticsSay) {
  // QEMU has CSSC only from version 10.2 on.
  const Regex Lacking("^((ABS|CNT|CTZ)[WX]r|[SU]M(IN|AX)[WX]r[ri])$");
  SmallVector<StringRef> Left;
  size_t NumCovered = 0;
  for (size_t Opc = TargetOpcode::FirstTargetOpcode; Opc != Target.Instrs.size(); ++Opc) {
    const StringRef Name = Target.str(Target.Instrs[Opc].Name);
    if (Target.Instrs[Opc].is(table::IsGeneric) || Lacking.match(Name))
      continue;
    if (addSubjects(Opc))
      ++NumCovered;
    else
      Left.push_back(Name);
  }
  constexpr size_t TrialsEach = 24;
  for (const auto &[Number, Tried] : enumerate(Subjects))
    addTrials(Tried, Number, TrialsEach);
  const std::vector<ArmTrial> Outcomes =
      test::runUnderQEMU("aarch64", Functions, Subjects.size(), Trials);
  ASSERT_EQ(Outcomes.size(), Trials.size());

  std::string Differences;
  for (const auto &[Number, Tried] : enumerate(Subjects))
    Differences += findDifference(Tried, ArrayRef(Trials).slice(Number * TrialsEach, TrialsEach),
                                  ArrayRef(Outcomes).slice(Number * TrialsEach, TrialsEach));
  EXPECT_EQ(Differences, "");
  // Jumps, calls, barriers, exclusive accesses, what takes a symbol, and what is uninterpreted.
  EXPECT_LE(Left.size(), 141U) << join(Left, " ");
  RecordProperty("instructions", NumCovered);
  RecordProperty("trials", Trials.size());
}

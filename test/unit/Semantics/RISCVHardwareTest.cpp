// Runs each RISC-V instruction under QEMU, on edge and random values, and compares the outcome with
// its semantics. Pseudo-instructions run as llc expands them.
#include "HardwareTrials.h"
#include "RISCVTarget.h"
#include "Seeds.h"

#include "tessel/Semantics/Evaluator.h"
#include "tessel/Semantics/Executor.h"
#include "tessel/Table/CreateSubtarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <gtest/gtest.h>

#include <set>

using namespace llvm;
using namespace tessel;
using namespace tessel::semantics;

namespace {

constexpr uint64_t MemoryAddress = 0x1000;

/// What the program reads, passes to the function of that number, and writes back.
struct Trial {
  uint64_t Function;
  std::array<uint64_t, 8> Operands; ///< A branch leaves in the first whether it was taken.
  uint64_t Memory;
};

/// One instruction with one choice of immediates.
struct Subject {
  std::string Name;
  int64_t Immediate;
  Instance Instr;
  Outcome Done;
};

class RISCVHardware : public testing::TestWithParam<unsigned> {
protected:
  void addSubjects(Opcode Opc);
  /// False if it has no value to compare, or the immediate does not suit it.
  bool prepare(Subject &Tried);
  std::string writeFunction(const Subject &Tried);
  uint64_t pick(unsigned Width) { return test::pickOperand(Random, Width); }

  const unsigned XLen = GetParam();
  const TargetDescription Target{getRISCVTarget().Table};
  const Subtarget STI = cantFail(createSubtarget(Target, "riscv" + utostr(XLen), "", ""));
  Definitions Defs{Target};
  TermPool Terms;
  Executor Machine{Defs, STI, Terms};
  std::vector<Subject> Subjects;
  std::string Functions;
  std::mt19937_64 Random = test::makeTrialRandom();
};

} // namespace

static StringRef getOperandName(Definitions &Defs, Opcode Opc, size_t Index) {
  return cantFail(Defs.parse(*Defs.find(table::MeaningKind::Instr, Opc))).OperandNames[Index];
}

bool RISCVHardware::prepare(Subject &Tried) {
  const int64_t Immediate = Tried.Immediate;
  const table::Instr &Desc = Target.Instrs[Tried.Instr.Opc];
  for (const auto &[Index, Slot] : enumerate(Target.getOperands(Desc))) {
    const unsigned Width = Machine.getClassWidth(Slot.Class);
    const StringRef Name = getOperandName(Defs, Tried.Instr.Opc, Index);
    if (Name == "symbol" || (Name == "ordering" && Immediate != 2 && Immediate != 7))
      return false;
    Tried.Instr.Operands.push_back(Index < Desc.NumDefs ? Operand::result(Width)
                                   : Slot.Class
                                       ? Operand::value(Terms.variable(Width, Name))
                                       : Operand::immediate(Terms.constant(64, Immediate)));
  }
  PhysicalState State;
  Tried.Done = cantFail(Machine.execute(Tried.Instr, State));
  return Tried.Done.Required.empty() && !Desc.is(table::IsBarrier) &&
         (!Tried.Done.Observed || Tried.Done.Observed->isAccess());
}

std::string RISCVHardware::writeFunction(const Subject &Tried) {
  const int64_t Immediate = Tried.Immediate;
  const table::Instr &Desc = Target.Instrs[Tried.Instr.Opc];
  const bool HasOffset = Desc.is(table::MayLoad) != Desc.is(table::MayStore);
  const bool Branches = Desc.is(table::IsTerminator);
  std::string Before, After;
  SmallVector<std::string> Results, Inputs;
  for (const auto &[Index, Slot] : enumerate(Target.getOperands(Desc))) {
    const StringRef Name = getOperandName(Defs, Tried.Instr.Opc, Index);
    const StringRef Class = Target.getName(table::NameKind::Class, Slot.Class);
    const StringRef Kind = Class.starts_with("fpr") ? "F" : "";
    const unsigned Width = Machine.getClassWidth(Slot.Class);
    const StringRef Size = Width == 64 ? "D" : Width == 16 ? "H" : "W";
    const size_t Place = offsetof(Trial, Operands) + 8 * Index;
    if (Index < Desc.NumDefs) {
      Results.push_back(
          formatv("{0}%{1}:{2}", Slot.IsEarlyClobber ? "early-clobber " : "", Name, Class));
      After += formatv("    {0}S{1} %{2}, %trial, {3}\n", Kind, Size, Name, Place);
      continue;
    }
    Inputs.push_back(Slot.Class ? "%" + Name.str() : Branches ? "%bb.2" : itostr(Immediate));
    if (Name == "frm" && Immediate == 7)
      Inputs.emplace_back("implicit $frm");
    if (Name == "base" || Name == "address")
      Before += formatv("    %memory:gpr = ADDI %trial, {0}\n    %bias:gpr = ADDI $x0, {1}\n"
                        "    %{2}:gpr = SUB %memory, %bias\n",
                        offsetof(Trial, Memory), HasOffset ? Immediate : 0, Name);
    else if (Slot.Class)
      Before += formatv("    %{0}:{1} = {2}L{3} %trial, {4}\n", Name, Class, Kind, Size, Place);
  }
  if (Branches)
    After = "  bb.1:\n    SW $x0, %trial, 8\n    PseudoRET\n"
            "  bb.2:\n    %one:gpr = ADDI $x0, 1\n    SW %one, %trial, 8\n";
  return formatv("---\nname: f{0}\ntracksRegLiveness: true\nnoPhis: false\n"
                 "body: |\n  bb.0:\n    liveins: $x10\n"
                 "    %trial:gpr = COPY $x10\n{1}    {2}{3}{4} {5}\n{6}    PseudoRET\n...\n",
                 Subjects.size(), Before, join(Results, ", "), Results.empty() ? "" : " = ",
                 Target.str(Desc.Name), join(Inputs, ", "), After);
}

void RISCVHardware::addSubjects(Opcode Opc) {
  const table::Instr &Desc = Target.Instrs[Opc];
  const bool HasImmediate =
      !Desc.is(table::IsTerminator) &&
      any_of(Target.getOperands(Desc), [](const table::Operand &Slot) { return !Slot.Class; });
  // Those just outside a field make llc fail, should the semantics let them in.
  for (const int64_t Immediate : {0,  1,  2,  3,  4,     5,     7,    8,    17,      22,      31,
                                  32, 63, 64, -1, -2048, -2049, 2047, 2048, 0x80000, 0x100000}) {
    Subject Tried = {formatv("{0} with immediate {1}", Target.str(Desc.Name), Immediate),
                     Immediate,
                     {.Opc = Opc, .NumResults = Desc.NumDefs}};
    if ((Immediate != 0 && !HasImmediate) || !prepare(Tried))
      continue;
    Functions += writeFunction(Tried);
    Subjects.push_back(std::move(Tried));
  }
}

/// The value of each Variable. The one word of memory lies at MemoryAddress.
static APInt getInput(const TermPool &Terms, const Subject &Tried, const Trial &Given, Term Input) {
  uint64_t Bits = Given.Memory;
  for (const auto &[Each, Value] : zip(Tried.Instr.Operands, Given.Operands))
    if (Each.Value == Input)
      Bits = Terms.getName(Input) == "address" ? MemoryAddress
             : Terms.getName(Input) == "base"  ? MemoryAddress - Tried.Immediate
                                               : Value;
  return APInt(64, Bits).trunc(Terms.getWidth(Input));
}

/// Empty if all trials of the subject agree.
static std::string findDifference(const TermPool &Terms, const Subject &Tried,
                                  ArrayRef<Trial> Before, ArrayRef<Trial> After) {
  const Outcome &Done = Tried.Done;
  const Effect Access = Done.Observed.value_or(Effect());
  auto Roots = to_vector(Done.Results);
  Roots.push_back(Done.BranchIf);
  for (const Transfer &Each : concat<const Transfer>(Access.Loads, Access.Stores))
    Roots.append({Each.Address, Each.Value});
  Evaluator Values(Terms, Roots);
  for (const auto &[In, Out] : zip(Before, After)) {
    const Trial &Given = In;
    Values.run(0, [&](Term Input) { return getInput(Terms, Tried, Given, Input); });
    const auto Is = [&](Term T, uint64_t Bits) {
      return Values[T].Bits == APInt(64, Bits).trunc(Terms.getWidth(T));
    };
    bool Agrees = Done.BranchIf == Term::None || Is(Done.BranchIf, Out.Operands[0]);
    for (const auto &[Result, Bits] : zip(Done.Results, Out.Operands))
      Agrees &= Terms[Result].Op == TermOp::Undefined || Is(Result, Bits);
    for (const Transfer &Each : concat<const Transfer>(Access.Loads, Access.Stores))
      Agrees &= Is(Each.Address, MemoryAddress);
    APInt Memory(64, In.Memory);
    for (const Transfer &Each : Access.Stores)
      Memory.insertBits(Values[Each.Value].Bits, 0);
    if (!Agrees || Memory != Out.Memory)
      return formatv("{0}: operands {1:$[ ]@[x]} and memory {2:x} gave {3:x} and memory {4:x}\n",
                     Tried.Name, iterator_range(In.Operands), In.Memory, Out.Operands[0],
                     Out.Memory);
  }
  return {};
}

TEST_P(RISCVHardware, DoesWhatTheSemanticsSay) {
  // No QEMU up to 10.0 has Zalasr. Version 7 also lacks Zicond, Zfa, Zacas and Zabha.
  // No processor has both F and Zfinx, whose instructions share their meanings with F's.
  const bool IsRecent = std::getenv("TESSEL_HAS_QEMU_10") != nullptr;
  const Regex Lacking(IsRecent ? "INX|^[LS]._"
                               : "INX|^([LS]._|CZERO|FLI|FROUND|FM..M_|AMOCAS|AMO.*_[BH])");
  for (size_t Opc = TargetOpcode::FirstTargetOpcode; Opc != Target.Instrs.size(); ++Opc)
    if (!Target.Instrs[Opc].is(table::IsGeneric) &&
        !Lacking.match(Target.str(Target.Instrs[Opc].Name)))
      addSubjects(Opc);
  constexpr size_t TrialsEach = test::scaleCount(100);
  std::vector<Trial> Trials;
  for (const auto &[Number, Tried] : enumerate(Subjects))
    while (Trials.size() != (Number + 1) * TrialsEach) {
      Trial &Added = Trials.emplace_back(Trial{Number, {}, pick(XLen)});
      for (const auto &[Each, Value] : zip(Tried.Instr.Operands, Added.Operands))
        Value = Random() % 5 == 0 ? Added.Memory : pick(Terms.getWidth(Each.Value));
      // Where the low word is zero, QEMU 7 counts on into the high one.
      if (StringRef(Tried.Name).starts_with("CTZW") && Lo_32(Added.Operands[1]) == 0)
        Added.Operands[1] = 0;
    }
  const std::vector<Trial> Outcomes =
      test::runUnderQEMU("riscv" + utostr(XLen), Functions, Subjects.size(), Trials);
  ASSERT_EQ(Outcomes.size(), Trials.size());

  std::string Differences;
  std::set<Opcode> Covered;
  for (const auto &[Number, Tried] : enumerate(Subjects)) {
    Differences +=
        findDifference(Terms, Tried, ArrayRef(Trials).slice(Number * TrialsEach, TrialsEach),
                       ArrayRef(Outcomes).slice(Number * TrialsEach, TrialsEach));
    Covered.insert(Tried.Instr.Opc);
  }
  EXPECT_EQ(Differences, "");
  EXPECT_GE(Covered.size(), (XLen == 64 ? 293U : 209U) + (IsRecent ? 98 : 0));
  RecordProperty("instructions", Covered.size());
  RecordProperty("trials", Trials.size());
}

INSTANTIATE_TEST_SUITE_P(XLen, RISCVHardware, testing::Values(32, 64),
                         testing::PrintToStringParamName());

// Runs a match table over generic instructions.
#pragma once

#include "tessel/MIR/InstrWriter.h"
#include "tessel/MatchTable/Hook.h"
#include "tessel/MatchTable/Queries.h"

namespace tessel {
namespace trace {

class Tracer;

/// One step of a way through the bytecode; see docs/bytecode.md. Its fields follow it, and then the
/// next step. Running it runs all that follow, and gives null if they reject.
struct Step {
  using Handler = Step *(*)(Rewriter & Out, Step *Self, VRegInfo *Regs);

  Handler Run;
};

/// Where steps leave what they have found for later ones.
struct Cell {
  /// Points to Own, unless the cell stands for a list that lies elsewhere.
  const MachineOperand *Operands = &Own;
  /// Its value is the cell's number, which so is an operand too.
  MachineOperand Own = MachineOperand::imm(0);
};

} // namespace trace

/// Holds the state of one match, so each thread needs its own. It allocates only when an
/// instruction takes a way through the table that none has taken before.
class GIMatchTableExecutor {
public:
  /// A rule that has matched whole. It is good until the next match or edit.
  struct Match {
    trace::Step *Stop = nullptr;

    explicit operator bool() const { return Stop != nullptr; }
    unsigned getRule() const;
  };

  /// A combine rule that has matched whole, and that its caller may still decline.
  using Offer = Match;

  enum class Rules : uint8_t { Selection, Combining };

  /// What selection does where no rule applies, as steps without fields. To stop it, they note a
  /// disturbance and give null.
  struct Defaults {
    trace::Step::Handler IfUnmatched;
    /// In place of matching, when the first operand is a register that nothing uses.
    trace::Step::Handler IfUnused;
  };
  /// The answer must suit all instructions with the opcode of Seen.
  using DefaultFinder = Defaults (*)(const MachineInstr &Seen, const table::Instr &Desc);

  /// Hooks has a function for each of the table's hooks, in its order.
  GIMatchTableExecutor(const TargetDescription &Target, llvm::ArrayRef<HookFunction> Hooks,
                       GISelKnownBits &KB, Rewriter &Out, Rules Tried = Rules::Selection,
                       DefaultFinder FindDefaults = nullptr);
  GIMatchTableExecutor(const GIMatchTableExecutor &) = delete;
  GIMatchTableExecutor &operator=(const GIMatchTableExecutor &) = delete;
  ~GIMatchTableExecutor();

  /// Starts the rewriter too.
  void startFunction(MachineFunction &Function);
  bool holds(unsigned Predicate) const { return Predicates[Predicate] != 0; }
  llvm::ArrayRef<uint8_t> getPredicates() const { return Predicates; }

  // These two need Defaults. They stop at a refusal, and the rewriter's root can then be printed.

  /// Replaces Last, and then each instruction ahead of it in its block, by the output of the first
  /// rule that matches. False if it was stopped.
  bool selectUpFrom(MachineInstr &Last);
  /// Likewise for MI alone, whether it is used or not.
  bool select(MachineInstr &MI) { return start(MI, findFirstInfo(MI), Mode::Select) != nullptr; }

  /// Of MI's first operand, if that is a whole virtual register.
  const VRegInfo *findFirstInfo(const MachineInstr &MI) const {
    return MI.getNumOperands() != 0 && isWholeReg(*MI.operands().data())
               ? &MF->getInfo(MI.operands().data()->getReg())
               : nullptr;
  }

  // Selection by a rule in two steps, of which the first changes nothing.
  Match match(MachineInstr &MI) { return {start(MI, findFirstInfo(MI), Mode::Match)}; }
  void apply(Match Matched);

  // With Rules::Combining, these stand in for the calls above. They change nothing.
  Offer findOffer(MachineInstr &MI, const VRegInfo *First) {
    return {start(MI, First, Mode::Select)};
  }
  /// All that the declined rule matched must be as it was, though there may be more registers.
  Offer findNextOffer(Offer Declined);
  /// The rule's first locals, which hold all that its output takes from the match.
  static llvm::ArrayRef<MachineOperand> getInputs(Offer Found);

  /// How many generic instructions of this function selectUpFrom has met.
  uint64_t getNumGeneric() const { return NumGeneric; }
  /// How many generic instructions of this function were left to C++ by their rules.
  uint64_t getNumHookSelections() const { return NumHookSelections; }

private:
  friend class trace::Tracer;

  enum class Mode : uint8_t { Select, Match };
  /// The first step for a mode, an opcode, and the shape and bank of the first operand.
  struct alignas(32) Start {
    static constexpr uint32_t Unused = ~0U;
    uint32_t Key = Unused;
    uint64_t IsGeneric = 0;
    /// Null if no rule can match and there is no default. The second is Defaults::IfUnused.
    std::array<trace::Step *, 2> First = {};
  };
  static constexpr unsigned StartBits = 10;

  static uint32_t getKey(const VRegInfo &First) { return uint32_t{First.getKind()} << 16; }
  Start &guessSlot(uint32_t Key) {
    constexpr uint32_t GoldenRatio = 0x9e3779b1;
    return Starts[Key * GoldenRatio >> (32 - StartBits)];
  }
  [[gnu::always_inline]] trace::Step *start(MachineInstr &MI, const VRegInfo *First, Mode How) {
    const uint32_t Key =
        static_cast<uint32_t>(How) << 30 | (First ? getKey(*First) : 0) | MI.getOpcode();
    const Start &Guess = guessSlot(Key);
    trace::Step *Next = (Guess.Key == Key ? Guess : findStart(MI, Key)).First.front();
    if (!Next)
      return nullptr;
    Out.begin(MI);
    Root.Operands = MI.operands().data();
    return Next->Run(Out, Next, InstrWriter::getInfos(*MF));
  }
  Start &findSlot(uint32_t Key);
  Start &findStart(MachineInstr &MI, uint32_t Key);
  Start &addStart(MachineInstr &MI, uint32_t Key);
  void evaluatePredicates();
  void forgetStarts();

  const TargetDescription &Target;
  llvm::ArrayRef<uint32_t> Roots;
  llvm::ArrayRef<HookFunction> Hooks;
  GISelKnownBits &KB;
  Rewriter &Out;
  DefaultFinder FindDefaults;
  MachineFunction *MF = nullptr;
  trace::Cell Root;
  uint64_t NumGeneric = 0;
  uint64_t NumHookSelections = 0;
  /// What the steps so far were recorded for.
  std::vector<uint8_t> Features;
  std::vector<uint8_t> Predicates;
  std::vector<uint16_t> PerFunctionPredicates;
  /// Those of them that have asked a hook. The others hold for as long as the settings do.
  std::vector<uint16_t> HookPredicates;
  std::optional<std::vector<int64_t>> Settings;
  std::unique_ptr<trace::Tracer> Recorder;
  unsigned NumStarts = 0;
  /// An open hash table.
  std::array<Start, 1U << StartBits> Starts;
};

} // namespace tessel

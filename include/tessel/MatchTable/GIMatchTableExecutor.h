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

  /// Hooks has a function for each of the table's hooks, in its order.
  GIMatchTableExecutor(const TargetDescription &Target, llvm::ArrayRef<HookFunction> Hooks,
                       GISelKnownBits &KB, Rewriter &Out, Rules Tried = Rules::Selection);
  GIMatchTableExecutor(const GIMatchTableExecutor &) = delete;
  GIMatchTableExecutor &operator=(const GIMatchTableExecutor &) = delete;
  ~GIMatchTableExecutor();

  /// Starts the rewriter too.
  void startFunction(MachineFunction &Function);
  bool holds(unsigned Predicate) const { return Predicates[Predicate] != 0; }
  llvm::ArrayRef<uint8_t> getPredicates() const { return Predicates; }

  /// Replaces MI by the output of the first rule that matches; false if none does. MI is then
  /// destroyed, or has become the last of the output. If the rewriter refuses, MI can still be
  /// printed. First is findFirstInfo(MI), which the caller has at hand.
  [[gnu::always_inline]] bool select(MachineInstr &MI, const VRegInfo *First) {
    return start(MI, First, Mode::Select) != nullptr;
  }
  /// Of MI's first operand, if that is a whole virtual register.
  const VRegInfo *findFirstInfo(const MachineInstr &MI) const {
    return MI.getNumOperands() != 0 && isWholeReg(*MI.operands().data())
               ? &MF->getInfo(MI.operands().data()->getReg())
               : nullptr;
  }

  // The same in two steps, of which the first changes nothing.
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

  /// How many generic instructions of this function were left to C++ by their rules.
  uint64_t getNumHookSelections() const { return NumHookSelections; }

private:
  friend class trace::Tracer;

  enum class Mode : uint8_t { Select, Match };
  /// The first step for a mode, an opcode, and the shape and bank of the first operand.
  struct Start {
    static constexpr uint32_t Unused = ~0U;
    uint32_t Key = Unused;
    /// Null if no rule can match.
    trace::Step *First = nullptr;
  };
  static constexpr unsigned StartBits = 10;
  static constexpr unsigned NumRecent = 512;

  [[gnu::always_inline]] trace::Step *start(MachineInstr &MI, const VRegInfo *First, Mode How) {
    const unsigned Kind = First ? Subtarget::getKind(First->Shape, First->Bank) : 0;
    const uint32_t Key = static_cast<uint32_t>(How) << 30 | Kind << 16 | MI.getOpcode();
    // The processor can so go ahead on the opcode alone, while it checks the kind.
    const Start &Last = Recent[MI.getOpcode() % NumRecent];
    trace::Step *Next = Last.Key == Key ? Last.First : findStart(MI, Key);
    if (!Next)
      return nullptr;
    Out.begin(MI);
    Root.Operands = MI.operands().data();
    return Next->Run(Out, Next, InstrWriter::getInfos(*MF));
  }
  Start &findSlot(uint32_t Key);
  trace::Step *findStart(MachineInstr &MI, uint32_t Key);
  trace::Step *addStart(MachineInstr &MI, uint32_t Key);
  void forgetStarts();

  const TargetDescription &Target;
  llvm::ArrayRef<uint32_t> Roots;
  llvm::ArrayRef<HookFunction> Hooks;
  GISelKnownBits &KB;
  Rewriter &Out;
  MachineFunction *MF = nullptr;
  trace::Cell Root;
  uint64_t NumHookSelections = 0;
  /// What the steps so far were recorded for.
  std::vector<uint8_t> Features;
  std::vector<uint8_t> Predicates;
  std::vector<uint16_t> PerFunctionPredicates;
  std::unique_ptr<trace::Tracer> Recorder;
  unsigned NumStarts = 0;
  /// By opcode: a copy of the start that was last taken.
  std::array<Start, NumRecent> Recent;
  /// An open hash table.
  std::array<Start, 1U << StartBits> Starts;
};

} // namespace tessel

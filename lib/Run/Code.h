// A function as steps, one for each instruction. A step is the terms of the instruction's meaning
// in a row, each of which is worked out for all lanes before the next.
#pragma once

#include "tessel/Run/Wave.h"
#include "tessel/Semantics/Executor.h"

namespace tessel::run {

/// A value in the scratch rows. Bits above its width are zero.
struct Slot {
  unsigned getNumRows() const { return (Width + 63) / 64; }

  uint32_t First = 0;
  uint32_t Width = 0;
};

/// Where a register lies: in the rows of a frame, or in the bits of the physical registers.
struct Place {
  uint32_t First = 0;
  uint32_t Width = 0;
  bool IsPhysical = false;
  /// It has one value for the wave.
  bool IsScalar = false;
};

struct Operation {
  enum Kind : uint8_t {
    Compute,
    Read,
    FrameBase,
    Noise,
    Tainted, ///< Noise on which nothing may depend.
    Load,
    Event, ///< It sets all the event's results.
    Lane,
    Active,
    Ballot,
    InLane,
    Unknown,
  };

  Kind Does;
  semantics::Term Source;
  Slot Result;
  llvm::SmallVector<Slot, 3> Inputs = {};
  Place From = {};
};

enum class Event : uint8_t {
  None,
  If,
  Else,
  Loop,
  Join,
  Barrier,
  Call,
  TailCall,
  Return,
  End,
  Other
};

struct Step {
  struct Write {
    Slot Value;
    Place To;
  };
  struct Store {
    Slot Address;
    Slot Value;
  };

  const MachineInstr *MI = nullptr;
  /// Why it cannot run, if it cannot.
  std::string Fault;
  std::vector<Operation> Operations;
  llvm::SmallVector<Write, 1> Writes;
  /// One lane stands for all.
  bool IsScalar = false;

  uint64_t Space = 0;
  llvm::SmallVector<Store, 0> Stores;
  /// It loads and stores, for one lane after another.
  bool IsAtomic = false;

  Event Observed = Event::None;
  llvm::StringRef EventName;
  llvm::SmallVector<Slot, 1> Arguments, Results;

  std::optional<Slot> BranchIf;
  BlockId Target = 0;
  /// Each must hold in each active lane.
  llvm::SmallVector<std::pair<Slot, llvm::StringRef>, 0> Conditions;
};

struct Block {
  std::vector<Step> Steps;
  /// By successor: what sets its phis.
  llvm::SmallVector<std::pair<BlockId, Step>, 0> Edges;
};

struct Code {
  Code(semantics::Definitions &Defs, const Subtarget &STI) : Machine(Defs, STI, Terms) {}

  semantics::TermPool Terms;
  semantics::Executor Machine;
  unsigned WaveSize = MaxLanes;
  bool TracksTaint = false;
  std::vector<Block> Blocks;
  /// By virtual register.
  std::vector<Place> Places;
  uint32_t NumRows = 0;
  uint64_t FrameSize = 0;

  /// The rows of a constant are filled once, and the others by each step.
  std::vector<Row> Scratch;
  /// By the first row of a slot: a bit for each lane.
  std::vector<uint64_t> Taint;
};

/// Applies an operation from Add on, in the lanes from Begin up to End.
void compute(Code &In, const Operation &Op, unsigned Begin, unsigned End);
/// The mathematical function of that name on floats of the width; none if there is no such.
std::optional<uint64_t> applyMathematics(llvm::StringRef Name, unsigned Width,
                                         llvm::ArrayRef<uint64_t> Arguments);

} // namespace tessel::run

// Runs a function on all the lanes of a wave in step, by the meanings of its instructions.
#pragma once

#include "tessel/Run/Program.h"

namespace tessel::run {

inline constexpr unsigned MaxLanes = 64;
/// 64 bits of a value, for each lane.
using Row = std::array<uint64_t, MaxLanes>;

struct Step;

class Wave {
public:
  enum class State : uint8_t { Running, AtBarrier, Ended };

  /// Active has a bit for each lane that exists. The seed picks the undefined bits.
  Wave(World &Outside, Program &Entry, uint64_t Active, uint64_t Seed = 0);

  /// Goes on until a barrier or the end, or for about so many instructions. An error is located.
  llvm::Expected<State> run(uint64_t MaxSteps);

  uint64_t getActive() const { return Active; }
  uint64_t getNumSteps() const { return NumSteps; }
  const MachineFunction &getFunction() const { return Frames.back().Running->MF; }
  /// The instruction of that function that is running, or ran last. It may be null.
  const MachineInstr *getLast() const { return Frames.back().Last; }
  /// Where the stack objects of the running function end, in a lane's private memory.
  uint64_t getFrameEnd() const;

  /// Sets up to 64 bits of a physical register, from its lowest bit or from a later one.
  void setRegister(PhysReg Reg, unsigned Lane, uint64_t Value, unsigned FirstBit = 0);
  void setRegister(PhysReg Reg, uint64_t Value);
  struct Contents {
    llvm::APInt Bits;
    bool IsTainted;
  };
  /// Of a register of the running function, or a physical one.
  Contents read(const MachineOperand &Reg, unsigned Lane) const;

private:
  struct Frame {
    Program *Running;
    uint64_t Base;
    BlockId Block = 0;
    uint32_t Next = 0;
    const MachineInstr *Last = nullptr;
    std::vector<Row> Rows = {};
    /// By the first row of a register: a bit for each lane.
    std::vector<uint64_t> Taint = {};
  };
  /// 32 bits of the physical registers.
  struct Cell {
    std::array<uint32_t, MaxLanes> Lanes;
    uint64_t Taint = 0;
  };
  class Stepper;

  void push(Program &Callee, uint64_t Base);
  Cell &getCell(uint32_t Index);
  uint64_t readBits(uint32_t FirstBit, unsigned Width, unsigned Lane, uint64_t &Taint) const;
  void writeBits(uint32_t FirstBit, unsigned Width, unsigned Lane, uint64_t Value, bool IsTainted);
  llvm::Error execute(const Step &Next);
  llvm::Error leaveBlock(BlockId To);
  llvm::Error takeEdge(BlockId To, uint64_t Lanes, bool MovesWave);
  llvm::Error call(const Step &Calling, uint64_t Address);

  World &Outside;
  uint64_t Seed;
  uint64_t Active;
  /// The lanes that the block's branch has turned off, and where they wait unless that is at the
  /// successor which the branch does not name.
  uint64_t Waiting = 0;
  BlockId BranchTarget = 0;
  bool WaitsAtTarget = false;
  State Now = State::Running;
  uint64_t NumSteps = 0;
  std::vector<Frame> Frames;
  llvm::DenseMap<uint32_t, Cell> Cells;
};

} // namespace tessel::run

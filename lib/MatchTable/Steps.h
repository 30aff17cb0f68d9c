// Steps are threaded: each has a function, which ends by jumping to that of the next. The machine's
// state so stays in the argument registers.
#pragma once

#include "tessel/MIR/ProcessorHints.h"
#include "tessel/MatchTable/GIMatchTableExecutor.h"

// Without the guarantee, an unoptimized build takes a stack frame for each step of one match.
#if __has_cpp_attribute(clang::musttail)
#define TESSEL_TAIL [[clang::musttail]]
#else
#define TESSEL_TAIL
#endif

/// Regs are the function's registers. A step that may make one passes on their new place.
#define TESSEL_STEP(Name)                                                                          \
  Step *Name([[maybe_unused]] Rewriter &Out, [[maybe_unused]] Step *Self,                          \
             [[maybe_unused]] VRegInfo *Regs)

#define TESSEL_GO_TO(Next)                                                                         \
  do {                                                                                             \
    Self = (Next);                                                                                 \
    TESSEL_TAIL return Self->Run(Out, Self, Regs);                                                 \
  } while (false)

namespace tessel::trace {

/// Steps hold offsets in bytes, which the processor adds for nothing.
template <typename T> T *atOffset(T *Operands, size_t Bytes) {
  using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
  return reinterpret_cast<T *>(reinterpret_cast<Byte *>(Operands) + Bytes);
}

/// An operand, as a step finds it.
struct Listed {
  const MachineOperand &get() const { return *atOffset(List->Operands, Offset); }

  const Cell *List;
  size_t Offset;
};

/// All of an operand but its value. Writing it in one piece lets it be read in one without a stall.
constexpr uint64_t getHead(const MachineOperand &Operand) {
  return std::bit_cast<std::array<uint64_t, 2>>(Operand).front();
}
inline MachineOperand withHead(uint64_t Head, int64_t Value) {
  return std::bit_cast<MachineOperand>(std::array{Head, static_cast<uint64_t>(Value)});
}

inline MachineInstr &getOwner(const MachineOperand *Operands) {
  return const_cast<MachineInstr &>(reinterpret_cast<const MachineInstr *>(Operands)[-1]);
}

/// Goes on if the number in Result passes, and otherwise to Else. A step that works the number out
/// is a guard too, at first one that passes all.
struct Guard : Step {
  /// The span wraps round, so it can also leave a range out.
  bool isInSpan(int64_t Number) const { return static_cast<uint64_t>(Number) - Low <= Span; }
  /// The other kind of test: Low has a bit for each remainder by 64 that fails.
  bool hasGoodRemainder(int64_t Number) const { return !(Low >> (Number & 63) & 1); }

  Step *Else = nullptr;
  uint64_t Low = 0;
  uint64_t Span = ~uint64_t{0};
  Cell *Result = nullptr;
};

/// Ends matching, for a caller that applies the rule later.
struct Stop : Step {
  size_t Rule;
};

/// Ends matching for the time being, with a combine rule.
struct Offering : Stop {
  const Listed *Sources;
  llvm::MutableArrayRef<MachineOperand> Inputs;
  Step *IfDeclined = nullptr;
};

} // namespace tessel::trace

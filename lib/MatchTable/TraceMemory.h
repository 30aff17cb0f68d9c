// Where the tracer keeps its steps, and what it knew at each branch.
#pragma once

#include "Steps.h"

#include "tessel/Support/Arena.h"

namespace tessel::trace {

/// For objects that need no destructor.
class NoteArena : public Arena {
public:
  NoteArena() : Arena(size_t{32} << 10) {}

  template <typename T> T *make(const T &Value) { return new (allocate(sizeof(T))) T(Value); }
  template <typename T> T *makeArray(size_t Count) {
    return static_cast<T *>(allocate(Count * sizeof(T)));
  }
};

/// Keeps each step straight after the one before, or else puts a jump between them.
class StepArena {
public:
  /// Size is well below that of a chunk, for an instruction has at most 255 items.
  void *allocate(size_t Size) {
    std::byte *Start = std::exchange(Next, Next + Size);
    if (Next > Limit) [[unlikely]]
      return startChunk(Start, Size);
    return Start;
  }
  /// Where the next step will be reached. There is room for a step without fields.
  Step *getEnd() const { return reinterpret_cast<Step *>(Next); }
  size_t getSize() const { return Chunks.getSize(); }
  void reset() {
    Chunks.reset();
    takeChunk();
  }

private:
  struct Jump : Step {
    Step *To;
  };
  static constexpr size_t ChunkSize = size_t{16} << 10;

  static TESSEL_STEP(jump) { TESSEL_GO_TO(static_cast<Jump *>(Self)->To); }
  void takeChunk() {
    Next = static_cast<std::byte *>(Chunks.allocate(ChunkSize));
    Limit = Next + ChunkSize - sizeof(Jump);
  }
  [[gnu::noinline]] void *startChunk(std::byte *OldEnd, size_t Size) {
    takeChunk();
    new (OldEnd) Jump{{&jump}, getEnd()};
    return std::exchange(Next, Next + Size);
  }

  Arena Chunks{ChunkSize};
  std::byte *Next = nullptr;
  std::byte *Limit = nullptr;
};

/// Something that the tracer knows on one way. Each change leads to the one before it on that way,
/// so the last change is enough to bring all variables back to that point.
template <typename T> struct Variable {
  struct Change {
    const Change *Earlier;
    Variable *Changed;
    T Value;
  };

  const Change *set(const T &New, uint64_t Now, const Change *Last, NoteArena &Notes) {
    Value = New;
    Epoch = Now;
    return Notes.make(Change{Last, this, New});
  }
  static void restore(const Change *Last, uint64_t Now) {
    for (; Last; Last = Last->Earlier)
      if (std::exchange(Last->Changed->Epoch, Now) != Now)
        Last->Changed->Value = Last->Value;
  }

  T Value;
  uint64_t Epoch = 0;
};

} // namespace tessel::trace

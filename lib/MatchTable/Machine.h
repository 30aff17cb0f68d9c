// What the parts of the executor share: each instruction of the bytecode is a function, which ends
// by jumping to that of the next. The state so stays in the processor's registers.
#pragma once

#include "MIR/InstrWriter.h"
#include "Table/Encoding.h"

#include "tessel/MatchTable/GIMatchTableExecutor.h"

// A step has nothing to come back to, so it need not save any register.
#if __has_cpp_attribute(clang::preserve_none) && !LLVM_ADDRESS_SANITIZER_BUILD
#define TESSEL_SAVES_NOTHING __attribute__((preserve_none))
#else
#define TESSEL_SAVES_NOTHING
#endif

namespace tessel {

struct GIMatchTableExecutor::Machine {
  using Executor = GIMatchTableExecutor;
  using MO = MachineOperand;

  /// Runs the instruction at PC and all that follow, and gives null unless a rule has matched.
  /// Regs are the function's registers; a step that may make one passes on their new place.
  using Step = const uint8_t *(TESSEL_SAVES_NOTHING *)(Executor & X, const uint8_t *PC, Slot *Frame,
                                                       VRegInfo *Regs);
  static const std::array<Step, llvm::to_underlying(bytecode::Code::End)> ByCode;

  [[gnu::always_inline]] static const uint8_t *run(Executor &X, const uint8_t *Start) {
    return ByCode[*Start](X, Start, X.Slots.data(), InstrWriter::getInfos(*X.MF));
  }
  /// As GIMatchTableExecutor::match, and then `apply` too if that is asked for.
  [[gnu::always_inline]] static Match start(Executor &X, MachineInstr &MI, bool Applies) {
    X.Out.begin(MI);
    const uint32_t Root = X.Roots[MI.getOpcode()];
    if (!Root)
      return {};
    X.Applies = Applies;
    X.Slots[bytecode::SubjectSlot].Operands = MI.operands().data();
    return {run(X, X.CodeEnd - Root)};
  }

  static const MO &read(const Slot *Frame, const bytecode::Ref &At) {
    return Frame[At.Slot].Operands[At.Index];
  }
  static MO *getLocals(const Slot *Frame) {
    return const_cast<MO *>(Frame[bytecode::LocalsSlot].Operands);
  }
  /// The instruction that started a matcher's frame.
  static const bytecode::Call &getCall(const Slot *Frame) {
    return *reinterpret_cast<const bytecode::Call *>(Frame[bytecode::MaxSlots].Code);
  }
  /// What a Render of the frame runs, or null.
  static const uint8_t *&getDeferred(Slot *Frame) { return Frame[bytecode::MaxSlots + 1].Code; }
  /// The instruction in a slot. A matcher's subject stands for the one that has that operand.
  static MachineInstr &getInstr(const Executor &X, const Slot *Frame, unsigned Index) {
    for (; Frame != X.Slots.data(); Frame -= getCall(Frame).Slot) [[unlikely]] {
      if (Index != bytecode::SubjectSlot)
        break;
      Index = getCall(Frame).Owner;
    }
    return const_cast<MachineInstr &>(
        reinterpret_cast<const MachineInstr *>(Frame[Index].Operands)[-1]);
  }

  // In Expressions.cpp.
  static int64_t evaluate(Executor &X, const Slot *Frame, bytecode::Cursor &Code);
  static bool callHook(Executor &X, unsigned Hook, const MachineInstr &MI,
                       llvm::ArrayRef<const MO *> Operands,
                       llvm::MutableArrayRef<MO> Results = {}) {
    HookCall Call = {*X.MF, X.KB, X.Out, MI, Operands, Results};
    return X.Hooks[Hook](Call);
  }

  struct Steps;
};

} // namespace tessel

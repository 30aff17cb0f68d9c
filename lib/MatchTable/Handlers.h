// The executor is threaded: each instruction of the bytecode has a function, which ends by jumping
// to that of the next. The machine's state so stays in the argument registers.
#pragma once

#include "Evaluator.h"

#include "tessel/MatchTable/Encoding.h"
#include "tessel/MatchTable/GIMatchTableExecutor.h"

// Without the guarantee, an unoptimized build takes a stack frame for each step of one match.
#if __has_cpp_attribute(clang::musttail)
#define TESSEL_TAIL [[clang::musttail]]
#else
#define TESSEL_TAIL
#endif

/// Regs are the function's registers, which stay in place until a rule commits.
#define TESSEL_HANDLER_PARAMETERS                                                                  \
  [[maybe_unused]] GIMatchTableExecutor &E, [[maybe_unused]] const uint8_t *PC,                    \
      [[maybe_unused]] Slot *Frame, [[maybe_unused]] const VRegInfo *Regs
#define TESSEL_HANDLER(Name)                                                                       \
  const uint8_t *GIMatchTableExecutor::Handlers::do##Name(TESSEL_HANDLER_PARAMETERS)

#define TESSEL_GO_TO(Address)                                                                      \
  do {                                                                                             \
    PC = (Address);                                                                                \
    TESSEL_TAIL return E.Dispatch[*PC](E, PC, Frame, Regs);                                        \
  } while (false)

namespace tessel {

enum class Writing : uint8_t { NewInstr, BeforeRest, OverRoot };

struct GIMatchTableExecutor::Handlers {
#define TESSEL_DECLARE(Name, Fields) static const uint8_t *do##Name(TESSEL_HANDLER_PARAMETERS);
  TESSEL_TEST_CODES(TESSEL_DECLARE)
  TESSEL_ACTION_CODES(TESSEL_DECLARE)
#undef TESSEL_DECLARE
#define TESSEL_DECLARE(Name, Fields)                                                               \
  template <bytecode::Query Q> static const uint8_t *do##Name(TESSEL_HANDLER_PARAMETERS);
  TESSEL_QUERY_CODES(TESSEL_DECLARE)
#undef TESSEL_DECLARE

  static std::array<Handler, 256> list();

  static const MachineOperand &operandAt(const uint8_t *Field, const Slot *Frame) {
    return Frame[Field[0]].Operands[Field[1]];
  }
  template <bytecode::Query Q>
  static int64_t ask(GIMatchTableExecutor &E, const uint8_t *Field, const Slot *Frame,
                     const VRegInfo *Regs);
  static Evaluated evaluate(GIMatchTableExecutor &E, const uint8_t *PC, const Slot *Frame);
  static bool callHook(GIMatchTableExecutor &E, const uint8_t *HookField, const MachineInstr &MI,
                       llvm::ArrayRef<const MachineOperand *> Operands,
                       llvm::MutableArrayRef<MachineOperand> Results = {});
  static Slot *enterCallee(const uint8_t *PC, Slot *Frame);
  static bool bind(const uint8_t *PC, Slot *Frame, MachineInstr *Def);
  static const uint8_t *switchOnDef(const uint8_t *PC, Slot *Frame, MachineInstr *Def);
  template <Writing How> struct Items;
  static const uint8_t *build(GIMatchTableExecutor &E, const uint8_t *PC, const Slot *Frame);
  static const uint8_t *runDeferred(TESSEL_HANDLER_PARAMETERS);
  static const uint8_t *replaceSlowly(TESSEL_HANDLER_PARAMETERS);
  static const uint8_t *stopAtCommit(TESSEL_HANDLER_PARAMETERS) { return PC; }
  static void requireHook(GIMatchTableExecutor &E, bool Succeeded, const uint8_t *HookField);
};

} // namespace tessel

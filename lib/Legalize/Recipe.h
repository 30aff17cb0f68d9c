// What a legalization rule builds, read from the table once: a few rules apply all the time.
#pragma once

#include "tessel/MIR/MachineOperand.h"
#include "tessel/Table/RuleForm.h"

#include "llvm/ADT/SmallVector.h"

namespace tessel::legalize {

struct Recipe {
  Recipe(const TargetDescription &Target, unsigned Rule);

  /// A local that is a new register.
  struct NewValue {
    uint32_t Local;
    /// Without one, the local Model has the type or the width.
    LLT Type;
    uint32_t Model;
    std::optional<unsigned> AddressSpace;
  };
  struct Operand {
    enum : uint8_t { Use, Def, Intrinsic } Kind;
    /// A local, or an intrinsic.
    uint32_t Number;
  };
  struct Step {
    enum : uint8_t { Build, Replace } Kind;
    Opcode Opc = 0;
    bool AccessesMemory = false;
    /// The local that has the flags.
    uint32_t Flags = 0;
    llvm::SmallVector<Operand, 4> Operands = {};
  };

  unsigned NumLocals = 0;
  llvm::SmallVector<NewValue, 4> NewValues;
  llvm::SmallVector<Step, 4> Steps;
  /// Why the legalizer cannot follow the rule, if it cannot.
  const char *Fault = nullptr;
};

} // namespace tessel::legalize

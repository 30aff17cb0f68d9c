// The small integers that name things in a target description or a function.
#pragma once

#include <cstdint>

namespace tessel {

// Indices into the target description. Except for opcodes, zero means "none".
using Opcode = uint16_t;
using PhysReg = uint16_t;
using RegClassId = uint16_t;
using SubRegId = uint16_t;
using BankId = uint8_t;
using ShapeId = uint8_t;

// Indices into one function. For types and texts, zero means "none".
using BlockId = uint32_t;
using TypeId = uint16_t;
using TextId = uint32_t;

/// A virtual register: an index into its function.
enum class VReg : uint32_t {};

constexpr uint32_t indexOf(VReg Reg) { return static_cast<uint32_t>(Reg); }

/// The opcodes that all targets share, numbered as the installed LLVM numbers them.
namespace TargetOpcode {
enum : Opcode {
#undef HANDLE_TARGET_OPCODE // LLVM's code generator leaves these two defined.
#undef HANDLE_TARGET_OPCODE_MARKER
#define HANDLE_TARGET_OPCODE(Name) Name,
#define HANDLE_TARGET_OPCODE_MARKER(Name, Value)
#include "llvm/Support/TargetOpcodes.def"
#undef HANDLE_TARGET_OPCODE
#undef HANDLE_TARGET_OPCODE_MARKER
  /// Stand for any selected, or any generic, instruction that the target does not describe.
  Undescribed,
  UndescribedGeneric,
  FirstTargetOpcode
};
} // namespace TargetOpcode

} // namespace tessel

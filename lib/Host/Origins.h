// What the parts of a function were made from, so that the way back can reuse LLVM's own.
#pragma once

#include "tessel/MIR/MachineFunction.h"

#include "llvm/CodeGen/MachineFunction.h"

#include <cstring>

namespace tessel::host {

/// Virtual registers need no record: they keep their numbers.
struct Origins {
  /// By SourceOffset, which selection hands on to what replaces an instruction. The first is null.
  std::vector<llvm::MachineInstr *> Instrs;
  std::vector<llvm::MachineBasicBlock *> Blocks;
  /// Symbols, masks and the other operands that our IR knows by a text.
  llvm::DenseMap<TextId, llvm::MachineOperand> Operands;

  /// Selection copies memory operands, so each holds its origin where a file's holds its spelling.
  static void set(MachineMemOperand &Access, llvm::MachineMemOperand *Origin) {
    Access.Text = {reinterpret_cast<const char *>(Origin), 0};
  }
  static llvm::MachineMemOperand *get(const MachineMemOperand &Access) {
    return Access.Text.empty()
               ? reinterpret_cast<llvm::MachineMemOperand *>(const_cast<char *>(Access.Text.data()))
               : nullptr;
  }
  /// The origin, or the part of it that the access has become. Null if it has none.
  static llvm::MachineMemOperand *getPiece(llvm::MachineFunction &Owner,
                                           const MachineMemOperand &Access);
};

/// Whether selection can do no more to such an instruction than rename its virtual registers. Its
/// other operands are then not converted, and may be any that LLVM has.
constexpr bool isCarried(Opcode Opc) {
  using namespace TargetOpcode;
  return Opc == Undescribed || Opc == UndescribedGeneric || Opc == INLINEASM ||
         Opc == INLINEASM_BR || (Opc >= DBG_VALUE && Opc <= DBG_LABEL);
}

/// Whether the operand says no more than which register it reads, or writes. Nearly all are such,
/// and LLVM keeps the kind, the subregister and all flags in one word, so one comparison tells.
[[gnu::always_inline]] inline bool isPlainRegister(const llvm::MachineOperand &Operand,
                                                   bool IsDef) {
  const llvm::MachineOperand Plain = llvm::MachineOperand::CreateReg({}, IsDef);
  return std::memcmp(static_cast<const void *>(&Operand), static_cast<const void *>(&Plain),
                     sizeof(uint32_t)) == 0;
}

[[gnu::always_inline]] inline llvm::MachineOperand
exportRegisterOperand(const MachineOperand &Operand, llvm::Register Reg, unsigned SubReg) {
  const auto Is = [&](unsigned Flag) { return (Operand.Flags & Flag) != 0; };
  return llvm::MachineOperand::CreateReg(Reg, Is(RegState::Define), Is(RegState::Implicit),
                                         Is(RegState::Kill), Is(RegState::Dead),
                                         Is(RegState::Undef), Is(RegState::EarlyClobber), SubReg);
}

inline bool isBFloat(const llvm::Value *Checked) {
  return Checked->getType()->getScalarType()->isBFloatTy();
}

/// GlobalTrait flags.
uint16_t getTraits(const llvm::GlobalValue &Global);
/// They are kept in Ranges.
llvm::ArrayRef<ValueRange> importRanges(const llvm::MDNode &Node, llvm::BumpPtrAllocator &Ranges);
llvm::LLT exportType(LLT Type);

constexpr bool hasOffset(OperandKind Kind) {
  return Kind >= OperandKind::Global && Kind <= OperandKind::BlockAddress;
}

/// The flags of a memory operand that both sides have, and number alike.
inline constexpr unsigned SharedMemoryFlags = 2 * MachineMemOperand::Invariant - 1;
static_assert(SharedMemoryFlags == 2 * llvm::MachineMemOperand::MOInvariant - 1);

// LLVM has the same flags in the same order, but for two bits after the first two.
constexpr uint32_t importFlags(uint32_t Flags) {
  return ((Flags & 3) | (Flags >> 4 << 2)) & MachineInstr::SpelledFlags;
}
constexpr uint32_t exportFlags(uint32_t Flags) {
  return (Flags & 3) | ((Flags & MachineInstr::SpelledFlags) >> 2 << 4);
}
#define TESSEL_FLAG(Name, Spelling)                                                                \
  static_assert(importFlags(llvm::MachineInstr::Name) == MachineInstr::Name &&                     \
                exportFlags(MachineInstr::Name) == llvm::MachineInstr::Name);
TESSEL_INSTR_FLAGS(TESSEL_FLAG)
#undef TESSEL_FLAG

} // namespace tessel::host

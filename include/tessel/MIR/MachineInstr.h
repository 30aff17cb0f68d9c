// A machine instruction, generic or selected.
#pragma once

#include "tessel/MIR/MachineOperand.h"

#include "llvm/ADT/ArrayRef.h"

#include <array>

namespace tessel {

// X(name, spelling in MIR), in the order that they are printed.
#define TESSEL_INSTR_FLAGS(X)                                                                      \
  X(FrameSetup, "frame-setup")                                                                     \
  X(FrameDestroy, "frame-destroy")                                                                 \
  X(FmNoNans, "nnan")                                                                              \
  X(FmNoInfs, "ninf")                                                                              \
  X(FmNsz, "nsz")                                                                                  \
  X(FmArcp, "arcp")                                                                                \
  X(FmContract, "contract")                                                                        \
  X(FmAfn, "afn")                                                                                  \
  X(FmReassoc, "reassoc")                                                                          \
  X(NoUWrap, "nuw")                                                                                \
  X(NoSWrap, "nsw")                                                                                \
  X(IsExact, "exact")                                                                              \
  X(NoFPExcept, "nofpexcept")                                                                      \
  X(NoMerge, "nomerge")                                                                            \
  X(Unpredictable, "unpredictable")                                                                \
  X(NoConvergent, "noconvergent")                                                                  \
  X(NonNeg, "nneg")                                                                                \
  X(Disjoint, "disjoint")                                                                          \
  X(NoUSWrap, "nusw")                                                                              \
  X(SameSign, "samesign")                                                                          \
  X(InBounds, "inbounds")

/// What few instructions have, kept out of line as text.
struct InstrExtras {
  /// In the order that MIR demands.
  static constexpr std::array<llvm::StringLiteral, 9> Keywords = {
      "pre-instr-symbol", "post-instr-symbol",   "heap-alloc-marker",  "pcsections",    "mmra",
      "cfi-type",         "deactivation-symbol", "debug-instr-number", "debug-location"};
  /// Whether an extra describes the source, so that each instruction made from it has it too.
  static constexpr bool isShared(size_t Index) { return Index == 3 || Index == 4 || Index == 8; }

  std::array<TextId, Keywords.size()> Values = {};
  TextId UndescribedName = 0;
  /// One more than its index in the function's `callSites`, or zero.
  uint32_t CallSite = 0;
};

/// Lives in its function's arena, with its operands straight after it. The opcode, flags and
/// operands of an instruction in a block change only through MachineFunction.
class MachineInstr {
  enum FlagBit : uint8_t {
#define TESSEL_FLAG(Name, Spelling) Name##Bit,
    TESSEL_INSTR_FLAGS(TESSEL_FLAG)
#undef TESSEL_FLAG
        NumFlagBits
  };

public:
  enum MIFlag : uint32_t {
#define TESSEL_FLAG(Name, Spelling) Name = 1U << Name##Bit,
    TESSEL_INSTR_FLAGS(TESSEL_FLAG)
#undef TESSEL_FLAG
    /// The flags that MIR spells; those below are Tessel's own.
    SpelledFlags = (1U << NumFlagBits) - 1,
    /// Promises about one integer result, which need not hold for the steps that compute it.
    PoisonFlags = NoUWrap | NoSWrap | IsExact | NonNeg | Disjoint | NoUSWrap | SameSign | InBounds,
    /// Those that LLVM's combiner and legalizer leave on instructions of which they are false.
    StaleProneFlags = NoUWrap | NoSWrap | IsExact | NonNeg,
    /// Has only the shared ones of its extras.
    SharesExtras = 1U << 28,
    /// Its effects now happen in a selected instruction, so it is dead once it has no users.
    Folded = 1U << 29,
    BundledWithNext = 1U << 30,
  };

  static constexpr BlockId NoBlock = ~BlockId{0};

  Opcode getOpcode() const { return Opc; }
  bool isPhi() const { return Opc == TargetOpcode::PHI || Opc == TargetOpcode::G_PHI; }
  uint32_t getFlags() const { return Flags; }
  bool getFlag(uint32_t AnyOfFlags) const { return (Flags & AnyOfFlags) != 0; }

  unsigned getNumOperands() const { return NumOperands; }
  unsigned getNumExplicitOperands() const { return NumOperands - NumImplicit; }
  /// The definitions left of the `=`.
  unsigned getNumDefs() const { return NumDefs; }
  const MachineOperand &getOperand(unsigned Index) const { return operands()[Index]; }
  VReg getReg(unsigned Index) const { return getOperand(Index).getReg(); }
  llvm::ArrayRef<MachineOperand> operands() const {
    return {reinterpret_cast<const MachineOperand *>(this + 1), NumOperands};
  }
  llvm::ArrayRef<MachineOperand> defs() const { return operands().take_front(NumDefs); }
  llvm::ArrayRef<MachineOperand> explicitUses() const {
    return operands().drop_front(NumDefs).drop_back(NumImplicit);
  }

  BlockId getBlock() const { return Block; }
  MachineInstr *getPrev() const { return Prev; }
  MachineInstr *getNext() const { return Next; }

  /// A run of the function's memory operands.
  struct MemRefs {
    uint32_t First : 28 = 0;
    uint32_t Count : 4 = 0;
  };
  static constexpr unsigned MaxMemOperands = 15;

  MemRefs Memory;
  /// An index into the function's extras, or zero.
  uint32_t Extras = 0;
  /// Where it, or the instruction that it was selected from, stands in the function's text.
  uint32_t SourceOffset = 0;

private:
  friend class InstrWriter;
  friend class MachineFunction;

  llvm::MutableArrayRef<MachineOperand> mutableOperands() {
    return {reinterpret_cast<MachineOperand *>(this + 1), NumOperands};
  }

  void countOperands() {
    const llvm::ArrayRef<MachineOperand> All = operands();
    size_t Explicit = All.size();
    while (Explicit != 0 && All[Explicit - 1].isImplicit())
      --Explicit;
    size_t Defs = 0;
    while (Defs != Explicit && All[Defs].isDef())
      ++Defs;
    NumImplicit = All.size() - Explicit;
    NumDefs = Defs;
  }

  BlockId Block = NoBlock;
  MachineInstr *Prev = nullptr;
  MachineInstr *Next = nullptr;
  uint32_t Flags = 0;
  uint32_t NumOperands = 0;
  uint16_t NumDefs = 0;
  uint16_t NumImplicit = 0;
  Opcode Opc = 0;
};

static_assert(sizeof(MachineInstr) == 48);

} // namespace tessel

// Drops the extensions that widening leaves, by looking at the whole function.
//
// An extension is needless if no user reads the bits that it fills. It also is if those bits can be
// had for nothing where its operand is made. Take a loop that counts in 32 bits on a 64-bit
// machine:
//
//   %i = G_PHI 0, %next;  %next = G_ADD %i, 1;  %wide = G_SEXT_INREG %next, 32;  G_ICMP %i, ...
//
// Nothing reads the upper half of the sum, so the sum may just as well extend its sign, and then
// the phi needs no extension.
#pragma once

#include "TargetFacts.h"

#include "tessel/MIR/MachineFunction.h"

namespace tessel::legalize {

class ExtensionTrimmer {
public:
  /// MF must be legal, and stays so.
  void startFunction(MachineFunction &MF, const TargetFacts &Facts,
                     llvm::ArrayRef<BlockId> PostOrder);
  /// Takes each instruction that has an input and is not dead, users before definitions.
  void survey(MachineInstr &MI);
  void trim();
  /// Takes note of the registers that have been made since the start.
  void addNewValues();

private:
  struct Extension {
    Opcode Kind;
    unsigned From;
  };

  struct Value {
    /// No user reads more low bits than these.
    uint8_t Demanded = 0;
    /// Its definition has passed that on to its operands.
    bool IsPassedOn = false;
    /// The widths that it has been made to extend, or zero.
    uint8_t SignedFrom = 0;
    uint8_t UnsignedFrom = 0;
    /// The last search that reached it.
    uint32_t Search = 0;
    /// Itself, unless it is the result of a dropped extension.
    VReg Replacement = {};
  };

  /// An edit that makes a value extended: of a definition, or else of one of its operands.
  struct Edit {
    MachineInstr *MI;
    unsigned Operand;
  };

  std::optional<Extension> asExtension(const MachineInstr &MI) const;
  void demand(VReg Reg, unsigned Bits);
  void passOn(const MachineInstr &MI);
  bool passOnToMasked(const MachineInstr &And, unsigned Bits);
  void settleDemands();
  bool canExtend(VReg Reg, Extension Wanted);
  bool canExtendOperand(MachineInstr &User, unsigned Index, Extension Wanted);
  bool entersLoop(const MachineInstr &Phi, unsigned Index) const;
  void apply(Edit Each, Extension Wanted);
  bool extendSources(VReg Reg, Extension Wanted);
  bool shrinkConstant(MachineInstr &MI);
  void renameUses();
  Value &get(VReg Reg) { return Values[indexOf(Reg)]; }
  VReg resolve(VReg Reg);

  MachineFunction *MF = nullptr;
  const TargetFacts *Facts = nullptr;
  unsigned WordBits = 0;
  std::vector<Value> Values;
  /// By block: its place in the post-order.
  std::vector<uint32_t> Places;
  llvm::SmallVector<MachineInstr *, 0> Extensions, WithLargeConstants;
  llvm::SmallVector<VReg, 0> Raised, Reached;
  llvm::SmallVector<Edit, 0> Edits;
  uint32_t Search = 0;
  /// How many extensions the edits add, on ways into loops.
  unsigned NumAdded = 0;
};

} // namespace tessel::legalize

// Reads the `match` and `apply` lists of combine rules, which are flat lists of instructions.
#pragma once

#include "Model/TargetModel.h"

#include <memory>

namespace tessel::tblgen {

struct MIROperand {
  bool isConstant() const { return Literal || Code || Condition || IsAnyConstant; }
  /// The GITypeOf or GIVariadic among its types, or null.
  const Record *findType(llvm::StringRef Class) const;

  /// Without its `$`, or empty. A name of a fragment's own has a `#`.
  std::string Name;
  llvm::SmallVector<const Record *, 1> Types;
  std::optional<int64_t> Literal;
  /// An expression for its value, or with HasOffset for what is added to the named symbol.
  std::optional<llvm::StringRef> Code;
  /// A CondCode.
  const Record *Condition = nullptr;
  /// `imm:$k`.
  bool IsAnyConstant = false;
  bool ThroughCopies = false;
  bool HasOffset = false;
};

struct MIRInstr {
  enum class Role : uint8_t { Register, Immediate, Either };

  bool is(unsigned AnyOfFlags) const { return Instr && Instr->is(AnyOfFlags); }
  bool isIntrinsic() const { return Operator->isSubClassOf("Intrinsic"); }
  llvm::ArrayRef<MIROperand> defs() const { return llvm::ArrayRef(Operands).take_front(NumDefs); }
  llvm::ArrayRef<MIROperand> uses() const { return llvm::ArrayRef(Operands).drop_front(NumDefs); }
  bool defines(llvm::StringRef Name) const;
  /// Where the machine instruction has the operand, since a pattern leaves out the intrinsic.
  unsigned getPlace(unsigned Index) const { return Index + (isIntrinsic() && Index >= NumDefs); }
  table::Operand getDesc(unsigned Index) const;
  Role getRole(unsigned Index) const;

  /// An instruction, an intrinsic or a built-in.
  const Record *Operator = nullptr;
  /// Null for a built-in.
  const Instruction *Instr = nullptr;
  llvm::SmallVector<std::string, 1> Labels;
  /// Empty for `wip_match_opcode`.
  std::vector<MIROperand> Operands;
  unsigned NumDefs = 0;
  uint32_t SetFlags = 0;
  uint32_t ClearedFlags = 0;
  /// The labels of the instructions whose flags it takes.
  std::vector<std::string> CopiedFlags;
};

/// What the names in one use of a fragment stand for. In a rule they stand for themselves.
struct MIRNames {
  MIROperand resolve(llvm::StringRef Name) const;

  llvm::StringMap<MIROperand> Arguments;
  std::string Suffix;
};

struct MIRPattern {
  struct Code {
    llvm::StringRef Text;
    std::shared_ptr<const MIRNames> Names;
  };

  std::vector<MIRInstr> Instrs;
  std::vector<Code> Codes;
};

/// One pattern for each choice of the fragments' alternatives and of `wip_match_opcode`'s opcodes.
std::vector<MIRPattern> readMIRPatterns(const TargetModel &Target, const llvm::DagInit &List);

/// The pattern, then each that has the operands of some commutative instructions exchanged.
std::vector<MIRPattern> getCommutedPatterns(const MIRPattern &Pattern);

/// A rule stands for no more patterns than this.
inline constexpr size_t MaxMIRPatterns = 4096;

} // namespace tessel::tblgen

// Builds a function, selects it, and shows the result. See Embed.h.
#pragma once

#include "tessel/Embed/Processor.h"
#include "tessel/Embed/Views.h"

namespace tessel::embed {

/// Takes generic MIR in SSA form. Unless the target has a GILegalizer, its types must be legal and
/// its banks chosen. Names are those of MIR, without `$` or `@`.
class Function {
public:
  /// It starts with an entry block, to which instructions are added.
  Function(const Processor &CPU, llvm::StringRef Name);
  Function(const Function &) = delete;
  Function &operator=(const Function &) = delete;
  ~Function();

  /// Starts another function in the same storage, which is faster than making a new one.
  void reset(llvm::StringRef Name);

  /// Gives `attribute.NAME` or `machineFunctionInfo.PATH` a value, for rules to read and for
  /// printMIR. An attribute without a value is a keyword, such as `nounwind`.
  void set(llvm::StringRef Key, llvm::StringRef Value = {});
  /// In LLVM's IR, as in ("amdgpu_kernel void", "ptr addrspace(1), i32"). Only printMIR uses it.
  void setSignature(llvm::StringRef Result, llvm::StringRef Parameters);

  // Blocks are laid out in the order made. One that does not end in a jump or a return falls
  // through to the next.

  Operand getEntry() const;
  Operand createBlock();
  /// Instructions go to the end of this block from now on.
  void setBlock(Operand Block);
  /// The edges of direct branches are found without this, and have weight 1.
  void addSuccessor(Operand Block, uint32_t Weight = 1);
  /// The physical register has a value on entry to the current block.
  void addLiveIn(llvm::StringRef Register);

  // Operands.

  /// A virtual register, for a later instruction to define.
  Operand createReg(RegType Type);
  Operand physical(llvm::StringRef Name);
  /// Reads a part of a virtual register.
  Operand subReg(Operand Register, llvm::StringRef Index);
  Operand subRegIndex(llvm::StringRef Name);
  Operand imm(int64_t Value);
  Operand predicate(CmpPredicate Predicate);
  /// By its whole name, such as `llvm.amdgcn.readfirstlane`.
  Operand intrinsic(llvm::StringRef Name);
  /// A negative element is undefined.
  Operand shuffleMask(llvm::ArrayRef<int> Elements);
  /// The registers that a call preserves, by LLVM's name for the set, such as `csr_ilp32_lp64`.
  Operand regMask(llvm::StringRef Name);
  Operand global(llvm::StringRef Name, const GlobalInfo &Info = {});
  /// A routine of the run-time library.
  Operand externalSymbol(llvm::StringRef Name);
  /// A symbol or an immediate with a relocation, such as `riscv-call`.
  Operand withTargetFlags(Operand Symbol, llvm::StringRef Flags);
  Operand createStackObject(uint64_t Size, uint64_t Alignment);
  /// Says that the function moves its own stack pointer.
  Operand createVariableSizedObject(uint64_t Alignment);
  /// An object at an offset from the stack pointer on entry, such as an argument.
  Operand createFixedObject(uint64_t Size, uint64_t Alignment, int64_t Offset);
  /// Its entries are the addresses of the blocks.
  Operand createJumpTable(llvm::ArrayRef<Operand> Blocks);
  Operand createPooledConstant(llvm::ArrayRef<uint8_t> Bytes, uint64_t Alignment);

  // Instructions. Flags are MachineInstr::MIFlag bits.

  /// Any instruction, generic or already selected. The implicit operands that its description lists
  /// may be left out.
  void add(OpcodeRef Opc, llvm::ArrayRef<Operand> Operands = {},
           llvm::ArrayRef<Access> Accesses = {}, uint32_t Flags = 0);
  /// An instruction with one result, which it returns.
  Operand value(OpcodeRef Opc, RegType Result, llvm::ArrayRef<Operand> Inputs = {},
                llvm::ArrayRef<Access> Accesses = {}, uint32_t Flags = 0);
  /// The value must fit the type, as a signed or as an unsigned number.
  Operand constant(RegType Result, int64_t Value);
  Operand constant(RegType Result, const llvm::APInt &Value);
  Operand floatConstant(RegType Result, const llvm::APFloat &Value);
  /// The value that a physical register has when the function starts.
  Operand argument(RegType Result, llvm::StringRef Register);
  Operand copyFrom(RegType Result, llvm::StringRef Register);
  void copyTo(llvm::StringRef Register, Operand Value);
  /// Marks the instructions that follow, and so what they select to; for a line number, say.
  void setOrigin(uint32_t Origin);

  // C's calling convention, for a target that has a GILegalizer. The values have no banks.

  /// Comes ahead of all other instructions, and gives the function's parameters.
  llvm::SmallVector<Operand, 4> receive(const Prototype &Own);
  /// Callee is a symbol or a pointer. Gives the result, if there is one.
  Operand call(Operand Callee, const Prototype &Type, llvm::ArrayRef<Operand> Arguments);
  /// Returns from a function that has called `receive`.
  void giveBack(std::optional<Operand> Result = std::nullopt);

  // Selection.

  /// Ends building, checks operands, types, dominance and phis, and legalizes if that is needed.
  llvm::Error verify();
  /// Verifies, if that has not been done, and selects. After an error the function is empty.
  llvm::Error select();
  /// The first fault so far, or an empty string.
  llvm::StringRef getFault() const;

  // Reading, before or after selection. A block that does not exist is empty.

  llvm::StringRef getName() const;
  uint32_t getNumBlocks() const;
  /// One more than the highest number of a virtual register.
  uint32_t getNumRegs() const;
  std::vector<InstrView> instrs(uint32_t Block) const;
  /// Complete once the function is verified.
  llvm::ArrayRef<MachineBasicBlock::Successor> successors(uint32_t Block) const;

  /// For Tessel's other passes, once the function is verified. Edits to it are not checked.
  MachineFunction &getMachineFunction();

private:
  friend struct FunctionState;

  std::unique_ptr<FunctionState> State;
};

} // namespace tessel::embed

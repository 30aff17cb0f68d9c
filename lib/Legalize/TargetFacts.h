// What a description says of its processor for lowering, apart from rules. TesselLowering.td has
// the classes that say it.
#pragma once

#include "tessel/Table/TargetDescription.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <array>
#include <optional>
#include <vector>

namespace tessel::legalize {

struct Convention {
  /// Each list names the same registers, in one order.
  struct FloatRegisters {
    unsigned Bits;
    llvm::SmallVector<PhysReg, 8> Registers = {};
  };

  /// As in LLVM IR.
  unsigned Number;
  /// The name of the mask of the registers that a call preserves.
  llvm::StringRef Preserved;
  unsigned StackAlignment;
  /// The halves of a double word are aligned as one value.
  bool AlignsPairs;
  /// A float stays out of the integer registers, and takes only its own size on the stack.
  bool KeepsFloatsApart;
  /// A float of this size also takes no more there, though it comes from the integer registers.
  unsigned PackedFloatBits = 0;
  /// If not zero, it passes only integers of up to a word, and returns one in this register.
  PhysReg WordResult = 0;
  /// If not zero, values are passed whole, and the address of results in memory goes here.
  PhysReg ResultAddress = 0;
  llvm::SmallVector<PhysReg, 8> Integers = {};
  /// The low halves of those, for integers that fit them.
  llvm::SmallVector<PhysReg, 8> HalfIntegers = {};
  /// From narrow to wide.
  llvm::SmallVector<FloatRegisters, 3> Floats = {};
};

struct LibraryCall {
  llvm::StringRef Name;
  /// A letter for the result, and one for each argument.
  llvm::StringRef Signature;
  /// For a comparison: how its result is to compare with zero.
  unsigned Predicate = 0;
};

/// An instruction of the target's that takes elements from one vector, or from two.
struct Shuffle {
  Opcode Opc;
  int Immediate;
  /// For each element of the result. Those of the second vector follow those of the first.
  llvm::SmallVector<uint8_t, 16> Sources = {};
};

/// The facts whose predicates hold. One that is not given is zero.
class TargetFacts {
public:
  TargetFacts(const TargetDescription &Target, llvm::ArrayRef<uint8_t> Predicates);

  const Convention *findConvention(unsigned Number) const;
  /// Variant is the size of the first operand, or a comparison's predicate.
  const LibraryCall *findLibraryCall(Opcode Opc, unsigned Bits, unsigned Variant);
  llvm::ArrayRef<Shuffle> getShuffles(unsigned Count, unsigned ElementBits);
  /// How many accesses an inlined memcpy, memmove or memset may have.
  unsigned getBlockPieces(bool IsSmall, bool MayOverlap) const {
    return IsSmall ? 4 : BlockBits && !MayOverlap ? 16 : 8;
  }
  /// Zero unless the instruction reads only so many bits, and extends the sign of its result.
  unsigned getNarrowWidth(Opcode Opc) const { return NarrowOperations.lookup(Opc); }

  /// By whether it is a tail call, then by whether the callee is in a register.
  std::array<std::array<Opcode, 2>, 2> Calls = {};
  llvm::StringRef CalleeFlags;
  Opcode Return = 0;
  Opcode OpenCallFrame = 0;
  Opcode CloseCallFrame = 0;
  PhysReg StackPointer = 0;
  /// The key in `machineFunctionInfo` for the size of the area that saves variadic arguments.
  llvm::StringRef SaveAreaKey;

  /// How far below the frame's address these two are saved, in words.
  int ReturnAddressSlot = 0;
  int FrameAddressSlot = 0;
  /// Takes the signature off a return address.
  Opcode StripReturnAddress = 0;
  PhysReg ReturnAddress = 0;
  PhysReg ThreadPointer = 0;
  /// Floating-point instructions read it.
  PhysReg RoundingMode = 0;
  /// Gives the argument of `__tls_get_addr`.
  Opcode ThreadLocalIndex = 0;
  /// Gives the address of a thread-local variable by way of its descriptor.
  Opcode ThreadLocalDescriptor = 0;

  bool AllowsMisaligned = false;
  /// The processor has vectors that the rules do not select.
  bool HasVectors = false;
  /// The sizes of the vectors that they do select; the second is twice the first.
  unsigned LeastVectorBits = 0;
  unsigned MostVectorBits = 0;
  /// These pick bytes of one vector, and of two, by the indices in another.
  std::array<Opcode, 2> TableLookUps = {};
  /// The intrinsics that add four products of bytes to each word, by how many factors are signed.
  /// An unsigned factor comes first.
  std::array<std::optional<unsigned>, 3> DotProducts = {};
  /// Blocks of memory are copied and filled in vectors of this size.
  unsigned BlockBits = 0;
  /// An access can add a signed constant of so many bits to its address register.
  unsigned IndexedOffsetBits = 0;
  /// A variable's symbol may carry an offset of so many bits.
  unsigned SymbolOffsetBits = 0;
  /// Integers of half a word have instructions of their own.
  bool HasHalfWords = false;
  /// In the large code model, the address of a global is loaded from the constant pool.
  bool PoolsFarAddresses = false;
  /// LLVM's target keeps the size of a jump table's entries to itself.
  bool NotesJumpTables = false;
  bool RoundsBFloatInline = false;
  /// A function is refused if it or a callee has an attribute that starts with one of these.
  llvm::SmallVector<llvm::StringRef, 0> RefusedAttributes;
  /// Why the target takes no function with these features and settings, or empty.
  llvm::StringRef Refusal;
  /// A memory operand of inline assembly is a register and then a number.
  bool AssemblyTakesOffsets = false;
  /// A sum, a product or a left shift can extend its sign from so many bits at no cost.
  unsigned FreeSignExtension = 0;
  /// A constant is loaded from memory if its changes of bit span more than this.
  unsigned CheapIntegerSpan = 0;
  unsigned CheapFloatSpan = 0;

private:
  using Row = llvm::ArrayRef<table::LookupCell>;

  /// Without their predicates. Those that lack the kinds of cell that Kinds spells are left out.
  llvm::SmallVector<Row> getRows(llvm::StringRef Table, llvm::StringRef Kinds) const;
  int getValue(llvm::StringRef Table, llvm::StringRef Kind) const;
  llvm::StringRef getText(llvm::StringRef Table) const;
  llvm::StringRef getText(table::LookupCell Cell) const;
  void readConventions();

  const TargetDescription &Target;
  std::vector<uint8_t> Predicates;
  std::vector<Convention> Conventions;
  llvm::SmallDenseMap<Opcode, unsigned, 32> NarrowOperations;
  /// Read on first use.
  llvm::DenseMap<std::tuple<unsigned, unsigned, unsigned>, LibraryCall> LibraryCalls;
  llvm::DenseMap<std::pair<unsigned, unsigned>, std::vector<Shuffle>> Shuffles;
};

} // namespace tessel::legalize

// The legalizer's one sweep. It visits definitions before their uses, and what it builds at once.
//
// A value that no register holds is never computed. Its definition becomes a note of where its bits
// are: a G_TRUNC of a wider value, a G_MERGE_VALUES of two halves, or a G_BUILD_VECTOR. Its users
// look through the note, so an extension or a split that would undo one is not built. Notes die
// with their last users, and a walk at the end erases them.
#pragma once

#include "Builder.h"
#include "Calls/CallLowering.h"
#include "Capabilities.h"
#include "ExtensionTrimmer.h"
#include "Recipe.h"

#include "tessel/Legalize/Legalizer.h"

namespace tessel::legalize {

class Driver {
public:
  Driver(const Target &TheTarget, const Legalizer &Options);

  llvm::Error run(MachineFunction &Function);

  CombineListener *Listener = nullptr;
  uint32_t FaultOffset = 0;

private:
  using Halves = std::pair<VReg, VReg>;
  using Registers = llvm::SmallVector<VReg, 8>;

  struct Piece {
    VReg Reg;
    unsigned Bits;
  };
  /// From low to high. Each is extended with zeros.
  using Pieces = llvm::SmallVector<Piece, 8>;

  // The sweep: Legalizer.cpp. A `visit` builds with B, and gives true if that replaces MI.
  void visitRange(MachineInstr *First, const MachineInstr *End);
  /// Visits what another builder than B has built.
  void visitBuilt(const Builder &Other);
  bool visit(MachineInstr &MI);
  bool visitOperation(MachineInstr &MI);
  bool shareConstant(const MachineInstr &MI);
  VReg resolve(VReg Reg) const;
  void resolveOperands(MachineInstr &MI);
  /// The users of Old will read New. Gives true.
  bool replace(VReg Old, VReg New);
  void refuseHugeValues();
  void updateDebugUses();
  void eraseDead(llvm::ArrayRef<BlockId> PostOrder);
  /// Gives false.
  bool fail(const MachineInstr &MI, const llvm::Twine &Reason = "");

  // Rules: RuleOutput.cpp.
  bool applyRule(MachineInstr &MI);
  LLT findType(const Recipe::NewValue &Value) const;
  bool extendInput(const MachineInstr &Root, const Recipe::Step &Build);
  void buildGeneric(const MachineInstr &Root, const Recipe::Step &Build);
  void replaceLocal(const MachineInstr &Root, const Recipe::Step &Replace);
  MachineOperand takeLocal(const MachineInstr &Root, uint32_t Local);

  // Extensions, truncations and splits: Resizing.cpp. What they take must have been visited.
  bool visitConstant(MachineInstr &MI);
  bool visitUndefined(MachineInstr &MI);
  bool visitExtension(MachineInstr &MI);
  bool visitExtensionInPlace(MachineInstr &MI);
  bool visitTruncation(MachineInstr &MI);
  bool visitMerge(MachineInstr &MI);
  bool visitUnmerge(MachineInstr &MI);
  bool visitField(MachineInstr &MI);
  bool visitPointerCast(MachineInstr &MI);
  VReg extend(Opcode Kind, VReg Value, unsigned Bits);
  VReg extendInPlace(Opcode Kind, VReg Whole, unsigned From);
  VReg appendFill(Opcode Kind, VReg Low);
  /// A value of getWholeBits whose low bits are Value.
  VReg getWhole(VReg Value);
  Halves split(VReg Whole);
  VReg merge(VReg Low, VReg High);
  /// Whether all that can be done to take Value apart is to build an instruction that does.
  bool isOpaque(VReg Value) const;
  /// The word that is the half word Half extended from so many bits, if there is a better way to
  /// it than an extension of Half.
  std::optional<VReg> findWord(Opcode Kind, VReg Half, unsigned From);
  /// The least power of two that has room, and is no narrower than the processor's arithmetic.
  unsigned getWholeBits(unsigned Bits) const {
    return Bits <= LeastBits ? LeastBits : llvm::bit_ceil(Bits);
  }
  /// Whether the processor computes in integers of the register's width.
  bool isNative(VReg Reg) const { return getBits(Reg) == WordBits || getBits(Reg) == LeastBits; }

  // Folding.cpp.
  bool fold(MachineInstr &MI);
  bool foldWithConstant(MachineInstr &MI, int64_t Right);
  void compareUnextended(MachineInstr &MI, int64_t Constant);
  bool foldCompare(MachineInstr &MI);
  /// A register that has Whole extended from so many bits, if no instruction has to be added here.
  std::optional<VReg> findExtended(Opcode Kind, VReg Whole, unsigned From);
  std::optional<VReg> extendLoad(Opcode Kind, MachineInstr &Load, unsigned From);

  // Phis, selects and the like, which carry any bits: Carriers.cpp.
  static bool isCarrier(const MachineInstr &MI);
  bool visitCarrier(MachineInstr &MI);
  void reshape(MachineInstr &MI);
  Builder buildAfter(MachineInstr &Def);
  void fillCarriers();

  // Accesses.cpp.
  bool visitLoad(MachineInstr &MI);
  bool visitStore(MachineInstr &MI);
  bool isAligned(const MachineMemOperand &Access) const;
  unsigned getPieceBits(const MachineMemOperand &Access, uint64_t Offset, uint64_t Bits) const;
  VReg loadPieces(VReg Address, const MachineMemOperand &Access, unsigned Offset, unsigned Bits,
                  unsigned WholeBits);
  void storePieces(VReg Whole, VReg Address, const MachineMemOperand &Access, unsigned Offset,
                   unsigned Bits);
  void reshapeLoad(MachineInstr &Load);
  VReg join(const Pieces &Parts);
  bool isStoredByBytes(VReg Value, const MachineInstr &From) const;
  bool swapLooseBytes(MachineInstr &MI);

  // NearbyStores.cpp.
  bool forwardStore(MachineInstr &Load);
  bool mergeStore(MachineInstr &MI);
  bool mergeStores(MachineInstr &Low, MachineInstr &High, unsigned Bits);

  // BlockCopies.cpp.
  bool visitBlockCopy(MachineInstr &MI);
  bool expandBlockCopy(MachineInstr &MI, uint64_t Size);
  MachineMemOperand alignObject(VReg Address, MachineMemOperand Access, uint64_t Size);

  // Vectors/. A vector is *narrow* if a register holds it only with wider elements, and *large* if
  // it takes several registers. The note of the one is a G_TRUNC, and of the other a
  // G_CONCAT_VECTORS of its halves. Any vector may also stay a G_BUILD_VECTOR or undefined.
  unsigned getHeldElementBits(LLT Vector) const;
  bool isRegular(LLT Vector) const;
  bool isNarrow(LLT Vector) const {
    return Vector.getScalarSizeInBits() != getHeldElementBits(Vector);
  }
  bool isLarge(LLT Vector) const { return Vector.getSizeInBits() > Facts->MostVectorBits; }
  static LLT getHalfType(LLT Vector) {
    return LLT::vector(Vector.getNumElements() / 2, Vector.getScalarType());
  }
  Halves halve(VReg Vector);
  VReg concatenate(Output Result, VReg Low, VReg High);
  VReg concatenate(VReg Low, VReg High);
  VReg extractBits(Output Result, VReg Vector, unsigned Offset);

  // Vectors/Operations.cpp.
  bool visitVector(MachineInstr &MI);
  bool visitElementwise(MachineInstr &MI);
  bool splitElementwise(MachineInstr &MI);
  bool promoteElementwise(MachineInstr &MI);
  bool visitVectorCompare(MachineInstr &MI);
  bool visitVectorSelect(MachineInstr &MI);
  bool visitVectorConversion(MachineInstr &MI);
  bool visitReduction(MachineInstr &MI);

  // Vectors/Resizing.cpp.
  /// Whether each element is surely extended from so many bits.
  bool isExtended(VReg Vector, Opcode Kind, unsigned From, unsigned Depth = 0) const;
  bool isLoose(VReg Vector) const;
  bool visitVectorExtension(MachineInstr &MI);
  bool visitVectorTruncation(MachineInstr &MI);
  bool visitConcatenation(MachineInstr &MI);
  bool visitVectorUnmerge(MachineInstr &MI);
  bool visitVectorCast(MachineInstr &MI);
  bool visitVectorAccess(MachineInstr &MI);
  VReg pack(VReg Narrow);
  VReg unpack(VReg Integer, LLT Narrow);

  // Vectors/Shuffles.cpp.
  using Mask = llvm::SmallVector<int, 16>;
  bool visitShuffle(MachineInstr &MI);
  VReg shuffle(VReg First, VReg Second, llvm::ArrayRef<int> Sources);
  VReg shuffleHalves(VReg First, VReg Second, llvm::ArrayRef<int> Sources);
  std::optional<VReg> findShuffle(VReg First, VReg Second, llvm::ArrayRef<int> Sources);
  std::optional<VReg> shuffleRegisters(VReg First, VReg Second, llvm::ArrayRef<int> Sources);

  // Vectors/Elements.cpp.
  bool visitIndexing(MachineInstr &MI);
  /// Replaces a note by legal instructions, and gives the last of them.
  MachineInstr &assemble(MachineInstr &Build);

  // Vectors/Padding.cpp.
  bool loadPadded(MachineInstr &Load);
  bool shufflePadded(MachineInstr &MI);

  // Vectors/Scalarizing.cpp.
  bool scalarize(MachineInstr &MI);
  bool scalarizeElementwise(MachineInstr &MI);
  bool scalarizeAccess(MachineInstr &MI);
  bool scalarizeIndexing(MachineInstr &MI);
  bool scalarizeShuffle(MachineInstr &MI);
  bool regroup(MachineInstr &MI);
  Registers getElements(VReg Vector);
  bool define(VReg Result, llvm::ArrayRef<VReg> Elements);

  // LibraryCalls.cpp.
  bool callLibrary(MachineInstr &MI);
  bool promoteHalves(MachineInstr &MI);
  bool callAtomicHelper(MachineInstr &MI);
  bool callSymbol(const MachineInstr &MI, llvm::StringRef Name, llvm::ArrayRef<CallValue> Arguments,
                  llvm::MutableArrayRef<CallValue> Result);

  // Frames.cpp.
  bool visitStackOperation(MachineInstr &MI);
  bool visitJumpTable(MachineInstr &MI);

  unsigned getBits(VReg Reg) const { return MF->getType(Reg).getSizeInBits(); }
  bool isHeld(VReg Reg) { return Can.getHolders(MF->getInfo(Reg).Shape) != 0; }

  const Legalizer &Options;
  const TargetDescription &Description;
  Capabilities Can;
  CallLowering Calls;
  ExtensionTrimmer Trimmer;
  GISelKnownBits KB;
  /// Hooks are given one, though those that match do not use it.
  Rewriter Unused;
  GIMatchTableExecutor Executor;

  MachineFunction *MF = nullptr;
  TargetFacts *Facts = nullptr;
  unsigned WordBits = 0;
  unsigned LeastBits = 0;
  LLT Word;
  Builder B;
  /// Rules that end need no more rewrites than this.
  size_t RewritesLeft = 0;
  std::optional<std::string> Fault;
  const char *FaultLocation = nullptr;

  /// By register, once its definition is gone: the one that takes its place.
  std::vector<VReg> Replacements;
  llvm::SmallVector<MachineInstr *, 0> Phis, DebugInstrs;
  /// By block: the last of the phis and labels that it starts with.
  std::vector<MachineInstr *> Headers;

  /// A carrier whose result has been reshaped, and whose operands have not.
  struct Reshaped {
    llvm::SmallVector<MachineInstr *, 2> Parts;
    LLT PartType;
    /// The place in Unfilled of what it was first a part of, or its own.
    size_t Whole;
    /// Of a whole: the first of its parts and of theirs. All operands are built ahead of it.
    MachineInstr *Earliest;
  };
  llvm::DenseMap<const MachineInstr *, size_t> WholeOfPart;
  llvm::SmallVector<Reshaped, 0> Unfilled;

  /// By register: the pieces that a word was put together from.
  llvm::DenseMap<uint32_t, Pieces> Joined;

  /// By register: a vector of a power of two elements that starts with its own.
  llvm::DenseMap<uint32_t, VReg> Padded;

  struct SharedConstant {
    int64_t Value = 0;
    VReg Reg = {};
    uint32_t Epoch = 0;
  };
  /// The constants that this block has had so far are those of the latest epoch.
  std::array<SharedConstant, 64> Constants = {};
  uint32_t Epoch = 0;
  bool SharesConstants = false;
  llvm::SmallVector<VReg, 0> LargeConstants;
  /// Only after that is there anything to forward that LLVM's optimizer has not.
  bool BlockHasCopy = false;

  /// By rule, once it has applied.
  std::vector<std::unique_ptr<Recipe>> Recipes;
  /// A rule's locals. A new register has only its type until something defines it.
  llvm::SmallVector<MachineOperand, 32> Locals;
  llvm::SmallVector<LLT, 32> LocalTypes;
  /// The first register that the rule at hand has made.
  uint32_t FirstNew = 0;
};

} // namespace tessel::legalize

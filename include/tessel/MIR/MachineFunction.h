// A function's blocks, instructions and registers. Every edit goes through this class.
#pragma once

#include "tessel/MIR/GISelChangeObserver.h"
#include "tessel/MIR/MachineInstr.h"
#include "tessel/MIR/MachineMemOperand.h"
#include "tessel/MIR/UseIndex.h"
#include "tessel/Support/Arena.h"
#include "tessel/Table/Subtarget.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Endian.h"

namespace tessel {

struct FunctionDocument;

struct VRegInfo {
  /// Subtarget::getKind, in one load.
  uint16_t getKind() const {
    uint16_t Kind = 0;
    std::memcpy(&Kind, reinterpret_cast<const char *>(this) + offsetof(VRegInfo, Shape),
                sizeof(Kind));
    return llvm::support::endian::byte_swap(Kind, llvm::endianness::little);
  }

  MachineInstr *Def = nullptr;
  uint32_t NumUses = 0; ///< Debug uses do not count.
  RegClassId Class = 0;
  ShapeId Shape = 0; ///< Zero if no pattern names the type's shape.
  BankId Bank = 0;   ///< Kept when a class is assigned, for one class may serve two banks.
  TypeId Type = 0;
  uint32_t Details = 0; ///< An index into the function's VRegDetails, or zero.
};

/// What few registers have, and only the printer reads.
struct VRegDetails {
  llvm::StringRef Name;
  llvm::StringRef UndescribedClass;
  std::optional<MachineOperand> Preferred;
  llvm::StringRef Flags;
};

struct MachineBasicBlock {
  static constexpr uint32_t Certain = 1U << 31;

  struct Successor {
    BlockId Block;
    uint32_t Probability; ///< Out of Certain.
  };
  struct LiveIn {
    PhysReg Reg;
    llvm::StringRef LaneMask;
  };

  class Iterator
      : public llvm::iterator_facade_base<Iterator, std::forward_iterator_tag, MachineInstr> {
  public:
    explicit Iterator(MachineInstr *At) : At(At) {}
    MachineInstr &operator*() const { return *At; }
    bool operator==(const Iterator &Other) const { return At == Other.At; }
    using iterator_facade_base::operator++;
    Iterator &operator++() {
      At = At->getNext();
      return *this;
    }

  private:
    MachineInstr *At;
  };

  Iterator begin() const { return Iterator(First); }
  static Iterator end() { return Iterator(nullptr); }

  MachineInstr *First = nullptr;
  MachineInstr *Last = nullptr;
  llvm::SmallVector<Successor, 2> Successors;
  llvm::SmallVector<LiveIn, 0> LiveIns;
  /// What follows the number in its label, such as `.entry (align 16)`.
  llvm::StringRef Label;
  /// The successors were omitted and depend on an undescribed instruction; they are not printed.
  bool SuccessorsAreUncertain = false;
  /// Its predecessors are left ahead of their ends: by a call that throws, or by `asm goto`.
  bool IsEnteredEarly = false;
  /// What the text that it was read from calls it.
  std::optional<uint32_t> NumberInText;
  /// Its function asks for small code, or a profile shows that it is cold.
  bool OptimizesForSize = false;
};

struct StackObject {
  int64_t Size = 0;
  uint64_t Alignment = 1;
  /// Its text names its alloca.
  bool HasName = false;
  /// The calling convention puts it this far above the stack pointer on entry.
  std::optional<int64_t> FixedOffset = {};
  /// Nothing writes to it while the function runs.
  bool IsConstant = false;
};

class MachineFunction {
public:
  struct LiveIn {
    PhysReg Physical;
    std::optional<VReg> Virtual;
  };
  struct JumpTable {
    uint64_t Id;
    std::vector<BlockId> Blocks;
  };

  explicit MachineFunction(const Subtarget &STI) { reset(STI); }

  /// Empties the function and keeps its storage, to hold the next one.
  void reset(const Subtarget &NewSubtarget);

  const Subtarget &getSubtarget() const { return *STI; }
  const TargetDescription &getTarget() const { return *Target; }
  const table::Instr &getDesc(const MachineInstr &MI) const { return Target->Instrs[MI.Opc]; }
  llvm::StringRef getOpcodeName(const MachineInstr &MI) const;

  // Blocks, numbered in layout order.

  BlockId createBlock();
  MachineBasicBlock &getBlock(BlockId Block) { return Blocks[Block]; }
  const MachineBasicBlock &getBlock(BlockId Block) const { return Blocks[Block]; }
  llvm::ArrayRef<MachineBasicBlock> blocks() const { return Blocks; }

  // Virtual registers. A reference to a VRegInfo lasts until the next register is made.

  [[gnu::always_inline]] VReg createVReg(RegClassId Class = 0) {
    VRegs.push_back({.Class = Class});
    return VReg{static_cast<uint32_t>(VRegs.size() - 1)};
  }
  [[gnu::always_inline]] VReg createGenericVReg(LLT Type, BankId Bank = 0) {
    const TypeEntry &Recent = Types[RecentTypes[getRecentPlace(Type)]];
    VRegs.push_back(
        {.Shape = Recent.Shape, .Bank = Bank, .Type = RecentTypes[getRecentPlace(Type)]});
    const VReg Reg{static_cast<uint32_t>(VRegs.size() - 1)};
    if (Recent.Type != Type) [[unlikely]]
      setType(Reg, Type);
    return Reg;
  }
  /// With the type and the bank of Model.
  VReg createVRegLike(VReg Model) {
    const VRegInfo Old = getInfo(Model);
    VRegs.push_back({.Shape = Old.Shape, .Bank = Old.Bank, .Type = Old.Type});
    return VReg{static_cast<uint32_t>(VRegs.size() - 1)};
  }
  unsigned getNumVRegs() const { return VRegs.size(); }
  const VRegInfo &getInfo(VReg Reg) const { return VRegs[indexOf(Reg)]; }
  llvm::ArrayRef<VRegInfo> getInfos() const { return VRegs; }
  MachineInstr *getVRegDef(VReg Reg) const { return getInfo(Reg).Def; }
  LLT getType(VReg Reg) const { return Types[getInfo(Reg).Type].Type; }
  /// False if the function has too many distinct types.
  bool setType(VReg Reg, LLT Type);
  /// False only if no register has a vector type.
  bool mayHaveVectors() const { return KnowsVectorType; }
  /// No register has more bits.
  uint64_t getWidestType() const { return WidestType; }
  void setRegClass(VReg Reg, RegClassId Class) { VRegs[indexOf(Reg)].Class = Class; }
  void setRegBank(VReg Reg, BankId Bank) { VRegs[indexOf(Reg)].Bank = Bank; }
  const VRegDetails &getDetails(VReg Reg) const { return Details[getInfo(Reg).Details]; }
  VRegDetails &editDetails(VReg Reg);

  /// The first call builds the use index; every edit after that keeps it up.
  UseIndex::Range uses(VReg Reg) { return getUseIndex().uses(Reg, false); }
  UseIndex::Range debugUses(VReg Reg) { return getUseIndex().uses(Reg, true); }
  /// Edits are quicker without it.
  void dropUseIndex() {
    HasUseIndex = false;
    IsWatched = !Observers.empty();
  }

  // Instructions. One stays at its address, even once erased, until it is destroyed or the
  // function is reset.

  /// Makes an instruction that is in no block yet. Implicit operands come last.
  MachineInstr &createInstr(Opcode Opc, llvm::ArrayRef<MachineOperand> Operands,
                            uint32_t Flags = 0);
  /// Puts MI ahead of Before, or at the end of the block if that is null.
  void insert(MachineInstr &MI, BlockId Block, MachineInstr *Before);
  /// Both at once and quicker, for an instruction of one result whose inputs are all explicit.
  template <size_t NumInputs>
  MachineInstr &insertValue(Opcode Opc, VReg Result,
                            const std::array<MachineOperand, NumInputs> &Inputs, uint32_t Flags,
                            BlockId Block, MachineInstr *Before);
  void erase(MachineInstr &MI);
  /// Erases MI and lets a later instruction have its storage.
  void destroy(MachineInstr &MI);
  /// The new operand must be a definition, or implicit, exactly if the old one is.
  void setOperand(MachineInstr &MI, unsigned Index, MachineOperand Operand);
  void setFlags(MachineInstr &MI, uint32_t Flags);
  /// Neither opcode may be that of a debug instruction.
  void setOpcode(MachineInstr &MI, Opcode Opc);
  /// Debug uses too.
  void replaceAllUses(VReg From, VReg To);

  /// Makes each use of a register R read NewNames[R], but for debug uses. Renamed must list the
  /// registers whose names change and AllUses all uses, which spares a search. No new name may have
  /// a new name in turn.
  void renameUses(llvm::ArrayRef<VReg> NewNames, llvm::ArrayRef<VReg> Renamed,
                  llvm::ArrayRef<const MachineOperand *> AllUses);

  void addObserver(GISelChangeObserver &Observer);
  void removeObserver(GISelChangeObserver &Observer);

  // What is kept out of line.

  /// The text must outlive the function's contents; saveText makes a copy that does.
  TextId addText(llvm::StringRef Text);
  /// Like addText, but equal texts get one id, so that operands that name them compare equal.
  TextId internText(llvm::StringRef Text);
  llvm::StringRef saveText(llvm::StringRef Text);
  llvm::StringRef getText(TextId Id) const { return Texts[Id]; }

  /// None if the function has too many distinct target flags.
  std::optional<uint8_t> internTargetFlags(llvm::StringRef Spelling);
  llvm::StringRef getTargetFlags(uint8_t Tag) const { return TargetFlags[Tag]; }

  MachineInstr::MemRefs addMemOperands(llvm::ArrayRef<MachineMemOperand> Added);
  llvm::ArrayRef<MachineMemOperand> getMemOperands(const MachineInstr &MI) const {
    return getMemOperands(MI.Memory);
  }
  llvm::ArrayRef<MachineMemOperand> getMemOperands(MachineInstr::MemRefs Refs) const {
    return {MemOperands.data() + Refs.First, static_cast<size_t>(Refs.Count)};
  }

  const InstrExtras &getExtras(const MachineInstr &MI) const { return Extras[MI.Extras]; }
  InstrExtras &editExtras(MachineInstr &MI);

  /// Gives a value to each of the target's settings that reads Key. False if it does not fit one.
  bool setSetting(llvm::StringRef Key, llvm::StringRef Text);
  int64_t getSetting(unsigned Index) const { return Settings[Index]; }
  llvm::ArrayRef<int64_t> getSettings() const { return Settings; }
  /// They come from a function of the same target.
  void setSettings(llvm::ArrayRef<int64_t> Values) {
    Settings.assign(Values.begin(), Values.end());
  }

  /// Where a fault in MI should be reported; null if the function was not read from text.
  const char *getLocation(const MachineInstr &MI) const;

  llvm::StringRef Name;
  /// The text that the function was read from, or null. The printer copies what is not held here.
  const FunctionDocument *Source = nullptr;
  std::vector<LiveIn> LiveIns;
  std::vector<StackObject> StackObjects;
  std::vector<JumpTable> JumpTables;
  llvm::StringRef JumpTableKind;
  /// The constants that lowering has put in memory, with the ids of their operands.
  std::vector<std::pair<TextId, llvm::APInt>> PooledConstants;
  /// Values to print in `machineFunctionInfo`, by paths such as `mode.ieee`.
  std::vector<std::pair<llvm::StringRef, std::string>> InfoChanges;
  /// It is printed as `failedISel`, so that llc compiles it anew from its IR.
  bool NeedsItsIR = false;
  /// Its `nuw`, `nsw`, `exact` and `nneg` come straight from LLVM IR, or from a rule.
  bool HasTrueFlags = false;
  /// Whoever knows these says so, to spare work. Pointers count as integers.
  bool HasOnlyIntegers = false;
  bool HasNoDebugUses = false;
  /// What getPostOrder gives, from whoever knows that the edges stay as they are; or empty.
  std::vector<BlockId> FinalPostOrder;
  /// What its text does not say yet, and is to say.
  bool WasLegalized = false;
  bool WasGivenBanks = false;
  bool IsSelected = false;
  bool HasCalls = false;
  /// Whoever makes a `killed` operand sets this, so that passes need not search for one.
  bool MayHaveKills = false;

private:
  friend class InstrWriter;

  struct TypeEntry {
    LLT Type;
    ShapeId Shape = 0;
  };

  static size_t getRecentPlace(LLT Type) { return Type.getRaw() * 0x9e3779b97f4a7c15 >> 58; }

  /// Sizes go in steps of two operands, so that storage suits more instructions.
  static size_t getSizeClass(size_t NumOperands) { return NumOperands / 2; }
  static size_t getInstrSize(size_t NumOperands) {
    return sizeof(MachineInstr) + (NumOperands | 1) * sizeof(MachineOperand);
  }
  /// Takes the storage of a destroyed instruction, if one has the size.
  void *allocateInstr(size_t NumOperands);
  void addSpare(MachineInstr &MI);
  /// Makes AfterPrev follow Prev, and BeforeNext come ahead of Next. Null is an end of the block.
  void join(BlockId Block, MachineInstr *Prev, MachineInstr *AfterPrev, MachineInstr *Next,
            MachineInstr *BeforeNext);
  void replaceUses(VReg From, VReg To, bool AreDebug);
  void place(MachineInstr &MI, BlockId Block, MachineInstr *Before);
  void placeQuietly(MachineInstr &MI, BlockId Block, MachineInstr *Before);
  UseIndex &getUseIndex();
  void link(MachineInstr &MI, const MachineOperand &Operand, bool IsDebug);
  static void unlink(const MachineInstr &MI, llvm::ArrayRef<MachineOperand> Operands,
                     VRegInfo *Regs, bool IsDebug);
  void indexUse(MachineInstr &MI, MachineOperand &Operand);
  void unindexUse(const MachineInstr &MI, const MachineOperand &Operand);
  // These two keep the use index up and tell the observers.
  void announceCreated(MachineInstr &MI);
  void announceErasing(MachineInstr &MI);
  bool isDebug(const MachineInstr &MI) const { return getDesc(MI).is(table::IsDebug); }

  const Subtarget *STI = nullptr;
  const TargetDescription *Target = nullptr;
  llvm::SmallVector<VRegInfo, 0> VRegs;
  std::vector<MachineBasicBlock> Blocks;

  /// Its slabs are below the size at which malloc maps pages.
  Arena Storage{size_t{32} << 10};

  /// By size class: destroyed instructions, chained by Next.
  std::array<MachineInstr *, 8> Spare = {};

  /// There is a use index or an observer.
  bool IsWatched = false;
  bool HasUseIndex = false;
  UseIndex Uses;
  llvm::SmallVector<GISelChangeObserver *, 2> Observers;

  std::vector<TypeEntry> Types;
  llvm::DenseMap<uint64_t, TypeId> TypeIds;
  /// A cache of TypeIds, by getRecentPlace.
  std::array<TypeId, 64> RecentTypes = {};
  bool KnowsVectorType = false;
  uint64_t WidestType = 0;
  std::vector<llvm::StringRef> Texts;
  llvm::DenseMap<llvm::StringRef, TextId> TextIds;
  std::vector<llvm::StringRef> TargetFlags;
  std::vector<MachineMemOperand> MemOperands;
  std::vector<InstrExtras> Extras;
  std::vector<VRegDetails> Details;
  std::vector<int64_t> Settings;
};

/// The value of a CImm, or of an Imm as 64 bits.
llvm::APInt toAPInt(const MachineOperand &Constant);
/// The value of an FPImm.
llvm::APFloat toAPFloat(const MachineFunction &MF, const MachineOperand &Constant);

// The edits that selection makes for every instruction are inline.

inline void MachineFunction::link(MachineInstr &MI, const MachineOperand &Operand, bool IsDebug) {
  if (!Operand.isVirtualReg())
    return;
  VRegInfo &Info = VRegs[Operand.Id];
  if (Operand.Flags & RegState::Define)
    Info.Def = &MI;
  else
    Info.NumUses += !IsDebug;
}

[[gnu::always_inline]] inline void MachineFunction::unlink(const MachineInstr &MI,
                                                           llvm::ArrayRef<MachineOperand> Operands,
                                                           VRegInfo *Regs, bool IsDebug) {
#pragma GCC unroll 1
  for (const MachineOperand &Operand : Operands) {
    if (!Operand.isVirtualReg())
      continue;
    VRegInfo &Info = Regs[Operand.Id];
    if (!(Operand.Flags & RegState::Define))
      Info.NumUses -= !IsDebug;
    // A replacement is inserted before the instruction that it replaces is erased.
    else if (Info.Def == &MI)
      Info.Def = nullptr;
  }
}

inline void *MachineFunction::allocateInstr(size_t NumOperands) {
  const size_t Class = getSizeClass(NumOperands);
  return Class < Spare.size() && Spare[Class] ? std::exchange(Spare[Class], Spare[Class]->Next)
                                              : Storage.allocate(getInstrSize(NumOperands));
}

inline void MachineFunction::addSpare(MachineInstr &MI) {
  if (const size_t Class = getSizeClass(MI.NumOperands); Class < Spare.size())
    MI.Next = std::exchange(Spare[Class], &MI);
}

inline void MachineFunction::join(BlockId Block, MachineInstr *Prev, MachineInstr *AfterPrev,
                                  MachineInstr *Next, MachineInstr *BeforeNext) {
  if (Prev) [[likely]]
    Prev->Next = AfterPrev;
  else
    Blocks[Block].First = AfterPrev;
  if (Next) [[likely]]
    Next->Prev = BeforeNext;
  else
    Blocks[Block].Last = BeforeNext;
}

inline void MachineFunction::placeQuietly(MachineInstr &MI, BlockId Block, MachineInstr *Before) {
  MI.Block = Block;
  MI.Next = Before;
  MI.Prev = std::exchange(Before ? Before->Prev : Blocks[Block].Last, &MI);
  if (MI.Prev) [[likely]]
    MI.Prev->Next = &MI;
  else
    Blocks[Block].First = &MI;
}

inline void MachineFunction::place(MachineInstr &MI, BlockId Block, MachineInstr *Before) {
  placeQuietly(MI, Block, Before);
  if (IsWatched) [[unlikely]]
    announceCreated(MI);
}

inline MachineInstr &
MachineFunction::createInstr(Opcode Opc, llvm::ArrayRef<MachineOperand> Operands, uint32_t Flags) {
  MachineInstr &MI = *new (allocateInstr(Operands.size())) MachineInstr;
  MI.Opc = Opc;
  MI.Flags = Flags;
  MI.NumOperands = Operands.size();
  std::uninitialized_copy(Operands.begin(), Operands.end(), MI.mutableOperands().begin());
  MI.countOperands();
  return MI;
}

inline void MachineFunction::insert(MachineInstr &MI, BlockId Block, MachineInstr *Before) {
  const bool IsDebug = isDebug(MI);
  for (const MachineOperand &Operand : MI.operands())
    link(MI, Operand, IsDebug);
  place(MI, Block, Before);
}

template <size_t NumInputs>
[[gnu::always_inline]] inline MachineInstr &
MachineFunction::insertValue(Opcode Opc, VReg Result,
                             const std::array<MachineOperand, NumInputs> &Inputs, uint32_t Flags,
                             BlockId Block, MachineInstr *Before) {
  MachineInstr &MI = *new (allocateInstr(NumInputs + 1)) MachineInstr;
  MI.Opc = Opc;
  MI.Flags = Flags;
  MI.NumOperands = NumInputs + 1;
  MI.NumDefs = 1;
  auto *Slot = reinterpret_cast<MachineOperand *>(&MI + 1);
  new (Slot) MachineOperand(MachineOperand::def(Result));
  VRegInfo *Regs = VRegs.data();
  Regs[indexOf(Result)].Def = &MI;
  for (const MachineOperand &Each : Inputs) {
    if (Each.isVirtualReg())
      ++Regs[Each.Id].NumUses;
    new (++Slot) MachineOperand(Each);
  }
  place(MI, Block, Before);
  return MI;
}

[[gnu::always_inline]] inline void MachineFunction::erase(MachineInstr &MI) {
  if (IsWatched) [[unlikely]]
    announceErasing(MI);
  unlink(MI, MI.operands(), VRegs.data(), isDebug(MI));
  join(MI.Block, MI.Prev, MI.Next, MI.Next, MI.Prev);
  MI.Block = MachineInstr::NoBlock;
}

[[gnu::always_inline]] inline void MachineFunction::destroy(MachineInstr &MI) {
  erase(MI);
  addSpare(MI);
}

} // namespace tessel

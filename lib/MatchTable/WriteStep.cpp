#include "WriteStep.h"

#include "Output.h"

using namespace llvm;

namespace tessel::trace {

using bytecode::Item;
using MO = MachineOperand;
using Writing = Rewriter::Output;

/// A register's class, shape and bank as one number.
static uint32_t getSignature(const VRegInfo &Info) {
  static_assert(offsetof(VRegInfo, Bank) - offsetof(VRegInfo, Class) == sizeof(uint32_t) - 1);
  uint32_t Signature = 0;
  std::memcpy(&Signature, reinterpret_cast<const char *>(&Info) + offsetof(VRegInfo, Class),
              sizeof(Signature));
  return Signature;
}

static void setSignature(VRegInfo &Info, uint32_t Signature) {
  std::memcpy(reinterpret_cast<char *>(&Info) + offsetof(VRegInfo, Class), &Signature,
              sizeof(Signature));
}

static void applyPatch(const Patch &Change, MO *Operands) {
  MO &Model = *atOffset(Operands, Change.To);
  MO Read = Change.get();
  if (Change.Kind == Item::ValueOf) {
    Read = MO::imm(Read.Value);
  } else if (Change.Kind == Item::Def || Change.Kind == Item::DeadDef) {
    // What is no register becomes `$noreg`, which the verifier of MIR reports.
    Read = Read.isVirtualReg() ? MO::make(Read.Kind, Read.Id, Read.Value, Model.Flags)
                               : MO::physical(Read.isReg() ? Read.getPhysReg() : 0,
                                              Model.Flags & ~RegState::EarlyClobber);
  } else if (Read.isReg()) {
    // A matched register's old flags, such as `killed`, may not hold in its new place.
    Read = MO::make(Read.Kind, Read.Id, Change.Kind == Item::UseSubReg ? Model.Value : Read.Value,
                    Read.Flags & RegState::Undef);
  }
  Model = Read;
}

static void setRegister(const Patch &NewDef, VReg Reg) {
  const_cast<Cell *>(NewDef.List)->Own.Id = indexOf(Reg);
}

/// Apart, since a step must have no live locals when it jumps on.
[[gnu::noinline]] static void emitPatched(Rewriter &Out, Write &S) {
  SmallVector<MO, 24> Operands(ArrayRef(S.getModel(), S.NumExplicit));
  if (S.NewDef.List) {
    setRegister(S.NewDef, Out.getFunction().createVReg(S.NewDef.Class));
    applyPatch(S.NewDef, Operands.data());
  }
  if (S.Def.List)
    applyPatch(S.Def, Operands.data());
  const ArrayRef<Patch> Patches(S.getPatches(), S.NumPatches);
  for (const Patch &Each : Patches.drop_back(S.HasRest))
    applyPatch(Each, Operands.data());
  if (S.HasRest)
    Operands.append(&Patches.back().get(),
                    getOwner(Patches.back().List->Operands).operands().end());
  Out.emit(S.Header.Opc, Operands, S.Flags, S.DeadDefs);
  if (S.EndsRule)
    Out.finish();
}

[[gnu::noinline]] TESSEL_STEP(writeCarefully) {
  auto &S = *static_cast<Write *>(Self);
  emitPatched(Out, S);
  if (S.EndsRule)
    return Self;
  Regs = InstrWriter::getInfos(Out.getFunction());
  TESSEL_GO_TO(S.getNext());
}

/// Puts the patched register in its class, and remembers how. False if the case is not common.
static bool learnClass(Rewriter &Out, Patch &Change, const MO *Written, VRegInfo *Regs) {
  if (!Change.Class)
    return true;
  VRegInfo &Info = Regs[atOffset(Written, Change.To)->Id];
  VRegInfo Plain = Info;
  Plain.Class = 0;
  const RegClassId Narrowed = Writing::findNarrowed(Out, Info, Change.Class);
  if (!Narrowed)
    return false;
  const bool IsUsual = Writing::findNarrowed(Out, Plain, Change.Class) == Narrowed;
  Change.Unconstrained = IsUsual ? getSignature(Plain) : getSignature(Info);
  Plain.Class = Narrowed;
  setSignature(Info, Change.Constrained = getSignature(Plain));
  return true;
}

/// Follows a quick handler that has written a copy or a call.
[[gnu::noinline]] static TESSEL_STEP(noteWritten) {
  auto &S = *static_cast<Write *>(Self);
  Writing::settle(Out, Writing::getLast(Out), true);
  if (S.EndsRule)
    return Self;
  TESSEL_GO_TO(S.getNext());
}

/// Follows a quick handler whose registers were not as expected.
[[gnu::noinline]] static TESSEL_STEP(settleWritten) {
  auto &S = *static_cast<Write *>(Self);
  MachineInstr &Made = Writing::getLast(Out);
  bool Fits = learnClass(Out, S.Def, Made.operands().data(), Regs);
  for (Patch &Each : MutableArrayRef(S.getPatches(), S.NumPatches))
    Fits &= learnClass(Out, Each, Made.operands().data(), Regs);
  Writing::settle(Out, Made, Fits);
  if (S.EndsRule)
    return Self;
  Regs = InstrWriter::getInfos(Out.getFunction());
  TESSEL_GO_TO(S.getNext());
}

/// Zero if the register is now in the patch's class, or needs none.
[[gnu::always_inline]] static inline uint64_t constrainAsBefore(const Patch &Change,
                                                                VRegInfo &Info) {
  const uint32_t Old = getSignature(Info);
  const uint32_t New = chooseWithoutBranch(Old == Change.Unconstrained, Change.Constrained, Old);
  setSignature(Info, New);
  return uint64_t{New ^ Change.Constrained} * Change.Class;
}

/// Zero for a whole virtual register that is not `undef`.
static uint32_t getOddity(const MO &Operand) {
  constexpr MO Tested = MO::make(OperandKind{0xff}, 0, 0, RegState::Undef);
  return (getHead(Operand) & getHead(Tested)) | Operand.getSubReg();
}

/// Storage has an odd number of operands, and so has the model.
[[gnu::always_inline]] static inline void copyModel(const MO *Model, size_t Size, MO *Written) {
  *Written = *Model;
  // The commonest sizes are quicker without the loop.
  if (Size == 1)
    return;
  std::memcpy(Written + 1, Model + 1, 2 * sizeof(MO));
#pragma GCC unroll 1
  for (size_t Index = Size * sizeof(MO); Index != 3 * sizeof(MO);) {
    Index -= 2 * sizeof(MO);
    // Keeps the compiler from calling memcpy.
    asm("" : "+r"(Index));
    std::memcpy(atOffset(Written, Index), atOffset(Model, Index), 2 * sizeof(MO));
  }
}

template <Spot Where, unsigned NumUses, unsigned NumCopies> static TESSEL_STEP(writeQuickly) {
  constexpr bool IsAhead = Where == Spot::Ahead;
  constexpr bool IsInPlace = Where == Spot::InPlace || Where == Spot::InPlaceWithResult;
  constexpr bool HasResult = Where >= Spot::InPlaceWithResult;
  auto &S = *static_cast<Write *>(Self);
  const Patch *Uses = S.getPatches();
  const Patch *Copies = Uses + NumUses;
  auto *Model = reinterpret_cast<MO *>(S.getPatches() + NumUses + NumCopies);
  MachineFunction &MF = Out.getFunction();
  MachineInstr &Root = Out.getRoot();

  // All is read first, since it may lie in the root.
  uint32_t Oddity = 0;
  std::array<uint32_t, NumUses> Used;
  for (unsigned Index = 0; Index != NumUses; ++Index) {
    Used[Index] = Uses[Index].get().Id;
    Oddity |= getOddity(Uses[Index].get());
  }
  std::array<MO, NumCopies> Copied;
  for (unsigned Index = 0; Index != NumCopies; ++Index) {
    const MO &Read = Copies[Index].get();
    const bool IsValue = Copies[Index].Kind == Item::ValueOf;
    Copied[Index] =
        withHead(chooseWithoutBranch(IsValue, getHead(MO::imm(0)), getHead(Read)), Read.Value);
    if (Copied[Index].isReg()) [[unlikely]]
      Oddity |= Read.isVirtualReg() | Read.Flags | Read.Tag;
  }
  const bool HasDef = HasResult || (IsAhead && S.Def.List);
  const bool HasNewDef = !IsInPlace && S.NewDef.List;
  const uint32_t Defined = HasResult ? Root.getOperand(0).Id : HasDef ? S.Def.get().Id : 0;
  if (!HasResult && HasDef)
    Oddity |= getOddity(S.Def.get());
  if (Oddity || !Writing::canWriteQuickly(Out) ||
      (!IsAhead && InstrWriter::getCounts(Root) != S.OfRoot) ||
      (HasNewDef && !InstrWriter::hasRoomForVReg(MF))) [[unlikely]]
    TESSEL_TAIL return writeCarefully(Out, Self, Regs);
  MachineInstr *Made = IsInPlace ? &Root : InstrWriter::tryCreate(MF, Root, S.Header);
  if (!Made) [[unlikely]]
    TESSEL_TAIL return writeCarefully(Out, Self, Regs);

  for (uint32_t Left = IsAhead ? 0 : S.Dropped; Left != 0; Left &= Left - 1)
    if (const MO &Old = Root.operands().data()[std::countr_zero(Left)]; Old.isVirtualReg())
      --Regs[Old.Id].NumUses;
  if (IsAhead) {
    InstrWriter::insertUnwatched(MF, *Made, Root);
  } else if (IsInPlace) {
    InstrWriter::setHeader(Root, S.Header);
  } else {
    InstrWriter::splice(MF, *Made);
    InstrWriter::recycle(MF, Root);
  }
  MO *Written = InstrWriter::getOperands(*Made);
  copyModel(Model, S.ModelSize, Written);
  for (unsigned Index = 0; Index != NumCopies; ++Index)
    *atOffset(Written, Copies[Index].To) = Copied[Index];
  uint64_t Misfits = 0;
  if (HasDef) {
    atOffset(Written, HasResult ? 0 : S.Def.To)->Id = Defined;
    if (!IsInPlace)
      Regs[Defined].Def = Made;
    Misfits |= constrainAsBefore(S.Def, Regs[Defined]);
  }
  if (HasNewDef) {
    const VReg Reg = InstrWriter::createVRegInRoom(MF, *Made, S.NewDef.Class);
    setRegister(S.NewDef, Reg);
    atOffset(Written, S.NewDef.To)->Id = indexOf(Reg);
  }
  const MO **Noted = Writing::takeUses(Out, NumUses);
  for (unsigned Index = 0; Index != NumUses; ++Index) {
    MO *Use = atOffset(Written, Uses[Index].To);
    Use->Id = Used[Index];
    Noted[Index] = Use;
    Regs[Used[Index]].NumUses += Uses[Index].AddsUse;
    Misfits |= constrainAsBefore(Uses[Index], Regs[Used[Index]]);
  }

  if (Misfits | S.NeedsNoting) {
    Writing::setLast(Out, *Made);
    if (!Misfits)
      TESSEL_TAIL return noteWritten(Out, Self, Regs);
    TESSEL_TAIL return settleWritten(Out, Self, Regs);
  }
  if (!IsAhead)
    return Self;
  TESSEL_GO_TO(reinterpret_cast<Step *>(Model + S.ModelSize));
}

Step::Handler Write::findQuickHandler(Spot Where, unsigned NumUses, unsigned NumCopies) {
  constexpr unsigned Uses = Rewriter::MostQuickUses + 1;
  constexpr unsigned Copies = MostQuickCopies + 1;
  static constexpr auto Handlers =
      []<unsigned... N>(std::integer_sequence<unsigned, N...>) {
        return std::array{&writeQuickly<Spot{N / Copies / Uses}, N / Copies % Uses, N % Copies>...};
      }(std::make_integer_sequence<unsigned,
                                   (to_underlying(Spot::InsteadWithResult) + 1) * Uses * Copies>());
  return NumUses < Uses && NumCopies < Copies
             ? Handlers[(to_underlying(Where) * Uses + NumUses) * Copies + NumCopies]
             : nullptr;
}

} // namespace tessel::trace

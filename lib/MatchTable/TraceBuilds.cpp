// Writes the instructions of an output: one step opens each, one puts each operand, one closes it.
//
// The last instruction takes the root's place, and its storage if it fits. The uses that it takes
// over from the root are then neither counted off nor counted again.
#include "Output.h"
#include "Tracer.h"

#include <bitset>

using namespace llvm;

namespace tessel::trace {

using namespace bytecode;
using MO = MachineOperand;
using Writing = Rewriter::Output;

struct Tracer::Output {
  struct Operand {
    bool isDef() const {
      return Kind == Item::Def || Kind == Item::DeadDef || Kind == Item::PhysDef;
    }

    Item Kind;
    /// Of the items that read nothing, only Constant is set.
    Place From = {};
    SubRegId SubReg = 0;
    std::optional<MO> Constant = {};
    /// It takes over a use from the root.
    bool IsMoved = false;
  };

  Opcode Opc;
  const table::Instr &Desc;
  unsigned Flags;
  unsigned DeadDefs;
  SmallVector<Operand, 8> Operands = {};
  InstrWriter::Header Header = {};
};

namespace {

struct Open : Step {
  InstrWriter::Header Header;
};
/// For the root's place. Else is the plain way, for a root that is watched or has other operands.
struct Reopen : Open {
  Step *Else;
  InstrWriter::Counts OfRoot;
  const RegClassId *Narrowing = nullptr;
  size_t ResultFlags = 0;
};
struct Put : Step {
  Listed From;
  /// By a register's class: its common subclass with the operand's. See Output::constrain.
  const RegClassId *Narrowing;
  uint32_t Index;
  uint16_t Flags;
  SubRegId SubReg;
};
template <unsigned Count> struct PutConstants : Step {
  size_t Index;
  std::array<MO, Count> Constants;
};
struct Drop : Step {
  size_t Index;
};
struct Gathered {
  Listed From;
  Item Kind;
  SubRegId SubReg;
};
struct BuildWithRest : Step {
  ArrayRef<Gathered> Operands;
  Listed Rest;
  Opcode Opc;
  uint8_t Flags;
  uint8_t DeadDefs;
};

enum class Result : uint8_t { None, Plain, WithClass };

} // namespace

//===-- Opening and closing ------------------------------------------------===//

[[gnu::cold, gnu::noinline]] static TESSEL_STEP(makeRoomAndRetry) {
  Writing::makeRoom(Out, static_cast<Open *>(Self)->Header.Operands.Total);
  TESSEL_GO_TO(Self);
}

static TESSEL_STEP(openAhead) {
  auto &S = *static_cast<Open *>(Self);
  MachineInstr *Made = Writing::tryOpen(Out, S.Header);
  if (!Made) [[unlikely]]
    TESSEL_TAIL return makeRoomAndRetry(Out, Self, Regs, Written);
  Written = InstrWriter::getOperands(*Made);
  TESSEL_GO_TO(&S + 1);
}

[[gnu::noinline]] static TESSEL_STEP(closeCarefully) {
  Writing::close(Out, getOwner(Written));
  Regs = InstrWriter::getInfos(Out.getFunction());
  TESSEL_GO_TO(Self + 1);
}

static TESSEL_STEP(closeAhead) {
  if (!Writing::tryClose(Out, getOwner(Written))) [[unlikely]]
    TESSEL_TAIL return closeCarefully(Out, Self, Regs, Written);
  TESSEL_GO_TO(Self + 1);
}

template <bool IsInPlace, Result Has> static TESSEL_STEP(openInstead) {
  auto &S = *static_cast<Reopen *>(Self);
  MachineInstr &Root = Writing::getRoot(Out);
  if (!Writing::canReplace(Out, S.OfRoot)) [[unlikely]]
    TESSEL_GO_TO(S.Else);
  MachineInstr *Made = IsInPlace ? &Root : Writing::tryOpen(Out, S.Header);
  if (IsInPlace ? !Writing::tryReopen(Out, S.Header) : !Made) [[unlikely]]
    TESSEL_TAIL return makeRoomAndRetry(Out, Self, Regs, Written);
  if (!IsInPlace)
    InstrWriter::splice(Out.getFunction(), *Made);
  Written = InstrWriter::getOperands(*Made);
  if (Has != Result::None) {
    const VReg Reg = InstrWriter::getOperands(Root)->getReg();
    if (!IsInPlace) {
      *Written = MO::def(Reg);
      Regs[indexOf(Reg)].Def = Made;
    }
    Written->Tag = 0;
    Written->Flags = S.ResultFlags;
    if (Has == Result::WithClass)
      Writing::constrain(Out, Regs[indexOf(Reg)], S.Narrowing);
  }
  TESSEL_GO_TO(&S + 1);
}

template <bool IsInPlace> [[gnu::noinline]] static TESSEL_STEP(finishCarefully) {
  Writing::settle(Out, getOwner(Written));
  if (!IsInPlace && !Out.hasRefused())
    InstrWriter::recycle(Out.getFunction(), Writing::getRoot(Out));
  return Self;
}

template <bool IsInPlace> static TESSEL_STEP(finishInstead) {
  if (Writing::hasMisfit(Out)) [[unlikely]]
    TESSEL_TAIL return finishCarefully<IsInPlace>(Out, Self, Regs, Written);
  if (!IsInPlace)
    InstrWriter::recycle(Out.getFunction(), Writing::getRoot(Out));
  return Self;
}

//===-- Operands -----------------------------------------------------------===//

/// A matched register's old flags, such as `killed`, may not hold in its new place.
static MO asUse(MO Operand, std::optional<SubRegId> SubReg) {
  if (Operand.isReg()) {
    Operand.Tag = 0;
    Operand.Flags &= RegState::Undef;
    Operand.Value = SubReg ? *SubReg : Operand.Value;
  }
  return Operand;
}

/// What is no register becomes `$noreg`, which the verifier of MIR reports.
static MO asDef(const MO &Reg, unsigned Flags) {
  return Reg.isVirtualReg() ? MO::make(Reg.Kind, Reg.Id, Reg.Value, Flags)
                            : MO::physical(Reg.isReg() ? Reg.getPhysReg() : 0, Flags);
}

template <Item Kind, bool HasClass, bool IsMoved> static TESSEL_STEP(putRegister) {
  auto &S = *static_cast<Put *>(Self);
  const MO Operand = S.From.get();
  const auto SubReg = Kind == Item::UseSubReg ? std::optional(S.SubReg) : std::nullopt;
  MO &At = Written[S.Index];
  if (!Operand.isVirtualReg()) [[unlikely]] {
    At = Kind == Item::Def ? asDef(Operand, S.Flags & ~RegState::EarlyClobber)
                           : asUse(Operand, SubReg);
    TESSEL_GO_TO(&S + 1);
  }
  VRegInfo &Info = Regs[Operand.Id];
  if (Kind == Item::Def) {
    At = asDef(Operand, S.Flags);
    Info.Def = &getOwner(Written);
  } else {
    At = asUse(Operand, SubReg);
    Info.NumUses += !IsMoved;
    Writing::noteUse(Out, &At);
  }
  if (HasClass && !Operand.getSubReg()) [[likely]]
    Writing::constrain(Out, Info, S.Narrowing);
  TESSEL_GO_TO(&S + 1);
}

template <bool IsOfOperand> static TESSEL_STEP(putNumber) {
  auto &S = *static_cast<Put *>(Self);
  Written[S.Index] = MO::imm(IsOfOperand ? S.From.get().Value : S.From.List->Number);
  TESSEL_GO_TO(&S + 1);
}

template <unsigned Count> static TESSEL_STEP(putConstants) {
  auto &S = *static_cast<PutConstants<Count> *>(Self);
  std::memcpy(Written + S.Index, &S.Constants, sizeof(S.Constants));
  TESSEL_GO_TO(&S + 1);
}

static TESSEL_STEP(dropUse) {
  auto &S = *static_cast<Drop *>(Self);
  if (const MO &Old = InstrWriter::getOperands(Writing::getRoot(Out))[S.Index]; Old.isVirtualReg())
    --Regs[Old.Id].NumUses;
  TESSEL_GO_TO(&S + 1);
}

[[gnu::noinline]] static void emitGathered(Rewriter &Out, const BuildWithRest &S) {
  SmallVector<MO, 16> Operands;
  for (const auto &[From, Kind, SubReg] : S.Operands) {
    const MO &Read = From.get();
    Operands.push_back(Kind == Item::Def         ? asDef(Read, RegState::Define)
                       : Kind == Item::DeadDef   ? asDef(Read, RegState::Define | RegState::Dead)
                       : Kind == Item::ValueOf   ? MO::imm(Read.Value)
                       : Kind == Item::Use       ? asUse(Read, std::nullopt)
                       : Kind == Item::UseSubReg ? asUse(Read, SubReg)
                                                 : Read);
  }
  append_range(Operands, getOwner(S.Rest.List->Operands).operands().drop_front(S.Rest.Index));
  Out.emit(S.Opc, Operands, S.Flags, S.DeadDefs);
}

static TESSEL_STEP(buildWithRest) {
  auto &S = *static_cast<BuildWithRest *>(Self);
  emitGathered(Out, S);
  Regs = InstrWriter::getInfos(Out.getFunction());
  TESSEL_GO_TO(&S + 1);
}

//===-- Recording ----------------------------------------------------------===//

Tracer::Output Tracer::takeOutput(Opcode Opc) {
  Output Made = {Opc, Target.Instrs[Opc], In.takeNumber(), In.takeNumber()};
  unsigned NumDefs = 0;
  for (unsigned Left = In.takeNumber(); Left != 0; --Left) {
    Output::Operand &Added = Made.Operands.emplace_back(Output::Operand{In.takeByte<Item>()});
    NumDefs += Added.isDef();
    switch (Added.Kind) {
    case Item::SmallImm:
      Added.Constant = MO::imm(In.takeSigned());
      continue;
    case Item::SubRegIndex:
      Added.Constant = MO::subRegIndex(In.takeNumber());
      continue;
    case Item::PhysUse:
    case Item::PhysDef:
      Added.Constant = MO::physical(In.takeNumber(), Added.isDef() ? RegState::Define : 0);
      continue;
    case Item::Rest: {
      const BytecodeReader::Operand First = In.takeOperand();
      Added.From = {Place::InList, getSlot(First.Slot).Instr, First.Index};
      continue;
    }
    default:
      Added.From = takeOperand();
    }
    if (Added.Kind == Item::UseSubReg)
      Added.SubReg = In.takeNumber();
    const bool IsPlain = Added.Kind == Item::Use || Added.Kind == Item::ValueOf;
    if (Added.From.Is == Place::Immediate && IsPlain && !Added.From.Base)
      Added.Constant = MO::imm(Added.From.Value);
    else if (Added.From.Is == Place::Physical && Added.Kind == Item::Use)
      Added.Constant = MO::physical(Added.From.Value);
    else if (Added.From.Is != Place::Immediate || !IsPlain)
      Added.From = putInList(Added.From);
  }
  Made.Header = Writing::makeHeader(Target, Root->Known.Value.Low, Opc, Made.Flags,
                                    Made.Operands.size(), NumDefs);
  return Made;
}

void Tracer::recordWithRest(const Output &Made) {
  const ArrayRef<Output::Operand> Leading = ArrayRef(Made.Operands).drop_back();
  auto *Saved = Notes.makeArray<Gathered>(Leading.size());
  for (const auto &[Index, Each] : enumerate(Leading)) {
    Place From = Each.From;
    if (Each.Constant) {
      From = {.Base = makeTerm()};
      *getStorage(From.Base) = *Each.Constant;
    }
    new (Saved + Index) Gathered{toListed(From), Each.Kind, Each.SubReg};
  }
  emit(BuildWithRest{{&buildWithRest},
                     {Saved, Leading.size()},
                     toListed(Made.Operands.back().From),
                     Made.Opc,
                     static_cast<uint8_t>(Made.Flags),
                     static_cast<uint8_t>(Made.DeadDefs)});
}

const RegClassId *Tracer::findNarrowing(const Output &Made, size_t Index) const {
  const RegClassId Class =
      Index < Made.Desc.NumOperands ? Target.getOperands(Made.Desc)[Index].Class : 0;
  return Class ? Writing::getNarrowing(Executor.Out, Class) : nullptr;
}

unsigned Tracer::getDefFlags(const Output &Made, size_t Index) const {
  const bool IsEarly =
      findNarrowing(Made, Index) && Target.getOperands(Made.Desc)[Index].IsEarlyClobber;
  return RegState::Define | (Made.Operands[Index].Kind == Item::DeadDef ? RegState::Dead : 0) |
         (IsEarly ? RegState::EarlyClobber : 0);
}

static Step::Handler choosePut(Item Kind, bool HasClass, bool IsMoved) {
  if (Kind == Item::UseSubReg)
    return IsMoved ? &putRegister<Item::UseSubReg, false, true>
                   : &putRegister<Item::UseSubReg, false, false>;
  if (Kind != Item::Use)
    return HasClass ? &putRegister<Item::Def, true, false> : &putRegister<Item::Def, false, false>;
  if (IsMoved)
    return HasClass ? &putRegister<Item::Use, true, true> : &putRegister<Item::Use, false, true>;
  return HasClass ? &putRegister<Item::Use, true, false> : &putRegister<Item::Use, false, false>;
}

void Tracer::recordConstants(ArrayRef<MO> Constants, size_t Index) {
  const auto Take = [&]<unsigned Count>() {
    for (; Constants.size() >= Count; Constants = Constants.drop_front(Count), Index += Count)
      std::copy_n(Constants.begin(), Count,
                  emit(PutConstants<Count>{{&putConstants<Count>}, Index, {}}).Constants.begin());
  };
  Take.operator()<4>();
  Take.operator()<3>();
  Take.operator()<2>();
  Take.operator()<1>();
}

void Tracer::recordOperands(const Output &Made, size_t First) {
  SmallVector<MO, 16> Constants;
  for (size_t Index = First; Index != Made.Operands.size(); ++Index) {
    const Output::Operand &Each = Made.Operands[Index];
    if (Each.Constant) {
      Constants.push_back(*Each.Constant);
      continue;
    }
    if (!Constants.empty())
      recordConstants(Constants, Index - Constants.size());
    Constants.clear();
    const RegClassId *Narrowing = findNarrowing(Made, Index);
    emit(Put{{Each.From.Is == Place::Immediate ? &putNumber<false>
              : Each.Kind == Item::ValueOf     ? &putNumber<true>
                                               : choosePut(Each.Kind, Narrowing, Each.IsMoved)},
             {Each.From.Base->Where, static_cast<size_t>(Each.From.Value)},
             Narrowing,
             static_cast<uint32_t>(Index),
             static_cast<uint16_t>(Each.isDef() ? getDefFlags(Made, Index) : 0),
             Each.SubReg});
  }
  const size_t Start = Made.Operands.size() - Constants.size();
  Constants.resize_for_overwrite(Made.Header.Operands.Total - Start);
  Writing::putImplicit(Target, Made.Desc, Made.DeadDefs,
                       Constants.end() - Made.Header.Operands.Implicit);
  recordConstants(Constants, Start);
}

static bool needsNoting(Opcode Opc, const table::Instr &Desc) {
  return Opc == TargetOpcode::COPY || Desc.is(table::IsCall);
}

void Tracer::recordAhead(const Output &Made) {
  if (!Made.Operands.empty() && Made.Operands.back().Kind == Item::Rest)
    return recordWithRest(Made);
  emit(Open{{&openAhead}, Made.Header});
  recordOperands(Made, 0);
  emit(Step{needsNoting(Made.Opc, Made.Desc) ? &closeCarefully : &closeAhead});
}

void Tracer::recordBuild(Opcode Opc) { recordAhead(takeOutput(Opc)); }

/// Which of the root's operands From may be, if any: what copies bring to an operand may be itself.
static std::optional<size_t> findAlias(const Place &From, const Term *Root) {
  const Term *List = From.Is == Place::InList ? From.Base : nullptr;
  size_t Index = From.Value;
  for (; List && List->Id.Of == Term::Source; List = List->Id.First)
    Index = List->Id.Index;
  return List == Root ? std::optional(Index) : std::nullopt;
}

bool Tracer::recordReplace(bool IsRetry) {
  Output Made = takeOutput(Now.Committed);
  const MachineInstr &Seen = Executor.Out.getRoot();
  const auto IsOfRoot = [&](const Output::Operand &Each) {
    return Each.From.Is == Place::InList && Each.From.Base == Root;
  };
  const bool HasResult = !Made.Operands.empty() && Made.Operands[0].Kind == Item::Def &&
                         IsOfRoot(Made.Operands[0]) && Made.Operands[0].From.Value == 0 &&
                         intern({.Of = Term::ShapeAndBank, .First = Root})->Known.Value.Low != 0;
  constexpr size_t MostOperands = 32;
  const InstrWriter::Counts OfRoot = InstrWriter::getCounts(Seen);
  if (IsRetry || OfRoot.Defs != HasResult || OfRoot.Implicit != 0 || OfRoot.Total > MostOperands ||
      (!Made.Operands.empty() && Made.Operands.back().Kind == Item::Rest)) {
    recordAhead(Made);
    return false;
  }

  bool IsInPlace = InstrWriter::hasRoomFor(Seen, Made.Header.Operands.Total);
  std::bitset<MostOperands> Moved(HasResult);
  for (const auto &[Index, Each] : enumerate(Made.Operands)) {
    if (const std::optional<size_t> Read = findAlias(Each.From, Root); Read && *Read < Index)
      IsInPlace = false;
    if ((Each.Kind == Item::Use || Each.Kind == Item::UseSubReg) && IsOfRoot(Each) &&
        !Moved[Each.From.Value])
      Moved[Each.From.Value] = Each.IsMoved = true;
  }
  const RegClassId *Narrowing = HasResult ? findNarrowing(Made, 0) : nullptr;
  static constexpr std::array Openers = {
      &openInstead<false, Result::None>,      &openInstead<true, Result::None>,
      &openInstead<false, Result::Plain>,     &openInstead<true, Result::Plain>,
      &openInstead<false, Result::WithClass>, &openInstead<true, Result::WithClass>};
  Reopen &Opening = emit(Reopen{{{Openers[2 * (HasResult + !!Narrowing) + IsInPlace]}, Made.Header},
                                nullptr,
                                OfRoot,
                                Narrowing,
                                HasResult ? getDefFlags(Made, 0) : 0});
  Opening.Else = makeStub(&Opening.Else);
  for (size_t Index = 0; Index != OfRoot.Total; ++Index)
    if (!Moved[Index])
      emit(Drop{{&dropUse}, Index});
  recordOperands(Made, HasResult);
  if (needsNoting(Made.Opc, Made.Desc))
    emit(Step{IsInPlace ? &finishCarefully<true> : &finishCarefully<false>});
  else
    emit(Step{IsInPlace ? &finishInstead<true> : &finishInstead<false>});
  return true;
}

} // namespace tessel::trace

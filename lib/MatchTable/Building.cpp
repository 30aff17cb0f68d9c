// The part of the bytecode that emits instructions. Their items are threaded too.
#include "Handlers.h"
#include "Output.h"

using namespace llvm;

namespace tessel {

using namespace bytecode;
using MO = MachineOperand;
using Output = Rewriter::Output;

/// Each writes the operand At, which the description says is Wanted, and goes on with the next.
/// After the last it gives the end of the items.
template <Writing How> struct GIMatchTableExecutor::Handlers::Items {
#define TESSEL_ITEM_PARAMETERS                                                                     \
  Rewriter &Out, const uint8_t *PC, const Slot *Frame, VRegInfo *Regs, MO *At,                     \
      const table::Operand *Wanted
  using Writer = const uint8_t *(*)(TESSEL_ITEM_PARAMETERS);

  [[gnu::always_inline]] static const uint8_t *writeRest(TESSEL_ITEM_PARAMETERS) {
#define TESSEL_WRITER(Name, Fields) &write<ItemCode::Name>,
    static constexpr std::array<Writer, ItemCodeFields.size()> Writers = {
        TESSEL_ITEM_CODES(TESSEL_WRITER)};
#undef TESSEL_WRITER
    if (Output::isEnd(Out, At))
      TESSEL_TAIL return finish(Out, PC, Frame, Regs, At, Wanted);
    TESSEL_TAIL return Writers[*PC](Out, PC, Frame, Regs, At, Wanted);
  }

  [[gnu::noinline]] static const uint8_t *finish(Rewriter &Out, const uint8_t *PC, const Slot *,
                                                 VRegInfo *, MO *At, const table::Operand *) {
    if (How == Writing::NewInstr)
      Output::close(Out, At);
    else if (How == Writing::OverRoot)
      Output::closeRoot(Out);
    return PC;
  }

  template <ItemCode Kind> static const uint8_t *write(TESSEL_ITEM_PARAMETERS) {
    constexpr std::string_view Fields = ItemCodeFields[to_underlying(Kind)];
    constexpr bool IsResult = Kind == ItemCode::ResultIn || Kind == ItemCode::Result;
    if constexpr (How == Writing::OverRoot && !IsResult && Kind != ItemCode::KeptIn)
      InstrWriter::dropUse(*At, Regs);
    if constexpr (How == Writing::OverRoot && (IsResult || Kind == ItemCode::KeptIn))
      keep<Kind>(Out, Regs, At, Wanted);
    else if constexpr (IsResult)
      define<Kind>(Out, *Frame[SubjectSlot].Operands, Regs, At, Wanted);
    else if constexpr (Kind == ItemCode::PhysDef)
      define<Kind>(Out, MO::physical(read<PhysReg>(PC + 1)), Regs, At, Wanted);
    else if constexpr (Kind < ItemCode::PhysDef)
      define<Kind>(Out, operandAt(PC + 1, Frame), Regs, At, Wanted);
    else if constexpr (Kind == ItemCode::KeptIn)
      use<Kind>(Out, Frame[SubjectSlot].Operands[At - Output::getInstr(Out).operands().data()], PC,
                Regs, At, Wanted);
    else if constexpr (Kind <= ItemCode::UseSubReg)
      use<Kind>(Out, operandAt(PC + 1, Frame), PC, Regs, At, Wanted);
    else
      *At = makeConstant<Kind>(PC + 1, Frame);
    constexpr size_t Size =
        1 + (Fields.empty() ? 0 : getFieldSize(Fields[0])) + (Kind == ItemCode::UseSubReg ? 2 : 0);
    TESSEL_TAIL return writeRest(Out, PC + Size, Frame, Regs, At + 1, Wanted + 1);
  }
#undef TESSEL_ITEM_PARAMETERS

  /// A matched register's old flags, such as `killed`, may not hold in its new place.
  static void setFlags(MO &Reg, unsigned Flags) {
    Reg.Tag = 0;
    Reg.Flags = Flags;
  }

  template <ItemCode Kind>
  [[gnu::always_inline]] static void keep(Rewriter &Out, VRegInfo *Regs, MO *At,
                                          const table::Operand *Wanted) {
    if (At->isVirtualReg()) [[likely]] {
      if (Kind == ItemCode::KeptIn)
        Output::noteUse(Out, At);
      if (Kind != ItemCode::Result)
        Output::constrain(Out, Regs[At->Id], *At, Wanted->Class);
    } else if (!At->isReg()) {
      return;
    }
    setFlags(*At, Kind == ItemCode::KeptIn ? At->Flags & RegState::Undef : RegState::Define);
  }

  /// What is no register becomes `$noreg`, which the verifier of MIR reports.
  template <ItemCode Kind>
  [[gnu::always_inline]] static void define(Rewriter &Out, const MO &Reg, VRegInfo *Regs, MO *At,
                                            const table::Operand *Wanted) {
    constexpr bool HasClass = Kind <= ItemCode::DeadDefIn;
    constexpr bool IsDead = Kind == ItemCode::DeadDefIn || Kind == ItemCode::DeadDef;
    constexpr unsigned Flags = RegState::Define | (IsDead ? RegState::Dead : 0);
    MachineInstr &MI = Output::getInstr(Out);
    InstrWriter::countDef(MI);
    if (!Reg.isVirtualReg()) [[unlikely]] {
      *At = MO::physical(Reg.isReg() ? Reg.getPhysReg() : 0, Flags);
      return;
    }
    VRegInfo &Info = Regs[Reg.Id];
    Info.Def = &MI;
    *At = Reg;
    setFlags(*At, Flags | (HasClass ? Wanted->IsEarlyClobber * RegState::EarlyClobber : 0));
    if (HasClass)
      Output::constrain(Out, Info, *At, Wanted->Class);
  }

  template <ItemCode Kind>
  [[gnu::always_inline]] static void use(Rewriter &Out, const MO &Operand, const uint8_t *PC,
                                         VRegInfo *Regs, MO *At, const table::Operand *Wanted) {
    // It may be the operand that is written over.
    std::memmove(At, &Operand, sizeof(MO));
    if (!At->isReg())
      return;
    setFlags(*At, At->Flags & RegState::Undef);
    if (Kind == ItemCode::UseSubReg)
      At->Value = read<SubRegId>(PC + 3);
    if (!At->isVirtualReg())
      return;
    VRegInfo &Info = Regs[At->Id];
    ++Info.NumUses;
    Output::noteUse(Out, At);
    if (Kind <= ItemCode::UseIn)
      Output::constrain(Out, Info, *At, Wanted->Class);
  }

  template <ItemCode Kind> static MO makeConstant(const uint8_t *Field, const Slot *Frame) {
    switch (Kind) {
    case ItemCode::PhysUse:
      return MO::physical(read<PhysReg>(Field));
    case ItemCode::ValueOf:
      return MO::imm(operandAt(Field, Frame).Value);
    case ItemCode::SmallImm:
      return MO::imm(static_cast<int8_t>(*Field));
    case ItemCode::SubRegIndex:
      return MO::subRegIndex(read<SubRegId>(Field));
    default:
      return MO::imm(0);
    }
  }
};

/// The opcode, the flags, the dead bits and the count come ahead of the items.
static constexpr size_t HeadSize = 6;

[[gnu::always_inline]] inline const uint8_t *
GIMatchTableExecutor::Handlers::build(GIMatchTableExecutor &E, const uint8_t *PC,
                                      const Slot *Frame) {
  const auto Opc = read<Opcode>(PC + 1);
  MO *First = Output::open(E.Out, Opc, PC[3], PC[5], PC[4]);
  return Items<Writing::NewInstr>::writeRest(E.Out, PC + HeadSize, Frame,
                                             InstrWriter::getInfos(*E.MF), First,
                                             Output::getDescribedOperands(E.Out, Opc));
}

TESSEL_HANDLER(Build) {
  PC = build(E, PC, Frame);
  Regs = nullptr;
  TESSEL_GO_TO(PC);
}

TESSEL_HANDLER(BuildWithRest) {
  const uint8_t *Field = PC + HeadSize;
  for (unsigned Left = PC[5]; Left != 0; --Left)
    for (const char Letter : StringRef(ItemCodeFields[*Field++]))
      Field += getFieldSize(Letter);
  const ArrayRef<MO> Rest = Frame[Field[0]].MI->operands().drop_front(Field[1]);
  const auto Opc = read<Opcode>(PC + 1);
  MO *First = Output::open(E.Out, Opc, PC[3], PC[5] + Rest.size(), PC[4]);
  Output::stopAt(E.Out, First + PC[5]);
  Items<Writing::BeforeRest>::writeRest(E.Out, PC + HeadSize, Frame, InstrWriter::getInfos(*E.MF),
                                        First, Output::getDescribedOperands(E.Out, Opc));
  Output::close(E.Out, First + PC[5], Rest);
  TESSEL_GO_TO(Field + 2);
}

[[gnu::noinline]] const uint8_t *
GIMatchTableExecutor::Handlers::replaceSlowly(TESSEL_HANDLER_PARAMETERS) {
  build(E, PC, Frame);
  E.Out.finish();
  return PC;
}

TESSEL_HANDLER(Replace) {
  Rewriter &Out = E.Out;
  const auto Opc = read<Opcode>(PC + 1);
  const unsigned Count = PC[5];
  if (!Output::canOverwrite(Out, Count, PC[4])) [[unlikely]]
    TESSEL_TAIL return replaceSlowly(E, PC, Frame, Regs);
  VRegInfo *Infos = InstrWriter::getInfos(Out.getFunction());
  MO *First = Output::openRoot(Out, Opc, PC[3], Count, Infos);
  return Items<Writing::OverRoot>::writeRest(Out, PC + HeadSize, Frame, Infos, First,
                                             Output::getDescribedOperands(Out, Opc));
}

} // namespace tessel

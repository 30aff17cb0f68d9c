#include "BuildEncoder.h"

#include "DecisionTree.h"

#include <bitset>

using namespace llvm;

namespace tessel::encode {
namespace {

using namespace bytecode;
using form::ExprKind;
using MO = MachineOperand;

struct Template {
  struct Part {
    Patch Fields;
    form::Expr Source;
  };

  void add(form::Item Each, const table::Operand &Wanted);
  void addImplicit(const table::Instr &Desc, unsigned DeadDefs);
  bool keepsResult() const;
  bool overwritesWhatItReads() const;
  int64_t countSpareReads(Opcode Opc) const;

  const ValueEncoder &Encoder;
  SmallVector<Part> Defs = {}, Values = {}, Uses = {};
  SmallVector<Literal> Literals = {};
  unsigned NumOperands = 0, NumDefs = 0;
  bool HasRest = false;
};

} // namespace

Literal toLiteral(const MachineOperand &Operand, uint8_t Place) {
  return {to_underlying(Operand.Kind), Place, U16(Operand.Flags), U16(Operand.Id),
          I16(static_cast<int16_t>(Operand.Value))};
}

void Template::add(form::Item Each, const table::Operand &Wanted) {
  const Item Kind = Each.kind();
  const auto Place = static_cast<uint8_t>(NumOperands++);
  const bool Defines = Kind == Item::Def || Kind == Item::DeadDef || Kind == Item::PhysDef;
  NumDefs += Defines;
  if (Kind >= Item::SmallImm && Kind <= Item::SubRegIndex)
    return Literals.push_back(toLiteral(Kind == Item::SmallImm ? MO::imm(Each.number(0))
                                        : Kind == Item::SubRegIndex
                                            ? MO::subRegIndex(Each.number(0))
                                            : MO::physical(Each.number(0), Defines),
                                        Place));
  const unsigned Detail =
      Kind == Item::UseSubReg ? Each.number(1) : Encoder.Mode.resolveClass(Wanted.Class);
  const uint8_t How = !Defines ? to_underlying(Kind)
                               : RegState::Define | (Kind == Item::DeadDef ? RegState::Dead : 0) |
                                     (Wanted.IsEarlyClobber ? RegState::EarlyClobber : 0);
  const Part Added = {{{Encoder.getRef(Each.expr(0)), Place}, How, U16(Detail)}, Each.expr(0)};
  (Defines ? Defs : Kind == Item::ValueOf ? Values : Uses).push_back(Added);
  HasRest |= Kind == Item::Rest;
}

void Template::addImplicit(const table::Instr &Desc, unsigned DeadDefs) {
  const TargetDescription &Target = Encoder.Mode.target();
  for (const PhysReg Reg : Target.getImplicitDefs(Desc)) {
    const unsigned Flags = RegState::Implicit | RegState::Define | (DeadDefs & 1) * RegState::Dead;
    Literals.push_back(toLiteral(MO::physical(Reg, Flags), NumOperands++));
    DeadDefs >>= 1;
  }
  for (const PhysReg Reg : Target.getImplicitUses(Desc))
    Literals.push_back(toLiteral(MO::physical(Reg, RegState::Implicit), NumOperands++));
}

bool Template::keepsResult() const {
  if (Defs.size() != 1)
    return false;
  const Patch &Def = Defs.front().Fields;
  return Def.From.Slot == SubjectSlot && Def.From.Index == 0 && Def.Place == 0 &&
         Def.How == RegState::Define;
}

bool Template::overwritesWhatItReads() const {
  std::bitset<MaxSlots> IsWritten;
  return any_of(concat<const Part>(Defs, Values, Uses), [&](const Part &Each) {
    form::Expr Read = Each.Source;
    while (Read.arg(0).is(ExprKind::Source))
      Read = Read.arg(0).arg(0);
    const bool IsLost = Read.arg(0).is(ExprKind::Subject) && IsWritten[Read.value()];
    IsWritten.set(Each.Fields.Place);
    return IsLost;
  });
}

int64_t Template::countSpareReads(Opcode Opc) const {
  const TargetDescription &Target = Encoder.Mode.target();
  const table::ReadLimit *Limit = Target.findReadLimit(Opc);
  if (!Limit)
    return std::numeric_limits<int8_t>::max();
  const auto Counts = [&](const Literal &Each) {
    return Each.Kind == to_underlying(OperandKind::PhysicalReg) &&
           !(Each.Flags & RegState::Define) && !is_contained(Target.ids(Limit->Exempt), Each.Id);
  };
  return std::clamp<int64_t>(std::min(Limit->Count, Limit->RaisedCount) -
                                 count_if(Literals, Counts),
                             -1, std::numeric_limits<int8_t>::max());
}

bool putBuild(Piece &Made, const ValueEncoder &Values, form::Rule Rule, form::Action Action,
              bool IsLast) {
  const TargetDescription &Target = Rule.target();
  const Opcode Opc = Action.number(0);
  const table::Instr &Desc = Target.Instrs[Opc];
  Template Draft = {Values};
  ArrayRef<table::Operand> Described = Target.getOperands(Desc);
  for (const form::Item Each : Action.items())
    Draft.add(Each, Described.empty() ? table::Operand() : Described.consume_front());

  Build Head = {{Code::BuildAny}, static_cast<uint8_t>(Action.number(1) % IsQuiet)};
  Head.Flags |= IsLast ? IsCommitted : 0;
  Head.Opcode = IsLast ? 0 : Opc;
  Head.DeadDefs = Action.number(2);
  const unsigned NumImplicit = Desc.NumImplicitDefs + Desc.NumImplicitUses;
  const ArrayRef<int64_t> Roots = getRootOpcodes(Rule);
  const bool MayRaise = Desc.is(table::MayRaiseFPException);
  if (!Values.Shared && !Draft.HasRest && !Desc.is(table::IsCall) &&
      isInt<8>(Draft.NumOperands + NumImplicit) &&
      (!MayRaise || (!Rule.isCase() && Roots.size() == 1))) {
    Head.Kind = !IsLast ? Code::Build : Draft.keepsResult() ? Code::Convert : Code::Replace;
    Head.NumImplicit = NumImplicit;
    Draft.addImplicit(Desc, Action.number(2));
    Head.SpareReads = static_cast<int8_t>(Draft.countSpareReads(Opc));
    if (MayRaise && !Target.Instrs[Roots.front()].is(table::MayRaiseFPException))
      Head.Flags |= IsQuiet;
    // What has no class to get may be read out of turn, and is mostly an operand of the root.
    std::ranges::stable_partition(Draft.Uses, [](const auto &Use) { return !Use.Fields.Detail; });
    if (IsLast && Draft.overwritesWhatItReads())
      Head.Flags |= KeepsRoot;
  }
  Head.NumOperands = Draft.NumOperands;
  Head.NumDefs = Draft.NumDefs;
  Head.NumDefPatches = Draft.Defs.size();
  Head.NumValuePatches = Draft.Values.size();
  Head.NumUsePatches = Draft.Uses.size();
  Head.NumLiterals = Draft.Literals.size();
  Made.put(Head);
  for (const Template::Part &Each : concat<Template::Part>(Draft.Defs, Draft.Values, Draft.Uses))
    Made.put(Each.Fields);
  for (const Literal &Each : Draft.Literals)
    Made.put(Each);
  return Head.Kind >= Code::Replace;
}

void putSharedBuild(Piece &Made, const ValueEncoder &Values, form::Action Action) {
  Made.put(BuildShared{{Code::BuildShared},
                       static_cast<uint8_t>(Action.number(1) % IsQuiet),
                       static_cast<uint8_t>(Action.number(2)),
                       static_cast<uint8_t>(range_size(Action.items()))});
  for (const form::Item Each : Action.items()) {
    Made.put(Each.kind());
    if (hasRef(Each.kind()))
      Made.put(Values.getRef(Each.expr(0)));
    if (hasNumber(Each.kind()))
      Made.put(I16(static_cast<int16_t>(Each.number(hasRef(Each.kind())))));
  }
}

} // namespace tessel::encode

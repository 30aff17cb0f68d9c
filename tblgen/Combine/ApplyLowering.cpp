// All that the output takes from the match goes into the first locals, which the bytecode fills.
// The new registers follow, and the instructions then name only locals.
#include "ApplyLowering.h"

#include "tessel/MIR/MachineInstr.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace tessel::tblgen {
namespace {

using bytecode::Item;
using bytecode::Op;

class ApplyLowering {
public:
  ApplyLowering(TargetModel &Target, ModeChoice &Mode, MatchLowering &Match,
                const MIRPattern &Apply, Rule &Built)
      : Target(Target), Exprs(Target.Exprs), Mode(Mode), Match(Match), Apply(Apply), Built(Built) {}

  void run();

private:
  /// A register of the output, with what is said of its type and its bank.
  struct Value {
    std::string Description;
    /// Null for a new one, until all inputs have their locals.
    const Expr *Local = nullptr;
    /// Locals that have its type and its bank. The first may also hold the width of a scalar.
    const Expr *TypeModel = nullptr;
    const Expr *BankModel = nullptr;
    LLT Shape = {};
    std::optional<unsigned> AddressSpace = {};
    unsigned Bank = 0;
    /// The local that holds the value of a new constant.
    const Expr *Constant = nullptr;
  };
  /// An operand is a Value, a symbol with an offset, or else the item as it stands.
  struct Place {
    BuildItem Plain = {Item::Use, {}};
    std::optional<unsigned> Register = {};
    const Expr *Offset = nullptr;
  };
  struct Step {
    const MIRInstr *Written;
    SmallVector<Place, 4> Places = {};
    const Expr *Flags = nullptr;
  };

  void checkEffects() const;
  void checkResults() const;
  void addStep(const MIRInstr &Instr);
  Place addOperand(const MIRInstr &Owner, unsigned Index);
  unsigned addRegister(const MIRInstr &Owner, const MIROperand &Written, bool IsResult);
  const Expr *getInteger(const MIRInstr &Owner, const MIROperand &Written);
  const Expr *getFlags(const MIRInstr &Instr);
  void describe(Value &Described, const MIROperand &Written);
  void relate(const Step &Added);
  void createRegister(unsigned Index);
  void build(const Step &Each);

  /// The local that holds a matched operand or an integer.
  const Expr *getInput(const Expr *Source);
  const Expr *addLocal() { return Exprs.getOperand(Exprs.get(Expr::Locals), Built.NumLocals++); }
  const MatchedName *findMatched(const std::string &Name) const {
    const auto *Found = Match.Names.find(Name);
    return Found == Match.Names.end() ? nullptr : &Found->second;
  }

  TargetModel &Target;
  ExprPool &Exprs;
  ModeChoice &Mode;
  MatchLowering &Match;
  const MIRPattern &Apply;
  Rule &Built;

  DenseMap<const Expr *, const Expr *> Inputs;
  std::vector<Value> Values;
  StringMap<unsigned> ValueOfName;
  IntEqClasses SameType, SameBank;
  /// Each comes after those that define its operands.
  std::vector<Step> Steps;
  /// From an instruction that has been reached to whether it is among the steps yet.
  DenseMap<const MIRInstr *, bool> IsPlaced;
};

} // namespace

const Expr *ApplyLowering::getInput(const Expr *Source) {
  const Expr *&Local = Inputs[Source];
  if (!Local) {
    Local = addLocal();
    Built.Actions.push_back(
        {Source->K == Expr::Operand ? Op::SetOperand : Op::SetImm, {Local->Value, Source}});
  }
  return Local;
}

void ApplyLowering::checkEffects() const {
  const auto Count = [&](unsigned Flags) {
    return count_if(Apply.Instrs, [&](const MIRInstr &Each) { return Each.is(Flags); });
  };
  if (Count(Effects) > 1 || Match.Absorbed.size() > 1)
    unusable("it may rebuild only one access to memory or side effect");
  if (Count(Effects) != 0 && !Match.Root->is(Effects) && Match.Absorbed.empty())
    fail("'apply' accesses memory or has a side effect, and 'match' does not");
  if (Count(table::IsTerminator) != Match.Root->is(table::IsTerminator) ||
      any_of(Apply.Instrs, [&](const MIRInstr &Each) {
        return Each.is(table::IsTerminator) && Each.Instr != Match.Root->Instr;
      }))
    unusable("it changes a branch into something else, and the combiner keeps a block's edges");
}

void ApplyLowering::checkResults() const {
  const MIRInstr &Root = *Match.Root;
  const bool Erases = any_of(
      Apply.Instrs, [](const MIRInstr &Each) { return Each.Operator->getName() == "GIEraseRoot"; });
  if (Erases && Apply.Instrs.size() != 1)
    fail("GIEraseRoot must stand alone in 'apply'");
  if (Erases && std::max(Root.NumDefs, Root.Instr->NumDefs) != 0)
    fail("GIEraseRoot cannot erase a root that has results");
  if (Root.Operands.empty() && Root.Instr->NumDefs != 0)
    fail("wip_match_opcode leaves the root's results without names, so 'apply' cannot define them");
  StringSet<> Defined;
  for (const MIRInstr &Each : Apply.Instrs) {
    for (const MIROperand &Result : Each.defs()) {
      if (!Defined.insert(Result.Name).second)
        fail("'apply' defines $" + Result.Name + " more than once");
      if (!Root.defines(Result.Name) && (findMatched(Result.Name) || !Each.Instr))
        fail("'apply' cannot replace $" + Result.Name + ", which is no result of the root");
    }
  }
  for (const MIROperand &Result : Root.defs())
    if (!Defined.contains(Result.Name))
      fail("'apply' does not define the root's result $" + StringRef(Result.Name).split('#').first);
}

/// Null if the operand is no constant.
const Expr *ApplyLowering::getInteger(const MIRInstr &Owner, const MIROperand &Written) {
  if (Written.Literal)
    return Exprs.getInt(*Written.Literal);
  if (Written.Code)
    return Match.parse(*Written.Code);
  if (Written.Condition) {
    const auto Meant = getPredicatesOf(*Written.Condition, Owner.Operator->getName() == "G_FCMP");
    if (Meant.size() != 1)
      fail(Written.Condition->getName() + " does not say what comparing a NaN gives");
    return Exprs.getInt(Meant.front());
  }
  const MatchedName *Bound = findMatched(Written.Name);
  if (!Bound || (Bound->Role == MIRInstr::Role::Register && !Bound->Payload))
    return nullptr;
  return Exprs.ask(Query::Value, Bound->Payload ? Bound->Payload : Bound->Operand);
}

void ApplyLowering::describe(Value &Described, const MIROperand &Written) {
  for (const Record *Type : Written.Types) {
    if (Type->isSubClassOf("GIScalar")) {
      Described.TypeModel = getInput(Match.parse(getText(*Type, "Bits")));
      continue;
    }
    if (Type->isSubClassOf("GITypeOf")) {
      StringRef Name = getText(*Type, "OpName");
      const MatchedName *Model = Name.consume_front("$") ? findMatched(Name.str()) : nullptr;
      if (!Model || Model->IsVariadic || (!Model->Typed && Model->Role != MIRInstr::Role::Either))
        fail("GITypeOf<\"" + getText(*Type, "OpName") + "\"> names no register of 'match'");
      Described.TypeModel = Described.BankModel =
          getInput(Model->Typed ? Model->Typed : Model->Operand);
      continue;
    }
    const std::vector<const Record *> Banks =
        Type->isSubClassOf("RegisterBank") ? std::vector{Type} : getDefList(*Type, "Banks");
    if (Banks.size() == 1)
      Described.Bank = Target.Registers.idOf(*Banks.front());
    const TypeSet Held = Target.getTypes(*Type, Mode);
    if (Held.none())
      contradict(Type->getName() + " has no type in this hardware mode");
    const SmallVector<LLT, 4> Shapes = Target.Types.getShapes(Held);
    if (Shapes.size() != 1)
      continue;
    if (Described.Shape.isValid() && Described.Shape != Shapes.front())
      contradict(Described.Description + " is given two types");
    Described.Shape = Shapes.front();
    const std::vector<const Record *> Listed = getDefList(*Type, "Types");
    if (const Record *Only = Listed.empty() ? Type : Listed.front();
        Only->isSubClassOf("PtrValueType"))
      Described.AddressSpace = getInt(*Only, "AddrSpace");
  }
}

unsigned ApplyLowering::addRegister(const MIRInstr &Owner, const MIROperand &Written,
                                    bool IsResult) {
  const MatchedName *Bound = findMatched(Written.Name);
  const auto Def =
      find_if(Apply.Instrs, [&](const MIRInstr &Each) { return Each.defines(Written.Name); });
  if (!IsResult && Def != Apply.Instrs.end() && Def->Instr)
    addStep(*Def);
  else if (!IsResult && Def != Apply.Instrs.end())
    fail("'apply' both replaces $" + Written.Name + " and reads it");
  if (Bound && Bound->IsAbsorbed)
    fail("'apply' reads $" + Written.Name + ", whose effects it also takes over");
  if (Bound && Written.isConstant())
    fail("'apply' gives $" + Written.Name + " a value, but 'match' has bound it");
  // A matched immediate becomes a new constant at each use.
  const bool IsImmediate = Bound && Bound->Role == MIRInstr::Role::Immediate;
  const auto Known = ValueOfName.find(Written.Name);
  const unsigned Index = Known == ValueOfName.end() ? Values.size() : Known->second;
  if (Index == Values.size()) {
    Value Made = {Written.Name.empty() || IsImmediate
                      ? ("a constant of " + Owner.Operator->getName()).str()
                      : "$" + Written.Name};
    if (Bound && !IsImmediate)
      Made.Local = Made.TypeModel = Made.BankModel = getInput(Bound->Operand);
    else if (const Expr *Integer = getInteger(Owner, Written))
      Made.Constant = getInput(Integer);
    else if (Def == Apply.Instrs.end())
      fail("'apply' reads $" + Written.Name + ", which nothing binds");
    Values.push_back(std::move(Made));
    if (!Written.Name.empty() && !IsImmediate)
      ValueOfName[Written.Name] = Index;
  }
  if (!Values[Index].Local)
    describe(Values[Index], Written);
  return Index;
}

ApplyLowering::Place ApplyLowering::addOperand(const MIRInstr &Owner, unsigned Index) {
  const MIROperand &Written = Owner.Operands[Index];
  const MatchedName *Bound = findMatched(Written.Name);
  if (Written.IsAnyConstant || Written.ThroughCopies || Written.findType("GIVariadic"))
    fail("imm, through_copies and GIVariadic may stand only in 'match'");
  if (Bound && Bound->IsVariadic) {
    if (!Owner.is(table::IsVariadic))
      fail("the variadic $" + Written.Name + " cannot be an operand of " +
           Owner.Operator->getName());
    const Expr *First = Exprs.getOperand(Bound->Operand->Args.front(), 0);
    return {{Item::RestOf, {getInput(First), Bound->Operand->Value}}};
  }
  const MIRInstr::Role Role = Owner.getRole(Index);
  if (Written.HasOffset) {
    if (!Bound || Bound->Role == MIRInstr::Role::Register || Role == MIRInstr::Role::Register)
      fail("with_offset takes a matched symbol, and gives a symbol");
    return {.Plain = {Item::Use, {getInput(Bound->Operand)}},
            .Offset = getInput(Match.parse(*Written.Code))};
  }
  const bool LooksLikeRegister =
      !Written.Types.empty() ||
      (Bound ? Bound->Role == MIRInstr::Role::Register : !Written.isConstant());
  if (Role == MIRInstr::Role::Register || (Role == MIRInstr::Role::Either && LooksLikeRegister))
    return {.Register = addRegister(Owner, Written, Index < Owner.NumDefs)};
  const bool IsFloat = Owner.Instr->Opc == TargetOpcode::G_FCONSTANT;
  if (IsFloat && !(Bound && Bound->Payload))
    unusable("a new G_FCONSTANT can only repeat the value of a matched one");
  if (Bound && !Written.isConstant() && (IsFloat || (!Bound->Payload && !Bound->Typed)))
    return {{Item::Use, {getInput(IsFloat ? Bound->Payload : Bound->Operand)}}};
  const Expr *Integer = getInteger(Owner, Written);
  if (!Integer)
    fail("$" + Written.Name + " stands where " + Owner.Operator->getName() +
         " takes an immediate, and 'match' binds it to none");
  // `(G_CONSTANT $new, (i32 0))` gives the result its type.
  if (Owner.Instr->Opc == TargetOpcode::G_CONSTANT)
    if (Value &Result = Values[ValueOfName[Owner.Operands.front().Name]]; !Result.Local)
      describe(Result, Written);
  return {{Item::Use, {getInput(Integer)}}};
}

const Expr *ApplyLowering::getFlags(const MIRInstr &Instr) {
  const uint32_t Dropped =
      Built.Source->isSubClassOf("KeepsPoisonFlags") ? 0U : MachineInstr::PoisonFlags;
  const Expr *Flags = Exprs.getInt(Instr.SetFlags & ~Instr.ClearedFlags);
  for (const std::string &Label : Instr.CopiedFlags) {
    const Expr *Slot = Match.findLabel(Label);
    if (!Slot)
      fail("MIFlags takes the flags of $" + Label + ", which labels no instruction in 'match'");
    const Expr *Kept = Exprs.apply(ExprOp::And, Exprs.ask(Query::Flags, Slot),
                                   MachineInstr::SpelledFlags & ~(Dropped | Instr.ClearedFlags));
    Flags = Flags == Exprs.getInt(0) ? Kept : Exprs.apply(ExprOp::Or, {Flags, Kept});
  }
  return getInput(Flags);
}

void ApplyLowering::addStep(const MIRInstr &Instr) {
  if (const auto [Entry, IsNew] = IsPlaced.try_emplace(&Instr, false); !IsNew) {
    if (!Entry->second)
      fail("in 'apply', " + Instr.Operator->getName() + " depends on its own result");
    return;
  }
  Step Added = {&Instr};
  for (unsigned Index = 0; Index != Instr.Operands.size(); ++Index)
    Added.Places.push_back(addOperand(Instr, Index));
  if (Instr.Instr)
    Added.Flags = getFlags(Instr);
  Steps.push_back(std::move(Added));
  IsPlaced[&Instr] = true;
}

/// Operands that the description gives one type are also in one bank.
void ApplyLowering::relate(const Step &Added) {
  const MIRInstr &Instr = *Added.Written;
  const bool Copies = !Instr.Instr || Instr.Instr->Opc == TargetOpcode::COPY;
  SmallDenseMap<unsigned, unsigned> FirstOfType;
  for (const auto &[Index, Each] : enumerate(Added.Places)) {
    const unsigned Type = Copies ? 0 : Instr.getDesc(Index).TypeIndex;
    if (!Each.Register || Type == table::Operand::None)
      continue;
    const unsigned First = FirstOfType.try_emplace(Type, *Each.Register).first->second;
    SameType.join(First, *Each.Register);
    if (!Instr.Instr || !Copies)
      SameBank.join(First, *Each.Register);
  }
}

void ApplyLowering::createRegister(unsigned Index) {
  const auto FindModel = [&](const IntEqClasses &Same, auto Says) -> const Value * {
    if (Says(Values[Index]))
      return &Values[Index];
    for (const auto &[Other, Each] : enumerate(Values))
      if (Same.findLeader(Other) == Same.findLeader(Index) && Says(Each))
        return &Each;
    return nullptr;
  };
  const Value *Typed =
      FindModel(SameType, [](const Value &Each) { return Each.TypeModel || Each.Shape.isValid(); });
  const Value *Banked =
      FindModel(SameBank, [](const Value &Each) { return Each.BankModel || Each.Bank != 0; });
  if (!Typed)
    fail("cannot infer the type of " + Values[Index].Description + "; give it one, or a GITypeOf");
  const Expr *OfRoot = Inputs.at(Exprs.getOperand(Exprs.get(Expr::Subject), 0));
  const unsigned Space = Typed->AddressSpace ? *Typed->AddressSpace + 1 : 0;
  if (!isUInt<16>(Space))
    unusable(Cause::OverLimit, "a new pointer's address space must be below 65,535");
  const Expr *Local = addLocal();
  Built.Actions.push_back({Op::NewValue,
                           {Local->Value, Typed->TypeModel ? Typed->TypeModel : OfRoot,
                            Banked && Banked->BankModel ? Banked->BankModel : OfRoot,
                            Typed->Shape.isValid() ? Target.getShape(Typed->Shape) : 0,
                            Banked ? Banked->Bank : 0, Space}});
  Values[Index].Local = Local;
}

void ApplyLowering::build(const Step &Each) {
  const MIRInstr &Instr = *Each.Written;
  std::vector<BuildItem> Items;
  for (const auto &[Index, Operand] : enumerate(Each.Places)) {
    if (Operand.Register) {
      Value &Used = Values[*Operand.Register];
      if (const Expr *Constant = std::exchange(Used.Constant, nullptr))
        Built.Actions.push_back({Op::BuildGeneric,
                                 {Opcode{TargetOpcode::G_CONSTANT}, Inputs.at(Exprs.getInt(0)), 0},
                                 {{Item::Def, {Used.Local}}, {Item::Use, {Constant}}}});
      Items.push_back({Index < Instr.NumDefs ? Item::Def : Item::Use, {Used.Local}});
    } else if (Operand.Offset) {
      Items.push_back({Item::Use, {addLocal()}});
      Built.Actions.push_back(
          {Op::AddOffset, {Built.NumLocals - 1, Operand.Plain.Fields.front(), Operand.Offset}});
    } else {
      Items.push_back(Operand.Plain);
    }
  }
  if (Instr.isIntrinsic())
    Items.insert(Items.begin() + Instr.NumDefs,
                 {Item::Intrinsic, {Target.Intrinsics.add(getIntrinsicName(*Instr.Operator))}});
  if (Instr.Instr)
    Built.Actions.push_back(
        {Op::BuildGeneric, {Instr.Instr->Opc, Each.Flags, Instr.is(Effects)}, std::move(Items)});
  else if (!Items.empty())
    Built.Actions.push_back({Op::ReplaceReg, {Items[0].Fields.front(), Items[1].Fields.front()}});
}

void ApplyLowering::run() {
  checkResults();
  checkEffects();
  // What has no result goes last, since it may be a branch.
  for (const bool HasResults : {true, false})
    for (const MIRInstr &Each : Apply.Instrs)
      if ((Each.NumDefs != 0) == HasResults)
        addStep(Each);
  SameType.grow(Values.size());
  SameBank.grow(Values.size());
  for (const Step &Each : Steps)
    relate(Each);
  if (any_of(Values, [](const Value &Each) { return !Each.Local; })) {
    if (Match.Root->Instr->Slots.empty())
      unusable("its root has no operand for new registers to take their bank from");
    getInput(Exprs.getOperand(Exprs.get(Expr::Subject), 0));
    getInput(Exprs.getInt(0));
  }
  for (const Expr *Result : Match.Absorbed)
    Built.Actions.push_back({Op::AbsorbDef, {getInput(Result)}});
  for (unsigned Index = 0; Index != Values.size(); ++Index)
    if (!Values[Index].Local)
      createRegister(Index);
  ListSeparator Comma;
  for (const Step &Each : Steps) {
    build(Each);
    Built.Summary += (StringRef(Comma) + Each.Written->Operator->getName()).str();
  }
  if (Built.NumLocals > std::numeric_limits<uint8_t>::max())
    unusable(Cause::OverLimit, "its output has more than 255 values");
}

void lowerApply(TargetModel &Target, ModeChoice &Mode, MatchLowering &Match,
                const MIRPattern &Apply, Rule &Built) {
  ApplyLowering(Target, Mode, Match, Apply, Built).run();
}

} // namespace tessel::tblgen

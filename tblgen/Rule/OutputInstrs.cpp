// The part of OutputLowering that builds instructions.
#include "OutputLowering.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessel::tblgen {

using namespace TargetOpcode;
using bytecode::Item;
using bytecode::Op;
using table::OperandRole;

/// The places of a Build's fields.
enum BuildField : uint8_t { OpcodeField, FlagsField, DeadDefsField };

void OutputLowering::build(Opcode Opc, std::vector<BuildItem> Items) {
  if (Items.size() > std::numeric_limits<uint8_t>::max())
    unusable(Cause::OverLimit, "an instruction of its output has more than 255 operands");
  Actions.push_back({Op::Build, {Opc, 0, 0}, std::move(Items)});
}

BuildItem OutputLowering::define(Result &Defined, const Destination &To) {
  if (Defined.Physical)
    return {Item::PhysDef, {Defined.Physical}};
  if (Defined.Operand) {
    requireRootBank(Defined.Operand, To.Class);
  } else if (To.Class) {
    const RegisterModel &Registers = Target.Registers;
    const RegClassId Class = Registers.Classes[To.Class].ByMode.empty()
                                 ? Registers.getAllocatableClass(To.Class)
                                 : To.Class;
    if (!Class)
      unusable("a new register cannot be in the unallocatable class " +
               Registers.Classes[To.Class].Def->getName());
    Defined.Operand = newLocal();
    add(Op::NewReg, {Defined.Operand->Value, Class});
  } else if (To.Like) {
    Defined.Operand = newLocal();
    add(Op::NewRegLike, {Defined.Operand->Value, To.Like, 0});
  } else {
    unusable("the class of a value in its output cannot be inferred; wrap it in COPY_TO_REGCLASS");
  }
  return {Defined.IsDead ? Item::DeadDef : Item::Def, {Defined.Operand}};
}

/// Fills the physical registers of the input that an instruction reads.
void OutputLowering::copyPhysicalInputs(const Instruction &Reader, ArrayRef<BuildItem> Items) {
  erase_if(Input.PhysicalInputs, [&](const auto &Each) {
    const auto Covers = [&](PhysReg Used) { return Target.Registers.isWithin(Each.first, Used); };
    if (none_of(Reader.ImplicitUses, Covers) &&
        !is_contained(Items, BuildItem{Item::PhysUse, {Each.first}}))
      return false;
    build(COPY, {{Item::PhysDef, {Each.first}}, {Item::Use, {Each.second}}});
    return true;
  });
}

/// Whether the input at Place, counted in machine operands, can take the value.
void OutputLowering::checkArgument(const PatternNode &Argument, const Value &Made,
                                   const Instruction &Instr, size_t Place) {
  const size_t At = Instr.NumDefs + Place;
  // The last operand of a variadic instruction may stand for a list of registers.
  if (At + Instr.is(table::IsVariadic) >= Instr.Slots.size())
    return;
  const MachineSlot &Slot = Instr.Slots[At];
  const NamedOperand &Whole = *find_if(
      Instr.Ins, [&](const NamedOperand &Each) { return At < Each.FirstSlot + Each.NumSlots; });
  const auto Describe = [&](StringRef Is, StringRef Takes) {
    return formatv("{0} is {1}, but ${2} of {3} takes {4}", Argument.describe(), Is,
                   Slot.Name.empty() ? Whole.Name : Slot.Name, Instr.Name, Takes)
        .str();
  };
  if (Slot.Role == OperandRole::Register && Made.Kind == ValueKind::Immediate)
    fail(Describe("an immediate", "a register"));
  if (Slot.Class || !Slot.Def || !Slot.Def->isSubClassOf("Operand") ||
      Slot.Def->isSubClassOf("TypedOperand") || Slot.Def->isSubClassOf("PointerLikeRegClass"))
    return;
  // Predicate operands are commonly declared with an immediate where their flags register goes.
  if (Made.Kind == ValueKind::Register && (Made.Item.Kind != Item::PhysUse || !Whole.Parts)) {
    if (Slot.Role == OperandRole::Immediate)
      fail(Describe("a register", "an immediate"));
    Built.Doubt = Describe("a register", "a plain Operand") +
                  "; give it a class in InOperandList, or write `imm:` in the input";
  }
  if (!Argument.Integer)
    return;
  const TypeSet Held = Target.getTypes(*Slot.Def, Mode);
  const auto Members = Target.Types.members(Held);
  if (Members.size() == 1 && Members.front()->Size > 1 &&
      !isIntN(Members.front()->Size, *Argument.Integer) &&
      !isUIntN(Members.front()->Size, *Argument.Integer))
    throw Fault(Fault::Contradiction, "the literal " + Argument.describe() + " does not fit in " +
                                          Target.Types.describe(Held) + ", which $" + Whole.Name +
                                          " of " + Instr.Name + " takes");
}

void OutputLowering::lowerArgument(const PatternNode &Argument, const Instruction &Instr,
                                   std::vector<BuildItem> &Items) {
  if (Argument.isNamed("variable_ops")) {
    if (!Input.Rest)
      fail("the output uses variable_ops, which the input lacks");
    Items.push_back({Item::Rest, {Input.Rest}});
    return;
  }
  const ArrayRef<MachineSlot> Slots = Instr.inputSlots();
  const MachineSlot First = Items.size() < Slots.size() ? Slots[Items.size()] : MachineSlot();
  for (const Value &Made : lowerValue(Argument, {.Class = First.Class, .Role = First.Role})) {
    checkArgument(Argument, Made, Instr, Items.size());
    Items.push_back(Made.Item);
  }
}

static std::vector<PatternNode> getDefaults(const NamedOperand &Operand) {
  return readOutput(Operand.Default).Children;
}

std::vector<BuildItem> OutputLowering::lowerInputs(const PatternNode &Node,
                                                   const Instruction &Instr) {
  std::vector<BuildItem> Items;
  ArrayRef<PatternNode> Arguments = Node.Children;
  const auto FailCount = [&] {
    const auto Required =
        make_filter_range(Instr.Ins, [](const NamedOperand &Each) { return !Each.Default; });
    const size_t NumNamed = range_size(Required);
    const size_t NumParts =
        sum_of(map_range(Required, [](const NamedOperand &Each) { return Each.NumSlots; }));
    std::string Message = formatv("{0} takes {1} operands", Instr.Name, NumNamed);
    if (NumParts != NumNamed)
      Message += formatv(" with {0} parts in all", NumParts);
    Message += formatv(", not {0}", Node.Children.size());
    if (Node.Children.size() == NumNamed)
      Message += " that stand for another number of parts";
    fail(Message);
  };
  for (const auto &[Index, Operand] : enumerate(Instr.Ins)) {
    const size_t End = Operand.FirstSlot + Operand.NumSlots - Instr.NumDefs;
    if (Items.size() >= End)
      continue;
    // Only the defaults at the end of the list can be overridden.
    const bool IsTrailing =
        all_of(drop_begin(Instr.Ins, Index), [](const NamedOperand &Each) { return Each.Default; });
    if (Operand.Default &&
        (!IsTrailing || Arguments.empty() || Arguments.front().isNamed("variable_ops"))) {
      for (const PatternNode &Default : getDefaults(Operand))
        lowerArgument(Default, Instr, Items);
      if (Items.size() != End)
        fail("the default of $" + Operand.Name + " has the wrong number of operands", Instr.Def);
    }
    while (Items.size() < End) {
      if (Arguments.empty())
        FailCount();
      lowerArgument(Arguments.consume_front(), Instr, Items);
    }
  }
  if (!Instr.is(table::IsVariadic) &&
      (!Arguments.empty() || Items.size() != Instr.inputSlots().size()))
    FailCount();
  for (const PatternNode &Argument : Arguments)
    lowerArgument(Argument, Instr, Items);
  if (!Items.empty() &&
      is_contained(map_range(drop_end(Items), std::mem_fn(&BuildItem::Kind)), Item::Rest))
    fail("variable_ops must be the last operand of an output");
  return Items;
}

void OutputLowering::lowerInstr(const PatternNode &Node, MutableArrayRef<Result> Results,
                                const Destination &To) {
  const Instruction &Instr = Target.Instrs.get(*Node.Operator);
  if (Instr.Flaw)
    throw Fault(*Instr.Flaw);
  if (Instr.is(table::IsGeneric | table::IsDebug))
    fail(Twine("the output holds the ") + (Instr.is(table::IsDebug) ? "debug" : "generic") +
         " instruction " + Instr.Name);
  if (is_contained<Opcode>({COPY, COPY_TO_REGCLASS, IMPLICIT_DEF, REG_SEQUENCE, EXTRACT_SUBREG,
                            INSERT_SUBREG, SUBREG_TO_REG},
                           Instr.Opc)) {
    if (Results.size() != 1)
      fail(Instr.Name + " gives one result, not " + Twine(Results.size()));
    return lowerPseudo(Node, Instr, Results.front(), To);
  }
  const std::vector<BuildItem> Inputs = lowerInputs(Node, Instr);
  std::vector<BuildItem> Items;
  for (const NamedOperand &Out : Instr.Outs) {
    if (Out.Default) {
      for (const PatternNode &Default : getDefaults(Out))
        Items.push_back({Item::PhysDef,
                         {Default.is("Register") ? Target.Registers.idOf(*Default.Operator) : 0}});
      continue;
    }
    if (Out.NumSlots != 1)
      unusable("the result $" + Out.Name + " of " + Instr.Name + " has several parts");
    Result Unused = {.IsDead = true};
    const RegClassId Class = Instr.Slots[Out.FirstSlot].Class;
    Items.push_back(define(Results.empty() ? Unused : Results.consume_front(),
                           Class ? Destination{Class} : To));
  }
  append_range(Items, Inputs);
  copyPhysicalInputs(Instr, Inputs);
  build(Instr.Opc, std::move(Items));
  if (Results.size() > Instr.ImplicitDefs.size())
    fail(Instr.Name + " has too few results for its place in the output");
  for (const auto &[Defined, Reg] : zip(Results, Instr.ImplicitDefs))
    build(COPY, {define(Defined, Defined.Operand ? Destination() : To), {Item::PhysUse, {Reg}}});
}

static bool readsBeforeWriting(ArrayRef<Action *> Builds, const InstrModel &Instrs, PhysReg Reg,
                               bool IsReadAfter) {
  for (const Action *Build : Builds) {
    const Instruction &Instr = Instrs.Instrs[Build->Fields[OpcodeField].Number];
    if (is_contained(Instr.ImplicitUses, Reg) ||
        is_contained(Build->Items, BuildItem{Item::PhysUse, {Reg}}))
      return true;
    if (is_contained(Instr.ImplicitDefs, Reg) ||
        is_contained(Build->Items, BuildItem{Item::PhysDef, {Reg}}))
      return false;
  }
  return IsReadAfter;
}

/// Decides what each instruction takes from the root, and which implicit definitions are dead.
void OutputLowering::finishBuilds(bool IsRule, bool LeavesState) {
  if (!Input.PhysicalInputs.empty())
    fail("no instruction of the output has " +
         Target.Registers.Registers[Input.PhysicalInputs.front().first].Name + " in its Uses");
  SmallVector<Action *> Builds;
  SmallVector<Action *> Real;
  ListSeparator Comma;
  for (Action &Each : Actions) {
    if (Each.Kind != Op::Build)
      continue;
    const Instruction &Instr = Target.Instrs.Instrs[Each.Fields[OpcodeField].Number];
    Builds.push_back(&Each);
    if (Instr.Opc >= FirstTargetOpcode)
      Real.push_back(&Each);
    Built.Summary.append(StringRef(Comma)).append(Instr.Name);
    Built.Rank.Cheapness -= 1;
    Built.Rank.Smallness -= getInt(*Instr.Def, "CodeSize");
  }
  for (const auto &[Place, Build] : enumerate(Builds)) {
    const Instruction &Instr = Target.Instrs.Instrs[Build->Fields[OpcodeField].Number];
    for (const auto &[Index, Reg] : enumerate(ArrayRef(Instr.ImplicitDefs).take_front(8)))
      if (Instr.definesScratch(Reg) && !readsBeforeWriting(ArrayRef(Builds).drop_front(Place + 1),
                                                           Target.Instrs, Reg, LeavesState))
        Build->Fields[DeadDefsField].Number |= 1 << Index;
    if (IsRule && Instr.Opc >= FirstTargetOpcode)
      Build->Fields[FlagsField].Number |= bytecode::TakesFlags |
                                          (Real.size() == 1 ? bytecode::TakesPoisonFlags : 0) |
                                          (Instr.mayAccessMemory() ? bytecode::TakesMemory : 0);
  }
  if (IsRule && !Builds.empty())
    (Real.empty() ? Builds : Real).back()->Fields[FlagsField].Number |= bytecode::TakesExtras;
}

/// An output must admit to the input's accesses. An instruction that does not say learns it here.
void OutputLowering::checkMemoryFlags() {
  for (const auto &[Flag, Name] :
       {std::pair(table::MayLoad, "mayLoad"), std::pair(table::MayStore, "mayStore")}) {
    if (!(Input.Accesses & Flag))
      continue;
    Instruction *Last = nullptr;
    bool IsAdmitted = false;
    for (const Action &Each : Actions) {
      if (Each.Kind != Op::Build || Each.Fields[OpcodeField].Number < FirstTargetOpcode)
        continue;
      Instruction &Instr = Target.Instrs.Instrs[Each.Fields[OpcodeField].Number];
      IsAdmitted |= Instr.is(Flag);
      if (!Last || !getBit(*Instr.Def, Name) || getBit(*Last->Def, Name))
        Last = &Instr;
    }
    if (IsAdmitted)
      continue;
    if (!Last || getBit(*Last->Def, Name))
      fail("the input accesses memory, but " + (Last ? Last->Name : "the output") + " has " + Name +
           " = 0");
    Last->Flags |= Flag;
  }
}

} // namespace tessel::tblgen

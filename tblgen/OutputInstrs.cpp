// The part of OutputLowering that builds instructions.
#include "OutputLowering.h"

#include "llvm/ADT/StringExtras.h"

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
    unusable("an instruction of its output has more than 255 operands");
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
      fail("a new register cannot be in the unallocatable class " +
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
void OutputLowering::copyPhysicalInputs(const Instruction &Reader) {
  erase_if(Input.PhysicalInputs, [&](const auto &Each) {
    if (!is_contained(Reader.ImplicitUses, Each.first))
      return false;
    build(COPY, {{Item::PhysDef, {Each.first}}, {Item::Use, {Each.second}}});
    return true;
  });
}

void OutputLowering::lowerArgument(const PatternNode &Argument, const Instruction &Instr,
                                   std::vector<BuildItem> &Items) {
  const auto SlotAt = [&](size_t Index) {
    return Index < Instr.inputSlots().size() ? Instr.inputSlots()[Index] : MachineSlot();
  };
  if (Argument.isNamed("variable_ops")) {
    if (!Input.Rest)
      fail("the output uses variable_ops, which the input lacks");
    Items.push_back({Item::Rest, {Input.Rest}});
    return;
  }
  const MachineSlot First = SlotAt(Items.size());
  for (const Value &Made : lowerValue(Argument, {.Class = First.Class, .Role = First.Role})) {
    const MachineSlot Slot = SlotAt(Items.size());
    if (Slot.Role == OperandRole::Immediate && Made.Kind == ValueKind::Register)
      fail(Argument.describe() + " is a register, but $" + Slot.Name + " of " + Instr.Name +
           " takes an immediate");
    if (Slot.Role == OperandRole::Register && Made.Kind == ValueKind::Immediate)
      fail(Argument.describe() + " is an immediate, but $" + Slot.Name + " of " + Instr.Name +
           " takes a register");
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
    fail(Instr.Name + " takes " +
         Twine(count_if(Instr.Ins, [](const NamedOperand &Each) { return !Each.Default; })) +
         " operands, not " + Twine(Node.Children.size()));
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
  return Items;
}

void OutputLowering::lowerInstr(const PatternNode &Node, MutableArrayRef<Result> Results,
                                const Destination &To) {
  const Instruction &Instr = Target.Instrs.get(*Node.Operator);
  if (Instr.is(table::IsGeneric))
    fail("the output holds the generic instruction " + Instr.Name);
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
  copyPhysicalInputs(Instr);
  build(Instr.Opc, std::move(Items));
  if (Results.size() > Instr.ImplicitDefs.size())
    fail(Instr.Name + " has too few results for its place in the output");
  for (const auto &[Defined, Reg] : zip(Results, Instr.ImplicitDefs))
    build(COPY, {define(Defined, Defined.Operand ? Destination() : To), {Item::PhysUse, {Reg}}});
}

SubRegId OutputLowering::getSubRegIndex(const PatternNode &Node) const {
  if (!Node.is("SubRegIndex"))
    fail("expected a subregister index, not " + Node.describe());
  return Target.Registers.idOf(*Node.Operator);
}

/// The class written on the node, or else the largest that holds the type written on it.
RegClassId OutputLowering::findClassOfCast(const PatternNode &Node, SubRegId WithSubReg) {
  const auto &Classes = Target.Registers.Classes;
  RegClassId Best = 0;
  for (const Record *Constraint : Node.Constraints) {
    if (const RegClassId Class = Target.Registers.getClassOf(Constraint))
      return Class;
    const TypeSet Wanted = Target.getTypes(*Constraint, Mode);
    for (const auto &[Id, Class] : enumerate(Classes))
      if (Class.IsAllocatable && Class.NumMembers > Classes[Best].NumMembers &&
          (!WithSubReg || Class.SubRegs.test(WithSubReg)))
        if (const TypeSet Held = Target.getTypes(*Class.Def, Mode);
            Held != Target.Types.All && (Held & Wanted).any())
          Best = Id;
  }
  return Best;
}

static void requireArguments(const PatternNode &Node, size_t Expected) {
  if (Node.Children.size() != Expected)
    fail(Node.Operator->getName() + " takes " + Twine(Expected) + " operands, not " +
         Twine(Node.Children.size()));
}

void OutputLowering::lowerPseudo(const PatternNode &Node, const Instruction &Instr, Result &Defined,
                                 Destination To) {
  const RegisterModel &Registers = Target.Registers;
  const auto StatedClass = [&](const PatternNode &Argument) {
    const RegClassId Class = Registers.getClassOf(Argument.Operator);
    if (!Class)
      fail(Instr.Name + " needs a register class, not " + Argument.describe());
    return Class;
  };
  std::vector<BuildItem> Items;
  const auto AddRegister = [&](const PatternNode &Argument, Destination Wanted) {
    Wanted.Role = OperandRole::Register;
    const Value Made = lowerSingle(Argument, Wanted);
    if (Made.Kind == ValueKind::Immediate)
      fail(Argument.describe() + " is an immediate, but " + Instr.Name + " takes a register");
    Items.push_back(Made.Item);
  };
  if (Defined.Operand)
    To = {.Like = Defined.Operand};
  RegClassId Stated = 0;
  if (Instr.Opc == REG_SEQUENCE) {
    if (Node.Children.size() % 2 == 0)
      fail("REG_SEQUENCE takes a class, then pairs of a value and a subregister index");
    Stated = StatedClass(Node.Children.front());
    for (size_t At = 1; At < Node.Children.size(); At += 2) {
      const SubRegId Index = getSubRegIndex(Node.Children[At + 1]);
      const RegClassId Concrete = Registers.Classes[Stated].ByMode.empty()
                                      ? Stated
                                      : Registers.Classes[Stated].ByMode.front();
      if (!Registers.getSubClassWithSubReg(Concrete, Index))
        fail("the class " + Node.Children.front().describe() + " has no subregister " +
             Node.Children[At + 1].describe());
      AddRegister(Node.Children[At], {Registers.findPartClass(Concrete, Index)});
      Items.push_back({Item::SubRegIndex, {Index}});
    }
  } else if (Instr.Opc == COPY_TO_REGCLASS) {
    requireArguments(Node, 2);
    Stated = StatedClass(Node.Children.back());
    AddRegister(Node.Children.front(), {Stated});
  } else if (Instr.Opc == COPY) {
    requireArguments(Node, 1);
    AddRegister(Node.Children.front(), To);
    To.Like = To.Like ? To.Like : Items.front().Fields.front().Value;
  } else if (Instr.Opc == IMPLICIT_DEF) {
    requireArguments(Node, 0);
  } else {
    return lowerSubRegPseudo(Node, Instr, Defined, To);
  }
  const bool IsNew = !Defined.Operand;
  if (Stated || (IsNew && !To.Class && !To.Like))
    To.Class = Stated ? Stated : findClassOfCast(Node, 0);
  Items.insert(Items.begin(), define(Defined, To));
  if (Stated && !IsNew)
    add(Op::Constrain, {Defined.Operand, Stated});
  for (const BuildItem &Each : Items)
    if (Each.Kind == Item::SubRegIndex &&
        (!IsNew || !Registers.Classes[Stated].SubRegs.test(Each.Fields.front().Number)))
      add(Op::ConstrainToSubReg, {Defined.Operand, Each.Fields.front()});
  build(Instr.Opc == COPY_TO_REGCLASS ? Opcode{COPY} : Instr.Opc, std::move(Items));
}

void OutputLowering::lowerSubRegPseudo(const PatternNode &Node, const Instruction &Instr,
                                       Result &Defined, Destination To) {
  const bool Extracts = Instr.Opc == EXTRACT_SUBREG;
  requireArguments(Node, Extracts ? 2 : 3);
  const SubRegId Index = getSubRegIndex(Node.Children.back());
  const PatternNode &Whole = Node.Children.front();
  if (Extracts) {
    const Value Source =
        lowerSingle(Whole, {.Class = findClassOfCast(Whole, Index), .Role = OperandRole::Register});
    if (Source.Item.Kind != Item::Use || Source.Kind == ValueKind::Immediate)
      fail("EXTRACT_SUBREG takes a virtual register, not " + Whole.describe());
    const Expr *Operand = Source.Item.Fields.front().Value;
    add(Op::ConstrainToSubReg, {Operand, Index});
    // The part stays in the bank of the whole, and its user picks its class.
    if (const int Size = Target.Registers.SubRegIndices[Index].Size;
        !Defined.Operand && Size > 0 && Operand->Args.front()->K != Expr::Locals) {
      Defined.Operand = newLocal();
      add(Op::NewRegLike, {Defined.Operand->Value, Operand, Size});
    } else if (!Defined.Operand && !To.Class) {
      To = {findClassOfCast(Node, 0)};
    }
    return build(COPY, {define(Defined, To), {Item::UseSubReg, {Operand, Index}}});
  }
  if (!Defined.Operand && !To.Class)
    To.Class = findClassOfCast(Node, Index);
  To.Role = Instr.Opc == INSERT_SUBREG ? OperandRole::Register : OperandRole::Immediate;
  const Value Base = lowerSingle(Whole, To);
  const Value Part = lowerSingle(Node.Children[1], {.Role = OperandRole::Register});
  if (Instr.Opc == INSERT_SUBREG && Base.Item.Kind == Item::Use) {
    To.Like = To.Like ? To.Like : Base.Item.Fields.front().Value;
    add(Op::ConstrainToSubReg, {Base.Item.Fields.front(), Index});
  }
  const BuildItem Def = define(Defined, To);
  add(Op::ConstrainToSubReg, {Defined.Operand, Index});
  build(Instr.Opc, {Def, Base.Item, Part.Item, {Item::SubRegIndex, {Index}}});
}

static bool readsBeforeWriting(ArrayRef<Action *> Builds, const InstrModel &Instrs, PhysReg Reg) {
  for (const Action *Build : Builds) {
    const Instruction &Instr = Instrs.Instrs[Build->Fields[OpcodeField].Number];
    if (is_contained(Instr.ImplicitUses, Reg) ||
        is_contained(Build->Items, BuildItem{Item::PhysUse, {Reg}}))
      return true;
    if (is_contained(Instr.ImplicitDefs, Reg) ||
        is_contained(Build->Items, BuildItem{Item::PhysDef, {Reg}}))
      return false;
  }
  return false;
}

/// Decides what each instruction takes from the root, and which implicit definitions are dead.
void OutputLowering::finishBuilds(bool IsRule) {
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
    Built.Rank.Smallness -= Instr.Def->getValueAsInt("CodeSize");
  }
  for (const auto &[Place, Build] : enumerate(Builds)) {
    const Instruction &Instr = Target.Instrs.Instrs[Build->Fields[OpcodeField].Number];
    for (const auto &[Index, Reg] : enumerate(ArrayRef(Instr.ImplicitDefs).take_front(8)))
      if (Instr.definesScratch(Reg) &&
          !readsBeforeWriting(ArrayRef(Builds).drop_front(Place + 1), Target.Instrs, Reg))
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

// The part of OutputLowering that builds copies, and takes registers apart or puts them together.
#include "OutputLowering.h"

using namespace llvm;

namespace tessel::tblgen {

using namespace TargetOpcode;
using bytecode::Item;
using bytecode::Op;
using table::OperandRole;

SubRegId OutputLowering::getSubRegIndex(const PatternNode &Node) const {
  if (Node.is("SDNodeXForm"))
    unusable("its subregister index is computed by " + Node.describe() +
             ", but must be a constant");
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

/// The class that the pattern gives a value of its output, or zero.
RegClassId OutputLowering::findStatedClass(const PatternNode &Node) {
  const RegisterModel &Registers = Target.Registers;
  if (!Node.Children.empty() && Node.isNamed("COPY_TO_REGCLASS"))
    return Registers.getClassOf(Node.Children.back().Operator);
  if (Node.is("Instruction"))
    if (const Instruction &Instr = Target.Instrs.get(*Node.Operator);
        Instr.NumDefs && Instr.hasClassAt(0))
      return Instr.Slots.front().Class;
  const Binding *Bound = Node.Children.empty() ? Input.use(Node.getName()) : nullptr;
  for (const PatternNode *Written : {&Node, Bound ? Bound->Node : nullptr})
    for (const Record *Constraint :
         Written ? ArrayRef(Written->Constraints) : ArrayRef<const Record *>())
      if (const RegClassId Class = Registers.getClassOf(Constraint))
        return Class;
  return 0;
}

void OutputLowering::requireSubReg(RegClassId Class, SubRegId Index, Fault::Kind Otherwise) {
  const RegisterModel &Registers = Target.Registers;
  const RegClassId Concrete = Registers.resolve(Class, Mode);
  if (!Registers.Classes[Concrete].AnySubRegs.test(Index))
    throw Fault(Otherwise, "the class " + Registers.Classes[Class].Def->getName() +
                               " has no subregister " +
                               Registers.SubRegIndices[Index].Def->getName());
}

/// Goes by the class of the whole, or else by any class that holds its type.
void OutputLowering::checkSubRegOf(const PatternNode &Whole, SubRegId Index) {
  const auto CanHold = [&](const Record *Type) {
    return any_of(drop_begin(Target.Registers.Classes), [&](const RegisterModel::RegClass &Class) {
      return Class.AnySubRegs.test(Index) &&
             (Target.getTypes(*Class.Def, Mode) & Target.getTypes(*Type, Mode)).any();
    });
  };
  if (const RegClassId Class = findStatedClass(Whole)) {
    // SelectionDAG would copy an instruction's result to another class of the same type.
    const bool WouldCopy = Whole.is("Instruction") && CanHold(Target.Registers.Classes[Class].Def);
    return requireSubReg(Class, Index, WouldCopy ? Fault::Impossible : Fault::Contradiction);
  }
  const Binding *Bound = Whole.Children.empty() ? Input.use(Whole.getName()) : nullptr;
  const PatternNode &Written =
      Whole.Constraints.empty() && Bound && Bound->Node ? *Bound->Node : Whole;
  for (const Record *Type : Written.Constraints)
    if (!CanHold(Type))
      throw Fault(Fault::Contradiction, "no class that holds " +
                                            Target.Types.describe(Target.getTypes(*Type, Mode)) +
                                            " has the subregister " +
                                            Target.Registers.SubRegIndices[Index].Def->getName());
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
      requireSubReg(Stated, Index, Fault::Contradiction);
      const RegClassId Concrete = Registers.resolve(Stated, Mode);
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
  checkSubRegOf(Instr.Opc == SUBREG_TO_REG ? Node : Whole, Index);
  if (!Extracts && Input.Results.size() == 1 && Defined.Operand == Input.Results.front()) {
    PatternNode Root;
    Root.Constraints = Input.RootNode->Constraints;
    checkSubRegOf(Root, Index);
  }
  if (Extracts) {
    const Value Source =
        lowerSingle(Whole, {.Class = findClassOfCast(Whole, Index), .Role = OperandRole::Register});
    if (Source.Item.Kind != Item::Use || Source.Kind == ValueKind::Immediate)
      throw Fault(Source.Kind == ValueKind::Immediate ? Fault::Mistake : Fault::Unusable,
                  "EXTRACT_SUBREG takes a virtual register, not " + Whole.describe());
    const Expr *Operand = Source.Item.Fields.front().Value;
    add(Op::ConstrainToSubReg, {Operand, Index});
    // The part stays in the bank of the whole, and its user picks its class.
    if (const int Size = Target.Registers.getSubRegSize(Index, Mode);
        !Defined.Operand && !Defined.Physical && Size > 0 &&
        Operand->Args.front()->K != Expr::Locals) {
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
  if (Part.Kind == ValueKind::Immediate ||
      (Instr.Opc == INSERT_SUBREG && Base.Kind == ValueKind::Immediate))
    fail((Part.Kind == ValueKind::Immediate ? Node.Children[1] : Whole).describe() +
         " is an immediate, but " + Instr.Name + " takes a register");
  if (Instr.Opc == INSERT_SUBREG && Base.Item.Kind == Item::Use) {
    To.Like = To.Like ? To.Like : Base.Item.Fields.front().Value;
    add(Op::ConstrainToSubReg, {Base.Item.Fields.front(), Index});
  }
  const BuildItem Def = define(Defined, To);
  add(Op::ConstrainToSubReg, {Defined.Operand, Index});
  build(Instr.Opc, {Def, Base.Item, Part.Item, {Item::SubRegIndex, {Index}}});
}

} // namespace tessel::tblgen

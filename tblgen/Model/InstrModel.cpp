#include "InstrModel.h"

#include "tessel/MIR/MachineOperand.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel::tblgen {

using table::OperandRole;

static constexpr auto StandardOpcodes = std::to_array<StringLiteral>({
#define HANDLE_TARGET_OPCODE(Name) #Name,
#include "llvm/Support/TargetOpcodes.def"
#undef HANDLE_TARGET_OPCODE
});

InstrModel::InstrModel(const IndexedRecords &Records, const RegisterModel &Registers)
    : Registers(Registers) {
  for (const StringRef Name : StandardOpcodes) {
    const Record *Def = Records.getDef(Name);
    if (!Def || !Def->isSubClassOf("Instruction"))
      fail("the description must include \"llvm/Target/Target.td\"");
    add(*Def);
  }
  // Nothing is known of an undescribed instruction, so it may do anything.
  for (const unsigned Generic : {0U, unsigned{table::IsGeneric}}) {
    Instruction &Unknown = Instrs.emplace_back();
    Unknown.Opc = Instrs.size() - 1;
    Unknown.Flags =
        Generic | table::IsVariadic | table::MayLoad | table::MayStore | table::HasSideEffects;
  }
  for (const Record *Def : getDefs(Records, "Instruction"))
    if (!Opcodes.contains(Def))
      add(*Def);
  for (const Record *Equiv : getDefs(Records, "GINodeEquiv"))
    Equivs[getDef(*Equiv, "Node")] = Equiv;
}

static uint16_t readFlags(const Record &Def) {
  uint16_t Flags = 0;
  for (const auto &[Name, Flag] :
       {std::pair("isPreISelOpcode", table::IsGeneric), std::pair("mayLoad", table::MayLoad),
        std::pair("mayStore", table::MayStore), std::pair("isConvergent", table::IsConvergent),
        std::pair("mayRaiseFPException", table::MayRaiseFPException),
        std::pair("isTerminator", table::IsTerminator), std::pair("isBarrier", table::IsBarrier),
        std::pair("isCall", table::IsCall), std::pair("isReturn", table::IsReturn)})
    if (isSet(Def, Name))
      Flags |= Flag;
  // Unless a pattern of its own shows what it does, it may do anything. Inline assembly says
  // what it does in an operand.
  const auto *Patterns = getField<ListInit>(Def, "Pattern");
  if (getBit(Def, "hasSideEffects").value_or(!Patterns || Patterns->empty()) ||
      Def.getName() == "INLINEASM")
    Flags |= table::HasSideEffects;
  if (Def.getName().starts_with("DBG_") && Def.isSubClassOf("StandardPseudoInstruction"))
    Flags |= table::IsDebug;
  return Flags;
}

static void readConstraints(Instruction &Instr) {
  const auto FindSlot = [&](StringRef Name) -> size_t {
    // A suboperand may be named after its operand, as in `$addr.base`.
    Name = Name.trim().ltrim('$');
    const auto [Whole, Part] = Name.split('.');
    for (const NamedOperand &Operand : concat<NamedOperand>(Instr.Outs, Instr.Ins)) {
      if (Operand.Name != Whole)
        continue;
      if (Part.empty())
        return Operand.FirstSlot;
      if (const auto Index = Operand.Parts ? Operand.Parts->getArgNo(Part) : std::nullopt)
        return Operand.FirstSlot + *Index;
    }
    for (const auto &[Index, Slot] : enumerate(Instr.Slots))
      if (!Name.empty() && Slot.Name == (Part.empty() ? Whole : Part))
        return Index;
    fail("a constraint names $" + Name + ", which is no operand of " + Instr.Name, Instr.Def);
  };
  for (StringRef Constraint : split(getText(*Instr.Def, "Constraints"), ',')) {
    Constraint = Constraint.trim();
    if (Constraint.consume_front("@earlyclobber")) {
      Instr.Slots[FindSlot(Constraint)].IsEarlyClobber = 1;
    } else if (!Constraint.empty()) {
      const auto [Left, Right] = Constraint.split('=');
      const size_t First = FindSlot(Left);
      const size_t Second = FindSlot(Right);
      Instr.Slots[std::max(First, Second)].TiedTo = std::min(First, Second);
    }
  }
}

void InstrModel::add(const Record &Def) {
  if (Instrs.size() > std::numeric_limits<Opcode>::max())
    fail("a description may have at most 65,536 instructions", &Def);
  Instruction &Instr = Instrs.emplace_back();
  Instr.Def = &Def;
  Instr.Name = Def.getName();
  Instr.Opc = Opcodes[&Def] = Instrs.size() - 1;
  Instr.Flags = readFlags(Def);
  const Instruction Bare = Instr;
  try {
    readOperands(Instr);
  } catch (const Fault &Found) {
    Instr = Bare;
    Instr.Flaw.emplace(Fault::Mistake, Found.what(), &Def);
  }
}

void InstrModel::readOperands(Instruction &Instr) {
  const Record &Def = *Instr.Def;
  addOperands(Instr, "OutOperandList", Instr.Outs);
  Instr.NumDefs = Instr.Slots.size();
  if (Instr.is(table::IsVariadic))
    Instr.Flags |= table::HasVariadicDefs;
  addOperands(Instr, "InOperandList", Instr.Ins);
  for (const Record *Reg : getDefList(Def, "Defs"))
    Instr.ImplicitDefs.push_back(Registers.idOf(*Reg));
  for (const Record *Reg : getDefList(Def, "Uses"))
    Instr.ImplicitUses.push_back(Registers.idOf(*Reg));
  if (std::max(Instr.Slots.size(), Instr.ImplicitDefs.size()) >= table::Operand::None)
    fail("an instruction may have at most 254 operands, and as many implicit definitions", &Def);
  readConstraints(Instr);
}

void InstrModel::addOperands(Instruction &Instr, StringRef ListName,
                             std::vector<NamedOperand> &List) {
  const auto *Operands = getField<DagInit>(*Instr.Def, ListName);
  if (!Operands)
    fail(Instr.Name + " has no " + ListName, Instr.Def);
  for (unsigned Index = 0; Index != Operands->getNumArgs(); ++Index) {
    // `(addr $base, $offset):$a` names the suboperands anew.
    const auto *Renamed = dyn_cast<DagInit>(Operands->getArg(Index));
    const Record *Def = asDef(Renamed ? Renamed->getOperator() : Operands->getArg(Index));
    if (!Def)
      fail("operand " + Twine(Index) + " of " + ListName + " must be a class or an Operand",
           Instr.Def);
    if (Def->getName() == "variable_ops") {
      Instr.Flags |= table::IsVariadic;
      continue;
    }
    NamedOperand Operand = {Operands->getArgNameStr(Index),
                            static_cast<unsigned>(Instr.Slots.size()), 1,
                            getField<DagInit>(*Def, "DefaultOps")};
    if (const auto *Parts = getField<DagInit>(*Def, "MIOperandInfo");
        Parts && Parts->getNumArgs()) {
      Operand.Parts = Parts;
      Operand.NumSlots = Parts->getNumArgs();
      for (unsigned Part = 0; Part != Operand.NumSlots; ++Part)
        addSlot(Instr, asDef(Parts->getArg(Part)),
                (Renamed && Part < Renamed->getNumArgs() ? Renamed : Parts)->getArgNameStr(Part));
    } else {
      addSlot(Instr, Def, Operand.Name);
    }
    List.push_back(Operand);
  }
}

void InstrModel::addSlot(Instruction &Instr, const Record *Def, StringRef Name) {
  MachineSlot &Slot = Instr.Slots.emplace_back();
  Slot.Def = Def;
  Slot.Name = Name;
  if (!Def)
    return;
  StringRef Type = getText(*Def, "OperandType");
  Slot.Class = Registers.getClassOf(Def);
  if (Slot.Class)
    Slot.Role = Type.empty() || Type == "OPERAND_REGISTER" ? OperandRole::Register
                                                           : OperandRole::RegisterOrImmediate;
  else if (Type == "OPERAND_IMMEDIATE" || isSet(*Def, "IsImmediate") ||
           Def->isSubClassOf("ImmLeaf"))
    Slot.Role = OperandRole::Immediate;
  else if (Type.consume_front("OPERAND_GENERIC_") && !Type.getAsInteger(10, Slot.TypeIndex))
    Slot.Role = OperandRole::Register;
}

const Instruction &InstrModel::getCall(const Record &Intrinsic) const {
  using namespace TargetOpcode;
  const auto Has = [&](StringRef Property) {
    return hasDefNamed(Intrinsic, "IntrProperties", Property);
  };
  if (Has("IntrNoMem") && !Has("IntrHasSideEffects"))
    return Instrs[Has("IntrConvergent") ? G_INTRINSIC_CONVERGENT : G_INTRINSIC];
  return Instrs[Has("IntrConvergent") ? G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS
                                      : G_INTRINSIC_W_SIDE_EFFECTS];
}

std::string getIntrinsicName(const Record &Def) {
  if (const StringRef Stated = getText(Def, "LLVMName"); !Stated.empty())
    return Stated.str();
  std::string Name = "llvm" + Def.getName().substr(3).str();
  std::ranges::replace(Name, '_', '.');
  return Name;
}

bool isImmediateArgument(const Record &Intrinsic, size_t Index) {
  return any_of(getDefList(Intrinsic, "IntrProperties"), [&](const Record *Property) {
    return Property->isSubClassOf("ImmArg") &&
           std::cmp_equal(getInt(*Property, "ArgNo"), Index + 1);
  });
}

SmallVector<int64_t, 2> getPredicatesOf(const Record &Condition, bool IsFloat) {
  const auto Find = [&](StringRef Name) { return findPredicate(Name.lower(), !IsFloat); };
  const StringRef IntName = getText(Condition, "ICmpPredicate").substr(5);
  const StringRef FloatName = getText(Condition, "FCmpPredicate").substr(5);
  SmallVector<std::optional<CmpPredicate>, 2> Accepted = {Find(IsFloat ? FloatName : IntName)};
  // SETLT on floats does not care what a NaN gives.
  if (IsFloat && FloatName.empty())
    Accepted = {Find(("o" + IntName.take_back(2)).str()), Find(("u" + IntName.take_back(2)).str())};
  SmallVector<int64_t, 2> Values;
  for (const std::optional<CmpPredicate> &Pred : Accepted) {
    if (!Pred)
      throw Fault(Fault::Impossible,
                  Condition.getName() + " does not compare " + (IsFloat ? "floats" : "integers"));
    Values.push_back(static_cast<int64_t>(*Pred));
  }
  return Values;
}

} // namespace tessel::tblgen

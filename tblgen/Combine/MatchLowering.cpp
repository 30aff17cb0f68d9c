#include "MatchLowering.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace tessel::tblgen {

static std::string spellMIRName(StringRef Name) { return ("$" + Name.split('#').first).str(); }

const MIRInstr *MatchLowering::findDefinition(StringRef Name) const {
  const auto Found =
      find_if(Pattern.Instrs, [&](const MIRInstr &Each) { return Each.defines(Name); });
  return Found == Pattern.Instrs.end() ? nullptr : &*Found;
}

const Expr *MatchLowering::findLabel(StringRef Label) const {
  for (const auto &[Instr, Slot] : Slots)
    if (is_contained(Instr->Labels, Label))
      return Slot;
  return nullptr;
}

bool MatchLowering::leadsToEffect(const MIRInstr &Instr) const {
  SmallPtrSet<const MIRInstr *, 8> Seen;
  for (SmallVector<const MIRInstr *> Pending = {&Instr}; !Pending.empty();) {
    const MIRInstr *Next = Pending.pop_back_val();
    if (Next->is(Effects))
      return true;
    for (const MIROperand &Use : Next->uses())
      if (const MIRInstr *Def = findDefinition(Use.Name); Def && Seen.insert(Def).second)
        Pending.push_back(Def);
  }
  return false;
}

void MatchLowering::lower(StringRef RootName, StringRef HookName) {
  StringMap<unsigned> Uses;
  for (const MIRInstr &Each : Pattern.Instrs) {
    if (!Each.Instr)
      fail(Each.Operator->getName() + " may stand only in 'apply'");
    for (const MIROperand &Result : Each.defs())
      if (++Uses[Result.Name] > 1)
        fail(spellMIRName(Result.Name) + " is defined more than once");
    for (const std::string &Label : Each.Labels)
      if (++Uses[":" + Label] > 1)
        fail(spellMIRName(Label) + " labels more than one instruction");
    if (is_contained(Each.Labels, RootName))
      Root = &Each;
  }
  Root = Root ? Root : findDefinition(RootName);
  if (!Root)
    fail("the root $" + RootName + " is no result of an instruction in 'match', and labels none");
  lowerInstr(*Root, Exprs.get(Expr::Subject));
  for (const MIRInstr &Each : Pattern.Instrs)
    if (!Slots.contains(&Each))
      fail(Each.Operator->getName() + " in 'match' does not lead to the root");
  for (const MIRPattern::Code &Each : Pattern.Codes)
    lowerCode(Each, HookName);
}

void MatchLowering::lowerCounts(const MIRInstr &Instr, const Expr *Slot) {
  if (Instr.isIntrinsic())
    require(Exprs.ask(Query::Intrinsic, Slot),
            Target.Intrinsics.add(getIntrinsicName(*Instr.Operator)));
  else if (Instr.Operands.empty())
    return;
  if (Instr.isIntrinsic() || Instr.is(table::HasVariadicDefs))
    require(Exprs.ask(Query::NumDefs, Slot), Instr.NumDefs);
  if (!Instr.is(table::IsVariadic) || Instr.is(table::HasVariadicDefs))
    return;
  const Expr *Count = Exprs.ask(Query::NumOperands, Slot);
  const int64_t Listed = std::ssize(Instr.Operands) + Instr.isIntrinsic();
  const Record *Rest =
      Instr.Operands.empty() ? nullptr : Instr.Operands.back().findType("GIVariadic");
  if (!Rest)
    return require(Count, Listed);
  constexpr int64_t MostCounted = 255;
  const int64_t Least = getInt(*Rest, "MinArgs");
  const int64_t Most = getInt(*Rest, "MaxArgs");
  if (Least < 1 || Least > MostCounted || Most > MostCounted || (Most != 0 && Most <= Least))
    fail("GIVariadic needs a minimum from 1 to 255, and a maximum that is 0 or greater than that");
  // Only a test for listed counts tells the table's verifier that an operand is there.
  if (Most == 0 && Listed <= std::ssize(Instr.Instr->Slots) + 1)
    require(Exprs.apply(ExprOp::SLe, {Exprs.getInt(Listed - 1 + Least), Count}));
  else
    require(Count, to_vector(seq(Listed - 1 + Least, Listed + (Most ? Most : MostCounted))));
}

void MatchLowering::lowerFlags(const MIRInstr &Instr, const Expr *Slot) {
  if (!Instr.CopiedFlags.empty())
    fail("only 'apply' can take the flags of another instruction");
  const auto Masked = [&](uint32_t Mask) {
    return Exprs.apply(ExprOp::And, Exprs.ask(Query::Flags, Slot), Mask);
  };
  for (uint32_t Left = Instr.SetFlags; Left != 0; Left &= Left - 1)
    require(Masked(Left & -Left));
  for (uint32_t Left = Instr.ClearedFlags; Left != 0; Left &= Left - 1)
    require(Masked(Left & -Left), 0);
}

void MatchLowering::lowerInstr(const MIRInstr &Instr, const Expr *Slot) {
  Slots[&Instr] = Slot;
  Path.push_back(&Instr);
  if (Slot->K != Expr::Constant)
    require(Exprs.ask(Query::Opcode, Slot), Instr.Instr->Opc);
  lowerCounts(Instr, Slot);
  noteTypesOf(*Instr.Instr, Slot);
  lowerFlags(Instr, Slot);
  for (unsigned Index = 0; Index != Instr.Operands.size(); ++Index)
    lowerOperand(Instr, Index, Slot);
  Path.pop_back();
}

unsigned MatchLowering::lowerTypes(const MIROperand &Written, const Expr *Operand) {
  for (const StringRef Computed : {"GITypeOf", "GIScalar"})
    if (Written.findType(Computed))
      fail(Computed + " may stand only in 'apply'");
  unsigned Bits = 64;
  for (const Record *Type : Written.Types) {
    const TypeSet Held = Target.getTypes(*Type, Mode);
    if (Held.none())
      contradict(Type->getName() + " has no type in this hardware mode");
    SmallVector<LLT, 4> Shapes;
    if (ValueTypes::isPointer(*Type) && !Type->isSubClassOf("PtrValueType"))
      requireAll(
          Exprs.apply(ExprOp::SLe, {Exprs.getInt(0), Exprs.ask(Query::AddressSpace, Operand)}));
    else if (Held != Target.Types.All)
      Shapes = Target.Types.getShapes(Held);
    requireType(Operand, Shapes, Type);
    if (Shapes.size() == 1 && Shapes.front().isValid())
      Bits = std::min(Shapes.front().getScalarSizeInBits(), Bits);
  }
  return Bits;
}

/// Tests the operand's type, and the value of one that is written as a constant.
void MatchLowering::lowerConstant(const MIRInstr &Owner, const MIROperand &Written,
                                  MatchedName &Bound) {
  const Opcode Opc = Owner.Instr->Opc;
  if (Written.Condition) {
    if (Bound.Role == MIRInstr::Role::Register)
      fail(Written.Condition->getName() + " stands where a register belongs");
    return require(Exprs.ask(Query::Value, Bound.Operand),
                   getPredicatesOf(*Written.Condition, Opc == TargetOpcode::G_FCMP));
  }
  if (Bound.Role == MIRInstr::Role::Either &&
      (!Written.Types.empty() || findDefinition(Written.Name)))
    Bound.Role = MIRInstr::Role::Register;
  const bool IsRegister = Bound.Role == MIRInstr::Role::Register;
  const Expr *Slot = Bound.Operand->Args.front();
  if (IsRegister) {
    Bound.Typed = Bound.Operand;
  } else if (Opc == TargetOpcode::G_CONSTANT || Opc == TargetOpcode::G_FCONSTANT) {
    Bound.Typed = Exprs.getOperand(Slot, 0);
    Bound.Payload = Bound.Operand;
  }
  const bool IsCompare = Opc == TargetOpcode::G_ICMP || Opc == TargetOpcode::G_FCMP;
  if (!IsRegister && !IsCompare && (Bound.Payload || Written.isConstant()) &&
      Slot->K != Expr::Constant)
    require(Exprs.ask(Query::IsImm, Bound.Operand));
  const unsigned Bits = Bound.Typed ? lowerTypes(Written, Bound.Typed) : 64;
  if (IsRegister && Written.isConstant()) {
    const Expr *Constant = Exprs.get(Expr::Constant, 0, Bound.Operand);
    require(Constant);
    Bound.Payload = Exprs.getOperand(Constant, 1);
  }
  if (!Written.Literal)
    return;
  if (!isIntN(Bits, *Written.Literal) && !isUIntN(Bits, *Written.Literal))
    throw Fault(Fault::Contradiction, "the literal " + Twine(*Written.Literal) +
                                          " does not fit in " + Twine(Bits) + " bits");
  // An integer constant is kept sign-extended, and a float as its bits.
  require(Exprs.ask(Query::Value, Bound.Payload ? Bound.Payload : Bound.Operand),
          bytecode::applyOperator(Opc == TargetOpcode::G_FCONSTANT ? ExprOp::ZeroExtend
                                                                   : ExprOp::SignExtend,
                                  *Written.Literal, Bits));
}

void MatchLowering::lowerOperand(const MIRInstr &Owner, unsigned Index, const Expr *Slot) {
  const MIROperand &Written = Owner.Operands[Index];
  MatchedName Bound = {Exprs.getOperand(Slot, Owner.getPlace(Index)), Owner.getRole(Index)};
  if (Written.Code)
    fail("an operand in 'match' cannot be the code \"" + *Written.Code + "\"");
  if (Written.findType("GIVariadic")) {
    if (!Owner.is(table::IsVariadic) || Owner.is(table::HasVariadicDefs) ||
        Index + 1 != Owner.Operands.size())
      fail("GIVariadic may stand only for the last operands of a variadic instruction");
    Bound.IsVariadic = true;
    if (!Written.Name.empty() && !Names.try_emplace(Written.Name, Bound).second)
      fail("the variadic " + spellMIRName(Written.Name) + " needs a name of its own");
    return;
  }
  if (Written.ThroughCopies) {
    const Expr *Source = Exprs.get(Expr::Source, 0, Bound.Operand);
    require(Source);
    SameTypeAs[Exprs.getOperand(Source, 0)] = Bound.Operand;
    Bound.Operand = Exprs.getOperand(Source, 0);
  }
  lowerConstant(Owner, Written, Bound);
  if (Written.Name.empty())
    return;
  const MIRInstr *Def = Index < Owner.NumDefs ? nullptr : findDefinition(Written.Name);
  if (Def && is_contained(Path, Def))
    fail(spellMIRName(Written.Name) + " is defined by way of itself");
  const auto [Entry, IsNew] = Names.try_emplace(Written.Name, Bound);
  const MatchedName First = Entry->second;
  if (First.IsVariadic)
    fail("the variadic " + spellMIRName(Written.Name) + " needs a name of its own");
  if (IsNew && Def)
    lowerDefinition(*Def, Written.Name, Bound.Operand);
  else if (First.Payload && Bound.Payload)
    requireIdentical(First.Payload, Bound.Payload);
  else if (Index >= Owner.NumDefs)
    requireIdentical(First.Operand, Bound.Operand);
}

void MatchLowering::lowerDefinition(const MIRInstr &Instr, StringRef Name, const Expr *Use) {
  if (Instr.Operands.front().Name != Name)
    unusable("an instruction below the root is found only by its first result, which " +
             spellMIRName(Name) + " is not");
  // An effect that is only looked at stays where it is.
  const bool IsAbsorbed = OutputFlags & Effects && !Root->is(Effects) && leadsToEffect(Instr);
  const Opcode Opc = Instr.Instr->Opc;
  const Expr *Slot = Exprs.get(Opc == TargetOpcode::G_CONSTANT           ? Expr::Constant
                               : Opc == TargetOpcode::COPY || IsAbsorbed ? Expr::Def
                                                                         : Expr::DefThroughCopies,
                               0, Use);
  require(Slot);
  SameTypeAs[Exprs.getOperand(Slot, 0)] = Use;
  lowerInstr(Instr, Slot);
  MatchedName &Bound = Names[Name.str()];
  if (Opc == TargetOpcode::G_CONSTANT || Opc == TargetOpcode::G_FCONSTANT)
    Bound.Payload = Exprs.getOperand(Slot, 1);
  if (IsAbsorbed) {
    for (const MIROperand &Result : Instr.defs())
      Names[Result.Name].IsAbsorbed = true;
    require(Exprs.ask(Query::NumUses, Use), 1);
  }
  if (Instr.is(OutputFlags & table::IsConvergent) ||
      (IsAbsorbed && (Instr.is(Effects) || Instr.NumDefs > 1)))
    require(Exprs.ask(Query::CanFold, Slot));
  if (IsAbsorbed && Instr.is(Effects))
    Absorbed.push_back(Use);
}

GuardScope MatchLowering::makeScope(const MIRNames &In) {
  GuardScope Scope;
  Scope.IsOfCombine = true;
  Scope.GetInstr = [this] { return Exprs.get(Expr::Subject); };
  Scope.NumOperands = Root->Instr->Slots.size();
  Scope.FindOperand = [this, &In](StringRef Name) -> std::optional<GuardOperand> {
    const MIROperand Meant = In.resolve(Name);
    if (Meant.Literal)
      return GuardOperand{.Integer = Exprs.getInt(*Meant.Literal)};
    const auto *Found = Names.find(Meant.Name);
    if (Found == Names.end()) {
      for (const auto &[Instr, Slot] : Slots)
        if (is_contained(Instr->Labels, Meant.Name))
          return GuardOperand{.Operand = Slot,
                              .NumOperands = std::max<unsigned>(Instr->Instr->Slots.size(), 1)};
      return std::nullopt;
    }
    const MatchedName &Bound = Found->second;
    if (Bound.IsVariadic)
      fail("a guard cannot read the variadic $" + Name);
    if (!Bound.Payload)
      return GuardOperand{Bound.Operand, Bound.Role == MIRInstr::Role::Register
                                             ? nullptr
                                             : Exprs.ask(Query::Value, Bound.Operand)};
    return GuardOperand{.Operand = Bound.Typed,
                        .Integer = Exprs.ask(Query::Value, Bound.Payload),
                        .Width = Exprs.ask(Query::SizeInBits, Bound.Typed)};
  };
  return Scope;
}

/// Code that the guard language lacks is C++, unless it has a `$name`, which no C++ has.
void MatchLowering::lowerCode(const MIRPattern::Code &Code, StringRef HookName) {
  static const Regex PlainName("\\$[A-Za-z_]");
  static const Regex OfLLVM("(^|[^A-Za-z0-9_])(Helper|MRI|VT|B|Observer)[^A-Za-z0-9_]");
  const Expr *Condition = nullptr;
  try {
    Condition = parseGuard(Code.Text, Target, makeScope(*Code.Names));
  } catch (const Fault &Found) {
    if (PlainName.match(Code.Text))
      throw;
    if (SmallVector<StringRef> Parts; OfLLVM.match(Code.Text, &Parts))
      unusable("its code uses LLVM's '" + Parts[2] + "' in a way that no guard can (" +
               Found.what() + ")");
    return lowerHook(Code, HookName);
  }
  requireAll(Condition);
}

void MatchLowering::lowerHook(const MIRPattern::Code &Code, StringRef HookName) {
  const GuardScope Scope = makeScope(*Code.Names);
  SmallVector<const Expr *> Arguments = {Exprs.get(Expr::Subject)};
  const auto Pass = [&](const Expr *Operand) {
    if (Arguments.size() > std::numeric_limits<uint8_t>::max())
      unusable(Cause::OverLimit, "its C++ names more than 255 operands");
    Arguments.push_back(Operand);
    return "Operands[" + std::to_string(Arguments.size() - 2) + "]";
  };
  std::string Text;
  StringRef Rest = Code.Text;
  for (size_t At = Rest.find("${"); At != StringRef::npos; At = Rest.find("${")) {
    Text += Rest.take_front(At);
    const auto [Name, After] = Rest.substr(At + 2).split('}');
    Rest = After;
    const std::optional<GuardOperand> Bound = Scope.FindOperand(Name);
    if (!Bound)
      fail("its code reads ${" + Name + "}, which 'match' does not bind");
    if (!Bound->Operand)
      Text += "(" + std::to_string(Bound->Integer->Value) + ")";
    else if (!Bound->NumOperands)
      Text += "(*" + Pass(Names[Code.Names->resolve(Name).Name].Operand) + ")";
    else if (Bound->Operand->K == Expr::Subject)
      Text += "(&MI)";
    else
      Text += "MF.getVRegDef(" + Pass(Exprs.getOperand(Bound->Operand, 0)) + "->getReg())";
  }
  const Hook Made = {HookName.str(), Hook::Instr, Target.Strings.save(Text + Rest)};
  require(Exprs.get(Expr::Hook, Target.addHook(Made), Arguments));
}

} // namespace tessel::tblgen

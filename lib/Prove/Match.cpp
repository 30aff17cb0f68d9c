#include "Match.h"

#include "tessel/Prove/RuleKind.h"
#include "tessel/Prove/Subtargets.h"
#include "tessel/Table/GenericOperands.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::prove {

using bytecode::Query;
using form::ExprKind;
using table::OperandRole;

Match::Match(form::Rule Rule, Machine &On, Choices &Path) : On(On), Target(On.Target), Path(&Path) {
  Current = &Scopes.emplace_back();
  Frame &Top = Frames.emplace_back(Frame{Rule, &Instrs.emplace_back()});
  Current->Top = &Top;
  describe(Top, {}, *Top.Instr);
  if (!Top.Instr->Opc)
    throw Unmodelled("it does not test the opcode of its root");
  matchFrame(Top);
  inferSizes(Top);
  finishScope();
}

/// Whether a slot holds an instruction of the frame's own pattern.
static bool isOwnInstr(const Frame &In, form::Expr Slot) {
  return Slot.is(ExprKind::Subject)
             ? !In.Call
             : Slot.kind() >= ExprKind::Def && Slot.kind() <= ExprKind::Constant;
}

static MatchedInstr &getOwnInstr(Frame &In, form::Expr Slot) {
  return Slot.is(ExprKind::Subject) ? *In.Instr : *In.Slots[Slot.id()].Instr;
}

void Match::matchFrame(Frame &In) {
  for (const form::Test Test : In.Form.tests()) {
    const form::Expr Subject = Test.Subject;
    bool IsDone = true;
    if (Subject.isBinding())
      bind(In, Subject);
    else if (Subject.is(ExprKind::Same))
      IsDone = applySame(In, Test);
    else if (!Subject.is(ExprKind::Ask))
      // The rule's own tests of features have picked the subtarget.
      IsDone = !In.Call && decideByFeatures(Test, On.STI).value_or(false);
    else if (!bytecode::isAboutInstr(Subject.query()))
      IsDone = applyToOperand(In, Test);
    else
      IsDone =
          isOwnInstr(In, Subject.arg(0)) && applyToInstr(getOwnInstr(In, Subject.arg(0)), Test);
    if (!IsDone)
      Current->Guards.push_back({&In, Test});
  }
}

void Match::bind(Frame &In, form::Expr Slot) {
  const form::Expr Operand = Slot.arg(0);
  Frame::Slot Filled = {Operand.arg(0).is(ExprKind::Locals) ? In.Instr
                                                            : &getOwnInstr(In, Operand.arg(0))};
  switch (Slot.kind()) {
  case ExprKind::Source:
    if (MatchedOperand *Register = resolveRegister(In, Operand))
      Filled.Source = &getSource(*Register);
    break;
  case ExprKind::Matcher:
    Filled.Call = &Calls.emplace_back(MatcherCall{&In, Slot, Filled.Instr});
    Current->Calls.push_back(Filled.Call);
    break;
  case ExprKind::MatcherHook:
    throw Unmodelled("the hook " + Target.str(Target.Hooks[Slot.value()]) + " matches an operand");
  default:
    Filled.Instr = &bindDef(In, Slot);
  }
  In.Slots[Slot.id()] = Filled;
}

MatchedInstr &Match::bindDef(Frame &In, form::Expr Slot) {
  MatchedOperand *Use = resolveRegister(In, Slot.arg(0));
  if (!Use)
    throw Impossible();
  MatchedOperand &Result = Slot.is(ExprKind::Def) ? Use->origin() : getSource(*Use);
  if (!Result.Def) {
    Result.Def = &Instrs.emplace_back();
    Result.Def->Operands = {&Result};
  }
  describe(In, Slot, *Result.Def);
  if (Result.IsLookedThrough && Result.Def->Opc == TargetOpcode::COPY)
    throw Unmodelled("it both matches a copy and looks through it");
  return *Result.Def;
}

template <typename T> void Match::settleOn(std::optional<T> &Known, ArrayRef<int64_t> Allowed) {
  if (!Known)
    Known = static_cast<T>(Path->chooseFrom(Allowed));
  if (!is_contained(Allowed, static_cast<int64_t>(*Known)))
    throw Impossible();
}

/// Runs the tests that give a slot's instruction its opcode and its operands ahead of the others.
/// No slot stands for the root.
void Match::describe(Frame &In, form::Expr Slot, MatchedInstr &Instr) {
  const auto FindTest = [&](Query Q) -> ArrayRef<int64_t> {
    for (const form::Test Test : In.Form.tests())
      if (Test.Subject.isAsk(Q) &&
          (Slot ? Test.Subject.arg(0) == Slot : Test.Subject.arg(0).is(ExprKind::Subject)))
        return Test.Values;
    return {};
  };
  static constexpr int64_t ConstantOpcode = TargetOpcode::G_CONSTANT;
  const ArrayRef<int64_t> Opcodes =
      Slot && Slot.is(ExprKind::Constant) ? ArrayRef(ConstantOpcode) : FindTest(Query::Opcode);
  if (Opcodes.empty())
    return;
  if (Instr.Opc && is_contained(Opcodes, TargetOpcode::COPY) != (Instr.Opc == TargetOpcode::COPY))
    throw Unmodelled("it matches one value both as a copy and as something else");
  const bool IsNew = !Instr.Opc;
  settleOn(Instr.Opc, Opcodes);
  if (!IsNew)
    return;
  const auto Count = [&](Query Q, uint64_t Default) {
    const ArrayRef<int64_t> Values = FindTest(Q);
    const uint64_t Chosen = Values.empty() ? Default : Path->chooseFrom(Values);
    if (Chosen > UINT8_MAX)
      throw Impossible();
    return Chosen;
  };
  if (*Instr.Opc >= Target.Instrs.size())
    throw Impossible();
  const table::Instr &Desc = Target.Instrs[*Instr.Opc];
  Instr.NumDefs = Count(Query::NumDefs, Desc.NumDefs);
  addOperands(Instr, Count(Query::NumOperands, Instr.NumDefs + Desc.NumOperands - Desc.NumDefs));
  Current->Instrs.push_back(&Instr);
}

void Match::addOperands(MatchedInstr &Instr, unsigned Count) {
  const Opcode Opc = *Instr.Opc;
  if (Count < Instr.NumDefs + isIntrinsic(Opc) || Instr.NumDefs < Instr.Operands.size())
    throw Impossible();
  SmallDenseMap<unsigned, MatchedOperand *> FirstOfType;
  for (unsigned Index = 0; Index != Count; ++Index) {
    if (Index == Instr.Operands.size())
      Instr.Operands.push_back(&Operands.emplace_back(MatchedOperand{.Owner = &Instr}));
    MatchedOperand &Operand = *Instr.Operands[Index];
    const table::Operand Desc = getOperandDesc(Target, Opc, Instr.NumDefs, Index);
    const bool IsOpen =
        isIntrinsic(Opc) ? Index > Instr.NumDefs : Opc >= TargetOpcode::FirstTargetOpcode;
    if (Index < Instr.NumDefs || Desc.Role == OperandRole::Register || Opc == TargetOpcode::COPY)
      Operand.Form = MatchedOperand::Register;
    else if (Desc.Role == OperandRole::Immediate || !IsOpen)
      Operand.Form = MatchedOperand::Immediate;
    if (Desc.TypeIndex != table::Operand::None)
      unify(*FirstOfType.try_emplace(Desc.TypeIndex, &Operand).first->second, Operand);
  }
}

void Match::unify(MatchedOperand &A, MatchedOperand &B) {
  MatchedType &Kept = A.type();
  MatchedType &Other = B.type();
  if (&Kept == &Other)
    return;
  if ((Kept.Shape.isValid() && Other.Shape.isValid() && Kept.Shape != Other.Shape) ||
      (Kept.AddressSpace && Other.AddressSpace && Kept.AddressSpace != Other.AddressSpace))
    throw Impossible();
  Kept.Shape = Kept.Shape.isValid() ? Kept.Shape : Other.Shape;
  Kept.AddressSpace = Kept.AddressSpace ? Kept.AddressSpace : Other.AddressSpace;
  Other.SameAs = &Kept;
}

/// These three return false if the test is still to be made on values.
bool Match::applyToInstr(MatchedInstr &Instr, const form::Test &Test) {
  const Query Q = Test.Subject.query();
  if (Q == Query::IsNarrowAccess && Test.accepts(0) != Test.accepts(1))
    Instr.IsNarrowAccess = Test.accepts(1);
  if (Test.Values.empty())
    return false;
  if (Q == Query::Intrinsic)
    settleOn(Instr.Intrinsic, Test.Values);
  else if (Q == Query::MemorySize)
    settleOn(Instr.MemorySize, Test.Values);
  else if (Q == Query::MemoryAddressSpace)
    settleOn(Instr.MemorySpace, Test.Values);
  else
    return false;
  return true;
}

bool Match::applyToOperand(Frame &In, const form::Test &Test) {
  const Query Q = Test.Subject.query();
  const form::Expr Place = Test.Subject.arg(0);
  if (Q == Query::IsImm || Q == Query::Value) {
    MatchedOperand *Operand = isOwnInstr(In, Place.arg(0)) ? resolve(In, Place) : nullptr;
    if (!Operand || Operand->Form == MatchedOperand::Register ||
        (Q == Query::IsImm && Test.accepts(0)))
      return false;
    Operand->Form = MatchedOperand::Immediate;
    if (Q == Query::Value && !Test.Values.empty())
      settleOn(Operand->Literal, Test.Values);
    return false;
  }
  if (Test.Values.empty() ||
      !is_contained({Query::Shape, Query::Bank, Query::AddressSpace, Query::SizeInBits}, Q))
    return false;
  MatchedOperand *Operand = resolveRegister(In, Place);
  if (!Operand)
    return false;
  MatchedType &Type = Operand->type();
  if (Q == Query::SizeInBits)
    Type.Sizes.assign(Test.Values);
  else if (Q == Query::AddressSpace)
    settleOn(Type.AddressSpace, Test.Values);
  else if (Q == Query::Bank)
    narrowBanks(*Operand, Test.Values);
  else if (Type.Shape.isValid() && !is_contained(Test.Values, Target.findShape(Type.Shape)))
    throw Impossible();
  else if (!Type.Shape.isValid())
    Type.Shape = Target.Shapes[Path->chooseFrom(Test.Values) % Target.Shapes.size()];
  return Q != Query::SizeInBits;
}

bool Match::applySame(Frame &In, const form::Test &Test) {
  if (Test.accepts(0))
    return false;
  MatchedOperand *A = resolve(In, Test.Subject.arg(0));
  MatchedOperand *B = resolve(In, Test.Subject.arg(1));
  if (!A || !B || A->Form != MatchedOperand::Register || B->Form != MatchedOperand::Register)
    return false;
  unify(*A, *B);
  Current->Identical.emplace_back(A, B);
  return true;
}

/// Banks without a layout hold values alike, and so need not be told apart.
void Match::narrowBanks(MatchedOperand &Operand, ArrayRef<int64_t> Allowed) {
  SmallVector<BankSet, 2> Groups;
  BankSet Plain = 0;
  for (const uint64_t Bank : Allowed) {
    if (Bank >= Target.Banks.size() || (Operand.Banks && !(Operand.Banks >> Bank & 1)))
      continue;
    if (On.hasLayout(Bank))
      Groups.push_back(1U << Bank);
    else
      Plain |= 1U << Bank;
  }
  if (Plain)
    Groups.push_back(Plain);
  Operand.Banks = Path->chooseFrom(Groups);
}

/// The operand that a case puts in a local, or none if it computes one.
static form::Expr findAlias(form::Rule Case, int64_t Local) {
  form::Expr Found;
  for (const form::Action Each : Case.actions())
    if (Each.kind() >= bytecode::Op::SetOperand && Each.kind() <= bytecode::Op::SetTargetFlags &&
        Each.number(0) == Local)
      Found = Each.kind() == bytecode::Op::SetOperand ? Each.expr(1) : form::Expr();
  return Found && Found.arg(0).is(ExprKind::Locals) ? form::Expr() : Found;
}

MatchedOperand *Match::resolve(Frame &In, form::Expr Operand) {
  const form::Expr Slot = Operand.arg(0);
  if (isOwnInstr(In, Slot)) {
    const ArrayRef<MatchedOperand *> All = getOwnInstr(In, Slot).Operands;
    if (static_cast<uint64_t>(Operand.value()) >= All.size())
      throw Unmodelled("it reads an operand that it does not describe");
    return All[Operand.value()];
  }
  switch (Slot.kind()) {
  case ExprKind::Subject:
    return In.OwnSubject ? In.OwnSubject : resolve(*In.Call->Caller, In.Call->Callee.arg(0));
  case ExprKind::Source:
    if (MatchedOperand *Source = In.Slots[Slot.id()].Source)
      return Source;
    return resolve(In, Slot.arg(0));
  case ExprKind::Matcher: {
    MatcherCall &Call = *In.Slots[Slot.id()].Call;
    if (Call.isOpen())
      chooseCase(Call);
    const form::Expr Alias = findAlias(Call.Chosen->Form, Operand.value());
    return Alias ? resolve(*Call.Chosen, Alias) : nullptr;
  }
  default:
    return nullptr;
  }
}

MatchedOperand *Match::resolveRegister(Frame &In, form::Expr Operand) {
  MatchedOperand *Found = resolve(In, Operand);
  if (!Found || Found->Form == MatchedOperand::Immediate)
    return nullptr;
  Found->Form = MatchedOperand::Register;
  return Found;
}

/// The source of any number of copies has the type and the value, but perhaps another bank.
MatchedOperand &Match::getSource(MatchedOperand &Operand) {
  if (Operand.Def && Operand.Def->Opc == TargetOpcode::COPY)
    throw Unmodelled("it both matches a copy and looks through it");
  if (!Operand.Def && !Operand.CopyOf && !Operand.IsLookedThrough) {
    Operand.CopyOf = &Operands.emplace_back(MatchedOperand{MatchedOperand::Register});
    unify(Operand, *Operand.CopyOf);
  }
  Operand.origin().IsLookedThrough = true;
  return Operand.origin();
}

/// Only a target's legalizer knows the types of its own instructions and intrinsics. Those that the
/// rule does not test are taken to fill the operands that they become.
void Match::inferSizes(Frame &Top) {
  const auto IsUntyped = [](MatchedOperand *Each) {
    return Each && Each->Form != MatchedOperand::Immediate && !Each->shape().isValid() &&
           Each->type().Sizes.empty();
  };
  const Opcode Opc = *Top.Instr->Opc;
  if (Opc < TargetOpcode::FirstTargetOpcode && !isIntrinsic(Opc))
    return;
  for (const form::Action Action : Top.Form.actions()) {
    if (Action.kind() != bytecode::Op::Build)
      continue;
    for (const auto &[Item, Slot] :
         zip(Action.items(), Target.getOperands(Target.Instrs[Action.number(0)]))) {
      if (!Slot.Class || none_of(Top.Instr->Operands, IsUntyped) ||
          (Item.kind() != bytecode::Item::Use && Item.kind() != bytecode::Item::Def))
        continue;
      if (MatchedOperand *Operand = resolve(Top, Item.expr(0)); IsUntyped(Operand)) {
        Operand->Form = MatchedOperand::Register;
        Operand->type().Sizes = {On.getClassWidth(Slot.Class)};
      }
    }
  }
}

void Match::chooseCase(MatcherCall &Call) {
  const table::Slice Cases = Target.FormMatchers[Call.Callee.value()].Cases;
  const form::Rule Case(Target, Cases.Begin + Path->choose(Cases.Size));
  Call.Chosen = &Frames.emplace_back(Frame{Case, Call.Instr, &Call});
  matchFrame(*Call.Chosen);
}

/// With those of the matchers that it calls.
static double countCases(const TargetDescription &Target, form::Expr Matcher) {
  double Sum = 0;
  for (const form::Rule Case : form::getCases(Target, Matcher.value())) {
    double Product = 1;
    for (const form::Test Each : Case.tests())
      if (Each.Subject.is(ExprKind::Matcher))
        Product *= countCases(Target, Each.Subject);
    Sum += Product;
  }
  return Sum;
}

/// Nothing else may say where the operand's value comes from.
bool Match::canMerge(MatcherCall &Call) {
  // More would not be encoded in time. One by one, at least the first cases are checked.
  constexpr double MaxMerged = 5000;
  if (countCases(Target, Call.Callee) > MaxMerged)
    return false;
  const auto GetSubject = [&](MatcherCall &Each) {
    return resolve(*Each.Caller, Each.Callee.arg(0));
  };
  const MatchedOperand *Subject = GetSubject(Call);
  if (!Subject || Subject->Form != MatchedOperand::Register || Subject->Def || Subject->CopyOf ||
      Subject->IsLookedThrough || !Current->Identical.empty())
    return false;
  // NOLINTNEXTLINE(modernize-loop-convert): resolving an operand may add calls.
  for (size_t Index = 0; Index != Current->Calls.size(); ++Index)
    if (MatcherCall *Other = Current->Calls[Index];
        Other != &Call && Other->isOpen() && GetSubject(*Other) == Subject)
      return false;
  return true;
}

void Match::finishScope() {
  const auto ListOpen = [&] {
    return to_vector(
        make_filter_range(Current->Calls, [](const MatcherCall *Call) { return Call->isOpen(); }));
  };
  // The cases of a lone call are proved one by one, since other rules ask the same of them. But
  // each would repeat the work on a float operation.
  const bool MergesOne =
      Current != &Scopes.front() ||
      is_contained({RuleKind::Float, RuleKind::Conversion}, classify(Current->Top->Form));
  SmallVector<MatcherCall *> Open;
  while (Open != ListOpen()) {
    Open = ListOpen();
    for (MatcherCall *Call : Open) {
      const bool Merges = Call->isOpen() && canMerge(*Call) && (MergesOne || Open.size() > 1);
      if (!Merges && Call->isOpen())
        chooseCase(*Call);
    }
  }
  completeTypes(Current->Instrs, Current->Top->Form.stage(), On, *Path);
  for (MatcherCall *Call : Open)
    mergeCases(*Call);
}

void Match::mergeCases(MatcherCall &Call) {
  MatchedOperand &Subject = *resolve(*Call.Caller, Call.Callee.arg(0));
  Subject.MergedCall = &Call;
  for (const form::Rule Case : form::getCases(Target, Call.Callee.value())) {
    Choices Local;
    const SaveAndRestore OuterPath(Path, &Local);
    do {
      const SaveAndRestore OuterScope(Current, &Scopes.emplace_back());
      MatchedOperand &Own = Operands.emplace_back(MatchedOperand{
          .Form = MatchedOperand::Register, .OwnType = Subject.type(), .Banks = Subject.Banks});
      Current->Top = &Frames.emplace_back(Frame{Case, Call.Instr, &Call, &Own});
      try {
        matchFrame(*Current->Top);
        finishScope();
        Call.Alternatives.push_back(Current);
      } catch (const Impossible &) {
        continue;
      }
    } while (Local.advance());
  }
  if (Call.Alternatives.empty())
    throw Impossible();
}

} // namespace tessel::prove

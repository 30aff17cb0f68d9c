#include "Disassembler.h"

#include "Encoding.h"

#include "tessel/MIR/MachineOperand.h"
#include "tessel/Table/RuleForm.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace llvm;

namespace tessel {
namespace {

using namespace bytecode;
using table::NameKind;

#define TESSEL_NAME(Name, ...) #Name,
constexpr std::array CodeNames = {TESSEL_CODES(TESSEL_NAME)};
constexpr std::array ExprNames = {TESSEL_EXPR_OPS(TESSEL_NAME)};
constexpr std::array ProbeNames = {TESSEL_QUERIES(TESSEL_NAME) "Kind", "Access", "Def",
                                   "DefThroughCopies"};
#undef TESSEL_NAME

class Disassembler {
public:
  Disassembler(raw_ostream &OS, const TargetDescription &Target) : OS(OS), Target(Target) {}

  void print();

private:
  // Each of these prints the instruction at the cursor, and says whether the next one can follow.
  bool printInstr();
  bool printTest(Code Kind);
  template <bool Fills> bool printProbe(bool IsFind, unsigned Asked);
  bool printAction(Code Kind);
  bool printAll();
  bool printSharedCommit();

  void printBuild(const Build &Fields);
  void printSharedBuild();
  void printExpr();
  void printValue(unsigned Asked, int64_t Value);
  void printLiteral(const Literal &Operand);
  void printRule(uint32_t Index);
  void printRef(Ref Operand) { OS << " s" << +Operand.Slot << '.' << +Operand.Index; }
  void printTarget(const uint8_t *To, StringRef Lead);
  void printElse(const Test &Fields) {
    printTarget(reinterpret_cast<const uint8_t *>(&Fields) + Fields.Else, " else");
  }
  const uint8_t *resolve(FarJump To) const { return Target.Bytecode.end() - To; }

  raw_ostream &OS;
  const TargetDescription &Target;
  Cursor In = {};
  /// What is still to print, with its headings. All jumps lead forward.
  std::map<const uint8_t *, std::string> Pending;
};

} // namespace

void Disassembler::print() {
  const size_t NumOpcodes = Target.Instrs.size();
  const size_t PerStage = Target.Modes.size() * NumOpcodes;
  for (const table::Stage Of : table::AllStages) {
    for (const auto &[Index, Start] :
         enumerate(Target.Roots.slice(to_underlying(Of) * PerStage, PerStage))) {
      if (!Start)
        continue;
      raw_string_ostream Heading(Pending[resolve(Start)]);
      Heading << (Of == table::Stage::Select ? "" : getName(Of) + " ")
              << Target.getName(NameKind::Instr, Index % NumOpcodes);
      if (Target.Modes.size() > 1)
        Heading << " in " << Target.str(Target.Modes[Index / NumOpcodes].Name);
      Heading << ":\n";
    }
  }
  while (!Pending.empty()) {
    const auto Next = Pending.extract(Pending.begin());
    OS << Next.mapped() << format_decimal(Next.key() - Target.Bytecode.begin(), 8) << "  ";
    In = {Next.key()};
    if (printInstr())
      Pending[In.At];
    OS << '\n';
  }
  OS << Target.Bytecode.size() << " bytes for " << Target.Rules.size() << " rules\n";
}

bool Disassembler::printInstr() {
  const auto Kind = static_cast<Code>(*In.At);
  if (Kind >= Code::All)
    return printAll();
  if (Kind == Code::CommitShared || Kind == Code::CommitSharedWide)
    return printSharedCommit();
  if (Kind < Code::Is) {
    OS << CodeNames[*In.At];
    return Kind < Code::Fill && Kind != Code::Accept ? printTest(Kind) : printAction(Kind);
  }
  const unsigned Asked = (*In.At - to_underlying(Code::Is)) % NumProbes;
  OS << (Kind < Code::Find ? "Is " : "Find ") << ProbeNames[Asked];
  return Asked >= DefProbe ? printProbe<true>(Kind >= Code::Find, Asked)
                           : printProbe<false>(Kind >= Code::Find, Asked);
}

bool Disassembler::printAll() {
  const uint8_t *Start = In.At;
  const auto [Length, Else] = In.takeAll();
  OS << "All";
  for (unsigned Left = Length; Left != 0; --Left)
    printTarget(In.takeToken(Target.Bytecode), "");
  if (Else != 0)
    printTarget(Start + Else, " else");
  return true;
}

bool Disassembler::printSharedCommit() {
  OS << "CommitShared";
  printRule(In.takeSharedRule());
  for (bool IsLast = false; !IsLast;) {
    const uint8_t *Action = In.takeToken(Target.Bytecode);
    OS << '\n' << format_decimal(Action - Target.Bytecode.begin(), 8) << "    ";
    if (static_cast<Code>(*Action) == Code::BuildShared)
      OS << Target.getName(NameKind::Instr, In.take<U16>()) << ": ";
    const SaveAndRestore Tokens(In, Cursor{Action});
    if (static_cast<Code>(*Action) != Code::Finish)
      printInstr();
    IsLast = static_cast<Code>(*In.At) == Code::Finish;
  }
  return false;
}

template <bool Fills> bool Disassembler::printProbe(bool IsFind, unsigned Asked) {
  const uint8_t *Start = In.At;
  const auto &Fields = Cursor(In).take<Asking<Fills>>();
  if constexpr (Fills)
    OS << " s" << +Fields.Slot;
  printRef(Fields.Of);
  if (!IsFind)
    printValue(Asked, In.take<Is<Fills>>().Value);
  printElse(Fields);
  if (!IsFind)
    return true;
  std::map<int64_t, unsigned> Cases;
  for (unsigned Left = In.take<Find<Fills>>().Size; Left != 0; --Left)
    if (const auto &Each = In.take<FindCase>(); Each.To != Fields.Else)
      Cases[Each.Value] = Each.To;
  for (const auto &[Value, To] : Cases) {
    (OS << '\n').indent(11);
    printValue(Asked, Value);
    printTarget(Start + To, " ->");
  }
  return false;
}

bool Disassembler::printTest(Code Kind) {
  const auto &Fields = Cursor(In).take<Test>();
  if (Kind >= Code::GetDef && Kind <= Code::CallMatcherHook) {
    OS << " s" << +Cursor(In).take<Get>().Slot;
    printRef(Cursor(In).take<Get>().Of);
  }
  switch (Kind) {
  case Code::Reject:
  case Code::Pass:
  case Code::Fail:
    return false;
  case Code::Jump:
  case Code::Defer:
    printTarget(resolve(In.take<Jump>().To), "");
    return Kind == Code::Defer;
  case Code::CheckPredicate:
    OS << ' ' << Target.str(Target.Predicates[In.take<CheckPredicate>().Predicate].Name);
    break;
  case Code::CheckSigned:
  case Code::CheckUnsigned:
    printRef(Cursor(In).take<CheckWidth>().Of);
    OS << ' ' << +In.take<CheckWidth>().Bits;
    break;
  case Code::Check:
    In.take<Test>();
    printExpr();
    break;
  case Code::Switch: {
    const auto &Head = In.take<Switch>();
    printExpr();
    printTarget(resolve(Head.Else), " else");
    for (const SwitchCase &Each : ArrayRef(&In.take<SwitchCase>(), Head.Size)) {
      (OS << '\n').indent(12) << Each.Value;
      printTarget(resolve(Each.To), " ->");
    }
    return false;
  }
  case Code::GetConstantIn: {
    const auto &Range = In.take<GetConstantIn>();
    OS << ' ' << Range.Low << " to " << Range.Low + Range.Span;
    break;
  }
  case Code::CallMatcher:
    printTarget(resolve(In.take<Call>().Callee), "");
    break;
  case Code::CallMatcherHook:
    OS << ' ' << Target.str(Target.Hooks[In.take<Call>().Callee]);
    break;
  case Code::Offer:
    printElse(Fields);
    printRule(In.take<Offer>().Rule);
    return false;
  case Code::Commit: {
    const auto &Matched = In.take<Commit>();
    if (Matched.Opcode)
      printValue(DefProbe, Matched.Opcode);
    printRule(Matched.Rule);
    // Rules share actions, but each is easier to read with its own beside it.
    In = {resolve(Matched.Actions)};
    do
      OS << '\n' << format_decimal(In.At - Target.Bytecode.begin(), 8) << "    ";
    while (printInstr());
    return false;
  }
  default:
    In.take<Get>();
  }
  printElse(Fields);
  return true;
}

bool Disassembler::printAction(Code Kind) {
  switch (Kind) {
  case Code::Finish:
  case Code::Return:
    return false;
  case Code::Fill:
  case Code::Accept: {
    const auto &Fields = In.take<Fill>();
    for (const Move &Each : Fields.moves()) {
      OS << ", s1." << +In.take<Move>().Place << " =";
      printRef(Each.From);
    }
    for (const Literal &Each : Fields.literals()) {
      OS << ", s1." << +In.take<Literal>().Place << " =";
      printLiteral(Each);
    }
    return Kind == Code::Fill;
  }
  case Code::SetImm:
  case Code::CallSelectHook:
    if (In.take<Instr>().Kind == Code::SetImm)
      printRef({LocalsSlot, In.take<uint8_t>()});
    printExpr();
    return true;
  case Code::BuildShared:
    printSharedBuild();
    return true;
  case Code::Build:
  case Code::BuildAny:
  case Code::Replace:
  case Code::Convert: {
    const auto &Fields = In.take<Build>();
    printBuild(Fields);
    In = {&Fields.literals().end()->Kind};
    return Kind < Code::Replace;
  }
  default:
    break;
  }
  const auto &Fields = In.take<Action>();
  for (const char Letter : form::getFieldLetters(getActionOf(Kind)).value_or("")) {
    switch (Letter) {
      // clang-format off
    case 'l': printRef({LocalsSlot, Fields.Local}); break;
    case 'o': printRef(Fields.Of); break;
    case 's': OS << " s" << +Fields.Slot; break;
    case 'C': OS << ' ' << Target.getName(NameKind::Class, Fields.Number); break;
    case 'U': OS << ' ' << Target.getName(NameKind::SubRegIndex, Fields.Number); break;
    case 'G': OS << ' ' << Target.str(Target.Settings[Fields.Number].Name); break;
    case 'T': OS << ' ' << Target.str(Target.TargetFlags[Fields.Number]); break;
    case 'H': OS << ' ' << Target.str(Target.Hooks[Fields.Number]); break;
    case 'M': OS << " \"" << Target.str(Target.Messages[Fields.Number]) << '"'; break;
    default: OS << ' ' << Fields.Number;
      // clang-format on
    }
  }
  return true;
}

void Disassembler::printBuild(const Build &Fields) {
  if (!(Fields.Flags & IsCommitted))
    printValue(DefProbe, Fields.Opcode);
  OS << ' ' << Fields.Flags % IsQuiet;
  for (unsigned Place = 0; Place != Fields.NumOperands; ++Place) {
    for (const Literal &Each : Fields.literals())
      if (Each.Place == Place)
        OS << ',', printLiteral(Each);
    for (const Patch &Each : ArrayRef(Fields.defs(), Fields.uses() + Fields.NumUsePatches)) {
      if (Each.Place != Place)
        continue;
      const bool IsUse = &Each >= Fields.uses();
      OS << (&Each < Fields.values() ? (Each.How & RegState::Dead ? ", DeadDef" : ", Def")
             : !IsUse                ? ", ValueOf"
             : Each.is(Item::Rest)   ? ", Rest"
                                     : ", Use");
      printRef(Each.From);
      if (IsUse && Each.is(Item::UseSubReg))
        OS << '.' << Target.getName(NameKind::SubRegIndex, Each.Detail);
      else if (Each.Detail)
        OS << ':' << Target.getName(NameKind::Class, Each.Detail);
    }
  }
}

void Disassembler::printSharedBuild() {
  static constexpr std::array ItemNames = {"Use",         "UseSubReg", "Def",     "DeadDef",
                                           "ValueOf",     "SmallImm",  "PhysUse", "PhysDef",
                                           "SubRegIndex", "Rest"};
  const auto &Fields = In.take<BuildShared>();
  OS << ' ' << +Fields.Flags;
  for (unsigned Left = Fields.NumOperands; Left != 0; --Left) {
    const Item Kind = In.take<Item>();
    OS << ", " << ItemNames[to_underlying(Kind)];
    if (hasRef(Kind))
      printRef(In.take<Ref>());
    if (Kind == Item::SmallImm)
      OS << ' ' << In.take<I16>();
    else if (hasNumber(Kind))
      OS << ' '
         << Target.getName(Kind == Item::PhysUse || Kind == Item::PhysDef ? NameKind::Register
                                                                          : NameKind::SubRegIndex,
                           In.take<U16>());
  }
}

void Disassembler::printExpr() {
  const auto Operator = In.take<ExprOp>();
  if (Operator == ExprOp::Int) {
    OS << ' ' << In.takeInt();
    return;
  }
  OS << " (" << ExprNames[to_underlying(Operator)];
  if (Operator == ExprOp::Query) {
    OS << ' ' << ProbeNames[to_underlying(In.take<Query>())];
    printRef(In.take<Ref>());
  } else if (Operator == ExprOp::Feature) {
    OS << ' ' << Target.str(Target.Features[In.take<U16>()].Name);
  } else if (Operator == ExprOp::Setting) {
    OS << ' ' << Target.str(Target.Settings[In.take<U16>()].Name);
  } else if (Operator >= ExprOp::Keep) {
    OS << " #" << +In.take<uint8_t>();
    if (Operator == ExprOp::Keep)
      printExpr();
  } else if (Operator <= ExprOp::Hook) {
    const HookLeaf *Call = Operator == ExprOp::Hook ? &In.take<HookLeaf>() : nullptr;
    if (Call)
      OS << ' ' << Target.str(Target.Hooks[Call->Hook]) << " s" << +Call->Slot;
    for (unsigned Left = Call ? Call->NumOperands : 2; Left != 0; --Left)
      printRef(In.take<Ref>());
  } else {
    for (unsigned Index = 0; Index != getArity(Operator); ++Index) {
      if (Index != 0 && Operator <= ExprOp::IfElse)
        In.take<U16>();
      printExpr();
    }
  }
  OS << ')';
}

void Disassembler::printValue(unsigned Asked, int64_t Value) {
  const auto IsIn = [&](const auto &Section) { return Value >= 0 && Value < std::ssize(Section); };
  const auto Asks = [&](Query Q) { return Asked == to_underlying(Q); };
  if (Asked == KindProbe || Asked == AccessProbe) {
    const Pair &Parts = Asked == KindProbe ? KindPair : AccessPair;
    printValue(to_underlying(Parts.Low), Value % (1 << Parts.LowBits));
    printValue(to_underlying(Parts.High), Value >> Parts.LowBits);
  } else if (Asks(Query::Shape) && IsIn(Target.Shapes)) {
    OS << ' ' << Target.Shapes[Value].str();
  } else if ((Asks(Query::Opcode) || Asks(Query::DefOpcode) || Asked >= DefProbe) &&
             IsIn(Target.Instrs)) {
    OS << ' ' << Target.getName(NameKind::Instr, Value);
  } else if (Asks(Query::Bank) && IsIn(Target.Banks)) {
    OS << ' ' << Target.getName(NameKind::Bank, Value);
  } else if (Asks(Query::Intrinsic) && IsIn(Target.Intrinsics)) {
    OS << ' ' << Target.getName(NameKind::Intrinsic, Value);
  } else {
    OS << ' ' << Value;
  }
}

void Disassembler::printLiteral(const Literal &Operand) {
  if (OperandKind{Operand.Kind} == OperandKind::PhysicalReg)
    OS << (Operand.Flags & RegState::Implicit ? " implicit" : "")
       << (Operand.Flags & RegState::Define ? " def $" : " $")
       << Target.getName(NameKind::Register, Operand.Id);
  else if (OperandKind{Operand.Kind} == OperandKind::SubRegIndex)
    OS << ' ' << Target.getName(NameKind::SubRegIndex, Operand.Value);
  else
    OS << ' ' << Operand.Value;
}

void Disassembler::printRule(uint32_t Index) {
  const table::Rule &Rule = Target.Rules[Index];
  OS << ' ' << Index << "  ; " << Target.str(Rule.File) << ':' << Rule.Line << "  "
     << Target.str(Rule.Summary);
}

/// To fail and reject is the rule, and goes without saying.
void Disassembler::printTarget(const uint8_t *To, StringRef Lead) {
  if (const auto Kind = static_cast<Code>(*To); Kind == Code::Reject || Kind == Code::Fail) {
    OS << (Lead == " else" ? Twine() : Lead + " reject");
    return;
  }
  OS << Lead << " @" << To - Target.Bytecode.begin();
  Pending[To];
}

void disassemble(raw_ostream &OS, const TargetDescription &Target) {
  Disassembler(OS, Target).print();
}

} // namespace tessel

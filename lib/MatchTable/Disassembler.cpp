#include "tessel/MatchTable/Disassembler.h"

#include "tessel/MatchTable/Bytecode.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace tessel {
namespace {

using namespace bytecode;
using table::NameKind;

struct Form {
  StringLiteral Name;
  StringLiteral Fields;
};

#define TESSEL_FORM(Name, Fields) Form{#Name, Fields},
constexpr std::array OpForms = {TESSEL_MATCH_OPS(TESSEL_FORM)};
constexpr std::array ItemForms = {TESSEL_BUILD_ITEMS(TESSEL_FORM)};
constexpr std::array ExprForms = {TESSEL_EXPR_OPS(TESSEL_FORM)};
constexpr std::array QueryForms = {TESSEL_QUERIES(TESSEL_FORM)};
#undef TESSEL_FORM

class Disassembler {
public:
  Disassembler(raw_ostream &OS, const TargetDescription &Target)
      : OS(OS), Target(Target), PC(Target.Bytecode.data()) {}

  void print();

private:
  template <typename T> T take() { return read<T>(std::exchange(PC, PC + sizeof(T))); }
  uint32_t takeAddress() { return readAddress(std::exchange(PC, PC + AddressSize)); }
  size_t getAddress() const { return PC - Target.Bytecode.data(); }

  void printInstruction();
  void printExpression();
  void printFields(StringRef Fields);
  void printField(char Letter);
  void printCases(Op Switch, Query Subject);
  void printValue(Query Subject, int64_t Value);

  raw_ostream &OS;
  const TargetDescription &Target;
  const uint8_t *PC;
};

} // namespace

void Disassembler::print() {
  DenseMap<uint32_t, StringRef> Roots;
  for (const auto &[Opc, Address] : enumerate(Target.Roots))
    if (Address)
      Roots[Address] = Target.getName(NameKind::Instr, Opc);
  DenseMap<uint32_t, StringRef> Predicates;
  for (const table::Predicate &Predicate : Target.Predicates)
    Predicates[Predicate.Code] = Target.str(Predicate.Name);
  while (getAddress() + Padding < Target.Bytecode.size()) {
    if (const StringRef Name = Roots.lookup(getAddress()); !Name.empty())
      OS << Name << ":\n";
    OS << format_decimal(static_cast<int64_t>(getAddress()), 8) << "  ";
    if (const auto Predicate = Predicates.find(getAddress()); Predicate != Predicates.end()) {
      OS << "predicate " << Predicate->second << " = ";
      printExpression();
    } else {
      printInstruction();
    }
    OS << '\n';
  }
}

void Disassembler::printInstruction() {
  const auto Next = take<Op>();
  const Form &Spelling = OpForms[static_cast<size_t>(Next)];
  const auto FirstField = static_cast<Query>(*PC);
  OS << Spelling.Name;
  printFields(Spelling.Fields);
  if (Next == Op::Build) {
    for (auto Count = take<uint8_t>(); Count != 0; --Count) {
      const Form &ItemForm = ItemForms[take<uint8_t>()];
      OS << ", " << ItemForm.Name;
      printFields(ItemForm.Fields);
    }
  } else if (Spelling.Fields.ends_with("*")) {
    printCases(Next, Next == Op::SwitchOpcode  ? Query::Opcode
                     : Next == Op::SwitchShape ? Query::Shape
                     : Next == Op::SwitchBank  ? Query::Bank
                     : Next == Op::SwitchQuery ? FirstField
                                               : Query::Value);
  }
}

void Disassembler::printCases(Op Switch, Query Subject) {
  const bool IsDense = Switch != Op::SwitchOpcode && Switch != Op::Switch;
  int64_t Value = IsDense ? take<uint16_t>() : 0;
  for (auto Count = take<uint16_t>(); Count != 0; --Count) {
    if (!IsDense)
      Value = Switch == Op::Switch ? take<int64_t>() : take<Opcode>();
    if (const uint32_t Address = takeAddress()) {
      (OS << '\n').indent(12);
      printValue(Subject, Value);
      OS << " -> @" << Address;
    }
    Value += IsDense;
  }
}

void Disassembler::printValue(Query Subject, int64_t Value) {
  if (Subject == Query::Shape)
    OS << Target.Shapes[Value].str();
  else if (Subject == Query::Opcode)
    OS << Target.getName(NameKind::Instr, Value);
  else if (Subject == Query::Bank)
    OS << Target.getName(NameKind::Bank, Value);
  else if (Subject == Query::Intrinsic)
    OS << Target.getName(NameKind::Intrinsic, Value);
  else
    OS << Value;
}

void Disassembler::printExpression() {
  const auto Operator = take<ExprOp>();
  const Form &Spelling = ExprForms[static_cast<size_t>(Operator)];
  if (Operator == ExprOp::SmallInt || Operator == ExprOp::Int)
    return printField(Spelling.Fields.front());
  OS << '(' << Spelling.Name;
  if (Operator == ExprOp::Feature) {
    OS << ' ' << Target.str(Target.Features[take<uint16_t>()].Name);
  } else if (Operator == ExprOp::Setting) {
    OS << ' ' << Target.str(Target.Settings[take<uint8_t>()].Name);
  } else {
    for (const StringRef Fields : split(Spelling.Fields, 'w')) {
      // The size of an operand that may be skipped tells a reader nothing.
      PC += Fields.data() == Spelling.Fields.data() ? 0 : sizeof(uint16_t);
      printFields(Fields);
    }
  }
  if (Operator == ExprOp::Hook)
    printFields(std::string(take<uint8_t>(), 'o'));
  OS << ')';
}

void Disassembler::printFields(StringRef Fields) {
  for (const char Letter : Fields.rtrim('*')) {
    OS << ' ';
    printField(Letter);
  }
}

void Disassembler::printField(char Letter) {
  const auto Byte = [&] { return unsigned{take<uint8_t>()}; };
  const auto Name = [&](NameKind Kind) { return Target.getName(Kind, take<uint16_t>()); };
  switch (Letter) {
    // clang-format off
  case 's': OS << 's' << Byte(); break;
  case 'o': OS << 's' << Byte() << '.' << Byte(); break;
  case 'l': OS << 's' << LocalsSlot << '.' << Byte(); break;
  case 'q': OS << QueryForms[Byte()].Name; break;
  case 'e': printExpression(); break;
  case 't': OS << '@' << takeAddress(); break;
  case 'b': OS << Byte(); break;
  case 'i': OS << int{take<int8_t>()}; break;
  case 'w': OS << take<uint16_t>(); break;
  case 'k': OS << take<int64_t>(); break;
  case 'M': OS << '"' << Target.str(Target.Messages[take<uint16_t>()]) << '"'; break;
  case 'O': OS << Name(NameKind::Instr); break;
  case 'S': printValue(Query::Shape, Byte()); break;
  case 'B': printValue(Query::Bank, Byte()); break;
  case 'C': OS << Name(NameKind::Class); break;
  case 'P': OS << Target.str(Target.Predicates[take<uint16_t>()].Name); break;
  case 'H': OS << Target.str(Target.Hooks[take<uint16_t>()]); break;
  case 'U': OS << Name(NameKind::SubRegIndex); break;
  case 'r': OS << '$' << Name(NameKind::Register); break;
  // clang-format on
  default: {
    const uint32_t Index = takeAddress();
    const table::Rule &Rule = Target.Rules[Index];
    OS << Index << "  ; " << Target.str(Rule.File) << ':' << Rule.Line << "  "
       << Target.str(Rule.Summary);
  }
  }
}

void disassemble(raw_ostream &OS, const TargetDescription &Target) {
  Disassembler(OS, Target).print();
}

} // namespace tessel

#include "tessel/Table/Disassembler.h"

#include "Decoder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace llvm;

namespace tessel {
namespace {

using namespace bytecode;
using table::NameKind;

#define TESSEL_NAME(Name, Fields) #Name,
constexpr std::array CodeNames = {TESSEL_TEST_CODES(TESSEL_NAME) TESSEL_ACTION_CODES(TESSEL_NAME)
                                      TESSEL_QUERY_CODES(TESSEL_NAME)};
constexpr std::array ItemNames = {"Use",      "UseSubReg", "Def",     "DeadDef",     "ValueOf",
                                  "SmallImm", "PhysUse",   "PhysDef", "SubRegIndex", "Rest"};
constexpr std::array ExprNames = {TESSEL_EXPR_OPS(TESSEL_NAME)};
constexpr std::array QueryNames = {TESSEL_QUERIES(TESSEL_NAME)};
#undef TESSEL_NAME

class Disassembler {
public:
  Disassembler(raw_ostream &OS, const TargetDescription &Target) : OS(OS), Target(Target) {}

  void print();

private:
  void printInstr(const DecodedInstr &Instr);
  void printCases(ArrayRef<DecodedField> Cases, Query Subject);
  void printActions(uint32_t Address);
  void printField(const DecodedField &Field);
  void printValue(Query Subject, int64_t Value);
  void printTarget(uint32_t Address);
  bool rejects(uint32_t Address) const {
    return !Address || static_cast<Code>(Target.Bytecode[Address]) == Code::Reject;
  }

  raw_ostream &OS;
  const TargetDescription &Target;
  /// What is still to print, with the opcodes that start there. All jumps lead forward.
  std::map<uint32_t, std::string> Pending;
  bool IsInActions = false;
};

} // namespace

void Disassembler::print() {
  for (const table::Predicate &Predicate : Target.Predicates) {
    OS << "predicate " << Target.str(Predicate.Name) << " =";
    if (const std::optional<DecodedInstr> Value = decodeExpression(Target.Bytecode, Predicate.Code))
      for (const DecodedField &Field : Value->Fields)
        printField(Field);
    OS << '\n';
  }
  for (const auto &[Opc, Address] : enumerate(Target.Roots))
    if (Address)
      Pending[Address] += (Target.getName(NameKind::Instr, Opc) + ":\n").str();
  for (const auto &[Opc, Address] : enumerate(Target.CombineRoots))
    if (Address)
      Pending[Address] += ("combine " + Target.getName(NameKind::Instr, Opc) + ":\n").str();
  while (!Pending.empty()) {
    const auto Next = Pending.extract(Pending.begin());
    OS << Next.mapped() << format_decimal(Next.key(), 8) << "  ";
    if (const std::optional<DecodedInstr> Instr = decodeInstr(Target.Bytecode, Next.key()))
      printInstr(*Instr);
    OS << '\n';
  }
  OS << Target.Bytecode.size() << " bytes for " << Target.Rules.size() << " rules\n";
}

void Disassembler::printInstr(const DecodedInstr &Instr) {
  OS << CodeNames[to_underlying(Instr.Kind)];
  Query Subject = Instr.Kind == Code::Switch ? Query::Value : Query::Opcode;
  ArrayRef<DecodedField> Fields = Instr.Fields;
  if (Instr.Kind >= Code::Is)
    Subject = static_cast<Query>(Fields.front().Value);
  const DecodedField *Otherwise = nullptr, *Rule = nullptr;
  for (; !Fields.empty() && Fields.front().Letter != '['; Fields = Fields.drop_front()) {
    const DecodedField &Field = Fields.front();
    if (Field.Letter == 'f')
      Otherwise = &Field;
    else if (Field.Letter == 'R')
      Rule = &Field;
    else if (Instr.Kind == Code::Is && Field.Letter == 'k')
      OS << ' ', printValue(Subject, Field.Value);
    else if (!Rule || (Field.Letter == 'O' && Field.Value != 0))
      printField(Field);
  }
  if (Otherwise && !rejects(Otherwise->Value)) {
    OS << " else ";
    printTarget(Otherwise->Value);
  }
  // A rule is printed with a comment, which has to come last.
  if (Rule)
    printField(*Rule);
  if (!Fields.empty())
    printCases(Fields.drop_front(), Subject);
  if (Instr.Kind == Code::Commit)
    printActions(Instr.Fields.back().Value);
  if (Instr.fallsThrough() && !IsInActions)
    Pending[Instr.End];
}

/// Rules share actions, but each is easier to read with its own beside it.
void Disassembler::printActions(uint32_t Address) {
  const SaveAndRestore Inside(IsInActions, true);
  while (const std::optional<DecodedInstr> Instr = decodeInstr(Target.Bytecode, Address)) {
    OS << '\n' << format_decimal(Address, 8) << "    ";
    printInstr(*Instr);
    if (!Instr->fallsThrough())
      return;
    Address = Instr->End;
  }
}

void Disassembler::printCases(ArrayRef<DecodedField> Cases, Query Subject) {
  for (; !Cases.empty(); Cases = Cases.drop_front(2)) {
    (OS << '\n').indent(12);
    printValue(Subject, Cases[0].Value);
    OS << " -> ";
    printTarget(Cases[1].Value);
  }
}

void Disassembler::printTarget(uint32_t Address) {
  if (!Address) {
    OS << "reject";
    return;
  }
  OS << '@' << Address;
  Pending[Address];
}

void Disassembler::printValue(Query Subject, int64_t Value) {
  const auto IsIn = [&](const auto &Section) { return Value >= 0 && Value < std::ssize(Section); };
  if (Subject == Query::Shape && IsIn(Target.Shapes))
    OS << Target.Shapes[Value].str();
  else if ((Subject == Query::Opcode || Subject == Query::DefOpcode) && IsIn(Target.Instrs))
    OS << Target.getName(NameKind::Instr, Value);
  else if (Subject == Query::Bank && IsIn(Target.Banks))
    OS << Target.getName(NameKind::Bank, Value);
  else if (Subject == Query::Intrinsic && IsIn(Target.Intrinsics))
    OS << Target.getName(NameKind::Intrinsic, Value);
  else
    OS << Value;
}

void Disassembler::printField(const DecodedField &Field) {
  const int64_t Value = Field.Value;
  if (Field.Letter == '(' || Field.Letter == ')') {
    if (static_cast<ExprOp>(Value) > ExprOp::Int)
      Field.Letter == '(' ? OS << " (" << ExprNames[Value] : OS << ')';
    return;
  }
  OS << (Field.Letter == 'I' ? ", " : " ");
  switch (Field.Letter) {
    // clang-format off
  case 's': case 'n': OS << 's' << Value; break;
  case 'o': OS << 's' << Field.getSlot() << '.' << Field.getIndex(); break;
  case 'l': OS << 's' << LocalsSlot << '.' << Value; break;
  case 'q': OS << QueryNames[Value]; break;
  case 'I': OS << ItemNames[Value]; break;
  case 't': printTarget(Value); break;
  case 'M': OS << '"' << Target.str(Target.Messages[Value]) << '"'; break;
  case 'O': printValue(Query::Opcode, Value); break;
  case 'S': printValue(Query::Shape, Value); break;
  case 'B': printValue(Query::Bank, Value); break;
  case 'C': OS << Target.getName(NameKind::Class, Value); break;
  case 'U': OS << Target.getName(NameKind::SubRegIndex, Value); break;
  case 'r': OS << '$' << Target.getName(NameKind::Register, Value); break;
  case 'P': OS << Target.str(Target.Predicates[Value].Name); break;
  case 'F': OS << Target.str(Target.Features[Value].Name); break;
  case 'G': OS << Target.str(Target.Settings[Value].Name); break;
  case 'T': OS << Target.str(Target.TargetFlags[Value]); break;
  case 'H': OS << Target.str(Target.Hooks[Value]); break;
  // clang-format on
  case 'R': {
    const table::Rule &Rule = Target.Rules[Value];
    OS << Value << "  ; " << Target.str(Rule.File) << ':' << Rule.Line << "  "
       << Target.str(Rule.Summary);
    break;
  }
  default:
    OS << Value;
  }
}

void disassemble(raw_ostream &OS, const TargetDescription &Target) {
  Disassembler(OS, Target).print();
}

} // namespace tessel

// Spells a counterexample with the names that the rule's author gave.
#include "Encoder.h"

#include "tessel/Explain/RulePrinter.h"
#include "tessel/MIR/MachineInstr.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel::prove {

std::string toHex(const APInt &Value) {
  const std::string Digits = StringRef(toString(Value, 16, /*Signed=*/false)).lower();
  return "0x" + std::string(divideCeil(Value.getBitWidth(), 4) - Digits.size(), '0') + Digits;
}

static std::string spellFlags(uint64_t Flags) {
  SmallVector<StringRef> Names;
#define TESSEL_FLAG(Name, Spelling)                                                                \
  if (Flags & MachineInstr::Name)                                                                  \
    Names.push_back(Spelling);
  TESSEL_INSTR_FLAGS(TESSEL_FLAG)
#undef TESSEL_FLAG
  return join(Names, " ");
}

/// Empty for what has no value of its own.
std::string Encoder::describe(const Operand &Named, Valuation ValueOf) {
  for (const auto &[Condition, Taken] : Named.Arms)
    if (ValueOf(Condition).isOne())
      return describe(Taken, ValueOf);
  if (Named.Form == Operand::Immediate)
    return " = " + std::to_string(ValueOf(Named.Value).getSExtValue());
  if (Named.Form != Operand::Matched || RootResults.contains(Named.Register))
    return "";
  return ":" + Named.Register->shape().str() + " = " + toHex(ValueOf(getValue(*Named.Register)));
}

void Encoder::describe(Frame &In, Valuation ValueOf, std::vector<std::string> &Lines) {
  SmallVector<std::string> Values;
  for (const form::NamedValue Each : In.Form.names()) {
    const form::Expr Place = Each.Payload ? Each.Payload : Each.Operand;
    if (!Place || Each.Name.contains('#'))
      continue;
    if (const std::string Text = describe(getOperand(In, Place), ValueOf); !Text.empty())
      Values.push_back("$" + Each.Name.str() + Text);
  }
  const std::string Case =
      In.Call ? "in " + describeRule(In.Form) + " (" + toShortString(In.Form.location()) + ")" : "";
  if (In.Call || !Values.empty())
    Lines.push_back(Case + (In.Call && !Values.empty() ? ": " : "") + join(Values, ", "));
  for (const form::Test Test : In.Form.tests()) {
    const Frame::Slot Filled = In.Slots.lookup(Test.Subject.id());
    if (!Filled.Call)
      continue;
    if (Filled.Call->Chosen)
      describe(*Filled.Call->Chosen, ValueOf, Lines);
    for (const auto &[Taken, Each] : zip(Selections[Filled.Call], Filled.Call->Alternatives))
      if (ValueOf(Taken).isOne())
        describe(*Each->Top, ValueOf, Lines);
  }
}

std::vector<std::string> Encoder::describe(Valuation ValueOf) {
  std::vector<std::string> Lines;
  describe(*Input.getScope().Top, ValueOf, Lines);
  for (MatchedInstr *Instr : Input.getScope().Instrs) {
    const StringRef Name = Target.str(Target.Instrs[*Instr->Opc].Name);
    if (const uint64_t Flags = ValueOf(getFlags(*Instr)).getZExtValue())
      Lines.push_back((Name + " has the flags " + spellFlags(Flags)).str());
  }
  for (const auto &[Setting, Value] : zip(Target.Settings, On.Settings))
    if (const int64_t Number = ValueOf(Value).getSExtValue(); Number != Setting.Default)
      Lines.push_back((Target.str(Setting.Name) + " = " + Twine(Number)).str());
  return Lines;
}

} // namespace tessel::prove

#include "tessel/Explain/ExplanationPrinter.h"

#include "JSONText.h"

#include "tessel/Explain/RulePrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace tessel {

/// From this many candidates on, those that fail alike are listed together.
static constexpr size_t MinGroupSize = 4;

static std::string describeBindings(const RuleVerdict &Matched) {
  return join(map_range(Matched.Bindings,
                        [](const auto &Each) { return Each.first + " = " + Each.second; }),
              ", ");
}

void printCases(raw_ostream &OS, const RuleVerdict &Caller, unsigned Indent) {
  for (const RuleVerdict::MatcherCall &Call : Caller.Calls) {
    for (const RuleVerdict &Case : Call.Cases) {
      OS.indent(Indent) << (Case.matches() ? "" : "not ") << describeRule(Case.Rule) << " ("
                        << toShortString(Case.Rule.location()) << ")";
      if (Case.matches())
        OS << " takes " << Call.Operand << '\n';
      else
        OS << ": " << Case.Reason << '\n';
      printCases(OS, Case, Indent + 2);
    }
  }
}

static void printRule(raw_ostream &OS, StringRef Lead, form::Rule Rule) {
  OS << "  " << Lead << ' ' << toString(Rule.location()) << ": " << describeRule(Rule)
     << describeInstantiation(Rule) << '\n';
}

static void printCandidates(raw_ostream &OS, ArrayRef<RuleVerdict> Candidates) {
  std::vector<std::string> Reasons;
  StringMap<SmallVector<form::Rule>> Groups;
  for (const RuleVerdict &Each : Candidates) {
    raw_string_ostream Reason(Reasons.emplace_back());
    Reason.indent(4) << (Each.matches() ? "it matches, but comes later in the order" : Each.Reason)
                     << '\n';
    printCases(Reason, Each, 6);
    Groups[Reasons.back()].push_back(Each.Rule);
  }
  for (const auto &[Each, Reason] : zip(Candidates, Reasons)) {
    const ArrayRef<form::Rule> Group = Groups[Reason];
    if (Group.size() < MinGroupSize) {
      // The commuted forms of a pattern often fail alike.
      const form::Rule Own = Each.Rule;
      if (any_of(Group, [&](form::Rule Other) {
            return Other.index() < Own.index() && Other.recordNumber() == Own.recordNumber();
          }))
        continue;
      printRule(OS, "not", Own);
      OS << Reason;
    } else if (Group.front().index() == Each.Rule.index()) {
      SmallVector<std::string> Lines;
      for (const form::Rule Member : Group)
        if (const std::string Line = toShortString(Member.location()); !is_contained(Lines, Line))
          Lines.push_back(Line);
      OS << "  not " << Group.size() << " rules at " << join(Lines, ", ") << '\n' << Reason;
    }
  }
}

namespace {
struct OutcomeWords {
  StringLiteral Key;
  StringLiteral Text;
};
} // namespace

static OutcomeWords getWords(Explanation::Kind Outcome) {
  switch (Outcome) {
  case Explanation::Selected:
    return {"selected", "selected by"};
  case Explanation::Refused:
    return {"refused", "refused by"};
  case Explanation::BuiltIn:
    return {"built-in", "no rule matches, so it is left to the built-in selections"};
  case Explanation::Kept:
    return {"kept", "kept, since it is not generic"};
  case Explanation::Failed:
    return {"failed", "no rule matches, so it cannot be selected"};
  case Explanation::Folded:
    return {"folded", "folded by"};
  case Explanation::Dead:
    return {"dead", "erased, since nothing uses it"};
  case Explanation::Combined:
    return {"combined", "combined by"};
  case Explanation::Legalized:
    return {"legalized", "legalized by"};
  case Explanation::Uniform:
    return {"uniform", "uniform"};
  case Explanation::Divergent:
    return {"divergent", "divergent, since"};
  case Explanation::Uncombined:
    return {"uncombined", "no combine rule applies"};
  }
  llvm_unreachable("no such outcome");
}

void printExplanation(raw_ostream &OS, const Explanation &Printed, const InstrPlace &Place) {
  OS << Place.File << ':' << Place.Line << ": " << Printed.Instr
     << " (in function: " << Place.Function << ")\n";
  if (const std::optional<RuleVerdict> &Winner = Printed.Winner) {
    printRule(OS, getWords(Printed.Outcome).Text, Winner->Rule);
    if (!Winner->Bindings.empty())
      OS << "    with " << describeBindings(*Winner) << '\n';
    printCases(OS, *Winner, 4);
  } else {
    OS << "  " << getWords(Printed.Outcome).Text << '\n';
  }
  for (const Explanation::Link &Each : Printed.Chain)
    OS << "    " << Each.Reason << (Each.Instr.empty() ? "" : " ") << Each.Instr << '\n';
  printCandidates(OS, Printed.Candidates);
}

static void printLocation(json::OStream &JSON, const form::Location &Where) {
  JSON.attribute("file", toJSONText(Where.File));
  JSON.attribute("line", Where.Line);
}

static void printVerdict(json::OStream &JSON, const RuleVerdict &Printed) {
  JSON.attribute("rule", toJSONText(describeRule(Printed.Rule)));
  printLocation(JSON, Printed.Rule.location());
  JSON.attributeArray("instantiated", [&] {
    for (const form::Location Outer : drop_begin(Printed.Rule.locations()))
      JSON.object([&] { printLocation(JSON, Outer); });
  });
  JSON.attribute("matches", Printed.matches());
  if (Printed.matches()) {
    JSON.attributeObject("bindings", [&] {
      for (const auto &[Name, Value] : Printed.Bindings)
        JSON.attribute(toJSONText(Name), toJSONText(Value));
    });
  } else {
    JSON.attribute("test", toJSONText(Printed.Test));
    JSON.attribute("reason", toJSONText(Printed.Reason));
  }
  JSON.attributeArray("matchers", [&] {
    for (const RuleVerdict::MatcherCall &Call : Printed.Calls)
      JSON.object([&] {
        JSON.attribute("matcher", toJSONText(Call.Matcher));
        JSON.attribute("operand", toJSONText(Call.Operand));
        JSON.attributeArray("cases", [&] {
          for (const RuleVerdict &Case : Call.Cases)
            JSON.object([&] { printVerdict(JSON, Case); });
        });
      });
  });
}

void printExplanation(json::OStream &JSON, const Explanation &Printed, const InstrPlace &Place) {
  JSON.object([&] {
    JSON.attribute("function", toJSONText(Place.Function));
    printLocation(JSON, {Place.File, Place.Line, 0});
    JSON.attribute("instruction", toJSONText(Printed.Instr));
    JSON.attribute("outcome", getWords(Printed.Outcome).Key);
    if (const std::optional<RuleVerdict> &Winner = Printed.Winner)
      JSON.attributeObject("winner", [&] { printVerdict(JSON, *Winner); });
    if (!Printed.Chain.empty())
      JSON.attributeArray("chain", [&] {
        for (const Explanation::Link &Each : Printed.Chain)
          JSON.value(json::Object{{"reason", toJSONText(Each.Reason)},
                                  {"instruction", toJSONText(Each.Instr)}});
      });
    JSON.attributeArray("candidates", [&] {
      for (const RuleVerdict &Each : Printed.Candidates)
        JSON.object([&] { printVerdict(JSON, Each); });
    });
  });
}

} // namespace tessel

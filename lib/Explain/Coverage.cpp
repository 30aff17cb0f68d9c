#include "tessel/Explain/Coverage.h"

#include "JSONText.h"

#include "tessel/Explain/RulePrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessel {

std::string getCoverageKey(form::Rule Form) {
  const RulePrinter Printer(Form.target());
  std::vector<std::string> Parts = {describeRule(Form)};
  for (const form::Test Each : Form.tests())
    Parts.push_back(Printer.print(Each));
  sort(Parts);
  return utohexstr(xxh3_64bits(join(Parts, "\n")), /*LowerCase=*/true, /*Width=*/16);
}

static constexpr StringLiteral RunStart = R"({"format":"tessel-coverage")";

bool CoverageData::mayStartWith(StringRef Text) {
  constexpr size_t HeadSize = 128;
  const StringRef Head = Text.take_front(HeadSize);
  return Head.contains(FormatName) || RunStart.starts_with(Head.trim());
}

static std::optional<json::Value> parseRun(StringRef Text) {
  // The parser recurses, and a run has two levels.
  constexpr size_t MaxBrackets = 100;
  return Text.count('[') + Text.count('{') > MaxBrackets ? std::nullopt
                                                         : expectedToOptional(json::parse(Text));
}

static Error readRun(const std::optional<json::Value> &Parsed, CoverageData &Data) {
  const json::Object *Run = Parsed ? Parsed->getAsObject() : nullptr;
  if (!Run || Run->getString("format") != CoverageData::FormatName)
    return createStringError("this is not coverage; tessel-llc -coverage writes that");
  const int64_t Version = Run->getInteger("version").value_or(0);
  if (Version != CoverageData::FormatVersion)
    return createStringError("this coverage has format version " + Twine(Version) +
                             ", but this release reads version " +
                             Twine(CoverageData::FormatVersion));
  const std::optional<StringRef> Target = Run->getString("target");
  const json::Object *Hits = Run->getObject("hits");
  if (!Target || !Hits)
    return createStringError("this line of coverage lacks its target or its hits");
  CoverageData::Counts &Counts = Data.Targets[Target->str()];
  for (const auto &[Key, Value] : *Hits) {
    const std::optional<uint64_t> Added = Value.getAsUINT64();
    if (!Added)
      return createStringError("the count of " + Key.str() + " is not a whole number");
    uint64_t &Count = Counts[Key.str()];
    Count = SaturatingAdd(Count, *Added);
  }
  return Error::success();
}

Error CoverageData::read(StringRef Text, std::vector<unsigned> &CutLines) {
  unsigned Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    Line.consume_front("\xef\xbb\xbf");
    // The run after one that was cut short may stand on the same line.
    for (Line = Line.trim(); !Line.empty();) {
      const StringRef Run = Line.take_front(Line.find(RunStart, 1));
      Line = Line.drop_front(Run.size());
      const std::optional<json::Value> Parsed = parseRun(Run);
      if (!Parsed && mayStartWith(Run))
        CutLines.push_back(Number);
      else if (Error Fault = readRun(Parsed, *this))
        return createStringError(Twine(Number) + ": " + toString(std::move(Fault)));
    }
  }
  return Error::success();
}

void CoverageData::write(raw_ostream &OS) const {
  for (const auto &Target : Targets) {
    json::OStream JSON(OS);
    JSON.object([&] {
      JSON.attribute("format", FormatName);
      JSON.attribute("version", FormatVersion);
      JSON.attribute("target", toJSONText(Target.first));
      JSON.attributeObject("hits", [&] {
        for (const auto &[Key, Count] : Target.second)
          JSON.attribute(Key, Count);
      });
    });
    OS << '\n';
  }
}

CoverageRecorder::CoverageRecorder(const Target &TheTarget)
    : TheTarget(TheTarget), OwnKB(TheTarget.getKnownBits()),
      Hits(TheTarget.getDescription().Forms.size()) {}

void CoverageRecorder::startFunction(MachineFunction &MF, GISelKnownBits &, ArrayRef<uint8_t>) {
  OwnKB.startFunction(MF);
  Matcher.emplace(TheTarget, MF, OwnKB);
}

void CoverageRecorder::count(const Attempt &Matched) {
  ++Hits[Matched.Tried.index()];
  for (const Attempt::Slot &Call : Matched.Slots)
    if (Call.MI && !Call.Cases.empty())
      count(Call.Cases.back());
}

void CoverageRecorder::matched(const MachineInstr &MI, std::optional<unsigned> Rule) {
  if (Rule && Matcher)
    count(Matcher->tryRule({TheTarget.getDescription(), *Rule}, MI));
}

CoverageData CoverageRecorder::getData() const {
  const TargetDescription &Target = TheTarget.getDescription();
  CoverageData Data;
  CoverageData::Counts &Counts = Data.Targets[Target.getName().str()];
  for (const auto &[Index, Count] : enumerate(Hits))
    if (Count != 0)
      Counts[getCoverageKey(form::Rule(Target, Index))] += Count;
  return Data;
}

} // namespace tessel

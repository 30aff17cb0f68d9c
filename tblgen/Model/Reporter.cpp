#include "Reporter.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace tessel::tblgen {

static constexpr ptrdiff_t MaxUngrouped = 100;
static constexpr ptrdiff_t MaxOwn = 20;
static constexpr size_t ExamplesOfCause = 4;

static SmallVector<SMLoc, 2> locate(const Record *Def) {
  if (Def)
    return to_vector<2>(Def->getLoc());
  return {SMLoc::getFromPointer(SrcMgr.getMemoryBuffer(SrcMgr.getMainFileID())->getBufferStart())};
}

void Reporter::report(const Record *Def, const Fault &Found, bool IsPartial) {
  const Record *Where = Found.Where ? Found.Where : Def;
  if (!Reported.emplace(Where, Found.what()).second)
    return;
  // LLVM checks less than Tessel does, and its back ends are not their users' to mend.
  if (Found.Severity < Fault::Impossible && !(Def && isOfLLVMBackEnd(*Where))) {
    HasErrors = true;
    Messages.push_back({Where, locate(Where), Found.what(), Cause::Mistake});
  } else {
    std::string Lead = IsPartial ? "an alternative of " : "";
    Lead += Where && Where->isSubClassOf("Instruction") ? "the pattern of " + describeDef(*Where)
                                                        : "this rule";
    Lead += " is unusable: ";
    warn(Where, Lead + Found.what(), Found.Why == Cause::Mistake ? Cause::Unsupported : Found.Why,
         Found.Culprit);
    Messages.back().IsOnlyLack = Found.IsOnlyLack;
    Messages.back().GistStart = Lead.size();
  }
  if (Def && Def != Where)
    note(Def, "used by this rule");
}

void Reporter::warn(const Record *Def, const Twine &Text, Cause Why, const Record *Culprit) {
  HasErrors |= WarningsAreErrors;
  Messages.push_back({Def, locate(Def), Text.str(), Why, Culprit});
}

void Reporter::note(const Record *Def, const Twine &Text) {
  Messages.back().Notes.emplace_back(Def, Text.str());
}

void Reporter::print(ArrayRef<SMLoc> Locations, SourceMgr::DiagKind Kind, StringRef Text) {
  // Not PrintMessage, which would put the chain of includes ahead of each message.
  SrcMgr.GetMessage(Locations.front(), Kind, Text).print(nullptr, OS);
  for (const SMLoc Outer : drop_begin(Locations))
    SrcMgr.GetMessage(Outer, SourceMgr::DK_Note, "instantiated from here").print(nullptr, OS);
}

namespace {

/// The warnings of one cause that name one record, or else say the same.
struct Alike {
  auto getRank() const { return std::pair(Unlocked.size(), Patterns.size()); }

  SMLoc Example;
  StringRef Gist;
  DenseSet<const Record *> Patterns;
  /// Those that lack nothing else.
  DenseSet<const Record *> Unlocked;
};

struct Group {
  Cause Why;
  DenseSet<const Record *> Records;
  std::vector<Alike> Kinds;
};

} // namespace

static void printExample(raw_ostream &OS, const Alike &Kind) {
  const SMDiagnostic Place = SrcMgr.GetMessage(Kind.Example, SourceMgr::DK_Note, "");
  OS << formatv("{0}:{1}:{2}: note: ", Place.getFilename(), Place.getLineNo(),
                Place.getColumnNo() + 1);
  if (Kind.Patterns.size() > 1)
    OS << Kind.Patterns.size() << " like this";
  if (Kind.Patterns.size() > 1 && !Kind.Unlocked.empty())
    OS << ", " << Kind.Unlocked.size() << " of which lack nothing else";
  OS << (Kind.Patterns.size() > 1 ? ": " : "") << Kind.Gist << '\n';
}

void Reporter::printGroups() {
  MapVector<Cause, Group> ByCause;
  DenseMap<std::tuple<Cause, const Record *, StringRef>, size_t> Places;
  for (const Message &Each : Messages) {
    if (Each.Why == Cause::Mistake)
      continue;
    Group &Own = ByCause[Each.Why];
    Own.Why = Each.Why;
    Own.Records.insert(Each.Def);
    const StringRef Gist = StringRef(Each.Text).substr(Each.GistStart);
    const auto [Place, IsNew] =
        Places.try_emplace({Each.Why, Each.Culprit, Each.Culprit ? "" : Gist}, Own.Kinds.size());
    if (IsNew)
      Own.Kinds.push_back({Each.Locations.front(), Gist, {}, {}});
    Own.Kinds[Place->second].Patterns.insert(Each.Def);
    if (Each.IsOnlyLack)
      Own.Kinds[Place->second].Unlocked.insert(Each.Def);
  }
  auto Groups = ByCause.takeVector();
  const auto Outranks = [](const Alike &A, const Alike &B) { return A.getRank() > B.getRank(); };
  for (Group &Each : make_second_range(Groups))
    stable_sort(Each.Kinds, Outranks);
  stable_sort(Groups, [&](const auto &A, const auto &B) {
    return Outranks(A.second.Kinds.front(), B.second.Kinds.front());
  });
  for (const Group &Each : make_second_range(Groups)) {
    OS << formatv(
        "{0}: {1} {2}{3} {4}; -show={5} lists them\n", WarningsAreErrors ? "error" : "warning",
        Each.Records.size(), Each.Why >= Cause::NeedsCpp ? "record" : "pattern",
        Each.Records.size() == 1 ? "" : "s", getInfo(Each.Why).Phrase, getInfo(Each.Why).Name);
    for (const Alike &Kind : ArrayRef(Each.Kinds).take_front(ExamplesOfCause))
      printExample(OS, Kind);
  }
}

bool Reporter::isShown(const Message &Warning) const {
  return Shown == "all" || Shown == getInfo(Warning.Why).Name ||
         (Warning.Culprit && Shown == Warning.Culprit->getName());
}

void Reporter::flush() {
  const bool AreMany = count_if(Messages, [](const Message &Each) {
                         return Each.Why != Cause::Mistake;
                       }) > MaxUngrouped;
  if (AreMany && Shown.empty())
    printGroups();
  // What concerns the file that its author is writing must not drown in what that includes.
  const auto IsInMainFile = [](const Message &Each) {
    return SrcMgr.FindBufferContainingLoc(Each.Locations.back()) == SrcMgr.getMainFileID();
  };
  const bool ShowsOwn = AreMany && count_if(Messages, IsInMainFile) <= MaxOwn;
  for (const Message &Each : Messages) {
    const bool IsMistake = Each.Why == Cause::Mistake;
    if (!IsMistake &&
        (Shown.empty() ? AreMany && !(ShowsOwn && IsInMainFile(Each)) : !isShown(Each)))
      continue;
    print(Each.Locations,
          IsMistake || WarningsAreErrors ? SourceMgr::DK_Error : SourceMgr::DK_Warning, Each.Text);
    for (const auto &[Def, Text] : Each.Notes)
      print(locate(Def), SourceMgr::DK_Note, Text);
  }
  Messages.clear();
}

} // namespace tessel::tblgen

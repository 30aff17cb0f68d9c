// Collects the messages about a description, and prints them one by one or grouped by cause.
#pragma once

#include "Diagnostics.h"
#include "ImportSummary.h"

#include "llvm/Support/SourceMgr.h"

#include <set>

namespace tessel::tblgen {

class Reporter {
public:
  /// Shown names the warnings to print in full: a cause, a record that lacks something, or `all`.
  /// If it is empty, all are printed unless there are many.
  Reporter(llvm::raw_ostream &OS, bool WarningsAreErrors, llvm::StringRef Shown = "")
      : OS(OS), WarningsAreErrors(WarningsAreErrors), Shown(Shown) {}
  ~Reporter() { flush(); }

  /// Def may be null, for a fault of the description as a whole. IsPartial says that some
  /// alternatives of the pattern were imported.
  void report(const Record *Def, const Fault &Found, bool IsPartial = false);
  void warn(const Record *Def, const llvm::Twine &Text, Cause Why = Cause::Doubtful,
            const Record *Culprit = nullptr);
  /// Belongs to the last message.
  void note(const Record *Def, const llvm::Twine &Text);
  bool hasErrors() const { return HasErrors; }
  /// Prints `file:line:col: error: ...`, with a note for each multiclass that made the record.
  void flush();

  ImportSummary Summary;

private:
  struct Message {
    /// Only to tell records apart: one that stands for a place in a meaning does not last.
    const Record *Def;
    llvm::SmallVector<llvm::SMLoc, 2> Locations;
    std::string Text;
    Cause Why;
    const Record *Culprit = nullptr;
    bool IsOnlyLack = false;
    /// Where the part of Text starts that like messages share.
    size_t GistStart = 0;
    std::vector<std::pair<const Record *, std::string>> Notes = {};
  };

  void print(llvm::ArrayRef<llvm::SMLoc> Locations, llvm::SourceMgr::DiagKind Kind,
             llvm::StringRef Text);
  void printGroups();
  bool isShown(const Message &Warning) const;

  llvm::raw_ostream &OS;
  bool WarningsAreErrors;
  llvm::StringRef Shown;
  bool HasErrors = false;
  std::vector<Message> Messages;
  std::set<std::pair<const Record *, std::string>> Reported;
};

} // namespace tessel::tblgen

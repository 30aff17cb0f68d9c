// Numbers things in the order that they are first met.
#pragma once

#include "Diagnostics.h"

#include <map>
#include <vector>

namespace tessel::tblgen {

template <typename T> class Numbering {
public:
  /// What names the things, for the message that there are more than Limit.
  Numbering(llvm::StringRef What, size_t Limit, std::initializer_list<T> Reserved = {})
      : What(What), Limit(Limit) {
    for (const T &Each : Reserved)
      add(Each);
  }

  unsigned add(const T &Thing) {
    if (const auto Found = Numbers.find(Thing); Found != Numbers.end())
      return Found->second;
    if (Things.size() == Limit)
      unusable(Cause::OverLimit,
               "a description may have at most " + llvm::Twine(Limit) + " " + What);
    Things.push_back(Thing);
    return Numbers[Thing] = Things.size() - 1;
  }

  bool contains(const T &Thing) const { return Numbers.contains(Thing); }
  const std::vector<T> &all() const { return Things; }

private:
  llvm::StringRef What;
  size_t Limit;
  std::vector<T> Things;
  std::map<T, unsigned> Numbers;
};

} // namespace tessel::tblgen

// Names the characters that come with text pasted from a web page or joined from two files, which
// make a faulty line look sound.
#pragma once

#include "tessel/Support/Diagnostic.h"

namespace tessel {

/// `; PLACE has a no-break space (U+00A0)` or the like, or else nothing.
inline std::string mentionInvisible(llvm::StringRef Text, llvm::StringRef Place) {
  for (const auto &[Bytes, Name] : {std::pair("\xC2\xA0", "a no-break space (U+00A0)"),
                                    std::pair("\xE2\x80\x8B", "a zero-width space (U+200B)"),
                                    std::pair("\xEF\xBB\xBF", "a byte-order mark (U+FEFF)")})
    if (Text.contains(Bytes))
      return ("; " + Place + " has " + Name).str();
  return {};
}

/// Adds to the message of a fault in the text of File, if its line has such a character.
inline llvm::Error mentionInvisible(llvm::Error Fault, llvm::StringRef File) {
  return llvm::handleErrors(std::move(Fault), [&](std::unique_ptr<Diagnostic> Found) {
    if (Found->Location >= File.begin() && Found->Location <= File.end()) {
      const size_t Offset = Found->Location - File.begin();
      Found->Message += mentionInvisible(
          File.slice(File.rfind('\n', Offset) + 1, File.find('\n', Offset)), "the line");
    }
    return llvm::Error(std::move(Found));
  });
}

} // namespace tessel

// The kinds of warning, by which they are counted and grouped.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>

namespace tessel::tblgen {

// X(name, name for -show, what is said of the patterns)
#define TESSEL_CAUSES(X)                                                                           \
  X(Mistake, "mistake", "with a mistake")                                                          \
  X(NoNodeEquiv, "node", "without a GINodeEquiv")                                                  \
  X(NoComplexEquiv, "complex", "without a GIComplexPatternEquiv")                                  \
  X(NoTransformEquiv, "transform", "without a GISDNodeXFormEquiv")                                 \
  X(NoPredicateCode, "fragment", "without GISelPredicateCode")                                     \
  X(NoSuchType, "type", "with a type that MIR cannot express")                                     \
  X(OverLimit, "limit", "over a limit")                                                            \
  X(Unsupported, "form", "in a form that Tessel cannot use")                                       \
  X(Repeated, "repeated", "repeating another")                                                     \
  X(Conflicting, "conflicting", "conflicting with another")                                        \
  X(Shadowed, "shadowed", "shadowed by another")                                                   \
  /* These two are the author's wish. */                                                           \
  X(NullFrag, "", "left out by null_frag")                                                         \
  X(Ignored, "", "left out by GISelShouldIgnore")                                                  \
  /* These two lose no pattern. */                                                                 \
  X(NeedsCpp, "hook", "with code that needs a C++ hook")                                           \
  X(Doubtful, "doubtful", "that may not do what is meant")

/// Why a pattern is not imported whole, can never fire, or is warned of.
enum class Cause : uint8_t {
#define TESSEL_ENUMERATOR(Name, ...) Name,
  TESSEL_CAUSES(TESSEL_ENUMERATOR)
#undef TESSEL_ENUMERATOR
};

struct CauseInfo {
  llvm::StringRef Name;
  llvm::StringRef Phrase;
};

inline constexpr std::array Causes = {
#define TESSEL_INFO(Enumerator, Name, Phrase) CauseInfo{Name, Phrase},
    TESSEL_CAUSES(TESSEL_INFO)
#undef TESSEL_INFO
};

inline const CauseInfo &getInfo(Cause Why) { return Causes[static_cast<size_t>(Why)]; }

} // namespace tessel::tblgen

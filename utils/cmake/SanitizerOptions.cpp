// Linked into each program of a build under AddressSanitizer. LLVM's libraries are not
// instrumented, and so do not unpoison what they take from an arena that instrumented code has
// poisoned.

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char *__asan_default_options() { return "allow_user_poisoning=0"; }

// How long property tests run.
#pragma once

#include "llvm/Support/Compiler.h"

namespace tessel::test {

/// A quarter of Count under AddressSanitizer, where each case takes tens of times as long.
constexpr unsigned scaleCount(unsigned Count) {
  return LLVM_ADDRESS_SANITIZER_BUILD ? Count / 4 : Count;
}

} // namespace tessel::test

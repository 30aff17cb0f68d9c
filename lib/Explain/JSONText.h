// Names and paths are bytes, but JSON holds only UTF-8.
#pragma once

#include "llvm/Support/JSON.h"

namespace tessel {

inline std::string toJSONText(llvm::StringRef Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
}

} // namespace tessel

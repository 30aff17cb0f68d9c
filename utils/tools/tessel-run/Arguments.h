// The arguments of a kernel, as users write them. See docs/running.md.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <vector>

namespace tessel {

struct KernelArgument {
  /// As `i32=7`, `f32[64]`, `u8[16]=1,2`, `i32[8]=0..` or `u32[]=@file`.
  static llvm::Expected<KernelArgument> parse(llvm::StringRef Text);

  /// Its elements, some to a line.
  void print(llvm::raw_ostream &OS) const;

  /// `i`, `u` or `f`.
  char Kind = 'u';
  unsigned ElementSize = 1;
  bool IsBuffer = false;
  std::vector<uint8_t> Bytes;
  /// The file that those are from, if any.
  std::string Path;
};

/// One to a line. A `#` starts a comment.
llvm::Expected<std::vector<KernelArgument>> readArguments(llvm::StringRef Path);

} // namespace tessel

// What the fuzzers share. docs/robustness.md says what each one checks.
#pragma once

#include "tessel/MIR/MIRFile.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size);

namespace tessel::fuzz {

/// Reads a fuzzer's input as a series of decisions. Past its end, each is zero.
class Choices {
public:
  explicit Choices(llvm::ArrayRef<uint8_t> Bytes) : Bytes(Bytes) {}

  bool empty() const { return Bytes.empty(); }

  uint64_t takeBytes(unsigned Count) {
    uint64_t Value = 0;
    for (unsigned Index = 0; Index != Count && !empty(); ++Index)
      Value |= uint64_t{Bytes.consume_front()} << 8 * Index;
    return Value;
  }
  size_t below(size_t Limit) { return takeBytes(Limit <= 1U << 8 ? 1 : 3) % Limit; }
  template <typename List> const auto &among(const List &All) { return All[below(std::size(All))]; }

private:
  llvm::ArrayRef<uint8_t> Bytes;
};

/// Whether it is no error. Refusing an input is no finding.
inline bool succeeds(llvm::Error Fault) { return !llvm::errorToBool(std::move(Fault)); }

/// Prints the finding and the text that shows it, and aborts, which makes libFuzzer save the input.
[[noreturn]] void reportFinding(const llvm::Twine &Message, llvm::StringRef Text = {});

/// Aborts if the file cannot be read.
std::string readFile(const llvm::Twine &Path);

/// Not split yet.
MIRFile makeMIRFile(llvm::StringRef Text);

} // namespace tessel::fuzz

// Targets that tests compile from a description.
#pragma once

#include "Model/TargetModel.h"
#include "Rule/Rule.h"

#include "tessel/Select/LoadedTarget.h"

namespace tessel::test {

/// Toy.td with more rules. A fault in them ends the test program. Only one may exist at a time.
class ToyDescription {
public:
  explicit ToyDescription(llvm::StringRef MoreRules);

  std::unique_ptr<tblgen::IndexedRecords> Records;
  tblgen::TargetModel Model;
  tblgen::RuleSet Rules;
};

/// A table, loaded and resolved for one processor.
class TestTarget {
public:
  TestTarget(ToyDescription &Description, const tblgen::RuleSet &Rules,
             table::Style Bytecode = table::Style::Fast, llvm::StringRef Processor = "large",
             llvm::ArrayRef<NamedHook> Hooks = {});

  /// The instructions that the lines of a body select to, or the error.
  std::string select(llvm::StringRef Body) const;

  /// As in a `.tsl` file, and with its bytecode.
  std::string Stored;
  std::unique_ptr<llvm::MemoryBuffer> Opened;
  std::unique_ptr<Target> Loaded;
  Subtarget STI;
};

} // namespace tessel::test

// A target, resolved for one processor. See Embed.h.
#pragma once

#include "tessel/Select/Target.h"

namespace tessel::embed {

/// Each has the meaning of llc's flag, and may be empty for the target's default.
struct ProcessorOptions {
  std::string Triple = {};
  std::string Name = {};            ///< As for -mcpu.
  std::string Features = {};        ///< As for -mattr: `+a,-b`.
  std::string RelocationModel = {}; ///< `static` or `pic`.
  std::string CodeModel = {};       ///< `tiny`, `small`, `kernel`, `medium` or `large`.
};

/// Cheap to copy, and constant.
class Processor {
public:
  static llvm::Expected<Processor> create(const TargetDefinition &Definition,
                                          const ProcessorOptions &Options);
  /// Takes the table from a `.tsl` file, and any C++ that it calls from Hooks.
  static llvm::Expected<Processor> load(llvm::StringRef Path, const ProcessorOptions &Options,
                                        TargetDefinition Hooks = {});

  // There is no move, which would leave an empty one behind.
  Processor(const Processor &) = default;
  Processor &operator=(const Processor &) = default;

  LLT getPointerType(unsigned AddressSpace = 0) const;
  const ProcessorOptions &getOptions() const;
  const Target &getTarget() const;
  const Subtarget &getSubtarget() const;

private:
  struct Parts;

  explicit Processor(std::shared_ptr<const Parts> Shared) : Shared(std::move(Shared)) {}
  static llvm::Expected<Processor> resolve(std::shared_ptr<Parts> Made,
                                           const TargetDefinition &Definition,
                                           const ProcessorOptions &Options);

  std::shared_ptr<const Parts> Shared;
};

} // namespace tessel::embed

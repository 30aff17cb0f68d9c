// Adds a constant to a uniform pointer once in a block, however often the input does.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel::combine {

/// The empty group by which a target's GICombiner asks for this step.
constexpr llvm::StringLiteral OffsetSharerName = "share_uniform_offsets";

/// Each call on a GPU is passed such a sum anew, and LLVM's later passes cannot merge additions
/// that carry through a flag. Only a bank that lanes share is safe: in any other, the first sum may
/// have been taken with fewer lanes active.
class OffsetSharer {
public:
  void startBlock() { NumSeen = 0; }

  /// The result of an earlier G_PTR_ADD of this block that is equal to Add, if one is remembered.
  std::optional<VReg> findEarlier(const MachineFunction &MF, const MachineInstr &Add);

private:
  struct Sum {
    const MachineInstr *Add;
    int64_t Offset;
  };

  /// The latest few, so that time stays linear.
  std::array<Sum, 8> Seen = {};
  size_t NumSeen = 0;
};

} // namespace tessel::combine

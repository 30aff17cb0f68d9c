// Sorts rules by topic, so that proofs can be counted for each.
#pragma once

#include "tessel/Table/RuleForm.h"

namespace tessel::prove {

enum class RuleKind : uint8_t { Integer, Compare, Conversion, Addressing, Float, Other };

inline constexpr std::array<llvm::StringLiteral, 6> RuleKindNames = {
    "integer", "compare", "conversion", "addressing", "float", "other"};

/// The opcode of the instruction that the rule replaces.
Opcode getRootOpcode(form::Rule Rule);

/// The root's opcode decides; see docs/proving.md.
RuleKind classify(form::Rule Rule);

/// Whether the rule only refuses functions, and so has nothing to prove.
bool isRefusal(form::Rule Rule);

} // namespace tessel::prove

// Lays a target and its bytecode out as a table.
#pragma once

#include "BytecodeEmitter.h"
#include "Model/TargetModel.h"

namespace tessel::tblgen {

struct EntryPoints {
  std::vector<Label> Predicates;
  /// By opcode.
  std::vector<Label> Roots, CombineRoots;
};

/// Numbers the predicates that the description itself needs. Call it before encoding predicates.
void addTargetPredicates(TargetModel &Target);

std::string writeTable(TargetModel &Target, const RuleSet &Rules, const BytecodeEmitter &Bytecode,
                       const EntryPoints &Entries, Reporter &Report);

} // namespace tessel::tblgen

// The sections of a table that describe its rules, for tools that explain or prove them.
#pragma once

#include "tessel/MIR/TableSlice.h"

namespace tessel::table {

struct Rule {
  String File;
  String Summary;
  uint32_t Line;
  uint32_t UsesHook;
};

#define TESSEL_RULE_SECTIONS(X) X(Rules, table::Rule)

} // namespace tessel::table

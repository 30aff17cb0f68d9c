// How one record of a table refers to others.
#pragma once

#include <cstdint>

namespace tessel::table {

/// A run of elements in another section.
struct Slice {
  uint32_t Begin = 0;
  uint32_t Size = 0;
};

/// A run of characters in the Strings section.
struct String : Slice {};

} // namespace tessel::table

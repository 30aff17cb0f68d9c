// Random generic MIR for testing an analysis.
#pragma once

#include <string>

namespace tessel::test {

/// The body of a function with one input, `%in` of 8 bits. Block 0 runs once, and block 1 is a
/// loop. No element is wider than 64 bits.
std::string makeRandomFunction(unsigned Seed);

} // namespace tessel::test

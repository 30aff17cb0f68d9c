// Makes valid generic MIR from a fuzzer's choices.
#pragma once

#include "FormLibrary.h"
#include "Fuzzer.h"

namespace tessel::fuzz {

/// The text of a function that is a row of blocks, some of them loops. Each operand is computed as
/// it was where its form was learned, or by another form, or is an earlier value. So the trees that
/// rules match turn up with new constants, new neighbours and more uses. Return is the instruction
/// that ends the function, and is given the values that nothing else uses.
std::string generateFunction(const FormLibrary &Forms, llvm::StringRef Return, Choices &Choose);

} // namespace tessel::fuzz
